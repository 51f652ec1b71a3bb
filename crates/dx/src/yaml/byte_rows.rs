//! A program's bitcode is a row of bytes, which is nearly all of a document. It is read here, before the YAML parser,
//! which would take a hundred times as long over it.

use crate::value::hex_value;

const KEY: &str = "DXIL:";

/// The bytes of a row, and the place of its `[`: a line counted from 1, and a column from 0.
pub struct Row {
    pub place: (usize, usize),
    pub bytes: Vec<u8>,
}

/// The text with its plain rows emptied, and those rows. All that is left keeps its line and column.
///
/// What looks like a row may be in a string or a comment, so the caller must find each as a sequence in its place.
pub fn lift(text: &str) -> (String, Vec<Row>) {
    let (mut emptied, mut rows, mut copied, mut line) = (String::new(), Vec::new(), 0, 1);
    let mut from = 0;
    while let Some(found) = memchr::memmem::find(&text.as_bytes()[from..], KEY.as_bytes()) {
        let value = text[from + found + KEY.len()..].trim_start_matches(' ');
        from = text.len() - value.len();
        let Some((bytes, inside)) = value.strip_prefix('[').and_then(read) else { continue };
        let (before, breaks) = (&text[copied..from], line_breaks(inside));
        line += line_breaks(before);
        // Only a row of several lines is worth it, and its key is then on a line that no other row's is.
        if let (Some((_, key)), Some((_, last))) = (before.rsplit_once('\n'), inside.rsplit_once('\n')) {
            rows.push(Row { place: (line, key.chars().count()), bytes });
            emptied.extend([before, "[", &"\n".repeat(breaks), &" ".repeat(last.len())]);
        } else {
            emptied.extend([before, "[", inside]);
        }
        line += breaks;
        from += "[".len() + inside.len();
        copied = from;
    }
    (if rows.is_empty() { emptied } else { emptied + &text[copied..] }, rows)
}

fn line_breaks(text: &str) -> usize {
    memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n")).count()
}

/// Hexadecimal bytes between commas, and their text, up to a `]`.
fn read(text: &str) -> Option<(Vec<u8>, &str)> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let (byte, after) = match skip_blanks(rest) {
            [b'0', b'x', high, low, after @ ..] if let Some(low) = hex_value(*low) => {
                (hex_value(*high)? << 4 | low, after)
            }
            [b'0', b'x', only, after @ ..] => (hex_value(*only)?, after),
            _ => return None,
        };
        bytes.push(byte);
        match skip_blanks(after) {
            [b',', after @ ..] => rest = after,
            end @ [b']', ..] => return Some((bytes, &text[..text.len() - end.len()])),
            _ => return None,
        }
    }
}

#[inline]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => rest.strip_prefix(&[b' '; 16]).unwrap_or(rest),
            [b' ', rest @ ..] => rest,
            _ => return text,
        };
    }
}
