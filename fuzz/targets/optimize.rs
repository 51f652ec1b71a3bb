//! A valid module stays valid, whichever passes run. Its generator word picks those to leave out.
#![no_main]

use shadewright::opt::{Options, Passes};
use shadewright::spirv::TargetEnv;
use shadewright_fuzz_targets::{check_module, valid_module};

shadewright_fuzz_targets::module_target!(|bytes: &[u8]| {
    if let Some(words) = valid_module(bytes) {
        check_module(&words, TargetEnv::UNIVERSAL, &Options::performance());
        check_module(
            &words,
            TargetEnv::UNIVERSAL,
            &Options { passes: !Passes::from_bits_truncate(words[2] as u16), ..Options::default() },
        );
    }
});
