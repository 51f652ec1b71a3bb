//! Results that the language leaves undefined are reported where they have an effect, and nowhere else.

use insta::assert_snapshot;
use shadewright_run::{Cpu, Fault, Report};

use crate::dispatch;

/// `minus` is -1, `zero` 0, `f` -2.0 and `nought` 0.0, but no compiler can know that.
fn reports(statements: &str) -> Vec<Report> {
    let source = format!(
        "$ void main() {{ int minus = int(v[0]), zero = int(v[1]); float f = 2.0 * float(minus), nought = float(zero);
         {statements} }}"
    );
    let (_, reports) = dispatch(&mut Cpu::default(), &source, 1, &[u32::MAX, 0, 0]);
    reports
}

#[test]
fn each_operation_is_reported_outside_its_domain_and_not_at_its_edge() {
    let mut said = String::new();
    for (undefined, defined) in [
        ("1 << 32 + zero", "1 << 31 + zero"),
        ("1 >> minus", "1 >> zero"),
        ("1u / uint(zero)", "1u / uint(minus)"),
        ("(1 << 31) / minus", "(1 << 30) / minus"),
        ("-7 % (3 + zero)", "7 % (3 + zero)"),
        ("7 % minus", "zero % 1"),
        ("mod(1.0, nought)", "mod(1.0, f)"),
        ("bitfieldExtract(5, 30 + zero, 3)", "bitfieldExtract(5, 30 + zero, 2)"),
        ("bitfieldInsert(5, 1, minus, 1)", "bitfieldInsert(5, 1, 32 + zero, 0)"),
        ("uint(f)", "uint(f / 4.0)"),
        ("int(2147483648.0 + nought)", "int(-2147483648.0 + nought)"),
        ("int(nought / nought)", "int(f)"),
        ("sqrt(f)", "sqrt(nought)"),
        ("inversesqrt(nought)", "inversesqrt(-f)"),
        ("log2(nought)", "log(-f)"),
        ("acos(f)", "asin(f / 2.0)"),
        ("acosh(nought)", "acosh(1.0 + nought)"),
        ("atanh(f / 2.0)", "atanh(nought)"),
        ("atan(nought, nought)", "atan(nought, f)"),
        ("pow(f, 2.0)", "pow(nought, 2.0)"),
        ("pow(nought, nought)", "pow(-f, f)"),
        ("clamp(1.0, nought, f)", "clamp(1.0, f, f)"),
        ("clamp(1, zero, minus)", "clamp(1u, uint(zero), uint(minus))"),
        ("smoothstep(nought, f, 1.0)", "smoothstep(f, nought, 1.0)"),
    ] {
        let store = |value| reports(&format!("v[2] = floatBitsToUint(float({value}));"));
        assert_eq!(store(defined), [], "{defined}");
        let [report] = &store(undefined)[..] else { panic!("{undefined}") };
        assert_eq!(report.fault, Fault::UndefinedResult);
        said += &format!("{undefined}: {}\n", report.message.split(", and").next().unwrap());
    }
    assert_snapshot!(said, @r"
    1 << 32 + zero: shifts by the operand's width or more
    1 >> minus: shifts by the operand's width or more
    1u / uint(zero): divides an integer by zero
    (1 << 31) / minus: divides the least integer by -1
    -7 % (3 + zero): takes a remainder with a negative operand
    7 % minus: takes a remainder with a negative operand
    mod(1.0, nought): takes a remainder by zero
    bitfieldExtract(5, 30 + zero, 3): names bits beyond the operand's width
    bitfieldInsert(5, 1, minus, 1): names bits beyond the operand's width
    uint(f): converts a float to an integer that cannot hold it
    int(2147483648.0 + nought): converts a float to an integer that cannot hold it
    int(nought / nought): converts a float to an integer that cannot hold it
    sqrt(f): takes `sqrt` of a negative number
    inversesqrt(nought): takes `inversesqrt` of zero or less
    log2(nought): takes a logarithm of zero or less
    acos(f): takes `asin` or `acos` of a number beyond 1
    acosh(nought): takes `acosh` of less than 1
    atanh(f / 2.0): takes `atanh` of 1 or beyond
    atan(nought, nought): takes `atan` of zero over zero
    pow(f, 2.0): takes `pow` of a negative number, or of zero to zero or less
    pow(nought, nought): takes `pow` of a negative number, or of zero to zero or less
    clamp(1.0, nought, f): clamps to a minimum above the maximum
    clamp(1, zero, minus): clamps to a minimum above the maximum
    smoothstep(nought, f, 1.0): gives `smoothstep` edges that do not rise
    ");
}

#[test]
fn the_report_is_at_the_operation_and_names_the_effect() {
    let all = reports(
        "float a = sqrt(f);
         float b = log(f);
         float c[2] = float[](1.0, pow(f, f));
         if (a + 1.0 > 0.0) { v[2] = 1; }
         v[2] = v[floatBitsToUint(b) & 1u];
         v[2] = floatBitsToUint(c[1 + zero]);",
    );
    assert_snapshot!(all.iter().map(|report| format!("{}: {report}\n", report.location)).collect::<String>(), @r"
    test:3: invocation (0, 0, 0) takes `sqrt` of a negative number, and branches on the undefined result
    test:4: invocation (0, 0, 0) takes a logarithm of zero or less, and indexes with the undefined result
    test:5: invocation (0, 0, 0) takes `pow` of a negative number, or of zero to zero or less, and stores, or indexes with, the undefined result
    ");
}

#[test]
fn a_result_that_has_no_effect_is_not_reported() {
    for harmless in [
        "float root = sqrt(f); v[2] = 1;",
        "float root = sqrt(f); v[2] = uint(mix(root, 1.0, f < 0.0));",
        "float root = sqrt(f); if (f < 0.0) { root = 0.0; } v[2] = uint(root);",
        "bool is_far = sqrt(f) > 1.0, is_real = f >= 0.0; if (is_real && is_far) { v[2] = 1; }",
        "v[2] = uint(sqrt(vec2(f, 4.0)).y);",
        "v[2] = floatBitsToUint(refract(vec2(1, 0), vec2(0, 1), -f).x);",
    ] {
        assert_eq!(reports(harmless), [], "{harmless}");
    }
}

#[test]
fn starting_over_to_trace_does_no_work_twice() {
    let source = "layout(local_size_x = 64) in; $ void main() {
        uint i = gl_GlobalInvocationID.x;
        for (int k = 0; k < 100; k++) { v[i] += 1; }
        if (sqrt(float(60000 - int(i))) > 1000.0) { v[i] = 0; }
    }";
    let (v, reports) = dispatch(&mut Cpu::default(), source, 1000, &[0; 64000]);
    assert!(v.iter().all(|&word| word == 100));
    assert_eq!(reports.iter().map(|report| report.invocation).collect::<Vec<_>>(), [[60001, 0, 0]]);
}
