//! Runs the GLSL generator: to files for `compare-compilers`, or through our compiler, optimiser and validator.

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use shadewright_glsl::generator::{Shader, shader};
use shadewright_glsl::{Client, DebugInfo, Options};
use shadewright_spirv::TargetEnv;

/// Writes the shaders of `count` seeds, from `first` on.
pub fn write(folder: &Path, count: u64, first: u64) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    for Shader { input, .. } in (first..first + count).map(shader) {
        std::fs::write(folder.join(&input.name), &*input.text)?;
    }
    Ok(())
}

/// Checks that each of them gives a valid module: plain, with `-O` and with `-gVS`.
pub fn check(count: u64, first: u64) -> Result<()> {
    let fault = |shader: Shader| check_one(&shader).err().map(|error| format!("{}: {error:#}", shader.input.name));
    let faults: Vec<_> = (first..first + count).into_par_iter().map(shader).filter_map(fault).collect();
    faults.iter().for_each(|fault| println!("{}", fault.replace('\n', " ")));
    println!(
        "{} of {count} generated shaders give valid modules, plain, with -O and with -gVS",
        count - faults.len() as u64
    );
    ensure!(faults.is_empty(), "`cargo xtask generate-glsl` writes a seed's shader");
    Ok(())
}

fn check_one(shader: &Shader) -> Result<()> {
    let environment =
        if shader.options.client == Client::Vulkan { TargetEnv::VULKAN_1_3 } else { TargetEnv::OPENGL_4_5 };
    let validate = |words: &[u32], how: &str| {
        let verdict = shadewright_validate::validate(words, &shadewright_validate::Options::new(environment));
        verdict.map_err(|error| anyhow::anyhow!("{how}: {error}"))
    };
    let plain = compile(shader, DebugInfo::Names)?;
    validate(&plain, "plain")?;
    validate(&shadewright_opt::optimize_valid(&plain, &shadewright_opt::Options::performance())?, "-O")?;
    validate(&compile(shader, DebugInfo::NonSemanticWithSource)?, "-gVS")
}

fn compile(shader: &Shader, debug_info: DebugInfo) -> Result<Vec<u32>> {
    let (inputs, options) = (std::slice::from_ref(&shader.input), Options { debug_info, ..shader.options.clone() });
    let mut output = shadewright_glsl::compile(inputs, &options, &mut |_| Err("there are no includes".to_owned()));
    match output.diagnostics.pop() {
        Some(diagnostic) => Err(diagnostic.into()),
        None => Ok(output.modules.remove(0).words),
    }
}
