//! Hands inputs to the front end for their language.

#[cfg(feature = "glsl")]
mod glsl;

use std::marker::PhantomData;

use shadewright_source::Diagnostic;
use shadewright_spirv::TargetEnv;

use crate::steps::{Module, not_built};
use crate::{Artifact, Code, CompileOptions, Input, Output, Target};

/// Where included files come from. Only GLSL has any, so without that feature this is empty.
pub(crate) struct Includes<'a, 'f> {
    #[cfg(feature = "glsl")]
    includer: Option<&'a mut crate::glsl::Includer<'f>>,
    lifetimes: PhantomData<&'a mut &'f ()>,
}

impl<'a, 'f> Includes<'a, 'f> {
    pub const NONE: Self = Self {
        #[cfg(feature = "glsl")]
        includer: None,
        lifetimes: PhantomData,
    };

    #[cfg(feature = "glsl")]
    pub fn through(includer: &'a mut crate::glsl::Includer<'f>) -> Self {
        Self { includer: Some(includer), lifetimes: PhantomData }
    }
}

/// The modules of the inputs. Diagnostics, sources and preprocessed text go to `output`.
#[cfg_attr(not(feature = "glsl"), allow(unused_variables))]
pub(crate) fn read(
    inputs: &[Input],
    target: &Target,
    options: &CompileOptions,
    includes: Includes,
    output: &mut Output,
) -> Vec<Module> {
    let refusal = |message: String| Err(Diagnostic::error("request", message));
    let modules = match inputs.iter().find(|input| !matches!(input.code, Code::Glsl(_))) {
        None if inputs.is_empty() => refusal("the request has no input".to_owned()),
        #[cfg(feature = "glsl")]
        None => {
            let mut no_includes = |_: crate::glsl::IncludeRequest| Err("no includer was given".to_owned());
            let includer: &mut crate::glsl::Includer = match includes.includer {
                Some(includer) => includer,
                None => &mut no_includes,
            };
            Ok(glsl::read(inputs, target, options, includer, output))
        }
        #[cfg(not(feature = "glsl"))]
        None => Err(not_built("glsl")),
        Some(other) if inputs.len() > 1 => refusal(format!("only GLSL can be linked, and '{}' is not", other.name)),
        Some(only) if *target == Target::Preprocessed => copy_text(only, output).map(|()| Vec::new()),
        Some(only) => read_alone(only, options, output).map(Vec::from_iter),
    };
    modules.map_err(|error| output.diagnostics.push(error)).unwrap_or_default()
}

/// Only GLSL has a preprocessor, so any other text is as it was.
fn copy_text(input: &Input, output: &mut Output) -> Result<(), Diagnostic> {
    let (Code::Wgsl(text) | Code::Assembly(text)) = &input.code else {
        return Err(Diagnostic::error("request", format!("'{}' is not text, and cannot be preprocessed", input.name)));
    };
    output.sources.add(&*input.name, text.clone())?;
    output.artifacts.push(Artifact { text: text.to_string(), ..Artifact::default() });
    Ok(())
}

#[cfg_attr(not(any(feature = "asm", feature = "wgsl")), allow(unused_variables))]
fn read_alone(input: &Input, options: &CompileOptions, output: &mut Output) -> Result<Option<Module>, Diagnostic> {
    // Nothing says which client an existing module is for, unless the caller does.
    let foreign = |words| Some(Module::new(words, options.target_or(TargetEnv::UNIVERSAL), false));
    match &input.code {
        #[cfg(feature = "wgsl")]
        Code::Wgsl(text) => {
            let file = output.sources.add(&*input.name, text.clone())?;
            let words = crate::wgsl::compile(&output.sources, file, options, &mut output.diagnostics);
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
