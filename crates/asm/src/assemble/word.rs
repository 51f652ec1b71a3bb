//! A word with a block of the text that starts with it, so that it is hashed, compared and read without a loop.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use wide::{i8x32, u16x8};

/// Shorter words are handled a block at a time.
pub const BLOCK: usize = 32;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub bytes: &'a [u8],
    /// What lies past the word's end means nothing.
    block: i8x32,
}

impl<'a> Word<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let (mut block, length) = ([0; BLOCK], bytes.len().min(BLOCK));
        block[..length].copy_from_slice(&bytes[..length]);
        Word { bytes, block: bytemuck::cast(block) }
    }

    /// The printable ASCII that `block` starts with.
    #[inline(always)]
    pub fn at_start(block: &'a [u8; BLOCK]) -> Self {
        let bytes: i8x32 = bytemuck::cast(*block);
        let length = bytes.simd_gt(splat(b' ')).to_bitmask().trailing_ones();
        Word { bytes: &block[..length as usize], block: bytes }
    }

    /// This word, continued to the whole of `bytes`.
    #[inline(always)]
    pub fn lengthened(self, bytes: &'a [u8]) -> Self {
        Word { bytes, ..self }
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        static MASKS: [[i8; BLOCK]; 2] = [[-1; BLOCK], [0; BLOCK]];
        if self.bytes.len() >= BLOCK {
            return long_hash(self.bytes);
        }
        let mask = MASKS.as_flattened()[BLOCK - self.bytes.len()..].first_chunk().expect("half of the masks are left");
        let [low, high]: [u16x8; 2] = bytemuck::cast(self.block & i8x32::from(*mask));
        // Unscrambled, a number that stands in both halves would cancel out. The constants are digits of pi.
        let [a, b]: [u64; 2] = bytemuck::cast(low ^ (high * u16x8::splat(0x299f)));
        let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
        product as u64 ^ (product >> 64) as u64
    }

    /// Whether the word is the first `length` bytes of `text`.
    #[inline(always)]
    pub fn is(self, length: usize, text: &[u8]) -> bool {
        let is_short_match = |&other: &[u8; BLOCK]| self.covers(self.block.simd_eq(bytemuck::cast::<_, i8x32>(other)));
        length == self.bytes.len() && (text.first_chunk().is_some_and(is_short_match) || starts_with(text, self.bytes))
    }

    /// Whether the word may follow a `%`.
    #[inline]
    pub fn is_name(self) -> bool {
        let between = |bytes: i8x32, low: u8, high: u8| bytes.simd_gt(splat(low - 1)) & splat(high + 1).simd_gt(bytes);
        let letters = between(self.block | splat(b'a' ^ b'A'), b'a', b'z');
        let legal = letters | between(self.block, b'0', b'9') | self.block.simd_eq(splat(b'_'));
        !self.bytes.is_empty()
            && (self.covers(legal) || self.bytes.iter().all(|&byte| crate::IS_NAME_BYTE[usize::from(byte)]))
    }

    /// The contents of a short string that has no escape.
    #[inline(always)]
    pub fn unquoted(self) -> Option<&'a [u8]> {
        let contents = self.bytes.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        let special = (self.block.simd_eq(splat(b'"')) | self.block.simd_eq(splat(b'\\'))).to_bitmask();
        ((special >> 1).trailing_zeros() as usize == contents.len() && self.bytes.len() < BLOCK).then_some(contents)
    }

    /// The value of at most eight decimal digits without a leading zero.
    #[inline(always)]
    pub fn number(self) -> Option<u32> {
        let each = |byte: u8| u64::from_le_bytes([byte; 8]);
        let first = u64::from_le(bytemuck::cast::<_, [u64; 4]>(self.block)[0]);
        if !matches!((first as u8, self.bytes.len()), (b'1'..=b'9', 1..=8)) {
            return None;
        }
        let digits = (first ^ each(b'0')) << (64 - 8 * self.bytes.len());
        if (digits | digits.wrapping_add(each(0x76))) & each(0x80) != 0 {
            return None;
        }
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
    }

    /// Whether the lane of each byte of the word is set. Never so for a long word.
    #[inline(always)]
    fn covers(self, lanes: i8x32) -> bool {
        (!lanes.to_bitmask() | 1 << (BLOCK - 1)).trailing_zeros() as usize >= self.bytes.len()
    }
}

#[inline(always)]
fn splat(byte: u8) -> i8x32 {
    i8x32::splat(byte as i8)
}

#[cold]
fn long_hash(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}

#[cold]
fn starts_with(text: &[u8], word: &[u8]) -> bool {
    text.starts_with(word)
}
