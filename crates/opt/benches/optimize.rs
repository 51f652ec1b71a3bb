#[path = "../tests/opt/glsl.rs"]
mod glsl;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use shadewright_glsl::{DebugInfo, Stage};
use shadewright_opt::{Options, optimize};
use shadewright_spirv::{Module, Version};

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn shapes(criterion: &mut Criterion) {
    let statements = |count| each(count, |i| format!("x = x * {i} + v[{}]; if (x > {i}) v[1] ^= x;\n", i % 64));
    let functions = each(500, |i| format!("int f{i}(int x) {{ if (x < 0) return {i}; v[{i}] += x; return x + 1; }}\n"));
    let unrolled = "int a[16]; [[unroll]] for (int i = 0; i < 16; i++) { a[i] = x; [[unroll]] for (int j = 0; j < 16; j++) a[i] += v[16 * i + j]; x ^= a[i]; }";
    let mut group = criterion.benchmark_group("optimize");
    for (name, top, body) in [
        ("10 statements", String::new(), statements(10)),
        ("10,000 statements", String::new(), statements(10_000)),
        ("500 functions", functions, each(500, |i| format!("x = f{i}(x);"))),
        ("a nest of unrolled loops", String::new(), unrolled.into()),
    ] {
        let source = format!(
            "#version 450\n#extension GL_EXT_control_flow_attributes : enable
             layout(binding = 0) buffer Data {{ int v[]; }}; {top} void main() {{ int x = v[0]; {body} v[0] = x; }}"
        );
        let words = glsl::compile(&source, Stage::Compute, DebugInfo::Names, Version::V1_3);
        group.throughput(Throughput::Elements(Module::new(&words).unwrap().instructions().count() as u64));
        group.bench_function(name, |bench| bench.iter(|| optimize(&words, &Options::performance()).unwrap()));
    }
}

criterion_group!(benches, shapes);
criterion_main!(benches);
