//! What GLSL cannot do to constants: build an array of specialization constants, or write to a `const in` parameter.

use rustc_hash::FxHashSet;
use shadewright_ir::{BlockId, Id, Module};
use shadewright_spirv::Op;

use crate::operations::cooperative_matrices::callbacks;

fn is_operation(module: &Module, id: Id, op: Op) -> bool {
    module[id].op == Op::SpecConstantOp && module.literal(id, 0) == u32::from(op.0)
}

/// Makes each extraction from specialization constants take what was inserted there, so the insertions need no text.
pub fn see_through_insertions(module: &mut Module) {
    let mut replaced = FxHashSet::default();
    let extractions = module.globals.iter().copied().filter(|&id| is_operation(module, id, Op::CompositeExtract));
    for id in extractions.collect::<Vec<Id>>() {
        let (mut whole, mut path) = (module.argument(id, 1), module.literals_from(id, 2));
        while is_operation(module, whole, Op::CompositeInsert) {
            let inserted = module.literals_from(whole, 3);
            match path.strip_prefix(inserted) {
                Some(rest) => (whole, path) = (module.argument(whole, 1), rest),
                None if inserted.starts_with(path) => break,
                None => whole = module.argument(whole, 2),
            }
        }
        if path.is_empty() {
            module.replace(id, whole);
            replaced.insert(id);
        } else if whole != module.argument(id, 1) {
            let operands = (module.literal(id, 0), whole, path.to_vec());
            module.rewrite(id, Op::SpecConstantOp, operands);
        }
    }
    module.globals.retain(|id| !replaced.contains(id));
}

/// A variable that starts as a parameter's copy would be written as that parameter, which in a callback is constant.
/// Gives the callbacks.
pub fn copy_callback_parameters(module: &mut Module) -> FxHashSet<Id> {
    if !module.globals.iter().any(|&id| module[id].op == Op::TypeCooperativeMatrixKHR) {
        return FxHashSet::default();
    }
    let code = module.functions.iter().flat_map(|function| function.instructions());
    let found: FxHashSet<Id> = code.flat_map(|id| callbacks(module, id)).collect();
    module.edit_functions(|module, function| {
        let first = function[BlockId::ENTRY].body.first().copied().filter(|_| found.contains(&function.id));
        if let Some(store) = first.filter(|&id| module[id].op == Op::Store) {
            let value = module.argument(store, 1);
            let copy = module.add(Op::CopyObject, module[value].ty, value);
            module.set_operand(store, 1, copy);
            function[BlockId::ENTRY].body.insert(0, copy);
        }
    });
    found
}
