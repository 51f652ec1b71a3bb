//! Rewrites a module until WGSL can spell it, and notes what the declarations need to know of its code.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Construct, Dimension, EntryPoint, Id, Kind, Module, Type};
use shadewright_legalize::layout::{self, Offsets, Packing, Rules};
use shadewright_legalize::{self as legalize, Initializer};
use shadewright_lift::{Refusal, Usage};
use shadewright_spirv::{Capability, Decoration, ExecutionModel, GlslStd450 as G, Op, StorageClass};

use crate::atomics::{self, Atomics};
use crate::{bindings, constants, images, immediates, operations};

/// What is known of the code, which is gone from the module by the time that it is printed.
#[derive(Default)]
pub struct Facts {
    pub atomics: Atomics,
    /// The textures and samplers that compare depths.
    pub compares: FxHashSet<Id>,
    /// What is done to each storage buffer and storage image.
    pub usage: FxHashMap<Id, Usage>,
    /// Each resource's slot before combined samplers were split.
    pub source_slots: bindings::SourceSlots,
    /// The stage's inputs and outputs that a function other than the entry point uses.
    pub shared: FxHashSet<Id>,
    /// The members of the stage's blocks that are used, with `None` for a block that is used whole.
    pub used_members: FxHashSet<(Id, Option<u32>)>,
    /// For each operation on specialization constants, the same operation as an ordinary instruction.
    pub spec_operations: FxHashMap<Id, Id>,
    /// By entry point.
    pub workgroup_sizes: Vec<Option<[Dimension; 3]>>,
    pub uniform_loads: FxHashSet<Id>,
    pub kills_in_loops: FxHashSet<Id>,
    pub has_discard: bool,
    pub has_derivatives: bool,
    pub has_branches: bool,
}

/// The module has been swept.
pub fn prepare(module: &mut Module) -> Result<Facts, Refusal> {
    let mut facts = Facts::default();
    let mut mains = FxHashSet::default();
    for &EntryPoint { model, function, .. } in &module.entry_points {
        if !matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute) {
            return Err(Refusal::new(format_args!("a {model} shader")));
        } else if !mains.insert(function) {
            return Err(Refusal::new("two entry points of one function: choose one"));
        }
    }
    if module.has_capability(Capability::UntypedPointersKHR) {
        return Err(Refusal::new("untyped pointers"));
    }
    module.unify_constants();
    module.resolve_all();
    facts.source_slots = bindings::split_samplers(module)?;
    inline(module)?;
    bindings::split_arrays(module, &mut facts.source_slots)?;
    // The next stage or a colour target may need an output that this stage never writes.
    legalize::remove_unused_variables(module, |module, id| {
        module.kind(id) == Kind::Output
            && (module.has_decoration(id, Decoration::Location) || module.initializer(id).is_some())
    });
    store_initializers(module);
    legalize::pass_by_value(module);
    // These write through a pointer, and must be stores before any buffer is laid out anew.
    legalize::expand(module, |module, id| {
        module[id].op == Op::CopyMemory || matches!(module.glsl_instruction(id), Some((G::Frexp | G::Modf, _)))
    })?;
    module.resolve_all();
    lay_out_buffers(module)?;
    facts.atomics = Atomics::find(module)?;
    legalize::expand(module, |module, id| facts.atomics.is_in_composite(module, id) || operations::lacks(module, id))?;
    legalize::tidy(module);
    atomics::join_barriers(module);
    constants::settle(module);
    facts.compares = images::find_comparisons(module)?;
    gather(module, &mains, &mut facts);
    Ok(facts)
}

