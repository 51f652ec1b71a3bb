//! Edits of SPIR-V modules, on `ir`: those that make variants, and the cuts of a reduction.

mod cuts;
mod heal;
mod opaque;
mod unused;
mod variant;

use std::fmt;
use std::str::FromStr;

pub use cuts::Cut;
use fastrand::Rng;
pub use heal::cut;
use shadewright_ir::{Error, Id, Module};

/// Each finds one kind of cut. The largest come first.
pub const CUTS: [fn(&Module) -> Vec<Cut>; 10] = [
    cuts::entry_points,
    cuts::instructions,
    cuts::constructs,
    cuts::edges,
    cuts::operands,
    cuts::chains,
    unused::declarations,
    unused::annotations,
    unused::preamble,
    unused::members,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transformation {
    SplitBlock,
    /// A branch that is never taken, to a store, a return or a discard.
    DeadBranch,
    /// A value goes through operations that give it back.
    Synonym,
    /// An instruction moves up, its operands change places, or the arms of the next branch do.
    Reorder,
}

impl Transformation {
    pub const ALL: [Transformation; 4] = [Self::SplitBlock, Self::DeadBranch, Self::Synonym, Self::Reorder];

    pub fn name(self) -> &'static str {
        ["split-block", "dead-branch", "synonym", "reorder"][self as usize]
    }
}

/// One change to a module. It is tied to an instruction of the original, so any part of a log can be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit {
    pub transformation: Transformation,
    pub anchor: Id,
    /// Picks among the forms of the transformation.
    pub choice: u32,
}

impl fmt::Display for Edit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} {}", self.transformation.name(), self.anchor.index(), self.choice)
    }
}

impl FromStr for Edit {
    type Err = String;

    fn from_str(text: &str) -> Result<Edit, String> {
        let mut words = text.split_whitespace();
        let mut read = || {
            let name = words.next()?;
            let transformation = Transformation::ALL.into_iter().find(|known| known.name() == name)?;
            Some(Edit {
                transformation,
                anchor: Id::from_index(words.next()?.parse::<u32>().ok()? as usize),
                choice: words.next()?.parse().ok()?,
            })
        };
        read().ok_or_else(|| format!("`{text}` is not an edit of a SPIR-V module"))
    }
}

/// A variant gets an attempt for every few instructions, within these bounds.
const ATTEMPTS: std::ops::RangeInclusive<usize> = 6..=80;
/// A multiple of the number of forms that any transformation has.
const CHOICES: u32 = 720;

/// The edits of variant `seed` of a valid module, each of which changes something. Empty if it has no instructions.
pub fn plan(words: &[u32], seed: u64) -> Result<Vec<Edit>, Error> {
    let mut module = Module::read(words)?;
    let anchors: Vec<Id> =
        module.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| block.instructions()).collect();
    let (mut rng, count) = (Rng::with_seed(seed), (anchors.len() / 4).clamp(*ATTEMPTS.start(), *ATTEMPTS.end()));
    let edits = (0..count).filter_map(|_| {
        let (transformation, anchor) = (rng.choice(Transformation::ALL)?, *rng.choice(&anchors)?);
        Some(Edit { transformation, anchor, choice: rng.u32(..CHOICES) })
    });
    Ok(edits.filter(|&edit| variant::apply(&mut module, edit)).collect())
}

/// A valid module that computes what `words` does, with the same resources. Edits that do not fit are skipped.
pub fn apply(words: &[u32], edits: &[Edit]) -> Result<Vec<u32>, Error> {
    let mut module = Module::read(words)?;
    for &edit in edits {
        variant::apply(&mut module, edit);
    }
    module.write()
}
