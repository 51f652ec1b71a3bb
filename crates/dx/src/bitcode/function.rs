//! Function bodies. One is read whole before it is printed, since names come last and values can be used early.

use std::ops::Range;

use super::codes::function::{DEBUG_LOC, DEBUG_LOC_AGAIN, DECLAREBLOCKS};
use super::instruction::{Decoder, Piece};
use super::metadata::Location;
use super::*;

/// The record of a symbol table that names a basic block rather than a value.
const BLOCK_NAME: u64 = 2;
/// Where comments start.
const COMMENT_COLUMN: usize = 50;

struct Instruction<'a> {
    record: Record<'a>,
    pieces: Range<usize>,
    block: usize,
    result: Option<usize>,
    location: Option<Location>,
    /// Kinds and nodes of metadata, by turns.
    attachments: &'a [u64],
}

#[derive(Default)]
struct BasicBlock {
    name: String,
    /// The blocks that lead to it.
    predecessors: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Body<'a> {
    instructions: Vec<Instruction<'a>>,
    pieces: Vec<Piece>,
    blocks: Vec<BasicBlock>,
    attachments: Option<Record<'a>>,
    /// How many entries the module's metadata had before the function added its own.
    module_metadata: usize,
}

impl Body<'_> {
    /// LLVM lists a block's predecessors last first.
    fn find_predecessors(&mut self) -> Result<()> {
        for instruction in self.instructions.iter().rev() {
            for piece in &self.pieces[instruction.pieces.clone()] {
                let (&Piece::Successor(target) | &Piece::Predecessor(target)) = piece else { continue };
                let target = self
                    .blocks
                    .get_mut(target as usize)
                    .ok_or_else(|| instruction.record.fault("there is no such block"))?;
                target.predecessors.extend(matches!(piece, Piece::Successor(_)).then_some(instruction.block));
            }
        }
        Ok(())
    }
}

pub(super) fn is_number(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit())
}

