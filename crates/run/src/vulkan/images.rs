//! Images on the device. All stay in the general layout.

use std::ops::Range;

use ash::vk;

use super::buffers::Mapped;
use super::device::Context;
use super::session::{KeptImage, Owned, Session};
use crate::error::input;
use crate::format::Channel;
use crate::{Format, Image, Job, Resource, Result};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct DeviceImage {
    handle: vk::Image,
    description: Image,
    kind: vk::ImageType,
    /// Empty for a multisampled image.
    planes: Vec<Plane>,
}

/// What one copy moves: a level's colours, or its depths or its stencil values, which Vulkan copies apart. Each has a
/// buffer of its own, since in a shared one not every level would start on the word that Vulkan demands.
struct Plane {
    aspect: vk::ImageAspectFlags,
    channel: Option<Channel>,
    level: u32,
    staging: Mapped,
}

/// The bytes that a depth or a stencil value takes in a copy.
fn copied_size(channel: Channel) -> usize {
    usize::from(channel.bits / 8).next_power_of_two()
}

impl Format {
    pub(super) fn raw(self) -> vk::Format {
        vk::Format::from_raw(self.number.into())
    }

    /// Each aspect with its channel, depth first.
    fn aspects(self) -> Vec<(vk::ImageAspectFlags, Option<Channel>)> {
        let separate =
            [(vk::ImageAspectFlags::DEPTH, self.channel(b'D')), (vk::ImageAspectFlags::STENCIL, self.channel(b'S'))];
        let present: Vec<_> = separate.into_iter().filter(|(_, channel)| channel.is_some()).collect();
        if present.is_empty() { vec![(vk::ImageAspectFlags::COLOR, None)] } else { present }
    }

    fn all_aspects(self) -> vk::ImageAspectFlags {
        self.aspects().iter().fold(vk::ImageAspectFlags::empty(), |all, &(aspect, _)| all | aspect)
    }
}

fn layers(image: &Image) -> u32 {
    if image.is_volume { 1 } else { image.size[2] }
}

fn subresources(image: &Image, aspect: vk::ImageAspectFlags, levels: Range<u32>) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspect)
        .base_mip_level(levels.start)
        .level_count(levels.end.min(image.levels) - levels.start)
        .layer_count(layers(image))
}

fn whole(image: &Image) -> vk::ImageSubresourceRange {
    subresources(image, image.format.all_aspects(), 0..image.levels)
}

fn extent(image: &Image, level: u32) -> vk::Extent3D {
    let [width, height, depth] = image.level_size(level);
    vk::Extent3D { width, height, depth: if image.is_volume { depth } else { 1 } }
}

fn image_type(view: vk::ImageViewType) -> vk::ImageType {
    match view {
        vk::ImageViewType::TYPE_1D | vk::ImageViewType::TYPE_1D_ARRAY => vk::ImageType::TYPE_1D,
        vk::ImageViewType::TYPE_3D => vk::ImageType::TYPE_3D,
        _ => vk::ImageType::TYPE_2D,
    }
}

impl DeviceImage {
    fn region(&self, plane: &Plane) -> [vk::BufferImageCopy; 1] {
        let part = vk::ImageSubresourceLayers::default().aspect_mask(plane.aspect).mip_level(plane.level);
        [vk::BufferImageCopy::default()
            .image_subresource(part.layer_count(layers(&self.description)))
            .image_extent(extent(&self.description, plane.level))]
    }

    pub fn read_back(&self, bytes: &mut [u8]) {
        for plane in &self.planes {
            let (level, values) = (&mut bytes[self.description.level_bytes(plane.level)], plane.staging.read());
            let Some(channel) = plane.channel else {
                level.copy_from_slice(&values);
                continue;
            };
            let texels = level.chunks_mut(self.description.format.size()).zip(values.chunks(copied_size(channel)));
            texels.for_each(|(texel, value)| channel.write(texel, Channel { shift: 0, ..channel }.read(value)));
        }
    }
}

