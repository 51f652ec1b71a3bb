//! Runs each client against our headers and each form of the library. The `peers` group also runs them under valgrind,
//! and against the original libraries.
#![cfg(unix)]

mod common;

use std::path::{Path, PathBuf};

use common::{ROOT, run_clients};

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
