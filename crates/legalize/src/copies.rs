//! GLSL and HLSL copy an `out` or `inout` argument in and out, so the text need not spell the copies that a compiler
//! made for it. It could not, for an array that a specialization constant sizes.

use rustc_hash::FxHashSet;
use shadewright_ir::{Id, Module, UseCounts};
use shadewright_spirv::{Op, StorageClass};

/// Turns `copy = x; f(copy); x = copy;`, with or without its first statement, into `f(x);`.
pub fn pass_in_place(module: &mut Module) {
    if !module.functions.iter().flat_map(|it| &it.parameters).any(|&id| module.storage_class(id).is_some()) {
        return;
    }
    let mut counts = UseCounts::default();
    module.edit_functions(|module, function| {
        let passes_pointer =
            |id: Id| module[id].op == Op::FunctionCall && module.uses(id).any(|it| module[it].op == Op::Variable);
        if !function.instructions().any(passes_pointer) {
            return;
        }
        counts.count(module, function);
        let mut removed = FxHashSet::default();
        for body in function.blocks.iter().map(|block| &block.body) {
            for (place, &call) in body.iter().enumerate() {
                if module[call].op != Op::FunctionCall {
                    continue;
                }
                // Each argument takes a load and a store on either side, and at most one more load for its value.
                let reach = 3 * module[call].operand_count();
                let (before, after) = (&body[place.saturating_sub(reach)..place], &body[place + 1..]);
                for position in 1..module[call].operand_count() {
                    let copy = module.argument(call, position);
                    let Some((variable, copying)) =
                        Call { module, counts: &counts, call, before, after }.original(copy)
                    else {
                        continue;
                    };
                    module.set_operand(call, position, variable);
                    removed.extend(copying.into_iter().chain([copy]));
                }
            }
        }
        if !removed.is_empty() {
            function.blocks.iter_mut().for_each(|block| block.body.retain(|id| !removed.contains(id)));
            function.variables.retain(|id| !removed.contains(id));
        }
    });
}

/// A call, with the instructions on either side of it in its block.
struct Call<'a> {
    module: &'a Module,
    counts: &'a UseCounts,
    call: Id,
    before: &'a [Id],
    after: &'a [Id],
}

impl Call<'_> {
    /// The variable that the argument `copy` stands in for, and the instructions that do nothing but copy it.
    fn original(&self, copy: Id) -> Option<(Id, Vec<Id>)> {
        let (module, operand) = (self.module, |id, position| self.module.argument(id, position));
        if module[copy].op != Op::Variable || module.name(copy).is_some_and(|name| name != "param") {
            return None;
        }
        // Only the copies of other results may come first.
        let pairs = self.after.chunks_exact(2).take(module[self.call].operand_count());
        let copies_out: Vec<&[Id]> = pairs.take_while(|pair| self.is_copy(pair[0], pair[1])).collect();
        let mut copying = copies_out.iter().find(|pair| operand(pair[0], 0) == copy)?.to_vec();
        let variable = operand(copying[1], 0);
        let is_plain = module[variable].op == Op::Variable
            && matches!(module.storage_class(variable), Some(StorageClass::Function | StorageClass::Private));
        let touches = |id: Id| module.root(operand(id, 0)) == variable;
        let is_alone = copies_out.iter().flat_map(|pair| pair.iter()).filter(|&&id| touches(id)).count() == 1
            && module.uses(self.call).all(|argument| module.root(argument) != variable);
        match self.counts.of(copy) {
            _ if !is_plain || !is_alone => return None,
            2 if module.initializer(copy).is_none() => {}
            3 => {
                let start = self
                    .before
                    .windows(2)
                    .position(|pair| self.is_copy(pair[0], pair[1]) && operand(pair[1], 0) == copy)?;
                let leaves_it = |&id: &Id| match module[id].op {
                    Op::Store => !touches(id),
                    op => matches!(op, Op::Load | Op::AccessChain),
                };
                if operand(self.before[start], 0) != variable || !self.before[start..].iter().all(leaves_it) {
                    return None;
                }
                copying.extend(&self.before[start..start + 2]);
            }
            _ => return None,
        }
        Some((variable, copying))
    }

    fn is_copy(&self, load: Id, store: Id) -> bool {
        let module = self.module;
        (module[load].op, module[store].op) == (Op::Load, Op::Store)
            && module.argument(store, 1) == load
            && self.counts.of(load) == 1
    }
}
