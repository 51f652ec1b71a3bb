//! The commands in the manual work as they are printed.

use std::path::Path;

use crate::sandbox::Sandbox;

const GLSL: &str =
    "#version 450\nlayout(binding = 0) buffer Data { float data[]; };\nvoid main() { data[0] *= 2.0; }\n";
const FRAGMENT: &str = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(1); }\n";
const WGSL: &str = "override radius = 1;\n@compute @workgroup_size(radius) fn main() {}\n";

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn commands_succeed() {
    for name in [
        "assembly.md",
        "checking.md",
        "formatting.md",
        "reflect.md",
        "switching.md",
        "translate.md",
        "validation.md",
        "wgsl.md",
    ] {
        let sandbox = Sandbox::new(&[("blur.comp", GLSL), ("blur.wgsl", WGSL), ("shader.frag", FRAGMENT)]);
        sandbox.ok("compile blur.comp -o blur.spv");
        let page = page(name);
        let lines: Vec<_> = blocks(&page, "sh").into_iter().flat_map(str::lines).collect();
        assert!(!lines.is_empty(), "{name}");
        for line in lines {
            let command = line.split(" #").next().unwrap().trim().replace("shaders/*", "blur");
            sandbox.ok(command.strip_prefix("shadewright ").unwrap_or(&command));
        }
    }
}

#[test]
fn the_manifest_builds() {
    let page = page("builds.md");
    let scale =
        "#version 450\nlayout(local_size_x = WIDTH) in;\nshared TYPE value;\nvoid main() { value = TYPE(1); }\n";
    let sandbox =
        Sandbox::new(&[("shaders.toml", blocks(&page, "toml")[0]), ("src/scale.comp", scale), ("src/blur.wgsl", WGSL)]);
    sandbox.ok("build shaders.toml");
    assert_eq!(sandbox.text("build/shaders/shaders.h").matches("static const uint32_t").count(), 4);
}
