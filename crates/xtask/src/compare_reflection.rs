//! Compares our reflection of modules with that of `spirv-cross --reflect`.
//!
//! Both are reduced to a set of lines: what a host needs to bind and fill each resource.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::Value;
use shadewright_reflect::{Kind, Reflection, Size, Type, reflect};
use shadewright_spirv::{Id, words_from_bytes};

type Facts = BTreeSet<String>;

/// spirv-cross's list for each kind of variable.
fn list_name(kind: Kind, type_name: &str) -> Option<&'static str> {
    Some(match kind {
        Kind::UniformBuffer => "ubos",
        Kind::StorageBuffer => "ssbos",
        Kind::UniformTexelBuffer if type_name.contains("sampler") => "textures",
        Kind::CombinedImageSampler => "textures",
        Kind::SampledImage | Kind::UniformTexelBuffer => "separate_images",
        Kind::StorageImage | Kind::StorageTexelBuffer => "images",
        Kind::Sampler => "separate_samplers",
        Kind::InputAttachment => "subpass_inputs",
        Kind::AccelerationStructure => "acceleration_structures",
        Kind::PushConstant => "push_constants",
        Kind::Input => "inputs",
        Kind::Output => "outputs",
        Kind::Tensor | Kind::Other(_) => return None,
    })
}

/// spirv-cross names a structure by its id, and lists lengths innermost first.
fn our_type(module: &Reflection, id: Id) -> String {
    let (element, lengths) = module.unwrap_arrays(id);
    let target = if let &Type::Pointer { pointee } = module.ty(element) { pointee } else { element };
    let name = if let Type::Struct(_) = module.ty(target) {
        "struct".to_owned()
    } else {
        module.type_name(id).replace("StructureEXT", "StructureNV")
    };
    let length = |it: &Size| it.value.unwrap_or(0).into();
    format!("{name}{:?}", lengths.iter().rev().map(length).collect::<Vec<u64>>())
}

fn our_members(module: &Reflection, id: Id, path: &str, facts: &mut Facts) {
    for member in module.block(id).iter().flat_map(|block| &block.members) {
        let path = format!("{path}.{}", member.name);
        let stride = if let &Type::Array { stride, .. } = module.ty(member.ty) { stride } else { None };
        let ty = our_type(module, member.ty);
        facts.insert(format!(
            "{path} {ty} {:?} {stride:?} {:?} {}",
            member.offset, member.matrix_stride, member.is_row_major
        ));
        our_members(module, member.ty, &path, facts);
    }
}

