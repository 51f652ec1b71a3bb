//! Runs jobs on a Vulkan driver, which is loaded only when one of these is made.
//!
//! Each command uploads what it needs, runs, waits and reads back, so a [`Job`] is always the whole truth. The one
//! exception is a multisampled image, which cannot be copied: it stays on the device from command to command.
//!
//! Every `unsafe` block here is a call into Vulkan with handles that this module made and still owns, and with
//! structures that outlive the call.

mod buffers;
mod builtin;
mod descriptors;
mod device;
mod draw;
mod features;
mod images;
mod pipeline;
mod rules;
mod session;

use std::collections::HashMap;
use std::time::Duration;

use ash::vk;
pub(crate) use builtin::passthrough;
use device::Context;
pub(crate) use draw::{Attachment, Draw, RenderState, VertexInput};
use session::{Owned, Session};
use shadewright_spirv::{ExecutionModel, StorageClass};

use crate::error::input;
use crate::{Device, Error, Job, Report, Result, Shader};

pub struct Vulkan {
    context: Context,
    /// By resource.
    multisampled: HashMap<usize, (vk::Image, [Owned; 2])>,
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
            .flat_map(|kept| kept.1)
            .for_each(|owned| owned.destroy(&self.context));
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        self.multisampled.drain().flat_map(|(_, kept)| kept.1).for_each(|owned| owned.destroy(&self.context));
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
