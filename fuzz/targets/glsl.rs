//! Whatever GLSL is accepted gives a valid module.
#![no_main]

use shadewright::opt::Options;
use shadewright_fuzz_targets::{check_module, glsl_options, with_glsl};

shadewright_fuzz_targets::text_target!(|text: &str| {
    let modules = with_glsl(text, shadewright::glsl::compile).modules;
    // With intrinsics, a shader spells out instructions of its own, right or wrong.
    for module in modules.iter().filter(|_| !text.contains("spirv_")) {
        check_module(&module.words, glsl_options(text).1, &Options::performance());
    }
});
