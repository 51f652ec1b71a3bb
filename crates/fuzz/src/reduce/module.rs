//! Reduction of SPIR-V, by cuts and by the optimiser's passes.

use std::ops::Range;

use shadewright_ir::Module;
use shadewright_opt::{Options, Passes, optimize_valid};
use shadewright_spirv::Op;
use shadewright_validate::validate;

use super::{Reducible, Search};
use crate::code::strictest_rules;
use crate::spirv::{CUTS, Cut, cut};
use crate::{Code, Result};

/// A valid module, and the rules that it must go on keeping.
struct Best<'a> {
    words: Vec<u32>,
    rules: &'a shadewright_validate::Options,
    /// The words of the functions count first, since a value that is cut out may need a new constant in its place.
    size: (usize, usize),
}

impl<'a> Best<'a> {
    fn new(words: Vec<u32>, rules: &'a shadewright_validate::Options) -> Self {
        let first = shadewright_spirv::Module::new(&words)
            .ok()
            .and_then(|module| Some(module.instructions().find(|it| it.op() == Op::Function)?.offset()));
        Best { size: (first.map_or(0, |first| words.len() - first), words.len()), words, rules }
    }

    fn improved(&self, words: Vec<u32>) -> Option<(Self, Code)> {
        let next = Best::new(words, self.rules);
        let code = (next.size < self.size && validate(&next.words, self.rules).is_ok()).then(|| next.words.clone())?;
        Some((next, Code::Spirv(code)))
    }

    fn simplified(self, options: &Options, search: &mut Search) -> Self {
        search.sweep(Simplifying { best: self, pending: Some(options) }).best
    }
}

/// One change, until it has been made.
struct Simplifying<'a, 'b> {
    best: Best<'a>,
    /// The passes to run.
    pending: Option<&'b Options>,
}

impl Reducible for Simplifying<'_, '_> {
    fn changes(&self) -> usize {
        self.pending.iter().len()
    }

    fn changed(&self, _: Range<usize>) -> Option<(Self, Code)> {
        let (best, code) = self.best.improved(optimize_valid(&self.best.words, self.pending?).ok()?)?;
        Some((Simplifying { best, pending: None }, code))
    }
}

struct Cutting<'a> {
    best: Best<'a>,
    module: Module,
    find: fn(&Module) -> Vec<Cut>,
    cuts: Vec<Cut>,
}

impl<'a> Cutting<'a> {
    fn new(best: Best<'a>, find: fn(&Module) -> Vec<Cut>) -> Self {
        let module = Module::read(&best.words).unwrap_or_default();
        Cutting { best, find, cuts: find(&module), module }
    }
}

impl Reducible for Cutting<'_> {
    fn changes(&self) -> usize {
        self.cuts.len()
    }

    /// A list of cuts has those to try first at its start.
    fn changed(&self, run: Range<usize>) -> Option<(Self, Code)> {
        let cuts = &self.cuts[self.cuts.len() - run.end..][..run.len()];
        let (best, code) = self.best.improved(cut(self.module.clone(), cuts)?)?;
        Some((Cutting::new(best, self.find), code))
    }
}

pub fn reduce(words: Vec<u32>, preserve_semantics: bool, search: &mut Search) -> Result<Vec<u32>> {
    let rules = strictest_rules(&words)?;
    let only = |passes| Options { passes, ..Options::default() };
    let strip = Options { strip_debug: true, strip_nonsemantic: !preserve_semantics, ..Options::default() };
    let mut best = Best::new(words, &rules);
    loop {
        let before = best.size;
        best = best.simplified(&strip, search).simplified(&Options::size(), search);
        for find in CUTS.into_iter().filter(|_| !preserve_semantics) {
            best = search.sweep(Cutting::new(best, find)).best;
            best = best.simplified(&only(Passes::MERGE_BLOCKS | Passes::DEAD_GLOBALS), search);
        }
        for pass in Passes::all().iter().chain([Passes::INLINE | Passes::MERGE_BLOCKS]) {
            best = best.simplified(&only(pass), search);
        }
        if best.size == before {
            return Ok(best.words);
        }
    }
}
