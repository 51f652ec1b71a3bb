//! Statements.
//!
//! Each maps to one of the builder's structured constructs, which drops the code after a jump.

use shadewright_builder::Words;
use shadewright_source::List;
use shadewright_spirv::{Op, SelectionControl, Version};

use super::{Emitter, Slot};
use crate::program::{Clause, Loop, NodeId, NodeKind, StatementId, StatementKind, VariableId};
use crate::qualifiers::Flags;
use crate::syntax::Jump;

impl Emitter<'_> {
    /// A function's body, which has no scope of its own.
    pub(super) fn function_body(&mut self, body: StatementId) {
        match self.program.statements[body].kind {
            StatementKind::Block(statements) => self.statements(statements),
            _ => self.statement(body),
        }
    }

    fn statements(&mut self, statements: List<StatementId>) {
        self.program.statement_lists[statements].iter().for_each(|&statement| self.statement(statement));
    }

    fn statement(&mut self, id: StatementId) {
        let statement = &self.program.statements[id];
        if self.builder.has_failed() {
            return;
        }
        self.locate(statement.span);
        match statement.kind {
            StatementKind::Expression(node) => self.discard_value(node),
            StatementKind::Declare(variable, initializer) => self.declare(variable, initializer),
            StatementKind::Block(statements) => {
                let outer = self.enter_debug_scope(statement.span);
                self.statements(statements);
                outer.into_iter().for_each(|outer| _ = self.builder.set_debug_scope(Some(outer)));
            }
            StatementKind::If(arms, otherwise, control) => self.selection(&self.program.arms[arms], otherwise, control),
            StatementKind::Loop(statement) => self.iteration(statement),
            StatementKind::Switch(selector, clauses, control) => {
                self.switch(selector, &self.program.clauses[clauses], control)
            }
            StatementKind::Break => self.builder.break_(),
            StatementKind::Continue => self.builder.continue_(),
            StatementKind::Return(value) => {
                let value = value.map(|value| self.value(value));
                if self.function == self.entry_point {
                    self.leave_entry_point();
                }
                self.builder.return_(value);
            }
            StatementKind::Jump(jump) => self.jump(jump),
        }
    }

    /// Emits an expression for its effects. One that only names something is not read.
    pub(super) fn discard_value(&mut self, node: NodeId) {
        match self.program.nodes[node].kind {
            NodeKind::Variable(_) | NodeKind::Member(..) | NodeKind::Index(..) | NodeKind::Swizzle(..) => {
                _ = self.place(node)
            }
            NodeKind::String(_) | NodeKind::Function(_) => {}
            _ => _ = self.value(node),
        }
    }

    fn declare(&mut self, id: VariableId, initializer: Option<NodeId>) {
        let (variable, value) = (&self.program.variables[id], initializer.map(|node| self.value(node)));
        let is_fixed = variable.qualifiers.flags.contains(Flags::CONST) && !variable.qualifiers.precision.is_relaxed();
        if let Some(value) = value.filter(|_| is_fixed && self.can_be_value(variable)) {
            return self.slots[id] = Slot::Value(value);
        }
        let pointer = self.local(id);
        self.slots[id] = Slot::Pointer(pointer);
        self.describe_local(id, None);
        let value = value.or_else(|| self.starting_value(variable.ty));
        value.into_iter().for_each(|value| self.builder.effect(Op::Store, &[pointer, value]));
    }

    fn selection(&mut self, arms: &[(NodeId, StatementId)], otherwise: Option<StatementId>, control: SelectionControl) {
        let mut open = smallvec::SmallVec::<[_; 4]>::new();
        for (index, &(condition, body)) in arms.iter().enumerate() {
            self.locate(self.program.nodes[condition].span);
            let (condition, has_else) = (self.value(condition), index + 1 < arms.len() || otherwise.is_some());
            let mut selection =
                self.builder.begin_if(condition, has_else, if index == 0 { control } else { SelectionControl::NONE });
            self.statement(body);
            if has_else {
                self.builder.begin_else(&mut selection);
            }
            open.push(selection);
        }
        otherwise.into_iter().for_each(|otherwise| self.statement(otherwise));
        open.into_iter().rev().for_each(|selection| self.builder.end_if(selection));
    }

    fn iteration(&mut self, Loop { condition, step, body, tests_first, control, parameters }: Loop) {
        let parameters: Words = self.program.node_lists[parameters]
            .iter()
            .map(|&it| self.program.integer(it).unwrap_or(0) as u32)
            .collect();
        self.builder.begin_loop(control, &parameters);
        if let Some(condition) = condition.filter(|_| tests_first) {
            let condition = self.value(condition);
            self.builder.break_unless(condition);
        }
        self.statement(body);
        self.builder.begin_continuing();
        let last = step.or(condition.filter(|_| !tests_first));
        last.into_iter().for_each(|node| self.locate(self.program.nodes[node].span));
        step.into_iter().for_each(|step| self.discard_value(step));
        let leave_when = condition.filter(|_| !tests_first).map(|condition| (self.value(condition), false));
        self.builder.end_loop(leave_when);
    }

    fn switch(&mut self, selector: NodeId, clauses: &[Clause], control: SelectionControl) {
        let program = self.program;
        let labels = |(index, clause): (usize, &Clause)| {
            program.node_lists[clause.values].iter().filter_map(move |&it| Some((program.value(it)?[0], index)))
        };
        let cases: Vec<_> = clauses.iter().enumerate().flat_map(labels).collect();
        let selector = self.value(selector);
        let switch = self.builder.begin_switch(
            selector,
            clauses.len(),
            &cases,
            clauses.iter().position(|it| it.is_default),
            control,
        );
        for (index, clause) in clauses.iter().enumerate() {
            self.builder.begin_clause(&switch, index);
            self.statements(clause.body);
        }
        self.builder.end_switch(switch);
    }

    fn jump(&mut self, jump: Jump) {
        let op = match jump {
            Jump::Discard if self.builder.version() < Version::V1_6 => Op::Kill,
            Jump::Discard if !self.options.discard_is_terminate => {
                return self.builder.effect(Op::DemoteToHelperInvocation, &[]);
            }
            Jump::Demote => return self.builder.effect(Op::DemoteToHelperInvocation, &[]),
            Jump::Discard | Jump::TerminateInvocation => Op::TerminateInvocation,
            Jump::TerminateRay => Op::TerminateRayKHR,
            Jump::IgnoreIntersection => Op::IgnoreIntersectionKHR,
        };
        self.builder.terminate(op, &[]);
    }
}
