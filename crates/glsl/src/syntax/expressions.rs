//! Expressions and initializers.
//!
//! Operators are read by precedence climbing. Only real nesting recurses, and its depth is limited.

use shadewright_eval::Scalar;
use shadewright_source::{List, Span, limits};

use super::{Expr, ExprId, ExprKind, Failed, Identifier, Parsed, Parser, Sign, literal};
use crate::messages;
use crate::preprocess::{Kind, Spacing, Token};
use crate::qualifiers::Flags;
use crate::tables::{Extension, Feature, Keyword};
use crate::types::Type;

fn sign(token: Token) -> Sign {
    Sign { kind: token.kind, at: token.span.start }
}

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn push(&mut self, kind: ExprKind, start: Span) -> ExprId {
        self.tree.exprs.push(Expr { kind, span: self.since(start) })
    }

    #[inline]
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        let first = self.assignment()?;
        if self.at(Kind::Comma) { self.sequence(first, start) } else { Ok(first) }
    }

    #[inline(never)]
    fn sequence(&mut self, mut left: ExprId, start: Span) -> Parsed<ExprId> {
        while self.at(Kind::Comma) {
            let (comma, right) = (sign(self.advance()), self.assignment()?);
            left = self.push(ExprKind::Binary(comma, left, right), start);
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        self.nested(|parser| {
            let start = parser.token.span;
            let operand = parser.unary()?;
            if matches!(parser.token.kind, Kind::Comma | Kind::CloseParen | Kind::CloseBracket | Kind::Semicolon) {
                return Ok(operand);
            }
            let left = parser.operators(operand, start, 0)?;
            if parser.at(Kind::Question) { parser.conditional(left, start) } else { parser.assigned(left, start) }
        })
    }

    /// `target` and the assignment to it that follows, if one does.
    #[inline(always)]
    fn assigned(&mut self, target: ExprId, start: Span) -> Parsed<ExprId> {
        if !self.token.kind.is_assignment() {
            return Ok(target);
        }
        let kind = ExprKind::Assign(sign(self.advance()), target, self.assignment()?);
        Ok(self.push(kind, start))
    }

    /// What follows the condition `next`. A table, `a ? b : c ? d : e`, is read in a loop, and is not nesting.
    #[inline(never)]
    fn conditional(&mut self, mut next: ExprId, mut start: Span) -> Parsed<ExprId> {
        let mut rows = smallvec::SmallVec::<[_; 4]>::new();
        while self.eat(Kind::Question) {
            rows.push((next, self.expression()?, start));
            self.expect(Kind::Colon)?;
            self.session.within(limits::CONTROL_FLOW_DEPTH, rows.len(), start).then_some(()).ok_or(Failed)?;
            start = self.token.span;
            next = self.binary(0)?;
        }
        let last = self.assigned(next, start)?;
        Ok(rows.into_iter().rfold(last, |if_false, (condition, if_true, start)| {
            self.push(ExprKind::Conditional(condition, if_true, if_false), start)
        }))
    }

    #[inline]
    pub(super) fn initializer(&mut self) -> Parsed<ExprId> {
        if self.at(Kind::OpenBrace) { self.initializer_list() } else { self.assignment() }
    }

    #[inline(never)]
    fn initializer_list(&mut self) -> Parsed<ExprId> {
        let start = self.advance().span;
        let items = self.nested(|parser| parser.list(Kind::CloseBrace, Self::initializer))?;
        Ok(self.push(ExprKind::List(items), start))
    }

    /// Items with commas between them, then `close`. Only a list in braces may end with a comma.
    #[inline]
    pub(super) fn list(&mut self, close: Kind, item: impl Fn(&mut Self) -> Parsed<ExprId>) -> Parsed<List<ExprId>> {
        let start = self.open_exprs.len();
        let mut read = || {
            self.leading_integers();
            while !(self.at(close) && (self.open_exprs.len() == start || close == Kind::CloseBrace)) {
                let item = item(self)?;
                self.open_exprs.push(item);
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.expect(close)
        };
        let result = read();
        let items = self.tree.expr_lists.add(self.open_exprs[start..].iter().copied());
        self.open_exprs.truncate(start);
        result.map(|()| items)
    }

    /// Reads items for as long as each is a 32-bit integer with a comma and another such integer after it.
    #[inline(always)]
    fn leading_integers(&mut self) {
        let (first, is_unsigned) = (self.position, |token: &Token| token.integer.map(|it| it.is_unsigned()));
        while let [number, Token { kind: Kind::Comma, .. }, next, ..] = &self.tokens[self.position..]
            && let Some(unsigned) = is_unsigned(number)
            && is_unsigned(next) == Some(unsigned)
            && (!unsigned || self.dialect.version >= 300)
        {
            let kind = ExprKind::Literal(if unsigned { Scalar::U32 } else { Scalar::I32 }, [number.value, 0]);
            self.open_exprs.push(self.tree.exprs.push(Expr { kind, span: number.span }));
            self.position += 2;
        }
        if self.position != first {
            self.load();
        }
    }

    /// Operators that bind more tightly than `weakest`.
    pub(super) fn binary(&mut self, weakest: u8) -> Parsed<ExprId> {
        let start = self.token.span;
        let left = self.unary()?;
        self.operators(left, start, weakest)
    }

    /// The same, after a first operand that began at `start`.
    fn operators(&mut self, mut left: ExprId, start: Span, weakest: u8) -> Parsed<ExprId> {
        while self.token.kind.precedence() > weakest {
            let operator = sign(self.advance());
            let (precedence, right_start) = (operator.kind.precedence(), self.token.span);
            let right = self.nested(|parser| match parser.unary()? {
                right if parser.token.kind.precedence() > precedence => {
                    parser.operators(right, right_start, precedence)
                }
                right => Ok(right),
            })?;
            left = self.push(ExprKind::Binary(operator, left, right), start);
        }
        Ok(left)
    }

    /// Most operands are one name or one `int`, and need no call.
    #[inline(always)]
    fn unary(&mut self) -> Parsed<ExprId> {
        let token = *self.token;
        let kind = match token.integer {
            None if self.at_identifier() => ExprKind::Name(token.name()),
            Some(spelling) if !spelling.is_unsigned() => ExprKind::Literal(Scalar::I32, [token.value, 0]),
            _ => return self.any_unary(),
        };
        let operand = self.tree.exprs.push(Expr { kind, span: token.span });
        self.advance();
        self.suffixes(operand, token.span)
    }

    fn any_unary(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        let kind = match self.token.kind {
            Kind::Identifier => self.keyword_operand()?,
            Kind::Number => self.number(),
            Kind::String => self.string(),
            Kind::OpenParen if self.is_cast() => return self.cast(),
            Kind::OpenParen => {
                self.advance();
                let inner = self.expression()?;
                self.expect(Kind::CloseParen)?;
                return self.suffixes(inner, start);
            }
            Kind::Plus | Kind::Minus | Kind::Bang | Kind::Tilde | Kind::PlusPlus | Kind::MinusMinus => {
                let kind = ExprKind::Prefix(sign(self.advance()), self.nested(Self::unary)?);
                return Ok(self.push(kind, start));
            }
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::Comma | Kind::Semicolon | Kind::End
                if self.session.is_analysing && self.tokens[..self.position].last().is_some_and(awaits_operand) =>
            {
                return Ok(self.tree.exprs.push(Expr { kind: ExprKind::Error, span: self.previous }));
            }
            _ => return Err(self.expected("an expression")),
        };
        let operand = self.push(kind, start);
        self.suffixes(operand, start)
    }

    #[inline(always)]
    fn at_suffix(&self) -> bool {
        matches!(self.token.kind, Kind::OpenBracket | Kind::OpenParen | Kind::Dot | Kind::PlusPlus | Kind::MinusMinus)
    }

    #[inline(always)]
    fn suffixes(&mut self, operand: ExprId, start: Span) -> Parsed<ExprId> {
        if self.at_suffix() { self.postfix(operand, start) } else { Ok(operand) }
    }

    fn postfix(&mut self, mut operand: ExprId, start: Span) -> Parsed<ExprId> {
        let depth = self.depth;
        while self.at_suffix() {
            let token = self.advance();
            let kind = match token.kind {
                Kind::OpenBracket => {
                    let index = if self.at(Kind::CloseBracket) { None } else { Some(self.expression()?) };
                    self.expect(Kind::CloseBracket)?;
                    ExprKind::Index(operand, index)
                }
                Kind::OpenParen => {
                    if self.keyword == Some(Keyword::Type(Type::Void)) && self.peek(1).kind == Kind::CloseParen {
                        self.advance();
                    }
                    ExprKind::Call(operand, self.list(Kind::CloseParen, Self::assignment)?)
                }
                Kind::Dot if self.session.is_analysing && !self.at_member_name() => {
                    let span = Span::new(token.span.end, token.span.end);
                    ExprKind::Field(operand, Identifier { name: crate::names::NONE, span })
                }
                Kind::Dot if self.at(Kind::Identifier) => ExprKind::Field(operand, self.word()),
                Kind::Dot => return Err(self.expected("the name of a member")),
                _ => ExprKind::Postfix(sign(token), operand),
            };
            operand = self.push(kind, start);
            // A chain of suffixes is read in a loop, but later stages recurse through it.
            self.deepen()?;
        }
        self.depth = depth;
        Ok(operand)
    }

    /// While a member is being typed, the word after its dot may be the start of the next line.
    fn at_member_name(&self) -> bool {
        self.at(Kind::Identifier) && !self.token.flags.contains(Spacing::STARTS_LINE)
    }

    fn keyword_operand(&mut self) -> Parsed<ExprKind> {
        let kind = match self.keyword {
            Some(Keyword::True) => ExprKind::Literal(Scalar::Bool, [1, 0]),
            Some(Keyword::False) => ExprKind::Literal(Scalar::Bool, [0, 0]),
            Some(Keyword::Flag(Flags::NON_UNIFORM)) => ExprKind::NonUniform,
            Some(Keyword::Type(_) | Keyword::Generic(..) | Keyword::SpirvType) => {
                return Ok(ExprKind::Type(self.specifier()?));
            }
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        Ok(kind)
    }

    fn number(&mut self) -> ExprKind {
        let token = self.advance();
        let (scalar, bits) = match token.number(&self.session.names) {
            Ok(number) => number,
            Err(complaint) => {
                self.session.report(messages::bad_number(token.span, complaint));
                return ExprKind::Error;
            }
        };
        let feature = match scalar {
            Scalar::I32 => None,
            Scalar::F32
                if bits == f32::INFINITY.to_bits().into() && &self.session.names[token.name()] == literal::INFINITY =>
            {
                self.session.tolerate(messages::infinity_literal(token.span));
                None
            }
            Scalar::F32 => (self.dialect.version < 300 && literal::is_suffixed(&self.session.names[token.name()]))
                .then_some(Feature::FloatSuffix),
            Scalar::U32 => Some(Feature::UnsignedLiteral),
            Scalar::F64 => Some(Feature::DoubleLiteral),
            Scalar::I64 | Scalar::U64 => Some(Feature::Int64Literal),
            Scalar::I16 | Scalar::U16 => Some(Feature::Int16Arithmetic),
            Scalar::F16 => Some(Feature::HalfArithmetic),
            _ => None,
        };
        if let Some(feature) = feature {
            self.pass_directives();
            self.session.require(&self.dialect, feature, token.span);
        }
        ExprKind::Literal(scalar, [bits as u32, if scalar == Scalar::F32 { token.value } else { (bits >> 32) as u32 }])
    }

    /// Adjacent strings are one.
    fn string(&mut self) -> ExprKind {
        self.pass_directives();
        self.session.require(&self.dialect, Feature::StringLiteral, self.token.span);
        let mut text = String::new();
        while self.at(Kind::String) {
            let token = self.advance();
            match literal::string(&self.session.names[token.name()]) {
                Ok(piece) => text += &piece,
                Err(complaint) => self.session.report(messages::bad_string(token.span, complaint)),
            }
        }
        ExprKind::String(self.session.intern(&text))
    }

    #[inline]
    fn is_cast(&self) -> bool {
        let starts_operand = || matches!(self.peek(3).kind, Kind::Identifier | Kind::Number | Kind::OpenParen);
        self.peek(2).kind == Kind::CloseParen
            && match self.keyword_at(1) {
                Some(keyword) => matches!(keyword, Keyword::Type(_)),
                None => {
                    self.peek(1).kind == Kind::Identifier
                        && self.dialect.is_on(Extension::NV_explicit_typecast)
                        && starts_operand()
                }
            }
    }

    fn cast(&mut self) -> Parsed<ExprId> {
        let start = self.advance().span;
        let ty = self.specifier()?;
        self.expect(Kind::CloseParen)?;
        self.session.require(&self.dialect, Feature::Cast, self.since(start));
        let operand = self.nested(Self::unary)?;
        Ok(self.push(ExprKind::Cast(ty, operand), start))
    }
}

/// Whether an operand must follow a token. For an editor, one that is still to be typed becomes an error node.
fn awaits_operand(token: &Token) -> bool {
    token.kind.precedence() > 0 || token.kind.is_assignment() || matches!(token.kind, Kind::Comma | Kind::OpenParen)
}
