//! Runs shaders: on the CPU with no driver, on Vulkan, and from AmberScript.
//!
//! A [`Shader`] is an entry point of a valid module. A [`Job`] holds the buffers and images that it works on. A
//! [`Device`] runs the one on the other, and the CPU also gives [`Report`]s of what a GPU would hide.

pub mod amber;
mod cpu;
mod error;
mod format;
mod job;
mod json;
mod layout;
mod picture;
mod report;
mod sampler;
mod shader;
mod specialize;
#[allow(unsafe_code)]
mod vulkan;

pub use cpu::Cpu;
pub use error::{Error, Result};
pub use format::{Format, Texel};
pub use job::{Address, Descriptor, Image, Job, Resource, Slot};
pub use report::{Fault, Location, Report};
pub use sampler::{AddressMode, Border, Compare, Filter, Sampler};
pub use shader::{Binding, BindingKind, Shader};
pub use vulkan::Vulkan;

/// Somewhere to run shaders. After an error, the job's resources are as they were.
pub trait Device {
    /// Runs a compute shader on `groups` workgroups.
    fn dispatch(&mut self, shader: &Shader, groups: [u32; 3], job: &mut Job) -> Result<Vec<Report>>;

    /// Runs a fragment shader on every pixel of the image `job.resources[target]`, and writes the output at location 0
    /// there. An input at location 0 gets the position, from (0, 0) at the top left to (1, 1).
    fn render(&mut self, shader: &Shader, target: usize, job: &mut Job) -> Result<Vec<Report>>;
}
