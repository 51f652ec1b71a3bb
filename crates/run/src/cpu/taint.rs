//! Finds uses of uninitialised values and undefined results, at no cost to the code that cannot meet one.
//!
//! A row is suspect if it may be read before it is assigned, is [poison](Action::Poison), or may be computed from a
//! suspect row. Each suspect row gets a shadow, which ordinary steps keep at zero where the value is good, and elsewhere
//! at the number of what spoilt it. Copying and computing are harmless; a check comes where a value decides a branch or
//! an address, or leaves the invocation.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_eval::{Kernel, Operation};
use shadewright_flow::{DepthFirst, Dominators, Graph};
use shadewright_ir::Id;
use shadewright_spirv::{GlslStd450, Op};

use super::program::{Action, Program, Row, RowKind, Rows, Step, UNDEFINED, ZERO, segments};

/// The shadow of an uninitialised value.
pub const UNINITIALIZED: u32 = 1;
/// The shadow of an undefined result is this plus the index of its cause.
pub const FIRST_CAUSE: u32 = 2;

/// Adds the shadows and the checks.
pub fn instrument(program: &mut Program) {
    let suspects = suspects(program);
    let mut shadows = vec![ZERO; program.rows.len()];
    shadows[UNDEFINED as usize] = program.constant(UNINITIALIZED);
    let mut instrumenter = Instrumenter { program, suspects, shadows };
    for step in std::mem::take(&mut instrumenter.program.steps) {
        instrumenter.step(step);
    }
}

/// The inputs of a step that must be defined, and what they are used as. The others flow into its outputs.
fn sinks(step: &Step) -> (&[Row], &'static str) {
    match step.action {
        Action::Branch(_) => (&step.inputs, "branches on"),
        Action::Gather { .. } | Action::Scatter { .. } => (&step.inputs[..1], "indexes with"),
        Action::Load(_) => (&step.inputs, "indexes with"),
        Action::Store(_) | Action::Atomic(..) => (&step.inputs, "stores, or indexes with,"),
        Action::Texture(_) => (&step.inputs, "gives an image"),
        Action::Scan { .. } => (&step.inputs, "gives its subgroup"),
        _ => (&[], ""),
    }
}

/// The variable rows that a read may find without a value: no assignment since their declaration dominates it.
fn unassigned(program: &Program) -> Vec<Row> {
    const NEVER: u32 = u32::MAX;
    let mut graph = Graph::default();
    program
        .steps
        .iter()
        .filter_map(|step| step.action.targets())
        .for_each(|targets| graph.push(targets.iter().copied()));
    let dominators = Dominators::new(&graph, 0);
    let (mut assigned_in, mut found) = (vec![0; program.rows.len()], Vec::new());
    let (mut is_declared, mut looked_in) = (vec![false; program.rows.len()], FxHashMap::default());
    for (segment, steps) in (0..).zip(segments(&program.steps)) {
        let holds = |assigned_in: &[u32], row: Row| dominators.dominates(assigned_in[row as usize], segment);
        for step in steps {
            let read = match &step.action {
                Action::Declare(rows) => {
                    assigned_in[rows.start as usize..rows.end as usize].fill(NEVER);
                    is_declared[rows.start as usize..rows.end as usize].fill(true);
                    continue;
                }
                Action::Assign if !holds(&assigned_in, step.outputs[0]) => {
                    assigned_in[step.outputs[0] as usize] = segment;
                    continue;
                }
                Action::Copy => step.inputs[0]..step.inputs[0] + 1,
                Action::Gather { variable, .. } => {
                    // What an earlier look at all its rows found goes on holding.
                    let earlier = looked_in.entry(variable.start).or_insert(NEVER);
                    if dominators.dominates(*earlier, segment) {
                        continue;
                    }
                    *earlier = segment;
                    variable.clone()
                }
                _ => continue,
            };
            found.extend(
                read.filter(|&row| !holds(&assigned_in, row) && std::mem::take(&mut is_declared[row as usize])),
            );
        }
    }
    found
}

/// All rows of a variable that is indexed dynamically are suspect together; its first stands for them.
fn suspects(program: &Program) -> DepthFirst {
    let mut edges: Vec<(Row, Row)> = unassigned(program).into_iter().map(|row| (UNDEFINED, row)).collect();
    let mut indexed = FxHashMap::default();
    for step in &program.steps {
        let (checked, _) = sinks(step);
        let flowing = step.inputs[checked.len()..].iter().copied();
        match &step.action {
            Action::Poison(_) => edges.push((UNDEFINED, step.outputs[0])),
            Action::Gather { variable, .. } => edges.push((variable.start, step.outputs[0])),
            Action::Scatter { variable, .. } => edges.extend(flowing.map(|row| (row, variable.start))),
            _ => edges.extend(flowing.flat_map(|input| step.outputs.iter().map(move |&output| (input, output)))),
        }
        if let Action::Gather { variable, .. } | Action::Scatter { variable, .. } = &step.action
            && indexed.insert(variable.start, ()).is_none()
        {
            edges.extend(variable.clone().flat_map(|row| [(row, variable.start), (variable.start, row)]));
        }
    }
    DepthFirst::new(&Graph::from_edges(program.rows.len(), &edges), UNDEFINED)
}

struct Instrumenter<'a> {
    program: &'a mut Program,
    suspects: DepthFirst,
    /// `ZERO` for a row that is always defined.
    shadows: Vec<Row>,
}

