//! `bufferView` and `bufferArrayView` (section 17.14).

use super::*;

impl Checker<'_> {
    /// An offset, a size or a stride: an integer that is not negative. Returns its value if that is known.
    pub(super) fn extent(&mut self, id: ExprId, what: &str) -> Checked<Option<u64>> {
        let span = self.span(id);
        self.expect_integer(id, what, self.ty(id))?;
        self.concretize(id)?;
        let value = self.integer(id).filter(|_| !self.unevaluated);
        value
            .map(|value| u64::try_from(value).map_err(|_| self.report(errors::too_small(span, what, 0, value))))
            .transpose()
    }

    /// The arguments are a pointer to a buffer of `size` bytes, an offset and, for an array view, a size.
    pub(super) fn buffer_view(&mut self, callee: ExprId, arguments: &[ExprId], size: Count) -> Checked<Info> {
        let [specifier] = self.template(callee)?;
        let (ty, span) = (self.type_specifier(specifier)?, self.span(specifier));
        let Info { ty: pointer, root, .. } = *self.info(arguments[0]);
        let Kind::Pointer(space, _, access) = self.types.kind(pointer) else {
            unreachable!("the caller matched a pointer")
        };
        let unfit = Contents::NOT_PLAIN
            | Contents::BOOL
            | Contents::ATOMIC
            | Contents::OVERRIDE_SIZE
            | Contents::SUBGROUP_MATRIX;
        let wanted = "host-shareable and without atomics";
        self.expect_type(!self.types.holds(ty, unfit), span, "a view's type", wanted, ty)?;
        self.has_narrow_views |= self.types.holds(ty, Contents::F16);

        let (align, mut needed) = (self.types.facts(ty).align.into(), self.types.least_size(ty));
        let offset = self.extent(arguments[1], "the offset")?.unwrap_or(0);
        require!(
            self,
            offset.is_multiple_of(align),
            errors::not_a_multiple(self.span(arguments[1]), "the offset", align)
        );
        if let Some(&length) = arguments.get(2) {
            let Some((start, stride)) = self.types.runtime_array(ty) else {
                return Err(self.wrong_type(span, "an array view's type", "runtime-sized", ty));
            };
            if let Some(bytes) = self.extent(length, "the size")? {
                let span = self.span(length);
                require!(self, bytes >= needed, errors::too_small(span, "the size", needed as i64, bytes as i64));
                let is_whole = (bytes - u64::from(start)).is_multiple_of(stride.into());
                require!(self, is_whole, errors::not_a_multiple(span, "the size of the array", stride.into()));
                needed = bytes;
            }
        }
        if let Some(size) = self.length(size) {
            require!(
                self,
                offset + needed <= size as u64,
                errors::past_the_end(self.span(callee), offset + needed, size as u64)
            );
        }
        Ok(Info { root, ..Info::runtime(self.types.intern(Kind::Pointer(space, ty, access))) })
    }
}
