//! Definitions, references and renaming.

use crate::{fragment, scene, shown};

fn definitions(files: &[(&str, &str)]) -> String {
    let scene = scene(files);
    scene.workspace.definitions(&scene.path, scene.at).iter().map(shown).collect::<Vec<_>>().join(" ")
}

/// All the files after renaming to `N`, or the refusal.
fn renamed(files: &[(&str, &str)]) -> String {
    let mut scene = scene(files);
    match scene.workspace.rename(&scene.path, scene.at, "N") {
        Ok(edits) => scene.apply(&edits),
        Err(reason) => return reason,
    }
    files
        .iter()
        .map(|(path, _)| scene.text(path).trim_start_matches("#version 450\n"))
        .collect::<Vec<_>>()
        .join("\n--\n")
}

#[test]
fn a_name_leads_to_the_declaration_that_the_checker_chose() {
    let overloads = "void f(int a) {}\nvoid f(vec2 a) {}";
    assert_eq!(definitions(&[("a.frag", &fragment(overloads, "‸f(1);"))]), "a.frag:2:6");
    assert_eq!(definitions(&[("a.frag", &fragment(overloads, "‸f(vec2(1));"))]), "a.frag:3:6");
    assert_eq!(definitions(&[("a.frag", &fragment("int x;", "{ int x; } x‸;"))]), "a.frag:2:5");
    assert_eq!(
        definitions(&[("a.frag", &fragment("layout(binding = 0) uniform B { int m; };", "m‸;"))]),
        "a.frag:2:37"
    );
    assert_eq!(definitions(&[("a.frag", &fragment("#line 100\n/* 🙂 */ int x;", "x‸;"))]), "a.frag:3:14");
    assert_eq!(definitions(&[("a.wgsl", "fn f(s: S) { let s = s.m‸; }\nstruct S { m: i32 }")]), "a.wgsl:2:12");
    assert_eq!(definitions(&[("a.frag", &fragment("", "ma‸x(1, 2);"))]), "");
}

#[test]
fn definitions_are_found_through_includes_macros_and_imports() {
    let library = ("lib/a.glsl", "#define CALL(x) helper(x)\nint helper(int x) { return x; }");
    assert_eq!(
        definitions(&[("m.frag", &fragment("#include \"lib/a.glsl\"", "CA‸LL(1);")), library]),
        "lib/a.glsl:1:9"
    );
    assert_eq!(definitions(&[("m.frag", &fragment("#include \"li‸b/a.glsl\"", "")), library]), "lib/a.glsl:1:1");
    // The include is read as a part of the shader, whose local its macro names.
    let shader = fragment("#include \"a.glsl\"", "int total; ADD(1);");
    assert_eq!(definitions(&[("m.frag", &shader), ("a.glsl", "#define ADD(x) to‸tal += x")]), "m.frag:4:5");
    let module = ("b/c.wesl", "const X = 1;\nfn f() {}");
    assert_eq!(definitions(&[("a.wesl", "import package::b::c::f as g; fn f() { g‸(); }"), module]), "b/c.wesl:2:4");
    assert_eq!(definitions(&[("a.wesl", "const Y = super::b::c::X‸;"), module]), "b/c.wesl:1:7");
    assert_eq!(definitions(&[("a.wesl", "import package::b::c‸;"), module]), "b/c.wesl:1:1");
}

#[test]
fn references_cover_every_shader_that_shares_the_file() {
    let uses = fragment("#include \"a.glsl\"", "f();");
    let scene = scene(&[
        ("a.glsl", "void f‸() {}"),
        ("one.frag", &uses),
        ("two.vert", &uses),
        ("own.frag", &fragment("void f() {}", "f();")),
    ]);
    let found =
        |all| scene.workspace.references("a.glsl", scene.at, all).iter().map(shown).collect::<Vec<_>>().join(" ");
    assert_eq!(found(true), "a.glsl:1:6 one.frag:4:1 two.vert:4:1");
    assert_eq!(found(false), "one.frag:4:1 two.vert:4:1");
}

#[test]
fn renaming_reaches_prototypes_overloads_macros_and_inactive_lines() {
    let text = "#version 450\nint f(int);\n#define USED f(1)\n#define UNUSED f(2) // f\nint f‸(int x) { return x; }\n\
        int f(vec2 v) { return 0; }\nstruct S { int f; };\nvoid main() { USED; S s; s.f;\n#if 0\nf(s.f);\n#endif\n}";
    let expected = "int N(int);\n#define USED N(1)\n#define UNUSED N(2) // f\nint N(int x) { return x; }\n\
        int N(vec2 v) { return 0; }\nstruct S { int f; };\nvoid main() { USED; S s; s.f;\n#if 0\nN(s.f);\n#endif\n}";
    assert_eq!(renamed(&[("a.frag", text)]), expected);
}

#[test]
fn locals_that_one_macro_names_are_renamed_together() {
    let text =
        "#version 450\n#define BUMP n++\nvoid f() { int n‸; BUMP; }\nvoid g() { int n; }\nvoid main() { int n; BUMP; }";
    assert_eq!(
        renamed(&[("a.frag", text)]),
        "#define BUMP N++\nvoid f() { int N; BUMP; }\nvoid g() { int n; }\nvoid main() { int N; BUMP; }"
    );
}

#[test]
fn renaming_an_item_changes_its_imports_and_leaves_other_names_for_it() {
    let files = [
        ("a.wesl", "import package::m::f; fn g() { f‸(); }"),
        ("b.wesl", "import package::m::f as h; fn f() { h(); package::m::f(); }"),
        ("m.wesl", "fn f() {} fn unused() { f(); }"),
    ];
    let expected = "import package::m::N; fn g() { N(); }\n--\nimport package::m::N as h; fn f() { h(); package::m::N(); }\n--\n\
        fn N() {} fn unused() { N(); }";
    assert_eq!(renamed(&files), expected);
}

#[test]
fn renaming_that_would_change_the_meaning_is_refused() {
    let refusal = |globals, statements| renamed(&[("a.frag", &fragment(globals, statements))]);
    assert_eq!(
        refusal("#define CALL(x) f##x()\nvoid f1‸() {}", "CALL(1);"),
        "a macro pastes `f1` together at a.frag:5"
    );
    assert_eq!(refusal("int g‸;", "int N; g;"), "`N` is declared already at a.frag:4");
    assert_eq!(refusal("", "int a‸; int N;"), "`N` is declared already at a.frag:4");
    assert_eq!(refusal("struct S { int a‸; int N; };", ""), "`N` is declared already at a.frag:2");
    assert_eq!(refusal("", "ma‸x(1, 2);"), "`max` belongs to the language");
    let scene = scene(&[("a.wgsl", "const a‸ = 1;")]);
    let reasons = ["1a", "", "target", "max"].map(|name| scene.workspace.rename("a.wgsl", scene.at, name).unwrap_err());
    assert_eq!(
        reasons,
        ["`1a` is not a name", "`` is not a name", "`target` belongs to the language", "`max` belongs to the language"]
    );
}
