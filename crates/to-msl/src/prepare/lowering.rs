//! The last changes to the code, in one walk: blocks of built-ins become variables, barriers are joined, and operands
//! that the text repeats get names.

use rustc_hash::FxHashMap;
use shadewright_ir::{Cursor, Id, Member, Module, Qualifiers};
use shadewright_spirv::{BuiltIn, Class, Decoration, ExecutionModel, Op, Scope, StorageClass};

use crate::operations::synchronization::semantics;
use crate::{Options, images};

/// Whether `id` loads or stores the whole of `gl_PerVertex`, which must be done member by member.
pub fn stores_built_in_block(module: &Module, id: Id) -> bool {
    matches!(module[id].op, Op::Load | Op::Store) && is_built_in_block(module, module.argument(id, 0))
}

fn is_built_in_block(module: &Module, id: Id) -> bool {
    module[id].op == Op::Variable
        && module.literal(id, 0) == StorageClass::Output.0
        && module.annotations(module.pointee(id)).any(|item| item.decoration() == Some(Decoration::BuiltIn))
}

pub fn lower(module: &mut Module, options: &Options) {
    let blocks: Vec<Id> = module.globals.iter().copied().filter(|&id| is_built_in_block(module, id)).collect();
    let model = module.entry_points[0].model;
    let mut members = FxHashMap::default();
    // A vertex function that returns no position is one that draws nothing.
    for &block in &blocks {
        let is_position = |it: &Member| it.decorations.built_in == Some(BuiltIn::Position);
        if let Some(index) = module.members(module.pointee(block)).iter().position(is_position) {
            members.insert((block, index as u32), member_variable(module, block, index as u32));
        }
    }
    module.rewrite_code(|cursor, id| match cursor[id].op {
        Op::AccessChain | Op::InBoundsAccessChain if blocks.contains(&cursor.argument(id, 0)) => {
            let (block, index) = (cursor.argument(id, 0), cursor.index(cursor.argument(id, 1)).unwrap_or(0));
            let variable = *members.entry((block, index)).or_insert_with(|| member_variable(cursor, block, index));
            match cursor.arguments_from(id, 2).to_vec() {
                rest if rest.is_empty() => cursor.replace(id, variable),
                rest => cursor.keep_as(id, Op::AccessChain, (variable, rest)),
            }
        }
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => split_pointer_chain(cursor, id),
        // Raster order groups make the whole shader the critical section.
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {}
        Op::MemoryBarrier if model != ExecutionModel::GLCompute && !options.is_since(32) => {}
        Op::MemoryBarrier | Op::ControlBarrier => barrier(cursor, id),
        op => {
            if op.class() == Class::Image && images::repeats_coordinate(cursor, id, options) {
                name_operand(cursor, id, 1);
            }
            cursor.keep(id);
        }
    });
    if !blocks.is_empty() {
        module.retain_globals(|_, id| !blocks.contains(&id));
        module.resolve_all();
    }
}

fn member_variable(module: &mut Module, block: Id, index: u32) -> Id {
    let member = module.members(module.pointee(block)).swap_remove(index as usize);
    let (ty, decorations) = (member.ty, member.decorations);
    let variable = module.add_variable(StorageClass::Output, ty);
    module.decorate(variable, Decoration::BuiltIn, decorations.built_in);
    if decorations.has(Qualifiers::INVARIANT) || module.has_decoration(block, Decoration::Invariant) {
        module.decorate(variable, Decoration::Invariant, ());
    }
    variable
}

/// The step to another element and the way into it are written apart.
fn split_pointer_chain(cursor: &mut Cursor, id: Id) {
    let (step, rest) = ([0, 1].map(|position| cursor.argument(id, position)), cursor.arguments_from(id, 2).to_vec());
    if rest.is_empty() {
        return cursor.keep_as(id, Op::PtrAccessChain, step);
    }
    let element = cursor.binary(Op::PtrAccessChain, step[0], step[1]);
    cursor.keep_as(id, Op::AccessChain, (element, rest));
}

/// A barrier in MSL orders memory too, so one takes over the memory barriers just before it.
fn barrier(cursor: &mut Cursor, id: Id) {
    let is_for_workgroup =
        cursor[id].op == Op::MemoryBarrier || cursor.index(cursor.argument(id, 0)) != Some(Scope::Subgroup.0);
    if let Some(before) =
        cursor.body.last().copied().filter(|&it| cursor[it].op == Op::MemoryBarrier && is_for_workgroup)
    {
        let (bits, position) = (semantics(cursor, before) | semantics(cursor, id), cursor[id].operand_count() - 1);
        let both = cursor.word(bits.0);
        cursor.set_operand(id, position, both);
        // The wider scope has the lower number.
        let scopes = [cursor.argument(before, 0), cursor.argument(id, position - 1)];
        let scope = scopes.into_iter().min_by_key(|&scope| cursor.index(scope));
        cursor.set_operand(id, position - 1, scope);
        cursor.body.pop();
    }
    cursor.keep(id);
}

/// A copy always gets a name.
fn name_operand(cursor: &mut Cursor, id: Id, position: usize) {
    let operand = cursor.argument(id, position);
    let is_variable = cursor[operand].op == Op::Load && cursor.is_variable(cursor.argument(operand, 0));
    if !is_variable && !cursor.is_constant(operand) && cursor[operand].op != Op::FunctionParameter {
        let copy = cursor.unary(Op::CopyObject, operand);
        cursor.set_operand(id, position, copy);
    }
}
