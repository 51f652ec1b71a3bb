//! `build`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::Sandbox;

const SCALE: &str = "#version 450\n#include <common.glsl>\nlayout(local_size_x = WIDTH) in;
layout(binding = 0) buffer Data { TYPE data[]; };\nvoid main() { data[0] *= TYPE(FACTOR); }\n";

const MANIFEST: &str = r#"
[output]
dir = "out"

[defaults]
include = ["lib"]

[[shader]]
source = "src/scale.comp"
name = "scale_{kind}_{WIDTH}"
matrix = { kind = { f32 = { TYPE = "float" }, i32 = { TYPE = "int" } }, WIDTH = [32, 64] }
exclude = [{ kind = "i32", WIDTH = 32 }]

[[shader]]
source = "src/empty.wgsl"
"#;

fn project(manifest: &str) -> Sandbox {
    Sandbox::new(&[
        ("shaders.toml", manifest),
        ("src/scale.comp", SCALE),
        ("src/empty.wgsl", "@compute @workgroup_size(1) fn main() {}"),
        ("lib/common.glsl", "#define FACTOR 2\n"),
    ])
}

#[test]
fn each_permutation_is_compiled_with_its_own_defines() {
    let sandbox = project(MANIFEST);
    sandbox.ok("build");
    let table = sandbox.ok("reflect out/scale_i32_64.spv");
    assert!(table.contains("64 x 1 x 1") && table.contains("int[]"), "{table}");
    assert!(
        sandbox.exists("out/scale_f32_32.spv")
            && sandbox.exists("out/empty.spv")
            && !sandbox.exists("out/scale_i32_32.spv")
    );
}

#[test]
fn a_header_and_a_rust_module_come_with_a_depfile() {
    let sandbox = project(
        &MANIFEST.replace("dir = \"out\"", "dir = \"o #$\"\nheader = \"s.h\"\nrust = \"s.rs\"\ndepfile = \"s.d\""),
    );
    sandbox.ok("build");
    assert!(sandbox.text("o #$/s.h").contains("static const uint32_t scale_f32_32_spv["));
    assert!(sandbox.text("o #$/s.rs").contains("pub static SCALE_F32_32: &[u32] = &[\n    0x07230203,"));
    assert_eq!(
        sandbox.text("o #$/s.d").replace("$$\\s", "$$/s"),
        "o\\ \\#$$/s.h o\\ \\#$$/s.rs: shaders.toml \\\n  lib/common.glsl \\\n  src/empty.wgsl \\\n  src/scale.comp\n"
    );
    assert!(!sandbox.exists("o #$/empty.spv"));
}

#[test]
fn a_manifest_from_windows_builds() {
    let sandbox = project(&format!("\u{feff}{}", MANIFEST.replace("src/", "src\\\\").replace('\n', "\r\n")));
    sandbox.ok("build");
    assert!(sandbox.exists("out/empty.spv"));
}

#[test]
#[cfg(unix)]
fn an_output_that_is_a_link_stays_one() {
    let sandbox = project(&MANIFEST.replace("dir = \"out\"", "header = \"link.h\""));
    sandbox.write("real.h", "");
    std::os::unix::fs::symlink("real.h", sandbox.path("link.h")).unwrap();
    sandbox.ok("build");
    assert!(sandbox.text("real.h").contains("empty_spv"));
}

#[test]
fn an_unchanged_output_is_not_rewritten() {
    let sandbox = project(MANIFEST);
    let stamp = |name| sandbox.path(name).metadata().unwrap().modified().unwrap();
    sandbox.ok("build");
    let (before, module) = (stamp("out/empty.spv"), sandbox.read("out/scale_f32_32.spv"));
    sandbox.write("lib/common.glsl", "#define FACTOR 3\n");
    sandbox.ok("build");
    assert_eq!(stamp("out/empty.spv"), before);
    assert_ne!(sandbox.read("out/scale_f32_32.spv"), module);
}

#[test]
fn under_make_an_unchanged_output_is_newer_than_its_inputs() {
    let sandbox = project(MANIFEST);
    let stamp = |name| sandbox.path(name).metadata().unwrap().modified().unwrap();
    sandbox.ok("build");
    let output = std::fs::File::options().write(true).open(sandbox.path("out/empty.spv")).unwrap();
    output.set_modified(stamp("shaders.toml") - Duration::from_secs(60)).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadewright"));
    assert!(command.arg("build").current_dir(sandbox.path("")).env("MAKELEVEL", "1").status().unwrap().success());
    assert!(stamp("out/empty.spv") >= stamp("src/empty.wgsl"));
}

