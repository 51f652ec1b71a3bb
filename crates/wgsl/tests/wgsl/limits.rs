use shadewright_source::limits::wgsl as limits;

use crate::*;

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn on_a_small_stack(text: String) -> String {
    std::thread::Builder::new().stack_size(1 << 20).spawn(move || diagnostics(&text)).unwrap().join().unwrap()
}

#[test]
fn nesting_works_up_to_each_limit_and_is_refused_past_it() {
    // The barrier brings in the uniformity analysis.
    let body = |text: String| kernel("struct S0 { a: i32 }", &format!("workgroupBarrier(); {text}"));
    let around =
        |n: usize, open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(n), close.repeat(n));
    let shaders: [(usize, &dyn Fn(usize) -> String); 7] = [
        (limits::EXPRESSION_NESTING.most, &|n| body(format!("_ = {};", around(n, "abs(", "id.x", ")")))),
        (limits::EXPRESSION_NESTING.most, &|n| body(format!("_ = {};", around(n, "v[", "0", "]")))),
        (limits::EXPRESSION_HEIGHT.most - 2, &|n| body(format!("_ = id.x{};", " + 1u".repeat(n)))),
        (limits::EXPRESSION_HEIGHT.most - 2, &|n| body(format!("_ = id{}.x;", ".xy".repeat(n)))),
        (limits::BRACE_DEPTH.most - 1, &|n| body(around(n, "while v[0] > 0 {", "", "}"))),
        (limits::ELSE_IF_CHAIN.most, &|n| body(format!("if v[0] > 0 {{}}{}", " else if v[0] > 1 {}".repeat(n)))),
        (limits::TYPE_DEPTH.most - 1, &|n| {
            body(format!("var s: S{n};")) + &each(n, |i| format!("struct S{} {{ a: S{i} }}", i + 1))
        }),
    ];
    for (most, shader) in shaders {
        assert_eq!(on_a_small_stack(shader(most)), "");
        assert!(on_a_small_stack(shader(most + 1)).contains("the limit of"));
    }
}

#[test]
fn long_chains_of_declarations_need_no_stack() {
    let constants = each(5000, |i| format!("const c{i} = c{};", i + 1)) + "const c5000 = 1;";
    let calls = each(5000, |i| format!("fn f{i}() {{ f{}(); }}", i + 1)) + "fn f5000() { workgroupBarrier(); }";
    assert_eq!(on_a_small_stack(kernel(&(constants + &calls), "v[0] = c0; f0();")), "");
}

#[test]
fn doubling_is_refused() {
    let constants = each(40, |i| format!("const c{} = array(c{i}, c{i});", i + 1)) + "const c0 = 1;";
    refuses(&[
        (&constants, "scalars in the composite constants"),
        ("alias A = array<array<i32, 60000>, 60000>;", "bytes in a WGSL type"),
    ]);
}

#[test]
fn errors_stop_at_a_screenful() {
    assert_eq!(diagnostics(&kernel("", &"v = x;".repeat(500))).lines().count(), limits::ERRORS.most);
}

/// Seeded edits of a real shader, token by token: whatever comes of them is a diagnostic or a valid module.
#[test]
fn mangled_shaders_never_panic() {
    let tokens: Vec<_> =
        include_str!("../../benches/small.wgsl").split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for _ in 0..1500 {
        let mut mangled = tokens.clone();
        for _ in 0..=below(2) {
            mangled[below(tokens.len())] = tokens.get(below(tokens.len() + 100)).unwrap_or(&"");
        }
        let outcome = attempt(&mangled.concat(), &Options::default());
        assert_ne!(outcome.words.is_some(), outcome.diagnostics.iter().any(Diagnostic::is_error));
    }
}
