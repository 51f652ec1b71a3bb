//! Getting a module from whatever a shader is written in.

use std::path::Path;

use anyhow::{Context, Result};
use shadewright::glsl::{IncludeRequest, Stage};
use shadewright::run::Shader;
use shadewright::run::amber::Source;
use shadewright::spirv::{TargetEnv, words_from_bytes};
use shadewright::{Compilation, CompileOptions, Language, asm};

use super::shadertoy;
use crate::files;
use crate::report::{MessageFormat, to_stderr};
use crate::source_options::{SourceOptions, is_module, override_number};

/// The shader that a file is, or that it compiles or assembles to, with its specialization constants set; and
/// whether it is one of Shadertoy's.
pub fn from_file(flags: &SourceOptions, path: &Path, constants: &[(String, String)]) -> Result<(Shader, bool)> {
    let (bytes, name) = (files::read(path)?, path.display().to_string());
    let mut is_shadertoy = false;
    let (words, constants) = if is_module(path, &bytes) {
        (words_from_bytes(&bytes).with_context(|| name.clone())?.into(), constants)
    } else if files::has_suffix(path, "spvasm") {
        let options = asm::AssembleOptions { target_env: flags.target_env, ..Default::default() };
        (asm::assemble(&shadewright::source::decode(&bytes), &options).with_context(|| name.clone())?, constants)
    } else if flags.language_of(path) == Language::Wgsl {
        // Only the compiler knows the errors that an override's value can cause, so it gets the values.
        let number = |(key, text): &(String, String)| {
            Ok((key.clone(), override_number(text).with_context(|| format!("`{text}` is not a value for `{key}`"))?))
        };
        let pipeline_constants = Some(constants.iter().map(number).collect::<Result<_>>()?);
        let options = CompileOptions { pipeline_constants, ..options(flags) };
        (announce(&name, flags.compile(path, &bytes, &options))?, &[][..])
    } else {
        let (mut text, mut options) = (shadewright::source::decode(&bytes), options(flags));
        is_shadertoy = shadertoy::is_one(&text);
        if is_shadertoy {
            text = shadertoy::complete(&text, &mut options).into();
        }
        (announce(&name, flags.compile(path, text.as_bytes(), &options))?, constants)
    };
    Ok((Shader::new(&words, flags.entry_point.as_deref(), constants).context(name)?, is_shadertoy))
}

/// The module for a shader inside a script, which has the last word on its stage and environment. Its includes
/// are looked for beside the script.
pub fn from_script(flags: &SourceOptions, script: &Path, source: &Source) -> Result<Vec<u32>> {
    let usual = options(flags);
    let options = CompileOptions {
        target_env: source.target_env.or(usual.target_env),
        stage: source.stage.and_then(Stage::from_model),
        ..usual
    };
    let language = if source.is_wgsl { Language::Wgsl } else { Language::Glsl };
    let (script, mut find) = (files::name_of(script), flags.includer());
    let includer = &mut |request: IncludeRequest| {
        find(IncludeRequest { includer: if request.depth == 1 { &script } else { request.includer }, ..request })
    };
    announce(source.name, shadewright::compile_with_includes(language, source.name, source.text, &options, includer))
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
