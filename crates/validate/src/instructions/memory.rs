//! Loads, stores, copies, and the other memory instructions but variables and access chains.

use shadewright_spirv::{
    AddressingModel, BuiltIn, Capability as C, Decoration, Id, MemoryAccess as M, Op, StorageClass as S, Version,
};

use super::storage_class::storage_capability;
use super::{access_chain, memory_operands};
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::opcodes::{is_from_extension, makes_variable_pointers};
use crate::stages::Stages;
use crate::type_set::*;
use crate::types::{Contents, Type};

/// How many pairs of structures `--relax-struct-store` compares for one store.
const COMPARED_STRUCTURES: u32 = 4096;

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::CopyMemory | Op::CopyMemorySized => copy(at),
        Op::ArrayLength | Op::UntypedArrayLengthKHR => array_length(at),
        Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => comparison(at),
        Op::RawAccessChainNV => access_chain::raw(at),
        Op::PredicatedLoadINTEL | Op::PredicatedStoreINTEL => predicated(at),
        Op::BufferPointerEXT => {
            ensure!(
                at,
                at.result().points_into(&[S::Uniform, S::StorageBuffer]),
                "the result must be a pointer into Uniform or StorageBuffer"
            );
            let is_in_heap = at.decorations.built_in(at.base_of(at.word(3))) == Some(BuiltIn::ResourceHeapEXT);
            ensure!(
                at,
                is_in_heap && at.operand(3).op == Op::TypeUntypedPointerKHR,
                "%{} must be an untyped pointer into the resource heap",
                at.word(3)
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

/// The type of the pointer in word `index`, which must be one that can be dereferenced.
#[inline(always)]
pub fn pointer<'c>(at: &Cursor<'c>, index: usize) -> Result<&'c Type> {
    let ty = at.expect_pointer(index)?;
    let is_usable = match at.op_of(at.word(index)) {
        Op::Variable
        | Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::FunctionParameter
        | Op::ImageTexelPointer
        | Op::CopyObject => true,
        _ if at.addressing != AddressingModel::Logical => true,
        op if makes_variable_pointers(op) => at.has(C::VariablePointersStorageBuffer),
        op => is_from_extension(op),
    };
    ensure!(at, is_usable, "%{} is not a logical pointer", at.word(index));
    Ok(ty)
}

#[inline(always)]
pub fn load(at: &Cursor) -> Result {
    let (result, pointer) = (at.result(), pointer(at, 3)?);
    ensure!(
        at,
        pointer.op != Op::TypePointer || pointer.element == result.id,
        "%{} points to a %{}, not the result type",
        at.word(3),
        pointer.element
    );
    if result.contents.intersects(Contents::RUNTIME_ARRAY | Contents::DESCRIPTOR | at.storage_only) {
        unusual_load(at, result, pointer)?;
    }
    if pointer.storage == Some(S::Output) && at.env.is_vulkan() {
        at.only_in(!Stages::MESH_EXT, "MeshEXT-07107", "reading an output");
    }
    memory_operands::check(at, 4, &[(pointer, result)], M::MakePointerAvailable).map(drop)
}

fn unusual_load(at: &Cursor, result: &Type, pointer: &Type) -> Result {
    ensure!(
        at,
        !result.contents.contains(Contents::RUNTIME_ARRAY) || at.options.before_hlsl_legalization,
        "a runtime array cannot be loaded"
    );
    whole_small_types(at, result)?;
    if at.has(C::DescriptorHeapEXT) && pointer.storage == Some(S::UniformConstant) {
        let (vuid, heap) = match result.op {
            Op::TypeSampler => ("Result-11336", BuiltIn::SamplerHeapEXT),
            Op::TypeImage => ("Result-11337", BuiltIn::ResourceHeapEXT),
            Op::TypeAccelerationStructureKHR => ("Result-11339", BuiltIn::ResourceHeapEXT),
            _ => return Ok(()),
        };
        let base = at.base_of(at.word(3));
        let is_bound = !at.is_variable(base)
            || at.decorations.has(base, Decoration::Binding)
            || at.decorations.built_in(base) == Some(heap);
        vulkan!(at, vuid, is_bound, "%{base} must have a binding, or be the {heap}");
    }
    Ok(())
}

