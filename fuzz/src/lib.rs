//! What the targets share. Every target also fails on a panic, a hang or runaway memory.

mod back_ends;
mod findings;
pub mod mutate;

pub use back_ends::{compile_again, is_module, translate_shader};
pub use findings::record;
use shadewright::glsl::{self, Client, DebugInfo, Included, Input, RelaxedRules};
use shadewright::opt::{Options, optimize};
use shadewright::spirv::{TargetEnv, words_from_bytes};
use shadewright::validate;

/// Declares a target that takes text, which is mutated by its words and phrases.
#[macro_export]
macro_rules! text_target {
    ($job:expr) => {
        libfuzzer_sys::fuzz_target!(|text: &str| $crate::record(text, $job));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate::text(data, size, most, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|left: &[u8], right: &[u8], out: &mut [u8], seed: u32| {
            $crate::mutate::cross_texts(left, right, out, seed)
        });
    };
}

/// Declares a target that takes SPIR-V, which is mutated by its instructions and operands.
#[macro_export]
macro_rules! module_target {
    ($job:expr) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $crate::record(bytes, $job));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate::module(data, size, most, seed)
        });
    };
}

/// Declares a target that takes any bytes.
#[macro_export]
macro_rules! bytes_target {
    ($job:expr) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $crate::record(bytes, $job));
    };
}

fn verdict(words: &[u32], env: TargetEnv) -> Result<(), validate::Error> {
    let options = validate::Options {
        scalar_block_layout: true,
        workgroup_scalar_block_layout: true,
        ..validate::Options::new(env)
    };
    validate::validate(words, &options)
}

pub fn valid_module(bytes: &[u8]) -> Option<Vec<u32>> {
    words_from_bytes(bytes).ok().filter(|words| verdict(words, TargetEnv::UNIVERSAL).is_ok()).map(Into::into)
}

/// A module must be valid, and stay so when it is optimised.
pub fn check_module(words: &[u32], env: TargetEnv, options: &Options) {
    verdict(words, env).unwrap_or_else(|error| panic!("the module is invalid: {error}"));
    let optimized = optimize(words, options).unwrap_or_else(|error| panic!("the optimiser refused: {error}"));
    verdict(&optimized, env).unwrap_or_else(|error| panic!("the optimised module is invalid: {error}"));
}

/// The options that a shader asks for with glslang's flags on a line of its own, such as `// -R -g`.
pub fn glsl_options(text: &str) -> (glsl::Options, TargetEnv) {
    let flags = text.lines().find(|line| line.starts_with("// -")).unwrap_or_default();
    let has = |flag| flags.split(' ').any(|word| word == flag);
    let envs = [("-G", TargetEnv::OPENGL_4_5), ("-V10", TargetEnv::VULKAN_1_0), ("-V11", TargetEnv::VULKAN_1_1)];
    let env = envs.iter().find(|it| has(it.0)).map_or(TargetEnv::VULKAN_1_3, |it| it.1);
    let levels = [("-g", DebugInfo::Lines), ("-gVS", DebugInfo::NonSemanticWithSource)];
    let options = glsl::Options {
        client: if env.is_opengl() { Client::OpenGl } else { Client::Vulkan },
        spirv_version: env.spirv_version(),
        debug_info: levels.iter().find(|it| has(it.0)).map_or(DebugInfo::Names, |it| it.1),
        relaxed_rules: has("-R").then(RelaxedRules::default),
        auto_locations: has("--aml"),
        auto_bindings: has("--amb"),
        keep_uncalled: has("--ku"),
        ..glsl::Options::default()
    };
    (options, env)
}

/// Runs `job` on shaders, each of which names its stage with `#pragma shader_stage`. A line `//--` starts the next one.
/// Any file that they include is the whole text.
pub fn with_glsl(text: &str, job: fn(&[Input], &glsl::Options, &mut glsl::Includer) -> glsl::Output) -> glsl::Output {
    let input = |text: &str| Input { name: "input.comp".into(), text: text.into(), stage: None };
    let inputs: Vec<_> = text.split("\n//--\n").map(input).collect();
    let include = &mut |request: glsl::IncludeRequest| Ok(Included { name: request.name.into(), text: text.into() });
    let output = job(&inputs, &glsl_options(text).0, include);
    output.diagnostics.iter().take(1).for_each(|diagnostic| drop(diagnostic.render(&output.sources, false)));
    output
}
