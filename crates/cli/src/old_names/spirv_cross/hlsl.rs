//! spirv-cross's flags for HLSL.

use shadewright::Target;
use shadewright::translate::HlslOptions;

use super::flags::{Args, Flag, Language};
use crate::flags::Row;
use crate::flags::Takes::{Joined, Nothing};

#[rustfmt::skip]
pub const FLAGS: &[Row<Flag>] = &[
    ("--hlsl", Nothing, Flag::Language(Language::Hlsl)),
    ("--hlsl-", Joined, Flag::Refused("it is not among those that --help lists")),
];

/// What the flags ask for, those that all languages share among them.
pub fn target(args: &Args) -> Target {
    Target::Hlsl(HlslOptions { flip_y: args.glsl.flip_y, ..args.hlsl.clone() })
}
