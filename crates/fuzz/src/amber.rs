//! The AmberScript of a finding. It runs the module that the tools made, and expects what the reference computed.

use shadewright_run::{BindingKind, Image, Resource, Slot};

use crate::compare::{COLOUR_TOLERANCE, Difference, Expected};
use crate::{Code, Failure, Language, Setup};

fn word(bytes: &[u8]) -> u32 {
    bytes.iter().take(4).rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

fn buffer(name: &str, bytes: &[u8]) -> String {
    let line = |line: &[u8]| line.chunks(4).map(|bytes| format!(" {}", word(bytes))).collect::<String>() + "\n";
    format!("BUFFER {name} DATA_TYPE uint32 DATA\n{}END\n", bytes.chunks(48).map(line).collect::<String>())
}

type Files = Vec<(String, Vec<u8>)>;

/// By [`BindingKind`].
const KINDS: [&str; 8] = [
    "",
    "AS combined_image_sampler SAMPLER sampler",
    "AS sampled_image",
    "AS storage_image",
    "AS uniform_texel_buffer",
    "AS storage_texel_buffer",
    "AS uniform",
    "AS storage",
];

fn is_flat(image: &Image) -> bool {
    image.size[2] == 1
}

fn declare(files: &mut Files, name: &str, resource: &Resource) -> String {
    let Some(image) = resource.image else { return buffer(name, &resource.bytes) };
    let (format, [width, height, depth]) = (image.format.name(), image.size);
    if let Some(png) = resource.to_png().ok().filter(|_| is_flat(&image)) {
        files.push((format!("{name}.png"), png));
        return format!("BUFFER {name} FORMAT {format} FILE PNG {name}.png\n");
    }
    files.push((format!("{name}.bin"), resource.bytes.clone()));
    let dimensions = if image.is_volume { "DIM_3D" } else { "DIM_2D" };
    format!(
        "IMAGE {name} FORMAT {format} {dimensions} WIDTH {width} HEIGHT {height} DEPTH {depth} FILE BINARY {name}.bin\n"
    )
}

fn bind(setup: &Setup, slot: Slot, kind: BindingKind) -> String {
    let descriptors = &setup.job.bindings[&slot];
    let name = |resource: Option<usize>| resource.map_or(" sampler".into(), |index| format!(" resource{index}"));
    let names: String = descriptors.iter().map(|descriptor| name(descriptor.resource)).collect();
    let noun = if kind == BindingKind::Sampler { "SAMPLER" } else { "BUFFER" };
    let (array, kind) = (if descriptors.len() > 1 { "_ARRAY" } else { "" }, KINDS[kind as usize]);
    format!("  BIND {noun}{array}{names} {kind} DESCRIPTOR_SET {} BINDING {}\n", slot.set, slot.binding)
}

fn expectation(files: &mut Files, difference: &Difference, expected: &Expected) -> String {
    let (index, resource) = (difference.resource, &expected.resources[difference.resource]);
    match resource.image {
        Some(image) if is_flat(&image) => {
            let (at, width, format) = (difference.offset / image.format.size(), image.size[0] as usize, image.format);
            let colour = format.decode(&resource.bytes[difference.offset..]);
            let ([r, g, b, a], x, y) = (colour.map(|it| (it * format.byte_scale()).round()), at % width, at / width);
            format!(
                "EXPECT resource{index} IDX {x} {y} SIZE 1 1 EQ_RGBA {r} {g} {b} {a} TOLERANCE {COLOUR_TOLERANCE}\n"
            )
        }
        Some(_) => declare(files, "expected", resource) + &format!("EXPECT resource{index} EQ_BUFFER expected\n"),
        None => {
            let offset = difference.offset / 4 * 4;
            format!("EXPECT resource{index} IDX {offset} EQ {}\n", word(&resource.bytes[offset..]))
        }
    }
}

/// Adds `fault.amber` and the files that it names. Shaders are in files of their own, so their text is never script.
pub fn add_script(files: &mut Files, code: &Code, setup: &Setup, failure: &Failure, expected: &Expected) {
    let stage = if setup.picture.is_some() { "fragment" } else { "compute" };
    let source = match (&failure.module, code) {
        (Some(words), _) => {
            files.push(("module.spvasm".into(), Code::Spirv(words.clone()).listing().into()));
            format!(
                "SPIRV-ASM TARGET_ENV spv1.{} FILE module.spvasm",
                words.get(1).map_or(3, |version| version >> 8 & 0xff)
            )
        }
        (None, Code::Text(text)) if text.language == Language::Wgsl => "WGSL FILE reduced.wgsl".into(),
        (None, _) => format!("GLSL TARGET_ENV spv1.3 FILE reduced.{}", code.extension()),
    };
    let mut script = format!("#!amber\nSHADER {stage} shader {source}\nSAMPLER sampler\n");
    let entry_point: String = setup.entry_point.chars().filter(|&c| c.is_alphanumeric() || c == '_').collect();
    let mut pipeline = format!("  ATTACH shader ENTRY_POINT {entry_point}\n");
    for &(slot, kind) in &setup.kinds {
        for index in setup.resources_at(slot) {
            script += &declare(files, &format!("resource{index}"), &setup.job.resources[index]);
        }
        pipeline += &bind(setup, slot, kind);
    }
    if !setup.job.push_constants.is_empty() {
        script += &buffer("push", &setup.job.push_constants);
        pipeline += "  BIND BUFFER push AS push_constant\n";
    }
    let picture = setup.picture.and_then(|index| Some((index, setup.job.resources[index].image?)));
    script += &match (picture, setup.groups) {
        (Some((index, image)), _) => {
            let ([width, height, _], format) = (image.size, image.format.name());
            format!(
                "SHADER vertex corners PASSTHROUGH\nBUFFER resource{index} FORMAT {format}\n\
                 PIPELINE graphics pipeline\n  ATTACH corners\n{pipeline}  FRAMEBUFFER_SIZE {width} {height}\n  \
                 BIND BUFFER resource{index} AS color LOCATION 0\nEND\n\
                 CLEAR_COLOR pipeline 0 0 0 0\nCLEAR pipeline\nRUN pipeline DRAW_RECT POS 0 0 SIZE {width} {height}\n"
            )
        }
        (None, [x, y, z]) => format!("PIPELINE compute pipeline\n{pipeline}END\nRUN pipeline {x} {y} {z}\n"),
    };
    if let Some((difference, _)) = &failure.wrong {
        script += &expectation(files, difference, expected);
    }
    files.push(("fault.amber".into(), script.into()));
}
