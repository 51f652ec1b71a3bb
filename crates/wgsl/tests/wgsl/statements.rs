use crate::*;

#[test]
fn every_statement_gives_structured_control_flow() {
    accepts(&kernel(
        "fn f(n: i32) -> i32 { loop { if n > 0 { return 1; } else { return 2; } continuing { v[0] = 1; } } }",
        "var i = 0;
         loop { let next = i + 1; if v[i] == 0 { continue; } continuing { i = next; break if i > 4; } }
         while i < 9 { switch i { case 1, default { continue; } case 2: { break; } case 3 { return; } } i++; }
         for (; ; ) { if v[0] > 0 && f(1) > 0 { break; } else if v[1] > 0 { return; } }
         return; v[0] = 1;",
    ));
}

#[test]
fn a_swizzle_is_assigned_component_by_component() {
    let text =
        listing(&kernel("var<workgroup> w: vec4i;", "w.zx = vec2(v[0], 2); w.wzy.xy += vec2(1); w.yx[v[1]] = 3;"));
    assert_eq!(text.matches("OpAccessChain %_ptr_Workgroup_int").count(), 5);
}

#[test]
fn the_right_side_of_a_short_circuit_is_branched_around() {
    shows(&listing(&kernel("fn f() -> bool { v[1] = 1; return true; }", "if v[0] > 0 || f() {}")), &["OpPhi"]);
}

#[test]
fn faulty_statements_are_refused() {
    refuses_bodies(
        "fn nothing() {} @must_use fn one() -> i32 { return 1; }",
        &[
            ("let n = 1; n = 2;", "cannot assign to `n`"),
            ("var a: vec2i; a.xx = vec2(1);", "repeats a component"),
            ("var a: vec2i; _ = &a.x;", "a vector's component"),
            ("v[0] = 1.0;", "must be `i32`"),
            ("var f = 1.0; f++;", "i32 or u32"),
            ("_ = v;", "as a whole"),
            ("_ = nothing();", "returns no value"),
            ("one();", "must be used"),
            ("if 1 {}", "must be `bool`"),
            ("break;", "inside a loop or a `switch`"),
            ("switch 1 { default { continue; } }", "inside a loop"),
            ("loop {}", "no way out"),
            ("loop { break if true; }", "last statement"),
            ("loop { if true { break; } continuing { return; } }", "cannot leave"),
            ("loop { continue; let a = true; continuing { break if a; } }", "skips the declaration"),
            ("switch 1 { case 1 {} }", "needs a `default`"),
            ("switch 1 { case 1, 1, default {} }", "appears twice"),
            ("switch 1u { case 1i, default {} }", "must be `u32`"),
            ("return 1;", "no return type"),
            ("discard;", "compute shader"),
        ],
    );
    refuses(&[("fn f(b: bool) -> i32 { if b { return 1; } }", "without returning")]);
}
