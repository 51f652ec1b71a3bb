//! Instructions of OpenCL kernels: pipes and asynchronous copies.

use shadewright_spirv::{AccessQualifier, AddressingModel, Op, StorageClass as S};

use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::type_set::*;

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::GroupAsyncCopy => async_copy(at),
        Op::GroupWaitEvents => {
            at.expect(2, I32)?;
            let events = at.expect_pointer(3)?;
            ensure!(
                at,
                events.op != Op::TypePointer || at.element(events).op == Op::TypeEvent,
                "{} must point to events",
                at.named(3)
            );
            Ok(())
        }
        _ => pipe(at),
    }
}

/// The integer type of a size, under physical addressing.
pub fn size_type(at: &Cursor) -> Result<TypeSet> {
    match at.addressing {
        AddressingModel::Physical32 => Ok(I32),
        AddressingModel::Physical64 => Ok(INT.bits(64)),
        _ => fail!(at, "this needs a physical addressing model"),
    }
}

fn async_copy(at: &Cursor) -> Result {
    at.result_is_a(Op::TypeEvent)?;
    let (target, source) = (at.expect_pointer(4)?, at.expect_pointer(5)?);
    let classes = [target.storage, source.storage];
    ensure!(
        at,
        classes.contains(&Some(S::Workgroup)) && classes.contains(&Some(S::CrossWorkgroup)),
        "the copy must be between Workgroup and CrossWorkgroup"
    );
    ensure!(
        at,
        at.element(target).is(NUMBERS) && target.element == source.element,
        "both pointers must point to one type, {NUMBERS}"
    );
    at.expect(6, size_type(at)?)?;
    at.expect(7, size_type(at)?)?;
    at.expect_a(8, Op::TypeEvent).map(drop)
}

/// Pipe instructions share their operands' names, and a name decides the type.
fn pipe(at: &Cursor) -> Result {
    let op = at.op();
    match op {
        Op::IsValidReserveId => _ = at.result_is(BOOL)?,
        Op::CreatePipeFromPipeStorage => _ = at.result_is_a(Op::TypePipe)?,
        _ if families::reserves_packets(op) => _ = at.result_is_a(Op::TypeReserveId)?,
        _ if op.has_result() => _ = at.result_is(I32)?,
        _ => {}
    }
    for index in 1..at.len() {
        match at.operand_name(index) {
            "Pipe" => {
                let access = AccessQualifier(at.def(at.expect_a(index, Op::TypePipe)?.id).word(2));
                let fits = match access {
                    AccessQualifier::ReadOnly => !families::writes_pipe(op),
                    AccessQualifier::WriteOnly => !families::reads_pipe(op),
                    _ => false,
                };
                ensure!(at, fits, "the pipe cannot be {access}");
            }
            "Pointer" => ensure!(
                at,
                at.operand(index).points_into(&[S::Generic]),
                "{} must be a pointer into Generic",
                at.named(index)
            ),
            "Reserve Id" => _ = at.expect_a(index, Op::TypeReserveId)?,
            "Pipe Storage" => _ = at.expect_a(index, Op::TypePipeStorage)?,
            "Index" | "Num Packets" | "Packet Size" | "Packet Alignment" => _ = at.expect(index, I32)?,
            _ => {}
        }
    }
    Ok(())
}
