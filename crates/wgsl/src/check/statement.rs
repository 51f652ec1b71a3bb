//! Statements (section 9), other than those that hold more statements.

use super::*;
use crate::builtins::Properties;
use crate::syntax::{BinaryOp, BlockId, Statement, StatementId, StatementKind};

impl Checker<'_> {
    pub(super) fn block(&mut self, id: BlockId) -> Behavior {
        let block = &self.tree[id];
        self.filters(block.attributes);
        let mut behavior = Behavior::NEXT;
        for statement in block.statements.ids() {
            let next = self.statement(statement);
            if behavior.contains(Behavior::NEXT) {
                behavior = (behavior - Behavior::NEXT) | next;
            }
        }
        self.blocks[id] = behavior;
        behavior
    }

    pub(super) fn statement(&mut self, id: StatementId) -> Behavior {
        let &Statement { kind, attributes, span } = &self.tree[id];
        self.filters(attributes);
        let behavior = match kind {
            StatementKind::Block(block) => self.block(block),
            StatementKind::If { clauses, otherwise } => self.if_statement(clauses, otherwise),
            StatementKind::Switch { selector, body_attributes, cases } => {
                self.filters(body_attributes);
                self.switch_statement(span, selector, cases)
            }
            StatementKind::Loop(it) => self.loop_statement(span, &self.tree[it]),
            StatementKind::Return(value) => {
                let _ = self.return_statement(span, value);
                Behavior::RETURN
            }
            StatementKind::Break | StatementKind::BreakIf(_) | StatementKind::Continue => self.jump(id),
            _ => {
                let _ = self.simple_statement(kind, span);
                Behavior::NEXT
            }
        };
        self.statements[id] = behavior;
        behavior
    }

    #[inline(never)]
    fn simple_statement(&mut self, kind: StatementKind, span: Span) -> Checked<()> {
        match kind {
            StatementKind::Declare(local) => self.local(local),
            StatementKind::Assign { target, op, value } => self.assignment(span, target, op, value),
            StatementKind::Phony(value) => self.value(value).map(drop),
            StatementKind::Step { target, .. } => {
                let info = self.target(target)?;
                let what = "the operand of `++` or `--`";
                self.expect_type(info.ty.is_integer_scalar(), span, what, "i32 or u32", info.ty)?;
                self.note_read(info.root);
                Ok(())
            }
            StatementKind::Call(call) => self.call_statement(call),
            StatementKind::ConstAssert(condition) => self.const_assert(condition),
            _ => {
                let effects = &mut self.current().effects;
                effects.discards = true;
                effects.exclude(&[Stage::Vertex, Stage::Compute], span, Restricted::Discard);
                Ok(())
            }
        }
    }

    pub(super) fn current(&mut self) -> &mut function::Body {
        self.body.as_mut().expect("statements are only in functions")
    }

    /// The left-hand side of an assignment.
    fn target(&mut self, id: ExprId) -> Checked<Info> {
        let (info, span) = (self.operand(id)?, self.span(id));
        let Some((space, access)) = info.view else { return Err(self.not_assignable(id)) };
        require!(self, access != Access::Read, self.with_declaration(errors::read_only(span, space), id));
        self.expect_constructible(span, "the type of an assignment", info.ty)?;
        let mut part = id;
        while let (Detail::Swizzle(swizzle), ExprKind::Member(base, _)) = (self.info(part).detail, self.tree[part].kind)
        {
            let count = self.ty(part).rows();
            let written = swizzle.components(count).fold(0u32, |set, component| set | 1 << component);
            require!(self, written.count_ones() == count, errors::repeated_component(span));
            part = base;
        }
        self.note_write(info.root);
        Ok(info)
    }

    #[cold]
    fn not_assignable(&mut self, id: ExprId) -> Reported {
        let (span, name) = (self.span(id), self.tree.spelling(id));
        let what = if name.is_empty() { "a value".to_owned() } else { format!("`{name}`") };
        let help = match self.types.kind(self.ty(id)) {
            Kind::Pointer(..) => "write through a pointer with `*`",
            _ => "only what is declared with `var` can change",
        };
        self.report(self.with_declaration(errors::not_assignable(span, &what).help(help), id))
    }

    fn assignment(&mut self, span: Span, target: ExprId, op: Option<BinaryOp>, value: ExprId) -> Checked<()> {
        let (left, right) = (self.target(target), self.value(value));
        let (Info { ty, root, .. }, _) = (left?, right?);
        let Some(op) = op else { return self.coerce(value, ty, "the assigned value") };
        self.note_read(root);
        let result = self.operation(span, op, target, value)?.ty;
        if result == ty {
            Ok(())
        } else {
            Err(self.wrong_type(span, "the assigned value", &format!("`{}`", self.show(ty)), result))
        }
    }

    fn call_statement(&mut self, call: ExprId) -> Checked<()> {
        self.expression(call)?;
        let callee = self.tree.callee(call);
        let must_use = match (self.overload(call), self.callee(callee)) {
            (Some(overload), _) => !overload.is(Properties::DISCARDABLE),
            (_, Some(function)) => self.functions[function].must_use,
            _ => true,
        };
        require!(self, !must_use, errors::unused_result(self.span(call), self.tree.spelling(callee)));
        Ok(())
    }

    fn return_statement(&mut self, span: Span, value: Option<ExprId>) -> Checked<()> {
        let (result, in_continuing) = (self.current().result, self.current().jumps.in_continuing);
        require!(self, !in_continuing, errors::leaves_continuing(span, "return"));
        value.map(|value| self.value(value)).transpose()?;
        match (value, result) {
            (None, Type::VOID) | (_, Type::ERROR) => Ok(()),
            (Some(value), Type::VOID) => Err(self.report(errors::unexpected_return_value(self.span(value)))),
            (Some(value), _) => self.coerce(value, result, "the returned value"),
            (None, _) => Err(self.report(errors::missing_return_value(span, &self.show(result)))),
        }
    }
}
