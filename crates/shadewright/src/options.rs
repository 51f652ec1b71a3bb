//! What a caller can choose.

use shadewright_spirv::{TargetEnv, Version};

use crate::Language;
#[cfg(feature = "glsl")]
use crate::glsl;

/// What the optimiser aims for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Optimization {
    /// It does not run.
    #[default]
    None,
    /// Fast code, as `-O` gives.
    Performance,
    /// A small module, as `-Os` gives.
    Size,
}

/// What becomes of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Warnings {
    /// They are reported.
    #[default]
    Report,
    /// They are dropped, as with `-w`.
    Ignore,
    /// They become errors, as with `-Werror`.
    AsErrors,
}

impl Warnings {
    /// What giving a tool both flags comes to, in either order: `-w` wins over `-Werror`.
    pub fn and(self, other: Self) -> Self {
        if self == Self::Ignore || other == Self::Report { self } else { other }
    }
}

/// How to compile. Later versions will have more fields, so end a literal with `..CompileOptions::default()`.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct CompileOptions {
    /// By default Vulkan 1.0 for GLSL and Vulkan 1.1 for WGSL.
    pub target_env: Option<TargetEnv>,
    /// By default the newest that the environment must accept.
    pub spirv_version: Option<Version>,
    /// For WGSL, the one entry point to keep. For GLSL, the name to give `main`. For SPIR-V, the one to translate.
    pub entry_point: Option<String>,
    /// Record source lines in the module, and keep names when optimising.
    pub debug_info: bool,
    /// Report diagnostics, but make no module.
    pub check_only: bool,
    /// Also warn of code that is valid but probably not what was meant.
    pub lint: bool,
    /// The codes of the [lints](crate::source::lints::NAMES) to keep quiet about.
    pub allowed_lints: Vec<String>,
    /// Whether warnings are reported, dropped or made errors.
    pub warnings: Warnings,
    /// Whether to run the optimiser, and what for.
    pub optimization: Optimization,
    /// When optimising, keep resources that nothing uses.
    pub preserve_bindings: bool,
    /// When optimising, keep names, and whatever other debug information the module has.
    pub preserve_names: bool,
    /// Optimise a GLSL module even if it [breaks Vulkan's rules](crate::glsl::Options::beyond_vulkan), as glslang
    /// does. Otherwise that is an error, as in glslc.
    #[cfg(feature = "glsl")]
    pub optimize_beyond_vulkan: bool,
    /// Run the validator on the result. It allows the scalar block layout, which a shader must ask for.
    pub validate: bool,
    /// For GLSL inputs that have no stage of their own. If `None`, a `#pragma shader_stage(...)` or the name's suffix
    /// must give it. In translating other inputs, the stage of the entry point.
    #[cfg(feature = "glsl")]
    pub stage: Option<glsl::Stage>,
    /// Macros, automatic bindings and the like. Where a field above covers the same ground, it wins.
    #[cfg(feature = "glsl")]
    pub glsl: glsl::Options,
    /// Where WESL's modules are, and its features.
    #[cfg(feature = "wgsl")]
    pub wesl: crate::wgsl::wesl::Options,
    /// Read WGSL as Tint does: never as WESL, and with no advice in its messages.
    pub plain_wgsl: bool,
    /// Values for WGSL's `override` declarations, by name or id. The others become specialisation constants.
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
    /// What `-D` does: defines a macro of GLSL, and for WESL turns a feature on and sets `constants::NAME`.
    #[cfg(any(feature = "glsl", feature = "wgsl"))]
    pub fn define(&mut self, name: &str, value: &str) {
        #[cfg(feature = "glsl")]
        self.glsl.define(name, value);
        #[cfg(feature = "wgsl")]
        self.wesl.defines.push((name.to_owned(), value.to_owned()));
    }

    /// The environment that a shader in `language` is compiled for.
    pub fn target(&self, language: Language) -> TargetEnv {
        self.target_or(match language {
            Language::Glsl => TargetEnv::VULKAN_1_0,
            Language::Wgsl => TargetEnv::VULKAN_1_1,
        })
    }

    pub(crate) fn target_or(&self, usual: TargetEnv) -> TargetEnv {
        let env = self.target_env.unwrap_or(usual);
        self.spirv_version.map_or(env, |version| env.with_spirv_version(version))
    }

    /// Whether the optimiser runs, and leaves no names.
    #[cfg(any(feature = "glsl", feature = "opt"))]
    pub(crate) fn strips_names(&self) -> bool {
        self.optimization != Optimization::None && !self.debug_info && !self.preserve_names
    }
}

/// The value of a WGSL override: a number, which if it is whole may be in hexadecimal, or `true` or `false`.
pub fn override_number(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok().or_else(|| text.parse::<bool>().ok().map(f64::from)),
    }
}
