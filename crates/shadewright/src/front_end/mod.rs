//! Hands inputs to the front end for their language.

#[cfg(feature = "glsl")]
mod glsl;

use shadewright_source::analysis::Analysis;
use shadewright_source::{Diagnostic, Includer};
use shadewright_spirv::TargetEnv;

use crate::steps::{Module, not_built};
use crate::{Artifact, Code, CompileOptions, Input, Output, Target};

/// The modules of the inputs. Diagnostics, sources and preprocessed text go to `output`.
pub(crate) fn read(
    inputs: &[Input],
    target: &Target,
    options: &CompileOptions,
    includer: &mut Includer,
    output: &mut Output,
) -> Vec<Module> {
    let refusal = |message: String| Err(Diagnostic::error("request", message));
    let modules = match inputs.iter().find(|input| !matches!(input.code, Code::Glsl(_))) {
        None if inputs.is_empty() => refusal("the request has no input".to_owned()),
        #[cfg(feature = "glsl")]
        None => Ok(glsl::read(inputs, target, options, includer, output)),
        #[cfg(not(feature = "glsl"))]
        None => Err(not_built("glsl")),
        Some(other) if inputs.len() > 1 => refusal(format!("only GLSL can be linked, and '{}' is not", other.name)),
        Some(only) if *target == Target::Preprocessed => {
            preprocess_alone(only, options, includer, output).map(|()| Vec::new())
        }
        Some(only) => read_alone(only, target, options, includer, output).map(Vec::from_iter),
    };
    modules.map_err(|error| output.diagnostics.push(error)).unwrap_or_default()
}

#[cfg_attr(not(any(feature = "glsl", feature = "wgsl")), allow(unused_variables))]
pub(crate) fn analyse(input: &Input, options: &CompileOptions, includer: &mut Includer) -> Option<Analysis> {
    match &input.code {
        #[cfg(feature = "glsl")]
        Code::Glsl(text) => Some(glsl::analyse(input, text, options, includer)),
        #[cfg(feature = "wgsl")]
        Code::Wgsl(text) => crate::wgsl::analyse(&input.name, text, options, includer),
        _ => None,
    }
}

/// WESL is linked to one WGSL module. Any other text is as it was.
#[cfg_attr(not(feature = "wgsl"), allow(unused_variables))]
fn preprocess_alone(
    input: &Input,
    options: &CompileOptions,
    includer: &mut Includer,
    output: &mut Output,
) -> Result<(), Diagnostic> {
    let (Code::Wgsl(text) | Code::Assembly(text)) = &input.code else {
        return Err(Diagnostic::error("request", format!("'{}' is not text, and cannot be preprocessed", input.name)));
    };
    let file = output.sources.add(&*input.name, text.clone())?;
    #[cfg(feature = "wgsl")]
    if matches!(input.code, Code::Wgsl(_)) && crate::wgsl::is_wesl(&input.name, options) {
        let linked =
            crate::wgsl::wesl::link(&mut output.sources, file, &options.wesl, includer, &mut output.diagnostics);
        output.artifacts.extend(linked.map(|it| Artifact { text: it.text().to_owned(), ..Artifact::default() }));
        return Ok(());
    }
    output.artifacts.push(Artifact { text: text.to_string(), ..Artifact::default() });
    Ok(())
}

#[cfg_attr(not(feature = "wgsl"), allow(unused_variables))]
fn read_alone(
    input: &Input,
    target: &Target,
    options: &CompileOptions,
    includer: &mut Includer,
    output: &mut Output,
) -> Result<Option<Module>, Diagnostic> {
    // Nothing says which client an existing module is for, unless the caller does.
    let foreign = |words| Some(Module::new(words, options.target_or(TargetEnv::UNIVERSAL), false));
    match &input.code {
        #[cfg(feature = "wgsl")]
        Code::Wgsl(text) => {
            let file = output.sources.add(&*input.name, text.clone())?;
            let words =
                crate::wgsl::compile(&mut output.sources, file, target, options, includer, &mut output.diagnostics);
            Ok(words.map(|words| Module::new(words, options.target(crate::Language::Wgsl), true)))
        }
        #[cfg(feature = "asm")]
        Code::Assembly(text) => {
            output.sources.add(&*input.name, text.clone())?;
            let is_given = options.target_env.is_some() || options.spirv_version.is_some();
            let target_env = is_given.then(|| options.target_or(TargetEnv::UNIVERSAL));
            crate::asm::assemble(text, &crate::asm::AssembleOptions { target_env, ..Default::default() }).map(foreign)
        }
        Code::Spirv(words) => Ok(foreign(words.clone())),
        other => Err(not_built(if matches!(other, Code::Wgsl(_)) { "wgsl" } else { "asm" })),
    }
}
