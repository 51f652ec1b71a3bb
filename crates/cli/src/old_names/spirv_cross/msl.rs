//! spirv-cross's flags for MSL.

use shadewright::Target;
use shadewright::translate::MslOptions;

use super::flags::{Args, Flag, Language};
use crate::flags::Row;
use crate::flags::Takes::{Joined, Nothing};

#[rustfmt::skip]
pub const FLAGS: &[Row<Flag>] = &[
    ("--msl", Nothing, Flag::Language(Language::Msl)),
    ("--msl-", Joined, Flag::Refused("it is not among those that --help lists")),
];

/// What the flags ask for, those that all languages share among them.
pub fn target(args: &Args) -> Target {
    Target::Msl(MslOptions { flip_y: args.glsl.flip_y, ..args.msl.clone() })
}
