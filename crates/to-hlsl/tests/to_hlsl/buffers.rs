//! Any layout of a buffer.

use shadewright_glsl::Stage::Compute;
use shadewright_to_hlsl::Options;

use crate::Source::{Glsl, Wgsl};
use crate::model;

#[test]
fn std140_keeps_its_names() {
    let source = "struct Light { vec3 direction; float power; vec2 size; vec3 colour; };
layout(binding = 0) uniform Scene {
    float time; vec3 eye; float weights[3]; layout(row_major) mat2x3 by_rows; mat3 by_columns; Light lights[2]; float last;
} scene;
layout(binding = 1) buffer Result { vec3 sum; };
void main() {
    Light light = scene.lights[1];
    sum = scene.eye * scene.weights[gl_LocalInvocationIndex] + scene.by_rows * light.size + scene.by_columns * light.colour;
}";
    Glsl(Compute, source).snapshot("std140", &model(50));
}

#[test]
fn strides_that_a_constant_buffer_lacks_become_words() {
    let source = "layout(push_constant) uniform Tight { float taps[5]; mat2 turn; } tight;
layout(binding = 0) buffer Result { vec2 sum; };
void main() { sum = tight.turn * vec2(tight.taps[gl_LocalInvocationIndex]); }";
    Glsl(Compute, source).snapshot("tight_push_constants", &Options::default());
}

#[test]
fn vectors_that_cross_a_register_are_split() {
    let source = "#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) uniform Packed { vec3 a; vec3 b; mat2 turn; } packed_;
layout(binding = 1) buffer Result { vec3 sum; };
void main() { sum = packed_.a + packed_.b + packed_.turn[1].x; }";
    Glsl(Compute, source).snapshot("scalar_layout", &Options::default());
}

#[test]
fn an_oblong_matrix_is_copied_before_it_is_indexed() {
    let source = "layout(binding = 0) uniform Corners { mat4x2 corners; };
layout(binding = 1) buffer Result { vec2 corner; };
void main() { corner = corners[gl_LocalInvocationIndex]; }";
    Glsl(Compute, source).snapshot("oblong_matrix", &Options::default());
}

#[test]
fn storage_buffers_are_addresses() {
    let source = "struct Body { vec3 position; float mass; mat2x3 spin; int ids[3]; };
layout(binding = 0, row_major) readonly buffer Before { uint count; Body before[]; };
layout(binding = 1) buffer After { int least; Body after[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < before.length()) {
        after[i] = before[i];
        atomicMin(least, before[i].ids[1]);
    }
}";
    Glsl(Compute, source).snapshot("storage_buffers", &Options::default());
}

#[test]
fn halves_keep_their_places_with_and_without_16_bit_types() {
    let source = "enable f16;
struct Tint { scale: f16, colour: vec3h }
@group(0) @binding(0) var<uniform> tint: Tint;
@group(0) @binding(1) var<storage, read_write> texels: array<f16>;
@compute @workgroup_size(8) fn shade(@builtin(local_invocation_index) i: u32) { texels[i] *= tint.scale + tint.colour.y; }";
    Wgsl(source).snapshot("halves", &Options::default());
    Wgsl(source).snapshot("halves_for_fxc", &model(51));
}

#[test]
fn bytes_are_held_in_words() {
    let source = "#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { uint8_t a; int8_t b; uint word; float scale; };
void main() {
    a += uint8_t(200);
    b = -int8_t(a) >> 1;
    scale = float(unpack8(word).z) * float(b);
}";
    Glsl(Compute, source).snapshot("bytes", &Options::default());
}
