//! WGSL. [`compile`](crate::compile) does the whole job; [`syntax`] is for tools that edit source text.

use shadewright_source::{Diagnostic, FileId, Sources};
use shadewright_spirv::TargetEnv;
use shadewright_wgsl::Options;
pub use shadewright_wgsl::syntax;

use crate::CompileOptions;

pub(crate) fn compile(
    sources: &Sources,
    file: FileId,
    options: &CompileOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<u32>> {
    let target_env = options.target_env.unwrap_or(TargetEnv::VULKAN_1_1);
    let options = Options {
        target_env: options.spirv_version.map_or(target_env, |version| target_env.with_spirv_version(version)),
        entry_point: options.entry_point.as_deref(),
        overrides: &options.overrides,
        debug_info: options.debug_info,
        robustness: !options.disable_robustness,
        workgroup_init: !options.disable_workgroup_init,
        check_only: options.check_only,
    };
    shadewright_wgsl::compile(sources, file, &options, diagnostics)
}
