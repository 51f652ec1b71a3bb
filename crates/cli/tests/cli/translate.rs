//! `shadewright translate`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const TINT: &str = "#version 450
layout(set = 1, binding = 2) uniform Material { vec4 tint; } material;
layout(location = 0) out vec4 colour;
void main() { colour = material.tint; }
";

const TWO_STAGES: &str = "@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn paint() -> @location(0) vec4f { return vec4f(1); }
";

#[test]
fn each_language_has_its_version() {
    let sandbox = Sandbox::new(&[("a.frag", TINT)]);
    sandbox.ok("compile a.frag -o a.spv");
    sandbox.ok("disassemble a.spv -o a.spvasm");
    for input in ["a.frag", "a.spv", "a.spvasm"] {
        for (flags, first_line) in
            [("glsl", "#version 450"), ("essl", "#version 310 es"), ("glsl --language-version 330", "#version 330")]
        {
            assert_eq!(sandbox.ok(&format!("translate {input} --to {flags}")).lines().next(), Some(first_line));
        }
    }
}

#[test]
fn vulkan_glsl_compiles_to_the_same_interface() {
    let sandbox = Sandbox::new(&[("a.frag", TINT)]);
    sandbox.ok("translate a.frag --to vulkan-glsl -o b.frag");
    assert_eq!(sandbox.ok("reflect b.frag"), sandbox.ok("reflect a.frag"));
}

#[test]
fn the_suffix_tells_the_language() {
    let sandbox = Sandbox::new(&[("a.frag", TINT)]);
    sandbox.ok("translate a.frag -o a.essl");
    assert!(sandbox.text("a.essl").starts_with("#version 310 es\n"));
    assert!(sandbox.fails("translate a.frag -o b.frag").contains("--to"));
    assert!(sandbox.fails("translate a.frag --to glsl -o a.spv").contains("would hold GLSL"));
    sandbox.fails("translate a.frag --to glsl -o a.frag");
    assert_eq!((sandbox.listing(), sandbox.text("a.frag")), ("a.essl a.frag".into(), TINT.into()));
}

#[test]
fn bindings_are_set_and_reported() {
    let sandbox = Sandbox::new(&[("a.frag", TINT)]);
    assert!(sandbox.ok("translate a.frag --to glsl --bind 1:2=5 --json a.json").contains("binding = 5"));
    let binding = json!({
        "name": "Material",
        "kind": "uniform_buffer",
        "source": { "set": 1, "binding": 2 },
        "sampler": null,
        "target": { "set": 0, "binding": 5 },
    });
    let written: Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    assert_eq!(written, json!({ "entry_point": "main", "renames": [], "bindings": [binding] }));
}

#[test]
fn one_of_several_entry_points_must_be_chosen() {
    let sandbox = Sandbox::new(&[("a.wgsl", TWO_STAGES)]);
    sandbox.ok("compile a.wgsl -o a.spv");
    for input in ["a.wgsl", "a.spv"] {
        let run = |flags| format!("translate {input} --to glsl{flags}");
        assert!(sandbox.fails(&run("")).contains("'place' (Vertex), 'paint' (Fragment)"));
        assert!(sandbox.ok(&run(" --entry-point place")).contains("gl_Position"));
        assert!(!sandbox.ok(&run(" --stage frag")).contains("gl_Position"));
        assert!(sandbox.fails(&run(" --entry-point absent")).contains("absent"));
    }
}

#[test]
fn a_refusal_names_its_line_and_writes_nothing() {
    let source = "#version 450\nlayout(location = 0) flat in int bits;\nlayout(location = 0) out int count;
void main() {\n    count = bitCount(bits);\n}\n";
    let sandbox = Sandbox::new(&[("a.frag", source)]);
    let message =
        sandbox.fails("translate a.frag --language-version 300 -o a.essl --json a.json --message-format short");
    assert!(message.starts_with("a.frag:5:5: error: ESSL 300 for OpenGL cannot express "), "{message}");
    assert_eq!(sandbox.listing(), "a.frag");
}

#[test]
fn an_invalid_module_is_refused() {
    let sandbox = Sandbox::new(&[("a.spvasm", "OpCapability Shader\n")]);
    sandbox.ok("assemble a.spvasm -o a.spv");
    assert!(sandbox.fails("translate a.spv --to glsl").contains("the module is not valid"));
    assert!(sandbox.fails("spirv-cross a.spv").contains("the module is not valid"));
}

#[test]
fn wgsl_takes_bindings_and_refuses_the_flags_of_glsl() {
    let sandbox = Sandbox::new(&[("a.frag", TINT)]);
    sandbox.ok("translate a.frag --bind 1:2=0:5 -o a.wgsl");
    assert!(sandbox.text("a.wgsl").contains("@group(0) @binding(5) var<uniform> material: Material;"));
    sandbox.ok("check a.wgsl");
    assert!(sandbox.fails("translate a.frag --to wgsl --flip-y").contains("--flip-y is only for writing GLSL"));
}

