//! Removes what a driver does not need: debug information, and non-semantic instructions.

use rustc_hash::FxHashSet;
use shadewright_ir::{Id, Import, Module, Place};
use shadewright_spirv::{Decoration, ExtInstSet, Op};

use crate::Options;

const REFLECTION: [Decoration; 3] = [Decoration::CounterBuffer, Decoration::UserSemantic, Decoration::UserTypeGOOGLE];
const REFLECTION_EXTENSIONS: [&str; 3] =
    ["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type", "SPV_KHR_non_semantic_info"];

pub fn run(module: &mut Module, options: &Options) {
    if !options.strip_debug && !options.strip_nonsemantic {
        return;
    }
    let is_stripped = |&mut Import { id, set }: &mut Import| {
        let is_debug =
            matches!(set, Some(ExtInstSet::ShaderDebugInfo | ExtInstSet::OpenClDebugInfo | ExtInstSet::DebugInfo));
        options.strip_debug && is_debug || options.strip_nonsemantic && module.is_non_semantic(id)
    };
    let mut imports = module.imports.clone();
    let stripped: Vec<Id> = imports.extract_if(.., is_stripped).map(|import| import.id).collect();
    module.imports = imports;
    if !stripped.is_empty() {
        remove_sets(module, &stripped);
    }
    for id in module.ids() {
        module.retain_annotations(id, |item| match item.decoration() {
            None => !options.strip_debug,
            Some(decoration) => !(options.strip_nonsemantic && REFLECTION.contains(&decoration)),
        });
    }
    if options.strip_nonsemantic {
        module.retain_extensions(|name| !REFLECTION_EXTENSIONS.contains(&name));
    }
    if options.strip_debug {
        remove_sources(module);
    }
}

/// Removes every instruction of the imported `sets`.
fn remove_sets(module: &mut Module, sets: &[Id]) {
    let (mut globals, mut functions) = (module.take_globals(), std::mem::take(&mut module.functions));
    let (mut trailer, mut places) = (std::mem::take(&mut module.trailer), std::mem::take(&mut module.places));
    let stays = |&id: &Id| {
        !matches!(module[id].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) || !sets.contains(&module.argument(id, 0))
    };
    let bodies = functions.iter_mut().flat_map(|function| &mut function.blocks).map(|block| &mut block.body);
    bodies.chain([&mut globals, &mut trailer]).for_each(|list| list.retain(stays));
    for id in places.iter_mut().flat_map(|place| [&mut place.debug_line, &mut place.scope]).filter(|id| !stays(id)) {
        *id = Id::NONE;
    }
    (module.globals, module.functions, module.trailer, module.places) = (globals, functions, trailer, places);
}

/// Strings stay if an instruction that is left, such as a `DebugPrintf`, uses them.
fn remove_sources(module: &mut Module) {
    module.places.iter_mut().for_each(|place| *place = Place { line: Id::NONE, ..*place });
    module.processes.clear();
    let mut sources = std::mem::take(&mut module.sources);
    sources.retain(|&id| module[id].op == Op::String);
    if !sources.is_empty() {
        let all = module.code().chain(module.globals.iter().chain(&module.trailer).copied());
        let used: FxHashSet<Id> =
            all.flat_map(|id| module.uses(id)).filter(|&id| module[id].op == Op::String).collect();
        sources.retain(|id| used.contains(id));
    }
    module.sources = sources;
}
