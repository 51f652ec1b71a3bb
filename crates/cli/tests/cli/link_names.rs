//! `link-names`, `completions` and `man`: what a user runs once, after installing.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use crate::sandbox::Sandbox;

#[test]
fn a_link_runs_as_the_old_tool() {
    let sandbox = Sandbox::new(&[]);
    sandbox.ok("link-names bin");
    let output = Command::new(sandbox.path("bin/spirv-as")).arg("--help").output().unwrap();
    assert!(output.stdout.starts_with(b"Usage: spirv-as"));
}

#[test]
fn llvm_names_are_linked_only_on_request() {
    let (sandbox, name) = (Sandbox::new(&[]), format!("bin/llvm-objcopy{EXE_SUFFIX}"));
    sandbox.ok("link-names bin");
    assert!(!sandbox.exists(&name));
    sandbox.ok("link-names bin --llvm");
    assert!(sandbox.exists(&name));
}

#[test]
fn another_program_is_replaced_only_by_force() {
    let name = format!("bin/spirv-val{EXE_SUFFIX}");
    let sandbox = Sandbox::new(&[(&name, "the real one")]);
    assert!(sandbox.fails("link-names bin").contains("--force"));
    assert_eq!(sandbox.text(&name), "the real one");
    assert!(!sandbox.exists(&format!("bin/glslc{EXE_SUFFIX}")));
    sandbox.ok("link-names bin --force");
    assert_ne!(sandbox.read(&name), b"the real one");
}

#[test]
fn completions_and_man_pages_know_every_flag() {
    let sandbox = Sandbox::new(&[]);
    assert!(sandbox.ok("completions bash").contains("--preserve-numeric-ids"));
    sandbox.ok("man pages");
    assert!(sandbox.text("pages/shadewright-assemble.1").contains(r"preserve\-numeric\-ids"));
}
