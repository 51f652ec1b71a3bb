//! The helper for a `build.rs`.

use std::path::{Path, PathBuf};

use crate::{Error, Manifest, for_terminal};

/// Compiles a manifest into `OUT_DIR`, by default as `shaders.rs`. Cargo is told of every file that was read, and
/// of each warning and error; an error fails the build when the script ends.
pub fn for_cargo(manifest: impl AsRef<Path>) {
    if let Err(error) = run(manifest.as_ref()) {
        tell("error", &error.to_string());
    }
}

/// Cargo takes a line at a time.
fn tell(key: &str, text: &str) {
    for_terminal(text, false).lines().for_each(|line| println!("cargo::{key}={line}"));
}

fn run(path: &Path) -> Result<(), Error> {
    tell("rerun-if-changed", &path.to_string_lossy());
    let mut manifest = Manifest::load(path)?;
    let not_cargo =
        || Error::Manifest(path.into(), "OUT_DIR is not set: call `for_cargo` from a build script".to_owned());
    manifest.outputs.dir = std::env::var_os("OUT_DIR").map(PathBuf::from).ok_or_else(not_cargo)?;
    manifest.outputs.rust.get_or_insert_with(|| "shaders.rs".into());
    let build = manifest.compile(|| {});
    build.inputs.iter().chain(&build.folders).for_each(|input| tell("rerun-if-changed", &input.to_string_lossy()));
    for problem in &build.problems {
        let key = if problem.diagnostic.is_error() { "error" } else { "warning" };
        tell(key, &problem.diagnostic.render(&problem.sources, false));
    }
    build.write(&manifest.outputs).map(drop)
}
