//! One file, parted into its imports, its directives and its declarations. What is inside those is not looked at yet.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::limits::wgsl as limits;
use shadewright_source::{Diagnostic, FileId, Name, Sources, Span};
use smallvec::SmallVec;

use super::conditions::{Chosen, Tokens};
use crate::errors;
use crate::syntax::{BinaryOp, Ident, Keyword, Kind, Token};

/// Names with `::` between them, as they are written.
pub(super) type Path = SmallVec<[Ident; 4]>;

/// One name that an `import` statement binds.
pub(super) struct Import {
    pub path: Path,
    /// The last segment, or the name after `as`.
    pub bound: Ident,
    /// Whether other modules may reach the item through this one.
    pub is_public: bool,
}

/// A declaration or an assertion at module scope; or text that is neither, for the parser to refuse.
pub(super) struct Item {
    /// Its tokens, with its attributes.
    pub tokens: Range<usize>,
    pub keyword: Option<Keyword>,
    /// The index of the token that names it.
    pub name: Option<usize>,
    pub is_private: bool,
}

pub(super) struct Module {
    pub file: FileId,
    /// Its package, then the folders and the file within that.
    pub path: Vec<Name>,
    /// The name that first led here; `None` for the shader itself.
    pub reached_from: Option<Span>,
    pub tokens: Tokens,
    /// The text that WGSL must not see, in order.
    pub removed: Vec<Span>,
    pub inactive: Vec<Span>,
    pub conditional_blocks: FxHashSet<u32>,
    pub imports: Vec<Import>,
    /// The modules before a `::*`.
    pub wildcards: Vec<Path>,
    /// The paths that stop after a `::`, each with the place where a name should follow.
    pub unfinished: Vec<(Path, Span)>,
    pub directives: Vec<Span>,
    pub items: Vec<Item>,
    /// What each name at module scope stands for.
    pub scope: FxHashMap<Name, Binding>,
}

/// A position among a module's items or imports.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    Item(usize),
    Import(usize),
}

/// A name in a path may be a reserved word, since it never reaches WGSL.
pub(super) fn segment(token: Token) -> Option<Ident> {
    token
        .name
        .filter(|_| matches!(token.kind, Kind::Ident | Kind::Reserved))
        .map(|name| Ident { name, span: token.span })
}

struct Reader<'a> {
    module: Module,
    sources: &'a Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// The index of the next token.
    at: usize,
    /// The braces that are open around declarations. Bevy writes them to put several under one `@if`.
    groups: Vec<Span>,
}

impl Module {
    pub fn read(file: FileId, chosen: Chosen, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Chosen { tokens, removed, inactive, conditional_blocks } = chosen;
        let (path, imports, wildcards, unfinished, directives, items, scope) = Default::default();
        let module = Self {
            file,
            path,
            reached_from: None,
            tokens,
            removed,
            inactive,
            conditional_blocks,
            imports,
            wildcards,
            unfinished,
            directives,
            items,
            scope,
        };
        let mut reader = Reader { module, sources, diagnostics, at: 0, groups: Vec::new() };
        while reader.kind() != Kind::End {
            reader.statement();
        }
        let end = reader.module.tokens.get(reader.at).span;
        reader.diagnostics.extend(reader.groups.last().map(|&open| errors::unclosed_group(end, open)));
        reader.module.removed.sort();
        reader.module
    }

    /// The name that an item declares.
    pub fn ident(&self, item: usize) -> Option<Ident> {
        segment(self.tokens.get(self.items[item].name?))
    }
}

