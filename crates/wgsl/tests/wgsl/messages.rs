use crate::*;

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
    let outcome = attempt("const a = cross(vec2(1.0), vec2(1.0));", &Options::default());
    assert!(outcome.diagnostics[0].notes[0].starts_with("cross(a: vec3<T>, b: vec3<T>) -> vec3<T>, where T is f32"));
}

#[test]
fn only_the_first_errors_search_for_a_spelling() {
    for (top, statement) in [("const depth = 1;", "_ = dept;"), ("struct S { depth: f32 }", "_ = S().dept;")] {
        let outcome = attempt(&format!("{top} fn f() {{ {} }}", statement.repeat(30)), &Options::default());
        let helped = outcome.diagnostics.iter().filter(|it| it.help.as_deref() == Some("did you mean `depth`?"));
        assert_eq!((outcome.diagnostics.len(), helped.count()), (30, 10));
    }
}
