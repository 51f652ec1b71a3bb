//! Float controls, printing, and the limit on work.

use insta::assert_snapshot;
use shadewright_glsl::Stage;
use shadewright_run::{Cpu, Device, Error, Job};

use crate::{DATA, buffer, dispatch, shader, slot};

/// The line that gives a shader a float control for 32 bits, from the numbers of its capability and its mode.
pub fn float_control(capability: u32, mode: u32) -> String {
    format!(
        "#extension GL_EXT_spirv_intrinsics : require
         spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [{capability}], {mode}, 32);"
    )
}

#[test]
fn float_controls_are_honoured() {
    let body = "$ void main() {
        v[0] = uint(float(v[0]));
        v[1] = floatBitsToUint(uintBitsToFloat(v[1]) * 2.0);
        v[2] = floatBitsToUint(uintBitsToFloat(v[2]) - 1e-30);
    }";
    let one = 1f32.to_bits();
    let run = |mode: &str| dispatch(&mut Cpu::default(), &format!("{mode}{body}"), 1, &[16777219, 5, one]).0;
    assert_eq!(run(""), [16777220, 10, one]);
    assert_eq!(run(&float_control(4468, 4463)), [16777218, 10, one - 1]);
    assert_eq!(run(&float_control(4465, 4460)), [16777220, 0, one]);
}

fn printed(cpu: &mut Cpu, groups: u32, statements: &str) -> Vec<String> {
    let source = format!(
        "#extension GL_EXT_debug_printf : require
         #extension GL_EXT_shader_explicit_arithmetic_types : require
         layout(local_size_x = 2) in; {DATA} void main() {{ uint i = gl_GlobalInvocationID.x; {statements} }}"
    );
    let mut job = Job::default();
    job.bind(slot(0), buffer(&[21]), None);
    _ = cpu.dispatch(&shader(&source, Stage::Compute), [groups, 1, 1], &mut job);
    job.printed
}

#[test]
fn printf_has_the_conversions_of_c_and_those_for_vectors() {
    let lines = printed(
        &mut Cpu::default(),
        1,
        r#"if (i == 0) { return; }
        debugPrintfEXT("%u %d %x %04X %o 100%%", 2 * v[0], -int(v[0]), -1, 255u, 8);
        debugPrintfEXT("%f %.2f %8.3e %g %+.0f", 1.5, 2.0 / 3.0, 12345.678, 0.0001, 2.0);
        debugPrintfEXT("(%1.1v3f) (%v2i) %lu %ul %lx", vec3(1, 2, 3), ivec2(-1, i), 1ul << 40, 7ul, 1ul << 40);
        debugPrintfEXT("%d %f %s %u", 1.5, 3);"#,
    );
    assert_snapshot!(lines.join("\n"), @r"
    42 -21 ffffffff 00FF 10 100%
    1.500000 0.67 1.235e+04 0.0001 +2
    (1.0, 2.0, 3.0) (-1, 1) 1099511627776 7 10000000000
    1.5 3 %s %u
    ");
}

#[test]
fn what_is_printed_is_in_the_order_of_workgroups_and_survives_an_endless_loop() {
    let busy =
        r#"uint n = i; for (int k = 0; k < 999; k++) { n = n * 3 + v[0]; } if (n != 1) { debugPrintfEXT("%u", i); }"#;
    let expected: Vec<_> = (0..20_000).map(|index| index.to_string()).collect();
    assert_eq!(printed(&mut Cpu { threads: Some(3), ..Cpu::default() }, 10_000, busy), expected);
    let endless = r#"debugPrintfEXT("in"); while (v[0] > 0) {}"#;
    assert_eq!(printed(&mut Cpu { max_steps: 1000, ..Cpu::default() }, 1, endless), ["in", "in"]);
}

#[test]
fn the_limit_counts_work_and_not_instructions() {
    let ends = |width: u32, body: &str| {
        let source = format!(
            "layout(local_size_x = {width}) in; {DATA}
             void main() {{ uint n = v[0]; for (int k = 0; k < 1000; k++) {{ {body} }} v[1] = n; }}"
        );
        let mut job = Job::default();
        job.bind(slot(0), buffer(&[0, 0]), None);
        let outcome =
            Cpu { max_steps: 40_000, ..Cpu::default() }.dispatch(&shader(&source, Stage::Compute), [1; 3], &mut job);
        !matches!(outcome, Err(Error::Endless { .. }))
    };
    assert!(ends(1, "n = n * 3 + 1;") && ends(32, "n = n * 3 + 1;") && ends(1, "atomicAdd(v[0], 1);"));
    assert!(!ends(1024, "n = n * 3 + 1;") && !ends(32, "atomicAdd(v[0], 1);"));
}
