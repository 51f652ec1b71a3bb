//! Runs shaders: on the CPU with no driver, on Vulkan, and from AmberScript.
//!
//! A [`Shader`] is an entry point of a valid module. A [`Job`] holds the buffers and images that it works on. A
//! [`Device`] runs the one on the other, and the CPU also gives [`Report`]s of what a GPU would hide.
//!
//! ```
//! use serde_json::json;
//! use shadewright_run::{Cpu, Device, Job, Resource, Shader};
//!
//! # use shadewright_glsl::{Input, Options, Stage};
//! # fn compile(text: &str) -> Vec<u32> {
//! #     let input = Input { name: "double.comp".into(), text: text.into(), stage: Some(Stage::Compute) };
//! #     shadewright_glsl::compile(&[input], &Options::default(), &mut |_| Err(String::new())).modules.remove(0).words
//! # }
//! let words = compile("#version 450
//!     layout(binding = 0) buffer Data { int numbers[]; };
//!     void main() { numbers[gl_GlobalInvocationID.x] *= 2; }");
//! let shader = Shader::new(&words, None, &[])?;
//! let (mut job, slot) = (Job::default(), shader.slot_named("numbers")?);
//! let numbers = job.bind(slot, Resource::buffer(shader.bytes_from_json(Some(slot), &json!([1, 2, 3]))?), None);
//!
//! let reports = Cpu::default().dispatch(&shader, [3, 1, 1], &mut job)?;
//! assert!(reports.is_empty());
//! assert_eq!(shader.bytes_to_json(Some(slot), &job.resources[numbers].bytes)?, json!({"numbers": [2, 4, 6]}));
//! # Ok::<(), shadewright_run::Error>(())
//! ```
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `threads` | the use of all cores by [`Cpu`] |
//! | `file-formats` | `FileFormat`: PNG, JPEG, EXR and NumPy files |
//! | `vulkan` | the `Vulkan` device |
//! | `amber` | the module `amber`, with the two before |
//!
//! All are on by default. Without them, the crate loads no library, starts no thread and reads no clock.

#![deny(missing_docs)]
// Some of what jobs and shaders offer inside the crate is only for the optional parts.
#![cfg_attr(not(feature = "amber"), allow(dead_code))]

#[cfg(feature = "amber")]
pub mod amber;
mod array;
mod buffer_array;
mod cpu;
mod data;
mod error;
#[cfg(feature = "file-formats")]
mod file_formats;
mod format;
mod job;
mod json;
mod layout;
mod picture;
mod report;
mod sampler;
mod sampler_words;
mod shader;
mod specialize;
#[cfg(feature = "vulkan")]
#[allow(unsafe_code)]
mod vulkan;

pub use array::Array;
pub use cpu::Cpu;
pub use data::Data;
pub use error::{Error, Result};
#[cfg(feature = "file-formats")]
pub use file_formats::FileFormat;
pub use format::{Format, Texel};
pub use job::{Address, Descriptor, Image, Job, Resource, Slot};
pub use picture::Pictures;
pub use report::{Fault, Location, Report};
pub use sampler::{AddressMode, Border, Compare, Filter, Sampler};
pub use shader::{Binding, BindingKind, Shader};
#[cfg(feature = "vulkan")]
pub use vulkan::Vulkan;

/// Somewhere to run shaders. After an error, the job's resources are as they were.
pub trait Device {
    /// Runs a compute shader on `groups` workgroups.
    fn dispatch(&mut self, shader: &Shader, groups: [u32; 3], job: &mut Job) -> Result<Vec<Report>>;

    /// Runs a fragment shader on every pixel of the image `job.resources[target]`, and writes the output at location 0
    /// there. An input at location 0 gets the position, from (0, 0) at the top left to (1, 1).
    fn render(&mut self, shader: &Shader, target: usize, job: &mut Job) -> Result<Vec<Report>>;
}
