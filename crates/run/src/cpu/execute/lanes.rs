//! The rows of a batch, and the loops over them.
//!
//! A row is cut into chunks, which are read and written by value. The compiler then has no aliasing to fear, and
//! turns each into a few vector instructions.

use std::cell::Cell;
use std::ops::Range;

use shadewright_eval::{Flagged, Visitor};

use crate::cpu::program::{Row, Step};

pub const LANES: usize = 16;
pub type Chunk = [u32; LANES];
/// A bit for each lane of a chunk.
pub type Mask = u16;

pub struct Lanes {
    words: Box<[Cell<Chunk>]>,
    chunks: usize,
    masks: Vec<Mask>,
    /// From the first to the last chunk with an active lane.
    span: Range<usize>,
}

/// Does `work`, which must be inlined, with the widest vectors that this processor has. The results are the same.
#[multiversion::multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+popcnt+lzcnt"))]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// A kernel with its loop.
pub type Compiled = Box<dyn Fn(&Lanes, &Step) + Send + Sync>;

pub struct Compile;

impl Visitor for Compile {
    type Output = Compiled;

    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged + Copy + Send + Sync + 'static) -> Compiled {
        Box::new(move |lanes, step| {
            let function = move |words: [u32; N]| kernel(std::array::from_fn(|index| words[index].into())).0 as u32;
            vectorised(
                #[inline(always)]
                || lanes.map(step, function),
            )
        })
    }
}

/// For a kernel whose operands are two rows each, with the mask of its result.
pub struct CompileWide(pub u64);

impl Visitor for CompileWide {
    type Output = Compiled;

    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged + Copy + Send + Sync + 'static) -> Compiled {
        let function = move |inputs: &[Chunk; 8], lane: usize| {
            let operand =
                |index: usize| u64::from(inputs[2 * index][lane]) | u64::from(inputs[2 * index + 1][lane]) << 32;
            kernel(std::array::from_fn(operand)).0 & self.0
        };
        Box::new(move |lanes, step| lanes.map_wide(step, &function))
    }
}

/// The numbers of the bits that are set.
#[inline]
pub fn set_bits(mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)))
        .take_while(|&mask| mask != 0)
        .map(|mask| mask.trailing_zeros() as usize)
}

/// For each four bits of a mask, a word of ones where a bit is set.
static SPREAD: [[u32; 4]; 16] = {
    let (mut table, mut index) = ([[0; 4]; 16], 0);
    while index < 64 {
        table[index / 4][index % 4] = (((index / 4) >> (index % 4)) as u32 & 1).wrapping_neg();
        index += 1;
    }
    table
};

/// A bit for each of a chunk of Booleans, whose inactive lanes may hold anything.
#[inline]
fn truths(chunk: Chunk) -> Mask {
    let mut columns = [0; 4];
    for quarter in chunk.as_chunks::<4>().0.iter().rev() {
        for (column, truth) in columns.iter_mut().zip(quarter) {
            *column = *column << 4 | truth & 1;
        }
    }
    (columns[0] | columns[1] << 1 | columns[2] << 2 | columns[3] << 3) as Mask
}

impl Lanes {
    pub fn new(rows: usize, chunks: usize) -> Lanes {
        Lanes { words: vec![Cell::new([0; LANES]); rows * chunks].into(), chunks, masks: vec![0; chunks], span: 0..0 }
    }

    /// Makes the lanes in `waiting` the active ones, and empties it.
    #[inline(always)]
    pub fn activate(&mut self, waiting: &mut [Mask]) {
        self.masks.iter_mut().zip(waiting).for_each(|(mask, waiting)| *mask = std::mem::take(waiting));
        let is_active = |&mask: &Mask| mask != 0;
        self.span = self.masks.iter().position(is_active).unwrap_or(0)
            ..self.masks.iter().rposition(is_active).map_or(0, |last| last + 1);
    }

