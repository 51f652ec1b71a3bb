//! Statements.
//!
//! Each is appended to the open block. A `for` becomes a block of its declarations and a loop, and a `switch` a list of
//! clauses.

use rustc_hash::FxHashSet;
use shadewright_source::{List, Span};
use shadewright_spirv::{LoopControl, SelectionControl};
use smallvec::SmallVec;

use super::Checker;
use crate::messages;
use crate::program::{Clause, Loop, NodeId, NodeKind, Statement, StatementId, StatementKind, Usage};
use crate::syntax::{Argument, Arm, ExprId, StmtId, StmtKind};
use crate::tables::{Feature, Resource};
use crate::types::Type;

/// In the order of their bits, which is the order of their parameters.
const LOOP_ATTRIBUTES: [(&str, LoopControl); 11] = [
    ("unroll", LoopControl::Unroll),
    ("dont_unroll", LoopControl::DontUnroll),
    ("loop", LoopControl::DontUnroll),
    ("dependency_infinite", LoopControl::DependencyInfinite),
    ("dependency_length", LoopControl::DependencyLength),
    ("min_iterations", LoopControl::MinIterations),
    ("max_iterations", LoopControl::MaxIterations),
    ("iteration_multiple", LoopControl::IterationMultiple),
    ("peel_count", LoopControl::PeelCount),
    ("partial_count", LoopControl::PartialCount),
    ("multiple_wait_queuesQCOM", LoopControl::MultipleWaitQueuesQCOM),
];

/// What SPIR-V does not allow beside `DontUnroll`.
const UNROLLING: [LoopControl; 3] = [LoopControl::Unroll, LoopControl::PeelCount, LoopControl::PartialCount];

impl Checker<'_, '_> {
    #[inline]
    pub(super) fn push_statement(&mut self, kind: StatementKind, span: Span) {
        self.open_statements.push(self.program.statements.push(Statement { kind, span }));
    }

    /// Makes one statement of `open_statements` from `start` on.
    fn close_block(&mut self, start: usize, span: Span) -> StatementId {
        let list = self.program.statement_lists.add(self.open_statements.drain(start..));
        self.program.statements.push(Statement { kind: StatementKind::Block(list), span })
    }

    pub(super) fn unscoped_block(&mut self, statements: List<StmtId>, span: Span) -> StatementId {
        let (start, outer) = (self.open_statements.len(), std::mem::take(&mut self.function.is_directly_in_switch));
        self.tree.stmt_lists[statements].iter().for_each(|&statement| self.statement(statement, &[]));
        self.function.is_directly_in_switch = outer;
        self.close_block(start, span)
    }

    /// A statement in a scope of its own.
    pub(super) fn scoped(&mut self, id: StmtId) -> StatementId {
        let mark = self.scopes.enter();
        let statement = self.unscoped(id);
        self.scopes.leave(mark);
        statement
    }

    fn unscoped(&mut self, id: StmtId) -> StatementId {
        let stmt = &self.tree.stmts[id];
        if let StmtKind::Block(statements) = stmt.kind {
            return self.unscoped_block(statements, stmt.span);
        }
        let start = self.open_statements.len();
        self.statement(id, &[]);
        self.close_block(start, stmt.span)
    }

    fn statement(&mut self, id: StmtId, attributes: &[Argument]) {
        let stmt = &self.tree.stmts[id];
        let span = stmt.span;
        if self.session.is_aborted {
            return;
        }
        self.pass_directives(stmt.position);
        let kind = match stmt.kind {
            StmtKind::Expr(expr) => StatementKind::Expression(self.expression(expr)),
            StmtKind::Decl(decl) => return self.declaration(decl),
            StmtKind::Block(_) => {
                let block = self.scoped(id);
                return self.open_statements.push(block);
            }
            StmtKind::Attributed(attributes, inner) => return self.statement(inner, &self.tree.arguments[attributes]),
            StmtKind::Error => return self.function.may_return_value = true,
            StmtKind::Empty => return,
            StmtKind::Case(_) => return self.report(messages::label_outside_switch(span)),
            StmtKind::Break => {
                self.forbid(self.function.loops + self.function.switches == 0, span, messages::stray_break);
                StatementKind::Break
            }
            StmtKind::Continue => {
                self.forbid(self.function.loops == 0, span, messages::stray_continue);
                StatementKind::Continue
            }
            StmtKind::Return(value) => self.return_statement(value, span),
            StmtKind::Jump(jump) => StatementKind::Jump(jump),
            StmtKind::If(..) | StmtKind::Loop { .. } | StmtKind::DoWhile(..) | StmtKind::Switch(..) => {
                self.function.depth += 1;
                let (mark, outer) = (self.scopes.enter(), std::mem::take(&mut self.function.is_directly_in_switch));
                let kind = self.construct(stmt.kind, attributes, span);
                self.scopes.leave(mark);
                (self.function.depth, self.function.is_directly_in_switch) = (self.function.depth - 1, outer);
                kind
            }
        };
        self.push_statement(kind, span);
    }

