//! Rewrites a module until the version in hand can spell it, and notes what the declarations need to know of its code.

mod buffers;
mod constants;
mod images;
mod interlock;
mod legacy;
mod operations;
mod varyings;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{BlockId, Dimension, GlobalVariable, Id, Kind, Module, Qualifiers, Type, TypeId};
use shadewright_legalize::{self as legalize, Combination, Initializer, layout::Packing};
use shadewright_lift::{Refusal, Usage};
use shadewright_spirv::{BuiltIn, Capability, ExecutionModel, MemoryAccess, Op, StorageClass};

use crate::Options;
use crate::features::Target;
pub use buffers::is_plain_uniform;

/// What is known of the code, which is gone from the module by the time that it is printed.
#[derive(Default)]
pub struct Facts {
    /// By id: whether a type or a constant is needed. A block's type counts only where it is also an ordinary structure.
    pub is_used: Vec<bool>,
    /// For each structure, the first that is declared alike, but for its layout.
    pub structures: FxHashMap<TypeId, TypeId>,
    /// The rule that gives each block its layout, by its variable or by the type of its address.
    pub packings: FxHashMap<Id, Packing>,
    /// The least alignment that is promised for each type of address.
    pub alignments: FxHashMap<TypeId, u32>,
    pub combinations: Vec<Combination>,
    /// Whether each combined sampler compares depths, where its uses show that.
    pub compares: FxHashMap<Id, bool>,
    /// What is done to each storage image.
    pub usage: FxHashMap<Id, Usage>,
    /// Each array of descriptors with an index into it that is not uniform.
    pub non_uniform: FxHashSet<(Id, Id)>,
    /// For each input attachment that is read by framebuffer fetch, the variable that holds what was fetched.
    pub fetched_outputs: FxHashMap<Id, Id>,
    /// For each operation on specialization constants, the same operation as an ordinary instruction.
    pub spec_operations: FxHashMap<Id, Id>,
    pub workgroup_size: Option<[Dimension; 3]>,
    /// The layout qualifiers for capturing built-in outputs by transform feedback.
    pub built_in_capture: Option<String>,
    /// The functions that operations on cooperative matrices call.
    pub callbacks: FxHashSet<Id>,
    pub has_cooperative_vectors: bool,
    pub has_demotion: bool,
    /// Whether an output that is no built-in holds integers.
    pub has_integer_outputs: bool,
    /// Whether the whole entry point is a critical section, which a `main` around it must start and end.
    pub is_interlocked: bool,
}

/// Whether GLSL has no parameter of this type that means what SPIR-V's does. It passes copies, and an image's
/// parameter would need the qualifiers of each argument.
fn is_lacking_parameter(module: &Module, ty: TypeId) -> bool {
    let handle = match module.ty(ty) {
        Type::Pointer { class: StorageClass::Function | StorageClass::PhysicalStorageBuffer, .. } => return false,
        Type::Pointer { class: StorageClass::UniformConstant, pointee } => pointee,
        Type::Pointer { .. } => return true,
        _ => ty,
    };
    module[handle].op == Op::TypeRuntimeArray
        || module.image_type(module.innermost_element(handle)).is_some_and(|image| image.is_storage)
}

pub fn prepare(module: &mut Module, entry_point: usize, options: &Options, target: Target) -> Result<Facts, Refusal> {
    let mut facts = Facts::default();
    // In OpenGL a host finds resources by name, and spirv-cross's names depend on which others it declares.
    if options.spirv_cross_names && !target.is_vulkan {
        module.entry_points = vec![module.entry_points.swap_remove(entry_point)];
        legalize::sweep(module, legalize::UnusedResources::Kept);
    } else {
        legalize::choose_entry_point(module, entry_point);
    }
    if options.remove_unused_variables {
        legalize::remove_unused_variables(module, |_, _| false);
    }
    if module.has_capability(Capability::UntypedPointersKHR) {
        return Err(Refusal::new("untyped pointers"));
    }
    let is_varying =
        |it: &GlobalVariable| matches!(it.kind, Kind::Input | Kind::Output) && it.decorations.built_in.is_none();
    if module.entry_points[0].model == ExecutionModel::GLCompute && module.global_variables().iter().any(is_varying) {
        return Err(Refusal::new("an input or output of a compute shader that is not a built-in"));
    }
    legalize::replace_vendor_groups(module)?;
    legalize::inline_where(module, is_lacking_parameter)?;
    if !target.is_vulkan {
        facts.combinations = legalize::combine_samplers(module, !options.spirv_cross_names)?;
    }
    images::prepare(module, options, target, &mut facts)?;
    store_initializers(module, target);
    if target.is_legacy() {
        legacy::make_floats(module);
        if options.spirv_cross_names && !options.flatten_uniform_blocks {
            legacy::transpose_rows(module)?;
        }
    }
    if !target.is_since(150, 310) {
        varyings::flatten_nested(module)?;
    }
    facts.is_interlocked = interlock::widen(module);
    buffers::lay_out(module, options, target, &mut facts)?;
    facts.structures = legalize::match_structures(module, Qualifiers::RELAXED_PRECISION);
    legalize::pass_by_value(module);
    legalize::pass_in_place(module);
    if module.globals.iter().any(|&id| matches!(module[id].op, Op::SpecConstant | Op::SpecConstantOp)) {
        module.fix_specialization(|module, id| module.spec_id(id).is_none());
    }
    operations::rewrite(module, options, target, &facts)?;
    constants::see_through_insertions(module);
    legalize::tidy(module);
    facts.callbacks = constants::copy_callback_parameters(module);
    if target.is_es {
        operations::keep_precision(module);
    }
    module.sort_globals();
    gather(module, &mut facts);
    Ok(facts)
}

