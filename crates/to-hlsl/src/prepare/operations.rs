//! The instructions that HLSL lacks, said with those that it has.

use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id, ImageAccess, ImageAction, Module};
use shadewright_lift::Refusal;
use shadewright_spirv::{BuiltIn, Class, Dim, ExecutionModel, GroupOperation, ImageOperands, Op, StorageClass};

use super::Facts;
use crate::language::Target;
use crate::operations;

pub fn rewrite(module: &mut Module, target: Target, facts: &Facts) -> Result<(), Refusal> {
    let may_respell = |id: Id| matches!(module[id].op.class(), Class::Image | Class::Atomic | Class::NonUniform);
    if facts.is_interlocked || module.code().any(may_respell) {
        module.rewrite_code(respell);
    }
    shadewright_legalize::expand(module, |module, id| lacks(module, id, target, facts))?;
    if module
        .globals
        .iter()
        .any(|&id| module[id].op == Op::TypeInt && module.scalar(id.as_type()).is_some_and(|it| target.widens(it)))
    {
        module.rewrite_code(|cursor, id| cast_widened_operands(cursor, id, target));
    }
    Ok(())
}

/// The printer would give an operand the sign that its operation means by a mere cast. An integer that is held in more
/// bits must be extended anew, as it is after an instruction of its own.
fn cast_widened_operands(cursor: &mut Cursor, id: Id, target: Target) {
    cursor.resolve_uses(id);
    let is_shift = matches!(cursor[id].op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic);
    if let Some(is_signed) = shadewright_lift::signedness(cursor, id) {
        for position in 0..if is_shift { 1 } else { cursor[id].operand_count() } {
            let operand = if cursor[id].is_id(position) { cursor.argument(id, position) } else { continue };
            if let Some(shape) = cursor.shape(cursor[operand].ty).filter(|it| target.widens(it.scalar)) {
                let cast = cursor.convert(Op::Bitcast, operand, shape.scalar.with_sign(is_signed));
                cursor.set_operand(id, position, cast);
            }
        }
    }
    cursor.keep(id);
}

fn lacks(module: &Module, id: Id, target: Target, facts: &Facts) -> bool {
    let (op, ty, first) = (module[id].op, module[id].ty, || module.argument(id, 0));
    match op {
        Op::Load | Op::Store => is_scattered(module, first(), target, facts),
        Op::AccessChain | Op::CompositeExtract | Op::CompositeConstruct | Op::FAdd | Op::FMul | Op::IAdd | Op::IMul => {
            false
        }
        Op::CopyMemory => true,
        Op::CopyLogical => facts.declared_type(ty) != facts.declared_type(module[first()].ty),
        Op::Select => module.shape(ty).is_none(),
        Op::Bitcast => match [ty, module[first()].ty].map(|ty| module.shape(ty)) {
            [Some(to), Some(from)] if to.rows > 1 && from.rows > 1 => {
                to.rows != from.rows || !operations::has_direct_bitcast(from, to, target)
            }
            _ => false,
        },
        Op::ImageGather | Op::ImageDrefGather => module.image_access(id).is_some_and(|it| it.offsets.is_some()),
        Op::GroupNonUniformLogicalAnd | Op::GroupNonUniformLogicalOr | Op::GroupNonUniformLogicalXor => {
            module.vector_size(ty).is_some()
        }
        _ if op == Op::ExtInst || matches!(op.class(), Class::Arithmetic | Class::RelationalLogical) => {
            !operations::is_spelt(module, id, target)
        }
        _ => false,
    }
}

/// Whether what `pointer` points to is not one thing in the text, so that it is read and written member by member.
fn is_scattered(module: &Module, pointer: Id, target: Target, facts: &Facts) -> bool {
    let ty = module.pointee(pointer);
    match module[ty].op {
        Op::TypeStruct if module[pointer].op == Op::CopyObject => {
            is_scattered(module, module.argument(pointer, 0), target, facts)
        }
        // DXC reads past the end when it copies such a thing out of a constant buffer.
        Op::TypeStruct | Op::TypeArray
            if facts.holds_matrices.contains(&ty) && facts.is_in_constant_buffer(module, pointer) =>
        {
            true
        }
        Op::TypeStruct | Op::TypeArray if target.stage == ExecutionModel::MeshEXT => {
            module.storage_class(pointer) == Some(StorageClass::Output) || facts.scattered.contains(&pointer)
        }
        Op::TypeStruct => facts.scattered.contains(&pointer),
        _ => false,
    }
}

fn respell(cursor: &mut Cursor, id: Id) {
    match cursor[id].op.class() {
        Class::Image => cursor.image_access(id).into_iter().for_each(|access| image(cursor, id, &access)),
        Class::Atomic => return atomic(cursor, id),
        Class::NonUniform => return scan(cursor, id),
        // The views themselves keep the order.
        _ if matches!(cursor[id].op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT) => return,
        _ => {}
    }
    cursor.keep(id);
}

/// The first `count` components of a vector.
fn leading(cursor: &mut Cursor, vector: Id, count: u32) -> Id {
    let Some(shape) = cursor.shape(cursor.value_type(vector)).filter(|it| u32::from(it.rows) != count) else {
        return vector;
    };
    if count == 1 {
        return cursor.extract(vector, &[0]);
    }
    let ty = cursor.vector_type(shape.scalar, count);
    cursor.emit(Op::VectorShuffle, ty, (vector, vector, Vec::from_iter(0..count)))
}

