//! The blocks that relaxed rules make of loose uniforms. A program's stages share them, so each has all members.

use rustc_hash::FxHashSet;
use shadewright_source::Name;

use super::Linked;
use crate::program::{NodeKind, Program, Usage};
use crate::types::{Length, Member, Struct, StructId, Type, Types};

pub fn merge_default_blocks(stages: &mut [Linked]) {
    let mut names: Vec<Name> = stages.iter().flat_map(|it| blocks(&it.program)).map(|(name, _)| name).collect();
    names.sort_unstable();
    names.dedup();
    for name in names {
        let (mut types, mut all, mut known) = (Types::default(), Vec::new(), FxHashSet::default());
        for program in stages.iter().map(|it| &it.program) {
            for member in find(program, name).into_iter().flat_map(|id| &program.types.structs[id].members) {
                if known.insert(member.name) {
                    all.push(import_member(&mut types, &program.types, member));
                }
            }
        }
        for program in stages.iter_mut().map(|it| &mut it.program) {
            find(program, name).into_iter().for_each(|id| widen(program, id, &types, &all));
        }
    }
}

fn blocks(program: &Program) -> impl Iterator<Item = (Name, StructId)> {
    let globals = program.globals.iter().map(|&id| &program.variables[id]);
    globals
        .filter(|it| it.usage.contains(Usage::GATHERED))
        .filter_map(|it| Some((it.name, program.types.as_block(it.ty)?)))
}

fn find(program: &Program, name: Name) -> Option<StructId> {
    blocks(program).find(|&(own, _)| own == name).map(|(_, id)| id)
}

fn widen(program: &mut Program, block: StructId, types: &Types, all: &[Member]) {
    let member = |it: &Member| match program.types.find_member(block, it.name) {
        Some(index) => program.types.structs[block].members[index as usize].clone(),
        None => import_member(&mut program.types, types, it),
    };
    let members = all.iter().map(member).collect();
    let own = std::mem::replace(&mut program.types.structs[block].members, members);
    program.types.summarize(block);
    for id in program.nodes.ids() {
        if let NodeKind::Member(base, index) = program.nodes[id].kind
            && program.nodes[base].ty == Type::Struct(block)
        {
            let index = program.types.find_member(block, own[index as usize].name).unwrap_or(index);
            program.nodes[id].kind = NodeKind::Member(base, index);
        }
    }
}

fn import_member(to: &mut Types, from: &Types, member: &Member) -> Member {
    Member { ty: import(to, from, member.ty), ..member.clone() }
}

/// The same type in another stage's table.
fn import(to: &mut Types, from: &Types, ty: Type) -> Type {
    match (ty, from.as_array(ty), from.as_generic(ty)) {
        (_, Some((element, length)), _) => {
            let element = import(to, from, element);
            to.array(element, Length::Known(length.or_default().max(1)))
        }
        (_, _, Some(generic)) => {
            let parameters = generic.parameters.iter().map(|it| Length::Known(it.or_default())).collect();
            to.generic(crate::types::Generic { parameters, ..*generic })
        }
        (Type::Struct(id), ..) => {
            let members = from.structs[id].members.iter().map(|it| import_member(to, from, it)).collect();
            Type::Struct(to.add_struct(Struct { members, ..from.structs[id].clone() }))
        }
        // Only the room matters in a stage that does not name it.
        (Type::Reference(_) | Type::Spirv(_), ..) => Type::vector(shadewright_eval::Scalar::U32, 2),
        _ => ty,
    }
}
