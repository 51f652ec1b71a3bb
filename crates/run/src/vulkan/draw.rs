//! The graphics pipeline.

use ash::vk;

use super::session::Session;
use super::{Vulkan, pipeline};
use crate::error::input;
use crate::{Format, Job, Result, Shader};

#[derive(Clone, Copy)]
pub struct Attachment {
    pub location: u32,
    pub resource: usize,
    pub level: u32,
}

/// The fixed-function state. Every attachment must be an image of at least `size`.
#[derive(Clone)]
pub struct RenderState {
    pub size: [u32; 2],
    pub colors: Vec<Attachment>,
    /// For the multisampled colour attachments, in their order.
    pub resolves: Vec<Attachment>,
    pub depth_stencil: Option<Attachment>,
    pub viewport: Option<vk::Viewport>,
    pub patch_control_points: u32,
    pub rasterization: vk::PipelineRasterizationStateCreateInfo<'static>,
    pub tests: vk::PipelineDepthStencilStateCreateInfo<'static>,
    pub blend: vk::PipelineColorBlendAttachmentState,
}

impl RenderState {
    /// One more than the last colour location.
    pub(super) fn color_count(&self) -> usize {
        self.colors.iter().map(|color| color.location as usize + 1).max().unwrap_or(0)
    }
}

impl Default for RenderState {
    fn default() -> RenderState {
        let stencil = vk::StencilOpState::default().compare_op(vk::CompareOp::ALWAYS).compare_mask(!0).write_mask(!0);
        let blend = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        RenderState {
            size: [250; 2],
            colors: Vec::new(),
            resolves: Vec::new(),
            depth_stencil: None,
            viewport: None,
            patch_control_points: 3,
            rasterization: vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0),
            tests: vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_compare_op(vk::CompareOp::LESS)
                .max_depth_bounds(1.0)
                .front(stencil)
                .back(stencil),
            blend: blend.src_color_blend_factor(vk::BlendFactor::ONE).src_alpha_blend_factor(vk::BlendFactor::ONE),
        }
    }
}

#[derive(Clone)]
pub struct VertexInput {
    pub location: u32,
    pub format: Format,
    pub stride: u32,
    pub is_per_instance: bool,
    pub bytes: Vec<u8>,
}

pub struct Draw<'a> {
    pub state: &'a RenderState,
    pub shaders: Vec<&'a Shader>,
    pub topology: vk::PrimitiveTopology,
    pub inputs: Vec<VertexInput>,
    pub indices: Option<Vec<u32>>,
    pub first: u32,
    pub count: u32,
    pub first_instance: u32,
    pub instances: u32,
}

