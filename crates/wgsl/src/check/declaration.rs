//! Variable and value declarations (section 7).

use super::*;
use crate::syntax::{Declaration, DeclarationKind, LocalId};
use crate::words::AttributeName::{Binding, Group, Id};

impl Checker<'_> {
    /// Checks the type and the initializer against each other. `by` is when the initializer is needed.
    fn effective_type(&mut self, declaration: &Declaration, by: Phase) -> Checked<Type> {
        let ty = declaration.ty.map(|specifier| self.type_specifier(specifier));
        let initializer = declaration.initializer.map(|id| self.early_value(id, by, "this initializer").map(|_| id));
        match (ty.transpose()?, initializer.transpose()?) {
            (Some(ty), Some(initializer)) => self.coerce(initializer, ty, "the initializer").map(|()| ty),
            (Some(ty), None) => Ok(ty),
            (None, Some(initializer)) if declaration.kind == DeclarationKind::Const => Ok(self.ty(initializer)),
            (None, Some(initializer)) => self.concretize(initializer),
            (None, None) => {
                Err(self.report(errors::no_type(declaration.ident.span, &self.tree[declaration.ident.name])))
            }
        }
    }

    fn constant(&mut self, declaration: &Declaration) -> Checked<Info> {
        let ty = self.effective_type(declaration, Phase::Const)?;
        Ok(Info::new(ty, Phase::Const, declaration.initializer.and_then(|initializer| self.info(initializer).constant)))
    }

    /// Where to blame a declaration's type.
    fn type_span(&self, declaration: &Declaration) -> Span {
        declaration.ty.map_or(declaration.ident.span, |specifier| self.span(specifier))
    }

    pub(super) fn local(&mut self, id: LocalId) -> Checked<()> {
        let declaration = &self.tree[id].declaration;
        self.locals[id].info = self.local_info(id, declaration)?;
        Ok(())
    }

    fn local_info(&mut self, id: LocalId, declaration: &Declaration) -> Checked<Info> {
        if declaration.kind == DeclarationKind::Const {
            return self.constant(declaration);
        }
        let ty = self.effective_type(declaration, Phase::Runtime)?;
        let DeclarationKind::Var { space, access } = declaration.kind else {
            // Whatever an expression can give, a `let` can hold.
            let is_view = self.types.is_view(ty);
            let root = declaration.initializer.filter(|_| is_view).map_or(Root::None, |it| self.info(it).root);
            return Ok(Info { root, ..Info::runtime(ty) });
        };
        if let Some(written) = space {
            let space = self.address_space(written)?;
            require!(
                self,
                space == Space::Function,
                errors::misplaced_variable(self.span(written), space, "in a function")
            );
            self.access_mode(space, access)?;
        }
        self.expect_constructible(self.type_span(declaration), "the type of a function's variable", ty)?;
        Ok(Info::reference(ty, Space::Function, Access::ReadWrite, Root::Local(id)))
    }

    pub(super) fn global_value(&mut self, id: GlobalId, declaration: Declaration) -> Checked<Meaning> {
        match declaration.kind {
            DeclarationKind::Var { space, access } => {
                self.variable(id, &declaration, space, access).map(Meaning::Value)
            }
            DeclarationKind::Override => self.overridable(id, &declaration).map(Meaning::Override),
            _ => {
                self.attributes(self.tree[id].attributes, &[], "a `const`")?;
                self.constant(&declaration).map(Meaning::Value)
            }
        }
    }

    fn variable(
        &mut self,
        id: GlobalId,
        declaration: &Declaration,
        space: Option<ExprId>,
        access: Option<ExprId>,
    ) -> Checked<Info> {
        let &Declaration { ident, initializer, .. } = declaration;
        let ty = self.effective_type(declaration, Phase::Override)?;
        let (span, type_span) = (ident.span, self.type_span(declaration));
        let space = match space {
            Some(written) => self.address_space(written)?,
            None if self.types.holds(ty, Contents::HANDLE) => Space::Handle,
            None => return Err(self.report(errors::no_address_space(span, &self.tree[ident.name]))),
        };
        let access = self.access_mode(space, access)?;
        require!(self, space != Space::Function, errors::misplaced_variable(span, space, "at module scope"));
        require!(self, space == Space::Private || initializer.is_none(), errors::initializer_not_allowed(span, space));
        self.storable(ty, space, access, type_span)?;
        let has_size = space == Space::Storage || !self.types.holds(ty, Contents::RUNTIME_SIZE);
        require!(self, has_size, errors::not_storable(type_span, &self.show(ty), space, "something of runtime size"));

        let is_resource = matches!(space, Space::Uniform | Space::Storage | Space::Handle);
        let allowed: &[_] = if is_resource { &[Group, Binding] } else { &[] };
        let place = if is_resource { "a resource" } else { "a variable that is not a resource" };
        let attributes = self.attributes(self.tree[id].attributes, allowed, place)?;
        let binding = self.number(attributes, Group, 0)?.zip(self.number(attributes, Binding, 0)?);
        require!(self, binding.is_some() == is_resource, errors::no_binding(span, &self.tree[ident.name]));

        let root = Root::Variable(self.variables.push(Variable { ident, ty, space, access, binding, initializer }));
        Ok(if space == Space::Handle {
            Info { root, ..Info::runtime(ty) }
        } else {
            Info::reference(ty, space, access, root)
        })
    }

    fn overridable(&mut self, global: GlobalId, declaration: &Declaration) -> Checked<OverrideId> {
        let &Declaration { ident, initializer, .. } = declaration;
        let attributes = self.attributes(self.tree[global].attributes, &[Id], "an `override`")?;
        let id = self.number(attributes, Id, 0)?;
        let name = &self.tree[ident.name];
        let is_own = |(key, _): &mut (String, f64)| key == name || (id.is_some() && key.parse().ok() == id);
        let given = self.given.extract_if(.., is_own).last().map(|(_, number)| number);

        let ty = self.effective_type(declaration, Phase::Override)?;
        self.expect_type(ty.is_scalar(), self.type_span(declaration), "an `override`", "a scalar", ty)?;
        if let Some(id) = id {
            require!(self, id <= 0xFFFF, errors::too_large(ident.span, "an override's id", 0xFFFF, id.into()));
            if let Some(earlier) = self.override_ids.insert(id, ident.span) {
                return Err(self.report(errors::repeated_io(ident.span, "id", earlier)));
            }
        }
        let value = match given {
            Some(number) => Some(self.given_value(number, ty, ident.span)?),
            None if self.frozen.contains(&global) => {
                let default = initializer.and_then(|initializer| self.info(initializer).constant);
                Some(default.ok_or_else(|| self.report(errors::override_needs_value(ident.span, name)))?)
            }
            // One that is derived from others has its value as soon as they have theirs.
            None => {
                initializer.map(|it| self.info(it)).filter(|it| it.phase == Phase::Override).and_then(|it| it.constant)
            }
        };
        Ok(self.overrides.push(Override { global, ident, ty, id, initializer, value }))
    }

    /// As WebGPU converts a pipeline constant, except that an integer's fraction is an error rather than dropped.
    fn given_value(&mut self, number: f64, ty: Type, span: Span) -> Checked<Constant> {
        let bits = if ty.is_in(family::INTEGER) {
            (number.fract() == 0.0)
                .then(|| fold::convert_scalar(number as i64 as u64, Type::ABSTRACT_INT, ty))
                .flatten()
        } else {
            fold::convert_scalar(number.to_bits(), Type::ABSTRACT_FLOAT, ty)
        };
        let bits = bits.ok_or_else(|| self.report(errors::out_of_range(span, &number.to_string(), &self.show(ty))))?;
        Ok(self.constants.push(bits))
    }

    pub(super) fn unused_override_values(&mut self) {
        for (key, _) in std::mem::take(&mut self.given) {
            let names = self.suggestions(self.overrides.values().iter().map(|it| &self.tree[it.ident.name]));
            self.report(errors::unknown_override(&key, names));
        }
    }
}
