//! The YAML form of a container.
#![no_main]

use shadewright::dx::yaml::{Dialect, from_yaml};

shadewright_fuzz_targets::text_target!(|text: &str| {
    let _ = from_yaml(text, 1, if text.len().is_multiple_of(2) { Dialect::Llvm } else { Dialect::Lossless });
});
