//! Variants and reduction of SPIR-V.

#[path = "../../opt/tests/opt/glsl.rs"]
mod glsl;
#[path = "../../run/tests/run/programs.rs"]
mod programs;

use serde_json::json;
use shadewright_fuzz::{Code, Corpus, Log, ReduceOptions, Subject, reduce, transformations, undo};
use shadewright_glsl::{DebugInfo, Stage};
use shadewright_run::{Cpu, Resource};
use shadewright_spirv::{Module, Op, TargetEnv, Version};
use shadewright_validate::{Options, validate};

fn program(seed: u64) -> Code {
    Code::Spirv(glsl::compile(&programs::program(seed), Stage::Compute, DebugInfo::Names, Version::V1_3))
}

fn subject(code: Code) -> Subject {
    let job =
        json!({"$size": [5, 3], "$buffers": {"0:0": "00".repeat(512), "0:1": hex::encode(Vec::from_iter(0..=255))}});
    Subject::new("module", code, Some(&job)).unwrap()
}

fn words(code: &Code) -> &[u32] {
    let Code::Spirv(words) = code else { unreachable!() };
    words
}

fn results(subject: &Subject, code: &Code) -> Vec<Resource> {
    validate(words(code), &Options::new(TargetEnv::VULKAN_1_1)).unwrap();
    let (resources, reports) = subject.setup.run(&mut Cpu::default(), words(code)).unwrap();
    assert_eq!(reports, []);
    resources
}

fn count(code: &Code, op: Op) -> usize {
    Module::new(words(code)).unwrap().instructions().filter(|instruction| instruction.op() == op).count()
}

fn keeping(code: &Code, preserve_semantics: bool, is_interesting: impl Fn(&Code) -> bool) -> Code {
    let options = ReduceOptions { preserve_semantics, batch: 3 };
    reduce(code, &options, &mut |batch| batch.iter().position(&is_interesting)).unwrap()
}

#[test]
fn variants_compute_the_same_and_so_does_any_part_of_a_log() {
    let fragment = "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
        void main() { vec2 p = uv; for (int i = 0; i < 3; i++) p = p * p + 0.1; color = vec4(p, dFdx(p.x), 1); }";
    let fragment = Code::Spirv(glsl::compile(fragment, Stage::Fragment, DebugInfo::NonSemantic, Version::V1_3));
    let subjects: Vec<_> = (0..12).map(program).chain(vec![fragment; 8]).map(subject).collect();
    let mut unseen = transformations(&subjects[0].code);
    for (seed, subject) in (0..).zip(&subjects) {
        let (variant, expected) = (Corpus::new(&subjects).variant(seed).unwrap(), results(subject, &subject.code));
        assert!(variant.code != subject.code && results(subject, &variant.code) == expected, "seed {seed}");
        assert_eq!(Log::from_json(&variant.log.to_json(), &variant.code).unwrap(), variant.log);
        let mut parts = 0..6;
        undo(&variant.log, 1, &mut |part| {
            assert!(parts.next().is_none() || results(subject, &part[0]) == expected, "seed {seed}");
            parts.is_empty().then_some(0)
        });
        unseen.retain(|name| !variant.log.names().contains(name));
    }
    assert!(unseen.is_empty(), "{unseen:?}");
}

#[test]
fn a_module_is_reduced_to_what_makes_it_interesting() {
    let original = (0..).map(program).find(|code| count(code, Op::UDiv) > 0 && count(code, Op::LoopMerge) > 2).unwrap();
    let reduced = keeping(&original, false, |code| {
        validate(words(code), &Options::new(TargetEnv::VULKAN_1_1)).unwrap();
        count(code, Op::UDiv) > 0 && count(code, Op::LoopMerge) > 0
    });
    assert_eq!(
        [Op::UDiv, Op::LoopMerge, Op::Function, Op::Variable, Op::Store].map(|op| count(&reduced, op)),
        [1, 1, 1, 0, 0]
    );
    assert!(words(&reduced).len() < 80, "{}", reduced.listing());
}

#[test]
fn a_module_that_is_not_for_vulkan_is_reduced_too() {
    let kernel = "OpCapability Kernel OpCapability Addresses OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main \"main\" %void = OpTypeVoid %int = OpTypeInt 32 0 %fn = OpTypeFunction %void %int
        %main = OpFunction %void None %fn %n = OpFunctionParameter %int %entry = OpLabel
        %sum = OpIAdd %int %n %n %product = OpIMul %int %sum %n OpReturn OpFunctionEnd";
    let kernel = Code::Spirv(shadewright_asm::assemble(kernel, &Default::default()).unwrap());
    let reduced = keeping(&kernel, false, |code| count(code, Op::IMul) > 0);
    assert_eq!([Op::IAdd, Op::IMul].map(|op| count(&reduced, op)), [0, 1]);
}

#[test]
fn reduction_can_keep_the_meaning() {
    let original = subject(program(3));
    let reduced = keeping(&original.code, true, |_| true);
    assert!(words(&reduced).len() < words(&original.code).len());
    assert!(results(&original, &reduced) == results(&original, &original.code));
}
