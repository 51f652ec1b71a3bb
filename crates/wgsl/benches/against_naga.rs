//! WGSL to SPIR-V beside the naga crate, in one process, with bounds checks on in both.
//!
//! `cargo bench -p shadewright-wgsl --features naga --bench against_naga`. The two take turns, and each time is the best of its rounds,
//! so the ratio holds on a busy machine.

mod naga_route;

use std::hint::black_box;

use shadewright_source::Sources;

const STAGES: usize = 40;

fn large_shader() -> String {
    let stages: String = (0..STAGES).map(|n| include_str!("stage.wgsl").replace("_N", &format!("_{n}"))).collect();
    let calls: String = (0..STAGES).map(|n| format!("    stage_{n}(id.x, &impulse);\n")).collect();
    format!(
        "struct Particle {{ position: vec3f, radius: f32, velocity: vec3f }}
         struct Settings {{ cell_size: f32, stiffness: f32, bounce: f32, model: u32 }}
         @group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
         @group(0) @binding(1) var<storage> cells: array<vec2u>;
         @group(0) @binding(2) var<uniform> settings: Settings;
         {stages}
         @compute @workgroup_size(64)
         fn main(@builtin(global_invocation_id) id: vec3u) {{
             var impulse = vec3f();
             {calls}
             particles[id.x].velocity += impulse;
         }}"
    )
}

fn ours(text: &str) -> Vec<u32> {
    let mut sources = Sources::default();
    let file = sources.add("bench.wgsl", text).unwrap();
    shadewright_wgsl::compile(&sources, file, &Default::default(), &mut Vec::new()).unwrap()
}

fn main() {
    for (name, text) in [("small", include_str!("small.wgsl").to_owned()), ("large", large_shader())] {
        let best = naga_route::race([&|| naga_route::compile(black_box(&text)), &|| ours(black_box(&text))]);
        let ratio = best[0].div_duration_f64(best[1]);
        println!("{name}: {} bytes; naga {:.1?} -> {:.1?} = {ratio:.1}x (goal 3x)", text.len(), best[0], best[1]);
    }
}