impl Reader<'_> {
    fn kind(&self) -> Kind {
        self.module.tokens.kind(self.at)
    }

    fn text(&self, index: usize) -> &str {
        self.sources.text(self.module.tokens.get(index).span)
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind() == kind;
        self.at += usize::from(is_there);
        is_there
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let is_there = matches!(self.kind(), Kind::Ident | Kind::Reserved) && self.text(self.at) == word;
        self.at += usize::from(is_there);
        is_there
    }

    fn statement(&mut self) {
        let start = self.at;
        if self.eat(Kind::OpenBrace) {
            return self.groups.push(self.module.tokens.get(start).span);
        } else if self.eat(Kind::Semicolon) || self.kind() == Kind::CloseBrace && self.groups.pop().is_some() {
            self.at = start + 1;
            return;
        }
        if self.kind() == Kind::At && self.module.tokens.kind(start + 1) == Kind::Bang {
            // A module attribute, such as `@!wildcardable;`, is advice to those who publish a package.
            self.at = self.module.tokens.after_node(start + 2).max(start + 2);
            return;
        }
        let first = self.module.tokens.after_attributes(start);
        let end = self.module.tokens.after_node(first).max(start + 1);
        self.at = first;
        let (is_public, is_private) = (self.eat_word("public"), self.eat_word("private"));
        if self.eat_word("import") {
            return self.import(is_public, first, end);
        }
        if self.at > first {
            self.module.removed.push(self.module.tokens.span(first, self.at));
        }
        let keyword = if let Kind::Keyword(keyword) = self.kind() { Some(keyword) } else { None };
        let has_template = self.module.tokens.kind(self.at + 1) == Kind::OpenTemplate;
        let name = if has_template { self.module.tokens.after(self.at + 1) } else { self.at + 1 };
        self.at = end;
        use Keyword::*;
        match keyword {
            Some(Enable | Requires | Diagnostic) => self.module.directives.push(self.module.tokens.span(start, end)),
            _ => {
                let name = Some(name).filter(|_| matches!(keyword, Some(Fn | Struct | Alias | Var | Const | Override)));
                self.module.items.push(Item { tokens: start..end, keyword, name, is_private });
                let item = self.module.items.len() - 1;
                self.module.ident(item).into_iter().for_each(|ident| self.bind(ident, Binding::Item(item)));
            }
        }
    }

    fn bind(&mut self, ident: Ident, binding: Binding) {
        let names = |import: usize| self.module.imports[import].path.iter().map(|it| it.name);
        let earlier = match (self.module.scope.get(&ident.name), binding) {
            (None, _) => {
                self.module.scope.insert(ident.name, binding);
                return;
            }
            (Some(&Binding::Import(earlier)), Binding::Import(new)) if names(earlier).eq(names(new)) => return,
            (Some(&Binding::Import(earlier)), _) => self.module.imports[earlier].bound.span,
            (Some(&Binding::Item(earlier)), _) => self.module.ident(earlier).map_or(ident.span, |it| it.span),
        };
        self.diagnostics.push(errors::redeclared(ident.span, self.sources.text(ident.span), earlier));
    }

    /// After the word `import`. If the statement cannot be read, reading goes on at `end`, or at a keyword before that.
    fn import(&mut self, is_public: bool, start: usize, end: usize) {
        if !self.module.items.is_empty() || !self.module.directives.is_empty() {
            self.diagnostics.push(errors::late_import(self.module.tokens.span(start, self.at)));
        }
        let mut path = Path::new();
        let read = self.relative(&mut path).and_then(|()| self.tree(path, is_public, true));
        if let Err(wanted) = read.and_then(|()| self.eat(Kind::Semicolon).then_some(()).ok_or("`;`")) {
            let span = self.module.tokens.get(self.at).span;
            self.diagnostics.push(match self.kind() {
                Kind::End => errors::unexpected_end(span, wanted),
                _ => errors::unexpected_token(span, wanted, self.sources.text(span)),
            });
            while self.at < end && !matches!(self.kind(), Kind::Keyword(_) | Kind::At) {
                self.at += 1;
            }
        }
    }

    /// `package::`, or any number of `super::`. The error is what was expected.
    fn relative(&mut self, path: &mut Path) -> Result<(), &'static str> {
        loop {
            let word = segment(self.module.tokens.get(self.at));
            let is_package = path.is_empty() && self.eat_word("package");
            if !is_package && !self.eat_word("super") {
                return Ok(());
            }
            path.extend(word);
            self.eat(Kind::PathSeparator).then_some(()).ok_or("`::`")?;
            if is_package {
                return Ok(());
            }
        }
    }

    fn name(&mut self) -> Result<Ident, &'static str> {
        let is_keyword = matches!(self.text(self.at), "as" | "import" | "package" | "public" | "self" | "super");
        let name = segment(self.module.tokens.get(self.at)).filter(|_| !is_keyword).ok_or("a name")?;
        self.at += 1;
        Ok(name)
    }

    /// What follows `path` in an import: more of a path, then an item, a `*` or a collection.
    fn tree(&mut self, mut path: Path, is_public: bool, mut may_collect: bool) -> Result<(), &'static str> {
        loop {
            if path.len() > limits::EXPRESSION_NESTING.most {
                return Err("a shorter path");
            } else if may_collect && self.eat(Kind::OpenBrace) {
                return self.collection(&path, is_public);
            } else if !path.is_empty() && self.eat(Kind::Operator(BinaryOp::Multiply)) {
                self.module.wildcards.push(path);
                return Ok(());
            }
            let name = self.name().inspect_err(|_| {
                let end = self.module.tokens.get(self.at - 1).span.end;
                self.module.unfinished.push((path.clone(), Span::new(end, end)));
            })?;
            path.push(name);
            may_collect = true;
            if !self.eat(Kind::PathSeparator) {
                let bound = if self.eat_word("as") { self.name()? } else { name };
                self.module.imports.push(Import { path, bound, is_public });
                self.bind(bound, Binding::Import(self.module.imports.len() - 1));
                return Ok(());
            }
        }
    }

    fn collection(&mut self, path: &Path, is_public: bool) -> Result<(), &'static str> {
        loop {
            self.tree(path.clone(), is_public, false)?;
            let has_comma = self.eat(Kind::Comma);
            if self.eat(Kind::CloseBrace) {
                return Ok(());
            }
            has_comma.then_some(()).ok_or("`,` or `}`")?;
        }
    }
}
