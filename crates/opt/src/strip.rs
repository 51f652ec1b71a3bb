//! Removes what a driver does not need: debug information, and non-semantic instructions.

use rustc_hash::FxHashSet;
use shadewright_ir::{Annotation, Id, Import, Module, Place};
use shadewright_spirv::{Decoration, ExtInstSet, Op};

const REFLECTION: [Decoration; 3] = [Decoration::CounterBuffer, Decoration::UserSemantic, Decoration::UserTypeGOOGLE];
const REFLECTION_EXTENSIONS: [&str; 3] =
    ["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type", "SPV_KHR_non_semantic_info"];

pub fn debug(module: &mut Module) {
    remove_imports(module, |_, import| {
        matches!(import.set, Some(ExtInstSet::ShaderDebugInfo | ExtInstSet::OpenClDebugInfo | ExtInstSet::DebugInfo))
    });
    module.ids().for_each(|id| module.retain_annotations(id, |item| !item.is_name()));
    remove_sources(module);
}

pub fn non_semantic(module: &mut Module) {
    remove_imports(module, |module, import| module.is_non_semantic(import.id));
    let is_semantic = |item: Annotation| item.decoration().is_none_or(|decoration| !REFLECTION.contains(&decoration));
    module.ids().for_each(|id| module.retain_annotations(id, is_semantic));
    module.retain_extensions(|name| !REFLECTION_EXTENSIONS.contains(&name));
}

fn remove_imports(module: &mut Module, is_stripped: impl Fn(&Module, Import) -> bool) {
    let stripped: Vec<Id> = module.imports.iter().filter(|&&it| is_stripped(module, it)).map(|it| it.id).collect();
    if !stripped.is_empty() {
        module.imports.retain(|import| !stripped.contains(&import.id));
        remove_sets(module, &stripped);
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
