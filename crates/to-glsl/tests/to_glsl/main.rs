//! Each snapshot shows a shader beside its translation, which our own front end must accept.

mod extensions;
#[path = "../../../opt/tests/opt/glsl.rs"]
mod glsl;
mod legacy;

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_ir::Module;
use shadewright_lift::{Refusal, Slot, Translation};
use shadewright_spirv::Version;
use shadewright_to_glsl::{Options, translate};

fn compiled(source: &str, stage: Stage) -> Vec<u32> {
    glsl::compile(&format!("#version 460\n{source}"), stage, DebugInfo::Names, Version::V1_3)
}

fn translated(words: &[u32], options: &Options) -> Result<Translation, Refusal> {
    translate(Module::read(words).unwrap(), 0, options)
}

fn vulkan() -> Options {
    Options { vulkan: true, ..Options::default() }
}

fn essl(version: u32) -> Options {
    Options { es: true, version: Some(version), ..Options::default() }
}

/// The source, and its text for Vulkan as it is compiled and as it is optimised.
fn for_vulkan(source: &str, stage: Stage) -> String {
    let plain = compiled(source, stage);
    let optimised = shadewright_opt::optimize(&plain, &shadewright_opt::Options::performance()).unwrap();
    let [plain, optimised] = [plain, optimised].map(|words| translated(&words, &vulkan()).unwrap().text);
    for text in [&plain, &optimised] {
        glsl::compile(text, stage, DebugInfo::Names, Version::V1_3);
    }
    format!("{source}\n---- plain\n{plain}---- optimised\n{optimised}")
}

const CONTROL_FLOW: &str = "\
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { int count; int values[]; };
void bump(inout int total, int by) { total += by; }
void main() {
    int total = 0;
    for (int i = 0; i < count; i++) {
        if (values[i] < 0 && values[i + 1] > 2) continue;
        switch (values[i] & 3) {
            case 0: total *= 2;
            case 1: bump(total, values[i]); break;
            default: return;
        }
    }
    do { total >>= 1; } while (total > 100);
    values[0] = total > 5 ? total : -total;
}";

const TEXTURED: &str = "\
layout(set = 1, binding = 0) uniform texture2D albedo;
layout(set = 1, binding = 1) uniform sampler bilinear;
layout(binding = 0) uniform Light { vec3 direction; float power; } light;
layout(push_constant) uniform Draw { vec4 tint; } draw;
layout(location = 0) in vec2 uv;
layout(location = 1) in mediump vec3 normal;
layout(location = 0) out vec4 colour;
void main() {
    vec4 base = texture(sampler2D(albedo, bilinear), uv) * draw.tint;
    if (base.a < 0.5) discard;
    colour = vec4(base.rgb * max(dot(normal, light.direction), 0.0) * light.power, 1.0);
}";

#[test]
fn control_flow_keeps_its_form() {
    insta::assert_snapshot!(for_vulkan(CONTROL_FLOW, Stage::Compute));
}

#[test]
fn a_load_stays_before_the_store_that_would_change_it() {
    let source = "\
layout(binding = 0) buffer Data { int a; int b; uint turns; };
void main() {
    int x = a, y = b;
    while (atomicAdd(turns, 1u) < 9u) { int old = x; x = y; y = old; }
    a = y--;
    b = x + y;
}";
    insta::assert_snapshot!(for_vulkan(source, Stage::Compute));
}

#[test]
fn specialization_stays_open_in_vulkan() {
    let source = "\
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int TAPS = 4;
layout(binding = 0) buffer Data { float values[]; };
void halve(inout float taps[TAPS]) { for (int i = 0; i < TAPS; i++) taps[i] *= 0.5; }
void main() {
    float taps[TAPS];
    taps[0] = values[gl_WorkGroupSize.x];
    halve(taps);
    values[TAPS * 2] = taps[0];
}";
    insta::assert_snapshot!(for_vulkan(source, Stage::Compute));
}

