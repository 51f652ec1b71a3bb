//! What a caller has said about a shader, as it said it, and the compiler's options that this comes to.

use std::ffi::{c_char, c_int};

use shadewright::glsl::{
    self, BindingShift, BlockBacking, Client, LanguageVersion, Profile, RelaxedRules, ResourceKind, Stage,
};
use shadewright::spirv::{TargetEnv, Version};
use shadewright::{CompileOptions, Warnings};

use super::includes::Callbacks;
use super::resources::Limits;

/// `glslang_input_t`.
#[repr(C)]
pub struct Input<'a> {
    pub language: c_int,
    pub stage: c_int,
    pub environment: Environment,
    pub code: *const c_char,
    pub reading: Reading,
    pub limits: Option<&'a Limits>,
    pub callbacks: Callbacks,
}

/// The fields of [`Input`] that say what a shader is for.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Environment {
    client: c_int,
    client_version: u32,
    target_language: c_int,
    spirv_version: u32,
}

/// The fields of [`Input`] that say how to read the text.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Reading {
    default_version: c_int,
    default_profile: c_int,
    forces_version: c_int,
    is_forward_compatible: c_int,
    pub messages: u32,
}

/// The bits of `glslang_messages_t` that mean something for GLSL.
pub mod message {
    pub const RELAXED_ERRORS: u32 = 1;
    pub const SUPPRESS_WARNINGS: u32 = 1 << 1;
    pub const SPV_RULES: u32 = 1 << 3;
    pub const VULKAN_RULES: u32 = 1 << 4;
    pub const READ_HLSL: u32 = 1 << 6;
    pub const KEEP_UNCALLED: u32 = 1 << 8;
    pub const HLSL_OFFSETS: u32 = 1 << 9;
    pub const DEBUG_INFO: u32 = 1 << 10;
    pub const ABSOLUTE_PATH: u32 = 1 << 16;
    pub const DISPLAY_ERROR_COLUMN: u32 = 1 << 17;
    pub const LINK_TIME_OPTIMIZATION: u32 = 1 << 18;
    pub const VALIDATE_CROSS_STAGE_IO: u32 = 1 << 19;
    pub const RELAX_SET_BINDING_LIMITS: u32 = 1 << 20;
    /// Those that linking looks at.
    pub const OF_LINKING: u32 = KEEP_UNCALLED | LINK_TIME_OPTIMIZATION | VALIDATE_CROSS_STAGE_IO;
}

/// The bits of `glslang_shader_options_t`, then those of `shadewright_glslang_option_t`.
pub mod option {
    pub const AUTO_MAP_BINDINGS: u32 = 1;
    pub const AUTO_MAP_LOCATIONS: u32 = 1 << 1;
    pub const VULKAN_RULES_RELAXED: u32 = 1 << 2;
    pub const BINDINGS_PER_RESOURCE_TYPE: u32 = 1 << 3;
    pub const INVERT_Y: u32 = 1 << 8;
    pub const NO_STORAGE_FORMAT: u32 = 1 << 9;
    pub const NAN_CLAMP: u32 = 1 << 10;
    pub const DISCARD_IS_TERMINATE: u32 = 1 << 11;
    pub const COMBINE_SAMPLERS: u32 = 1 << 12;
    pub const COMPILE_ONLY: u32 = 1 << 13;
    pub const DEBUG_INFO: u32 = 1 << 14;
}

/// By `glslang_stage_t`.
pub fn stage(number: c_int) -> Option<Stage> {
    use Stage::*;
    let classic = [Vertex, TessControl, TessEvaluation, Geometry, Fragment, Compute];
    let later = [RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable, Task, Mesh];
    classic.into_iter().chain(later).nth(usize::try_from(number).ok()?)
}

/// A block that relaxed rules make, as far as the caller has chosen.
#[derive(Clone, Default, PartialEq)]
pub struct Block {
    pub name: Option<String>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
}

