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

#![deny(missing_docs)]

mod advice;
mod analysis;
mod builtins;
mod check;
mod constants;
pub mod declarations;
mod effects;
mod emit;
mod errors;
mod lint;
mod module;
pub mod outline;
mod resolve;
pub mod syntax;
mod types;
mod uniformity;
pub mod wesl;
mod words;

pub use analysis::analyse;
use shadewright_source::limits::wgsl as limits;
use shadewright_source::{Diagnostic, File, FileId, Sources};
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
    /// If set, compile as WebGPU does when it creates a pipeline with these constants, each given by name or by
    /// `SpecId`. Every other override that the entry points use takes its default, and one that has none is an error.
    pub pipeline_constants: Option<&'a [(String, f64)]>,
    /// Record the source and its lines.
    pub debug_info: bool,
    /// Clamp indices and texel coordinates, and bound loops.
    pub robustness: bool,
    /// Start workgroup variables at zero.
    pub workgroup_init: bool,
    /// Clamp `frag_depth` to the two `f32`s, least then greatest, at this byte offset in the push constants.
    /// Without it the range is 0 to 1.
    pub depth_range_offset: Option<u32>,
    /// Make a module to be translated or reflected, rather than given to a Vulkan driver. It follows WGSL's rules alone:
    ///
    /// - A buffer has its declared structure, and a structure is itself the block. So a uniform buffer may need
    ///   `uniformBufferStandardLayout`.
    /// - `discard` is `OpDemoteToHelperInvocation`, `f16` crosses the interface as it is, and no point size is written.
    /// - The guards of division and conversion are functions with names such as `div_i32` and `f32_to_u32`.
    /// - Every `let`, constant, parameter and member has an `OpName`.
    pub for_back_end: bool,
    /// Declares every resource, used or not, in the source's order, for a target that numbers resources by counting them.
    pub declares_all_resources: bool,
    /// Report diagnostics, but make no module.
    pub check_only: bool,
    /// Also warn of code that is valid but probably not what was meant, and look for more errors after one of syntax.
    pub lint: bool,
    /// Say what to do about an error, where that is known.
    pub advice: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            target_env: TargetEnv::VULKAN_1_1,
            entry_point: None,
            overrides: &[],
            pipeline_constants: None,
            debug_info: false,
            robustness: true,
            workgroup_init: true,
            depth_range_offset: None,
            for_back_end: false,
            declares_all_resources: false,
            check_only: false,
            lint: false,
            advice: true,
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
    let is_readable = found.is_empty();
    let words = if is_readable { translate(&tree, sources, file, options, &mut found) } else { None };
    if options.lint && !is_readable {
        check_readable_functions(&sources[file], &mut found);
    }
    // The first error must be among those that are kept.
    let first_error = found.iter().position(Diagnostic::is_error).unwrap_or(0);
    found.truncate(limits::ERRORS.most.max(first_error + 1));
    if options.advice && !found.is_empty() {
        advice::advise(&mut found, sources);
    }
    diagnostics.append(&mut found);
    words
}

/// Adds the errors of the functions that have none of syntax, so that those do not vanish while a line is half typed.
#[cold]
fn check_readable_functions(file: &File, found: &mut Vec<Diagnostic>) {
    let (tree, mut errors) = (syntax::parse_unfinished(&file.text, file.start), Vec::new());
    let resolution = resolve::resolve(&tree, &mut Vec::new());
    let mut module = check::check(&tree, &resolution, &Settled { given: &[], frozen: &[] }, &mut errors);
    advice::advise_with_types(&mut module, &mut errors);
    let globals = tree.globals.values();
    let around = |error: &Diagnostic| {
        let start = error.span()?.start;
        globals.partition_point(|global| global.span.start <= start).checked_sub(1)
    };
    // An error at the start of a declaration may be about the end of the one before it.
    let broken: Vec<_> = found.iter().filter_map(around).flat_map(|at| [at.saturating_sub(1), at]).collect();
    let is_sound = |at: usize| matches!(globals[at].kind, syntax::GlobalKind::Function(_)) && !broken.contains(&at);
    // What is unknown may be what could not be read.
    let is_sure = |error: &Diagnostic| !matches!(error.code, "unknown-name" | "member" | "extension" | "arguments");
    found.extend(
        errors.into_iter().filter(|error| error.is_error() && is_sure(error) && around(error).is_some_and(is_sound)),
    );
}

/// Whether `word` means something in WGSL already, so that a declaration of it would be an error or would hide that.
pub fn is_taken(word: &str) -> bool {
    use words::Word;
    words::is_reserved(word) || syntax::Keyword::from_name(word).is_some() || resolve::is_predeclared(word)
}

/// Fails with the first error, for a caller that wants no others.
fn first_error(found: &[Diagnostic]) -> Result<(), Diagnostic> {
    found.iter().find(|it| it.is_error()).cloned().map_or(Ok(()), Err)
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
    if options.advice && is_sound(found).is_none() {
        advice::advise_with_types(&mut module, found);
    }
    is_sound(found)?;
    uniformity::analyse(&module, found);
    if options.lint && is_sound(found).is_some() {
        lint::lint(&module, found);
    }
    let entry_points = module.select_entry_points(options.entry_point).map_err(|error| found.push(error)).ok()?;
    is_sound(found).filter(|()| !options.check_only)?;

    // Constants are folded while checking, so whenever more overrides get values the module is checked again.
    let check_again = |settled: &Settled, found: &mut Vec<Diagnostic>| {
        let mut again = Vec::new();
        let module = check::check(tree, &resolution, settled, &mut again);
        found.extend(again.into_iter().filter(Diagnostic::is_error));
        is_sound(found).map(|()| module)
    };
    let mut given = options.overrides.to_vec();
    if let Some(constants @ [_, ..]) = options.pipeline_constants {
        given.extend(module.keyed_by_name(constants));
        module = check_again(&Settled { given: &given, frozen: &[] }, found)?;
    }
    let mut outcome = emit::emit(&module, entry_points.clone(), sources, file, options, found);
    if let Err(Failure::NeedsValues(frozen)) = &outcome {
        let is_frozen = |global| frozen.binary_search(&global).is_ok();
        let is_pipeline = options.pipeline_constants.is_some();
        let no_value = if is_pipeline { errors::override_not_given } else { errors::override_needs_value };
        let lacking = module.overrides.values().iter().filter(|it| it.initializer.is_none() && is_frozen(it.global));
        found.extend(lacking.map(|it| no_value(it.ident.span, &tree[it.ident.name])));
        is_sound(found)?;
        module = check_again(&Settled { given: &given, frozen }, found)?;
        let idents = frozen.iter().filter_map(|&global| tree[global].ident()).filter(|_| !is_pipeline);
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
