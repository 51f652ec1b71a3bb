//! `SHADER`, and turning its text into a valid module.

use shadewright_asm::{AssembleOptions, assemble};
use shadewright_spirv::{ExecutionModel, TargetEnv, words_from_bytes};

use super::parser::Parser;
use super::words::unexpected;
use super::{Host, Source};
use crate::error::input;
use crate::shader::validate;
use crate::vulkan::passthrough;
use crate::{Error, Result};

/// In the order of their execution models.
pub const STAGES: &str = "vertex tessellation_control tessellation_evaluation geometry fragment compute";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Passthrough,
    Glsl,
    Wgsl,
    Assembly,
    Hex,
    Binary,
}

pub struct Declaration {
    pub name: String,
    pub line: usize,
    /// The script's line that the text starts at, if it is in the script.
    pub first_line: Option<usize>,
    /// `None` for `multi`.
    pub stage: Option<ExecutionModel>,
    language: Language,
    target_env: Option<TargetEnv>,
    text: Vec<u8>,
}

impl Parser<'_> {
    pub fn shader(&mut self) -> Result<()> {
        let stage =
            Some(self.words.choice(&format!("{STAGES} multi"))? as u32).filter(|&stage| stage < 6).map(ExecutionModel);
        let (line, name) = (self.words.line, self.words.word("a name")?);
        let language = match self.words.word("a shader format")? {
            "PASSTHROUGH" if stage == Some(ExecutionModel::Vertex) => Language::Passthrough,
            "GLSL" if stage.is_some() => Language::Glsl,
            "WGSL" => Language::Wgsl,
            "SPIRV-ASM" => Language::Assembly,
            "SPIRV-HEX" => Language::Hex,
            "SPIRV-BIN" => Language::Binary,
            other @ ("HLSL" | "OPENCL-C") => return Err(input!("{other} shaders are not supported")),
            other => return Err(unexpected(other, "a format for this kind of shader")),
        };
        let target_env = self
            .words
            .accept("TARGET_ENV")
            .then(|| self.words.word("an environment")?.parse().map_err(|error| input!("{error}")))
            .transpose()?;
        let (text, first_line) = match language {
            Language::Passthrough => (Vec::new(), None),
            _ if self.words.accept("FILE") => (self.read_file()?, None),
            Language::Binary => return Err(input!("a SPIRV-BIN shader must come from a FILE")),
            _ => {
                let (text, line) = if self.words.accept("VIRTUAL_FILE") {
                    *self.files.find(self.words.word("a path")?.trim_matches('"'))?
                } else {
                    self.words.text_block()?
                };
                (text.into(), Some(line))
            }
        };
        self.shaders.add(name, self.script.shaders.len())?;
        self.script.shaders.push(Declaration {
            name: name.into(),
            line,
            first_line,
            stage,
            language,
            target_env,
            text,
        });
        Ok(())
    }
}

impl Declaration {
    pub fn is_wgsl(&self) -> bool {
        self.language == Language::Wgsl
    }

    pub fn compile(&self, host: &dyn Host) -> Result<Vec<u32>> {
        let failed = |error: &dyn std::fmt::Display| input!("in shader `{}`: {error}", self.name);
        let text = || shadewright_source::decode(&self.text);
        let from_bytes =
            |bytes: &[u8]| words_from_bytes(bytes).map(|words| words.into_owned()).map_err(|error| failed(&error));
        let words = match self.language {
            Language::Passthrough => return Ok(passthrough()),
            Language::Glsl | Language::Wgsl => {
                let source = Source {
                    name: &self.name,
                    text: &text(),
                    is_wgsl: self.is_wgsl(),
                    stage: self.stage,
                    target_env: self.target_env,
                };
                return host.compile(&source).map_err(Error::Input);
            }
            Language::Assembly => {
                let options = AssembleOptions {
                    target_env: self.target_env.or(Some(TargetEnv::VULKAN_1_0)),
                    ..AssembleOptions::default()
                };
                assemble(&text(), &options).map_err(|error| failed(&error))?
            }
            Language::Hex => {
                let byte = |word: &str| {
                    u8::from_str_radix(word.trim_start_matches("0x"), 16)
                        .map_err(|_| failed(&unexpected(word, "a byte in hexadecimal")))
                };
                from_bytes(&text().split_whitespace().map(byte).collect::<Result<Vec<u8>>>()?)?
            }
            Language::Binary => from_bytes(&self.text)?,
        };
        validate(&words).map_err(|error| failed(&error))?;
        Ok(words)
    }
}
