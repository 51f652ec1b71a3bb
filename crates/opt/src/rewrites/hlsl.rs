//! Legalisation: an HLSL front end keeps resources in local variables and structures, and gives pointers the class
//! `Function` wherever they point. Inlining and promotion find out which resource each use means.

use rustc_hash::FxHashSet;
use shadewright_ir::{BlockId, Id, Module, TypeId};
use shadewright_spirv::{ExecutionModel, Extension, GlslStd450, Op, StorageClass};

use crate::pipeline::{self, Effort};
use crate::{Error, Options, Passes, resources};

pub fn legalize_hlsl(module: &mut Module, options: &Options) -> Result<(), Error> {
    super::wrap_kills(module);
    pipeline::run(module, options, Passes::INLINE, Effort::Insist)?;
    // A pointer that is loaded from a variable shows where it points only once that variable has been promoted.
    for passes in [Passes::PRIVATE_TO_LOCAL | Passes::SPLIT | Passes::PROMOTE, Passes::all() - Passes::IF_CONVERSION] {
        fix_storage_classes(module);
        pipeline::run(module, options, passes, Effort::Insist)?;
    }
    fix_storage_classes(module);
    resources::flatten_arrays(module)?;
    interpolate_pointers(module);
    keep_one_interlock(module);
    if !options.preserve_interface {
        resources::unlist_unused(module);
    }
    fix_forward_references(module);
    // Now the resources that were only copied about are mentioned no more.
    pipeline::run(module, options, Passes::DEAD_CODE | Passes::DEAD_GLOBALS, Effort::Insist)
}

/// Gives each pointer that is made from another that one's storage class, and the type that its indices lead to.
pub fn fix_storage_classes(module: &mut Module) {
    module.edit_functions(|module, function| {
        for block in &function.blocks {
            block.body.iter().for_each(|&id| follow_source(module, id));
            for edge in &block.edges {
                for (&parameter, &argument) in function[edge.target].parameters.iter().zip(&edge.arguments) {
                    adopt_class(module, parameter, module.resolve(argument), module.pointee(parameter));
                }
            }
        }
    });
}

fn follow_source(module: &mut Module, id: Id) {
    let source = module.argument(id, usize::from(module[id].op == Op::Select));
    let pointee = match (module[id].op, module.chain(id)) {
        (_, Some(chain)) => module.indexed_type(module.pointee(source), chain.indices),
        (Op::CopyObject | Op::Select | Op::PtrAccessChain | Op::InBoundsPtrAccessChain, _) => module.pointee(id),
        _ => return,
    };
    adopt_class(module, id, source, pointee);
}

fn adopt_class(module: &mut Module, pointer: Id, source: Id, pointee: TypeId) {
    if let (Some(old), Some(class)) = (module.storage_class(pointer), module.storage_class(source))
        && pointee.is_some()
        && (old != class || pointee != module.pointee(pointer))
    {
        module[pointer].ty = module.pointer_type(class, pointee);
    }
}

/// HLSL's `EvaluateAttribute` functions take a value, and SPIR-V's the input that it was loaded from.
pub fn interpolate_pointers(module: &mut Module) {
    module.rewrite_code(|cursor, id| {
        use GlslStd450 as G;
        if let Some((G::InterpolateAtCentroid | G::InterpolateAtSample | G::InterpolateAtOffset, &[value, ..])) =
            cursor.glsl_instruction(id)
        {
            let (value, source) = (cursor.resolve(value), cursor.argument(cursor.resolve(value), 0));
            if cursor[value].op == Op::Load && cursor.storage_class(source) == Some(StorageClass::Input) {
                cursor.set_operand(id, 2, source);
            }
        }
        cursor.keep(id);
    });
}

/// HLSL brackets each access to a rasteriser-ordered view, but an invocation may enter its critical section only once.
/// So one section takes in the whole entry point.
fn keep_one_interlock(module: &mut Module) {
    let (begin, end) = (Op::BeginInvocationInterlockEXT, Op::EndInvocationInterlockEXT);
    let fragment = module.entry_points.iter().filter(|it| it.model == ExecutionModel::Fragment);
    let entry_points: FxHashSet<Id> = fragment.map(|it| it.function).collect();
    module.edit_functions(|module, function| {
        let is_bracket = |module: &Module, id: Id| module[id].op == begin || module[id].op == end;
        let depths = || {
            function
                .blocks
                .iter()
                .flat_map(|block| block.body.iter().filter(|&&id| is_bracket(module, id)).map(|_| block.depth))
        };
        if !entry_points.contains(&function.id) || depths().count() <= 2 && depths().all(|depth| depth == 0) {
            return;
        }
        for block in &mut function.blocks {
            block.body.retain(|&id| !is_bracket(module, id));
            block.body.extend(block.returns(module).then(|| module.add(end, TypeId::NONE, ())));
        }
        function[BlockId::ENTRY].body.insert(0, module.add(begin, TypeId::NONE, ()));
    });
}

/// A part of a local variable is copied into a variable of its own before a call, and back afterwards.
pub fn pass_whole_variables(module: &mut Module) {
    module.rewrite_code(|cursor, id| {
        let mut copies = Vec::new();
        for position in 1..cursor.call(id).map_or(0, |call| call.arguments.len() + 1) {
            let part = cursor.argument(id, position);
            if cursor.chain(part).is_some() && cursor.storage_class(part) == Some(StorageClass::Function) {
                let (variable, value) = (cursor.variable(cursor.pointee(part)), cursor.load(part));
                cursor.store(variable, value);
                cursor.set_operand(id, position, variable);
                copies.push((part, variable));
            }
        }
        cursor.keep(id);
        for (part, variable) in copies {
            let value = cursor.load(variable);
            cursor.store(part, value);
        }
    });
}

pub fn fix_forward_references(module: &mut Module) {
    let mut is_later = vec![false; module.bound()];
    let mut looks_ahead = false;
    module.functions.iter().for_each(|function| is_later[function.id] = true);
    for id in module.globals.clone().into_iter().rev() {
        is_later[id] = true;
        if module.is_non_semantic(id) {
            let is_forward = module.uses(id).any(|used| is_later[module.resolve(used)]);
            module[id].op = if is_forward { Op::ExtInstWithForwardRefsKHR } else { Op::ExtInst };
            looks_ahead |= is_forward;
        }
    }
    let extension = Extension::SPV_KHR_relaxed_extended_instruction;
    if looks_ahead {
        module.require_extension(extension);
    } else if !module.ids().any(|id| module[id].op == Op::ExtInstWithForwardRefsKHR) {
        module.retain_extensions(|name| name != extension.name());
    }
}
