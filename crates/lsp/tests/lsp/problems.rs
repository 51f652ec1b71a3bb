//! Diagnostics, their fixes, and files that come without settings.

use crate::{Scene, fragment, scene};

fn listed(scene: &Scene, path: &str) -> String {
    let problems = scene.workspace.problems(path);
    let lines =
        problems.iter().map(|it| format!("{}: {}", it.range.start.line + 1, it.message.lines().next().unwrap()));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn the_first_fix_puts_each_of_these_right() {
    for (path, text) in [
        ("a.frag", fragment("layout(location = 0) out vec4 colour;", "color = vec4(1);")),
        ("a.frag", fragment("#define SET color = vec4(1)\nlayout(location = 0) out vec4 colour;", "SET;")),
        ("a.frag", fragment("", "lerp(0.0, 1.0, 0.5);")),
        ("a.frag", fragment("", "discard")),
        ("a.frag", fragment("", "subgroupAdd(1.0);")),
        ("a.frag", fragment("", "  int unused;")),
        ("a.wgsl", "const A = 1h;".to_owned()),
        ("a.wesl", "import package::b;\nconst A = 1h;".to_owned()),
        ("a.wgsl", "alias A = arary<f32, 2>;".to_owned()),
        ("a.wgsl", "alias A = float3;".to_owned()),
        ("a.wgsl", "const A = 1\nconst B = 2;".to_owned()),
    ] {
        let mut scene = scene(&[(path, &text)]);
        let edit = scene.workspace.problems(path)[0].fixes.first().unwrap_or_else(|| panic!("{text}")).edit.clone();
        scene.apply(&[edit]);
        assert_eq!(listed(&scene, path), "", "{}", scene.text(path));
    }
}

#[test]
fn an_edit_to_an_include_reaches_the_shaders_that_use_it() {
    let shader = fragment("float gain;\n#include \"a.glsl\"", "f();");
    let mut scene = scene(&[("m.frag", &shader), ("a.glsl", "float f() { return gain; }"), ("other.wgsl", "")]);
    assert_eq!(["m.frag", "a.glsl", "other.wgsl"].map(|path| listed(&scene, path)), ["", "", ""]);
    assert_eq!(scene.workspace.set_text("a.glsl", "\nfloat f() { return loss; }"), ["a.glsl", "m.frag"]);
    assert_eq!(listed(&scene, "a.glsl"), "2: there is no variable named `loss`");
    assert_eq!(listed(&scene, "m.frag"), "3: a.glsl:2: there is no variable named `loss`");
}

#[test]
fn a_lone_file_needs_no_settings() {
    for text in [
        "#version 450\nlayout(local_size_x = 8) in;\nvoid main() { barrier(); }",
        "float16_t halve(float16_t x) { return x * 0.5hf; }",
        "vec2 place() { return gl_FragCoord.xy; }",
        "#version 330 core\nin vec3 p;\nuniform mat4 m;\nvoid main() { gl_Position = m * vec4(p, 1); }",
        "varying vec2 uv;\nvoid main() { gl_FragColor = uv.xyxy; }",
    ] {
        assert_eq!(listed(&scene(&[("lone.glsl", text)]), "lone.glsl"), "", "{text}");
    }
}

#[test]
fn a_syntax_error_in_wgsl_does_not_hide_the_errors_of_other_functions() {
    let scene = scene(&[("a.wgsl", "fn f() -> i32 { return true; }\nconst C = 1;\nfn g() { let a = ; _ = a.x; }")]);
    assert_eq!(
        listed(&scene, "a.wgsl"),
        "3: expected an expression, found `;`\n1: the returned value must be `i32`, not `bool`"
    );
}
