//! The CPU, `eval` and the optimiser, each against a Vulkan driver whose subgroups are 8 wide.

mod graphics;
mod kernels;
mod operations;

use shadewright_glsl::Stage;
use shadewright_opt::{Options, optimize};
use shadewright_run::{Cpu, Device, Job, Vulkan};

use crate::optimizer::{compiled, results};

#[test]
fn the_devices_agree_on_random_programs() {
    let mut vulkan = Vulkan::new().unwrap();
    for seed in 100..120 {
        let module = compiled(seed);
        let optimized = optimize(&module, &Options::performance()).unwrap();
        assert_eq!(results(&mut vulkan, &optimized), results(&mut Cpu::default(), &module), "seed {seed}");
    }
}

#[test]
fn a_job_beyond_the_devices_limits_is_refused() {
    let mut job = Job { push_constants: vec![0; 1 << 20], ..Job::default() };
    let error = Vulkan::new().unwrap().dispatch(&crate::shader("void main() {}", Stage::Compute), [1; 3], &mut job);
    assert!(error.unwrap_err().to_string().contains("1048576 bytes of push constants, but the device takes"));
}
