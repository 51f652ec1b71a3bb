//! Whatever WGSL is accepted gives a valid module.
#![no_main]

use shadewright::opt::Options;
use shadewright::{CompileOptions, Language, compile};
use shadewright_fuzz_targets::check_module;

shadewright_fuzz_targets::text_target!(|text: &str| {
    let options = CompileOptions { debug_info: text.len().is_multiple_of(2), ..CompileOptions::default() };
    let result = compile(Language::Wgsl, "input.wgsl", text, &options);
    result.diagnostics.iter().take(1).for_each(|diagnostic| drop(diagnostic.render(&result.sources, false)));
    result.words.iter().for_each(|words| check_module(words, options.target(Language::Wgsl), &Options::performance()));
});
