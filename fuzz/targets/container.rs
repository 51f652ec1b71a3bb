//! DirectX containers.
#![no_main]

use shadewright::dx::yaml::{Dialect, to_yaml};
use shadewright::dx::{Container, verify};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(signed) = Container::parse(bytes).and_then(|container| container.to_signed_bytes()) {
        verify(&signed).unwrap();
    }
    let _ = to_yaml(bytes, Dialect::default());
});
