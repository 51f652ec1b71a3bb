//! GLSL inputs: which stage each is, and which options apply.

use std::sync::Arc;

use shadewright_glsl::{self as glsl, Stage};
use shadewright_source::{Severity, Sources, Span};

use super::*;
use crate::{DefaultStage, Language, Optimization};

pub(super) fn read(
    inputs: &[Input],
    target: &Target,
    options: &CompileOptions,
    includer: &mut Includer,
    output: &mut Output,
) -> Vec<Module> {
    let (settings, mut staged) = (settings(options), Vec::new());
    for input in inputs {
        let Code::Glsl(text) = &input.code else { continue };
        // Only a few predefined macros depend on the stage, so preprocessing can do without one.
        let anything = (*target == Target::Preprocessed).then_some(Stage::Vertex);
        match input.choose_stage(options.stage, &settings, includer).or(anything) {
            None => {
                let error = unknown_stage(input, text, &mut output.sources);
                output.diagnostics.push(error);
            }
            stage => staged.push(glsl::Input { name: input.name.clone(), text: text.clone(), stage }),
        }
    }
    if !output.succeeded() {
        return Vec::new();
    }
    let job = if *target == Target::Preprocessed { glsl::preprocess } else { glsl::compile };
    let glsl::Output { mut modules, texts, mut diagnostics, sources, .. } = job(&staged, &settings, includer);
    if settings.beyond_vulkan {
        // shaderc, which always allows `#include`, reads the pragmas unless it is given the stage. glslang never does.
        let reads_pragmas = settings.always_include && inputs.iter().all(|it| it.stage.or(options.stage).is_none());
        diagnostics.retain(|it| it.code != "stage" || reads_pragmas);
        for fault in diagnostics.iter_mut().filter(|it| it.code == "stage") {
            fault.severity = Severity::Error;
            modules.clear();
        }
    }
    let artifact = |(input, text): (glsl::Input, _)| Artifact { stage: input.stage, text, ..Artifact::default() };
    *output = Output { artifacts: staged.into_iter().zip(texts).map(artifact).collect(), diagnostics, sources };
    let module = |it: glsl::Module| Module {
        stage: Some(it.stage),
        is_suspect: match settings.beyond_vulkan {
            true => {
                it.is_beyond_vulkan && options.optimization != Optimization::None && !options.optimize_beyond_vulkan
            }
            false => it.has_intrinsics,
        },
        ..Module::new(it.words, options.target(Language::Glsl), !it.has_intrinsics)
    };
    modules.into_iter().map(module).collect()
}

pub(super) fn analyse(input: &Input, text: &Arc<str>, options: &CompileOptions, includer: &mut Includer) -> Analysis {
    let settings = settings(options);
    let stage = input.choose_stage(options.stage, &settings, includer);
    glsl::analyse(&glsl::Input { name: input.name.clone(), text: text.clone(), stage }, &settings, includer)
}

#[cold]
fn unknown_stage(input: &Input, text: &str, sources: &mut Sources) -> Diagnostic {
    let start = match sources.add(&*input.name, text) {
        Ok(file) => sources[file].start,
        Err(too_large) => return too_large,
    };
    let by_name = "end the name with .vert, .frag, .comp or the like, ";
    let by_name = if input.default_stage == DefaultStage::FromName { by_name } else { "" };
    Diagnostic::error("stage", format!("cannot tell the stage of '{}'", input.name))
        .at(Span::new(start, start))
        .help(format!("{by_name}add `#pragma shader_stage(...)`, or give the stage"))
}

/// GLSL's own options, overruled by those that all languages share.
fn settings(options: &CompileOptions) -> glsl::Options {
    let (target, mut settings) = (options.target(Language::Glsl), options.glsl.clone());
    settings.spirv_version = target.spirv_version();
    settings.check_only |= options.check_only;
    settings.lint |= options.lint;
    settings.entry_point = options.entry_point.clone().or(settings.entry_point);
    if target.is_opengl() && settings.client != glsl::Client::None {
        settings.client = glsl::Client::OpenGl;
    }
    if options.debug_info {
        settings.debug_info = settings.debug_info.max(glsl::DebugInfo::Lines);
    } else if options.strips_names() {
        settings.debug_info = glsl::DebugInfo::Stripped;
    }
    settings
}
