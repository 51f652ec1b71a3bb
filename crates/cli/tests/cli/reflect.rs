//! `reflect`.

use crate::sandbox::Sandbox;

const WGSL: &str = "@group(1) @binding(2) var<storage, read_write> data: array<u32>;
@compute @workgroup_size(8, 2) fn main() { data[0] = 1; }";

#[test]
fn a_source_and_its_module_give_the_same_table() {
    let sandbox = Sandbox::new(&[("a.wgsl", WGSL)]);
    sandbox.ok("compile a.wgsl -o a.spv");
    let table = sandbox.ok("reflect a.wgsl");
    assert!(table.contains("main  GLCompute  8 x 2 x 1") && table.contains("1    2        storage_buffer"), "{table}");
    assert_eq!(sandbox.ok("reflect a.spv"), table);
}

#[test]
fn json_is_for_programs() {
    let json: serde_json::Value =
        serde_json::from_str(&Sandbox::new(&[("a.wgsl", WGSL)]).ok("reflect a.wgsl --format json")).unwrap();
    assert_eq!(json["descriptors"][0]["binding"], 2);
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new(&[("a.wgsl", "fn ("), ("a.spv", "not a module")]);
    assert!(sandbox.fails("reflect a.wgsl").contains("a.wgsl:1:4"));
    assert!(sandbox.fails("reflect a.spv").contains("not a SPIR-V module"));
}
