//! Images on the device. All stay in the general layout.

use ash::vk;

use super::device::Context;
use super::session::{Mapped, Owned, Session};
use crate::error::input;
use crate::format::Channel;
use crate::{Format, Image, Job, Result};

pub struct DeviceImage {
    handle: vk::Image,
    description: Image,
    /// Empty for a multisampled image.
    planes: Vec<Plane>,
}

/// What one copy moves: all the colours, or the depths or the stencil values, which Vulkan copies apart.
struct Plane {
    aspect: vk::ImageAspectFlags,
    channel: Option<Channel>,
    texel_size: usize,
    staging: Mapped,
}

impl Format {
    pub(super) fn raw(self) -> vk::Format {
        vk::Format::from_raw(self.number.into())
    }

    /// Each aspect with its channel, depth first.
    fn aspects(self) -> Vec<(vk::ImageAspectFlags, Option<Channel>)> {
        let separate =
            [(vk::ImageAspectFlags::DEPTH, self.channel(b'D')), (vk::ImageAspectFlags::STENCIL, self.channel(b'S'))];
        let present: Vec<_> = separate.into_iter().filter(|aspect| aspect.1.is_some()).collect();
        if present.is_empty() { vec![(vk::ImageAspectFlags::COLOR, None)] } else { present }
    }

    fn all_aspects(self) -> vk::ImageAspectFlags {
        self.aspects().iter().fold(vk::ImageAspectFlags::empty(), |all, aspect| all | aspect.0)
    }
}

fn layers(image: &Image) -> u32 {
    if image.is_volume { 1 } else { image.size[2] }
}

fn levels_from(image: &Image, aspect: vk::ImageAspectFlags, base: u32) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspect)
        .base_mip_level(base)
        .level_count(image.levels - base)
        .layer_count(layers(image))
}

impl DeviceImage {
    fn regions(&self, plane: &Plane) -> Vec<vk::BufferImageCopy> {
        let image = &self.description;
        let region = |level| {
            let [width, height, depth] = image.level_size(level);
            vk::BufferImageCopy::default()
                .buffer_offset(image.level_start(level) / image.format.size() as u64 * plane.texel_size as u64)
                .image_subresource(
                    vk::ImageSubresourceLayers::default()
                        .aspect_mask(plane.aspect)
                        .mip_level(level)
                        .layer_count(layers(image)),
                )
                .image_extent(vk::Extent3D { width, height, depth: if image.is_volume { depth } else { 1 } })
        };
        (0..image.levels).map(region).collect()
    }

    pub fn read_back(&self, bytes: &mut Vec<u8>) {
        for plane in &self.planes {
            let Some(channel) = plane.channel else { return *bytes = plane.staging.read() };
            let (values, alone) = (plane.staging.read(), Channel { shift: 0, ..channel });
            let texels = bytes.chunks_mut(self.description.format.size()).zip(values.chunks(plane.texel_size));
            texels.for_each(|(texel, value)| channel.write(texel, alone.read(value)));
        }
    }
}

