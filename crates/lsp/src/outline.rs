//! What a document has in it: its declarations, and the lines that `#if` or `@if` leaves out.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, Serializer};
use shadewright::source::Span;
use shadewright::source::analysis::{Kind, Visibility};

use crate::{Location, Position, Project, Range, Workspace};

/// A declaration at the top level of a document, or a member of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Symbol {
    /// Its name.
    pub name: String,
    /// What it is.
    #[serde(serialize_with = "kind_name")]
    pub kind: Kind,
    /// Its declaration, in one line.
    pub detail: String,
    /// Its name's place.
    pub name_range: Range,
    /// From its name to the end of its body.
    pub range: Range,
    /// Its members.
    pub children: Vec<Symbol>,
}

pub(crate) fn kind_name<S: Serializer>(kind: &Kind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format!("{kind:?}").to_lowercase())
}

impl<P: Project> Workspace<P> {
    /// A document's functions, types, globals and macros, in order.
    pub fn symbols(&self, path: &str) -> Vec<Symbol> {
        let Some(cursor) = self.cursor(path, Position::default()) else { return Vec::new() };
        let (mut symbols, mut parents, mut seen) =
            (Vec::<Symbol>::new(), FxHashMap::<_, usize>::default(), FxHashSet::default());
        for (id, declaration) in
            cursor.analysis.declarations.iter().filter(|(_, it)| it.visibility != Visibility::Scope)
        {
            let Some(span) = declaration.span.filter(|_| !declaration.name.is_empty()) else { continue };
            let Location { path: file, range: name_range } = cursor.locate(span);
            if file != path || !seen.insert((name_range, &declaration.name)) {
                continue;
            }
            let range = cursor.locate(Span::new(span.start, declaration.end.unwrap_or(0).max(span.end))).range;
            let detail =
                declaration.signature.text.lines().next().unwrap_or("").trim_end_matches([' ', '{', '\\']).to_owned();
            let (name, kind) = (declaration.name.clone(), declaration.kind);
            let symbol = Symbol { name, kind, detail, name_range, range, children: Vec::new() };
            match declaration.parent.and_then(|parent| parents.get(&parent)) {
                Some(&parent) => symbols[parent].children.push(symbol),
                None => {
                    parents.insert(id, symbols.len());
                    symbols.push(symbol);
                }
            }
        }
        symbols.sort_by_key(|symbol| symbol.name_range);
        symbols
    }

    /// The stretches of a document that its conditions leave out, in order.
    pub fn inactive(&self, path: &str) -> Vec<Range> {
        let Some(cursor) = self.cursor(path, Position::default()) else { return Vec::new() };
        // An include guard leaves out all of a file the second time, so only the first time counts.
        let sources = &cursor.analysis.sources;
        let first = sources.files().find(|(_, file)| file.name == path).map(|(id, _)| id);
        let spans =
            cursor.analysis.inactive.iter().filter(|it| Some(sources.file_at(it.start)) == first && it.start < it.end);
        spans.map(|&span| cursor.locate(span).range).collect()
    }
}
