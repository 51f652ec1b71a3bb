//! Whatever GLSL is accepted gives a valid module.
#![no_main]

use shadewright::opt::Options;
use shadewright_fuzz_targets::{check_module, glsl_options, with_glsl};

shadewright_fuzz_targets::text_target!(|text: &str| {
    for module in with_glsl(text, shadewright::glsl::compile).modules {
        check_module(&module.words, glsl_options(text).1, &Options::performance());
    }
});
