//! The names that can be typed at a place.

use rustc_hash::FxHashSet;
use serde::Serialize;
use shadewright::source::Span;
use shadewright::source::analysis::{Choices, Declaration, Kind};

use crate::cursor::Cursor;
use crate::{Position, Project, Workspace};

/// One name to offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    /// The name.
    pub label: String,
    /// What it stands for.
    #[serde(serialize_with = "crate::outline::kind_name")]
    pub kind: Kind,
    /// Its declaration or its type, in one line. It may be empty.
    pub detail: String,
}

impl Completion {
    fn word(label: &str, kind: Kind) -> Self {
        Self { label: label.to_owned(), kind, detail: String::new() }
    }

    fn of(label: &str, declaration: &Declaration) -> Self {
        let detail = declaration.signature.text.lines().next().unwrap_or("").trim_end_matches([' ', '{', '\\']);
        Self { detail: detail.to_owned(), ..Self::word(label, declaration.kind) }
    }
}

impl<P: Project> Workspace<P> {
    /// What could be the word at a place, the likeliest first. The editor narrows them to what has been typed of it.
    pub fn completions(&self, path: &str, position: Position) -> Vec<Completion> {
        let Some(cursor) = self.cursor(path, position).filter(|cursor| !cursor.is_in_comment()) else {
            return Vec::new();
        };
        let (word, vocabulary) = (cursor.word(), &cursor.analysis.vocabulary);
        let before = cursor.text_before(word.start);
        if let Some(words) = vocabulary.words_after(before) {
            return words.into_iter().map(|word| Completion::word(word, Kind::Keyword)).collect();
        } else if before.trim_end_matches([' ', '\t']).ends_with('.') || before.ends_with("::") {
            return members(cursor, before.trim_end().len());
        }
        let declared = cursor.visible(None).into_iter().map(|(name, id)| (name, &cursor.analysis.declarations[id]));
        let declared = declared.filter(|(_, it)| it.span != Some(word)).map(|(name, it)| Completion::of(name, it));
        let built_in = vocabulary.words().into_iter().map(|(word, kind)| Completion::word(word, kind));
        let mut seen = FxHashSet::default();
        declared.chain(built_in).filter(|completion| seen.insert(completion.label.clone())).collect()
    }
}

/// What can follow the `.` or `::` that ends at this offset.
fn members(cursor: Cursor, offset: usize) -> Vec<Completion> {
    let (analysis, word) = (cursor.analysis, cursor.word());
    let place = Span::new(cursor.file().start + offset as u32, word.start);
    let access = analysis.accesses.iter().find(|access| (place.start..=place.end).contains(&access.span.start));
    match access.map(|access| &access.choices) {
        Some(&Choices::Members(parent)) => {
            let members = analysis.declarations.values().iter().filter(|it| it.parent == Some(parent));
            members.map(|member| Completion::of(&member.name, member)).collect()
        }
        Some(Choices::Components { alphabets, types }) => {
            swizzles(alphabets, types, cursor.text(Span::new(word.start, cursor.at)))
        }
        Some(Choices::Names(names)) => names.iter().map(|(name, kind)| Completion::word(name, *kind)).collect(),
        None => Vec::new(),
    }
}

/// There are hundreds, so these are the usual ones, and those that go one letter further than what is `typed`.
fn swizzles(alphabets: &[&str], types: &[String; 4], typed: &str) -> Vec<Completion> {
    let mut labels = Vec::new();
    for alphabet in alphabets {
        labels.extend(alphabet.chars().map(String::from));
        labels.extend((2..=alphabet.len()).map(|length| alphabet[..length].to_owned()));
        if (1..=4).contains(&typed.len()) && typed.chars().all(|letter| alphabet.contains(letter)) {
            let longer = alphabet.chars().map(|letter| format!("{typed}{letter}")).filter(|label| label.len() <= 4);
            let new: Vec<_> = [typed.to_owned()].into_iter().chain(longer).filter(|it| !labels.contains(it)).collect();
            labels.extend(new);
        }
    }
    let completion = |label: String| Completion { detail: types[label.len() - 1].clone(), label, kind: Kind::Member };
    labels.into_iter().map(completion).collect()
}
