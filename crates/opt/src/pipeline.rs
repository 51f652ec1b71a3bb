//! The order of the passes, and what they share.

use shadewright_ir::{BlockId, Function, Id, Module, Table};
use shadewright_source::limits::opt::COPIED_INSTRUCTIONS;

use crate::analysis::Analysis;
use crate::facts::Facts;
use crate::{Options, Passes, control, dead, globals, inline, select, simplify, unroll, variables};

/// Each round can unroll one more level of loops whose bounds depend on each other. Few functions need three.
const MOST_ROUNDS: usize = 8;

/// The module without its functions, and buffers that passes reuse from one function to the next.
pub struct Context<'a> {
    pub module: &'a mut Module,
    pub options: &'a Options,
    pub facts: Facts,
    pub analysis: Analysis,
    /// Tables by id that a pass may clear and use as it likes.
    pub ids: [Table<Id>; 3],
    pub numbers: [Table<u32>; 3],
    pub homes: Table<BlockId>,
    pub numbering: simplify::Numbering,
    /// How many more instructions may be copied.
    pub fuel: usize,
}

pub fn run(module: &mut Module, options: &Options) {
    if options.passes.is_empty() {
        return;
    }
    module.unify_constants();
    let (facts, resources) = (Facts::of(module), globals::kept_resources(module, options));
    let mut functions = std::mem::take(&mut module.functions);
    let mut context = Context {
        module,
        options,
        facts,
        analysis: Analysis::default(),
        ids: Default::default(),
        numbers: Default::default(),
        homes: Table::default(),
        numbering: Default::default(),
        fuel: COPIED_INSTRUCTIONS.most,
    };
    if context.wants(Passes::INLINE) {
        inline::run(&mut context, &mut functions);
    }
    if context.wants(Passes::PRIVATE_TO_LOCAL) {
        variables::localize(&mut context, &mut functions);
    }
    functions.iter_mut().for_each(|function| context.optimize(function));
    // One unread variable may have been the only reader of another.
    for _ in (0..MOST_ROUNDS).filter(|_| options.passes.contains(Passes::DEAD_CODE)) {
        let changed = variables::remove_unread(&mut context, &mut functions);
        changed.iter().for_each(|&index| context.optimize(&mut functions[index]));
        if changed.is_empty() {
            break;
        }
    }
    functions.iter().for_each(|function| crate::indices::respell_negative(module, function));
    module.functions = functions;
    if options.passes.contains(Passes::DEAD_GLOBALS) {
        globals::sweep(module, options, &resources);
    }
}

impl Context<'_> {
    pub fn wants(&self, pass: Passes) -> bool {
        self.options.passes.contains(pass)
    }

    /// Takes fuel for copying `size` instructions, if there is enough.
    pub fn afford(&mut self, size: usize) -> bool {
        self.fuel.checked_sub(size).map(|left| self.fuel = left).is_some()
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
