//! Extended instruction sets.

mod debug;
mod debug_sources;
mod glsl;
mod opencl;
mod reflection;

use shadewright_spirv::{ExtInstSet, Extension, GlslStd450, Id, Op, OpenClStd, Version};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;

pub use debug_sources::Sources;

/// The number that ends the name of a versioned set.
fn version(context: &Context, import: Id) -> Option<u32> {
    let name = context.def(import).string(2);
    name.strip_prefix(context.decoder.set(import)?.name())
        .filter(|digits| digits.bytes().all(|it| it.is_ascii_digit()))?
        .parse()
        .ok()
}

pub fn import(at: &Cursor) -> Result {
    let id = at.word(1);
    let is_enabled = at.version >= Version::V1_6 || at.has_extension(Extension::SPV_KHR_non_semantic_info);
    ensure!(
        at,
        is_enabled || !at.decoder.is_non_semantic_set(id),
        "a non-semantic set needs SPIR-V 1.6 or SPV_KHR_non_semantic_info"
    );
    let known = match at.decoder.set(id) {
        Some(ExtInstSet::ShaderDebugInfo) => 100..=u32::MAX,
        Some(ExtInstSet::GraphDebugInfo | ExtInstSet::ArmExperimentalMl) => 1..=1,
        _ => return Ok(()),
    };
    ensure!(
        at,
        version(at, id).is_some_and(|version| known.contains(&version)),
        "the name of %{id} does not end with a known version"
    );
    Ok(())
}

pub fn check(at: &Cursor, sources: &mut Sources) -> Result {
    if at.op() == Op::ExtInstWithForwardRefsKHR {
        ensure!(at, at.decoder.is_non_semantic_set(at.word(3)), "only a non-semantic instruction can refer forward");
        let refers_forward =
            at.instruction.words_from(5).iter().any(|&id| at.defs.get(id).offset as usize >= at.offset);
        ensure!(at, refers_forward, "nothing here is a forward reference: use OpExtInst");
    }
    match at.ext_inst(at.instruction) {
        Some((ExtInstSet::GlslStd450, number)) => glsl::check(at, GlslStd450(number)),
        Some((ExtInstSet::OpenClStd, number)) => opencl::check(at, OpenClStd(number)),
        Some((set @ (ExtInstSet::ShaderDebugInfo | ExtInstSet::OpenClDebugInfo), _)) => debug::check(at, set, sources),
        Some((ExtInstSet::DebugPrintf, 1)) => at.expect_def(5, Op::String).map(drop),
        Some((ExtInstSet::ClspvReflection, number)) => reflection::clspv(at, number),
        Some((ExtInstSet::GraphDebugInfo, number)) => reflection::graph(at, number),
        _ => Ok(()),
    }
}
