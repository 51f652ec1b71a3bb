//! Variables, and which stages may touch each storage class.

use shadewright_spirv::{BuiltIn, Capability as C, Decoration, Dim, Op, StorageClass as S};

use super::ImageType;
use crate::cursor::At;
use crate::fault::Result;
use crate::stages::{Stages, stages};
use crate::types::*;

pub fn check(at: &At) -> Result {
    let (id, storage, pointer, is_untyped) =
        (at.word(2), S(at.word(3)), at.result(), at.op() == Op::UntypedVariableKHR);
    if at.len() > 4 + usize::from(is_untyped) {
        may_be_initialized(at, storage)?;
    }
    vulkan_storage_class(at, storage)?;
    match at.function {
        Some(_) => {
            ensure!(at, storage == S::Function, "a variable in a function must be in the Function storage class")
        }
        None => {
            ensure!(at, storage != S::Function, "a variable outside a function cannot be in the Function storage class")
        }
    }
    at.result_is_a(if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer })?;
    ensure!(at, !matches!(storage, S::Generic | S::PhysicalStorageBuffer), "no variable can be in {storage}");
    ensure!(at, pointer.storage == Some(storage), "the storage class differs from that of the result type");
    if is_untyped && at.len() == 4 {
        ensure!(
            at,
            !matches!(storage, S::Function | S::Private | S::Workgroup),
            "a variable in {storage} needs a Data Type"
        );
        vulkan!(
            at,
            "OpUntypedVariableKHR-11167",
            storage == S::UniformConstant,
            "a variable in {storage} needs a Data Type"
        );
        let is_heap = matches!(at.decorations.built_in(id), Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT));
        vulkan!(
            at,
            "OpUntypedVariableKHR-11347",
            is_heap,
            "a variable that is not a descriptor heap needs a Data Type"
        );
        return Ok(());
    }
    let ty = if is_untyped { at.type_operand(4)? } else { at.element(pointer) };
    if let Some(value) = at.it.get(4 + usize::from(is_untyped)) {
        initializer(at, value, ty)?;
    }
    if ty.holds.intersects(!Holds::MATRIX) {
        contents(at, ty, storage)?;
    }
    if at.env.is_vulkan() && storage != S::Function {
        vulkan_resource(at, ty, storage)?;
    }
    if ty.holds.intersects(at.storage_only) {
        small_types(at, ty, storage)?;
    }
    Ok(())
}

fn initializer(at: &At, value: u32, ty: &Type) -> Result {
    let is_global = at.is_variable(value) && !at.type_of(value).points_into(&[S::Function]);
    ensure!(
        at,
        at.is_constant(value) || is_global,
        "the initializer %{value} must be a constant or a module-scope variable"
    );
    ensure!(at, at.type_of(value).id == ty.id, "the initializer %{value} must have type %{}", ty.id);
    Ok(())
}

pub fn vulkan_storage_class(at: &At, storage: S) -> Result {
    let is_foreign = matches!(
        storage,
        S::CrossWorkgroup
            | S::Generic
            | S::AtomicCounter
            | S::CodeSectionINTEL
            | S::DeviceOnlyALTERA
            | S::HostOnlyALTERA
    );
    vulkan!(at, "None-04643", !is_foreign, "Vulkan has no {storage} storage class");
    Ok(())
}

fn may_be_initialized(at: &At, storage: S) -> Result {
    let value = at.word(at.len() - 1);
    let may_be_initialized = matches!(storage, S::Output | S::Private | S::Function | S::Workgroup);
    vulkan!(at, "OpVariable-04651", may_be_initialized, "a variable in {storage} cannot have an initializer");
    vulkan!(
        at,
        "OpVariable-04734",
        storage != S::Workgroup || at.op_of(value) == Op::ConstantNull,
        "a Workgroup variable can only be initialized with OpConstantNull"
    );
    ensure!(
        at,
        !matches!(storage, S::TaskPayloadWorkgroupEXT | S::Input | S::PushConstant),
        "a variable in {storage} cannot have an initializer"
    );
    Ok(())
}

