//! Constant-creation instructions.

use shadewright_spirv::{Capability, Decoration, Extension, Instruction, Op, Version};

use super::{composite, tensor};
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::{Class, Contents, Type};

pub fn check(at: &Cursor) -> Result {
    let result = at.result();
    match at.op() {
        Op::Constant | Op::SpecConstant => literal(at)?,
        Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            _ = at.result_is(BOOL)?;
        }
        Op::ConstantComposite | Op::SpecConstantComposite => {
            if result.op == Op::TypeTensorARM {
                tensor::constant(at)?
            } else {
                composite::constituents(at)?
            }
            constant_operands(at)?;
        }
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            composite::replicate(at)?;
            constant_operands(at)?;
        }
        Op::ConstantSampler => _ = at.result_is_a(Op::TypeSampler)?,
        Op::ConstantPipeStorage => _ = at.result_is_a(Op::TypePipeStorage)?,
        Op::ConstantNull => {
            ensure!(at, !result.contents.contains(Contents::NO_NULL), "%{} has no null value", result.id)
        }
        Op::SpecConstantOp => operation(at)?,
        Op::ConstantSizeOfEXT => {
            at.result_is(INT.bits(32 | 64))?;
            let ty = at.type_operand(3)?;
            ensure!(
                at,
                ty.contents.contains(Contents::DESCRIPTOR) && !ty.is_array() && ty.op != Op::TypeStruct,
                "%{} must be a descriptor type",
                ty.id
            );
        }
        Op::ConstantDataKHR | Op::SpecConstantDataKHR => data(at, result)?,
        Op::ConstantCompositeContinuedINTEL | Op::SpecConstantCompositeContinuedINTEL => return Ok(()),
        _ => {}
    }
    ensure!(
        at,
        !result.contents.intersects(at.storage_only),
        "8-bit and 16-bit constants need their arithmetic capability"
    );
    Ok(())
}

fn literal(at: &Cursor) -> Result {
    let (ty, last) = (at.result(), at.word(at.len() - 1));
    let unused = ty.width.wrapping_neg() % 32;
    let extended = if ty.class.contains(Class::SIGNED) {
        ((last << unused) as i32 >> unused) as u32
    } else {
        last << unused >> unused
    };
    ensure!(
        at,
        last == extended,
        "the bits of %{} above its width must be zero, or copies of a signed integer's sign",
        at.word(2)
    );
    Ok(())
}

fn data(at: &Cursor, result: &Type) -> Result {
    ensure!(
        at,
        result.op == Op::TypeArray && at.element(result).is(INT),
        "the result type must be an array of integers"
    );
    ensure!(
        at,
        !at.decorations.has(result.id, Decoration::ArrayStride),
        "the data is packed, so %{} cannot have an ArrayStride",
        result.id
    );
    let (given, needed) =
        (at.len() as u64 - 3, (u64::from(result.count) * u64::from(at.element(result).width)).div_ceil(32));
    ensure!(
        at,
        given > 0 && (given == needed || result.count == 0),
        "the array takes {needed} words of data, not {given}"
    );
    Ok(())
}

fn constant_operands(at: &Cursor) -> Result {
    for &id in at.instruction.words_from(3) {
        let op = at.op_of(id);
        ensure!(at, at.is_constant(id) || matches!(op, Op::Undef | Op::PoisonKHR), "%{id} is not a constant");
        ensure!(
            at,
            !op.is_spec_constant() || at.op().is_spec_constant(),
            "%{id} can be specialized, so this must be a specialization constant too"
        );
    }
    Ok(())
}

fn operation(at: &Cursor) -> Result {
    let op = Op(at.word(3) as u16);
    ensure!(at, op.is_spec_constant_operation(), "{op} cannot be a specialization constant operation");
    match op {
        Op::QuantizeToF16 => at.needs(Capability::Shader, op.name())?,
        Op::UConvert if at.version >= Version::V1_4 || at.has_extension(Extension::SPV_AMD_gpu_shader_int16) => {}
        Op::SConvert | Op::FConvert | Op::SNegate => {}
        Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod => {
            at.needs(Capability::Kernel, op.name())?
        }
        _ if matches!(op.class(), shadewright_spirv::Class::Conversion | shadewright_spirv::Class::Memory) => {
            at.needs(Capability::Kernel, op.name())?
        }
        _ => {}
    }
    // The operation is checked as the ordinary instruction that it stands for.
    let words = [&[op.word(at.len() - 1), at.word(1), at.word(2)], at.instruction.words_from(4)].concat();
    match op.class() {
        // A constant pointer is computed from a variable, where no rule of logical addressing applies.
        shadewright_spirv::Class::Memory => Ok(()),
        _ => super::operation(&Cursor { instruction: Instruction::new(&words), ..*at }),
    }
}
