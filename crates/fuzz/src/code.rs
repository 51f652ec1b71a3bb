//! A shader in any of the three languages, and what our own compilers make of it.

use shadewright::wgsl::is_wesl;
use shadewright::{CompileOptions, Input, Request, Target};
use shadewright_glsl::{self as glsl, Stage};
use shadewright_source::decode;
use shadewright_spirv::{MAGIC, TargetEnv, Version, words_from_bytes};
use shadewright_validate::Options as Rules;

use crate::outline::Outline;
use crate::{Error, Result};

/// The language of a shader's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// GLSL or ESSL, for one stage.
    Glsl(Stage),
    /// WGSL, whose entry points say their own stages.
    Wgsl,
}

impl Language {
    /// The ending for a file in this language.
    pub fn extension(self) -> &'static str {
        if let Language::Glsl(stage) = self { stage.suffix() } else { "wgsl" }
    }
}

/// A shader's source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    /// What it is written in.
    pub language: Language,
    /// All of it, in one piece.
    pub source: String,
}

/// A shader in any form that can be varied or reduced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    /// GLSL or WGSL.
    Text(Text),
    /// A module's words.
    Spirv(Vec<u32>),
}

pub(crate) fn glsl_options() -> glsl::Options {
    glsl::Options { spirv_version: Version::V1_3, auto_locations: true, ..glsl::Options::default() }
}

/// The most that any Vulkan device takes.
fn vulkan_rules() -> Rules {
    Rules { scalar_block_layout: true, ..Rules::new(TargetEnv::VULKAN_1_3) }
}

pub(crate) fn validate(words: &[u32]) -> std::result::Result<(), String> {
    shadewright_validate::validate(words, &vulkan_rules()).map_err(|error| error.to_string())
}

/// Vulkan's rules if a module keeps them, and else SPIR-V's own.
pub(crate) fn strictest_rules(words: &[u32]) -> Result<Rules> {
    let keeping = |rules| shadewright_validate::validate(words, &rules).map(|()| rules);
    let universal = |_| keeping(Rules { skip_block_layout: true, ..Rules::new(TargetEnv::UNIVERSAL) });
    keeping(vulkan_rules()).or_else(universal).map_err(|error| Error::Invalid(error.to_string()))
}

/// What tells one failure from another: the first error, without the file's name or the source.
fn first_error(error: shadewright::Error) -> String {
    let mut errors = error.output().messages().into_iter().filter(|it| it.severity == "error");
    let first = errors.next().expect("a request fails only with an error");
    first.primary.map_or(String::new(), |place| format!("line {}: ", place.line)) + &first.message
}

fn module_of(request: &Request) -> std::result::Result<Vec<u32>, String> {
    request.compile().map(|mut output| output.artifacts.swap_remove(0).words).map_err(first_error)
}

impl Text {
    pub(crate) fn with(&self, source: String) -> Text {
        Text { language: self.language, source }
    }

    fn request(&self, name: &str) -> Request {
        let source = self.source.as_str().into();
        let input = match self.language {
            Language::Glsl(stage) => Input::with_code(name, shadewright::Code::Glsl(source)).in_stage(stage),
            Language::Wgsl => Input::with_code(name, shadewright::Code::Wgsl(source)),
        };
        let glsl = glsl_options();
        let options = CompileOptions { spirv_version: Some(glsl.spirv_version), glsl, ..CompileOptions::default() };
        Request::linking([input]).with_options(options)
    }

    /// SPIR-V 1.3, or the first error.
    pub fn compile(&self) -> std::result::Result<Vec<u32>, String> {
        module_of(&self.request("shader"))
    }

    /// [`Text::compile`] without WGSL's bounds checks, so that the CPU can report what they would catch.
    pub(crate) fn compile_unchecked(&self) -> std::result::Result<Vec<u32>, String> {
        let mut request = self.request("shader");
        request.options.disable_robustness = true;
        module_of(&request)
    }

