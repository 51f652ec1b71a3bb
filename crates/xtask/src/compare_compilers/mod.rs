//! Compiles a folder of GLSL with glslang and with our `glslang`, and reports where the two differ.
//!
//! Both get the same command line. What is compared is the verdict, whether there are warnings, whether the reference's
//! `spirv-val` takes the module, and the [`Facts`] that a host or a driver acts on.

mod facts;
mod shaders;
mod tools;

use std::path::Path;

use anyhow::{Result, ensure};
use facts::Facts;
use rayon::prelude::*;
use shaders::{Folder, Shader};
use tools::{Run, Tools};

/// The ways to compile a shader whose build is unknown: the flags, then the environment that validates the module.
/// Each is tried until glslang accepts the shader.
const TARGETS: [(&[&str], Option<&str>); 4] = [
    (&["-V", "--target-env", "vulkan1.3"], Some("vulkan1.3")),
    (&["-G", "--amb", "--aml"], Some("opengl4.5")),
    (&["-V", "-R", "--amb", "--aml"], Some("vulkan1.0")),
    (&["-l"], None),
];

/// Warnings of glslang's that say nothing about the shader.
const UNREPEATED_WARNINGS: [&str; 2] = ["all default precisions are highp", "'#pragma once' : not implemented"];

/// What became of one shader.
#[derive(Default)]
struct Comparison {
    is_accepted: bool,
    differences: Vec<String>,
}

/// Compares at most `most` of the shaders under `path`. Fails if any differs.
pub fn run(path: &Path, most: usize) -> Result<()> {
    let folder = Folder::read(path)?;
    let tools = Tools::new(folder.header_hash)?;
    let shaders = folder.sample(most);
    let comparisons = shaders.par_iter().map(|it| compare(&tools, &folder, it)).collect::<Result<Vec<_>>>()?;
    for (shader, comparison) in shaders.iter().zip(&comparisons) {
        comparison.differences.iter().for_each(|it| println!("{}: {it}", shader.path.display()));
    }
    let accepted = comparisons.iter().filter(|it| it.is_accepted).count();
    let differing = comparisons.iter().filter(|it| !it.differences.is_empty()).count();
    println!("compared {} shaders, of which glslang accepts {accepted}: {differing} differ", shaders.len());
    ensure!(differing == 0, "the compilers differ");
    Ok(())
}

fn compare(tools: &Tools, folder: &Folder, shader: &Shader) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    for (flags, environment) in TARGETS.into_iter().filter(|(_, it)| shader.may_be_spirv || it.is_none()) {
        let arguments = folder.arguments(shader, flags);
        let theirs = tools.glslang(&arguments, &shader.text, environment)?;
        let ours = tools.shadewright(&arguments, environment)?;
        let found = differences(&theirs, &ours)?;
        comparison.differences.extend(found.iter().map(|it| format!("[{}] {it}", flags.join(" "))));
        if theirs.succeeded {
            comparison.is_accepted = true;
            break;
        }
    }
    Ok(comparison)
}

fn differences(theirs: &Run, ours: &Run) -> Result<Vec<String>> {
    let is_noise = |line: &str| UNREPEATED_WARNINGS.iter().any(|it| line.contains(it));
    let said = |run: &Run, severity| {
        run.messages.lines().find(|it| it.starts_with(severity) && !is_noise(it)).map(str::to_owned)
    };
    let error = |run: &Run| said(run, "ERROR").unwrap_or_else(|| run.messages.replace('\n', " "));
    let mut found = Vec::new();
    match (theirs.succeeded, ours.succeeded) {
        (false, false) => return Ok(found),
        (false, true) => return Ok(vec![format!("only we accept it: {}", error(theirs))]),
        // Refusing is right where glslang's module is of no use.
        (true, false) if theirs.invalidity.is_some() => return Ok(found),
        (true, false) => return Ok(vec![format!("only glslang accepts it: {}", error(ours))]),
        (true, true) => {}
    }
    match (said(theirs, "WARNING"), said(ours, "WARNING")) {
        (Some(warning), None) => found.push(format!("only glslang warns: {warning}")),
        (None, Some(warning)) => found.push(format!("only we warn: {warning}")),
        _ => {}
    }
    match (&theirs.invalidity, &ours.invalidity) {
        (None, Some(reason)) => found.push(format!("only our module is invalid: {reason}")),
        (None, None) if !ours.words.is_empty() => {
            found.extend(Facts::of(&ours.words)?.differences_from(&Facts::of(&theirs.words)?));
        }
        _ => {}
    }
    Ok(found)
}
