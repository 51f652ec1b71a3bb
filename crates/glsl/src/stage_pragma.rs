//! `#pragma shader_stage(...)`. Preprocessing needs the stage, and the pragma may depend on preprocessing.

use memchr::memmem;

use crate::options::{Includer, Input, Options, Stage};

const PRAGMA: &str = "shader_stage";

/// The stage that a shader's `#pragma shader_stage(...)` names, or else `usual`.
///
/// Included files are searched only if there is no other answer, or the shader's own pragma may be left out.
pub fn stated_stage(
    (name, text): (&str, &str),
    usual: Option<Stage>,
    options: &Options,
    includer: &mut Includer,
) -> Option<Stage> {
    let needs_preprocessing = match memmem::find(text.as_bytes(), PRAGMA.as_bytes()) {
        Some(at) => text[..at].contains("if") || text[..at].contains("/*"),
        None if usual.is_none() => true,
        None => return usual,
    };
    if !needs_preprocessing {
        return first_pragma(text).or(usual);
    }
    let input = Input { name: name.to_owned(), text: text.into(), stage: Some(usual.unwrap_or(Stage::Vertex)) };
    crate::preprocess(&[input], options, includer).texts.first().and_then(|text| first_pragma(text)).or(usual)
}

fn first_pragma(text: &str) -> Option<Stage> {
    text.split(['\n', '\r']).find_map(|line| {
        let rest =
            ["#", "pragma", PRAGMA, "("].iter().try_fold(line, |rest, word| rest.trim_start().strip_prefix(word));
        Stage::from_name(rest?.split_once(')')?.0.trim())
    })
}
