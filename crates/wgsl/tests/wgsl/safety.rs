use shadewright_spirv::TargetEnv;

use crate::*;

#[track_caller]
fn body_shows(body: &str, wanted: &[&str]) {
    // `v[0]` needs no guard, so every guard in the listing comes from the rest.
    shows(
        &listing(&kernel("var<private> a: array<i32, 8>;", &format!("let x = v[0]; let u = u32(x); {body}"))),
        wanted,
    );
}

#[test]
fn division_is_guarded_unless_the_divisor_is_known() {
    body_shows("v[0] = 7 / x;", &["OpSelect", "%int_n2147483648"]);
    body_shows("v[0] = x / -1;", &["OpSelect"]);
    body_shows("v[0] = x / 3;", &["!OpSelect"]);
    body_shows("v[0] = x % 3;", &["!OpSRem", "OpSDiv"]);
    body_shows("v[0] = i32(7u % u);", &["OpSelect", "OpUMod"]);
}

#[test]
fn shifts_conversions_and_bit_ranges_stay_in_range() {
    body_shows("v[0] = x << u;", &["OpBitwiseAnd %uint %u %uint_31"]);
    body_shows("v[0] = x << (u % 8u);", &["!OpBitwiseAnd"]);
    body_shows("v[0] = i32(f32(x));", &["NClamp"]);
    body_shows("v[0] = extractBits(x, u, 4u);", &["UMin %u %uint_32"]);
    body_shows("v[0] = extractBits(x, 2u, 4u);", &["!UMin"]);
    body_shows("v[0] = clamp(1, x, 2);", &["SMax", "SMin"]);
}

#[test]
fn indices_are_clamped_unless_they_cannot_be_out_of_bounds() {
    body_shows("a[x] = 1;", &["UMin %x %uint_7"]);
    body_shows("v[1] = 1;", &["OpArrayLength", "UMin"]);
    for index in ["u & 7u", "u >> 29u", "id.x", "(x & 3) * 2 + 1"] {
        body_shows(&format!("a[{index}] = 1;"), &["!UMin"]);
    }
    for index in ["u & 8u", "x % 8", "id.x + 1u", "x >> 29u", "(u & 7u) - 1u"] {
        body_shows(&format!("a[{index}] = 1;"), &["UMin"]);
    }
    body_shows("for (var i = 0; i < 8; i++) { a[i] = 1; }", &["!UMin"]);
    body_shows("for (var i = x; i < 8; i++) { a[i] = 1; }", &["UMin"]);
    body_shows("for (var i = 0; i <= 8; i++) { a[i] = 1; }", &["UMin"]);
    body_shows("for (var i = 0; i < 8; i++) { i += x; a[i] = 1; }", &["UMin"]);
}

#[test]
fn a_loop_that_may_not_end_is_bounded() {
    for endless in [
        "while v[0] > 0 {}",
        "for (var i = 0; i <= x; i++) {}",
        "for (var i = 0; i < x; i += 2) {}",
        "for (var i = 8u; i >= 0u; i--) {}",
    ] {
        body_shows(endless, &["OpAny"]);
    }
    for finite in
        ["for (var i = 0; i < x; i++) {}", "for (var i = u; i < 99u; i += 8u) {}", "for (var i = x; i >= 0; i--) {}"]
    {
        body_shows(finite, &["!OpAny"]);
    }
}

#[test]
fn texel_coordinates_and_levels_are_clamped() {
    let text =
        kernel("@group(1) @binding(0) var t: texture_2d_array<i32>;", "v[0] = textureLoad(t, id.xy, id.z, v[0]).x;");
    shows(&listing(&text), &["OpImageQueryLevels", "OpImageQuerySizeLod %v3uint"]);
    shows(&listing_with(&text, &Options { robustness: false, ..Options::default() }), &["!OpImageQuery", "!UMin"]);
}

#[test]
fn variables_start_at_zero() {
    let text =
        kernel("var<workgroup> a: array<f32, 4>; var<private> p: vec2f;", "var l: i32; v[0] = i32(a[0] + p.x) + l;");
    shows(&listing(&text), &["!ArrayStride 16", "OpControlBarrier", "LocalInvocationIndex", "OpStore %l %int_0"]);
    assert_eq!(listing(&text).matches("ArrayStride").count(), 1, "only the storage buffer has a layout");
    shows(&listing_with(&text, &Options { workgroup_init: false, ..Options::default() }), &["!OpControlBarrier"]);
}

#[test]
fn discard_keeps_the_invocation_running_and_stops_its_writes() {
    let text = "@group(0) @binding(0) var<storage, read_write> n: atomic<u32>;
        fn count() { atomicAdd(&n, 1u); }
        @fragment fn f(@location(0) x: f32) -> @location(0) f32 { if x < 0 { discard; } count(); return dpdx(x); }";
    let old = listing(text);
    assert!(old.find("OpDPdx").unwrap() < old.find("OpKill").unwrap());
    shows(&old[old.find("%count = OpFunction").unwrap()..], &["OpLoad %bool %discarded", "OpBranchConditional"]);
    let new = listing_with(text, &Options { target_env: TargetEnv::VULKAN_1_3, ..Options::default() });
    shows(&new, &["OpDemoteToHelperInvocation", "!OpKill"]);
}

#[test]
fn a_shuffle_never_reads_an_invocation_that_is_absent() {
    shows(
        &listing(&kernel("enable subgroups;", "v[0] = subgroupShuffleDown(v[0], 1u);")),
        &["BallotBitExtract", "OpSelect"],
    );
}
