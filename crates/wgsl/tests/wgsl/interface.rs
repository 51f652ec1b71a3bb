use shadewright_spirv::TargetEnv;

use crate::*;

const PIPELINE: &str = "enable f16, clip_distances, dual_source_blending, primitive_index;
    struct Varyings { @invariant @builtin(position) at: vec4f, @location(0) @interpolate(linear, centroid) uv: vec2h,
        @location(1) @interpolate(flat) n: i32 }
    struct Clipped { @builtin(position) at: vec4f, @builtin(clip_distances) planes: array<f32, 2> }
    struct Blended { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f,
        @builtin(frag_depth, less) depth: f32, @builtin(sample_mask) mask: u32 }
    struct Push { scale: f32 } var<immediate> push: Push;
    @vertex fn plain(@builtin(vertex_index) i: u32) -> Varyings { return Varyings(vec4(push.scale), vec2h(), i32(i)); }
    @vertex fn clipped() -> Clipped { return Clipped(); }
    @fragment fn shade(in: Varyings, @builtin(primitive_index) p: u32, @builtin(sample_mask) m: u32) -> Blended {
        return Blended(in.at, vec4(f32(in.uv.x)), 0.5, m + p);
    }
    @compute @workgroup_size(2, 3) fn count(@builtin(global_invocation_index) i: u32, @builtin(workgroup_index) w: u32) {}";

#[test]
fn all_entry_points_share_one_module() {
    let wanted = [
        "Version: 1.3",
        "Vertex %plain",
        "Fragment %shade",
        "LocalSize 2 3 1",
        "FragCoord",
        "Invariant",
        "NoPerspective",
        "Centroid",
        "Index 1",
        "DepthLess",
        "DepthReplacing",
        "ClipDistance",
        "PushConstant",
        "NumWorkgroups",
        "!StorageInputOutput16",
    ];
    shows(&listing(PIPELINE), &wanted);
}

#[test]
fn one_entry_point_can_be_chosen() {
    let only = |name| Options { entry_point: Some(name), ..Options::default() };
    shows(&listing_with(PIPELINE, &only("clipped")), &["%clipped", "!%shade", "!%push"]);
    assert!(attempt(PIPELINE, &only("main")).short().contains("no entry point named `main`"));
}

#[test]
fn newer_targets_work_and_older_ones_are_refused() {
    let target = |target_env| Options { target_env, debug_info: true, ..Options::default() };
    for env in [TargetEnv::VULKAN_1_1_SPIRV_1_4, TargetEnv::VULKAN_1_2, TargetEnv::VULKAN_1_3] {
        shows(
            &listing_with(PIPELINE, &target(env)),
            &[&format!("Version: {}", env.spirv_version()), "OpSource WGSL", "OpLine"],
        );
    }
    assert!(attempt(PIPELINE, &target(TargetEnv::VULKAN_1_0)).short().contains("needs Vulkan 1.1"));
}

#[test]
fn a_module_without_an_entry_point_keeps_its_functions() {
    let text =
        "fn a(p: ptr<storage, array<u32>>, t: texture_2d<f32>) -> u32 { return p[textureNumLevels(t)]; } fn b() {}";
    shows(&listing(text), &["\"unused_entry_point\"", "%a = OpFunction", "%b = OpFunction"]);
}

#[test]
fn faulty_interfaces_are_refused() {
    refuses(&[
        ("@compute fn f() {}", "needs `@workgroup_size`"),
        ("@compute @workgroup_size(0) fn f() {}", "at least 1"),
        ("@compute @workgroup_size(1u, 1i) fn f() {}", "must be `u32`"),
        ("@vertex @fragment fn f() {}", "only one stage"),
        ("@vertex fn f() {}", "must return `@builtin(position)`"),
        ("@fragment fn f(x: f32) {}", "needs `@location` or `@builtin`"),
        ("@fragment fn f(@location(0) x: i32) {}", "cannot be interpolated"),
        ("@fragment fn f(@location(0) x: f32, @location(0) y: f32) {}", "used twice"),
        ("@fragment fn f(@builtin(vertex_index) i: u32) {}", "input of a fragment shader"),
        ("@fragment fn f(@builtin(position) p: vec3f) {}", "must be `vec4<f32>`"),
        ("@fragment fn f() {} fn g() { f(); }", "is an entry point"),
        ("fn f(@location(0) x: f32) {}", "not an entry point"),
        ("var<workgroup> w: i32; fn g() { w = 1; } @fragment fn f() { g(); }", "workgroup variable `w`"),
        ("@compute @workgroup_size(1) fn f() { _ = dpdx(1.0); }", "`dpdx` cannot be used in a compute shader"),
    ]);
    refuses_bodies("@group(0) @binding(0) var<uniform> u: i32;", &[("v[0] = u;", "same group and binding")]);
}

#[test]
fn a_color_is_fetched_from_an_input_attachment_after_the_last_group() {
    let shader = |rest: &str| format!("enable f16, chromium_experimental_framebuffer_fetch; {rest}");
    let text = shader(
        "@group(1) @binding(0) var<uniform> u: f32; struct In { @color(2) id: u32 }
         @fragment fn f(@color(5) old: vec3h, in: In) -> @location(0) vec3h { return old * f16(u) * f16(in.id); }",
    );
    shows(
        &listing(&text),
        &[
            "%old DescriptorSet 2",
            "%old Binding 5",
            "%id InputAttachmentIndex 2",
            "%uint SubpassData",
            "OpImageRead %v4float",
        ],
    );
    refuses(&[
        ("@fragment fn f(@color(0) a: f32) {}", "needs the extension"),
        (&shader("@fragment fn f(@color(8) a: f32) {}"), "7"),
        (&shader("@fragment fn f(@color(0) a: bool) {}"), "numeric"),
        (&shader("@fragment fn f(@color(0) a: f32, @color(0) b: f32) {}"), "color"),
        (&shader("@fragment fn f(@color(0) @location(0) a: f32) {}"), "cannot be used with"),
        (&shader("@fragment fn f() -> @color(0) f32 { return 0; }"), "a `@color`"),
    ]);
}
