//! Delta debugging over lists of cuts: all of a list at once, then halves, and so on down to single ones.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use shadewright_ir::Module;
use shadewright_opt::{Options, Passes, optimize};
use shadewright_spirv::{HEADER_WORDS, Op};

use super::cuts::{self, Cut};
use super::{heal, unused};

#[derive(Clone, Debug)]
pub struct ReduceOptions {
    /// What a candidate must pass before it is offered.
    pub validation: shadewright_validate::Options,
    /// Make only changes that keep what the module computes.
    pub preserve_semantics: bool,
    /// How many candidates to offer at a time.
    pub batch: usize,
}

/// Gives the place of the first candidate that is interesting.
type Judge<'a> = dyn FnMut(&[Vec<u32>]) -> Option<usize> + 'a;

/// The largest cuts come first.
const CUTS: [fn(&Module) -> Vec<Cut>; 10] = [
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

struct Reducer<'a> {
    best: Vec<u32>,
    options: &'a ReduceOptions,
    judge: &'a mut Judge<'a>,
    /// The hashes of the candidates that were dull or invalid.
    refused: FxHashSet<u64>,
}

/// Makes a valid module smaller for as long as it stays interesting. `first_interesting` is given batches of valid
/// candidates, each smaller than the last one that it picked.
pub fn reduce(
    words: &[u32],
    options: &ReduceOptions,
    first_interesting: &mut dyn FnMut(&[Vec<u32>]) -> Option<usize>,
) -> Vec<u32> {
    let mut reducer = Reducer { best: words.into(), options, judge: first_interesting, refused: FxHashSet::default() };
    loop {
        let before = size(&reducer.best);
        reducer.simplify(&Options {
            strip_debug: true,
            strip_nonsemantic: !options.preserve_semantics,
            ..Options::default()
        });
        reducer.simplify(&Options::size());
        for list in CUTS.into_iter().filter(|_| !options.preserve_semantics) {
            reducer.cut(list);
            reducer.simplify(&Options { passes: Passes::MERGE_BLOCKS | Passes::DEAD_GLOBALS, ..Options::default() });
        }
        for pass in Passes::all().iter().chain([Passes::INLINE | Passes::MERGE_BLOCKS]) {
            reducer.simplify(&Options { passes: pass, ..Options::default() });
        }
        if size(&reducer.best) == before {
            return reducer.best;
        }
    }
}

/// The words of the functions count first, since a value that is cut out may need a new constant in its place.
fn size(words: &[u32]) -> (usize, usize) {
    let instructions = shadewright_spirv::Module::new(words).into_iter().flat_map(|module| module.instructions());
    let functions = instructions
        .skip_while(|instruction| instruction.op() != Op::Function)
        .map(|instruction| instruction.words().len());
    (functions.sum(), words.len() - HEADER_WORDS.min(words.len()))
}

impl Reducer<'_> {
    fn is_worth_asking(&mut self, candidate: &[u32]) -> bool {
        size(candidate) < size(&self.best)
            && !self.refused.contains(&FxBuildHasher.hash_one(candidate))
            && shadewright_validate::validate(candidate, &self.options.validation).is_ok()
    }

    /// The place of the candidate that became the best.
    fn offer(&mut self, mut candidates: Vec<Vec<u32>>) -> Option<usize> {
        let picked =
            (!candidates.is_empty()).then(|| (self.judge)(&candidates))?.filter(|&picked| picked < candidates.len());
        self.refused.extend(
            candidates
                .iter()
                .take(picked.unwrap_or(usize::MAX))
                .map(|candidate| FxBuildHasher.hash_one(&candidate[..])),
        );
        self.best = candidates.swap_remove(picked?);
        picked
    }

    fn simplify(&mut self, options: &Options) {
        let candidate =
            optimize(&self.best, options).into_iter().filter(|candidate| self.is_worth_asking(candidate)).collect();
        self.offer(candidate);
    }

    fn cut(&mut self, list: fn(&Module) -> Vec<Cut>) {
        let (mut chunk, mut start) = (usize::MAX, 0);
        while let Ok(module) = Module::read(&self.best) {
            let cuts = list(&module);
            chunk = chunk.min(cuts.len());
            loop {
                if start >= cuts.len() {
                    (chunk, start) = (if chunk > 1 { chunk.div_ceil(2) } else { return }, 0);
                }
                let (mut starts, mut candidates) = (Vec::new(), Vec::new());
                while start < cuts.len() && candidates.len() < self.options.batch.max(1) {
                    let candidate = heal::apply(module.clone(), &cuts[start..cuts.len().min(start + chunk)]);
                    if let Some(candidate) = candidate.filter(|candidate| self.is_worth_asking(candidate)) {
                        starts.push(start);
                        candidates.push(candidate);
                    }
                    start += chunk;
                }
                // What followed the cuts that worked is now in their place in the list.
                if let Some(picked) = self.offer(candidates) {
                    start = starts[picked];
                    break;
                }
            }
        }
    }
}
