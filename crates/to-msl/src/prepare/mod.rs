//! Rewrites a module until MSL can spell it, and notes what the declarations need to know of its code.

mod lowering;
mod survey;
mod tables;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Dimension, GlobalVariable, Id, Kind, Module, Qualifiers, Reach, Table, Type, TypeId};
use shadewright_legalize::{self as legalize, Initializer, UnusedResources, layout};
use shadewright_lift::Refusal;
use shadewright_opt::Pass;
use shadewright_spirv::{Capability, ExecutionModel, ExtInstSet, MemoryAccess, Op, StorageClass};
pub use survey::Code;

use crate::indices::{self, Indices};
use crate::layout::{Layout, RULES};
use crate::{Options, constants, operations};

bitflags::bitflags! {
    /// What is known of a variable or a parameter, beyond its type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// A storage buffer.
        const DEVICE = 1;
        /// A storage buffer that is declared `const`.
        const READ_ONLY = 1 << 1;
        /// A storage buffer that other threadgroups write meanwhile.
        const COHERENT = 1 << 2;
        /// A buffer that the text reaches through a pointer, and not a reference.
        const INDIRECT = 1 << 3;
        /// A variable that only ever holds one constant, which the text reads in its place.
        const TABLE = 1 << 4;
        /// A texture of depths: one that is compared, or that WGSL declares so. SPIR-V's own flag means nothing.
        const DEPTH = 1 << 5;
        /// A storage image whose texels are read.
        const READ = 1 << 6;
        /// A storage image whose texels are written.
        const WRITTEN = 1 << 7;
        /// An input that is interpolated at a chosen place.
        const INTERPOLANT = 1 << 8;
        /// A global variable that some function mentions.
        const USED = 1 << 9;
        /// A buffer whose size the code asks for.
        const MEASURED = 1 << 10;
    }
}

/// What is known of the code, which is gone from the module by the time that it is printed.
#[derive(Default)]
pub struct Facts {
    pub code: Code,
    pub traits: Table<Traits>,
    pub layout: Layout,
    pub indices: Indices,
    /// The global variables that the text declares.
    pub variables: Vec<GlobalVariable>,
    /// The constant that each [`Traits::TABLE`] holds.
    pub tables: FxHashMap<Id, Id>,
    /// The specialization constants that the lengths of arrays depend on.
    pub lengths: FxHashSet<Id>,
    /// For each operation on specialization constants, the same operation as an ordinary instruction.
    pub spec_operations: FxHashMap<Id, Id>,
    pub workgroup_size: Option<[Dimension; 3]>,
}

impl Facts {
    fn add_traits(&mut self, id: Id, traits: Traits) {
        self.traits.set(id, self.traits.get(id) | traits);
    }
}

pub fn prepare(module: &mut Module, entry_point: usize, options: &Options) -> Result<Facts, Refusal> {
    module.entry_points = vec![module.entry_points.swap_remove(entry_point)];
    let model = module.entry_points[0].model;
    if !matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute) {
        return Err(Refusal::new(format_args!("a {model} shader")));
    } else if module.has_capability(Capability::UntypedPointersKHR) {
        return Err(Refusal::new("untyped pointers"));
    }
    module.unify_constants();
    module.resolve_all();
    let used = remove_unused(module);
    let mut facts = Facts { indices: Indices::assign(module, &used, options), ..Facts::default() };
    let is_argument =
        |it: &GlobalVariable| options.whole_argument_buffers && indices::argument_buffer(it, options).is_some();
    let mut unused = module.global_variables();
    unused.retain(|it| it.is_resource() && !used.contains(&it.id) && !is_argument(it));
    if !unused.is_empty() {
        let unused: FxHashSet<Id> = unused.iter().map(|it| it.id).collect();
        module.retain_globals(|_, id| !unused.contains(&id));
    }
    legalize::replace_vendor_groups(module)?;
    if module.imports.iter().any(|import| import.set == Some(ExtInstSet::AmdTrinaryMinMax)) {
        apply(module, Pass::AmdExtToKhr)?;
    }
    flatten_descriptor_arrays(module)?;
    facts.layout = lay_out(module)?;
    inline_awkward_calls(module, &facts.layout)?;
    legalize::pass_by_value(module);
    legalize::store_initializers(module, |_, variable, _| match variable.kind {
        Kind::Output => Initializer::Stored,
        _ => Initializer::Declared,
    });
    legalize::expand(module, |module, id| {
        operations::lacks(module, &facts.layout, id) || lowering::stores_built_in_block(module, id)
    })?;
    legalize::tidy(module);
    legalize::mark_counters(module);
    tables::find(module, &mut facts);
    lowering::lower(module, options);
    survey::survey(module, &mut facts, options);
    facts.lengths = constants::find_lengths(module);
    facts.spec_operations = legalize::spec_operations(module);
    facts.workgroup_size = module.workgroup_sizes()[0];
    Ok(facts)
}

