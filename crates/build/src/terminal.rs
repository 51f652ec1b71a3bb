//! Text that is safe to show on a terminal, whatever file it came from.

use std::borrow::Cow;

/// `text` with each control character replaced by its picture, such as `␛`, so that it cannot move the cursor, set the
/// window's title or hide a message. Tabs and line ends stay. With `keeps_colors`, so do sequences that set a colour.
pub fn for_terminal(text: &str, keeps_colors: bool) -> Cow<'_, str> {
    let is_harmful = |&(at, character): &(usize, char)| match character {
        '\n' | '\t' => false,
        '\r' => !text[at..].starts_with("\r\n"),
        '\x1b' => !(keeps_colors && starts_with_color(&text[at..])),
        _ => character.is_control(),
    };
    let (mut safe, mut copied) = (String::new(), 0);
    for (at, character) in text.char_indices().filter(is_harmful) {
        safe += &text[copied..at];
        safe.push(picture(character));
        copied = at + character.len_utf8();
    }
    if copied == 0 { text.into() } else { (safe + &text[copied..]).into() }
}

/// ECMA-48's "select graphic rendition": `ESC [`, numbers, and `m`.
fn starts_with_color(text: &str) -> bool {
    let is_parameter = |character: char| character.is_ascii_digit() || character == ';';
    text.strip_prefix("\x1b[").is_some_and(|rest| rest.trim_start_matches(is_parameter).starts_with('m'))
}

/// Unicode has pictures of the first 32 controls, in order.
fn picture(control: char) -> char {
    let picture = (control < ' ').then(|| char::from_u32(u32::from('␀') + u32::from(control)));
    picture.flatten().unwrap_or(char::REPLACEMENT_CHARACTER)
}
