//! A recursive-descent parser. After an error it skips to the next statement or declaration, which the tree then lacks.

mod attribute;
mod declaration;
mod expression;
mod statement;

use shadewright_source::limits::{Limit, wgsl as limits};
use shadewright_source::{Diagnostic, Idx, List, Name, Span};

use super::lexer::Lexer;
use super::token::{Keyword, Kind, Token};
use super::tree::*;
use crate::errors::{self, Reported};
use crate::words::Word;

type Parsed<T> = Result<T, Reported>;

/// Parses `text`, whose first byte has the address `base` in spans. Any diagnostic is an error.
pub fn parse(text: &str, base: u32) -> (Tree, Vec<Diagnostic>) {
    read(text, base, false)
}

/// The name of an error node: an identifier or a member that is still to be typed. Nothing can be declared with it.
pub(crate) const UNFINISHED: &str = "?";

/// A tree for text that is being typed. What is missing at the end of an expression, a statement or a block is supplied.
pub(crate) fn parse_unfinished(text: &str, base: u32) -> Tree {
    read(text, base, true).0
}

fn read(text: &str, base: u32, is_lenient: bool) -> (Tree, Vec<Diagnostic>) {
    let mut lexer = Lexer::new(text, base);
    let mut tokens = Vec::with_capacity(256);
    lexer.refill(&mut tokens);
    let mut parser = Parser {
        lexer,
        token: tokens[0],
        tokens,
        next: 1,
        previous_end: base,
        tree: Tree::with_room_for(text.len()),
        heights: Vec::with_capacity(text.len() / 6),
        arguments: Vec::with_capacity(32),
        statements: Vec::with_capacity(32),
        scope: ScopeId::at(0),
        nesting: 0,
        braces: 0,
        branches: 0,
        gave_up: false,
        is_lenient,
    };
    parser.translation_unit();
    let Parser { mut tree, lexer: Lexer { names, mut diagnostics, .. }, .. } = parser;
    tree.names = names;
    diagnostics.sort_by_key(|diagnostic| diagnostic.span().map(|span| span.start));
    (tree, diagnostics)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token,
    tokens: Vec<Token>,
    next: usize,
    previous_end: u32,
    tree: Tree,
    /// The height of each expression, which bounds the recursion of every later pass.
    heights: Vec<u16>,
    /// Items of the lists that are still open.
    arguments: Vec<ExprId>,
    statements: Vec<Statement>,
    scope: ScopeId,
    nesting: usize,
    braces: usize,
    /// How many `else if` clauses enclose this point.
    branches: usize,
    gave_up: bool,
    /// Set by [`parse_unfinished`].
    is_lenient: bool,
}

impl Parser<'_> {
    #[inline]
    fn bump(&mut self) -> Token {
        let token = self.token;
        if self.next == self.tokens.len() {
            self.refill();
        }
        (self.previous_end, self.token) = (token.span.end, self.tokens[self.next]);
        self.next += 1;
        token
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.lexer.refill(&mut self.tokens);
        self.next = 0;
    }

    #[inline]
    fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat(Kind::Keyword(keyword))
    }

    #[inline]
    fn expect(&mut self, kind: Kind, wanted: &str) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { self.missing(kind, wanted) }
    }

    #[cold]
    fn missing(&mut self, kind: Kind, wanted: &str) -> Parsed<()> {
        let is_supplied = match kind {
            Kind::Semicolon | Kind::CloseParen | Kind::CloseBracket => true,
            Kind::CloseBrace => matches!(self.token.kind, Kind::End | Kind::At | Kind::Keyword(Keyword::Fn)),
            _ => false,
        };
        if self.is_lenient && is_supplied { Ok(()) } else { Err(self.expected(wanted)) }
    }

    /// The name of an error node, if this parser makes them.
    #[cold]
    fn unfinished(&mut self) -> Option<Name> {
        self.is_lenient.then(|| self.lexer.intern(UNFINISHED))
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: u32) -> Span {
        Span { start, end: self.previous_end }
    }

    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if !self.gave_up {
            self.lexer.diagnostics.push(diagnostic);
        }
        if self.lexer.diagnostics.len() >= limits::ERRORS.most {
            self.give_up();
        }
        Reported
    }

    fn give_up(&mut self) {
        self.gave_up = true;
        self.lexer.give_up();
        self.refill();
        self.bump();
    }

    #[cold]
    fn past_limit(&mut self, limit: Limit) -> Reported {
        self.report(limit.exceeded().at(self.token.span));
        self.give_up();
        Reported
    }

    #[cold]
    fn expected(&mut self, wanted: &str) -> Reported {
        let Token { kind, span, .. } = self.token;
        let found = self.lexer.spelling(span);
        match kind {
            Kind::Invalid => Reported,
            // A brace that is missing because of an earlier error is no news.
            Kind::End if !self.lexer.diagnostics.is_empty() && wanted.ends_with("`}`") => Reported,
            Kind::End => self.report(errors::unexpected_end(span, wanted)),
            Kind::Reserved => self.report(errors::reserved_word(span, found)),
            Kind::OpenTemplate => self.report(errors::unexpected_template(span, wanted)),
            _ => self.report(errors::unexpected_token(span, wanted, found)),
        }
    }

    #[inline]
    fn ident(&mut self, wanted: &str) -> Parsed<Ident> {
        match self.token {
            Token { kind: Kind::Ident, name: Some(name), .. } => Ok(Ident { name, span: self.bump().span }),
            _ => Err(self.expected(wanted)),
        }
    }

    /// A context-dependent name (section 3.8), which may be spelt like a keyword.
    fn word<W: Word>(&mut self, what: &str) -> Parsed<W> {
        if self.token.name.is_none() {
            return Err(self.expected(&format!("the name of {what}")));
        }
        let span = self.bump().span;
        let text = self.lexer.spelling(span);
        W::from_name(text).ok_or_else(|| self.report(errors::unknown_word(span, what, text, W::names())))
    }

    /// Skips what is left of a statement or declaration: to a `;`, or past the braces that it opens.
    #[cold]
    fn recover(&mut self) {
        self.arguments.clear();
        self.nesting = 0;
        let mut depth = 0;
        loop {
            match self.token.kind {
                Kind::End => return,
                Kind::CloseBrace if depth == 0 => return,
                Kind::Keyword(Keyword::Fn | Keyword::Struct) if depth == 0 && self.braces == 0 => return,
                Kind::OpenBrace => depth += 1,
                Kind::CloseBrace => depth -= 1,
                _ => {}
            }
            let ends = matches!(self.bump().kind, Kind::Semicolon | Kind::CloseBrace);
            if ends && depth == 0 && !self.at(Kind::Keyword(Keyword::Else)) {
                return;
            }
        }
    }
}
