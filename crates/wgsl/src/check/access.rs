//! Indexing, members, swizzles, `&` and `*` (sections 8.5, 8.13 and 8.14).

use super::*;

impl Checker<'_> {
    /// The base of an access, where a pointer stands for its reference.
    fn base(&mut self, id: ExprId) -> Checked<Info> {
        let info = self.operand(id)?;
        Ok(match self.types.kind(info.ty) {
            Kind::Pointer(space, to, access) => Info::reference(to, space, access, info.root),
            _ => Info { detail: Detail::None, ..info },
        })
    }

    #[inline(never)]
    pub(super) fn index(&mut self, base_id: ExprId, index_id: ExprId) -> Checked<Info> {
        let (base, index) = (self.base(base_id), self.value(index_id));
        let (mut base, index) = (base?, index?);
        let span = self.span(index_id);
        self.expect_integer(index_id, "an index", index.ty)?;
        self.concretize(index_id)?;
        if index.phase != Phase::Const && self.types.is_abstract(base.ty) {
            self.concretize(base_id)?;
            base = Info { detail: Detail::None, ..*self.info(base_id) };
        }
        let Some((element, count)) = self.types.elements(base.ty) else {
            return Err(self.report(errors::not_indexable(self.span(base_id), &self.show(base.ty))));
        };
        let at = self.integer(index_id).filter(|_| !self.unevaluated);
        match at {
            Some(at) => {
                let length = self.length(count);
                let in_bounds = at >= 0 && length.is_none_or(|length| at < length);
                require!(self, in_bounds, errors::out_of_bounds(span, at, &self.show(base.ty)));
            }
            None if base.view.is_none() && !base.ty.is_vector() => self.note_indexed(base_id),
            None => {}
        }
        let constant = base
            .constant
            .zip(at)
            .map(|(all, at)| all.part((at as u32).saturating_mul(self.types.facts(element).scalars)));
        Ok(Info { ty: element, constant, phase: base.phase.max(index.phase), ..base })
    }

    /// An element count, if it is known.
    pub(super) fn length(&self, count: Count) -> Option<i64> {
        match count {
            Count::Fixed(length) => Some(length.into()),
            Count::Override(expr) => self.integer(expr),
            Count::Runtime => None,
        }
    }

    /// SPIR-V indexes only memory at run time, so a value that needs it is best kept in memory from the start.
    fn note_indexed(&mut self, base: ExprId) {
        if let Symbol::Local(local) = self.symbol(self.tree.without_accessors(base)) {
            self.locals[local].is_indexed = true;
        }
    }

    #[inline(never)]
    pub(super) fn member(&mut self, id: ExprId, base_id: ExprId, name: Name) -> Checked<Info> {
        let base = self.base(base_id)?;
        if base.ty.is_vector() {
            return self.swizzle(id, base, name);
        }
        let found = match self.types.kind(base.ty) {
            Kind::Struct(it) => self.member_indices.get(&(it, name)).copied().or_else(|| {
                let mut names = self.types.structs[it].origin.member_names().iter();
                names.position(|&known| known == &self.tree[name]).map(|at| at as u16)
            }),
            _ => None,
        };
        let Some(index) = found else { return Err(self.no_member(id, base.ty, name)) };
        let member = &self.types.members(base.ty)[usize::from(index)];
        let constant = base.constant.map(|all| all.part(member.first_scalar));
        Ok(Info { ty: member.ty, constant, detail: Detail::Member(index), ..base })
    }

    /// The span of the name that a member expression ends with.
    fn member_span(&self, id: ExprId, name: Name) -> Span {
        let end = self.span(id).end;
        Span::new(end - self.tree[name].len() as u32, end)
    }

    #[cold]
    fn no_member(&mut self, id: ExprId, of: Type, name: Name) -> Reported {
        let predeclared =
            if let Kind::Struct(it) = self.types.kind(of) { self.types.structs[it].origin.member_names() } else { &[] };
        let declared = self.types.members(of).iter().filter_map(|member| member.name).map(|name| &self.tree[name]);
        let names = self.suggestions(declared.chain(predeclared.iter().copied()));
        self.report(errors::no_member(self.member_span(id, name), &self.show(of), &self.tree[name], names))
    }

    fn swizzle(&mut self, id: ExprId, base: Info, name: Name) -> Checked<Info> {
        let letters = self.tree[name].as_bytes();
        let alphabet = if matches!(letters[0], b'r' | b'g' | b'b' | b'a') { b"rgba" } else { b"xyzw" };
        let component = |letter: &u8| alphabet.iter().position(|it| it == letter).map_or(u32::MAX, |at| at as u32);
        let is_valid = letters.len() <= 4 && letters.iter().all(|letter| component(letter) < base.ty.rows());
        require!(
            self,
            is_valid,
            errors::bad_swizzle(self.member_span(id, name), &self.tree[name], &self.show(base.ty))
        );
        let (swizzle, count) = (Swizzle::new(letters.iter().map(component)), letters.len() as u32);
        let constant = base.constant.map(|all| {
            let picked = self.constants.next();
            swizzle.components(count).for_each(|at| self.constants.push_copy(all.part(at), 1));
            picked
        });
        Ok(Info { ty: base.ty.vector(count), constant, detail: Detail::Swizzle(swizzle), ..base })
    }

    /// Whether a checked reference is to components of a vector.
    fn is_within_vector(&self, id: ExprId) -> bool {
        let (ExprKind::Member(base, _) | ExprKind::Index(base, _)) = self.tree[id].kind else { return false };
        self.store_type(base).is_vector()
    }

    pub(super) fn address_of(&mut self, id: ExprId, operand: ExprId) -> Checked<Info> {
        let info = self.operand(operand)?;
        let Some((space, access)) = info.view else {
            let what = if self.types.holds(info.ty, Contents::HANDLE) { "a texture or sampler" } else { "a value" };
            return Err(self.report(self.with_declaration(errors::no_address(self.span(id), what), operand)));
        };
        require!(self, !self.is_within_vector(operand), errors::no_address(self.span(id), "a vector's component"));
        Ok(Info { root: info.root, ..Info::runtime(self.types.intern(Kind::Pointer(space, info.ty, access))) })
    }

    pub(super) fn indirection(&mut self, operand: ExprId) -> Checked<Info> {
        let info = self.operand(operand)?;
        match self.types.kind(info.ty) {
            Kind::Pointer(space, to, access) => Ok(Info::reference(to, space, access, info.root)),
            _ => Err(self.wrong_type(self.span(operand), "the operand of `*`", "a pointer", info.ty)),
        }
    }
}
