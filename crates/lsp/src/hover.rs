//! What to say of the name under the pointer.

use serde::Serialize;
use shadewright::source::Span;
use shadewright::source::analysis::{Choices, Declaration};
use shadewright_format::Syntax;

use crate::cursor::Cursor;
use crate::{Position, Project, Range, Workspace};

/// A built-in function with more overloads than this has the rest counted.
const MOST_OVERLOADS: usize = 12;

/// A description of a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hover {
    /// The name.
    pub range: Range,
    /// Its declaration as code, the comment above that, and facts such as offsets.
    pub markdown: String,
}

impl<P: Project> Workspace<P> {
    /// The type, value, layout or signatures of the name at a place.
    pub fn hover(&self, path: &str, position: Position) -> Option<Hover> {
        let cursor = self.cursor(path, position)?;
        let paragraphs = match cursor.declarations().first().map(|&id| &cursor.analysis.declarations[id]) {
            Some(declaration) => describe(cursor, declaration),
            None if cursor.is_in_comment() => return None,
            None => swizzle(cursor).or_else(|| overloads(cursor)).into_iter().collect(),
        };
        let range = cursor.locate(cursor.word()).range;
        (!paragraphs.is_empty()).then(|| Hover { range, markdown: paragraphs.join("\n\n") })
    }
}

/// A fence is longer than any run of backticks that a macro's text may have.
fn code(cursor: Cursor, text: &str) -> String {
    let fence = "`".repeat(3.max(1 + text.split(|it| it != '`').map(str::len).max().unwrap_or(0)));
    format!("{fence}{}\n{text}\n{fence}", if cursor.syntax == Syntax::Glsl { "glsl" } else { "wgsl" })
}

fn describe(cursor: Cursor, declaration: &Declaration) -> Vec<String> {
    let own = Some(&declaration.signature.text).filter(|text| !text.is_empty()).map(|text| code(cursor, text));
    let more = match declaration.span {
        Some(span) => comment_above(cursor, span),
        None => overloads(cursor),
    };
    own.into_iter().chain(more).chain(declaration.facts.iter().cloned()).collect()
}

/// The `//` comments on the lines straight above a declaration's, as Markdown that shows just that text.
fn comment_above(cursor: Cursor, span: Span) -> Option<String> {
    let sources = &cursor.analysis.sources;
    // A comment above a whole function or structure is not about what is inside it on the same line.
    let before = sources.text(Span::new(sources.line_around(span.start).start, span.start));
    if before.matches(['{', '(']).count() > before.matches(['}', ')']).count() {
        return None;
    }
    let above =
        sources.text(Span::new(sources[sources.file_at(span.start)].start, sources.line_around(span.start).start));
    let lines =
        above.lines().rev().map(str::trim).skip_while(|line| line.starts_with('@') && !line.ends_with([';', ',', '{']));
    let mut comments: Vec<_> =
        lines.map_while(|line| line.strip_prefix("//")).map(|it| it.trim_start_matches('/').trim()).collect();
    comments.retain(|comment| !comment.starts_with("shadewright:"));
    comments.reverse();
    let escaped = |it: char| "\\`*_[]<>#|!".contains(it).then_some('\\').into_iter().chain([it]);
    (!comments.is_empty()).then(|| comments.join("\n").chars().flat_map(escaped).collect())
}

fn swizzle(cursor: Cursor) -> Option<String> {
    let access = cursor.analysis.accesses.iter().find(|access| access.span == cursor.word())?;
    let Choices::Components { types, .. } = &access.choices else { return None };
    Some(code(cursor, types.get(cursor.text(access.span).len().checked_sub(1)?)?))
}

fn overloads(cursor: Cursor) -> Option<String> {
    let signatures = cursor.analysis.vocabulary.signatures(cursor.text(cursor.word()));
    let mut lines: Vec<_> = signatures.iter().take(MOST_OVERLOADS).map(|it| it.text.clone()).collect();
    lines.extend(
        (signatures.len() > MOST_OVERLOADS).then(|| format!("// and {} more", signatures.len() - MOST_OVERLOADS)),
    );
    (!lines.is_empty()).then(|| code(cursor, &lines.join("\n")))
}
