//! Runs jobs on a Vulkan driver, which is loaded only when one of these is made.
//!
//! Each command uploads what it needs, runs, waits and reads back, so a [`Job`] is always the whole truth. The one
//! exception is a multisampled image, which cannot be copied: it stays on the device from command to command.
//!
//! The `unsafe` blocks are calls into Vulkan, and rest on three things. Every handle was made by this module, on one
//! device, and lives until its [`Session`] ends, which is after the device has finished. A session's command buffer is
//! recording from its start until it is submitted. And what a job or a module could get wrong has been refused before,
//! by [`rules`] and [`module_rules`].

#![deny(clippy::undocumented_unsafe_blocks)]

mod buffers;
mod builtin;
mod descriptors;
mod device;
mod draw;
mod features;
mod images;
mod module_rules;
mod pipeline;
mod rules;
mod sampling;
mod session;

use std::collections::HashMap;
use std::time::Duration;

use ash::vk;
#[cfg(feature = "amber")]
pub(crate) use builtin::passthrough;
use device::Context;
#[cfg(feature = "amber")]
pub(crate) use draw::VertexInput;
pub(crate) use draw::{Attachment, Draw, RenderState};
use session::{KeptImage, Session};
use shadewright_spirv::{ExecutionModel, StorageClass};

use crate::error::input;
use crate::{Device, Error, Job, Report, Result, Shader};

/// The system's Vulkan driver, as a [`Device`]. It makes no reports, and a driver's crash is the process's.
pub struct Vulkan {
    context: Context,
    /// By resource.
    multisampled: HashMap<usize, KeptImage>,
    timeout: Duration,
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Error {
        Error::Vulkan(format!("the Vulkan driver failed: {result}"))
    }
}

impl Vulkan {
    /// Opens the most capable device, with every feature that it has. The loader's variables, such as
    /// `VK_DRIVER_FILES`, choose among drivers.
    pub fn new() -> Result<Vulkan> {
        Vulkan::with(&[], &[])
    }

    /// Fails if the device lacks one of the named `features` or `extensions`.
    pub(crate) fn with(features: &[String], extensions: &[String]) -> Result<Vulkan> {
        Ok(Vulkan {
            context: Context::new(features, extensions)?,
            multisampled: HashMap::new(),
            timeout: Duration::from_secs(60),
        })
    }

    /// Sets how long one command may take before it counts as hung. The default is a minute.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Vulkan {
        self.timeout = timeout;
        self
    }

    /// Makes the next use of a multisampled image start from the job's first texel.
    pub(crate) fn forget(&mut self, resource: usize) {
        self.multisampled
            .remove(&resource)
            .into_iter()
            .flat_map(|kept| kept.objects)
            .for_each(|owned| owned.destroy(&self.context));
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        self.multisampled.drain().flat_map(|(_, kept)| kept.objects).for_each(|owned| owned.destroy(&self.context));
    }
}

impl Device for Vulkan {
    fn dispatch(&mut self, shader: &Shader, groups: [u32; 3], job: &mut Job) -> Result<Vec<Report>> {
        shader.check(ExecutionModel::GLCompute, job)?;
        self.context.check_dispatch(shader, groups)?;
        Session::run(self, job, |session, job| {
            let layout = session.bind(&[shader], vk::PipelineBindPoint::COMPUTE, job)?;
            session.compute_pipeline(shader, layout)?;
            session.barrier();
            // SAFETY: a compute pipeline and its descriptors are bound, and `check_dispatch` has passed the counts.
            unsafe { session.device.cmd_dispatch(session.commands, groups[0], groups[1], groups[2]) };
            Ok(())
        })?;
        Ok(Vec::new())
    }

    fn render(&mut self, shader: &Shader, target: usize, job: &mut Job) -> Result<Vec<Report>> {
        shader.check(ExecutionModel::Fragment, job)?;
        let image = job.resources.get(target).and_then(|resource| resource.image);
        let [width, height, _] = image.ok_or_else(|| input!("a fragment shader needs an image to draw to"))?.size;
        let position = shader
            .fragment_variable(StorageClass::Input)?
            .and_then(|input| shader.module().shape(shader.module().pointee(input)));
        let vertex = Shader::new(&builtin::full_screen(position.map_or(2, |shape| shape.count())), None, &[])?;
        let state = RenderState {
            size: [width, height],
            colors: vec![Attachment { location: 0, resource: target, level: 0 }],
            ..RenderState::default()
        };
        self.draw(&Draw { shaders: vec![&vertex, shader], count: 3, ..Draw::new(&state) }, job).map(|()| Vec::new())
    }
}
