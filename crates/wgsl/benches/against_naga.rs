//! WGSL to SPIR-V beside the naga crate, in one process, with bounds checks on in both.
//!
//! `cargo bench -p shadewright-wgsl --features naga`. The two take turns, and each time is the best of its rounds,
//! so the ratio holds on a busy machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy::Restrict};
use shadewright_source::Sources;

const TIME_FOR_EACH_SHADER: Duration = Duration::from_secs(3);
/// Several, so that neither is timed only while it tidies the heap and refills the caches after the other.
const RUNS_IN_A_TURN: usize = 8;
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

fn theirs(text: &str) -> Vec<u32> {
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let info = naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
    let options = naga::back::spv::Options {
        lang_version: (1, 3),
        bounds_check_policies: BoundsCheckPolicies {
            index: Restrict,
            buffer: Restrict,
            image_load: Restrict,
            binding_array: Restrict,
        },
        ..Default::default()
    };
    naga::back::spv::write_vec(&module, &info, &options, None).unwrap()
}

fn main() {
    for (name, text) in [("small", include_str!("small.wgsl").to_owned()), ("large", large_shader())] {
        let (start, mut best) = (Instant::now(), [Duration::MAX; 2]);
        while start.elapsed() < TIME_FOR_EACH_SHADER {
            for (best, compile) in best.iter_mut().zip([theirs, ours]) {
                for _ in 0..RUNS_IN_A_TURN {
                    let lap = Instant::now();
                    black_box(compile(black_box(&text)));
                    *best = lap.elapsed().min(*best);
                }
            }
        }
        let ratio = best[0].div_duration_f64(best[1]);
        println!("{name}: {} bytes; naga {:.1?} -> {:.1?} = {ratio:.1}x (goal 3x)", text.len(), best[0], best[1]);
    }
}
