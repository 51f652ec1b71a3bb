//! Which instructions may take and give pointers under logical addressing (section 2.16.1).

use shadewright_spirv::{Class, Id, Op};

use super::variable_pointers;
use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::index::Marks;
use crate::opcodes::{is_from_extension, makes_variable_pointers};

pub fn check(context: &Context) -> Result {
    if !context.is_logical() || context.options.relaxes_pointers() {
        return Ok(());
    }
    let mut variable = Vec::new();
    for index in context.marked(Marks::LOGICAL_POINTER | Marks::GIVES_POINTER) {
        let at = context.record(index);
        let op = at.op();
        if !takes_pointers(op) {
            operands(&at)?;
        }
        if op.has_result_type() && at.result().is_logical_pointer() && !makes_pointers(op) {
            let needs_capability = makes_variable_pointers(op) || op == Op::Function;
            ensure!(at, needs_capability, "this cannot give a logical pointer");
            ensure!(
                at,
                context.has_variable_pointers(at.result().storage),
                "this result needs a variable pointers capability for its storage class"
            );
            variable.extend((op != Op::Function).then(|| at.word(2)));
        }
    }
    if variable.is_empty() { Ok(()) } else { variable_pointers::check(context, variable) }
}

/// Of an instruction that takes no plain pointers.
fn operands(at: &Cursor) -> Result {
    let takes_variable_pointers = matches!(
        at.op(),
        Op::ReturnValue | Op::PtrAccessChain | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff | Op::Select | Op::Phi
    );
    let is_pointer = |&&id: &&Id| at.type_of(id).is_logical_pointer() && at.op_of(id) != Op::Function;
    for &id in at.ids_used_by(at.instruction).iter().filter(is_pointer) {
        ensure!(at, takes_variable_pointers, "the logical pointer %{id} cannot be an operand of this");
        ensure!(
            at,
            at.has_variable_pointers(at.type_of(id).storage),
            "this use of %{id} needs a variable pointers capability for its storage class"
        );
    }
    Ok(())
}

#[inline]
fn takes_pointers(op: Op) -> bool {
    matches!(
        op,
        Op::Load
            | Op::Store
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::FunctionCall
            | Op::ImageTexelPointer
            | Op::CopyMemory
            | Op::CopyMemorySized
            | Op::CopyObject
            | Op::ArrayLength
            | Op::ExtInst
            | Op::Variable
            | Op::EntryPoint
            | Op::LifetimeStart
            | Op::LifetimeStop
            | Op::SpecConstantOp
    ) || is_from_extension(op)
        || matches!(op.class(), Class::Atomic | Class::Debug | Class::Annotation)
}

fn makes_pointers(op: Op) -> bool {
    matches!(
        op,
        Op::Variable
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::FunctionParameter
            | Op::ImageTexelPointer
            | Op::CopyObject
            | Op::Undef
    ) || is_from_extension(op) && op != Op::UntypedPtrAccessChainKHR
}
