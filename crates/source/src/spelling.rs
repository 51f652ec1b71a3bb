//! Help with slips of the keyboard.

/// The candidate that `wrong` is most likely a misspelling of. Ties go to the first.
#[cold]
pub fn closest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let allowed = wrong.len() / 3;
    // Each letter that only one of the names has costs an edit, which rules out nearly all without measuring them.
    let letters = |name: &str| name.bytes().filter(u8::is_ascii).fold(0u32, |set, byte| set | 1 << (byte % 32));
    let own = letters(wrong);
    let has_like_letters =
        |theirs: u32| (own & !theirs).count_ones().max((theirs & !own).count_ones()) <= allowed as u32;
    let near = candidates
        .into_iter()
        .filter(|it| *it != wrong && it.len().abs_diff(wrong.len()) <= allowed && has_like_letters(letters(it)));
    let distance = |it: &str| if it.eq_ignore_ascii_case(wrong) { 0 } else { strsim::osa_distance(wrong, it) };
    near.map(|it| (distance(it), it))
        .filter(|&(cost, _)| cost <= allowed)
        .min_by_key(|&(cost, _)| cost)
        .map(|(_, name)| name)
}

/// Names a character that has no place in code, since the usual ones are invisible or look like another.
#[cold]
pub fn describe_char(character: char) -> String {
    let name = match character {
        '\0' => "null character",
        '\u{a0}' | '\u{202f}' => "no-break space",
        '\u{ad}' => "soft hyphen",
        '\u{2000}'..='\u{200a}' | '\u{3000}' => "typographic space",
        '\u{200b}'..='\u{200d}' | '\u{2060}' => "zero-width character",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "typographic dash",
        '\u{2018}'..='\u{201f}' => "typographic quote",
        '\u{feff}' => "byte-order mark",
        '\u{fffd}' => return "a byte that is not UTF-8".to_owned(),
        _ if character.is_control() => "control character",
        _ if character.is_ascii() => return format!("`{character}`"),
        _ => return format!("`{character}` (U+{:04X})", character as u32),
    };
    format!("a {name} (U+{:04X})", character as u32)
}

/// Each run of letters, digits and underscores in a text, with its offset. Comments count like any other text.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    runs.filter(|word| !word.is_empty()).map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
