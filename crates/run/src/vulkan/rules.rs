//! Vulkan's valid usage, as far as a job or a script could break it. A driver checks nothing: it may crash, or be wrong.

use ash::vk;
use rustc_hash::FxHashMap;
use shadewright_ir::{Id, TypeId};
use shadewright_spirv::{Decoration, Dim, ExecutionModel, Op, StorageClass};

use super::Draw;
use super::device::Context;
use crate::error::input;
use crate::layout::Layout;
use crate::{Error, Job, Result, Shader};

/// Fails at the first row that needs more than the device takes.
pub fn at_most(rows: &[(u64, u32, &str)]) -> Result<()> {
    match rows.iter().find(|&&(needed, most, _)| needed > most.into()) {
        Some((needed, most, what)) => Err(input!("the job needs {needed} {what}, but the device takes {most} at most")),
        None => Ok(()),
    }
}

/// The bytes of shared memory that any driver needs. How much padding it adds is its own choice.
fn shared_bytes(shader: &Shader) -> u64 {
    let (module, mut sizes) = (shader.module(), FxHashMap::<TypeId, u64>::default());
    for ty in module.globals.iter().filter(|&&id| module[id].op.is_type()).map(|id| id.as_type()) {
        let mut parts = module.uses(ty.into()).map(|part| sizes.get(&part.as_type()).copied().unwrap_or(0));
        let size = match (module[ty].op, module.member_count(ty)) {
            (Op::TypeStruct, _) => parts.fold(0, u64::saturating_add),
            (_, Some(count)) => parts.next().unwrap_or(0).saturating_mul(count.into()),
            _ => shader.types.scalar_size(ty).into(),
        };
        sizes.insert(ty, size);
    }
    // Blocks lie over one another.
    let (blocks, plain): (Vec<_>, Vec<_>) = (shader.variables_in(StorageClass::Workgroup))
        .map(|variable| module.pointee(variable))
        .partition(|&ty| module.has_decoration(ty, Decoration::Block));
    let largest = blocks.iter().map(|&ty| shader.types.extent(Layout::explicit(ty))).max().unwrap_or(0);
    plain.iter().filter_map(|ty| sizes.get(ty).copied()).fold(largest, u64::saturating_add)
}

impl Context {
    pub fn check_module(&self, shader: &Shader) -> Result<()> {
        self.check_words(&shader.words, shader.stage)?;
        let module = shader.module();
        // The pipeline's layout must describe every resource.
        let is_described = |variable: &Id| {
            let is_attachment = |binding| shader.image_type(binding).is_some_and(|image| image.dim == Dim::SubpassData);
            shader.bindings.iter().any(|it| it.variable == *variable && (it.kind.is_buffer() || !is_attachment(it)))
        };
        match shader.variables_in(StorageClass::UniformConstant).find(|variable| !is_described(variable)) {
            Some(variable) => Err(input!(
                "the shader uses `{}`, which is not a buffer, an image or a sampler with a binding",
                module.name(variable).unwrap_or_default()
            )),
            None => Ok(()),
        }
    }

    pub fn check_dispatch(&self, shader: &Shader, groups: [u32; 3]) -> Result<()> {
        let (limits, size) = (&self.limits, shader.workgroup_size());
        let fits = |given: [u32; 3], most: [u32; 3]| given.iter().zip(most).all(|(&given, most)| given <= most);
        if !fits(size, limits.max_compute_work_group_size)
            || !(1..=limits.max_compute_work_group_invocations.into()).contains(&invocations(shader))
        {
            return Err(input!("the device takes no workgroup of {size:?} invocations"));
        } else if !fits(groups, limits.max_compute_work_group_count) {
            return Err(input!("the device takes at most {:?} workgroups", limits.max_compute_work_group_count));
        }
        at_most(&[(shared_bytes(shader), limits.max_compute_shared_memory_size, "bytes of shared memory")])
    }

    /// The size that a stage requires of its subgroups, if the device can meet all that it asks of them.
    pub fn required_subgroup_size(&self, shader: &Shader, stage: vk::ShaderStageFlags) -> Result<Option<u32>> {
        let (asked, offered) = (shader.subgroups, &self.subgroup_control);
        let (least, most) = (offered.min_subgroup_size, offered.max_subgroup_size);
        if asked.size.is_some() || asked.may_vary {
            self.features.require("subgroupSizeControl")?;
        }
        let required = asked.size.map(|size| match size {
            0 => least,
            u32::MAX => most,
            size => size,
        });
        if let Some(size) = required {
            if asked.may_vary {
                return Err(input!("a subgroup's size cannot be both required and varying"));
            } else if !offered.required_subgroup_size_stages.contains(stage) {
                return Err(input!("the device takes no required subgroup size for a {} shader", shader.stage));
            } else if !(least..=most).contains(&size) {
                return Err(input!("the device's subgroups have from {least} to {most} invocations"));
            }
            let count = invocations(shader).div_ceil(size.max(1).into());
            at_most(&[(count, offered.max_compute_workgroup_subgroups, "subgroups in a workgroup")])?;
        }
        if asked.is_full {
            self.features.require("computeFullSubgroups")?;
            let size = required.unwrap_or(if asked.may_vary { most } else { self.subgroup_size });
            if shader.stage != ExecutionModel::GLCompute || !shader.workgroup_size()[0].is_multiple_of(size) {
                return Err(input!("full subgroups need a compute shader whose width is a multiple of {size}"));
            }
        }
        Ok(required)
    }

