//! What a shader runs on: a GraphicsFuzz shader job, with made-up data for all that it leaves out.

use std::fmt::Write;

use fastrand::Rng;
use serde_json::{Map, Value, json};
use shadewright_run::{
    Binding, BindingKind, Descriptor, Device, Format, Image, Job, Report, Resource, Sampler, Shader, Slot,
};
use shadewright_spirv::ExecutionModel;

use crate::vary::SWITCH;
use crate::{Error, Result};

const PICTURE: [u32; 2] = [32, 32];
const TEXTURE_SIDE: u32 = 8;
/// The room that a made-up buffer has for an array of unknown length.
const SPARE_BYTES: usize = 16 << 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub entry_point: String,
    pub groups: [u32; 3],
    pub job: Job,
    /// The resource that a fragment shader draws to.
    pub picture: Option<usize>,
    /// What each slot of the job is.
    pub kinds: Vec<(Slot, BindingKind)>,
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

fn from_hex(json: &Value) -> Result<Vec<u8>> {
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok().filter(|pair| pair.len() == 2)?, 16).ok();
    let bytes = json.as_str().and_then(|text| text.as_bytes().chunks(2).map(byte).collect());
    bytes.ok_or_else(|| Error::Job("a buffer needs a string of hexadecimal bytes".into()))
}

fn to_hex(bytes: &[u8]) -> Value {
    Value::String(bytes.iter().fold(String::new(), |mut text, byte| {
        write!(text, "{byte:02x}").expect("a string takes any text");
        text
    }))
}

fn buffer(shader: &Shader, binding: &Binding, json: &Value, size: [u32; 2]) -> Result<Vec<u8>> {
    let (slot, given) = (binding.slot, &json["$buffers"][binding.slot.to_string()]);
    if !given.is_null() {
        return from_hex(given);
    }
    let least = shader
        .bytes_from_json(Some(slot), &json!([]))
        .or_else(|_| shader.bytes_from_json(Some(slot), &json!(0)))?
        .len();
    let blank = |spare: usize| shader.bytes_to_json(slot, &vec![0; least + spare]);
    let (mut contents, storage) = (blank(SPARE_BYTES)?, &json["$compute"]["buffer"]);
    if binding.kind == BindingKind::StorageBuffer && slot.set == 0 && storage["binding"] == slot.binding {
        let mut data: Value =
            storage["fields"].as_array().into_iter().flatten().map(|field| field["data"].clone()).collect();
        let count = numbers(&mut data).len();
        let spares: Vec<usize> = (0..=count * 4).map(|words| words * 4).collect();
        let spare = spares.partition_point(|&spare| blank(spare).is_ok_and(|mut it| numbers(&mut it).len() < count));
        contents = blank(spare * 4)?;
        fill(&mut contents, &data);
        return Ok(shader.bytes_from_json(Some(slot), &contents)?);
    }
    let mut rng = Rng::with_seed(u64::from(slot.set) << 32 | u64::from(slot.binding));
    for leaf in numbers(&mut contents) {
        *leaf = if leaf.is_f64() { json!(f64::from(rng.u8(1..=16)) / 4.0) } else { json!(rng.u8(1..4)) };
    }
    let usual = json!({SWITCH: {"args": [0, 1]}, "resolution": {"args": size}});
    let uniform = |name: &str| [&json[name]["args"], &usual[name]["args"]].into_iter().find(|args| args.is_array());
    uniform(&binding.name).into_iter().for_each(|args| fill(&mut contents, args));
    for (name, member) in contents.as_object_mut().into_iter().flatten() {
        uniform(name).into_iter().for_each(|args| fill(member, args));
    }
    Ok(shader.bytes_from_json(Some(slot), &contents)?)
}

fn format(name: &str) -> Format {
    Format::from_name(name).expect("the executor knows the formats that it names")
}

fn texture(shader: &Shader, binding: &Binding) -> Result<Resource> {
    let format = binding.format.unwrap_or_else(|| format(shader.texel_format(binding)));
    let (mut resource, mut rng) = (Resource::blank(Image::new(format, TEXTURE_SIDE, TEXTURE_SIDE))?, Rng::with_seed(0));
    let scale = if format.is_integer() { 1.0 } else { 255.0 };
    for texel in resource.bytes.chunks_mut(format.size()) {
        format.encode([(); 4].map(|()| f64::from(rng.u8(..128)) / scale), texel);
    }
    Ok(resource)
}

impl Setup {
    pub(crate) fn new(shader: &Shader, entry_point: String, json: &Value) -> Result<Setup> {
        let (groups, size) = (sizes(&json["$compute"], "num_groups", [1; 3])?, sizes(json, "$size", PICTURE)?);
        let mut setup = Setup { entry_point, groups, job: Job::default(), picture: None, kinds: Vec::new(), steps: 0 };
        for binding in shader.bindings.iter().filter_map(|binding| shader.binding(binding.slot)) {
            if !binding.is_used || setup.job.bindings.contains_key(&binding.slot) {
                continue;
            }
            if binding.count != Some(1)
                || matches!(binding.kind, BindingKind::UniformTexelBuffer | BindingKind::StorageTexelBuffer)
            {
                return Err(Error::Unsuitable(format!("{binding} is an array of descriptors, or a texel buffer")));
            }
            let sampler = binding.kind.has_sampler().then(Sampler::default);
            match binding.kind {
                BindingKind::Sampler => {
                    _ = setup.job.bindings.insert(binding.slot, vec![Descriptor { sampler, ..Descriptor::default() }])
                }
                kind if kind.is_buffer() => {
                    _ = setup.job.bind(binding.slot, Resource::buffer(buffer(shader, binding, json, size)?), None)
                }
                _ => _ = setup.job.bind(binding.slot, texture(shader, binding)?, sampler),
            }
            setup.kinds.push((binding.slot, binding.kind));
        }
        setup.job.push_constants = match &json["$buffers"]["push"] {
            Value::Null => [json!([]), json!(0)]
                .iter()
                .find_map(|zeros| shader.bytes_from_json(None, zeros).ok())
                .unwrap_or_default(),
            given => from_hex(given)?,
        };
        if shader.stage == ExecutionModel::Fragment {
            setup.picture = Some(setup.job.resources.len());
            setup.job.resources.push(Resource::blank(Image::new(format(shader.color_format()), size[0], size[1]))?);
        }
        Ok(setup)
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

    /// The slots that have a buffer or an image, each with the index of its resource.
    pub fn resources(&self) -> impl Iterator<Item = (Slot, BindingKind, usize)> {
        self.kinds.iter().filter_map(|&(slot, kind)| Some((slot, kind, self.job.resource_at(slot)?)))
    }

    /// A shader job that gives this setup again.
    pub fn to_json(&self) -> Value {
        let buffers = self.resources().filter(|it| it.1.is_buffer());
        let mut buffers: Map<_, _> =
            buffers.map(|(slot, _, at)| (slot.to_string(), to_hex(&self.job.resources[at].bytes))).collect();
        buffers.insert("push".into(), to_hex(&self.job.push_constants));
        json!({"$entry": self.entry_point, "$compute": {"num_groups": self.groups}, "$size": self.size(), "$buffers": buffers})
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
