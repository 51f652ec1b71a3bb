//! `shaderc_compile_options_t`.
//!
//! No setter fails. A value that cannot be taken is remembered, and fails the compilations that use these options.

use std::ffi::{c_char, c_int, c_void};

use shadewright::glsl::{BindingShift, LanguageVersion, ResourceKind, Resources};
use shadewright::spirv::{TargetEnv, Version};
use shadewright::{CompileOptions, Optimization, Warnings};

use super::PROFILES;
use super::includes::{Callbacks, Release, Resolve};
use super::kind::Kind;
use crate::boundary::{counted, setters};

/// What the setters have been given. C sees only a pointer to it.
#[derive(Clone, Default)]
pub struct Options {
    pub compile: CompileOptions,
    pub includes: Callbacks,
    is_hlsl: bool,
    /// Setters return nothing, so what they could not take is reported by the next compilation.
    has_unknown_target: bool,
    has_unknown_version: bool,
    has_unknown_limit: bool,
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_initialize() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_clone(options: Option<&Options>) -> Box<Options> {
    Box::new(options.cloned().unwrap_or_default())
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_release(_: Option<Box<Options>>) {}

setters! { it: Options;
    shaderc_compile_options_add_macro_definition(name: *const c_char, name_length: usize, value: *const c_char, value_length: usize) {
        // SAFETY: the header asks that each pointer be null or valid for its length; the text is copied at once.
        let (name, value) = unsafe { (counted(name, name_length), counted(value, value_length)) };
        it.compile.glsl.redefine(&name, &value);
    }
    shaderc_compile_options_set_include_callbacks(resolve: Option<Resolve>, release: Option<Release>, user_data: *mut c_void) {
        it.includes = Callbacks { resolve, release, user_data };
    }
    shaderc_compile_options_set_optimization_level(level: c_int) {
        let levels = [Optimization::None, Optimization::Size, Optimization::Performance];
        it.compile.optimization = levels.get(level as usize).copied().unwrap_or_default();
    }
    shaderc_compile_options_set_source_language(language: c_int) { it.is_hlsl = language == 1 }
    shaderc_compile_options_set_generate_debug_info() { it.compile.debug_info = true }
    shaderc_compile_options_set_forced_version_profile(version: c_int, profile: c_int) { it.force_version(version, profile) }
    shaderc_compile_options_set_suppress_warnings() { it.compile.warnings = Warnings::Ignore }
    shaderc_compile_options_set_warnings_as_errors() { it.compile.warnings = it.compile.warnings.and(Warnings::AsErrors) }
    shaderc_compile_options_set_target_env(target: c_int, version: u32) { it.set_target(target, version) }
    shaderc_compile_options_set_target_spirv(word: u32) { it.compile.spirv_version = Some(Version::from_word(word)) }
    shaderc_compile_options_set_limit(limit: c_int, value: c_int) { it.set_limit(limit, value) }
    shaderc_compile_options_set_preserve_bindings(on: bool) { it.compile.preserve_bindings = on }
    shaderc_compile_options_set_auto_bind_uniforms(on: bool) { it.compile.glsl.auto_bindings = on }
    shaderc_compile_options_set_auto_map_locations(on: bool) { it.compile.glsl.auto_locations = on }
    shaderc_compile_options_set_auto_combined_image_sampler(on: bool) { it.compile.glsl.combine_samplers = on }
    shaderc_compile_options_set_vulkan_rules_relaxed(on: bool) { it.compile.glsl.relaxed_rules = on.then(Default::default) }
    shaderc_compile_options_set_invert_y(on: bool) { it.compile.glsl.invert_y = on }
    shaderc_compile_options_set_nan_clamp(on: bool) { it.compile.glsl.nan_clamp = on }
    shaderc_compile_options_set_hlsl_offsets(on: bool) { it.compile.glsl.hlsl_offsets = on }
    shaderc_compile_options_set_binding_base(kind: c_int, base: u32) { it.shift(Kind::FromSource, kind, base) }
    shaderc_compile_options_set_binding_base_for_stage(stage: c_int, kind: c_int, base: u32) {
        it.shift(Kind::from_c(stage), kind, base);
    }
}

// The first raises a limit that our optimiser does not have. The others are meant for HLSL sources, which are refused.
setters! { _it: Options;
    shaderc_compile_options_set_max_id_bound(_: u32) {}
    shaderc_compile_options_set_hlsl_io_mapping(_: bool) {}
    shaderc_compile_options_set_hlsl_functionality1(_: bool) {}
    shaderc_compile_options_set_hlsl_16bit_types(_: bool) {}
    shaderc_compile_options_set_hlsl_register_set_and_binding(_: *const c_char, _: *const c_char, _: *const c_char) {}
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
        _: c_int, _: *const c_char, _: *const c_char, _: *const c_char
    ) {}
}

impl Options {
    /// Why nothing can be compiled with these.
    pub fn problem(&self) -> Option<&'static str> {
        let is_unknown = |version| !(Version::V1_0..=Version::LATEST).contains(&version);
        let problems = [
            (self.is_hlsl, "HLSL is not supported: compile it with DXC or Slang"),
            (self.has_unknown_target, "the target environment must be Vulkan 1.0 to 1.4, or OpenGL 4.5"),
            (self.compile.spirv_version.is_some_and(is_unknown), "there is no such version of SPIR-V"),
            (self.has_unknown_version, "the forced version and profile do not exist"),
            (self.has_unknown_limit, "an unknown limit was set"),
        ];
        problems.into_iter().find_map(|(holds, problem)| holds.then_some(problem))
    }

    fn force_version(&mut self, version: c_int, profile: c_int) {
        let profile = PROFILES.get(profile as usize).unwrap_or(&"?");
        self.compile.glsl.forced_version = LanguageVersion::parse(&format!("{version}{profile}"));
        self.has_unknown_version = self.compile.glsl.forced_version.is_none();
    }

    fn set_target(&mut self, target: c_int, version: u32) {
        const VULKAN: c_int = 0;
        const OPENGL: c_int = 1;
        // As `VK_MAKE_VERSION` packs them.
        let (major, minor) = (version >> 22, version >> 12 & 0x3ff);
        self.compile.target_env = match target {
            VULKAN if major == 0 => Some(TargetEnv::VULKAN_1_0),
            VULKAN => format!("vulkan{major}.{minor}").parse().ok(),
            OPENGL => Some(TargetEnv::OPENGL_4_5),
            _ => None,
        };
        self.has_unknown_target = self.compile.target_env.is_none();
    }

    /// shaderc numbers the limits in the order of a `.conf` file.
    fn set_limit(&mut self, limit: c_int, value: c_int) {
        let name = Resources::names().nth(limit as usize);
        let resources = &mut self.compile.glsl.resources;
        self.has_unknown_limit |= name.is_none_or(|name| resources.configure(&format!("{name} {value}")).is_err());
    }

    fn shift(&mut self, stage: Kind, kind: c_int, by: u32) {
        use ResourceKind::*;
        if let Some(&kind) = [Image, Sampler, Texture, UniformBuffer, StorageBuffer].get(kind as usize) {
            self.compile.glsl.binding_shifts.push(BindingShift { kind, stage: stage.stage(), set: None, by });
        }
    }
}
