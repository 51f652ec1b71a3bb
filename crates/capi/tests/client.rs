//! Builds each client with the system's compilers, against our headers and each form of the library. The `peers` group
//! also runs them under valgrind, against the original libraries, and from an installed prefix.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CLIENTS: [&str; 3] = ["client.c", "glslang_and_tools.c", "client.cpp"];

#[track_caller]
fn succeed(command: &mut Command) {
    // Cargo's search path would find the library of an earlier `cargo build` first.
    let output = command.env_remove("LD_LIBRARY_PATH").output().unwrap();
    let said = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat();
    assert!(output.status.success(), "{command:?}\n{said}");
}

/// Builds each client with `flags` last, and runs it through `runner`.
fn run_clients(flags: &[String], runner: &[&str]) {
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

/// Cargo leaves the libraries beside the test.
fn libraries() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().into()
}

fn shared(include: &str, folder: &Path, names: &[&str]) -> Vec<String> {
    let places =
        [format!("-I{include}"), format!("-L{}", folder.display()), format!("-Wl,-rpath,{}", folder.display())];
    places.into_iter().chain(names.iter().map(|name| format!("-l{name}"))).collect()
}

#[test]
fn programs_work_with_the_shared_library() {
    let valgrind =
        ["valgrind", "-q", "--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
    let runner: &[&str] = if cfg!(feature = "peers") { &valgrind } else { &[] };
    run_clients(&shared(&format!("{ROOT}/include"), &libraries(), &["shaderc_shared"]), runner);
}

#[test]
fn programs_work_with_the_static_library() {
    let archive = libraries().join("libshaderc_shared.a").display().to_string();
    run_clients(&[format!("-I{ROOT}/include"), archive, "-lm".into(), "-ldl".into()], &[]);
}

#[cfg(feature = "peers")]
#[test]
fn the_same_programs_pass_with_the_original_libraries() {
    let prefix =
        std::env::var("ORIGINAL_LIBRARIES").expect("ORIGINAL_LIBRARIES names the prefix of glslang and the others");
    let names = ["shaderc", "glslang", "SPIRV", "glslang-default-resource-limits", "SPIRV-Tools-opt", "SPIRV-Tools"];
    run_clients(&shared(&format!("{prefix}/include"), &Path::new(&prefix).join("lib"), &names), &[]);
}

#[cfg(feature = "peers")]
#[test]
#[ignore = "it builds the library again, so it cannot run beside the other tests"]
fn cmake_and_pkg_config_find_an_installed_prefix_after_it_is_moved() {
    let scratch = tempfile::tempdir().unwrap();
    let [first, prefix, build] = ["first", "moved", "build"].map(|name| scratch.path().join(name));
    let mut install = Command::new(env!("CARGO"));
    install.current_dir(ROOT);
    succeed(install.args(["xtask", "install"]).arg(&first).arg("dev"));
    std::fs::rename(first, &prefix).unwrap();

    let mut configure = Command::new("cmake");
    succeed(
        configure.env("CMAKE_PREFIX_PATH", &prefix).arg("-S").arg(Path::new(ROOT).join("tests")).arg("-B").arg(&build),
    );
    succeed(Command::new("cmake").arg("--build").arg(&build));
    succeed(&mut Command::new(build.join("client")));
    assert!(build.join("empty.spv").exists());

    let mut ask = Command::new("pkg-config");
    ask.env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")).args([
        "--cflags",
        "--libs",
        "shaderc",
        "glslang",
        "SPIRV-Tools",
    ]);
    let flags = String::from_utf8(ask.output().unwrap().stdout).unwrap();
    run_clients(&flags.split_whitespace().map(String::from).collect::<Vec<_>>(), &[]);
}