    fn construct(&mut self, kind: StmtKind, attributes: &[Argument], span: Span) -> StatementKind {
        match kind {
            StmtKind::If(arms, otherwise) => {
                let arms = &self.tree.arms[arms];
                let arm = |&Arm { condition, body }: &Arm| (self.condition(condition), self.scoped(body));
                let arms: SmallVec<[_; 4]> = arms.iter().map(arm).collect();
                StatementKind::If(
                    self.program.arms.add(arms),
                    otherwise.map(|it| self.scoped(it)),
                    self.selection_control(attributes),
                )
            }
            StmtKind::Switch(selector, statements) => self.switch(selector, statements, attributes, span),
            _ => {
                self.function.loops += 1;
                let kind = self.loop_statement(kind, attributes, span);
                self.function.loops -= 1;
                kind
            }
        }
    }

    fn loop_statement(&mut self, kind: StmtKind, attributes: &[Argument], span: Span) -> StatementKind {
        let (control, parameters) = self.loop_control(attributes);
        let StmtKind::Loop { init, condition, step, body } = kind else {
            let StmtKind::DoWhile(body, condition) = kind else { return StatementKind::Break };
            self.forbid_without(Resource::doWhileLoops, span, "there is no `do` loop");
            let (body, condition) = (self.scoped(body), Some(self.condition(condition)));
            return StatementKind::Loop(Loop { condition, step: None, body, tests_first: false, control, parameters });
        };
        let start = self.open_statements.len();
        init.into_iter().for_each(|init| self.statement(init, &[]));
        let (condition, step) = (condition.map(|it| self.loop_condition(it)), step.map(|step| self.expression(step)));
        let index = init.and_then(|_| self.enter_limited_loop(start, [condition, step], span));
        if init.is_none() {
            self.forbid_without(Resource::whileLoops, span, "there is no `while` loop");
        }
        // A loop's body shares the scope of its header, except in ESSL 100.
        let body = if self.dialect.version == 100 { self.scoped(body) } else { self.unscoped(body) };
        index.into_iter().for_each(|index| self.leave_limited_loop(index, span));
        self.push_statement(
            StatementKind::Loop(Loop { condition, step, body, tests_first: true, control, parameters }),
            span,
        );
        StatementKind::Block(self.program.statement_lists.add(self.open_statements.drain(start..)))
    }

    /// A condition that declares a variable assigns it on every round.
    fn loop_condition(&mut self, id: StmtId) -> NodeId {
        let (stmt, start) = (self.tree.stmts[id], self.open_statements.len());
        if let StmtKind::Expr(expr) = stmt.kind {
            return self.condition(expr);
        }
        self.statement(id, &[]);
        let declared =
            self.open_statements.get(start).map(|&declaration| &mut self.program.statements[declaration].kind);
        let Some(StatementKind::Declare(variable, value)) = declared else {
            let constant = self.program.variables.values().last().and_then(|variable| variable.initializer);
            return self.as_condition(constant.unwrap_or(NodeId::ERROR), stmt.span);
        };
        let (variable, value) = (*variable, value.take().unwrap_or(NodeId::ERROR));
        self.program.variables[variable].usage |= Usage::WRITTEN;
        let target = self.node(NodeKind::Variable(variable), self.ty(value), stmt.span);
        let assignment = self.node(NodeKind::Assign(target, value), self.ty(value), stmt.span);
        self.as_condition(assignment, stmt.span)
    }

    fn loop_control(&mut self, attributes: &[Argument]) -> (LoopControl, List<NodeId>) {
        let (mut control, mut parameters) = (LoopControl::NONE, Vec::new());
        for attribute in attributes {
            let name = attribute.name.map_or("", |name| self.text(name));
            let Some(&(_, bit)) = LOOP_ATTRIBUTES.iter().find(|known| known.0.eq_ignore_ascii_case(name)) else {
                self.session.report(messages::not_a_loop_attribute(attribute.span));
                continue;
            };
            // A hint that the target cannot hold is dropped.
            let Some(row) = bit.row().filter(|row| {
                row.first_version().is_none_or(|first| first <= self.session.options.spirv_version)
                    && !control.contains(bit)
            }) else {
                continue;
            };
            if !row.operands().is_empty() {
                let value = attribute
                    .value
                    .map(|value| self.value(value))
                    .unwrap_or_else(|| self.constant(Type::UINT, &[0], attribute.span));
                let least = i64::from(matches!(bit, LoopControl::DependencyLength | LoopControl::IterationMultiple));
                if self.program.integer(value).is_none_or(|count| count < least) && value != NodeId::ERROR {
                    self.report(messages::attribute_needs_count(attribute.span, least));
                }
                parameters.push((bit, value));
            } else if attribute.value.is_some() {
                self.session.report(messages::attribute_takes_no_value(attribute.span));
            }
            control |= bit;
        }
        for bit in
            UNROLLING.into_iter().filter(|&bit| control.contains(bit | LoopControl::DontUnroll)).collect::<Vec<_>>()
        {
            self.session.tolerate(messages::unrolling_overruled(attributes[0].span));
            control.0 &= !bit.0;
            parameters.retain(|&(owner, _)| owner != bit);
        }
        shadewright_source::sort_by_number(&mut parameters, |&(bit, _)| bit.0.into());
        (control, self.program.node_lists.add(parameters.into_iter().map(|(_, value)| value)))
    }

