//! Lints: warnings about a module that is valid, but probably not what was meant.
//!
//! WGSL itself makes errors of a missing return and of a derivative in divergent flow, and starts variables at zero.

use rustc_hash::FxHashSet;
use shadewright_source::{Diagnostic, lints};

use crate::module::{Behavior, Meaning, Module, Phase, Root};
use crate::resolve::Symbol;
use crate::syntax::{BinaryOp, Block, DeclarationKind, ExprId, ExprKind, GlobalKind, StatementKind, UnaryOp};
use crate::types::{Type, family};
use crate::words::Space;

#[cold]
pub(crate) fn lint(module: &Module, found: &mut Vec<Diagnostic>) {
    let start = found.len();
    unused_locals(module, found);
    // A module without an entry point is a library.
    if !module.entry_points.is_empty() {
        unused_globals(module, found);
    }
    found.extend(module.tree.blocks.values().iter().filter_map(|block| unreachable(module, block)));
    found.extend(module.tree.exprs.ids().filter_map(|expr| comparison(module, expr)));
    found[start..].sort_by_key(|lint| lint.span());
}

fn unused_locals(module: &Module, found: &mut Vec<Diagnostic>) {
    let tree = module.tree;
    let local = |symbol: &Symbol| if let Symbol::Local(id) = *symbol { Some(id) } else { None };
    let named: FxHashSet<_> = module.symbols.iter().filter_map(local).collect();
    // A call may need somewhere to put a result that nobody wants.
    let lent = tree.exprs.iter().filter(|(_, expr)| matches!(expr.kind, ExprKind::Unary(UnaryOp::AddressOf, _)));
    let lent: FxHashSet<_> = lent
        .filter_map(|(id, _)| if let Root::Local(local) = module.info(id).root { Some(local) } else { None })
        .collect();
    for (id, local) in tree.locals.iter() {
        let (ident, info) = (local.declaration.ident, &module.locals[id]);
        let is_unused = match local.declaration.kind {
            DeclarationKind::Parameter(_) => false,
            DeclarationKind::Var { .. } if named.contains(&id) => {
                info.writes > 0 && !info.is_read && !lent.contains(&id)
            }
            _ => !named.contains(&id),
        };
        if is_unused && !tree[ident.name].starts_with('_') {
            found.push(lints::unused_variable(ident.span, &tree[ident.name], named.contains(&id)));
        }
    }
}

fn unused_globals(module: &Module, found: &mut Vec<Diagnostic>) {
    let tree = module.tree;
    let global = |symbol: &Symbol| if let Symbol::Global(id) = *symbol { Some(id) } else { None };
    let named: FxHashSet<_> = module.symbols.iter().filter_map(global).collect();
    let stages: FxHashSet<_> = module.entry_points.iter().map(|it| module.functions[it.function].global).collect();
    for (id, global) in tree.globals.iter().filter(|(id, _)| !named.contains(id) && !stages.contains(id)) {
        let Some(ident) = global.ident().filter(|ident| !tree[ident.name].starts_with('_')) else { continue };
        match (global.kind, module.globals[id]) {
            (GlobalKind::Function(_), _) => found.push(lints::unused_function(ident.span, &tree[ident.name])),
            (_, Meaning::Value(info)) if matches!(info.view, Some((Space::Private | Space::Workgroup, _))) => {
                found.push(lints::unused_variable(ident.span, &tree[ident.name], false))
            }
            _ => {}
        }
    }
}

fn unreachable(module: &Module, block: &Block) -> Option<Diagnostic> {
    let mut statements = block.statements.ids().skip_while(|&id| module.statements[id].contains(Behavior::NEXT));
    let (cause, first) = (&module.tree[statements.next()?], &module.tree[statements.next()?]);
    // A lone `break` or `return` there is a precaution, which some compilers even ask for.
    let is_precaution = match first.kind {
        StatementKind::Break => true,
        StatementKind::Return(_) => !matches!(cause.kind, StatementKind::Return(_)),
        _ => false,
    };
    let last = module.tree[block.statements].last()?;
    (!is_precaution).then(|| lints::unreachable_code(first.span.to(last.span), cause.span))
}

fn comparison(module: &Module, id: ExprId) -> Option<Diagnostic> {
    use BinaryOp::*;
    let (tree, span) = (module.tree, module.tree[id].span);
    let ExprKind::Binary(op, left, right) = tree[id].kind else { return None };
    let ty = module.ty(left);
    if !ty.is_scalar() || ty.is_in(family::FLOAT) || module.info(id).phase != Phase::Runtime {
        return None;
    }
    // A constant may be something else in another build, so only a written 0 counts.
    let is_zero = |side: ExprId| ty == Type::U32 && matches!(tree[side].kind, ExprKind::Literal(_, [0, 0]));
    Some(match op {
        GreaterEqual | Less if is_zero(right) => lints::unsigned_comparison(span, op == GreaterEqual),
        LessEqual | Greater if is_zero(left) => lints::unsigned_comparison(span, op == LessEqual),
        _ if op.is_comparison() && is_same(module, left, right) => {
            lints::self_comparison(span, matches!(op, Equal | LessEqual | GreaterEqual))
        }
        _ => return None,
    })
}

/// Whether two expressions are one name, with the same members after it.
fn is_same(module: &Module, left: ExprId, right: ExprId) -> bool {
    match (module.tree[left].kind, module.tree[right].kind) {
        (ExprKind::Ident(left, _), ExprKind::Ident(right, _)) => left == right,
        (ExprKind::Member(left, own), ExprKind::Member(right, other)) => own == other && is_same(module, left, right),
        _ => false,
    }
}
