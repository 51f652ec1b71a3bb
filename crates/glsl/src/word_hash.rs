//! The hash behind the static table of words. The build script includes this file, so that both agree.

pub const WORD_SLOTS: usize = 4096;

/// The bits of an entry that hold a word's id. The rest are its tag, which spares most other names a look at the word.
pub const WORD_ID: u16 = 0xFFF;

/// A word's first slot, and its tag.
#[inline]
pub fn word_slot(word: &[u8]) -> (usize, u16) {
    let mix = |hash: u64, chunk: u64| (hash.rotate_left(23) ^ chunk).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = match (word.first_chunk(), word.last_chunk()) {
        (Some(&first), Some(&last)) => {
            let ends = u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last));
            word.as_chunks()
                .0
                .iter()
                .fold(mix(word.len() as u64, ends), |hash, chunk| mix(hash, u64::from_le_bytes(*chunk)))
        }
        _ => word.iter().fold(0, |hash, &byte| mix(hash, byte.into())),
    };
    ((hash >> 48) as usize % WORD_SLOTS, (hash >> 32) as u16 & !WORD_ID)
}
