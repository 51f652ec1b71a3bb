//! Arrays and structures of descriptors: taking them apart, and giving nested arrays one dimension.

use rustc_hash::FxHashMap;
use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, GlobalVariable, Id, Ids, Module, Type, TypeId};
use shadewright_spirv::{Decoration, Op, StorageClass};

use super::{cannot, relist};
use crate::Error;
use crate::facts::substitute;

/// A variable that is being taken apart, or a member of it at any depth.
#[derive(Clone)]
struct Part {
    variable: GlobalVariable,
    ty: TypeId,
    binding: u64,
    name: Option<String>,
}

struct Splitter {
    arrays: bool,
    structures: bool,
    /// How many bindings each composite takes, and for a structure, how many come before each member.
    counts: FxHashMap<TypeId, (u64, Vec<u64>)>,
    /// The part that a pointer points to, or that a value was loaded from.
    parts: FxHashMap<Id, Part>,
    /// The new variables, by old variable and binding.
    leaves: std::collections::BTreeMap<(Id, u64), Id>,
    fault: Option<Error>,
}

/// Each descriptor that is used gets a variable, at the old binding plus the number of descriptors before it.
pub fn split_descriptors(module: &mut Module, arrays: bool, structures: bool) -> Result<(), Error> {
    let (counts, parts, leaves) = (count_bindings(module), FxHashMap::default(), Default::default());
    let mut splitter = Splitter { arrays, structures, counts, parts, leaves, fault: None };
    for variable in module.global_variables() {
        if let Some((_, binding)) = variable.slot().filter(|_| splitter.splits(module, variable.ty)) {
            let name = module.name(variable.id).map(Into::into);
            splitter.parts.insert(variable.id, Part { variable, ty: variable.ty, binding: binding.into(), name });
        }
    }
    module.rewrite_code(|cursor, id| splitter.instruction(cursor, id));
    let Splitter { parts, leaves, fault, .. } = splitter;
    fault.map_or(Ok(()), Err)?;
    let leaves_of = |id| leaves.range((id, 0)..=(id, u64::MAX)).map(|(_, &leaf)| leaf);
    relist(module, |id| parts.contains_key(&id).then(|| leaves_of(id).collect()));
    crate::globals::remove_variables(module, |id| parts.contains_key(&id));
    Ok(())
}

fn count_bindings(module: &Module) -> FxHashMap<TypeId, (u64, Vec<u64>)> {
    let mut counts = FxHashMap::<TypeId, (u64, Vec<u64>)>::default();
    for ty in module.globals.iter().map(|id| id.as_type()) {
        let count = |part: TypeId| counts.get(&part).map_or(1, |&(count, _)| count);
        let entry = match (module.ty(ty), module.member_count(ty)) {
            (Type::Array { element, .. }, Some(length)) => (count(element).saturating_mul(length.into()), Vec::new()),
            (Type::Struct { members }, _) if !module.is_block(ty) => {
                let mut total = 0u64;
                let mut start = |&member: &TypeId| {
                    let before = total;
                    total = total.saturating_add(count(member));
                    before
                };
                let starts = members.iter().map(&mut start).collect();
                (total, starts)
            }
            _ => continue,
        };
        counts.insert(ty, entry);
    }
    counts
}

impl Splitter {
    fn splits(&self, module: &Module, ty: TypeId) -> bool {
        self.counts.contains_key(&ty) && if module[ty].op == Op::TypeArray { self.arrays } else { self.structures }
    }

    fn member(&self, module: &Module, whole: &Part, index: u32) -> Option<Part> {
        let ty = (index < module.member_count(whole.ty)?).then(|| module.member_type(whole.ty, index))?;
        let (before, step) = match self.counts[&whole.ty].1.get(index as usize) {
            Some(&before) => (before, format!(".{}", module.members(whole.ty)[index as usize].name)),
            None => {
                (self.counts.get(&ty).map_or(1, |&(count, _)| count).saturating_mul(index.into()), format!("[{index}]"))
            }
        };
        let name = whole.name.as_ref().map(|name| format!("{name}{step}"));
        Some(Part { ty, binding: whole.binding.saturating_add(before), name, variable: whole.variable })
    }

    /// The variable for a part that is not split any further.
    fn leaf(&mut self, module: &mut Module, part: &Part) -> Option<Id> {
        let binding = u32::try_from(part.binding).ok()?;
        Some(*self.leaves.entry((part.variable.id, part.binding)).or_insert_with(|| {
            let leaf = module.add_variable(part.variable.class, part.ty);
            module.copy_annotations(part.variable.id, leaf);
            module.decorate(leaf, Decoration::Binding, binding);
            part.name.iter().for_each(|name| module.set_name(leaf, name));
            leaf
        }))
    }

