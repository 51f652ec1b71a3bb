//! A setup as bytes, so that another process can run a module on it.

use serde_json::json;
use shadewright_run::{Descriptor, Format, Image, Job, Resource, Sampler, Slot};

use crate::Setup;

/// An image's format, size, and whether it is a volume.
type Shape = (String, [u32; 3], bool);
/// A descriptor's set, binding and resource, and whether it has a sampler.
type Element = (u32, u32, Option<usize>, bool);
type Header = (String, [u32; 3], Option<usize>, Vec<Option<Shape>>, Vec<Element>);

impl Setup {
    /// What [`Setup::run`] needs: a header, the push constants, then each resource.
    pub fn to_parts(&self) -> Vec<Vec<u8>> {
        let Job { resources, bindings, push_constants, .. } = &self.job;
        let shapes =
            resources.iter().map(|it| it.image.map(|image| (image.format.name(), image.size, image.is_volume)));
        let elements = bindings.iter().flat_map(|(slot, descriptors)| {
            descriptors.iter().map(|it| (slot.set, slot.binding, it.resource, it.sampler.is_some()))
        });
        let header: Header =
            (self.entry_point.clone(), self.groups, self.picture, shapes.collect(), elements.collect());
        let contents = resources.iter().map(|resource| resource.bytes.clone());
        [json!(header).to_string().into(), push_constants.clone()].into_iter().chain(contents).collect()
    }

    /// Undoes [`Setup::to_parts`].
    pub fn from_parts(parts: impl IntoIterator<Item = Vec<u8>>) -> Option<Setup> {
        let mut parts = parts.into_iter();
        let (entry_point, groups, picture, shapes, elements): Header = serde_json::from_slice(&parts.next()?).ok()?;
        let mut job = Job { push_constants: parts.next()?, ..Job::default() };
        for shape in shapes {
            let image = shape.and_then(|(format, size, is_volume)| {
                Some(Image { size, is_volume, ..Image::new(Format::from_name(&format)?, 1, 1) })
            });
            job.resources.push(Resource { bytes: parts.next()?, image });
        }
        for (set, binding, resource, has_sampler) in elements {
            let descriptor =
                Descriptor { resource, sampler: has_sampler.then(Sampler::default), ..Descriptor::default() };
            job.bindings.entry(Slot { set, binding }).or_default().push(descriptor);
        }
        Some(Setup { entry_point, groups, picture, job, ..Setup::default() })
    }
}
