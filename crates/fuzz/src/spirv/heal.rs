//! Makes cuts, and mends the code that used what they took.

use rustc_hash::FxHashSet;
use shadewright_ir::{Annotation, BlockId, Construct, Edge, Function, Id, Ids, Marks, Module, TypeId};
use shadewright_spirv::{Op, StorageClass};

use super::cuts::Cut;

pub const HINTS: Marks = Marks::NO_CONTRACTION.union(Marks::RELAXED_PRECISION).union(Marks::NON_UNIFORM);

/// The module after `cuts`. It may be invalid.
pub fn cut(mut module: Module, cuts: &[Cut]) -> Option<Vec<u32>> {
    let (mut functions, mut gone) = (std::mem::take(&mut module.functions), FxHashSet::default());
    for &cut in cuts {
        match cut {
            Cut::EntryPoint(function) => {
                module.entry_points.retain(|entry_point| entry_point.function != function);
                gone.extend(module.execution_modes.iter().filter(|&&mode| module.argument(mode, 0) == function));
            }
            Cut::Remove(id) => drop(gone.insert(id)),
            Cut::Replace(old, new) => module.replace(old, new),
            Cut::Detach { function, chain, is_local } => detach(&mut module, &mut functions[function], chain, is_local),
            Cut::Skip((function, block)) => skip(&mut module, &mut functions[function], block),
            Cut::Take((function, block), edge) => take(&mut module, &mut functions[function], block, edge),
            Cut::Annotation(id, index) => {
                let listed = module.annotations(id).nth(index).map(|item| (item.op, item.operands.to_vec()));
                match listed {
                    Some((op, operands)) => {
                        module.retain_annotations(id, |item| item != Annotation { op, operands: &operands })
                    }
                    None => module[id].marks -= HINTS,
                }
            }
            Cut::LastMember(id) => {
                let members = Ids::from_slice(module.arguments_from(id, 0).split_last()?.1);
                module.rewrite(id, Op::TypeStruct, &members);
                module.retain_annotations(id, |item| item.member() != Some(members.len() as u32));
            }
        }
    }
    let mut globals = module.take_globals();
    let Module { entry_points, capabilities, extensions, execution_modes, sources, processes, trailer, .. } =
        &mut module;
    let interfaces = entry_points.iter_mut().map(|entry_point| &mut entry_point.interface);
    let lists = [&mut globals, capabilities, extensions, execution_modes, sources, processes, trailer];
    lists.into_iter().chain(interfaces).for_each(|list| list.retain(|id| !gone.contains(id)));
    module.imports.retain(|import| !gone.contains(&import.id));
    module.globals = globals;
    functions.retain(|function| !gone.contains(&function.id));
    functions.iter_mut().try_for_each(|function| mend(&mut module, function, &mut gone))?;
    module.functions = functions;
    // A function goes with its last call. One that matters then keeps its call, and can be inlined.
    let live = super::unused::live(&module);
    module.functions.retain(|function| live[function.id]);
    module.write().ok()
}

/// A zero of this type, if it can have one.
fn zero(module: &mut Module, ty: TypeId) -> Option<Id> {
    match module[ty].op {
        Op::TypeBool
        | Op::TypeInt
        | Op::TypeFloat
        | Op::TypeVector
        | Op::TypeMatrix
        | Op::TypeArray
        | Op::TypeStruct => Some(module.intern(Op::ConstantNull, ty, ())),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeCooperativeMatrixKHR => {
            Some(module.undefined(ty))
        }
        _ => None,
    }
}

fn edge_to(module: &mut Module, function: &Function, target: BlockId) -> Edge {
    Edge {
        target,
        arguments: function[target]
            .parameters
            .iter()
            .map(|&parameter| zero(module, module[parameter].ty).unwrap_or_default())
            .collect(),
    }
}

