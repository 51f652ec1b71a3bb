//! Derivatives in control flow that neighbouring fragments may not share (GLSL 4.60, 3.8.2 and 8.9).
//!
//! A value *varies* if it can differ within a quad: it comes from an interpolated input, or is assigned under a
//! condition that varies. The walk is repeated until it learns nothing new. It knows each variable and function as a
//! whole, whatever the point of the program or the caller. `discard` is not counted, since drivers keep its quad alive.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::Span;
use shadewright_spirv::{BuiltIn, Op};

use super::Linter;
use crate::messages;
use crate::options::Stage;
use crate::program::{Binary, FunctionId, NodeId, NodeKind, StatementId, StatementKind, VariableId};
use crate::qualifiers::{Flags, Storage};
use crate::tables::{Instruction, Overload, Role, Special};

/// Each round carries what is known at least one call or one loop further, and real shaders need few.
const MOST_ROUNDS: usize = 12;

/// The condition that makes control flow diverge, if one does.
type Cause = Option<Span>;

/// What has been learnt so far. It only grows.
#[derive(Default)]
struct Known {
    varying_variables: FxHashSet<VariableId>,
    varying_results: FxHashSet<FunctionId>,
    /// The functions that are called in divergent flow, and why.
    divergent_functions: FxHashMap<FunctionId, Span>,
    /// The derivatives that are taken in divergent flow, and why.
    faults: FxHashMap<NodeId, Span>,
}

impl Known {
    fn size(&self) -> usize {
        self.varying_variables.len() + self.varying_results.len() + self.divergent_functions.len()
    }
}

/// One walk over one function.
struct Walk<'a> {
    linter: &'a Linter<'a>,
    known: &'a mut Known,
    function: FunctionId,
    /// Why only some invocations have left: the function, the innermost loop or switch, or the loop's round.
    returned: Cause,
    broken: Cause,
    continued: Cause,
}

impl Linter<'_> {
    pub(super) fn derivatives(&mut self) {
        let (program, mut known) = (self.program, Known::default());
        if program.dialect.stage != Stage::Fragment {
            return;
        }
        let inputs = program.variables.iter().filter(|(_, variable)| match variable.built_in {
            Some(built_in) => matches!(built_in, BuiltIn::FragCoord | BuiltIn::PointCoord | BuiltIn::HelperInvocation),
            None => variable.qualifiers.storage == Storage::In && !variable.qualifiers.flags.contains(Flags::FLAT),
        });
        known.varying_variables.extend(inputs.map(|(id, _)| id));
        for _ in 0..MOST_ROUNDS {
            let before = known.size();
            for (function, body) in program.functions.iter().rev().filter_map(|(id, it)| Some((id, it.body?))) {
                let (returned, broken, continued) = (None, None, None);
                Walk { linter: self, known: &mut known, function, returned, broken, continued }.statement(body, None);
            }
            if known.size() == before {
                break;
            }
        }
        let mut faults: Vec<_> = known.faults.into_iter().collect();
        faults.sort();
        let fault = |(node, cause): (NodeId, Span)| messages::divergent_derivative(program.nodes[node].span, cause);
        self.found.extend(faults.into_iter().map(fault));
    }
}

fn takes_derivatives(row: &Overload) -> bool {
    let is_implicit = row.special == Special::Sample && row.position(Role::Lod).or(row.position(Role::DP)).is_none();
    let Instruction::Core(op) = row.instruction(None) else { return false };
    // The nine instructions for derivatives are numbered in a run.
    is_implicit || op == Op::ImageQueryLod || (Op::DPdx.0..=Op::FwidthCoarse.0).contains(&op.0)
}

