//! WGSL. A [`Request`](crate::Request) does the whole job; [`declared`] tells a host what the source
//! declares, and [`syntax`] is for tools that edit source text.

use shadewright_source::{Diagnostic, FileId, Sources};
use shadewright_wgsl::Options;
pub use shadewright_wgsl::{declarations, syntax};

use crate::{CompileOptions, Language};

/// What `text` declares for its host. Of the options only `entry_point` and `overrides` matter.
///
/// The error is the first one, and its spans count bytes from the start of `text`.
pub fn declared(text: &str, options: &CompileOptions) -> Result<declarations::Declarations, Diagnostic> {
    let (entry_point, overrides) = (options.entry_point.as_deref(), &options.overrides);
    declarations::declarations(text, &Options { entry_point, overrides, ..Options::default() })
}

pub(crate) fn compile(
    sources: &Sources,
    file: FileId,
    options: &CompileOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<u32>> {
    let options = Options {
        target_env: options.target(Language::Wgsl),
        entry_point: options.entry_point.as_deref(),
        overrides: &options.overrides,
        pipeline_constants: options.pipeline_constants.as_deref(),
        depth_range_offset: options.depth_range_offset,
        for_back_end: options.for_back_end,
        debug_info: options.debug_info,
        robustness: !options.disable_robustness,
        workgroup_init: !options.disable_workgroup_init,
        check_only: options.check_only,
    };
    shadewright_wgsl::compile(sources, file, &options, diagnostics)
}