fn whole_small_types(at: &Cursor, ty: &Type) -> Result {
    ensure!(
        at,
        !ty.class.is_empty() || !ty.contents.intersects(at.storage_only),
        "without their arithmetic capability, 8-bit and 16-bit types cannot be moved in aggregates"
    );
    Ok(())
}

#[inline(always)]
pub fn store(at: &Cursor) -> Result {
    let (pointer, object) = (pointer(at, 1)?, at.operand(2));
    if pointer.storage != Some(S::Function) {
        writable(at, at.word(1), pointer)?;
    }
    ensure!(at, object.id != 0 && object.op != Op::TypeVoid, "%{} is not a value", at.word(2));
    if pointer.op == Op::TypePointer && pointer.element != object.id {
        let is_relaxed =
            at.options.relax_struct_store && same_layout(at, at.element(pointer), object, &mut { COMPARED_STRUCTURES });
        ensure!(
            at,
            is_relaxed,
            "%{} points to a %{}, but %{} is a %{}",
            at.word(1),
            pointer.element,
            at.word(2),
            object.id
        );
    }
    memory_operands::check(at, 3, &[(pointer, object)], M::MakePointerVisible)?;
    if object.contents.contains(Contents::DESCRIPTOR)
        && !at.options.before_hlsl_legalization
        && !at.has(C::BindlessTextureNV)
    {
        vulkan!(
            at,
            "OpTypeImage-06924",
            at.without_arrays(object).op == Op::TypeStruct,
            "an image, a sampler, an acceleration structure or a tensor cannot be stored"
        );
    }
    whole_small_types(at, object)
}

fn writable(at: &Cursor, id: Id, pointer: &Type) -> Result {
    match pointer.storage {
        Some(storage @ (S::UniformConstant | S::Input | S::PushConstant | S::ShaderRecordBufferKHR)) => {
            fail!(at, "%{id} points into {storage}, which is read-only")
        }
        Some(S::HitAttributeKHR) => at.only_in(!Stages::HIT, "HitAttributeKHR-04703", "writing a hit attribute"),
        Some(S::Uniform) => {
            let base = at.base_of(id);
            let is_block =
                at.is_variable(base) && at.decorations.has(at.without_array(at.pointee(base)).id, Decoration::Block);
            vulkan!(at, "Uniform-06925", !is_block, "the uniform block %{base} is read-only");
        }
        _ => {}
    }
    Ok(())
}

/// Whether two structures have like members at like offsets. `fuel` bounds the pairs compared.
fn same_layout(at: &Cursor, left: &Type, right: &Type, fuel: &mut u32) -> bool {
    let Some(left_over) = fuel.checked_sub(1) else { return false };
    *fuel = left_over;
    let offset = |ty: &Type, member| at.decorations.find(ty.id, Some(member), Decoration::Offset);
    left.op == Op::TypeStruct
        && right.op == Op::TypeStruct
        && left.count == right.count
        && (0..).zip(at.members(left).iter().zip(at.members(right))).all(|(member, (&a, &b))| {
            offset(left, member).zip(offset(right, member)).is_none_or(|(a, b)| a == b)
                && (a == b || same_layout(at, at.ty(a), at.ty(b), fuel))
        })
}

fn copy(at: &Cursor) -> Result {
    let (target, source) = (at.expect_pointer(1)?, at.expect_pointer(2)?);
    let (written, read) = (at.element(target), at.element(source));
    let moved = if written.id == 0 { read } else { written };
    let mut index = 3;
    if at.op() == Op::CopyMemory {
        ensure!(at, written.op != Op::TypeVoid && read.op != Op::TypeVoid, "neither pointer can point to void");
        ensure!(at, moved.id != 0, "one of the pointers must be typed");
        ensure!(at, read.id == 0 || read.id == moved.id, "%{} and %{} must point to one type", at.word(1), at.word(2));
        ensure!(
            at,
            !moved.contents.intersects(at.storage_only),
            "without their arithmetic capability, 8-bit and 16-bit types cannot be copied"
        );
    } else {
        copy_size(at, [target, source])?;
        index = 4;
    }
    let (target, source) = ((target, moved), (source, moved));
    let has_two = index < at.len() && memory_operands::check(at, index, &[], M::NONE)? < at.len();
    if has_two {
        ensure!(at, at.version >= Version::V1_4, "separate memory operands for the source need SPIR-V 1.4");
        let second = memory_operands::check(at, index, &[target], M::MakePointerVisible)?;
        memory_operands::check(at, second, &[source], M::MakePointerAvailable)?;
    } else {
        memory_operands::check(at, index, &[target, source], M::NONE)?;
    }
    Ok(())
}

