//! The rows of a batch, each cut into chunks, and the loops over them.

use std::array::from_fn;
use std::ops::Range;

use super::chunk::{Chunk, LANES, Line, Mask, agreement, cell, set_bits, spread, truths};
use crate::cpu::program::{Row, Step};

pub struct Lanes {
    words: Box<[Line]>,
    chunks: usize,
    /// From one row to the next. It is odd, or like lanes of all rows would compete for a few lines of the cache.
    pitch: usize,
    masks: Vec<Mask>,
    /// The same, as a word of ones for each active lane.
    spread: Box<[Line]>,
    /// Room for the condition of a branch, as masks.
    truths: Vec<Mask>,
    /// From the first to the last chunk with an active lane.
    span: Range<usize>,
}

impl Lanes {
    pub fn new(rows: usize, chunks: usize) -> Lanes {
        Lanes {
            words: vec![Line::default(); rows * (chunks | 1)].into(),
            chunks,
            pitch: chunks | 1,
            masks: vec![0; chunks],
            spread: vec![Line::default(); chunks].into(),
            truths: vec![0; chunks],
            span: 0..0,
        }
    }

    /// Makes the lanes in `waiting` the active ones, and empties it.
    #[inline(always)]
    pub fn activate(&mut self, waiting: &mut [Mask]) {
        if self.masks == waiting {
            return waiting.fill(0);
        }
        for ((mask, words), waiting) in self.masks.iter_mut().zip(&self.spread).zip(waiting) {
            if *mask != *waiting {
                words.set(spread(*waiting));
            }
            *mask = std::mem::take(waiting);
        }
        let is_active = |&mask: &Mask| mask != 0;
        self.span = self.masks.iter().position(is_active).unwrap_or(0)
            ..self.masks.iter().rposition(is_active).map_or(0, |last| last + 1);
    }

    #[inline]
    pub fn masks(&self) -> &[Mask] {
        &self.masks
    }

    /// The number of chunks from the first active one to the last.
    #[inline]
    pub fn span_length(&self) -> usize {
        self.span.len()
    }

    /// Each chunk with an active lane, and its mask.
    #[inline]
    pub fn active_chunks(&self) -> impl Iterator<Item = (usize, Mask)> {
        self.span
            .clone()
            .zip(&self.masks[self.span.clone()])
            .map(|(chunk, &mask)| (chunk, mask))
            .filter(|&(_, mask)| mask != 0)
    }

    #[inline]
    pub fn active(&self) -> impl Iterator<Item = usize> {
        self.active_chunks().flat_map(|(chunk, mask)| set_bits(mask).map(move |lane| chunk * LANES + lane))
    }

    #[inline]
    pub fn is_active(&self, lane: usize) -> bool {
        self.masks.get(lane / LANES).is_some_and(|mask| mask >> (lane % LANES) & 1 == 1)
    }

    #[inline]
    pub fn row(&self, row: Row) -> &[Line] {
        &self.words[row as usize * self.pitch..][..self.chunks]
    }

    /// The part of a row that has active lanes.
    #[inline]
    fn part(&self, row: Row) -> &[Line] {
        &self.words[row as usize * self.pitch + self.span.start..][..self.span.end - self.span.start]
    }

    #[inline]
    pub fn get(&self, row: Row, lane: usize) -> u32 {
        cell(self.row(row), lane).get()
    }

    #[inline]
    pub fn set(&self, row: Row, lane: usize, word: u32) {
        cell(self.row(row), lane).set(word);
    }

    /// The number that a low and a high row hold for one lane.
    pub fn number(&self, [low, high]: [Row; 2], lane: usize) -> u64 {
        u64::from(self.get(low, lane)) | u64::from(self.get(high, lane)) << 32
    }

    /// Writes a number to up to two rows.
    #[inline]
    pub fn set_wide(&self, rows: &[Row], lane: usize, bits: u64) {
        rows.iter().zip([bits as u32, (bits >> 32) as u32]).for_each(|(&row, word)| self.set(row, lane, word));
    }

    #[inline(always)]
    pub fn map<const N: usize>(&self, output: Row, inputs: [Row; N], function: impl Fn([u32; N]) -> u32) {
        let (output, inputs) = (self.part(output), from_fn::<_, N, _>(|index| self.part(inputs[index])));
        for (index, output) in output.iter().enumerate() {
            let inputs: [Chunk; N] = from_fn(|operand| inputs[operand][index].get());
            let mut words = [0; LANES];
            for (lane, word) in words.iter_mut().enumerate() {
                *word = function(from_fn(|operand| inputs[operand][lane]));
            }
            output.set(words);
        }
    }

    /// The word that a row has in all active lanes, if they agree.
    #[inline(always)]
    pub fn common(&self, row: Row) -> Option<u32> {
        let (part, masks) = (self.part(row), &self.masks[self.span.clone()]);
        let first = part.first()?.as_array_of_cells()[masks[0].trailing_zeros() as usize % LANES].get();
        let is_alike = |(chunk, &mask): (&Line, &Mask)| agreement(chunk.get(), [first; LANES]) & mask == mask;
        part.iter().zip(masks).all(is_alike).then_some(first)
    }

