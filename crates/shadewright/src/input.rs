//! What a request reads.

use std::sync::Arc;

#[cfg(feature = "glsl")]
use crate::glsl::Stage;

/// A shading language that can be compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Language {
    /// GLSL and GLSL ES.
    Glsl,
    /// The WebGPU Shading Language.
    Wgsl,
}

impl Language {
    /// WGSL for a name that ends in `.wgsl` or `.wesl`, in any letter case, and GLSL for any other.
    pub fn from_file_name(name: &str) -> Self {
        if has_suffix(name, ".wgsl") || has_suffix(name, ".wesl") { Self::Wgsl } else { Self::Glsl }
    }
}

pub(crate) fn has_suffix(name: &str, suffix: &str) -> bool {
    name.as_bytes()[name.len().saturating_sub(suffix.len())..].eq_ignore_ascii_case(suffix.as_bytes())
}

/// The contents of an [`Input`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Code {
    /// GLSL or GLSL ES source.
    Glsl(Arc<str>),
    /// WGSL source; or WESL, if the input's name ends in `.wesl`.
    Wgsl(Arc<str>),
    /// SPIR-V as text, in the syntax of spirv-as.
    Assembly(Arc<str>),
    /// A SPIR-V module.
    Spirv(Vec<u32>),
}

impl Code {
    /// Source text in a language.
    pub fn source(language: Language, text: impl Into<Arc<str>>) -> Self {
        match language {
            Language::Glsl => Self::Glsl(text.into()),
            Language::Wgsl => Self::Wgsl(text.into()),
        }
    }
}

/// One file of a [`Request`](crate::Request).
///
/// A GLSL file's stage is the first of these: [`stage`](Self::stage), the options' stage, a
/// `#pragma shader_stage(...)` in the text, and [`default_stage`](Self::default_stage).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Input {
    /// What diagnostics and debug information call it. No file is opened.
    pub name: String,
    /// Its contents.
    pub code: Code,
    /// For GLSL, the stage, whatever the text or the name says.
    #[cfg(feature = "glsl")]
    pub stage: Option<Stage>,
    /// For GLSL, where the stage comes from if nothing else gives it.
    #[cfg(feature = "glsl")]
    #[cfg_attr(feature = "serde", serde(default))]
    pub default_stage: DefaultStage,
}

/// The stage of a GLSL file that is given none, and has no `#pragma shader_stage(...)`.
#[cfg(feature = "glsl")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum DefaultStage {
    /// The one that the name's suffix stands for, as in `scene.frag` or `scene.frag.glsl`.
    #[default]
    FromName,
    /// This one.
    Stage(Stage),
    /// There is none, so such a file is an error.
    None,
}

impl Input {
    /// Text whose name tells its language: WGSL for `.wgsl`, SPIR-V assembly for `.spvasm`, and otherwise GLSL.
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> Self {
        let name = name.into();
        let code = match has_suffix(&name, ".spvasm") {
            true => Code::Assembly(text.into()),
            false => Code::source(Language::from_file_name(&name), text),
        };
        Self::with_code(name, code)
    }

    /// Code of any kind, whatever its name.
    pub fn with_code(name: impl Into<String>, code: Code) -> Self {
        Self {
            name: name.into(),
            code,
            #[cfg(feature = "glsl")]
            stage: None,
            #[cfg(feature = "glsl")]
            default_stage: DefaultStage::FromName,
        }
    }

    /// The same input, as GLSL of a stage. `None` leaves the choice open.
    #[cfg(feature = "glsl")]
    pub fn in_stage(self, stage: impl Into<Option<Stage>>) -> Self {
        Self { stage: stage.into(), ..self }
    }

    /// The stage that a request would compile it in, if it is GLSL. A pragma in an included file is not seen.
    #[cfg(feature = "glsl")]
    pub fn glsl_stage(&self, options: &crate::CompileOptions) -> Option<Stage> {
        self.choose_stage(options.stage, &options.glsl, &mut |_| Err(String::new()))
    }

    #[cfg(feature = "glsl")]
    pub(crate) fn choose_stage(
        &self,
        of_options: Option<Stage>,
        settings: &crate::glsl::Options,
        includer: &mut crate::glsl::Includer,
    ) -> Option<Stage> {
        let Code::Glsl(text) = &self.code else { return None };
        let default = match self.default_stage {
            DefaultStage::FromName => Stage::from_file_name(&self.name),
            DefaultStage::Stage(stage) => Some(stage),
            DefaultStage::None => None,
        };
        self.stage.or(of_options).or_else(|| crate::glsl::stated_stage((&self.name, text), default, settings, includer))
    }
}
