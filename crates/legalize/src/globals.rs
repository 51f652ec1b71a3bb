//! What SPIR-V says outside functions, and a language may have to say inside one.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{BlockId, Cursor, EntryPoint, GlobalVariable, Id, Module};
use shadewright_spirv::{BuiltIn, ExecutionModel, Op};

/// What becomes of a global variable's initializer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Initializer {
    /// It stays.
    Declared,
    /// The entry point stores the value first.
    Stored,
    /// The variable starts with that value anyway.
    Implied,
}

/// Treats the initializer of each global variable as `choose` says, given the variable and the value.
pub fn store_initializers(module: &mut Module, choose: impl Fn(&Module, &GlobalVariable, Id) -> Initializer) {
    if !module.globals.iter().any(|&id| module.is_variable(id) && module.initializer(id).is_some()) {
        return;
    }
    let mut stored = Vec::new();
    for variable in module.global_variables() {
        let Some(value) = module.initializer(variable.id) else { continue };
        match choose(module, &variable, value) {
            Initializer::Declared => continue,
            Initializer::Stored => stored.push((variable, value)),
            Initializer::Implied => {}
        }
        module.rewrite(variable.id, Op::Variable, variable.class);
    }
    for EntryPoint { function: main, model, interface, .. } in module.entry_points.clone() {
        let (mut cursor, listed) = (Cursor::new(module), FxHashSet::from_iter(interface));
        for &(variable, value) in stored.iter().filter(|(variable, _)| listed.contains(&variable.id)) {
            if model == ExecutionModel::TessellationControl && variable.is_arrayed(model) {
                store_own_vertex(&mut cursor, variable.id, value);
            } else {
                cursor.store(variable.id, value);
            }
        }
        let stores = cursor.body;
        if let Some(function) = module.functions.iter_mut().find(|function| function.id == main) {
            function[BlockId::ENTRY].body.splice(0..0, stores);
        }
    }
}

/// An invocation of a control shader may write only its own vertex.
fn store_own_vertex(cursor: &mut Cursor, variable: Id, value: Id) {
    let int = cursor.scalar_type(shadewright_eval::Scalar::I32);
    let invocation = cursor.built_in_input(BuiltIn::InvocationId, int);
    let (index, all) = (cursor.load(invocation), cursor.variable(cursor[value].ty));
    cursor.store(all, value);
    let [from, to] = [all, variable].map(|array| cursor.access_chain(array, &[index]));
    let own = cursor.load(from);
    cursor.store(to, own);
}

/// For each `OpSpecConstantOp`, the same operation as an ordinary instruction, which is in no block. A back end prints
/// that as the constant's value.
pub fn spec_operations(module: &mut Module) -> FxHashMap<Id, Id> {
    let operations: Vec<Id> =
        module.globals.iter().copied().filter(|&id| module[id].op == Op::SpecConstantOp).collect();
    let plain = |id: Id| {
        let (op, operands) = (Op(module.literal(id, 0) as u16), module.literals_from(id, 1).to_vec());
        (id, module.add(op, module[id].ty, operands))
    };
    operations.into_iter().map(plain).collect()
}
