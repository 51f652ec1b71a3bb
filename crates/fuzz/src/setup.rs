//! What a shader runs on: a GraphicsFuzz shader job, with made-up data for all that it leaves out.

use std::ops::Range;

use fastrand::Rng;
use serde_json::{Map, Value, json};
use shadewright_run::{Binding, BindingKind, Descriptor, Device, Image, Job, Report, Resource, Sampler, Shader, Slot};
use shadewright_source::limits::run::DESCRIPTORS;
use shadewright_spirv::ExecutionModel;

use crate::texture::texture;
use crate::vary::SWITCH;
use crate::{Error, Result};

const PICTURE: [u32; 2] = [32, 32];
/// How many descriptors an array of any length gets.
const UNSIZED_DESCRIPTORS: u32 = 4;
/// The elements of a longer array take this many resources in turn.
const DISTINCT_DESCRIPTORS: u32 = 16;
/// The room that a made-up buffer has for an array of unknown length.
const SPARE_BYTES: usize = 16 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub entry_point: String,
    pub groups: [u32; 3],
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

/// The numbers in a buffer's contents, in order.
fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        Value::Object(members) => members.values_mut().for_each(|member| leaves(member, found)),
        leaf => found.push(leaf),
    }
}

pub fn numbers(value: &mut Value) -> Vec<&mut Value> {
    let mut found = Vec::new();
    leaves(value, &mut found);
    found
}

fn fill(value: &mut Value, with: &Value) {
    let mut with = with.clone();
    let given = numbers(&mut with).into_iter().map(Value::take).chain(std::iter::repeat(json!(0)));
    numbers(value).into_iter().zip(given).for_each(|(leaf, number)| *leaf = number);
}

fn sizes<const N: usize>(json: &Value, key: &str, usual: [u32; N]) -> Result<[u32; N]> {
    let read = || serde_json::from_value::<Vec<u32>>(json[key].clone()).ok()?.try_into().ok();
    if json[key].is_null() {
        Ok(usual)
    } else {
        read().ok_or_else(|| Error::Job(format!("`{key}` needs {N} whole numbers")))
    }
}

pub fn from_hex(json: &Value) -> Result<Vec<u8>> {
    let bytes = json.as_str().and_then(|text| hex::decode(text).ok());
    bytes.ok_or_else(|| Error::Job("bytes must be a string of hexadecimal digits".into()))
}

pub fn to_hex(bytes: &[u8]) -> Value {
    hex::encode(bytes).into()
}

/// What a job says of the uniform that is a whole binding, by its name or else its number.
fn uniform<'a>(json: &'a Value, binding: &Binding) -> &'a Value {
    let is_there = |uniform: &&Value| binding.slot.set == 0 && uniform["binding"] == binding.slot.binding;
    json.get(&binding.name).or_else(|| json.as_object()?.values().find(is_there)).unwrap_or(&Value::Null)
}

/// Gives a block, or its members, the numbers that the job has for uniforms of their names.
fn fill_uniforms(contents: &mut Value, name: &str, json: &Value, size: [u32; 2]) {
    let usual = json!({SWITCH: {"args": [0, 1]}, "resolution": {"args": size}});
    let args = |name: &str| [&json[name]["args"], &usual[name]["args"]].into_iter().find(|args| args.is_array());
    args(name).into_iter().for_each(|args| fill(contents, args));
    for (name, member) in contents.as_object_mut().into_iter().flatten() {
        args(name).into_iter().for_each(|args| fill(member, args));
    }
}

fn buffer(shader: &Shader, binding: &Binding, element: u32, json: &Value, size: [u32; 2]) -> Result<Vec<u8>> {
    let slot = binding.slot;
    match &json["$buffers"][slot.to_string()] {
        Value::Null => {}
        Value::Array(elements) => return from_hex(elements.get(element as usize).unwrap_or(&Value::Null)),
        given => return from_hex(given),
    }
    let (least, slot) = (shader.least_bytes(Some(slot))?, Some(slot));
    let blank = |spare: usize| shader.bytes_to_json(slot, &vec![0; least + spare]);
    let (mut contents, storage) = (blank(SPARE_BYTES)?, &json["$compute"]["buffer"]);
    let Slot { set, binding: number } = binding.slot;
    if binding.kind == BindingKind::StorageBuffer && set == 0 && storage["binding"] == number {
        let mut data: Value =
            storage["fields"].as_array().into_iter().flatten().map(|field| field["data"].clone()).collect();
        let count = numbers(&mut data).len();
        let spares: Vec<usize> = (0..=count * 4).map(|words| words * 4).collect();
        let spare = spares.partition_point(|&spare| blank(spare).is_ok_and(|mut it| numbers(&mut it).len() < count));
        contents = blank(spare * 4)?;
        fill(&mut contents, &data);
        return Ok(shader.bytes_from_json(slot, &contents)?);
    }
    let mut rng = Rng::with_seed(u64::from(element) << 48 ^ u64::from(set) << 32 ^ u64::from(number));
    for leaf in numbers(&mut contents) {
        *leaf = if leaf.is_f64() { json!(f64::from(rng.u8(1..=16)) / 4.0) } else { json!(rng.u8(1..4)) };
    }
    if let args @ Value::Array(_) = &uniform(json, binding)["args"] {
        fill(&mut contents, args);
    }
    fill_uniforms(&mut contents, &binding.name, json, size);
    Ok(shader.bytes_from_json(slot, &contents)?)
}

fn push_constants(shader: &Shader, json: &Value, size: [u32; 2]) -> Result<Vec<u8>> {
    match (&json["$buffers"]["push"], shader.least_bytes(None)) {
        (Value::Null, Err(_)) => Ok(Vec::new()),
        (Value::Null, Ok(least)) => {
            let mut contents = shader.bytes_to_json(None, &vec![0; least])?;
            fill_uniforms(&mut contents, "", json, size);
            Ok(shader.bytes_from_json(None, &contents)?)
        }
        (given, _) => from_hex(given),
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
        self.kinds.retain(|it| it.0 != slot);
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

    /// A shader job that gives this setup again.
    pub fn to_json(&self) -> Value {
        let contents = |slot| {
            let mut all: Vec<_> = self.resources_at(slot).map(|at| to_hex(&self.job.resources[at].bytes)).collect();
            if self.job.bindings[&slot].len() == 1 { all.remove(0) } else { all.into() }
        };
        let buffers = self.kinds.iter().filter(|it| it.1.is_buffer());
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
