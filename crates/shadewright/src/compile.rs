//! From source text to a module.

use shadewright_source::{Diagnostic, Sources};
use shadewright_spirv::{TargetEnv, Version};

#[cfg(feature = "glsl")]
use crate::glsl;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Wgsl,
}

impl Language {
    /// WGSL for a name that ends in `.wgsl`, and GLSL for any other.
    pub fn from_file_name(name: &str) -> Self {
        if name.to_ascii_lowercase().ends_with(".wgsl") { Self::Wgsl } else { Self::Glsl }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimization {
    #[default]
    None,
    Performance,
    Size,
}

#[derive(Clone, Debug, Default)]
pub struct CompileOptions {
    /// By default Vulkan 1.0 for GLSL and Vulkan 1.1 for WGSL.
    pub target_env: Option<TargetEnv>,
    /// By default the newest that the environment must accept.
    pub spirv_version: Option<Version>,
    /// For WGSL, the one entry point to keep. For GLSL, the name to give `main`.
    pub entry_point: Option<String>,
    /// Record source lines in the module, and keep names when optimising.
    pub debug_info: bool,
    /// Report diagnostics, but make no module.
    pub check_only: bool,
    pub optimization: Optimization,
    /// When optimising, keep resources that nothing uses.
    pub preserve_bindings: bool,
    /// Run the validator on the result. It allows the scalar block layout, which a shader must ask for.
    pub validate: bool,
    /// For GLSL. If `None`, a `#pragma shader_stage(...)` or the name's suffix must give it.
    #[cfg(feature = "glsl")]
    pub stage: Option<glsl::Stage>,
    /// Macros, automatic bindings and the like. Where a field above covers the same ground, it wins.
    #[cfg(feature = "glsl")]
    pub glsl: glsl::Options,
    /// Values for WGSL's `override` declarations, by name or id.
    pub overrides: Vec<(String, f64)>,
    /// If set, compile WGSL as WebGPU does when it creates a pipeline with these constants, each given by name or by
    /// `SpecId`: every other override that is used takes its default, and one that has none is an error.
    pub pipeline_constants: Option<Vec<(String, f64)>>,
    /// Clamp WGSL's `frag_depth` to the two `f32`s at this byte offset in the push constants, and not to 0 and 1.
    pub depth_range_offset: Option<u32>,
    /// Make a module of WGSL that is to be translated or reflected, rather than given to a Vulkan driver.
    pub for_back_end: bool,
    /// Leave out WGSL's bounds checks.
    pub disable_robustness: bool,
    /// Leave WGSL's workgroup variables uninitialised.
    pub disable_workgroup_init: bool,
}

impl CompileOptions {
    /// The environment that a shader in `language` is compiled for.
    pub fn target(&self, language: Language) -> TargetEnv {
        let env = self.target_env.unwrap_or(match language {
            Language::Glsl => TargetEnv::VULKAN_1_0,
            Language::Wgsl => TargetEnv::VULKAN_1_1,
        });
        self.spirv_version.map_or(env, |version| env.with_spirv_version(version))
    }

    #[cfg(feature = "glsl")]
    fn for_glsl(&self, name: &str, text: &str) -> ([glsl::Input; 1], glsl::Options) {
        let (target, mut options) = (self.target(Language::Glsl), self.glsl.clone());
        options.spirv_version = target.spirv_version();
        options.check_only |= self.check_only;
        options.entry_point = self.entry_point.clone().or(options.entry_point);
        if target.is_opengl() {
            options.client = glsl::Client::OpenGl;
        }
        if self.debug_info {
            options.debug_info = options.debug_info.max(glsl::DebugInfo::Lines);
        } else if self.optimization != Optimization::None {
            options.debug_info = glsl::DebugInfo::Stripped;
        }
        ([glsl::Input { name: name.to_owned(), text: text.into(), stage: self.stage }], options)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// The module, unless there were errors or only a check was asked for.
    pub words: Option<Vec<u32>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The input and every file that it included; the diagnostics' spans point into these.
    pub sources: Sources,
}

impl Compilation {
    pub fn succeeded(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Optimises and validates the front end's module.
    fn finish(mut self, language: Language, has_intrinsics: bool, options: &CompileOptions) -> Self {
        let Some(words) = self.words.take() else { return self };
        let optimized = if options.optimization == Optimization::None {
            Ok(words)
        } else {
            optimize(&words, has_intrinsics, options)
        };
        let checked = |words: Vec<u32>| match options.validate {
            true => validate(&words, options.target(language)).map(|()| words),
            false => Ok(words),
        };
        match optimized.and_then(checked) {
            Ok(words) => self.words = Some(words),
            Err(error) => self.diagnostics.push(error),
        }
        self
    }
}

/// Compiles one shader, which may include no file. `name` is used in diagnostics and debug information.
pub fn compile(language: Language, name: &str, text: &str, options: &CompileOptions) -> Compilation {
    #[cfg(feature = "glsl")]
    if language == Language::Glsl {
        return compile_with_includes(language, name, text, options, &mut |_| Err("no includer was given".to_owned()));
    }
    let mut result = Compilation::default();
    match (result.sources.add(name, text), language) {
        (Err(error), _) => result.diagnostics.push(error),
        #[cfg(feature = "wgsl")]
        (Ok(file), Language::Wgsl) => {
            result.words = crate::wgsl::compile(&result.sources, file, options, &mut result.diagnostics);
        }
        _ => result.diagnostics.push(not_built(&format!("{language:?}").to_lowercase())),
    }
    result.finish(language, false, options)
}

/// As [`compile`], and asks `includer` for each file that a GLSL shader includes.
#[cfg(feature = "glsl")]
pub fn compile_with_includes(
    language: Language,
    name: &str,
    text: &str,
    options: &CompileOptions,
    includer: &mut glsl::Includer,
) -> Compilation {
    if language != Language::Glsl {
        return compile(language, name, text, options);
    }
    let (inputs, settings) = options.for_glsl(name, text);
    let glsl::Output { mut modules, diagnostics, sources, .. } = glsl::compile(&inputs, &settings, includer);
    let has_intrinsics = modules.iter().any(|module| module.has_intrinsics);
    Compilation { words: modules.pop().map(|module| module.words), diagnostics, sources }.finish(
        language,
        has_intrinsics,
        options,
    )
}

/// Runs GLSL's preprocessor alone.
#[cfg(feature = "glsl")]
pub fn preprocess(name: &str, text: &str, options: &CompileOptions, includer: &mut glsl::Includer) -> glsl::Output {
    let (inputs, settings) = options.for_glsl(name, text);
    glsl::preprocess(&inputs, &settings, includer)
}

#[cfg(feature = "opt")]
fn optimize(words: &[u32], has_intrinsics: bool, options: &CompileOptions) -> Result<Vec<u32>, Diagnostic> {
    use shadewright_opt::Options;
    let preset = if options.optimization == Optimization::Size { Options::size() } else { Options::performance() };
    let settings = Options { preserve_bindings: options.preserve_bindings, strip_debug: !options.debug_info, ..preset };
    let run = if has_intrinsics { shadewright_opt::optimize } else { shadewright_opt::optimize_valid };
    run(words, &settings).map_err(|error| Diagnostic::error("optimize", format!("cannot optimise the module: {error}")))
}

#[cfg(not(feature = "opt"))]
fn optimize(_: &[u32], _: bool, _: &CompileOptions) -> Result<Vec<u32>, Diagnostic> {
    Err(not_built("opt"))
}

#[cfg(feature = "validate")]
fn validate(words: &[u32], target: TargetEnv) -> Result<(), Diagnostic> {
    use shadewright_validate::Options;
    shadewright_validate::validate(words, &Options { scalar_block_layout: true, ..Options::new(target) })
        .map_err(|error| Diagnostic::error("invalid-module", format!("the module is not valid: {error}")))
}

#[cfg(not(feature = "validate"))]
fn validate(_: &[u32], _: TargetEnv) -> Result<(), Diagnostic> {
    Err(not_built("validate"))
}

fn not_built(feature: &str) -> Diagnostic {
    Diagnostic::error("not-built", format!("this build lacks the `{feature}` feature"))
}
