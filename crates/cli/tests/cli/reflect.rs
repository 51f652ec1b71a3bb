//! `reflect`.

use crate::sandbox::Sandbox;

const WGSL: &str = "@group(1) @binding(2) var<storage, read_write> data: array<u32>;
@compute @workgroup_size(8, 2) fn main() { data[0] = 1; }";

#[test]
fn a_source_and_its_module_give_the_same_table() {
    let sandbox =
        Sandbox::new(&[("a.comp", "#version 450\nlayout(binding = 2) buffer B { uint n; };\nvoid main() {}")]);
    sandbox.ok("compile a.comp -o a.spv");
    assert_eq!(sandbox.ok("reflect a.spv"), sandbox.ok("reflect a.comp"));
}

#[test]
fn wgsl_is_shown_as_declared() {
    let table = Sandbox::new(&[("a.wgsl", WGSL)]).ok("reflect a.wgsl");
    let expected = ["main  GLCompute  8 x 2 x 1", "1    2        storage_buffer  data  array<u32>"];
    assert!(expected.iter().all(|line| table.contains(line)), "{table}");
}

#[test]
fn the_json_of_wgsl_is_that_of_its_module_and_one_more_key() {
    let sandbox = Sandbox::new(&[("a.wgsl", WGSL)]);
    sandbox.ok("compile a.wgsl -o a.spv");
    let json = |name| serde_json::from_str(&sandbox.ok(&format!("reflect {name} --format json"))).unwrap();
    let [mut of_source, of_module]: [serde_json::Map<_, _>; 2] = ["a.wgsl", "a.spv"].map(json);
    assert!(of_source.remove("wgsl").is_some());
    assert_eq!(of_source, of_module);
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
