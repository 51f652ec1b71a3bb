//! The names in a declaration that no parameter or local declaration hides.

use rustc_hash::FxHashMap;
use shadewright_source::{Interner, Name, Span};

use super::module::{Item, Module, Path, segment};
use crate::syntax::{Keyword, Kind};

/// The parameters and local declarations that are in scope at one point.
#[derive(Default)]
struct Locals {
    counts: FxHashMap<Name, u32>,
    declared: Vec<Name>,
    /// For each open scope, where its names start in `declared`, and whether it is the header of a `for`.
    scopes: Vec<(usize, bool)>,
}

impl Locals {
    fn has(&self, name: Name) -> bool {
        self.counts.get(&name).is_some_and(|&count| count > 0)
    }

    fn declare(&mut self, name: Name) {
        *self.counts.entry(name).or_default() += 1;
        self.declared.push(name);
    }

    fn open(&mut self, is_header: bool) {
        self.scopes.push((self.declared.len(), is_header));
    }

    /// Ends a block, and the `for` whose body it is.
    fn close(&mut self) {
        let block = self.scopes.pop();
        let Some((start, _)) = self.scopes.pop_if(|&mut (_, is_header)| is_header).or(block) else { return };
        self.declared.drain(start..).for_each(|name| _ = self.counts.entry(name).and_modify(|count| *count -= 1));
    }
}

/// A name or a path that stands for something outside its declaration.
pub(super) struct Reference {
    pub path: Path,
    /// Where a name should be, if the path stops after a `::`.
    pub gap: Option<Span>,
}

/// The references of an item, in order, and the names of all its parameters and locals.
pub(super) fn references(module: &Module, item: &Item, names: &Interner) -> (Vec<Reference>, Vec<Name>) {
    let (tokens, mut locals, mut found) = (&module.tokens, Locals::default(), Vec::new());
    let mut all_locals = Vec::new();
    // Parameters are in scope from the body on, and a local from the end of its declaration.
    let (mut waiting, mut declared_at) = (Vec::new(), item.name);
    let mut index = item.tokens.start;
    while index < item.tokens.end {
        let (token, mut next) = (tokens.get(index), index + 1);
        match token.kind {
            Kind::At => {
                let name = tokens.get(next).name.map_or("", |name| &names[name]);
                let takes_words = matches!(name, "builtin" | "interpolate" | "diagnostic");
                next = if takes_words { tokens.after_attribute(index) } else { index + 2 };
            }
            Kind::Period if tokens.get(next).name.is_some() => next += 1,
            Kind::Keyword(Keyword::For) => locals.open(true),
            Kind::Keyword(Keyword::Let | Keyword::Var | Keyword::Const) => {
                declared_at = Some(if tokens.kind(next) == Kind::OpenTemplate { tokens.after(next) } else { next });
            }
            Kind::OpenBrace | Kind::Semicolon => {
                if token.kind == Kind::OpenBrace {
                    locals.open(false);
                }
                all_locals.extend_from_slice(&waiting);
                waiting.drain(..).for_each(|name| locals.declare(name));
            }
            Kind::CloseBrace => locals.close(),
            _ if Some(index) == item.name => {}
            _ if let Some(first) = segment(token) => {
                let has_type = tokens.kind(next) == Kind::Colon;
                if declared_at == Some(index) || has_type && locals.scopes.is_empty() {
                    waiting.push(first.name);
                } else if !(has_type && item.keyword == Some(Keyword::Struct)) {
                    let (mut path, mut gap) = (Path::from_slice(&[first]), None);
                    while gap.is_none() && tokens.kind(next) == Kind::PathSeparator {
                        let (name, end) = (segment(tokens.get(next + 1)), tokens.get(next).span.end);
                        gap = name.is_none().then_some(Span::new(end, end));
                        next += 1 + usize::from(name.is_some());
                        path.extend(name);
                    }
                    if path.len() > 1 || gap.is_some() || !locals.has(first.name) {
                        found.push(Reference { path, gap });
                    }
                }
            }
            _ => {}
        }
        index = next;
    }
    (found, all_locals)
}
