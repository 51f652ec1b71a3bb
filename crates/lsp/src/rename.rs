//! Renaming. It changes every place or none: what cannot be done whole is refused, with the reason.

use shadewright::source::analysis::{Kind, Visibility};
use shadewright::source::{COMMAND_LINE, Span};
use shadewright_format::Syntax;

use crate::cursor::Cursor;
use crate::navigation::Group;
use crate::{Edit, Position, Project, Range, Workspace};

impl<P: Project> Workspace<P> {
    /// The name at a place, if it is one that the shader declares. The error is a sentence for the user.
    pub fn renameable(&self, path: &str, position: Position) -> Result<Range, String> {
        let cursor = self.renamed_cursor(path, position)?;
        Ok(cursor.locate(cursor.word()).range)
    }

    fn renamed_cursor(&self, path: &str, position: Position) -> Result<Cursor<'_>, String> {
        let cursor = self.cursor(path, position).ok_or("the document is not open")?;
        let (first, word) = (cursor.declarations().first().copied(), cursor.text(cursor.word()));
        let declaration =
            &cursor.analysis.declarations[first.ok_or("nothing that the shader declares is named here")?];
        match declaration.kind {
            _ if declaration.span.is_none() => Err(format!("`{word}` belongs to the language")),
            _ if declaration.name != word => {
                Err(format!("`{word}` stands for `{}` here; rename that", declaration.name))
            }
            Kind::Function if word == "main" && cursor.syntax == Syntax::Glsl => {
                Err("a shader needs its `main`".to_owned())
            }
            _ => Ok(cursor),
        }
    }

    /// The edits that give the name at a place another spelling, in all the shaders that share its files.
    ///
    /// All overloads of a function are renamed together. Lines that `#if` leaves out go by their spelling.
    pub fn rename(&self, path: &str, position: Position, new_name: &str) -> Result<Vec<Edit>, String> {
        let cursor = self.renamed_cursor(path, position)?;
        let (name, mut refusal) = (cursor.text(cursor.word()), None);
        let is_letter = |it: char| {
            it == '_' || if cursor.syntax == Syntax::Glsl { it.is_ascii_alphanumeric() } else { it.is_alphanumeric() }
        };
        if new_name == name {
            return Ok(Vec::new());
        } else if !new_name.starts_with(|it: char| !it.is_numeric()) || !new_name.chars().all(is_letter) {
            return Err(format!("`{new_name}` is not a name"));
        } else if cursor.analysis.vocabulary.is_taken(new_name) {
            return Err(format!("`{new_name}` belongs to the language"));
        }
        let found = self.occurrences(cursor, true, &mut |group| {
            refusal = refusal.take().or_else(|| obstacle(group, name, new_name))
        });
        let edits = found
            .into_iter()
            .filter(|(_, it)| it.text == name)
            .map(|(location, _)| Edit { location, text: new_name.to_owned() });
        refusal.map_or_else(|| Ok(edits.collect()), Err)
    }
}

/// Why one shader would not mean the same after the renaming.
fn obstacle(group: &Group, name: &str, new_name: &str) -> Option<String> {
    let (cursor, analysis) = (group.cursor, group.cursor.analysis);
    let declared = || group.declarations.iter().map(|&id| &analysis.declarations[id]);
    let place = |span: Span| {
        let (file, line) = analysis.sources.physical_line_of(span.start);
        format!("{}:{line}", file.rsplit('/').next().unwrap_or(file))
    };
    if declared().any(|it| it.span.is_none()) {
        return Some(format!("a macro has `{name}` stand for this and for a built-in"));
    } else if group.spans.iter().any(|&span| cursor.locate(span).path == COMMAND_LINE) {
        return Some(format!("a define in the project's settings spells `{name}`"));
    } else if let Some(&span) = group.spans.iter().find(|&&it| cursor.syntax == Syntax::Glsl && cursor.text(it) != name)
    {
        return Some(format!("a macro pastes `{name}` together at {}", place(span)));
    }
    let parents: Vec<_> = declared().filter_map(|it| it.parent).collect();
    let is_local = declared().all(|it| matches!(it.visibility, Visibility::Scope | Visibility::Nowhere));
    let is_seen = |id| {
        group
            .spans
            .iter()
            .any(|span| Cursor { at: span.start, ..cursor }.visible(Some(new_name)).iter().any(|it| it.1 == id))
    };
    let stands_alone = declared().any(|it| it.visibility != Visibility::Nowhere);
    // A later local of the new name may be declared in the same scope, so any in the same function counts.
    let shares_function = |other: Span| {
        let around = |scope: &Span, span: Span| scope.start <= span.start && span.end <= scope.end;
        analysis
            .scopes
            .iter()
            .any(|scope| around(scope, other) && declared().filter_map(|it| it.span).any(|own| around(scope, own)))
    };
    let mut rivals = analysis.declarations.iter().filter(|(_, it)| it.name == new_name && !group.spans.is_empty());
    let (_, rival) = rivals.find(|&(id, rival)| {
        rival.kind == Kind::Macro
            || declared().any(|it| it.kind == Kind::Macro)
            || rival.parent.is_some_and(|parent| parents.contains(&parent))
            || stands_alone && (is_seen(id) || is_local && rival.span.is_some_and(shares_function))
    })?;
    Some(format!(
        "`{new_name}` is declared already{}",
        rival.span.map_or(String::new(), |span| format!(" at {}", place(span)))
    ))
}
