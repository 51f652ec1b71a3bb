//! What happens to every module after its front end: optimising, validating, and writing it as the target asks.

use shadewright_source::{Diagnostic, Sources};
use shadewright_spirv::TargetEnv;

use crate::{Artifact, CompileOptions, Optimization, Target};

/// A module as a front end leaves it.
#[cfg_attr(not(all(feature = "opt", feature = "validate")), allow(dead_code))]
pub(crate) struct Module {
    pub words: Vec<u32>,
    #[cfg(feature = "glsl")]
    pub stage: Option<crate::glsl::Stage>,
    /// The environment whose rules it should keep.
    pub env: TargetEnv,
    /// Whether we wrote every instruction, so that the optimiser need not check it first.
    pub is_trusted: bool,
    /// Whether it may be invalid, and must be refused then, even if no validation was asked for.
    pub is_suspect: bool,
}

impl Module {
    pub fn new(words: Vec<u32>, env: TargetEnv, is_trusted: bool) -> Self {
        Self {
            words,
            #[cfg(feature = "glsl")]
            stage: None,
            env,
            is_trusted,
            is_suspect: false,
        }
    }
}

#[cfg_attr(not(feature = "translate"), allow(unused_variables))]
pub(crate) fn finish(
    mut module: Module,
    target: &Target,
    options: &CompileOptions,
    sources: &Sources,
) -> Result<Artifact, Diagnostic> {
    if module.is_suspect && cfg!(feature = "validate") {
        validate(&module)?;
    }
    if options.optimization != Optimization::None {
        module.words = optimize(&module, options)?;
    }
    if options.validate {
        validate(&module)?;
    }
    let mut artifact = Artifact::default();
    if *target == Target::Listing {
        artifact.text = list(&module)?;
    }
    #[cfg(feature = "translate")]
    if target.is_translation() {
        let translation = crate::translate::finish(&module, target, options, sources)?;
        (artifact.text, artifact.translation) = (translation.text.clone(), Some(translation));
    }
    Ok(Artifact {
        #[cfg(feature = "glsl")]
        stage: module.stage,
        words: module.words,
        ..artifact
    })
}

#[cfg(feature = "opt")]
fn optimize(module: &Module, options: &CompileOptions) -> Result<Vec<u32>, Diagnostic> {
    use shadewright_opt::Options;
    let mut settings =
        if options.optimization == Optimization::Size { Options::size() } else { Options::performance() };
    settings.preserve_bindings = options.preserve_bindings;
    settings.strip_debug = options.strips_names();
    let run = if module.is_trusted { shadewright_opt::optimize_valid } else { shadewright_opt::optimize };
    run(&module.words, &settings)
        .map_err(|error| Diagnostic::error("optimize", format!("cannot optimise the module: {error}")))
}

#[cfg(not(feature = "opt"))]
fn optimize(_: &Module, _: &CompileOptions) -> Result<Vec<u32>, Diagnostic> {
    Err(not_built("opt"))
}

#[cfg(feature = "validate")]
fn validate(module: &Module) -> Result<(), Diagnostic> {
    validate_words(&module.words, module.env)
}

#[cfg(feature = "validate")]
pub(crate) fn validate_words(words: &[u32], env: TargetEnv) -> Result<(), Diagnostic> {
    let mut rules = shadewright_validate::Options::new(env);
    (rules.scalar_block_layout, rules.workgroup_scalar_block_layout) = (true, true);
    shadewright_validate::validate(words, &rules)
        .map_err(|error| Diagnostic::error("invalid-module", format!("the module is not valid: {error}")))
}

#[cfg(not(feature = "validate"))]
fn validate(_: &Module) -> Result<(), Diagnostic> {
    Err(not_built("validate"))
}

#[cfg(feature = "asm")]
fn list(module: &Module) -> Result<String, Diagnostic> {
    shadewright_asm::disassemble(&module.words, &Default::default())
        .map_err(|error| Diagnostic::error("invalid-module", format!("the module cannot be read: {error}")))
}

#[cfg(not(feature = "asm"))]
fn list(_: &Module) -> Result<String, Diagnostic> {
    Err(not_built("asm"))
}

#[cold]
pub(crate) fn not_built(feature: &str) -> Diagnostic {
    Diagnostic::error("not-built", format!("this build lacks the `{feature}` feature"))
}
