//! Shaders and scripts, run through the public interface. With `--features peers`, also on a Vulkan driver.

mod amber;
mod compute;
mod damage;
mod data;
mod files;
#[path = "../../../opt/tests/opt/glsl.rs"]
mod glsl;
mod images;
mod modes;
mod optimizer;
#[cfg(feature = "peers")]
mod peers;
mod programs;
mod reports;
mod short_loops;
mod translator;
mod undefined;

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_run::{Cpu, Device, Job, Report, Resource, Shader, Slot};
use shadewright_spirv::Version;

/// It takes one line, so a test's source starts at line 2.
const VERSION: &str = "#version 450\n";
const DATA: &str = "layout(binding = 0) buffer Data { uint v[]; };";

fn module(source: &str, stage: Stage) -> Vec<u32> {
    glsl::compile(&format!("{VERSION}{source}"), stage, DebugInfo::Lines, Version::V1_5)
}

fn shader(source: &str, stage: Stage) -> Shader {
    Shader::new(&module(source, stage), None, &[]).unwrap()
}

fn slot(binding: u32) -> Slot {
    Slot { set: 0, binding }
}

fn buffer(words: &[u32]) -> Resource {
    Resource::buffer(words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

fn words(resource: &Resource) -> Vec<u32> {
    resource.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// A seeded stream of words.
fn random(seed: u64) -> impl Iterator<Item = u32> {
    let next = |state: &u64| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407));
    std::iter::successors(Some(seed), next).skip(1).map(|state| (state >> 32) as u32)
}

/// Runs a compute shader that has `v` at binding 0, which is declared where `$` stands.
fn dispatch(device: &mut dyn Device, source: &str, groups: u32, v: &[u32]) -> (Vec<u32>, Vec<Report>) {
    let mut job = Job::default();
    job.bind(slot(0), buffer(v), None);
    let reports =
        device.dispatch(&shader(&source.replace('$', DATA), Stage::Compute), [groups, 1, 1], &mut job).unwrap();
    (words(&job.resources[0]), reports)
}

/// The CPU, which must have nothing to report, and with `peers` also Vulkan.
fn devices() -> Vec<Box<dyn Device>> {
    let vulkan = cfg!(feature = "peers").then(|| Box::new(shadewright_run::Vulkan::new().unwrap()) as Box<dyn Device>);
    [Box::new(Cpu { races: true, ..Cpu::default() }) as Box<dyn Device>, Box::new(Cpu::default())]
        .into_iter()
        .chain(vulkan)
        .collect()
}

/// What every device leaves in `v`.
#[track_caller]
fn gives(source: &str, groups: u32, v: &[u32], expected: &[u32]) {
    for mut device in devices() {
        assert_eq!(dispatch(&mut *device, source, groups, v), (expected.to_vec(), Vec::new()));
    }
}
