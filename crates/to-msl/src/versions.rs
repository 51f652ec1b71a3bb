//! When each feature came to each system.

use std::ops::RangeInclusive;

use crate::Options;
use crate::language::Printer;

pub const KNOWN: [RangeInclusive<u32>; 2] = [20..=24, 30..=32];
pub const DEFAULT: u32 = 21;

/// Something that not every version has.
#[derive(Clone, Copy)]
pub struct Feature {
    what: &'static str,
    macos: u32,
    ios: u32,
}

const fn since(macos: u32, ios: u32, what: &'static str) -> Feature {
    Feature { what, macos, ios }
}

pub const ADDRESSES: Feature = since(23, 23, "an address in a buffer");
pub const BARYCENTRICS: Feature = since(22, 23, "barycentric coordinates");
pub const BFLOAT: Feature = since(31, 31, "a bfloat");
pub const COMPARISON_GRADIENTS: Feature = since(23, 20, "a depth comparison with gradients or a bias");
pub const DEMOTION: Feature = since(23, 23, "derivatives in a fragment that has been discarded");
pub const FLOAT_ATOMICS: Feature = since(30, 30, "an atomic operation on floats");
pub const FRAGMENT_SIMD_GROUPS: Feature = since(22, 22, "SIMD-groups in a fragment function");
pub const FRAMEBUFFER_FETCH: Feature = since(23, 20, "framebuffer fetch");
pub const HELPER_THREADS: Feature = since(21, 23, "a test for helper invocations");
pub const HOST_NAMES: Feature = since(22, 22, "several entry points in one text");
pub const INTERPOLANTS: Feature = since(23, 23, "interpolation at a chosen place");
pub const INVARIANCE: Feature = since(21, 21, "an invariant position");
pub const LAYERS: Feature = since(20, 21, "a layer or a viewport's index");
pub const LEVEL_QUERIES: Feature = since(22, 23, "a query of the level of detail");
pub const LONG: Feature = since(22, 22, "a 64-bit integer");
pub const LONG_ATOMICS: Feature = since(24, 24, "an atomic operation on 64 bits");
pub const LEAST_LEVEL: Feature = since(22, 22, "a least level of detail");
pub const MULTISAMPLED_ARRAYS: Feature = since(21, 23, "an array of multisampled layers");
pub const POST_DEPTH_COVERAGE: Feature = since(23, 20, "coverage after the depth test");
pub const PRIMITIVE_ID: Feature = since(22, 23, "a primitive's index");
pub const QUAD_GROUPS: Feature = since(21, 20, "a quad-group function");
pub const QUAD_REDUCTIONS: Feature = since(21, 23, "a reduction over a quad-group");
pub const SIMD_GROUPS: Feature = since(20, 22, "SIMD-groups");
pub const SIMD_REDUCTIONS: Feature = since(21, 23, "a vote or a reduction over a SIMD-group");
pub const STENCIL: Feature = since(21, 21, "a stencil reference");
pub const TEXTURE_ATOMICS: Feature = since(31, 31, "an atomic operation on a texel");
pub const TEXTURE_BUFFERS: Feature = since(21, 21, "a texture buffer");

/// Raises the text's version to one that has `feature`, or refuses it if the host has chosen an earlier one.
pub fn need(printer: &mut Printer, feature: Feature) {
    let options = &printer.language.options;
    let first = if options.ios { feature.ios } else { feature.macos };
    match options.version {
        Some(chosen) if chosen < first => {
            printer.refuse(format_args!("{}, which needs {}.{}", feature.what, first / 10, first % 10))
        }
        _ => printer.language.version = printer.language.version.max(first),
    }
}

/// The target, for a message.
pub fn describe(options: &Options, version: Option<u32>) -> String {
    let number = version.map(|it| format!(" {}.{}", it / 10, it % 10)).unwrap_or_default();
    format!("MSL{number}{}", if options.ios { " for iOS" } else { "" })
}