    #[inline]
    pub fn masks(&self) -> &[Mask] {
        &self.masks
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
    pub fn row(&self, row: Row) -> &[Cell<Chunk>] {
        &self.words[row as usize * self.chunks..][..self.chunks]
    }

    /// The part of a row that has active lanes.
    #[inline]
    fn part(&self, row: Row) -> &[Cell<Chunk>] {
        &self.words[row as usize * self.chunks + self.span.start..][..self.span.end - self.span.start]
    }

    #[inline]
    fn cell(&self, row: Row, lane: usize) -> &Cell<u32> {
        &self.words[row as usize * self.chunks + lane / LANES].as_array_of_cells()[lane % LANES]
    }

    #[inline]
    pub fn get(&self, row: Row, lane: usize) -> u32 {
        self.cell(row, lane).get()
    }

    #[inline]
    pub fn set(&self, row: Row, lane: usize, word: u32) {
        self.cell(row, lane).set(word);
    }

    /// The number in up to two rows.
    #[inline]
    pub fn get_wide(&self, rows: &[Row], lane: usize) -> u64 {
        rows.iter().take(2).rev().fold(0, |sum, &row| sum << 32 | u64::from(self.get(row, lane)))
    }

    #[inline]
    pub fn set_wide(&self, rows: &[Row], lane: usize, bits: u64) {
        rows.iter().zip([bits as u32, (bits >> 32) as u32]).for_each(|(&row, word)| self.set(row, lane, word));
    }

    #[inline(always)]
    fn map<const N: usize>(&self, step: &Step, function: impl Fn([u32; N]) -> u32) {
        let (output, inputs) =
            (self.part(step.outputs[0]), std::array::from_fn::<_, N, _>(|index| self.part(step.inputs[index])));
        for (index, output) in output.iter().enumerate() {
            let inputs: [Chunk; N] = std::array::from_fn(|operand| inputs[operand][index].get());
            let mut words = [0; LANES];
            for (lane, word) in words.iter_mut().enumerate() {
                *word = function(std::array::from_fn(|operand| inputs[operand][lane]));
            }
            output.set(words);
        }
    }

    /// The loop is shared by all kernels, since these have no vector forms to gain from one each.
    fn map_wide(&self, step: &Step, function: &dyn Fn(&[Chunk; 8], usize) -> u64) {
        let mut inputs = [[0; LANES]; 8];
        for (chunk, mask) in self.active_chunks() {
            inputs.iter_mut().zip(&step.inputs).for_each(|(input, &row)| *input = self.row(row)[chunk].get());
            let mut outputs = [[0; LANES]; 2];
            for lane in set_bits(mask) {
                let bits = function(&inputs, lane);
                (outputs[0][lane], outputs[1][lane]) = (bits as u32, (bits >> 32) as u32);
            }
            step.outputs.iter().zip(outputs).for_each(|(&row, output)| self.row(row)[chunk].set(output));
        }
    }

    /// All good offsets are below 2^31, so the sign of a difference does the work of an unsigned comparison.
    #[inline(always)]
    pub fn index(&self, step: &Step, stride: u32, count: u32) {
        let last = count.wrapping_sub(1);
        let checked = move |base: u32, index: u32, distance| {
            base.wrapping_add(distance) | ((base | index | last.wrapping_sub(index)) as i32 >> 31) as u32
        };
        match stride.trailing_zeros() {
            shift if stride.is_power_of_two() => self.map(step, |[base, index]| checked(base, index, index << shift)),
            _ => self.map(step, |[base, index]| checked(base, index, index.wrapping_mul(stride))),
        }
    }

    #[inline(always)]
    pub fn copy(&self, to: Row, from: Row) {
        self.part(to).iter().zip(self.part(from)).for_each(|(to, from)| to.set(from.get()));
    }

    #[inline(always)]
    pub fn assign(&self, to: Row, from: Row) {
        for ((to, from), &mask) in self.part(to).iter().zip(self.part(from)).zip(&self.masks[self.span.clone()]) {
            let (old, mut new) = (to.get(), from.get());
            if mask != Mask::MAX {
                for (quarter, words) in new.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                    let kept = SPREAD[usize::from(!mask >> (4 * quarter) & 15)];
                    for lane in 0..4 {
                        words[lane] ^= (words[lane] ^ old[4 * quarter + lane]) & kept[lane];
                    }
                }
            }
            to.set(new);
        }
    }

    /// Adds the active lanes where `condition` is true to the masks from `first[0]` on, and the rest to those from
    /// `first[1]` on. Says whether there were any of each.
    #[inline(always)]
    pub fn split(&self, condition: Row, waiting: &mut [Mask], first: [usize; 2]) -> [bool; 2] {
        let mut any = [0; 2];
        for ((chunk, condition), &active) in
            self.span.clone().zip(self.part(condition)).zip(&self.masks[self.span.clone()])
        {
            let truths = truths(condition.get());
            for (side, mask) in [active & truths, active & !truths].into_iter().enumerate() {
                waiting[first[side] + chunk] |= mask;
                any[side] |= mask;
            }
        }
        any.map(|mask| mask != 0)
    }

    pub fn first_true(&self, row: Row) -> Option<usize> {
        self.active_chunks()
            .find_map(|(chunk, mask)| Some(chunk * LANES + set_bits(mask & truths(self.row(row)[chunk].get())).next()?))
    }

    /// A gather from the rows of a variable, or a scatter to them. Gives the first lane that was out of bounds.
    #[inline(always)]
    pub fn indexed(&self, step: &Step, variable: Range<Row>, offset: u32) -> Option<usize> {
        let mut outside = None;
        for (chunk, mask) in self.active_chunks() {
            let offsets = self.row(step.inputs[0])[chunk].get();
            let row = |lane: usize| {
                Some(variable.start + offsets[lane].saturating_add(offset) / 4).filter(|&row| row < variable.end)
            };
            // Most indices are loop counters, alike in all lanes.
            if let (Mask::MAX, Some(row)) = (mask, row(0).filter(|_| offsets == [offsets[0]; LANES])) {
                let (to, from) = step.outputs.first().map_or_else(|| (row, step.inputs[1]), |&output| (output, row));
                self.row(to)[chunk].set(self.row(from)[chunk].get());
                continue;
            }
            for (row, lane) in set_bits(mask).map(|lane| (row(lane), chunk * LANES + lane)) {
                outside = outside.or(row.is_none().then_some(lane));
                match (step.outputs.first(), row) {
                    (Some(&output), row) => self.set(output, lane, row.map_or(0, |row| self.get(row, lane))),
                    (None, Some(row)) => self.set(row, lane, self.get(step.inputs[1], lane)),
                    (None, None) => {}
                }
            }
        }
        outside
    }
}
