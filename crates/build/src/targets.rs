//! The `targets` of a shader: the languages that it is written in.

use serde::{Deserialize, Deserializer};
use shadewright::Target;
use shadewright::translate::{Language, Settings};
use toml::{Table, Value};

use crate::matrix::label;

/// One item of `targets`.
#[derive(Clone, Debug)]
pub struct Product {
    pub target: Target,
    /// `None` for SPIR-V.
    pub language: Option<Language>,
    /// What follows the shader's name and a dot.
    pub suffix: String,
}

impl Product {
    /// An item is a language's name, or a table with that as `to`.
    fn read(item: Value) -> Result<Product, String> {
        let mut keys = match item {
            Value::Table(table) => table,
            name => Table::from_iter([("to".to_owned(), name)]),
        };
        let language: Language = match keys.remove("to") {
            Some(Value::String(name)) if name != "spirv" => {
                name.parse().map_err(|error| format!("{error} or spirv"))?
            }
            Some(Value::String(_)) if keys.is_empty() => {
                return Ok(Product { target: Target::Spirv, language: None, suffix: "spv".into() });
            }
            Some(Value::String(_)) => return Err("the target `spirv` has no options".into()),
            _ => return Err("a target is a language's name, or a table that has one as `to`".into()),
        };
        let is_plain = |it: char| it.is_alphanumeric() || "._-".contains(it);
        let suffix = match keys.remove("suffix") {
            None => language.suffix().to_owned(),
            Some(Value::String(own)) if !own.is_empty() && own.chars().all(is_plain) => own,
            Some(_) => return Err("a `suffix` is letters, digits and dots, as in \"sm5.hlsl\"".into()),
        };
        // As on the command line, the point of 6.2 may be left out.
        let digits = keys.remove("version").map(|it| Settings::parse_version(&label(&it).unwrap_or_default()));
        let language_version = digits.transpose().map_err(|_| "a `version` is a number, such as 330 or 6.2")?;
        let target =
            Settings { language_version, ..Settings::default() }.target(language).map_err(|it| it.to_string())?;
        let target = with_options(target, keys).map_err(|error| format!("{}: {error}", language.name()))?;
        Ok(Product { target, language: Some(language), suffix })
    }
}

/// Sets the options of the target's own language by the names of their fields.
fn with_options(target: Target, options: Table) -> serde_json::Result<Target> {
    let mut whole = serde_json::to_value(target)?;
    if let Some(own) = whole.as_object_mut().and_then(|it| it.values_mut().next()) {
        for (name, value) in options {
            own[name] = serde_json::to_value(value)?;
        }
    }
    serde_json::from_value(whole)
}

pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<Product>>, D::Error> {
    let mut products = Vec::<Product>::new();
    for item in Vec::<Value>::deserialize(input)? {
        let product = Product::read(item).map_err(serde::de::Error::custom)?;
        if products.iter().any(|it| it.suffix.eq_ignore_ascii_case(&product.suffix)) {
            let message = format!("two targets write `.{}` files: give one a `suffix`", product.suffix);
            return Err(serde::de::Error::custom(message));
        }
        products.push(product);
    }
    if products.is_empty() { Err(serde::de::Error::custom("the list of targets is empty")) } else { Ok(Some(products)) }
}
