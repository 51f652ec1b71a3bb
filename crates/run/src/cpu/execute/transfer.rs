//! Loads and stores. A chunk is done at once if all its lanes, even inactive ones, are in bounds.

use std::array::from_fn;
use std::ops::BitOr;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::Batch;
use super::chunk::{Chunk, LANES, Line, Mask, are_equal, set_bits, vectorised};
use super::memory::Use;
use crate::cpu::objects::Backing;
use crate::cpu::program::{Access, Step};

/// The offsets of a chunk. Most are one for all lanes, or one word after another.
#[derive(Clone, Copy)]
enum Pattern {
    Same(u32),
    /// From this offset on.
    Words(u32),
    Other {
        highest: u32,
        any_bits: u32,
    },
}

impl Pattern {
    #[inline(always)]
    fn of(offsets: Chunk) -> Pattern {
        let first = offsets[0];
        if are_equal(offsets, [first; LANES]) {
            Pattern::Same(first)
        } else if are_equal(from_fn(|lane| offsets[lane].wrapping_sub(first)), from_fn(|lane| 4 * lane as u32)) {
            Pattern::Words(first)
        } else {
            let fold = |combine: fn(u32, u32) -> u32| offsets.into_iter().fold(0, combine);
            Pattern::Other { highest: fold(u32::max), any_bits: fold(u32::bitor) }
        }
    }

    /// Whether all are multiples of `size`, and at most `last`.
    #[inline(always)]
    fn fits(self, last: u32, size: u32) -> bool {
        let (highest, any_bits) = match self {
            Pattern::Same(first) => (first, first),
            Pattern::Words(first) => (first.saturating_add(4 * (LANES as u32 - 1)), first),
            Pattern::Other { highest, any_bits } => (highest, any_bits),
        };
        highest <= last && any_bits & (size - 1) == 0
    }
}

/// What each lane of a chunk reads or writes.
#[derive(Clone, Copy)]
struct Places<'a> {
    offsets: &'a Line,
    /// What the step adds to each offset.
    start: usize,
}

impl Places<'_> {
    #[inline(always)]
    fn byte(self, lane: usize) -> usize {
        self.start + self.offsets.as_array_of_cells()[lane].get() as usize
    }

    #[inline(always)]
    fn word(self, lane: usize) -> usize {
        self.byte(lane) / 4
    }

    #[inline(always)]
    fn load(self, words: &[AtomicU32], pattern: Pattern, size: u32, values: &Line) {
        let cells = values.as_array_of_cells();
        match pattern {
            _ if size < 4 => {
                for (lane, cell) in cells.iter().enumerate() {
                    cell.set(words[self.word(lane)].load(Relaxed) >> (self.byte(lane) % 4 * 8) & !(!0 << (8 * size)));
                }
            }
            Pattern::Same(_) => values.set([words[self.word(0)].load(Relaxed); LANES]),
            Pattern::Words(_) => {
                cells.iter().zip(&words[self.word(0)..][..LANES]).for_each(|(cell, word)| cell.set(word.load(Relaxed)))
            }
            Pattern::Other { .. } => {
                for (lane, cell) in cells.iter().enumerate() {
                    cell.set(words[self.word(lane)].load(Relaxed));
                }
            }
        }
    }

    #[inline(always)]
    fn store(self, words: &[AtomicU32], pattern: Pattern, mask: Mask, values: &Line) {
        let cells = values.as_array_of_cells();
        if let (Pattern::Words(_), Mask::MAX) = (pattern, mask) {
            return cells
                .iter()
                .zip(&words[self.word(0)..][..LANES])
                .for_each(|(cell, word)| word.store(cell.get(), Relaxed));
        }
        for lane in set_bits(mask) {
            words[self.word(lane)].store(cells[lane].get(), Relaxed);
        }
    }
}

