//! Shapes of control flow that some drivers and tools need.

use std::convert::Infallible;

use rustc_hash::FxHashMap;
use shadewright_ir::{Block, BlockId, Construct, Edge, Function, Id, Module, Reach, Type, TypeId};
use shadewright_spirv::{ExecutionMode, Extension, FunctionControl, Op};

use crate::inline::{repair, returns};
use crate::pipeline::Context;

fn for_each_function(module: &mut Module, mut edit: impl FnMut(&mut Context, &mut Function)) {
    let Ok(()) = Context::for_each_function(module, |context, function| {
        edit(context, function);
        Ok::<(), Infallible>(())
    });
}

pub fn merge_returns(module: &mut Module) {
    for_each_function(module, |context, function| {
        if function.blocks.iter().filter(|block| block.returns(context.module)).count() > 1 {
            returns::unify(context, function);
            returns::join(context.module, function);
        }
    });
}

/// A kill cannot be inlined into a continue construct. Once it is a call, the function around it can be.
pub fn wrap_kills(module: &mut Module) {
    let steps = module.functions.iter().flat_map(|function| &function.blocks).filter(|block| block.in_continue);
    let callees = steps.flat_map(|block| &block.body).filter_map(|&id| Some(module.call(id)?.function));
    let reached = Reach::of(module).functions_from(callees);
    let (mut functions, mut wrappers) = (std::mem::take(&mut module.functions), FxHashMap::default());
    for place in reached {
        let function = &mut functions[place];
        let result = module[function.id].ty;
        for block in &mut function.blocks {
            let (exit, op @ (Op::Kill | Op::TerminateInvocation)) = (block.exit, module[block.exit].op) else {
                continue;
            };
            let (void, wrapper) = (module.void_type(), *wrappers.entry(op).or_insert_with(|| add_wrapper(module, op)));
            block.body.push(module.add_at(exit, Op::FunctionCall, void, wrapper));
            let value = (module.ty(result) != Type::Void).then(|| module.undefined(result));
            module.rewrite(exit, if value.is_some() { Op::ReturnValue } else { Op::Return }, value);
        }
    }
    module.functions.splice(0..0, functions);
}

/// A function that does nothing but end with `op`.
fn add_wrapper(module: &mut Module, op: Op) -> Id {
    let void = module.void_type();
    let signature = module.function_type(void, &[]);
    let id = module.add(Op::Function, void, (FunctionControl::NONE, signature));
    let only = Block { exit: module.add(op, TypeId::NONE, ()), ..Block::default() };
    module.functions.push(Function { id, blocks: vec![only], ..Function::default() });
    id
}

/// Makes each `OpUnreachable` inside a loop a break. It adds the blocks that the writer would, so it must come last.
pub fn break_from_unreachable(module: &mut Module) {
    for_each_function(module, |context, function| {
        // A break that can be reached gives the loop's merge a new way in, which some values may not dominate.
        function.complete(context.module);
        if break_in_loops(context.module, function) {
            context.analysis.arrange(function);
            repair::dominance(context, function);
            function.complete(context.module);
            break_in_loops(context.module, function);
        }
    });
}

/// The function must be complete, so that each loop is the run of blocks from its header to its merge.
fn break_in_loops(module: &mut Module, function: &mut Function) -> bool {
    let (mut loops, mut has_changed) = (Vec::<BlockId>::new(), false);
    for block in function.block_ids() {
        while loops.pop_if(|&mut header| function[header].merge <= block).is_some() {}
        if function[block].construct == Construct::Loop {
            loops.push(block);
        }
        if let (Op::Unreachable, Some(&header)) = (module[function[block].exit].op, loops.last()) {
            let target = function[header].merge;
            let arguments = function[target].parameters.iter().map(|&it| module.undefined(module[it].ty)).collect();
            function[block].branch(Edge { target, arguments });
            has_changed = true;
        }
    }
    has_changed
}

pub fn allow_inlining(module: &mut Module) {
    module.edit_functions(|module, function| {
        let hints = module.function_control(function.id).bits().filter(|&hint| hint != FunctionControl::DontInline);
        module.set_operand(function.id, 0, hints.fold(FunctionControl::NONE, |all, hint| all | hint));
    });
}

pub fn set_maximal_reconvergence(module: &mut Module, is_wanted: bool) {
    let (mode, extension) = (ExecutionMode::MaximallyReconvergesKHR, Extension::SPV_KHR_maximal_reconvergence);
    module.retain_modes(|known| known.mode != mode);
    module.retain_extensions(|name| name != extension.name());
    let functions: std::collections::BTreeSet<Id> = module.entry_points.iter().map(|it| it.function).collect();
    for function in functions.into_iter().filter(|_| is_wanted) {
        module.require_extension(extension);
        module.add_mode(function, mode, ());
    }
}