/// Removes all that the entry point does not need, but for resources, which may still count for the indices of others.
/// Gives the variables that it refers to, even in code that cannot run.
fn remove_unused(module: &mut Module) -> FxHashSet<Id> {
    let (model, main) = (module.entry_points[0].model, module.entry_points[0].function);
    let has_dead_code = module.functions.iter().any(|function| !function.unreachable.is_empty());
    let mut used = if has_dead_code { Reach::of(module).variables_from(main) } else { FxHashSet::default() };
    // The next stage may read an output that this one never writes.
    let mut listed = std::mem::take(&mut module.entry_points[0].interface);
    listed.retain(|&id| {
        let is_given = model == ExecutionModel::Vertex || module.initializer(id).is_some();
        module.kind(id) == Kind::Output && is_given || used.contains(&id)
    });
    module.entry_points[0].interface = listed;
    legalize::sweep(module, UnusedResources::Kept);
    used.extend(&module.entry_points[0].interface);
    used
}

/// An array of textures or buffers has one dimension in Metal.
fn flatten_descriptor_arrays(module: &mut Module) -> Result<(), Refusal> {
    let is_nested = |&id: &Id| {
        module.is_resource(id) && module.element(module.pointee(id)).is_some_and(|it| module.element(it).is_some())
    };
    if module.globals.iter().any(is_nested) {
        apply(module, Pass::LegalizeMultidimArrays)?;
    }
    Ok(())
}

fn apply(module: &mut Module, pass: Pass) -> Result<(), Refusal> {
    shadewright_opt::apply(module, &pass, &Default::default()).map_err(Refusal::new)?;
    module.resolve_all();
    Ok(())
}

fn is_buffer_pointer(module: &Module, ty: TypeId) -> bool {
    use StorageClass as Class;
    matches!(module.ty(ty), Type::Pointer { class: Class::StorageBuffer | Class::Uniform | Class::PushConstant, .. })
}

fn lay_out(module: &mut Module) -> Result<Layout, Refusal> {
    let mut misfits = module.global_variables();
    misfits.retain(|it| {
        (it.kind.is_buffer() || it.kind == Kind::PushConstant) && !layout::fits(module, it.element, RULES)
    });
    if !misfits.is_empty() {
        legalize::inline_where(module, is_buffer_pointer)?;
    }
    misfits.iter().try_for_each(|variable| layout::relay(module, variable.id, RULES))?;

    let mut alignments = FxHashMap::<TypeId, u32>::default();
    if module.has_capability(Capability::PhysicalStorageBufferAddresses) {
        for &id in &module.globals {
            if let Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } = module.ty(id.as_type())
                && !layout::fits(module, pointee, RULES)
            {
                return Err(Refusal::new("that layout in a buffer that is reached by its address"));
            }
        }
        for id in module.code().filter(|&id| matches!(module[id].op, Op::Load | Op::Store)) {
            let pointer = module.argument(id, 0);
            let (promised, ty) =
                (module.literal(id, if module[id].op == Op::Load { 2 } else { 3 }), module.pointee(pointer));
            let is_underaligned =
                module.shape(ty).is_none_or(|it| promised < u32::from(it.rows) * it.scalar.width() / 8);
            if module.memory_access(id).contains(MemoryAccess::Aligned)
                && is_underaligned
                && module[ty].op != Op::TypePointer
            {
                let least = alignments.entry(module.pointee(module.root(pointer))).or_insert(promised);
                *least = promised.min(*least);
            }
        }
    }
    Ok(Layout::of(module, &alignments))
}

