//! Making a shader smaller while it stays interesting, by delta debugging over lists of changes.

mod cuts;
mod module;
mod rough;
mod text;
mod undo;

use std::hash::BuildHasher;
use std::ops::Range;

pub use rough::reduce_unchecked;
use rustc_hash::{FxBuildHasher, FxHashSet};
pub use undo::{undo, undo_with};

use crate::{Code, Result};

/// Gives the place of the first candidate that is interesting. That one is the new best.
pub type Judge<'a> = dyn FnMut(&[Code]) -> Option<usize> + 'a;

/// How [`reduce`] goes about its work.
#[derive(Clone, Copy, Debug)]
pub struct ReduceOptions {
    /// Make only changes that keep what the shader computes.
    pub preserve_semantics: bool,
    /// How many candidates to offer at a time.
    pub batch: usize,
}

/// The smallest interesting shader that was found. The judge sees only valid ones.
pub fn reduce(code: &Code, options: &ReduceOptions, judge: &mut Judge) -> Result<Code> {
    let search = &mut Search::new(options.batch, judge);
    match code {
        Code::Text(text) => text::reduce(text.clone(), options.preserve_semantics, search).map(Code::Text),
        Code::Spirv(words) => module::reduce(words.clone(), options.preserve_semantics, search).map(Code::Spirv),
    }
}

/// Something with a list of changes, any run of which can be tried.
trait Reducible: Sized {
    fn changes(&self) -> usize;
    /// `None` unless the result is valid and smaller.
    fn changed(&self, run: Range<usize>) -> Option<(Self, Code)>;
}

struct Search<'a, 'b> {
    batch: usize,
    judge: &'a mut Judge<'b>,
    /// The hashes of the candidates that were not interesting.
    refused: FxHashSet<u64>,
}

impl<'a, 'b> Search<'a, 'b> {
    fn new(batch: usize, judge: &'a mut Judge<'b>) -> Self {
        Self { batch: batch.max(1), judge, refused: FxHashSet::default() }
    }

    /// Tries long runs of changes, then shorter ones, each from the end back, since uses follow declarations.
    fn sweep<R: Reducible>(&mut self, mut best: R) -> R {
        let mut length = best.changes().next_power_of_two();
        while length > 0 {
            let mut end = best.changes();
            while end > 0 {
                let (mut states, mut candidates) = (Vec::new(), Vec::new());
                while end > 0 && candidates.len() < self.batch {
                    let run = end.saturating_sub(length)..end;
                    end = run.start;
                    let Some((state, code)) = best.changed(run) else { continue };
                    let hash = FxBuildHasher.hash_one(code.to_bytes());
                    if self.refused.insert(hash) {
                        states.push((state, end, hash));
                        candidates.push(code);
                    }
                }
                if let Some(first) = Some(&candidates).filter(|it| !it.is_empty()).and_then(|it| (self.judge)(it)) {
                    states[first..].iter().for_each(|(_, _, hash)| _ = self.refused.remove(hash));
                    (best, end, _) = states.swap_remove(first);
                    end = end.min(best.changes());
                }
            }
            length /= 2;
        }
        best
    }
}
