//! GLSL goes in. The WGSL that comes out is compared with a snapshot, or compiled again and run beside the original.

use shadewright_glsl::{Input, Stage};
use shadewright_ir::Module;
use shadewright_run::{Cpu, Device, Job, Resource, Shader};
use shadewright_source::Sources;
use shadewright_to_wgsl::{Options, translate, translate_all};

fn compile(stage: Stage, source: &str) -> Vec<u32> {
    let input = Input { name: "shader".into(), text: format!("#version 450\n{source}").into(), stage: Some(stage) };
    shadewright_glsl::compile(&[input], &Default::default(), &mut |_| Err(String::new())).modules.remove(0).words
}

fn wgsl(stage: Stage, source: &str, options: &Options) -> Result<String, String> {
    let module = Module::read(&compile(stage, source)).unwrap();
    translate(module, 0, options).map(|it| it.text).map_err(|refusal| refusal.to_string())
}

fn snapshot(name: &str, stage: Stage, source: &str) {
    let text = wgsl(stage, source, &Options::default()).unwrap();
    insta::assert_snapshot!(name, format!("{source}\n\n// WGSL\n\n{text}"));
}

/// Runs a shader and its translation on a buffer of words that count up from 1, and expects the same words from both.
fn runs_alike(source: &str) {
    let before: Vec<u8> = (1..=64u32).flat_map(u32::to_le_bytes).collect();
    let run = |words: &[u32]| {
        let (shader, mut job) = (Shader::new(words, None, &[]).unwrap(), Job::default());
        let buffer = job.bind(shader.slot_named("data").unwrap(), Resource::buffer(before.clone()), None);
        Cpu::default().dispatch(&shader, [1, 1, 1], &mut job).unwrap();
        job.resources[buffer].bytes.to_vec()
    };
    let (text, mut sources) = (wgsl(Stage::Compute, source, &Options::default()).unwrap(), Sources::default());
    let file = sources.add("again.wgsl", &*text).unwrap();
    let options = shadewright_wgsl::Options { debug_info: true, ..Default::default() };
    let again = shadewright_wgsl::compile(&sources, file, &options, &mut Vec::new()).unwrap();
    let expected = run(&compile(Stage::Compute, source));
    assert_ne!(expected, before);
    assert_eq!(run(&again), expected, "{text}");
}

#[test]
fn a_vertex_shader_takes_its_matrices_apart() {
    let source = "layout(binding = 0) uniform Camera { mat4 view; float near; layout(offset = 96) vec2 size; } camera;
layout(location = 0) in vec3 corner;
layout(location = 1) in mat2 turn;
layout(location = 0) out vec2 uv;
layout(location = 1) flat out int instance;
void main() {
    uv = turn * corner.xy / camera.size;
    instance = gl_InstanceIndex;
    gl_Position = camera.view * vec4(corner, 1.0);
}";
    snapshot("vertex", Stage::Vertex, source);
}

#[test]
fn a_fragment_shader_gets_separate_samplers() {
    let source = "layout(binding = 0) uniform sampler2DArray layers;
layout(binding = 1) uniform sampler2DShadow shadow;
layout(constant_id = 3) const float cutoff = 0.5;
layout(location = 0) centroid in vec3 uv;
layout(location = 0) out vec4 colour;
void main() {
    vec4 base = texture(layers, uv);
    if (base.a < cutoff) discard;
    colour = base * textureProj(shadow, vec4(uv, 2.0));
}";
    snapshot("fragment", Stage::Fragment, source);
}

#[test]
fn atomics_keep_their_meaning() {
    runs_alike(
        "layout(local_size_x = 4) in;
        struct Tally { uint count; uint other; };
        layout(binding = 0) buffer Data { Tally tally; uint words[]; } data;
        shared uint total;
        void main() {
            uint id = gl_LocalInvocationIndex;
            if (id == 0) { total = 0; Tally copy = data.tally; copy.other += copy.count; data.tally = copy; }
            memoryBarrierBuffer();
            barrier();
            atomicAdd(total, data.words[id]);
            atomicMax(data.tally.count, id * 7);
            barrier();
            data.words[id + 8] = total + atomicCompSwap(data.words[id], 4u, 100u);
        }",
    );
}

#[test]
fn control_flow_and_integers_keep_their_meaning() {
    runs_alike(
        "layout(binding = 0) buffer Data { int n[]; } data;
        void twice(inout int x) { x *= 2; }
        void main() {
            int i = 0;
            do {
                switch (data.n[i] % 4) {
                    case 0: data.n[i] += 100;
                    case 1: twice(data.n[i]); break;
                    case 2: continue;
                    default: data.n[i] = -data.n[i] % 5;
                }
            } while (++i < 12);
            uint high, low, carry;
            umulExtended(uint(data.n[20]) * 199999999u, 4000000000u, high, low);
            data.n[20] = int(high ^ uaddCarry(low, 4000000000u, carry)) + int(carry);
            imulExtended(-data.n[21] * 99999, 2000000000, data.n[21], data.n[22]);
            data.n[23] = int(frexp(float(data.n[23]), data.n[24]) * 64.0) + findLSB(data.n[25]);
            data.n[26] = int(isinf(float(data.n[26]) + uintBitsToFloat(0x7f800000u)));
            if (data.n[27] == 0) data.n[27] = data.n[28] / 0 + (data.n[28] << 40);
        }",
    );
}