/// A pointer is passed as a reference, and there is none to a component or a packed vector. A function that takes one
/// is inlined, and so is one that must know which variable it is given, for its size or for its interpolation.
fn inline_awkward_calls(module: &mut Module, layout: &Layout) -> Result<(), Refusal> {
    let is_logical = |id: Id| module.storage_class(id).is_some_and(|it| it != StorageClass::PhysicalStorageBuffer);
    let mut awkward = FxHashSet::default();
    for function in &module.functions {
        awkward.extend(is_logical(function.id).then_some(module[function.id].ty));
        for &parameter in function.parameters.iter().filter(|&&it| is_logical(it)) {
            let pointee = module.pointee(parameter);
            let last = module.member_type(pointee, module.member_count(pointee).unwrap_or(1).saturating_sub(1));
            let is_open = module[pointee].op == Op::TypeRuntimeArray
                || module[pointee].op == Op::TypeStruct && module[last].op == Op::TypeRuntimeArray;
            let is_of_stage =
                matches!(module.storage_class(parameter), Some(StorageClass::Input | StorageClass::Uniform));
            let holds_buffers = module.element(pointee).is_some() && module.is_block(module.innermost_element(pointee));
            let is_attachment =
                module.image_type(pointee).is_some_and(|it| it.dim == shadewright_spirv::Dim::SubpassData);
            awkward.extend((is_open || is_of_stage || holds_buffers || is_attachment).then_some(module[parameter].ty));
        }
    }
    if module.functions.iter().flat_map(|it| &it.parameters).any(|&it| is_logical(it)) {
        let arguments = module.code().filter_map(|id| module.call(id)).flat_map(|call| call.arguments);
        for &pointer in arguments.filter(|&&it| module.chain(it).is_some() && is_logical(it)) {
            let is_component = Layout::parent(module, pointer).is_some_and(|(it, _)| module[it].op == Op::TypeVector);
            awkward.extend((is_component || layout.is_packed(module, pointer)).then_some(module[pointer].ty));
        }
    }
    legalize::inline_where(module, |_, ty| awkward.contains(&ty))
}

/// The traits that a variable's declaration gives it.
fn declared_traits(module: &Module, variable: &GlobalVariable, options: &Options) -> Traits {
    let (mut traits, has) = (Traits::empty(), |qualifiers| variable.decorations.qualifiers.intersects(qualifiers));
    let is_wgsl = module.source_language().is_some_and(|(it, _)| it == shadewright_spirv::SourceLanguage::WGSL);
    traits.set(Traits::DEPTH, is_wgsl && module.image_type(variable.element).is_some_and(|image| image.is_depth));
    if variable.kind == Kind::StorageBuffer {
        // A pointer that is chosen at run time has one type, whichever buffer it points into.
        let has_choices = [Capability::VariablePointers, Capability::VariablePointersStorageBuffer];
        traits.set(
            Traits::READ_ONLY,
            has(Qualifiers::NON_WRITABLE) && !has_choices.iter().any(|&it| module.has_capability(it)),
        );
        let shared = Qualifiers::COHERENT | Qualifiers::VOLATILE;
        let has_shared_member =
            || module.members(variable.element).iter().any(|it| it.decorations.qualifiers.intersects(shared));
        // WGSL shares memory only within a workgroup, and there a barrier is enough.

        traits.set(Traits::COHERENT, !is_wgsl && (has(shared) || has_shared_member()));
        traits |= Traits::DEVICE;
    }
    let is_indirect = variable.ty != variable.element || indices::argument_buffer(variable, options).is_some();
    traits.set(Traits::INDIRECT, variable.kind.is_buffer() && is_indirect);
    traits
}
