//! Overrides that were given no value.
//!
//! One whose initializer is constant, or absent, is a specialisation constant. One that is derived from others is
//! computed: at specialisation if SPIR-V can, else by a function of its own.

use rustc_hash::FxHashSet;
use shadewright_spirv::{FunctionControl, GlslStd450};

use super::call::Job;
use super::*;
use crate::builtins::Builtin;
use crate::builtins::formula::Machine;
use crate::syntax::UnaryOp;
use crate::types::family;

#[derive(Clone, Copy)]
enum Form {
    Constant(Id),
    /// The function that computes it; 0 until it is needed.
    Function(Id),
}

#[derive(Default)]
pub(super) struct Overrides {
    forms: Vec<Form>,
    /// The expressions that must be known now.
    unspecialisable: Vec<ExprId>,
}

impl Emitter<'_> {
    pub(super) fn declare_overrides(&mut self) {
        for (it, id) in self.module.overrides.values().iter().zip(self.module.specialisation_ids()) {
            let form = match (it.value, self.module.derivation(it)) {
                (Some(value), _) => Form::Constant(self.constant(value, it.ty)),
                (None, Some(initializer)) => match self.specialised(initializer) {
                    Some(constant) => Form::Constant(self.name_derived(constant, it.ident.name)),
                    None => Form::Function(0),
                },
                (None, None) => {
                    // The host must supply one without a default. Until then an integer is a valid size.
                    let placeholder = u64::from(it.ty.is_integer_scalar());
                    let default =
                        it.initializer.and_then(|it| self.module.components(it)).map_or(placeholder, |bits| bits[0]);
                    let constant = self.b.spec_constant(it.ty.format(), default, Some(id));
                    self.b.name(constant, &self.tree[it.ident.name]);
                    Form::Constant(constant)
                }
            };
            self.overrides.forms.push(form);
        }
        // To be named by another's initializer is not yet to be used.
        self.overrides.unspecialisable.clear();
    }

    pub(super) fn warn_of_derived_overrides(&self, warnings: &mut Vec<Diagnostic>) {
        let numbered =
            self.module.overrides.values().iter().filter(|it| it.id.is_some() && self.module.derivation(it).is_some());
        warnings.extend(numbered.map(|it| errors::derived_override(it.ident.span, &self.tree[it.ident.name])));
    }

    /// The value of `ident`, which names the override `id`.
    pub(super) fn override_value(&mut self, ident: ExprId, id: OverrideId) -> Id {
        if self.options.pipeline_constants.is_some() {
            self.overrides.unspecialisable.push(ident);
        }
        let function = match self.overrides.forms[id.index()] {
            Form::Constant(constant) => return constant,
            Form::Function(0) => {
                let function = self.b.id();
                self.overrides.forms[id.index()] = Form::Function(function);
                self.queue.push_back(Job::Override(function, id));
                function
            }
            Form::Function(function) => function,
        };
        let ty = self.ty(self.module.overrides[id].ty);
        self.b.call(ty, function, &[])
    }

    pub(super) fn override_function(&mut self, function: Id, id: OverrideId) {
        let it = &self.module.overrides[id];
        let ty = self.ty(it.ty);
        self.locate(it.ident.span);
        self.b.name(function, &self.tree[it.ident.name]);
        self.b.begin_function(function, ty, &[], FunctionControl::NONE);
        let value = self.value(it.initializer.expect("a derived override has one"));
        self.b.return_(Some(value));
        self.b.end_function();
    }

    /// An array's length or a workgroup's size, as a `u32` constant or specialisation constant.
    pub(super) fn size(&mut self, expr: ExprId) -> Id {
        let Some(value) = self.specialised(expr) else { return self.needs_value(expr) };
        self.specialising(|it| {
            let size = it.unsigned(value);
            // WGSL lets the default be 0 if the host gives another value. SPIR-V wants it valid as it stands.
            if it.default_of(expr) != Some(0) {
                return size;
            }
            let one = it.b.uint(1);
            it.apply(GlslStd450::UMax, Type::U32, &[size, one])
        })
    }

    /// Makes the instructions that `emit` asks for as `OpSpecConstantOp`s.
    fn specialising(&mut self, emit: impl FnOnce(&mut Self) -> Id) -> Id {
        let enclosing = std::mem::replace(&mut self.b.specializing, true);
        let value = emit(self);
        self.b.specializing = enclosing;
        value
    }

    /// The default of an expression that is just the name of an open override.
    pub(super) fn default_of(&self, expr: ExprId) -> Option<u64> {
        let Meaning::Override(it) = self.module.meaning(expr)? else { return None };
        let it = &self.module.overrides[it];
        u64::try_from(self.module.integer(it.initializer.filter(|_| it.value.is_none())?)?).ok()
    }

    /// Asks for another attempt, in which an expression is constant. Returns a stand-in.
    pub(super) fn needs_value(&mut self, expr: ExprId) -> Id {
        self.overrides.unspecialisable.push(expr);
        self.b.uint(1)
    }

    fn specialised(&mut self, expr: ExprId) -> Option<Id> {
        self.is_specialisable(expr).then(|| self.specialising(|it| it.value(expr)))
    }

    /// Whether `OpSpecConstantOp` can compute it. For shaders that has integers and Booleans only.
    fn is_specialisable(&self, id: ExprId) -> bool {
        let module = self.module;
        let is_integral = |id: ExprId| module.ty(id).is_scalar() && module.ty(id).is_in(family::INT32 | family::BOOL);
        let all = |operands: &[ExprId]| {
            is_integral(id) && operands.iter().all(|&it| is_integral(it) && self.is_specialisable(it))
        };
        match (self.tree[id].kind, module.meaning(id)) {
            _ if module.info(id).constant.is_some() => true,
            (_, Some(Meaning::Override(it))) => matches!(self.overrides.forms[it.index()], Form::Constant(_)),
            (ExprKind::Unary(UnaryOp::Negate | UnaryOp::Not | UnaryOp::Complement, operand), _) => all(&[operand]),
            (ExprKind::Binary(_, left, right), _) => all(&[left, right]),
            (ExprKind::Call(_, arguments), _) => {
                let is_simple =
                    |builtin| matches!(builtin, Builtin::Min | Builtin::Max | Builtin::Clamp | Builtin::Select);
                module.overload(id).is_none_or(|overload| is_simple(overload.builtin)) && all(&self.tree[arguments])
            }
            _ => false,
        }
    }

    /// The open overrides behind the expressions that must be known now, in source order.
    pub(super) fn overrides_to_freeze(&mut self) -> Vec<GlobalId> {
        let (tree, module) = (self.tree, self.module);
        let (mut work, mut found) = (std::mem::take(&mut self.overrides.unspecialisable), FxHashSet::default());
        while let Some(id) = work.pop() {
            match (tree[id].kind, module.meaning(id)) {
                _ if module.info(id).constant.is_some() => {}
                (_, Some(Meaning::Override(it))) if found.insert(module.overrides[it].global) => {
                    work.extend(module.overrides[it].initializer);
                }
                (ExprKind::Unary(_, operand) | ExprKind::Member(operand, _), _) => work.push(operand),
                (ExprKind::Binary(_, a, b) | ExprKind::Index(a, b), _) => work.extend([a, b]),
                (ExprKind::Call(_, arguments), _) => work.extend(&tree[arguments]),
                _ => {}
            }
        }
        let mut frozen: Vec<_> = found.into_iter().collect();
        frozen.sort();
        frozen
    }
}
