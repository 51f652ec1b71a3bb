//! Which demands fail, and how to explain them.

use super::*;
use crate::errors;
use rustc_hash::FxHashSet;
use shadewright_source::limits::wgsl as limits;

/// Of a long chain, the two ends say the most.
const NOTES_AT_EACH_END: usize = 3;

impl Analysis<'_> {
    /// Reports the demands that fail here, and returns the most severe one that falls on each input.
    pub(super) fn settle_demands(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Vec<(Node, Demand)> {
        let mut demands = std::mem::take(&mut self.demands);
        demands.sort_by_key(|(_, demand)| demand.severity as u8);
        self.graph.forget_visits();
        let mut inherited = Vec::new();
        for &(node, demand) in &demands {
            inherited.extend(self.graph.new_inputs(node).into_iter().map(|input| (input, demand)));
        }
        if let Some(at) = inherited.iter().position(|&(input, _)| input == Node::NON_UNIFORM) {
            inherited.remove(at);
            let causes = self.graph.causes();
            let mut reported = FxHashSet::default();
            let failures =
                demands.iter().filter(|(node, demand)| causes[node.index()].is_some() && reported.insert(demand.call));
            let room = limits::ERRORS.most.saturating_sub(diagnostics.len());
            // Warnings must not crowd out an error.
            for (node, demand) in
                failures.take(room.max(1)).filter(|(_, demand)| room > 0 || demand.severity == Severity::Error)
            {
                diagnostics.push(self.failure(demand, self.graph.explain(*node, &causes)));
            }
        }
        inherited
    }

    #[cold]
    fn failure(&self, demand: &Demand, mut notes: Vec<graph::Note>) -> Diagnostic {
        let name = self.tree.spelling(self.tree.callee(demand.call));
        let across = if self.scope == Scope::Subgroup { " across the subgroup" } else { "" };
        let message = match demand.argument {
            Some(_) => format!("this argument of `{name}` must be uniform{across}"),
            None => format!("`{name}` must be called in control flow that is uniform{across}"),
        };
        let severity = match demand.severity {
            Severity::Error => shadewright_source::Severity::Error,
            Severity::Warning => shadewright_source::Severity::Warning,
            _ => shadewright_source::Severity::Info,
        };
        let span = self.tree[demand.argument.unwrap_or(demand.call)].span;

        if notes.len() > 2 * NOTES_AT_EACH_END {
            notes.drain(NOTES_AT_EACH_END..notes.len() - NOTES_AT_EACH_END);
        }
        let diagnostic = errors::not_uniform(severity, span, message, demand.rule.map(Rule::name));
        let steps = notes.into_iter().rev().zip(1..);
        steps.fold(diagnostic, |diagnostic, ((span, text), step)| diagnostic.secondary(span, format!("{step}. {text}")))
    }
}
