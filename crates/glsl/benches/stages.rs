//! How far each stage takes a small and a large shader, in one process. Each stage includes those before it.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use shadewright_glsl::{Client, Input, Options, Output, compile, preprocess};

fn large() -> String {
    let function = |index| {
        format!(
            "vec4 step{index}(vec4 v, uint n) {{
                 for (uint i = 0; i < n; ++i) {{
                     v = SCALE(v, data[i + {index}].wzyx) + vec4(sin(v.x), dot(v.xy, v.zw), float(i & 7u), {index}.5);
                     if (v.x > 100.0 && i != n / 2) break;
                 }}
                 return v;
             }}\n"
        )
    };
    let functions: String = (0..500).map(function).collect();
    let calls: String = (0..500).map(|index| format!("v = step{index}(v, gl_GlobalInvocationID.x);\n")).collect();
    format!(
        "#version 450\n#define SCALE(a, b) ((a) * (b))\nlayout(binding = 0) buffer Data {{ vec4 data[]; }};
         {functions} void main() {{ vec4 v = data[0];\n{calls} data[0] = v; }}"
    )
}

fn stages(criterion: &mut Criterion) {
    for (name, text) in [("small.comp", include_str!("../../../examples/sum.comp").to_owned()), ("large.comp", large())]
    {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(text.len() as u64));
        let inputs = [Input { name: name.to_owned(), text: text.into(), stage: None }];
        let (vulkan, plain) = (Options::default(), Options { client: Client::None, ..Options::default() });
        let stages: [(&str, &dyn Fn() -> Output); 3] = [
            ("preprocess and print", &|| preprocess(&inputs, &vulkan, &mut |_| Err(String::new()))),
            ("check", &|| compile(&inputs, &plain, &mut |_| Err(String::new()))),
            ("emit", &|| compile(&inputs, &vulkan, &mut |_| Err(String::new()))),
        ];
        for (stage, run) in stages {
            assert!(run().diagnostics.is_empty());
            group.bench_function(stage, |bencher| bencher.iter(run));
        }
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
