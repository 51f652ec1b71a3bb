//! What `GL_KHR_vulkan_glsl` allows, but a module for Vulkan cannot have.

use shadewright_spirv::{Dim, Version};

use super::has_opaque_members;
use crate::messages;
use crate::preprocess::Pragmas;
use crate::program::{Program, Usage, Variable};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::types::Type;

/// An entry point can use one variable of each of these storages.
const SINGLE_STORAGES: [Storage; 3] = [Storage::RayPayloadIn, Storage::HitAttribute, Storage::CallableDataIn];

/// Something that Vulkan has no form for, and what to use instead.
#[derive(Clone, Copy, PartialEq)]
struct Lack {
    what: &'static str,
    help: &'static str,
}

const NESTED_ARRAYS: Lack = Lack { what: "arrays of arrays of descriptors", help: "give the array one dimension" };

/// Returns whether the stage has any such thing. That is an error, unless we stand in for glslang, which warns of one.
pub fn check_stage(session: &mut Session, program: &Program) -> bool {
    let (mut faults, mut used_storages) = (Vec::new(), Vec::new());
    for variable in program.globals.iter().map(|&id| &program.variables[id]) {
        let storage = variable.qualifiers.storage;
        let is_single = SINGLE_STORAGES.contains(&storage) && variable.usage.contains(Usage::USED);
        if is_single && used_storages.contains(&storage) {
            faults.push(messages::second_incoming_variable(variable.span, storage.name()));
        }
        used_storages.extend(is_single.then_some(storage));
        if let Some(lack) = missing_from_vulkan(program, variable) {
            let fault = messages::not_in_vulkan(variable.span, lack.what, lack.help);
            if lack == NESTED_ARRAYS && session.options.beyond_vulkan {
                session.report(messages::error_if(false, fault.clone()));
            }
            faults.push(fault);
        }
    }
    if program.pragmas.contains(Pragmas::VULKAN_MEMORY_MODEL) && session.options.spirv_version < Version::V1_3 {
        faults.push(messages::memory_model_target(program.dialect.stage));
    }
    let is_beyond = !faults.is_empty();
    if !session.options.beyond_vulkan {
        faults.into_iter().for_each(|fault| session.report(fault));
    }
    is_beyond
}

fn missing_from_vulkan(program: &Program, variable: &Variable) -> Option<Lack> {
    let (types, storage, layout) = (&program.types, variable.qualifiers.storage, &variable.qualifiers.layout);
    let (what, help) = match types.innermost(variable.ty) {
        _ if layout.has(Key::PixelCenterInteger) => ("`pixel_center_integer`", "subtract 0.5 from `gl_FragCoord.xy`"),
        _ if storage == Storage::Out
            && program.dialect.stage.is_ray_tracing()
            && variable.usage.contains(Usage::USED) =>
        {
            ("outputs in ray tracing shaders", "write to a payload, a buffer or an image")
        }
        _ if !storage.is_resource() || layout.has(Key::DescriptorHeap) => return None,
        Type::Image(image) if image.shape.dim() == Dim::Rect => {
            ("rectangle images", "use a 2D image, and a sampler with unnormalised coordinates")
        }
        element if has_opaque_members(types, element) => {
            ("structures with opaque members", "make each sampler or image a uniform of its own")
        }
        _ => return types.as_array(variable.ty).filter(|(element, _)| element.is_array()).map(|_| NESTED_ARRAYS),
    };
    Some(Lack { what, help })
}