fn detach(module: &mut Module, function: &mut Function, chain: Id, is_local: bool) {
    let Some(class) = module.storage_class(chain).filter(|_| !module.is_replaced(chain)) else { return };
    let class = if is_local { StorageClass::Function } else { class };
    let variable = module.add_variable(class, module.pointee(chain));
    module.replace(chain, variable);
    if class == StorageClass::Function {
        return function.variables.push(variable);
    }
    if module.must_be_listed(variable) {
        module.entry_points.iter_mut().for_each(|entry_point| entry_point.interface.push(variable));
    }
}

fn skip(module: &mut Module, function: &mut Function, header: BlockId) {
    let merge = function[header].merge;
    function[header].dissolve();
    if merge.is_some() {
        let edge = edge_to(module, function, merge);
        return function[header].branch(edge);
    }
    let result = zero(module, module[function.id].ty);
    function[header].edges.clear();
    function[header].exit =
        module.add(if result.is_some() { Op::ReturnValue } else { Op::Return }, TypeId::NONE, result);
}

fn take(module: &mut Module, function: &mut Function, block: BlockId, index: usize) {
    let (construct, merge) = (function[block].construct, function[block].merge);
    if let Some(edge) = function[block].edges.get(index).cloned() {
        function[block].branch(edge);
        if construct == Construct::If {
            function[block].dissolve();
        }
    } else if construct == Construct::Loop && merge.is_some() {
        // The back edge leaves the loop instead, and so does nothing else unless it is a plain break.
        let onward = edge_to(module, function, merge);
        for source in block.until(merge) {
            let edges = &function[source].edges;
            match edges.iter().find(|edge| edge.target != merge).cloned() {
                Some(stay) if stay.target == block => function[source].branch(onward.clone()),
                Some(stay)
                    if edges.len() == 2
                        && edges.iter().any(|edge| edge.target == merge)
                        && (source == block || function[source].construct == Construct::None) =>
                {
                    function[source].branch(stay)
                }
                _ => {}
            }
        }
        function[block].dissolve();
    }
}

/// Takes out what is gone, and what went with unreachable blocks. Its users get a zero, or go too if there is none.
fn mend(module: &mut Module, function: &mut Function, gone: &mut FxHashSet<Id>) -> Option<()> {
    let values = |function: &Function| -> FxHashSet<Id> {
        function.blocks.iter().flat_map(|block| block.parameters.iter().chain(&block.body)).copied().collect()
    };
    let before = values(function);
    function.arrange();
    gone.extend(before.difference(&values(function)));
    function.variables.retain(|id| !gone.contains(id));
    let kept: Vec<Vec<bool>> =
        function.blocks.iter().map(|block| block.parameters.iter().map(|id| !gone.contains(id)).collect()).collect();
    for block in &mut function.blocks {
        block.parameters.retain(|id| !gone.contains(id));
        block.body.retain(|&id| {
            let stays = !module.is_replaced(id) && !gone.contains(&id) && mend_operands(module, id, gone).is_some();
            gone.extend((!stays && !module.is_replaced(id)).then_some(id));
            stays
        });
        mend_operands(module, block.exit, gone)?;
        for edge in &mut block.edges {
            let arguments = edge.arguments.iter().zip(&kept[edge.target]).filter(|(_, kept)| **kept);
            edge.arguments = arguments.map(|(&argument, _)| present(module, argument, gone)).collect::<Option<_>>()?;
        }
    }
    Some(())
}

fn present(module: &mut Module, id: Id, gone: &FxHashSet<Id>) -> Option<Id> {
    let id = module.resolve(id);
    if gone.contains(&id) { zero(module, module[id].ty) } else { Some(id) }
}

fn mend_operands(module: &mut Module, id: Id, gone: &FxHashSet<Id>) -> Option<()> {
    for index in 0..module.operands(id).len() {
        if module[id].is_id(index) {
            let operand = present(module, module.argument(id, index), gone)?;
            module.set_operand(id, index, operand);
        }
    }
    Some(())
}