#[test]
fn one_shader_for_each_generation_of_opengl() {
    let words = compiled(TEXTURED, Stage::Fragment);
    let desktop = |version| Options { version: Some(version), separate_sets: true, ..Options::default() };
    let texts =
        [desktop(450), desktop(120), essl(300), essl(100)].map(|options| translated(&words, &options).unwrap().text);
    insta::assert_snapshot!(format!("{TEXTURED}\n----\n{}", texts.join("----\n")));
}

#[test]
fn the_caller_sets_bindings_and_learns_them() {
    let (from, to) = (Slot { set: 1, binding: 0 }, Slot { set: 3, binding: 7 });
    let options = Options { bindings: vec![(from, to)], ..vulkan() };
    let translation = translated(&compiled(TEXTURED, Stage::Fragment), &options).unwrap();
    assert!(translation.text.contains("layout(set = 3, binding = 7) uniform texture2D albedo;"));
    let albedo = translation.bindings.iter().find(|binding| binding.name == "albedo").unwrap();
    assert_eq!((albedo.source, albedo.target), (Some(from), Some(to)));
}

#[test]
fn what_a_version_lacks_is_refused_by_name() {
    let refusal = translated(&compiled(CONTROL_FLOW, Stage::Compute), &essl(300)).unwrap_err().to_string();
    assert_eq!(refusal, "ESSL 300 for OpenGL cannot express storage buffers");
}

#[test]
fn only_the_words_of_the_language_are_renamed() {
    let source = "layout(binding = 0) uniform U { float x; } u;
        void main() { gl_Position = vec4(u.x); }";
    let mut module = Module::read(&compiled(source, Stage::Vertex)).unwrap();
    let block = module.global_variables().into_iter().find(|it| it.is_resource()).unwrap().id;
    for (name, is_kept) in
        [("shadowBuffer", true), ("textureCount", true), ("shadow2DLod", false), ("sample", false), ("mix", false)]
    {
        module.set_name(block, name);
        assert_eq!(translate(module.clone(), 0, &essl(100)).unwrap().renames.is_empty(), is_kept, "{name}");
    }
}

#[test]
fn a_name_stays_a_name() {
    for name in ["x; void evil() {", "*/ gl_Position", "float", "\n#define a b", "a__b", "gl_Position", "ünï"] {
        let mut module = Module::read(&compiled(CONTROL_FLOW, Stage::Compute)).unwrap();
        let named: Vec<_> = module.ids().filter(|&id| module.name(id).is_some()).collect();
        named.into_iter().for_each(|id| module.set_name(id, name));
        let text = translate(module, 0, &vulkan()).unwrap().text;
        assert_eq!((text.matches('#').count(), text.contains("evil()")), (1, false), "{text}");
        glsl::compile(&text, Stage::Compute, DebugInfo::Names, Version::V1_3);
    }
}

#[test]
fn an_array_of_a_specialized_length_starts_at_zero_by_a_loop() {
    let source = "#extension GL_EXT_null_initializer : require\nlayout(constant_id = 0) const int count = 2;
        layout(binding = 0) buffer B { int x; };\nvoid main() { int list[count] = {}; x = list[x]; }";
    let shown = for_vulkan(source, Stage::Compute);
    assert!(shown.contains("for (int _0 = 0; _0 < int(count); _0++) list[_0] = 0;"), "{shown}");
}

#[test]
fn a_constant_index_stays_within_its_array() {
    let mut module = Module::read(&compiled("float list[3]; void main() { list[2] = 1.0; }", Stage::Compute)).unwrap();
    let chain = module.code().find(|&id| module.chain(id).is_some()).unwrap();
    let beyond = module.word(3);
    module.set_operand(chain, 1, beyond);
    let text = translate(module, 0, &vulkan()).unwrap().text;
    assert!(text.contains("list[0] = 1.0;"), "{text}");
}

#[test]
fn nested_varyings_come_apart_where_there_are_no_blocks() {
    let source = "\
struct Tone { vec4 warm; vec4 cold[2]; };
struct Light { float power; Tone tone; };
layout(location = 0) in Light light;
layout(location = 0) out vec4 colour;
void main() { Tone tone = light.tone; colour = tone.warm * light.power + light.tone.cold[1]; }";
    let text = translated(&compiled(source, Stage::Fragment), &essl(300)).unwrap().text;
    insta::assert_snapshot!(format!("{source}\n----\n{text}"));
}

