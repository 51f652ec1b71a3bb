//! Expressions. WGSL has no total order of precedence: many pairs of operators need parentheses (section 8.19).

use super::*;
use crate::syntax::literal;
use BinaryOp::*;

/// How tightly an operator binds, among those that may be mixed at all.
fn precedence(op: BinaryOp) -> u8 {
    match op {
        Multiply | Divide | Remainder => 5,
        Add | Subtract => 4,
        ShiftLeft | ShiftRight => 3,
        Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => 2,
        LogicalAnd | LogicalOr => 1,
        And | Or | Xor => 0,
    }
}

/// Whether an `inner` operation can be an operand of `outer` without parentheses.
fn may_nest(inner: BinaryOp, outer: BinaryOp) -> bool {
    match outer {
        And | Or | Xor => inner == outer,
        ShiftLeft | ShiftRight => false,
        LogicalAnd | LogicalOr => inner == outer || precedence(inner) > 1,
        _ => precedence(inner) >= precedence(outer).max(3),
    }
}

impl Parser<'_> {
    pub(super) fn at_expression(&self) -> bool {
        !matches!(self.token.kind, Kind::Semicolon | Kind::CloseBrace)
    }

    #[inline(always)]
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        self.binary(0, None)
    }

    /// Operators of at least precedence `least`, as the right operand of `outer`.
    #[inline(always)]
    fn binary(&mut self, least: u8, outer: Option<BinaryOp>) -> Parsed<ExprId> {
        let (start, left) = (self.token.span.start, self.unary()?);
        let has_operator = matches!(self.token.kind, Kind::Operator(_) | Kind::Decrement);
        if has_operator { self.operators(left, start, least, outer) } else { Ok(left) }
    }

    /// The rest of [`Self::binary`], after the operand `left`, which began at `start`.
    fn operators(&mut self, mut left: ExprId, start: u32, least: u8, outer: Option<BinaryOp>) -> Parsed<ExprId> {
        let mut previous = None;
        loop {
            let op = match self.token.kind {
                Kind::Operator(op) => op,
                Kind::Decrement => Subtract,
                _ => return Ok(left),
            };
            if precedence(op) < least {
                return Ok(left);
            }
            let clash = previous.filter(|&inner| !may_nest(inner, op)).or(outer.filter(|&outer| !may_nest(op, outer)));
            if let Some(other) = clash {
                return Err(self.report(errors::mixed_operators(self.token.span, other, op)));
            }
            self.bump_operator();
            let right = self.binary(precedence(op) + 1, Some(op))?;
            left = self.node(ExprKind::Binary(op, left, right), start, self.height(left).max(self.height(right)))?;
            previous = Some(op);
        }
    }

    /// Takes one operator. A token is the longest that is valid where it stands (section 3.1), and in an expression
    /// `--` is not: `a--b` is `a - -b`, and `--a` is `-(-a)`. So only the first minus sign of it is taken.
    #[inline]
    fn bump_operator(&mut self) {
        if self.at(Kind::Decrement) {
            self.token.kind = Kind::Operator(Subtract);
            self.token.span.start += 1;
        } else {
            self.bump();
        }
    }

    fn height(&self, id: ExprId) -> u16 {
        self.heights[id.index()]
    }

    fn tallest(&self, list: List<ExprId>) -> u16 {
        self.tree[list].iter().map(|&id| self.height(id)).max().unwrap_or(0)
    }

    #[inline]
    fn node(&mut self, kind: ExprKind, start: u32, below: u16) -> Parsed<ExprId> {
        if usize::from(below) >= limits::EXPRESSION_HEIGHT.most {
            return Err(self.past_limit(limits::EXPRESSION_HEIGHT));
        }
        self.heights.push(below + 1);
        let span = self.since(start);
        Ok(self.tree.exprs.push(Expr { kind, span }))
    }

    /// Every cycle of the expression grammar passes through here.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting >= limits::EXPRESSION_NESTING.most {
            return Err(self.past_limit(limits::EXPRESSION_NESTING));
        }
        self.nesting += 1;
        let parsed = parse(self)?;
        self.nesting -= 1;
        Ok(parsed)
    }

    pub(super) fn unary(&mut self) -> Parsed<ExprId> {
        let start = self.token.span.start;
        let op = match self.token.kind {
            Kind::Operator(Subtract) | Kind::Decrement => UnaryOp::Negate,
            Kind::Operator(Multiply) => UnaryOp::Indirection,
            Kind::Operator(And) => UnaryOp::AddressOf,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::Complement,
            _ => {
                let primary = self.primary()?;
                return self.accessors(primary, start);
            }
        };
        self.bump_operator();
        let operand = self.nested(Self::unary)?;
        self.node(ExprKind::Unary(op, operand), start, self.height(operand))
    }

    #[inline]
    fn accessors(&mut self, mut base: ExprId, start: u32) -> Parsed<ExprId> {
        loop {
            base = if self.eat(Kind::Period) {
                let member =
                    if self.is_lenient { self.typed_member() } else { self.ident("a member or swizzle")?.name };
                self.node(ExprKind::Member(base, member), start, self.height(base))?
            } else if self.eat(Kind::OpenBracket) {
                let index = self.nested(Self::expression)?;
                self.expect(Kind::CloseBracket, "`]`")?;
                self.node(ExprKind::Index(base, index), start, self.height(base).max(self.height(index)))?
            } else {
                return Ok(base);
            };
        }
    }

    /// While a member is being typed, the word after its dot may be the start of the next line.
    #[cold]
    fn typed_member(&mut self) -> Name {
        let is_on_line = !self.lexer.spelling(Span::new(self.previous_end, self.token.span.start)).contains('\n');
        match self.token {
            Token { kind: Kind::Ident, name: Some(name), .. } if is_on_line => {
                self.bump();
                name
            }
            _ => self.lexer.intern(UNFINISHED),
        }
    }

    #[inline]
    fn primary(&mut self) -> Parsed<ExprId> {
        let Token { kind, span, .. } = self.token;
        let (ty, bits) = match kind {
            Kind::Ident => {
                let name = self.name_and_template()?;
                if !self.eat(Kind::OpenParen) {
                    return Ok(name);
                }
                let list = self.arguments(Kind::CloseParen)?;
                return self.node(ExprKind::Call(name, list), span.start, self.tallest(list).max(self.height(name)));
            }
            Kind::OpenParen => {
                self.bump();
                let inner = self.nested(Self::expression)?;
                self.expect(Kind::CloseParen, "`)`")?;
                return Ok(inner);
            }
            Kind::Keyword(Keyword::True) => (LiteralType::Bool, 1),
            Kind::Keyword(Keyword::False) => (LiteralType::Bool, 0),
            Kind::Int | Kind::Float => self.number()?,
            _ if let Some(name) = self.unfinished() => {
                return self.node(ExprKind::Ident(name, List::EMPTY), self.previous_end, 0);
            }
            _ => return Err(self.expected("an expression")),
        };
        self.bump();
        self.node(ExprKind::Literal(ty, [bits as u32, (bits >> 32) as u32]), span.start, 0)
    }

    fn number(&mut self) -> Parsed<(LiteralType, u64)> {
        let text = self.lexer.spelling(self.token.span);
        let read = if self.at(Kind::Int) { literal::integer(text) } else { literal::float(text) };
        read.map_err(|fault| self.report(errors::bad_literal(self.token.span, text, fault)))
    }

    /// A name and its template list, whatever it names.
    pub(super) fn type_specifier(&mut self) -> Parsed<ExprId> {
        self.name_and_template()
    }

    #[inline(always)]
    fn name_and_template(&mut self) -> Parsed<ExprId> {
        let ident = self.ident("a type")?;
        if !self.at(Kind::OpenTemplate) {
            return self.node(ExprKind::Ident(ident.name, List::EMPTY), ident.span.start, 0);
        }
        let list = self.template_list()?;
        self.node(ExprKind::Ident(ident.name, list), ident.span.start, self.tallest(list))
    }

    pub(super) fn template_list(&mut self) -> Parsed<List<ExprId>> {
        if !self.eat(Kind::OpenTemplate) {
            return Ok(List::EMPTY);
        }
        if self.at(Kind::CloseTemplate) {
            return Err(self.expected("a template argument"));
        }
        self.arguments(Kind::CloseTemplate)
    }

    /// Expressions separated by commas, and `close`.
    pub(super) fn arguments(&mut self, close: Kind) -> Parsed<List<ExprId>> {
        let mark = self.arguments.len();
        while !self.at(close) {
            let argument = self.nested(Self::expression)?;
            self.arguments.push(argument);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(close, if close == Kind::CloseParen { "`,` or `)`" } else { "`,` or `>`" })?;
        Ok(self.tree.arguments.add(self.arguments.drain(mark..)))
    }
}
