//! `#if` and its kin, and the expressions that they evaluate.

use shadewright_source::{Span, limits};

use super::{Kind, Preprocessor, Token};
use crate::messages;
use crate::names;

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub span: Span,
    /// Whether one of its branches has been chosen.
    is_taken: bool,
    has_else: bool,
}

impl Preprocessor<'_, '_, '_> {
    /// Carries out a conditional directive, then skips every line that it leaves out.
    pub(super) fn conditional(&mut self, mut name: Token, mut span: Span) {
        while !self.choose(name, span) {
            let (first, next) = (span.start, self.skip_branch());
            if self.session.is_analysing || self.session.options.lint {
                self.record_inactive(first, next);
            }
            let Some(next) = next else { return };
            (name, span) = (next, next.span);
        }
    }

    /// Notes the lines between the directive at `first` and the one that is named by `next`.
    #[cold]
    fn record_inactive(&mut self, first: u32, next: Option<Token>) {
        let sources = &self.session.sources;
        let (start, file) = (sources.line_around(first).end, &sources[sources.file_at(first)]);
        let end = next.map_or(u32::MAX, |name| sources.line_around(name.span.start).start);
        let file_end = file.start + file.text.len() as u32;
        self.session.records.inactive.push(Span::new(start, if end < start { file_end } else { end.min(file_end) }));
    }

    /// Whether the lines after this directive are read.
    fn choose(&mut self, name: Token, span: Span) -> bool {
        let directive = name.name();
        if matches!(directive, names::IF | names::IFDEF | names::IFNDEF) {
            let is_taken = if directive == names::IF {
                self.condition()
            } else {
                (directive == names::IFDEF) == self.defined_operand()
            };
            self.conditionals.push(Conditional { span, is_taken, has_else: false });
            self.check_depth(self.conditionals.len(), span);
            return is_taken;
        }
        let (is_elif, is_end) = (directive == names::ELIF, directive == names::ENDIF);
        let open_in_this_file = self.conditionals.len() > self.suspended.last().map_or(0, |&(_, open)| open);
        let Some(mut open) = self.conditionals.pop() else {
            self.session.report(messages::conditional_without_if(span, &self.text(name)));
            return true;
        };
        if !open_in_this_file {
            self.session.tolerate(messages::conditional_of_other_file(span));
        }
        if open.has_else && !is_end {
            self.session.report(messages::branch_after_else(span, &self.text(name)));
        }
        if !is_elif {
            let end = self.next_raw();
            self.expect_line_end(end);
        }
        let is_read = is_end || !open.is_taken && (!is_elif || self.condition());
        (open.is_taken, open.has_else) = (open.is_taken || is_read, open.has_else || !is_elif);
        self.conditionals.extend(Some(open).filter(|_| !is_end));
        is_read
    }

    /// Skips to the next `#elif`, `#else` or `#endif` of the innermost conditional, and returns its name.
    fn skip_branch(&mut self) -> Option<Token> {
        // For each conditional inside the skipped lines, whether its `#else` has been passed.
        let mut nested = smallvec::SmallVec::<[bool; 16]>::new();
        self.end_directive();
        loop {
            if !self.lexer.skip_to_conditional(self.session, &self.dialect) {
                // At the end of the input, the caller meets the open conditional.
                (!self.suspended.is_empty()).then(|| self.leave_file(Span::default()))?;
                continue;
            }
            self.lexer.in_directive = true;
            let mut name = self.lexer.next(self.session, &self.dialect);
            // glslang reads `##else` here as `#else`, and published shaders rely on it.
            while name.kind == Kind::Hash {
                name = self.lexer.next(self.session, &self.dialect);
            }
            match (name.identifier(), nested.last_mut()) {
                (names::IF | names::IFDEF | names::IFNDEF, _) => {
                    nested.push(false);
                    self.check_depth(self.conditionals.len() + nested.len(), name.span);
                }
                (names::ELIF | names::ELSE | names::ENDIF, None) => return Some(name),
                (names::ENDIF, _) => drop(nested.pop()),
                (names::ELIF | names::ELSE, Some(true)) => {
                    self.session.report(messages::branch_after_else(name.span, &self.text(name)))
                }
                (names::ELSE, Some(has_else)) => *has_else = true,
                _ => {}
            }
        }
    }

    /// Any depth will do for a module. Where we only check a shader in glslang's place, we keep to its limit.
    fn check_depth(&mut self, depth: usize, span: Span) {
        const MOST_IN_GLSLANG: usize = 65;
        if depth == MOST_IN_GLSLANG + 1 && self.session.options.beyond_vulkan && !self.dialect.makes_spirv() {
            self.session.report(messages::conditionals_too_deep(span, MOST_IN_GLSLANG as i64));
        }
    }

    fn defined_operand(&mut self) -> bool {
        let name = self.next_raw();
        if name.kind != Kind::Identifier {
            self.session.report(messages::expected_macro_name(name.span));
            return false;
        }
        let end = self.next_raw();
        self.expect_line_end(end);
        self.mention_macro(name);
        self.is_defined(name.name())
    }

    fn condition(&mut self) -> bool {
        let mut token = self.next_expanded();
        let value = self.evaluate(&mut token);
        value.inspect(|_| self.expect_line_end(token)).is_some_and(|value| value != 0)
    }

    /// The value of the expression that starts with `token`, which becomes the token after it.
    pub(super) fn evaluate(&mut self, token: &mut Token) -> Option<i32> {
        self.binary(token, 0, true)
    }

    /// `matters` is false in an operand that `&&` or `||` passes over.
    fn binary(&mut self, token: &mut Token, weakest: u8, matters: bool) -> Option<i32> {
        let mut left = self.unary(token, matters)?;
        while token.kind.precedence() > weakest && token.kind != Kind::CaretCaret {
            let (operator, span) = (token.kind, token.span);
            let is_decided = matches!((operator, left != 0), (Kind::AndAnd, false) | (Kind::OrOr, true));
            *token = self.next_expanded();
            let right = self.binary(token, operator.precedence(), matters && !is_decided)?;
            left = apply(operator, left, right).unwrap_or_else(|| {
                if matters {
                    self.session.report(messages::directive_divides_by_zero(span));
                }
                0
            });
        }
        Some(left)
    }

    fn unary(&mut self, token: &mut Token, matters: bool) -> Option<i32> {
        let value = match token.kind {
            Kind::Number => match token.number(&self.session.names) {
                Ok((scalar, bits)) if scalar.is_integer() => bits as i32,
                _ => return self.expected("an integer", *token),
            },
            Kind::Identifier if token.name() == names::DEFINED => self.defined(token.span)?.into(),
            Kind::Identifier => {
                if self.dialect.is_es() && matters {
                    self.session.pedantic(messages::undefined_macro_in_condition(token.span, &self.text(*token)));
                }
                0
            }
            Kind::OpenParen | Kind::Plus | Kind::Minus | Kind::Bang | Kind::Tilde => {
                self.depth += 1;
                let result = self.nested(token, matters);
                self.depth -= 1;
                return result;
            }
            _ => return self.expected("an expression", *token),
        };
        *token = self.next_expanded();
        Some(value)
    }

    fn nested(&mut self, token: &mut Token, matters: bool) -> Option<i32> {
        self.session.within(limits::glsl::NESTING, self.depth, token.span).then_some(())?;
        let operator = token.kind;
        *token = self.next_expanded();
        let value =
            if operator == Kind::OpenParen { self.binary(token, 0, matters) } else { self.unary(token, matters) }?;
        match operator {
            Kind::OpenParen if token.kind == Kind::CloseParen => {
                *token = self.next_expanded();
                Some(value)
            }
            Kind::OpenParen => self.expected("`)`", *token),
            Kind::Minus => Some(value.wrapping_neg()),
            Kind::Bang => Some((value == 0).into()),
            Kind::Tilde => Some(!value),
            _ => Some(value),
        }
    }

    fn defined(&mut self, keyword: Span) -> Option<bool> {
        if self.pending.iter().any(|token| token.kind == Kind::EndOfMacro) {
            self.session.pedantic(messages::defined_from_macro(keyword));
        }
        let mut token = self.next_raw();
        let has_parentheses = token.kind == Kind::OpenParen;
        if has_parentheses {
            token = self.next_raw();
        }
        if token.kind != Kind::Identifier {
            return self.expected("the name of a macro", token);
        }
        self.mention_macro(token);
        let is_defined = self.is_defined(token.name());
        if has_parentheses
            && let close = self.next_raw()
            && close.kind != Kind::CloseParen
        {
            return self.expected("`)`", close);
        }
        Some(is_defined)
    }

    #[cold]
    pub(super) fn expected<T>(&mut self, what: &str, found: Token) -> Option<T> {
        self.session.report(messages::expected_in_directive(found.span, what, &found.describe(&self.session.names)));
        None
    }
}

/// `None` for a division by zero.
fn apply(operator: Kind, left: i32, right: i32) -> Option<i32> {
    Some(match operator {
        Kind::Slash | Kind::Percent if right == 0 => return None,
        // The one quotient that does not fit is 0 in glslang.
        Kind::Slash => left.checked_div(right).unwrap_or(0),
        Kind::Percent => left.wrapping_rem(right),
        Kind::Star => left.wrapping_mul(right),
        Kind::Plus => left.wrapping_add(right),
        Kind::Minus => left.wrapping_sub(right),
        Kind::ShiftLeft => left.wrapping_shl(right.cast_unsigned()),
        Kind::ShiftRight => left.wrapping_shr(right.cast_unsigned()),
        Kind::And => left & right,
        Kind::Or => left | right,
        Kind::Caret => left ^ right,
        Kind::Less => (left < right).into(),
        Kind::Greater => (left > right).into(),
        Kind::LessEqual => (left <= right).into(),
        Kind::GreaterEqual => (left >= right).into(),
        Kind::EqualEqual => (left == right).into(),
        Kind::BangEqual => (left != right).into(),
        Kind::AndAnd => (left != 0 && right != 0).into(),
        _ => (left != 0 || right != 0).into(),
    })
}
