//! A buffer with a new block must be valid, fit its rules, and read and write the very bytes that it did.

mod random;
mod written;

use shadewright_ir::{Id, Module, TypeId};
use shadewright_legalize::layout::{self, Offsets, Packing, Rules};
use shadewright_run::{Cpu, Device, Job, Resource, Shader, Slot};
use shadewright_spirv::TargetEnv;

const fn rules(packing: Packing, explicit_offsets: Offsets, has_row_major: bool) -> Rules {
    Rules { packing, explicit_offsets, has_row_major }
}

const STD140: Rules = rules(Packing::Std140, Offsets::None, true);
const STD430: Rules = rules(Packing::Std430, Offsets::None, true);
const WGSL_UNIFORM: Rules = rules(Packing::WgslUniform, Offsets::Everywhere, false);
const WGSL_STORAGE: Rules = rules(Packing::WgslStorage, Offsets::Everywhere, false);

fn variable(module: &Module, binding: u32) -> Id {
    module.global_variables().iter().find(|it| it.decorations.binding == Some(binding)).unwrap().id
}

fn block(module: &Module, binding: u32) -> TypeId {
    module.innermost_element(module.pointee(variable(module, binding)))
}

fn member_names(module: &Module, ty: TypeId) -> Vec<String> {
    module.members(ty).iter().map(|member| member.name.to_string()).collect()
}

#[track_caller]
fn relay(module: &mut Module, binding: u32, rules: Rules) {
    layout::relay(module, variable(module, binding), rules).unwrap();
    assert!(layout::fits(module, block(module, binding), rules), "{rules:?}");
}

/// Validates a module, and runs it with a buffer of `size` bytes for each of `bindings`. Gives those buffers.
fn run(words: &[u32], bindings: &[u32], size: usize) -> Result<Vec<Vec<u8>>, Box<dyn std::error::Error>> {
    let mut options = shadewright_validate::Options::new(TargetEnv::VULKAN_1_2);
    options.scalar_block_layout = true;
    shadewright_validate::validate(words, &options)?;
    let (mut job, mut random) = (Job::default(), random::Random(1));
    for &binding in bindings {
        // Without the second bit of any byte, no float is a NaN.
        let bytes: Vec<u8> = (0..size).map(|_| random.below(256) as u8 & 0xbf).collect();
        job.bind(Slot { set: 0, binding }, Resource::buffer(bytes), None);
    }
    let reports = Cpu::default().dispatch(&Shader::new(words, None, &[])?, [1; 3], &mut job)?;
    assert!(reports.is_empty(), "{reports:?}");
    Ok(job.resources.into_iter().map(|resource| resource.bytes).collect())
}
