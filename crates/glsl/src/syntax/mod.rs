//! The parser. It has no symbol table: it tells a declaration from an expression by looking ahead.
//!
//! After an error it skips to the end of the statement or declaration and goes on.

mod declarations;
mod expressions;
pub mod literal;
mod statements;
mod tree;

use shadewright_source::{Arena, Fix, Pool, Span, limits};
pub use tree::*;

use crate::dialect::{Dialect, ExtensionDirective, Status};
use crate::messages;
use crate::preprocess::{Kind, Spacing, Token, Unit};
use crate::session::Session;
use crate::tables::Keyword;

/// A syntax error has been reported.
struct Failed;

type Parsed<T> = Result<T, Failed>;

/// A position among one input's tokens, and the tree so far.
struct Parser<'a, 'o> {
    session: &'a mut Session<'o>,
    tree: Tree,
    tokens: &'a [Token],
    position: usize,
    token: &'a Token,
    /// What the current token means, if it is a keyword here.
    keyword: Option<Keyword>,
    /// The span of the token before.
    previous: Span,
    dialect: Dialect,
    /// The directives that have not been passed yet.
    extensions: &'a [ExtensionDirective],
    depth: usize,
    /// The items of the expression lists that are open, innermost last.
    open_exprs: Vec<ExprId>,
    open_stmts: Vec<StmtId>,
}

pub fn parse(session: &mut Session, unit: &Unit) -> Tree {
    let count = unit.tokens.len();
    let tree = Tree {
        exprs: Arena::with_capacity(count * 2 / 3),
        stmts: Arena::with_capacity(count / 12),
        decls: Arena::with_capacity(count / 16),
        specifiers: Arena::with_capacity(count / 10),
        expr_lists: Pool::with_capacity(count / 8),
        stmt_lists: Pool::with_capacity(count / 16),
        decl_lists: Pool::with_capacity(count / 16),
        declarators: Pool::with_capacity(count / 16),
        qualifiers: Pool::with_capacity(count / 32),
        dimensions: Pool::with_capacity(count / 32),
        arguments: Pool::with_capacity(count / 64),
        arms: Pool::with_capacity(count / 64),
        items: Vec::with_capacity(count / 32),
    };
    let mut parser = Parser {
        session,
        tree,
        tokens: &unit.tokens,
        position: 0,
        token: &unit.tokens[0],
        keyword: None,
        previous: unit.tokens[0].span,
        dialect: unit.dialect,
        extensions: &unit.extensions,
        depth: 0,
        open_exprs: Vec::with_capacity(64),
        open_stmts: Vec::with_capacity(64),
    };
    parser.load();
    while !parser.is_done() {
        parser.item();
    }
    parser.tree
}

impl Parser<'_, '_> {
    fn item(&mut self) {
        if self.at(Kind::Semicolon) {
            if !self.dialect.at_least(460, u16::MAX) {
                self.session.pedantic(messages::stray_semicolon(self.token.span));
            }
            self.advance();
            return;
        }
        let start = self.position;
        match self.declaration(true) {
            Ok(item) => self.tree.items.push(item),
            Err(Failed) => self.recover(start),
        }
    }

    fn is_done(&self) -> bool {
        self.at(Kind::End) || self.session.is_aborted
    }

    #[inline]
    fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    /// Moves on, and returns the token that was current.
    #[inline(always)]
    fn advance(&mut self) -> Token {
        let token = *self.token;
        self.previous = token.span;
        self.position += usize::from(token.kind != Kind::End);
        self.load();
        token
    }

    #[inline(always)]
    fn load(&mut self) {
        self.token = &self.tokens[self.position];
        self.keyword = None;
        if self.at(Kind::Identifier)
            && let Some(row) = self.session.word(self.token.name()).and_then(|word| word.keyword.as_ref())
        {
            self.load_keyword(row);
        }
    }

    #[inline(never)]
    fn load_keyword(&mut self, row: &crate::tables::KeywordRow) {
        self.keyword = Some(row.meaning);
        if !self.dialect.is_core(row.gate)
            || self.extensions.first().is_some_and(|next| next.position as usize <= self.position)
        {
            self.check_keyword(row);
        }
    }

    #[inline(never)]
    fn check_keyword(&mut self, row: &crate::tables::KeywordRow) {
        self.pass_directives();
        if self.dialect.status(row.gate) != Status::Open {
            self.gated_keyword(row);
        }
    }

    #[inline]
    fn pass_directives(&mut self) {
        while let Some((directive, rest)) =
            self.extensions.split_first().filter(|(next, _)| next.position as usize <= self.position)
        {
            self.dialect.apply(directive);
            self.extensions = rest;
        }
    }

    /// Decides whether a keyword that is not simply available is an identifier here, or an error.
    #[cold]
    fn gated_keyword(&mut self, row: &crate::tables::KeywordRow) {
        let (name, span) = (self.token.name(), self.token.span);
        let is_reserved = self.dialect.status(row.reserved).is_open();
        if self.dialect.status(row.gate) > Status::WrongStage && !is_reserved
            || self.is_inside_layout()
            || row.meaning == Keyword::Reserved
                && matches!(self.tokens[..self.position], [.., first, second] if [first.kind, second.kind] == [Kind::OpenBracket; 2])
        {
            self.keyword = None;
        } else if row.meaning == Keyword::Reserved {
            self.session.report(messages::reserved_word(span, &self.session.names[name]));
            self.keyword = None;
        } else {
            self.session.require_word(&self.dialect, row.gate, name, span);
        }
    }