#[test]
fn names_in_other_scripts_stay_apart() {
    let empty = "#version 450\nvoid main() {}";
    let manifest =
        "output.header = 's.h'\nshader = [{ source = '水.comp' }, { source = '空.comp' }, { source = 'aé.comp' }]";
    let sandbox =
        Sandbox::new(&[("shaders.toml", manifest), ("水.comp", empty), ("空.comp", empty), ("aé.comp", empty)]);
    sandbox.ok("build");
    let header = sandbox.text("s.h");
    let names: Vec<_> =
        header.lines().filter_map(|line| line.strip_prefix("static const uint32_t ")?.split('[').next()).collect();
    assert_eq!(names, ["shader_u6C34_comp_spv", "shader_u7A7A_comp_spv", "a__comp_spv"]);
}

#[test]
fn output_does_not_depend_on_where_the_project_is() {
    let manifest = MANIFEST.replace("[defaults]", "[defaults]\ndebug = true");
    let [first, second] = [project(&manifest), project(&manifest)];
    first.ok("build");
    assert_eq!(first.run_with(&["build", second.path("shaders.toml").to_str().unwrap()], b"").status, 0);
    assert_eq!(first.read("out/scale_f32_32.spv"), second.read("out/scale_f32_32.spv"));
}

#[test]
fn every_error_is_shown_once_and_nothing_is_written() {
    let sandbox = project(MANIFEST);
    sandbox.write("lib/common.glsl", "#define FACTOR 2\nint broken = nothing;\n");
    sandbox.write("src/empty.wgsl", "fn (");
    let report = sandbox.fails("build");
    assert_eq!(report.matches("lib/common.glsl:2").count(), 1, "{report}");
    assert!(report.contains("in `scale_f32_32` and 2 more") && report.contains("src/empty.wgsl:1"), "{report}");
    assert!(!sandbox.exists("out"));
}

