//! One instruction under examination, and the questions that most rules ask of it.
//!
//! Operands are named by their word index, as the specification's tables lay them out.

use std::fmt::{self, Arguments};
use std::ops::Deref;

use shadewright_spirv::{Capability, Id, Instruction, Op, OperandSpec, Quantifier, Row};

use crate::context::Context;
use crate::fault::{Fault, Result, fault};
use crate::index::{Function, Restriction};
use crate::stages::Stages;
use crate::type_set::TypeSet;
use crate::types::Type;

/// An instruction in its module, which rules call `at`. It dereferences to the [`Context`], and blames its instruction
/// for the faults that it makes.
#[derive(Clone, Copy)]
pub struct Cursor<'c> {
    pub context: &'c Context<'c>,
    pub instruction: Instruction<'c>,
    /// Of the instruction to blame: not `instruction`, if that is the operation inside an `OpSpecConstantOp`.
    pub offset: usize,
    pub function: Option<&'c Function>,
}

impl<'c> Deref for Cursor<'c> {
    type Target = Context<'c>;

    #[inline]
    fn deref(&self) -> &Context<'c> {
        self.context
    }
}

/// An operand in a message: "Operand 1 %x".
pub struct Named<'c>(Cursor<'c>, usize);

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Named(at, index) = *self;
        match at.operand_name(index) {
            "IdResultType" => f.write_str("the result type"),
            name if name.is_empty() || name.starts_with("Id") && name.len() > 2 => {
                write!(f, "operand %{}", at.word(index))
            }
            name => write!(f, "{name} %{}", at.word(index)),
        }
    }
}

/// The grammar's names for a row's operands, without end: the last again if it repeats, and otherwise nothing.
pub fn operand_names(row: Option<&Row>) -> impl Iterator<Item = &'static str> {
    let operands = row.map_or(&[][..], Row::operands);
    let repeated = operands.last().filter(|last| last.quantifier == Quantifier::Any);
    operands.iter().map(OperandSpec::name).chain(std::iter::repeat(repeated.map_or("", OperandSpec::name)))
}

impl<'c> Cursor<'c> {
    #[cold]
    pub fn fault(&self, vuid: &str, message: Arguments) -> Box<Fault> {
        fault(self.offset, if self.env.is_vulkan() { vuid } else { "" }, message)
    }

    #[inline]
    pub fn op(&self) -> Op {
        self.instruction.op()
    }

    #[inline]
    pub fn word(&self, index: usize) -> u32 {
        self.instruction.word(index)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.instruction.words().len()
    }

    /// The result type.
    #[inline]
    pub fn result(&self) -> &'c Type {
        self.context.ty(self.word(1))
    }

    /// The type of the id in word `index`.
    #[inline]
    pub fn operand(&self, index: usize) -> &'c Type {
        self.context.type_of(self.word(index))
    }

    /// The grammar's name for word `index`, for instructions whose operands are a word each.
    pub fn operand_name(&self, index: usize) -> &'static str {
        let (row, skipped) = match self.ext_inst(self.instruction) {
            Some((set, number)) if index > 4 => (set.instruction(number), 5),
            _ => (self.op().row(), 1),
        };
        operand_names(row).nth(index - skipped).unwrap_or_default()
    }

    pub fn named(&self, index: usize) -> Named<'c> {
        Named(*self, index)
    }

    #[inline(always)]
    pub fn result_is(&self, allowed: TypeSet) -> Result<&'c Type> {
        let ty = self.result();
        if ty.is(allowed) { Ok(ty) } else { Err(self.not_allowed(1, allowed)) }
    }

    #[inline(always)]
    pub fn result_is_a(&self, op: Op) -> Result<&'c Type> {
        ensure!(self, self.result().op == op, "the result type must be an {op}");
        Ok(self.result())
    }

    #[inline(always)]
    pub fn expect(&self, index: usize, allowed: TypeSet) -> Result<&'c Type> {
        let ty = self.operand(index);
        if ty.is(allowed) { Ok(ty) } else { Err(self.not_allowed(index, allowed)) }
    }

    /// Out of line, so that the commonest checks are small enough to be inlined.
    #[cold]
    #[inline(never)]
    fn not_allowed(&self, index: usize, allowed: TypeSet) -> Box<Fault> {
        self.fault("", format_args!("{} must be {allowed}", self.named(index)))
    }

    pub fn expect_if_present(&self, index: usize, allowed: TypeSet) -> Result {
        if index < self.len() { self.expect(index, allowed).map(drop) } else { Ok(()) }
    }

    /// The operand's type is declared by `op`.
    #[inline(always)]
    pub fn expect_a(&self, index: usize, op: Op) -> Result<&'c Type> {
        let ty = self.operand(index);
        ensure!(self, ty.op == op, "the type of {} must be an {op}", self.named(index));
        Ok(ty)
    }

    #[inline]
    pub fn expect_type(&self, index: usize, ty: Id) -> Result {
        ensure!(self, ty != 0 && self.operand(index).id == ty, "{} must have type %{ty}", self.named(index));
        Ok(())
    }

    #[inline]
    pub fn expect_pointer(&self, index: usize) -> Result<&'c Type> {
        let ty = self.operand(index);
        ensure!(self, ty.is_pointer(), "{} must be a pointer", self.named(index));
        Ok(ty)
    }

    /// The operand is the result of an `op`.
    #[inline(always)]
    pub fn expect_def(&self, index: usize, op: Op) -> Result<Instruction<'c>> {
        ensure!(self, self.op_of(self.word(index)) == op, "{} must be an {op}", self.named(index));
        Ok(self.def(self.word(index)))
    }

    /// The operand is a constant instruction; its value, if that is an integer and cannot be specialized.
    pub fn expect_constant(&self, index: usize, allowed: TypeSet) -> Result<Option<u64>> {
        ensure!(self, self.is_constant(self.word(index)), "{} must be a constant", self.named(index));
        self.expect(index, allowed)?;
        Ok(self.constant(self.word(index)))
    }

    /// The operand is itself a type.
    pub fn type_operand(&self, index: usize) -> Result<&'c Type> {
        let ty = self.context.ty(self.word(index));
        ensure!(self, ty.id != 0, "{} must be a type", self.named(index));
        Ok(ty)
    }

    pub fn needs(&self, capability: Capability, what: impl fmt::Display) -> Result {
        ensure!(self, self.has(capability), "{what} needs the {capability} capability");
        Ok(())
    }

    /// The type is not one that the module's capabilities only let it store and convert.
    #[inline]
    pub fn needs_arithmetic(&self, ty: &Type) -> Result {
        let is_limited = ty.contents.intersects(self.storage_only);
        ensure!(self, !is_limited, "8-bit and 16-bit types need their arithmetic capability for this");
        Ok(())
    }

    /// Only entry points of these stages may reach this instruction.
    #[inline]
    pub fn only_in(&self, stages: Stages, vuid: &'static str, what: impl fmt::Display) {
        if let Some(function) = self.function.filter(|function| !stages.contains(function.stages.get())) {
            function.stages.set(function.stages.get() & stages);
            function.restrictions.borrow_mut().push(Restriction {
                offset: self.offset,
                stages,
                vuid,
                what: what.to_string(),
            });
        }
    }

    /// Has the instruction looked at again, for each entry point that reaches it.
    pub fn depends_on_modes(&self) {
        if let Some(function) = self.function {
            function.mode_dependent.borrow_mut().push(self.offset);
        }
    }
}
