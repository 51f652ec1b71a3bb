//! Indices, argument buffers and textures.

use shadewright_glsl::Stage;
use shadewright_lift::Slot;
use shadewright_to_msl::{Conventions, Options};

use crate::{glsl, version, wgsl};

const MATERIAL: &str = "layout(set = 1, binding = 0) uniform sampler2D layers[2];
layout(set = 0, binding = 3) uniform Unused { float nothing; } unused;
layout(set = 1, binding = 2) readonly buffer Tints { vec4 all[]; } tints;
layout(set = 0, binding = 1) uniform Blend { float amount; } blends[2];
layout(push_constant) uniform Draw { int layer; } draw;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec4 tinted(sampler2D image) { return texture(image, uv) * tints.all[tints.all.length() - 1]; }
void main() { colour = tinted(layers[draw.layer]) * blends[draw.layer].amount; }";

/// Each resource's name and index.
fn indices(options: &Options) -> String {
    let bindings = glsl(Stage::Fragment, MATERIAL).translate(options).bindings;
    let mut rows: Vec<String> =
        bindings.iter().map(|it| format!("{} {}", it.name, it.target.unwrap().binding)).collect();
    rows.sort();
    rows.join(", ")
}

#[test]
fn resources_are_arguments_that_functions_pass_on() {
    glsl(Stage::Fragment, MATERIAL).snapshot("arguments");
}

#[test]
fn each_set_can_be_an_argument_buffer() {
    let options = Options { argument_buffers: true, whole_argument_buffers: true, ..Options::default() };
    glsl(Stage::Fragment, MATERIAL).snapshot_with("argument_buffers", &options);
}

#[test]
fn indices_follow_the_conventions_and_pass_over_those_that_are_chosen() {
    insta::assert_snapshot!(indices(&Options::default()),
        @"blends 0, buffer_sizes 25, draw 4, layers 0, layers_sampler 0, tints 3");
    insta::assert_snapshot!(indices(&Options { conventions: Conventions::SpirvCross, ..Options::default() }),
        @"blends 1, draw 3, layers 0, layersSmplr 0, spvBufferSizeConstants 25, tints 0");
    let bindings = vec![(Slot { set: 1, binding: 2 }, Slot { set: 0, binding: 1 })];
    insta::assert_snapshot!(indices(&Options { bindings, ..Options::default() }),
        @"blends 2, buffer_sizes 25, draw 5, layers 0, layers_sampler 0, tints 1");
}

#[test]
fn indices_never_overlap() {
    insta::assert_snapshot!(
        glsl(Stage::Fragment, MATERIAL).refusal(&Options { bindings_as_indices: true, ..Options::default() }),
        @"MSL cannot express both `blends_1` and `tints` at [[buffer(2)]]"
    );
}

#[test]
fn too_many_samplers_are_refused_but_as_spirv_cross() {
    let source = "layout(binding = 0) uniform sampler2D maps[17];
layout(location = 0) out vec4 colour;
void main() { colour = texture(maps[16], vec2(0)); }";
    insta::assert_snapshot!(
        glsl(Stage::Fragment, source).refusal(&Options::default()),
        @"MSL cannot express `maps_sampler` at [[sampler(16)]]: there are only 16 such indices"
    );
    let options = Options { conventions: Conventions::SpirvCross, ..Options::default() };
    assert!(glsl(Stage::Fragment, source).translate(&options).text.contains("array<sampler, 17> mapsSmplr"));
}

#[test]
fn the_entry_points_of_a_wgsl_module_agree_on_indices() {
    let source = "@group(1) @binding(0) var<storage, read_write> later: f32;
@group(0) @binding(0) var<uniform> unused: f32;
@compute @workgroup_size(1) fn clear() { later = 0; }";
    let bindings = wgsl(source).translate(&Options::default()).bindings;
    assert_eq!(bindings.iter().map(|it| (&*it.name, it.target.unwrap().binding)).collect::<Vec<_>>(), [("later", 1)]);
}

#[test]
fn textures_are_sampled_gathered_and_measured() {
    let source = "layout(binding = 0) uniform texture2DArray shadows;
layout(binding = 1) uniform samplerShadow nearer;
layout(binding = 2) uniform sampler2D albedo;
layout(binding = 3) uniform usamplerBuffer codes;
layout(location = 0) in vec4 place;
layout(location = 0) out vec4 colour;
float lit(texture2DArray maps) { return texture(sampler2DArrayShadow(maps, nearer), place); }
void main() {
    colour = textureProjLodOffset(albedo, place.xyw, 2.0, ivec2(1, -1)) * lit(shadows);
    colour += textureGather(albedo, place.xy, 2) + textureGrad(albedo, place.xy, place.zw, place.wz);
    colour += texelFetch(albedo, textureSize(albedo, 1) / 2, 1) * vec4(texelFetch(codes, 7));
}";
    glsl(Stage::Fragment, source).snapshot("textures");
}

#[test]
fn a_depth_texture_of_wgsl_stays_one_without_a_comparison() {
    let source = "@group(0) @binding(0) var depths: texture_depth_2d;
@fragment fn show(@builtin(position) place: vec4f) -> @location(0) f32 { return textureLoad(depths, vec2u(place.xy), 0); }";
    wgsl(source).snapshot("depth_texture");
}

#[test]
fn a_storage_image_has_the_access_that_is_used() {
    let source = "layout(binding = 0, rgba8) uniform imageCube faces;
layout(binding = 1, r32f) uniform image2D sums;
layout(binding = 2, r32ui) uniform uimage2D counts;
void main() {
    ivec3 place = ivec3(gl_GlobalInvocationID);
    imageStore(sums, place.xy, imageLoad(sums, place.xy) + imageLoad(faces, place));
    imageAtomicAdd(counts, place.xy, 1u);
}";
    glsl(Stage::Compute, source).snapshot("storage_images");
    insta::assert_snapshot!(
        glsl(Stage::Compute, source).refusal(&version(30)),
        @"MSL 3.0 cannot express an atomic operation on a texel, which needs 3.1"
    );
}

#[test]
fn an_input_attachment_is_a_texture_or_is_fetched() {
    let source = "layout(input_attachment_index = 1, binding = 0) uniform subpassInput below;
layout(location = 0) out vec4 colour;
void main() { colour = subpassLoad(below) * 0.5; }";
    glsl(Stage::Fragment, source).snapshot("input_attachment");
    let options = Options { framebuffer_fetch: true, ios: true, ..version(20) };
    glsl(Stage::Fragment, source).snapshot_with("framebuffer_fetch", &options);
}