impl<'a> Module<'a> {
    /// Adds the function's values to the module's. The caller removes them after [`Self::print_body`].
    pub(super) fn read_function(&mut self, block: Block<'a>, parameters: &[TypeId]) -> Result<Body<'a>> {
        let (first, mut body) = (self.values.len(), Body { module_metadata: self.metadata.len(), ..Body::default() });
        self.values.extend(parameters.iter().map(|&ty| Value { ty, kind: ValueKind::Local, name: String::new() }));
        block.blocks(block::CONSTANTS).try_for_each(|constants| self.read_constants(constants))?;
        block.blocks(block::METADATA).try_for_each(|metadata| self.read_metadata(metadata))?;
        self.read_instructions(block, &mut body)?;
        for record in block.records_in(block::VALUE_SYMTAB) {
            let ([id], name) = record.split()?;
            let slot = match record.code {
                BLOCK_NAME => body.blocks.get_mut(id as usize).map(|block| &mut block.name),
                _ => self.values.get_mut(id as usize).filter(|_| id >= first as u64).map(|value| &mut value.name),
            };
            *slot.ok_or_else(|| record.fault("a name is for nothing in its function"))? = text::name(name);
        }
        for record in block.records_in(block::METADATA_ATTACHMENT) {
            let (instruction, pairs) = record.operands.split_at(record.operands.len() % 2);
            match instruction.first().map(|&at| body.instructions.get_mut(at as usize)) {
                Some(Some(instruction)) => instruction.attachments = pairs,
                Some(None) => return Err(record.fault("metadata is attached to no instruction")),
                None => body.attachments = Some(record),
            }
        }
        self.number_locals(first..first + parameters.len(), &mut body);
        Ok(body)
    }

    fn read_instructions(&mut self, block: Block<'a>, body: &mut Body<'a>) -> Result<()> {
        let (mut location, mut is_in_block) = (None, false);
        for record in block.records().filter(|record| record.code != DECLAREBLOCKS) {
            if let (DEBUG_LOC | DEBUG_LOC_AGAIN, Some(last)) = (record.code, body.instructions.last_mut()) {
                location = if record.code == DEBUG_LOC { Some(record.split()?.0) } else { location };
                last.location = location;
                continue;
            }
            body.blocks.extend((!is_in_block).then(Default::default));
            let start = body.pieces.len();
            let (ty, ends_block) = Decoder::new(self, record, &mut body.pieces).instruction()?;
            let result = ty.filter(|&ty| !self.types.is(ty, "void")).map(|ty| {
                self.values.push(Value { ty, kind: ValueKind::Local, name: String::new() });
                self.values.len() - 1
            });
            let (pieces, block) = (start..body.pieces.len(), body.blocks.len() - 1);
            body.instructions.push(Instruction { record, pieces, block, result, location: None, attachments: &[] });
            is_in_block = !ends_block;
        }
        body.find_predecessors()?;
        match body.instructions.last() {
            Some(last) if is_in_block => Err(last.record.fault("a function ends in the middle of a basic block")),
            _ => Ok(()),
        }
    }

    /// Whatever has no name gets the next number, in the order of the listing.
    fn number_locals(&mut self, parameters: Range<usize>, body: &mut Body) {
        let mut next = 0;
        let mut number = |name: &mut String| {
            if name.is_empty() {
                (*name, next) = (next.to_string(), next + 1);
            }
        };
        self.values[parameters].iter_mut().for_each(|parameter| number(&mut parameter.name));
        for instruction in &body.instructions {
            number(&mut body.blocks[instruction.block].name);
            instruction.result.into_iter().for_each(|result| number(&mut self.values[result].name));
        }
    }

    pub(super) fn print_body(&mut self, body: &Body<'a>, out: &mut Listing) -> Result<()> {
        if let Some(record) = body.attachments {
            self.print_attachments(record.operands, " ", record, out)?;
        }
        out.push(" {");
        let mut current = None;
        for instruction in &body.instructions {
            if current.replace(instruction.block) != Some(instruction.block) {
                print_label(body, instruction.block, out);
            }
            self.print_instruction(body, instruction, out.push("\n  "))?;
        }
        out.push("\n}");
        self.metadata.truncate(body.module_metadata);
        Ok(())
    }

    fn print_instruction(&mut self, body: &Body, instruction: &Instruction<'a>, out: &mut Listing) -> Result<()> {
        let (record, mut comment) = (instruction.record, None);
        if let Some(result) = instruction.result {
            out.push("%").push(&self.values[result].name).push(" = ");
        }
        for piece in &body.pieces[instruction.pieces.clone()] {
            match *piece {
                Piece::Text(ref text) => _ = out.push(text),
                Piece::Type(ty) => self.types.print(ty, out),
                Piece::Value(id) => self.print_value(id, record, 0, out)?,
                Piece::Typed(id) => self.print_typed(id, record, 0, out)?,
                Piece::Successor(block) => _ = out.push("label %").push(&body.blocks[block as usize].name),
                Piece::Predecessor(block) => _ = out.push("%").push(&body.blocks[block as usize].name),
                Piece::Attributes(list, slot) => self.attributes.print(list, slot, out),
                Piece::Metadata(id) => self.print_metadata_operand(Some(id), record, out)?,
                Piece::Operation(number) => comment = operations::name(number),
            }
        }
        if let Some(location) = instruction.location {
            self.print_location(location, record, out)?;
        }
        self.print_attachments(instruction.attachments, ", ", record, out)?;
        if let Some(name) = comment {
            out.push("  ; ").push(name);
        }
        out.check()
    }
}

fn print_label(body: &Body, index: usize, out: &mut Listing) {
    let BasicBlock { name, predecessors } = &body.blocks[index];
    match (index, is_number(name)) {
        (0, true) => {}
        (0, false) => write!(out, "\n{name}:"),
        (_, true) => write!(out, "\n\n; <label>:{name}"),
        (_, false) => write!(out, "\n\n{name}:"),
    }
    if index > 0 {
        out.pad_to(COMMENT_COLUMN).push(if predecessors.is_empty() { "; No predecessors!" } else { "; preds = " });
    }
    for (at, &block) in predecessors.iter().enumerate().filter(|_| index > 0) {
        out.separate(at).push("%").push(&body.blocks[block].name);
    }
}
