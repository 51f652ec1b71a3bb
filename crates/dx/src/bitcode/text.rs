//! The listing's text, and how names and strings are spelt in it.

use std::fmt::{self, Write};

use shadewright_source::limits::dx as limits;

use crate::Result;

/// Text that stops growing at a limit, since bitcode can name one large type or constant many times.
#[derive(Default)]
pub(super) struct Listing {
    text: String,
}

impl Listing {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes) }
    }

    #[inline]
    pub fn push(&mut self, text: &str) -> &mut Self {
        if self.text.len() <= limits::LISTING_BYTES.most {
            self.text.push_str(text);
        }
        self
    }

    /// For `write!`, which cannot fail here.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        if self.text.len() <= limits::LISTING_BYTES.most {
            let _ = self.text.write_fmt(arguments);
        }
    }

    /// A comma before every item of a list but the first.
    pub fn separate(&mut self, index: usize) -> &mut Self {
        self.push(if index == 0 { "" } else { ", " })
    }

    /// Pads the current line, as before a comment.
    pub fn pad_to(&mut self, column: usize) -> &mut Self {
        let used = self.text.bytes().rev().take(column).take_while(|&byte| byte != b'\n').count();
        self.push(&" ".repeat(column.saturating_sub(used).max(1)))
    }

    pub fn check(&self) -> Result<()> {
        Ok(limits::LISTING_BYTES.check(self.text.len())?)
    }

    pub fn finish(self) -> Result<String> {
        self.check().map(|()| self.text)
    }
}

/// Characters, with `\XX` for each that `is_plain` refuses.
pub(super) fn escaped(characters: &[u64], is_plain: impl Fn(u8) -> bool) -> String {
    let mut text = String::with_capacity(characters.len());
    for byte in characters.iter().map(|&character| character as u8) {
        if is_plain(byte) { text.push(byte.into()) } else { _ = write!(text, "\\{byte:02X}") }
    }
    text
}

pub(super) fn quoted(characters: &[u64]) -> String {
    format!("\"{}\"", escaped(characters, |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')))
}

pub(super) fn is_name_character(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'$')
}

/// What follows `%`, `@` or `$`.
pub(super) fn name(characters: &[u64]) -> String {
    let is_bare = characters.iter().all(|&character| is_name_character(character as u8))
        && !characters.first().is_some_and(|&first| (first as u8).is_ascii_digit());
    if is_bare { escaped(characters, |_| true) } else { quoted(characters) }
}
