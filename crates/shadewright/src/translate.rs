//! Writes a module in another shading language.
//!
//! A [`Request`](crate::Request) whose [`Target`] is such a language does the whole job. Its steps are here for a caller
//! that must look at the module to choose the entry point or the options: [`read`], [`find_entry_point`] and [`write()`].

use shadewright_ir::{EntryPoint, Module};
pub use shadewright_lift::{Binding, Refusal, Rename, Slot, Translation};
use shadewright_source::{Diagnostic, Sources};
use shadewright_spirv::{ExecutionModel, TargetEnv};
#[cfg(feature = "to-glsl")]
pub use shadewright_to_glsl::Options as GlslOptions;
#[cfg(feature = "to-hlsl")]
pub use shadewright_to_hlsl::{NextStage, Options as HlslOptions, RegisterClass, Tessellation, Varying};
#[cfg(feature = "to-msl")]
pub use shadewright_to_msl::{Conventions as MslConventions, Options as MslOptions};
#[cfg(feature = "to-wgsl")]
pub use shadewright_to_wgsl::Options as WgslOptions;

pub use crate::languages::{Language, Settings, SettingsError};
use crate::{CompileOptions, Target, steps};

/// Validates a module, with the scalar block layout allowed, and takes it apart.
pub fn read(words: &[u32]) -> Result<Module, Diagnostic> {
    steps::validate_words(words, TargetEnv::UNIVERSAL)?;
    read_valid(words)
}

fn read_valid(words: &[u32]) -> Result<Module, Diagnostic> {
    Module::read(words).map_err(|error| Diagnostic::error("invalid-module", error.to_string()))
}

/// The index of the only entry point that has this name and this stage. `None` fits any.
pub fn find_entry_point(
    module: &Module,
    name: Option<&str>,
    stage: Option<ExecutionModel>,
) -> Result<usize, Diagnostic> {
    let fits = |it: &EntryPoint| {
        name.is_none_or(|name| it.name() == name) && stage.is_none_or(|stage| stage_of(it.model) == stage_of(stage))
    };
    let mut fitting = (0..module.entry_points.len()).filter(|&index| fits(&module.entry_points[index]));
    let fault = match (fitting.next(), fitting.next()) {
        (Some(only), None) => return Ok(only),
        (Some(_), Some(_)) => "one entry point must be chosen, by its name or its stage".to_owned(),
        (None, _) => {
            let name = name.map(|name| format!(" '{name}'")).unwrap_or_default();
            let stage = stage.map(|stage| format!(" of the stage {stage}")).unwrap_or_default();
            format!("there is no entry point{name}{stage}")
        }
    };
    let all: Vec<_> = module.entry_points.iter().map(|it| format!("'{}' ({})", it.name(), it.model)).collect();
    let all = if all.is_empty() { "none".to_owned() } else { all.join(", ") };
    Err(Diagnostic::error("entry-point", format!("{fault}; the shader has {all}")))
}

/// Two extensions each have their own models for the same stages.
fn stage_of(model: ExecutionModel) -> ExecutionModel {
    match model {
        ExecutionModel::TaskNV => ExecutionModel::TaskEXT,
        ExecutionModel::MeshNV => ExecutionModel::MeshEXT,
        other => other,
    }
}

/// The entry point at that index of a valid module, in the language of `target`.
#[cfg_attr(
    not(any(feature = "to-glsl", feature = "to-hlsl", feature = "to-msl", feature = "to-wgsl")),
    allow(unused_variables)
)]
pub fn write(module: Module, entry_point: usize, target: &Target) -> Result<Translation, Refusal> {
    match target {
        #[cfg(feature = "to-glsl")]
        Target::Glsl(options) => shadewright_to_glsl::translate(module, entry_point, options),
        #[cfg(feature = "to-hlsl")]
        Target::Hlsl(options) => shadewright_to_hlsl::translate(module, entry_point, options),
        #[cfg(feature = "to-msl")]
        Target::Msl(options) => shadewright_to_msl::translate(module, entry_point, options),
        #[cfg(feature = "to-wgsl")]
        Target::Wgsl(options) => shadewright_to_wgsl::translate(module, entry_point, options),
        Target::Spirv | Target::Listing | Target::Preprocessed => {
            Err(Refusal::new("a translation").by("a target that is no shading language"))
        }
    }
}

/// The last step of a request.
pub(crate) fn finish(
    module: &steps::Module,
    target: &Target,
    options: &CompileOptions,
    sources: &Sources,
) -> Result<Translation, Diagnostic> {
    #[cfg(feature = "glsl")]
    let stage = module.stage.or(options.stage).map(crate::glsl::Stage::model);
    #[cfg(not(feature = "glsl"))]
    let stage = None;
    let module = if module.is_trusted { read_valid(&module.words) } else { read(&module.words) }?;
    #[cfg(feature = "to-wgsl")]
    if let (Target::Wgsl(settings), None) = (target, &options.entry_point)
        && (stage.is_none() && !module.entry_points.is_empty())
    {
        return shadewright_to_wgsl::translate_all(module, settings).map_err(|refusal| diagnostic(refusal, sources));
    }
    #[cfg(feature = "to-msl")]
    if let (Target::Msl(settings), None) = (target, &options.entry_point)
        && (stage.is_none() && !module.entry_points.is_empty())
    {
        return shadewright_to_msl::translate_all(module, settings).map_err(|refusal| diagnostic(refusal, sources));
    }
    let entry_point = find_entry_point(&module, options.entry_point.as_deref(), stage)?;
    write(module, entry_point, target).map_err(|refusal| diagnostic(refusal, sources))
}

/// Points at the refusal's line if its source is at hand, and otherwise names the line in the message.
#[cold]
fn diagnostic(mut refusal: Refusal, sources: &Sources) -> Diagnostic {
    let Some(line) = refusal.place.as_ref().and_then(|(file, line)| sources.find_line(file, *line)) else {
        return Diagnostic::error("translate", refusal.to_string());
    };
    refusal.place = None;
    Diagnostic::error("translate", refusal.to_string()).at(line)
}
