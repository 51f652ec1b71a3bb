use shadewright_glsl::{BindingShift, RelaxedRules, ResourceKind, Stage};

use crate::*;

#[test]
fn the_files_of_a_stage_make_one_module() {
    let files = [
        ("a.comp", "#version 450\nshared int n; int twice(int);\nvoid main() { n = twice(n); }"),
        ("b.comp", "#version 450\nshared int n;\nint twice(int i) { return i + n; }"),
    ];
    let listings = listings(&files, &Options::default());
    assert_eq!((listings.len(), listings[0].matches("OpVariable %_ptr_Workgroup").count()), (1, 1));
}

#[test]
fn stages_must_agree_on_their_interface() {
    let files = [
        ("a.vert", "#version 450\nlayout(location = 0) out vec2 v;\nvoid main() {}"),
        ("a.frag", "#version 450\nlayout(location = 0) in vec3 v;\nvoid main() {}"),
    ];
    assert_has(&errors_of(&compile(&files, &Options::default()))[0], &["`v` has another type in the vertex stage"]);
}

#[test]
fn automatic_bindings_go_to_live_resources_and_avoid_stated_ones() {
    let text = "#version 450\nuniform sampler2D dead, live; layout(binding = 0) uniform sampler2D stated; out vec4 c;
        vec4 uncalled() { return texture(dead, vec2(0)); }
        void main() { c = texture(live, vec2(0)) + texture(stated, vec2(0)); }";
    let shift = BindingShift { kind: ResourceKind::CombinedSampler, stage: None, set: None, by: 10 };
    let options =
        Options { auto_bindings: true, auto_locations: true, binding_shifts: vec![shift], ..Options::default() };
    assert_has(&listing("a.frag", text, &options), &["%stated Binding 10", "%live Binding 11"]);
}

#[test]
fn automatic_locations_avoid_stated_ones_and_match_by_name() {
    let files = [
        ("a.vert", "#version 450\nlayout(location = 0) out mat2 m; out vec4 a, b;\nvoid main() {}"),
        ("a.frag", "#version 450\nin vec4 b, a;\nvoid main() {}"),
    ];
    for listing in listings(&files, &Options { auto_locations: true, ..Options::default() }) {
        assert_has(&listing, &["%a Location 2", "%b Location 3"]);
    }
}

#[test]
fn relaxed_rules_give_all_stages_one_default_block() {
    let files = [
        ("a.vert", "#version 450\nuniform vec4 a;\nvoid main() { gl_Position = a; }"),
        ("a.frag", "#version 450\nuniform float b[2]; uniform vec4 a;\nvoid main() { gl_FragDepth = b[1] + a.x; }"),
    ];
    let options = Options { relaxed_rules: Some(RelaxedRules::default()), auto_bindings: true, ..Options::default() };
    for listing in listings(&files, &options) {
        assert_has(&listing, &["%gl_DefaultUniformBlock 0 \"a\"", "%gl_DefaultUniformBlock 1 \"b\""]);
    }
}

#[test]
fn the_entry_point_can_be_renamed() {
    let options =
        Options { entry_point: Some("outer".into()), source_entry_point: Some("inner".into()), ..Options::default() };
    assert_has(&listing("a.vert", "#version 450\nvoid inner() {}", &options), &["Vertex %inner \"outer\""]);
}

fn automatic() -> Options {
    Options { auto_bindings: true, auto_locations: true, ..Options::default() }
}

#[test]
fn an_automatic_location_is_free_in_both_stages() {
    let files = [
        ("a.vert", "#version 450\nout Placed { layout(location = 0) vec4 m; }; out vec4 a, b;\nvoid main() {}"),
        ("a.frag", "#version 450\nlayout(location = 2) in vec4 other; in vec4 a, b;\nvoid main() {}"),
    ];
    for listing in listings(&files, &automatic()) {
        assert_has(&listing, &["%a Location 1", "%b Location 3"]);
    }
}