impl Session<'_> {
    /// A view of those `levels` of a resource that exist, for `usage`. An attachment sees all aspects.
    pub fn view(
        &mut self,
        job: &Job,
        resource: usize,
        kind: vk::ImageViewType,
        levels: Range<u32>,
        usage: vk::ImageUsageFlags,
    ) -> Result<vk::ImageView> {
        let Resource { bytes, image } = &job.resources[resource];
        let exists =
            |image: &Image| levels.start < image.levels && image.level_start(image.levels) <= bytes.len() as u64;
        let mut image = image.filter(exists).ok_or_else(|| input!("an image has no level {}", levels.start))?;
        image.is_volume |= kind == vk::ImageViewType::TYPE_3D;
        let info = self.context.describe_image(&image, image_type(kind), usage)?;
        if !self.images.contains_key(&resource) {
            let made = self.make_image(resource, image, &info, bytes)?;
            self.images.insert(resource, made);
        } else if self.images[&resource].kind != info.image_type {
            return Err(input!("one image is used with two numbers of dimensions"));
        }
        let is_read = usage.intersects(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE);
        let (first_aspect, _) = image.format.aspects()[0];
        let aspect = if is_read { first_aspect } else { image.format.all_aspects() };
        let mut range = subresources(&image, aspect, levels);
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
        // SAFETY: the image was made with this usage and format, and has these levels and layers.
        Ok(self.own(unsafe { self.device.create_image_view(&info, None) }?, ash::Device::destroy_image_view))
    }

    fn make_image(
        &mut self,
        resource: usize,
        description: Image,
        info: &vk::ImageCreateInfo,
        bytes: &[u8],
    ) -> Result<DeviceImage> {
        let with = |handle| DeviceImage { handle, description, kind: info.image_type, planes: Vec::new() };
        if let Some(kept) = self.multisampled.get(&resource) {
            return Ok(with(kept.handle));
        }
        let (handle, owned) = self.create_image(&description, info)?;
        let mut image = with(handle);
        if description.samples > 1 {
            self.multisampled.insert(resource, KeptImage { handle, objects: owned });
            self.fill(&image, bytes);
            return Ok(image);
        }
        self.adopt(owned);
        for level in 0..description.levels {
            let bytes = &bytes[description.level_bytes(level)];
            let apart = |channel: Channel| {
                let value = |texel| channel.read(texel).to_le_bytes().into_iter().take(copied_size(channel));
                bytes.chunks(description.format.size()).flat_map(value).collect::<Vec<_>>()
            };
            for (aspect, channel) in description.format.aspects() {
                let staging = self.upload(channel.map(apart).as_deref().unwrap_or(bytes))?;
                let plane = Plane { aspect, channel, level, staging };
                let region = image.region(&plane);
                // SAFETY: the buffer holds the whole plane, and the image is in the general layout.
                unsafe {
                    self.device.cmd_copy_buffer_to_image(self.commands, staging.buffer, handle, GENERAL, &region)
                };
                image.planes.push(plane);
            }
        }
        Ok(image)
    }

    fn create_image(&self, image: &Image, info: &vk::ImageCreateInfo) -> Result<(vk::Image, [Owned; 2])> {
        let device = self.device;
        // SAFETY: `check_image` has passed `info`.
        let handle = unsafe { device.create_image(info, None) }?;
        // SAFETY: the object was just made on this device.
        let requirements = unsafe { device.get_image_memory_requirements(handle) };
        let memory = self.context.allocate(
            requirements,
            vk::MemoryPropertyFlags::empty(),
            vk::MemoryPropertyFlags::DEVICE_LOCAL,
            false,
        )?;
        let owned = [Owned::new(memory, ash::Device::free_memory), Owned::new(handle, ash::Device::destroy_image)];
        let transition = vk::ImageMemoryBarrier::default()
            .image(handle)
            .new_layout(GENERAL)
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .subresource_range(whole(image));
        // SAFETY: the memory was allocated for this new image, and no render pass is open.
        unsafe {
            device.bind_image_memory(handle, memory, 0)?;
            let (from, to) = (vk::PipelineStageFlags::TOP_OF_PIPE, vk::PipelineStageFlags::TRANSFER);
            device.cmd_pipeline_barrier(self.commands, from, to, vk::DependencyFlags::empty(), &[], &[], &[transition]);
        }
        Ok((handle, owned))
    }

    /// Clears an image to the first texel of `bytes`.
    fn fill(&self, image: &DeviceImage, bytes: &[u8]) {
        let format = image.description.format;
        let (texel, range) = (format.decode(bytes), [whole(&image.description)]);
        let uint32 =
            texel.map(|value| if format.is_integer() { value as i64 as u32 } else { (value as f32).to_bits() });
        let depth_stencil =
            vk::ClearDepthStencilValue { depth: texel[0] as f32, stencil: texel[format.channels().len() - 1] as u32 };
        // SAFETY: the image is in the general layout, and the clear fits its aspects.
        unsafe {
            match range[0].aspect_mask {
                vk::ImageAspectFlags::COLOR => self.device.cmd_clear_color_image(
                    self.commands,
                    image.handle,
                    GENERAL,
                    &vk::ClearColorValue { uint32 },
                    &range,
                ),
                _ => self.device.cmd_clear_depth_stencil_image(
                    self.commands,
                    image.handle,
                    GENERAL,
                    &depth_stencil,
                    &range,
                ),
            }
        }
    }

    pub fn download_images(&self) {
        for image in self.images.values() {
            for plane in &image.planes {
                let (buffer, region) = (plane.staging.buffer, image.region(plane));
                // SAFETY: the plane's buffer is the one that it was uploaded from, so it has room.
                unsafe { self.device.cmd_copy_image_to_buffer(self.commands, image.handle, GENERAL, buffer, &region) };
            }
        }
    }
}

