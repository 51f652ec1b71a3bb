//! A place in a document, and what the name there stands for.

use shadewright::source::analysis::{Analysis, Declaration, DeclarationId, Kind, Visibility};
use shadewright::source::{File, Span};
use shadewright_format::Syntax;
use shadewright_format::tokens::{self, Token, tokens};

use crate::{Location, Position, Project, Workspace};

/// A place in one file of an analysis.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub analysis: &'a Analysis,
    pub syntax: Syntax,
    /// The position among all the analysis's files.
    pub at: u32,
}

impl<P: Project> Workspace<P> {
    /// A file that is included twice is looked at where a name at the place is known, if it is in either.
    pub(crate) fn cursor(&self, path: &str, position: Position) -> Option<Cursor<'_>> {
        let shader = self.shader(path)?;
        let (analysis, syntax) = (self.analysis(shader)?, shader.syntax());
        let files = analysis.sources.files().filter(|(_, file)| file.name == path);
        let cursors = files.map(|(_, file)| Cursor { analysis, syntax, at: file.start + position.offset(file) as u32 });
        cursors.min_by_key(|cursor| cursor.mentioned().next().is_none())
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Cursor<'a> {
    pub fn file(self) -> &'a File {
        &self.analysis.sources[self.analysis.sources.file_at(self.at)]
    }

    pub fn text(self, span: Span) -> &'a str {
        self.analysis.sources.text(span)
    }

    pub fn locate(self, span: Span) -> Location {
        Location::of(&self.analysis.sources, span)
    }

    /// The file's text before a position.
    pub fn text_before(self, position: u32) -> &'a str {
        self.text(Span::new(self.file().start, position))
    }

    /// The word that the cursor is in or next to; empty if there is none.
    pub fn word(self) -> Span {
        let before = self.text_before(self.at);
        let after = &self.file().text[before.len()..];
        let start = self.file().start as usize + before.trim_end_matches(is_in_word).len();
        Span::new(start as u32, self.at + (after.len() - after.trim_start_matches(is_in_word).len()) as u32)
    }

    /// The tokens before the cursor, with a directive that it is in taken apart.
    pub fn tokens_before(self) -> Vec<Token<'a>> {
        let before = self.text_before(self.at);
        let all = tokens(before, self.syntax);
        match all.last() {
            Some(last) if last.kind == tokens::Kind::Directive && !ends_line(before, last) => {
                tokens(&before[last.start + 1..], self.syntax)
            }
            _ => all,
        }
    }

    pub fn is_in_comment(self) -> bool {
        let before = self.text_before(self.at).trim_end_matches([' ', '\t']);
        self.tokens_before().last().is_some_and(|last| match last.kind {
            tokens::Kind::LineComment => !before.ends_with(['\n', '\r']),
            kind => kind == tokens::Kind::UnclosedComment,
        })
    }

    /// What the checker found the word to stand for. In a macro's body that may be several things.
    pub fn mentioned(self) -> impl Iterator<Item = DeclarationId> + 'a {
        let word = self.word();
        self.analysis
            .mentions
            .iter()
            .filter(move |it| it.span == word && word.start < word.end)
            .map(|it| it.declaration)
    }

    /// What the word stands for: by the checker, or else by its spelling.
    pub fn declarations(self) -> Vec<DeclarationId> {
        let mut found: Vec<_> = self.mentioned().collect();
        if found.is_empty() && !self.is_in_comment() {
            found.extend(self.guess());
        }
        found
    }

    /// What the word most likely stands for, in text that the checker has not seen.
    pub fn guess(self) -> Option<DeclarationId> {
        let (word, declarations) = (self.word(), &self.analysis.declarations);
        let (name, before) =
            (Some(self.text(word)).filter(|it| !it.is_empty())?, self.text_before(word.start).trim_end());
        if before.ends_with('.') {
            let mut members = declarations.iter().filter(|(_, it)| it.kind == Kind::Member && it.name == name);
            return members.next().filter(|_| members.next().is_none()).map(|(id, _)| id);
        }
        let is_other_word = ["@", "@builtin(", "@interpolate(", "::"].iter().any(|end| before.ends_with(end));
        self.visible(Some(name)).first().filter(|_| !is_other_word).map(|&(_, id)| id)
    }

    /// The names that can be used here, or only those with one spelling; the innermost first.
    pub fn visible(self, spelling: Option<&str>) -> Vec<(&'a str, DeclarationId)> {
        let (analysis, is_wanted) =
            (self.analysis, |name: &str| spelling.is_none_or(|it| it == name) && !name.is_empty());
        let declared = analysis.declarations.iter().filter(|(_, it)| is_wanted(&it.name) && self.sees(it));
        let mut found: Vec<_> = declared.rev().map(|(id, it)| (it.name.as_str(), id)).collect();
        found.sort_by_key(|&(_, id)| analysis.declarations[id].visibility != Visibility::Scope);
        let imports = analysis.imports.iter().filter(|(name, _)| self.file().start == 0 && is_wanted(name));
        found.extend(imports.map(|(name, id)| (name.as_str(), *id)));
        found
    }

    fn sees(self, declaration: &Declaration) -> bool {
        let is_in_file =
            |span: Span| self.analysis.sources.file_at(span.start) == self.analysis.sources.file_at(self.at);
        match (declaration.visibility, declaration.span) {
            (Visibility::Everywhere, _) => true,
            (Visibility::File, Some(span)) => is_in_file(span),
            (Visibility::Scope, Some(span)) if span.end < self.at && is_in_file(span) => {
                let around = self.analysis.scopes.iter().filter(|it| it.start <= span.start && span.end <= it.end);
                around.max_by_key(|scope| (scope.start, !scope.end)).is_some_and(|&scope| self.is_inside(scope))
            }
            _ => false,
        }
    }

    /// A scope that is not closed yet ends at its last token, and holds the blank text after that.
    fn is_inside(self, scope: Span) -> bool {
        self.at < scope.end
            || !self.text(scope).ends_with('}') && self.text(Span::new(scope.end, self.word().start)).trim().is_empty()
    }
}

/// Whether a line break follows the last token of a text.
fn ends_line(text: &str, last: &Token) -> bool {
    text[last.start + last.text.len()..].contains(['\n', '\r'])
}
