//! WGSL. A [`Request`](crate::Request) does the whole job; [`declared`] tells a host what the source
//! declares, and [`syntax`] is for tools that edit source text.

use std::sync::Arc;

use shadewright_source::analysis::Analysis;
use shadewright_source::{Diagnostic, FileId, Includer, Sources};
use shadewright_wgsl::Options;
pub use shadewright_wgsl::{declarations, syntax, wesl};

use crate::input::has_suffix;
use crate::{CompileOptions, Language, Target};

/// What `text` declares for its host. Of the options only `entry_point` and `overrides` matter.
///
/// The error is the first one, and its spans count bytes from the start of `text`.
pub fn declared(text: &str, options: &CompileOptions) -> Result<declarations::Declarations, Diagnostic> {
    let (entry_point, overrides) = (options.entry_point.as_deref(), &options.overrides);
    declarations::declarations(text, &Options { entry_point, overrides, ..Options::default() })
}

/// Whether the WGSL input of this name is read as WESL.
pub fn is_wesl(name: &str, options: &CompileOptions) -> bool {
    !options.plain_wgsl && (options.wesl.is_forced || has_suffix(name, ".wesl"))
}

pub(crate) fn analyse(
    name: &str,
    text: &Arc<str>,
    options: &CompileOptions,
    includer: &mut Includer,
) -> Option<Analysis> {
    let mut sources = Sources::default();
    let file = sources.add(name, text.clone()).ok()?;
    Some(match is_wesl(name, options) {
        true => wesl::analyse(sources, file, &options.wesl, includer),
        false => shadewright_wgsl::analyse(sources, file),
    })
}

pub(crate) fn compile(
    sources: &mut Sources,
    file: FileId,
    target: &Target,
    options: &CompileOptions,
    includer: &mut Includer,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<u32>> {
    let settings = Options {
        target_env: options.target(Language::Wgsl),
        entry_point: options.entry_point.as_deref(),
        overrides: &options.overrides,
        pipeline_constants: options.pipeline_constants.as_deref(),
        depth_range_offset: options.depth_range_offset,
        for_back_end: options.for_back_end,
        declares_all_resources: target.counts_resources(),
        debug_info: options.debug_info,
        robustness: !options.disable_robustness,
        workgroup_init: !options.disable_workgroup_init,
        check_only: options.check_only,
        lint: options.lint,
        advice: !options.plain_wgsl,
    };
    if !is_wesl(&sources[file].name, options) {
        return shadewright_wgsl::compile(sources, file, &settings, diagnostics);
    }
    let linked = wesl::link(sources, file, &options.wesl, includer, diagnostics)?;
    // A define that names an `override` sets it, as a manifest's defines do in plain WGSL.
    let number = |value: &str| value.parse().ok().or_else(|| value.parse::<bool>().ok().map(f64::from));
    let defines = options.wesl.defines.iter().filter(|(name, _)| linked.overrides().contains(name));
    let defined = defines.filter_map(|(name, value)| Some((name.clone(), number(value)?)));
    let overrides: Vec<_> = defined.chain(options.overrides.iter().cloned()).collect();
    linked.compile(sources, &Options { overrides: &overrides, ..settings }, diagnostics)
}
