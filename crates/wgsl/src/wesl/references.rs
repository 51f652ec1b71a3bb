//! The names in a declaration that no parameter or local declaration hides.
//!
//! A block under `@if` is a scope, by the specification. But Bevy declares names in one and uses them after it, since
//! its linker drops the braces. So the braces are dropped here too, wherever such a name would otherwise mean nothing.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::{Interner, Name, Span};

use super::module::{Item, Module, Path, segment};
use crate::syntax::{Keyword, Kind};

/// A name or a path that stands for something outside its declaration.
pub(super) struct Reference {
    pub path: Path,
    /// Where a name should be, if the path stops after a `::`.
    pub gap: Option<Span>,
}

/// What one item names.
#[derive(Default)]
pub(super) struct Names {
    /// In order.
    pub references: Vec<Reference>,
    /// All its parameters and locals.
    pub locals: FxHashSet<Name>,
    /// The braces that must go, by the indices of the opening ones.
    pub dropped_blocks: FxHashSet<usize>,
}

/// A block, or the header of a `for`.
struct Scope {
    /// The index of its first token.
    opening: usize,
    /// Where its names start among the declared ones.
    start: usize,
    /// The names that conditional blocks in it have declared, each with the blocks that hide it.
    hidden: FxHashMap<Name, Vec<usize>>,
}

struct Scanner<'a> {
    module: &'a Module,
    found: Names,
    /// The names in scope, the innermost last, and how often each is among them.
    declared: Vec<Name>,
    counts: FxHashMap<Name, u32>,
    scopes: Vec<Scope>,
    /// Parameters are in scope from the body on, and a local from the end of its declaration.
    waiting: Vec<Name>,
}

pub(super) fn names_in(module: &Module, item: &Item, names: &Interner) -> Names {
    let scan = |dropped_blocks| {
        let (declared, counts, scopes, waiting) = Default::default();
        Scanner { module, found: Names { dropped_blocks, ..Names::default() }, declared, counts, scopes, waiting }
            .scan(item, names)
    };
    let first = scan(FxHashSet::default());
    // Without its braces, all of a block's names are in scope for longer.
    if first.dropped_blocks.is_empty() { first } else { scan(first.dropped_blocks) }
}

impl Scanner<'_> {
    fn scan(mut self, item: &Item, names: &Interner) -> Names {
        let (tokens, mut index, mut declared_at) = (&self.module.tokens, item.tokens.start, item.name);
        let dropped = self.found.dropped_blocks.iter().flat_map(|&opening| [opening, tokens.after(opening) - 1]);
        let dropped: FxHashSet<_> = dropped.collect();
        while index < item.tokens.end {
            let (token, mut next) = (tokens.get(index), index + 1);
            match token.kind {
                Kind::At => {
                    let name = tokens.get(next).name.map_or("", |name| &names[name]);
                    let takes_words = matches!(name, "builtin" | "interpolate" | "diagnostic");
                    next = if takes_words { tokens.after_attribute(index) } else { index + 2 };
                }
                Kind::Period if tokens.get(next).name.is_some() => next += 1,
                Kind::Keyword(Keyword::Let | Keyword::Var | Keyword::Const) => {
                    declared_at = Some(if tokens.kind(next) == Kind::OpenTemplate { tokens.after(next) } else { next });
                }
                Kind::OpenBrace | Kind::CloseBrace if dropped.contains(&index) => {}
                Kind::OpenBrace | Kind::Keyword(Keyword::For) => {
                    self.scopes.push(Scope {
                        opening: index,
                        start: self.declared.len(),
                        hidden: FxHashMap::default(),
                    });
                    self.declare_waiting();
                }
                Kind::Semicolon => self.declare_waiting(),
                Kind::CloseBrace => self.close_block(),
                Kind::Ident | Kind::Reserved if Some(index) != item.name => {
                    let has_type = tokens.kind(next) == Kind::Colon;
                    if declared_at == Some(index) || has_type && self.scopes.is_empty() {
                        self.waiting.extend(token.name);
                    } else if !(has_type && item.keyword == Some(Keyword::Struct)) {
                        next = self.reference(index);
                    }
                }
                _ => {}
            }
            index = next;
        }
        self.found
    }

    fn declare_waiting(&mut self) {
        for name in self.waiting.drain(..) {
            *self.counts.entry(name).or_default() += 1;
            self.declared.push(name);
            self.found.locals.insert(name);
        }
    }

    /// Ends a block, and the `for` whose body it is.
    fn close_block(&mut self) {
        let (tokens, Some(mut block)) = (&self.module.tokens, self.scopes.pop()) else { return };
        let header = self.scopes.pop_if(|outer| tokens.kind(outer.opening) != Kind::OpenBrace);
        if self.module.conditional_blocks.contains(&tokens.get(block.opening).span.start)
            && let Some(outer) = self.scopes.last_mut()
        {
            block.hidden.extend(self.declared[block.start..].iter().map(|&name| (name, Vec::new())));
            block.hidden.values_mut().for_each(|blocks| blocks.push(block.opening));
            outer.hidden.extend(block.hidden);
        }
        for name in self.declared.drain(header.map_or(block.start, |header| header.start)..) {
            self.counts.entry(name).and_modify(|count| *count -= 1);
        }
    }

    /// Reads the name or the path that starts at `index`, and returns the index after it.
    fn reference(&mut self, index: usize) -> usize {
        let tokens = &self.module.tokens;
        let (mut path, mut gap, mut next) = (Path::from_iter(segment(tokens.get(index))), None, index + 1);
        while gap.is_none() && tokens.kind(next) == Kind::PathSeparator {
            let (name, end) = (segment(tokens.get(next + 1)), tokens.get(next).span.end);
            gap = name.is_none().then_some(Span::new(end, end));
            next += 1 + usize::from(name.is_some());
            path.extend(name);
        }
        if let ([only], None) = (&path[..], gap) {
            if self.counts.get(&only.name).is_some_and(|&count| count > 0) {
                return next;
            }
            // A call or a template list shows that WGSL's own function or type of that name is meant.
            let is_value = !matches!(tokens.kind(next), Kind::OpenParen | Kind::OpenTemplate);
            let blocks = self.scopes.iter().rev().find_map(|scope| scope.hidden.get(&only.name));
            let needed = blocks.filter(|_| is_value && !self.module.scope.contains_key(&only.name));
            self.found.dropped_blocks.extend(needed.into_iter().flatten());
        }
        self.found.references.push(Reference { path, gap });
        next
    }
}
