//! What a language says once, in a declaration or an index, and SPIR-V says in several places.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Id, Ids, Marks, Module, Qualifiers, Type, TypeId};
use shadewright_spirv::{Decoration, ImageOperands, MemoryAccess, MemoryModel, Op};

/// A compiler declares a structure once for each layout that it is used in. This gives, for each structure and array,
/// the first that has the same names and types, and whose members agree in the `qualifiers`.
pub fn match_structures(module: &Module, qualifiers: Qualifiers) -> FxHashMap<TypeId, TypeId> {
    let (mut first_alike, mut firsts) = (FxHashMap::<TypeId, TypeId>::default(), FxHashMap::default());
    for ty in module
        .globals
        .iter()
        .map(|id| id.as_type())
        .filter(|&ty| matches!(module[ty].op, Op::TypeStruct | Op::TypeArray))
    {
        let alike = |part: TypeId| first_alike.get(&part).copied().unwrap_or(part);
        let (name, members, length) = match module.ty(ty) {
            Type::Array { element, length } => (
                None,
                vec![(Default::default(), alike(element), Qualifiers::empty())],
                module.bits(length).ok_or(length),
            ),
            _ => {
                let member = |it: shadewright_ir::Member| {
                    (it.name.into_owned(), alike(it.ty), it.decorations.qualifiers & qualifiers)
                };
                (module.name(ty), module.members(ty).into_iter().map(member).collect(), Ok(0))
            }
        };
        let first = *firsts.entry((name, members, length)).or_insert(ty);
        first_alike.insert(ty, first);
    }
    first_alike
}

/// SPIR-V marks the pointer or the descriptor that is not uniform, and the languages the index that chose it. This adds
/// to `found` each array of descriptors, with the index into it, that `id` shows to be so.
pub fn note_non_uniform(module: &Module, id: Id, found: &mut FxHashSet<(Id, Id)>) {
    let mut is_marked = module[id].marks.contains(Marks::NON_UNIFORM);
    if !is_marked && !module.chain(id).is_some_and(|chain| module.is_resource(chain.base)) {
        return;
    }
    let mut work = Ids::from_slice(&[id]);
    while let Some(id) = work.pop() {
        match (module[id].op, module.chain(id)) {
            (_, Some(chain))
                if module.is_resource(chain.base) && module.element(module.pointee(chain.base)).is_some() =>
            {
                let Some(&index) = chain.indices.first().filter(|&&index| !module[index].op.is_constant()) else {
                    continue;
                };
                is_marked |= module[index].marks.contains(Marks::NON_UNIFORM);
                found.extend(is_marked.then_some((chain.base, index)));
            }
            _ if !is_marked => {}
            (_, Some(chain)) => work.push(chain.base),
            (Op::Load | Op::CopyObject | Op::Image | Op::ImageTexelPointer, _) => work.push(module.argument(id, 0)),
            (Op::SampledImage, _) => work.extend(module.uses(id)),
            _ => {}
        }
    }
}

/// Vulkan's memory model says of an access what the languages say of its variable. This decorates that as `Coherent`.
pub fn mark_coherent(module: &mut Module) {
    if module.memory_model() != MemoryModel::Vulkan {
        return;
    }
    let pointers = MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible;
    let texels = ImageOperands::MakeTexelAvailable | ImageOperands::MakeTexelVisible;
    let pointer = |id: Id| match module[id].op {
        Op::Load | Op::Store => module.memory_access(id).intersects(pointers).then(|| module.argument(id, 0)),
        _ => module.image_access(id).filter(|it| it.mask.intersects(texels)).map(|it| module.argument(it.image, 0)),
    };
    let roots = module.code().filter_map(pointer).map(|pointer| module.root(pointer));
    for variable in roots.filter(|&root| module.is_resource(root)).collect::<BTreeSet<Id>>() {
        module.decorate(variable, Decoration::Coherent, ());
    }
}
