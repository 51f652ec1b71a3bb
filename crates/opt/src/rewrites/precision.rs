//! Lower precision: asking for it everywhere, and computing in 16 bits where it was asked for.

use rustc_hash::FxHashMap;
use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Effect, Function, Id, Ids, Marks, Module, TypeId, UseCounts};
use shadewright_spirv::{Capability, Class, Decoration, GlslStd450, Op};

fn is_single(module: &Module, id: Id) -> bool {
    module.shape(module[module.resolve(id)].ty).is_some_and(|shape| shape.scalar == Scalar::F32)
}

fn is_comparison(module: &Module, id: Id) -> bool {
    module[id].op.class() == Class::RelationalLogical
        && module[id].op != Op::Select
        && is_single(module, module.argument(id, 0))
}

pub fn relax_floats(module: &mut Module) {
    module.edit_functions(|module, function| {
        for id in function.blocks.iter().flat_map(|block| block.parameters.iter().chain(&block.body)).copied() {
            // Packed bits must not be rounded, and a callee or an atomic has its own precision.
            let is_exact =
                module[id].op == Op::Bitcast || module.effect(id) == Effect::Impure && module[id].op != Op::Phi;
            if is_single(module, id) && !is_exact || is_comparison(module, id) {
                module[id].marks |= Marks::RELAXED_PRECISION;
            }
        }
    });
}

/// Whether `id` computes the same, but for rounding, when all of its 32-bit floats have 16 bits.
fn can_narrow(module: &Module, id: Id) -> bool {
    use GlslStd450 as G;
    let is_plain = |used: Id| module.shape(module[module.resolve(used)].ty).is_some();
    match (module[id].op, module.glsl_instruction(id)) {
        _ if module[id].marks.intersects(Marks::DECORATED | Marks::NO_CONTRACTION) => false,
        _ if !is_single(module, id) => is_comparison(module, id),
        (
            _,
            Some((
                G::UnpackSnorm2x16 | G::UnpackUnorm2x16 | G::UnpackHalf2x16 | G::UnpackSnorm4x8 | G::UnpackUnorm4x8,
                _,
            )),
        ) => false,
        (_, Some((_, arguments))) => arguments.iter().copied().all(is_plain),
        (Op::Phi | Op::ConvertSToF | Op::ConvertUToF | Op::Select, _) => true,
        (op, _) => {
            let is_narrow = |used: Id| {
                module
                    .shape(module[module.resolve(used)].ty)
                    .is_some_and(|it| it.scalar.is_float() && it.scalar != Scalar::F32)
            };
            matches!(op.class(), Class::Arithmetic | Class::Composite)
                && module.uses(id).all(|used| is_plain(used) && !is_narrow(used))
        }
    }
}

/// Each relaxed operation gets a twin in 16 bits, and becomes the conversion of that twin for any user that needs 32.
pub fn relaxed_to_half(module: &mut Module) {
    let mut twins = FxHashMap::default();
    module.edit_functions(|module, function| narrow_function(module, function, &mut twins));
    if !twins.is_empty() {
        module.require(Capability::Float16);
    }
    for id in module.ids() {
        module[id].marks -= Marks::RELAXED_PRECISION;
        module.retain_annotations(id, |item| item.decoration() != Some(Decoration::RelaxedPrecision));
    }
}

fn narrow_function(module: &mut Module, function: &mut Function, twins: &mut FxHashMap<Id, Id>) {
    let values = function.blocks.iter().flat_map(|block| block.parameters.iter().chain(&block.body)).copied();
    let chosen: Vec<Id> =
        values.filter(|&id| module[id].marks.contains(Marks::RELAXED_PRECISION) && can_narrow(module, id)).collect();
    for id in chosen {
        // A comparison gives a Boolean, so it is its own twin.
        let twin = if is_single(module, id) { module.duplicate(id) } else { id };
        if twin != id {
            module[twin].ty = module.with_scalar(module[id].ty, Scalar::F16);
        }
        twins.insert(id, twin);
    }
    let narrowed: Vec<Vec<bool>> = function
        .blocks
        .iter()
        .map(|block| block.parameters.iter().map(|it| twins.contains_key(it)).collect())
        .collect();
    let mut cursor = Cursor::new(module);
    for block in &mut function.blocks {
        for parameter in &mut block.parameters {
            if let Some(&twin) = twins.get(parameter) {
                convert(&mut cursor, twin, Scalar::F32, Some(std::mem::replace(parameter, twin)));
            }
        }
        cursor.rewrite_block(block, |cursor, id| {
            let Some(&twin) = twins.get(&id) else { return cursor.keep(id) };
            for index in 0..cursor[id].operand_count() {
                if cursor[id].is_id(index) && is_single(cursor, cursor.argument(id, index)) {
                    let half = half_of(cursor, cursor.argument(id, index), twins);
                    cursor.set_operand(twin, index, half);
                }
            }
            cursor.keep(twin);
            if twin != id {
                convert(cursor, twin, Scalar::F32, Some(id));
            }
        });
        // Edges to one block must keep the same arguments.
        let mut halves = FxHashMap::default();
        for edge in &mut block.edges {
            for (argument, _) in edge.arguments.iter_mut().zip(&narrowed[edge.target]).filter(|&(_, &is_half)| is_half)
            {
                let value = cursor.resolve(*argument);
                *argument = *halves.entry(value).or_insert_with(|| half_of(&mut cursor, value, twins));
            }
        }
        block.body.append(&mut cursor.body);
    }
    let mut counts = UseCounts::default();
    counts.count(module, function);
    let is_needed = |id: &Id| counts.of(*id) > 0 || !twins.contains_key(id);
    function.blocks.iter_mut().for_each(|block| block.body.retain(is_needed));
}

fn half_of(cursor: &mut Cursor, value: Id, twins: &FxHashMap<Id, Id>) -> Id {
    match (twins.get(&value), cursor.value(value)) {
        (Some(&twin), _) => twin,
        (None, Some(constant)) => {
            let ((half, _), ty) = (constant.convert(Scalar::F16), cursor[value].ty);
            let ty = cursor.with_scalar(ty, Scalar::F16);
            cursor.constant(ty, half.components())
        }
        (None, None) => convert(cursor, value, Scalar::F16, None),
    }
}

/// Converts `value`, as the instruction `into` or else a new one. `OpFConvert` takes a matrix only column by column.
fn convert(cursor: &mut Cursor, value: Id, to: Scalar, into: Option<Id>) -> Id {
    let from: TypeId = cursor[value].ty;
    let (op, operands): (Op, Ids) = match cursor.shape(from).map_or(1, |shape| shape.columns) {
        1 => (Op::FConvert, Ids::from_elem(value, 1)),
        columns => {
            let column = |index: u32| {
                let column = cursor.extract(value, &[index]);
                cursor.convert(Op::FConvert, column, to)
            };
            (Op::CompositeConstruct, (0..columns.into()).map(column).collect())
        }
    };
    let ty = cursor.with_scalar(from, to);
    let id = into.unwrap_or_else(|| cursor.add_at(value, Op::Nop, ty, ()));
    cursor.keep_as(id, op, operands);
    id
}
