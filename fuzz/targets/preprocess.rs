//! GLSL's preprocessor.
#![no_main]

shadewright_fuzz_targets::text_target!(|text: &str| {
    shadewright_fuzz_targets::with_glsl(text, shadewright::glsl::preprocess);
});
