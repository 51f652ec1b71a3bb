//! The clients, against an installed prefix. Installing builds the libraries again, which must not happen while other
//! tests link them, so this is a test program of its own: Cargo runs those one after another.
#![cfg(all(unix, feature = "peers"))]

mod common;

use std::path::Path;
use std::process::Command;

use common::{ROOT, run_clients, succeed};

#[test]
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
