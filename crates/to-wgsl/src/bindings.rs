//! WGSL has no combined samplers and no arrays of resources, so each texture, sampler and element gets a binding of its
//! own. Later resources of the group move up as far as they must.

use rustc_hash::FxHashMap;
use shadewright_ir::{GlobalVariable, Id, Module};
use shadewright_lift::{Refusal, Slot};
use shadewright_opt::Pass;
use shadewright_spirv::Decoration;

/// WebGPU's `maxBindingsPerBindGroup`.
const MOST_ELEMENTS: u32 = 1000;

/// Each resource's slot as the module had it.
pub type SourceSlots = FxHashMap<Id, Slot>;

fn apply(module: &mut Module, pass: Pass) -> Result<(), Refusal> {
    shadewright_opt::apply(module, &pass, &Default::default()).map_err(Refusal::new)
}

fn slot(variable: &GlobalVariable) -> Option<Slot> {
    variable.slot().map(|(set, binding)| Slot { set, binding })
}

/// A sampler takes the binding after its texture's.
pub fn split_samplers(module: &mut Module) -> Result<SourceSlots, Refusal> {
    if shadewright_legalize::has_combined_samplers(module) {
        apply(module, Pass::SplitCombinedImageSamplers)?;
    }
    let sources: SourceSlots = module.global_variables().iter().filter_map(|it| Some((it.id, slot(it)?))).collect();
    if sources.values().collect::<rustc_hash::FxHashSet<_>>().len() < sources.len() {
        apply(module, Pass::ResolveBindingConflicts)?;
        module.resolve_all();
    }
    Ok(sources)
}

/// An array's elements take its binding and those after it. An index that is not constant becomes a `switch`.
pub fn split_arrays(module: &mut Module, sources: &mut SourceSlots) -> Result<(), Refusal> {
    let mut resources = module.global_variables();
    resources.retain(|it| it.kind.is_descriptor());
    if resources.iter().all(|it| it.ty == it.element) {
        return Ok(());
    }
    resources.sort_by_key(slot);
    let (mut lowest_free, mut by_new_slot) = (Slot::default(), FxHashMap::default());
    for aliases in resources.chunk_by(|one, other| slot(one) == slot(other)) {
        let Some(declared) = slot(&aliases[0]) else { continue };
        let first = declared.max(lowest_free);
        for variable in aliases {
            let end = module.element_count(variable.ty).filter(|&count| count <= MOST_ELEMENTS);
            let end = end.and_then(|count| first.binding.checked_add(count));
            let end = end.ok_or_else(|| Refusal::at(module, variable.id, "an array of resources of that length"))?;
            module.decorate(variable.id, Decoration::Binding, first.binding);
            by_new_slot.extend((first.binding..end).map(|binding| (Slot { binding, ..first }, sources[&variable.id])));
            lowest_free = lowest_free.max(Slot { binding: end, ..first });
        }
    }
    apply(module, Pass::LegalizeMultidimArrays)?;
    apply(module, Pass::ReplaceDescriptorIndexing)?;
    apply(module, Pass::DescriptorScalarReplacement { arrays: true, structures: false })?;
    module.resolve_all();
    sources.extend(module.global_variables().iter().filter_map(|it| Some((it.id, *by_new_slot.get(&slot(it)?)?))));
    Ok(())
}
