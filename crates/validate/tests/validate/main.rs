//! Each test changes one thing in a valid module, and expects the rule that the change breaks.

mod control_flow;
mod damage;
mod extensions;
mod instructions;
mod interface;
mod reports;
mod structure;

use shadewright_asm::{AssembleOptions, assemble};
use shadewright_spirv::TargetEnv;
use shadewright_validate::{Error, Options, validate};

/// A fragment shader that touches most kinds of instruction.
const SHADER: &str = include_str!("shader.spvasm");

fn words(text: &str, env: TargetEnv) -> Vec<u32> {
    assemble(text, &AssembleOptions { target_env: Some(env), ..Default::default() })
        .unwrap_or_else(|error| panic!("{}", error.message))
}

#[track_caller]
fn changed(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(SHADER.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "the shader has no `{from}`");
        text.replacen(from, to, 1)
    })
}

fn verdict(text: &str, options: &Options) -> Result<(), Error> {
    validate(&words(text, options.target_env), options)
}

fn vulkan() -> Options {
    Options::new(TargetEnv::VULKAN_1_1)
}

#[track_caller]
fn accepts(text: &str, options: &Options) {
    verdict(text, options).unwrap_or_else(|error| panic!("{error}"));
}

#[track_caller]
fn refuses(text: &str, options: &Options, expected: &str) {
    let message = verdict(text, options).expect_err(expected).to_string();
    assert!(message.contains(expected), "expected `{expected}` in: {message}");
}

/// Rows of: text in the shader, what replaces it, and a part of the message.
#[track_caller]
fn each_is_refused(rows: &[(&str, &str, &str)]) {
    rows.iter().for_each(|&(from, to, expected)| refuses(&changed(&[(from, to)]), &vulkan(), expected));
}

#[test]
fn the_shader_is_valid() {
    accepts(SHADER, &vulkan());
    accepts(SHADER, &Options::new("spv1.3".parse().unwrap()));
}
