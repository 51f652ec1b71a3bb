//! The bytes of a job's buffers: those that it gives, and made-up ones for the rest.

use fastrand::Rng;
use serde_json::{Value, json};
use shadewright_run::{Binding, BindingKind, Shader, Slot};

use crate::vary::SWITCH;
use crate::{Error, Result};

/// The room that a made-up buffer has for an array of unknown length.
const SPARE_BYTES: usize = 16 << 10;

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

pub fn from_hex(json: &Value) -> Result<Vec<u8>> {
    let bytes = json.as_str().and_then(|text| hex::decode(text).ok());
    bytes.ok_or_else(|| Error::Job("bytes must be a string of hexadecimal digits".into()))
}

pub fn to_hex(bytes: &[u8]) -> Value {
    hex::encode(bytes).into()
}

/// What a job says of the uniform that is a whole binding, by its name or else its number.
pub fn uniform<'a>(json: &'a Value, binding: &Binding) -> &'a Value {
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

pub fn buffer(shader: &Shader, binding: &Binding, element: u32, json: &Value, size: [u32; 2]) -> Result<Vec<u8>> {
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

pub fn push_constants(shader: &Shader, json: &Value, size: [u32; 2]) -> Result<Vec<u8>> {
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
