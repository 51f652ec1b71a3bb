//! Adds to finished diagnostics what helps to act on them: habits of other languages, macros, and the way to an include.
//!
//! It works from the text of the sources, so a shader without faults records nothing for it. The old tools' names
//! get none of it.

use shadewright_source::advice::advise_on_habit;
use shadewright_source::{Diagnostic, Fix, Sources, Span, words};

use crate::preprocess::PREAMBLE;
use crate::session::Session;

const HABITS: &str = include_str!("../tables/habits.txt");

/// Later diagnostics are seldom read, and finding a macro takes a search.
const MOST_ADVISED: usize = 100;

/// How many macros inside one another, or files that include one another, are shown.
const DEEPEST: usize = 8;

#[cold]
pub fn advise(session: &mut Session) {
    let mut diagnostics = std::mem::take(&mut session.diagnostics);
    for diagnostic in diagnostics.iter_mut().take(MOST_ADVISED) {
        if is_about_a_word(diagnostic, &session.sources) {
            advise_on_habit(diagnostic, &session.sources, HABITS);
        }
        if let Some(span) = diagnostic.span() {
            show_macros(diagnostic, span, session);
            show_includes(diagnostic, span, session);
        }
    }
    session.diagnostics = diagnostics;
}

fn is_about_a_word(diagnostic: &Diagnostic, sources: &Sources) -> bool {
    let text = diagnostic.span().map_or("", |span| sources.text(span));
    match diagnostic.code {
        "undeclared" | "syntax" | "reserved" | "constructor" => true,
        // In Vulkan `texture2D` is also a type, and only a call of it is an old habit.
        "not-available" => !text.starts_with("texture") || text.contains('('),
        _ => false,
    }
}

/// A macro's text, from its name to the end of its `#define`.
fn definition(sources: &Sources, name: Span) -> Span {
    let mut line = sources.line_around(name.start);
    while sources.text(line).trim_end_matches(['\r', '\n']).ends_with('\\')
        && let next = sources.line_around(line.end)
        && next.end > line.end
    {
        line = next;
    }
    Span::new(name.start, line.start + sources.text(line).trim_end().len() as u32)
}

/// The name in the latest `#define` of `word` that comes before the position `at`.
fn find_macro(session: &Session, word: &str, at: u32) -> Option<Span> {
    let named = session.macros.iter().rev().map(|it| it.span).filter(|&it| session.sources.text(it) == word);
    named.into_iter().find(|name| session.way_to(name.start) < session.way_to(at))
}

/// A token from a macro's body has the span of the invocation. So an error that starts at a macro's name, and ends
/// within its arguments, comes from its expansion.
fn show_macros(diagnostic: &mut Diagnostic, span: Span, session: &Session) {
    let sources = &session.sources;
    let Some((0, word)) = words(sources.text(Span::new(span.start, sources.line_around(span.start).end))).next() else {
        return;
    };
    let rest = sources.text(span).get(word.len()..).unwrap_or("").trim_start();
    let is_invocation = rest.is_empty() || rest.starts_with('(') && rest.ends_with(')');
    let Some(name) = find_macro(session, word, span.start).filter(|_| is_invocation) else { return };
    if matches!(diagnostic.code, "redefinition" | "directive" | "reserved") {
        return;
    }
    if let Some(primary) = diagnostic.primary.as_mut().filter(|it| it.message.is_empty()) {
        primary.span.end = primary.span.end.max(span.start + word.len() as u32);
        primary.message = format!("in this expansion of `{word}`");
    }
    let quoted = diagnostic.message.split('`').nth(1).unwrap_or("").to_owned();
    let (way, culprit) =
        way_to_word(session, name, &quoted, span.start).map_or((vec![name], None), |it| (it.0, Some(it.1)));
    for name in way {
        diagnostic.add_secondary(name, format!("`{}` is defined here", sources.text(name)));
    }
    // A fix belongs where the word is written, and not over the invocation.
    diagnostic.fixes.retain_mut(|fix| match fix {
        Fix::Replace(replaced, _) => culprit.map(|culprit| *replaced = culprit).is_some(),
        Fix::AddDirective(_) => true,
    });
    if let Some(culprit) = culprit {
        diagnostic.add_secondary(culprit, format!("`{quoted}` comes from here"));
    }
}

/// The macros that lead from the one at `first` to a body that has `wanted`, and the place of that word.
fn way_to_word(session: &Session, first: Span, wanted: &str, at: u32) -> Option<(Vec<Span>, Span)> {
    const MOST_WORDS: usize = 200;
    let (mut ways, mut fuel) = (std::collections::VecDeque::from([vec![first]]), MOST_WORDS);
    while let Some(way) = ways.pop_front() {
        let text = definition(&session.sources, *way.last()?);
        for (offset, word) in words(session.sources.text(text)).skip(1) {
            fuel = fuel.checked_sub(1)?;
            if word == wanted {
                let start = text.start + offset as u32;
                return Some((way, Span::new(start, start + word.len() as u32)));
            }
            let inner = find_macro(session, word, at).filter(|inner| way.len() < DEEPEST && !way.contains(inner));
            ways.extend(inner.map(|inner| [&way[..], &[inner]].concat()));
        }
    }
    None
}

fn show_includes(diagnostic: &mut Diagnostic, span: Span, session: &Session) {
    let sources = &session.sources;
    if sources[sources.file_at(span.start)].name == PREAMBLE {
        return;
    }
    let sites: Vec<_> = session.way_to(span.start).into_iter().rev().skip(1).collect();
    // The last is in the shader itself, which is where an editor shows the error.
    let shown = sites.iter().enumerate().filter(|&(depth, _)| depth < DEEPEST || depth + 1 == sites.len());
    for (_, &site) in shown {
        let directive = sources.text(Span::new(site, sources.line_around(site).end)).trim_end();
        diagnostic.add_secondary(Span::new(site, site + directive.len() as u32), "included from here");
    }
}
