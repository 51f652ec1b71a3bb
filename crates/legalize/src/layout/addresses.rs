//! Where each value of a block is, in bytes.

use rustc_hash::FxHashMap;
use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module, Qualifiers, Type, TypeId};
use smallvec::SmallVec;

use super::rules::{Matrices, scalar_size, stored_vectors};

/// What some blocks have in them, at any depth, and where.
#[derive(Default)]
pub struct Layouts {
    pub(super) structures: FxHashMap<TypeId, Structure>,
    pub(super) scalars: Vec<Scalar>,
    /// What any member has.
    pub(super) qualifiers: Qualifiers,
}

pub(super) struct Structure {
    /// Each member's offset, and how its matrices are stored.
    places: Vec<(u32, Matrices)>,
    /// Where its last scalar ends, unless the host decides that.
    pub end: Option<u32>,
}

impl Layouts {
    /// Those of one block.
    pub fn of(module: &Module, block: TypeId) -> Layouts {
        let mut layouts = Layouts::default();
        layouts.add(module, block);
        layouts
    }

    /// Takes in one more block.
    pub fn add(&mut self, module: &Module, block: TypeId) {
        self.measure(module, block, Matrices::default());
    }

    /// The kinds of scalar that the blocks hold.
    pub fn scalars(&self) -> &[Scalar] {
        &self.scalars
    }

    /// The offset of a member of a structure within the blocks, and how its matrices are stored.
    pub fn member(&self, structure: TypeId, index: u32) -> (u32, Matrices) {
        self.structures[&structure].places[index as usize]
    }

    /// Where the indices of `path` lead from the start of `block`, unless that is past 32 bits.
    pub fn address(&self, module: &Module, block: TypeId, path: &[Id]) -> Option<Address> {
        let (mut ty, mut address) = (block, Address::default());
        for &index in path {
            let part = module.indexed_type(ty, &[index]);
            let packed = module.shape(part).map_or(0, |shape| shape.scalar.width() / 8);
            let matrices = address.matrices;
            let (stride, component_stride) = match module.ty(ty) {
                Type::Struct { .. } => {
                    let offset;
                    (offset, address.matrices) = self.member(ty, module.index(index)?);
                    address.fixed = address.fixed.checked_add(offset)?;
                    (0, packed)
                }
                Type::Matrix { .. } if matrices.is_row_major => (packed, matrices.stride),
                Type::Matrix { .. } => (matrices.stride, packed),
                Type::Vector { .. } => (address.component_stride, 0),
                _ => (module.array_stride(ty)?, packed),
            };
            match module.index(index) {
                Some(index) => address.fixed = address.fixed.checked_add(index.checked_mul(stride)?)?,
                None => address.moving.push((index, stride)),
            }
            (ty, address.component_stride) = (part, component_stride);
        }
        Some(address)
    }

    /// The bytes from the start of `ty` to the end of its last scalar, unless the host decides that.
    fn measure(&mut self, module: &Module, ty: TypeId, matrices: Matrices) -> Option<u32> {
        let span = |count: u32, stride: u32, last: u32| count.checked_sub(1)?.checked_mul(stride)?.checked_add(last);
        match module.ty(ty) {
            Type::Vector { component, count } => Some(count * self.measure(module, component, matrices)?),
            Type::Matrix { .. } => {
                let (component, count, length) = stored_vectors(module, ty, matrices.is_row_major);
                span(count, matrices.stride, length * self.measure(module, component, matrices)?)
            }
            Type::Array { element, .. } | Type::RuntimeArray { element } => {
                let last = self.measure(module, element, matrices)?;
                span(module.member_count(ty)?, module.array_stride(ty)?, last)
            }
            Type::Struct { .. } => {
                if let Some(known) = self.structures.get(&ty) {
                    return known.end;
                }
                let (mut places, mut end) = (Vec::new(), Some(0));
                for member in module.members(ty) {
                    let (offset, matrices) = (member.decorations.offset.unwrap_or(0), Matrices::of(&member));
                    let own_end = self.measure(module, member.ty, matrices).and_then(|size| size.checked_add(offset));
                    end = end.zip(own_end).map(|(end, own_end)| own_end.max(end));
                    self.qualifiers |= member.decorations.qualifiers;
                    places.push((offset, matrices));
                }
                self.structures.insert(ty, Structure { places, end });
                end
            }
            _ => {
                let new = module.scalar(ty).filter(|scalar| !self.scalars.contains(scalar));
                self.scalars.extend(new);
                Some(scalar_size(module, ty))
            }
        }
    }
}

/// Where a value is, in bytes: `fixed`, and each index times its stride.
#[derive(Clone, Default)]
pub struct Address {
    /// What constants add up to.
    pub fixed: u32,
    /// Each other index, with its stride.
    pub moving: SmallVec<[(Id, u32); 2]>,
    /// The bytes from one component to the next, if it is a vector.
    pub component_stride: u32,
    /// How the matrices in it are stored.
    pub matrices: Matrices,
}

impl Address {
    /// The largest of 1, 2, 4, 8 and 16 that divides the moving part.
    pub(super) fn unit(&self) -> u32 {
        1 << self.moving.iter().fold(16, |bits, &(_, stride)| bits | stride).trailing_zeros()
    }
}
