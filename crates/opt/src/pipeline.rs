//! The order of the passes, and what they share.

use shadewright_ir::{BlockId, Function, Id, Module, Table};
use shadewright_source::limits::Limit;
use shadewright_source::limits::opt::{COPIED_BY_NAME, COPIED_INSTRUCTIONS};

use crate::analysis::Analysis;
use crate::facts::Facts;
use crate::globals::{self, Sweep};
use crate::{Error, Options, Passes, control, dead, inline, select, simplify, specialize, unroll, variables};

/// Each round can unroll one more level of loops whose bounds depend on each other. Few functions need three.
const MOST_ROUNDS: usize = 8;

/// How readily code is copied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Size,
    Speed,
    /// Inlining or unrolling was asked for by name, so it is done wherever it can be, and a limit is an error.
    Insist,
}

impl Effort {
    pub fn copy_limit(self) -> Limit {
        if self == Effort::Insist { COPIED_BY_NAME } else { COPIED_INSTRUCTIONS }
    }
}

/// The module without its functions, and buffers that passes reuse from one function to the next.
pub struct Context<'a> {
    pub module: &'a mut Module,
    pub passes: Passes,
    pub effort: Effort,
    pub facts: Facts,
    pub analysis: Analysis,
    /// Tables by id that a pass may clear and use as it likes.
    pub ids: [Table<Id>; 3],
    pub numbers: [Table<u32>; 3],
    pub homes: Table<BlockId>,
    pub numbering: simplify::Numbering,
    /// How many more instructions may be copied.
    pub fuel: usize,
    /// Why a call or a loop stayed, if the reason was a limit of ours.
    pub shortfall: Option<Error>,
}

pub fn run(module: &mut Module, options: &Options, passes: Passes, effort: Effort) -> Result<(), Error> {
    if passes.contains(Passes::FOLD_SPEC_CONSTANTS) {
        specialize::fold(module);
    }
    let resources = globals::kept_resources(module, options);
    let (mut context, mut functions) = Context::new(module, passes, effort);
    if context.wants(Passes::INLINE) {
        inline::run(&mut context, &mut functions);
    }
    if context.wants(Passes::PRIVATE_TO_LOCAL) {
        variables::localize(&mut context, &mut functions);
    }
    functions.iter_mut().for_each(|function| context.optimize(function));
    // One unread variable may have been the only reader of another.
    for _ in (0..MOST_ROUNDS).filter(|_| passes.contains(Passes::DEAD_CODE)) {
        let changed = variables::remove_unread(&mut context, &mut functions);
        changed.iter().for_each(|&index| context.optimize(&mut functions[index]));
        if changed.is_empty() {
            break;
        }
    }
    context.shortfall.filter(|_| effort == Effort::Insist).map_or(Ok(()), Err)?;
    functions.iter().for_each(|function| crate::indices::respell_negative(module, function));
    module.functions = functions;
    if passes.contains(Passes::DEAD_GLOBALS) {
        globals::sweep(module, options, Sweep::All { resources: &resources });
    }
    Ok(())
}

impl<'a> Context<'a> {
    /// Takes the functions out of the module, for the caller to put back.
    fn new(module: &'a mut Module, passes: Passes, effort: Effort) -> (Context<'a>, Vec<Function>) {
        module.unify_constants();
        let (facts, functions) = (Facts::of(module), std::mem::take(&mut module.functions));
        let mut context = Context {
            module,
            passes,
            effort,
            facts,
            analysis: Analysis::default(),
            ids: Default::default(),
            numbers: Default::default(),
            homes: Table::default(),
            numbering: Default::default(),
            fuel: effort.copy_limit().most,
            shortfall: None,
        };
        context.ids.iter_mut().for_each(|table| table.reserve(context.module));
        context.numbers.iter_mut().for_each(|table| table.reserve(context.module));
        context.numbering.reserve(context.module);
        (context, functions)
    }

    /// Lends a context to a pass that runs on its own, for each function that has a body.
    pub fn for_each_function<E>(
        module: &mut Module,
        mut edit: impl FnMut(&mut Context, &mut Function) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut context, mut functions) = Context::new(module, Passes::empty(), Effort::Insist);
        for function in functions.iter_mut().filter(|function| !function.blocks.is_empty()) {
            context.analysis.invalidate();
            edit(&mut context, function)?;
        }
        module.functions = functions;
        Ok(())
    }

    pub fn wants(&self, pass: Passes) -> bool {
        self.passes.contains(pass)
    }

    /// Takes fuel for copying `size` instructions, if there is enough.
    pub fn afford(&mut self, size: usize) -> bool {
        let is_enough = self.fuel.checked_sub(size).map(|left| self.fuel = left).is_some();
        if !is_enough {
            self.shortfall = Some(Error::Limit(self.effort.copy_limit()));
        }
        is_enough
    }

    /// Runs the passes over one function until they stop making work for each other. Each pass takes the function
    /// arranged, leaves it so, and says whether it may have made such work.
    pub fn optimize(&mut self, function: &mut Function) {
        if function.blocks.is_empty() {
            return;
        }
        self.analysis.invalidate();
        control::tidy(self, function);
        let mut again = true;
        for _ in 0..MOST_ROUNDS {
            again |= self.wants(Passes::SPLIT) && variables::split(self, function);
            again |= self.wants(Passes::PROMOTE) && variables::promote(self, function);
            if !again {
                break;
            }
            again = self.wants(Passes::SIMPLIFY) && simplify::run(self, function);
            again |= self.wants(Passes::COPY_ARRAYS) && variables::propagate_copies(self, function);
            again |= self.wants(Passes::DEAD_CODE) && dead::run(self, function);
            again |= control::tidy(self, function);
            again |= self.wants(Passes::IF_CONVERSION) && select::run(self, function);
            again |= self.wants(Passes::UNROLL) && unroll::run(self, function);
        }
    }
}
