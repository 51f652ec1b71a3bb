//! What each storage class may hold, and which stages may touch it.

use shadewright_spirv::{Capability as C, Decoration, Op, StorageClass as S};

use crate::cursor::Cursor;
use crate::fault::Result;
use crate::stages::{Stages, stages};
use crate::types::{Contents, Type};

pub fn exists(at: &Cursor, storage: S) -> Result {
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

/// Types that only some storage classes can hold.
pub fn contents(at: &Cursor, ty: &Type, storage: S) -> Result {
    let (id, holds) = (at.word(2), |holds| ty.contents.intersects(holds));
    let is_local = matches!(storage, S::Function | S::Private);
    if holds(Contents::BOOL) && matches!(storage, S::Input | S::Output) {
        let is_built_in = at.decorations.built_in(id).is_some()
            || at.decorations.on_any_member(at.without_array(ty).id, Decoration::BuiltIn);
        ensure_vu!(at, "Input-07290", is_built_in, "%{id} holds a boolean, so it must be a built-in");
    }
    let is_external = matches!(
        storage,
        S::Uniform | S::StorageBuffer | S::PushConstant | S::Image | S::AtomicCounter | S::ShaderRecordBufferKHR
    );
    ensure!(at, !(holds(Contents::BOOL) && is_external), "a boolean has no representation in {storage}");
    ensure!(
        at,
        is_local || !holds(Contents::COOPERATIVE_MATRIX),
        "a cooperative matrix can only be in Function or Private"
    );
    ensure!(
        at,
        is_local || !holds(Contents::VECTOR_ID) || at.has(C::LongVectorEXT),
        "a cooperative vector can only be in Function or Private"
    );
    ensure!(
        at,
        is_local || !holds(Contents::SUB_BYTE_FLOAT),
        "a 4-bit or 6-bit float can only be in Function or Private"
    );
    vulkan_contents(at, ty, storage, is_external)?;
    if holds(Contents::RUNTIME_ARRAY) {
        runtime_array(at, ty, storage)?;
    }
    if holds(Contents::LOGICAL_POINTER) && at.is_logical() && !at.options.relaxes_pointers() {
        logical_pointer(at, ty, is_local)?;
    }
    Ok(())
}

fn vulkan_contents(at: &Cursor, ty: &Type, storage: S, is_external: bool) -> Result {
    let holds = |holds| ty.contents.intersects(holds);
    let (is_local, is_interface) =
        (matches!(storage, S::Function | S::Private), matches!(storage, S::Input | S::Output));
    let takes_long_vectors = is_local
        || matches!(storage, S::Uniform | S::Workgroup | S::StorageBuffer | S::PushConstant | S::ShaderRecordBufferKHR);
    vulkan!(
        at,
        "Type-12297",
        takes_long_vectors || !holds(Contents::LONG_VECTOR),
        "a vector of more than four components cannot be in {storage}"
    );
    let is_laid_out = is_external || storage == S::Workgroup && holds(Contents::BLOCK);
    vulkan!(
        at,
        "Function-12294",
        !is_laid_out || !holds(Contents::SPEC_SIZED_VECTOR),
        "a vector in {storage} cannot be sized by a specialization constant"
    );
    vulkan!(at, "OpTypeFloat-10370", !is_interface || !holds(Contents::BFLOAT16), "a bfloat16 cannot be in {storage}");
    vulkan!(
        at,
        "OpTypeFloat-10823",
        !is_interface || !holds(Contents::FLOAT8 | Contents::MICROSCALING),
        "a float of 8 bits or fewer cannot be in {storage}"
    );
    Ok(())
}

fn logical_pointer(at: &Cursor, ty: &Type, is_local: bool) -> Result {
    let id = at.word(2);
    let mut pointer = at.without_arrays(ty);
    while let Some(&member) =
        at.members(pointer).iter().find(|&&member| at.ty(member).contents.contains(Contents::LOGICAL_POINTER))
    {
        pointer = at.without_arrays(at.ty(member));
    }
    ensure!(
        at,
        at.has_variable_pointers(pointer.storage),
        "%{id} holds a logical pointer, which needs a variable pointers capability for its storage class"
    );
    ensure!(at, is_local, "a variable that holds a logical pointer must be in Function or Private");
    Ok(())
}

fn runtime_array(at: &Cursor, ty: &Type, storage: S) -> Result {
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
    } else if at.ends_with_runtime_array(ty) {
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

pub fn small_types(at: &Cursor, ty: &Type, storage: S) -> Result {
    let is_buffer_block = storage == S::Uniform && at.decorations.has(at.without_array(ty).id, Decoration::BufferBlock);
    for (width, holds) in [(16, Contents::INT16 | Contents::FLOAT16), (8, Contents::INT8)] {
        if ty.contents.intersects(holds & at.storage_only) {
            let class = if is_buffer_block && width == 16 { S::StorageBuffer } else { storage };
            match storage_capability(class, width) {
                Some(capability) => at.needs(capability, format_args!("a {width}-bit type in {storage}"))?,
                None => fail!(at, "a {width}-bit type in {storage} needs its arithmetic capability"),
            }
        }
    }
    Ok(())
}

/// Any use of a variable limits its function to the stages that have its storage class.
pub fn restrict_stages(at: &Cursor, storage: S) {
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
