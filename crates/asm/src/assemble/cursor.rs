//! Steps from word to word for the short cut in `plain.rs`.
//!
//! A word here is whatever stands between blanks. Its bytes need no other look, since one that is found in a table, or
//! reads as a number, has no quote, comment or bracket in it.

use wide::i8x16;

use super::lexer::skip_blanks;
use super::word::{BLOCK, Word};

/// Room for a prefix, a block, a line end, its indentation and one more byte.
const WINDOW: usize = 2 + BLOCK + 1 + 16 + 1;
/// The bound keeps the cost linear where a text has no blanks.
const LONGEST_WORD: usize = 256;

/// Neither a blank, a comment nor a `=`.
static STARTS_PLAINLY: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], b'!');
    while byte.is_ascii() {
        table[byte as usize] = !matches!(byte, b';' | b'=');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// From the next word to the end of the text.
    pub rest: &'a [u8],
    pub starts_line: bool,
}

impl<'a> Cursor<'a> {
    /// The name in `%name = `, and what follows.
    #[inline(always)]
    pub fn result(self) -> Option<(Word<'a>, Self)> {
        let window = self.rest.first_chunk::<WINDOW>()?.strip_prefix(b"%")?;
        let name = Word::at_start(window.first_chunk()?);
        if window[name.bytes.len()..].starts_with(b" = ") {
            return Some((name, Cursor { rest: &self.rest["% = ".len() + name.bytes.len()..], starts_line: false }));
        }
        let (bytes, after) = long_word(&self.rest[1..])?;
        Some((name.lengthened(bytes), Cursor { rest: after.strip_prefix(b" = ")?, starts_line: false }))
    }

    /// The word after `prefix`, and what follows. `None` if a `=` does, or if the text is about to end.
    #[inline(always)]
    pub fn word(self, prefix: &[u8]) -> Option<(Word<'a>, Self)> {
        let window = self.rest.first_chunk::<WINDOW>()?.strip_prefix(prefix)?;
        let word = Word::at_start(window.first_chunk()?);
        let after = &window[word.bytes.len()..];
        let past = |gap: usize, starts_line| {
            let next = Cursor { rest: &self.rest[prefix.len() + word.bytes.len() + gap..], starts_line };
            STARTS_PLAINLY[usize::from(after[gap])].then_some((word, next))
        };
        let usual = match after {
            [b' ', ..] => past(1, false),
            [b'\n', line @ ..] => past(1 + indentation(line.first_chunk()?), true),
            _ => None,
        };
        if usual.is_some() {
            return usual;
        }
        let (bytes, after) = long_word(&self.rest[prefix.len()..])?;
        Some((word.lengthened(bytes), past_wide_gap(after)?))
    }
}

#[inline(always)]
fn indentation(line: &[u8; 16]) -> usize {
    let spaces = bytemuck::cast::<_, i8x16>(*line).simd_eq(i8x16::splat(b' ' as i8));
    (spaces.to_bitmask() as u16).trailing_ones() as usize
}

#[cold]
fn past_wide_gap(text: &[u8]) -> Option<Cursor<'_>> {
    let rest = skip_blanks(text);
    let gap = &text[..text.len() - rest.len()];
    (!gap.is_empty() && !rest.starts_with(b"=")).then(|| Cursor { rest, starts_line: gap.contains(&b'\n') })
}

/// The word that `text` starts with, and the rest.
#[cold]
fn long_word(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let lengths = text.as_chunks().0.iter().take(LONGEST_WORD / BLOCK).map(|block| Word::at_start(block).bytes.len());
    lengths.enumerate().find(|&(_, length)| length < BLOCK).map(|(index, length)| text.split_at(index * BLOCK + length))
}
