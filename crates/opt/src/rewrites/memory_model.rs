//! From the GLSL450 memory model, where `Coherent` and `Volatile` decorate declarations, to Vulkan's, where each
//! access says what it makes available and visible.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Cursor, Id, ImageAction, Module, Qualifiers, Reach, Type, TypeId};
use shadewright_spirv::{
    Capability, Decoration, ExecutionModel, GlslStd450, ImageOperands, MemoryAccess, MemoryModel, MemorySemantics, Op,
    OperandKind, Scope, StorageClass, Version,
};

const SHARED: Qualifiers = Qualifiers::COHERENT.union(Qualifiers::VOLATILE);

pub fn upgrade_memory_model(module: &mut Module) {
    if module.memory_model() != MemoryModel::GLSL450 {
        return;
    }
    module.version = module.version.max(Version::V1_3);
    module.require(Capability::VulkanMemoryModel);
    module.set_operand(module.models[0], 1, u32::from(MemoryModel::Vulkan));
    module.rewrite_code(store_second_results);

    let (sharing, reach) = (Sharing::of(module), Reach::of(module));
    let control = module.entry_points.iter().filter(|it| it.model == ExecutionModel::TessellationControl);
    let control_functions = reach.functions_from(control.map(|it| it.function));
    let in_control: FxHashSet<Id> = control_functions.into_iter().map(|place| module.functions[place].id).collect();
    module.edit_functions(|module, function| {
        for id in function.instructions() {
            sharing.upgrade_access(module, id);
            upgrade_synchronization(
                module,
                id,
                sharing.reached(module.argument(id, 0)),
                in_control.contains(&function.id),
            );
        }
    });
    for id in module.ids() {
        module.retain_annotations(id, |item| {
            !matches!(item.decoration(), Some(Decoration::Coherent | Decoration::Volatile))
        });
    }
}

/// `Modf` and `Frexp` write through a pointer, but have no memory operands. So an ordinary store does that.
fn store_second_results(cursor: &mut Cursor, id: Id) {
    let (instruction, value, pointer) = match cursor.glsl_instruction(id) {
        Some((GlslStd450::Modf, &[value, pointer])) => (GlslStd450::ModfStruct, value, cursor.resolve(pointer)),
        Some((GlslStd450::Frexp, &[value, pointer])) => (GlslStd450::FrexpStruct, value, cursor.resolve(pointer)),
        _ => return cursor.keep(id),
    };
    let members = [cursor[id].ty, cursor.pointee(pointer)];
    let ty = cursor.intern_type(Op::TypeStruct, members);
    let both = cursor.glsl(instruction, ty, value);
    let second = cursor.extract(both, &[1]);
    cursor.store(pointer, second);
    cursor.keep_as(id, Op::CompositeExtract, (both, 0));
}

/// Which memory is coherent or volatile.
#[derive(Default)]
struct Sharing {
    /// By pointer or image: the qualifiers of its declaration, and of each member on the way from there.
    reached: FxHashMap<Id, Qualifiers>,
    /// By type: the qualifiers of any member inside it.
    contained: FxHashMap<TypeId, Qualifiers>,
    members: FxHashMap<TypeId, Vec<Qualifiers>>,
}