fn image(cursor: &mut Cursor, id: Id, access: &ImageAccess) {
    let Some(image) = cursor.image_type(cursor.value_type(access.image)) else { return };
    let axes = image.axes();
    if access.is_projective {
        let (place, divisor) = (leading(cursor, access.coordinate, axes), cursor.extract(access.coordinate, &[axes]));
        let ty = cursor.value_type(place);
        let divisors =
            if axes > 1 { cursor.emit(Op::CompositeConstruct, ty, vec![divisor; axes as usize]) } else { divisor };
        let place = cursor.binary(Op::FDiv, place, divisors);
        cursor.set_operand(id, 1, place);
        if let Some(reference) = access.reference {
            let reference = cursor.binary(Op::FDiv, reference, divisor);
            cursor.set_operand(id, 2, reference);
        }
        cursor[id].op = match cursor[id].op {
            Op::ImageSampleProjImplicitLod => Op::ImageSampleImplicitLod,
            Op::ImageSampleProjExplicitLod => Op::ImageSampleExplicitLod,
            Op::ImageSampleProjDrefImplicitLod => Op::ImageSampleDrefImplicitLod,
            _ => Op::ImageSampleDrefExplicitLod,
        };
    } else if image.dim == Dim::SubpassData {
        // An attachment is a texture, read at the fragment's own place.
        let ty = cursor.vector_type(Scalar::F32, 4);
        let variable = cursor.built_in_input(BuiltIn::FragCoord, ty);
        let position = cursor.load(variable);
        let place = leading(cursor, position, 2);
        let place = cursor.convert(Op::ConvertFToS, place, Scalar::I32);
        cursor.set_operand(id, 1, place);
    } else if let Some(offset) =
        access.offset.filter(|&it| access.action == ImageAction::Fetch && !cursor.is_constant(it))
    {
        let place = leading(cursor, access.coordinate, axes + u32::from(image.is_arrayed));
        let zero = cursor.member_type(cursor.value_type(place), 0);
        let offset = if image.is_arrayed {
            let (zero, ty) = (cursor.zero(zero), cursor.value_type(place));
            cursor.emit(Op::CompositeConstruct, ty, [offset, zero])
        } else {
            offset
        };
        let place = cursor.binary(Op::IAdd, place, offset);
        let mask = ImageOperands(access.mask.0 & (ImageOperands::Lod.0 | ImageOperands::Sample.0));
        cursor.rewrite(id, Op::ImageFetch, (access.image, place, mask, access.lod, access.sample));
    }
}

/// Each of HLSL's atomics combines the memory with a value, and gives what was there.
fn atomic(cursor: &mut Cursor, id: Id) {
    let Some(access) = cursor.atomic_access(id) else { return cursor.keep(id) };
    let ty = cursor.pointee(access.pointer);
    let is_float = cursor.scalar(ty).is_some_and(Scalar::is_float);
    let (op, value) = match (cursor[id].op, access.value) {
        (Op::AtomicLoad, _) if is_float => return cursor.keep_as(id, Op::Load, access.pointer),
        (Op::AtomicLoad, _) => (Op::AtomicOr, cursor.zero(ty)),
        // A store of a word is atomic there, and FXC refuses shared memory that nothing but atomics has set.
        (Op::AtomicStore, Some(value))
            if cursor.storage_class(access.pointer) == Some(StorageClass::Workgroup)
                && cursor.width(ty) == Some(32) =>
        {
            return cursor.keep_as(id, Op::Store, [access.pointer, value]);
        }
        (Op::AtomicStore, Some(value)) => (Op::AtomicExchange, value),
        (Op::AtomicIIncrement, _) => (Op::AtomicIAdd, cursor.scalar_constant(ty, 1)),
        (Op::AtomicIDecrement, _) => (Op::AtomicIAdd, cursor.scalar_constant(ty, u64::MAX)),
        (Op::AtomicISub, Some(value)) => {
            let zero = cursor.zero(ty);
            (Op::AtomicIAdd, cursor.binary(Op::ISub, zero, value))
        }
        _ => return cursor.keep(id),
    };
    cursor[id].ty = ty;
    cursor.keep_as(id, op, [access.pointer, access.scope, access.semantics, value]);
}

/// A wave's scans leave out the lane's own value.
fn scan(cursor: &mut Cursor, id: Id) {
    let group = cursor.group_instruction(id);
    let own = group.arguments.first().copied().filter(|_| group.operation == Some(GroupOperation::InclusiveScan));
    let (op, own) = match (cursor[id].op, own) {
        (Op::GroupNonUniformIAdd, Some(own)) => (Op::IAdd, own),
        (Op::GroupNonUniformFAdd, Some(own)) => (Op::FAdd, own),
        (Op::GroupNonUniformIMul, Some(own)) => (Op::IMul, own),
        (Op::GroupNonUniformFMul, Some(own)) => (Op::FMul, own),
        _ => return cursor.keep(id),
    };
    let others =
        cursor.emit(cursor[id].op, cursor[id].ty, (cursor.argument(id, 0), GroupOperation::ExclusiveScan, own));
    cursor.keep_as(id, op, [others, own]);
}
