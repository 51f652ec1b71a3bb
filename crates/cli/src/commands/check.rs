//! `shadewright check`.

pub use super::compile::{Args, run};