    fn instruction(&mut self, cursor: &mut Cursor, id: Id) {
        let Some(part) = cursor.uses(id).find_map(|used| self.parts.get(&cursor.resolve(used))).cloned() else {
            return cursor.keep(id);
        };
        let variable = part.variable.id;
        if cursor.debug_instruction(id).is_none() && self.follow(cursor, id, part).is_none() {
            let why = "cannot be split: it is used whole, or with an index that is not a constant within its length";
            self.fault.get_or_insert_with(|| cannot(cursor, variable, why));
        }
    }

    /// Goes down from `part` by the indices of `id`, and makes `id` start from the variable that this leads to.
    fn follow(&mut self, cursor: &mut Cursor, id: Id, mut part: Part) -> Option<()> {
        let (op, mut position) = (cursor[id].op, 1);
        let count = match op {
            Op::Load | Op::CopyObject => 1,
            Op::AccessChain | Op::InBoundsAccessChain | Op::CompositeExtract => cursor[id].operand_count(),
            _ => return None,
        };
        while self.splits(cursor, part.ty) {
            if position == count {
                self.parts.insert(id, part);
                return Some(());
            }
            let is_id = cursor[id].is_id(position);
            let index = if is_id { cursor.index(cursor.argument(id, position))? } else { cursor.literal(id, position) };
            (part, position) = (self.member(cursor, &part, index)?, position + 1);
        }
        let (leaf, rest) = (self.leaf(cursor, &part)?, cursor.literals_from(id, position).to_vec());
        let start = if op == Op::CompositeExtract { cursor.load(leaf) } else { leaf };
        if rest.is_empty() {
            substitute(cursor, id, start)
        } else {
            cursor.keep_as(id, op, (start, rest))
        }
        Some(())
    }
}

/// `texture[i][j]` becomes `texture[i * n + j]`, since Vulkan has no arrays of arrays of descriptors.
pub fn flatten_arrays(module: &mut Module) -> Result<(), Error> {
    // For a pointer to an array of descriptors: its variable, and which of the arrays of its depth it is.
    let mut rows: FxHashMap<Id, (Id, Option<Id>)> = FxHashMap::default();
    let mut new_types = Vec::new();
    for variable in
        module.global_variables().into_iter().filter(|it| it.is_resource() && it.class != StorageClass::PushConstant)
    {
        if module.element(variable.ty).is_some_and(|element| element != variable.element) {
            let flat = match (module.element_count(variable.ty), module.ty(variable.ty)) {
                (Some(count), _) => {
                    let length = module.word(count);
                    module.intern_type(Op::TypeArray, (variable.element, length))
                }
                (None, Type::RuntimeArray { element }) if module.element_count(element).is_some() => {
                    module.intern_type(Op::TypeRuntimeArray, variable.element)
                }
                _ => return Err(cannot(module, variable.id, "has a length that is not a constant")),
            };
            new_types.push((variable.id, module.pointer_type(variable.class, flat)));
            rows.insert(variable.id, (variable.id, None));
        }
    }
    let mut fault = None;
    module.rewrite_code(|cursor, id| {
        let row = cursor.uses(id).find_map(|used| rows.get(&cursor.resolve(used))).copied();
        let (Some((variable, mut flat)), Some(chain)) = (row, cursor.chain(id)) else {
            fault = fault.or(row.map(|(variable, _)| variable));
            return cursor.keep(id);
        };
        let (mut ty, mut indices) = (cursor.pointee(chain.base), Ids::from(chain.indices).into_iter());
        while let Some(element) = cursor.element(ty) {
            let Some(index) = indices.next() else {
                rows.insert(id, (variable, flat));
                return;
            };
            (flat, ty) = (Some(flat_index(cursor, flat, ty, index)), element);
        }
        cursor.keep_as(id, Op::AccessChain, (variable, flat, indices.collect::<Ids>()));
    });
    if let Some(variable) = fault {
        return Err(cannot(module, variable, "cannot be flattened, since one of its arrays is used whole"));
    }
    new_types.into_iter().for_each(|(variable, ty)| module[variable].ty = ty);
    module.sort_globals();
    Ok(())
}

/// The number of the element `index` of the array `outer`, among all elements of arrays of the type `array`.
fn flat_index(cursor: &mut Cursor, outer: Option<Id>, array: TypeId, index: Id) -> Id {
    let (length, index) = (cursor.member_count(array).unwrap_or(0), cursor.resolve(index));
    let Some(outer) = outer else { return index };
    if let (Some(outer), Some(index)) = (cursor.index(outer), cursor.index(index)) {
        return cursor.word(outer.wrapping_mul(length).wrapping_add(index));
    }
    let marks = (cursor[outer].marks | cursor[index].marks) & shadewright_ir::Marks::NON_UNIFORM;
    let [outer, index] = [outer, index].map(|value| crate::rewrites::resize(cursor, value, Scalar::U32));
    let length = cursor.word(length);
    let start = cursor.binary(Op::IMul, length, outer);
    let sum = cursor.binary(Op::IAdd, start, index);
    cursor[sum].marks = marks;
    sum
}