    pub fn check_draw(&self, draw: &Draw, job: &Job) -> Result<()> {
        if !self.can_draw {
            return Err(Error::Vulkan("the device can compute, but cannot draw".into()));
        }
        self.check_vertices(draw)?;
        self.check_patches(draw)?;
        self.check_attachments(draw, job)?;
        let (rasterization, blend) = (&draw.state.rasterization, &draw.state.blend);
        let factors = [
            blend.src_color_blend_factor,
            blend.dst_color_blend_factor,
            blend.src_alpha_blend_factor,
            blend.dst_alpha_blend_factor,
        ];
        let needs = [
            (rasterization.polygon_mode != vk::PolygonMode::FILL, "fillModeNonSolid"),
            (rasterization.depth_clamp_enable != vk::FALSE, "depthClamp"),
            (rasterization.depth_bias_clamp != 0.0, "depthBiasClamp"),
            (factors.iter().any(|&factor| factor >= vk::BlendFactor::SRC1_COLOR), "dualSrcBlend"),
        ];
        needs.iter().filter(|(is_needed, _)| *is_needed).try_for_each(|(_, feature)| self.features.require(feature))?;
        draw.state.viewport.map_or(Ok(()), |viewport| self.check_viewport(viewport))
    }

    fn check_vertices(&self, draw: &Draw) -> Result<()> {
        let is_fed = |location: &u32| draw.inputs.iter().any(|input| input.location == *location);
        for shader in draw.shaders.iter().filter(|shader| shader.stage == ExecutionModel::Vertex) {
            let location = |id| shader.module().decoration_value(id, Decoration::Location);
            if let Some(missing) = shader.variables_in(StorageClass::Input).filter_map(location).find(|it| !is_fed(it))
            {
                return Err(input!("nothing in this draw feeds the vertex shader's input at location {missing}"));
            }
        }
        at_most(&[(draw.inputs.len() as u64, self.limits.max_vertex_input_bindings, "vertex buffers")])?;
        for input in &draw.inputs {
            let (format, stride) = (input.format, input.stride);
            let alignment = if format.is_packed { format.size() } else { format.size() / format.channels().len() };
            if !self.format_properties(format).buffer_features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER) {
                return Err(input!("the device takes no vertex data of {}", format.name()));
            } else if !(stride as usize).is_multiple_of(alignment) {
                return Err(input!("the stride of {} must be a multiple of {alignment}, not {stride}", format.name()));
            }
            at_most(&[
                (u64::from(input.location) + 1, self.limits.max_vertex_input_attributes, "vertex locations"),
                (stride.into(), self.limits.max_vertex_input_binding_stride, "bytes between vertices"),
            ])?;
        }
        Ok(())
    }

    fn check_patches(&self, draw: &Draw) -> Result<()> {
        let (points, is_patch) = (draw.state.patch_control_points, draw.topology == vk::PrimitiveTopology::PATCH_LIST);
        let has = |stage| draw.shaders.iter().any(|shader| shader.stage == stage);
        if [ExecutionModel::TessellationControl, ExecutionModel::TessellationEvaluation].map(has) != [is_patch; 2] {
            Err(input!("a list of patches and the two tessellation shaders are used all together, or not at all"))
        } else if is_patch && !(1..=self.limits.max_tessellation_patch_size).contains(&points) {
            Err(input!("the device takes no patch of {points} control points"))
        } else {
            Ok(())
        }
    }

    fn check_attachments(&self, draw: &Draw, job: &Job) -> Result<()> {
        let (state, limits) = (draw.state, &self.limits);
        at_most(&[
            (state.size[0].into(), limits.max_framebuffer_width, "columns of pixels"),
            (state.size[1].into(), limits.max_framebuffer_height, "rows of pixels"),
            (state.color_count() as u64, limits.max_color_attachments, "colour attachments"),
        ])?;
        let colors = || state.colors.iter().filter_map(|color| job.resources[color.resource].image);
        let resolves = state.resolves.iter().filter_map(|resolve| job.resources[resolve.resource].image);
        let mut pairs = colors().filter(|image| image.samples > 1).zip(resolves);
        if pairs.any(|(color, resolve)| color.format != resolve.format || resolve.samples > 1) {
            return Err(input!("a resolve attachment must have one sample, and its colour attachment's format"));
        }
        let blends = |format| self.has_tiled(format, vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND);
        match colors().find(|image| state.blend.blend_enable != vk::FALSE && !blends(image.format)) {
            Some(image) => Err(input!("the device cannot blend {}", image.format.name())),
            None => Ok(()),
        }
    }

    fn check_viewport(&self, viewport: vk::Viewport) -> Result<()> {
        let vk::Viewport { x, y, width, height, min_depth, max_depth } = viewport;
        let ([widest, highest], [first, last]) =
            (self.limits.max_viewport_dimensions, self.limits.viewport_bounds_range);
        let is_inside = [x, y, x + width, y + height].iter().all(|edge| (first..=last).contains(edge));
        if !(is_inside && width > 0.0 && width <= widest as f32 && height.abs() <= highest as f32) {
            Err(input!("the device takes no viewport of {width} by {height} at ({x}, {y})"))
        } else if ![min_depth, max_depth].iter().all(|depth| (0.0..=1.0).contains(depth))
            && !self.features.has_extension(vk::EXT_DEPTH_RANGE_UNRESTRICTED_NAME)
        {
            Err(input!("a viewport's depths must be from 0 to 1, without VK_EXT_depth_range_unrestricted"))
        } else {
            Ok(())
        }
    }
}

fn invocations(shader: &Shader) -> u64 {
    shader.workgroup_size().iter().fold(1, |product, &size| product.saturating_mul(size.into()))
}
