use crate::sandbox::Sandbox;

const SHADER: &str = "override n: u32 = 1; var<workgroup> w: array<u32, 4>;
    @compute @workgroup_size(n) fn first(@builtin(global_invocation_id) id: vec3u) { w[id.x] = 1u; }
    @fragment fn second() {}";

fn sandbox() -> Sandbox {
    Sandbox::new(&[("a.wgsl", SHADER), ("wrong.wgsl", "fn f() {\n  let n = 1;\n  n = 2;\n}")])
}

#[test]
fn the_format_follows_the_flag_or_the_extension() {
    let sandbox = sandbox();
    assert!(sandbox.ok("tint a.wgsl").starts_with("; SPIR-V\n; Version: 1.3"));
    sandbox.ok("tint a.wgsl -o a.spv --validate");
    assert_eq!(sandbox.read("a.spv")[..4], 0x0723_0203u32.to_ne_bytes());
    assert_eq!(sandbox.run("tint -f spirv a.wgsl").stdout, sandbox.read("a.spv"));
    assert_eq!(sandbox.ok("tint --format=none a.wgsl"), "");
}

#[test]
fn flags_reach_the_compiler() {
    let sandbox = sandbox();
    let plain = sandbox.ok("tint a.wgsl --disable-robustness false");
    assert!(plain.contains("%second") && plain.contains("UMin") && plain.contains("OpControlBarrier"));
    let text = sandbox.ok(
        "tint a.wgsl -ep first --overrides n=4 --spirv-version 1.4 --disable-robustness --disable-workgroup-init=true",
    );
    assert!(text.contains("Version: 1.4") && text.contains("LocalSize 4 1 1"));
    assert!(!text.contains("%second") && !text.contains("UMin") && !text.contains("OpControlBarrier"));
}

#[test]
fn an_error_is_in_tints_form_and_nothing_is_written() {
    let sandbox = sandbox();
    let text = sandbox.fails("tint wrong.wgsl -o out.spv");
    assert!(text.starts_with("wrong.wgsl:3:3 error: cannot assign to `n`\nwrong.wgsl:2:7 note: "), "{text}");
    assert!(!sandbox.exists("out.spv"));
    assert_eq!(sandbox.ok("tint --parse-only wrong.wgsl"), "");
}

#[test]
fn other_formats_and_their_flags_are_refused_by_name() {
    let sandbox = sandbox();
    assert!(sandbox.fails("tint -f ir a.wgsl").contains("'ir' is not supported"));
    assert!(sandbox.fails("tint --dump-ir a.wgsl").contains("'--dump-ir' is not supported"));
    assert!(sandbox.fails("tint a.spv").contains("only be written as wgsl, glsl, hlsl or msl"));
}

#[test]
fn wgsl_and_glsl_are_written_from_either_input() {
    let sandbox = sandbox();
    sandbox.ok("tint a.wgsl -o a.spv");
    for input in ["a.wgsl", "a.spv"] {
        assert!(sandbox.ok(&format!("tint {input} -ep second -f wgsl")).contains("@fragment\nfn second()"));
        assert!(sandbox.ok(&format!("tint {input} -ep second -f glsl")).starts_with("#version 310 es"));
        assert!(sandbox.ok(&format!("tint {input} -ep second -f glsl --glsl-desktop")).starts_with("#version 460"));
    }
}
