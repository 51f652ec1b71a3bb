//! The languages that can be written, by name, and the settings that several of them share.

use std::fmt;
use std::str::FromStr;

use crate::Target;
use crate::translate::Slot;

/// A language that a module can be translated to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Language {
    /// GLSL for OpenGL.
    Glsl,
    /// GLSL for OpenGL ES and WebGL.
    Essl,
    /// GLSL for Vulkan.
    VulkanGlsl,
    /// HLSL, for Direct3D.
    Hlsl,
    /// The Metal Shading Language.
    Msl,
    /// WGSL, for WebGPU.
    Wgsl,
}

impl Language {
    /// Every language, whether or not this build can write it.
    pub const ALL: [Language; 6] = [Self::Glsl, Self::Essl, Self::VulkanGlsl, Self::Hlsl, Self::Msl, Self::Wgsl];

    /// What a command line or a manifest calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Glsl => "glsl",
            Self::Essl => "essl",
            Self::VulkanGlsl => "vulkan-glsl",
            Self::Hlsl => "hlsl",
            Self::Msl => "msl",
            Self::Wgsl => "wgsl",
        }
    }

    /// What the name of a file in it ends with, after a dot.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::VulkanGlsl => "vulkan.glsl",
            Self::Msl => "metal",
            other => other.name(),
        }
    }

    fn is_glsl(self) -> bool {
        matches!(self, Self::Glsl | Self::Essl | Self::VulkanGlsl)
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(name: &str) -> Result<Language, String> {
        let unknown =
            || format!("`{name}` is not a language to write: choose {}", Self::ALL.map(Self::name).join(", "));
        Self::ALL.into_iter().find(|it| it.name() == name).ok_or_else(unknown)
    }
}

/// What most callers choose, whatever the language. A [`Target`]'s own options have the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Settings {
    /// The version without its point: 330 for GLSL, 60 for HLSL, 21 for MSL. `None` leaves it to what the shader needs.
    pub language_version: Option<u32>,
    /// Moves the resource at each first slot to the second.
    pub bindings: Vec<(Slot, Slot)>,
    /// Negates the position's y.
    pub flip_y: bool,
    /// For GLSL: changes the position's depth from Vulkan's range to OpenGL's.
    pub fix_clip_space: bool,
    /// For OpenGL: makes push constants a uniform block.
    pub push_constants_as_block: bool,
}

/// Why some [`Settings`] give no target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingsError {
    /// A setting would do nothing in the language.
    Idle {
        /// The name of its field.
        setting: &'static str,
        /// The languages that it is for.
        languages: &'static str,
    },
    /// This build lacks the language's Cargo feature.
    NotBuilt(Language),
}

impl fmt::Display for SettingsError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Idle { setting, languages } => write!(out, "`{setting}` is only for writing {languages}"),
            Self::NotBuilt(language) => write!(out, "this build cannot write {}", language.name()),
        }
    }
}

impl std::error::Error for SettingsError {}

impl Settings {
    /// A [version](Self::language_version) as people write it, with or without its point: `330`, `6.0`.
    pub fn parse_version(text: &str) -> Result<u32, std::num::ParseIntError> {
        text.replacen('.', "", 1).parse()
    }

    /// The target that writes `language` with these settings.
    #[allow(unused_variables, unreachable_patterns, reason = "which arms there are depends on the features")]
    pub fn target(self, language: Language) -> Result<Target, SettingsError> {
        let Settings { language_version: version, bindings, flip_y, fix_clip_space, push_constants_as_block } = self;
        let (glsl, not_wgsl) = ((language.is_glsl(), "GLSL"), (language != Language::Wgsl, "GLSL, HLSL or MSL"));
        let given = [
            (version.is_some(), "language_version", not_wgsl),
            (push_constants_as_block, "push_constants_as_block", glsl),
            (fix_clip_space, "fix_clip_space", glsl),
            (flip_y, "flip_y", not_wgsl),
        ];
        if let Some((_, setting, (_, languages))) =
            given.into_iter().find(|&(is_given, _, (applies, _))| is_given && !applies)
        {
            return Err(SettingsError::Idle { setting, languages });
        }
        match language {
            #[cfg(feature = "to-glsl")]
            Language::Glsl | Language::Essl | Language::VulkanGlsl => Ok(Target::Glsl(shadewright_to_glsl::Options {
                version,
                es: language == Language::Essl,
                vulkan: language == Language::VulkanGlsl,
                bindings,
                separate_sets: true,
                combined_samplers_inherit_bindings: true,
                push_constants_as_block,
                fix_clip_space,
                flip_y,
                ..Default::default()
            })),
            #[cfg(feature = "to-hlsl")]
            Language::Hlsl => Ok(Target::Hlsl(shadewright_to_hlsl::Options {
                shader_model: version,
                bindings,
                flip_y,
                ..Default::default()
            })),
            #[cfg(feature = "to-msl")]
            Language::Msl => {
                Ok(Target::Msl(shadewright_to_msl::Options { version, bindings, flip_y, ..Default::default() }))
            }
            #[cfg(feature = "to-wgsl")]
            Language::Wgsl => Ok(Target::Wgsl(shadewright_to_wgsl::Options { bindings })),
            _ => Err(SettingsError::NotBuilt(language)),
        }
    }
}
