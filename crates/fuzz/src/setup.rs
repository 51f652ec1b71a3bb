//! What a shader runs on: a GraphicsFuzz shader job, with made-up data for all that it leaves out.

use std::ops::Range;

use serde_json::{Map, Value, json};
use shadewright_run::{Binding, BindingKind, Descriptor, Device, Image, Job, Report, Resource, Sampler, Shader, Slot};
use shadewright_source::limits::run::DESCRIPTORS;
use shadewright_spirv::ExecutionModel;

use crate::contents::{buffer, push_constants, to_hex, uniform};
use crate::texture::texture;
use crate::{Error, Result};

const PICTURE: [u32; 2] = [32, 32];
/// How many descriptors an array of any length gets.
const UNSIZED_DESCRIPTORS: u32 = 4;
/// The elements of a longer array take this many resources in turn.
const DISTINCT_DESCRIPTORS: u32 = 16;

/// All that one shader and its variants are run with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// The name of the entry point to run.
    pub entry_point: String,
    /// The workgroups of a compute shader.
    pub groups: [u32; 3],
    /// The buffers and images, as they are before the run.
    pub job: Job,
    /// The resource that a fragment shader draws to.
    pub picture: Option<usize>,
    /// What each slot of the job is.
    pub kinds: Vec<(Slot, BindingKind)>,
    /// The textures that the job gave, by slot.
    pub(crate) textures: Map<String, Value>,
    /// What a workgroup may take on the CPU before it counts as endless.
    pub(crate) steps: u64,
}

fn sizes<const N: usize>(json: &Value, key: &str, usual: [u32; N]) -> Result<[u32; N]> {
    let read = || serde_json::from_value::<Vec<u32>>(json[key].clone()).ok()?.try_into().ok();
    if json[key].is_null() {
        Ok(usual)
    } else {
        read().ok_or_else(|| Error::Job(format!("`{key}` needs {N} whole numbers")))
    }
}

impl Setup {
    pub(crate) fn new(shader: &Shader, entry_point: String, json: &Value) -> Result<Setup> {
        let (groups, size) = (sizes(&json["$compute"], "num_groups", [1; 3])?, sizes(json, "$size", PICTURE)?);
        let mut setup = Setup { entry_point, groups, ..Setup::default() };
        for binding in shader.bindings.iter().filter_map(|binding| shader.binding(binding.slot)) {
            if binding.is_used && !setup.job.bindings.contains_key(&binding.slot) {
                setup.bind(shader, binding, json, size)?;
            }
        }
        setup.job.push_constants = push_constants(shader, json, size)?;
        if shader.stage == ExecutionModel::Fragment {
            setup.picture = Some(setup.job.resources.len());
            setup.job.resources.push(Resource::blank(Image::new(shader.color_format(), size[0], size[1]))?);
        }
        Ok(setup)
    }

    fn bind(&mut self, shader: &Shader, binding: &Binding, json: &Value, size: [u32; 2]) -> Result<()> {
        let (key, first) = (binding.slot.to_string(), self.job.resources.len());
        let listed = json["$buffers"][&key].as_array().map(|elements| elements.len() as u32);
        let count = binding.count.or(listed).unwrap_or(UNSIZED_DESCRIPTORS);
        if count as usize > DESCRIPTORS.most {
            return Err(shadewright_run::Error::Limit(DESCRIPTORS).into());
        }
        let given = json["$textures"].get(&key).unwrap_or(&uniform(json, binding)["texture"]);
        let distinct = count.min(listed.unwrap_or(DISTINCT_DESCRIPTORS).max(1));
        let has_resources = binding.kind != BindingKind::Sampler;
        for element in (0..distinct).filter(|_| has_resources) {
            self.job.resources.push(match binding.kind.is_buffer() {
                true => Resource::buffer(buffer(shader, binding, element, json, size)?),
                false => texture(shader, binding, element, given)?,
            });
        }
        let descriptor = |element: u32| Descriptor {
            resource: has_resources.then_some(first + (element % distinct) as usize),
            sampler: binding.kind.has_sampler().then(Sampler::default),
            ..Descriptor::default()
        };
        self.job.bindings.insert(binding.slot, (0..count).map(descriptor).collect());
        self.kinds.push((binding.slot, binding.kind));
        self.textures.extend((!given.is_null()).then(|| (key, given.clone())));
        Ok(())
    }

    pub(crate) fn bind_switch(&mut self, slot: Slot) {
        self.job.bindings.remove(&slot);
        self.kinds.retain(|&(other, _)| other != slot);
        self.job.bind(slot, Resource::buffer([0f32, 1.0, 0.0, 0.0].map(f32::to_le_bytes).concat()), None);
        self.kinds.push((slot, BindingKind::UniformBuffer));
    }

    /// The width and height of a fragment shader's picture.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.job.resources[self.picture?].image.map(|image| [image.size[0], image.size[1]])
    }

    /// The indices of the resources at a slot, each once.
    pub(crate) fn resources_at(&self, slot: Slot) -> Range<usize> {
        let indices = self.job.bindings[&slot].iter().filter_map(|descriptor| descriptor.resource);
        indices.clone().min().unwrap_or(0)..indices.max().map_or(0, |last| last + 1)
    }

    /// The slot that a resource is bound at. A fragment shader's picture has none.
    pub(crate) fn slot_of(&self, resource: usize) -> Option<Slot> {
        self.kinds.iter().map(|&(slot, _)| slot).find(|&slot| self.resources_at(slot).contains(&resource))
    }

    /// What a message calls a resource.
    pub(crate) fn name_of(&self, resource: usize) -> String {
        self.slot_of(resource).map_or("the picture".into(), |slot| format!("binding {slot}"))
    }

    /// A shader job that gives this setup again.
    pub fn to_json(&self) -> Value {
        let contents = |slot| {
            let mut all: Vec<_> = self.resources_at(slot).map(|at| to_hex(&self.job.resources[at].bytes)).collect();
            if self.job.bindings[&slot].len() == 1 { all.remove(0) } else { all.into() }
        };
        let buffers = self.kinds.iter().filter(|(_, kind)| kind.is_buffer());
        let mut buffers: Map<_, _> = buffers.map(|&(slot, _)| (slot.to_string(), contents(slot))).collect();
        buffers.insert("push".into(), to_hex(&self.job.push_constants));
        json!({"$entry": self.entry_point, "$compute": {"num_groups": self.groups}, "$size": self.size(),
            "$buffers": buffers, "$textures": self.textures})
    }

    pub(crate) fn shader(&self, words: &[u32]) -> shadewright_run::Result<Shader> {
        Shader::new(words, Some(&self.entry_point), &[])
    }

    /// The resources after a valid module has run, and what the device noticed.
    pub fn run(&self, device: &mut dyn Device, words: &[u32]) -> shadewright_run::Result<(Vec<Resource>, Vec<Report>)> {
        let (shader, mut job) = (self.shader(words)?, self.job.clone());
        let reports = match self.picture {
            Some(picture) => device.render(&shader, picture, &mut job)?,
            None => device.dispatch(&shader, self.groups, &mut job)?,
        };
        Ok((job.resources, reports))
    }
}
