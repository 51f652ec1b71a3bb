//! Sixty-four bytes of text, classified at once, so that finding a token's two ends needs no loop.

use wide::u8x16;

const LENGTH: usize = 64;

/// A block's bytes, and a window's worth after them for its last tokens.
pub type Bytes = [u8; LENGTH + 16];

/// Bit `n` of each mask is about byte `n`.
#[derive(Clone, Copy, Default)]
pub struct Block {
    /// Where it starts in its file.
    pub start: usize,
    /// A token that reaches this far may go on, past the block or a line continuation.
    pub limit: usize,
    /// What is neither a space, a tab nor a line break.
    filled: u64,
    /// Letters, digits and underscores.
    words: u64,
    /// The first filled byte after each line break.
    line_starts: u64,
}

impl Block {
    /// Classifies the bytes at `start` of a file, sixteen to a comparison.
    #[inline]
    pub fn new(bytes: &Bytes, start: usize) -> Self {
        let mask = |test: &dyn Fn(u8x16) -> u8x16| {
            let chunks = bytes[..LENGTH].as_chunks().0.iter();
            chunks.rfold(0, |mask, &chunk| mask << 16 | u64::from(test(u8x16::from_array(chunk)).to_bitmask()))
        };
        let line_breaks = mask(&|it| is(it, b'\n') | is(it, b'\r'));
        let blanks = mask(&|it| is(it, b' ') | is(it, b'\t')) | line_breaks;
        let words = mask(&is_word);
        let limit = mask(&|it| is(it, b'\\')).trailing_zeros() as usize;
        // The sum carries each line break to the end of its run of blanks.
        Self { start, limit, filled: !blanks, words, line_starts: blanks.wrapping_add(line_breaks) & !blanks }
    }

    /// Where a token may start, from the end of one at `from` up to the limit, which is further on.
    #[inline(always)]
    pub fn starts(&self, from: usize) -> u64 {
        // Every filled byte but those that continue a word.
        let rest = u64::MAX << from;
        self.filled & rest & !(self.words & (self.words & rest) << 1) & u64::MAX >> (LENGTH - self.limit)
    }

    #[inline(always)]
    pub fn is_word(&self, at: usize) -> bool {
        self.words >> at & 1 != 0
    }

    #[inline(always)]
    pub fn follows_blank(&self, at: usize) -> bool {
        !self.filled << 1 >> at & 1 != 0
    }

    #[inline(always)]
    pub fn starts_line(&self, at: usize) -> bool {
        self.line_starts >> at & 1 != 0
    }

    /// How many letters, digits and underscores there are from `at` on.
    #[inline(always)]
    pub fn word_length(&self, at: usize) -> usize {
        (!(self.words >> at)).trailing_zeros() as usize
    }
}

/// How many letters, digits and underscores a window starts with.
#[inline(always)]
pub fn word_length(window: &[u8; 16]) -> usize {
    is_word(u8x16::from_array(*window)).to_bitmask().trailing_ones() as usize
}

#[inline(always)]
fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn is_word(bytes: u8x16) -> u8x16 {
    let within = |bytes: u8x16, first, last: u8| (bytes - u8x16::splat(first)).simd_le(u8x16::splat(last - first));
    within(bytes | u8x16::splat(0x20), b'a', b'z') | within(bytes, b'0', b'9') | is(bytes, b'_')
}
