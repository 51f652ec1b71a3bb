//! Type checking, constant evaluation and every static rule but uniformity.
//!
//! Something whose error has been reported gets [`Type::ERROR`], and whatever uses it fails without a further word.

/// Reports an error and leaves the function unless a condition holds.
macro_rules! require {
    ($checker:ident, $condition:expr, $error:expr) => {
        if !$condition {
            return Err($checker.report($error));
        }
    };
}

mod access;
mod argument_value;
mod attribute;
mod builtin;
mod call;
mod constructor;
mod control;
mod conversion;
mod declaration;
mod effects;
mod entry_point;
mod expression;
mod fold;
mod function;
mod identifier;
mod io;
mod memory_view;
mod operator;
mod statement;
mod structure;
mod subgroup_matrix;
mod type_specifier;

use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::limits::{Limit, wgsl as limits};
use shadewright_source::{Diagnostic, Fix, Name, Span};

use crate::constants::Constant;
use crate::effects::{Effects, Restricted, Scope};
use crate::errors::{self, Reported};
use crate::module::*;
use crate::resolve::{Resolution, Symbol};
use crate::syntax::{self, DirectiveKind, ExprId, ExprKind, GlobalId, GlobalKind, List, Tree};
use crate::types::{Contents, Count, Kind, StructId, Type, family};
use crate::words::{Access, Extension, Space, Stage};

type Checked<T> = Result<T, Reported>;

/// Which overrides get their values while compiling.
pub(crate) struct Settled<'a> {
    /// Values from the caller, by name or by id.
    pub given: &'a [(String, f64)],
    /// These take their initializers' values.
    pub frozen: &'a [GlobalId],
}

struct Checker<'a> {
    module: Module<'a>,
    diagnostics: Vec<Diagnostic>,
    /// The caller's values that no override has taken yet.
    given: Vec<(String, f64)>,
    frozen: FxHashSet<GlobalId>,
    /// The function being checked.
    body: Option<function::Body>,
    /// Set in the operand that a constant `&&` or `||` never evaluates.
    unevaluated: bool,
    member_indices: FxHashMap<(StructId, Name), u16>,
    /// Automatic conversions of composite constants, which can be large.
    conversions: FxHashMap<(Constant, Type), Constant>,
    /// The expression that stands for each override as an element count.
    override_counts: FxHashMap<OverrideId, ExprId>,
    override_ids: FxHashMap<u32, Span>,
    composite_scalars: usize,
}

impl<'a> Deref for Checker<'a> {
    type Target = Module<'a>;

    fn deref(&self) -> &Module<'a> {
        &self.module
    }
}

impl<'a> DerefMut for Checker<'a> {
    fn deref_mut(&mut self) -> &mut Module<'a> {
        &mut self.module
    }
}

/// The module is fit for the later passes only if no error was added to `diagnostics`.
pub(crate) fn check<'a>(
    tree: &'a Tree,
    resolution: &'a Resolution,
    settled: &Settled,
    diagnostics: &mut Vec<Diagnostic>,
) -> Module<'a> {
    let mut checker = Checker {
        module: Module::new(tree, &resolution.symbols),
        diagnostics: std::mem::take(diagnostics),
        given: settled.given.to_vec(),
        frozen: settled.frozen.iter().copied().collect(),
        body: None,
        unevaluated: false,
        member_indices: FxHashMap::with_capacity_and_hasher(tree.members.len(), Default::default()),
        conversions: FxHashMap::default(),
        override_counts: FxHashMap::default(),
        override_ids: FxHashMap::default(),
        composite_scalars: 0,
    };
    checker.directives();
    for &global in &resolution.order {
        checker.globals[global] = checker.global(global).unwrap_or(Meaning::Nothing);
    }
    checker.unused_override_values();
    let Checker { mut module, diagnostics: found, .. } = checker;
    module.entry_points.sort_by_key(|entry| module.functions[entry.function].global);
    *diagnostics = found;
    module
}

impl Checker<'_> {
    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if !self.has_given_up() {
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    fn has_given_up(&self) -> bool {
        self.diagnostics.len() >= limits::ERRORS.most && self.diagnostics.last().is_some_and(Diagnostic::is_error)
    }

    /// The names from which to suggest a spelling. A search looks at them all, so only the first few errors get one:
    /// otherwise the time would grow with the number of names times the number of errors.
    fn suggestions<I: Iterator>(&self, names: I) -> std::iter::Take<I> {
        const MOST_SEARCHES: usize = 10;
        names.take(if self.diagnostics.len() < MOST_SEARCHES { usize::MAX } else { 0 })
    }

    fn within(&mut self, limit: Limit, count: usize, span: Span) -> Checked<()> {
        limit.check(count).map_err(|exceeded| self.report(exceeded.at(span)))
    }

    #[inline]
    fn span(&self, expr: ExprId) -> Span {
        self.tree[expr].span
    }

    fn needs(&mut self, extension: Extension, span: Span, what: &str) -> Checked<()> {
        let fix = || Fix::AddDirective(format!("enable {extension};"));
        require!(self, self.is_enabled(extension), errors::not_enabled(span, what, extension).fix(fix()));
        Ok(())
    }

    /// Unless `fits`, reports that `what` must be `wanted`, and not a `ty`.
    #[inline]
    fn expect_type(&mut self, fits: bool, span: Span, what: &str, wanted: &str, ty: Type) -> Checked<()> {
        if fits { Ok(()) } else { Err(self.wrong_type(span, what, wanted, ty)) }
    }

    #[cold]
    fn wrong_type(&mut self, span: Span, what: &str, wanted: &str, ty: Type) -> Reported {
        self.report(errors::wrong_type(span, what, wanted, &self.show(ty)))
    }

    #[inline]
    fn expect_integer(&mut self, expr: ExprId, what: &str, ty: Type) -> Checked<()> {
        if ty.is_integer_scalar() { Ok(()) } else { Err(self.wrong_type(self.span(expr), what, "an integer", ty)) }
    }

    #[inline]
    fn expect_constructible(&mut self, span: Span, what: &str, ty: Type) -> Checked<()> {
        require!(self, self.types.is_constructible(ty), errors::not_constructible(span, what, &self.show(ty)));
        Ok(())
    }

    fn directives(&mut self) {
        let mut filters = attribute::Filters::default();
        for directive in self.tree.directives.values() {
            match directive.kind {
                DirectiveKind::Enable(extension) => {
                    let implies_subgroups =
                        matches!(extension, Extension::SubgroupSizeControl | Extension::SubgroupMatrix);
                    self.enabled |= 1 << extension as u32 | u32::from(implies_subgroups) << Extension::Subgroups as u32;
                }
                DirectiveKind::Requires(_) => {}
                DirectiveKind::Diagnostic(filter) => self.filter(filter, directive.span, true, &mut filters),
            }
        }
    }

    fn global(&mut self, id: GlobalId) -> Checked<Meaning> {
        let global = &self.tree[id];
        if !matches!(global.kind, GlobalKind::Value(_) | GlobalKind::Function(_)) {
            self.attributes(global.attributes, &[], "this declaration")?;
        }
        match global.kind {
            GlobalKind::Value(declaration) => self.global_value(id, declaration),
            GlobalKind::Alias(_, ty) => self.type_specifier(ty).map(Meaning::Type),
            GlobalKind::Struct(ident, members) => self.structure(id, ident, members).map(Meaning::Type),
            GlobalKind::Function(function) => self.function(id, function).map(Meaning::Function),
            GlobalKind::ConstAssert(condition) => self.const_assert(condition).map(|()| Meaning::Nothing),
        }
    }
}
