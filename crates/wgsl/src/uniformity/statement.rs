//! The rules for statements (section 15.2.6).

use super::*;
use crate::module::Root;
use crate::syntax::{BlockId, Case, Clause, DeclarationKind, Loop, Statement, StatementId, StatementKind};

impl Analysis<'_> {
    pub(super) fn block(&mut self, id: BlockId) -> Behavior {
        let enclosing = self.enter(self.tree[id].attributes);
        for statement in self.tree[id].statements.ids() {
            if !self.statement(statement).contains(Behavior::NEXT) {
                break;
            }
        }
        self.severities = enclosing;
        self.module.blocks[id]
    }

    fn statement(&mut self, id: StatementId) -> Behavior {
        let (&Statement { kind, attributes, span }, behavior) = (&self.tree[id], self.module.statements[id]);
        let (enclosing, before) = (self.enter(attributes), self.control);
        match kind {
            StatementKind::Block(block) => drop(self.block(block)),
            StatementKind::If { clauses, otherwise } => self.if_statement(&self.tree[clauses], otherwise),
            StatementKind::Switch { selector, body_attributes, cases } => {
                self.branch_on(selector);
                self.enter(body_attributes);
                self.switch_body(&self.tree[cases]);
            }
            StatementKind::Loop(it) => self.loop_statement(&self.tree[it]),
            _ => self.simple_statement(kind, span),
        }
        // Invocations meet again after a statement that they can only leave by its end.
        if behavior == Behavior::NEXT {
            self.control = before;
        }
        self.severities = enclosing;
        behavior
    }

    #[inline(never)]
    fn simple_statement(&mut self, kind: StatementKind, span: Span) {
        match kind {
            StatementKind::Declare(local) => self.declare(local),
            StatementKind::Assign { target, op, value } => self.assign(span, target, Some(value), op.is_some()),
            StatementKind::Step { target, .. } => self.assign(span, target, None, true),
            StatementKind::Phony(expr) | StatementKind::Call(expr) => drop(self.value(expr)),
            StatementKind::Return(value) => {
                if let Some(value) = value {
                    let value = self.value(value);
                    let value = self.graph.both(value, self.control);
                    self.result = self.graph.both(self.result, value);
                }
                self.leave_function();
            }
            StatementKind::Break => self.break_out(),
            StatementKind::BreakIf(condition) => {
                self.branch_on(condition);
                self.break_out();
            }
            StatementKind::Continue => self.continue_loop(),
            _ => {}
        }
    }

    fn break_out(&mut self) {
        self.variables.arrive(self.breaks.last_mut().expect("checked"), &mut self.graph);
    }

    fn continue_loop(&mut self) {
        self.variables.arrive(self.continues.last_mut().expect("checked"), &mut self.graph);
    }

    fn declare(&mut self, local: LocalId) {
        let declaration = &self.tree[local].declaration;
        let value = declaration.initializer.map_or(Node::UNIFORM, |initializer| self.value(initializer));
        if let DeclarationKind::Var { .. } = declaration.kind {
            let value = self.graph.both(value, self.control);
            self.variables.set(local, value);
        } else {
            let is_whole = declaration.initializer.is_some_and(|it| self.is_whole(it));
            self.bindings[local] = Binding { value, is_whole };
        }
    }

    fn assign(&mut self, span: Span, target: ExprId, value: Option<ExprId>, uses_old: bool) {
        let mut stored = self.address(target);
        let info = self.module.info(target);
        let variable = if let (Root::Local(local), Some((Space::Function, _))) = (info.root, info.view) {
            Some(local)
        } else {
            None
        };
        if let Some(variable) = variable.filter(|_| uses_old) {
            stored = self.graph.both(stored, self.variables.get(variable));
        }
        let value = value.map_or(Node::UNIFORM, |value| self.value(value));
        if let Some(variable) = variable {
            stored = self.graph.both(stored, value);
            self.store(variable, self.is_whole(target), stored, (span, "it flows through this assignment"));
        }
    }

    pub(super) fn store(&mut self, variable: LocalId, is_whole: bool, value: Node, (span, text): graph::Note) {
        let value = self.graph.both(value, self.control);
        let value = self.graph.noted(value, span, text);
        let kept = if is_whole { Node::UNIFORM } else { self.variables.get(variable) };
        let value = self.graph.both(value, kept);
        self.variables.set(variable, value);
    }

    /// Makes control flow depend on an expression, and returns its value.
    pub(super) fn branch_on(&mut self, condition: ExprId) -> Node {
        let value = self.value(condition);
        let noted = self.graph.noted(value, self.tree[condition].span, "control flow depends on it here");
        self.control = self.graph.both(self.control, noted);
        value
    }

    fn if_statement(&mut self, clauses: &[Clause], otherwise: Option<BlockId>) {
        let (mut join, mut after) = (Join::default(), Node::UNIFORM);
        // An `else if` is a statement of its own, so divergence in it ends with it if it can only be left by its end.
        let leaves = |block: BlockId| self.module.blocks[block] != Behavior::NEXT;
        let last_leaving = if otherwise.is_some_and(leaves) {
            Some(clauses.len())
        } else {
            clauses.iter().rposition(|it| leaves(it.body))
        };
        for (at, clause) in clauses.iter().enumerate() {
            self.branch_on(clause.condition);
            let (mark, control) = (self.variables.mark(), self.control);
            if self.block(clause.body).contains(Behavior::NEXT) {
                self.variables.arrive(&mut join, &mut self.graph);
            }
            if Some(at) <= last_leaving {
                after = self.graph.both(after, self.control);
            }
            self.variables.restore(mark);
            self.control = control;
        }
        if otherwise.is_none_or(|block| self.block(block).contains(Behavior::NEXT)) {
            self.variables.arrive(&mut join, &mut self.graph);
        }
        self.variables.resume(join);
        self.control = if last_leaving == Some(clauses.len()) { self.graph.both(after, self.control) } else { after };
    }

    fn switch_body(&mut self, cases: &[Case]) {
        let (control, mut after) = (self.control, Node::UNIFORM);
        self.breaks.push(Join::default());
        for case in cases {
            let mark = self.variables.mark();
            if self.block(case.body).contains(Behavior::NEXT) {
                self.break_out();
            }
            after = self.graph.both(after, std::mem::replace(&mut self.control, control));
            self.variables.restore(mark);
        }
        self.variables.resume(self.breaks.pop().expect("pushed above"));
        self.control = after;
    }

    fn loop_statement(&mut self, it: &Loop) {
        if let Some(initializer) = it.initializer {
            self.statement(initializer);
        }
        let (header, carried) = (self.graph.node(), self.carried_variables(it));
        self.graph.edge(header, std::mem::replace(&mut self.control, header));
        self.breaks.push(Join::default());
        self.continues.push(Join::default());
        if let Some(condition) = it.condition {
            self.branch_on(condition);
            self.break_out();
        }
        if self.block(it.body).contains(Behavior::NEXT) {
            self.continue_loop();
        }
        if self.variables.resume(self.continues.pop().expect("pushed above")) {
            if let Some(update) = it.update {
                self.statement(update);
            }
            if let Some(continuing) = it.continuing {
                let enclosing = self.enter(self.tree[it.body].attributes);
                self.block(continuing);
                self.severities = enclosing;
            }
            self.graph.edge(header, self.control);
            for (variable, at_start) in carried {
                self.graph.edge(at_start, self.variables.get(variable));
            }
        }
        self.variables.resume(self.breaks.pop().expect("pushed above"));
    }

    /// Gives each variable that a loop mentions a node for its value at the start of any iteration.
    #[inline(never)]
    fn carried_variables(&mut self, it: &Loop) -> Vec<(LocalId, Node)> {
        let mut carried = Vec::new();
        self.variables.start_pass();
        for info in &self.module.exprs.values()[it.exprs.range()] {
            if let Root::Local(variable) = info.root
                && self.tree[variable].visible_from.index() <= it.exprs.range().start
                && self.variables.is_first_sight(variable)
            {
                let node = self.graph.node();
                self.graph.edge(node, self.variables.get(variable));
                self.variables.set(variable, node);
                carried.push((variable, node));
            }
        }
        carried
    }
}
