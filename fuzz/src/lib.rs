//! What the targets share. Every target also fails on a panic, a hang or runaway memory.

use shadewright::glsl::{self, DebugInfo, Included, Input};
use shadewright::opt::{Options, optimize};
use shadewright::spirv::{TargetEnv, Version, words_from_bytes};
use shadewright::validate;

pub fn verdict(words: &[u32]) -> Result<(), validate::Error> {
    validate::validate(
        words,
        &validate::Options { scalar_block_layout: true, ..validate::Options::new(TargetEnv::UNIVERSAL) },
    )
}

pub fn valid_module(bytes: &[u8]) -> Option<Vec<u32>> {
    words_from_bytes(bytes).ok().filter(|words| verdict(words).is_ok()).map(Into::into)
}

/// A module must be valid, and stay so when it is optimised.
pub fn check_module(words: &[u32], options: &Options) {
    verdict(words).unwrap_or_else(|error| panic!("the module is invalid: {error}"));
    let optimized = optimize(words, options).unwrap_or_else(|error| panic!("the optimiser refused: {error}"));
    verdict(&optimized).unwrap_or_else(|error| panic!("the optimised module is invalid: {error}"));
}

/// Runs `job` on a shader whose stage is in a `#pragma shader_stage`. Its length picks the options, and any file that
/// it includes is the shader itself.
pub fn with_glsl(text: &str, job: fn(&[Input], &glsl::Options, &mut glsl::Includer) -> glsl::Output) -> glsl::Output {
    let options = glsl::Options {
        spirv_version: [Version::V1_0, Version::V1_3, Version::V1_6][text.len() % 3],
        debug_info: [DebugInfo::Names, DebugInfo::Lines, DebugInfo::Names, DebugInfo::NonSemantic][text.len() % 4],
        ..glsl::Options::default()
    };
    let input = Input { name: "input.comp".into(), text: text.into(), stage: None };
    let output = job(&[input], &options, &mut |request| Ok(Included { name: request.name.into(), text: text.into() }));
    output.diagnostics.iter().take(3).for_each(|diagnostic| drop(diagnostic.render(&output.sources, false)));
    output
}
