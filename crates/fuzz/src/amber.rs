//! The AmberScript of a finding. It runs the module that the tools made, and expects what the reference computed.

use shadewright_run::{BindingKind, Slot};

use crate::compare::{COLOUR_TOLERANCE, Expected};
use crate::{Code, Failure, Language, Setup};

fn word(bytes: &[u8]) -> u32 {
    bytes.iter().take(4).rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

fn buffer(name: &str, bytes: &[u8]) -> String {
    let line = |line: &[u8]| line.chunks(4).map(|bytes| format!(" {}", word(bytes))).collect::<String>() + "\n";
    format!("BUFFER {name} DATA_TYPE uint32 DATA\n{}END\n", bytes.chunks(48).map(line).collect::<String>())
}

/// Adds `fault.amber` and the files that it names. Shaders are in files of their own, so their text is never script.
pub fn add_script(
    files: &mut Vec<(String, Vec<u8>)>,
    code: &Code,
    setup: &Setup,
    failure: &Failure,
    expected: &Expected,
) {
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
    for &(slot @ Slot { set, binding }, kind) in &setup.kinds {
        let place = format!("DESCRIPTOR_SET {set} BINDING {binding}\n");
        let Some(index) = setup.job.resource_at(slot) else {
            pipeline += &format!("  BIND SAMPLER sampler {place}");
            continue;
        };
        let (name, resource) = (format!("resource{index}"), &setup.job.resources[index]);
        script += &match (resource.image, resource.to_png()) {
            (Some(image), Ok(png)) => {
                files.push((format!("{name}.png"), png));
                format!("BUFFER {name} FORMAT {} FILE PNG {name}.png\n", image.format.name())
            }
            _ => buffer(&name, &resource.bytes),
        };
        let kind = match kind {
            BindingKind::UniformBuffer => "uniform",
            BindingKind::CombinedImageSampler => "combined_image_sampler SAMPLER sampler",
            BindingKind::SampledImage => "sampled_image",
            BindingKind::StorageImage => "storage_image",
            _ => "storage",
        };
        pipeline += &format!("  BIND BUFFER {name} AS {kind} {place}");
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
        let (index, resource) = (difference.resource, &expected.resources[difference.resource]);
        script += &match resource.image {
            Some(image) => {
                let (at, width, format) =
                    (difference.offset / image.format.size(), image.size[0] as usize, image.format);
                let scale = if format.is_integer() { 1.0 } else { 255.0 };
                let [r, g, b, a] = format.decode(&resource.bytes[difference.offset..]).map(|it| (it * scale).round());
                let (x, y) = (at % width, at / width);
                format!(
                    "EXPECT resource{index} IDX {x} {y} SIZE 1 1 EQ_RGBA {r} {g} {b} {a} TOLERANCE {COLOUR_TOLERANCE}\n"
                )
            }
            None => {
                let offset = difference.offset / 4 * 4;
                format!("EXPECT resource{index} IDX {offset} EQ {}\n", word(&resource.bytes[offset..]))
            }
        };
    }
    files.push(("fault.amber".into(), script.into()));
}