    fn selection_control(&mut self, attributes: &[Argument]) -> SelectionControl {
        attributes.iter().fold(SelectionControl::NONE, |control, attribute| {
            match attribute.name.map_or("", |name| self.text(name)) {
                "flatten" => SelectionControl::Flatten,
                "dont_flatten" | "branch" => SelectionControl::DontFlatten,
                _ => {
                    self.session.report(messages::not_a_selection_attribute(attribute.span));
                    control
                }
            }
        })
    }

    fn switch(
        &mut self,
        selector: ExprId,
        statements: List<StmtId>,
        attributes: &[Argument],
        span: Span,
    ) -> StatementKind {
        let (selector, header) =
            (self.unchecked_value(selector), Span::new(span.start, span.start + "switch".len() as u32));
        self.require(Feature::Switch, header);
        let is_wrong = self.forbid(
            !self.ty(selector).is_integer_scalar() && selector != NodeId::ERROR,
            header,
            messages::selector_not_integer,
        );
        let ty = if is_wrong { Type::Error } else { self.ty(selector) };
        let (mut clauses, mut seen) = (Vec::new(), FxHashSet::default());
        let is_label = |id: &StmtId| matches!(self.tree.stmts[*id].kind, StmtKind::Case(_));
        let (mut runs, statements) = (
            self.tree.stmt_lists[statements].chunk_by(|a, b| is_label(a) || !is_label(b)).collect::<Vec<_>>(),
            &self.tree.stmt_lists[statements],
        );
        (self.function.switches, self.function.is_directly_in_switch) = (self.function.switches + 1, true);
        for run in runs.drain(..) {
            let (start, mut values, mut is_default) = (self.open_statements.len(), Vec::new(), false);
            self.forbid(
                !matches!(self.tree.stmts[run[0]].kind, StmtKind::Case(_) | StmtKind::Error),
                self.tree.stmts[run[0]].span,
                messages::switch_starts_without_label,
            );
            for &id in run {
                let stmt = self.tree.stmts[id];
                let StmtKind::Case(value) = stmt.kind else {
                    self.statement(id, &[]);
                    continue;
                };
                let value = value.map(|value| self.case_value(value, ty));
                let is_repeated =
                    value != Some(NodeId::ERROR) && !seen.insert(value.map(|value| self.program.integer(value)));
                self.forbid(is_repeated, stmt.span, messages::repeated_label);
                is_default |= value.is_none();
                values.extend(value);
            }
            let body = self.program.statement_lists.add(self.open_statements.drain(start..));
            clauses.push(Clause { values: self.program.node_lists.add(values), is_default, body });
        }
        self.function.switches -= 1;
        if statements.last().is_some_and(|last| matches!(self.tree.stmts[*last].kind, StmtKind::Case(_))) {
            // Some versions dropped this rule, and later ones brought it back.
            let error = messages::last_label_is_empty(header);
            match self.dialect.version {
                310 | 440 | 450 => self.report(messages::error_if(false, error)),
                _ => self.session.pedantic(error),
            }
        }
        StatementKind::Switch(selector, self.program.clauses.add(clauses), self.selection_control(attributes))
    }

    fn case_value(&mut self, expr: ExprId, selector: Type) -> NodeId {
        let value = self.value(expr);
        let is_integer = self.ty(value).is_integer_scalar() && self.program.nodes[value].is_constant();
        self.forbid(!is_integer && value != NodeId::ERROR, self.tree.exprs[expr].span, messages::label_not_constant);
        if is_integer { self.convert(value, selector) } else { NodeId::ERROR }
    }

    fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> StatementKind {
        let result = self.function.id.map_or(Type::Error, |id| self.program.functions[id].result);
        let (value, keyword) =
            (value.map(|value| self.unchecked_value(value)), Span::new(span.start, span.start + "return".len() as u32));
        (self.function.has_returned, self.function.may_return_value) = (true, true);

        if !matches!(result, Type::Numeric(_)) {
            self.require_arithmetic(result, keyword);
        }
        self.forbid_any(
            keyword,
            &[
                (result == Type::Void && value.is_some(), messages::value_returned_from_void),
                (!matches!(result, Type::Void | Type::Error) && value.is_none(), messages::return_without_value),
            ],
        );
        let value = value.filter(|_| result != Type::Void).map(|value| self.convert_or_report(value, result, keyword));
        if let Some((value, id)) = value.zip(self.function.id) {
            self.consume_at(value, self.program.functions[id].qualifiers.precision);
        }
        StatementKind::Return(value)
    }
}
