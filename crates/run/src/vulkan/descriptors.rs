//! Descriptor sets and push constants, laid out as the shaders declare them.

use std::collections::BTreeMap;
use std::ops::Range;

use ash::vk;
use shadewright_spirv::Dim;

use super::rules::at_most;
use super::sampling::images_by_sampler;
use super::session::Session;
use crate::error::input;
use crate::{AddressMode, Binding, BindingKind, Descriptor, Filter, Format, Job, Result, Sampler, Shader, Slot};

impl BindingKind {
    fn raw(self) -> vk::DescriptorType {
        vk::DescriptorType::from_raw(self as i32)
    }
}

fn view_type(shader: &Shader, binding: &Binding) -> vk::ImageViewType {
    match shader.dimensions(binding) {
        (Dim::Dim1D, false) => vk::ImageViewType::TYPE_1D,
        (Dim::Dim1D, true) => vk::ImageViewType::TYPE_1D_ARRAY,
        (Dim::Dim3D, _) => vk::ImageViewType::TYPE_3D,
        (Dim::Cube, false) => vk::ImageViewType::CUBE,
        (Dim::Cube, true) => vk::ImageViewType::CUBE_ARRAY,
        (_, false) => vk::ImageViewType::TYPE_2D,
        (_, true) => vk::ImageViewType::TYPE_2D_ARRAY,
    }
}

/// The slots that shaders use, with what each is.
type Used = BTreeMap<Slot, Use>;

struct Use {
    kind: BindingKind,
    view: vk::ImageViewType,
    /// For a separate sampler, the formats of the images that it meets.
    formats: Vec<Format>,
}

fn used(shaders: &[&Shader], job: &Job) -> Used {
    let mut used = Used::new();
    for shader in shaders {
        for binding in shader.bindings.iter().filter(|binding| binding.is_used) {
            let first = Use { kind: binding.kind, view: view_type(shader, binding), formats: Vec::new() };
            let Use { kind, view, .. } = used.entry(binding.slot).or_insert(first);
            // An image and a sampler may be two variables at one slot.
            if *kind != binding.kind && !kind.is_buffer() {
                if *kind == BindingKind::Sampler {
                    *view = view_type(shader, binding);
                }
                *kind = BindingKind::CombinedImageSampler;
            }
        }
    }
    for (sampler, images) in images_by_sampler(shaders) {
        let resources =
            images.iter().flat_map(|slot| &job.bindings[slot]).filter_map(|it| job.resources.get(it.resource?));
        let formats = resources.filter_map(|resource| Some(resource.image?.format));
        used.entry(sampler).and_modify(|it| it.formats.extend(formats));
    }
    used
}

/// Every descriptor is visible to every stage, so the limits for one stage apply to them all.
fn check_limits(limits: &vk::PhysicalDeviceLimits, used: &Used, set_count: u32, job: &Job) -> Result<()> {
    use BindingKind::*;
    let count = |kinds: &[BindingKind]| -> u64 {
        used.iter()
            .filter(|(_, Use { kind, .. })| kinds.contains(kind))
            .map(|(slot, _)| job.bindings[slot].len() as u64)
            .sum()
    };
    let sampled = count(&[CombinedImageSampler, SampledImage, UniformTexelBuffer]);
    let stored = count(&[StorageImage, StorageTexelBuffer]);
    at_most(&[
        (set_count.into(), limits.max_bound_descriptor_sets, "descriptor sets"),
        (job.push_constants.len() as u64, limits.max_push_constants_size, "bytes of push constants"),
        (count(&[Sampler, CombinedImageSampler]), limits.max_per_stage_descriptor_samplers, "samplers"),
        (sampled, limits.max_per_stage_descriptor_sampled_images, "sampled images"),
        (stored, limits.max_per_stage_descriptor_storage_images, "storage images"),
        (count(&[UniformBuffer]), limits.max_per_stage_descriptor_uniform_buffers, "uniform buffers"),
        (count(&[StorageBuffer]), limits.max_per_stage_descriptor_storage_buffers, "storage buffers"),
        (sampled + stored + count(&[UniformBuffer, StorageBuffer]), limits.max_per_stage_resources, "resources"),
    ])
}

