//! The CPU, `eval` and the optimiser, each against a Vulkan driver whose subgroups are 8 wide.

mod graphics;
mod kernels;
mod operations;
mod rules;

use shadewright_opt::{Options, optimize};
use shadewright_run::{Cpu, Vulkan};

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
