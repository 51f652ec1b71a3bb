//! Removes the functions, variables, constants and types that nothing uses.
//!
//! What a host or another stage can see stays: inputs, outputs, payloads, specialization constants and exports.

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, Marks, Module};
use shadewright_spirv::{Decoration, LinkageType, Op, StorageClass};

use crate::Options;

struct Marker<'a> {
    module: &'a Module,
    live: Vec<bool>,
    work: Vec<Id>,
}

impl Marker<'_> {
    #[inline]
    fn mark(&mut self, id: Id) {
        let id = self.module.resolve(id);
        if !std::mem::replace(&mut self.live[id as usize], true) {
            self.work.push(id);
        }
    }

    #[inline]
    fn mark_uses(&mut self, id: Id) {
        let module = self.module;
        self.mark(module[id].ty);
        module.uses(id).for_each(|used| self.mark(used));
        if module[id].marks.contains(Marks::DECORATED) {
            module.annotations(id).flat_map(|item| item.ids()).for_each(|&used| self.mark(used));
        }
    }
}

pub fn sweep(module: &mut Module, options: &Options) {
    let mut marker = Marker { module, live: vec![false; module.bound()], work: Vec::new() };
    for entry_point in &module.entry_points {
        marker.mark(entry_point.function);
        entry_point.interface.iter().filter(|_| options.preserve_interface).for_each(|&id| marker.mark(id));
    }
    let functions: FxHashMap<Id, _> = module.functions.iter().map(|function| (function.id, function)).collect();
    let declared = module.globals.iter().chain(module.functions.iter().map(|function| &function.id));
    let positions = module.places.iter().flat_map(|place| [&place.debug_line, &place.scope]);
    let roots = declared.filter(|&&id| is_root(module, options, id));
    roots
        .chain(&module.capabilities)
        .chain(&module.extensions)
        .chain(&module.execution_modes)
        .chain(&module.models)
        .chain(&module.trailer)
        .chain(positions)
        .for_each(|&id| marker.mark(id));

    while let Some(id) = marker.work.pop() {
        marker.mark_uses(id);
        let Some(function) = functions.get(&id).filter(|_| module[id].op == Op::Function) else { continue };
        let parameters = function.parameters.iter().chain(function.blocks.iter().flat_map(|block| &block.parameters));
        for id in parameters.copied().chain(function.instructions()) {
            marker.live[id as usize] = true;
            marker.mark_uses(id);
        }
        let edges = function.blocks.iter().flat_map(|block| &block.edges);
        edges.flat_map(|edge| &edge.arguments).for_each(|&argument| marker.mark(argument));
    }

    let live = marker.live;
    let mut globals = module.take_globals();
    globals
        .retain(|&id| live[if module[id].op == Op::TypeForwardPointer { module.operand(id, 0) } else { id } as usize]);
    module.globals = globals;
    module.functions.retain(|function| live[function.id as usize]);
    module.entry_points.iter_mut().for_each(|entry_point| entry_point.interface.retain(|&id| live[id as usize]));
}

fn is_root(module: &Module, options: &Options, id: Id) -> bool {
    let has = |decoration| module.decoration(id, decoration).is_some();
    let linkage = module.decoration(id, Decoration::LinkageAttributes).and_then(<[u32]>::last);
    match module[id].op {
        _ if module.is_replaced(id) => false,
        _ if linkage.is_some_and(|&linkage| linkage != LinkageType::Import.0) => true,
        Op::Variable | Op::UntypedVariableKHR => match StorageClass(module.operand(id, 0)) {
            StorageClass::Private | StorageClass::Workgroup => false,
            StorageClass::Uniform
            | StorageClass::UniformConstant
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant => options.preserve_bindings,
            _ => true,
        },
        Op::Function | Op::Undef | Op::TypeForwardPointer | Op::TypePointer => false,
        op if module.is_constant(id) || op.is_constant() => has(Decoration::SpecId) || has(Decoration::BuiltIn),
        op => !op.is_type(),
    }
}
