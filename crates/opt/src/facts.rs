//! What a module's declarations allow the passes to assume.

use rustc_hash::FxHashSet;
use shadewright_eval::Scalar;
use shadewright_ir::{GlobalVariable, Id, Kind, Marks, Module, Qualifiers};
use shadewright_spirv::{BuiltIn, Capability, Decoration, MemoryAccess, Op, StorageClass, Version};

/// How the memory behind a pointer can change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Memory {
    /// Never, while the shader runs.
    Constant,
    /// A variable of this function: only through pointers made from it.
    Local,
    /// Through pointers made from the variable, or at an impure instruction.
    Distinct,
    /// Through a pointer into any buffer, or at an impure instruction.
    Buffer,
    /// In ways that are not tracked.
    #[default]
    Unknown,
    /// At any time, and a loop may be waiting for it to.
    Coherent,
    /// At any time, and every load counts.
    Volatile,
}

/// What holds for a whole module, worked out before the passes change it.
pub struct Facts {
    /// Control flow must be structured.
    pub is_shader: bool,
    /// Floating-point arithmetic must be left as written.
    pub exact_floats: bool,
    /// `OpSelect` takes a scalar condition for any composite.
    pub selects_composites: bool,
    /// The worst that memory reached through an unknown pointer or an image may be.
    pub unknown_memory: Memory,
    /// By id, for global variables.
    memories: Vec<Memory>,
    /// Types that may only be loaded, stored and converted.
    storage_only: Vec<Scalar>,
}

#[inline]
pub fn is_chain(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain)
}

/// Whether `id` is a store that orders nothing and may be merged with others.
#[inline]
pub fn is_plain_store(module: &Module, id: Id) -> bool {
    module[id].op == Op::Store && (MemoryAccess::Aligned | MemoryAccess::Nontemporal).contains(module.memory_access(id))
}

/// Makes every use of `old` mean `new`. `NonUniform` is a fact about a value, so it moves along.
#[inline]
pub fn substitute(module: &mut Module, old: Id, new: Id) {
    if module[old].marks.contains(Marks::NON_UNIFORM) {
        let new = module.resolve(new);
        if !module[new].op.is_constant() && !matches!(module[new].op, Op::Variable | Op::Undef) {
            module[new].marks |= Marks::NON_UNIFORM;
        }
    }
    module.replace(old, new);
}

impl Facts {
    pub fn of(module: &Module) -> Facts {
        use Capability as C;
        let has_any =
            |capabilities: &[Capability]| capabilities.iter().any(|&capability| module.has_capability(capability));
        let narrow: [(&[Capability], &[Scalar]); 3] = [
            (&[C::Float16], &[Scalar::F16]),
            (&[C::Int16], &[Scalar::I16, Scalar::U16]),
            (&[C::Int8], &[Scalar::I8, Scalar::U8]),
        ];
        let float_controls = [
            C::DenormPreserve,
            C::DenormFlushToZero,
            C::SignedZeroInfNanPreserve,
            C::RoundingModeRTZ,
            C::FloatControls2,
        ];
        let mut facts = Facts {
            is_shader: !has_any(&[C::Kernel]) || has_any(&[C::Shader]),
            exact_floats: has_any(&[C::Kernel]) || has_any(&float_controls),
            selects_composites: module.version >= Version::V1_4,
            unknown_memory: Memory::Unknown,
            memories: Vec::new(),
            storage_only: (narrow.iter().filter(|(enabling, _)| !has_any(enabling)))
                .flat_map(|(_, scalars)| scalars.iter().copied())
                .collect(),
        };
        facts.classify_variables(module);
        if has_any(&[C::Addresses]) {
            // Pointers can be stored and computed, so no variable is out of their reach.
            facts.memories.clear();
        }
        facts
    }

    fn classify_variables(&mut self, module: &Module) {
        self.memories = vec![Memory::Unknown; module.bound()];
        let (mut volatile, mut coherent) = (FxHashSet::default(), FxHashSet::default());
        let variables = module.global_variables();
        let is_writable = |variable: &&GlobalVariable| {
            variable.kind == Kind::StorageBuffer && !variable.decorations.has(Qualifiers::NON_WRITABLE)
        };
        let written_slots: FxHashSet<_> = variables.iter().filter(is_writable).map(GlobalVariable::slot).collect();
        let parameters = module.functions.iter().flat_map(|function| &function.parameters);
        for &id in module.globals.iter().chain(parameters) {
            for (decoration, set) in [(Decoration::Volatile, &mut volatile), (Decoration::Coherent, &mut coherent)] {
                let is_marked = module[id].marks.contains(Marks::SHARED)
                    && module.annotations(id).any(|item| item.decoration() == Some(decoration));
                if is_marked
                    || !set.is_empty() && module.uses(id).chain([module[id].ty.into()]).any(|used| set.contains(&used))
                {
                    set.insert(id);
                }
            }
        }
        for variable in &variables {
            self.memories[variable.id] = match (volatile.contains(&variable.id), coherent.contains(&variable.id)) {
                // The marks of an image are about its texels, not about the variable that holds it.
                _ if variable.class == StorageClass::UniformConstant => Memory::Constant,
                (true, _) => Memory::Volatile,
                (_, true) => Memory::Coherent,
                _ => classify(module, variable, &written_slots),
            };
        }
        if !volatile.is_empty() {
            self.unknown_memory = Memory::Volatile;
        } else if !coherent.is_empty() {
            self.unknown_memory = Memory::Coherent;
        }
    }

    /// The kind of memory at `root`, which [`Module::root`] gave.
    #[inline]
    pub fn memory(&self, module: &Module, root: Id) -> Memory {
        if module[root].op != Op::Variable || self.memories.is_empty() {
            self.unknown_memory
        } else if module.is_global_variable(root) {
            self.memories.get(root.index()).copied().unwrap_or_default()
        } else if module[root].marks.contains(Marks::SHARED) {
            Memory::Volatile
        } else {
            Memory::Local
        }
    }

    /// Whether the module's capabilities allow constants of this type.
    pub fn has_constants_of(&self, scalar: Scalar) -> bool {
        !self.storage_only.contains(&scalar)
    }
}

/// `written_slots` has the set and binding of each storage buffer that may be written.
fn classify(module: &Module, variable: &GlobalVariable, written_slots: &FxHashSet<Option<(u32, u32)>>) -> Memory {
    match variable.kind {
        Kind::Input => match variable.decorations.built_in {
            // These change at a demotion or a reported intersection, and older modules do not say so.
            Some(BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR) => Memory::Distinct,
            _ => Memory::Constant,
        },
        Kind::PushConstant | Kind::UniformBuffer => Memory::Constant,
        // Blocks that have one binding are views of one buffer, so a `readonly` one changes with the others.
        Kind::StorageBuffer if variable.decorations.has(Qualifiers::ALIASED) => Memory::Buffer,
        Kind::StorageBuffer if written_slots.contains(&variable.slot()) => Memory::Buffer,
        Kind::StorageBuffer => Memory::Constant,
        // Workgroup blocks overlay one another.
        Kind::Other(StorageClass::Workgroup) if module.has_decoration(variable.element, Decoration::Block) => {
            Memory::Buffer
        }
        Kind::Output | Kind::Other(StorageClass::Private | StorageClass::Workgroup) => Memory::Distinct,
        _ => Memory::Unknown,
    }
}
