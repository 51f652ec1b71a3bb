//! What a shader works on: buffers and images, and where they are bound.

use std::collections::BTreeMap;
use std::fmt;

use shadewright_source::limits::run::RESOURCE_BYTES;

use crate::error::{input, within};
use crate::{Format, Result, Sampler};

/// A descriptor set and a binding in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// GLSL's `set`, or WGSL's `@group`.
    pub set: u32,
    /// GLSL's `binding`, or WGSL's `@binding`.
    pub binding: u32,
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.set, self.binding)
    }
}

impl std::str::FromStr for Slot {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Slot> {
        let slot = text
            .split_once(':')
            .and_then(|(set, binding)| Some(Slot { set: set.parse().ok()?, binding: binding.parse().ok()? }));
        slot.ok_or_else(|| input!("expected SET:BINDING, not `{text}`"))
    }
}

/// How a resource's bytes form texels: level after level, then by slice or layer, row, texel and sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// How one texel is stored.
    pub format: Format,
    /// The third is the depth, or for a shader that takes an array or a cube, the number of layers.
    pub size: [u32; 3],
    /// The number of mipmap levels, the full-size one included.
    pub levels: u32,
    /// The samples in a texel: 1 unless the image is multisampled.
    pub samples: u32,
    /// Whether the third size halves from level to level.
    pub is_volume: bool,
}

impl Image {
    /// A flat image with one level and one sample.
    pub fn new(format: Format, width: u32, height: u32) -> Image {
        Image { format, size: [width, height, 1], levels: 1, samples: 1, is_volume: false }
    }

    /// The three sizes of a mipmap level.
    #[inline]
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let halved = |axis: usize| (self.size[axis] >> level.min(31)).max(1);
        [halved(0), halved(1), if self.is_volume { halved(2) } else { self.size[2] }]
    }

    /// The byte at which a level starts. For `self.levels`, the size of the whole.
    #[inline]
    pub fn level_start(&self, level: u32) -> u64 {
        let texel = u64::from(self.samples) * self.format.size() as u64;
        let bytes =
            |level| self.level_size(level).iter().fold(texel, |product, &size| product.saturating_mul(size.into()));
        (0..level.min(32)).map(bytes).fold(0, u64::saturating_add)
    }

    /// Where a level is among the bytes of a resource that holds the whole image.
    pub(crate) fn level_bytes(&self, level: u32) -> std::ops::Range<usize> {
        self.level_start(level) as usize..self.level_start(level + 1) as usize
    }
}

/// A buffer, or with `image` an image or a buffer of texels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resource {
    /// The contents, which a run changes in place.
    pub bytes: Vec<u8>,
    /// How the bytes form texels, if they do.
    pub image: Option<Image>,
}

impl Resource {
    /// A buffer that holds these bytes.
    pub fn buffer(bytes: impl Into<Vec<u8>>) -> Resource {
        Resource { bytes: bytes.into(), image: None }
    }

    /// A buffer of zeros.
    pub fn zeros(size: u64) -> Result<Resource> {
        let bytes = bytemuck::try_zeroed_vec(within(RESOURCE_BYTES, size)?);
        bytes.map(Resource::buffer).map_err(|()| input!("there is no memory for {size} bytes"))
    }

    /// An image of zeros.
    pub fn blank(image: Image) -> Result<Resource> {
        if image.size.contains(&0) {
            return Err(input!("an image cannot be empty"));
        }
        Ok(Resource { image: Some(image), ..Resource::zeros(image.level_start(image.levels))? })
    }
}

/// What one element of a binding refers to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Descriptor {
    /// An index into the job's resources; a sampler alone has none.
    pub resource: Option<usize>,
    /// For a sampler, or an image that is combined with one.
    pub sampler: Option<Sampler>,
    /// The byte at which its part of a buffer starts.
    pub offset: usize,
    /// How many bytes it covers; by default, the rest of the buffer.
    pub range: Option<usize>,
    /// The mipmap level that the shader sees as its first.
    pub base_level: u32,
}

/// A place that gets the device address of a resource while the shader runs, for a buffer reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// The resource that holds the address; `None` for the push constants.
    pub holder: Option<usize>,
    /// The byte of the holder at which the address starts.
    pub offset: usize,
    /// The resource whose address it is.
    pub target: usize,
}

/// All that a shader works on. A run leaves its results in the resources.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Job {
    /// The buffers and images. Everything else refers to one by its index here.
    pub resources: Vec<Resource>,
    /// One descriptor a slot, or one for each element of an array.
    pub bindings: BTreeMap<Slot, Vec<Descriptor>>,
    /// The bytes of the push constant block.
    pub push_constants: Vec<u8>,
    /// The buffer references to fill in.
    pub addresses: Vec<Address>,
    /// What `debugPrintfEXT` has printed on the CPU, a message at a time. Each run adds to it.
    pub printed: Vec<String>,
}

impl Job {
    /// Adds a resource as the next element at `slot`, and gives its index.
    pub fn bind(&mut self, slot: Slot, resource: Resource, sampler: Option<Sampler>) -> usize {
        let index = self.resources.len();
        self.resources.push(resource);
        self.bindings.entry(slot).or_default().push(Descriptor {
            resource: Some(index),
            sampler,
            ..Descriptor::default()
        });
        index
    }

    /// The index of the first resource at `slot`.
    pub fn resource_at(&self, slot: Slot) -> Option<usize> {
        self.resource_in(slot, 0)
    }

    /// The index of the resource of one element of the array at `slot`.
    pub(crate) fn resource_in(&self, slot: Slot, element: usize) -> Option<usize> {
        self.bindings.get(&slot)?.get(element)?.resource
    }

    /// The bytes of its resource that a descriptor covers, if they exist.
    pub(crate) fn range(&self, descriptor: &Descriptor) -> Option<std::ops::Range<usize>> {
        let length = self.resources.get(descriptor.resource?)?.bytes.len();
        let end = descriptor.range.map_or(Some(length), |range| descriptor.offset.checked_add(range))?;
        (descriptor.offset <= end && end <= length).then_some(descriptor.offset..end)
    }

    /// Runs `work` with each address filled in by `address_of`, then puts back what was there, so that the results
    /// are the same on every device.
    pub(crate) fn with_addresses<T>(
        &mut self,
        address_of: impl Fn(usize) -> u64,
        work: impl FnOnce(&mut Job) -> Result<T>,
    ) -> Result<T> {
        let addresses = self.addresses.clone();
        let old: Option<Vec<[u8; 8]>> = addresses.iter().map(|address| self.place(address).copied()).collect();
        let old = old.ok_or_else(|| input!("an address does not fit the buffer that is to hold it"))?;
        addresses.iter().for_each(|address| {
            self.place(address).into_iter().for_each(|place| *place = address_of(address.target).to_le_bytes())
        });
        let result = work(self);
        addresses
            .iter()
            .zip(old)
            .for_each(|(address, old)| self.place(address).into_iter().for_each(|place| *place = old));
        result
    }

    fn place(&mut self, address: &Address) -> Option<&mut [u8; 8]> {
        self.resources.get(address.target)?;
        let bytes = match address.holder {
            Some(holder) => &mut self.resources.get_mut(holder)?.bytes,
            None => &mut self.push_constants,
        };
        bytes.get_mut(address.offset..)?.first_chunk_mut()
    }
}
