//! Tells a debugger which call an inlined instruction belongs to.

use rustc_hash::FxHashMap;
use shadewright_ir::{Function, Id, Ids, Module, Place};
use shadewright_spirv::{ExtInstSet, Op, ShaderDebugInfo};

/// Marks every `DebugScope` in `callee` as inlined at `call`.
pub fn nest(module: &mut Module, call: Id, callee: &Function) {
    let Place { scope, debug_line, .. } = module.place_of(call);
    if module.extended(scope).is_none_or(|extended| extended.set != ExtInstSet::ShaderDebugInfo) {
        return;
    }
    let line = if debug_line.is_none() { module.word(0) } else { module.argument(debug_line, 3) };
    let operands =
        (module.argument(scope, 0), ShaderDebugInfo::DebugInlinedAt, line, Ids::from(module.arguments_from(scope, 2)));
    let site = module.add(Op::ExtInst, module[scope].ty, &operands);
    module.globals.push(site);

    let mut sites = FxHashMap::from_iter([(Id::NONE, site)]);
    let mut places = FxHashMap::default();
    for id in callee.instructions() {
        module[id].place = *places.entry(module[id].place).or_insert_with_key(|&index| {
            let place = module.places[index as usize];
            if place.scope.is_none() {
                return index;
            }
            let outer = extend(module, &mut sites, module.argument(place.scope, 3));
            let scope = with_site(module, place.scope, 3, outer);
            module.places.push(Place { scope, ..place });
            module.places.len() as u32 - 1
        });
    }
}

/// A copy of a chain of `DebugInlinedAt`s that ends at the new call. `sites` has the copies made so far.
fn extend(module: &mut Module, sites: &mut FxHashMap<Id, Id>, innermost: Id) -> Id {
    let chain = std::iter::successors(Some(innermost), |&site| Some(module.argument(site, 4)));
    let missing: Vec<Id> = chain.take(module.bound()).take_while(|site| !sites.contains_key(site)).collect();
    for &site in missing.iter().rev() {
        let copy = with_site(module, site, 4, sites.get(&module.argument(site, 4)).copied().unwrap_or_default());
        module.globals.push(copy);
        sites.insert(site, copy);
    }
    sites[&innermost]
}

/// A copy of `id` whose optional last operand, at `position`, is `site`.
fn with_site(module: &mut Module, id: Id, position: usize, site: Id) -> Id {
    let before: Vec<u32> = module.operands(id).iter().copied().take(position).collect();
    module.add(Op::ExtInst, module[id].ty, (before, site))
}
