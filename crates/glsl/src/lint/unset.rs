//! Reads of a variable that nothing can have set yet.
//!
//! Only what is certain is reported: a variable that is set on some path to the read, or in some part, counts as set.

use rustc_hash::FxHashSet;

use super::{Effect, Linter};
use crate::messages;
use crate::program::{FunctionId, NodeId, StatementId, StatementKind, VariableId};
use crate::qualifiers::Storage;
use crate::types::Contents;

/// The variables that are certainly unset at one point of a function.
#[derive(Default)]
struct Unset {
    variables: FxHashSet<VariableId>,
    /// What the enclosing loops set somewhere. Code that only some rounds run may come after that.
    set_in_loops: Vec<VariableId>,
}

impl Linter<'_> {
    pub(super) fn unset_variables(&mut self, function: FunctionId, body: StatementId) {
        let parameters = self.program.functions[function].parameters.iter().copied();
        let outputs = parameters.filter(|&id| self.program.variables[id].qualifiers.storage == Storage::Result);
        self.follow(body, &mut Unset { variables: outputs.collect(), ..Unset::default() });
    }

    fn follow(&mut self, statement: StatementId, unset: &mut Unset) {
        let kind = self.program.statements[statement].kind;
        let (expressions, inner) = self.parts(statement);
        match kind {
            StatementKind::Declare(id, None) => {
                if !self.program.types.contains(self.program.variables[id].ty, Contents::OPAQUE | Contents::RAY_STATE) {
                    unset.variables.insert(id);
                }
            }
            StatementKind::Loop(it) => {
                let outer = unset.set_in_loops.len();
                if !unset.variables.is_empty() {
                    let writes = self.all_touches(statement).into_iter().filter(|touch| touch.effect != Effect::Read);
                    unset.set_in_loops.extend(writes.map(|touch| touch.variable));
                }
                it.condition.into_iter().filter(|_| it.tests_first).for_each(|node| self.evaluate(node, unset));
                self.follow(it.body, unset);
                expressions.into_iter().rev().for_each(|node| self.evaluate(node, unset));
                unset.set_in_loops.truncate(outer);
            }
            _ => {
                expressions.into_iter().for_each(|node| self.evaluate(node, unset));
                if matches!(kind, StatementKind::If(..) | StatementKind::Switch(..)) {
                    unset.assume_later_round();
                }
                inner.into_iter().for_each(|statement| self.follow(statement, unset));
            }
        }
    }

    fn evaluate(&mut self, expression: NodeId, unset: &mut Unset) {
        if unset.variables.is_empty() {
            return;
        }
        if ["?", "&&", "||"].iter().any(|sign| self.text(self.program.nodes[expression].span).contains(sign)) {
            unset.assume_later_round();
        }
        for touch in self.touches(expression) {
            if unset.variables.remove(&touch.variable) && touch.effect == Effect::Read {
                let variable = &self.program.variables[touch.variable];
                self.found.push(messages::unset_variable(
                    touch.span,
                    &self.session.names[variable.name],
                    variable.span,
                ));
            }
        }
    }
}

impl Unset {
    fn assume_later_round(&mut self) {
        // The entries stay, as the loops' marks into the list must.
        if !self.variables.is_empty() {
            self.set_in_loops.iter().for_each(|id| _ = self.variables.remove(id));
        }
    }
}
