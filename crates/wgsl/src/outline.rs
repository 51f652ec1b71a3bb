//! What the checker knows of a module's expressions, for tools that edit its text.

use shadewright_eval::Shape;
use shadewright_source::Diagnostic;

use crate::check::{self, Settled};
use crate::module::Phase;
use crate::resolve::{self, Symbol};
use crate::syntax::{self, LocalId, Tree};
use crate::types::Type;
use crate::{first_error, uniformity};

/// A valid module. Spans count bytes from the start of its text.
pub struct Analysis {
    /// Its syntax.
    pub tree: Tree,
    /// One for each of the tree's expressions.
    pub exprs: Vec<Fact>,
    /// The type of each of the tree's locals, if it is a concrete scalar, vector or matrix.
    pub locals: Vec<Option<Shape>>,
    /// Whether something is called that needs uniform control flow or a uniform argument.
    pub needs_uniformity: bool,
}

/// What an expression is.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    /// Its type, or the type that it names, if that is a concrete scalar, vector or matrix.
    pub shape: Option<Shape>,
    /// Whether it is neither a const-expression nor an override-expression.
    pub is_runtime: bool,
    /// The parameter or function-scope declaration that it names.
    pub local: Option<LocalId>,
    /// Whether it names a module-scope declaration.
    pub is_global: bool,
}

/// Parses and checks a module. The error is the first one.
pub fn analyse(text: &str) -> Result<Analysis, Diagnostic> {
    let (tree, mut found) = syntax::parse(text, 0);
    first_error(&found)?;
    let resolution = resolve::resolve(&tree, &mut found);
    let module = check::check(&tree, &resolution, &Settled { given: &[], frozen: &[] }, &mut found);
    first_error(&found)?;
    uniformity::analyse(&module, &mut found);
    first_error(&found)?;
    let shape = |ty: Type| (ty.is_basic() && !module.types.is_abstract(ty)).then(|| ty.shape());
    let exprs = module.exprs.values().iter().zip(module.symbols).map(|(info, symbol)| Fact {
        shape: shape(if let Symbol::Basic(ty) = symbol { *ty } else { info.ty }),
        is_runtime: info.phase == Phase::Runtime,
        local: if let Symbol::Local(local) = symbol { Some(*local) } else { None },
        is_global: matches!(symbol, Symbol::Global(_)),
    });
    let (exprs, locals) = (exprs.collect(), module.locals.values().iter().map(|local| shape(local.info.ty)).collect());
    let needs_uniformity = module.functions.values().iter().any(|it| it.effects.collective.contains(&true));
    drop(module);
    Ok(Analysis { tree, exprs, locals, needs_uniformity })
}