#[test]
fn a_faulty_manifest_is_explained() {
    for (from, to, expected) in [
        ("include =", "includes =", "unknown field `includes`"),
        ("_{WIDTH}", "", "collide"),
        ("scale_{kind}", "../{kind}", "not a relative file name"),
        ("kind = \"i32\"", "kind = \"i64\"", "that the matrix lacks"),
        ("src/empty.wgsl", "src/gone.wgsl", "cannot read 'src/gone.wgsl'"),
        ("src/empty", "src\\fempty", "write `/` instead"),
        ("include =", "stage = \"pixel\"\ninclude =", "line 6"),
        ("dir = \"out\"", "header = \"a\"\ndepfile = \"a\"", "two outputs have this name"),
        ("dir = \"out\"", "header = \"lib/common.glsl\"", "it is an input"),
    ] {
        let report = project(&MANIFEST.replace(from, to)).fails("build");
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn watching_builds_again_when_an_include_changes() {
    let sandbox = project(MANIFEST);
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadewright"));
    let mut child =
        command.args(["build", "--watch"]).current_dir(sandbox.path("")).stderr(Stdio::null()).spawn().unwrap();
    let module_other_than = |earlier: Option<Vec<u8>>| {
        let deadline = Instant::now() + Duration::from_secs(30);
        let poll = || {
            std::thread::sleep(Duration::from_millis(20));
            std::fs::read(sandbox.path("out/scale_f32_32.spv")).ok()
        };
        std::iter::repeat_with(poll).take_while(|_| Instant::now() < deadline).find(|now| *now != earlier).flatten()
    };
    let first = module_other_than(None);
    sandbox.write("lib/common.glsl", "#define FACTOR 3\n");
    let second = module_other_than(first.clone());
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.is_some() && second.is_some());
}

const TWO_STAGES: &str = "@group(1) @binding(2) var<uniform> tint: vec4f;
@vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn paint() -> @location(0) vec4f { return tint; }";

#[test]
fn one_manifest_gives_every_language_with_its_bindings() {
    let manifest = r#"
        output = { dir = "out", depfile = "shaders.d" }
        defaults.targets = ["spirv", "glsl", "hlsl", "wgsl", { to = "hlsl", version = 5.0, suffix = "sm5.hlsl", flip_y = true }]
        shader = [{ source = "two.wgsl" }, { source = "src/empty.wgsl", targets = [{ to = "essl", version = 320 }] }]
    "#;
    let sandbox = project(manifest);
    sandbox.write("two.wgsl", TWO_STAGES);
    sandbox.ok("build");
    assert!(sandbox.exists("out/two.spv") && !sandbox.exists("out/empty.spv"));
    assert!(sandbox.text("out/empty.essl").starts_with("#version 320 es"));
    assert!(sandbox.text("out/two.wgsl").contains("fn corner(") && sandbox.text("out/two.wgsl").contains("fn paint("));
    assert_eq!(sandbox.text("out/two.paint.hlsl"), sandbox.ok("translate two.wgsl --to hlsl --entry-point paint"));
    let old = sandbox.ok("translate two.wgsl --to hlsl --entry-point corner --language-version 50 --flip-y");
    assert_eq!(sandbox.text("out/two.corner.sm5.hlsl"), old);
    let target = |file: &str| {
        let map: serde_json::Value = serde_json::from_str(&sandbox.text(file)).unwrap();
        map["bindings"][0]["target"].to_string()
    };
    assert_eq!(target("out/two.paint.hlsl.json"), r#"{"set":1,"binding":2}"#);
    assert_eq!(target("out/two.paint.sm5.hlsl.json"), r#"{"set":0,"binding":2}"#);
    assert!(sandbox.text("out/shaders.d").contains("out/two.paint.glsl.json"));
}

#[test]
fn a_target_that_is_wrong_or_cannot_express_a_shader_writes_nothing() {
    let failure = |targets: &str| {
        let sandbox =
            project(&format!("output.dir = \"out\"\n[[shader]]\nsource = \"src/empty.wgsl\"\ntargets = {targets}"));
        let message = sandbox.fails("build");
        assert!(!sandbox.exists("out"));
        message
    };
    for (targets, expected) in [
        (r#"["metal"]"#, "`metal` is not a language to write"),
        (r#"[{ to = "hlsl", flip = true }]"#, "hlsl: unknown field `flip`"),
        (r#"[{ to = "wgsl", version = 1 }]"#, "only for writing GLSL, HLSL or MSL"),
        (r#"["hlsl", { to = "hlsl", version = 50 }]"#, "give one a `suffix`"),
        (r#"[{ to = "hlsl", suffix = "../a" }]"#, "a `suffix` is letters"),
        (r#"["spirv", { to = "essl", version = 300 }]"#, "cannot express compute shaders"),
        (r#"["spirv", { to = "essl", version = 300 }]"#, "1 of 1 shaders failed"),
    ] {
        let message = failure(targets);
        assert!(message.contains(expected), "{targets}: {message}");
    }
}

#[test]
fn a_pattern_stands_for_each_file_that_fits() {
    let manifest = r#"
        output = { dir = "src/out", depfile = "shaders.d" }
        [[shader]]
        source = "src/**/*.wgsl"
        targets = ["spirv", "wgsl"]
        [[shader]]
        source = "src/s?ale.*"
        name = "{source}_{WIDTH}"
        include = ["lib"]
        matrix = { WIDTH = [8] }
        defines = { TYPE = "int" }
        [[shader]]
        source = "[odd].wgsl"
    "#;
    let sandbox = project(manifest);
    for file in ["src/post/fill.wgsl", "[odd].wgsl"] {
        sandbox.write(file, sandbox.text("src/empty.wgsl"));
    }
    sandbox.write("src/.#empty.wgsl", "an editor's lock");
    // The second build must not take the first one's outputs as sources.
    sandbox.ok("build");
    sandbox.ok("build");
    for file in ["empty.spv", "post/fill.spv", "post/fill.wgsl", "scale.comp_8.spv", "[odd].spv"] {
        assert!(sandbox.exists(&format!("src/out/{file}")), "{file}");
    }
    assert!(!sandbox.exists("src/out/out"));
    assert!(sandbox.text("src/out/shaders.d").ends_with("src \\\n  src/post\n"));
    sandbox.write("shaders.toml", "[[shader]]\nsource = \"src/*.mesh\"");
    assert!(sandbox.fails("build").contains("shader 1 (src/*.mesh): no file fits the pattern"));
}
