//! What each diagnostic's code means.

const TEXT: &str = include_str!("../explanations.txt");

/// Each code with its explanation, whose first line is a summary. They are in alphabetical order.
///
/// ```
/// let (_, text) = shadewright_source::explanations().find(|&(code, _)| code == "swizzle").unwrap();
/// assert!(text.starts_with("A swizzle"));
/// ```
pub fn explanations() -> impl Iterator<Item = (&'static str, &'static str)> {
    TEXT["== ".len()..]
        .split("\n== ")
        .filter_map(|entry| entry.split_once('\n'))
        .map(|(code, text)| (code.trim_end(), text.trim_end()))
}
