//! Literal strings: UTF-8, ended by a zero byte, packed from the low byte of each word up.

use std::borrow::Cow;

const _: () = assert!(cfg!(target_endian = "little"), "strings are borrowed straight from the words");

/// Appends `text`, its terminator and padding.
#[inline]
pub fn pack_string(text: impl AsRef<[u8]>, words: &mut Vec<u32>) {
    let (text, start) = (text.as_ref(), words.len());
    words.resize(start + text.len() / 4 + 1, 0);
    bytemuck::cast_slice_mut(&mut words[start..])[..text.len()].copy_from_slice(text);
}

/// How many words the string at the start of `words` takes, or `None` if it has no terminator.
#[inline]
pub fn string_words(words: &[u32]) -> Option<usize> {
    words.iter().position(|&word| zero_bytes(word) != 0).map(|last| last + 1)
}

/// The bytes of the string at the start of `words`, up to its terminator or else the end.
#[inline]
pub fn string_bytes(words: &[u32]) -> &[u8] {
    let bytes: &[u8] = bytemuck::cast_slice(words);
    let Some(count) = string_words(words) else { return bytes };
    &bytes[..(count - 1) * 4 + zero_bytes(words[count - 1]).trailing_zeros() as usize / 8]
}

/// The lowest set bit is in the first byte that is zero.
#[inline]
fn zero_bytes(word: u32) -> u32 {
    word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080
}

/// The string at the start of `words`, with bytes that are not UTF-8 replaced.
pub fn unpack_string(words: &[u32]) -> Cow<'_, str> {
    let bytes = string_bytes(words);
    // The strict check is several times as quick.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
