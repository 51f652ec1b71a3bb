//! Statements.

use smallvec::SmallVec;

use super::*;

impl Parser<'_> {
    fn block(&mut self) -> Parsed<BlockId> {
        let attributes = self.attributes()?;
        self.scoped(|parser| parser.braces(attributes, |_| Ok(())))
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let enclosing = self.open_scope();
        let result = parse(self);
        self.close_scope(enclosing);
        result
    }

    /// `{ statements }`, where `tail` may take something more before the closing brace.
    pub(super) fn braces(
        &mut self,
        attributes: List<Attribute>,
        tail: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<BlockId> {
        let start = self.token.span.start;
        if self.is_lenient && !self.at(Kind::OpenBrace) {
            let span = Span::new(self.previous_end, self.previous_end);
            return Ok(self.tree.blocks.push(Block { attributes, statements: List::EMPTY, span }));
        }
        self.expect(Kind::OpenBrace, "`{`")?;
        if self.braces >= limits::BRACE_DEPTH.most {
            return Err(self.past_limit(limits::BRACE_DEPTH));
        }
        self.braces += 1;
        let statements = self.statement_list();
        let tail = tail(self);
        self.braces -= 1;
        tail?;
        self.expect(Kind::CloseBrace, "a statement or `}`")?;
        let span = self.since(start);
        Ok(self.tree.blocks.push(Block { attributes, statements, span }))
    }

    fn statement_list(&mut self) -> List<Statement> {
        let mark = self.statements.len();
        loop {
            match self.token.kind {
                Kind::CloseBrace | Kind::End | Kind::Keyword(Keyword::Continuing | Keyword::Fn) => break,
                Kind::Semicolon => drop(self.bump()),
                _ => match self.statement() {
                    Ok(statement) => self.statements.push(statement),
                    Err(Reported) => self.recover(),
                },
            }
        }
        self.tree.statements.add(self.statements.drain(mark..))
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.token.span.start;
        let mut attributes = self.attributes()?;
        let kind = match self.token.kind {
            Kind::OpenBrace => {
                let own = std::mem::replace(&mut attributes, List::EMPTY);
                StatementKind::Block(self.scoped(|parser| parser.braces(own, |_| Ok(())))?)
            }
            Kind::Keyword(Keyword::If) => {
                let enclosing = self.branches;
                let parsed = self.if_statement();
                self.branches = enclosing;
                parsed?
            }
            Kind::Keyword(Keyword::Switch) => self.switch_statement()?,
            Kind::Keyword(Keyword::Loop) => self.scoped(Self::loop_statement)?,
            Kind::Keyword(Keyword::For) => self.scoped(Self::for_statement)?,
            Kind::Keyword(Keyword::While) => self.while_statement()?,
            _ if !attributes.is_empty() => return Err(self.expected("a statement with braces after attributes")),
            _ => self.terminated_statement()?,
        };
        Ok(Statement { kind, attributes, span: self.since(start) })
    }

    fn terminated_statement(&mut self) -> Parsed<StatementKind> {
        use Keyword::{Break, ConstAssert, Continue, Discard, If, Return};
        let kind = if let Kind::Keyword(keyword @ (Return | Break | Continue | Discard | ConstAssert)) = self.token.kind
        {
            self.bump();
            match keyword {
                Return => StatementKind::Return(self.at_expression().then(|| self.expression()).transpose()?),
                Break if self.eat_keyword(If) => StatementKind::BreakIf(self.expression()?),
                Break => StatementKind::Break,
                Continue => StatementKind::Continue,
                Discard => StatementKind::Discard,
                _ => StatementKind::ConstAssert(self.expression()?),
            }
        } else {
            self.simple_statement()?
        };
        self.expect(Kind::Semicolon, "`;`")?;
        Ok(kind)
    }

    /// What the header of a `for` can hold: a declaration, an assignment or a call.
    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        match self.token.kind {
            Kind::Keyword(Keyword::Var | Keyword::Let | Keyword::Const) => {
                let declaration = self.declaration()?;
                return Ok(StatementKind::Declare(self.declare(declaration)));
            }
            Kind::Underscore => {
                self.bump();
                self.expect(Kind::Assign, "`=`")?;
                return Ok(StatementKind::Phony(self.expression()?));
            }
            Kind::Ident | Kind::OpenParen | Kind::Operator(BinaryOp::Multiply | BinaryOp::And) => {}
            _ => return Err(self.expected("a statement")),
        }
        let starts_with_name = self.at(Kind::Ident);
        let target = self.unary()?;
        let op = match self.token.kind {
            Kind::Assign => None,
            Kind::CompoundAssign(op) => Some(op),
            Kind::Increment | Kind::Decrement => {
                let op = if self.bump().kind == Kind::Increment { BinaryOp::Add } else { BinaryOp::Subtract };
                return Ok(StatementKind::Step { target, op });
            }
            _ if starts_with_name && matches!(self.tree[target].kind, ExprKind::Call(..)) => {
                return Ok(StatementKind::Call(target));
            }
            _ if self.is_lenient => return Ok(StatementKind::Phony(target)),
            _ => return Err(self.expected("`=`, another assignment, or a call")),
        };
        self.bump();
        Ok(StatementKind::Assign { target, op, value: self.expression()? })
    }

    fn if_statement(&mut self) -> Parsed<StatementKind> {
        let (mut clauses, mut otherwise) = (SmallVec::<[Clause; 4]>::new(), None);
        while self.eat_keyword(Keyword::If) {
            clauses.push(Clause { condition: self.expression()?, body: self.block()? });
            if !self.eat_keyword(Keyword::Else) {
                break;
            }
            if !self.at(Kind::Keyword(Keyword::If)) {
                otherwise = Some(self.block()?);
                break;
            }
            self.branches += 1;
            if self.branches > limits::ELSE_IF_CHAIN.most {
                return Err(self.past_limit(limits::ELSE_IF_CHAIN));
            }
        }
        Ok(StatementKind::If { clauses: self.tree.clauses.add(clauses), otherwise })
    }

    fn switch_statement(&mut self) -> Parsed<StatementKind> {
        self.bump();
        let selector = self.expression()?;
        let body_attributes = self.attributes()?;
        self.expect(Kind::OpenBrace, "`{`")?;
        let mut cases = Vec::new();
        while !self.eat(Kind::CloseBrace) {
            match self.case() {
                Ok(case) => cases.push(case),
                Err(Reported) if self.at(Kind::End) => return Err(Reported),
                Err(Reported) => self.recover(),
            }
        }
        Ok(StatementKind::Switch { selector, body_attributes, cases: self.tree.cases.add(cases) })
    }

    fn case(&mut self) -> Parsed<Case> {
        let first = self.tree.selectors.next_id();
        let is_list = self.eat_keyword(Keyword::Case);
        if !is_list && !self.at(Kind::Keyword(Keyword::Default)) {
            return Err(self.expected("`case`, `default` or `}`"));
        }
        loop {
            let start = self.token.span.start;
            let value = if self.eat_keyword(Keyword::Default) { None } else { Some(self.expression()?) };
            self.tree.selectors.push(Selector { value, span: self.since(start) });
            if !is_list || !self.eat(Kind::Comma) || matches!(self.token.kind, Kind::Colon | Kind::OpenBrace | Kind::At)
            {
                break;
            }
        }
        self.eat(Kind::Colon);
        Ok(Case { selectors: self.tree.selectors.since(first), body: self.block()? })
    }

    fn loop_statement(&mut self) -> Parsed<StatementKind> {
        self.bump();
        let (first, mut continuing) = (self.tree.exprs.next_id(), None);
        let attributes = self.attributes()?;
        let body = self.braces(attributes, |parser| {
            if parser.eat_keyword(Keyword::Continuing) {
                continuing = Some(parser.block()?);
            }
            Ok(())
        })?;
        let exprs = self.tree.exprs.since(first);
        Ok(self.push_loop(Loop { initializer: None, condition: None, update: None, body, continuing, exprs }))
    }

    fn while_statement(&mut self) -> Parsed<StatementKind> {
        self.bump();
        let first = self.tree.exprs.next_id();
        let (condition, body) = (Some(self.expression()?), self.block()?);
        let exprs = self.tree.exprs.since(first);
        Ok(self.push_loop(Loop { initializer: None, condition, update: None, body, continuing: None, exprs }))
    }

    fn for_statement(&mut self) -> Parsed<StatementKind> {
        self.bump();
        let parsed = self.for_header();
        if parsed.is_err() {
            // The semicolons of the header do not end the statement.
            while !matches!(self.token.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::End) {
                self.bump();
            }
        }
        let (mut header, first) = parsed?;
        header.body = self.block()?;
        header.exprs = self.tree.exprs.since(first);
        Ok(self.push_loop(header))
    }

    fn for_header(&mut self) -> Parsed<(Loop, ExprId)> {
        self.expect(Kind::OpenParen, "`(`")?;
        let initializer = self.for_part(Kind::Semicolon, "`;`")?;
        let first = self.tree.exprs.next_id();
        let condition = if self.at(Kind::Semicolon) { None } else { Some(self.expression()?) };
        self.expect(Kind::Semicolon, "`;`")?;
        if matches!(self.token.kind, Kind::Keyword(_)) {
            return Err(self.expected("an assignment, a call or `)`"));
        }
        let update = self.for_part(Kind::CloseParen, "`)`")?;
        Ok((Loop { initializer, condition, update, body: BlockId::at(0), continuing: None, exprs: List::EMPTY }, first))
    }

    fn for_part(&mut self, end: Kind, wanted: &str) -> Parsed<Option<StatementId>> {
        if self.eat(end) || self.is_lenient && matches!(self.token.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::End)
        {
            return Ok(None);
        }
        let start = self.token.span.start;
        let statement = Statement { kind: self.simple_statement()?, attributes: List::EMPTY, span: self.since(start) };
        self.expect(end, wanted)?;
        Ok(Some(self.tree.statements.push(statement)))
    }

    fn push_loop(&mut self, parsed: Loop) -> StatementKind {
        StatementKind::Loop(self.tree.loops.push(parsed))
    }
}
