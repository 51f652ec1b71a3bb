//! Text that is safe to show on a terminal, whatever file it came from.

use shadewright::source::printable;

/// `text` with each control character replaced by its picture, such as `␛`, so that it cannot move the cursor, set the
/// window's title or hide a message. Tabs and line ends stay. With `keeps_colors`, so do sequences that set a colour.
pub fn for_terminal(text: &str, keeps_colors: bool) -> String {
    let is_harmless = |&(at, control): &(usize, &str)| match control {
        "\r" => text[at..].starts_with("\r\n"),
        _ => keeps_colors && starts_with_color(&text[at..]),
    };
    let (mut safe, mut copied) = (String::new(), 0);
    for (at, control) in text.match_indices(['\r', '\x1b']).filter(is_harmless) {
        safe += &printable(&text[copied..at]);
        safe += control;
        copied = at + control.len();
    }
    safe + &printable(&text[copied..])
}

/// ECMA-48's "select graphic rendition": `ESC [`, numbers, and `m`.
fn starts_with_color(text: &str) -> bool {
    let is_parameter = |character: char| character.is_ascii_digit() || character == ';';
    text.strip_prefix("\x1b[").is_some_and(|rest| rest.trim_start_matches(is_parameter).starts_with('m'))
}
