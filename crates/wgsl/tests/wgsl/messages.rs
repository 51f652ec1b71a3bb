use insta::assert_snapshot;

use crate::*;

/// Every diagnostic as a terminal shows it.
fn shown(text: &str) -> String {
    let Outcome { diagnostics, sources, .. } = attempt(text, &Options::default());
    diagnostics.iter().map(|diagnostic| diagnostic.render(&sources, false)).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn a_syntax_error_says_what_to_write() {
    assert_snapshot!(shown("let a = 1;\nconst b = 1 & 2 | 3;\nconst class = 0;"), @r"
    error[syntax]: `let` is only for use inside functions
     --> test.wgsl:1:1
      |
    1 | let a = 1;
      | ^^^
      |
      = help: declare it with `const`

    error[precedence]: `&` and `|` need parentheses between them
     --> test.wgsl:2:17
      |
    2 | const b = 1 & 2 | 3;
      |                 ^

    error[reserved-word]: `class` is reserved, and cannot be used as a name
     --> test.wgsl:3:7
      |
    3 | const class = 0;
      |       ^^^^^
    ");
}

#[test]
fn a_second_declaration_points_to_the_first() {
    assert_snapshot!(shown("const size = 1;\nfn size() {}"), @r"
    error[redeclaration]: `size` is declared twice
     --> test.wgsl:2:4
      |
    2 | fn size() {}
      |    ^^^^
      |
     ::: test.wgsl:1:7
      |
    1 | const size = 1;
      |       ---- first declared here
    ");
}

#[test]
fn a_cycle_shows_each_step() {
    assert_snapshot!(shown("fn a() { b(); }\nfn b() { a(); }"), @r"
    error[cycle]: `a` depends on itself: `a` uses `b` uses `a`
     --> test.wgsl:1:4
      |
    1 | fn a() { b(); }
      |    ^
      |
     ::: test.wgsl:2:10
      |
    2 | fn b() { a(); }
      |          - the cycle closes here
    ");
}

#[test]
fn a_constant_that_does_not_fit_is_shown() {
    assert_snapshot!(shown("const a: u32 = -1;\nconst b = 1i / 0;\nconst c = vec2(1, 2)[2];"), @r"
    error[out-of-range]: -1 cannot be represented as `u32`
     --> test.wgsl:1:16
      |
    1 | const a: u32 = -1;
      |                ^^

    error[division-by-zero]: integer division by zero
     --> test.wgsl:2:16
      |
    2 | const b = 1i / 0;
      |                ^

    error[out-of-bounds]: the index 2 is out of bounds for `vec2<AbstractInt>`
     --> test.wgsl:3:22
      |
    3 | const c = vec2(1, 2)[2];
      |                      ^
    ");
}

#[test]
fn what_a_stage_cannot_do_is_traced_to_its_entry_point() {
    assert_snapshot!(shown("fn stop() { discard; }\n@compute @workgroup_size(1) fn main() { stop(); }"), @r"
    error[stage]: `discard` cannot be used in a compute shader
     --> test.wgsl:1:13
      |
    1 | fn stop() { discard; }
      |             ^^^^^^^^
      |
     ::: test.wgsl:2:32
      |
    2 | @compute @workgroup_size(1) fn main() { stop(); }
      |                                ---- reached from the entry point `main`
    ");
}

#[test]
fn a_uniformity_error_follows_the_value_to_its_source() {
    let text = "@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) index: u32) {
  let is_first = index == 0;
  if is_first { workgroupBarrier(); }
}";
    assert_snapshot!(shown(text), @r"
    error[uniformity]: `workgroupBarrier` must be called in control flow that is uniform
     --> test.wgsl:3:17
      |
    3 |   if is_first { workgroupBarrier(); }
      |      --------   ^^^^^^^^^^^^^^^^^^
      |      |
      |      2. control flow depends on it here
      |
     ::: test.wgsl:1:70
      |
    1 | @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) index: u32) {
      |                                                                      ----- 1. this input differs between invocations
    ");
}

#[test]
fn every_error_is_reported_once_in_one_run() {
    let text = "fn f() {\n  let a = missing;\n  let b = a + 1;\n  let c: i32 = 1.5;\n}\nfn g() { f(1); }";
    assert_eq!(
        diagnostics(text),
        "test.wgsl:2:11: error: cannot find a value named `missing`\n\
         test.wgsl:4:16: error: the initializer must be `i32`, not `AbstractFloat`\n\
         test.wgsl:6:10: error: `f` takes 0 argument(s), not 1"
    );
}

#[test]
fn parsing_resumes_after_an_error() {
    let text = "fn f() {\n  let a = ;\n  for (var i = 0; i < ; i++) {}\n}\nstruct S { a i32 }\nconst b = 1";
    let lines: Vec<_> = diagnostics(text).lines().map(|line| line.split(':').nth(1).unwrap().to_owned()).collect();
    assert_eq!(lines, ["2", "3", "5", "6"]);
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    for (text, suggestion) in [
        ("fn f(colour: f32) { _ = color; }", "colour"),
        ("const a = normalise(vec2(1.0));", "normalize"),
        ("struct S { depth: f32 } const a = S().dept;", "depth"),
        ("@vertx fn f() {}", "vertex"),
        ("var<privat> a: i32;", "private"),
        ("diagnostic(off, derivative_uniformty);", "derivative_uniformity"),
    ] {
        let help = attempt(text, &Options::default()).diagnostics[0].help.clone();
        assert_eq!(help, Some(format!("did you mean `{suggestion}`?")));
    }
}

#[test]
fn a_call_that_fits_no_overload_lists_them() {
    assert_snapshot!(shown("const a = cross(vec2(1.0), vec2(1.0));"), @r"
    error[overload]: `cross` cannot be called with (vec2<AbstractFloat>, vec2<AbstractFloat>)
     --> test.wgsl:1:11
      |
    1 | const a = cross(vec2(1.0), vec2(1.0));
      |           ^^^^^^---------^^---------^
      |                 |          |
      |                 |          this is `vec2<AbstractFloat>`, but the parameter is `b: vec3<f32>`
      |                 this is `vec2<AbstractFloat>`, but the parameter is `a: vec3<f32>`
      |
      = note: the nearest overload is `cross(a: vec3<f32>, b: vec3<f32>) -> vec3<f32>`
    ");
}

#[test]
fn only_the_first_errors_search_for_a_spelling() {
    for (top, statement) in [("const depth = 1;", "_ = dept;"), ("struct S { depth: f32 }", "_ = S().dept;")] {
        let outcome = attempt(&format!("{top} fn f() {{ {} }}", statement.repeat(30)), &Options::default());
        let helped = outcome.diagnostics.iter().filter(|it| it.help.as_deref() == Some("did you mean `depth`?"));
        assert_eq!((outcome.diagnostics.len(), helped.count()), (30, 10));
    }
}