impl Walk<'_> {
    fn statement(&mut self, statement: StatementId, cause: Cause) {
        let (program, cause) = (self.linter.program, cause.or(self.returned).or(self.broken).or(self.continued));
        match program.statements[statement].kind {
            StatementKind::Expression(node) => _ = self.expression(node, cause),
            StatementKind::Declare(variable, value) => {
                if value.and_then(|node| self.expression(node, cause)).is_some() {
                    self.known.varying_variables.insert(variable);
                }
            }
            StatementKind::Block(list) => {
                program.statement_lists[list].iter().for_each(|&it| self.statement(it, cause))
            }
            StatementKind::If(arms, otherwise, _) => {
                let mut cause = cause;
                for &(condition, body) in &program.arms[arms] {
                    cause = self.expression(condition, cause).or(cause);
                    self.statement(body, cause);
                }
                otherwise.into_iter().for_each(|body| self.statement(body, cause));
            }
            StatementKind::Loop(it) => {
                let outer = (self.broken.take(), self.continued.take());
                // In divergent flow the counter varies too, so the condition is blamed only if nothing else is.
                let cause = cause.or(it.condition.and_then(|node| self.expression(node, cause)));
                self.statement(it.body, cause);
                // Those who left early are missing from all of the later rounds. One more walk is enough to see that.
                if let Some(left) = self.broken.or(self.returned).filter(|_| cause.is_none()) {
                    self.statement(it.body, Some(left));
                }
                it.step.into_iter().for_each(|node| _ = self.expression(node, cause));
                (self.broken, self.continued) = outer;
            }
            StatementKind::Switch(selector, clauses, _) => {
                let (cause, outer) = (self.expression(selector, cause).or(cause), self.broken.take());
                let bodies = program.clauses[clauses].iter().flat_map(|clause| &program.statement_lists[clause.body]);
                bodies.for_each(|&it| self.statement(it, cause));
                self.broken = outer;
            }
            StatementKind::Return(value) => {
                if value.and_then(|node| self.expression(node, cause)).or(cause).is_some() {
                    self.known.varying_results.insert(self.function);
                }
                self.returned = self.returned.or(cause);
            }
            StatementKind::Break => self.broken = self.broken.or(cause),
            StatementKind::Continue => self.continued = self.continued.or(cause),
            StatementKind::Jump(_) => {}
        }
    }

    /// Notes what an expression does, and returns its span if its value varies.
    fn expression(&mut self, node: NodeId, cause: Cause) -> Cause {
        let program = self.linter.program;
        // A long chain of binary operators leans to the left, so that side is walked in a loop.
        let left = |&node: &NodeId| match program.nodes[node].kind {
            NodeKind::Binary(_, left, _) => Some(left),
            _ => None,
        };
        let mut varies = None;
        for link in std::iter::successors(Some(node), left).collect::<Vec<_>>().into_iter().rev() {
            let is_varying = match program.nodes[link].kind {
                NodeKind::Binary(Binary::And | Binary::Or, _, right) => {
                    self.expression(right, varies.or(cause)).or(varies).is_some()
                }
                NodeKind::Binary(_, _, right) => self.expression(right, cause).or(varies).is_some(),
                _ => self.operation(link, cause),
            };
            varies = is_varying.then_some(program.nodes[link].span);
        }
        varies
    }

    /// The same for anything but a binary operator.
    fn operation(&mut self, node: NodeId, cause: Cause) -> bool {
        let program = self.linter.program;
        let kind = program.nodes[node].kind;
        match kind {
            NodeKind::Variable(variable) => return self.known.varying_variables.contains(&variable),
            NodeKind::Conditional(condition, if_true, if_false) => {
                let varies = self.expression(condition, cause);
                let choices = [if_true, if_false].map(|choice| self.expression(choice, varies.or(cause)));
                return varies.is_some() || choices.iter().any(Option::is_some);
            }
            NodeKind::Member(base, index) if self.is_flat_member(base, index) => return false,
            _ => {}
        }
        let operands: Vec<_> = program.operands(kind).iter().map(|&it| self.expression(it, cause).is_some()).collect();
        let mut varies = operands.contains(&true);
        let divergence = cause.or(self.known.divergent_functions.get(&self.function).copied());
        let mut written = self.linter.lent_arguments(kind);
        match kind {
            NodeKind::Assign(target, _) | NodeKind::Update { target, .. } => written.push(target),
            NodeKind::BuiltIn(overload, _) if takes_derivatives(overload.row()) => {
                self.known.faults.extend(divergence.map(|cause| (node, cause)));
            }
            NodeKind::Call(callee, _) => {
                let parameters = program.functions[callee].parameters.iter().zip(operands);
                self.known.varying_variables.extend(parameters.filter(|&(_, varies)| varies).map(|(&id, _)| id));
                if let Some(cause) = divergence {
                    self.known.divergent_functions.entry(callee).or_insert(cause);
                }
                varies = self.known.varying_results.contains(&callee) || varies && !written.is_empty();
            }
            _ => {}
        }
        if varies || cause.is_some() {
            self.known.varying_variables.extend(written.into_iter().filter_map(|target| program.root_variable(target)));
        }
        varies
    }

    fn is_flat_member(&self, base: NodeId, index: u32) -> bool {
        let types = &self.linter.program.types;
        let block = types.as_block(self.linter.program.nodes[base].ty);
        block.is_some_and(|id| types.structs[id].members[index as usize].qualifiers.flags.contains(Flags::FLAT))
    }
}
