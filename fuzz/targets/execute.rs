//! The CPU runs any valid module, or refuses it.
#![no_main]

use shadewright::run::{Cpu, Device, Image, Job, Resource, Sampler, Shader};
use shadewright_fuzz_targets::valid_module;

shadewright_fuzz_targets::module_target!(|bytes: &[u8]| {
    let Some(shader) = valid_module(bytes).and_then(|words| Shader::new(&words, None, &[]).ok()) else { return };
    let image = |image| Resource::blank(image).unwrap();
    let target = image(Image::new(shader.color_format(), 4, 4));
    let mut job = Job { resources: vec![target], push_constants: vec![1; 128], ..Job::default() };
    for binding in &shader.bindings {
        let resource = if binding.kind.is_buffer() {
            Resource::buffer([3; 1024])
        } else {
            image(shader.image(binding, [4, 4, 1]))
        };
        job.bind(binding.slot, resource, Some(Sampler::default()));
    }
    let mut cpu = Cpu { max_steps: 5000, races: bytes.len().is_multiple_of(8), ..Cpu::default() };
    let _ = (cpu.dispatch(&shader, [2, 1, 1], &mut job), cpu.render(&shader, 0, &mut job));
    shader.bindings.iter().for_each(|binding| drop(shader.bytes_to_json(Some(binding.slot), &[3; 1024])));
});
