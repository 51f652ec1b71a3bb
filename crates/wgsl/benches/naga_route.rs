//! What the benchmarks share: naga's way from WGSL to SPIR-V, and the timing.

use std::hint::black_box;
use std::time::{Duration, Instant};

use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy::Restrict};

const TIME_FOR_EACH_SHADER: Duration = Duration::from_secs(3);
/// Several, so that neither is timed only while it tidies the heap and refills the caches after the other.
const RUNS_IN_A_TURN: usize = 8;

/// With bounds checks on, as ours are.
pub fn compile(text: &str) -> Vec<u32> {
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let info =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all()).validate(&module).unwrap();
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

/// The best time of each of two jobs, which take turns.
pub fn race(jobs: [&dyn Fn() -> Vec<u32>; 2]) -> [Duration; 2] {
    let (start, mut best) = (Instant::now(), [Duration::MAX; 2]);
    while start.elapsed() < TIME_FOR_EACH_SHADER {
        for (best, job) in best.iter_mut().zip(jobs) {
            for _ in 0..RUNS_IN_A_TURN {
                let lap = Instant::now();
                black_box(job());
                *best = lap.elapsed().min(*best);
            }
        }
    }
    best
}
