//! Type-declaration instructions.

use rustc_hash::FxHashSet;
use shadewright_spirv::{Capability as C, Decoration, Extension, FPEncoding, Op, StorageClass};

use super::{cooperative_matrix_type, image_type, storage_class, tensor};
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::{Class, Contents, Type};

pub fn check<'c>(at: &Cursor<'c>, declared: &mut FxHashSet<(Op, &'c [u32])>) -> Result {
    let (op, ty) = (at.op(), at.context.ty(at.word(1)));
    let may_repeat = matches!(op, Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX | Op::TypeStruct)
        || ty.is_pointer();
    ensure!(
        at,
        may_repeat
            || declared.insert((op, at.instruction.words_from(2)))
            || at.has_extension(Extension::SPV_VALIDATOR_ignore_type_decl_unique),
        "%{} repeats an earlier type; only aggregates and pointers may",
        ty.id
    );
    match op {
        Op::TypeInt => integer(at, ty),
        Op::TypeFloat => float(at, ty),
        Op::TypeVector | Op::TypeVectorIdEXT => vector(at, ty),
        Op::TypeMatrix => {
            ensure!(
                at,
                at.element(ty).op == Op::TypeVector && ty.is(ANY_FLOAT.matrix()),
                "a column must be a vector of floats"
            );
            ensure!(at, (2..=4).contains(&ty.count), "a matrix has 2, 3 or 4 columns");
            Ok(())
        }
        Op::TypeArray | Op::TypeRuntimeArray => array(at, ty),
        Op::TypeStruct => structure(at, ty),
        Op::TypePointer | Op::TypeUntypedPointerKHR => pointer(at, ty),
        Op::TypeFunction => function(at),
        Op::TypeImage => image_type::declaration(at),
        Op::TypeSampledImage => image_type::sampled_declaration(at),
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => cooperative_matrix_type::declaration(at),
        Op::TypeTensorARM | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => tensor::declaration(at),
        Op::TypeBufferEXT => {
            ensure!(
                at,
                matches!(StorageClass(at.word(2)), StorageClass::Uniform | StorageClass::StorageBuffer),
                "a buffer is in Uniform or StorageBuffer"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn forward_pointer(at: &Cursor) -> Result {
    let (pointer, storage) = (at.ty(at.word(1)), StorageClass(at.word(2)));
    ensure!(at, pointer.is_pointer(), "%{} must be a pointer type", at.word(1));
    ensure!(
        at,
        at.forward_pointers.get(&pointer.id) == Some(&at.offset),
        "%{} is already declared as a forward pointer",
        pointer.id
    );
    ensure!(at, pointer.storage == Some(storage), "the storage class differs from that of %{}", pointer.id);
    ensure!(
        at,
        pointer.op != Op::TypePointer || at.element(pointer).op == Op::TypeStruct,
        "%{} must point to a structure",
        pointer.id
    );
    vulkan!(
        at,
        "OpTypeForwardPointer-04711",
        storage == StorageClass::PhysicalStorageBuffer,
        "the storage class must be PhysicalStorageBuffer"
    );
    Ok(())
}

const STORAGE_8: &[C] =
    &[C::StorageBuffer8BitAccess, C::StoragePushConstant8, C::WorkgroupMemoryExplicitLayout8BitAccessKHR];
const STORAGE_16: &[C] = &[
    C::StorageBuffer16BitAccess,
    C::StoragePushConstant16,
    C::StorageInputOutput16,
    C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

fn integer(at: &Cursor, ty: &Type) -> Result {
    match ty.width {
        0 => fail!(at, "an integer has at least one bit"),
        32 => {}
        _ if at.has(C::ArbitraryPrecisionIntegersALTERA) => {}
        4 => at.needs(C::Int4TypeINTEL, "a 4-bit integer")?,
        8 if at.has_any(STORAGE_8) => {}
        8 => at.needs(C::Int8, "an 8-bit integer")?,
        16 if at.has_any(STORAGE_16) || at.has_extension(Extension::SPV_AMD_gpu_shader_int16) => {}
        16 => at.needs(C::Int16, "a 16-bit integer")?,
        64 => at.needs(C::Int64, "a 64-bit integer")?,
        width => fail!(at, "an integer cannot have {width} bits"),
    }
    ensure!(at, at.word(3) <= 1, "Signedness must be 0 or 1");
    ensure!(at, at.word(3) == 0 || !at.has(C::Kernel), "Signedness must be 0 with the Kernel capability");
    Ok(())
}

fn float(at: &Cursor, ty: &Type) -> Result {
    let has_amd_half = at.has_extension(Extension::SPV_AMD_gpu_shader_half_float)
        || at.has_extension(Extension::SPV_AMD_gpu_shader_half_float_fetch);
    match (ty.width, at.instruction.get(3).map(FPEncoding)) {
        (32, None) | (16, Some(FPEncoding::BFloat16KHR)) | (4, Some(FPEncoding::Float4E2M1EXT)) => Ok(()),
        (6, Some(FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT)) => Ok(()),
        (
            8,
            Some(
                FPEncoding::Float8E4M3EXT
                | FPEncoding::Float8E5M2EXT
                | FPEncoding::Float8UnsignedE8M0EXT
                | FPEncoding::MXInt8EXT,
            ),
        ) => Ok(()),
        (16, None) if at.has(C::Float16Buffer) || at.has_any(STORAGE_16) || has_amd_half => Ok(()),
        (16, None) => at.needs(C::Float16, "a 16-bit float"),
        (64, None) => at.needs(C::Float64, "a 64-bit float"),
        (width, None) => fail!(at, "an IEEE float cannot have {width} bits"),
        (width, Some(encoding)) => fail!(at, "{encoding} does not have {width} bits"),
    }
}

fn vector(at: &Cursor, ty: &Type) -> Result {
    let component = at.element(ty);
    let takes_pointers = at.has(C::MaskedGatherScatterINTEL);
    ensure!(
        at,
        component.is(SCALAR) || takes_pointers && component.is_pointer(),
        "the component type %{} must be a scalar",
        ty.element
    );
    if ty.op == Op::TypeVectorIdEXT {
        ensure!(
            at,
            at.has(C::LongVectorEXT) || component.is(NUMBER),
            "the component type %{} must be a number",
            ty.element
        );
        ensure!(at, at.expect_constant(3, I32)? != Some(0), "a vector has at least one component");
        return Ok(());
    }
    let is_allowed = match ty.count {
        2..=4 => true,
        8 | 16 if at.has(C::Vector16) => true,
        count => count > 0 && at.has_any(&[C::LongVectorEXT, C::VectorAnyINTEL]),
    };
    ensure_vu!(
        at,
        "None-12295",
        is_allowed,
        "a vector cannot have {} components with the declared capabilities",
        ty.count
    );
    Ok(())
}

fn array(at: &Cursor, ty: &Type) -> Result {
    let element = at.type_operand(2)?;
    ensure!(at, element.op != Op::TypeVoid, "the element type %{} cannot be void", element.id);
    if at.has(C::Shader) && element.op == Op::TypeStruct && at.decorations.is_block(element.id) {
        ensure!(
            at,
            !at.decorations.has(ty.id, Decoration::ArrayStride),
            "%{} is an array of blocks, so it cannot have an ArrayStride",
            ty.id
        );
    }
    vulkan!(
        at,
        "OpTypeRuntimeArray-04680",
        element.op != Op::TypeRuntimeArray,
        "the element type %{} cannot be a runtime array",
        element.id
    );
    if ty.op == Op::TypeArray {
        at.expect_constant(3, INT)?;
        let (length, length_type) = (at.def(at.word(3)), at.operand(3));
        let literal = length.words_from(3);
        let is_negative =
            length_type.class.contains(Class::SIGNED) && literal.last().is_some_and(|word| word >> 31 != 0);
        // A specialization constant's default need not be used.
        let is_known = matches!(length.op(), Op::Constant | Op::ConstantNull);
        ensure!(
            at,
            !is_known || !is_negative && literal.iter().any(|&word| word != 0),
            "the length %{} must be at least 1",
            at.word(3)
        );
    }
    Ok(())
}

fn structure(at: &Cursor, ty: &Type) -> Result {
    let limits = &at.options.limits;
    ensure!(
        at,
        ty.count <= limits.struct_members,
        "{} members are over the limit of {}",
        ty.count,
        limits.struct_members
    );
    ensure!(
        at,
        ty.struct_depth <= limits.struct_depth,
        "structures nest deeper than the limit of {}",
        limits.struct_depth
    );
    let is_block = at.decorations.is_block(ty.id);
    for index in 2..at.len() {
        let member = at.type_operand(index)?;
        ensure!(at, member.op != Op::TypeVoid, "a member cannot be void");
        let has_built_ins = member.op == Op::TypeStruct && at.decorations.on_any_member(member.id, Decoration::BuiltIn);
        ensure!(at, !has_built_ins, "%{} has built-in members, so it cannot be a member itself", member.id);
        if member.op == Op::TypeRuntimeArray {
            vulkan!(
                at,
                "OpTypeRuntimeArray-04680",
                index + 1 == at.len() && is_block,
                "a runtime array can only be the last member of a block"
            );
        }
        ensure!(
            at,
            !is_block || !member.contents.contains(Contents::BLOCK),
            "%{} is a block, so it cannot contain another",
            ty.id
        );
    }
    built_in_members(at, ty)?;
    opaque_members(at, ty)
}

fn built_in_members(at: &Cursor, ty: &Type) -> Result {
    let mut built_ins: Vec<_> = at
        .decorations
        .of(ty.id)
        .iter()
        .filter(|it| it.decoration == Decoration::BuiltIn)
        .filter_map(|it| it.member)
        .collect();
    built_ins.dedup();
    ensure!(
        at,
        built_ins.is_empty() || built_ins.len() == ty.count as usize,
        "either all members of %{} are built-ins, or none",
        ty.id
    );
    Ok(())
}

fn opaque_members(at: &Cursor, ty: &Type) -> Result {
    if at.has(C::DescriptorHeapEXT) {
        vulkan!(
            at,
            "DescriptorHeapEXT-11482",
            !ty.contents.intersects(Contents::OPAQUE | Contents::SAMPLED_IMAGE),
            "a structure cannot contain an opaque type other than a descriptor"
        );
    } else if !at.options.before_hlsl_legalization && !at.has(C::BindlessTextureNV) {
        vulkan!(
            at,
            "None-04667",
            !ty.contents.intersects(Contents::OPAQUE | Contents::DESCRIPTOR),
            "a structure cannot contain an opaque type"
        );
    }
    Ok(())
}

fn pointer(at: &Cursor, ty: &Type) -> Result {
    use StorageClass as S;
    let storage = StorageClass(at.word(2));
    if ty.op == Op::TypePointer {
        let is_function = at.type_operand(3)?.op == Op::TypeFunction;
        ensure!(
            at,
            !is_function || at.has(C::FunctionPointersINTEL),
            "the function type %{} is only for OpFunction",
            ty.element
        );
    } else if at.env.is_vulkan() {
        let what = format_args!("an untyped pointer into {storage}");
        match storage {
            S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform | S::PushConstant => {}
            S::Workgroup => at.needs(C::WorkgroupMemoryExplicitLayoutKHR, what)?,
            S::UniformConstant | S::Image => at.needs(C::DescriptorHeapEXT, what)?,
            _ => vulkan!(at, "OpTypeUntypedPointerKHR-11417", false, "an untyped pointer cannot point into {storage}"),
        }
    }
    storage_class::exists(at, storage)
}

fn function(at: &Cursor) -> Result {
    at.type_operand(2)?;
    for index in 3..at.len() {
        ensure!(
            at,
            at.type_operand(index)?.op != Op::TypeVoid,
            "the parameter type %{} cannot be void",
            at.word(index)
        );
    }
    let limit = at.options.limits.function_arguments;
    ensure!(at, at.len() - 3 <= limit as usize, "{} parameters are over the limit of {limit}", at.len() - 3);
    Ok(())
}
