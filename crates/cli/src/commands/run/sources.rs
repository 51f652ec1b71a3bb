//! Getting a module from whatever a shader is written in.

use std::path::Path;

use anyhow::{Context, Result};
use shadewright::glsl::Stage;
use shadewright::run::amber::Source;
use shadewright::spirv::{TargetEnv, words_from_bytes};
use shadewright::{Compilation, CompileOptions, Language, asm};

use crate::files;
use crate::report::{MessageFormat, to_stderr};
use crate::source_options::{SourceOptions, is_module};

/// The module that a file is, or that it compiles or assembles to.
pub fn from_file(flags: &SourceOptions, path: &Path) -> Result<Vec<u32>> {
    let (bytes, name) = (files::read(path)?, path.display().to_string());
    let words: Result<Vec<u32>> = if is_module(path, &bytes) {
        words_from_bytes(&bytes).map(Into::into).map_err(Into::into)
    } else if files::has_suffix(path, "spvasm") {
        let options = asm::AssembleOptions { target_env: flags.target_env, ..Default::default() };
        asm::assemble(&shadewright::source::decode(&bytes), &options).map_err(Into::into)
    } else {
        return announce(&name, flags.compile(path, &bytes, &options(flags)));
    };
    words.context(name)
}

/// The module for a shader inside a script, which has the last word on its stage and environment.
pub fn from_script(flags: &SourceOptions, source: &Source) -> Result<Vec<u32>> {
    let usual = options(flags);
    let options = CompileOptions {
        target_env: source.target_env.or(usual.target_env),
        stage: source.stage.and_then(Stage::from_model),
        ..usual
    };
    let language = if source.is_wgsl { Language::Wgsl } else { Language::Glsl };
    announce(source.name, shadewright::compile(language, source.name, source.text, &options))
}

/// Lines are recorded for the reports, and subgroups work unless an older environment is asked for.
fn options(flags: &SourceOptions) -> CompileOptions {
    let target_env = flags.target_env.or(Some(TargetEnv::VULKAN_1_1));
    CompileOptions { target_env, debug_info: true, ..flags.to_library() }
}

fn announce(name: &str, compilation: Compilation) -> Result<Vec<u32>> {
    to_stderr(&MessageFormat::Human.render(&compilation.diagnostics, &compilation.sources));
    compilation.words.with_context(|| format!("`{name}` does not compile"))
}
