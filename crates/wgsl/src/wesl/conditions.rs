//! Conditional translation: drops the tokens of each node that `@if`, `@elif` or `@else` leaves out.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::limits::wgsl as limits;
use shadewright_source::{Diagnostic, Interner, Name, Span};

use crate::errors;
use crate::syntax::BinaryOp::{LogicalAnd, LogicalOr};
use crate::syntax::{Keyword, Kind, Token};

/// A file's tokens, the last of which is [`Kind::End`], with the way from each opening bracket to its partner.
pub(super) struct Tokens {
    pub all: Vec<Token>,
    /// For an opening bracket, the index after its partner; for any other token, the next index.
    after: Vec<u32>,
}

impl Tokens {
    pub fn new(all: Vec<Token>) -> Self {
        let last = all.len() as u32 - 1;
        let (mut after, mut open): (Vec<u32>, Vec<usize>) = ((1..=last).chain([last]).collect(), Vec::new());
        for (index, token) in all.iter().enumerate() {
            match token.kind {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace | Kind::OpenTemplate => open.push(index),
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseTemplate => {
                    if let Some(start) = open.pop_if(|start| all[*start].kind != Kind::OpenBrace) {
                        after[start] = index as u32 + 1;
                    }
                }
                // A brace also closes any other bracket that half-typed code has left open.
                Kind::CloseBrace => {
                    if let Some(start) = std::iter::from_fn(|| open.pop()).find(|&it| all[it].kind == Kind::OpenBrace) {
                        after[start] = index as u32 + 1;
                    }
                }
                _ => {}
            }
        }
        open.into_iter().filter(|&start| all[start].kind == Kind::OpenBrace).for_each(|start| after[start] = last);
        Self { all, after }
    }

    pub fn get(&self, index: usize) -> Token {
        self.all[index.min(self.all.len() - 1)]
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.get(index).kind
    }

    /// The index after a token, or after the brackets that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.after[index.min(self.after.len() - 1)] as usize
    }

    /// From the token at `start` to the one before `end`.
    pub fn span(&self, start: usize, end: usize) -> Span {
        self.get(start).span.to(self.get(end.max(start + 1) - 1).span)
    }

    /// The index after the attribute whose `@` is at `index`.
    pub fn after_attribute(&self, index: usize) -> usize {
        let has_arguments =
            self.kind(index + 2) == Kind::OpenParen && self.kind(index + 1) != Kind::Keyword(Keyword::Else);
        if has_arguments { self.after(index + 2) } else { (index + 2).min(self.all.len() - 1) }
    }

    pub fn after_attributes(&self, mut index: usize) -> usize {
        while self.kind(index) == Kind::At {
            index = self.after_attribute(index);
        }
        index
    }

    /// The index after the declaration, statement, member, parameter or clause whose attributes end at `start`.
    pub fn after_node(&self, start: usize) -> usize {
        use Keyword::*;
        let is_listed = self.kind(start) == Kind::Ident && self.kind(start + 1) == Kind::Colon;
        // `public` or `private` may come first.
        let has_prefix = matches!(self.kind(start), Kind::Ident | Kind::Reserved);
        let first = start + usize::from(has_prefix && matches!(self.kind(start + 1), Kind::Keyword(_)));
        let has_body = matches!(
            self.kind(first),
            Kind::OpenBrace
                | Kind::Keyword(Fn | Struct | If | Loop | For | While | Switch | Case | Default | Continuing)
        );
        let mut index = first;
        loop {
            let (kind, next) = (self.kind(index), self.after(index));
            match kind {
                Kind::End | Kind::CloseBrace | Kind::CloseParen => return index,
                Kind::Keyword(Fn | Struct) if index > first => return index,
                Kind::Comma if is_listed => return next,
                Kind::Semicolon if !has_body => return next,
                Kind::OpenBrace if has_body && self.kind(next) != Kind::Keyword(Else) => return next,
                _ => index = next,
            }
        }
    }
}

/// What conditional translation leaves of a file.
pub(super) struct Chosen {
    pub tokens: Tokens,
    /// The text of the dropped tokens, in order: whole nodes, and the conditions of those that stay.
    pub removed: Vec<Span>,
    /// The nodes among those.
    pub inactive: Vec<Span>,
    /// The positions of the blocks that have a condition, and stay.
    pub conditional_blocks: FxHashSet<u32>,
}