/// Types that only some storage classes can hold.
fn contents(at: &At, ty: &Type, storage: S) -> Result {
    let (id, holds) = (at.word(2), |holds| ty.holds.intersects(holds));
    let is_local = matches!(storage, S::Function | S::Private);
    let is_interface = matches!(storage, S::Input | S::Output);
    if holds(Holds::BOOL) && is_interface {
        let is_built_in = at.decorations.built_in(id).is_some()
            || at.decorations.on_any_member(at.without_array(ty).id, Decoration::BuiltIn);
        ensure_vu!(at, "Input-07290", is_built_in, "%{id} holds a boolean, so it must be a built-in");
    }
    let is_external = matches!(
        storage,
        S::Uniform | S::StorageBuffer | S::PushConstant | S::Image | S::AtomicCounter | S::ShaderRecordBufferKHR
    );
    ensure!(at, !(holds(Holds::BOOL) && is_external), "a boolean has no representation in {storage}");
    ensure!(
        at,
        is_local || !holds(Holds::COOPERATIVE_MATRIX),
        "a cooperative matrix can only be in Function or Private"
    );
    ensure!(
        at,
        is_local || !holds(Holds::VECTOR_ID) || at.has(C::LongVectorEXT),
        "a cooperative vector can only be in Function or Private"
    );
    ensure!(at, is_local || !holds(Holds::SUB_BYTE_FLOAT), "a 4-bit or 6-bit float can only be in Function or Private");
    let takes_long_vectors = is_local
        || matches!(storage, S::Uniform | S::Workgroup | S::StorageBuffer | S::PushConstant | S::ShaderRecordBufferKHR);
    vulkan!(
        at,
        "Type-12297",
        takes_long_vectors || !holds(Holds::LONG_VECTOR),
        "a vector of more than four components cannot be in {storage}"
    );
    let is_laid_out = is_external || storage == S::Workgroup && holds(Holds::BLOCK);
    vulkan!(
        at,
        "Function-12294",
        !is_laid_out || !holds(Holds::SPEC_SIZED_VECTOR),
        "a vector in {storage} cannot be sized by a specialization constant"
    );
    vulkan!(at, "OpTypeFloat-10370", !is_interface || !holds(Holds::BFLOAT16), "a bfloat16 cannot be in {storage}");
    vulkan!(
        at,
        "OpTypeFloat-10823",
        !is_interface || !holds(Holds::FLOAT8 | Holds::MICROSCALING),
        "a float of 8 bits or fewer cannot be in {storage}"
    );
    if holds(Holds::RUNTIME_ARRAY) {
        runtime_array(at, ty, storage)?;
    }
    if holds(Holds::LOGICAL_POINTER) && at.is_logical() && !at.options.relaxes_pointers() {
        let mut pointer = at.without_arrays(ty);
        while let Some(&member) =
            at.members(pointer).iter().find(|&&member| at.ty(member).holds.contains(Holds::LOGICAL_POINTER))
        {
            pointer = at.without_arrays(at.ty(member));
        }
        ensure!(
            at,
            at.has_variable_pointers(pointer.storage),
            "%{id} holds a logical pointer, which needs a variable pointers capability for its storage class"
        );
        ensure!(at, is_local, "a variable that holds a logical pointer must be in Function or Private");
    }
    Ok(())
}

fn runtime_array(at: &At, ty: &Type, storage: S) -> Result {
    const VUID: &str = "OpTypeRuntimeArray-04680";
    if ty.op == Op::TypeRuntimeArray {
        let is_of_descriptors =
            matches!(storage, S::StorageBuffer | S::Uniform | S::UniformConstant) && at.has(C::RuntimeDescriptorArray);
        vulkan!(
            at,
            VUID,
            is_of_descriptors,
            "a variable that is a runtime array must be of descriptors, with the RuntimeDescriptorArray capability"
        );
    } else if at.members(ty).last().is_some_and(|&last| at.op_of(last) == Op::TypeRuntimeArray) {
        let block = if storage == S::Uniform { Decoration::BufferBlock } else { Decoration::Block };
        let is_buffer = matches!(storage, S::StorageBuffer | S::Uniform) && at.decorations.has(ty.id, block);
        let is_unsized_uniform = storage == S::Uniform && at.decorations.has(ty.id, Decoration::Block);
        vulkan!(
            at,
            VUID,
            is_buffer || is_unsized_uniform || storage == S::ShaderRecordBufferKHR,
            "a runtime array can only end the block of a buffer"
        );
    }
    Ok(())
}

