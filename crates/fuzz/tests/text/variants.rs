use std::collections::HashSet;

use serde_json::json;
use shadewright_fuzz::{Corpus, Log, Own, transformations};
use shadewright_run::{Cpu, Slot};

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
