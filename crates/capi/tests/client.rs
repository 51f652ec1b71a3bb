//! Builds `client.c` with the system's C compiler, against our header and each form of the library.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

/// `linking` makes the compiler's last arguments from the folder of the libraries.
fn run_client(linking: fn(&str) -> Vec<String>) {
    let (root, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    // Cargo leaves the libraries beside the test.
    let (test, program) = (std::env::current_exe().unwrap(), scratch.path().join("client"));
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c99", "-Wall", "-Werror", "-I"]).arg(root.join("include")).arg(root.join("tests/client.c"));
    compiler.arg("-o").arg(&program).args(linking(test.parent().unwrap().to_str().unwrap()));
    assert!(compiler.status().unwrap().success());
    // Cargo's search path would find the library of an earlier `cargo build` first.
    let output = Command::new(&program).env_remove("LD_LIBRARY_PATH").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn a_c_program_works_with_the_shared_library() {
    run_client(|folder| vec![format!("-L{folder}"), format!("-Wl,-rpath,{folder}"), "-lshaderc_shared".into()]);
}

#[test]
fn a_c_program_works_with_the_static_library() {
    run_client(|folder| vec![format!("{folder}/libshaderc_shared.a"), "-lm".into(), "-lpthread".into(), "-ldl".into()]);
}
