//! Automatic conversions of checked expressions (section 6.1.2).

use super::*;

impl Checker<'_> {
    /// Applies a feasible automatic conversion to a checked expression.
    #[inline(always)]
    pub(super) fn convert(&mut self, id: ExprId, to: Type) -> Checked<()> {
        if self.ty(id) == to { Ok(()) } else { self.convert_abstract(id, to) }
    }

    fn convert_abstract(&mut self, id: ExprId, to: Type) -> Checked<()> {
        let Info { ty, constant, .. } = *self.info(id);
        // Most are literals.
        if let (Type::ABSTRACT_INT | Type::ABSTRACT_FLOAT, Some(constant), false) = (ty, constant, self.unevaluated)
            && constant != Constant::ZERO
            && let Some(bits) = fold::convert_scalar(self.constants.bits(constant), ty, to)
        {
            let constant = self.constants.push(bits);
            let info = &mut self.exprs[id];
            (info.ty, info.constant) = (to, Some(constant));
        } else if self.types.is_abstract(ty) {
            let constant = constant.filter(|_| !self.unevaluated);
            let constant =
                constant.map(|constant| self.convert_constant(constant, ty, to, self.span(id))).transpose()?;
            let info = &mut self.exprs[id];
            (info.ty, info.constant) = (to, constant);
        }
        Ok(())
    }

    /// Converts a checked expression, or reports that `what` must have the type.
    #[inline]
    pub(super) fn coerce(&mut self, id: ExprId, to: Type, what: &str) -> Checked<()> {
        let from = self.ty(id);
        require!(self, from == to || self.types.converts(from, to), self.mismatch(id, to, what));
        self.convert(id, to)
    }

    #[cold]
    pub(super) fn mismatch(&self, id: ExprId, wanted: Type, what: &str) -> Diagnostic {
        let found = self.ty(id);
        let error = errors::wrong_type(self.span(id), what, &format!("`{}`", self.show(wanted)), &self.show(found));
        if found.is_basic() && wanted.is_basic() && found.with_scalar(wanted) == wanted {
            error.help(format!("convert it with `{}(...)`", self.show(wanted)))
        } else {
            error
        }
    }

    #[inline]
    pub(super) fn concretize(&mut self, id: ExprId) -> Checked<Type> {
        let ty = self.ty(id);
        let ty = self.types.concrete(ty);
        self.convert(id, ty).map(|()| ty)
    }
}
