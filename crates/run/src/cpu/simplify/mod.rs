//! Makes a front end's plain code quick to run, without changing what it does or what is reported of it.

mod copies;
mod jumps;
mod unroll;
mod values;

use super::program::Program;

/// Each round reaches one level further out of nested loops and branches.
const ROUNDS: usize = 3;

pub fn simplify(program: &mut Program) {
    let tidy = |program: &mut Program| {
        jumps::join_segments(program);
        copies::bypass_variables(program);
        values::fold_constants(program);
    };
    tidy(program);
    for _ in 0..ROUNDS {
        if !(jumps::flatten_branches(program) | unroll::unroll_loops(program)) {
            break;
        }
        tidy(program);
        copies::drop_overwritten(program);
    }
    // Up to here a step reads a variable through a copy, which keeps its value wherever the step is moved.
    copies::forward_copies(program);
    values::reuse_results(program);
}