fn copy_size(at: &Cursor, pointers: [&Type; 2]) -> Result {
    let ty = at.expect(3, INT)?;
    let Some(size) = at.constant(at.word(3)) else { return Ok(()) };
    ensure!(at, size != 0, "the size %{} cannot be zero", at.word(3));
    ensure!(at, ty.is(UINT) || size >> (ty.width.min(64) - 1) & 1 == 0, "the size %{} cannot be negative", at.word(3));
    if at.has(C::Shader) && size % 4 != 0 {
        let can_move =
            |pointer: &Type, width| match pointer.storage.and_then(|storage| storage_capability(storage, width)) {
                Some(capability) => at.has(capability),
                None => false,
            };
        let fits = pointers.iter().all(|pointer| can_move(pointer, 8) || size % 2 == 0 && can_move(pointer, 16));
        ensure_vu!(
            at,
            "RuntimeSpirv-Size-11165",
            fits,
            "a size of {size} needs capabilities for 8-bit or 16-bit access to both storage classes"
        );
    }
    Ok(())
}

fn array_length(at: &Cursor) -> Result {
    at.result_is(UINT.bits(32 | 64))?;
    let (structure, index) = if at.op() == Op::ArrayLength {
        (at.element(at.expect_a(3, Op::TypePointer)?), 3)
    } else {
        at.expect_a(4, Op::TypeUntypedPointerKHR)?;
        (at.ty(at.word(3)), 4)
    };
    let ends_open = at.ends_with_runtime_array(structure);
    ensure!(at, ends_open, "%{} must point to a structure that ends with a runtime array", at.word(index));
    let last = structure.count - 1;
    ensure!(at, at.word(index + 1) == last, "the member must be the last, number {last}");
    let is_uniform =
        at.operand(index).storage == Some(S::Uniform) && at.decorations.has(structure.id, Decoration::Block);
    vulkan!(at, "OpArrayLength-11805", !is_uniform, "an array in a uniform block has no length");
    Ok(())
}

fn comparison(at: &Cursor) -> Result {
    at.result_is(if at.op() == Op::PtrDiff { INT } else { BOOL })?;
    let (left, right) = (at.expect_pointer(3)?, at.expect_pointer(4)?);
    let has_untyped = at.op() != Op::PtrDiff && [left, right].iter().any(|it| it.op == Op::TypeUntypedPointerKHR);
    ensure!(at, left.id == right.id || has_untyped && left.storage == right.storage, "the pointers must have one type");
    ensure!(at, left.storage != Some(S::PhysicalStorageBuffer), "PhysicalStorageBuffer pointers cannot be compared");
    ensure!(
        at,
        !at.is_logical() || at.has_variable_pointers(left.storage),
        "comparing logical pointers needs a variable pointers capability for their storage class"
    );
    Ok(())
}

fn predicated(at: &Cursor) -> Result {
    let (first, moved, predicate, operands, forbidden) = if at.op() == Op::PredicatedLoadINTEL {
        at.expect_type(5, at.result_is(NUMBERS)?.id)?;
        (3, at.result(), 4, 6, M::MakePointerAvailable)
    } else {
        (1, at.expect(2, NUMBERS)?, 3, 4, M::MakePointerVisible)
    };
    at.expect(predicate, BOOL)?;
    let pointer = at.expect_pointer(first)?;
    ensure!(
        at,
        pointer.op != Op::TypePointer || pointer.element == moved.id,
        "%{} must point to a %{}",
        at.word(first),
        moved.id
    );
    memory_operands::check(at, operands, &[(pointer, moved)], forbidden | M::Volatile).map(drop)
}
