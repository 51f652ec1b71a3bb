//! Function instructions.

use shadewright_spirv::{Capability, Id, Op, StorageClass as S};

use super::composite::logically_match;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::types::Type;

pub fn definition(at: &Cursor) -> Result {
    let ty = at.expect_def(4, Op::TypeFunction)?;
    ensure!(
        at,
        ty.word(2) == at.word(1),
        "the result type must be %{}, the return type of %{}",
        ty.word(2),
        at.word(4)
    );
    Ok(())
}

pub fn parameter(at: &Cursor, index: usize) -> Result {
    let function = at.function.expect("the layout puts parameters in functions");
    let (_, types) = at.signature(function.id).expect("the function was checked before its parameters");
    // Bounded by the limit on parameters, unless line instructions come between them.
    let number =
        (function.records.start..index).filter(|&earlier| at.record(earlier).op() == Op::FunctionParameter).count();
    ensure!(at, number < types.len(), "%{} has only {} parameters", function.id, types.len());
    ensure!(
        at,
        at.word(1) == types[number],
        "parameter {number} of %{} must have type %{}",
        function.id,
        types[number]
    );
    Ok(())
}

pub fn call(at: &Cursor) -> Result {
    let callee = at.word(3);
    let Some((returned, parameters)) = at.signature(callee) else { fail!(at, "%{callee} is not a function") };
    ensure!(at, at.word(1) == returned, "the result type must be %{returned}, which %{callee} returns");
    ensure!(
        at,
        at.len() - 4 == parameters.len(),
        "%{callee} takes {} arguments, not {}",
        parameters.len(),
        at.len() - 4
    );
    if at.is_logical() && !at.options.relaxes_pointers() {
        let storage = at.result().storage.filter(|&storage| storage != S::PhysicalStorageBuffer);
        ensure!(
            at,
            storage.is_none() || at.has_variable_pointers(storage),
            "%{callee} returns a logical pointer, which needs a variable pointers capability for its storage class"
        );
    }
    for (index, &parameter) in (4..).zip(parameters) {
        let (given, wanted) = (at.operand(index), at.ty(parameter));
        let is_legalizable = at.options.before_hlsl_legalization
            && given.is_pointer()
            && wanted.is_pointer()
            && logically_match(at, given.element, wanted.element)
            && decorated_alike(at, given, wanted);
        if !is_legalizable {
            at.expect_type(index, parameter)?;
        }
        if let Some(storage) = wanted.storage.filter(|_| at.is_logical() && !at.options.relaxes_pointers()) {
            pointer_argument(at, at.word(index), storage)?;
        }
    }
    Ok(())
}

/// Whether the argument's pointer and pointee types have every decoration of the parameter's.
fn decorated_alike(at: &Cursor, given: &Type, wanted: &Type) -> bool {
    [(given.id, wanted.id), (given.element, wanted.element)].into_iter().all(|(given, wanted)| {
        at.decorations
            .of(wanted)
            .iter()
            .all(|it| at.decorations.find(given, it.member, it.decoration) == Some(it.value()))
    })
}

fn pointer_argument(at: &Cursor, argument: Id, storage: S) -> Result {
    match storage {
        S::PhysicalStorageBuffer | S::UniformConstant => return Ok(()),
        S::Function | S::Private | S::Workgroup | S::AtomicCounter | S::TileImageEXT | S::TileAttachmentQCOM => {}
        S::StorageBuffer => ensure!(
            at,
            at.has(Capability::VariablePointersStorageBuffer),
            "passing %{argument}, a pointer into StorageBuffer, needs a variable pointers capability"
        ),
        _ => fail!(at, "%{argument} points into {storage}, so it cannot be an argument"),
    }
    let is_whole = at.is_variable(argument) || at.op_of(argument) == Op::FunctionParameter;
    ensure!(
        at,
        is_whole || at.has_variable_pointers(Some(storage)),
        "the pointer %{argument} must be a variable or a parameter, not a part of one"
    );
    Ok(())
}
