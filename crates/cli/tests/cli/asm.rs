//! `assemble`, `disassemble`, `spirv-as` and `spirv-dis`.

use crate::sandbox::Sandbox;

const LISTING: &str = "OpCapability Shader\n%7 = OpTypeVoid\n";

#[test]
fn a_listing_goes_to_a_module_and_back() {
    let sandbox = Sandbox::new(&[("a.spvasm", LISTING)]);
    sandbox.ok("assemble a.spvasm --preserve-numeric-ids --target-env vulkan1.1");
    assert_eq!(sandbox.ok("disassemble a.spv --no-header --no-indent --raw-id"), LISTING);
    assert!(sandbox.ok("disassemble a.spv --style glslang").starts_with("// Module Version 10300\n"));
}

#[test]
fn the_old_names_have_their_own_defaults_and_take_pipes() {
    let sandbox = Sandbox::new(&[("a.spvasm", LISTING)]);
    sandbox.ok("spirv-as a.spvasm");
    let module = sandbox.run_with(&["spirv-as", "-", "-o", "-"], LISTING.as_bytes()).stdout;
    assert_eq!(module, sandbox.read("out.spv"));
    assert!(sandbox.run_with(&["spirv-dis"], &module).text().ends_with("       %void = OpTypeVoid\n"));
    assert!(sandbox.ok("spirv-dis --color out.spv").contains('\x1b'));
}

#[test]
fn a_listing_may_be_saved_with_a_byte_order_mark() {
    let sandbox = Sandbox::new(&[("a.spvasm", LISTING), ("b.spvasm", &format!("\u{feff}{LISTING}"))]);
    sandbox.ok("assemble a.spvasm");
    sandbox.ok("assemble b.spvasm");
    assert_eq!(sandbox.read("a.spv"), sandbox.read("b.spv"));
}

#[test]
fn bad_input_is_located_and_leaves_the_output_alone() {
    let sandbox = Sandbox::new(&[("a.spvasm", "OpNop\nOpCapability Shadr\n"), ("kept", "earlier")]);
    assert_eq!(
        sandbox.fails("spirv-as a.spvasm -o kept"),
        "error: 2: 14: `Shadr` is not a valid Capability; did you mean `Shader`?\n"
    );
    assert!(sandbox.fails("assemble a.spvasm -o kept").contains("a.spvasm:2:14"));
    assert!(sandbox.fails("spirv-dis a.spvasm -o kept").contains("a.spvasm"));
    assert!(sandbox.fails("spirv-dis --frobnicate").contains("--frobnicate"));
    assert_eq!(sandbox.text("kept"), "earlier");
}
