//! The `OpName`s that only a back end gets.
//!
//! Every module names its functions, variables, structures and most `let`s. Text that is translated from it should
//! have all of the source's names, which takes ids that a driver has no use for: copies of values and of constants.

use super::*;

impl Emitter<'_> {
    /// Names something that the source has no name for.
    #[inline]
    pub(super) fn name_for_back_end(&mut self, id: Id, name: &str) {
        if self.options.for_back_end {
            self.b.name(id, name);
        }
    }

    /// A type as part of an identifier: `vec3<f32>` is `vec3_f32`.
    pub(super) fn type_as_name(&self, ty: Type) -> String {
        let spelling = self.module.show(ty);
        let words = spelling.split(['<', '>', ',', ' ']).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join("_").trim_start_matches('_').to_owned()
    }

    /// The value of a constant expression; if that is just a declaration's name, a copy that bears it.
    /// Equal constants share an id, so to name the original would make every 4 in the module `LIGHTS`.
    #[inline(never)]
    pub(super) fn named_constant(&mut self, expr: ExprId, constant: Id) -> Id {
        let ExprKind::Ident(name, _) = self.tree[expr].kind else { return constant };
        *self.named_constants.entry((name, constant)).or_insert_with(|| {
            let copy = self.b.copy_of_constant(constant);
            self.b.name(copy, &self.tree[name]);
            copy
        })
    }

    /// The specialisation constant that an override is derived as; for a back end, a copy that bears its name.
    pub(super) fn name_derived(&mut self, constant: Id, name: Name) -> Id {
        if !self.options.for_back_end || self.b.opcode(constant) != Op::SpecConstantOp {
            return constant;
        }
        let copy = self.b.copy_of_constant(constant);
        self.b.name(copy, &self.tree[name]);
        copy
    }

    /// Binds a `let` to an id of its own: a copy, if the initializer's value is a constant or was there before.
    #[inline(never)]
    pub(super) fn bind_named_let(&mut self, local: LocalId, initializer: ExprId) {
        let first_new_id = self.b.id();
        let mut value = self.value(initializer);
        let is_shared = value < first_new_id || self.b.is_any_constant(value);
        if is_shared && !self.module.locals[local].is_indexed {
            value = self.b.op(Op::CopyObject, self.b.type_of(value), &[value]);
        }
        self.bind_value(local, value, !self.b.is_any_constant(value));
    }

    /// Names what is passed in place of a pointer, a texture or a sampler. Each id is given with its suffix.
    #[inline(never)]
    pub(super) fn name_passed(&mut self, parameter: LocalId, passed: impl Iterator<Item = (Id, &'static str)>) {
        let name = &self.tree[self.tree[parameter].declaration.ident.name];
        passed.for_each(|(id, suffix)| self.b.name(id, &format!("{name}{suffix}")));
    }
}