impl<'a> Draw<'a> {
    pub fn new(state: &'a RenderState) -> Draw<'a> {
        let topology = vk::PrimitiveTopology::TRIANGLE_LIST;
        Draw {
            state,
            shaders: Vec::new(),
            topology,
            inputs: Vec::new(),
            indices: None,
            first: 0,
            count: 0,
            first_instance: 0,
            instances: 1,
        }
    }
}

impl Vulkan {
    pub(crate) fn draw(&mut self, draw: &Draw, job: &mut Job) -> Result<()> {
        draw.shaders.iter().try_for_each(|shader| shader.check(shader.stage, job))?;
        self.context.check_draw(draw, job)?;
        Session::run(self, job, |session, job| {
            let layout = session.bind(&draw.shaders, vk::PipelineBindPoint::GRAPHICS, job)?;
            let (pass, samples) = session.begin_pass(draw.state, job)?;
            session.graphics_pipeline(draw, layout, pass, samples)?;
            session.issue(draw)
        })
    }
}

fn area([width, height]: [u32; 2]) -> vk::Rect2D {
    vk::Extent2D { width, height }.into()
}

impl Session<'_> {
    fn begin_pass(&mut self, state: &RenderState, job: &Job) -> Result<(vk::RenderPass, u32)> {
        let (mut descriptions, mut views) = (Vec::new(), Vec::new());
        let mut attach = |attachment: &Attachment, usage| {
            let levels = attachment.level..attachment.level + 1;
            views.push(self.view(job, attachment.resource, vk::ImageViewType::TYPE_2D, levels, usage)?);
            let image =
                job.resources[attachment.resource].image.ok_or_else(|| input!("an attachment must be an image"))?;
            // The default operations load and store.
            let description = vk::AttachmentDescription::default()
                .format(image.format.raw())
                .samples(vk::SampleCountFlags::from_raw(image.samples));
            descriptions
                .push(description.initial_layout(vk::ImageLayout::GENERAL).final_layout(vk::ImageLayout::GENERAL));
            Result::Ok((
                vk::AttachmentReference { attachment: views.len() as u32 - 1, layout: vk::ImageLayout::GENERAL },
                image.samples,
            ))
        };
        let mut colors =
            vec![vk::AttachmentReference::default().attachment(vk::ATTACHMENT_UNUSED); state.color_count()];
        let (mut resolves, mut targets, mut counts) = (colors.clone(), state.resolves.iter(), Vec::new());
        for color in &state.colors {
            let (reference, samples) = attach(color, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
            colors[color.location as usize] = reference;
            counts.push(samples);
            if let Some(target) = (samples > 1).then(|| targets.next()).flatten() {
                (resolves[color.location as usize], _) = attach(target, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
            }
        }
        let depth = state
            .depth_stencil
            .as_ref()
            .map(|depth| attach(depth, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT))
            .transpose()?;
        let mut subpass = vk::SubpassDescription::default().color_attachments(&colors).resolve_attachments(&resolves);
        if let Some((reference, samples)) = &depth {
            subpass = subpass.depth_stencil_attachment(reference);
            counts.push(*samples);
        }
        if counts.iter().any(|&samples| samples != counts[0]) {
            return Err(input!("the attachments have different numbers of samples"));
        }
        let subpasses = [subpass];
        let info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
        let pass = self.enter_pass(&info, &views, state.size)?;
        Ok((pass, counts.first().copied().unwrap_or(1)))
    }

    fn enter_pass(
        &mut self,
        info: &vk::RenderPassCreateInfo,
        views: &[vk::ImageView],
        size: [u32; 2],
    ) -> Result<vk::RenderPass> {
        let (device, [width, height]) = (self.device, size);
        // SAFETY: the references index the attachments, whose samples agree.
        let pass = unsafe { device.create_render_pass(info, None) }?;
        self.own(pass, ash::Device::destroy_render_pass);
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(views)
            .width(width)
            .height(height)
            .layers(1);
        // SAFETY: the views are the pass's attachments, each at least of this size.
        let framebuffer = unsafe { device.create_framebuffer(&info, None) }?;
        self.own(framebuffer, ash::Device::destroy_framebuffer);
        let begin =
            vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer).render_area(area(size));
        self.barrier();
        // SAFETY: no other pass is open, and the framebuffer was made for this one.
        unsafe { device.cmd_begin_render_pass(self.commands, &begin, vk::SubpassContents::INLINE) };
        Ok(pass)
    }

    fn graphics_pipeline(
        &mut self,
        draw: &Draw,
        layout: vk::PipelineLayout,
        pass: vk::RenderPass,
        samples: u32,
    ) -> Result<()> {
        let (state, inputs) = (draw.state, (0..).zip(&draw.inputs));
        let rate = |input: &VertexInput| vk::VertexInputRate::from_raw(input.is_per_instance.into());
        let bindings: Vec<_> = inputs
            .clone()
            .map(|(binding, input)| vk::VertexInputBindingDescription {
                binding,
                stride: input.stride,
                input_rate: rate(input),
            })
            .collect();
        let attributes: Vec<_> = inputs
            .map(|(binding, input)| vk::VertexInputAttributeDescription {
                location: input.location,
                binding,
                format: input.format.raw(),
                offset: 0,
            })
            .collect();
        let whole = vk::Viewport::default().width(state.size[0] as f32).height(state.size[1] as f32).max_depth(1.0);
        let (viewports, scissors, blends) =
            ([state.viewport.unwrap_or(whole)], [area(state.size)], vec![state.blend; state.color_count()]);

        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(draw.topology);
        let tessellation =
            vk::PipelineTessellationStateCreateInfo::default().patch_control_points(state.patch_control_points);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(samples));
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let stages = draw.shaders.iter().map(|shader| self.stage(shader)).collect::<Result<Vec<_>>>()?;
        let made = pipeline::describe(&stages, |stages| {
            let info = vk::GraphicsPipelineCreateInfo::default()
                .stages(stages)
                .vertex_input_state(&vertices)
                .input_assembly_state(&assembly)
                .tessellation_state(&tessellation)
                .viewport_state(&viewport)
                .rasterization_state(&state.rasterization)
                .multisample_state(&multisample)
                .depth_stencil_state(&state.tests)
                .color_blend_state(&blend)
                .layout(layout)
                .render_pass(pass);
            // SAFETY: `check_draw` has passed the state, and all that `info` points to outlives the call.
            unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }
        });
        self.bind_pipeline(vk::PipelineBindPoint::GRAPHICS, made)
    }

    fn issue(&mut self, draw: &Draw) -> Result<()> {
        let (device, commands) = (self.device, self.commands);
        for (binding, input) in (0..).zip(&draw.inputs) {
            let buffer = self.upload(&input.bytes)?.buffer;
            // SAFETY: the buffer was made for vertices, and the binding is within the device's limit.
            unsafe { device.cmd_bind_vertex_buffers(commands, binding, &[buffer], &[0]) };
        }
        let indices = draw
            .indices
            .as_ref()
            .map(|indices| self.upload(&indices.iter().flat_map(|index| index.to_le_bytes()).collect::<Vec<_>>()))
            .transpose()?;
        // SAFETY: a pass is open with its pipeline bound. The indices were counted by whoever made the draw, and robust
        // buffer access covers the vertices.
        unsafe {
            match indices {
                Some(indices) => {
                    device.cmd_bind_index_buffer(commands, indices.buffer, 0, vk::IndexType::UINT32);
                    device.cmd_draw_indexed(commands, draw.count, draw.instances, draw.first, 0, draw.first_instance);
                }
                None => device.cmd_draw(commands, draw.count, draw.instances, draw.first, draw.first_instance),
            }
            device.cmd_end_render_pass(commands);
        }
        Ok(())
    }
}
