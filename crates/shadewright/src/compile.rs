//! From source text to a module.

use shadewright_source::{Diagnostic, Sources};
use shadewright_spirv::{TargetEnv, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Wgsl,
}

#[derive(Clone, Debug, Default)]
pub struct CompileOptions {
    /// By default Vulkan 1.0 for GLSL and Vulkan 1.1 for WGSL.
    pub target_env: Option<TargetEnv>,
    /// By default the newest that the environment must accept.
    pub spirv_version: Option<Version>,
    /// For WGSL, the one entry point to keep. For GLSL, the name to give `main`.
    pub entry_point: Option<String>,
    /// Record source lines in the module.
    pub debug_info: bool,
    /// Report diagnostics, but make no module.
    pub check_only: bool,
    /// Values for WGSL's `override` declarations, by name or id.
    pub overrides: Vec<(String, f64)>,
    /// Leave out WGSL's bounds checks.
    pub disable_robustness: bool,
    /// Leave WGSL's workgroup variables uninitialised.
    pub disable_workgroup_init: bool,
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
}

/// Compiles one shader. `name` is used in diagnostics and debug information.
pub fn compile(language: Language, name: &str, text: &str, options: &CompileOptions) -> Compilation {
    let mut result = Compilation::default();
    match (result.sources.add(name, text), language) {
        (Err(error), _) => result.diagnostics.push(error),
        #[cfg(feature = "wgsl")]
        (Ok(file), Language::Wgsl) => {
            result.words = crate::wgsl::compile(&result.sources, file, options, &mut result.diagnostics);
        }
        _ => result.diagnostics.push(Diagnostic::error("not-built", format!("this build has no {language:?} support"))),
    }
    result
}
