//! Control flow (section 9.4) and its behavior analysis (section 9.7).

use super::*;
use crate::syntax::{BlockId, Case, Clause, Loop, Statement, StatementId, StatementKind};

#[derive(Clone, Copy, Default, PartialEq)]
enum Target {
    #[default]
    None,
    Allowed,
    /// The jump would leave a `continuing` block.
    Barred,
}

/// Where jumps lead from the current statement.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    of_break: Target,
    of_continue: Target,
    pub in_continuing: bool,
    /// The only statement that may be a `break if`.
    last_of_continuing: Option<StatementId>,
    /// The first `continue` of the innermost loop.
    first_continue: Option<Span>,
}

impl Checker<'_> {
    pub(super) fn if_statement(&mut self, clauses: List<Clause>, otherwise: Option<BlockId>) -> Behavior {
        let mut behavior = Behavior::empty();
        for clause in &self.tree[clauses] {
            let _ = self.condition(clause.condition);
            behavior |= self.block(clause.body);
        }
        behavior | otherwise.map_or(Behavior::NEXT, |block| self.block(block))
    }

    pub(super) fn switch_statement(&mut self, span: Span, selector: ExprId, cases: List<Case>) -> Behavior {
        let _ = self.selectors(Span::new(span.start, self.span(selector).end), selector, &self.tree[cases]);
        let enclosing = std::mem::replace(&mut self.current().jumps.of_break, Target::Allowed);
        let behavior =
            self.tree[cases].iter().fold(Behavior::empty(), |behavior, case| behavior | self.block(case.body));
        self.current().jumps.of_break = enclosing;
        if behavior.contains(Behavior::BREAK) { (behavior - Behavior::BREAK) | Behavior::NEXT } else { behavior }
    }

    #[inline(never)]
    fn selectors(&mut self, span: Span, selector: ExprId, cases: &[Case]) -> Checked<()> {
        let tree = self.tree;
        let all = || cases.iter().flat_map(|case| &tree[case.selectors]);
        self.within(limits::CASE_SELECTORS, all().count(), span)?;
        let mut common = self.value(selector)?.ty;
        self.expect_integer(selector, "the selector of a `switch`", common)?;
        let mut given = 0;
        for value in all().filter_map(|it| it.value) {
            given |= self.early_value(value, Phase::Const, "a case selector")?.ty.family_bit();
        }
        if common == Type::ABSTRACT_INT {
            common = Type::first_of(given & family::INT32).unwrap_or(Type::I32);
        }
        self.convert(selector, common)?;
        let mut seen = FxHashMap::default();
        for it in all() {
            it.value.map(|value| self.coerce(value, common, "a case selector")).transpose()?;
            if let Some(earlier) = seen.insert(it.value.and_then(|value| self.integer(value)), it.span) {
                return Err(self.report(errors::repeated_case(it.span, earlier)));
            }
        }
        require!(self, seen.contains_key(&None), errors::no_default(span));
        Ok(())
    }

    pub(super) fn loop_statement(&mut self, span: Span, it: &Loop) -> Behavior {
        if let Some(initializer) = it.initializer {
            self.statement(initializer);
        }
        if let Some(condition) = it.condition {
            let _ = self.condition(condition);
        }
        if let Some(update) = it.update {
            self.statement(update);
        }
        let enclosing = self.current().jumps;
        self.current().jumps =
            Jumps { of_break: Target::Allowed, of_continue: Target::Allowed, first_continue: None, ..enclosing };
        let mut behavior = self.block(it.body);
        if let Some(continuing) = it.continuing {
            let rest = self.continuing(it, continuing);
            if behavior != Behavior::RETURN {
                behavior |= rest;
            }
        }
        self.current().jumps = enclosing;
        let ends = it.condition.is_some() || behavior.contains(Behavior::BREAK);
        let behavior = (behavior & Behavior::RETURN) | if ends { Behavior::NEXT } else { Behavior::empty() };
        if behavior.is_empty() {
            self.report(errors::endless_loop(Span::new(span.start, self.tree[it.body].span.start + 1)));
            return Behavior::RETURN;
        }
        behavior
    }

    fn continuing(&mut self, it: &Loop, id: BlockId) -> Behavior {
        let (block, first_continue) = (&self.tree[id], self.current().jumps.first_continue);
        self.current().jumps = Jumps {
            of_break: Target::Barred,
            of_continue: Target::Barred,
            in_continuing: true,
            last_of_continuing: block.statements.ids().last(),
            first_continue,
        };
        if let Some(jump) = first_continue {
            let uses = it.exprs.ids().filter(|&expr| self.span(expr).start > block.span.start);
            let mut declarations = uses.filter_map(|expr| match self.symbol(expr) {
                Symbol::Local(local) => Some((self.tree[local].declaration.ident, self.span(expr))),
                _ => None,
            });
            let bypassed = declarations.find(|(ident, _)| (jump.end..block.span.start).contains(&ident.span.start));
            drop(declarations);
            if let Some((ident, used)) = bypassed {
                self.report(errors::bypassed_declaration(jump, &self.tree[ident.name], ident.span, used));
            }
        }
        self.block(id)
    }

    #[inline(never)]
    pub(super) fn jump(&mut self, id: StatementId) -> Behavior {
        let (Statement { kind, span, .. }, jumps) = (self.tree[id], self.current().jumps);
        let (target, keyword, within, behavior) = match kind {
            StatementKind::BreakIf(condition) => {
                if jumps.last_of_continuing != Some(id) {
                    self.report(errors::misplaced_break_if(span));
                }
                let _ = self.condition(condition);
                return Behavior::BREAK | Behavior::NEXT;
            }
            StatementKind::Break => (jumps.of_break, "break", "a loop or a `switch`", Behavior::BREAK),
            _ => {
                self.current().jumps.first_continue.get_or_insert(span);
                (jumps.of_continue, "continue", "a loop", Behavior::CONTINUE)
            }
        };
        match target {
            Target::Allowed => {}
            Target::None => drop(self.report(errors::misplaced_jump(span, keyword, within))),
            Target::Barred => drop(self.report(errors::leaves_continuing(span, keyword))),
        }
        behavior
    }
}
