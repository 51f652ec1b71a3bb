use crate::*;

#[test]
fn buffers_have_wgsls_layout() {
    let top = "struct S { a: vec3f, b: f32, @align(32) c: mat3x3f, @size(20) d: u32, e: array<vec3u, 2> }
        @group(1) @binding(0) var<storage> s: S;";
    let offsets = ["1 Offset 12", "2 Offset 32", "2 MatrixStride 16", "3 Offset 80", "4 Offset 112", "ArrayStride 16"];
    shows(&listing(&kernel(top, "let copy = s; v[0] = i32(copy.d);")), &offsets);
}

#[test]
fn padding_is_never_written() {
    let top = "struct S { a: f32, b: mat2x3f } @group(1) @binding(0) var<storage, read_write> s: array<S, 9>;";
    let text = listing(&kernel(top, "s = array<S, 9>();"));
    shows(
        &text,
        &[
            "%_ptr_StorageBuffer_float",
            "%_ptr_StorageBuffer_v3float",
            "!%_ptr_StorageBuffer_S",
            "!%_ptr_StorageBuffer_mat",
        ],
    );
}

#[test]
fn a_function_is_copied_for_each_variable_that_its_pointers_reach() {
    let top = "struct S { a: array<i32, 4> } var<workgroup> w: S; var<workgroup> other: i32;
        fn bump(p: ptr<workgroup, i32>) { *p += 1; } fn local(p: ptr<function, i32>) { *p += 1; }
        fn last(p: ptr<storage, array<i32>, read_write>) -> i32 { return p[arrayLength(p) - 1]; }";
    let body = "bump(&w.a[0]); bump(&w.a[id.x]); bump(&other); var x = last(&v); var y: S; local(&x); local(&y.a[x]);";
    let text = listing(&kernel(top, body));
    assert_eq!([text.matches("\"bump\"").count(), text.matches("\"local\"").count()], [2, 2]);
}

#[test]
fn textures_and_samplers_can_be_passed_and_named() {
    accepts(
        "@group(0) @binding(0) var many: binding_array<texture_2d<f32>, 4>; @group(0) @binding(1) var s: sampler;
         fn fetch(t: texture_2d<f32>, how: sampler) -> vec4f { let again = t; return textureSample(again, how, vec2(0.5)); }
         @fragment fn f(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f { return fetch(many[i], s); }",
    );
}

#[test]
fn a_buffer_can_be_viewed_as_any_type() {
    let top = "struct Tail { n: vec2f, rest: array<u32> } @group(1) @binding(0) var<storage, read_write> b: buffer;
        var<workgroup> w: buffer<64>; fn size(p: ptr<workgroup, buffer<32>>) -> u32 { return bufferLength(p); }";
    let body = "let p = bufferArrayView<Tail>(&b, v[0], 32); p.rest[id.x] = arrayLength(&p.rest) + size(&w);
        *bufferView<mat2x2f>(&w, 16) = mat2x2(p.n, p.n);";
    accepts(&kernel(top, body));
    accepts(&kernel(&format!("enable f16; {top}"), &format!("{body} bufferView<vec2h>(&b, 4).y = 1h;")));
    refuses_bodies(
        top,
        &[("_ = bufferView<vec4f>(&w, 8);", "multiple of 16"), ("_ = bufferView<vec4f>(&w, 64);", "only 64")],
    );
}

#[test]
fn a_value_that_is_indexed_at_run_time_is_copied_to_memory_once() {
    let text = listing(&kernel(
        "const T = array(1, 2, 3);",
        "let a = array(v[0], 2); v[0] = a[v[0]] + a[id.x] + T[id.x] + T[id.y];",
    ));
    assert_eq!(
        [text.matches("OpVariable %_ptr_Function").count(), text.matches("OpVariable %_ptr_Private").count()],
        [1, 1]
    );
}

#[test]
fn a_half_that_is_only_loaded_and_converted_needs_arithmetic_once_it_has_a_name() {
    let top = "enable f16; @group(1) @binding(0) var<storage> h: vec2h;";
    shows(&listing(&kernel(top, "let x = h.x; v[0] = i32(f32(x));")), &["OpName %x", "OpCapability Float16"]);
}
