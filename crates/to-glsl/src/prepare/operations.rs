//! Which operations a version lacks, and keeping the precision of those that it has.

use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id, Kind, Marks, Module, Type};
use shadewright_legalize as legalize;
use shadewright_lift::Refusal;
use shadewright_spirv::{Class, Decoration, GlslStd450 as G, Op, StorageClass};

use super::Facts;
use crate::Options;
use crate::features::{self, Target};
use crate::operations::{has_output_argument, look_up};

pub fn rewrite(module: &mut Module, options: &Options, target: Target, facts: &Facts) -> Result<(), Refusal> {
    module.rewrite_code(|cursor, id| {
        respell(cursor, id, options, target);
        cursor.keep(id);
    });
    legalize::expand(module, |module, id| lacks(module, id, options, target, facts))
}

/// Changes an instruction to one that GLSL has, and that gives a result which the module allows.
fn respell(cursor: &mut Cursor, id: Id, options: &Options, target: Target) {
    let has_control = target.is_since(400, features::NEVER);
    cursor[id].op = match cursor[id].op {
        Op::DPdxFine | Op::DPdxCoarse if !has_control => Op::DPdx,
        Op::DPdyFine | Op::DPdyCoarse if !has_control => Op::DPdy,
        Op::FwidthFine | Op::FwidthCoarse if !has_control => Op::Fwidth,
        Op::FOrdNotEqual if options.relax_nan_checks => Op::FUnordNotEqual,
        Op::AccessChain | Op::InBoundsAccessChain => return keep_indices_within(cursor, id),
        Op::SMod if target.is_legacy() => Op::SRem,
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain
            if cursor.storage_class(id) == Some(StorageClass::PhysicalStorageBuffer) =>
        {
            return move_address(cursor, id);
        }
        op => op,
    };
    let relaxed = match cursor.glsl_instruction(id).filter(|_| options.relax_nan_checks) {
        Some((G::NMin, _)) => G::FMin,
        Some((G::NMax, _)) => G::FMax,
        Some((G::NClamp, _)) => G::FClamp,
        _ => return,
    };
    cursor.set_operand(id, 1, relaxed);
}

/// A constant index out of bounds, as an unrolled loop leaves in a branch that is never taken, is an error in GLSL.
fn keep_indices_within(cursor: &mut Cursor, chain: Id) {
    let mut ty = cursor.pointee(cursor.argument(chain, 0));
    for position in 1..cursor[chain].operand_count() {
        let index = cursor.argument(chain, position);
        let number = cursor.index(index);
        if cursor[ty].op != Op::TypeStruct
            && number.is_some_and(|it| cursor.member_count(ty).is_some_and(|count| it >= count))
        {
            let zero = cursor.word(0);
            cursor.set_operand(chain, position, zero);
        }
        ty = cursor.member_type(ty, number.unwrap_or(0));
    }
}

/// A step from one element to another at an address is arithmetic on that address.
fn move_address(cursor: &mut Cursor, id: Id) {
    let (base, element, rest) = (cursor.argument(id, 0), cursor.argument(id, 1), cursor.arguments_from(id, 2).to_vec());
    let (ty, long) = (cursor[base].ty, cursor.scalar_type(Scalar::U64));
    let stride = cursor.array_stride(ty).unwrap_or(0);
    let (address, stride) = (cursor.emit(Op::ConvertPtrToU, long, base), cursor.scalar_constant(long, stride.into()));
    let element = cursor.convert(Op::SConvert, element, Scalar::I64);
    let distance = cursor.binary(Op::IMul, stride, element);
    let moved = cursor.binary(Op::IAdd, address, distance);
    if rest.is_empty() {
        return cursor.rewrite(id, Op::ConvertUToPtr, moved);
    }
    let pointer = cursor.emit(Op::ConvertUToPtr, ty, moved);
    cursor.rewrite(id, Op::AccessChain, (pointer, rest));
}

