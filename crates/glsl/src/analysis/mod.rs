//! What editors ask for: every declaration, and every place that names one.
//!
//! The usual stages run with [`Session::is_analysing`] set. Then a token from a macro's body keeps its own span, the
//! parser supplies what is still to be typed, and the checker notes what each name stands for.

mod declarations;
mod vocabulary;

pub use declarations::function_signature;
use shadewright_source::analysis::Analysis;
use shadewright_source::{FileId, Name, Sources, Span};
pub use vocabulary::parameter_text;

use crate::dialect::Dialect;
use crate::program::{FunctionId, NodeId, Program, VariableId};
use crate::session::Session;
use crate::types::{StructId, Type};
use crate::{Includer, Input, Options, Stage, check, preprocess, syntax};

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Variable(VariableId),
    Struct(StructId),
    Member(StructId, u32),
    Function(FunctionId),
    /// A built-in function, and the node of its call.
    BuiltIn(Name, NodeId),
    /// A macro, by its position in [`Records::macros`].
    Macro(u32),
}

/// One `#define`.
pub struct MacroRecord {
    pub name: Span,
    /// Each parameter where it is declared, then where the body names it.
    pub parameters: Vec<Vec<Span>>,
    /// The end of its last token.
    pub end: u32,
}

/// What the stages note for editors and lints. It stays empty in an ordinary compilation.
#[derive(Default)]
pub struct Records {
    pub mentions: Vec<(Span, Target)>,
    /// The name after each dot, and the type before it.
    pub accesses: Vec<(Span, Type)>,
    /// Where the instance of a block is named. Its variable has the span of the block's name.
    pub instances: Vec<(VariableId, Span)>,
    pub macros: Vec<MacroRecord>,
    /// The invocations of macros that take arguments.
    pub invocations: Vec<Span>,
    pub includes: Vec<(Span, FileId)>,
    pub inactive: Vec<Span>,
}

/// Finds what each name in a shader and its includes stands for. It does as well as it can on text with errors.
///
/// An input whose stage nothing tells is read as a fragment shader.
pub fn analyse(input: &Input, options: &Options, includer: &mut Includer) -> Analysis {
    let usual = Stage::from_file_name(&input.name);
    let stage = input.stage.or_else(|| crate::stated_stage((&input.name, &input.text), usual, options, includer));
    let (stage, mut session) = (stage.unwrap_or(Stage::Fragment), Session::new(options));
    session.is_analysing = true;
    let Ok(file) = session.sources.add(&*input.name, input.text.clone()) else {
        let dialect = Dialect::new(options.default_version, stage, options.client, false);
        return Analysis::new(Sources::default(), dialect);
    };
    session.inputs.push(file);
    let unit = preprocess::preprocess(&mut session, includer, file, stage, false);
    let tree = syntax::parse(&mut session, &unit);
    let mut program = Program::new(unit.dialect);
    check::check(&mut session, &unit, &tree, &mut program, &mut check::Linkage::default());
    declarations::describe(session, &tree, &program)
}
