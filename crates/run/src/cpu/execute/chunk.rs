//! A chunk: one word of each of a few invocations.
//!
//! It is read and written by value. The compiler then has no aliasing to fear, and uses a few vector instructions.

use std::array::from_fn;
use std::cell::Cell;
use std::ops::Deref;

use wide::i32x8;

pub const LANES: usize = 16;
pub type Chunk = [u32; LANES];
/// A bit for each lane of a chunk.
pub type Mask = u16;

/// A chunk on a cache line of its own.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Line(Cell<Chunk>);

impl Deref for Line {
    type Target = Cell<Chunk>;

    #[inline(always)]
    fn deref(&self) -> &Cell<Chunk> {
        &self.0
    }
}

/// One lane of a row.
#[inline]
pub fn cell(row: &[Line], lane: usize) -> &Cell<u32> {
    &row[lane / LANES].as_array_of_cells()[lane % LANES]
}

/// Does `work`, which must be inlined, with the widest vectors that this processor has. The results are the same.
#[multiversion::multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+popcnt+lzcnt"))]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// The numbers of the bits that are set.
#[inline]
pub fn set_bits(mask: Mask) -> impl Iterator<Item = usize> {
    let mut rest = mask;
    std::iter::from_fn(move || {
        let lane = std::num::NonZero::new(rest)?.trailing_zeros() as usize;
        rest &= rest - 1;
        Some(lane)
    })
}

/// Splits the lanes of `mask` into those that have the same key. Gives each set with its first lane.
#[inline(always)]
pub fn sets<const N: usize>(mut mask: Mask, keys: [&Chunk; N]) -> impl Iterator<Item = (usize, Mask)> {
    std::iter::from_fn(move || {
        let first = set_bits(mask).next()?;
        let set = keys.iter().fold(mask, |set, &key| set & agreement(*key, [key[first]; LANES]));
        mask &= !set;
        Some((first, set))
    })
}

/// The compiler vectorises arithmetic on chunks by itself, but not the way between words and bits.
#[inline(always)]
fn halves(chunk: Chunk) -> [i32x8; 2] {
    bytemuck::cast(chunk)
}

/// A word of ones for each bit that is set.
#[inline(always)]
pub fn spread(mask: Mask) -> Chunk {
    let (mask, [low, high]) = (i32x8::splat(mask.into()), halves(from_fn(|lane| 1 << lane)));
    bytemuck::cast([(mask & low).simd_eq(low), (mask & high).simd_eq(high)])
}

/// A bit for each of a chunk of Booleans, whose inactive lanes may hold anything.
#[inline(always)]
pub fn truths(chunk: Chunk) -> Mask {
    let [low, high] = halves(chunk);
    ((low << 31u32).to_bitmask() | (high << 31u32).to_bitmask() << 8) as Mask
}

/// A bit for each lane in which two chunks agree.
#[inline(always)]
pub fn agreement(left: Chunk, right: Chunk) -> Mask {
    let (left, right) = (halves(left), halves(right));
    (left[0].simd_eq(right[0]).to_bitmask() | left[1].simd_eq(right[1]).to_bitmask() << 8) as Mask
}

#[inline(always)]
pub fn are_equal(left: Chunk, right: Chunk) -> bool {
    let (left, right) = (halves(left), halves(right));
    (left[0].simd_eq(right[0]) & left[1].simd_eq(right[1])).all()
}
