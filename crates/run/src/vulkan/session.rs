//! One command buffer, from upload to read-back, and the objects that it needs.

use std::collections::{BTreeMap, HashMap};

use ash::vk;

use super::Vulkan;
use super::buffers::DeviceBuffer;
use super::device::Context;
use super::images::DeviceImage;
use crate::{Error, Job, Result};

/// A Vulkan object that must be destroyed.
pub struct Owned {
    destroy: Box<dyn FnOnce(&ash::Device)>,
}

impl Owned {
    pub fn new<T: 'static>(handle: T, destroy: Destroy<T>) -> Owned {
        // SAFETY: it runs once, on the device that made the handle, when no command is using that.
        Owned { destroy: Box::new(move |device| unsafe { destroy(device, handle, None) }) }
    }

    pub fn destroy(self, context: &Context) {
        if !context.is_hung.get() {
            (self.destroy)(&context.device);
        }
    }
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

/// A multisampled image, which outlives its session.
pub struct KeptImage {
    pub handle: vk::Image,
    /// The image and its memory.
    pub objects: [Owned; 2],
}

/// What one dispatch or draw has made on the device. Dropping it destroys all that.
pub struct Session<'a> {
    pub context: &'a Context,
    pub device: &'a ash::Device,
    pub commands: vk::CommandBuffer,
    pub multisampled: &'a mut HashMap<usize, KeptImage>,
    /// By resource.
    pub buffers: BTreeMap<usize, DeviceBuffer>,
    pub images: BTreeMap<usize, DeviceImage>,
    owned: Vec<Owned>,
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.owned.drain(..).rev().for_each(|owned| owned.destroy(self.context));
    }
}

impl Session<'_> {
    /// Runs the commands that `record` records, and brings what they wrote back into the job. `record` puts a
    /// [barrier](Session::barrier) between the uploads and its work.
    pub fn run(
        vulkan: &mut Vulkan,
        job: &mut Job,
        record: impl FnOnce(&mut Session, &Job) -> Result<()>,
    ) -> Result<()> {
        let Vulkan { context, multisampled, timeout } = vulkan;
        if context.is_hung.get() {
            return Err(Error::Vulkan("the device is still busy with a command that hung".into()));
        }
        let (device, commands) = (&context.device, vk::CommandBuffer::null());
        let mut session = Session {
            context,
            device,
            commands,
            multisampled,
            buffers: BTreeMap::new(),
            images: BTreeMap::new(),
            owned: Vec::new(),
        };
        // SAFETY: the family is the one that the device was opened with.
        let pool = unsafe {
            device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(context.family), None)
        }?;
        session.own(pool, ash::Device::destroy_command_pool);
        // SAFETY: the pool is this session's alone.
        session.commands = unsafe {
            device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1),
            )
        }?[0];
        // SAFETY: the buffer is new.
        unsafe { device.begin_command_buffer(session.commands, &vk::CommandBufferBeginInfo::default()) }?;

        let addresses = session.addresses(job)?;
        job.with_addresses(
            |resource| addresses[&resource],
            |job| {
                record(&mut session, job)?;
                for holder in job.addresses.iter().filter_map(|address| address.holder) {
                    // It may have been uploaded for its own address, before it held the others.
                    session.buffers.get(&holder).inspect(|it| it.staging.write(&job.resources[holder].bytes));
                }
                session.barrier();
                session.download_buffers();
                session.download_images();
                session.barrier();
                session.submit(*timeout)?;
                session.buffers.iter().for_each(|(&index, it)| job.resources[index].bytes = it.staging.read());
                session.images.iter().for_each(|(&index, it)| it.read_back(&mut job.resources[index].bytes));
                Ok(())
            },
        )
    }

    fn addresses(&mut self, job: &Job) -> Result<BTreeMap<usize, u64>> {
        let targets = job.addresses.iter().map(|address| address.target).filter(|&target| target < job.resources.len());
        let address = |target| {
            self.context.features.require("bufferDeviceAddress")?;
            let info = vk::BufferDeviceAddressInfo::default().buffer(self.buffer(job, target)?);
            // SAFETY: the feature is on, so the buffer was made and bound for having an address.
            Ok((target, unsafe { self.device.get_buffer_device_address(&info) }))
        };
        targets.map(address).collect()
    }

    fn submit(&mut self, timeout: std::time::Duration) -> Result<()> {
        let (device, commands) = (self.device, [self.commands]);
        // SAFETY: the device is open.
        let fence = unsafe { device.create_fence(&vk::FenceCreateInfo::default(), None) }?;
        self.own(fence, ash::Device::destroy_fence);
        // SAFETY: no render pass is open, and `&mut Vulkan` keeps other threads off the queue. If the wait runs out,
        // `is_hung` keeps every object alive.
        let waited = unsafe {
            device.end_command_buffer(self.commands)?;
            device.queue_submit(
                device.get_device_queue(self.context.family, 0),
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                fence,
            )?;
            device.wait_for_fences(&[fence], true, timeout.as_nanos().try_into().unwrap_or(u64::MAX))
        };
        self.context.is_hung.set(waited == Err(vk::Result::TIMEOUT));
        match waited {
            Err(vk::Result::TIMEOUT) => {
                Err(Error::Vulkan(format!("the Vulkan driver hung: no result after {timeout:?}")))
            }
            _ => Ok(waited?),
        }
    }

    /// Has `handle` destroyed when the session ends.
    pub fn own<T: Copy + 'static>(&mut self, handle: T, destroy: Destroy<T>) -> T {
        self.owned.push(Owned::new(handle, destroy));
        handle
    }

    pub fn adopt(&mut self, objects: impl IntoIterator<Item = Owned>) {
        self.owned.extend(objects);
    }

    /// Orders everything before against everything after, the host included.
    pub fn barrier(&self) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
        let barrier =
            [vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(access)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: the buffer is recording, outside any render pass.
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                vk::DependencyFlags::empty(),
                &barrier,
                &[],
                &[],
            )
        };
    }
}
