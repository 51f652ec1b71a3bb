//! Parameters that a target lacks, and those that it says more simply.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{BlockId, Id, Module, Reach, TypeId};
use shadewright_lift::{Refusal, parameter_usage};
use shadewright_opt::{Options, Pass};
use shadewright_spirv::{FunctionControl, Op, StorageClass};

/// Inlines each function that has a parameter, or a result, of a type that `is_lacking`. Each use of such a parameter
/// then shows which variable it means.
pub fn inline_where(module: &mut Module, is_lacking: impl Fn(&Module, TypeId) -> bool) -> Result<(), Refusal> {
    let is_inlined = |module: &Module, function: &shadewright_ir::Function| {
        function.parameters.iter().chain([&function.id]).any(|&id| is_lacking(module, module[id].ty))
    };
    if !module.functions.iter().any(|function| is_inlined(module, function)) {
        return Ok(());
    }
    module.edit_functions(|module, function| {
        let hint = if is_inlined(module, function) { FunctionControl::NONE } else { FunctionControl::DontInline };
        module.set_operand(function.id, 0, hint);
    });
    for pass in [Pass::WrapOpKill, Pass::InlineExhaustive] {
        shadewright_opt::apply(module, &pass, &Options::default())
            .map_err(|error| Refusal::new(format_args!("a parameter whose function cannot be inlined: {error}")))?;
    }
    module.resolve_all();
    Ok(())
}

/// GLSL's compilers pass even an `in` parameter as a pointer to a copy. This passes the value, wherever the caller
/// cannot tell: the callee does not write it, or no caller looks at it again.
pub fn pass_by_value(module: &mut Module) {
    let is_local_pointer = |module: &Module, id: Id| module.storage_class(id) == Some(StorageClass::Function);
    if !module.functions.iter().flat_map(|function| &function.parameters).any(|&id| is_local_pointer(module, id)) {
        return;
    }
    let reach = Reach::of_calls(module);
    let usage = parameter_usage(module, &reach);
    let is_written = |parameter: Id| usage.get(&parameter).is_some_and(|usage| usage.is_written);
    let seen_again = results_of_calls(module, is_written);
    let is_value = |&parameter: &Id| {
        let is_storable = !matches!(
            module[module.pointee(parameter)].op,
            Op::TypeRayQueryKHR | Op::TypeHitObjectNV | Op::TypeHitObjectEXT
        );
        is_local_pointer(module, parameter) && is_storable && !seen_again.contains(&parameter)
    };
    let plans: Vec<Vec<bool>> =
        module.functions.iter().map(|it| it.parameters.iter().map(is_value).collect()).collect();

    let is_call = |module: &Module, id: Id| module[id].op == Op::FunctionCall;
    module.rewrite_where(is_call, |cursor, id| {
        let plan = cursor.call(id).and_then(|call| reach.place(call.function)).map_or(&[][..], |place| &plans[place]);
        for (position, _) in (1..).zip(plan).filter(|&(_, &is_value)| is_value) {
            let value = cursor.load(cursor.argument(id, position));
            cursor.set_operand(id, position, value);
        }
        cursor.keep(id);
    });
    let mut plans = plans.iter();
    module.edit_functions(|module, function| {
        let (plan, mut stores) = (plans.next().map_or(&[][..], Vec::as_slice), Vec::new());
        // The old parameter becomes a variable, so that the code which uses it stays as it is.
        for (parameter, _) in function.parameters.iter_mut().zip(plan).filter(|&(_, &is_value)| is_value) {
            let variable = std::mem::replace(parameter, module.duplicate(*parameter));
            module[*parameter].ty = module.pointee(variable);
            module.retain_annotations(*parameter, |item| item.is_name());
            module.rewrite(variable, Op::Variable, StorageClass::Function);
            function.variables.push(variable);
            stores.push(module.add(Op::Store, TypeId::NONE, [variable, *parameter]));
        }
        if !stores.is_empty() {
            function[BlockId::ENTRY].body.splice(0..0, stores);
            let types: Vec<TypeId> = function.parameters.iter().map(|&parameter| module[parameter].ty).collect();
            let signature = module.function_type(module[function.id].ty, &types);
            module.set_operand(function.id, 1, signature);
        }
    });
}

/// The written parameters for which some caller may look at its argument after the call. A caller does not if the argument is a
/// variable that it stores to in the same block, and uses for nothing else.
fn results_of_calls(module: &Module, is_written: impl Fn(Id) -> bool) -> FxHashSet<Id> {
    let writers = module.functions.iter().filter(|it| it.parameters.iter().any(|&id| is_written(id)));
    let parameters: FxHashMap<Id, &[Id]> = writers.map(|it| (it.id, &it.parameters[..])).collect();
    if parameters.is_empty() {
        return FxHashSet::default();
    }
    let calls_writer = |id: Id| module.call(id).is_some_and(|call| parameters.contains_key(&call.function));
    let (mut counts, mut seen_again) = (shadewright_ir::UseCounts::default(), FxHashSet::default());
    let mut stored_in = shadewright_ir::Table::<Option<BlockId>>::default();
    for function in module.functions.iter().filter(|it| it.instructions().any(calls_writer)) {
        counts.count_pointers(module, function);
        for (block, id) in function.numbered_blocks().flat_map(|(at, block)| block.body.iter().map(move |&id| (at, id)))
        {
            if module[id].op == Op::Store {
                stored_in.set(module.argument(id, 0), Some(block));
            }
            let Some(call) = module.call(id) else { continue };
            for (&parameter, &argument) in
                parameters.get(&call.function).copied().unwrap_or(&[]).iter().zip(call.arguments)
            {
                let argument = module.resolve(argument);
                let is_copy = module[argument].op == Op::Variable
                    && counts.of(argument) == 2
                    && stored_in.get(argument) == Some(block);
                seen_again.extend((!is_copy && is_written(parameter)).then_some(parameter));
            }
        }
    }
    seen_again
}
