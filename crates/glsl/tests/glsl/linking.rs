use shadewright_glsl::{BindingShift, RelaxedRules, ResourceKind};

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
