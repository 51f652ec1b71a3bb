//! Hover, completion, signature help and the outline.

use insta::assert_snapshot;

use crate::{end_of, fragment, scene};

fn hover(path: &str, text: &str) -> String {
    let scene = scene(&[(path, text)]);
    scene.workspace.hover(path, scene.at).map_or("nothing".into(), |hover| hover.markdown)
}

/// The first few labels.
fn completions(files: &[(&str, &str)], count: usize) -> String {
    let scene = scene(files);
    let labels = scene.workspace.completions(&scene.path, scene.at).into_iter().map(|it| it.label);
    labels.take(count).collect::<Vec<_>>().join(" ")
}

const BLOCK: &str = "// The *sun*.\nlayout(binding = 2) uniform Light { vec3 way; float gain; mat3 turn; } light;";

#[test]
fn hover_shows_types_values_offsets_and_signatures() {
    let glsl = [
        fragment("const vec2 HALF = vec2(1, 3) / 2.0;", "HA‸LF;"),
        fragment(BLOCK, "li‸ght.gain;"),
        fragment(BLOCK, "light.ga‸in;"),
        fragment(BLOCK, "light.way.z‸x;"),
        fragment("", "smooth‸step(0.0, 1.0, vec2(0));"),
        fragment("#define TWICE(x) ((x) + (x))", "TW‸ICE(1);"),
        fragment("", "gl_Frag‸Coord;"),
        fragment("", "float x; // x‸"),
    ];
    let wgsl = [
        "const A = 1u << 4; const B = vec2(A‸, 2) * 2;",
        "struct S { a: f32, b: vec3f } @group(0) @binding(1) var<storage, read_write> s‸: S;",
        "fn f(p: ptr<function, vec3f>) { let q‸ = p.xy * 2; }",
        "const A = cro‸ss(vec3f(), vec3f());",
    ];
    let all = glsl.iter().map(|text| hover("a.frag", text)).chain(wgsl.map(|text| hover("a.wgsl", text)));
    assert_snapshot!(all.collect::<Vec<_>>().join("\n\n----\n\n"));
}

#[test]
fn members_are_completed_in_half_typed_code() {
    for statement in
        ["light.‸", "light.g‸", "float x = max(light.‸", "if (light.‸) {}", "light.‸\nreturn;", "f(1, light.‸"]
    {
        assert_eq!(completions(&[("a.frag", &fragment(BLOCK, statement))], 9), "way gain turn", "{statement}");
    }
    for statement in ["s.‸", "let x = max(s.‸", "if s.‸", "s.‸\nlet y = 1;", "for (var i = 0; i < s.‸"] {
        let text = format!("struct S {{ a: f32, b: vec2f }}\nfn f(s: S) {{\n{statement}\n}}");
        assert_eq!(completions(&[("a.wgsl", &text)], 9), "a b", "{statement}");
    }
    assert_eq!(completions(&[("a.wgsl", "fn f() { modf(1.5).‸")], 9), "fract whole");
    assert_eq!(completions(&[("a.frag", &fragment("float a[2];", "a.‸"))], 9), "length");
}

#[test]
fn swizzles_suit_the_vector_and_the_letters_so_far() {
    assert_eq!(completions(&[("a.frag", &fragment("", "normalize(vec2(1)).‸"))], 20), "x y xy r g rg s t st");
    assert_eq!(completions(&[("a.wgsl", "const A = vec2f().yx‸;")], 20), "x y xy yx yxx yxy r g rg");
    assert_eq!(completions(&[("a.frag", &fragment("", "float x = 1.‸"))], 20), "");
}

#[test]
fn names_in_scope_come_first_and_innermost_first() {
    let text = "#version 450\nfloat g;\nvoid f(int p) { { int gone; } int a; for (int i;;) { ‸ } int later; }";
    assert_eq!(completions(&[("a.frag", text)], 5), "i a p f g");
    assert_eq!(
        completions(&[("a.wgsl", "const G = 1; fn f(p: i32) { { let gone = 1; } let a = 1;\n  ‸")], 4),
        "a p f G"
    );
    assert_eq!(completions(&[("a.wgsl", "// ‸")], 4), "");
}

