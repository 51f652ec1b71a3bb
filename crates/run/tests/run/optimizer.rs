//! The optimiser changes no result, whichever of its passes run. Each tool is the other's oracle here.

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_opt::{Options, Passes, optimize};
use shadewright_run::{Cpu, Device, Job, Shader};
use shadewright_spirv::{TargetEnv, Version};

use crate::programs::program;
use crate::{buffer, glsl, random, slot, words};

pub fn compiled(seed: u64) -> Vec<u32> {
    let debug_info = if seed.is_multiple_of(5) { DebugInfo::NonSemantic } else { DebugInfo::Names };
    glsl::compile(
        &program(seed),
        Stage::Compute,
        debug_info,
        if seed.is_multiple_of(2) { Version::V1_3 } else { Version::V1_5 },
    )
}

pub fn results(device: &mut dyn Device, module: &[u32]) -> Vec<u32> {
    shadewright_validate::validate(module, &shadewright_validate::Options::new(TargetEnv::UNIVERSAL)).unwrap();
    let mut job = Job::default();
    job.bind(slot(0), buffer(&[0; 128]), None);
    job.bind(slot(1), buffer(&random(1).map(|word| word >> 20).take(64).collect::<Vec<_>>()), None);
    assert_eq!(device.dispatch(&Shader::new(module, None, &[]).unwrap(), [1; 3], &mut job).unwrap(), []);
    words(&job.resources[0])
}

#[test]
fn passes_that_keep_meaning_keep_results_in_any_order() {
    let names = "merge-return wrap-opkill inline-entry-points-exhaustive loop-unroll ssa-rewrite graphics-robust-access \
        upgrade-memory-model eliminate-dead-members fix-func-call-param legalize-hlsl workaround-1209 canonicalize-ids \
        remove-duplicates trim-capabilities remove-unused-interface-variables O";
    let passes: Vec<shadewright_opt::Pass> = names.split_whitespace().map(|name| name.parse().unwrap()).collect();
    for seed in 0..30 {
        let sequence: Vec<_> =
            random(seed + 1).take(5).map(|word| passes[(word >> 8) as usize % passes.len()].clone()).collect();
        let (original, options) = (compiled(seed), Options { sequence, ..Options::default() });
        let changed = optimize(&original, &options).unwrap();
        assert_eq!(results(&mut Cpu::default(), &changed), results(&mut Cpu::default(), &original), "{options:?}");
    }
}

#[test]
fn random_programs_keep_their_results() {
    for (seed, bits) in (0..60).zip(random(7)) {
        let original = compiled(seed);
        let partly =
            optimize(&original, &Options { passes: Passes::from_bits_truncate(bits as u16), ..Options::default() })
                .unwrap();
        let expected = results(&mut Cpu::default(), &original);
        for module in [
            optimize(&original, &Options::performance()).unwrap(),
            optimize(&partly, &Options::size()).unwrap(),
            partly,
        ] {
            assert_eq!(results(&mut Cpu::default(), &module), expected, "seed {seed}");
        }
    }
}
