//! Each pass does its job.

use shadewright_opt::Options;

use crate::{compute, optimized, with};

#[test]
fn calls_are_inlined_and_fold_with_their_arguments() {
    optimized("int twice(int a) { return a + a; } void main() { v[0] = twice(twice(3)); }").has(&[
        ("OpFunction", 1),
        ("OpStore %int_12", 1),
        ("OpLabel", 1),
    ]);
}

#[test]
fn a_return_from_nested_loops_is_inlined() {
    let source = "int find(int a) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) if (v[i + j] == a) return j; return -1; }
        void main() { v[0] = find(1); }";
    optimized(source).has(&[("OpFunctionCall", 0), ("OpLoopMerge", 2), ("OpVariable Function", 0)]);
}

#[test]
fn an_early_return_becomes_a_selection() {
    optimized("int pick(int a) { if (a < 0) return 7; return a + 1; } void main() { v[0] = pick(n); }")
        .has(&[("OpSelect", 1), ("OpLabel", 1)]);
}

#[test]
fn private_variables_structures_and_arrays_become_values() {
    let source = "struct S { int a[3]; vec2 b; }; S s;
        void main() { s.a[1] = n; s.b.y = x; if (n > 2) { s.a[1] += v[9]; } S t = s; v[0] = t.a[1] + int(t.b.y); }";
    optimized(source).has(&[("OpVariable Function", 0), ("OpVariable Private", 0), ("OpPhi %int", 1), ("OpPhi", 1)]);
}

#[test]
fn only_the_member_that_is_indexed_dynamically_stays_in_memory() {
    optimized("struct S { int a[8]; int b; }; void main() { S s; s.b = n; s.a[n] = 1; v[0] = s.a[v[1]] + s.b; }")
        .has(&[("OpVariable Function", 1), ("OpStore", 2)]);
}

#[test]
fn values_and_loads_are_computed_once() {
    optimized("void main() { v[0] = n * v[5] + v[5] * n; v[1] = v[0] + n; }").has(&[("OpLoad", 2), ("OpIMul", 1)]);
}

#[test]
fn algebra_and_constants_fold() {
    optimized("void main() { int one = 1; float two = 2.0; v[0] = (n * one + 3) + 4 - 7; v[1] = int(pow(two, 3.0)); }")
        .has(&[("OpIAdd", 0), ("OpIMul", 0), ("OpExtInst", 0), ("OpStore %int_8", 1)]);
}

#[test]
fn lanes_that_nothing_reads_are_not_computed() {
    optimized("void main() { vec4 a = w; a.x = sin(x); a.y = cos(x); v[0] = int((a * a).y); }")
        .has(&[("Sin", 0), ("Cos", 1)]);
}

#[test]
fn vectors_are_put_together_in_one_step() {
    optimized("void main() { vec4 a; a.x = w.w; a.y = w.z; a.z = w.y; a.w = w.x; vec4 b = a.wzyx; v[0] = int(length(b.yxzw)); }")
        .has(&[("OpCompositeInsert", 0), ("OpVectorShuffle", 0)]);
}

#[test]
fn dead_branches_loops_and_globals_go() {
    let source = "shared int unread[4]; layout(binding = 2) buffer Unused { int u; };
        void main() { bool never = false; if (never) u = 1; int s = 0; for (int i = 0; i < n; i++) s += v[i]; unread[n] = s; v[0] = 1; }";
    optimized(source).has(&[("OpLabel", 1), ("OpVariable Workgroup", 0), ("OpLoad", 0), ("OpStore", 1)]);
}

#[test]
fn a_loop_is_unrolled_only_on_the_hint() {
    let source = |hint| {
        format!("void main() {{ int a[4]; {hint} for (int i = 0; i < 4; i++) a[i] = v[i]; v[9] = a[0] + a[3]; }}")
    };
    optimized(&source("[[unroll]]")).has(&[("OpLoopMerge", 0), ("OpVariable Function", 0), ("OpLoad", 2)]);
    optimized(&source("")).has(&[("OpLoopMerge", 1)]);
}

#[test]
fn a_copy_of_an_array_is_replaced_by_the_original() {
    let source = "int at(int list[4], int i) { return list[i]; }
        void main() { int a[4]; for (int i = 0; i < n; i++) a[i] = i; v[0] = at(a, v[1]) + at(a, v[2]); }";
    optimized(source).has(&[("OpVariable Function", 1)]);
    optimized("const int t[4] = int[](5, 6, 7, 9); void main() { v[0] = t[n] + t[v[1]]; }")
        .has(&[("OpVariable Function", 1), ("OpStore", 1)]);
}

#[test]
fn for_size_a_large_function_with_many_callers_stays() {
    let body = "a = a * v[a] + n;".repeat(200);
    let words =
        compute(&format!("int big(int a) {{ {body} return a; }} void main() {{ {} }}", "v[0] = big(v[0]);".repeat(8)));
    with(&words, &Options::size()).has(&[("OpFunctionCall", 8)]);
    with(&words, &Options::performance()).has(&[("OpFunctionCall", 0)]);
}

#[test]
fn inlining_that_would_double_for_ever_stops() {
    let chain: String = (0..40).map(|i| format!("void f{}() {{ f{i}(); f{i}(); }}", i + 1)).collect();
    assert!(
        optimized(&format!("void f0() {{ atomicAdd(v[0], 1); }} {chain} void main() {{ f40(); }}"))
            .count("OpFunctionCall")
            > 0
    );
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    let chain: String = (0..2000).map(|i| format!("void f{}() {{ v[{i}] = n; f{i}(); }}", i + 1)).collect();
    let words = compute(&format!("void f0() {{}} {chain} void main() {{ f2000(); }}"));
    let small = std::thread::Builder::new().stack_size(256 << 10).spawn(move || with(&words, &Options::performance()));
    small.unwrap().join().unwrap().has(&[("OpFunction", 1), ("OpStore", 2000)]);
}

#[test]
fn a_loop_with_two_exits_goes_if_it_is_left_on_its_first_trip() {
    let source = |start| {
        format!("void main() {{ for (int i = {start}; v[1] > 0; i++) {{ if (i > 5) break; v[i] = 1; }} v[0] = 2; }}")
    };
    optimized(&source(7)).has(&[("OpLoopMerge", 0), ("OpStore", 1)]);
    optimized(&source(5)).has(&[("OpLoopMerge", 1), ("OpStore", 2)]);
    let skipped =
        "void main() { for (int i = 7; v[1] > 0; i--) { if (v[i] > 0) continue; if (i > 5) break; v[0] = i; } }";
    optimized(skipped).has(&[("OpLoopMerge", 1), ("OpStore", 1)]);
}

#[test]
fn the_columns_of_a_smaller_matrix_are_shuffles() {
    optimized("layout(binding = 2) buffer M { mat4 m; vec3 p; }; void main() { p = mat3(m) * p; }")
        .has(&[("OpCompositeExtract", 3), ("OpVectorShuffle", 3)]);
}
