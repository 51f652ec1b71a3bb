//! WGSL's immediate data cannot hold an array. Push constants that do become a block with a member for each element, and
//! an index that is not constant chooses among those.

use shadewright_ir::{Cursor, Id, Module, TypeId};
use shadewright_lift::Refusal;
use shadewright_source::limits::translate::IMMEDIATE_PARTS;
use shadewright_spirv::{Decoration, Op, StorageClass};

/// A scalar, vector or matrix in the block.
#[derive(Clone, Default)]
struct Leaf {
    path: Vec<u32>,
    name: String,
    ty: TypeId,
    offset: u32,
    matrix_stride: Option<u32>,
}

/// Adds the leaves within `part`, and gives whether it holds an array.
fn find_leaves(module: &Module, part: Leaf, leaves: &mut Vec<Leaf>) -> Option<bool> {
    if module.shape(part.ty).is_some() {
        leaves.push(part);
        return (leaves.len() <= IMMEDIATE_PARTS.most).then_some(false);
    }
    let (members, mut has_array) = (module.members(part.ty), module[part.ty].op == Op::TypeArray);
    for index in 0..module.member_count(part.ty).filter(|&count| count as usize <= IMMEDIATE_PARTS.most)? {
        let mut inner = Leaf { ty: module.member_type(part.ty, index), ..part.clone() };
        let member = members.get(index as usize);
        let distance =
            member.map_or_else(|| module.array_stride(part.ty)?.checked_mul(index), |it| it.decorations.offset)?;
        let name = member.filter(|it| !it.name.is_empty()).map_or(index.to_string(), |it| it.name.to_string());
        inner.path.push(index);
        inner.name = if part.name.is_empty() { name } else { format!("{}_{name}", part.name) };
        inner.offset = part.offset.checked_add(distance)?;
        inner.matrix_stride = member.map_or(part.matrix_stride, |it| it.decorations.matrix_stride);
        has_array |= find_leaves(module, inner, leaves)?;
    }
    Some(has_array)
}

/// The layout of `variable` must be WGSL's already.
pub fn remove_arrays(module: &mut Module, variable: Id) -> Result<(), Refusal> {
    let (old, mut leaves) = (module.pointee(variable), Vec::new());
    if find_leaves(module, Leaf { ty: old, ..Leaf::default() }, &mut leaves) != Some(true) {
        return Ok(());
    }
    let is_within = move |module: &Module, pointer: Id| module.root(pointer) == variable;
    shadewright_legalize::expand(module, |module, id| {
        module[id].op == Op::Load && module.shape(module[id].ty).is_none() && is_within(module, module.argument(id, 0))
    })?;
    module.resolve_all();

    let block = module.intern_type(Op::TypeStruct, leaves.iter().map(|leaf| leaf.ty).collect::<Vec<_>>());
    module.decorate(block, Decoration::Block, ());
    if let Some(name) = module.name(old).map(|name| name.into_owned()) {
        module.set_name(block, &name);
    }
    for (index, leaf) in (0..).zip(&leaves) {
        module.name_member(block, index, &leaf.name);
        module.decorate_member(block, index, Decoration::Offset, leaf.offset);
        if let Some(stride) = leaf.matrix_stride {
            module.decorate_member(block, index, Decoration::MatrixStride, stride);
        }
    }
    let flat = module.add_variable(StorageClass::PushConstant, block);
    module.copy_annotations(variable, flat);
    module.rewrite_code(|cursor, id| match cursor[id].op {
        Op::AccessChain | Op::InBoundsAccessChain if is_within(cursor, id) => {}
        Op::Load if is_within(cursor, cursor.argument(id, 0)) => {
            let value = load(cursor, id, flat, &leaves);
            cursor.replace(id, value);
        }
        _ => cursor.keep(id),
    });
    module.retain_globals(|_, id| id != variable);
    module.resolve_all();
    Ok(())
}

/// What the load `id` gives, from the members of `flat`.
fn load(cursor: &mut Cursor, id: Id, flat: Id, leaves: &[Leaf]) -> Id {
    let (mut pointer, mut indices, mut value) = (cursor.argument(id, 0), Vec::new(), None);
    while let Some(chain) = cursor.chain(pointer) {
        indices.splice(0..0, chain.indices.iter().map(|&index| cursor.resolve(index)));
        pointer = chain.base;
    }
    for (member, leaf) in (0..).zip(leaves) {
        let steps = || indices.iter().copied().zip(leaf.path.iter().copied());
        if !steps().all(|(index, step)| cursor.index(index).is_none_or(|index| index == step)) {
            continue;
        }
        let within = [&[cursor.word(member)], indices.get(leaf.path.len()..).unwrap_or(&[])].concat();
        let pointer = cursor.access_chain(flat, &within);
        let mut candidate = cursor.load(pointer);
        if let Some(other) = value {
            let free: Vec<(Id, u32)> = steps().filter(|&(index, _)| cursor.index(index).is_none()).collect();
            for (index, step) in free {
                let ty = cursor[index].ty;
                let step = cursor.scalar_constant(ty, step.into());
                let is_meant = cursor.compare(Op::IEqual, index, step);
                candidate = cursor.emit(Op::Select, cursor[id].ty, [is_meant, candidate, other]);
            }
        }
        value = Some(candidate);
    }
    // Only an index that is out of bounds finds no member.
    let ty = cursor[id].ty;
    value.unwrap_or_else(|| cursor.zero(ty))
}
