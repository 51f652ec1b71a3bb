//! DirectX containers, through the crate's public interface.

mod container;
mod damage;
mod info;
mod listing;
mod yaml;

use shadewright_dx::yaml::{Dialect, from_yaml};
use shadewright_dx::{Container, PartName};

/// An unsigned container with debug information, which DXC made of `data/kernel.hlsl`.
const KERNEL: &[u8] = include_bytes!("data/kernel.dxo");

fn name(text: &str) -> PartName {
    text.parse().unwrap()
}

fn names(file: &[u8]) -> String {
    Container::parse(file).unwrap().parts.iter().map(|part| part.name.to_string()).collect::<Vec<_>>().join(" ")
}

/// A document with these lines as its list of parts.
fn document(parts: &str) -> String {
    format!(
        "--- !dxcontainer\nHeader: {{ Hash: [], Version: {{ Major: 1, Minor: 0 }}, PartCount: 1 }}\nParts:\n{parts}\n"
    )
}

fn build(parts: &str) -> Vec<u8> {
    from_yaml(&document(parts), 1, Dialect::Lossless).unwrap()
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
