//! Makes a decoded program small: no unused steps, and few enough rows to stay in the cache.

use super::program::{Action, FIXED_ROWS, Program, Row, RowKind, Step, TextureOp, segments};

pub fn compact(program: &mut Program) {
    remove_unused(program);
    protect_from_loops(program);
    allocate(program);
}

/// An atomic that nothing reads the result of loses its outputs.
fn remove_unused(program: &mut Program) {
    let mut reads = vec![0u32; program.rows.len()];
    for step in &program.steps {
        step.inputs.iter().for_each(|&row| reads[row as usize] += 1);
        if let Action::Gather { variable, .. } = &step.action
            && reads[variable.start as usize] < 1 << 31
        {
            variable.clone().for_each(|row| reads[row as usize] |= 1 << 31);
        }
    }
    program.steps.reverse();
    program.steps.retain_mut(|step| {
        let is_read = step.outputs.iter().any(|&row| row < FIXED_ROWS || reads[row as usize] > 0);
        let stays = match &step.action {
            Action::Texture(texture) => is_read || texture.op == TextureOp::Write,
            Action::Atomic(..) if !is_read => {
                step.outputs.clear();
                true
            }
            _ => is_read || step.outputs.is_empty(),
        };
        step.inputs.iter().filter(|_| !stays).for_each(|&row| reads[row as usize] -= 1);
        stays
    });
    program.steps.reverse();
}

/// A temporary is written for all invocations, even those that have left the loop. One that is read after its loop
/// becomes a variable.
fn protect_from_loops(program: &mut Program) {
    let mut loop_ends = vec![None; segments(&program.steps).count()];
    let mut last_reads = vec![0; program.rows.len()];
    for (segment, steps) in (0..).zip(segments(&program.steps)) {
        steps.iter().flat_map(|step| &step.inputs).for_each(|&row| last_reads[row as usize] = segment);
        let targets = steps.iter().filter_map(|step| step.action.targets()).flatten();
        targets.filter(|&&target| target <= segment).for_each(|&header| loop_ends[header as usize] = Some(segment));
    }
    let (mut segment, mut open) = (0, Vec::from_iter(loop_ends[0]));
    for mut step in std::mem::take(&mut program.steps) {
        let mut assignments = Vec::new();
        for output in &mut step.outputs {
            if program.rows[*output as usize] == RowKind::Temporary
                && open.last().is_some_and(|&end| last_reads[*output as usize] > end)
            {
                program.rows[*output as usize] = RowKind::Variable;
                let variable = std::mem::replace(output, program.temporary());
                assignments.push(Step {
                    action: Action::Assign,
                    outputs: [variable][..].into(),
                    inputs: [*output][..].into(),
                    origin: step.origin,
                });
            }
        }
        if step.action.targets().is_some() {
            open.retain(|&end| end != segment);
            segment += 1;
            open.extend(loop_ends.get(segment as usize).copied().flatten());
        }
        program.steps.push(step);
        program.steps.append(&mut assignments);
    }
}

/// Numbers the rows afresh. Temporaries that live within one segment share rows.
fn allocate(program: &mut Program) {
    const UNUSED: Row = Row::MAX;
    // By row: the last step that mentions it, and whether it needs a row of its own.
    let (mut last, mut is_lasting) = (vec![usize::MAX; program.rows.len()], vec![false; program.rows.len()]);
    let mut segment_start = 0;
    is_lasting[..FIXED_ROWS as usize].fill(true);
    for (index, step) in program.steps.iter_mut().enumerate() {
        for &row in step.inputs.iter().chain(&step.outputs) {
            is_lasting[row as usize] |=
                last[row as usize] < segment_start || program.rows[row as usize] != RowKind::Temporary;
            last[row as usize] = index;
        }
        step.action.span().into_iter().for_each(|rows| is_lasting[rows.start as usize..rows.end as usize].fill(true));
        if step.action.targets().is_some() {
            segment_start = index + 1;
        }
    }
    let (mut numbers, mut rows, mut free) = (vec![UNUSED; program.rows.len()], Vec::new(), Vec::new());
    for (row, &kind) in program.rows.iter().enumerate().filter(|&(row, _)| is_lasting[row]) {
        numbers[row] = rows.len() as Row;
        rows.push(kind);
    }
    for (index, step) in program.steps.iter_mut().enumerate() {
        for &row in step.outputs.iter().filter(|&&row| !is_lasting[row as usize]) {
            numbers[row as usize] = free.pop().unwrap_or_else(|| {
                rows.push(RowKind::Temporary);
                rows.len() as Row - 1
            });
        }
        for row in step.inputs.iter_mut().chain(&mut step.outputs) {
            let old = std::mem::replace(row, numbers[*row as usize]) as usize;
            if !is_lasting[old] && last[old] == index {
                last[old] = usize::MAX;
                free.push(*row);
            }
        }
        if let Some(span) = step.action.span().filter(|span| span.start < span.end) {
            *span = numbers[span.start as usize]..numbers[span.start as usize] + span.len() as Row;
        }
    }
    program.rows = rows;
}
