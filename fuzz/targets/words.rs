//! Everything that reads SPIR-V without trusting it.
#![no_main]

use shadewright::asm::{DisassembleOptions, Style, disassemble};
use shadewright::spirv::{TargetEnv, words_from_bytes};
use shadewright::validate::{Options, validate};

shadewright_fuzz_targets::module_target!(|bytes: &[u8]| {
    let Ok(words) = words_from_bytes(bytes) else { return };
    let _ = validate(&words, &Options::new(TargetEnv::VULKAN_1_3)).map_err(|error| error.to_string());
    let _ = shadewright::reflect::reflect(&words);
    let detailed =
        DisassembleOptions { nested_indent: true, reorder_blocks: true, comments: true, ..Default::default() };
    for options in [detailed, DisassembleOptions { style: Style::Glslang, ..Default::default() }] {
        let _ = disassemble(&words, &options);
    }
    let _ = shadewright::opt::link(&[&words, &words], &Default::default());
    let _ = shadewright::opt::optimize(&words, &shadewright::opt::Options::performance());
});
