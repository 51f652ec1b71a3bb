//! `shadewright compile` and `shadewright check`.

use crate::sandbox::Sandbox;

const GLSL: &str = "#version 450\n#include <width.glsl>\nlayout(local_size_x = WIDTH * SCALE) in;\nvoid main() {}\n";
const WGSL: &str = "override width = 1;\n@compute @workgroup_size(width) fn main() {}\n";

fn project() -> Sandbox {
    Sandbox::new(&[
        ("a.comp", GLSL),
        ("lib/width.glsl", "#define WIDTH 8\n"),
        ("b.wgsl", WGSL),
        ("bad.wgsl", "fn f() { g(); }"),
    ])
}

#[test]
fn both_languages_compile_in_one_call() {
    let sandbox = project();
    sandbox.ok("compile -Ilib -DSCALE=2 --override width=5 --validate --depfile --out-dir out -O a.comp b.wgsl");
    assert!(sandbox.ok("disassemble out/a.comp.spv").contains("LocalSize 16 1 1"));
    assert!(sandbox.ok("disassemble out/b.wgsl.spv").contains("LocalSize 5 1 1"));
    assert!(sandbox.text("out/a.comp.spv.d").ends_with("a.comp.spv: a.comp lib/width.glsl\n"));
}

#[test]
fn standard_input_goes_to_standard_output() {
    let run = project().run_with(&["compile", "-Os", "--language", "wgsl", "-"], WGSL.as_bytes());
    assert!(run.stdout.starts_with(&0x0723_0203_u32.to_ne_bytes()), "{}", run.stderr);
}

#[test]
fn a_failure_leaves_the_earlier_output() {
    let sandbox = project();
    sandbox.write("out.spv", "earlier");
    assert!(sandbox.fails("compile bad.wgsl -o out.spv").contains("bad.wgsl:1:10"));
    assert_eq!(sandbox.text("out.spv"), "earlier");
}

#[test]
fn a_source_is_never_overwritten() {
    let (sandbox, source) = (project(), "#version 450\nvoid main() {}\n");
    sandbox.write("c.comp", source);
    for command in ["compile", "glslc", "glslang -V"] {
        assert!(sandbox.fails(&format!("{command} c.comp -o ./c.comp")).contains("would replace the source"));
    }
    assert_eq!(sandbox.text("c.comp"), source);
    sandbox.write("w.wgsl", "");
    assert!(sandbox.fails("tint --format spirv w.wgsl -o w.wgsl").contains("would replace the source"));
}

#[test]
fn only_the_old_names_accept_what_vulkan_lacks() {
    let sandbox = project();
    sandbox.write("r.frag", "#version 450\nlayout(binding = 0) uniform sampler2DRect s;\nvoid main() {}\n");
    assert!(sandbox.fails("compile r.frag").contains("Vulkan has no rectangle images"));
    sandbox.ok("glslc r.frag");
    sandbox.ok("glslang -V r.frag");
}

#[test]
fn two_inputs_may_not_share_an_output() {
    let sandbox = project();
    sandbox.write("lib/b.wgsl", WGSL);
    assert!(sandbox.fails("compile b.wgsl lib/b.wgsl").contains("'b.wgsl.spv'"));
}

#[test]
fn check_reports_sources_and_modules_in_order() {
    let sandbox = project();
    sandbox.ok("compile b.wgsl");
    sandbox.ok("check -Ilib -DSCALE a.comp b.wgsl b.wgsl.spv");
    sandbox.write("cut.spv", &sandbox.read("b.wgsl.spv")[..28]);
    let text = sandbox.fails("check --message-format json cut.spv b.wgsl bad.wgsl");
    let messages: Vec<serde_json::Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(messages[0]["message"].as_str().unwrap().starts_with("cut.spv: "));
    assert_eq!((messages.len(), &messages[1]["primary"]["file"]), (2, &"bad.wgsl".into()));
    assert_eq!(messages[0]["code"], "invalid-module");
    assert!(!sandbox.exists("a.comp.spv"));
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_permissions_and_a_dangling_link_gets_its_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new(&[("a.comp", "#version 450\nvoid main() {}"), ("private.spv", "")]);
    std::fs::set_permissions(sandbox.path("private.spv"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("new.spv", sandbox.path("link.spv")).unwrap();
    sandbox.ok("compile a.comp -o private.spv");
    sandbox.ok("compile a.comp -o link.spv");
    assert_eq!(sandbox.path("private.spv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(sandbox.read("new.spv"), sandbox.read("private.spv"));
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 4);
}

#[test]
fn the_optimiser_refuses_wrong_intrinsics() {
    let sandbox = project();
    let source = "#version 450\n#extension GL_EXT_spirv_intrinsics : require\n\
        spirv_instruction(id = 79) vec2 shuffle(float x);\n\
        layout(binding = 0) buffer B { vec2 v; };\nvoid main() { v = shuffle(1.0); }\n";
    sandbox.write("i.comp", source);
    for command in ["compile -O", "glslc -O", "glslang -V -Os"] {
        assert!(sandbox.fails(&format!("{command} i.comp -o i.spv")).contains("OpVectorShuffle"), "{command}");
    }
}
