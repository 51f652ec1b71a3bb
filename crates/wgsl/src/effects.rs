//! What a function does to module-scope variables, and what that asks of the stages and the callers that reach it.

use shadewright_source::{Idx, Span};
use smallvec::SmallVec;

use crate::builtins::Builtin;
use crate::module::VariableId;
use crate::words::Stage;

#[derive(Clone, Default)]
pub(crate) struct VariableSet(SmallVec<[u64; 2]>);

impl VariableSet {
    #[inline]
    pub fn insert(&mut self, variable: VariableId) {
        let word = variable.index() / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (variable.index() % 64);
    }

    pub fn contains(&self, variable: VariableId) -> bool {
        self.0.get(variable.index() / 64).is_some_and(|word| word >> (variable.index() % 64) & 1 != 0)
    }

    fn include(&mut self, other: &Self) {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    pub fn iter(&self) -> impl Iterator<Item = VariableId> {
        self.0.iter().enumerate().flat_map(|(at, &word)| {
            let remaining = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
            remaining
                .take_while(|&rest| rest != 0)
                .map(move |rest| VariableId::at(64 * at + rest.trailing_zeros() as usize))
        })
    }
}

/// What a function does, itself or through the functions that it calls.
#[derive(Clone, Default)]
pub(crate) struct Effects {
    pub uses: VariableSet,
    pub reads: VariableSet,
    pub writes: VariableSet,
    /// For each [`Stage`], the first thing that it does not allow.
    pub not_in: [Option<(Span, Restricted)>; 3],
    pub discards: bool,
    /// Whether it calls a collective operation of each [`Scope`].
    pub collective: [bool; 2],
}

impl Effects {
    /// Records that these stages cannot run the function, unless they have an earlier reason.
    #[inline]
    pub fn exclude(&mut self, stages: &[Stage], span: Span, reason: Restricted) {
        for &stage in stages {
            self.not_in[stage as usize].get_or_insert((span, reason));
        }
    }

    /// Adds those of a function that is called.
    pub fn include(&mut self, callee: &Self) {
        self.uses.include(&callee.uses);
        self.reads.include(&callee.reads);
        self.writes.include(&callee.writes);
        self.not_in = std::array::from_fn(|stage| self.not_in[stage].or(callee.not_in[stage]));
        self.collective = std::array::from_fn(|scope| self.collective[scope] || callee.collective[scope]);
        self.discards |= callee.discards;
    }
}

/// The invocations that take part in a collective operation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// A workgroup, or a draw command.
    Whole,
    Subgroup,
}

/// Something that only some stages can do.
#[derive(Clone, Copy)]
pub(crate) enum Restricted {
    Discard,
    Call(Builtin),
    Variable(VariableId),
}