    /// Gives a temporary row one word.
    #[inline(always)]
    pub fn splat(&self, row: Row, word: u32) {
        self.part(row).iter().for_each(|chunk| chunk.set([word; LANES]));
    }

    /// All good offsets are below 2^31, so the sign of a difference does the work of an unsigned comparison.
    #[inline(always)]
    pub fn index(&self, step: &Step, stride: u32, count: u32) {
        let last = count.wrapping_sub(1);
        let checked = move |base: u32, index: u32, distance| {
            base.wrapping_add(distance) | ((base | index | last.wrapping_sub(index)) as i32 >> 31) as u32
        };
        let (output, inputs) = (step.outputs[0], [step.inputs[0], step.inputs[1]]);
        match stride.trailing_zeros() {
            shift if stride.is_power_of_two() => {
                self.map(output, inputs, |[base, index]| checked(base, index, index << shift))
            }
            _ => self.map(output, inputs, |[base, index]| checked(base, index, index.wrapping_mul(stride))),
        }
    }

    #[inline(always)]
    pub fn copy(&self, to: Row, from: Row) {
        self.part(to).iter().zip(self.part(from)).for_each(|(to, from)| to.set(from.get()));
    }

    #[inline(always)]
    pub fn assign(&self, to: Row, from: Row) {
        if self.masks[self.span.clone()].iter().fold(Mask::MAX, |all, mask| all & mask) == Mask::MAX {
            return self.copy(to, from);
        }
        for ((to, from), active) in self.part(to).iter().zip(self.part(from)).zip(&self.spread[self.span.clone()]) {
            let (old, new, active) = (to.get(), from.get(), active.get());
            to.set(from_fn(|lane| old[lane] & !active[lane] | new[lane] & active[lane]));
        }
    }

    /// Adds the active lanes where `condition` is true to the masks from `first[0]` on, and the rest to those from
    /// `first[1]` on. Says whether there were any of each.
    #[inline(always)]
    pub fn split(&mut self, condition: Row, waiting: &mut [Mask], first: [usize; 2]) -> [bool; 2] {
        let (active, truths_by_chunk) = (&self.masks[self.span.clone()], &mut self.truths[self.span.clone()]);
        let conditions = &self.words[condition as usize * self.pitch + self.span.start..];
        truths_by_chunk.iter_mut().zip(conditions).for_each(|(mask, condition)| *mask = truths(condition.get()));
        [(first[0], 0), (first[1], Mask::MAX)].map(
            #[inline(always)]
            |(first, negation)| {
                let mut any = 0;
                let sides = active.iter().zip(&*truths_by_chunk).map(|(active, truths)| active & (truths ^ negation));
                for (waiting, side) in waiting[first + self.span.start..].iter_mut().zip(sides) {
                    (*waiting, any) = (*waiting | side, any | side);
                }
                any != 0
            },
        )
    }

    #[inline(always)]
    pub fn first_true(&self, row: Row) -> Option<usize> {
        self.active_chunks()
            .find_map(|(chunk, mask)| Some(chunk * LANES + set_bits(mask & truths(self.row(row)[chunk].get())).next()?))
    }

    /// A gather from the rows of a variable, or a scatter to them. Gives the first lane that was out of bounds.
    #[inline(always)]
    pub fn indexed(&self, step: &Step, variable: Range<Row>, offset: u32) -> Option<usize> {
        let row_at = |at: u32| Some(variable.start + at.saturating_add(offset) / 4).filter(|&row| row < variable.end);
        // Most indices are loop counters, alike in all lanes.
        if let Some(row) = self.common(step.inputs[0]).and_then(row_at) {
            match step.outputs.first() {
                Some(&output) => self.copy(output, row),
                None => self.assign(row, step.inputs[1]),
            }
            return None;
        }
        let (mut outside, is_gather) = (None, !step.outputs.is_empty());
        let (offsets, values) =
            (self.row(step.inputs[0]), self.row(if is_gather { step.outputs[0] } else { step.inputs[1] }));
        let lines = &self.words[variable.start as usize * self.pitch..variable.end as usize * self.pitch];
        for (chunk, mask) in self.active_chunks() {
            let (offsets, values) = (offsets[chunk].as_array_of_cells(), values[chunk].as_array_of_cells());
            for lane in set_bits(mask) {
                let line = lines.get(offsets[lane].get().saturating_add(offset) as usize / 4 * self.pitch + chunk);
                match line.map(|line| &line.as_array_of_cells()[lane]) {
                    Some(cell) if is_gather => values[lane].set(cell.get()),
                    Some(cell) => cell.set(values[lane].get()),
                    None => {
                        outside.get_or_insert(chunk * LANES + lane);
                        if is_gather {
                            values[lane].set(0);
                        }
                    }
                }
            }
        }
        outside
    }
}
