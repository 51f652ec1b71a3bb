//! Getting a valid module from whatever a shader is written in.

use std::path::Path;

use anyhow::{Context, Result};
use shadewright::run::amber::Source;
use shadewright::spirv::{MAGIC, TargetEnv, words_from_bytes};
use shadewright::{CompileOptions, Language, asm, validate};

use crate::files;
use crate::report::{MessageFormat, to_stderr};

#[derive(clap::Args)]
#[group(id = "source")]
pub struct Args {
    /// The entry point, if there are several
    #[arg(long, value_name = "NAME")]
    pub entry_point: Option<String>,
    /// The environment to compile for [default: vulkan1.1]
    #[arg(long, value_name = "ENV")]
    target_env: Option<TargetEnv>,
}

impl Args {
    pub fn module(&self, path: &Path) -> Result<Vec<u32>> {
        let (bytes, name) = (files::read(path)?, path.display().to_string());
        let extension = path.extension().unwrap_or_default();
        let is_binary = extension == "spv"
            || [MAGIC.to_le_bytes(), MAGIC.to_be_bytes()].iter().any(|magic| bytes.starts_with(magic));
        let text = || shadewright::source::decode(&bytes);
        let words: Result<Vec<u32>> = if is_binary {
            words_from_bytes(&bytes).map(Into::into).map_err(Into::into)
        } else if extension == "spvasm" {
            asm::assemble(&text(), &asm::AssembleOptions { target_env: self.target_env, ..Default::default() })
                .map_err(Into::into)
        } else {
            return self.compile(&Source {
                name: &name,
                text: &text(),
                is_wgsl: extension == "wgsl",
                stage: None,
                target_env: None,
            });
        };
        let options = validate::Options { skip_block_layout: true, ..validate::Options::new(TargetEnv::UNIVERSAL) };
        words.and_then(|words| Ok(validate::validate(&words, &options).map(|()| words)?)).context(name)
    }

    /// Prints the diagnostics. Lines are recorded, for the reports.
    pub fn compile(&self, source: &Source) -> Result<Vec<u32>> {
        let options = CompileOptions {
            target_env: source.target_env.or(self.target_env).or(Some(TargetEnv::VULKAN_1_1)),
            debug_info: true,
            ..CompileOptions::default()
        };
        let result = shadewright::compile(
            if source.is_wgsl { Language::Wgsl } else { Language::Glsl },
            source.name,
            source.text,
            &options,
        );
        to_stderr(&MessageFormat::Human.render(&result.diagnostics, &result.sources));
        result.words.with_context(|| format!("`{}` does not compile", source.name))
    }
}
