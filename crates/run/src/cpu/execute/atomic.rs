//! Atomic operations. Invocations take their turns in order, and only 32-bit atomics ever run on several threads.

use std::sync::atomic::Ordering::Relaxed;

use shadewright_eval::{Kernel, Operation};
use shadewright_spirv::Op;

use super::Batch;
use super::chunk::{Chunk, LANES, set_bits};
use super::memory::{Place, Use};
use crate::cpu::program::{Access, Atomic, Step, ZERO};

impl Atomic {
    /// What it leaves in place of `old`.
    #[inline]
    fn apply(self, old: u64, value: u64, comparator: u64) -> u64 {
        match self {
            Atomic::Exchange => value,
            Atomic::CompareExchange if old == comparator => value,
            Atomic::Load | Atomic::CompareExchange => old,
            // Counters are most of all atomics, and choosing a kernel takes longer than the addition.
            Atomic::Update(Kernel { operation: Operation::Core(Op::IAdd), .. }) => old.wrapping_add(value),
            Atomic::Update(kernel) => kernel.apply([old, value, 0, 0]).map_or(old, |(bits, _)| bits),
        }
    }
}

impl Batch<'_> {
    pub(super) fn atomic(&mut self, step: &Step, access: Access, atomic: Atomic) {
        let is_reversed = self.plan.launch.is_contrary;
        let turn = |index, count| if is_reversed { count - 1 - index } else { index };
        let chunks = self.plan.chunks;
        for chunk in (0..chunks).map(|index| turn(index, chunks)) {
            let row = |index: usize| self.lanes.row(step.inputs.get(2 + index).copied().unwrap_or(ZERO))[chunk].get();
            let (mask, operands): (_, [Chunk; 4]) = (self.lanes.masks()[chunk], std::array::from_fn(row));
            for at in set_bits(if is_reversed { mask.reverse_bits() } else { mask }).map(|index| turn(index, LANES)) {
                let operand = |first: usize| u64::from(operands[first][at]) | u64::from(operands[first + 1][at]) << 32;
                let (lane, update) = (chunk * LANES + at, |old| atomic.apply(old, operand(0), operand(2)));
                let place = self.touch_word(step, lane, access, Use::Atomic);
                let old = place.map_or(0, |place| self.update(place, access.size.into(), update));
                self.lanes.set_wide(&step.outputs, lane, old);
            }
        }
        self.races.iter_mut().for_each(|races| races.atomic(atomic != Atomic::Load, !step.outputs.is_empty()));
    }

    /// Gives the old value.
    #[inline]
    fn update(&self, place: Place, size: usize, update: impl Fn(u64) -> u64) -> u64 {
        if size == 4 {
            let word = self.memory.word(place);
            return word.fetch_update(Relaxed, Relaxed, |old| Some(update(old.into()) as u32)).unwrap_or(0).into();
        }
        let (parts, part) = ((0..size).step_by(4), size.min(4));
        let old = parts.clone().fold(0, |old, at| old | u64::from(self.memory.read(place.plus(at), part)) << (8 * at));
        parts.for_each(|at| self.memory.write(place.plus(at), part, (update(old) >> (8 * at)) as u32));
        old
    }
}
