//! Does away with jumps. Each costs as much as several steps, since the active invocations must be chosen anew.

use shadewright_eval::Operation;
use shadewright_spirv::Op;

use crate::cpu::program::{Action, Program, Row, Step, segments};

/// The most steps that all invocations take for the sake of some, in place of a branch.
const MOST_FLATTENED: usize = 10;

/// By segment, how many jumps lead to it. There is an entry for one past the last.
pub fn count_ways_in(program: &Program) -> Vec<u32> {
    let endings = || program.steps.iter().filter_map(|step| step.action.targets());
    let mut ways_in = vec![0; endings().count() + 1];
    endings().flatten().for_each(|&target| ways_in[target as usize] += 1);
    ways_in
}

/// Joins each segment to the one before it, if nothing else leads there.
pub fn join_segments(program: &mut Program) {
    let endings: Vec<&Action> =
        program.steps.iter().map(|step| &step.action).filter(|it| it.targets().is_some()).collect();
    let ways_in = count_ways_in(program);
    // By segment, its new number.
    let mut numbers = vec![0];
    for (next, ending) in (1..).zip(endings) {
        let falls_through = matches!(*ending, Action::Jump(target) if target == next) && ways_in[next as usize] == 1;
        numbers.push(numbers[next as usize - 1] + u32::from(!falls_through));
    }
    let mut pairs = numbers.windows(2);
    program.steps.retain_mut(|step| {
        step.action.map_targets(|target| numbers[target as usize]);
        step.action.targets().is_none() || pairs.next().is_some_and(|pair| pair[0] != pair[1])
    });
}

/// Makes a branch around a little arithmetic into a choice between its results. Says whether there was any.
///
/// The segments that it empties stay, for [`join_segments`].
pub fn flatten_branches(program: &mut Program) -> bool {
    let (ways_in, steps) = (count_ways_in(program), std::mem::take(&mut program.steps));
    let segments: Vec<&[Step]> = segments(&steps).collect();
    let (mut next, mut has_changed) = (0, false);
    while let Some((ending, body)) = segments.get(next).and_then(|steps| steps.split_last()) {
        program.steps.extend_from_slice(body);
        next += 1;
        let Some((sides, merge)) = sides(ending, next, &segments, &ways_in) else {
            program.steps.push(ending.clone());
            continue;
        };
        choose(program, ending, sides);
        (next..=merge).for_each(|target| program.push(Action::Jump(target as u32), &[], &[], ending.origin));
        (next, has_changed) = (merge, true);
    }
    has_changed
}

/// What is done where the condition holds and where it does not, with the segment at which both end. `None` unless
/// `ending` is a branch whose sides start at the segment `next`, and are cheap and harmless.
fn sides<'a>(ending: &Step, next: usize, segments: &[&'a [Step]], ways_in: &[u32]) -> Option<([&'a [Step]; 2], usize)> {
    let Action::Branch(targets) = ending.action else { return None };
    let targets = targets.map(|target| target as usize);
    let Action::Jump(merge) = segments.get(next)?.last()?.action else { return None };
    let merge = merge as usize;
    let is_side = |segment: usize| {
        targets.contains(&segment)
            && ways_in[segment] == 1
            && segments[segment]
                .last()
                .is_some_and(|last| matches!(last.action, Action::Jump(to) if to as usize == merge))
    };
    if merge <= next || !(next..merge).all(is_side) || !targets.iter().all(|target| (next..=merge).contains(target)) {
        return None;
    }
    let sides =
        targets.map(|target| if target == merge { &[] } else { &segments[target][..segments[target].len() - 1] });
    // The assignments move to the end, so nothing may read what they write.
    let is_harmless = |side: &[Step], at: usize| match side[at].action {
        _ if side[at].inputs.iter().any(|&row| assigned(&side[..at], row).is_some()) => false,
        Action::Narrow(kernel) => matches!(kernel.operation, Operation::Core(_)),
        Action::Copy | Action::Assign => true,
        _ => false,
    };
    let is_short = sides[0].len() + sides[1].len() <= MOST_FLATTENED;
    (is_short && sides.iter().all(|side| (0..side.len()).all(|at| is_harmless(side, at)))).then_some((sides, merge))
}

/// What these steps last assign to `variable`.
fn assigned(steps: &[Step], variable: Row) -> Option<Row> {
    let is_assignment = |step: &&Step| matches!(step.action, Action::Assign) && step.outputs[0] == variable;
    steps.iter().rfind(is_assignment).map(|step| step.inputs[0])
}

/// Adds the arithmetic of both sides, and gives each variable the value from the side that `branch` would take.
fn choose(program: &mut Program, branch: &Step, sides: [&[Step]; 2]) {
    let mut variables = Vec::new();
    for step in sides.into_iter().flatten() {
        match step.action {
            Action::Assign if variables.contains(&step.outputs[0]) => {}
            Action::Assign => variables.push(step.outputs[0]),
            _ => program.steps.push(step.clone()),
        }
    }
    let select = |&variable: &Row| {
        let old = program.compute(Action::Copy, &[variable], branch.origin);
        let [chosen, other] = sides.map(|side| assigned(side, variable).unwrap_or(old));
        program.compute(Action::on_words(Op::Select), &[branch.inputs[0], chosen, other], branch.origin)
    };
    let values: Vec<Row> = variables.iter().map(select).collect();
    for (variable, value) in variables.into_iter().zip(values) {
        program.push(Action::Assign, &[variable], &[value], branch.origin);
    }
}
