//! Variants and reduction of SPIR-V modules, on `ir`.

mod cuts;
mod heal;
mod opaque;
mod reduce;
mod unused;
mod variant;

use std::fmt;
use std::str::FromStr;

pub use reduce::{ReduceOptions, reduce};
use shadewright_ir::{Error, Id, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
        write!(out, "{} {} {}", self.transformation.name(), self.anchor, self.choice)
    }
}

impl FromStr for Edit {
    type Err = String;

    fn from_str(text: &str) -> Result<Edit, String> {
        let mut words = text.split_whitespace();
        let mut read = || {
            let name = words.next()?;
            let transformation = Transformation::ALL.into_iter().find(|known| known.name() == name)?;
            Some(Edit { transformation, anchor: words.next()?.parse().ok()?, choice: words.next()?.parse().ok()? })
        };
        read().ok_or_else(|| format!("`{text}` is not an edit of a SPIR-V module"))
    }
}

/// A variant gets an attempt for every few instructions, within these bounds.
const ATTEMPTS: std::ops::RangeInclusive<usize> = 6..=80;

/// The edits of variant `seed` of a valid module, each of which changes something. Empty if it has no instructions.
pub fn plan(words: &[u32], seed: u64) -> Result<Vec<Edit>, Error> {
    let mut module = Module::read(words)?;
    let anchors: Vec<Id> =
        module.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| block.instructions()).collect();
    let mut state = seed;
    let mut random = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((state ^ state >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as usize
    };
    let count = (anchors.len() / 4).clamp(*ATTEMPTS.start(), *ATTEMPTS.end());
    let edits = (0..count).filter_map(|_| {
        let anchor = anchors[random().checked_rem(anchors.len())?];
        Some(Edit { transformation: Transformation::ALL[random() % 4], anchor, choice: random() as u32 % 720 })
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