pub(super) struct Conditions<'a> {
    pub names: &'a Interner,
    pub enabled: &'a FxHashSet<Name>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Conditions<'_> {
    pub fn choose(&mut self, tokens: Tokens) -> Chosen {
        let (mut kept, mut removed, mut inactive) = (Vec::with_capacity(tokens.all.len()), Vec::new(), Vec::new());
        // For the index after each node with an `@if` or an `@elif`, whether its chain has kept a node.
        let (mut chains, mut conditional_blocks) = (FxHashMap::default(), FxHashSet::default());
        let mut index = 0;
        while let Some(skipped) = tokens.all[index..].iter().position(|token| token.kind == Kind::At) {
            let (start, node) = (index + skipped, tokens.after_attributes(index + skipped));
            let attributes = std::iter::successors(Some(start), |&at| Some(tokens.after_attribute(at)));
            let mut conditions =
                attributes.take_while(|&at| at < node).filter(|&at| self.word(tokens.get(at + 1)).is_some());
            let Some(at) = conditions.next() else {
                kept.extend_from_slice(&tokens.all[index..node]);
                index = node;
                continue;
            };
            let (after, end) = (tokens.after_attribute(at), tokens.after_node(node));
            self.diagnostics.extend(conditions.next().map(|at| errors::two_conditions(tokens.span(at, at + 2))));
            let word = self.word(tokens.get(at + 1)).unwrap_or_default();
            let earlier = if word == "if" { Some(false) } else { chains.get(&start).copied() };
            self.diagnostics.extend(earlier.is_none().then(|| errors::branch_without_if(tokens.span(at, after), word)));
            let holds = word == "else" || self.condition(&tokens, at, after);
            if word != "else" {
                chains.insert(end, holds || earlier == Some(true));
            }
            if holds && earlier != Some(true) {
                kept.extend(tokens.all[index..at].iter().chain(&tokens.all[after..node]));
                removed.push(tokens.span(at, after));
                conditional_blocks
                    .extend((tokens.kind(node) == Kind::OpenBrace).then_some(tokens.get(node).span.start));
                index = node;
            } else {
                kept.extend_from_slice(&tokens.all[index..start]);
                removed.push(tokens.span(start, end));
                inactive.push(tokens.span(start, end));
                index = end;
            }
        }
        kept.extend_from_slice(&tokens.all[index..]);
        Chosen {
            tokens: if removed.is_empty() { tokens } else { Tokens::new(kept) },
            removed,
            inactive,
            conditional_blocks,
        }
    }

    /// Which conditional attribute a name is, if it is one.
    fn word(&self, token: Token) -> Option<&'static str> {
        ["if", "elif", "else"].into_iter().find(|&word| token.name.is_some_and(|name| &self.names[name] == word))
    }

    /// The value of the attribute from `at` to `after`. One that cannot be read is reported, and is false.
    fn condition(&mut self, tokens: &Tokens, at: usize, after: usize) -> bool {
        let mut rest = &tokens.all[(at + 2).min(after)..after];
        let value = if rest.is_empty() { None } else { self.operand(&mut rest, 0) };
        if value.is_none() {
            self.diagnostics.push(errors::bad_condition(rest.first().map_or(tokens.span(at, after), |it| it.span)));
        }
        value == Some(true)
    }

    /// A feature, a literal, a negation, or operands in parentheses. If there is none, `rest` starts at the fault.
    fn operand(&self, rest: &mut &[Token], depth: usize) -> Option<bool> {
        let (token, after) = rest.split_first().filter(|_| depth < limits::EXPRESSION_NESTING.most)?;
        let value = match token.kind {
            Kind::Keyword(Keyword::True) => true,
            Kind::Keyword(Keyword::False) => false,
            Kind::Ident | Kind::Reserved => self.enabled.contains(&token.name?),
            Kind::Bang => {
                *rest = after;
                return self.operand(rest, depth + 1).map(|value| !value);
            }
            Kind::OpenParen => {
                *rest = after;
                return self.parenthesized(rest, depth + 1);
            }
            _ => return None,
        };
        *rest = after;
        Some(value)
    }

    /// As in WGSL, `&&` and `||` need parentheses between them.
    fn parenthesized(&self, rest: &mut &[Token], depth: usize) -> Option<bool> {
        let (mut value, mut operator) = (self.operand(rest, depth)?, None);
        loop {
            match rest.first()?.kind {
                Kind::Operator(op @ (LogicalAnd | LogicalOr)) if *operator.get_or_insert(op) == op => {
                    *rest = &rest[1..];
                    let right = self.operand(rest, depth)?;
                    value = if op == LogicalAnd { value && right } else { value || right };
                }
                Kind::Comma if depth == 1 && rest.len() == 2 => return Some(value),
                Kind::CloseParen => {
                    *rest = &rest[1..];
                    return Some(value);
                }
                _ => return None,
            }
        }
    }
}