#[test]
fn built_ins_are_those_of_the_stage_and_its_extensions() {
    let has = |path, text: &str, word| completions(&[(path, text)], usize::MAX).split(' ').any(|it| it == word);
    assert!(has("a.frag", &fragment("", "‸"), "gl_FragCoord") && !has("a.vert", &fragment("", "‸"), "gl_FragCoord"));
    let extension = "#extension GL_KHR_shader_subgroup_arithmetic : enable";
    assert!(
        has("a.frag", &fragment(extension, "‸"), "subgroupAdd") && !has("a.frag", &fragment("", "‸"), "subgroupAdd")
    );
    assert!(
        has("a.comp", "#version 450\nlayout(‸", "local_size_x") && has("a.comp", "#extension GL_‸", "GL_EXT_ray_query")
    );
    assert!(has("a.wgsl", "fn f(@builtin(‸", "position") && has("a.wgsl", "@‸", "workgroup_size"));
}

#[test]
fn wesl_completes_imported_names_and_a_modules_items() {
    let maths = ("maths.wesl", "const TAU = 6.28; fn wrap() {} private const SECRET = 1;");
    assert_eq!(completions(&[("a.wesl", "import package::maths::‸"), maths], 9), "TAU wrap");
    assert_eq!(completions(&[("a.wesl", "import package::maths; const A = maths::‸;"), maths], 9), "TAU wrap");
    assert_eq!(completions(&[("a.wesl", "import package::maths::TAU as TURN; const A = ‸"), maths], 2), "A TURN");
}

#[test]
fn signature_help_marks_the_argument_being_typed() {
    let marked = |path, text: &str| {
        let scene = scene(&[(path, text)]);
        let help = scene.workspace.signature_help(path, scene.at).unwrap();
        format!("{} @ {}", help.signatures[0].text, help.signatures[0].parameter(help.argument).unwrap())
    };
    let own = fragment("float f(float a, out vec2 b) { return a; }", "f(max(1.0, 2.0), (‸");
    assert_eq!(marked("a.frag", &own), "float f(float a, out vec2 b) @ out vec2 b");
    let built_in = fragment("layout(binding = 0) uniform samplerCube sky;", "textureLod(sky, vec3(0), ‸");
    assert_eq!(marked("a.frag", &built_in), "gvec4 textureLod(gsamplerCube, vec3 P, float lod) @ float lod");
    assert_eq!(marked("a.frag", &fragment("#define M(a, b) a", "M(1, ‸")), "#define M(a, b) a @ b");
    let structure = "struct S { a: f32, b: array<f32, 2> } const A = S(array<f32, 2>()[0], ‸";
    assert_eq!(marked("a.wgsl", structure), "S(a: f32, b: array<f32, 2>) @ b: array<f32, 2>");
}

#[test]
fn the_outline_has_declarations_and_inactive_lines() {
    let scene =
        scene(&[("a.frag", &fragment(&format!("#ifdef A\nint a;\n#else\n#define B\n#endif\n{BLOCK}"), "int local;"))]);
    let names = scene.workspace.symbols("a.frag").into_iter().map(|it| (it.name, it.children.len()));
    assert_eq!(format!("{:?}", names.collect::<Vec<_>>()), r#"[("B", 0), ("Light", 3), ("light", 0), ("main", 0)]"#);
    let [inactive] = scene.workspace.inactive("a.frag")[..] else { panic!() };
    assert_eq!((inactive.start.line, inactive.end.line, inactive.end.character), (2, 3, 0));
}

#[test]
fn every_prefix_of_a_shader_gets_answers() {
    let macros = "#define A(x) x##1\n#if defined(A)\nstruct S { int é; };\n#endif";
    let glsl = fragment(&format!("{macros}\n{BLOCK}"), "for (int i = 0; i < 2; i++) { texture(light.way[A(0)].x); }");
    let wesl = "import package::{b::c as d, e::*};\n@if(A) struct S { @if(!B) é: array<f32, 2>, }\n\
        @fragment fn f(p: ptr<function, S>) -> f32 { @if(true) { var a = d(p.é[0]); } switch 1 { default { return a; } } }";
    for (path, text) in [("a.frag", &*glsl), ("a.wesl", wesl), ("a.wgsl", wesl)] {
        let mut scene = scene(&[(path, ""), ("b.wesl", "fn c(x: f32) -> f32 { return x; }")]);
        let mut answers = 0;
        for (end, _) in text.char_indices() {
            scene.workspace.set_text(path, &text[..end]);
            let (workspace, at) = (&scene.workspace, end_of(&text[..end]));
            answers +=
                workspace.problems(path).len() + workspace.symbols(path).len() + workspace.definitions(path, at).len();
            answers += usize::from(workspace.hover(path, at).is_some())
                + usize::from(workspace.signature_help(path, at).is_some());
            answers +=
                usize::from(workspace.rename(path, at, "renamed").is_ok()) + workspace.highlights(path, at).len();
        }
        assert!(answers > text.len() / 2, "{path}");
    }
}
