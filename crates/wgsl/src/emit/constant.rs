//! Constants.

use shadewright_builder::Words;

use super::*;

impl Emitter<'_> {
    #[inline]
    pub(super) fn constant(&mut self, constant: Constant, ty: Type) -> Id {
        if ty.is_scalar() {
            self.b.constant(ty.format(), self.module.constants.bits(constant))
        } else {
            self.composite_constant(constant, ty)
        }
    }

    fn composite_constant(&mut self, constant: Constant, ty: Type) -> Id {
        if constant == Constant::ZERO {
            return self.zero(ty);
        }
        if let Some(&id) = self.composites.get(&(constant, ty)).filter(|_| !ty.is_basic()) {
            return id;
        }
        let types = self.types;
        let parts: Words = match types.elements(ty) {
            Some((element, Count::Fixed(length))) => {
                let scalars = types.facts(element).scalars;
                (0..length).map(|at| self.constant(constant.part(at * scalars), element)).collect()
            }
            _ => types
                .members(ty)
                .iter()
                .map(|member| self.constant(constant.part(member.first_scalar), member.ty))
                .collect(),
        };
        let id = self.composite(ty, &parts);
        if !ty.is_basic() {
            self.composites.insert((constant, ty), id);
        }
        id
    }

    pub(super) fn composite(&mut self, ty: Type, parts: &[Id]) -> Id {
        let ty = self.ty(ty);
        self.b.composite(ty, parts)
    }

    pub(super) fn zero(&mut self, ty: Type) -> Id {
        let ty = self.ty(ty);
        self.b.null(ty)
    }

    /// A scalar or a vector with these bits in every component.
    pub(super) fn filled(&mut self, ty: Type, bits: u64) -> Id {
        let scalar = self.b.constant(ty.format(), bits);
        if ty.is_scalar() { scalar } else { self.composite(ty, &[scalar; 4][..ty.rows() as usize]) }
    }
}
