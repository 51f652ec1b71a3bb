use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use shadewright_asm::{AssembleOptions, DisassembleOptions, Style, assemble, disassemble};

/// Straight-line code with the mix of loads, arithmetic and stores that compilers emit.
fn text(statements: usize) -> String {
    let head = "OpName %v \"value\" %float = OpTypeFloat 32 %ptr = OpTypePointer Private %float %v = OpVariable %ptr Private\n";
    let statement = |n| {
        format!(
            "%c{n} = OpConstant %float {n}.5 %a{n} = OpLoad %float %v %b{n} = OpFMul %float %a{n} %c{n} OpStore %v %b{n}\n"
        )
    };
    head.to_owned() + &(0..statements).map(statement).collect::<String>()
}

fn both_ways(criterion: &mut Criterion) {
    for statements in [100, 10_000] {
        let words = assemble(&text(statements), &AssembleOptions::default()).unwrap();
        let listing = disassemble(&words, &DisassembleOptions::default()).unwrap();
        let glslang = DisassembleOptions { style: Style::Glslang, ..Default::default() };
        let mut group = criterion.benchmark_group(format!("{statements} statements"));
        group.throughput(Throughput::Elements(4 * statements as u64));
        group.bench_function("assemble", |bench| bench.iter(|| assemble(&listing, &AssembleOptions::default())));
        group.bench_function("disassemble", |bench| bench.iter(|| disassemble(&words, &DisassembleOptions::default())));
        group.bench_function("disassemble like glslang", |bench| bench.iter(|| disassemble(&words, &glslang)));
    }
}

criterion_group!(benches, both_ways);
criterion_main!(benches);
