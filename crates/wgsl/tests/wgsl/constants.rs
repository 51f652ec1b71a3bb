use crate::*;

#[track_caller]
fn holds(conditions: &[&str]) {
    conditions.iter().for_each(|condition| accepts(&format!("enable f16; const_assert {condition};")));
}

#[test]
fn abstract_numbers_keep_their_range_until_they_are_needed() {
    holds(&["(1 << 40) >> 38 == 4", "1e100 / 1e99 > 9.9", "5 / 2 == 2", "5 / 2.0 == 2.5", "u32(4294967295) == ~0u"]);
    holds(&["array(1, 2.5)[0] == 1.0", "all(vec2(1, 2) + 0.5f == vec2(1.5, 2.5))", "-7 % 4 == -3", "-1 >> 100 == -1"]);
}

#[test]
fn concrete_integers_wrap_and_conversions_saturate() {
    holds(&["2147483647i + 1i == i32(-2147483648)", "0u - 1u == 4294967295u", "i32(4294967295u) == -1"]);
    holds(&["i32(1e20f) == 2147483520", "u32(-1f) == 0u", "i32(-3.9) == -3", "bool(0.5h)"]);
}

#[test]
fn built_in_functions_are_evaluated() {
    holds(&[
        "countLeadingZeros(1u) == 31u && countTrailingZeros(0i) == 32 && firstLeadingBit(-1i) == -1",
        "extractBits(-16i, 2u, 4u) == -4 && insertBits(0u, 7u, 4u, 2u) == 48u",
        "dot(vec3(1, 2, 3), vec3(4, 5, 6)) == 32 && dot4I8Packed(0xFF01u, 0x0203u) == 1",
        "pack4xI8Clamp(vec4(-200, 1, 200, 0)) == 0x007F0180u && all(unpack4xI8(0x80FFu) == vec4(-1, -128, 0, 0))",
        "frexp(8.0).fract == 0.5 && frexp(8.0).exp == 4 && modf(-1.5f).whole == -1 && ldexp(1.0, 4) == 16",
        "smoothstep(1.0, 0.0, 0.25) == 0.84375 && round(2.5) == 2 && saturate(3h) == 1h",
        "determinant(mat2x2(1, 2, 3, 4)) == -2 && transpose(mat2x3(1, 2, 3, 4, 5, 6))[2].y == 6",
        "all(mat2x2(1, 2, 3, 4) * vec2(1, 1) == vec2(4, 6)) && all(select(vec2(1), vec2(2), true) == vec2(2))",
        "bitcast<u32>(1f) == 0x3F800000u && bitcast<vec2h>(0x3C00u).x == 1h",
    ]);
}

#[test]
fn a_decided_condition_skips_its_right_side() {
    holds(&["true || 1 / 0 == 0", "!(false && sqrt(-1.0) > 0)"]);
    refuses(&[
        ("const a = true || array<bool, 1 - 2>()[0];", "at least 1"),
        ("const a = true || 1;", "cannot be applied"),
    ]);
}

#[test]
fn faults_in_constant_expressions_are_errors() {
    refuses(&[
        ("const a = 9223372036854775807 + 1;", "overflows `AbstractInt`"),
        ("const a = 3e38f * 2;", "overflows `f32`"),
        ("const a = i32(-2147483648) / -1;", "overflows `i32`"),
        ("const a = 1i << 31;", "overflows `i32`"),
        ("const a: u32 = -1;", "-1 cannot be represented as `u32`"),
        ("const a = log(0.0);", "undefined"),
        ("const a = pow(-2.0, 2.0);", "undefined"),
        ("const a = normalize(vec2(0.0));", "undefined"),
        ("const a = bitcast<f32>(0x7F800000u);", "undefined"),
        ("const a = pack2x16float(vec2(1e5));", "cannot be represented as `f16`"),
        ("const a = vec2(1, 2)[2];", "out of bounds"),
        ("const_assert 1 > 2;", "is false"),
    ]);
}

#[test]
fn some_arguments_are_errors_whatever_the_others_are() {
    refuses_bodies(
        "",
        &[
            ("let x = f32(v[0]); _ = clamp(x, 2.0, 1.0);", "low bound"),
            ("_ = clamp(vec2(v[0]), vec2(0, 5), vec2(1, 4));", "low bound"),
            ("_ = smoothstep(1.0, 1.0, f32(v[0]));", "edges"),
            ("_ = extractBits(v[0], 30u, 3u);", "past bit 32"),
            ("_ = ldexp(f32(v[0]), 129);", "at most 128"),
            ("v[0] %= 0;", "division by zero"),
            ("v[0] <<= 32u;", "by 32 bits"),
            ("v[-1] = 0;", "out of bounds"),
        ],
    );
}
