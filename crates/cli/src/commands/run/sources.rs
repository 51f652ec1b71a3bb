//! Getting a module from whatever a shader is written in.

use std::path::Path;

use anyhow::{Context, Result};
use shadewright::glsl::{IncludeRequest, Stage};
use shadewright::run::amber::Source;
use shadewright::spirv::TargetEnv;
use shadewright::{CompileOptions, Language, Prepared};

use crate::heap::Work;
use crate::report::{MessageFormat, to_stderr};
use crate::source_options::SourceOptions;
use crate::{files, report};

/// The shader that a file is, or that it compiles or assembles to. With `None`, its errors have been printed.
pub fn from_file(flags: &SourceOptions, path: &Path, constants: &[(String, String)]) -> Result<Option<Prepared>> {
    let outcome = flags.request(path, Work::Little, &flags.to_library())?.prepare(constants, &mut flags.includer());
    report::diagnostics(outcome.as_ref().map(|prepared| &prepared.output));
    Ok(outcome.ok())
}

/// The module for a shader inside a script, which has the last word on its stage and environment. Its includes
/// are looked for beside the script.
pub fn from_script(flags: &SourceOptions, script: &Path, source: &Source) -> Result<Vec<u32>> {
    let usual = flags.to_library();
    let options = CompileOptions {
        target_env: source.target_env.or(usual.target_env).or(Some(TargetEnv::VULKAN_1_1)),
        stage: source.stage.and_then(Stage::from_model),
        debug_info: true,
        ..usual
    };
    let language = if source.is_wgsl { Language::Wgsl } else { Language::Glsl };
    let (script, mut find) = (files::name_of(script), flags.includer());
    let includer = &mut |request: IncludeRequest| {
        find(IncludeRequest { includer: if request.depth == 1 { &script } else { request.includer }, ..request })
    };
    let compilation = shadewright::compile_with_includes(language, source.name, source.text, &options, includer);
    to_stderr(&MessageFormat::Human.render(&compilation.diagnostics, &compilation.sources));
    compilation.words.with_context(|| format!("`{}` does not compile", source.name))
}