    /// The same shader without macros, conditionals or comments, in which each token stands where its span says.
    fn preprocessed(&self, name: &str, defines: &[(&str, &str)], includer: &mut glsl::Includer) -> Result<Text> {
        let mut request = self.request(name).with_target(Target::Preprocessed);
        request.options.wesl.defines = defines.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        request.options.glsl.always_include = true;
        defines.iter().for_each(|(name, value)| request.options.glsl.define(name, value));
        let result = request.compile_with_includes(includer);
        let output = result.map_err(|error| Error::Invalid(first_error(error)))?;
        Ok(self.with(output.text().split_inclusive('\n').filter(|line| !line.starts_with("#line ")).collect()))
    }

    fn has_macros(&self) -> bool {
        let is_plain = |directive: &str| {
            ["version", "extension", "pragma"].iter().any(|it| directive.trim_start().starts_with(it))
        };
        let has_directive =
            self.source.lines().filter_map(|line| line.trim_start().strip_prefix('#')).any(|it| !is_plain(it));
        self.language != Language::Wgsl && (has_directive || self.source.contains("__") || self.source.contains('\\'))
    }
}

impl Code {
    /// A file's contents. Its name gives the language, and for GLSL the stage, unless a pragma does. Macros are
    /// expanded, and `includer` gets what they ask for.
    pub fn read(name: &str, bytes: &[u8], includer: Option<&mut glsl::Includer>) -> Result<Code> {
        let mut nothing = |_: glsl::IncludeRequest| Err("nothing can be included".into());
        match includer {
            Some(includer) => Code::verbatim(name, bytes)?.preprocessed(name, &[], includer),
            None => Code::verbatim(name, bytes)?.preprocessed(name, &[], &mut nothing),
        }
    }

    /// A file's contents as they are, macros and all.
    pub fn verbatim(name: &str, bytes: &[u8]) -> Result<Code> {
        if name.to_ascii_lowercase().ends_with(".spv") || bytes.starts_with(&MAGIC.to_le_bytes()) {
            let words = words_from_bytes(bytes).map_err(|error| Error::Invalid(error.to_string()))?;
            return Ok(Code::Spirv(words.into()));
        }
        let source = decode(bytes).into_owned();
        let language = match shadewright::Language::from_file_name(name) {
            shadewright::Language::Wgsl => Some(Language::Wgsl),
            _ => Input::new(name, source.as_str()).glsl_stage(&CompileOptions::default()).map(Language::Glsl),
        };
        let unknown = || Error::Invalid("its name must end in .wgsl, .spv, or a stage such as .comp or .frag".into());
        Ok(Code::Text(Text { language: language.ok_or_else(unknown)?, source }))
    }

    /// The shader in the file `name` with its includes and macros expanded, which is the form that edits work on.
    /// `defines` are the names and values of further macros. WESL is linked, and plain WGSL stays as it is.
    pub fn preprocessed(&self, name: &str, defines: &[(&str, &str)], includer: &mut glsl::Includer) -> Result<Code> {
        match self {
            Code::Text(text)
                if text.has_macros() || !defines.is_empty() || is_wesl(name, &CompileOptions::default()) =>
            {
                text.preprocessed(name, defines, includer).map(Code::Text)
            }
            _ => Ok(self.clone()),
        }
    }

    /// The contents of a file that holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Code::Text(text) => text.source.clone().into(),
            Code::Spirv(words) => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        }
    }

    /// The ending for a file that holds it.
    pub fn extension(&self) -> &'static str {
        match self {
            Code::Text(text) => text.language.extension(),
            Code::Spirv(_) => "spv",
        }
    }

    /// The source, or a listing.
    pub fn listing(&self) -> String {
        match self {
            Code::Text(text) => text.source.clone(),
            Code::Spirv(words) => {
                shadewright_asm::disassemble(words, &Default::default()).unwrap_or_else(|error| error.to_string())
            }
        }
    }

    /// Fails unless our compiler, or for a module our validator, accepts it.
    pub fn check(&self) -> Result<()> {
        match self {
            Code::Text(text) => Outline::of(text).and_then(|_| text.compile().map(drop).map_err(Error::Invalid)),
            Code::Spirv(words) => strictest_rules(words).map(drop),
        }
    }

    pub(crate) fn module(&self) -> Result<Vec<u32>> {
        let words = match self {
            Code::Text(text) => text.compile().map_err(Error::Invalid)?,
            Code::Spirv(words) => words.clone(),
        };
        validate(&words).map(|()| words).map_err(Error::Invalid)
    }
}
