//! Clamps every index, so that no access leaves its array, vector or matrix.
//!
//! An index is compared as an unsigned number, so a negative one also becomes the last.

use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id, Marks, Module, Type, TypeId};
use shadewright_spirv::{Capability, GlslStd450, Op, StorageClass};

use super::resize;
use crate::Error;

/// With these, a pointer may lead anywhere, or into an array whose length only the host knows.
const UNBOUNDED: [Capability; 5] = [
    Capability::Addresses,
    Capability::PhysicalStorageBufferAddresses,
    Capability::VariablePointers,
    Capability::VariablePointersStorageBuffer,
    Capability::RuntimeDescriptorArray,
];

pub fn clamp_indices(module: &mut Module) -> Result<(), Error> {
    if let Some(capability) = UNBOUNDED.into_iter().find(|&capability| module.has_capability(capability)) {
        return Err(Error::Unsupported(format!("accesses cannot be kept in bounds with the capability {capability}")));
    }
    let mut is_complete = true;
    module.rewrite_code(|cursor, id| {
        match cursor[id].op {
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR => is_complete &= clamp_chain(cursor, id).is_some(),
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
                let (vector, position) = (cursor[cursor.argument(id, 0)].ty, cursor[id].operand_count() - 1);
                if let Some(count) = cursor.vector_size(vector) {
                    let count = cursor.word(count);
                    clamp(cursor, id, position, count);
                }
            }
            _ => {}
        }
        cursor.keep(id);
    });
    is_complete
        .then_some(())
        .ok_or_else(|| Error::Unsupported("the length of an array that is indexed cannot be found".into()))
}

fn clamp_chain(cursor: &mut Cursor, chain: Id) -> Option<()> {
    let (start, is_typed) = (cursor.argument(chain, 0), cursor.chain(chain).is_some());
    let mut ty = if is_typed { cursor.pointee(start) } else { start.as_type() };
    for position in cursor[chain].op.first_chain_index()?..cursor[chain].operand_count() {
        let count = match cursor.ty(ty) {
            Type::Vector { count, .. } | Type::Matrix { count, .. } => Some(cursor.word(count)),
            Type::Array { length, .. } => Some(length),
            Type::RuntimeArray { .. } if is_typed => Some(runtime_length(cursor, chain, position)?),
            // Only the host knows how large a heap of descriptors is.
            Type::RuntimeArray { .. } if cursor.storage_class(chain) == Some(StorageClass::UniformConstant) => None,
            Type::RuntimeArray { .. } => Some(untyped_runtime_length(cursor, chain, position)?),
            Type::Other(Op::TypeVectorIdEXT) => Some(cursor.argument(ty, 1)),
            Type::Other(Op::TypeCooperativeMatrixKHR) => {
                Some(matrix_length(cursor, Op::CooperativeMatrixLengthKHR, ty))
            }
            Type::Other(Op::TypeCooperativeMatrixNV) => Some(matrix_length(cursor, Op::CooperativeMatrixLengthNV, ty)),
            _ => None,
        };
        count.into_iter().for_each(|count| clamp(cursor, chain, position, count));
        ty = cursor.indexed_type(ty, &[cursor.argument(chain, position)]);
    }
    Some(())
}

fn matrix_length(cursor: &mut Cursor, op: Op, matrix: TypeId) -> Id {
    let word = cursor.scalar_type(Scalar::U32);
    cursor.emit(op, word, matrix)
}

/// The length, or at least one, of the runtime array that the index at `position` of `chain` goes into.
fn runtime_length(cursor: &mut Cursor, mut chain: Id, mut position: usize) -> Option<Id> {
    // The index before this one selects the array in its block, and may be an earlier chain's last.
    while position <= 1 {
        chain = cursor.argument(chain, 0);
        position = match cursor[chain].op {
            Op::CopyObject => 1,
            _ => cursor.chain(chain)?.indices.len() + 1,
        };
    }
    let (member, to_block) =
        (cursor.index(cursor.argument(chain, position - 1))?, cursor.arguments_from(chain, 1)[..position - 2].to_vec());
    let (block, one) = (cursor.access_chain(cursor.argument(chain, 0), &to_block), cursor.word(1));
    if !to_block.is_empty() {
        let marks = cursor[chain].marks & Marks::NON_UNIFORM;
        cursor[block].marks = marks;
    }
    let length = cursor.emit(Op::ArrayLength, cursor[one].ty, (block, member));
    Some(cursor.glsl(GlslStd450::UMax, cursor[one].ty, [length, one]))
}

/// The same for an untyped chain, which must start at the array's block.
fn untyped_runtime_length(cursor: &mut Cursor, chain: Id, position: usize) -> Option<Id> {
    let &[block, pointer, member] = &cursor.arguments_from(chain, 0)[..position] else { return None };
    let (member, one) = (cursor.index(cursor.resolve(member))?, cursor.word(1));
    let length = cursor.emit(Op::UntypedArrayLengthKHR, cursor[one].ty, (block, pointer, member));
    Some(cursor.glsl(GlslStd450::UMax, cursor[one].ty, [length, one]))
}

/// Keeps the operand at `position` of `user` below `count`, which is not zero.
fn clamp(cursor: &mut Cursor, user: Id, position: usize, count: Id) {
    let original = cursor.argument(user, position);
    let clamped = match (cursor.bits(original), cursor.bits(count)) {
        (Some(0), _) => return,
        (Some(index), Some(count)) if index < count => return,
        (Some(_), Some(count)) => cursor.word(count as u32 - 1),
        (_, known) => {
            // A narrow index could not hold the count.
            let width = [original, count].map(|id| cursor.width(cursor[id].ty)).into_iter().max().flatten();
            let scalar = if width == Some(64) { Scalar::U64 } else { Scalar::U32 };
            let index = resize(cursor, original, scalar);
            let ty = cursor[index].ty;
            let last = known.map(|count| cursor.scalar_constant(ty, count - 1)).unwrap_or_else(|| {
                let (count, one) = (resize(cursor, count, scalar), cursor.scalar_constant(ty, 1));
                cursor.emit(Op::ISub, ty, [count, one])
            });
            let (clamped, marks) = (cursor.glsl(GlslStd450::UMin, ty, [index, last]), cursor[original].marks);
            cursor[clamped].marks = marks & Marks::NON_UNIFORM;
            clamped
        }
    };
    cursor.set_operand(user, position, clamped);
}
