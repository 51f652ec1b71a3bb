use criterion::{Criterion, criterion_group, criterion_main};
use shadewright_asm::{AssembleOptions, assemble};
use shadewright_spirv::TargetEnv;
use shadewright_validate::{Options, validate};

fn module(body: &str) -> Vec<u32> {
    let text = format!(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 1
         %void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %int = OpTypeInt 32 1 %one = OpConstant %int 1
         %ptr = OpTypePointer Private %int %v = OpVariable %ptr Private
         %main = OpFunction %void None %fn %entry = OpLabel {body} OpReturn OpFunctionEnd"
    );
    assemble(&text, &AssembleOptions { target_env: Some(TargetEnv::VULKAN_1_1), ..Default::default() }).unwrap()
}

fn else_ifs(count: usize) -> String {
    let open = |n| {
        format!(
            "%x{n} = OpLoad %int %v %c{n} = OpIEqual %bool %x{n} %one OpSelectionMerge %m{n} None OpBranchConditional %c{n} %t{n} %e{n}
             %t{n} = OpLabel OpStore %v %one OpBranch %m{n} %e{n} = OpLabel "
        )
    };
    (0..count).map(open).chain((0..count).rev().map(|n| format!("OpBranch %m{n} %m{n} = OpLabel "))).collect()
}

fn statements(count: usize) -> String {
    (0..count).map(|n| format!("%x{n} = OpLoad %int %v %y{n} = OpIAdd %int %x{n} %one OpStore %v %y{n} ")).collect()
}

fn shapes(criterion: &mut Criterion) {
    let options = Options::new(TargetEnv::VULKAN_1_1);
    for (name, body) in [
        ("1,000 else ifs", else_ifs(1000)),
        ("100 statements", statements(100)),
        ("100,000 statements", statements(100_000)),
    ] {
        let words = module(&body);
        criterion.bench_function(name, |bench| bench.iter(|| validate(&words, &options).unwrap()));
    }
}

criterion_group!(benches, shapes);
criterion_main!(benches);
