//! GLSL's preprocessor.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    shadewright_fuzz_targets::with_glsl(text, shadewright::glsl::preprocess);
});
