//! The WGSL that is written compiles again.
#![no_main]

use shadewright::{CompileOptions, Request, Target};
use shadewright_fuzz_targets::{compile_again, translate_shader};

shadewright_fuzz_targets::shader_target!(|bytes: &[u8]| translate_shader(
    bytes,
    |_| Target::Wgsl(Default::default()),
    |_, text, _| {
        // An override may lack a value until a pipeline is made.
        let options = CompileOptions { check_only: true, ..CompileOptions::default() };
        compile_again(Request::new("output.wgsl", text).with_options(options), text)
    }
));
