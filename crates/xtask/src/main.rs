//! Maintenance tasks: `cargo xtask TASK`.

mod compare_compilers;
mod compare_reflection;
mod compare_validators;
mod docs;
mod generated_glsl;
mod grammar;
mod install;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask TASK

  install PREFIX [PROFILE]                      Install the program, the C library and its headers under the old names
  docs                                          Write the tables of extensions and limits, and the chart, in docs/
  grammar DIR [--check]                         Write the SPIR-V tables from Khronos's grammar files in DIR
  compare-validators SPIRV_VAL DIR COUNT SEED   Compare verdicts on COUNT small changes to the modules in DIR
  generate-glsl DIR COUNT SEED                  Write COUNT generated shaders to DIR
  check-generated COUNT SEED                    Compile and validate COUNT generated shaders: plain, with -O and with -gVS
  compare-compilers DIR [MOST]                  Compile at most MOST of the shaders under DIR with glslang and with us
  compare-reflection SPIRV_CROSS DIR            Compare the reflection of the modules in DIR";

fn workspace_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn modules_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut modules = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    modules.retain(|path| path.extension().is_some_and(|it| it == "spv"));
    modules.sort();
    Ok(modules)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["install", prefix] => install::run(Path::new(prefix), "release"),
        ["install", prefix, profile] => install::run(Path::new(prefix), profile),
        ["docs"] => docs::write(),
        ["grammar", directory] => grammar::write(Path::new(directory)),
        ["grammar", directory, "--check"] => grammar::check(Path::new(directory)),
        ["compare-validators", program, folder, count, seed] => {
            compare_validators::run(Path::new(program), Path::new(folder), count.parse()?, seed.parse()?)
        }
        ["compare-reflection", program, folder] => compare_reflection::run(Path::new(program), Path::new(folder)),
        ["compare-compilers", folder] => compare_compilers::run(Path::new(folder), usize::MAX),
        ["compare-compilers", folder, most] => compare_compilers::run(Path::new(folder), most.parse()?),
        ["generate-glsl", folder, count, seed] => {
            generated_glsl::write(Path::new(folder), count.parse()?, seed.parse()?)
        }
        ["check-generated", count, seed] => generated_glsl::check(count.parse()?, seed.parse()?),
        _ => bail!(USAGE),
    }
}
