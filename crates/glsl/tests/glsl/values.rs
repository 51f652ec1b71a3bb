//! What expressions and statements compute. The checker folds constants by itself; the code that is emitted for
//! variables is folded by the optimiser. Both must arrive at the value that the specification gives.

use crate::*;

const EXTENSIONS: &str = "EXT_shader_explicit_arithmetic_types EXT_long_vector";
const GLOBALS: &str = "layout(binding = 0) buffer Result { int result; };
    struct Pair { int first; vec2 second; };";

const OPERANDS: [&str; 8] = [
    "bool yes = true",
    "int seven = 7",
    "vec2 v = vec2(1, 2)",
    "vec4 w = vec4(1, 2, 3, 4)",
    "mat2 m = mat2(1, 2, 3, 4)",
    "Pair p = Pair(5, vec2(0.0, 1))",
    "Pair q = Pair(5, vec2(-0.0, 1))",
    "int list[3] = int[](4, 5, 6)",
];

/// The constant that `main` ends up storing in `result`, as the listing names it.
fn stored(functions: &str, body: &str, is_optimised: bool) -> String {
    let text = with_extensions(EXTENSIONS, &format!("{GLOBALS}\n{functions}\nvoid main() {{ {body} }}"));
    let mut output = compile(&[("a.comp", &text)], &recent());
    assert_eq!(errors_of(&output), [""; 0], "{body}");
    let mut words = output.modules.remove(0).words;
    if is_optimised {
        words = shadewright_opt::optimize(&words, &shadewright_opt::Options::performance()).unwrap();
    }
    let listing = shadewright_asm::disassemble(&words, &Default::default()).unwrap();
    lines_with(&listing, &["OpStore"]).split_whitespace().last().unwrap().to_owned()
}

fn name_of(value: i32) -> String {
    format!("%int_{value}").replace('-', "n")
}

#[test]
fn constants_and_variables_give_the_same_values() {
    for (expression, wanted) in [
        ("seven % 4 + (seven << 2) - ~seven", 39),
        ("yes && !yes || yes ^^ false", 1),
        ("yes ? seven : -seven", 7),
        ("p.first + p.second.y", 6),
        ("p == q", 1),
        ("list != int[](4, 5, 7)", 1),
        ("v == w.xy && m != mat2(1)", 1),
        ("list[seven - 5] + list.length()", 9),
        ("(m * v).y", 10),
        ("(v * m).y", 11),
        ("(m * m)[1][0]", 15),
        ("(m * 2.0 + m)[0][1]", 6),
        ("mat3(m)[2][2] + mat3(m)[1][0]", 4),
        ("mat2(seven)[1][1] + mat2(seven)[0][1]", 7),
        ("mat2(v.yx, w.zw)[1][0] + mat2(w.wzy, 9)[1][0]", 5),
        ("vec3(w).z + vec4(m).w + float(v)", 8),
        ("ivec3(yes, v).z", 2),
        ("clamp(w, 2.0, 3.0).x + mod(w, 3.0).w", 3),
        ("uint8_t(seven * 40)", 24),
    ] {
        for qualifier in ["const", ""] {
            let operands: String = OPERANDS.iter().map(|it| format!("{qualifier} {it};")).collect();
            let body = format!("{operands} result = int({expression});");
            assert_eq!(stored("", &body, qualifier.is_empty()), name_of(wanted), "{qualifier} {expression}");
        }
    }
}

#[test]
fn effects_happen_once_and_in_order() {
    for (functions, body, wanted) in [
        ("", "int i = 1; int j = (i++, i * 10); result = j + i--;", 22),
        ("", "int i = 0; int a[2] = int[](1, 2); a[i++] += 5; result = a[0] * 10 + i;", 61),
        ("", "int i = 0; bool b = false && ++i > 0; b = true || ++i > 0; result = i;", 0),
        ("", "ivec3 v = ivec3(1, 2, 3); v.zx = v.xy; result = v.x * 100 + v.y * 10 + v.z;", 221),
        ("int n = 0; void a() { n += 1; } void b() { n += 2; }", "n == 1 ? a() : b(); result = n;", 2),
        ("void f(inout int a, out int b) { b = a++; }", "int i = 3; float x; f(i, x); result = i * 10 + int(x);", 43),
        ("", "int i = 2; switch (i) { case 2: i += 1; default: i *= 5; break; case 3: i = 0; } result = i;", 15),
    ] {
        assert_eq!(stored(functions, body, true), name_of(wanted), "{body}");
    }
}

#[test]
fn bit_functions_work_on_both_halves_of_a_wide_integer() {
    for (expression, wanted) in [
        ("findMSB(high)", 41),
        ("findLSB(high)", 40),
        ("findMSB(-int64_t(high))", 41),
        ("bitCount(high | 1ul)", 3),
        ("bitfieldExtract(u64vec2(high), 39, 3).y", 6),
        ("bitfieldExtract(i64vec2(high), 39, 3).y", -2),
        ("bitfieldReverse(u64vec2(high)).y >> 22", 3),
        ("bitfieldInsert(u64vec2(high), u64vec2(1), 39, 2).y >> 39", 5),
    ] {
        let body = format!("uint64_t high = 3ul << 40; result = int({expression});");
        assert_eq!(stored("", &body, true), name_of(wanted), "{expression}");
    }
}

#[test]
fn a_bit_field_at_an_int_offset_may_lie_beyond_a_narrow_operand() {
    for (expression, wanted) in [
        ("bitfieldInsert(low, high, 16, 8)", 0x30005),
        ("bitfieldInsert(uint8_t(low), uint8_t(high), 8, 8)", 0x305),
        ("bitfieldExtract(-int16_t(low), 12, 16)", -1),
        ("bitfieldInsert(low, high, 4s, 4s)", 0x35),
    ] {
        let body = format!("uint16_t low = 5us, high = 3us; result = int({expression});");
        assert_eq!(stored("", &body, true), name_of(wanted), "{expression}");
    }
}
