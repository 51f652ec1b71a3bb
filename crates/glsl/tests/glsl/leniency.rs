//! What glslang lets pass against the specification: a warning from us, and silence when we stand in for glslang.

use crate::*;

/// The warnings, once it is known that the shader compiles, and that the stand-in says nothing.
fn warnings(name: &str, text: &str, client: Client) -> String {
    let options = Options { client, ..recent() };
    let stand_in = compile(&[(name, text)], &Options { beyond_vulkan: true, ..options.clone() });
    assert_eq!(messages(&stand_in), "", "{text}");
    let output = compile(&[(name, text)], &options);
    assert_eq!(output.modules.len(), usize::from(client != Client::None), "{}", messages(&output));
    messages(&output)
}

#[test]
fn stray_qualifiers_are_ignored() {
    let text = "#version 450
layout(binding = 0) uniform mediump Settings { layout(set = 1) float gain; };
layout(set = 1) buffer;
layout(binding = 1, location = 3) uniform sampler2D map;
layout(location = 0) in Surface { readonly vec4 tint; int kind; };
layout(location = 1, depth_greater) out float gl_FragDepth;
flat float count;
flat float half_of(float x) { volatile float y = x; return y / 2.0; }
void main() { count = half_of(gain); gl_FragDepth = count * tint.x + kind + texture(map, tint.xy).x; }";
    insta::assert_snapshot!(warnings("a.frag", text, Client::Vulkan), @r"
    a.frag:2:37: warning: a precision on a block is ignored; give it to the members
    a.frag:2:70: warning: `set` means nothing here, and is ignored
    a.frag:3:1: warning: `set` means nothing here, and is ignored
    a.frag:4:53: warning: for Vulkan a uniform has no location, so this one is ignored
    a.frag:5:49: warning: memory qualifiers are not for inputs and outputs
    a.frag:5:59: warning: an integer or double here should be `flat`
    a.frag:6:47: warning: a built-in variable has no location, so this one is ignored
    a.frag:7:12: warning: an interpolation qualifier is ignored, except on inputs and outputs
    a.frag:8:12: warning: a function's result should only have a precision qualifier
    a.frag:8:46: warning: memory qualifiers are not for local variables
    ");
}

#[test]
fn access_against_a_memory_qualifier_is_accepted_where_glslang_does_not_look() {
    let text = with_extensions(
        "EXT_buffer_reference",
        "layout(buffer_reference) readonly buffer Tally { uint total; } spare;
layout(buffer_reference) buffer Undefined;
layout(push_constant) uniform Push { Tally tally; Undefined other; };
layout(binding = 1) writeonly buffer Out { uint first, second; };
restrict Tally chosen() { return tally; }
void main() { chosen().total = max(first, 1u); }",
    );
    insta::assert_snapshot!(warnings("a.comp", &text, Client::Vulkan), @r"
    a.comp:3:64: warning: an instance name makes a buffer too, here at binding 0
    a.comp:7:16: warning: a function's result should only have a precision qualifier
    a.comp:8:30: warning: this is `readonly`, so it should not be assigned to
    a.comp:8:36: warning: this is `writeonly`, so it should not be read
    ");
    let output = compile(&[("a.comp", &text.replace("max(first, 1u)", "first + 1u"))], &recent());
    assert_eq!(errors_of(&output), ["8: this is `writeonly`, so it cannot be read"]);
}

#[test]
fn a_narrow_type_needs_no_arithmetic_for_results_and_compound_assignments() {
    let text = with_extensions(
        "EXT_shader_16bit_storage",
        "layout(binding = 0) buffer Data { uint16_t a, b; };\nuint16_t first() { return a; }\nvoid main() { b ^= first(); }",
    );
    insta::assert_snapshot!(warnings("a.comp", &text, Client::Vulkan), @r"
    a.comp:4:10: warning: computing with 16-bit integers is not available in GLSL 460
    a.comp:5:17: warning: computing with 16-bit integers is not available in GLSL 460
    ");
}

#[test]
fn built_in_blocks_may_be_misdeclared_and_their_distances_copied() {
    let text = "#version 450
layout(lines) in;
layout(points, max_vertices = 1) out;
in gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position.x = gl_in[1].gl_ClipDistance[2]; gl_ClipDistance = gl_in[0].gl_ClipDistance; EmitVertex(); }";
    insta::assert_snapshot!(warnings("a.geom", text, Client::Vulkan), @r"
    a.geom:4:4: warning: to redeclare the inputs, end this block with `gl_in[]`
    a.geom:5:76: warning: redeclare this array with a length before it is used as a whole
    ");
    let located = "#version 450\nlayout(location = 0) out gl_PerVertex { vec4 gl_Position; };
layout(location = 0) out float depth;\nvoid main() { depth = gl_Position.z = 1.0; }";
    insta::assert_snapshot!(warnings("a.vert", located, Client::Vulkan), @"a.vert:2:26: warning: a built-in variable has no location, so this one is ignored");
}

#[test]
fn some_built_ins_need_no_extension() {
    let desktop = "#version 450\nlayout(location = 0) out uint o;\nvoid main() { o = uint(doubleBitsToInt64(o)); }";
    let embedded = "#version 310 es\nshared int n;\nvoid main() { n = subgroupMax(n) * gl_ScopeSubgroup; }";
    insta::assert_snapshot!(warnings("a.frag", desktop, Client::Vulkan) + &warnings("a.comp", embedded, Client::Vulkan), @r"
    a.frag:3:24: warning: `doubleBitsToInt64` is not available in GLSL 450
    a.comp:3:19: warning: `subgroupMax` is not available in ESSL 310
    a.comp:3:36: warning: `gl_ScopeSubgroup` is not available in ESSL 310
    ");
}

#[test]
fn code_for_other_stages_may_be_there_until_it_is_used() {
    let compute = "#version 450\nlayout(binding = 0) uniform sampler2D map;
float level() { return textureQueryLod(map, vec2(0)).y; }\nvoid main() {}";
    let miss = with_extensions("EXT_ray_tracing", "layout(location = 0) out vec4 colour;\nvoid main() {}");
    insta::assert_snapshot!(warnings("a.comp", compute, Client::Vulkan) + &warnings("a.rmiss", &miss, Client::Vulkan), @r"
    a.comp:3:24: warning: a derivative outside a fragment shader is not available in GLSL 450
    a.rmiss:3:31: warning: ray tracing shaders have no outputs
    ");
    let errors =
        [("a.comp", compute.replace("{}", "{ level(); }")), ("a.rmiss", miss.replace("{}", "{ colour.x = 1.0; }"))]
            .map(|(name, text)| errors_of(&compile(&[(name, &text)], &recent())));
    assert_eq!(
        errors.concat(),
        [
            "3: a level of detail without a `derivative_group` layout cannot be expressed in SPIR-V",
            "3: Vulkan has no outputs in ray tracing shaders"
        ]
    );
}

#[test]
fn shaders_for_plain_opengl_have_leniencies_of_their_own() {
    let desktop = "#version 330\nstruct Map { sampler2D image; };\nuniform Map map;\nhighp in float x;
Map chosen() { return map; }\nvoid main() {}";
    let embedded = "#version 310 es\nlayout(std140) uniform Block { layout(offset = 32) int n; };\nvoid main() {}";
    insta::assert_snapshot!(warnings("a.frag", desktop, Client::None) + &warnings("a.vert", embedded, Client::None), @r"
    a.frag:4:1: warning: this order of qualifiers is not available in GLSL 330
    a.frag:5:5: warning: a function should not return a structure with an opaque member
    a.vert:2:56: warning: an offset on a block member is not available in ESSL 310
    ");
}

#[test]
fn text_that_was_written_for_other_compilers_is_read() {
    let text = "#version 450\n#if 0\nconst char *all = \"*/*\";\n#endif\n#include \"open.h\"
#define FAR 1.#INF\n#endif\nlayout(location = 0) out float far;\nvoid main() { far = -FAR; }";
    insta::assert_snapshot!(warnings("a.frag", text, Client::Vulkan), @r"
    open.h:1:1: warning: this conditional should end in its own file
    a.frag:9:22: warning: `1.#INF` is not GLSL; write `1.0 / 0.0`
    ");
    assert_has(&listing("a.frag", text, &recent()), &["OpConstant %float -0x1p+128"]);
    // The included conditional can also leave out the includer's lines.
    let skipped = "#version 450\n#define HOST\n#include \"open.h\"\nnot glsl\n#endif\nvoid main() {}";
    assert_eq!(errors_of(&compile(&[("a.frag", skipped)], &recent())), [""; 0]);
}

#[test]
fn what_vulkan_lacks_is_an_error_or_marks_the_module() {
    let mut all = String::new();
    for (name, extensions, text) in [
        ("a.frag", "", "layout(pixel_center_integer) in vec4 gl_FragCoord; void main() {}"),
        ("a.frag", "", "layout(binding = 0) uniform sampler2D maps[2][2]; void main() {}"),
        ("a.rchit", "EXT_ray_tracing", "hitAttributeEXT vec2 a; hitAttributeEXT vec2 b; void main() { a + b; }"),
        ("a.task", "EXT_mesh_shader EXT_split_barrier", "void main() { controlBarrierArrive(); }"),
    ] {
        let inputs = inputs(&[(name, &with_extensions(extensions, text))]);
        all += &messages(&shadewright_glsl::compile(&inputs, &recent(), &mut include));
        let output = shadewright_glsl::compile(&inputs, &Options { beyond_vulkan: true, ..recent() }, &mut include);
        assert!(output.modules[0].is_beyond_vulkan, "{text}");
        all += &messages(&output);
    }
    insta::assert_snapshot!(all, @r"
    a.frag:2:38: error: Vulkan has no `pixel_center_integer`
    a.frag:2:39: error: Vulkan has no arrays of arrays of descriptors
    a.frag:2:39: warning: Vulkan has no arrays of arrays of descriptors
    a.rchit:3:46: error: a shader for Vulkan can use only one `hitAttributeEXT` variable
    a.task:4:15: error: Vulkan has split barriers only in compute shaders
    ");
}
