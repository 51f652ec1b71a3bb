//! WGSL to SPIR-V: [`syntax::parse`], then name resolution, checking, uniformity analysis and emission.
//!
//! ```
//! use shadewright_source::Sources;
//! use shadewright_wgsl::{Options, compile};
//!
//! let mut sources = Sources::default();
//! let file = sources.add("empty.wgsl", "@compute @workgroup_size(64) fn main() {}").unwrap();
//! let mut diagnostics = Vec::new();
//! let words = compile(&sources, file, &Options::default(), &mut diagnostics).unwrap();
//! assert_eq!(words[0], 0x0723_0203);
//! ```

mod builtins;
mod check;
mod constants;
mod effects;
mod emit;
mod errors;
mod module;
pub mod outline;
mod resolve;
pub mod syntax;
mod types;
mod uniformity;
mod words;

use shadewright_source::limits::wgsl as limits;
use shadewright_source::{Diagnostic, FileId, Sources};
use shadewright_spirv::TargetEnv;

use crate::check::Settled;
use crate::emit::Failure;

/// How to compile a module.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// A Vulkan environment, with the version of SPIR-V to write.
    pub target_env: TargetEnv,
    /// The one entry point to keep.
    pub entry_point: Option<&'a str>,
    /// Values for `override` declarations, by name or id. The others become specialisation constants.
    pub overrides: &'a [(String, f64)],
    /// Record the source and its lines.
    pub debug_info: bool,
    /// Clamp indices and texel coordinates, and bound loops.
    pub robustness: bool,
    /// Start workgroup variables at zero.
    pub workgroup_init: bool,
    /// Report diagnostics, but make no module.
    pub check_only: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            target_env: TargetEnv::VULKAN_1_1,
            entry_point: None,
            overrides: &[],
            debug_info: false,
            robustness: true,
            workgroup_init: true,
            check_only: false,
        }
    }
}

/// Compiles one file, and adds its errors and warnings to `diagnostics`. There is no module if there is an error.
pub fn compile(
    sources: &Sources,
    file: FileId,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<u32>> {
    let (tree, mut found) = syntax::parse(&sources[file].text, sources[file].start);
    let words = if found.is_empty() { translate(&tree, sources, file, options, &mut found) } else { None };
    // The first error must be among those that are kept.
    let first_error = found.iter().position(Diagnostic::is_error).unwrap_or(0);
    found.truncate(limits::ERRORS.most.max(first_error + 1));
    diagnostics.append(&mut found);
    words
}

fn translate(
    tree: &syntax::Tree,
    sources: &Sources,
    file: FileId,
    options: &Options,
    found: &mut Vec<Diagnostic>,
) -> Option<Vec<u32>> {
    let is_sound = |found: &[Diagnostic]| (!found.iter().any(Diagnostic::is_error)).then_some(());
    let resolution = resolve::resolve(tree, found);
    let mut module = check::check(tree, &resolution, &Settled { given: options.overrides, frozen: &[] }, found);
    is_sound(found)?;
    uniformity::analyse(&module, found);
    let entry_points = module.select_entry_points(options.entry_point).map_err(|error| found.push(error)).ok()?;
    is_sound(found).filter(|()| !options.check_only)?;

    let mut outcome = emit::emit(&module, entry_points.clone(), sources, file, options, found);
    if let Err(Failure::NeedsValues(frozen)) = &outcome {
        let mut again = Vec::new();
        module = check::check(tree, &resolution, &Settled { given: options.overrides, frozen }, &mut again);
        found.extend(again.into_iter().filter(Diagnostic::is_error));
        is_sound(found)?;
        let idents = frozen.iter().filter_map(|&global| tree[global].ident());
        found.extend(idents.map(|ident| errors::override_frozen(ident.span, &tree[ident.name])));
        outcome = emit::emit(&module, entry_points, sources, file, options, found);
    }
    match outcome {
        Ok(words) => return Some(words),
        Err(Failure::Error(error)) => found.push(error),
        Err(Failure::NeedsValues(_)) => unreachable!("every override that a size depends on has a value now"),
    }
    None
}
