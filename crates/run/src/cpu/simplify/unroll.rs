//! Writes out each round of a short loop, so that its counter, and the indices made of it, become constants.
//!
//! A loop is not recognised by its shape. Its rounds are folded one after another, and if one of them cannot reach the
//! next before the copies grow too long, they replace the loop.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::jumps::count_ways_in;
use super::values::{Folded, fold};
use crate::cpu::program::{Action, Program, Row, RowKind, Step, segments};

/// The most steps that one loop becomes.
const MOST_STEPS: usize = 400;
/// The most that are tried for all loops together, which bounds both the time taken and the program's growth.
const MOST_TRIED: usize = 4000;

/// Unrolls the loops that have none inside. Says whether there was any.
pub fn unroll_loops(program: &mut Program) -> bool {
    let (ways_in, steps) = (count_ways_in(program), std::mem::take(&mut program.steps));
    let segments: Vec<&[Step]> = segments(&steps).collect();
    let ends = innermost_loops(&segments, &ways_in, program);
    let standing = (0..program.rows.len() as Row).collect();
    let mut unroller = Unroller { program, standing, places: vec![0; segments.len() + 1], written: 0, tried: 0 };
    let (mut next, mut has_changed) = (0, false);
    while next < segments.len() {
        unroller.places[next] = unroller.written;
        if let Some(end) = ends[next].filter(|&end| unroller.attempt(&segments, next..end)) {
            (next, has_changed) = (end, true);
        } else {
            unroller.program.steps.extend_from_slice(segments[next]);
            (next, unroller.written) = (next + 1, unroller.written + 1);
        }
    }
    unroller.places[next] = unroller.written;
    let places = unroller.places;
    program.steps.iter_mut().for_each(|step| step.action.map_targets(|label| places[label as usize]));
    has_changed
}

fn targets(segment: &[Step]) -> impl Iterator<Item = usize> {
    segment.last().and_then(|step| step.action.targets()).into_iter().flatten().map(|&target| target as usize)
}

/// By segment, the end of the loop that it heads, if that can be copied: only the segment before it leads into it, only
/// its last leads back, and its temporaries stay inside.
fn innermost_loops(segments: &[&[Step]], ways_in: &[u32], program: &Program) -> Vec<Option<usize>> {
    let mut last_reads = vec![0; program.rows.len()];
    for (index, steps) in segments.iter().enumerate() {
        steps.iter().flat_map(|step| &step.inputs).for_each(|&row| last_reads[row as usize] = index);
    }
    let (mut ends, mut after_last_loop) = (vec![None; segments.len()], 1);
    for (last, steps) in segments.iter().enumerate() {
        let Some(header) = targets(steps).find(|&target| target <= last) else { continue };
        let stays_inside =
            |&row: &Row| program.rows[row as usize] != RowKind::Temporary || last_reads[row as usize] <= last;
        let can_be_copied = header >= std::mem::replace(&mut after_last_loop, last + 1)
            && ways_in[header] == 2
            && targets(segments[header - 1]).eq([header])
            && targets(steps).all(|target| target == header || target > last)
            && segments[header..=last].iter().copied().flatten().flat_map(|step| &step.outputs).all(stays_inside);
        ends[header] = can_be_copied.then_some(last + 1);
    }
    ends
}

/// Jumps go to labels. Each old segment has its number as its label, and each copy gets a new one.
struct Unroller<'a> {
    program: &'a mut Program,
    /// By old row, the one that stands for it in this round.
    standing: Vec<Row>,
    /// By label, its new segment.
    places: Vec<u32>,
    /// How many segments there are so far.
    written: u32,
    tried: usize,
}

/// The variables whose value all invocations that are still in the loop agree on, each with its constant.
type Known = FxHashMap<Row, Row>;

impl Unroller<'_> {
    /// Writes the rounds of a loop, or else nothing.
    fn attempt(&mut self, segments: &[&[Step]], range: Range<usize>) -> bool {
        let (start, written) = (self.program.steps.len(), self.written);
        let (body, mut known) = (&segments[range.clone()], Known::default());
        segments[range.start - 1].iter().for_each(|step| self.note(step, &mut known));
        while !known.is_empty() && self.program.steps.len() - start <= MOST_STEPS && self.tried <= MOST_TRIED {
            if !self.round(body, range.clone(), &mut known) {
                return true;
            }
        }
        self.program.steps.truncate(start);
        self.written = written;
        false
    }

    /// Follows what a step does to variables.
    fn note(&self, step: &Step, known: &mut Known) {
        match (&step.action, &step.inputs[..]) {
            (Action::Assign, &[value]) if self.program.constant_in(value).is_some() => {
                known.insert(step.outputs[0], value);
            }
            (Action::Assign, _) => _ = known.remove(&step.outputs[0]),
            (Action::Fill(rows) | Action::Scatter { variable: rows, .. }, _) => {
                known.retain(|row, _| !rows.contains(row))
            }
            _ => {}
        }
    }

    /// Writes the segments that one round reaches, and says whether it reaches the next round.
    fn round(&mut self, body: &[&[Step]], range: Range<usize>, known: &mut Known) -> bool {
        let first_label = self.places.len();
        self.places.resize(first_label + body.len(), 0);
        // By segment, and then for the next round, whose first label follows this round's last.
        let mut is_reached = vec![false; body.len() + 1];
        is_reached[0] = true;
        for (index, steps) in body.iter().enumerate() {
            if !is_reached[index] {
                continue;
            }
            (self.places[first_label + index], self.written) = (self.written, self.written + 1);
            self.tried += steps.len();
            steps.iter().for_each(|step| self.copy(step.clone(), known, index + 1 == body.len()));
            let ending = self.program.steps.last_mut().expect("a segment ends with a jump");
            ending.action.map_targets(|target| match target as usize {
                inside if range.contains(&inside) => {
                    let place = if inside == range.start { body.len() } else { inside - range.start };
                    is_reached[place] = true;
                    (first_label + place) as u32
                }
                _ => target,
            });
        }
        is_reached[body.len()]
    }

    /// `is_common` says that the step is run by all invocations that go on to the next round.
    fn copy(&mut self, mut step: Step, known: &mut Known, is_common: bool) {
        step.inputs.iter_mut().for_each(|input| *input = self.standing[*input as usize]);
        if let Action::Copy = step.action {
            step.inputs[0] = known.get(&step.inputs[0]).copied().unwrap_or(step.inputs[0]);
        }
        match fold(self.program, &mut step) {
            Folded::Goes => return,
            Folded::Gives(row) => return self.standing[step.outputs[0] as usize] = row,
            Folded::Stays => self.note(&step, known),
        }
        match (&step.action, is_common) {
            (Action::Assign, true) => {}
            (Action::Assign, false) => _ = known.remove(&step.outputs[0]),
            _ => step.outputs.iter_mut().for_each(|output| {
                self.standing[*output as usize] = self.program.temporary();
                *output = self.standing[*output as usize];
            }),
        }
        self.program.steps.push(step);
    }
}
