//! Two things that wgpu lets pass and that Bevy's shaders count on. Linking spells each in WGSL that is valid everywhere.

use shadewright_source::Span;

use crate::builtins::{Builtin, Overload, Properties};
use crate::check::{self, Settled};
use crate::resolve;
use crate::syntax::{self, StatementKind, Word};
use crate::types::Kind;

/// wgpu does not check that derivatives are taken in uniform control flow, so here that is only a warning.
pub(super) const LAX_DERIVATIVES: &str = "diagnostic(warning, derivative_uniformity);";

pub(super) fn takes_derivatives(name: &str) -> bool {
    Builtin::from_name(name).is_some_and(|it| it.overloads().any(|row| Overload::at(row).is(Properties::DERIVATIVE)))
}

/// The edits that turn each `atomic = value` in a module into a call of `atomicStore`, in order.
pub(super) fn atomic_stores(text: &str) -> Vec<(Span, &'static str)> {
    let (tree, mut found) = syntax::parse(text, 0);
    if !found.is_empty() {
        return Vec::new();
    }
    let resolution = resolve::resolve(&tree, &mut found);
    let module = check::check(&tree, &resolution, &Settled { given: &[], frozen: &[] }, &mut found);
    let mut edits = Vec::new();
    for statement in tree.statements.values() {
        if let StatementKind::Assign { target, op: None, value } = statement.kind
            && matches!(module.types.kind(module.ty(target)), Kind::Atomic(_))
            && let Some(sign) = text[..tree[value].span.start as usize].rfind('=')
        {
            let (Span { start, end }, target_end) = (statement.span, text[..sign].trim_end_matches(' ').len() as u32);
            let end = end - u32::from(text[..end as usize].ends_with(';'));
            let sign = Span::new(target_end, sign as u32 + 1);
            edits.extend([(Span::new(start, start), "atomicStore(&"), (sign, ","), (Span::new(end, end), ")")]);
        }
    }
    edits.sort();
    edits
}