impl Context {
    /// An image for the `needed` use, and for every other that the device allows, since a later view or command may
    /// want any of them.
    fn describe_image(
        &self,
        image: &Image,
        kind: vk::ImageType,
        needed: vk::ImageUsageFlags,
    ) -> Result<vk::ImageCreateInfo<'static>> {
        use vk::{FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
        let [width, height, depth] = image.size;
        if kind == vk::ImageType::TYPE_1D && height > 1 || image.is_volume && kind != vk::ImageType::TYPE_3D {
            return Err(input!("an image has more dimensions than the shader takes"));
        }
        let may_be_cube = kind == vk::ImageType::TYPE_2D && width == height && depth >= 6 && image.samples == 1;
        let info = vk::ImageCreateInfo::default()
            .flags(if may_be_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .image_type(kind)
            .format(image.format.raw())
            .extent(extent(image, 0))
            .mip_levels(image.levels)
            .array_layers(layers(image))
            .samples(vk::SampleCountFlags::from_raw(image.samples))
            .usage(Usage::TRANSFER_SRC | Usage::TRANSFER_DST | needed);
        let uses = [
            (Feature::SAMPLED_IMAGE, Usage::SAMPLED),
            (Feature::STORAGE_IMAGE, Usage::STORAGE),
            (Feature::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT),
            (Feature::DEPTH_STENCIL_ATTACHMENT, Usage::DEPTH_STENCIL_ATTACHMENT),
        ];
        let allowed =
            || uses.iter().filter(|&&(feature, _)| self.has_tiled(image.format, feature)).map(|&(_, usage)| usage);
        if !allowed().any(|usage| usage == needed) {
            return Err(input!("the device cannot use an image of {} in this way", image.format.name()));
        }
        self.check_image(&info)?;
        let widen = |info: vk::ImageCreateInfo<'static>, usage| {
            let wider = info.usage(info.usage | usage);
            if self.check_image(&wider).is_ok() { wider } else { info }
        };
        Ok(allowed().fold(info, widen))
    }

    /// The limits depend on the format, the type and the usage together.
    fn check_image(&self, info: &vk::ImageCreateInfo) -> Result<()> {
        let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, .. } = *info;
        let Context { instance, physical, .. } = self;
        // SAFETY: a query, of a device that is this instance's.
        let most = unsafe {
            instance.get_physical_device_image_format_properties(*physical, format, image_type, tiling, usage, flags)
        };
        let most = most.map_err(|_| input!("the device has no such image in this format"))?;
        let wanted = [extent.width, extent.height, extent.depth, info.array_layers];
        let allowed = [most.max_extent.width, most.max_extent.height, most.max_extent.depth, most.max_array_layers];
        let full_chain = u32::BITS - (extent.width | extent.height | extent.depth).leading_zeros();
        let levels = if info.samples == vk::SampleCountFlags::TYPE_1 { most.max_mip_levels.min(full_chain) } else { 1 };
        if wanted.iter().zip(allowed).any(|(wanted, allowed)| !(1..=allowed).contains(wanted)) {
            Err(input!("an image's width, height, depth and layers are {wanted:?}, but the device takes {allowed:?}"))
        } else if !info.samples.as_raw().is_power_of_two()
            || !most.sample_counts.contains(info.samples)
            || info.mip_levels > levels
        {
            Err(input!("the device takes no such image with that many samples or levels"))
        } else {
            Ok(())
        }
    }
}