/// Whether what `pointer` points to can be read or written only member by member.
fn is_scattered(module: &Module, pointer: Id, options: &Options, target: Target) -> bool {
    let ty = module.pointee(pointer);
    if !matches!(module[ty].op, Op::TypeStruct | Op::TypeArray) {
        return false;
    }
    let (root, element) = (module.root(pointer), module.innermost_element(ty));
    match module.storage_class(pointer) {
        _ if ty != element && !module.is_handle(element) && !target.has(features::ARRAY_VALUES) => true,
        Some(StorageClass::Function | StorageClass::Private | StorageClass::UniformConstant) => false,
        Some(StorageClass::Input | StorageClass::Output) => {
            root == pointer || module.is_block(element) || module.has_decoration(root, Decoration::BuiltIn)
        }
        _ => {
            module.is_block(element)
                && !(module.is_variable(root)
                    && super::is_plain_uniform(module.kind(root), options, target)
                    && module.kind(root) != Kind::StorageBuffer)
        }
    }
}

fn lacks(module: &Module, id: Id, options: &Options, target: Target, facts: &Facts) -> bool {
    let (op, ty) = (module[id].op, module[id].ty);
    match op {
        Op::Load | Op::Store => is_scattered(module, module.argument(id, 0), options, target),
        Op::CopyMemory => true,
        Op::AccessChain | Op::CompositeExtract | Op::CompositeConstruct | Op::FAdd | Op::FMul | Op::IAdd => false,
        Op::CopyLogical => {
            let [one, other] = [ty, module[module.argument(id, 0)].ty].map(|ty| module.innermost_element(ty));
            let declared = |ty| facts.structures.get(&ty).copied().unwrap_or(ty);
            declared(one) != declared(other)
        }
        Op::Select => match (module.type_of(module.argument(id, 0)), module.shape(ty)) {
            (Type::Vector { .. }, Some(shape)) => {
                !if shape.scalar.is_float() { target.is_since(130, 300) } else { target.is_since(450, 310) }
            }
            (_, shape) => shape.is_none() && target.is_es && module.member_count(ty).is_some(),
        },
        Op::Bitcast => match [ty, module[module.argument(id, 0)].ty].map(|ty| module.vector_size(ty)) {
            [Some(to), Some(from)] => to != from,
            _ => false,
        },
        Op::ExtInst if target.is_legacy() && matches!(module.glsl_instruction(id), Some((G::ModfStruct, _))) => true,
        _ if matches!(op, Op::ExtInst | Op::Transpose)
            || matches!(op.class(), Class::Arithmetic | Class::Bit | Class::RelationalLogical | Class::Conversion) =>
        {
            look_up(module, id).map_or(!has_output_argument(module, id), |(_, feature)| !target.can_have(feature))
        }
        _ => false,
    }
}

/// ESSL computes at the highest precision among an operation's operands, and SPIR-V at that of its result. So an
/// operation at full precision whose operands are all relaxed gets a full copy of one.
pub fn keep_precision(module: &mut Module) {
    let is_relaxed = |module: &Module, id: Id| module[id].marks.contains(Marks::RELAXED_PRECISION);
    module.rewrite_code(|cursor, id| {
        let computes = cursor[id].op.class() == Class::Arithmetic || cursor.glsl_instruction(id).is_some();
        if computes && !is_relaxed(cursor, id) {
            let is_value = |&position: &usize| {
                let operand = cursor.argument(id, position);
                cursor[id].is_id(position) && cursor.shape(cursor[operand].ty).is_some() && !cursor.is_constant(operand)
            };
            let values: Vec<usize> = (0..cursor[id].operand_count()).filter(is_value).collect();
            if let Some(&first) = values
                .first()
                .filter(|_| values.iter().all(|&position| is_relaxed(cursor, cursor.argument(id, position))))
            {
                let copy = cursor.unary(Op::CopyObject, cursor.argument(id, first));
                cursor.set_operand(id, first, copy);
            }
        }
        cursor.keep(id);
    });
}
