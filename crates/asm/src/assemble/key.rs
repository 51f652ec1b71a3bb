//! A short word as one number, so that it is hashed, compared and read without a loop.

use wide::i8x16;

/// Up to fifteen bytes, padded with zeros. [`Key::NONE`] stands for any other word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key([u64; 2]);

impl Key {
    pub const NONE: Key = Key([0; 2]);

    /// Of a word without zero bytes.
    pub fn of(word: &[u8]) -> Key {
        let mut bytes = [0; 16];
        if word.len() < bytes.len() {
            bytes[..word.len()].copy_from_slice(word);
        }
        Key(bytemuck::cast(bytes))
    }

    /// Of the first `length` bytes, which must be fewer than all.
    #[inline(always)]
    pub fn of_start(bytes: i8x16, length: usize) -> Key {
        const MASKS: &[[i8; 16]; 2] = &[[-1; 16], [0; 16]];
        let mask = MASKS.as_flattened()[16 - length..].first_chunk::<16>().expect("the length is below sixteen");
        Key(bytemuck::cast(bytes & i8x16::from(*mask)))
    }

    /// The value, if the word is `length` decimal digits, at most eight and without a leading zero.
    #[inline(always)]
    pub fn number(self, length: usize) -> Option<u32> {
        let splat = |byte: u8| u64::from_le_bytes([byte; 8]);
        if !matches!(self.0[0] as u8, b'1'..=b'9') || length > 8 {
            return None;
        }
        let digits = (self.0[0] ^ splat(b'0')) << (64 - 8 * length);
        if (digits | digits.wrapping_add(splat(0x76))) & splat(0x80) != 0 {
            return None;
        }
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
    }
}

/// What some recent keys stood for. It is much quicker to ask than a full table.
pub struct Recent<T>([(Key, T); 128]);

impl<T: Copy> Recent<T> {
    /// `filler` is never returned.
    pub fn new(filler: T) -> Self {
        // No word has this key.
        Recent([(Key([u64::MAX; 2]), filler); _])
    }

    #[inline(always)]
    fn place(key: Key) -> usize {
        ((key.0[0] ^ key.0[1]).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<&T> {
        let (known, value) = &self.0[Self::place(key)];
        (*known == key).then_some(value)
    }

    #[inline]
    pub fn set(&mut self, key: Key, value: T) {
        if key != Key::NONE {
            self.0[Self::place(key)] = (key, value);
        }
    }
}
