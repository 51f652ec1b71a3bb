//! Variables and their initializers.

use shadewright_spirv::{BuiltIn, Decoration, Dim, Op, StorageClass as S};

use super::{ImageType, storage_class};
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::types::{Contents, Type};

pub fn check(at: &Cursor) -> Result {
    let (storage, pointer, is_untyped) = (S(at.word(3)), at.result(), at.op() == Op::UntypedVariableKHR);
    if at.len() > 4 + usize::from(is_untyped) {
        may_be_initialized(at, storage)?;
    }
    storage_class::exists(at, storage)?;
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
        return without_data_type(at, storage);
    }
    let ty = if is_untyped { at.type_operand(4)? } else { at.element(pointer) };
    if let Some(value) = at.instruction.get(4 + usize::from(is_untyped)) {
        initializer(at, value, ty)?;
    }
    if ty.contents.intersects(!Contents::MATRIX) {
        storage_class::contents(at, ty, storage)?;
    }
    if at.env.is_vulkan() && storage != S::Function {
        vulkan_resource(at, ty, storage)?;
    }
    if ty.contents.intersects(at.storage_only) {
        storage_class::small_types(at, ty, storage)?;
    }
    Ok(())
}

fn without_data_type(at: &Cursor, storage: S) -> Result {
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
    let is_heap =
        matches!(at.decorations.built_in(at.word(2)), Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT));
    vulkan!(at, "OpUntypedVariableKHR-11347", is_heap, "a variable that is not a descriptor heap needs a Data Type");
    Ok(())
}

fn initializer(at: &Cursor, value: u32, ty: &Type) -> Result {
    let is_global = at.is_variable(value) && !at.type_of(value).points_into(&[S::Function]);
    ensure!(
        at,
        at.is_constant(value) || is_global,
        "the initializer %{value} must be a constant or a module-scope variable"
    );
    ensure!(at, at.type_of(value).id == ty.id, "the initializer %{value} must have type %{}", ty.id);
    Ok(())
}

fn may_be_initialized(at: &Cursor, storage: S) -> Result {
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
        !matches!(
            storage,
            S::TaskPayloadWorkgroupEXT
                | S::Input
                | S::PushConstant
                | S::HitObjectAttributeNV
                | S::HitObjectAttributeEXT
        ),
        "a variable in {storage} cannot have an initializer"
    );
    Ok(())
}

fn vulkan_resource(at: &Cursor, ty: &Type, storage: S) -> Result {
    let (id, element) = (at.word(2), at.without_array(ty));
    match storage {
        S::UniformConstant => {
            let is_handle =
                element.contents.contains(Contents::DESCRIPTOR) && !element.is_array() && element.op != Op::TypeStruct;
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
