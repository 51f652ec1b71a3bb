//! The old name `spirv-cross`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const VERTEX: &str = "#version 320 es\nlayout(location = 0) in vec4 place;\nlayout(location = 1) out vec4 shade;
void main() { gl_Position = shade = place; }\n";

const COMPUTE: &str = "#version 450
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(constant_id = 1) const float GAIN = 0.5;
layout(set = 1, binding = 3, rg16_snorm) uniform writeonly image2D pictures[2];
layout(binding = 0) readonly buffer Data { layout(row_major) mat2x3 turn; float rest[][3]; } data;
void main() { imageStore(pictures[0], ivec2(0), vec4(data.rest[0][0] * GAIN)); }
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new(&[("a.vert", VERTEX), ("a.comp", COMPUTE)]);
    sandbox.ok("compile a.vert a.comp");
    sandbox
}

#[test]
fn the_language_is_the_sources_unless_flags_say() {
    let sandbox = sandbox();
    for (flags, version) in [("", "320 es"), (" --no-es", "450"), (" --version 100", "100"), (" --version 330", "330")]
    {
        let text = sandbox.ok(&format!("spirv-cross a.vert.spv{flags}"));
        assert!(text.starts_with(&format!("#version {version}\n")), "{flags}: {text}");
    }
}

#[test]
fn flags_reach_the_text() {
    let sandbox = sandbox();
    sandbox.ok("spirv-cross a.vert.spv --rename-interface-variable out 1 v_shade --extension GL_EXT_a --output out");
    assert!(sandbox.text("out").contains("vec4 v_shade;") && sandbox.text("out").contains("#extension GL_EXT_a"));
    let piped = sandbox.run_with(&["spirv-cross", "-"], &sandbox.read("a.vert.spv"));
    assert_eq!(piped.text(), sandbox.ok("spirv-cross a.vert.spv --rename-entry-point main vs vert --entry vs"));
    assert_ne!(piped.text(), sandbox.ok("spirv-cross a.vert.spv --flip-vert-y"));
}

#[test]
fn what_cannot_be_done_is_named_and_writes_nothing() {
    let sandbox = sandbox();
    for (flags, message) in [
        ("--cpp", "'--cpp' is not supported"),
        ("--frobnicate", "unknown argument: '--frobnicate'"),
        ("--extension a;b", "invalid value 'a;b'"),
        ("--entry other", "there is no entry point 'other'"),
        ("--stage frag", "there is no entry point of the stage Fragment"),
        ("--version 300 --es", "ESSL 300 for OpenGL cannot express"),
    ] {
        assert!(sandbox.fails(&format!("spirv-cross a.comp.spv {flags} --output out")).contains(message), "{flags}");
        assert!(!sandbox.exists("out"));
    }
}

#[test]
fn reflection_follows_buffer_references() {
    let source = "#version 450\n#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { float value; };
layout(push_constant) uniform Roots { Node one; Node many[2]; } roots;
void main() { roots.one.value = roots.many[1].value; }\n";
    let sandbox = Sandbox::new(&[("a.comp", source)]);
    sandbox.ok("compile --target-env vulkan1.3 a.comp");
    let report: Value = serde_json::from_str(&sandbox.ok("spirv-cross a.comp.spv --reflect")).unwrap();
    let type_of = |thing: &Value| report["types"][thing["type"].as_str().unwrap()].clone();
    let members = type_of(&report["push_constants"][0])["members"].clone();
    let (one, element) = (&members[0], &type_of(&members[1]));
    for pointer in [one, element] {
        assert_eq!(pointer["physical_pointer"], true);
        assert_eq!(type_of(pointer)["members"][0]["name"], "value");
    }
    assert_eq!(report["entryPoints"][0]["workgroup_size"], json!([1, 1, 1]));
}

#[test]
fn reflection_has_spirv_crosss_form() {
    let report: Value = serde_json::from_str(&sandbox().ok("spirv-cross a.comp.spv --reflect json")).unwrap();
    let size = json!({
        "name": "main", "mode": "comp",
        "workgroup_size": [7, 2, 1], "workgroup_size_is_spec_constant_id": [true, false, false],
    });
    assert_eq!(report["entryPoints"], json!([size]));
    let pictures = json!({
        "type": "image2D", "name": "pictures", "array": [2], "array_size_is_literal": [true],
        "writeonly": true, "set": 1, "binding": 3, "format": "rg16_snorm",
    });
    assert_eq!(report["images"], json!([pictures]));
    let block = report["ssbos"][0]["type"].as_str().unwrap();
    let data = json!({ "type": block, "name": "Data", "readonly": true, "block_size": 24, "set": 0, "binding": 0 });
    assert_eq!(report["ssbos"], json!([data]));
    let members = json!([
        { "name": "turn", "type": "mat2x3", "offset": 0, "matrix_stride": 8, "row_major": true },
        {
            "name": "rest", "type": "float", "array": [3, 0], "array_size_is_literal": [true, true],
            "offset": 24, "array_stride": 12,
        },
    ]);
    assert_eq!(report["types"][block], json!({ "name": "Data", "members": members }));
    let gain = report["specialization_constants"].as_array().unwrap().iter().find(|it| it["name"] == "GAIN").unwrap();
    assert_eq!([&gain["id"], &gain["type"], &gain["default_value"]], [&json!(1), &json!("float"), &json!(0.5)]);
}

#[test]
fn msl_takes_its_flags_under_each_name() {
    let sandbox = sandbox();
    let text = sandbox.ok("spirv-cross a.comp.spv --msl --msl-ios --msl-version 020300 --msl-decoration-binding");
    assert!(text.starts_with("// MSL 2.3 for iOS\n") && text.contains("pictures [[texture(3)]]"), "{text}");
    let text = sandbox.ok("spirv-cross a.comp.spv --msl --msl-argument-buffers --msl-discrete-descriptor-set 0");
    assert!(text.contains("spvDescriptorSet1 [[buffer(1)]]") && text.contains("data [[buffer(2)]]"), "{text}");
    assert!(
        sandbox.fails("spirv-cross a.comp.spv --msl --msl-multiview").contains("'--msl-multiview' is not supported")
    );
    assert!(sandbox.ok("tint a.comp.spv -f msl --msl-version 3.0").starts_with("// MSL 3.0\n"));
    sandbox.ok("translate a.comp --argument-buffers --ios -o a.metal");
    assert!(sandbox.text("a.metal").contains("constant Set1& set1 [[buffer(1)]]"));
    assert!(sandbox.fails("translate a.comp --ios --to glsl").contains("Writing MSL"));
}
