//! Removes the functions, variables, constants and types that nothing uses.
//!
//! What a host or another stage can see stays: inputs, outputs, payloads, specialization constants, exports, and the
//! resources that the code mentioned before it was optimised.

use rustc_hash::FxHashMap;
use shadewright_ir::{Block, Function, Id, Kind, Marks, Module, Reach};
use shadewright_spirv::{Decoration, LinkageType, Op, ShaderDebugInfo, StorageClass};

use crate::Options;

struct Marker<'a> {
    module: &'a Module,
    functions: FxHashMap<Id, &'a Function>,
    live: Vec<bool>,
    work: Vec<Id>,
}

impl Marker<'_> {
    #[inline]
    fn mark(&mut self, id: Id) {
        let id = self.module.resolve(id);
        if !std::mem::replace(&mut self.live[id], true) {
            self.work.push(id);
        }
    }

    #[inline(always)]
    fn mark_uses(&mut self, id: Id) {
        let module = self.module;
        self.mark(module[id].ty.into());
        module.uses(id).for_each(|used| self.mark(used));
        if module[id].marks.contains(Marks::DECORATED) {
            module.annotations(id).flat_map(|item| item.ids()).for_each(|&used| self.mark(used));
        }
    }

    fn propagate(&mut self) {
        while let Some(id) = self.work.pop() {
            self.mark_uses(id);
            let Some(&function) = (self.module[id].op == Op::Function).then(|| self.functions.get(&id)).flatten()
            else {
                continue;
            };
            for id in function.all_parameters().chain(function.instructions()) {
                self.live[id] = true;
                self.mark_uses(id);
            }
            function.blocks.iter().flat_map(Block::arguments).for_each(|argument| self.mark(argument));
        }
    }
}

/// The resources that stay declared, so that what a host finds in a module does not depend on what could be folded.
pub fn kept_resources(module: &Module, options: &Options) -> Vec<Id> {
    let mut resources: Vec<Id> = module.globals.iter().copied().filter(|&id| module.is_resource(id)).collect();
    if !options.preserve_bindings && !resources.is_empty() {
        let mut is_mentioned = vec![false; module.bound()];
        Reach::of(module).mentioned_variables().for_each(|id| is_mentioned[id] = true);
        resources.retain(|&id| is_mentioned[id]);
    }
    resources
}

/// What a sweep may remove, besides the constants and types that are left unused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep<'a> {
    /// Everything but these resources.
    All {
        resources: &'a [Id],
    },
    Constants,
    Functions,
    Variables,
}

pub fn sweep(module: &mut Module, options: &Options, sweep: Sweep) {
    let is_spared = |id: Id| match sweep {
        _ if module.is_resource(id) && options.preserve_bindings => !matches!(sweep, Sweep::All { .. }),
        Sweep::Constants | Sweep::Functions if module.is_variable(id) => true,
        Sweep::Constants | Sweep::Variables => module[id].op == Op::Function,
        _ => false,
    };
    let keeps_listed = options.preserve_interface || sweep == Sweep::Variables;
    let functions = module.functions.iter().map(|function| (function.id, function)).collect();
    let mut marker = Marker { module, functions, live: vec![false; module.bound()], work: Vec::new() };
    for entry_point in &module.entry_points {
        marker.mark(entry_point.function);
        let is_kept = |&&id: &&Id| keeps_listed || matches!(module.kind(id), Kind::Input | Kind::Output);
        entry_point.interface.iter().filter(is_kept).for_each(|&id| marker.mark(id));
    }
    let declared = module.globals.iter().chain(module.functions.iter().map(|function| &function.id));
    let positions = module.places.iter().flat_map(|place| [&place.debug_line, &place.scope]);
    let roots = declared.filter(|&&id| is_root(module, id) || is_spared(id));
    roots
        .chain(&module.capabilities)
        .chain(&module.extensions)
        .chain(&module.execution_modes)
        .chain(&module.models)
        .chain(&module.trailer)
        .chain(positions)
        .for_each(|&id| marker.mark(id));
    marker.propagate();
    // An entry point that lists a resource uses it, as Vulkan counts, so it lists only those that are needed.
    let is_listed = |&id: &Id| marker.live[id] || options.preserve_bindings && module.is_resource(id);
    let interfaces: Vec<Vec<Id>> =
        module.entry_points.iter().map(|it| it.interface.iter().copied().filter(is_listed).collect()).collect();
    if let Sweep::All { resources } = sweep {
        resources.iter().for_each(|&id| marker.mark(id));
        marker.propagate();
    }

    let live = marker.live;
    let mut globals = module.take_globals();
    globals.retain(|&id| live[if module[id].op == Op::TypeForwardPointer { module.argument(id, 0) } else { id }]);
    module.globals = globals;
    module.functions.retain(|function| live[function.id]);
    module
        .entry_points
        .iter_mut()
        .zip(interfaces)
        .for_each(|(entry_point, interface)| entry_point.interface = interface);
}

/// Removes global variables that no code uses any more. Debug information that names one says that it has none.
pub fn remove_variables(module: &mut Module, is_removed: impl Fn(Id) -> bool) {
    for id in module.globals.clone() {
        if module.debug_instruction(id).is_some() && module.uses(id).any(&is_removed) {
            let none = module.add(Op::ExtInst, module[id].ty, (module.argument(id, 0), ShaderDebugInfo::DebugInfoNone));
            module.globals.push(none);
            module.map_uses(id, |used| if is_removed(used) { none } else { used });
        }
    }
    module.retain_globals(|_, id| !is_removed(id));
    module.sort_globals();
}

fn is_root(module: &Module, id: Id) -> bool {
    let has = |decoration| module.has_decoration(id, decoration);
    let linkage = module.decoration(id, Decoration::LinkageAttributes).and_then(<[u32]>::last);
    match module[id].op {
        _ if module.is_replaced(id) => false,
        _ if linkage.is_some_and(|&linkage| linkage != LinkageType::Import.0) => true,
        Op::Variable | Op::UntypedVariableKHR => {
            match module.kind(id) {
                // An entry point keeps those that it lists.
                Kind::Input | Kind::Output => module.entry_points.is_empty(),
                Kind::Other(StorageClass::Private | StorageClass::Workgroup) => false,
                _ => !module.is_resource(id),
            }
        }
        Op::Function | Op::Undef | Op::TypeForwardPointer | Op::TypePointer => false,
        op if module.is_constant(id) || op.is_constant() => has(Decoration::SpecId) || has(Decoration::BuiltIn),
        op => !op.is_type(),
    }
}
