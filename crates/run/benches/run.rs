//! Jobs from source text to result. With `--features peers`, Vulkan runs them too, from loading its driver on.

#[path = "../../opt/tests/opt/glsl.rs"]
mod glsl;

use criterion::{Criterion, criterion_group, criterion_main};
use shadewright_glsl::{DebugInfo, Stage};
use shadewright_run::{Cpu, Device, Job, Resource, Shader, Slot, Vulkan};
use shadewright_spirv::Version;

const JOBS: [(&str, &str, [u32; 3], usize); 7] = [
    ("small job", include_str!("shaders/small.comp"), [4, 1, 1], 256),
    ("512 x 512 product", include_str!("shaders/product.comp"), [32, 32, 1], 512 * 512),
    ("512 x 512 tiled product", include_str!("shaders/tiled.comp"), [32, 32, 1], 512 * 512),
    ("1024 x 1024 Mandelbrot set", include_str!("shaders/mandelbrot.comp"), [128, 128, 1], 1024 * 1024),
    ("17 million functions", include_str!("shaders/functions.comp"), [4096, 1, 1], 64 * 4096),
    ("8 million rounds of 16-bit floats", include_str!("shaders/halves.comp"), [4096, 1, 1], 16 * 4096),
    ("8 million rounds of a 64-bit hash", include_str!("shaders/hash.comp"), [4096, 1, 1], 64 * 4096),
];

fn run(device: &mut dyn Device, source: &str, groups: [u32; 3], numbers: &[u8]) -> Job {
    let shader =
        Shader::new(&glsl::compile(source, Stage::Compute, DebugInfo::Lines, Version::V1_3), None, &[]).unwrap();
    let mut job = Job::default();
    for binding in 0..shader.bindings.len() as u32 {
        job.bind(Slot { set: 0, binding }, Resource::buffer(numbers), None);
    }
    assert_eq!(device.dispatch(&shader, groups, &mut job).unwrap(), []);
    job
}

fn jobs(criterion: &mut Criterion) {
    for (name, source, groups, count) in JOBS {
        let numbers: Vec<u8> = (0..count).flat_map(|index| ((index % 7) as f32).to_le_bytes()).collect();
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        group.bench_function("cpu", |bench| bench.iter(|| run(&mut Cpu::default(), source, groups, &numbers)));
        if cfg!(feature = "peers") {
            group.bench_function("vulkan", |bench| {
                bench.iter(|| run(&mut Vulkan::new().unwrap(), source, groups, &numbers))
            });
        }
    }
}

criterion_group!(benches, jobs);
criterion_main!(benches);