#[test]
fn hlsl_links_with_the_next_stage_under_each_name() {
    let vertex = "#version 450\nlayout(location = 0) in vec4 corner;\nlayout(location = 0) out float unread;
layout(location = 1) out vec2 uv;\nvoid main() { gl_Position = corner + gl_VertexIndex; uv = corner.xy; }";
    let fragment = "#version 450\nlayout(location = 1) in vec2 uv;\nvoid main() {}";
    let wgsl = "@compute @workgroup_size(1) fn fill() {}";
    let sandbox = Sandbox::new(&[("a.vert", vertex), ("a.frag", fragment), ("a.wgsl", wgsl)]);
    sandbox.ok("translate a.vert --next-stage a.frag --add-first-vertex --bind-first-vertex 3:1 -o a.hlsl");
    let text = sandbox.text("a.hlsl");
    assert!(text.contains("float2 uv : TEXCOORD1;") && !text.contains("unread :"), "{text}");
    assert!(text.contains("cbuffer FirstVertex : register(b1, space3)"), "{text}");
    assert!(sandbox.fails("translate a.vert --to glsl --patch-size 3").contains("Writing HLSL"));

    sandbox.ok("compile a.vert -o a.spv");
    let flags =
        "--hlsl --hlsl-support-nonzero-basevertex-baseinstance --set-hlsl-named-vertex-input-semantic corner POSITION";
    let text = sandbox.ok(&format!("spirv-cross a.spv {flags}"));
    assert!(text.starts_with("// fxc -T vs_5_0 -E main\n") && text.contains("float4 corner : POSITION;"), "{text}");
    assert!(text.contains("input.vertex_index + SPIRV_Cross_BaseVertex;"), "{text}");
    assert!(sandbox.fails("spirv-cross a.spv --hlsl --shader-model 30").contains("shader model 3.0"));
    assert!(sandbox.ok("tint a.wgsl -f hlsl").starts_with("// dxc -T cs_6_0 -E fill\n"));
    assert!(sandbox.ok("tint a.wgsl -f hlsl-fxc").starts_with("// fxc -T cs_5_1 -E fill\n"));
}

#[test]
fn a_copy_of_a_patch_takes_as_many_vertices_as_the_module_says() {
    let listing = r#"OpCapability Tessellation
OpMemoryModel Logical GLSL450
OpEntryPoint TessellationControl %main "main" %heights %copy
OpExecutionMode %main OutputVertices 3
OpName %heights "heights"
OpDecorate %heights Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%three = OpConstant %uint 3
%patch = OpTypeArray %float %three
%input = OpTypePointer Input %patch
%private = OpTypePointer Private %patch
%heights = OpVariable %input Input
%copy = OpVariable %private Private
%main = OpFunction %void None %signature
%entry = OpLabel
OpCopyMemory %copy %heights
OpReturn
OpFunctionEnd
"#;
    let text = Sandbox::new(&[("a.spvasm", listing)]).ok("translate a.spvasm --to glsl");
    assert!(text.contains("(heights[0], heights[1], heights[2])"), "{text}");
}

#[test]
fn a_compute_shader_with_an_input_of_its_own_is_refused() {
    let listing = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %given %copy
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%input = OpTypePointer Input %uint
%private = OpTypePointer Private %uint
%given = OpVariable %input Input
%copy = OpVariable %private Private
%main = OpFunction %void None %signature
%entry = OpLabel
OpCopyMemory %copy %given
OpReturn
OpFunctionEnd
"#;
    for target in ["glsl", "vulkan-glsl", "wgsl", "hlsl", "msl"] {
        let error = Sandbox::new(&[("a.spvasm", listing)]).fails(&format!("translate a.spvasm --to {target}"));
        assert!(error.contains("cannot express an input or output"), "{error}");
    }
}

#[test]
fn textures_from_wgsl_are_bound_as_webgpu_binds_them() {
    let shader = "@group(0) @binding(0) var stored: texture_storage_2d<rgba8unorm, read>;
        @group(0) @binding(1) var depths: texture_depth_2d;
        @fragment fn main() -> @location(0) vec4f {
            return textureLoad(stored, vec2(0)) * textureLoad(depths, vec2(0), 0);
        }";
    let sandbox = Sandbox::new(&[("a.wgsl", shader)]);
    for flags in ["", " -O"] {
        let hlsl = sandbox.ok(&format!("translate a.wgsl --to hlsl{flags}"));
        assert!(hlsl.contains("stored : register(t0") && !hlsl.contains("RWTexture"), "{flags}: {hlsl}");
        let msl = sandbox.ok(&format!("translate a.wgsl --to msl{flags}"));
        assert!(msl.contains("depth2d<float> depths"), "{flags}: {msl}");
    }
}
