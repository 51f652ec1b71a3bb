//! Variants and reduction of GLSL and WGSL.

mod latitude;
mod planted;
mod reduction;
mod variants;

use serde_json::Value;
use shadewright_fuzz::{Code, Result, Subject};

const SHADERS: [(&str, &str); 4] = [
    ("sort.comp", include_str!("data/sort.comp")),
    ("sort.wgsl", include_str!("data/sort.wgsl")),
    ("rings.frag", include_str!("data/rings.frag")),
    ("waves.wgsl", include_str!("data/waves.wgsl")),
];

fn code(name: &str, source: &str) -> Code {
    Code::read(name, source.as_bytes(), None).unwrap()
}

fn subject((name, source): (&str, &str), job: Option<&Value>) -> Result<Subject> {
    Subject::new(name, code(name, source), job)
}