impl Sharing {
    fn of(module: &Module) -> Sharing {
        let mut sharing = Sharing::default();
        for &id in &module.globals {
            if module.is_variable(id) {
                sharing.reached.insert(id, module.decorations(id).qualifiers);
            } else if matches!(module[id].op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray) {
                let members: Vec<_> = module.members(id.as_type()).iter().map(|it| it.decorations.qualifiers).collect();
                let inner = module.uses(id).filter_map(|part| sharing.contained.get(&part.as_type()));
                sharing.contained.insert(id.as_type(), inner.chain(&members).copied().collect());
                sharing.members.insert(id.as_type(), members);
            }
        }
        // Callers come first, so that a parameter has the qualifiers of every argument.
        let reach = Reach::of(module);
        for place in reach.functions_from(module.functions.iter().map(|function| function.id)).into_iter().rev() {
            let function = &module.functions[place];
            for &id in function.parameters.iter().chain(&function.variables) {
                *sharing.reached.entry(id).or_default() |= module.decorations(id).qualifiers;
            }
            for block in &function.blocks {
                for &id in &block.body {
                    sharing.derive(module, id);
                    let call = module.call(id).and_then(|call| Some((reach.place(call.function)?, call.arguments)));
                    call.into_iter().for_each(|(callee, arguments)| {
                        sharing.pass(module, &module.functions[callee].parameters, arguments)
                    });
                }
                block
                    .edges
                    .iter()
                    .for_each(|edge| sharing.pass(module, &function[edge.target].parameters, &edge.arguments));
            }
        }
        sharing
    }

    fn reached(&self, id: Id) -> Qualifiers {
        self.reached.get(&id).copied().unwrap_or_default() & SHARED
    }

    fn pass(&mut self, module: &Module, parameters: &[Id], arguments: &[Id]) {
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            let qualifiers = self.reached(module.resolve(argument));
            *self.reached.entry(parameter).or_default() |= qualifiers;
        }
    }

    /// A pointer or an image has the qualifiers of those that it is made from. An address that is loaded has none.
    fn derive(&mut self, module: &Module, id: Id) {
        let is_pointer = module.storage_class(id).is_some() && module[id].op != Op::Load;
        if !is_pointer && !module.is_handle(module[id].ty) {
            return;
        }
        let mut qualifiers: Qualifiers = module.uses(id).map(|used| self.reached(module.resolve(used))).collect();
        if let Some(first) = module[id].op.first_chain_index() {
            let mut ty = module.pointee(module.argument(id, 0));
            for &index in module.arguments_from(id, first) {
                let index = module.index(module.resolve(index)).unwrap_or(0);
                qualifiers.extend(self.members.get(&ty).and_then(|members| members.get(index as usize)).copied());
                ty = module.member_type(ty, index);
            }
        }
        self.reached.insert(id, qualifiers);
    }

    /// The operands that an access through `pointer` needs, with the scope that goes with them.
    fn pointer_access(&self, module: &mut Module, pointer: Id, making: MemoryAccess) -> (MemoryAccess, Option<Id>) {
        let qualifiers =
            self.reached(pointer) | self.contained.get(&module.pointee(pointer)).copied().unwrap_or_default();
        let scope = match module.storage_class(pointer) {
            Some(StorageClass::UniformConstant) => return (MemoryAccess::NONE, None),
            Some(StorageClass::Workgroup) => Some(Scope::Workgroup),
            Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer) => {
                qualifiers.intersects(SHARED).then_some(Scope::QueueFamily)
            }
            _ => None,
        };
        let mut mask = if scope.is_some() { making | MemoryAccess::NonPrivatePointer } else { MemoryAccess::NONE };
        if qualifiers.contains(Qualifiers::VOLATILE) {
            mask |= MemoryAccess::Volatile;
        }
        (mask, scope.map(|scope| module.word(scope.into())))
    }

    fn upgrade_access(&self, module: &mut Module, id: Id) {
        let (visible, available) = (MemoryAccess::MakePointerVisible, MemoryAccess::MakePointerAvailable);
        let (making, position) = match module[id].op {
            Op::Load => (visible, 1),
            Op::Store => (available, 2),
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV if module[id].operand_count() >= 3 => {
                (visible, 3)
            }
            Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV if module[id].operand_count() >= 4 => {
                (available, 4)
            }
            Op::CopyMemory => (available, 2),
            _ => return self.upgrade_texel_access(module, id),
        };
        let (mask, scope) = self.pointer_access(module, module.argument(id, 0), making);
        add_memory_access(module, id, position, mask, scope);
        if module[id].op == Op::CopyMemory {
            // One mask for both pointers is the form that every version has.
            let (mask, scope) = self.pointer_access(module, module.argument(id, 1), visible);
            add_memory_access(module, id, position, mask, scope);
        }
    }

    fn upgrade_texel_access(&self, module: &mut Module, id: Id) {
        let Some(access) = module.image_access(id) else { return };
        let (qualifiers, making) = match (self.reached(access.image), access.action) {
            (qualifiers, _) if qualifiers.is_empty() => return,
            (qualifiers, ImageAction::Read) => (qualifiers, ImageOperands::MakeTexelVisible),
            (qualifiers, ImageAction::Write) => (qualifiers, ImageOperands::MakeTexelAvailable),
            _ => return,
        };
        let mut mask = access.mask | making | ImageOperands::NonPrivateTexel;
        if qualifiers.contains(Qualifiers::VOLATILE) {
            mask |= ImageOperands::VolatileTexel;
        }
        // No later bit that a read or a write can have takes a value.
        let (scope, words) = (module.word(Scope::QueueFamily.into()), module.operands(id).to_vec());
        let (before, values) = (&words[..access.mask_position], words.get(access.mask_position + 1..));
        module.rewrite(id, module[id].op, (before, mask, values, scope));
    }
}