#[test]
fn a_long_array_is_zeroed_by_a_loop() {
    let source = "\
#extension GL_EXT_null_initializer : require
layout(binding = 0) buffer Data { int place; float value; };
shared float grid[64][2];
void main() { float zero[64][2] = {}; grid = zero; barrier(); value = grid[place][1]; }";
    let texts = for_vulkan(source, Stage::Compute);
    assert!(texts.contains("grid[_0][_00] = 0.0;"), "{texts}");
}

#[test]
fn a_combination_that_is_not_uniform_marks_its_index() {
    let source = "\
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D maps[];
layout(binding = 1) uniform sampler bilinear;
layout(location = 0) flat in int which;
layout(location = 0) out vec4 colour;
void main() { colour = texture(nonuniformEXT(sampler2D(maps[which], bilinear)), vec2(0.5)); }";
    let text = translated(&compiled(source, Stage::Fragment), &vulkan()).unwrap().text;
    assert!(text.contains("maps[nonuniformEXT(which)]"), "{text}");
}

#[test]
fn a_parameter_has_its_name_when_only_its_copy_is_named() {
    let source = "#version 460
layout(binding = 0) buffer Data { int values[]; };
int pick(ivec4 payload, int offset) { return payload[offset >> 5]; }
void main() { values[0] = pick(ivec4(values[1]), values[2]); }";
    let words = glsl::compile(source, Stage::Compute, DebugInfo::Lines, Version::V1_3);
    let text = translated(&words, &vulkan()).unwrap().text;
    assert!(text.contains("int pick(ivec4 payload, int offset) {\n    return payload[offset >> 5];"), "{text}");
}

#[test]
fn a_variable_index_into_resources_needs_a_version_that_has_it() {
    let shader = |array: &str, element: &str| {
        let index = "layout(location = 0) flat in int which; layout(location = 0) out vec4 colour;";
        compiled(
            &format!("{index} layout(binding = 0) {array}; void main() {{ colour = {element}; }}"),
            Stage::Fragment,
        )
    };
    let samplers = shader("uniform sampler2D maps[2]", "texture(maps[which], vec2(0))");
    assert!(translated(&samplers, &essl(310)).unwrap().text.contains("#extension GL_EXT_gpu_shader5"));
    let refusal = |words, version| translated(words, &essl(version)).unwrap_err().to_string();
    assert!(refusal(&samplers, 300).ends_with("cannot express a variable index into an array of resources"));
    let buffers = shader("buffer Tint { vec4 value; } tints[2]", "tints[which].value");
    assert!(refusal(&buffers, 320).ends_with("cannot express a variable index into an array of storage buffers"));
}

#[test]
fn a_shadow_map_that_is_also_measured_stays_one_uniform() {
    let source = "layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform samplerShadow test;
        layout(location = 0) out float lit;
        void main() {
            vec2 size = vec2(textureSize(sampler2DShadow(map, test), 0));
            lit = texture(sampler2DShadow(map, test), vec3(1.0 / size, 0.5));
        }";
    let text = translated(&compiled(source, Stage::Fragment), &Options::default()).unwrap().text;
    assert_eq!((text.matches("uniform ").count(), text.matches("uniform sampler2DShadow").count()), (1, 1), "{text}");
}

#[test]
fn constants_of_two_types_share_one_macro() {
    let source = "layout(constant_id = 0) const int WIDTH = 8; layout(local_size_x_id = 0) in;
        layout(binding = 0) buffer Data { int signed_width; uint width; };
        void main() { signed_width = WIDTH; width = gl_WorkGroupSize.x; }";
    let text = translated(&compiled(source, Stage::Compute), &essl(310)).unwrap().text;
    assert_eq!(text.matches("#define CONSTANT_ID_0").count(), 1, "{text}");
    assert!(text.contains(" = uint(CONSTANT_ID_0);") || text.contains(" = int(CONSTANT_ID_0);"), "{text}");
}
