//! DirectX containers.
#![no_main]

use shadewright::dx::yaml::{Dialect, from_yaml, to_yaml};
use shadewright::dx::{Container, verify};

shadewright_fuzz_targets::bytes_target!(|bytes: &[u8]| {
    if let Ok(signed) = Container::parse(bytes).and_then(|container| container.to_signed_bytes()) {
        verify(&signed).unwrap();
    }
    let _ = Container::parse(bytes).and_then(|container| Ok(container.info()?.to_json()));
    let _ = to_yaml(bytes, Dialect::Llvm);
    if let Ok(description) = to_yaml(bytes, Dialect::Lossless) {
        from_yaml(&description.text, 1, Dialect::Lossless).unwrap();
    }
});
