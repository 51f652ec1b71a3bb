//! Reduction of a variant by leaving out its edits.

use std::ops::Range;

use super::{Judge, Reducible, Search};
use crate::{Code, Log};

struct Undoing {
    log: Log,
    needs_validity: bool,
}

impl Reducible for Undoing {
    fn changes(&self) -> usize {
        self.log.len()
    }

    fn changed(&self, run: Range<usize>) -> Option<(Self, Code)> {
        let log = self.log.without(run);
        let code = log.apply().ok().filter(|code| !self.needs_validity || code.check().is_ok())?;
        Some((Undoing { log, ..*self }, code))
    }
}

/// Drops the edits that do not matter.
pub fn undo(log: &Log, batch: usize, judge: &mut Judge) -> Log {
    // If our front end refuses the variant, that may be the very fault, and it cannot vouch for any candidate.
    let needs_validity =
        std::panic::catch_unwind(|| log.apply().is_ok_and(|code| code.check().is_ok())).unwrap_or(false);
    undo_with(log, needs_validity, batch, judge)
}

pub fn undo_with(log: &Log, needs_validity: bool, batch: usize, judge: &mut Judge) -> Log {
    Search::new(batch, judge).sweep(Undoing { log: log.clone(), needs_validity }).log
}
