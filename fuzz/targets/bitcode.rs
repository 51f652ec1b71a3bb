//! DXIL listings.
#![no_main]

use shadewright::dx::{ListingOptions, disassemble};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = disassemble(bytes, ListingOptions::default());
});