    /// Whether the current token names a layout qualifier, as `shared` and `packed` can.
    fn is_inside_layout(&self) -> bool {
        let before = self.position.checked_sub(1).map(|before| self.tokens[before].kind);
        matches!(&self.session.names[self.token.name()], "shared" | "packed")
            && matches!(before, Some(Kind::OpenParen | Kind::Comma))
            && matches!(self.peek(1).kind, Kind::CloseParen | Kind::Comma)
    }

    /// What a token further on would mean.
    fn keyword_at(&self, ahead: usize) -> Option<Keyword> {
        let token = Some(self.peek(ahead)).filter(|token| token.kind == Kind::Identifier)?;
        let row = self.session.word(token.name())?.keyword.as_ref()?;
        (self.dialect.status(row.gate) <= Status::WrongStage).then_some(row.meaning)
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline(always)]
    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let is_there = self.keyword == Some(keyword);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { self.missing(kind) }
    }

    /// For an editor, a closing bracket is supplied, so that the names in half-typed code are still checked.
    #[cold]
    fn missing(&mut self, kind: Kind) -> Parsed<()> {
        if self.session.is_analysing && matches!(kind, Kind::CloseParen | Kind::CloseBracket) {
            return Ok(());
        }
        Err(self.expected(&format!("`{}`", kind.text())))
    }

    /// Expects `;`. If one is only missing at the end of a line, parsing goes on as if it were there.
    #[inline(always)]
    fn end_statement(&mut self) -> Parsed<()> {
        if self.eat(Kind::Semicolon) { Ok(()) } else { self.missing_semicolon() }
    }

    #[cold]
    fn missing_semicolon(&mut self) -> Parsed<()> {
        let starts_line = self.token.flags.contains(Spacing::STARTS_LINE);
        if self.session.is_analysing && (self.at(Kind::CloseBrace) || self.at(Kind::End)) {
            return Ok(());
        } else if !starts_line {
            return Err(self.expected("`;`"));
        }
        let found = self.token.describe(&self.session.names);
        let fix = Fix::Replace(Span::new(self.previous.end, self.previous.end), ";".to_owned());
        self.session.report(messages::missing_semicolon(self.token.span, &found, self.previous).fix(fix));
        Ok(())
    }

    #[inline]
    fn at_identifier(&self) -> bool {
        self.at(Kind::Identifier) && self.keyword.is_none()
    }

    #[inline(always)]
    fn identifier(&mut self) -> Parsed<Identifier> {
        if self.at_identifier() { Ok(self.word()) } else { Err(self.expected("a name")) }
    }

    /// The current token as a name, even if it is a keyword.
    #[inline(always)]
    fn word(&mut self) -> Identifier {
        let token = self.advance();
        Identifier { name: token.name(), span: token.span }
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Failed {
        let (span, found) = (self.token.span, self.token.describe(&self.session.names));
        let keyword = if self.keyword.is_some() { "the keyword " } else { "" };
        let mut error = messages::unexpected_token(span, what, &format!("{keyword}{found}"));
        // The cause may be a keyword that this version or these extensions lack.
        let recent = self.tokens[self.position.saturating_sub(2)..=self.position]
            .iter()
            .filter(|it| it.kind == Kind::Identifier);
        let mut keywords =
            recent.filter_map(|token| self.session.word(token.name())).filter_map(|word| Some((word, word.keyword?)));
        if let Some((word, gate, remedy)) =
            keywords.find_map(|(word, row)| Some((word.text(), row.gate, self.dialect.remedy(row.gate)?)))
        {
            error = error.help(format!("for `{word}`, {remedy}"));
            error.fixes.extend(self.dialect.directive_for(gate).map(Fix::AddDirective));
        }
        self.session.report(error);
        Failed
    }

    /// Runs `parse` one level deeper.
    #[inline(always)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.deepen()?;
        let result = parse(self);
        self.depth = depth;
        result
    }

    #[inline]
    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.session.within(limits::glsl::NESTING, self.depth, self.token.span) { Ok(()) } else { Err(Failed) }
    }

    /// Skips the rest of what began at the token `start`: to its `;`, or to the end of a block that it opened.
    #[cold]
    fn recover(&mut self, start: usize) {
        let count = |kind| self.tokens[start..self.position].iter().filter(|token| token.kind == kind).count();
        let mut braces = count(Kind::OpenBrace).saturating_sub(count(Kind::CloseBrace));
        // The header of a `for` has `;`s of its own.
        let is_for =
            self.tokens[start].kind == Kind::Identifier && &self.session.names[self.tokens[start].name()] == "for";
        let mut semicolons = if is_for { 2usize.saturating_sub(count(Kind::Semicolon)) } else { 0 };
        while !(self.is_done() || self.at(Kind::CloseBrace) && braces == 0 && self.position > start) {
            match self.advance().kind {
                Kind::Semicolon if braces == 0 && semicolons == 0 => return,
                Kind::Semicolon if braces == 0 => semicolons -= 1,
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace if braces <= 1 => {
                    braces = 0;
                    if self.keyword != Some(Keyword::Else)
                        && self.peek(1).kind != Kind::Semicolon
                        && !self.at(Kind::Semicolon)
                    {
                        return;
                    }
                }
                Kind::CloseBrace => braces -= 1,
                _ => {}
            }
        }
    }

    /// From `start` to the last token that was read.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }
}