/// Adds bits to the memory operands at `position`, and after the values of the others, the scope that a new bit takes.
pub fn add_memory_access(module: &mut Module, id: Id, position: usize, bits: MemoryAccess, scope: Option<Id>) {
    if bits != MemoryAccess::NONE {
        let (words, mask) = (module.operands(id).to_vec(), MemoryAccess(module.literal(id, position)) | bits);
        module.rewrite(id, module[id].op, (&words[..position], mask, words.get(position + 1..), scope));
    }
}

/// The old `Device` scope is what the new model calls `QueueFamily`, and a barrier orders outputs only if it says so.
fn upgrade_synchronization(module: &mut Module, id: Id, memory: Qualifiers, is_in_control_stage: bool) {
    let is_atomic = module.atomic_access(id).is_some();
    let Some(row) =
        module[id].op.row().filter(|_| is_atomic || matches!(module[id].op, Op::ControlBarrier | Op::MemoryBarrier))
    else {
        return;
    };
    let specs =
        row.operands().iter().filter(|spec| !matches!(spec.kind, OperandKind::IdResult | OperandKind::IdResultType));
    let orders_outputs = is_in_control_stage && module[id].op == Op::ControlBarrier;
    for (position, spec) in specs.enumerate() {
        let constant = module.argument(id, position);
        let (Some(old), Type::Scalar(_)) = (module.bits(constant).map(|bits| bits as u32), module.type_of(constant))
        else {
            continue;
        };
        let new: u32 = match spec.kind {
            OperandKind::IdScope if Scope(old) == Scope::Device => Scope::QueueFamily.into(),
            OperandKind::IdScope if Scope(old) == Scope::Invocation && orders_outputs => Scope::Workgroup.into(),
            OperandKind::IdMemorySemantics => {
                let upgrade = |bit| {
                    if bit == MemorySemantics::SequentiallyConsistent { MemorySemantics::AcquireRelease } else { bit }
                };
                let mut semantics =
                    MemorySemantics(old).bits().map(upgrade).fold(MemorySemantics::NONE, |all, bit| all | bit);
                if is_atomic && memory.contains(Qualifiers::VOLATILE) {
                    semantics |= MemorySemantics::Volatile;
                } else if orders_outputs {
                    let is_ordered = semantics.intersects(MemorySemantics::Acquire | MemorySemantics::Release);
                    semantics |=
                        MemorySemantics::OutputMemory | MemorySemantics::MakeAvailable | MemorySemantics::MakeVisible;
                    semantics |= if is_ordered { MemorySemantics::NONE } else { MemorySemantics::AcquireRelease };
                }
                semantics.into()
            }
            _ => old,
        };
        if new != old {
            let constant = module.scalar_constant(module[constant].ty, new.into());
            module.set_operand(id, position, constant);
        }
    }
}
