//! Descriptor sets and push constants, laid out as the shaders declare them.

use std::collections::BTreeMap;

use ash::vk;
use shadewright_spirv::Dim;

use super::session::Session;
use crate::error::input;
use crate::{Binding, BindingKind, Descriptor, Job, Result, Sampler, Shader, Slot};

fn view_type(shader: &Shader, binding: &Binding) -> vk::ImageViewType {
    match (Dim(shader.module().operand(binding.ty, 1)), shader.module().operand(binding.ty, 3) != 0) {
        (Dim::Dim1D, false) => vk::ImageViewType::TYPE_1D,
        (Dim::Dim1D, true) => vk::ImageViewType::TYPE_1D_ARRAY,
        (Dim::Dim3D, _) => vk::ImageViewType::TYPE_3D,
        (Dim::Cube, false) => vk::ImageViewType::CUBE,
        (Dim::Cube, true) => vk::ImageViewType::CUBE_ARRAY,
        (_, false) => vk::ImageViewType::TYPE_2D,
        (_, true) => vk::ImageViewType::TYPE_2D_ARRAY,
    }
}

impl Session<'_> {
    /// Binds all that `shaders` use, which must have passed their checks, and gives the pipeline's layout.
    pub fn bind(&mut self, shaders: &[&Shader], point: vk::PipelineBindPoint, job: &Job) -> Result<vk::PipelineLayout> {
        let (device, limits) = (self.device, &self.context.limits);
        let mut used: BTreeMap<Slot, (BindingKind, vk::ImageViewType)> = BTreeMap::new();
        for (shader, binding) in shaders
            .iter()
            .flat_map(|shader| shader.bindings.iter().map(move |binding| (shader, binding)))
            .filter(|(_, binding)| binding.is_used)
        {
            let kind = &mut used.entry(binding.slot).or_insert((binding.kind, view_type(shader, binding))).0;
            // An image and a sampler may be two variables at one slot.
            if *kind != binding.kind && !kind.is_buffer() {
                *kind = BindingKind::CombinedImageSampler;
            }
        }
        let set_count = used.keys().last().map_or(0, |slot| slot.set.saturating_add(1));
        if set_count > limits.max_bound_descriptor_sets
            || job.push_constants.len() > limits.max_push_constants_size as usize
        {
            return Err(input!(
                "the device takes {} descriptor sets and {} bytes of push constants",
                limits.max_bound_descriptor_sets,
                limits.max_push_constants_size
            ));
        }
        let entry = |(slot, (kind, _)): (&Slot, &(BindingKind, _))| {
            let kind = vk::DescriptorType::from_raw(*kind as i32);
            vk::DescriptorSetLayoutBinding::default()
                .binding(slot.binding)
                .descriptor_type(kind)
                .descriptor_count(job.bindings[slot].len() as u32)
                .stage_flags(vk::ShaderStageFlags::ALL)
        };
        let mut layouts = Vec::new();
        for set in 0..set_count {
            let entries: Vec<_> = used.iter().filter(|(slot, _)| slot.set == set).map(entry).collect();
            let layout = unsafe {
                device.create_descriptor_set_layout(
                    &vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries),
                    None,
                )
            }?;
            layouts.push(self.own(layout, ash::Device::destroy_descriptor_set_layout));
        }
        let mut constants = job.push_constants.clone();
        constants.resize(constants.len().next_multiple_of(4).max(4), 0);
        let range =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(constants.len() as u32)];
        let layout = unsafe {
            device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&range),
                None,
            )
        }?;
        self.own(layout, ash::Device::destroy_pipeline_layout);
        unsafe { device.cmd_push_constants(self.commands, layout, vk::ShaderStageFlags::ALL, 0, &constants) };
        if used.is_empty() {
            return Ok(layout);
        }

        let sizes: Vec<_> = used
            .iter()
            .map(entry)
            .map(|entry| vk::DescriptorPoolSize { ty: entry.descriptor_type, descriptor_count: entry.descriptor_count })
            .collect();
        let pool = unsafe {
            device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(set_count).pool_sizes(&sizes),
                None,
            )
        }?;
        self.own(pool, ash::Device::destroy_descriptor_pool);
        let sets = unsafe {
            device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
            )
        }?;
        for (slot, &(kind, view)) in &used {
            for (element, descriptor) in (0..).zip(&job.bindings[slot]) {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(sets[slot.set as usize])
                    .dst_binding(slot.binding)
                    .dst_array_element(element);
                self.describe(
                    write.descriptor_type(vk::DescriptorType::from_raw(kind as i32)),
                    kind,
                    view,
                    descriptor,
                    job,
                )?;
            }
        }
        unsafe { device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &sets, &[]) };
        Ok(layout)
    }

    fn describe(
        &mut self,
        write: vk::WriteDescriptorSet,
        kind: BindingKind,
        view: vk::ImageViewType,
        descriptor: &Descriptor,
        job: &Job,
    ) -> Result<()> {
        let (device, resource) = (self.device, descriptor.resource.unwrap_or(0));
        if let (true, Some(range)) = (kind.is_buffer(), job.range(descriptor)) {
            let limits = &self.context.limits;
            let alignment = if kind == BindingKind::UniformBuffer {
                limits.min_uniform_buffer_offset_alignment
            } else {
                limits.min_storage_buffer_offset_alignment
            };
            if !(range.start as u64).is_multiple_of(alignment) {
                return Err(input!(
                    "the device needs a buffer's offset to be a multiple of {alignment}, which {} is not",
                    range.start
                ));
            }
            let info = [vk::DescriptorBufferInfo {
                buffer: self.buffer(job, resource)?.buffer,
                offset: range.start as u64,
                range: range.len().max(1) as u64,
            }];
            unsafe { device.update_descriptor_sets(&[write.buffer_info(&info)], &[]) };
        } else if let (BindingKind::UniformTexelBuffer | BindingKind::StorageTexelBuffer, Some(image)) =
            (kind, job.resources.get(resource).and_then(|resource| resource.image))
        {
            let info = vk::BufferViewCreateInfo::default()
                .buffer(self.buffer(job, resource)?.buffer)
                .format(image.format.raw())
                .range(vk::WHOLE_SIZE);
            let view = [self.own(unsafe { device.create_buffer_view(&info, None) }?, ash::Device::destroy_buffer_view)];
            unsafe { device.update_descriptor_sets(&[write.texel_buffer_view(&view)], &[]) };
        } else {
            let mut info = [vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL)];
            if kind != BindingKind::Sampler {
                let usage = if kind == BindingKind::StorageImage {
                    vk::ImageUsageFlags::STORAGE
                } else {
                    vk::ImageUsageFlags::SAMPLED
                };
                info[0].image_view = self.view(job, resource, view, descriptor.base_level, usage)?;
            }
            if kind.has_sampler() {
                info[0].sampler = self.sampler(&descriptor.sampler.unwrap_or_default())?;
            }
            unsafe { device.update_descriptor_sets(&[write.image_info(&info)], &[]) };
        }
        Ok(())
    }

    fn sampler(&mut self, sampler: &Sampler) -> Result<vk::Sampler> {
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
        Ok(self.own(unsafe { self.device.create_sampler(&info, None) }?, ash::Device::destroy_sampler))
    }
}