/// What must be the same for the shaders of one compilation.
#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub is_hlsl: bool,
    pub environment: Environment,
    pub reading: Reading,
    pub limits: Option<Limits>,
    pub options: u32,
    pub forced_version: c_int,
    pub entry_point: Option<String>,
    pub source_entry_point: Option<String>,
    pub uniforms: Block,
    pub counters: Block,
    pub backings: Vec<(String, BlockBacking)>,
    pub uniform_base: u32,
    pub uniform_locations: Vec<(String, u32)>,
}

/// How one stage's resources are numbered.
#[derive(Clone, Default)]
pub struct Numbering {
    /// A `glslang_resource_type_t`, a set unless it is for all, and the shift.
    pub shifts: Vec<(c_int, Option<u32>, u32)>,
    /// One set for all resources, or else a name, a set and a binding for each.
    pub sets_and_bindings: Vec<String>,
}

impl Numbering {
    pub fn add_to(&self, options: &mut glsl::Options, stage: Stage) -> Result<(), &'static str> {
        use ResourceKind::*;
        // Only HLSL has the sixth kind.
        let kinds = [Sampler, Texture, Image, UniformBuffer, StorageBuffer].map(Some).into_iter();
        let kinds = kinds.chain([None, Some(CombinedSampler), Some(AccelerationStructure), Some(Image)]);
        for &(kind, set, by) in &self.shifts {
            let kind = usize::try_from(kind)
                .ok()
                .and_then(|it| kinds.clone().nth(it))
                .ok_or("a shift is for no kind of resource")?;
            options.binding_shifts.extend(kind.map(|kind| BindingShift { kind, stage: Some(stage), set, by }));
        }
        let number = |text: &String| text.parse().map_err(|_| "a set or a binding is not a number");
        match (&self.sets_and_bindings[..], self.sets_and_bindings.as_chunks()) {
            ([set], _) => options.default_sets.push((Some(stage), number(set)?)),
            (_, (triples, [])) => {
                for [name, set, binding] in triples {
                    options.explicit_bindings.push((Some(stage), name.clone(), number(set)?, number(binding)?));
                }
            }
            _ => return Err("resources need a name, a set and a binding each"),
        }
        Ok(())
    }
}

impl Block {
    fn over(&self, usual: glsl::DefaultBlock) -> glsl::DefaultBlock {
        glsl::DefaultBlock { name: self.name.clone().unwrap_or(usual.name), set: self.set, binding: self.binding }
    }
}

impl Settings {
    pub fn has_message(&self, bit: u32) -> bool {
        self.reading.messages & bit != 0
    }

    pub fn has_option(&self, bit: u32) -> bool {
        self.options & bit != 0
    }

    /// A caller names its client in the environment, or in the older way by bits among the messages.
    pub fn client(&self) -> Client {
        match self.environment.client {
            1 => Client::Vulkan,
            2 => Client::OpenGl,
            _ if self.has_message(message::VULKAN_RULES) => Client::Vulkan,
            _ if self.has_message(message::SPV_RULES) => Client::OpenGl,
            _ => Client::None,
        }
    }

