//! The hash behind the static table of words. The build script includes this file, so that both agree.

pub const WORD_SLOTS: usize = 8192;

#[inline]
pub fn word_slot(word: &[u8]) -> usize {
    let (chunks, rest) = word.as_chunks::<8>();
    let mix = |hash: u64, chunk: u64| (hash.rotate_left(23) ^ chunk).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = chunks.iter().fold(0, |hash, chunk| mix(hash, u64::from_le_bytes(*chunk)));
    let tail = rest.iter().fold(0, |tail, &byte| tail << 8 | u64::from(byte));
    (mix(hash, tail) >> 48) as usize % WORD_SLOTS
}
