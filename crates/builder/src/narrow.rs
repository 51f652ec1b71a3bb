//! 8- and 16-bit types. Storing them and computing with them are separate device features, so a
//! shader that only loads, converts and stores them must not declare the arithmetic capabilities.

use shadewright_spirv::{Capability, Id, Op, StorageClass};

use crate::{Builder, Traits};

const ARITHMETIC: [(Traits, Capability); 3] = [
    (Traits::HAS_INT8, Capability::Int8),
    (Traits::HAS_INT16, Capability::Int16),
    (Traits::HAS_FLOAT16, Capability::Float16),
];
const EIGHT: Traits = Traits::HAS_INT8.union(Traits::HAS_OTHER_8);
const SIXTEEN: Traits = Traits::HAS_INT16.union(Traits::HAS_FLOAT16).union(Traits::HAS_OTHER_16);

/// How the module uses its 8- and 16-bit types, which decides the capabilities that they need.
#[derive(Default)]
pub(crate) struct Usage {
    /// Declared, and not yet computed with.
    pending: Traits,
    stored: Traits,
}

impl Usage {
    pub fn declare(&mut self, traits: Traits) {
        self.pending |= traits & (Traits::HAS_INT8 | Traits::HAS_INT16 | Traits::HAS_FLOAT16);
    }
}

impl Builder {
    /// Notes a use of `ty` that the storage capabilities do not allow.
    #[inline]
    pub(crate) fn compute_with(&mut self, ty: Id) {
        self.require_arithmetic(self.traits(ty));
    }

    #[inline(always)]
    pub(crate) fn note_narrow_operands(&mut self, op: Op, ty: Id, operands: &[u32]) {
        if !self.narrow.pending.is_empty() && (op != Op::Load || self.traits(ty).intersects(self.narrow.pending)) {
            self.find_narrow_operands(op, ty, operands);
        }
    }

    #[inline(never)]
    fn find_narrow_operands(&mut self, op: Op, ty: Id, operands: &[u32]) {
        let values = match op {
            Op::FConvert | Op::SConvert | Op::UConvert | Op::CopyObject => return,
            Op::Load | Op::Store => {
                let moved = if op == Op::Load { ty } else { self.type_of(operands[1]) };
                if !matches!(self.opcode(moved), Op::TypeStruct | Op::TypeArray) {
                    return;
                }
                &operands[..usize::from(op == Op::Store) * 2]
            }
            Op::ExtInst => &operands[2..],
            Op::CompositeExtract | Op::VectorShuffle | Op::ArrayLength | Op::Switch => &operands[..1],
            _ => operands,
        };
        let types = values.iter().filter_map(|&value| self.ids.get(value as usize)).map(|info| self.traits(info.ty));
        self.require_arithmetic(types.fold(self.traits(ty), Traits::union));
    }

    /// Declares what a pointer into `class` needs.
    pub(crate) fn require_storage(&mut self, class: StorageClass, pointee: Id) {
        self.require_row(class.row());
        if class == StorageClass::PhysicalStorageBuffer {
            self.store_in(class, pointee);
        }
    }

    /// Declares what a variable of type `ty` in `class` needs for its narrow parts.
    pub(crate) fn store_in(&mut self, class: StorageClass, ty: Id) {
        use Capability as C;
        let traits = self.traits(ty);
        if !traits.intersects(EIGHT | SIXTEEN) {
            return;
        }
        let block = self.traits(self.innermost_element(ty));
        let (eight, sixteen) = match class {
            StorageClass::Uniform if block.contains(Traits::BUFFER_BLOCK) => {
                (Some(C::UniformAndStorageBuffer8BitAccess), C::StorageBuffer16BitAccess)
            }
            StorageClass::Uniform => {
                (Some(C::UniformAndStorageBuffer8BitAccess), C::UniformAndStorageBuffer16BitAccess)
            }
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                (Some(C::StorageBuffer8BitAccess), C::StorageBuffer16BitAccess)
            }
            StorageClass::PushConstant => (Some(C::StoragePushConstant8), C::StoragePushConstant16),
            StorageClass::Input | StorageClass::Output => (None, C::StorageInputOutput16),
            StorageClass::Workgroup if block.contains(Traits::BLOCK) => {
                (Some(C::WorkgroupMemoryExplicitLayout8BitAccessKHR), C::WorkgroupMemoryExplicitLayout16BitAccessKHR)
            }
            _ => return self.require_arithmetic(traits),
        };
        self.narrow.stored |= traits;
        match eight.filter(|_| traits.intersects(EIGHT)) {
            Some(capability) => self.require(capability),
            None => self.require_arithmetic(traits & EIGHT),
        }
        if traits.intersects(SIXTEEN) {
            self.require(sixteen);
        }
    }

    /// A type that is declared and never stored still needs some capability.
    pub(crate) fn settle_narrow_types(&mut self) {
        self.require_arithmetic(self.narrow.pending - self.narrow.stored);
    }

    /// `ty` without its array levels.
    pub fn innermost_element(&self, mut ty: Id) -> Id {
        while matches!(self.opcode(ty), Op::TypeArray | Op::TypeRuntimeArray) {
            ty = self.part_type(ty, 0);
        }
        ty
    }

    #[inline]
    fn require_arithmetic(&mut self, traits: Traits) {
        let new = traits & self.narrow.pending;
        if !new.is_empty() {
            self.start_computing(new);
        }
    }

    #[cold]
    fn start_computing(&mut self, new: Traits) {
        self.narrow.pending -= new;
        ARITHMETIC.iter().filter(|(held, _)| new.contains(*held)).for_each(|&(_, needed)| self.require(needed));
    }
}
