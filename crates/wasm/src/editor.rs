//! The language server's answers about one document. Checking it takes a millisecond, so none is kept between calls.

use shadewright_lsp::{LoneFiles, Position, Workspace};
use wasm_bindgen::prelude::*;

use crate::to_javascript;

fn open(name: &str, text: &str) -> Workspace<LoneFiles> {
    let mut workspace = Workspace::new(LoneFiles);
    workspace.set_text(name, text);
    workspace
}

/// Errors and lints, with their quick fixes.
#[wasm_bindgen]
pub fn problems(name: &str, text: &str) -> Result<JsValue, JsValue> {
    to_javascript(&open(name, text).problems(name))
}

/// A description of the name at a place, or null.
#[wasm_bindgen]
pub fn hover(name: &str, text: &str, line: u32, character: u32) -> Result<JsValue, JsValue> {
    to_javascript(&open(name, text).hover(name, Position { line, character }))
}

/// What could be the word at a place.
#[wasm_bindgen]
pub fn completions(name: &str, text: &str, line: u32, character: u32) -> Result<JsValue, JsValue> {
    to_javascript(&open(name, text).completions(name, Position { line, character }))
}

/// The text in the formatter's style.
#[wasm_bindgen]
pub fn format(name: &str, text: &str) -> Result<String, JsError> {
    open(name, text).formatted(name).map(|(_, formatted)| formatted).map_err(|fault| JsError::new(&fault))
}
