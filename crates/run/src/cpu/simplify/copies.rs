//! Does away with the moves to and from variables.

use crate::cpu::program::{Action, FIXED_ROWS, Program, Row, RowKind};

/// How the steps change a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Writes {
    None,
    /// One step assigns this row to it.
    Once(Row),
    /// Several do, and all assign this row.
    Alike(Row),
    Various,
}

/// By row, how it is assigned, and whether a step reaches it as part of a whole variable.
fn survey(program: &mut Program) -> (Vec<Writes>, Vec<bool>) {
    let (mut writes, mut is_spanned) = (vec![Writes::None; program.rows.len()], vec![false; program.rows.len()]);
    for step in &mut program.steps {
        if let Action::Assign = step.action {
            let (known, source) = (&mut writes[step.outputs[0] as usize], step.inputs[0]);
            *known = match *known {
                Writes::None if step.outputs[0] >= FIXED_ROWS => Writes::Once(source),
                Writes::Once(earlier) | Writes::Alike(earlier) if earlier == source => Writes::Alike(source),
                _ => Writes::Various,
            };
        } else if let Some(rows) = step.action.span().map(|rows| rows.start as usize..rows.end as usize) {
            is_spanned[rows.clone()].fill(true);
            if step.outputs.is_empty() {
                writes[rows].fill(Writes::Various);
            }
        }
    }
    (writes, is_spanned)
}

/// Reads what was assigned to a variable in place of the variable: anywhere if that is its only assignment, and else
/// within the segment. A variable that only ever gets one constant, such as a table, becomes that constant.
///
/// A variable that may be read before it is assigned has been given a `Fill`, so here an assignment always comes first.
pub fn bypass_variables(program: &mut Program) {
    let (writes, is_spanned) = survey(program);
    let rows = &mut program.rows;
    for (row, &writes) in writes.iter().enumerate() {
        if let Writes::Once(source) | Writes::Alike(source) = writes
            && let constant @ RowKind::Constant(_) = rows[source as usize]
        {
            rows[row] = constant;
        }
    }
    // By row: the one that stands for it, and for a variable what it was last assigned, with the segment.
    let mut standing: Vec<Row> = (0..rows.len() as Row).collect();
    let (mut latest, mut segment) = (vec![(0, 0); rows.len()], 1);
    program.steps.retain_mut(|step| {
        step.inputs.iter_mut().for_each(|input| *input = standing[*input as usize]);
        segment += u32::from(step.action.targets().is_some());
        let (Action::Copy | Action::Assign) = step.action else { return true };
        let (output, input) = (step.outputs[0] as usize, step.inputs[0]);
        let is_steady = rows[input as usize] != RowKind::Variable || writes[input as usize] == Writes::None;
        match (&step.action, latest[input as usize]) {
            (Action::Copy, _) if is_steady => standing[output] = input,
            (Action::Copy, (value, since)) if since == segment => standing[output] = value,
            (Action::Copy, _) => return true,
            _ if matches!(rows[output], RowKind::Constant(_)) => {}
            _ if is_spanned[output] => return true,
            _ if is_steady && matches!(writes[output], Writes::Once(_)) => standing[output] = input,
            _ => {
                latest[output] = (input, if is_steady { segment } else { 0 });
                return true;
            }
        }
        false
    });
}

/// Drops an assignment that a later one in its segment replaces, with no read between them.
pub fn drop_overwritten(program: &mut Program) {
    let (_, is_spanned) = survey(program);
    // By row, the segment in which it is assigned further on. Segments count backwards, from one.
    let (mut overwritten_in, mut segment) = (vec![0; program.rows.len()], 0);
    program.steps.reverse();
    program.steps.retain(|step| {
        segment += u32::from(step.action.targets().is_some());
        if let (Action::Assign, &[row]) = (&step.action, &step.outputs[..])
            && row >= FIXED_ROWS
            && !is_spanned[row as usize]
            && std::mem::replace(&mut overwritten_in[row as usize], segment) == segment
        {
            return false;
        }
        step.inputs.iter().for_each(|&row| overwritten_in[row as usize] = 0);
        true
    });
    program.steps.reverse();
}

/// Reads a variable in place of a copy of it, within one segment and until the variable changes.
pub fn forward_copies(program: &mut Program) {
    // By row: what it is a copy of, and the step that last wrote it, counted from one.
    let (mut sources, mut written) = (vec![0; program.rows.len()], vec![0; program.rows.len()]);
    let mut forgotten = 0;
    for (time, step) in (1..).zip(&mut program.steps) {
        for input in &mut step.inputs {
            let (source, copied) = (sources[*input as usize], written[*input as usize]);
            if source != 0 && copied > forgotten && copied > written[source as usize] {
                *input = source;
            }
        }
        step.outputs.iter().for_each(|&row| written[row as usize] = time);
        match step.action {
            Action::Copy => sources[step.outputs[0] as usize] = step.inputs[0],
            Action::Fill(_) | Action::Scatter { .. } | Action::Jump(_) | Action::Branch(_) | Action::End => {
                forgotten = time
            }
            _ => {}
        }
    }
}
