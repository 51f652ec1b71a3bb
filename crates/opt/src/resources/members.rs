//! Removes the members of structures that nothing reads. The others keep their offsets.
//!
//! A member is live if an access chain or an extraction selects it. A whole type is live if a host or another stage
//! can see values of it written, or if an instruction that this pass does not know takes or gives it.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Id, Kind, Module, Type, TypeId};
use shadewright_spirv::{Capability, Decoration, Op, StorageClass};

/// The members that a path of indices goes through, each with the position of the operand that selects it.
fn selections(module: &Module, id: Id) -> Vec<(usize, TypeId, u32)> {
    let (mut ty, first) = match module[id].op {
        Op::AccessChain | Op::InBoundsAccessChain | Op::ArrayLength => (module.pointee(module.argument(id, 0)), 1),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (module.pointee(module.argument(id, 0)), 2),
        Op::CompositeExtract => (module[module.argument(id, 0)].ty, 1),
        Op::CompositeInsert => (module[id].ty, 2),
        _ => return Vec::new(),
    };
    let step = |position| {
        let index = match module[id].is_id(position) {
            true => module.index(module.argument(id, position)).unwrap_or(0),
            false => module.literal(id, position),
        };
        let whole = std::mem::replace(&mut ty, TypeId::NONE);
        ty = module.member_type(whole, index);
        (module[whole].op == Op::TypeStruct).then_some((position, whole, index))
    };
    (first..module[id].operand_count()).filter_map(step).collect()
}

#[derive(Default)]
struct Liveness {
    members: FxHashSet<(TypeId, u32)>,
    wholes: FxHashSet<TypeId>,
}

impl Liveness {
    fn of(module: &Module) -> Liveness {
        let mut liveness = Liveness::default();
        for variable in module.global_variables() {
            let is_internal = match variable.kind {
                Kind::UniformBuffer | Kind::PushConstant | Kind::Other(StorageClass::Private) => true,
                Kind::Other(StorageClass::Workgroup) => !module.has_decoration(variable.element, Decoration::Block),
                _ => false,
            };
            if !is_internal {
                liveness.keep_whole(module, variable.ty);
            }
        }
        module.globals.iter().copied().chain(module.code()).for_each(|id| liveness.visit(module, id));
        liveness
    }

    fn visit(&mut self, module: &Module, id: Id) {
        let is_untyped = || module.pointee(module.argument(id, 0)).is_none();
        match module[id].op {
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain
            | Op::ArrayLength
            | Op::CompositeExtract => {
                self.members.extend(selections(module, id).iter().map(|&(_, ty, index)| (ty, index)))
            }
            Op::Load | Op::Store if !is_untyped() => {}
            // These only move values about, among places of one type.
            Op::Variable
            | Op::CompositeConstruct
            | Op::CompositeInsert
            | Op::ConstantComposite
            | Op::SpecConstantComposite
            | Op::ConstantNull
            | Op::Undef
            | Op::CopyObject
            | Op::Select
            | Op::FunctionCall
            | Op::ReturnValue => {}
            op if op.is_type() => {
                if let Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } = module.ty(id.as_type()) {
                    self.keep_whole(module, pointee);
                }
            }
            _ if module.debug_instruction(id).is_some() => {}
            _ => {
                for used in module.uses(id).map(|used| module.resolve(used)).chain([id]) {
                    self.keep_whole(module, if module[used].op.is_type() { used.as_type() } else { module[used].ty });
                }
            }
        }
    }

    fn keep_whole(&mut self, module: &Module, ty: TypeId) {
        let mut work = vec![ty];
        while let Some(ty) = work.pop() {
            if self.wholes.insert(ty) {
                work.extend(module.uses(ty.into()).filter(|&part| module[part].op.is_type()).map(Id::as_type));
            }
        }
    }
}

/// For each structure that loses members, the new index of each old one.
type Renumbering = FxHashMap<TypeId, Vec<Option<u32>>>;

pub fn remove_dead_members(module: &mut Module) {
    // Without explicit offsets, or with other modules to link, a structure must stay as it is.
    if module.has_capability(Capability::Kernel) || module.has_capability(Capability::Linkage) {
        return;
    }
    let (liveness, mut renumbering) = (Liveness::of(module), Renumbering::default());
    for ty in module.globals.iter().map(|id| id.as_type()).filter(|ty| !liveness.wholes.contains(ty)) {
        let (Type::Struct { members }, mut next) = (module.ty(ty), 0..) else { continue };
        let new_index = |index| liveness.members.contains(&(ty, index)).then(|| next.next())?;
        let mut indices: Vec<_> = (0..members.len() as u32).map(new_index).collect();
        // Drivers refuse a structure without members, though it is valid.
        if indices.iter().all(Option::is_none) {
            indices.first_mut().into_iter().for_each(|first| *first = Some(0));
        }
        renumbering.extend(indices.contains(&None).then_some((ty, indices)));
    }
    module.rewrite_code(|cursor, id| {
        if renumber_path(cursor, id, &renumbering) {
            cursor.keep(id);
        }
    });
    let mut lists = module.take_globals();
    module.globals.clone_from(&lists);
    lists.extend(module.code());
    for id in lists {
        let is_list =
            matches!(module[id].op, Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite);
        let Some(indices) = renumbering.get(&if is_list { module[id].ty } else { id.as_type() }) else { continue };
        let kept = module.arguments_from(id, 0).iter().zip(indices).filter(|(_, index)| index.is_some());
        module.rewrite(id, module[id].op, kept.map(|(&member, _)| member).collect::<Vec<_>>());
        if !is_list {
            module.renumber_members(id.as_type(), |member| *indices.get(member as usize)?);
        }
    }
}

/// False if `id` inserts into a dead member, in which case it is replaced by the composite.
fn renumber_path(module: &mut Module, id: Id, renumbering: &Renumbering) -> bool {
    for (position, ty, index) in selections(module, id) {
        match renumbering.get(&ty).map(|indices| indices[index as usize]) {
            None => {}
            Some(None) => {
                module.replace(id, module.argument(id, 1));
                return false;
            }
            Some(Some(index)) if module[id].is_id(position) => {
                let constant = module.word(index);
                module.set_operand(id, position, constant);
            }
            Some(Some(index)) => module.set_operand(id, position, index),
        }
    }
    true
}