/// An output cannot have an initializer. Neither can an array in ESSL 100, nor one whose length is not fixed. Stores take
/// their place.
fn store_initializers(module: &mut Module, target: Target) {
    let is_lacking =
        |module: &Module, value: Id| !target.is_since(120, 300) || module.element_count(module[value].ty).is_none();
    legalize::store_initializers(module, |module, variable, value| match variable.class {
        StorageClass::Output => Initializer::Stored,
        StorageClass::Private if is_lacking(module, value) => Initializer::Stored,
        _ => Initializer::Declared,
    });
    module.edit_functions(|module, function| {
        let mut stores = Vec::new();
        for &variable in &function.variables {
            if let Some(value) = module.initializer(variable).filter(|&value| is_lacking(module, value)) {
                stores.push(module.add(Op::Store, TypeId::NONE, [variable, value]));
                module.rewrite(variable, Op::Variable, StorageClass::Function);
            }
        }
        function[BlockId::ENTRY].body.splice(0..0, stores);
    });
}

fn gather(module: &mut Module, facts: &mut Facts) {
    facts.spec_operations = legalize::spec_operations(module);
    facts.has_cooperative_vectors = module.has_capability(Capability::CooperativeVectorNV);
    let is_storage_image = |id: &Id| module.image_type(id.as_type()).is_some_and(|image| image.is_storage);
    if module.globals.iter().any(is_storage_image) {
        facts.usage = shadewright_lift::pointer_usage(module);
    }
    facts.workgroup_size = module.workgroup_sizes()[0];
    let variables = module.global_variables();
    facts.has_integer_outputs = variables.iter().any(|it| {
        let is_integer = module.shape(it.element).is_some_and(|shape| shape.scalar.is_integer());
        it.class == StorageClass::Output && it.decorations.built_in.is_none() && is_integer
    });
    let captured = variables.into_iter().filter(|variable| {
        let is_built_in = |it: &shadewright_ir::Member| it.decorations.built_in == Some(BuiltIn::Position);
        variable.decorations.built_in.is_some()
            || !variable.is_resource() && module.members(variable.element).iter().any(is_built_in)
    });
    facts.built_in_capture =
        captured.map(|it| crate::declarations::capture_layout(module, it.id).join(", ")).find(|it| !it.is_empty());

    let mut is_used = vec![false; module.bound()];
    for function in &module.functions {
        let mut visit = |id: Id| {
            // A pointer into a block does not make the block a structure.
            let is_own = |class| matches!(class, StorageClass::Function | StorageClass::PhysicalStorageBuffer);
            let only_computes = module.only_computes(id);
            if only_computes || module.storage_class(id).is_none_or(is_own) && module.chain(id).is_none() {
                is_used[module[id].ty] = true;
            }
            module.uses(id).for_each(|used| is_used[used] = true);
            if !only_computes {
                note_instruction(module, id, facts);
            }
        };
        function.instructions().chain(function.all_parameters()).chain([function.id]).for_each(&mut visit);
        function.blocks.iter().flat_map(|block| block.arguments()).for_each(|argument| is_used[argument] = true);
    }
    legalize::mark_coherent(module);
    facts.is_used = buffers::close_over_types(module, is_used, facts);
}

fn note_instruction(module: &Module, id: Id, facts: &mut Facts) {
    let op = module[id].op;
    facts.has_demotion |= op == Op::DemoteToHelperInvocation;
    legalize::note_non_uniform(module, id, &mut facts.non_uniform);
    let access = if matches!(op, Op::Load | Op::Store) { module.memory_access(id) } else { MemoryAccess::NONE };
    if access.contains(MemoryAccess::Aligned) {
        let (alignment, address) =
            (module.literal(id, if op == Op::Load { 2 } else { 3 }), module[module.root(module.argument(id, 0))].ty);
        facts.alignments.entry(address).and_modify(|least| *least = alignment.min(*least)).or_insert(alignment);
    }
}
