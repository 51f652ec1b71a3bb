//! Shadewright.
