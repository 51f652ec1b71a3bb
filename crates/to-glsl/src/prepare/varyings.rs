//! Where a version has no blocks of inputs and outputs, nested structures are taken apart, as spirv-cross's hosts and
//! the other stage expect: `light.colour.warm` becomes the variable `light_colour_warm`.

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, Kind, Module, Qualifiers, TypeId};
use shadewright_lift::Refusal;
use shadewright_source::limits::translate::EXPANDED_MEMBERS;
use shadewright_spirv::{Decoration, Op, StorageClass};

/// A structure's members, or the variable that stands for something that is no structure.
enum Part {
    Members(Vec<usize>),
    Variable(Id),
}

const KEPT: [(Qualifiers, Decoration); 5] = [
    (Qualifiers::FLAT, Decoration::Flat),
    (Qualifiers::NO_PERSPECTIVE, Decoration::NoPerspective),
    (Qualifiers::CENTROID, Decoration::Centroid),
    (Qualifiers::SAMPLE, Decoration::Sample),
    (Qualifiers::INVARIANT, Decoration::Invariant),
];

pub fn flatten_nested(module: &mut Module) -> Result<(), Refusal> {
    // `places` gives each pointer to one of the structures as an index into `parts`.
    let (mut parts, mut places) = (Vec::new(), FxHashMap::default());
    for variable in module.global_variables() {
        let is_nested = module.members(variable.ty).iter().any(|member| module[member.ty].op == Op::TypeStruct);
        if matches!(variable.kind, Kind::Input | Kind::Output) && is_nested {
            let name = module.name(variable.id).or(module.name(variable.ty)).unwrap_or("varying".into()).into_owned();
            let whole = (variable.ty, name, variable.decorations.qualifiers);
            places.insert(variable.id, declare(module, variable.class, whole, &mut parts)?);
        }
    }
    if places.is_empty() {
        return Ok(());
    }
    shadewright_legalize::expand(module, |module, id| {
        let pointer = module.argument(id, 0);
        matches!(module[id].op, Op::Load | Op::Store)
            && places.contains_key(&module.root(pointer))
            && module[module.pointee(pointer)].op == Op::TypeStruct
    })?;
    module.rewrite_code(|cursor, id| {
        let Some((mut place, mut indices)) =
            cursor.chain(id).and_then(|chain| Some((*places.get(&chain.base)?, chain.indices)))
        else {
            return cursor.keep(id);
        };
        while let (Part::Members(members), [index, rest @ ..]) = (&parts[place], indices) {
            (place, indices) = (members[cursor.index(*index).unwrap_or(0) as usize], rest);
        }
        match (&parts[place], indices.to_vec()) {
            (Part::Members(_), _) => _ = places.insert(id, place),
            (&Part::Variable(variable), rest) if rest.is_empty() => cursor.replace(id, variable),
            (&Part::Variable(variable), rest) => cursor.keep_as(id, Op::AccessChain, (variable, rest)),
        }
    });
    module.retain_globals(|_, id| !places.contains_key(&id));
    module.resolve_all();
    module.complete_interfaces();
    Ok(())
}

/// Adds a variable for each member of `whole` that is no structure, and gives its place among `parts`.
fn declare(
    module: &mut Module,
    class: StorageClass,
    whole: (TypeId, String, Qualifiers),
    parts: &mut Vec<Part>,
) -> Result<usize, Refusal> {
    let (first, mut pending) = (parts.len(), std::collections::VecDeque::from([whole]));
    while let Some((ty, name, qualifiers)) = pending.pop_front() {
        if parts.len() + pending.len() > EXPANDED_MEMBERS.most {
            return Err(Refusal::beyond(&EXPANDED_MEMBERS));
        } else if module[ty].op == Op::TypeStruct {
            let (members, start) = (module.members(ty), parts.len() + 1 + pending.len());
            parts.push(Part::Members((start..start + members.len()).collect()));
            pending.extend(members.iter().enumerate().map(|(index, member)| {
                let own = if member.name.is_empty() { format!("m{index}").into() } else { member.name.clone() };
                (member.ty, format!("{name}_{own}"), qualifiers | member.decorations.qualifiers)
            }));
            continue;
        }
        let variable = module.add_variable(class, ty);
        module.set_name(variable, &name);
        for (_, decoration) in KEPT.into_iter().filter(|&(flag, _)| qualifiers.contains(flag)) {
            module.decorate(variable, decoration, ());
        }
        module.entry_points[0].interface.push(variable);
        parts.push(Part::Variable(variable));
    }
    Ok(first)
}
