//! Where control can get: code that it never reaches, and the end of a function that should have returned.

use shadewright_source::{Span, lints};

use super::Linter;
use crate::messages;
use crate::program::{Clause, FunctionId, Loop, StatementId, StatementKind};
use crate::syntax::Jump;
use crate::types::Type;

bitflags::bitflags! {
    /// How control can leave a statement, other than by leaving the function.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Exits: u8 {
        const NEXT = 1;
        const BREAK = 1 << 1;
        const CONTINUE = 1 << 2;
    }
}

impl Linter<'_> {
    pub(super) fn flow(&mut self, id: FunctionId, body: StatementId) {
        let function = &self.program.functions[id];
        let reaches_end = self.exits(body).contains(Exits::NEXT);
        // The checker has reported a function that has no `return` at all.
        let is_known = self.session.diagnostics.iter().any(|it| it.span() == Some(function.span));
        if reaches_end && function.result != Type::Void && !is_known {
            let (name, end) = (&self.session.names[function.name], self.program.statements[body].span.end);
            self.found.push(messages::may_not_return(function.span, name, Span::new(end - 1, end)));
        }
    }

    fn exits(&mut self, statement: StatementId) -> Exits {
        let program = self.program;
        match program.statements[statement].kind {
            StatementKind::Expression(_) | StatementKind::Declare(..) | StatementKind::Jump(Jump::Demote) => {
                Exits::NEXT
            }
            StatementKind::Return(_) | StatementKind::Jump(_) => Exits::empty(),
            StatementKind::Break => Exits::BREAK,
            StatementKind::Continue => Exits::CONTINUE,
            StatementKind::Block(list) => self.sequence(&program.statement_lists[list]),
            StatementKind::If(arms, otherwise, _) => {
                let last = otherwise.map_or(Exits::NEXT, |body| self.exits(body));
                program.arms[arms].iter().fold(last, |exits, &(_, body)| exits | self.exits(body))
            }
            StatementKind::Loop(it) => self.loop_exits(it),
            StatementKind::Switch(_, clauses, _) => self.switch_exits(&program.clauses[clauses]),
        }
    }

    fn loop_exits(&mut self, Loop { condition, body, tests_first, .. }: Loop) -> Exits {
        let exits = self.exits(body);
        let is_endless = condition.is_none_or(|condition| self.program.integer(condition) == Some(1));
        let is_tested = tests_first || exits.intersects(Exits::NEXT | Exits::CONTINUE);
        if exits.contains(Exits::BREAK) || is_tested && !is_endless { Exits::NEXT } else { Exits::empty() }
    }

    fn switch_exits(&mut self, clauses: &[Clause]) -> Exits {
        let (mut all, mut last) = (Exits::empty(), Exits::NEXT);
        for clause in clauses {
            last = self.sequence(&self.program.statement_lists[clause.body]);
            all |= last;
        }
        let has_default = clauses.iter().any(|clause| clause.is_default);
        let mut exits = all & Exits::CONTINUE;
        exits.set(Exits::NEXT, !has_default || last.contains(Exits::NEXT) || all.contains(Exits::BREAK));
        exits
    }

    fn sequence(&mut self, statements: &[StatementId]) -> Exits {
        let mut exits = Exits::NEXT;
        for (index, &statement) in statements.iter().enumerate() {
            exits = (exits - Exits::NEXT) | self.exits(statement);
            if !exits.contains(Exits::NEXT) {
                self.unreachable(statement, &statements[index + 1..]);
                break;
            }
        }
        exits
    }

    fn unreachable(&mut self, cause: StatementId, rest: &[StatementId]) {
        let statements = &self.program.statements;
        let (Some(&first), Some(&last)) = (rest.first(), rest.last()) else { return };
        let (cause, span) = (statements[cause], statements[first].span.to(statements[last].span));
        // A lone `break` or `return` there is a precaution, which some compilers even ask for.
        let is_precaution = match statements[first].kind {
            StatementKind::Break => rest.len() == 1,
            StatementKind::Return(_) => !matches!(cause.kind, StatementKind::Return(_)),
            _ => false,
        };
        let sources = &self.session.sources;
        let is_in_order =
            sources.file_at(cause.span.start) == sources.file_at(span.start) && cause.span.end <= span.start;
        let has_directive = || self.text(Span::new(cause.span.start, span.start)).contains('#');
        let is_macro = || self.session.macros.iter().any(|it| self.text(cause.span).starts_with(self.text(it.span)));
        if !is_precaution && is_in_order && !has_directive() && !is_macro() {
            self.found.push(lints::unreachable_code(span, cause.span));
        }
    }
}
