//! What `GL_KHR_vulkan_glsl` allows, but a module for Vulkan cannot have.

use shadewright_source::Diagnostic;
use shadewright_spirv::{Dim, Version};

use super::{fail, has_opaque_members};
use crate::preprocess::Pragmas;
use crate::program::{Program, Variable};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::types::{Type, Types};

pub fn check_stage(session: &mut Session, program: &Program) {
    for variable in program.globals.iter().map(|&id| &program.variables[id]) {
        if let Some((what, help)) = missing_from_vulkan(&program.types, variable) {
            let error = Diagnostic::error("not-in-vulkan", format!("Vulkan has no {what}"));
            session.report(error.at(variable.span).help(help));
        }
    }
    if program.pragmas.contains(Pragmas::VULKAN_MEMORY_MODEL) && session.options.spirv_version < Version::V1_3 {
        let message = "the Vulkan memory model, which this shader uses, needs SPIR-V 1.3: target vulkan1.1 or later";
        fail(session, program.dialect.stage, None, message);
    }
}

/// What kind of resource this is, and what to use instead.
fn missing_from_vulkan(types: &Types, variable: &Variable) -> Option<(&'static str, &'static str)> {
    let is_descriptor = matches!(variable.qualifiers.storage, Storage::Uniform | Storage::Buffer)
        && !variable.qualifiers.layout.has(Key::DescriptorHeap);
    match types.innermost(variable.ty) {
        _ if !is_descriptor => None,
        Type::Image(image) if image.shape.dim() == Dim::Rect => {
            Some(("rectangle images", "use a 2D image, and a sampler with unnormalised coordinates"))
        }
        element if has_opaque_members(types, element) => {
            Some(("structures with opaque members", "make each sampler or image a uniform of its own"))
        }
        _ if types.as_array(variable.ty).is_some_and(|(element, _)| element.is_array()) => {
            Some(("arrays of arrays of descriptors", "give the array one dimension"))
        }
        _ => None,
    }
}