#[test]
fn outputs_count_from_zero_when_the_next_stage_states_its_locations() {
    let files = [
        ("a.vert", "#version 450\nout vec4 a;\nvoid main() {}"),
        ("a.frag", "#version 450\nlayout(location = 0) in vec4 renamed;\nvoid main() {}"),
    ];
    assert_has(&listings(&files, &automatic())[0], &["%a Location 0"]);
}

#[test]
fn a_loose_uniform_avoids_stated_locations() {
    let text = "#version 450\nlayout(location = 1) uniform vec4 stated; uniform float a[2], b;\nvoid main() {}";
    let options = Options { client: Client::OpenGl, ..automatic() };
    assert_has(&listing("a.vert", text, &options), &["%a Location 2", "%b Location 4"]);
}

#[test]
fn a_stage_with_its_own_shift_has_its_own_bindings() {
    let text = "#version 450\nuniform sampler2D s; out vec4 c;\nvoid main() { c = textureLod(s, vec2(0), 0); }";
    let shift = BindingShift { kind: ResourceKind::CombinedSampler, stage: Some(Stage::Fragment), set: None, by: 10 };
    let options = Options { binding_shifts: vec![shift], ..automatic() };
    let listings = listings(&[("a.vert", text), ("a.frag", text)], &options);
    assert_has(&listings[0], &["%s Binding 0"]);
    assert_has(&listings[1], &["%s Binding 10"]);
}

const LIGHTS: &str = "#version 450
    struct Light { sampler2D maps[2]; float gain; };
    uniform Light lights[2]; out vec4 c; flat in int i; uniform atomic_uint n;
    vec4 second(Light it) { return texture(it.maps[1], vec2(it.gain)); }
    vec4 both(Light all[2]) { return second(all[0]) + second(all[1]); }\n";

#[test]
fn relaxed_rules_take_samplers_out_of_structures() {
    let text =
        format!("{LIGHTS} void main() {{ c = texture(lights[0].maps[1], vec2(lights[i].gain)) + second(lights[1]); }}");
    let options = Options { relaxed_rules: Some(RelaxedRules::default()), ..automatic() };
    assert_has(
        &listing("a.frag", &text, &options),
        &[
            "%lights_0__maps_1_ Binding 0",
            "%lights_1__maps_1_ Binding 2",
            "\"lights[1].maps[0]\"",
            "1 Offset 32",
            "%lights_1__maps_0_ %lights_1__maps_1_\n",
        ],
    );
    let text = format!("{LIGHTS} void main() {{ c = both(lights) * atomicCounter(n); }}");
    assert_has(&listing("a.frag", &text, &options), &["%all_1__maps_0_ %all_1__maps_1_\n"]);
}

#[test]
fn a_sampler_in_a_structure_needs_constant_indices() {
    let options = Options { relaxed_rules: Some(RelaxedRules::default()), ..automatic() };
    for value in ["texture(lights[i].maps[0], vec2(0))", "second(lights[i])", "texture((i, lights[0].maps)[0], c.xy)"] {
        let text = format!("{LIGHTS} void main() {{ c = {value}; }}");
        assert_has(&errors_of(&compile(&[("a.frag", &text)], &options))[0], &["6: ", "constant indices"]);
    }
}

#[test]
fn a_sampler_that_is_dropped_takes_no_binding() {
    let text = "#version 450\nuniform sampler s; uniform texture2D t; out vec4 c;
        void main() { c = texture(sampler2D(t, s), vec2(0)); }";
    assert_has(&listing("a.frag", text, &Options { combine_samplers: true, ..automatic() }), &["%t Binding 0"]);
}

#[test]
fn a_large_default_block_has_the_members_of_both_stages_in_order() {
    let stage = |range: std::ops::Range<u32>| {
        let uniforms: String = range.rev().map(|number| format!("uniform float u{number};")).collect();
        format!("#version 450\n{uniforms} out float f; void main() {{ f = u60; }}")
    };
    let options = Options { relaxed_rules: Some(RelaxedRules::default()), ..automatic() };
    for listing in listings(&[("a.vert", &stage(0..70)), ("a.frag", &stage(50..120))], &options) {
        assert_has(&listing, &["Block 9 \"u60\"", "Block 119 \"u70\"", " 9\n"]);
    }
}

