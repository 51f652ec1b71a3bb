//! What both languages add to an error so that it says what to do: the nearest overloads, and advice on habits.

use crate::analysis::Signature;
use crate::{Diagnostic, Fix, Sources, Span, words};

/// An overload that a call does not fit, spelt with the types that it would have in that call.
#[derive(Clone, Debug)]
pub struct NearMiss {
    /// Its signature.
    pub signature: Signature,
    /// The positions of the arguments that do not convert to their parameters.
    pub misfits: Vec<usize>,
    /// How many arguments it needs. Its other parameters are optional.
    pub required: usize,
}

impl NearMiss {
    /// The number of arguments to change, add or remove. The first counts most, since it usually chooses the overload.
    pub fn distance(&self, given: usize) -> usize {
        let surplus = given.saturating_sub(self.signature.parameters.len());
        self.misfits.len() + surplus + self.required.saturating_sub(given) + usize::from(self.misfits.contains(&0))
    }
}

/// Lists the nearest overloads, and marks what keeps the call from fitting the first. An argument is a span and a type.
pub fn add_nearest_overloads(error: &mut Diagnostic, arguments: &[(Span, String)], mut overloads: Vec<NearMiss>) {
    const MOST_SHOWN: usize = 3;
    crate::sort_by_number(&mut overloads, |overload| overload.distance(arguments.len()) as u64);
    let Some(nearest) = overloads.first() else { return };
    for (index, (span, ty)) in arguments.iter().enumerate().take(nearest.signature.parameters.len() + 1) {
        match nearest.signature.parameter(index) {
            None => error.add_secondary(*span, "this argument is one too many"),
            Some(wanted) if nearest.misfits.contains(&index) => {
                error.add_secondary(*span, format!("this is `{ty}`, but the parameter is `{wanted}`"))
            }
            Some(_) => {}
        }
    }
    let missing = (arguments.len()..nearest.required).filter_map(|index| nearest.signature.parameter(index));
    let missing: Vec<_> = missing.map(|parameter| format!("`{parameter}`")).collect();
    if let (Some(primary), [_, more @ ..]) = (&mut error.primary, &missing[..]) {
        primary.message = format!("{} {} missing", missing.join(" and "), if more.is_empty() { "is" } else { "are" });
    }
    let mut shown = Vec::new();
    let is_like_nearest = |other: &&NearMiss| nearest.misfits.contains(&0) || !other.misfits.contains(&0);
    for text in overloads.iter().filter(is_like_nearest).map(|overload| &overload.signature.text) {
        if shown.len() < MOST_SHOWN && !shown.contains(&text) {
            error
                .notes
                .push(format!("{} is `{text}`", if shown.is_empty() { "the nearest overload" } else { "another" }));
            shown.push(text);
        }
    }
}

/// If an error is about a word or sign that belongs to another language, says what this one has for it.
///
/// A row of `table` is `WORDS ; REPLACEMENT ; ADVICE`. With a replacement, the advice may be left out. A syntax error
/// is often found one token late, as at the `x` of `float x`, so for one of those the word before it counts too.
pub fn advise_on_habit(error: &mut Diagnostic, sources: &Sources, table: &str) {
    let Some(Span { start, .. }) = error.span() else { return };
    let line = sources.line_around(start);
    let (before, rest) = (sources.text(Span::new(line.start, start)), sources.text(Span::new(start, line.end)));
    let word = words(rest).next().filter(|&(at, _)| at == 0).map(|(_, word)| word);
    let own = word.or(rest.get(..1)).map(|word| (start, word));
    let previous = before.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
    let previous = previous.map(|word| (line.start + (before.trim_end().len() - word.len()) as u32, word));
    let candidates = own.into_iter().chain(previous.filter(|_| error.code == "syntax"));
    let found = candidates.into_iter().find_map(|(at, word)| Some((at, word, habit(table, word)?)));
    let Some((at, word, (replacement, advice))) = found else { return };
    error.help =
        Some(if advice.is_empty() { format!("write `{replacement}` for `{word}`") } else { advice.to_owned() });
    error.fixes.clear();
    if !replacement.is_empty() {
        error.fixes.push(Fix::Replace(Span::new(at, at + word.len() as u32), replacement.to_owned()));
    }
}

/// The replacement and the advice of a word's row.
fn habit<'a>(table: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    table.lines().filter(|row| !row.starts_with("//")).find_map(|row| {
        let mut columns = row.splitn(3, ';').map(str::trim);
        columns.next()?.split_whitespace().find(|&known| known == word)?;
        Some((columns.next()?, columns.next().unwrap_or("")))
    })
}