#[test]
fn constants_that_share_an_id_become_one_override() {
    let source = "layout(local_size_x_id = 0) in;
        layout(constant_id = 0) const uint width = 32;
        layout(binding = 0) buffer Data { uint n; };
        void main() { n = width; }";
    let text = wgsl(Stage::Compute, source, &Options::default()).unwrap();
    let with_id: Vec<&str> = text.lines().filter(|line| line.contains("@id(0)")).collect();
    assert!(matches!(with_id[..], [only] if only.ends_with(": u32;")), "{text}");
}

#[test]
fn a_derivative_in_a_branch_turns_the_rule_off() {
    let source = "layout(location = 0) in float x; layout(location = 0) out float y;
        void main() { if (x > 0.0) y = dFdx(x); }";
    let text = wgsl(Stage::Fragment, source, &Options::default()).unwrap();
    assert!(text.starts_with("diagnostic(off, derivative_uniformity);"), "{text}");
}

#[test]
fn each_element_of_an_array_of_textures_gets_a_binding() {
    let source = "layout(binding = 0) uniform sampler2D maps[2];
layout(binding = 1) uniform Choice { int which; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec4 look(sampler2D map) { return textureLod(map, uv, 0.0); }
void main() { colour = look(maps[which]); }";
    snapshot("texture_array", Stage::Fragment, source);
    let translation = translate(Module::read(&compile(Stage::Fragment, source)).unwrap(), 0, &Options::default());
    let moves =
        translation.unwrap().bindings.into_iter().map(|it| (it.source.unwrap().binding, it.target.unwrap().binding));
    let mut moves: Vec<_> = moves.collect();
    moves.sort();
    assert_eq!(moves, [(0, 0), (0, 1), (0, 2), (0, 3), (1, 4)]);
}

#[test]
fn a_gather_with_four_offsets_is_four_gathers() {
    let source = "layout(binding = 0) uniform sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = textureGatherOffsets(map, uv, ivec2[](ivec2(0), ivec2(1, 2), ivec2(-3), ivec2(4)), 1); }";
    snapshot("gather_offsets", Stage::Fragment, source);
}

#[test]
fn an_output_that_only_its_initializer_writes_stays() {
    let listing = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %main \"main\" %depth
        OpExecutionMode %main OriginUpperLeft\nOpExecutionMode %main DepthReplacing\nOpDecorate %depth BuiltIn FragDepth
        %void = OpTypeVoid\n%action = OpTypeFunction %void\n%float = OpTypeFloat 32\n%half = OpConstant %float 0.5
        %output = OpTypePointer Output %float\n%depth = OpVariable %output Output %half
        %main = OpFunction %void None %action\n%entry = OpLabel\nOpReturn\nOpFunctionEnd";
    let words = shadewright_asm::assemble(listing, &Default::default()).unwrap();
    let text = translate(Module::read(&words).unwrap(), 0, &Options::default()).unwrap().text;
    assert!(text.contains("@builtin(frag_depth)") && text.contains("frag_depth = 0.5f;"), "{text}");
}

#[test]
fn all_entry_points_share_one_text() {
    let source = "@group(0) @binding(0) var<uniform> scale: vec4f;
var<private> bias = vec4f(0.5);
fn scaled(value: vec4f) -> vec4f { return value * scale + bias; }
@vertex fn place(@location(0) corner: vec4f) -> @builtin(position) vec4f { return scaled(corner); }
@fragment fn paint(@location(1) tint: vec4f) -> @location(0) vec4f { return scaled(tint); }";
    let mut sources = Sources::default();
    let file = sources.add("both.wgsl", source).unwrap();
    let options = shadewright_wgsl::Options { debug_info: true, ..Default::default() };
    let words = shadewright_wgsl::compile(&sources, file, &options, &mut Vec::new()).unwrap();
    let text = translate_all(Module::read(&words).unwrap(), &Options::default()).unwrap().text;
    insta::assert_snapshot!("entry_points", format!("{source}\n\n// WGSL\n\n{text}"));
}

#[test]
fn what_wgsl_lacks_is_refused_by_name() {
    for (stage, source, what) in [
        (
            Stage::Geometry,
            "layout(points) in; layout(points, max_vertices = 1) out; void main() {}",
            "a Geometry shader",
        ),
        (Stage::Compute, "layout(binding = 0) buffer B { double d; }; void main() { d *= d; }", "64-bit floats"),
        (
            Stage::Fragment,
            "layout(location = 0) out vec2 c; void main() { c = gl_PointCoord; }",
            "the built-in PointCoord",
        ),
    ] {
        assert_eq!(wgsl(stage, source, &Options::default()), Err(format!("WGSL cannot express {what}")));
    }
}

#[test]
fn an_array_in_push_constants_becomes_members() {
    let source = "layout(push_constant) uniform Job { uint count; uint steps[3]; } job;
layout(binding = 0) buffer Data { uint n; } data;
void main() { data.n = job.steps[1] + job.steps[job.count]; }";
    snapshot("immediates", Stage::Compute, source);
}

#[test]
fn a_layout_that_wgsl_lacks_keeps_its_bytes() {
    runs_alike(
        "layout(binding = 0, std140, row_major) buffer Data { uint n[3]; mat2x3 m; vec2 v; } data;
        void main() {
            data.n[data.n[0]] += data.n[2];
            data.m[1] = vec3(data.n[1], 2.0, floatBitsToUint(data.m[0].z));
            data.v = data.m[1].zx;
        }",
    );
}

#[test]
fn a_function_without_arguments_that_wgsl_lacks_is_refused() {
    let source = "#extension GL_AMD_gcn_shader : require
#extension GL_ARB_gpu_shader_int64 : require
void main() { timeAMD(); }";
    assert!(wgsl(Stage::Compute, source, &Options::default()).unwrap_err().contains("cannot express"));
}