    pub fn target(&self) -> Result<TargetEnv, &'static str> {
        let Environment { client_version, target_language, spirv_version, .. } = self.environment;
        let spirv =
            if target_language == 1 && spirv_version != 0 { Version::from_word(spirv_version) } else { Version::V1_0 };
        let env = match (self.client(), client_version >> 22, client_version >> 12 & 0x3ff) {
            _ if !(Version::V1_0..=Version::LATEST).contains(&spirv) => {
                return Err("there is no such version of SPIR-V");
            }
            (Client::OpenGl | Client::None, ..) => TargetEnv::OPENGL_4_5,
            (_, 0, _) | (_, 1, 0) => TargetEnv::VULKAN_1_0,
            (_, 1, 1) => TargetEnv::VULKAN_1_1,
            (_, 1, 2) => TargetEnv::VULKAN_1_2,
            (_, 1, 3) => TargetEnv::VULKAN_1_3,
            (_, 1, _) => TargetEnv::VULKAN_1_4,
            _ => return Err("there is no such version of Vulkan"),
        };
        Ok(env.with_spirv_version(spirv))
    }

    /// The version of a text that states none, and the one that overrules a text's.
    fn versions(&self) -> Result<(LanguageVersion, Option<LanguageVersion>), &'static str> {
        let profile = match self.reading.default_profile {
            4 => "compatibility",
            8 => "es",
            _ => "",
        };
        let default = [profile, ""]
            .iter()
            .find_map(|it| LanguageVersion::parse(&format!("{}{it}", self.reading.default_version)));
        let forced = match (self.reading.forces_version != 0, self.forced_version) {
            (false, 0) => None,
            (true, 0) => Some(default.ok_or("the forced version does not exist")?),
            (_, number) => {
                Some(LanguageVersion::parse(&number.to_string()).ok_or("the forced version does not exist")?)
            }
        };
        Ok((default.unwrap_or(LanguageVersion { number: 100, profile: Profile::Es }), forced))
    }

    pub fn compile_options(&self) -> Result<CompileOptions, &'static str> {
        if self.is_hlsl || self.has_message(message::READ_HLSL) {
            return Err("HLSL is not supported: compile it with DXC or Slang");
        }
        let ((default_version, forced_version), usual) = (self.versions()?, RelaxedRules::default());
        let glsl = glsl::Options {
            client: self.client(),
            default_version,
            forced_version,
            forward_compatible: self.reading.is_forward_compatible != 0,
            always_include: false,
            beyond_vulkan: true,
            entry_point: self.entry_point.clone().filter(|_| self.source_entry_point.is_some()),
            source_entry_point: self.source_entry_point.clone(),
            resources: self.limits.as_ref().ok_or("no resource limits were given")?.resources(),
            relaxed_errors: self.has_message(message::RELAXED_ERRORS),
            keep_uncalled: self.has_message(message::KEEP_UNCALLED),
            hlsl_offsets: self.has_message(message::HLSL_OFFSETS),
            trim_interfaces: self.has_message(message::LINK_TIME_OPTIMIZATION),
            validate_io: self.has_message(message::VALIDATE_CROSS_STAGE_IO),
            relax_binding_limits: self.has_message(message::RELAX_SET_BINDING_LIMITS),
            auto_bindings: self.has_option(option::AUTO_MAP_BINDINGS),
            auto_locations: self.has_option(option::AUTO_MAP_LOCATIONS),
            bindings_per_kind: self.has_option(option::BINDINGS_PER_RESOURCE_TYPE),
            invert_y: self.has_option(option::INVERT_Y),
            no_storage_format: self.has_option(option::NO_STORAGE_FORMAT),
            nan_clamp: self.has_option(option::NAN_CLAMP),
            discard_is_terminate: self.has_option(option::DISCARD_IS_TERMINATE),
            combine_samplers: self.has_option(option::COMBINE_SAMPLERS),
            link: !self.has_option(option::COMPILE_ONLY),
            relaxed_rules: (self.has_option(option::VULKAN_RULES_RELAXED) && self.client() == Client::Vulkan).then(
                || RelaxedRules {
                    uniforms: self.uniforms.over(usual.uniforms),
                    counters: self.counters.over(usual.counters),
                    backings: self.backings.clone(),
                },
            ),
            uniform_base: self.uniform_base,
            uniform_locations: self.uniform_locations.clone(),
            ..glsl::Options::default()
        };
        let warnings = if self.has_message(message::SUPPRESS_WARNINGS) { Warnings::Ignore } else { Warnings::Report };
        Ok(CompileOptions { target_env: Some(self.target()?), warnings, glsl, ..CompileOptions::default() })
    }
}
