//! Whatever GLSL is accepted gives a valid module.
#![no_main]

use shadewright::opt::Options;
use shadewright_fuzz_targets::{check_module, with_glsl};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for module in with_glsl(text, shadewright::glsl::compile).modules {
        check_module(&module.words, &Options::performance());
    }
});
