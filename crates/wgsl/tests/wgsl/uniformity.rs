use crate::*;

const NOT_UNIFORM: &str = "must be called in control flow that is uniform";

#[test]
fn a_barrier_needs_uniform_control_flow() {
    let top = "var<workgroup> w: u32; fn wait() { workgroupBarrier(); } fn maybe(b: bool) { if b { wait(); } }
        fn same(n: u32) -> u32 { return n; } fn fill(p: ptr<function, u32>, n: u32) { *p = n; }";
    let bodies = [
        "if id.x == 0u { workgroupBarrier(); }",
        "if id.x == 0u { return; } wait();",
        "maybe(v[0] > 0);",
        "if same(id.x) == 0u { wait(); }",
        "var n = 0u; fill(&n, id.x); if n == 0u { wait(); }",
        "var n = 0u; if id.x == 0u { n = 1u; } if n == 0u { wait(); }",
        "var n = 0u; for (var i = 0; i < 2; i++) { if n == 0u { wait(); } n = id.x; }",
        "loop { wait(); if id.x == 0u { break; } }",
        "var a: array<u32, 2>; a[id.x] = 1u; a[0] = 0u; if a[1] == 0u { wait(); }",
        "switch w { default { wait(); } }",
    ];
    refuses_bodies(top, &bodies.map(|body| (body, NOT_UNIFORM)));
    for body in [
        "if id.x == 0u { v[0] = 1; } wait();",
        "var n = id.x; n = 0u; if n == 0u { wait(); }",
        "var n = id.x; fill(&n, 1u); if n == 0u { wait(); }",
        "for (var i = 0u; i < id.x; i++) {} wait();",
        "if workgroupUniformLoad(&w) == 0u { wait(); }",
        "if same(1u) == 0u { return; } else if id.x == 0u { v[0] = 1; } wait();",
    ] {
        accepts(&kernel(top, body));
    }
}

#[test]
fn filters_set_the_severity_of_derivatives() {
    let shader = |directive: &str, attribute: &str| {
        diagnostics(&format!(
            "{directive} @fragment fn f(@location(0) x: f32) {{ {attribute} if x > 0 {{ _ = dpdx(x); }} }}"
        ))
    };
    assert!(shader("", "").contains("error: `dpdx`"));
    assert!(shader("diagnostic(warning, derivative_uniformity);", "").contains("warning: `dpdx`"));
    assert_eq!(shader("diagnostic(error, derivative_uniformity);", "@diagnostic(off, derivative_uniformity)"), "");
    refuses(&[("diagnostic(off, a.b); diagnostic(info, a.b);", "set twice")]);
}

#[test]
fn subgroup_operations_need_only_the_subgroup_to_agree() {
    accepts(&kernel("enable subgroups;", "if subgroupAny(id.x == 0u) { _ = subgroupAdd(1); }"));
    refuses_bodies(
        "enable subgroups;",
        &[
            ("if subgroupAny(id.x == 0u) { workgroupBarrier(); }", NOT_UNIFORM),
            ("if subgroupElect() { _ = subgroupAdd(1); }", "across the subgroup"),
            ("_ = subgroupShuffleUp(1, id.x);", "this argument"),
        ],
    );
}

#[test]
fn the_error_shows_the_chain_from_the_value_to_the_call() {
    let outcome = attempt(
        &kernel("fn wait() { storageBarrier(); }", "var n = 0u; n = id.x; if n > 1u { wait(); }"),
        &Options::default(),
    );
    let labels = &outcome.diagnostics[0].secondary;
    let chain: Vec<_> = labels.iter().map(|label| outcome.sources.text(label.span)).collect();
    assert_eq!(chain, ["id", "n = id.x;", "n > 1u", "wait()"]);
}
