//! Statements.
//!
//! One that cannot be read is skipped and leaves a mark, so the rest of its function is still checked.

use shadewright_source::List;
use smallvec::SmallVec;

use super::*;

impl Parser<'_, '_> {
    /// A statement; [`StmtKind::Error`] if it cannot be read.
    pub(super) fn statement(&mut self) -> StmtId {
        let (start, position) = (self.token.span, self.position);
        let kind = self.nested(Self::statement_kind).unwrap_or_else(|Failed| {
            self.recover(position);
            StmtKind::Error
        });
        self.tree.stmts.push(Stmt { kind, position: position as u32, span: self.since(start) })
    }

    /// The body of a selection or a loop. Its braces are no level of nesting of their own.
    fn body(&mut self) -> StmtId {
        let spared = usize::from(self.at(Kind::OpenBrace));
        self.depth -= spared;
        let body = self.statement();
        self.depth += spared;
        body
    }

    fn statement_kind(&mut self) -> Parsed<StmtKind> {
        let kind = match (self.token.kind, self.keyword) {
            (Kind::OpenBrace, _) => return self.braces().map(StmtKind::Block),
            (Kind::OpenBracket, _) if self.peek(1).kind == Kind::OpenBracket => {
                return Ok(StmtKind::Attributed(self.attributes(List::EMPTY)?, self.statement()));
            }
            (Kind::Semicolon, _) => StmtKind::Empty,
            (_, Some(Keyword::If)) => return self.selection(),
            (_, Some(Keyword::For | Keyword::While)) => return self.iteration(),
            (_, Some(Keyword::Switch | Keyword::Case | Keyword::Default)) => return self.switch_or_label(),
            (
                _,
                Some(keyword @ (Keyword::Do | Keyword::Break | Keyword::Continue | Keyword::Return | Keyword::Jump(_))),
            ) => {
                self.advance();
                match keyword {
                    Keyword::Do => self.do_while()?,
                    Keyword::Break => StmtKind::Break,
                    Keyword::Continue => StmtKind::Continue,
                    Keyword::Jump(jump) => StmtKind::Jump(jump),
                    _ => StmtKind::Return(self.expression_before(Kind::Semicolon)?),
                }
            }
            (_, Some(Keyword::Else)) => return Err(self.expected("a statement")),
            _ if self.is_declaration() => return self.declaration(false).map(StmtKind::Decl),
            _ => StmtKind::Expr(self.expression()?),
        };
        self.end_statement()?;
        Ok(kind)
    }

    fn braces(&mut self) -> Parsed<List<StmtId>> {
        self.expect(Kind::OpenBrace)?;
        let start = self.open_stmts.len();
        while !self.at(Kind::CloseBrace) && !self.is_done() {
            let statement = self.statement();
            self.open_stmts.push(statement);
        }
        let statements = self.tree.stmt_lists.add(self.open_stmts.drain(start..));
        // At the end of the input the statements are kept, so that they are checked.
        let _ = self.expect(Kind::CloseBrace);
        Ok(statements)
    }

    fn expression_before(&mut self, end: Kind) -> Parsed<Option<ExprId>> {
        if self.at(end) { Ok(None) } else { self.expression().map(Some) }
    }

    fn parenthesized(&mut self) -> Parsed<ExprId> {
        self.expect(Kind::OpenParen)?;
        let inner = self.expression()?;
        self.expect(Kind::CloseParen).map(|()| inner)
    }

    fn selection(&mut self) -> Parsed<StmtKind> {
        let (mut arms, mut otherwise) = (SmallVec::<[Arm; 4]>::new(), None);
        while self.eat_keyword(Keyword::If) {
            arms.push(Arm { condition: self.parenthesized()?, body: self.body() });
            if !self.eat_keyword(Keyword::Else) {
                break;
            }
            if self.keyword != Some(Keyword::If) {
                otherwise = Some(self.body());
                break;
            }
        }
        Ok(StmtKind::If(self.tree.arms.add(arms), otherwise))
    }

    fn iteration(&mut self) -> Parsed<StmtKind> {
        let is_for = self.keyword == Some(Keyword::For);
        self.advance();
        self.expect(Kind::OpenParen)?;
        let init = is_for.then(|| self.statement());
        let is_simple =
            |kind| matches!(kind, StmtKind::Empty | StmtKind::Expr(_) | StmtKind::Decl(_) | StmtKind::Error);
        if let Some(init) = init.map(|init| self.tree.stmts[init]).filter(|init| !is_simple(init.kind)) {
            self.session.report(messages::bad_loop_initializer(init.span));
        }
        let condition = if is_for && self.at(Kind::Semicolon) { None } else { Some(self.condition()?) };
        let step = if is_for {
            self.expect(Kind::Semicolon).and_then(|()| self.expression_before(Kind::CloseParen))?
        } else {
            None
        };
        self.expect(Kind::CloseParen)?;
        Ok(StmtKind::Loop { init, condition, step, body: self.body() })
    }

    fn condition(&mut self) -> Parsed<StmtId> {
        let (start, position) = (self.token.span, self.position as u32);
        let kind = if self.is_declaration() {
            StmtKind::Decl(self.condition_declaration()?)
        } else {
            StmtKind::Expr(self.expression()?)
        };
        Ok(self.tree.stmts.push(Stmt { kind, position, span: self.since(start) }))
    }

    fn do_while(&mut self) -> Parsed<StmtKind> {
        let body = self.body();
        if !self.eat_keyword(Keyword::While) {
            return Err(self.expected("`while`"));
        }
        Ok(StmtKind::DoWhile(body, self.parenthesized()?))
    }

    fn switch_or_label(&mut self) -> Parsed<StmtKind> {
        let keyword = self.keyword;
        self.advance();
        if keyword == Some(Keyword::Switch) {
            return Ok(StmtKind::Switch(self.parenthesized()?, self.braces()?));
        }
        let value = if keyword == Some(Keyword::Case) { Some(self.expression()?) } else { None };
        self.expect(Kind::Colon).map(|()| StmtKind::Case(value))
    }
}
