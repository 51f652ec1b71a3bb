//! Builds `client.c` with the system's C compiler, against our header and shared library.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

#[test]
fn a_c_program_works_with_the_shared_library() {
    let (root, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    // Cargo leaves the library beside the test.
    let (test, program) = (std::env::current_exe().unwrap(), scratch.path().join("client"));
    let libraries = test.parent().unwrap().display();
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c99", "-Wall", "-Werror", "-I"]).arg(root.join("include")).arg(root.join("tests/client.c"));
    compiler
        .args([format!("-L{libraries}"), format!("-Wl,-rpath,{libraries}")])
        .args(["-lshaderc_shared", "-o"])
        .arg(&program);
    assert!(compiler.status().unwrap().success());
    let output = Command::new(&program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
