//! DXIL listings.
#![no_main]

use shadewright::dx::{ListingOptions, disassemble};

shadewright_fuzz_targets::bytes_target!(|bytes: &[u8]| {
    let _ = disassemble(bytes, ListingOptions::default());
});
