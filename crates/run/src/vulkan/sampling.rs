//! Which images a separate sampler is used with.
//!
//! Vulkan forbids filtering integers, and comparing with anything but depths. The CPU looks at each image as it samples
//! it, but a `VkSampler` is made once, so it has to suit every image that it may meet.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Id, Module};
use shadewright_spirv::Op;

use crate::{Shader, Slot};

/// The variables that a handle may have been loaded from, directly or through calls.
fn variables_of(module: &Module, arguments: &FxHashMap<Id, Vec<Id>>, handle: Id) -> Vec<Id> {
    let (mut work, mut seen, mut variables) = (vec![handle], FxHashSet::default(), Vec::new());
    while let Some(id) = work.pop().map(|id| module.root(id)) {
        match module[id].op {
            _ if !seen.insert(id) => {}
            Op::Variable => variables.push(id),
            Op::Load | Op::CopyObject | Op::Image | Op::SampledImage => work.push(module.argument(id, 0)),
            _ => work.extend(arguments.get(&id).into_iter().flatten()),
        }
    }
    variables
}

/// For the slot of each sampler, the slots of the images that the shaders combine it with.
pub fn images_by_sampler(shaders: &[&Shader]) -> BTreeMap<Slot, BTreeSet<Slot>> {
    let mut images = BTreeMap::<Slot, BTreeSet<Slot>>::new();
    for shader in shaders {
        let module = shader.module();
        let parameters: FxHashMap<Id, &[Id]> = module.functions.iter().map(|it| (it.id, &it.parameters[..])).collect();
        let mut arguments = FxHashMap::<Id, Vec<Id>>::default();
        for call in module.code().filter(|&id| module[id].op == Op::FunctionCall) {
            let parameters = parameters.get(&module.argument(call, 0)).copied().unwrap_or_default();
            for (&parameter, &argument) in parameters.iter().zip(module.arguments_from(call, 1)) {
                arguments.entry(parameter).or_default().push(argument);
            }
        }
        let used: FxHashMap<Id, Slot> =
            shader.bindings.iter().filter(|it| it.is_used).map(|it| (it.variable, it.slot)).collect();
        let slots =
            |handle| variables_of(module, &arguments, handle).into_iter().filter_map(|it| used.get(&it).copied());
        for combination in module.code().filter(|&id| module[id].op == Op::SampledImage) {
            for sampler in slots(module.argument(combination, 1)) {
                images.entry(sampler).or_default().extend(slots(module.argument(combination, 0)));
            }
        }
    }
    images
}
