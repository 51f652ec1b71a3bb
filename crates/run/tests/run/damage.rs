//! Any words get a result or an error from the optimiser, the linker and the CPU.

use shadewright_opt::{LinkOptions, Options, link, optimize};
use shadewright_run::{Cpu, Device, Job, Resource, Shader};
use shadewright_spirv::Module;

use crate::optimizer::compiled;
use crate::{random, slot};

/// `words` with one instruction changed: its opcode to a near one, or an operand to another's or to an extreme.
fn damaged(words: &[u32], starts: &[usize], below: &mut impl FnMut(usize) -> usize) -> Vec<u32> {
    let victim = below(starts.len() - 1);
    let (start, length) = (starts[victim], starts[victim + 1] - starts[victim]);
    let (mut words, at) = (words.to_vec(), start + below(length));
    words[at] = match below(4) {
        _ if at == start => words[at] + below(9) as u32 - 4,
        0 => [0, 1, 2, 5, 64, 1 << 31, u32::MAX][below(7)],
        1 => below(words[3] as usize) as u32,
        _ => words[(at + below(60)).saturating_sub(40).min(words.len() - 1)],
    };
    words
}

#[test]
fn a_damaged_module_causes_no_panic() {
    let (mut refused, mut taken) = (0, 0);
    for seed in 0..4 {
        let (mut words, mut stream) = (compiled(seed), random(seed));
        let mut below = |count: usize| stream.next().unwrap() as usize % count;
        let starts: Vec<usize> = Module::new(&words).unwrap().instructions().map(|it| it.offset()).collect();
        for _ in 0..60 {
            let next = damaged(&words, &starts, &mut below);
            let optimized = optimize(&next, &Options::performance());
            assert!(link(&[&next], &LinkOptions::default()).is_err() || optimized.is_ok());
            if let Ok(shader) = Shader::new(&next, None, &[]) {
                let mut job = Job::default();
                (0..2).for_each(|binding| _ = job.bind(slot(binding), Resource::buffer([3; 512]), None));
                _ = Cpu { max_steps: 2000, ..Cpu::default() }.dispatch(&shader, [1; 3], &mut job);
            }
            // Damage that is let through builds up.
            match optimized {
                Ok(_) => (words, taken) = (next, taken + 1),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 100 && taken > 10, "{refused} refused and {taken} taken");
}

#[test]
fn an_invocation_cannot_have_an_array_of_unknown_length() {
    let listing = r#"OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" %list
        OpExecutionMode %main LocalSize 1 1 1 %void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 1
        %far = OpConstant %int 999 %array = OpTypeRuntimeArray %int %to_array = OpTypePointer Private %array
        %to_int = OpTypePointer Private %int %list = OpVariable %to_array Private
        %main = OpFunction %void None %fn %entry = OpLabel
        %element = OpAccessChain %to_int %list %far OpStore %element %far OpReturn OpFunctionEnd"#;
    let shader = Shader::new(&shadewright_asm::assemble(listing, &Default::default()).unwrap(), None, &[]).unwrap();
    let error = Cpu::default().dispatch(&shader, [1; 3], &mut Job::default()).unwrap_err().to_string();
    assert!(error.contains("an array of unknown length outside a buffer"), "{error}");
}
