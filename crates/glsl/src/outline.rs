//! The trees of one shader, for tools that edit its text. Spans count bytes from the start of that text.

pub use shadewright_builder::Operator;
use shadewright_source::Diagnostic;

pub use crate::program::{Binary, Node, NodeId, NodeKind, Program};
pub use crate::qualifiers::Storage;
use crate::session::Session;
pub use crate::syntax::{Base, DeclId, DeclKind, ExprId, ExprKind, QualifierKind, StmtId, StmtKind, Tree};
pub use crate::types::Type;
use crate::{Options, Stage, check, preprocess, syntax};

/// A shader as it was parsed, and as it was checked.
pub struct Analysis {
    /// What was written, once macros are expanded.
    pub tree: Tree,
    /// What it means: a type for each expression, and a declaration for each name.
    pub program: Program,
    /// The first error, with its line. If there is one, both trees may have gaps.
    pub error: Option<(u32, Diagnostic)>,
}

/// Parses and checks a shader that includes no file.
pub fn analyse(text: &str, stage: Stage, options: &Options) -> Result<Analysis, Diagnostic> {
    let mut session = Session::new(options);
    let file = session.sources.add("shader", text)?;
    session.inputs.push(file);
    let unit = preprocess::preprocess(&mut session, &mut |_| Err("nothing can be included".into()), file, stage, false);
    let tree = syntax::parse(&mut session, &unit);
    let mut program = Program::new(unit.dialect);
    check::check(&mut session, &unit, &tree, &mut program, &mut check::Linkage::default());
    let line = |error: &Diagnostic| error.span().map_or(1, |span| session.sources.line_of(span.start).1);
    let error = session.diagnostics.iter().find(|it| it.is_error()).map(|error| (line(error), error.clone()));
    Ok(Analysis { tree, program, error })
}
