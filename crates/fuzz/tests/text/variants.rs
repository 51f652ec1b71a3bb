use std::collections::HashSet;

use serde_json::json;
use shadewright_fuzz::{Corpus, Log, Own, embed_textures, transformations};
use shadewright_run::{Cpu, Format, Image, Resource, Slot};

use crate::*;

#[test]
fn variants_are_valid_defined_and_give_the_same_bytes() {
    for shader in SHADERS {
        let subjects = [subject(shader, None).unwrap()];
        let run = |code: &Code| {
            let Code::Text(text) = code else { unreachable!() };
            let words = text.compile().unwrap_or_else(|error| panic!("{error}\n{}", text.source));
            subjects[0].setup.run(&mut Cpu { races: true, ..Cpu::default() }, &words).unwrap()
        };
        let (corpus, expected, mut seen) = (Corpus::new(&subjects), run(&subjects[0].code), HashSet::new());
        for seed in 0..30 {
            let variant = corpus.variant(seed).unwrap();
            assert_ne!(variant.code, subjects[0].code);
            assert!(run(&variant.code) == expected, "{}", variant.code.listing());
            assert!(variant.attempt(&Own).is_none(), "{}", variant.code.listing());
            seen.extend(variant.log.names().into_iter().map(String::from));
        }
        if shader.0.starts_with("sort") {
            assert!(transformations(&subjects[0].code).iter().all(|name| seen.contains(*name)), "{seen:?}");
        }
    }
}

#[test]
fn a_seed_or_a_log_gives_the_variant_again() {
    let subjects = SHADERS.map(|shader| subject(shader, None).unwrap());
    for seed in 0..8 {
        let variant = Corpus::new(&subjects).variant(seed).unwrap();
        assert_eq!(Corpus::new(&subjects).variant(seed).unwrap().code, variant.code);
        let mut json = variant.log.to_json();
        assert_eq!(Log::from_json(&json, &variant.code).unwrap().apply().unwrap(), variant.code);
        json["original"] = json!("é");
        assert!(Log::from_json(&json, &variant.code).is_err());
    }
}

#[test]
fn a_graphicsfuzz_job_gives_uniforms_buffers_and_groups() {
    let source = "#version 310 es\nuniform int factor;\nlayout(std430, binding = 0) buffer B { int count; float v[]; };
        void main() { v[gl_WorkGroupID.x] *= float(factor * count); }";
    let fields = json!([{"type": "int", "data": [2]}, {"type": "float", "data": [1.5, 2.0, 7.0]}]);
    let job = json!({"factor": {"func": "glUniform1i", "args": [3], "binding": 1},
        "$compute": {"num_groups": [2, 1, 1], "buffer": {"binding": 0, "fields": fields}}});
    let first = subject(("a.comp", source), Some(&job)).unwrap();
    let Code::Text(text) = &first.code else { unreachable!() };
    let (resources, _) = first.setup.run(&mut Cpu::default(), &text.compile().unwrap()).unwrap();
    let bytes = &resources[first.setup.job.resource_at(Slot { set: 0, binding: 0 }).unwrap()].bytes;
    assert_eq!(bytes[4..], [9f32, 12.0, 7.0].map(f32::to_le_bytes).concat());
    assert_eq!(Subject::new("again", first.code.clone(), Some(&first.setup.to_json())).unwrap().setup, first.setup);
}

#[test]
fn a_graphicsfuzz_job_gives_textures_and_push_constants() {
    let source = "#version 320 es\nprecision highp float;\nuniform sampler2D built; uniform sampler2D given;
        layout(push_constant) uniform P { vec2 injectionSwitch; float gain; }; layout(location = 0) out vec4 colour;
        void main() { colour = vec4(texelFetch(built, ivec2(3, 5), 0).rgb, texture(given, vec2(0.5)).g * gain); }";
    let picture = Image::new(Format::from_name("R8G8B8A8_UNORM").unwrap(), 1, 1);
    let png = Resource { bytes: vec![0, 20, 0, 0], image: Some(picture) }.to_png().unwrap();
    let mut job = json!({"built": {"func": "sampler2D", "texture": "DEFAULT", "binding": 4},
        "given": {"texture": "green.png"}, "gain": {"args": [2.0], "push_constant": true}});
    embed_textures(&mut job, |name| if name == "green.png" { Ok(png.clone()) } else { Err(()) }).unwrap();
    let first = subject(("a.frag", source), Some(&job)).unwrap();
    let Code::Text(text) = &first.code else { unreachable!() };
    let (resources, _) = first.setup.run(&mut Cpu::default(), &text.compile().unwrap()).unwrap();
    assert_eq!(resources[first.setup.picture.unwrap()].bytes[..4], [3, 6, 5, 40]);
    assert_eq!(Subject::new("again", first.code.clone(), Some(&first.setup.to_json())).unwrap().setup, first.setup);
}

#[test]
fn a_shader_that_cannot_be_varied_is_refused_with_the_reason() {
    let buffer = "#version 450\nlayout(local_size_x = 2) in; layout(binding = 0) buffer B { uint v[2]; };\n";
    for (name, source, reason) in [
        ("a.comp", format!("{buffer}\n\nvoid main() {{ w = 1; }}"), "not valid: line 5"),
        ("a.comp", format!("{buffer}void main() {{}}"), "no statements"),
        ("a.comp", format!("{buffer}void main() {{ v[0] = gl_LocalInvocationIndex; }}"), "behaviour is undefined"),
        ("a.comp", format!("{buffer}void main() {{ int injectionSwitch; }}"), "must be a uniform"),
        ("a.vert", "#version 450\nvoid main() { gl_Position = vec4(0); }".into(), "neither a compute"),
        ("a.wgsl", "@compute @workgroup_size(1) fn a() { var i32 = 1; }".into(), "its own `i32`"),
        ("a.wgsl", "@fragment fn a() {} @fragment fn b() {}".into(), "`$entry`"),
    ] {
        let error = subject((name, &source), None).err().unwrap().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn glsl_may_use_the_names_that_only_wgsl_predeclares() {
    let source = "#version 450\nlayout(binding = 0) buffer B { float f32; int select[2]; };
        void main() { int table[2] = {1, 2}; select[1] = table[select[0] & 1]; f32 *= 2.0; }";
    let subjects = [subject(("a.comp", source), None).unwrap()];
    assert!((0..20).all(|seed| Corpus::new(&subjects).variant(seed).unwrap().attempt(&Own).is_none()));
}