impl Instrumenter<'_> {
    fn shadow(&self, row: Row) -> Row {
        self.shadows.get(row as usize).copied().unwrap_or(ZERO)
    }

    /// Only a declared variable is indexed, and its shadows are consecutive.
    fn shadow_range(&self, rows: &Range<Row>) -> Range<Row> {
        self.shadow(rows.start)..self.shadow(rows.start) + rows.len() as Row
    }

    /// A shadow that is spoilt where any of these is.
    fn any(&mut self, mut shadows: Rows, origin: Id) -> Row {
        shadows.retain(|&mut shadow| shadow != ZERO);
        shadows.dedup();
        shadows
            .into_iter()
            .reduce(|any, next| self.program.compute(Action::on_words(GlslStd450::UMax), &[any, next], origin))
            .unwrap_or(ZERO)
    }

    fn step(&mut self, step: Step) {
        let (origin, (checked, purpose)) = (step.origin, sinks(&step));
        let shadows: Rows = step.inputs.iter().map(|&row| self.shadow(row)).collect();
        let undefined = self.any(shadows[..checked.len()].into(), origin);
        if undefined != ZERO {
            self.program.push(Action::Check(purpose), &[], &[undefined], origin);
        }
        let output = step.outputs.first().copied().filter(|&row| self.suspects.reaches(row));
        let shadow = match (&step.action, output) {
            (&Action::Poison(cause), _) => {
                self.shadows[step.outputs[0] as usize] = self.program.constant(FIRST_CAUSE + cause as u32);
                return self.program.push(Action::Copy, &step.outputs, &[ZERO], origin);
            }
            (Action::Declare(rows), _) => return self.declare(rows.clone(), origin),
            (Action::Scatter { variable, offset }, _) if self.suspects.reaches(variable.start) => {
                let action = Action::Scatter { variable: self.shadow_range(variable), offset: *offset };
                self.program.push(action, &[], &[step.inputs[0], shadows[1]], origin);
                None
            }
            (_, None) => None,
            (Action::Assign, Some(row)) => {
                let shadow = self.variable_shadow(row);
                self.program.push(Action::Assign, &[shadow], &shadows, origin);
                None
            }
            (Action::Copy, _) => {
                let shadow = self.variable_shadow(step.inputs[0]);
                Some(self.program.compute(Action::Copy, &[shadow], origin))
            }
            (Action::Gather { variable, offset }, _) => Some(self.program.compute(
                Action::Gather { variable: self.shadow_range(variable), offset: *offset },
                &step.inputs,
                origin,
            )),
            (Action::Shuffle, _) => Some(self.program.compute(Action::Shuffle, &[shadows[0], step.inputs[1]], origin)),
            (Action::Narrow(kernel), _) if kernel.operation == Op::Select.into() => {
                let chosen = self.program.compute(
                    Action::on_words(Op::Select),
                    &[step.inputs[0], shadows[1], shadows[2]],
                    origin,
                );
                Some(self.any(Rows::from_slice(&[chosen, shadows[0]]), origin))
            }
            (&Action::Narrow(Kernel { operation: Operation::Core(op @ (Op::LogicalAnd | Op::LogicalOr)), .. }), _) => {
                let spoilt = [(0, 1), (1, 0)].map(|(own, other)| {
                    self.unless_decided(op, shadows[own], step.inputs[other], shadows[other], origin)
                });
                Some(self.any(Rows::from_slice(&spoilt), origin))
            }
            _ => Some(self.any(shadows, origin)),
        };
        shadow.into_iter().for_each(|shadow| step.outputs.iter().for_each(|&row| self.shadows[row as usize] = shadow));
        self.program.steps.push(step);
    }

    /// One operand's `shadow`, except where the other operand is good and decides the result alone: `false && x`, or
    /// `true || x`.
    fn unless_decided(&mut self, op: Op, shadow: Row, other: Row, other_shadow: Row, origin: Id) -> Row {
        if shadow == ZERO {
            return ZERO;
        }
        let is_open = if op == Op::LogicalAnd {
            other
        } else {
            self.program.compute(Action::on_words(Op::LogicalNot), &[other], origin)
        };
        let matters = self.any(Rows::from_slice(&[is_open, other_shadow]), origin);
        self.program.compute(Action::on_words(Op::Select), &[matters, shadow, ZERO], origin)
    }

    /// The rows of block parameters and results are not declared, and get their shadows when first met.
    fn variable_shadow(&mut self, row: Row) -> Row {
        if self.shadows[row as usize] == ZERO {
            self.shadows[row as usize] = self.program.add_rows(RowKind::Variable, 1).start;
        }
        self.shadows[row as usize]
    }

    /// A suspect variable starts at zero, so that a run never depends on the batch before it.
    fn declare(&mut self, rows: Range<Row>, origin: Id) {
        if rows.clone().any(|row| self.suspects.reaches(row)) {
            let shadows = self.program.add_rows(RowKind::Variable, rows.len() as u32);
            rows.clone()
                .zip(shadows.clone())
                .filter(|&(row, _)| self.suspects.reaches(row))
                .for_each(|(row, shadow)| self.shadows[row as usize] = shadow);
            self.program.push(Action::Fill(rows), &[], &[ZERO], origin);
            self.program.push(Action::Fill(shadows), &[], &[self.shadows[UNDEFINED as usize]], origin);
        }
    }
}