impl Batch<'_> {
    /// Chunks that cannot be done at once are done lane by lane.
    pub(super) fn transfer(&mut self, step: &Step, access: Access, usage: Use) {
        let has_helpers = usage == Use::Write && self.plan.launch.target.is_some();
        let is_plain = (access.size == 4 || usage == Use::Read) && self.races.is_none() && !has_helpers;
        let (size, mut chunk) = (access.size.into(), 0);
        while chunk < self.plan.chunks {
            if is_plain {
                chunk = vectorised(
                    #[inline(always)]
                    || self.transfer_chunks(step, access, usage, chunk),
                );
            }
            for lane in set_bits(self.lanes.masks().get(chunk).copied().unwrap_or(0)).map(|lane| chunk * LANES + lane) {
                match (self.touch_word(step, lane, access, usage), usage) {
                    (place, Use::Read) => {
                        self.lanes.set(step.outputs[0], lane, place.map_or(0, |place| self.memory.read(place, size)))
                    }
                    (Some(place), _) => self.memory.write(place, size, self.lanes.get(step.inputs[2], lane)),
                    (None, _) => {}
                }
            }
            chunk += 1;
        }
    }

    /// Does as many chunks as it can at once, from `first` on, and gives the one that it stopped at.
    #[inline(always)]
    fn transfer_chunks(&mut self, step: &Step, access: Access, usage: Use, first: usize) -> usize {
        let object = access.object.unwrap_or_else(|| self.lanes.get(step.inputs[0], first * LANES));
        let (description, size) = (self.plan.objects.get(object), u32::from(access.size));
        let last = description.size.checked_sub(access.offset.saturating_add(size));
        let Some(last) = last.filter(|_| access.offset.is_multiple_of(size)) else { return first };
        let is_noted = match description.backing {
            Backing::Store { store, .. } => self.memory.footprints[store].is_kept(),
            _ => self.memory.views[object as usize].unwritten > 0,
        };
        // Most loads need nothing checked or noted but their bounds, so they get a loop without the rest.
        if usage == Use::Read && !is_noted && access.object.is_some() {
            self.load_chunks(step, access, object, last, first)
        } else {
            self.note_chunks(step, access, usage, object, last, first)
        }
    }

    /// `last` is the highest offset that is in bounds.
    #[inline(always)]
    fn load_chunks(&self, step: &Step, access: Access, object: u32, last: u32, first: usize) -> usize {
        let (view, size) = (&self.memory.views[object as usize], u32::from(access.size));
        let group_bytes = 4 * view.own.len() / self.plan.groups_per_batch;
        let words = if group_bytes == 0 { view.shared } else { &view.own };
        // An offset that all share, such as a loop's counter, needs one load for the whole batch.
        if let Some(offset) = self.lanes.common(step.inputs[1]).filter(|&offset| Pattern::Same(offset).fits(last, 4))
            && let (Some(word), 4) = (view.shared.get((access.offset + offset) as usize / 4), size)
        {
            self.lanes.splat(step.outputs[0], word.load(Relaxed));
            return self.plan.chunks;
        }
        let rows = self.lanes.row(step.inputs[1]).iter().zip(self.lanes.row(step.outputs[0]));
        let chunks = rows.zip(self.lanes.masks()).zip(&self.plan.chunk_slots).enumerate().skip(first);
        for (chunk, (((offsets, values), _), slot)) in chunks.filter(|(_, ((_, mask), _))| **mask != 0) {
            let pattern = Pattern::of(offsets.get());
            if !pattern.fits(last, size) || group_bytes > 0 && slot.is_none() {
                return chunk;
            }
            let start = slot.unwrap_or(0) * group_bytes + access.offset as usize;
            Places { offsets, start }.load(words, pattern, size, values);
        }
        self.plan.chunks
    }

    /// It also stops at a chunk that names another object, or that would read what was never written.
    #[inline(always)]
    fn note_chunks(&mut self, step: &Step, access: Access, usage: Use, object: u32, last: u32, first: usize) -> usize {
        let (view, size) = (&mut self.memory.views[object as usize], u32::from(access.size));
        let (lanes, group_bytes) = (&self.lanes, 4 * view.own.len() / self.plan.groups_per_batch);
        let (objects, offsets) = (lanes.row(step.inputs[0]), lanes.row(step.inputs[1]));
        let values = lanes.row(if usage == Use::Read { step.outputs[0] } else { step.inputs[2] });
        let backing = self.plan.objects.get(object).backing;
        for (chunk, mask) in lanes.active_chunks().skip_while(|&(chunk, _)| chunk < first) {
            let (pattern, slot) = (Pattern::of(offsets[chunk].get()), self.plan.chunk_slots[chunk]);
            if !pattern.fits(last, size)
                || group_bytes > 0 && slot.is_none()
                || !are_equal(objects[chunk].get(), [object; LANES])
            {
                return chunk;
            }
            let places =
                Places { offsets: &offsets[chunk], start: slot.unwrap_or(0) * group_bytes + access.offset as usize };
            let touched = set_bits(mask).map(|lane| places.word(lane));
            match backing {
                Backing::Store { store, start } if self.memory.footprints[store].is_kept() => {
                    touched.for_each(|word| self.memory.footprints[store].note(start + word, usage))
                }
                _ if view.unwritten == 0 => {}
                _ if usage == Use::Write => {
                    view.unwritten -=
                        touched.filter(|&word| !std::mem::replace(&mut view.is_written[word], true)).count()
                }
                _ if set_bits(mask).all(|lane| view.is_written[places.word(lane)]) => {}
                _ => return chunk,
            }
            let words = if group_bytes == 0 { view.shared } else { &view.own };
            match usage {
                Use::Read => places.load(words, pattern, size, &values[chunk]),
                _ => places.store(words, pattern, mask, &values[chunk]),
            }
        }
        self.plan.chunks
    }
}
