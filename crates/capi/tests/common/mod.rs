//! Builds our C and C++ clients with the system's compilers, and runs them.

use std::path::Path;
use std::process::Command;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CLIENTS: [&str; 3] = ["client.c", "glslang_and_tools.c", "client.cpp"];

#[track_caller]
pub fn succeed(command: &mut Command) {
    // Cargo's search path would find the library of an earlier `cargo build` first.
    let output = command.env_remove("LD_LIBRARY_PATH").output().unwrap();
    let said = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat();
    assert!(output.status.success(), "{command:?}\n{said}");
}

/// Builds each client with `flags` last, and runs it through `runner`.
pub fn run_clients(flags: &[String], runner: &[&str]) {
    let scratch = tempfile::tempdir().unwrap();
    let program = scratch.path().join("client");
    for client in CLIENTS {
        let (compiler, standard) = if client.ends_with(".c") { ("cc", "-std=c11") } else { ("c++", "-std=c++17") };
        let source = Path::new(ROOT).join("tests").join(client);
        succeed(
            Command::new(compiler)
                .args([standard, "-Wall", "-Werror", "-pthread"])
                .arg(source)
                .arg("-o")
                .arg(&program)
                .args(flags),
        );
        succeed(Command::new("env").args(runner).arg(&program));
    }
}
