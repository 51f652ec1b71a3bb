//! Calls, blocks and edges.

use std::ops::Range;

use shadewright_ir::{Block, Edge, Function, Id};
use shadewright_source::limits::run::{CALL_DEPTH, OPERATIONS, VALUE_WORDS};
use shadewright_spirv::Op;

use super::{Decoder, Meaning};
use crate::Result;
use crate::cpu::program::{Action, Program, Row, RowKind, Rows};
use crate::error::within;

/// One expansion of a function.
struct Frame {
    /// The label of block zero; the others follow.
    first_label: u32,
    /// By block, the rows of all its parameters.
    parameters: Vec<Range<Row>>,
    result: Range<Row>,
    after: u32,
}

impl Decoder<'_> {
    fn add_labels(&mut self, count: usize) -> u32 {
        self.labels.resize(self.labels.len() + count, 0);
        (self.labels.len() - count) as u32
    }

    /// Makes `label` stand for the segment that starts here.
    fn place(&mut self, label: u32) {
        self.labels[label as usize] = self.segments;
    }

    pub(super) fn end_segment(&mut self, action: Action, inputs: &[Row]) {
        self.effect(action, inputs);
        self.segments += 1;
    }

    pub(super) fn finish(mut self) -> Program {
        for step in &mut self.program.steps {
            step.action.map_targets(|label| self.labels[label as usize]);
        }
        self.program
    }

    pub(super) fn variable_rows(&mut self, words: u32) -> Result<Range<Row>> {
        within(VALUE_WORDS, words.into())?;
        within(OPERATIONS, self.program.rows.len() as u64 / 4)?;
        Ok(self.program.add_rows(RowKind::Variable, words))
    }

    /// Decodes the body of a function in place, and gives its result.
    pub(super) fn call(&mut self, id: Id, arguments: Vec<Meaning>) -> Result<Rows> {
        let function = self.functions.get(&id).filter(|function| !function.blocks.is_empty());
        let function: &Function = function.ok_or_else(|| self.unsupported("a call to a function without a body"))?;
        self.depth = within(CALL_DEPTH, self.depth as u64 + 1)?;
        function.parameters.iter().zip(arguments).for_each(|(&id, argument)| self.meanings[id] = argument);
        function.variables.iter().try_for_each(|&variable| self.declare(variable))?;
        let result = match &function.blocks[..] {
            [only] if matches!(self.module[only.exit].op, Op::Return | Op::ReturnValue) => {
                self.body(only)?;
                self.module.uses(only.exit).next().map_or(Ok(Rows::new()), |value| self.data(value))?
            }
            _ => self.blocks(function)?,
        };
        self.depth -= 1;
        Ok(result)
    }

    fn body(&mut self, block: &Block) -> Result<()> {
        block.body.iter().try_for_each(|&id| {
            within(OPERATIONS, self.program.steps.len() as u64)?;
            self.instruction(id)
        })
    }

    fn blocks(&mut self, function: &Function) -> Result<Rows> {
        let (module, types) = (self.module, self.types);
        let words = |id: &Id| types.words(module[*id].ty);
        let mut rows =
            |block: &Block| self.variable_rows(block.parameters.iter().map(words).fold(0, u32::saturating_add));
        let parameters = function.blocks.iter().map(&mut rows).collect::<Result<_>>()?;
        let (first_label, after) = (self.add_labels(function.blocks.len()), self.add_labels(1));
        let frame = Frame { first_label, parameters, result: self.variable_rows(words(&function.id))?, after };
        // Nothing leads to the first block, so it goes on with the caller's segment.
        for (index, block) in function.blocks.iter().enumerate() {
            self.place(first_label + index as u32);
            let mut next = frame.parameters[index].start;
            for parameter in &block.parameters {
                self.meanings[*parameter] = Meaning::Data(self.copy(next..next + words(parameter)));
                next += words(parameter);
            }
            self.body(block)?;
            self.exit(block, &frame)?;
        }
        self.place(after);
        Ok(self.copy(frame.result))
    }

    fn exit(&mut self, block: &Block, frame: &Frame) -> Result<()> {
        if block.exit.is_some() {
            self.origin = block.exit;
        }
        match (self.module[block.exit].op, &block.edges[..]) {
            (_, [edge]) => return self.edge(edge, frame),
            (Op::BranchConditional | Op::Switch, _) => return self.choose(block, frame),
            (Op::Return, _) => {}
            (Op::ReturnValue, _) => {
                let value = self.operand(0)?;
                self.assign(frame.result.clone(), &value);
            }
            (Op::Kill | Op::TerminateInvocation | Op::Unreachable, _) => {
                self.end_segment(Action::End, &[]);
                return Ok(());
            }
            (op, _) => return Err(self.unsupported(op)),
        }
        self.end_segment(Action::Jump(frame.after), &[]);
        Ok(())
    }

    fn edge(&mut self, edge: &Edge, frame: &Frame) -> Result<()> {
        let mut values = Rows::new();
        for &argument in &edge.arguments {
            values.append(&mut self.data(argument)?);
        }
        self.assign(frame.parameters[edge.target].clone(), &values);
        self.end_segment(Action::Jump(frame.first_label + edge.target.index() as u32), &[]);
        Ok(())
    }

    /// An edge with arguments gets a segment of its own. A back edge's comes last, since the loop ends with it.
    fn choose(&mut self, block: &Block, frame: &Frame) -> Result<()> {
        let selector = self.operand(0)?;
        let label = |edge: &Edge| {
            if edge.arguments.is_empty() { frame.first_label + edge.target.index() as u32 } else { self.add_labels(1) }
        };
        let labels: Vec<u32> = block.edges.iter().map(label).collect();
        if self.module[block.exit].op == Op::BranchConditional {
            self.end_segment(Action::Branch([labels[0], labels[1]]), &selector);
        } else {
            let mask = self
                .module
                .scalar(self.module[self.module.argument(block.exit, 0)].ty)
                .map_or(!0, |scalar| scalar.mask() as u32);
            for (case, &label) in self.module.literals_from(block.exit, 1).chunks(selector.len()).zip(&labels[1..]) {
                let case: Rows = case.iter().map(|&word| self.program.constant(word & mask)).collect();
                let (matches, next) = (self.same_bits(&selector, &case), self.add_labels(1));
                self.end_segment(Action::Branch([label, next]), &[matches]);
                self.place(next);
            }
            self.end_segment(Action::Jump(labels[0]), &[]);
        }
        let mut edges: Vec<_> = block.edges.iter().zip(labels).filter(|(edge, _)| !edge.arguments.is_empty()).collect();
        edges.sort_by_key(|(edge, _)| std::cmp::Reverse(edge.target));
        edges.into_iter().try_for_each(|(edge, label)| {
            self.place(label);
            self.edge(edge, frame)
        })
    }
}