impl Session<'_> {
    /// A view of a resource from `level` on, for `usage`. An attachment sees one level and all aspects.
    pub fn view(
        &mut self,
        job: &Job,
        resource: usize,
        kind: vk::ImageViewType,
        level: u32,
        usage: vk::ImageUsageFlags,
    ) -> Result<vk::ImageView> {
        let mut image = job.resources[resource]
            .image
            .filter(|image| level < image.levels)
            .ok_or_else(|| input!("an image has no level {level}"))?;
        image.is_volume |= kind == vk::ImageViewType::TYPE_3D;
        if !self.supported_usage(&image).contains(usage) {
            return Err(input!("the device cannot use an image of {} in this way", image.format.name()));
        } else if !self.images.contains_key(&resource) {
            let made = self.make_image(resource, image, kind, &job.resources[resource].bytes)?;
            self.images.insert(resource, made);
        }
        let mut range = levels_from(&image, image.format.aspects()[0].0, level);
        if !usage.intersects(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE) {
            range = range.aspect_mask(image.format.all_aspects()).level_count(1);
        }
        range.layer_count = match kind {
            vk::ImageViewType::TYPE_1D | vk::ImageViewType::TYPE_2D => 1,
            vk::ImageViewType::CUBE => 6,
            _ => range.layer_count,
        };
        let info = vk::ImageViewCreateInfo::default()
            .image(self.images[&resource].handle)
            .view_type(kind)
            .format(image.format.raw())
            .subresource_range(range);
        Ok(self.own(unsafe { self.device.create_image_view(&info, None) }?, ash::Device::destroy_image_view))
    }

    /// Every use that the device allows, since a later view or command may want any of them.
    fn supported_usage(&self, image: &Image) -> vk::ImageUsageFlags {
        use vk::{FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
        let features = self.context.format_properties(image.format).optimal_tiling_features;
        let limits = &self.context.limits;
        let uses = [
            (Feature::SAMPLED_IMAGE, Usage::SAMPLED, limits.sampled_image_color_sample_counts),
            (Feature::STORAGE_IMAGE, Usage::STORAGE, limits.storage_image_sample_counts),
            (Feature::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT, limits.framebuffer_color_sample_counts),
            (
                Feature::DEPTH_STENCIL_ATTACHMENT,
                Usage::DEPTH_STENCIL_ATTACHMENT,
                limits.framebuffer_depth_sample_counts,
            ),
        ];
        let allowed = uses.iter().filter(|row| features.contains(row.0) && row.2.as_raw() & image.samples != 0);
        allowed.fold(Usage::TRANSFER_SRC | Usage::TRANSFER_DST, |all, row| all | row.1)
    }

    fn make_image(
        &mut self,
        resource: usize,
        description: Image,
        kind: vk::ImageViewType,
        bytes: &[u8],
    ) -> Result<DeviceImage> {
        if let Some(&(handle, _)) = self.multisampled.get(&resource) {
            return Ok(DeviceImage { handle, description, planes: Vec::new() });
        }
        let (handle, owned) = self.create_image(&description, kind)?;
        let mut image = DeviceImage { handle, description, planes: Vec::new() };
        if description.samples > 1 {
            self.multisampled.insert(resource, (handle, owned));
            self.fill(&image, bytes);
            return Ok(image);
        }
        self.adopt(owned);
        let size = description.format.size();
        for (aspect, channel) in description.format.aspects() {
            let texel_size = channel.map_or(size, |channel| usize::from(channel.bits / 8).next_power_of_two());
            let apart = |channel: Channel| {
                bytes
                    .chunks(size)
                    .flat_map(|texel| channel.read(texel).to_le_bytes().into_iter().take(texel_size))
                    .collect::<Vec<_>>()
            };
            let plane = Plane {
                aspect,
                channel,
                texel_size,
                staging: self.upload(channel.map(apart).as_deref().unwrap_or(bytes))?,
            };
            unsafe {
                self.device.cmd_copy_buffer_to_image(
                    self.commands,
                    plane.staging.buffer,
                    handle,
                    vk::ImageLayout::GENERAL,
                    &image.regions(&plane),
                )
            };
            image.planes.push(plane);
        }
        self.barrier();
        Ok(image)
    }

    fn create_image(&self, image: &Image, kind: vk::ImageViewType) -> Result<(vk::Image, [Owned; 2])> {
        let (device, [width, height, depth]) = (self.device, image.size);
        let (image_type, flags) = match kind {
            vk::ImageViewType::TYPE_1D | vk::ImageViewType::TYPE_1D_ARRAY => {
                (vk::ImageType::TYPE_1D, vk::ImageCreateFlags::empty())
            }
            vk::ImageViewType::TYPE_3D => (vk::ImageType::TYPE_3D, vk::ImageCreateFlags::empty()),
            vk::ImageViewType::CUBE | vk::ImageViewType::CUBE_ARRAY => {
                (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE)
            }
            _ => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::empty()),
        };
        if image_type == vk::ImageType::TYPE_1D && height > 1 || image.is_volume && image_type != vk::ImageType::TYPE_3D
        {
            return Err(input!("an image has more dimensions than the shader takes"));
        }
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(image.format.raw())
            .extent(vk::Extent3D { width, height, depth: if image.is_volume { depth } else { 1 } })
            .mip_levels(image.levels)
            .array_layers(layers(image))
            .samples(vk::SampleCountFlags::from_raw(image.samples))
            .usage(self.supported_usage(image));
        self.check_image(&info)?;
        let handle = unsafe { device.create_image(&info, None) }?;
        let memory = self.context.allocate(
            unsafe { device.get_image_memory_requirements(handle) },
            vk::MemoryPropertyFlags::empty(),
            vk::MemoryPropertyFlags::DEVICE_LOCAL,
        )?;
        let owned = [Owned::new(memory, ash::Device::free_memory), Owned::new(handle, ash::Device::destroy_image)];
        let transition = vk::ImageMemoryBarrier::default()
            .image(handle)
            .new_layout(vk::ImageLayout::GENERAL)
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .subresource_range(levels_from(image, image.format.all_aspects(), 0));
        unsafe {
            device.bind_image_memory(handle, memory, 0)?;
            let (from, to) = (vk::PipelineStageFlags::TOP_OF_PIPE, vk::PipelineStageFlags::TRANSFER);
            device.cmd_pipeline_barrier(self.commands, from, to, vk::DependencyFlags::empty(), &[], &[], &[transition]);
        }
        Ok((handle, owned))
    }

    /// The limits depend on the format, the type and the usage together.
    fn check_image(&self, info: &vk::ImageCreateInfo) -> Result<()> {
        let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, .. } = *info;
        let Context { instance, physical, .. } = self.context;
        let most = unsafe {
            instance.get_physical_device_image_format_properties(*physical, format, image_type, tiling, usage, flags)
        };
        let most = most.map_err(|_| input!("the device has no such image in this format"))?;
        let wanted = [extent.width, extent.height, extent.depth, info.array_layers];
        let allowed = [most.max_extent.width, most.max_extent.height, most.max_extent.depth, most.max_array_layers];
        if wanted.iter().zip(allowed).any(|(&wanted, allowed)| wanted > allowed) {
            return Err(input!(
                "an image's width, height, depth and layers are {wanted:?}, but the device takes {allowed:?}"
            ));
        } else if !most.sample_counts.contains(info.samples) || info.mip_levels > most.max_mip_levels {
            return Err(input!("the device takes no such image with that many samples or levels"));
        }
        Ok(())
    }

    /// Clears an image to the first texel of `bytes`.
    fn fill(&self, image: &DeviceImage, bytes: &[u8]) {
        let format = image.description.format;
        let (texel, range) = (format.decode(bytes), [levels_from(&image.description, format.all_aspects(), 0)]);
        let uint32 =
            texel.map(|value| if format.is_integer() { value as i64 as u32 } else { (value as f32).to_bits() });
        let depth_stencil =
            vk::ClearDepthStencilValue { depth: texel[0] as f32, stencil: texel[format.channels().len() - 1] as u32 };
        unsafe {
            match range[0].aspect_mask {
                vk::ImageAspectFlags::COLOR => self.device.cmd_clear_color_image(
                    self.commands,
                    image.handle,
                    vk::ImageLayout::GENERAL,
                    &vk::ClearColorValue { uint32 },
                    &range,
                ),
                _ => self.device.cmd_clear_depth_stencil_image(
                    self.commands,
                    image.handle,
                    vk::ImageLayout::GENERAL,
                    &depth_stencil,
                    &range,
                ),
            }
        }
        self.barrier();
    }

    pub fn download_images(&self) {
        for (image, plane) in
            self.images.values().flat_map(|image| image.planes.iter().map(move |plane| (image, plane)))
        {
            unsafe {
                self.device.cmd_copy_image_to_buffer(
                    self.commands,
                    image.handle,
                    vk::ImageLayout::GENERAL,
                    plane.staging.buffer,
                    &image.regions(plane),
                )
            };
        }
    }
}
