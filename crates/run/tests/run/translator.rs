//! A shader that is written as GLSL and compiled again gives the same results.

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_ir::Module;
use shadewright_run::Cpu;
use shadewright_spirv::Version;
use shadewright_to_glsl::{Options, translate};

use crate::glsl;
use crate::optimizer::{compiled, results};

#[test]
fn random_programs_keep_their_results_as_glsl() {
    let vulkan = Options { vulkan: true, ..Options::default() };
    for seed in 0..40 {
        let plain = compiled(seed);
        let expected = results(&mut Cpu::default(), &plain);
        for module in [shadewright_opt::optimize(&plain, &shadewright_opt::Options::performance()).unwrap(), plain] {
            let text = translate(Module::read(&module).unwrap(), 0, &vulkan).unwrap().text;
            let again = glsl::compile(&text, Stage::Compute, DebugInfo::Names, Version::V1_5);
            assert_eq!(results(&mut Cpu::default(), &again), expected, "seed {seed}:\n{text}");
        }
    }
}