impl Session<'_> {
    /// Binds all that `shaders` use, which must have passed their checks, and gives the pipeline's layout.
    pub fn bind(&mut self, shaders: &[&Shader], point: vk::PipelineBindPoint, job: &Job) -> Result<vk::PipelineLayout> {
        shaders.iter().try_for_each(|shader| self.context.check_module(shader))?;
        let used = used(shaders, job);
        let set_count = used.keys().last().map_or(0, |slot| slot.set.saturating_add(1));
        check_limits(&self.context.limits, &used, set_count, job)?;
        let layouts = (0..set_count).map(|set| self.set_layout(&used, set, job)).collect::<Result<Vec<_>>>()?;
        let layout = self.push_constants(&layouts, job)?;
        if !used.is_empty() {
            let sets = self.fill_sets(&used, &layouts, job)?;
            // SAFETY: the sets were allocated with this layout's, and are filled.
            unsafe { self.device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &sets, &[]) };
        }
        Ok(layout)
    }

    fn set_layout(&mut self, used: &Used, set: u32, job: &Job) -> Result<vk::DescriptorSetLayout> {
        let entry = |(slot, Use { kind, .. }): (&Slot, &Use)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(slot.binding)
                .descriptor_type(kind.raw())
                .descriptor_count(job.bindings[slot].len() as u32)
                .stage_flags(vk::ShaderStageFlags::ALL)
        };
        let entries: Vec<_> = used.iter().filter(|(slot, _)| slot.set == set).map(entry).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
        // SAFETY: the bindings are distinct, and within the device's limits.
        let layout = unsafe { self.device.create_descriptor_set_layout(&info, None) }?;
        Ok(self.own(layout, ash::Device::destroy_descriptor_set_layout))
    }

    /// Pushes the job's constants, with the pipeline layout that this needs.
    fn push_constants(&mut self, layouts: &[vk::DescriptorSetLayout], job: &Job) -> Result<vk::PipelineLayout> {
        let mut constants = job.push_constants.clone();
        constants.resize(constants.len().next_multiple_of(4).max(4), 0);
        let range =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(constants.len() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(layouts).push_constant_ranges(&range);
        // SAFETY: the sets and the constants are within the device's limits.
        let layout = unsafe { self.device.create_pipeline_layout(&info, None) }?;
        // SAFETY: the bytes are whole words, and exactly the layout's range.
        unsafe { self.device.cmd_push_constants(self.commands, layout, vk::ShaderStageFlags::ALL, 0, &constants) };
        Ok(self.own(layout, ash::Device::destroy_pipeline_layout))
    }

    fn fill_sets(
        &mut self,
        used: &Used,
        layouts: &[vk::DescriptorSetLayout],
        job: &Job,
    ) -> Result<Vec<vk::DescriptorSet>> {
        let size = |(slot, Use { kind, .. }): (&Slot, &Use)| vk::DescriptorPoolSize {
            ty: kind.raw(),
            descriptor_count: job.bindings[slot].len() as u32,
        };
        let sizes: Vec<_> = used.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
        // SAFETY: there is at least one set, and each count is above zero.
        let pool = unsafe { self.device.create_descriptor_pool(&info, None) }?;
        self.own(pool, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
        // SAFETY: the pool was sized for these layouts.
        let sets = unsafe { self.device.allocate_descriptor_sets(&info) }?;
        for (slot, usage) in used {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[slot.set as usize])
                .dst_binding(slot.binding)
                .descriptor_type(usage.kind.raw());
            for (element, descriptor) in (0..).zip(&job.bindings[slot]) {
                self.describe(write.dst_array_element(element), usage, descriptor, job)?;
            }
        }
        Ok(sets)
    }

    fn describe(
        &mut self,
        write: vk::WriteDescriptorSet,
        &Use { kind, view, ref formats }: &Use,
        descriptor: &Descriptor,
        job: &Job,
    ) -> Result<()> {
        let (device, resource) = (self.device, descriptor.resource.unwrap_or(0));
        // SAFETY: the set is not bound yet, and each write names an element that its layout has.
        let update = |write| unsafe { device.update_descriptor_sets(&[write], &[]) };
        let image = descriptor.resource.and_then(|resource| job.resources.get(resource)?.image);
        match (kind, job.range(descriptor), image) {
            (BindingKind::UniformBuffer | BindingKind::StorageBuffer, Some(range), _) => {
                update(write.buffer_info(&[self.buffer_range(job, resource, kind, range)?]))
            }
            (BindingKind::UniformTexelBuffer | BindingKind::StorageTexelBuffer, _, Some(image)) => {
                update(write.texel_buffer_view(&[self.texel_view(job, resource, kind, image.format)?]))
            }
            _ => {
                use vk::ImageUsageFlags as Usage;
                let mut info = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
                let sampler = descriptor.sampler.filter(|_| kind.has_sampler());
                if let Some(sampler) = sampler {
                    let own = image.map(|image| image.format);
                    info.sampler = self.sampler(sampler, if own.is_some() { own.as_slice() } else { formats })?;
                }
                if kind != BindingKind::Sampler {
                    let usage = if kind == BindingKind::StorageImage { Usage::STORAGE } else { Usage::SAMPLED };
                    // Unnormalised coordinates are for a view of one level.
                    let has_levels = usage == Usage::SAMPLED && sampler.is_none_or(|sampler| sampler.normalized);
                    let levels = descriptor.base_level..if has_levels { u32::MAX } else { descriptor.base_level + 1 };
                    info.image_view = self.view(job, resource, view, levels, usage)?;
                }
                update(write.image_info(&[info]))
            }
        }
        Ok(())
    }

    fn buffer_range(
        &mut self,
        job: &Job,
        resource: usize,
        kind: BindingKind,
        range: Range<usize>,
    ) -> Result<vk::DescriptorBufferInfo> {
        let (limits, offset, size) = (&self.context.limits, range.start as u64, range.len().max(1) as u64);
        let (alignment, most, name) = match kind {
            BindingKind::UniformBuffer => {
                (limits.min_uniform_buffer_offset_alignment, limits.max_uniform_buffer_range, "uniform")
            }
            _ => (limits.min_storage_buffer_offset_alignment, limits.max_storage_buffer_range, "storage"),
        };
        if !offset.is_multiple_of(alignment) {
            return Err(input!(
                "the device needs a buffer's offset to be a multiple of {alignment}, which {offset} is not"
            ));
        } else if size > most.into() {
            return Err(input!("a {name} buffer has {size} bytes, but the device takes {most} at most"));
        }
        Ok(vk::DescriptorBufferInfo { buffer: self.buffer(job, resource)?, offset, range: size })
    }

    fn texel_view(&mut self, job: &Job, resource: usize, kind: BindingKind, format: Format) -> Result<vk::BufferView> {
        let needed = match kind {
            BindingKind::UniformTexelBuffer => vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER,
            _ => vk::FormatFeatureFlags::STORAGE_TEXEL_BUFFER,
        };
        let (texels, most) =
            (job.resources[resource].bytes.len() / format.size(), self.context.limits.max_texel_buffer_elements);
        if !self.context.format_properties(format).buffer_features.contains(needed) || texels > most as usize {
            return Err(input!("the device cannot use a buffer of {texels} texels of {} in this way", format.name()));
        }
        let buffer = self.buffer(job, resource)?;
        let info = vk::BufferViewCreateInfo::default()
            .buffer(buffer)
            .format(format.raw())
            .range((texels.max(1) * format.size()) as u64);
        // SAFETY: the format and the number of texels have been checked, and the buffer holds them.
        Ok(self.own(unsafe { self.device.create_buffer_view(&info, None) }?, ash::Device::destroy_buffer_view))
    }

    /// `formats` are those of the images that it is used with.
    fn sampler(&mut self, sampler: Sampler, formats: &[Format]) -> Result<vk::Sampler> {
        // Integers take the nearest texel, as on the CPU. That cannot be had if the sampler also filters floats.
        let mut sampler = formats
            .iter()
            .find(|it| !it.is_integer())
            .or(formats.first())
            .map_or(sampler, |&it| sampler.for_format(it));
        if !sampler.normalized {
            sampler = Sampler { mipmap: Filter::Nearest, min_lod: 0.0, max_lod: 0.0, ..sampler };
        }
        let filters = [sampler.magnify, sampler.minify, sampler.mipmap].contains(&Filter::Linear);
        let can_filter = |format| self.context.has_tiled(format, vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR);
        if let Some(format) =
            formats.iter().find(|&&format| filters && sampler.compare.is_none() && !can_filter(format))
        {
            return Err(input!("the device cannot filter {}; its sampler must take the nearest texel", format.name()));
        } else if sampler.address_modes.contains(&AddressMode::MirrorClampToEdge) {
            self.context.features.require("samplerMirrorClampToEdge")?;
        }
        let clamps = |mode: &AddressMode| matches!(mode, AddressMode::ClampToEdge | AddressMode::ClampToBorder);
        let is_plain = sampler.magnify == sampler.minify
            && sampler.compare.is_none()
            && sampler.address_modes[..2].iter().all(clamps);
        if !sampler.normalized && !is_plain {
            return Err(input!(
                "with unnormalised coordinates, a sampler must clamp, have one filter, and not compare"
            ));
        }
        let [u, v, w] = sampler.address_modes.map(|mode| vk::SamplerAddressMode::from_raw(mode as i32));
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::from_raw(sampler.magnify as i32))
            .min_filter(vk::Filter::from_raw(sampler.minify as i32))
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(sampler.mipmap as i32))
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(w)
            .border_color(vk::BorderColor::from_raw(2 * sampler.border as i32 + i32::from(sampler.integer_border)))
            .min_lod(sampler.min_lod)
            .max_lod(sampler.max_lod)
            .unnormalized_coordinates(!sampler.normalized)
            .compare_enable(sampler.compare.is_some())
            .compare_op(vk::CompareOp::from_raw(sampler.compare.map_or(0, |compare| compare as i32)));
        // SAFETY: the combination of filters and modes has been checked above.
        Ok(self.own(unsafe { self.device.create_sampler(&info, None) }?, ash::Device::destroy_sampler))
    }
}