/// Inlines the functions whose parameters WGSL lacks, or whose parameters' types would depend on the argument.
fn inline(module: &mut Module) -> Result<(), Refusal> {
    let is_plain =
        |&id: &Id| module.storage_class(id).is_none() && !module.is_handle(module.innermost_element(module[id].ty));
    if module.functions.iter().all(|it| is_plain(&it.id) && it.parameters.iter().all(is_plain)) {
        return Ok(());
    }
    let compares = module.code().any(|id| module.image_access(id).is_some_and(|it| it.reference.is_some()));
    // WGSL forbids two arguments that point into one variable.
    let has_aliases = module.code().filter_map(|id| module.call(id)).any(|call| {
        let is_local = |&&argument: &&Id| module.storage_class(argument) == Some(StorageClass::Function);
        let mut roots = FxHashSet::default();
        !call.arguments.iter().filter(is_local).all(|&argument| roots.insert(module.root(argument)))
    });
    legalize::inline_where(module, |module, ty| {
        let handle = match module.ty(ty) {
            Type::Pointer { class: StorageClass::Function, .. } => return has_aliases,
            Type::Pointer { class: StorageClass::UniformConstant, pointee } => pointee,
            Type::Pointer { .. } => return true,
            _ => ty,
        };
        module.is_handle(module.innermost_element(handle))
            && (compares
                || module.element(handle).is_some()
                || module[handle].op == Op::TypeSampledImage
                || module.image_type(handle).is_some_and(|image| image.is_storage))
    })
}

/// Only plain values stay as the initializers of globals. The entry point stores the others first.
fn store_initializers(module: &mut Module) {
    legalize::store_initializers(module, |module, variable, value| {
        let is_plain = module.value(value).is_some_and(|it| constants::is_finite(&it));
        match module[value].op {
            _ if variable.class == StorageClass::Private && is_plain => Initializer::Declared,
            // Every variable starts as zero in WGSL.
            Op::ConstantNull => Initializer::Implied,
            _ => Initializer::Stored,
        }
    });
}

/// Gives each buffer a type that WGSL lays out as the module does.
fn lay_out_buffers(module: &mut Module) -> Result<(), Refusal> {
    for variable in module.global_variables() {
        let packing = match variable.kind {
            Kind::UniformBuffer => Packing::WgslUniform,
            Kind::StorageBuffer | Kind::PushConstant => Packing::WgslStorage,
            _ => continue,
        };
        let rules = Rules { packing, explicit_offsets: Offsets::Everywhere, has_row_major: false };
        if !layout::fits(module, variable.element, rules) {
            layout::relay(module, variable.id, rules)?;
        }
        if variable.kind == Kind::PushConstant {
            immediates::remove_arrays(module, variable.id)?;
        }
    }
    module.resolve_all();
    Ok(())
}

fn gather(module: &mut Module, mains: &FxHashSet<Id>, facts: &mut Facts) {
    facts.spec_operations = legalize::spec_operations(module);
    let is_writable = |&id: &Id| {
        module.is_variable(id)
            && matches!(module.kind(id), Kind::StorageBuffer | Kind::StorageImage | Kind::StorageTexelBuffer)
    };
    if module.globals.iter().any(is_writable) {
        facts.usage = shadewright_lift::pointer_usage(module);
    }
    facts.uniform_loads = atomics::uniform_loads(module);
    facts.workgroup_sizes = module.workgroup_sizes();
    let is_stage = |&id: &Id| module.is_global_variable(id) && matches!(module.kind(id), Kind::Input | Kind::Output);
    for function in &module.functions {
        facts.has_branches |= function.blocks.iter().any(|block| block.edges.len() > 1);
        for id in function.instructions() {
            let is_plain_access = matches!(module[id].op, Op::Load | Op::Store | Op::AccessChain)
                && !module.is_global_variable(module.argument(id, 0));
            if is_plain_access || module.only_computes(id) {
                continue;
            }
            for variable in module.uses(id).filter(is_stage) {
                facts.shared.extend((!mains.contains(&function.id)).then_some(variable));
                let member = module.chain(id).and_then(|chain| module.index(*chain.indices.first()?));
                facts.used_members.insert((variable, member));
            }
            let op = module[id].op;
            facts.has_discard |= matches!(op, Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation);
            facts.has_derivatives |= op.class() == shadewright_spirv::Class::Derivative
                || module.image_access(id).is_some_and(|it| it.has_implicit_lod);
        }
        for block in
            function.blocks.iter().filter(|it| matches!(module[it.exit].op, Op::Kill | Op::TerminateInvocation))
        {
            let mut around = std::iter::successors(Some(block), |block| function.get(block.parent));
            if around.any(|block| block.construct == Construct::Loop) {
                facts.kills_in_loops.insert(block.exit);
            }
        }
    }
}
