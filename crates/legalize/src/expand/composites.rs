//! Operations on whole composites, done member by member.

use shadewright_ir::{Cursor, Id, TypeId};
use shadewright_source::limits::translate::EXPANDED_MEMBERS;
use shadewright_spirv::{Class, Op};

fn member_count(cursor: &Cursor, ty: TypeId) -> Option<u32> {
    cursor.member_count(ty).filter(|&count| count as usize <= EXPANDED_MEMBERS.most)
}

/// A member of a value, which for a constant is a constant.
fn member(cursor: &mut Cursor, whole: Id, index: u32) -> Id {
    let is_constant = cursor.is_constant(whole) || cursor[whole].op == Op::Undef;
    match cursor[whole].op {
        Op::CompositeConstruct
            if Some(cursor[whole].operand_count() as u32) == cursor.member_count(cursor[whole].ty) =>
        {
            cursor.argument(whole, index as usize)
        }
        _ => is_constant
            .then(|| cursor.constant_member(whole, index))
            .flatten()
            .unwrap_or_else(|| cursor.extract(whole, &[index])),
    }
}

pub fn store_by_members(cursor: &mut Cursor, id: Id) -> Option<()> {
    let (pointer, value) = (cursor.argument(id, 0), cursor.argument(id, 1));
    for index in 0..member_count(cursor, cursor[value].ty)? {
        let (pointer, value) = (cursor.member_pointer(pointer, index), member(cursor, value, index));
        let store = cursor.duplicate(id);
        cursor.set_operand(store, 0, pointer);
        cursor.set_operand(store, 1, value);
        cursor.keep(store);
    }
    Some(())
}

/// A cast between vectors of different lengths, as casts between each wide component and the narrow ones that share
/// its bits.
fn regroup_bits(cursor: &mut Cursor, value: Id, ty: TypeId) -> Option<Id> {
    let (from, to) = (cursor.vector_size(cursor[value].ty)?, cursor.vector_size(ty)?);
    let (groups, narrow) = (from.min(to), if from > to { cursor[value].ty } else { ty });
    let (size, component) = (from.max(to) / groups, cursor.member_type(ty, 0));
    let operands = (cursor.member_type(narrow, 0), size);
    let group_type = cursor.intern_type(Op::TypeVector, operands);
    let mut parts = Vec::new();
    for group in 0..groups {
        parts.push(if from > to {
            let picks: Vec<u32> = (group * size..(group + 1) * size).collect();
            let narrow = cursor.emit(Op::VectorShuffle, group_type, (value, value, picks));
            cursor.emit(Op::Bitcast, component, narrow)
        } else {
            let wide = cursor.extract(value, &[group]);
            cursor.emit(Op::Bitcast, group_type, wide)
        });
    }
    Some(cursor.emit(Op::CompositeConstruct, ty, parts))
}

pub fn formula(cursor: &mut Cursor, id: Id, operands: &[Id]) -> Option<Id> {
    let (op, ty) = (cursor[id].op, cursor[id].ty);
    if op == Op::Bitcast && cursor.vector_size(ty) != cursor.vector_size(cursor[operands[0]].ty) {
        return regroup_bits(cursor, operands[0], ty);
    }
    let is_component_wise = cursor.vector_size(ty).is_some()
        && matches!(
            op.class(),
            Class::Arithmetic
                | Class::Bit
                | Class::RelationalLogical
                | Class::Conversion
                | Class::NonUniform
                | Class::Extension
        );
    if !is_component_wise && !matches!(op, Op::Load | Op::CopyLogical | Op::Select) {
        return None;
    }
    let mut parts = Vec::new();
    for index in 0..member_count(cursor, ty)? {
        let (part, part_type) = (cursor.duplicate(id), cursor.member_type(ty, index));
        cursor.retain_annotations(part, |item| !item.is_name());
        cursor[part].ty = part_type;
        for position in 0..cursor[id].operand_count() {
            let operand = cursor.argument(id, position);
            let narrowed = match op {
                _ if !cursor[id].is_id(position) || !operands.contains(&operand) => continue,
                Op::Load if position == 0 => cursor.member_pointer(operand, index),
                _ if cursor.member_count(cursor[operand].ty).is_some() => member(cursor, operand, index),
                _ => continue,
            };
            cursor.set_operand(part, position, narrowed);
        }
        let source = cursor.argument(part, 0);
        if op == Op::CopyLogical && cursor[source].ty == part_type {
            parts.push(source);
        } else {
            cursor.keep(part);
            parts.push(part);
        }
    }
    Some(cursor.emit(Op::CompositeConstruct, ty, parts))
}
