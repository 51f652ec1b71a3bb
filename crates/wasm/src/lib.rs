//! The WebAssembly side of the npm package. `web/package` has the typed functions that call these.

#[cfg(feature = "all")]
mod editor;

use js_sys::{Array, Function, Object};
use serde::de::value::MapDeserializer;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{Deserializer, Error, Serializer, from_value};
use shadewright::source::{IncludeRequest, Included, normal_path};
use shadewright_calls::{Operation, Options, Reply};
use wasm_bindgen::prelude::*;

/// Carries out an operation. It throws only if an argument has the wrong type.
#[wasm_bindgen]
pub fn call(operation: JsValue, source: JsValue, options: &Object, include: &Function) -> Result<JsValue, JsValue> {
    let operation: Operation = from_value(operation)?;
    let reply = match read_options(options)?.request(from_value(source)?) {
        Ok(request) => operation.apply(request, &mut |wanted| ask(include, wanted)),
        Err(fault) => Reply::refusal(fault),
    };
    to_javascript(&reply)
}

/// Goes by the object's own entries, so that a misspelt name is noticed.
fn read_options(options: &Object) -> Result<Options, Error> {
    let entries = Object::entries(options).into_iter().map(<Array>::unchecked_from_js);
    let given = entries.map(|entry| (entry.get(0), entry.get(1))).filter(|(_, value)| !value.is_undefined());
    Options::deserialize(MapDeserializer::new(
        given.map(|(key, value)| (Deserializer::from(key), Deserializer::from(value))),
    ))
}

fn to_javascript(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::new().serialize_missing_as_null(true))?)
}

/// `include` gets a path and gives the file's text, or throws a sentence. A name in quotes starts beside its includer.
fn ask(include: &Function, wanted: IncludeRequest) -> Result<Included, String> {
    let is_relative = !wanted.is_system && !wanted.name.starts_with('/');
    let folder = wanted.includer.rfind('/').filter(|_| is_relative).map_or("", |end| &wanted.includer[..=end]);
    let name = normal_path(&[folder, wanted.name].concat());
    let answer = include.call3(&JsValue::NULL, &name.as_str().into(), &wanted.name.into(), &wanted.includer.into());
    let text = answer.map_err(|thrown| thrown.as_string().unwrap_or_default())?.as_string().unwrap_or_default();
    Ok(Included { name, text: text.into() })
}
