//! The memory that a shader can point into.
//!
//! An object is a view of a store. A pointer is an offset and the number of an object, which is also what a device
//! address means here. Object zero is empty, so null and wild pointers are simply out of bounds.

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, TypeId};
use shadewright_source::limits::run::WORKGROUP_BYTES;
use shadewright_spirv::{Decoration, StorageClass};

use crate::error::within;
use crate::layout::Layout;
use crate::{Image, Job, Result, Sampler, Shader};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backing {
    #[default]
    Nothing,
    /// A resource, or after those the push constants, from this word on.
    Store { store: usize, start: usize },
    /// Each workgroup has its own.
    Workgroup { is_zeroed: bool },
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// For a report.
    pub name: String,
    pub backing: Backing,
    /// In bytes.
    pub size: u32,
    pub image: Option<Image>,
    /// The image's, as far as they differ.
    levels: Vec<Level>,
    pub base_level: u32,
    pub sampler: Sampler,
}

impl Object {
    /// Says why `size` bytes at `offset` cannot be used.
    pub fn refusal(&self, verb: &str, offset: u64, size: usize) -> String {
        let (name, length) = (&self.name, self.size);
        match offset {
            _ if self.backing == Backing::Nothing => {
                format!("{verb} through a null or wild pointer, or a descriptor beyond its array")
            }
            0xffff_ffff.. => format!("{verb} outside an array in {name}"),
            _ if offset + size as u64 <= length.into() => {
                format!("{verb} {name} at byte {offset}, which is misaligned")
            }
            _ => format!("{verb} {name} at byte {offset}, but it has {length} bytes"),
        }
    }

    /// A level of the image; an empty one if there is no such level.
    #[inline]
    pub fn level(&self, level: u32) -> &Level {
        const NONE: &Level = &Level { size: [0; 3], start: 0, strides: [0; 3] };
        let exists = self.image.as_ref().is_some_and(|image| level < image.levels);
        self.levels.get(level.min(u32::BITS) as usize).filter(|_| exists).unwrap_or(NONE)
    }
}

/// One level of an image.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub size: [i64; 3],
    pub start: u64,
    /// The bytes from one texel to the next along each axis.
    pub strides: [u64; 3],
}

impl Level {
    fn all_of(image: Image) -> Vec<Level> {
        let texel = u64::from(image.samples) * image.format.size() as u64;
        let level = |level| {
            let size = image.level_size(level);
            let row = texel.saturating_mul(size[0].into());
            let strides = [texel, row, row.saturating_mul(size[1].into())];
            Level { size: size.map(i64::from), start: image.level_start(level), strides }
        };
        (0..image.levels.min(u32::BITS + 1)).map(level).collect()
    }

    /// The offset of a texel's first sample, if it is there.
    #[inline]
    pub fn locate(&self, position: [i64; 3]) -> Option<u64> {
        let is_inside = (0..3).all(|axis| (0..self.size[axis]).contains(&position[axis]));
        is_inside.then(|| (0..3).fold(self.start, |offset, axis| offset + position[axis] as u64 * self.strides[axis]))
    }
}

pub struct Objects {
    /// After object zero comes each resource as a whole, which is nothing unless it has an address or is drawn to.
    /// Then comes what the variables see.
    pub list: Vec<Object>,
    /// Each variable's first object, and how many it has.
    variables: FxHashMap<Id, (u32, u32)>,
    /// Workgroup variables are blocks with a layout, and overlay one another.
    has_workgroup_blocks: bool,
}

/// The object that is the whole of a resource.
pub fn whole(resource: usize) -> u32 {
    resource as u32 + 1
}

impl Objects {
    /// The job must have passed [`Shader::check`]. `target` is the resource that is drawn to.
    pub fn new(shader: &Shader, job: &Job, target: Option<usize>) -> Result<Objects> {
        let module = shader.module();
        let is_block = |variable| module.has_decoration(module.pointee(variable), Decoration::Block);
        let has_workgroup_blocks = shader.variables_in(StorageClass::Workgroup).any(is_block);
        let mut objects = Objects { list: Vec::new(), variables: FxHashMap::default(), has_workgroup_blocks };
        let view = |name: String, store: usize, bytes: std::ops::Range<usize>| {
            let image = job.resources.get(store).and_then(|resource| resource.image);
            Object {
                name,
                backing: Backing::Store { store, start: bytes.start / 4 },
                size: bytes.len() as u32,
                image,
                levels: image.map(Level::all_of).unwrap_or_default(),
                ..Object::default()
            }
        };
        objects.list.resize(job.resources.len() + 1, Object::default());
        for store in job.addresses.iter().map(|address| address.target).chain(target) {
            let Some(resource) = job.resources.get(store) else { continue };
            objects.list[whole(store) as usize] = view("a buffer reference".into(), store, 0..resource.bytes.len());
        }
        for binding in shader.bindings.iter().filter(|binding| binding.is_used) {
            let elements = job.bindings[&binding.slot].iter().map(|descriptor| {
                let data = descriptor
                    .resource
                    .zip(job.range(descriptor))
                    .map(|(store, bytes)| view(binding.to_string(), store, bytes));
                Object {
                    base_level: descriptor.base_level,
                    sampler: descriptor.sampler.unwrap_or_default(),
                    ..data.unwrap_or_default()
                }
            });
            objects.add(binding.variable, elements);
        }
        for variable in shader.variables_in(StorageClass::PushConstant) {
            objects
                .add(variable, [view("the push constants".into(), job.resources.len(), 0..job.push_constants.len())]);
        }
        let (first, mut total) = (objects.list.len(), 0);
        for variable in shader.variables_in(StorageClass::Workgroup) {
            let size = shader.types.extent(objects.layout_in(Some(StorageClass::Workgroup), module.pointee(variable)));
            total = within(WORKGROUP_BYTES, total as u64 + size)?;
            if let Some(overlaid) = objects.list.get_mut(first).filter(|_| has_workgroup_blocks) {
                overlaid.size = overlaid.size.max(size as u32);
                objects.variables.insert(variable, (first as u32, 1));
                continue;
            }
            let name =
                module.name(variable).map_or("workgroup memory".into(), |name| format!("workgroup variable `{name}`"));
            let backing = Backing::Workgroup { is_zeroed: module.initializer(variable).is_some() };
            objects.add(variable, [Object { name, backing, size: size as u32, ..Object::default() }]);
        }
        Ok(objects)
    }

    fn add(&mut self, variable: Id, objects: impl IntoIterator<Item = Object>) {
        let first = self.list.len();
        self.list.extend(objects);
        self.variables.insert(variable, (first as u32, (self.list.len() - first) as u32));
    }

    pub fn get(&self, object: u32) -> &Object {
        self.list.get(object as usize).unwrap_or(&self.list[0])
    }

    /// Whether each of `count` stores can be reached.
    pub fn reached_stores(&self, count: usize) -> Vec<bool> {
        let mut is_reached = vec![false; count];
        for object in &self.list {
            if let Backing::Store { store, .. } = object.backing {
                is_reached[store] = true;
            }
        }
        is_reached
    }

    pub fn of_variable(&self, variable: Id) -> Option<(u32, u32)> {
        self.variables.get(&variable).copied()
    }

    pub fn layout_in(&self, class: Option<StorageClass>, ty: TypeId) -> Layout {
        if class == Some(StorageClass::Workgroup) && !self.has_workgroup_blocks {
            Layout::packed(ty)
        } else {
            Layout::explicit(ty)
        }
    }
}
