//! Buffers on the device, and those through which the host reaches them.

use ash::vk;

use super::session::Session;
use crate::{Job, Result};

/// A buffer that the host can read and write, while the session that made it lasts and the device is not using it.
#[derive(Clone, Copy)]
pub struct Mapped {
    pub buffer: vk::Buffer,
    memory: *mut u8,
    size: usize,
}

impl Mapped {
    pub fn write(&self, bytes: &[u8]) {
        // SAFETY: `size` bytes are mapped, and no slice of the host's lies in them.
        unsafe { self.memory.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len().min(self.size)) };
    }

    pub fn read(&self) -> Vec<u8> {
        // SAFETY: `size` bytes are mapped and were written by `upload`, and the device has finished.
        unsafe { std::slice::from_raw_parts(self.memory, self.size) }.to_vec()
    }
}

/// A resource in the device's own memory. A discrete GPU would reach the host's over its bus, word by word.
#[derive(Clone, Copy)]
pub struct DeviceBuffer {
    handle: vk::Buffer,
    pub staging: Mapped,
}

/// No buffer may be empty, and a robust access may see the whole of the last word.
fn padded(size: usize) -> u64 {
    size.max(1).next_multiple_of(4) as u64
}

impl Session<'_> {
    fn create_buffer(
        &mut self,
        size: usize,
        usage: vk::BufferUsageFlags,
        [needed, preferred]: [vk::MemoryPropertyFlags; 2],
    ) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let (device, info) = (self.device, vk::BufferCreateInfo::default().size(padded(size)).usage(usage));
        // SAFETY: the size is not zero, and the usage needs no feature that is off.
        let buffer = self.own(unsafe { device.create_buffer(&info, None) }?, ash::Device::destroy_buffer);
        // SAFETY: the object was just made on this device.
        let requirements = unsafe { device.get_buffer_memory_requirements(buffer) };
        let is_addressed = usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
        let memory = self.context.allocate(requirements, needed, preferred, is_addressed)?;
        self.own(memory, ash::Device::free_memory);
        // SAFETY: the memory was allocated for this buffer, which has none yet.
        unsafe { device.bind_buffer_memory(buffer, memory, 0) }?;
        Ok((buffer, memory))
    }

    /// A buffer of the host's that holds `bytes`, for copies, vertices or indices.
    pub fn upload(&mut self, bytes: &[u8]) -> Result<Mapped> {
        use vk::MemoryPropertyFlags as Memory;
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        // Vulkan promises every buffer such a type of memory.
        let visible = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let (buffer, memory) = self.create_buffer(bytes.len(), usage, [visible, Memory::HOST_CACHED])?;
        // SAFETY: the memory is visible to the host, and not mapped yet.
        let memory = unsafe { self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()) }?;
        let memory = memory.cast::<u8>();
        // SAFETY: the buffer has the padded size, and all of it is mapped.
        unsafe { memory.add(bytes.len()).write_bytes(0, padded(bytes.len()) as usize - bytes.len()) };
        let mapped = Mapped { buffer, memory, size: bytes.len() };
        mapped.write(bytes);
        Ok(mapped)
    }

    /// The buffer that stands for a resource, and is read back into it. Not to be asked for in a render pass.
    pub fn buffer(&mut self, job: &Job, resource: usize) -> Result<vk::Buffer> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        if let Some(known) = self.buffers.get(&resource) {
            return Ok(known.handle);
        }
        let mut usage =
            Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER;
        if self.context.features.has("bufferDeviceAddress") {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        let staging = self.upload(&job.resources[resource].bytes)?;
        let (handle, _) = self.create_buffer(staging.size, usage, [Memory::empty(), Memory::DEVICE_LOCAL])?;
        self.copy(staging.buffer, handle, staging.size);
        self.buffers.insert(resource, DeviceBuffer { handle, staging });
        Ok(handle)
    }

    pub fn download_buffers(&self) {
        self.buffers.values().for_each(|it| self.copy(it.handle, it.staging.buffer, it.staging.size));
    }

    fn copy(&self, from: vk::Buffer, to: vk::Buffer, size: usize) {
        // SAFETY: both buffers have the padded size, and may be copied from and to.
        unsafe { self.device.cmd_copy_buffer(self.commands, from, to, &[vk::BufferCopy::default().size(padded(size))]) }
    }
}
