//! Statements.

use shadewright_spirv::{Capability, LoopControl, SelectionControl};
use smallvec::SmallVec;

use super::*;
use crate::builtins::operator;
use crate::syntax::{BinaryOp, BlockId, Case, Clause, DeclarationKind, Loop, Statement, StatementKind};

impl Emitter<'_> {
    /// A final `break if` is left to the loop.
    pub(super) fn block(&mut self, id: BlockId) {
        for statement in &self.tree[self.tree[id].statements] {
            if !self.b.is_reachable() {
                return;
            }
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        self.locate(statement.span);
        match statement.kind {
            StatementKind::Block(block) => self.block(block),
            StatementKind::If { clauses, otherwise } => self.if_statement(&self.tree[clauses], otherwise),
            StatementKind::Switch { selector, cases, .. } => self.switch_statement(selector, &self.tree[cases]),
            StatementKind::Loop(it) => self.loop_statement(&self.tree[it]),
            kind => self.simple_statement(kind),
        }
    }

    #[inline(never)]
    fn simple_statement(&mut self, kind: StatementKind) {
        match kind {
            StatementKind::Declare(local) => self.declare(local),
            StatementKind::Assign { target, op, value } => self.assignment(target, op, Some(value)),
            StatementKind::Step { target, op } => self.assignment(target, Some(op), None),
            StatementKind::Phony(expr) if self.module.info(expr).phase != Phase::Runtime => {}
            StatementKind::Phony(expr) => drop(self.view(expr)),
            StatementKind::Call(call) => drop(self.value(call)),
            StatementKind::Return(value) => {
                let value = value.map(|value| self.value(value));
                if self.outputs.is_some() { self.leave_entry_point(value) } else { self.b.return_(value) }
            }
            StatementKind::Break => self.b.break_(),
            StatementKind::Continue => self.b.continue_(),
            StatementKind::Discard => self.discard(),
            _ => {}
        }
    }

    fn declare(&mut self, local: LocalId) {
        let (declaration, ty) = (&self.tree[local].declaration, self.module.local_type(local));
        match (declaration.kind, declaration.initializer) {
            (DeclarationKind::Var { .. }, initializer) => {
                let value = match initializer {
                    Some(initializer) => self.value(initializer),
                    None => self.constant(Constant::ZERO, ty),
                };
                self.bind_memory(local, value);
            }
            (DeclarationKind::Let, Some(initializer)) if self.types.is_view(ty) => {
                let view = self.view_as(initializer, ty);
                self.bind_view(local, view);
            }
            (DeclarationKind::Let, Some(initializer)) if self.options.for_back_end => {
                self.bind_named_let(local, initializer);
            }
            (DeclarationKind::Let, Some(initializer)) => {
                let value = self.value(initializer);
                let is_new =
                    !matches!(self.tree[initializer].kind, ExprKind::Ident(..)) && self.b.opcode(value) == Op::Nop;
                self.bind_value(local, value, is_new);
            }
            _ => {}
        }
    }

    /// Gives a `let` or a parameter its value. `is_new` says that the value has no name yet.
    pub(super) fn bind_value(&mut self, local: LocalId, value: Id, is_new: bool) {
        if self.module.locals[local].is_indexed && !self.b.is_any_constant(value) {
            return self.bind_memory(local, value);
        }
        if is_new {
            // Without the capability, spirv-val lets a 16-bit value be stored or converted, but not named.
            if self.types.holds(self.module.local_type(local), Contents::F16) {
                self.b.require(Capability::Float16);
            }
            self.b.name(value, &self.tree[self.tree[local].declaration.ident.name]);
        }
        self.locals[local] = Slot::Value(value);
    }

    fn bind_memory(&mut self, local: LocalId, value: Id) {
        let variable = self.b.local_variable(self.b.type_of(value), None);
        self.b.name(variable, &self.tree[self.tree[local].declaration.ident.name]);
        self.b.effect(Op::Store, &[variable, value]);
        self.locals[local] = Slot::Memory(variable);
    }

    /// Without a `value`, this is an increment or a decrement.
    fn assignment(&mut self, target: ExprId, op: Option<BinaryOp>, value: Option<ExprId>) {
        let (view, ty) = (self.view(target), self.module.ty(target));
        let old = if op.is_some() { self.load(&view, ty) } else { 0 };
        let operand = match value {
            Some(value) => self.value(value),
            None => self.filled(ty, 1),
        };
        let new = match (op, value) {
            (Some(op), Some(value)) => self.binary(op, [old, operand], [target, value], ty),
            (Some(op), None) => self.op(operator::binary(op, ty, ty), ty, &[old, operand]),
            (None, _) => operand,
        };
        self.assign(&view, ty, new);
    }

    fn if_statement(&mut self, clauses: &[Clause], otherwise: Option<BlockId>) {
        let mut open = SmallVec::<[_; 2]>::new();
        for (at, clause) in clauses.iter().enumerate() {
            self.locate(self.tree[clause.condition].span);
            let (condition, has_else) = (self.value(clause.condition), at + 1 < clauses.len() || otherwise.is_some());
            let mut selection = self.b.begin_if(condition, has_else, SelectionControl::NONE);
            self.block(clause.body);
            if has_else {
                self.b.begin_else(&mut selection);
            }
            open.push(selection);
        }
        if let Some(block) = otherwise {
            self.block(block);
        }
        open.into_iter().rev().for_each(|selection| self.b.end_if(selection));
    }

    fn switch_statement(&mut self, selector: ExprId, cases: &[Case]) {
        let (mut values, mut default) = (Vec::new(), None);
        for (clause, case) in cases.iter().enumerate() {
            for it in &self.tree[case.selectors] {
                match it.value.and_then(|value| self.module.components(value)) {
                    Some(bits) => values.push((bits[0], clause)),
                    None => default = Some(clause),
                }
            }
        }
        let selector = self.value(selector);
        let switch = self.b.begin_switch(selector, cases.len(), &values, default, SelectionControl::NONE);
        for (clause, case) in cases.iter().enumerate() {
            self.b.begin_clause(&switch, clause);
            self.block(case.body);
            self.b.break_();
        }
        self.b.end_switch(switch);
    }

    fn loop_statement(&mut self, it: &Loop) {
        if let Some(initializer) = it.initializer {
            self.statement(&self.tree[initializer]);
        }
        let counted = self.counted_loop(it);
        let repeats = self.module.blocks[it.body].intersects(Behavior::NEXT | Behavior::CONTINUE);
        if counted.is_none() && repeats && self.options.robustness {
            self.begin_bounded_loop();
        } else {
            self.b.begin_loop(LoopControl::NONE, &[]);
        }
        if let Some(condition) = it.condition {
            let condition = self.value(condition);
            self.b.break_unless(condition);
        }
        let known = counted.and_then(|counted| Some((counted.counter, counted.greatest?)));
        self.bounds.extend(known.map(|(counter, greatest)| (counter, [greatest; 3])));
        self.block(it.body);
        if let Some((counter, _)) = known {
            self.bounds.remove(&counter);
        }
        self.b.begin_continuing();
        let exit = if self.b.is_reachable() { self.continuing(it) } else { None };
        self.b.end_loop(exit.map(|condition| (condition, true)));
    }

    /// Returns the condition of a `break if`.
    fn continuing(&mut self, it: &Loop) -> Option<Id> {
        if let Some(update) = it.update {
            self.statement(&self.tree[update]);
        }
        let continuing = it.continuing?;
        self.block(continuing);
        match self.tree[self.tree[continuing].statements].last()?.kind {
            StatementKind::BreakIf(condition) => Some(self.value(condition)),
            _ => None,
        }
    }

    /// Starts a loop that ends after 2^64 iterations at the latest. A driver may assume that every loop ends, and
    /// from one that does not it could prove the bounds checks needless.
    #[inline(never)]
    fn begin_bounded_loop(&mut self) {
        let (pair, conditions) = (Type::U32.vector(2), Type::BOOL.vector(2));
        let (zero, one, full) = (self.filled(pair, 0), self.filled(pair, 1), self.filled(pair, u32::MAX.into()));
        let remaining = self.b.local_variable(self.b.type_of(full), None);
        self.name_for_back_end(remaining, "iterations_left");
        self.b.effect(Op::Store, &[remaining, full]);
        self.b.begin_loop(LoopControl::NONE, &[]);
        let count = self.op(Op::Load, pair, &[remaining]);
        let (is_left, no) = (self.op(Op::INotEqual, conditions, &[count, zero]), self.filled(conditions, 0));
        // The low half always counts down, and the high half when the low one is spent.
        let rests = self.op(Op::VectorShuffle, conditions, &[no, is_left, 0, 2]);
        let step = self.op(Op::Select, pair, &[rests, zero, one]);
        let next = self.op(Op::ISub, pair, &[count, step]);
        self.b.effect(Op::Store, &[remaining, next]);
        let goes_on = self.op(Op::Any, Type::BOOL, &[is_left]);
        self.b.break_unless(goes_on);
    }
}
