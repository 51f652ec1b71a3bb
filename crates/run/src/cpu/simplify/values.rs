//! Does away with arithmetic whose result is known already.

use rustc_hash::FxHashMap;
use shadewright_eval::{Kernel, Operation};
use shadewright_spirv::Op;

use super::jumps::count_ways_in;
use crate::cpu::program::{Action, Arithmetic, Program, Row, RowKind, Step, element_offset};

/// What becomes of a step, given the constants among its inputs.
pub enum Folded {
    /// It stays, perhaps as a simpler one.
    Stays,
    /// It does nothing.
    Goes,
    /// Its result is in this row.
    Gives(Row),
}

pub fn fold(program: &mut Program, step: &mut Step) -> Folded {
    let known = [0, 1, 2, 3].map(|at| step.inputs.get(at).map_or(Some(0), |&row| program.constant_in(row)));
    match (&step.action, known) {
        (&Action::Narrow(kernel), [Some(a), Some(b), Some(c), Some(d)])
            if let Some(bits) = Arithmetic::default().apply(kernel, [a, b, c, d].map(u64::from)) =>
        {
            return Folded::Gives(program.constant(bits as u32));
        }
        (Action::Narrow(kernel), [first, second, ..]) if let Operation::Core(op) = kernel.operation => {
            let input = match (op, first, second) {
                (Op::Select, Some(0), _) => 2,
                (Op::Select, Some(_), _) | (Op::LogicalAnd, _, Some(0)) | (Op::LogicalOr | Op::IAdd, Some(0), _) => 1,
                (Op::LogicalAnd, Some(0), _) | (Op::LogicalOr | Op::IAdd, _, Some(0)) => 0,
                _ => return Folded::Stays,
            };
            (step.action, step.inputs) = (Action::Copy, [step.inputs[input]][..].into());
        }
        (&Action::Index { stride, count }, [Some(base), Some(index), ..]) => {
            return Folded::Gives(program.constant(element_offset(base, index, stride, count)));
        }
        (Action::Gather { variable, offset }, [Some(at), ..])
            if let Some(row) = variable.clone().nth(at.saturating_add(*offset) as usize / 4) =>
        {
            (step.action, step.inputs) = (Action::Copy, [row][..].into());
        }
        (Action::Scatter { variable, offset }, [Some(at), ..])
            if let Some(row) = variable.clone().nth(at.saturating_add(*offset) as usize / 4) =>
        {
            (step.action, step.outputs) = (Action::Assign, [row][..].into());
            step.inputs.remove(0);
        }
        (Action::Watch | Action::Check(_), [Some(0), ..]) => return Folded::Goes,
        (Action::Branch(targets), [Some(truth), ..]) => {
            step.action = Action::Jump(targets[usize::from(truth == 0)]);
            step.inputs.clear();
        }
        _ => {}
    }
    match (&step.action, &step.inputs[..]) {
        (Action::Copy, &[row]) if program.rows[row as usize] != RowKind::Variable => Folded::Gives(row),
        _ => Folded::Stays,
    }
}

pub fn fold_constants(program: &mut Program) {
    let mut standing: Vec<Row> = (0..program.rows.len() as Row).collect();
    let mut steps = std::mem::take(&mut program.steps);
    steps.retain_mut(|step| {
        step.inputs.iter_mut().for_each(|input| *input = standing[*input as usize]);
        match fold(program, step) {
            Folded::Stays => return true,
            Folded::Goes => {}
            Folded::Gives(row) => standing[step.outputs[0] as usize] = row,
        }
        false
    });
    program.steps = steps;
}

/// An action whose one result depends on its inputs alone.
#[derive(PartialEq, Eq, Hash)]
enum Computation {
    Narrow(Kernel),
    Index { stride: u32, count: u32 },
}

impl Computation {
    fn of(action: &Action) -> Option<Computation> {
        match *action {
            Action::Narrow(kernel) => Some(Computation::Narrow(kernel)),
            Action::Index { stride, count } => Some(Computation::Index { stride, count }),
            _ => None,
        }
    }
}

/// Drops arithmetic that an earlier step has done on the same words, in this segment or in one that alone leads here.
pub fn reuse_results(program: &mut Program) {
    let ways_in = count_ways_in(program);
    let mut standing: Vec<Row> = (0..program.rows.len() as Row).collect();
    // By row, the step that last wrote it; and by operation, its result with the step that made it. Steps count from one.
    let (mut written, mut results) = (vec![0; program.rows.len()], FxHashMap::default());
    let (mut time, mut forgotten, mut segment) = (0, 0, 0);
    program.steps.retain_mut(|step| {
        time += 1;
        step.inputs.iter_mut().for_each(|input| *input = standing[*input as usize]);
        match &step.action {
            action if let Some(operation) = Computation::of(action) => {
                let output = step.outputs[0];
                let (result, made) = results.entry((operation, step.inputs.clone())).or_insert((output, 0));
                if *made > forgotten && step.inputs.iter().all(|&input| written[input as usize] < *made) {
                    standing[output as usize] = *result;
                    return false;
                }
                (*result, *made) = (output, time);
            }
            Action::Fill(_) | Action::Scatter { .. } => forgotten = time,
            action if let Some(targets) = action.targets() => {
                segment += 1;
                if ways_in[segment as usize] != 1 || !targets.contains(&segment) {
                    forgotten = time;
                }
            }
            _ => {}
        }
        step.outputs.iter().for_each(|&row| written[row as usize] = time);
        true
    });
}
