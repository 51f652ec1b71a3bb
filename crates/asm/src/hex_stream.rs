//! Modules pasted from a C array or a log.

use shadewright_spirv::{MAGIC, words_from_bytes};

/// The words of a text of hexadecimal words or bytes, with or without `0x` and commas.
/// `None` unless it is all of that form and starts with the magic number.
pub fn words_from_hex(text: &[u8]) -> Option<Vec<u32>> {
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || *byte == b',';
    let (mut bytes, mut unit) = (Vec::new(), None);
    for token in text.split(is_separator).filter(|token| !token.is_empty()) {
        let digits = match token {
            [b'0', b'x' | b'X', digits @ ..] | [b'x' | b'X', digits @ ..] => digits,
            digits => digits,
        };
        // The first token tells words from bytes; a token may also be a run of them.
        let unit = *unit.get_or_insert(if digits.len() > 2 { 4 } else { 1 });
        for chunk in digits.chunks(2 * unit) {
            let value = u32::from_str_radix(str::from_utf8(chunk).ok()?, 16).ok()?;
            bytes.extend(&value.to_le_bytes()[..unit]);
        }
    }
    Some(words_from_bytes(&bytes).ok()?.into_owned()).filter(|words| words.first() == Some(&MAGIC))
}
