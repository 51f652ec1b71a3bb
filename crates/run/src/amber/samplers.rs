//! `SAMPLER`.

use super::parser::Parser;
use super::words::{Words, unexpected};
use crate::error::input;
use crate::{AddressMode, Border, Compare, Filter, Result, Sampler};

pub const COMPARISONS: &str = "never less equal less_or_equal greater not_equal greater_or_equal always";
/// The last two are one mode.
const ADDRESS_MODES: &str =
    "repeat mirrored_repeat clamp_to_edge clamp_to_border mirrored_clamp_to_edge mirror_clamp_to_edge";
const BORDERS: &str = "float_transparent_black int_transparent_black float_opaque_black \
    int_opaque_black float_opaque_white int_opaque_white";

impl Parser<'_> {
    pub fn sampler(&mut self) -> Result<()> {
        use AddressMode::*;
        let (name, words) = (self.words.word("a name")?, &mut self.words);
        let (mut sampler, mut compares, mut comparison) =
            (Sampler { max_lod: 1.0, ..Sampler::default() }, false, Compare::Never);
        while let Some(keyword) = words.next() {
            let filter = |words: &mut Words| {
                words.choice("nearest linear").map(|choice| [Filter::Nearest, Filter::Linear][choice])
            };
            match keyword {
                "MAG_FILTER" => sampler.magnify = filter(words)?,
                "MIN_FILTER" => sampler.minify = filter(words)?,
                "ADDRESS_MODE_U" | "ADDRESS_MODE_V" | "ADDRESS_MODE_W" => {
                    let choice = words.choice(ADDRESS_MODES)?;
                    let axis = "UVW".find(&keyword[keyword.len() - 1..]).unwrap_or(0);
                    sampler.address_modes[axis] =
                        [Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge][choice.min(4)];
                }
                "BORDER_COLOR" => {
                    let choice = words.choice(BORDERS)?;
                    (sampler.border, sampler.integer_border) = (
                        [Border::TransparentBlack, Border::OpaqueBlack, Border::OpaqueWhite][choice / 2],
                        choice % 2 == 1,
                    );
                }
                "MIN_LOD" => sampler.min_lod = words.number()?,
                "MAX_LOD" => sampler.max_lod = words.number()?,
                "NORMALIZED_COORDS" | "UNNORMALIZED_COORDS" => sampler.normalized = keyword == "NORMALIZED_COORDS",
                "COMPARE" => compares = words.switch()?,
                "COMPARE_OP" => {
                    use Compare::*;
                    comparison = [Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always]
                        [words.choice(COMPARISONS)?];
                }
                _ => return Err(unexpected(keyword, "a property of a sampler")),
            }
        }
        if !sampler.normalized {
            (sampler.min_lod, sampler.max_lod) = (0.0, 0.0);
        } else if sampler.max_lod < sampler.min_lod {
            return Err(input!("MAX_LOD is below MIN_LOD"));
        }
        self.samplers.add(name, Sampler { compare: compares.then_some(comparison), ..sampler })
    }
}