fn vulkan_resource(at: &At, ty: &Type, storage: S) -> Result {
    let (id, element) = (at.word(2), at.without_array(ty));
    match storage {
        S::UniformConstant => {
            let is_handle =
                element.holds.contains(Holds::DESCRIPTOR) && !element.is_array() && element.op != Op::TypeStruct;
            let is_heap = at.op() == Op::UntypedVariableKHR && at.decorations.built_in(id).is_some();
            vulkan!(
                at,
                "UniformConstant-04655",
                is_handle || is_heap,
                "%{id} must be an image, a sampler, an acceleration structure, a tensor, or an array of those"
            );
        }
        S::Uniform | S::StorageBuffer => vulkan!(
            at,
            "Uniform-06807",
            element.op == Op::TypeStruct,
            "%{id} must be a structure, or an array of structures"
        ),
        S::PushConstant => vulkan!(at, "PushConstant-06808", ty.op == Op::TypeStruct, "%{id} must be a structure"),
        S::TileImageEXT => {
            let is_tile = ImageType::of(at, element).is_some_and(|image| image.dim == Dim::TileImageDataEXT);
            vulkan!(at, "None-08724", is_tile, "%{id} must be a tile image");
            vulkan!(at, "TileImageEXT-08723", at.decorations.has(id, Decoration::Location), "%{id} needs a Location");
        }
        S::TileAttachmentQCOM => {
            if let Some(image) = ImageType::of(at, element) {
                vulkan!(at, "OpTypeImage-10693", image.dim == Dim::Dim2D, "%{id} must be a 2D image");
                vulkan!(at, "OpTypeImage-10694", image.sampled != 0, "the image's Sampled must be 1 or 2");
            }
            let is_bound =
                at.decorations.has(id, Decoration::DescriptorSet) && at.decorations.has(id, Decoration::Binding);
            vulkan!(at, "TileAttachmentQCOM-10695", is_bound, "%{id} needs a DescriptorSet and a Binding");
        }
        _ => {}
    }
    let is_invariant =
        at.decorations.has(id, Decoration::Invariant) || at.decorations.on_any_member(ty.id, Decoration::Invariant);
    vulkan!(
        at,
        "Invariant-04677",
        !is_invariant || matches!(storage, S::Input | S::Output),
        "%{id} is Invariant, so it must be in Input or Output"
    );
    Ok(())
}

/// The capability that lets a storage class hold 8-bit or 16-bit types without arithmetic on them.
pub fn storage_capability(storage: S, width: u32) -> Option<C> {
    let (narrow, wide) = match storage {
        S::StorageBuffer | S::PhysicalStorageBuffer => (Some(C::StorageBuffer8BitAccess), C::StorageBuffer16BitAccess),
        S::Uniform => (Some(C::UniformAndStorageBuffer8BitAccess), C::UniformAndStorageBuffer16BitAccess),
        S::PushConstant => (Some(C::StoragePushConstant8), C::StoragePushConstant16),
        S::Input | S::Output => (None, C::StorageInputOutput16),
        S::Workgroup => {
            (Some(C::WorkgroupMemoryExplicitLayout8BitAccessKHR), C::WorkgroupMemoryExplicitLayout16BitAccessKHR)
        }
        _ => return None,
    };
    if width == 8 { narrow } else { Some(wide) }
}

fn small_types(at: &At, ty: &Type, storage: S) -> Result {
    let is_buffer_block = storage == S::Uniform && at.decorations.has(at.without_array(ty).id, Decoration::BufferBlock);
    for (width, holds) in [(16, Holds::INT16 | Holds::FLOAT16), (8, Holds::INT8)] {
        if ty.holds.intersects(holds & at.storage_only) {
            let class = if is_buffer_block && width == 16 { S::StorageBuffer } else { storage };
            match storage_capability(class, width) {
                Some(capability) => at.needs(capability, &format!("a {width}-bit type in {storage}"))?,
                None => fail!(at, "a {width}-bit type in {storage} needs its arithmetic capability"),
            }
        }
    }
    Ok(())
}

/// Any use of a variable limits its function to the stages that have its storage class.
pub fn restrict_stages(at: &At, storage: S) {
    let is_vulkan = at.env.is_vulkan();
    let (stages, vuid) = match storage {
        S::Output if is_vulkan => (!stages!(COMPUTE | RAY), "None-04644"),
        S::Workgroup if is_vulkan => (Stages::WORKGROUP, "None-04645"),
        S::TileImageEXT if is_vulkan => (Stages::FRAGMENT, "None-08720"),
        S::CallableDataKHR => (stages!(TRACING | CALLABLE), "CallableDataKHR-04704"),
        S::IncomingCallableDataKHR => (Stages::CALLABLE, "IncomingCallableDataKHR-04705"),
        S::RayPayloadKHR => (Stages::TRACING, "RayPayloadKHR-04698"),
        S::HitAttributeKHR => (stages!(INTERSECTION | HIT), "HitAttributeKHR-04701"),
        S::IncomingRayPayloadKHR => (stages!(HIT | MISS), "IncomingRayPayloadKHR-04699"),
        S::ShaderRecordBufferKHR => (Stages::RAY, "ShaderRecordBufferKHR-07119"),
        S::TaskPayloadWorkgroupEXT => (stages!(TASK_EXT | MESH_EXT), ""),
        S::HitObjectAttributeNV | S::HitObjectAttributeEXT => (Stages::TRACING, ""),
        _ => return,
    };
    at.only_in(stages, vuid, format_args!("the {storage} storage class"));
}
