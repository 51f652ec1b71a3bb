//! Each kind of report, beside a shader that must stay silent.

use shadewright_run::{Cpu, Fault, Location};

use crate::dispatch;

/// The reports for two workgroups of four, with the line of `body` that each is at, counted from one.
fn reports(body: &str) -> Vec<(Fault, u32, u32)> {
    let source = format!(
        "layout(local_size_x = 4) in; $ shared uint s[4]; void main() {{ uint i = gl_GlobalInvocationID.x, l = i % 4;\n{body} }}"
    );
    let (_, reports) = dispatch(&mut Cpu { races: true, ..Cpu::default() }, &source, 2, &[0; 8]);
    let line = |location: &Location| if let Location::Line { line, .. } = location { line - 2 } else { 0 };
    reports.iter().map(|report| (report.fault, line(&report.location), report.invocation[0])).collect()
}

#[test]
fn an_access_out_of_bounds() {
    assert_eq!(reports("uint a = 1;\nv[i + 2] = a;"), [(Fault::OutOfBounds, 2, 6)]);
    assert_eq!(reports("uint a[3] = uint[](1, 2, 3);\nv[i] = a[l];"), [(Fault::OutOfBounds, 2, 3)]);
    assert_eq!(reports("v[i] = (uvec3(1, 2, 3) + i)[l];"), [(Fault::OutOfBounds, 1, 3)]);
    assert_eq!(reports("v[i] = (uvec4(1, 2, 3, 4) + i)[l];"), []);
    assert_eq!(reports("s[l + 1] = 1;"), [(Fault::OutOfBounds, 1, 3)]);
    assert_eq!(reports("if (i + 2 < v.length()) v[i + 2] = 1;"), []);
}

#[test]
fn an_access_out_of_bounds_reads_zero_and_writes_nothing() {
    let (v, reports) = dispatch(&mut Cpu::default(), "$ void main() { v[0] = v[v[1]]; v[v[1]] = 9; }", 1, &[5, 2]);
    assert_eq!(
        (v, reports[0].to_string()),
        (vec![0, 2], "invocation (0, 0, 0) reads buffer 0:0 (`Data`) at byte 8, but it has 8 bytes".into())
    );
}

#[test]
fn a_use_of_an_uninitialised_value() {
    assert_eq!(reports("uint a;\nif (i < 5) a = 1;\nuint b = a * 2;\nv[i] = b;"), [(Fault::Uninitialized, 4, 5)]);
    assert_eq!(reports("uint a[4]; a[l] = 1;\nif (a[0] == 1) v[i] = 1;"), [(Fault::Uninitialized, 2, 1)]);
    assert_eq!(reports("if (l < 3) s[l] = 1;\nbarrier();\nv[i] = s[3 - l];"), [(Fault::Uninitialized, 3, 0)]);
    assert_eq!(reports("uint a;\nif (i < 5) a = 1; else a = 2;\nv[i] = a;"), []);
    assert_eq!(reports("uvec4 a; a.xy = uvec2(i); uvec4 b = a * 2; uint c; v[i] = b.y + mix(c, 1u, i < 9);"), []);
}

#[test]
fn a_barrier_that_only_some_reach() {
    assert_eq!(reports("if (i != 6)\nbarrier();"), [(Fault::DivergentBarrier, 2, 6)]);
    assert_eq!(reports("if (l == 1) return;\nbarrier();"), [(Fault::DivergentBarrier, 2, 1)]);
    assert_eq!(reports("if (gl_WorkGroupID.x == 1) barrier();"), []);
}

#[test]
fn a_data_race() {
    assert_eq!(reports("s[l] = i;\nv[i] = s[3 - l];"), [(Fault::Race, 2, 0)]);
    assert_eq!(reports("if (l == 0) v[0] += 1;"), [(Fault::Race, 1, 4)]);
    assert_eq!(reports("s[l] = i;\nbarrier();\nv[i] = s[3 - l];"), []);
    assert_eq!(reports("atomicAdd(v[0], 1);"), []);
    assert_eq!(
        reports("if (l == 0) { v[i + 1] = 1; memoryBarrier(); if (atomicAdd(v[0], 1) == 1) v[2] = v[1] + v[5]; }"),
        []
    );
}

#[test]
fn races_are_looked_for_only_on_request() {
    assert_eq!(
        dispatch(&mut Cpu::default(), "layout(local_size_x = 2) in; $ void main() { v[0] += 1; }", 1, &[0]).1,
        []
    );
}