fn ours(module: &Reflection) -> Facts {
    let mut facts = Facts::new();
    for it in &module.entry_points {
        let size = |it: Size| it.spec_id.map_or(it.value.unwrap_or(0).to_string(), |id| format!("constant {id}"));
        facts.insert(format!("entry {} {:?}", it.name, it.workgroup_size.map(|sizes| sizes.map(size).to_vec())));
    }
    for it in &module.constants {
        let value =
            if it.scalar.is_float() { it.scalar.to_f64(it.default) } else { it.scalar.to_i128(it.default) as f64 };
        facts.insert(format!("constant {} {} {}", it.spec_id, it.name, value as f32));
    }
    for it in &module.variables {
        let is_built_in = it.built_in.is_some()
            || module.block(it.ty).is_some_and(|block| block.members.iter().any(|it| it.built_in.is_some()));
        let Some(list) = list_name(it.kind, &module.type_name(it.ty)).filter(|_| !is_built_in) else { continue };
        let path = format!("{list} {:?} {:?} {:?}", it.set, it.binding, it.location);
        let size = module.block(it.ty).and_then(|block| block.size).filter(|_| it.kind.is_descriptor());
        facts.insert(format!("{path} {} {size:?} {} {}", our_type(module, it.ty), it.is_read_only, it.is_write_only));
        our_members(module, it.ty, &path, &mut facts);
    }
    facts
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn their_type(all: &Value, it: &Value) -> String {
    let name = it["type"].as_str().unwrap_or_default();
    let default = |id: &Value| {
        items(&all["specialization_constants"]).iter().find(|it| it["variable_id"] == *id)?["default_value"].as_u64()
    };
    let length = |(length, is_literal): (&Value, &Value)| {
        if *is_literal == true { length.as_u64() } else { default(length) }.unwrap_or(0)
    };
    let lengths: Vec<_> = items(&it["array"]).iter().zip(items(&it["array_size_is_literal"])).map(length).collect();
    format!("{}{lengths:?}", if all["types"][name].is_object() { "struct" } else { name })
}

fn their_members(all: &Value, owner: &Value, path: &str, facts: &mut Facts) {
    for it in items(&all["types"][owner["type"].as_str().unwrap_or_default()]["members"]) {
        let name = it["name"].as_str().filter(|name| !name.starts_with("_m")).unwrap_or_default();
        let (path, [offset, stride, matrix]) =
            (format!("{path}.{name}"), ["offset", "array_stride", "matrix_stride"].map(|key| it[key].as_u64()));
        facts.insert(format!(
            "{path} {} {offset:?} {stride:?} {matrix:?} {}",
            their_type(all, it),
            it["row_major"] == true
        ));
        if it["physical_pointer"] != true {
            their_members(all, it, &path, facts);
        }
    }
}

fn theirs(all: &Value) -> Facts {
    let mut facts = Facts::new();
    for (list, it) in all
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(|(list, entries)| items(entries).iter().map(move |it| (list, it)))
    {
        let name = it["name"].as_str().unwrap_or_default();
        let fact = match list.as_str() {
            "entryPoints" => {
                let size = |(size, is_id): (&Value, &Value)| {
                    if *is_id == true { format!("constant {size}") } else { size.to_string() }
                };
                let sizes =
                    items(&it["workgroup_size"]).iter().zip(items(&it["workgroup_size_is_spec_constant_id"])).map(size);
                format!("entry {name} {:?}", it["workgroup_size"].is_array().then(|| sizes.collect::<Vec<_>>()))
            }
            "specialization_constants" => {
                let value = it["default_value"].as_f64().unwrap_or(u8::from(it["default_value"] == true).into());
                format!("constant {} {name} {}", it["id"], value as f32)
            }
            _ => {
                let [set, binding, location, size] =
                    ["set", "binding", "location", "block_size"].map(|key| it[key].as_u64());
                let path = format!("{list} {set:?} {binding:?} {location:?}");
                their_members(all, it, &path, &mut facts);
                format!(
                    "{path} {} {size:?} {} {}",
                    their_type(all, it),
                    it["readonly"] == true,
                    it["writeonly"] == true
                )
            }
        };
        facts.insert(fact);
    }
    facts
}

/// `None` if spirv-cross cannot read the module.
fn differences(program: &Path, module: &Path) -> Result<Option<Vec<String>>> {
    let output = Command::new(program)
        .arg(module)
        .arg("--reflect")
        .output()
        .with_context(|| format!("cannot run {}", program.display()))?;
    let Some(json) = serde_json::from_slice(&output.stdout).ok().filter(|_| output.status.success()) else {
        return Ok(None);
    };
    let (ours, theirs) = (ours(&reflect(&words_from_bytes(&fs::read(module)?)?)?), theirs(&json));
    let line = |fact: &String| {
        format!("{}: only {}: {fact}", module.display(), if ours.contains(fact) { "ours" } else { "theirs" })
    };
    Ok(Some(ours.symmetric_difference(&theirs).map(line).collect()))
}

pub fn run(program: &Path, folder: &Path) -> Result<()> {
    let modules = crate::modules_in(folder)?;
    let results =
        modules.par_iter().filter_map(|module| differences(program, module).transpose()).collect::<Result<Vec<_>>>()?;
    results.iter().flatten().for_each(|line| println!("{line}"));
    let agreed = results.iter().filter(|lines| lines.is_empty()).count();
    println!(
        "agreed with spirv-cross on {agreed}/{} modules; it could not read {}",
        results.len(),
        modules.len() - results.len()
    );
    ensure!(agreed == results.len(), "some modules differ");
    Ok(())
}
