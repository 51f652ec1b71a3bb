//! `precise`: every operation that feeds such a variable must be done as written.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{NodeId, NodeKind, Program, StatementKind, Traits, VariableId};
use crate::qualifiers::Flags;
use crate::types::Type;

/// Marks those operations. A variable counts as a whole, which marks more than needed but never less.
pub fn propagate(program: &mut Program) {
    let mut sources: FxHashMap<VariableId, Vec<NodeId>> = FxHashMap::default();
    let mut work = Vec::new();
    for (id, node) in program.nodes.iter() {
        if let NodeKind::Assign(target, _) | NodeKind::Update { target, .. } = node.kind {
            match program.root_variable(target) {
                _ if has_precise_member(program, target) => work.push(id),
                Some(variable) => sources.entry(variable).or_default().push(id),
                None => {}
            }
        }
        if let (NodeKind::Construct(arguments), Type::Struct(structure)) = (node.kind, node.ty) {
            let members = program.types.structs[structure].members.iter().zip(&program.node_lists[arguments]);
            work.extend(
                members.filter(|(it, _)| it.qualifiers.flags.contains(Flags::PRECISE)).map(|(_, &value)| value),
            );
        }
    }
    // A function's statements are stored together, just before its body.
    let results: FxHashMap<_, _> = program
        .functions
        .values()
        .iter()
        .filter_map(|it| Some((it.body?, it.qualifiers.flags.contains(Flags::PRECISE))))
        .collect();
    let mut returns_precise = false;
    for (id, statement) in program.statements.iter().rev() {
        returns_precise = results.get(&id).copied().unwrap_or(returns_precise);
        match statement.kind {
            StatementKind::Declare(variable, Some(value)) => sources.entry(variable).or_default().push(value),
            StatementKind::Return(Some(value)) if returns_precise => work.push(value),
            _ => {}
        }
    }
    for (id, variable) in program.variables.iter() {
        sources.entry(id).or_default().extend(variable.initializer);
        if variable.qualifiers.flags.contains(Flags::PRECISE) {
            work.extend(sources.remove(&id).into_iter().flatten());
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(id) = work.pop() {
        if seen.insert(id) {
            program.nodes[id].traits |= Traits::PRECISE;
            match program.nodes[id].kind {
                NodeKind::Variable(variable) => work.extend(sources.remove(&variable).into_iter().flatten()),
                NodeKind::Assign(_, value) => work.push(value),
                kind => work.extend(program.operands(kind)),
            }
        }
    }
}

fn has_precise_member(program: &Program, mut node: NodeId) -> bool {
    while let NodeKind::Member(base, _) | NodeKind::Index(base, _) | NodeKind::Swizzle(base, _) =
        program.nodes[node].kind
    {
        if let (NodeKind::Member(_, index), Type::Struct(id)) = (program.nodes[node].kind, program.nodes[base].ty)
            && program.types.structs[id].members[index as usize].qualifiers.flags.contains(Flags::PRECISE)
        {
            return true;
        }
        node = base;
    }
    false
}
