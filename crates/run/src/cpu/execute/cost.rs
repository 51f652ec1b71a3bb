//! How much work a segment is, so that a limit on work is a limit on time at any size of workgroup.
//!
//! The unit is about a nanosecond. It is counted and not measured, so every machine gives up at the same place.

use shadewright_eval::Operation;

use super::kernels::is_division;
use super::lanes::Lanes;
use crate::cpu::program::{Action, Step};

/// The work of one simple operation on one chunk, which is what [`Cpu::max_steps`](crate::Cpu::max_steps) counts.
pub const STEP: u64 = DISPATCH + 1;
/// Choosing what to do, whatever the number of invocations.
const DISPATCH: u64 = 3;

/// The work of one segment.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    fixed: u64,
    /// For each chunk from the first active one to the last.
    per_chunk: u64,
    /// For each active invocation, of the steps that are not vectorised.
    per_lane: u64,
}

impl Cost {
    /// `chunks` is the size of a batch. Looking for races makes every access slow.
    pub fn of(steps: &[Step], chunks: usize, finds_races: bool) -> Cost {
        // Making a segment's lanes active, and sending them on, goes over all chunks.
        let mut cost = Cost { fixed: DISPATCH * steps.len() as u64 + 2 * chunks as u64, ..Cost::default() };
        for step in steps {
            let (per_chunk, per_lane) = match &step.action {
                Action::Narrow(kernel) | Action::Wide(kernel) => match kernel.operation {
                    _ if is_division(*kernel) => (32, 0),
                    Operation::Core(_) if kernel.is_narrow() => (1, 0),
                    _ => (12, 0),
                },
                Action::Load(_) | Action::Store(_) | Action::Atomic(..) if finds_races => (0, 32),
                Action::Load(_) | Action::Store(_) => (12, 0),
                Action::Fill(rows) => (rows.len() as u64, 0),
                Action::Gather { .. } | Action::Scatter { .. } | Action::Shuffle | Action::Size => (0, 2),
                Action::Atomic(..) | Action::Scan { .. } => (0, 12),
                Action::Texture(_) | Action::Controlled(..) | Action::Print(_) => (0, 32),
                _ => (1, 0),
            };
            cost.per_chunk += per_chunk;
            cost.per_lane += per_lane;
        }
        cost
    }

    /// The work for the invocations that are active.
    #[inline(always)]
    pub fn on(self, lanes: &Lanes) -> u64 {
        let active = || lanes.masks().iter().map(|mask| u64::from(mask.count_ones())).sum::<u64>();
        self.fixed
            + self.per_chunk * lanes.span_length() as u64
            + if self.per_lane > 0 { self.per_lane * active() } else { 0 }
    }
}