#[test]
fn relaxed_rules_ignore_the_location_of_a_sampler() {
    let text = "#version 450\nlayout(location = 3) uniform sampler2D s;\nvoid main() {}";
    let options = Options { relaxed_rules: Some(RelaxedRules::default()), ..Options::default() };
    assert!(!listing("a.frag", text, &options).contains("Location"));
}

#[test]
fn trimming_keeps_only_the_varyings_that_are_read() {
    let files = [
        ("a.vert", "#version 450\nflat out int a; out vec4 b, c;\nvoid main() { a = 1; b = c = vec4(a); }"),
        ("a.frag", "#version 450\nflat in int a; in vec4 b;\nvoid main() { gl_FragDepth = b.x; }"),
    ];
    for listing in listings(&files, &Options { trim_interfaces: true, ..automatic() }) {
        assert_eq!((listing.matches("Location").count(), listing.contains("%b Location 1")), (1, true), "{listing}");
    }
}

#[test]
fn what_vulkan_lacks_is_an_error_unless_it_is_asked_for() {
    for (declaration, expected) in [
        ("layout(binding = 0) uniform sampler2DRect s[2];", "2: Vulkan has no rectangle images"),
        ("layout(binding = 0) uniform B { int x; } b[2][3];", "2: Vulkan has no arrays of arrays of descriptors"),
        (
            "struct S { sampler2D t; }; layout(binding = 0) uniform S s;",
            "2: Vulkan has no structures with opaque members",
        ),
        ("#pragma use_vulkan_memory_model", "needs SPIR-V 1.3"),
    ] {
        let text = format!("#version 450\n{declaration}\nvoid main() {{}}");
        let errors = errors_of(&compile(&[("a.frag", &text)], &Options::default()));
        assert!(errors.len() == 1 && errors[0].contains(expected), "{errors:?}");
        let lenient = Options { beyond_vulkan: true, ..Options::default() };
        assert_eq!(shadewright_glsl::compile(&inputs(&[("a.frag", &text)]), &lenient, &mut include).modules.len(), 1);
    }
}

#[test]
fn a_call_must_suit_the_modes_of_an_entry_point_that_reaches_it() {
    let mesh = |main: &str| {
        let text = "#version 460\n#extension GL_EXT_mesh_shader : require\n\
            void few() { SetMeshOutputsEXT(2, 3); }\nvoid many() { SetMeshOutputsEXT(3, 3); }\n\
            layout(triangles, max_vertices = 2, max_primitives = 3) out;\nvoid main() { CALL(); }";
        errors_of(&compile(&[("a.mesh", &text.replace("CALL", main))], &recent()))
    };
    assert_eq!(mesh("few"), [""; 0]);
    assert_eq!(mesh("many"), ["4: this asks for more than `max_vertices` or `max_primitives`"]);
    let ray = "#version 460\n#extension GL_EXT_ray_tracing : require\n#extension GL_EXT_maximal_reconvergence : require\n\
        layout(location = 0) callableDataEXT float x;\nvoid main() [[maximally_reconverges]] { executeCallableEXT(0, 0); }";
    assert!(errors_of(&compile(&[("a.rgen", ray)], &recent()))[0].starts_with("5: this may regroup"));
}

#[test]
fn opengl_uniforms_that_state_a_binding_get_their_locations_first() {
    let text = "#version 450
        uniform sampler2D free;
        uniform float loose;
        layout(binding = 3) uniform sampler2D bound;
        void main() { gl_Position = texture(free, vec2(loose)) + texture(bound, vec2(0)); }";
    let options = Options { client: Client::OpenGl, auto_locations: true, auto_bindings: true, ..Options::default() };
    insta::assert_snapshot!(lines_with(&listing("a.vert", text, &options), &["Location"]), @r"
    OpDecorate %free Location 1
    OpDecorate %loose Location 2
    OpDecorate %bound Location 0
    ");
}
