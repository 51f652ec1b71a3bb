//! Variants and reduction of SPIR-V.

#[path = "../../opt/tests/opt/glsl.rs"]
mod glsl;
#[path = "../../run/tests/run/programs.rs"]
mod programs;

use shadewright_fuzz::spirv::{Edit, ReduceOptions, Transformation, apply, plan, reduce};
use shadewright_glsl::{DebugInfo, Stage};
use shadewright_run::{Cpu, Device, Format, Image, Job, Resource, Shader, Slot};
use shadewright_spirv::{Module, Op, TargetEnv, Version};
use shadewright_validate::{Options, validate};

fn program(seed: u64) -> Vec<u32> {
    glsl::compile(&programs::program(seed), Stage::Compute, DebugInfo::Names, Version::V1_3)
}

fn options(preserve_semantics: bool) -> ReduceOptions {
    ReduceOptions { validation: Options::new(TargetEnv::VULKAN_1_1), preserve_semantics, batch: 3 }
}

fn results(words: &[u32]) -> Job {
    validate(words, &Options::new(TargetEnv::VULKAN_1_1)).unwrap();
    let (shader, mut job) = (Shader::new(words, None, &[]).unwrap(), Job::default());
    job.bind(Slot { set: 0, binding: 0 }, Resource::buffer([0; 512]), None);
    job.bind(Slot { set: 0, binding: 1 }, Resource::buffer((0..=255).collect::<Vec<u8>>()), None);
    job.resources.push(Resource::blank(Image::new(Format::from_name("R8G8B8A8_UNORM").unwrap(), 5, 3)).unwrap());
    let reports = match shader.stage {
        shadewright_spirv::ExecutionModel::Fragment => Cpu::default().render(&shader, 2, &mut job),
        _ => Cpu::default().dispatch(&shader, [1; 3], &mut job),
    };
    assert_eq!(reports.unwrap(), []);
    job
}

fn count(words: &[u32], op: Op) -> usize {
    Module::new(words).unwrap().instructions().filter(|instruction| instruction.op() == op).count()
}

#[test]
fn variants_compute_the_same_and_so_does_any_part_of_a_log() {
    let fragment = "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
        void main() { vec2 p = uv; for (int i = 0; i < 3; i++) p = p * p + 0.1; color = vec4(p, dFdx(p.x), 1); }";
    let originals =
        (0..12)
            .map(program)
            .chain(vec![glsl::compile(fragment, Stage::Fragment, DebugInfo::NonSemantic, Version::V1_3); 8]);
    let mut seen = Vec::new();
    for (seed, original) in (0..).zip(originals) {
        let (edits, expected) = (plan(&original, seed).unwrap(), results(&original));
        let every_other: Vec<Edit> = edits.iter().step_by(2).map(|edit| edit.to_string().parse().unwrap()).collect();
        for log in [&edits, &every_other] {
            let variant = apply(&original, log).unwrap();
            assert!(variant != apply(&original, &[]).unwrap(), "seed {seed}");
            assert!(results(&variant) == expected, "seed {seed}");
        }
        seen.extend(edits.iter().map(|edit| edit.transformation));
    }
    assert!(Transformation::ALL.iter().all(|transformation| seen.contains(transformation)));
}

#[test]
fn a_module_is_reduced_to_what_makes_it_interesting() {
    let original =
        (0..).map(program).find(|words| count(words, Op::UDiv) > 0 && count(words, Op::LoopMerge) > 2).unwrap();
    let is_interesting = |words: &Vec<u32>| {
        validate(words, &options(false).validation).unwrap();
        count(words, Op::UDiv) > 0 && count(words, Op::LoopMerge) > 0
    };
    let reduced = reduce(&original, &options(false), &mut |batch| batch.iter().position(is_interesting));
    assert_eq!(
        [Op::UDiv, Op::LoopMerge, Op::Function, Op::Variable, Op::Store].map(|op| count(&reduced, op)),
        [1, 1, 1, 0, 0]
    );
    assert!(reduced.len() < 80, "{} words", reduced.len());
}

#[test]
fn reduction_can_keep_the_meaning() {
    let original = program(3);
    let reduced = reduce(&original, &options(true), &mut |_| Some(0));
    assert!(reduced.len() < original.len());
    assert!(results(&reduced) == results(&original));
}
