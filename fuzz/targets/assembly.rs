//! SPIR-V as text.
#![no_main]

use shadewright::asm::{AssembleOptions, assemble};

shadewright_fuzz_targets::text_target!(|text: &str| {
    let _ = assemble(text, &AssembleOptions::default()).map_err(|error| error.to_string());
});
