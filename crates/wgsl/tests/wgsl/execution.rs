//! What compiled shaders compute, on the CPU executor. It also reports anything that SPIR-V leaves undefined.

use shadewright_run::{Cpu, Device, Job, Resource, Shader, Slot};

use crate::*;

/// Runs a shader whose buffer at binding 0 starts as `input`, and returns what is in it afterwards. A buffer at binding 1
/// holds the numbers from 0 up.
#[track_caller]
fn run_with(text: &str, constants: &[(String, String)], groups: [u32; 3], input: &[i32]) -> Vec<i32> {
    let outcome = attempt(text, &Options::default());
    let shader =
        Shader::new(outcome.words.as_ref().unwrap_or_else(|| panic!("{}", outcome.short())), None, constants).unwrap();
    let mut job = Job::default();
    for (binding, numbers) in [input.to_vec(), (0..64).collect()].into_iter().enumerate() {
        let bytes: Vec<_> = numbers.into_iter().flat_map(i32::to_ne_bytes).collect();
        job.bind(Slot { set: 0, binding: binding as u32 }, Resource::buffer(bytes), None);
    }
    let reports = Cpu::default().dispatch(&shader, groups, &mut job).unwrap();
    assert!(reports.is_empty(), "{reports:?}");
    job.resources[0].bytes.as_chunks().0.iter().map(|&bytes| i32::from_ne_bytes(bytes)).collect()
}

/// The same for a [`kernel`] whose body only the first invocation runs.
#[track_caller]
fn run(top: &str, body: &str, input: &[i32]) -> Vec<i32> {
    run_with(&kernel(top, &format!("if id.x == 0u {{ {body} }}")), &[], [1; 3], input)
}

#[test]
fn integer_operations_are_total() {
    let body = "let a = v[0]; let b = v[1]; v[0] = a / b; v[1] = a % b;";
    for (operands, results) in
        [([7, 0], [7, 0]), ([i32::MIN, -1], [i32::MIN, 0]), ([-7, 2], [-3, -1]), ([7, -2], [-3, 1])]
    {
        assert_eq!(run("", body, &operands), results);
    }
    let body = "let n = u32(v[0]); v[0] = 1 << n; v[1] = extractBits(-2, n - 2u, n); v[2] = i32(f32(n) * 1e20); v[9] = clamp(5, i32(n), 2);";
    assert_eq!(run("", body, &[33, 0, 0, 0]), [2, -1, 2_147_483_520, 2]);
}

#[test]
fn a_tightly_packed_uniform_buffer_has_wgsls_offsets() {
    let top = "struct Pair { a: i32, b: i32 } struct U { n: i32, pair: Pair, list: array<i32, 5>, v: vec3i }
        @group(0) @binding(1) var<uniform> u: U;";
    let body = "let all = u; v[0] = all.pair.b; v[1] = all.list[v[1]]; v[2] = u.list[v[2]]; v[3] = u.v.zx[v[3]];";
    assert_eq!(run(top, body, &[0, 2, 99, 0]), [2, 5, 7, 10]);
}

#[test]
fn views_of_a_buffer_stay_inside_it() {
    let top = "@group(0) @binding(1) var<storage> b: buffer;
        fn last(p: ptr<storage, array<i32>>) -> i32 { return p[arrayLength(p) + 5]; }";
    let body = "v[0] = bufferView<vec2i>(&b, v[0]).y; v[1] = *bufferView<i32>(&b, v[1]);
        v[2] = last(bufferArrayView<array<i32>>(&b, 16, v[2])); v[3] = i32(bufferLength(&b));";
    assert_eq!(run(top, body, &[12, 1000, 12, 0]), [3, 63, 6, 256]);
}

#[test]
fn padding_survives_a_store() {
    let text = "struct S { a: i32, @align(16) b: vec3i } @group(0) @binding(0) var<storage, read_write> s: S;
        @compute @workgroup_size(1) fn main() { s = S(1, vec3(2)); }";
    assert_eq!(run_with(text, &[], [1; 3], &[9; 8]), [1, 9, 9, 9, 2, 2, 2, 9]);
}

#[test]
fn pointers_swizzles_and_side_effects_follow_the_source_order() {
    let top =
        "var<private> n: i32; fn next() -> i32 { n++; return n; } fn add(p: ptr<function, i32>, k: i32) { *p += k; }";
    let body = "var a: array<i32, 3>; let p = &a[next()]; add(p, next()); var w = vec3(1, 2, 3); w.zx = w.xy;
        v[next() - 3] += next(); v[1] = a[1]; v[2] = w.x * 100 + w.y * 10 + w.z; if false && next() > 0 {} v[3] = n;";
    assert_eq!(run(top, body, &[10, 0, 0, 0]), [14, 2, 221, 4]);
}

#[test]
fn specialisation_reaches_sizes_and_derived_overrides() {
    let text = "override width = 0u; override twice = width * 2; override half = f32(width) / 2;
        var<workgroup> w: array<i32, twice>; @group(0) @binding(0) var<storage, read_write> v: array<i32>;
        @compute @workgroup_size(width) fn main(@builtin(global_invocation_index) i: u32) { v[i] = w[99] + i32(i) + i32(half); }";
    let constants = [("width".to_owned(), "2".to_owned())];
    assert_eq!(run_with(text, &constants, [1, 2, 1], &[0; 4]), [1, 2, 3, 4]);
}
