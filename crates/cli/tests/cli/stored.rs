//! What users stored with the first release still opens. That release wrote the files in `version_1`, or took them as
//! its manual shows them, so they must never be edited.

use std::path::Path;

use crate::sandbox::Sandbox;

fn version_1() -> Sandbox {
    let (sandbox, root) = (Sandbox::new(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/version_1"));
    for folder in ["", "campaign", "campaign/seed-4"].map(Path::new) {
        for entry in root.join(folder).read_dir().unwrap().map(Result::unwrap).filter(|it| it.path().is_file()) {
            sandbox.write(folder.join(entry.file_name()).to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
    }
    sandbox
}

#[test]
fn a_manifest_gives_the_same_names() {
    let sandbox = version_1();
    sandbox.write("lib/size.glsl", "layout(local_size_x = WIDTH) in;");
    sandbox.write("src/scale.comp", "#version 450\n#include \"size.glsl\"\nshared TYPE sum;\nvoid main() { sum++; }");
    sandbox.write("src/blur.wgsl", "override radius: u32; @compute @workgroup_size(radius) fn main() {}");
    sandbox.ok("build");
    let header = sandbox.text("build/shaders/shaders.h");
    let arrays: Vec<_> = header.split([' ', '[']).filter(|word| word.ends_with("_spv")).collect();
    assert_eq!(arrays, ["scale_f32_32_spv", "scale_f32_64_spv", "scale_i32_64_spv", "blur_spv"]);
    assert!(sandbox.text("build/shaders/shaders.d").contains("lib/size.glsl"));
}

#[test]
fn yaml_gives_every_byte_of_its_container() {
    let sandbox = version_1();
    sandbox.write("kernel.dxo", include_bytes!("../../../dx/tests/dx/data/kernel.dxo"));
    sandbox.ok("container strip kernel.dxo --part ILDB --part STAT --part SRCI");
    assert_eq!(sandbox.run("container from-yaml kernel.yaml").stdout, sandbox.read("kernel.dxo"));
}

#[test]
#[cfg(unix)]
fn an_edit_log_leads_back_to_its_original() {
    let sandbox = version_1();
    sandbox.ok("reduce campaign/seed-4/variant.comp --preserve-semantics -o undone.comp -- true");
    assert_eq!(sandbox.text("undone.comp"), sandbox.text("campaign/seed-4/original.comp"));
}

#[test]
#[cfg(unix)]
fn a_campaign_goes_on_from_where_it_stopped() {
    let sandbox = version_1();
    let printed =
        sandbox.shell("! $S fuzz count.comp --seeds 0..16 --compiler 'sh compiler.sh {in} {out}' -o campaign");
    assert_eq!(printed, "16 variants, 1 finding: campaign/index.html\n");
    let campaign: serde_json::Value = serde_json::from_str(&sandbox.text("campaign/campaign.json")).unwrap();
    // Four of these were counted before.
    assert_eq!([&campaign["findings"][0]["seed"], &campaign["findings"][0]["count"]], [4, 9]);
}
