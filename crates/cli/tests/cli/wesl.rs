//! WESL, through each command that reads it.

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

/// What `main.wesl` links to with these flags, on one line.
fn linked(files: &[(&str, &str)], flags: &str) -> String {
    let text = Sandbox::new(files).ok(&format!("compile -E main.wesl{flags}"));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn only_what_is_used_is_read_and_kept() {
    let files = [
        (
            "main.wesl",
            "import package::{a::{f as g, unused}, b, missing::x}; fn main() { g(); b::h(); super::a::f(); }",
        ),
        ("a.wesl", "enable f16; const_assert true; fn f() { package::deep::c::k(); } fn unused() { broken }"),
        ("b.wgsl", "import super::a::*; enable f16; fn h() { f(); }"),
        ("deep/c.wesl", "public import super::super::b::h as k;"),
    ];
    let expected = "enable f16; fn main() { f(); h(); f(); } fn f() { h(); } const_assert true; fn h() { f(); }";
    assert_eq!(linked(&files, ""), expected);
}

#[test]
fn names_are_changed_only_where_they_would_clash() {
    let files = [
        (
            "main.wesl",
            "const A = package::m::A; fn f(B: i32) -> i32 { return max(B, package::m::B) + package::m::g(); }",
        ),
        (
            "m.wesl",
            "const A = 1; const B = 2; const m_B = 3; fn max() -> i32 { return A; } fn g() -> i32 { let A = A; return max() + A; }",
        ),
    ];
    let expected = "const A = m_A; fn f(B: i32) -> i32 { return max(B, m_B_2) + g(); } const m_A = 1; const m_B_2 = 2; \
        fn g() -> i32 { let A = m_A; return m_max() + A; } fn m_max() -> i32 { return m_A; }";
    assert_eq!(linked(&files, ""), expected);
}

#[test]
fn conditions_choose_among_declarations_members_parameters_and_statements() {
    let text = "@if(A && !B) const X = 1; @elif(A || B) const X = 2; @else const X = constants::N;
        struct S { @if(A) a: array<f32, 2>, @location(0) @if(!A) b: f32 }
        fn f(@if(A) a: i32, b: i32) { @if(A) if true {} else {} @else (b)++; switch b { @if(B) case 1: {} default: {} } }";
    let link = |flags| linked(&[("main.wesl", text)], flags);
    assert_eq!(
        link(" -DA -DB=0"),
        "const X = 2; struct S { a: array<f32, 2>, } fn f( a: i32, b: i32) { if true {} else {} switch b { case 1: {} default: {} } }"
    );
    assert_eq!(
        link(" -DA=false -DN=7u"),
        "const X = N; struct S { @location(0) b: f32 } fn f( b: i32) { (b)++; switch b { default: {} } } const N = 7u;"
    );
}

#[test]
fn a_conditional_block_loses_its_braces_only_if_it_must() {
    let text = "@if(true) { const A = 1; const B = 2; }
        fn leaks() -> f32 { @if(true) { @if(true) { let length = 1.0; } } return length; }
        fn scoped() -> f32 { let a = 1.0; @if(true) { let a = 2.0; let A = 3; let length = 4; } return length(a + A); }";
    let expected = "const A = 1; const B = 2; fn leaks() -> f32 { let length = 1.0; return length; } \
        fn scoped() -> f32 { let a = 1.0; { let a = 2.0; let A = 3; let length = 4; } return length(a + A); }";
    assert_eq!(linked(&[("main.wesl", text)], ""), expected);
}

#[test]
fn errors_are_in_the_file_that_has_them() {
    let sandbox = Sandbox::new(&[
        ("typed.wesl", "import package::lib::f;\nconst A = 1;\nfn main() { f(); }"),
        (
            "lib.wesl",
            "private const HIDDEN = 1;\n@if(ON) const OFF = 1;\nfn f() {\n  @if(false) {}\n  let a: i32 = 1.5f;\n}",
        ),
        (
            "paths.wesl",
            "const A = package::lib::HIDDEN + package::lib::OFF + package::no::X + other::X + constants::N;",
        ),
        ("syntax.wesl", "import a::{};\n@else const A = 1;\n@if(A && B || C) const B = 1;\nconst C = 1;\nimport b;"),
    ]);
    assert_snapshot!(
        sandbox.fails("check typed.wesl") + &sandbox.fails("check --message-format short paths.wesl syntax.wesl")
    );
}

const FILL: &str = "import maths::scale::twice;\nimport package::data::values;\noverride offset = 0u;\n\
    @compute @workgroup_size(1) fn main() {\nvalues[0] = twice(constants::START) + offset;\n@if(MORE) values[0]++;\n}";
const PROJECT: [(&str, &str); 3] = [
    ("src/jobs/fill.wesl", FILL),
    ("src/data.wesl", "@group(0) @binding(0) var<storage, read_write> values: array<u32, 1>;"),
    ("maths/scale.wesl", "\nfn twice(x: u32) -> u32 { return 2 * x; }"),
];

#[test]
fn every_command_reads_it() {
    let sandbox = Sandbox::new(&PROJECT);
    let shader = "src/jobs/fill.wesl --package-root src --package maths=maths -DSTART=20";
    sandbox.ok(&format!("compile {shader} --validate --depfile -g -o fill.spv"));
    assert_eq!(sandbox.text("fill.spv.d"), "fill.spv: src/jobs/fill.wesl src/data.wesl maths/scale.wesl\n");
    assert!(sandbox.ok("disassemble fill.spv").contains("\"maths/scale.wesl\""));
    assert!(sandbox.ok(&format!("reflect {shader}")).contains("array<u32, 1>"));
    assert!(sandbox.ok(&format!("translate {shader} --to glsl")).contains("uint twice(uint x)"));
    assert!(sandbox.ok(&format!("run {shader} -DMORE -Doffset=1 --buffer values=[0] --print values")).contains("42"));
    assert!(sandbox.fails(&format!("check {shader} --no-includes")).contains("--no-includes forbids it"));
}

#[test]
fn packages_come_from_a_manifest_or_from_wesl_toml() {
    let sandbox = Sandbox::new(&PROJECT);
    let shader = "[output]\ndepfile = 'all.d'\n[[shader]]\nsource = 'src/jobs/fill.wesl'\nmatrix = { MORE = [true, false], START = [0, 1] }\n";
    sandbox.write("shaders.toml", format!("{shader}package_root = 'src'\npackages = {{ maths = 'maths' }}"));
    sandbox.ok("build shaders.toml");
    assert!(sandbox.read("fill_1_0.spv").len() > sandbox.read("fill_0_0.spv").len());
    assert!(sandbox.text("all.d").contains("maths/scale.wesl"));
    sandbox.write(
        "wesl.toml",
        "edition = '2026_pre'\nroot = 'src'\n[dependencies]\nmaths = { path = 'maths' }\nfetched = {}",
    );
    sandbox.ok("compile src/jobs/fill.wesl -DSTART=0 -o by_toml.spv");
    assert_eq!(sandbox.read("by_toml.spv"), sandbox.read("fill_0_0.spv"));
}

#[test]
fn plain_wgsl_has_none_of_it() {
    let sandbox = Sandbox::new(&[("a.wgsl", "@if(true) const A = 1;"), ("a.wesl", "@if(true) const A = 1;")]);
    assert!(sandbox.fails("check a.wgsl").contains("pass `--language wesl`"));
    sandbox.ok("check --language wesl a.wgsl");
    sandbox.fails("tint a.wesl -f none");
}

#[test]
fn what_wgpu_lets_pass_becomes_valid_wgsl() {
    let text = "@if(STRICT) diagnostic(error, derivative_uniformity);
        @fragment fn main(@location(0) x: f32) { package::m::counts[1] = (2u); if x > 0 { _ = dpdx(x); } @if(BAD) _ = y; }";
    let module = "@group(0) @binding(0) var<storage, read_write> counts: array<atomic<u32>, 2>;";
    let sandbox = Sandbox::new(&[("main.wesl", text), ("m.wesl", module)]);
    sandbox.ok("compile -E main.wesl -o plain.wgsl");
    assert!(sandbox.text("plain.wgsl").contains("{ atomicStore(&counts[1], (2u)); if"));
    assert!(sandbox.run("compile --validate plain.wgsl").stderr.starts_with("warning[uniformity]"));
    assert!(sandbox.fails("compile main.wesl -DSTRICT").starts_with("error[uniformity]"));
    let error = sandbox.fails("check main.wesl -DBAD --message-format short");
    assert_eq!(error, "main.wesl:2:119: error: cannot find a value named `y`\n");
}
