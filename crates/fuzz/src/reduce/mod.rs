//! Making a shader smaller while it stays interesting.

mod cuts;

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::outline::{Form, Outline};
use crate::rewrite::{apply, whole};
use crate::words::tidy;
use crate::{Code, Log, Result, Text, spirv};

/// Gives the place of the first candidate that is interesting. That one is the new best.
pub type Judge<'a> = dyn FnMut(&[Code]) -> Option<usize> + 'a;

#[derive(Clone, Copy, Debug)]
pub struct ReduceOptions {
    /// Make only changes that keep what the shader computes.
    pub preserve_semantics: bool,
    /// How many candidates to offer at a time.
    pub batch: usize,
}

/// Something with a list of changes, any run of which can be tried.
trait Reducible: Sized {
    fn changes(&self) -> usize;
    fn changed(&self, run: Range<usize>) -> Option<(Self, Code)>;
}

/// Tries long runs of changes, then shorter ones, each from the end back, since uses follow declarations.
fn sweep<R: Reducible>(mut best: R, batch: usize, refused: &mut FxHashSet<u64>, judge: &mut Judge) -> R {
    let mut length = best.changes().next_power_of_two();
    while length > 0 {
        let mut end = best.changes();
        while end > 0 {
            let (mut states, mut candidates) = (Vec::new(), Vec::new());
            while end > 0 && candidates.len() < batch.max(1) {
                let run = end.saturating_sub(length)..end;
                end = run.start;
                let Some((state, code)) = best.changed(run) else { continue };
                let hash = FxBuildHasher.hash_one(code.to_bytes());
                if refused.insert(hash) {
                    states.push((state, end, hash));
                    candidates.push(code);
                }
            }
            if let Some(first) = Some(&candidates).filter(|it| !it.is_empty()).and_then(|it| judge(it)) {
                states[first..].iter().for_each(|state| _ = refused.remove(&state.2));
                (best, end, _) = states.swap_remove(first);
                end = end.min(best.changes());
            }
        }
        length /= 2;
    }
    best
}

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
    sweep(Undoing { log: log.clone(), needs_validity }, batch, &mut FxHashSet::default(), judge).log
}

struct Cutting {
    text: Text,
    outline: Outline,
    pass: cuts::Pass,
    preserve_semantics: bool,
    cuts: Vec<cuts::Cut>,
}

impl Cutting {
    fn new(text: Text, outline: Outline, pass: cuts::Pass, preserve_semantics: bool) -> Self {
        let cuts = cuts::find(pass, &text, &outline, preserve_semantics);
        Self { text, outline, pass, preserve_semantics, cuts }
    }
}

/// It falls with every step, so reduction ends. A constant counts as simpler than a short name.
fn weight(text: &Text, outline: &Outline) -> usize {
    let bytes = text.source.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
    bytes + 24 * outline.expressions.iter().filter(|it| it.form != Form::Constant).count()
}

impl Reducible for Cutting {
    fn changes(&self) -> usize {
        self.cuts.len()
    }

    fn changed(&self, run: Range<usize>) -> Option<(Self, Code)> {
        let source = &self.text.source;
        let text = self.text.with(tidy(&apply(source, whole(source), self.cuts[run].iter().flatten())));
        let outline = Outline::of(&text).ok().filter(|it| weight(&text, it) < weight(&self.text, &self.outline))?;
        // Some errors show only when the shader is linked.
        text.compile().ok()?;
        Some((Cutting::new(text.clone(), outline, self.pass, self.preserve_semantics), Code::Text(text)))
    }
}

/// The smallest interesting shader that was found. The judge sees only valid ones.
pub fn reduce(code: &Code, options: &ReduceOptions, judge: &mut Judge) -> Result<Code> {
    let ReduceOptions { preserve_semantics, batch } = *options;
    let mut text = match code {
        Code::Text(text) => text.clone(),
        Code::Spirv(words) => {
            code.check()?;
            let options = spirv::ReduceOptions { validation: crate::code::validation(), preserve_semantics, batch };
            let mut judge = |modules: &[Vec<u32>]| judge(&modules.iter().cloned().map(Code::Spirv).collect::<Vec<_>>());
            return Ok(Code::Spirv(spirv::reduce(words, &options, &mut judge)));
        }
    };
    let (mut outline, mut refused) = (Outline::of(&text)?, FxHashSet::default());
    loop {
        let before = weight(&text, &outline);
        for pass in cuts::PASSES {
            Cutting { text, outline, .. } =
                sweep(Cutting::new(text, outline, pass, preserve_semantics), batch, &mut refused, judge);
        }
        if weight(&text, &outline) == before {
            return Ok(Code::Text(text));
        }
    }
}
