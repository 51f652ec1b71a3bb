//! What memory a function touches.

use rustc_hash::FxHashMap;
use shadewright_ir::{Function, Id, Module, Reach};
use shadewright_spirv::Op;

/// What is done through a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Its memory is read, or a part of it may keep its old value.
    pub is_read: bool,
    /// Its memory is written.
    pub is_written: bool,
}

/// What is done through each global variable and each parameter that is a pointer, in its function and in the callees. For a
/// storage image, that is what is done to its texels. One that is never used has no entry.
pub fn pointer_usage(module: &Module) -> FxHashMap<Id, Usage> {
    usage_in(module, &Reach::of_calls(module), |_| true)
}

/// As [`pointer_usage`], but complete only for the parameters that are pointers. `reach` has the module's calls.
pub fn parameter_usage(module: &Module, reach: &Reach) -> FxHashMap<Id, Usage> {
    usage_in(module, reach, |function| function.parameters.iter().any(|&id| module.storage_class(id).is_some()))
}

fn usage_in(module: &Module, reach: &Reach, is_searched: impl Fn(&Function) -> bool) -> FxHashMap<Id, Usage> {
    let mut usages = FxHashMap::<Id, Usage>::default();
    let (reads, writes) = (Usage { is_read: true, is_written: false }, Usage { is_read: false, is_written: true });
    let is_loaded_image = |id: Id| module[id].op == Op::Load && module[module[id].ty].op == Op::TypeImage;
    let callees_first = reach.functions_from(module.functions.iter().map(|function| function.id));
    for function in callees_first.into_iter().map(|place| &module.functions[place]).filter(|it| is_searched(it)) {
        for id in function.instructions() {
            if module.only_computes(id) || module.chain(id).is_some() || is_loaded_image(id) {
                continue;
            }
            let callee = module.call(id).and_then(|call| reach.place(call.function)).map(|at| &module.functions[at]);
            for (position, mut used) in module.uses(id).map(|used| module.resolve(used)).enumerate() {
                if is_loaded_image(used) {
                    used = module.argument(used, 0);
                } else if module.storage_class(used).is_none() && module[module[used].ty].op != Op::TypeImage {
                    continue;
                }
                let root = module.root(used);
                if module[root].op == Op::Variable && !module.is_global_variable(root) {
                    continue;
                }
                let usage = match (module[id].op, position, callee) {
                    (_, 1.., Some(callee)) => usages.get(&callee.parameters[position - 1]).copied().unwrap_or_default(),
                    (Op::Store | Op::CopyMemory | Op::ImageWrite, 0, _) => writes,
                    (Op::Load | Op::CopyMemory | Op::Store | Op::ImageRead | Op::ImageSparseRead, ..) => reads,
                    (Op::ArrayLength | Op::ImageQuerySize | Op::ImageQuerySamples, ..) => continue,
                    _ => Usage { is_read: true, is_written: true },
                };
                let known = usages.entry(root).or_default();
                (known.is_read, known.is_written) =
                    (known.is_read | usage.is_read, known.is_written | usage.is_written);
            }
        }
    }
    usages
}
