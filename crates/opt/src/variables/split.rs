//! Scalar replacement: a structure or array that is only indexed by constants becomes one variable a member.
//!
//! All levels are decided in one scan, on a tree that has a part for each member that is mentioned.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Function, Id, Ids, Marks, Module, Operands, Table, Type, TypeId};
use shadewright_spirv::{Decoration, ExtInstSet, Op, StorageClass};

use super::{Access, access, escaping, escaping_at_exit, is_ordinary};
use crate::facts::substitute;
use crate::pipeline::Context;

/// A composite that is also loaded or stored whole is split only if it is this small, or mostly used member by member.
const SMALL: u32 = 16;
const MOST_MEMBERS: u32 = 1024;

/// A variable, or a member of one at any depth.
#[derive(Clone, Copy, Default)]
struct Part {
    ty: TypeId,
    /// The part that this is a member of; zero for a whole variable.
    parent: u32,
    /// Which member it is.
    index: u32,
    /// Its own members form a list, the latest first.
    latest_member: u32,
    previous_member: u32,
    /// Zero for a type that is not a structure or an array of known length.
    count: u32,
    members_used: u32,
    initializer: Id,
    marks: Marks,
    /// Indexed dynamically, or its address escapes.
    is_pinned: bool,
    is_used_whole: bool,
    is_split: bool,
    /// The variable that holds it, once there is one.
    variable: Id,
}

struct Splitter<'a> {
    module: &'a mut Module,
    /// Part zero is a dummy for every other pointer.
    parts: Vec<Part>,
    members: FxHashMap<(u32, u32), u32>,
    /// By structure, its members with relaxed precision.
    relaxed: FxHashMap<TypeId, FxHashSet<u32>>,
    /// The part that a pointer points to.
    pointers: &'a mut Table<u32>,
    variables: Vec<Id>,
    body: Vec<Id>,
}

fn splittable_count(module: &Module, ty: TypeId) -> u32 {
    module.member_count(ty).filter(|_| matches!(module[ty].op, Op::TypeStruct | Op::TypeArray)).unwrap_or(0)
}

fn relaxed_members(module: &Module, ty: TypeId) -> FxHashSet<u32> {
    let relaxed = module.annotations(ty).filter(|item| item.decoration() == Some(Decoration::RelaxedPrecision));
    relaxed.filter_map(|item| item.member()).collect()
}

pub fn split(context: &mut Context, function: &mut Function) -> bool {
    let Context { module, numbers: [pointers, ..], .. } = context;
    pointers.clear();
    let mut parts = vec![Part::default()];
    for &variable in &function.variables {
        let (ty, initializer) = (module.pointee(variable), module.initializer(variable).unwrap_or_default());
        let count = splittable_count(module, ty);
        if count > 0 && is_ordinary(module, variable) && (initializer.is_none() || module.is_constant(initializer)) {
            pointers.set(variable, parts.len() as u32);
            parts.push(Part { ty, count, initializer, variable, marks: module[variable].marks, ..Part::default() });
        }
    }
    if parts.len() == 1 {
        return false;
    }
    let (members, relaxed, variables, body) = Default::default();
    let mut splitter = Splitter { module, parts, members, relaxed, pointers, variables, body };
    splitter.scan(function);
    if !splitter.decide() {
        return false;
    }
    for block in &mut function.blocks {
        block.body.iter().for_each(|&id| splitter.rewrite(id));
        std::mem::swap(&mut block.body, &mut splitter.body);
        splitter.body.clear();
    }
    function.variables.retain(|&variable| splitter.split_part(variable).is_none());
    function.variables.append(&mut splitter.variables);
    true
}

impl Splitter<'_> {
    fn member(&mut self, parent: u32, index: u32) -> u32 {
        *self.members.entry((parent, index)).or_insert_with(|| {
            let (module, whole) = (&mut *self.module, self.parts[parent as usize]);
            let ty = module.member_type(whole.ty, index);
            let is_relaxed = module[whole.ty].marks.contains(Marks::DECORATED)
                && self.relaxed.entry(whole.ty).or_insert_with(|| relaxed_members(module, whole.ty)).contains(&index);
            let marks = if is_relaxed { Marks::RELAXED_PRECISION } else { whole.marks & Marks::RELAXED_PRECISION };
            let initializer = module.constant_member(whole.initializer, index).unwrap_or_default();
            self.parts[parent as usize].members_used += 1;
            self.parts[parent as usize].latest_member = self.parts.len() as u32;
            self.parts.push(Part {
                ty,
                parent,
                index,
                previous_member: whole.latest_member,
                count: splittable_count(module, ty),
                initializer,
                marks,
                ..Part::default()
            });
            self.parts.len() as u32 - 1
        })
    }

    /// The member of `part` that the operand `position` of an access chain picks, if it is a fixed one.
    fn step(&mut self, part: u32, chain: Id, position: usize) -> Option<u32> {
        let index = self.module.index(self.module.argument(chain, position))?;
        (index < self.parts[part as usize].count).then(|| self.member(part, index))
    }

    fn scan(&mut self, function: &Function) {
        for block in &function.blocks {
            for &id in &block.body {
                if self.module.only_computes(id) {
                    continue;
                }
                let access = access(self.module, id);
                escaping(self.module, id, access, |used| self.parts[self.pointers.get(used) as usize].is_pinned = true);
                let mut part = self.pointers.get(self.module.argument(id, 0));
                match access {
                    Access::Load | Access::Store => self.parts[part as usize].is_used_whole = true,
                    // The older sets cannot say which member a variable holds. Promotion may still take it whole.
                    Access::Debug
                        if self.module.extended(id).is_some_and(|it| it.set != ExtInstSet::ShaderDebugInfo) =>
                    {
                        self.parts[self.pointers.get(self.module.debug_subject(id)) as usize].is_pinned = true
                    }
                    Access::Chain if part != 0 => {
                        for position in 1..self.module.operands(id).len() {
                            let member = self.step(part, id, position);
                            self.parts[part as usize].is_pinned |= member.is_none();
                            part = member.unwrap_or(0);
                        }
                        self.pointers.set(id, part);
                    }
                    _ => {}
                }
            }
            escaping_at_exit(self.module, block, |used| self.parts[self.pointers.get(used) as usize].is_pinned = true);
        }
    }

    /// True if anything is to be split. Parents come before their members.
    fn decide(&mut self) -> bool {
        for index in 1..self.parts.len() {
            let parent =
                Some(self.parts[index].parent).filter(|&parent| parent != 0).map(|parent| self.parts[parent as usize]);
            let part = &mut self.parts[index];
            part.is_used_whole |= parent.is_some_and(|parent| parent.is_used_whole);
            let is_worthwhile = !part.is_used_whole || part.count <= SMALL.max(2 * part.members_used).min(MOST_MEMBERS);
            part.is_split = part.members_used > 0
                && !part.is_pinned
                && is_worthwhile
                && parent.is_none_or(|parent| parent.is_split);
        }
        self.parts.iter().any(|part| part.is_split)
    }

    fn split_part(&self, pointer: Id) -> Option<u32> {
        Some(self.pointers.get(pointer)).filter(|&part| self.parts[part as usize].is_split)
    }

    fn variable(&mut self, part: u32) -> Id {
        let Part { ty, initializer, marks, variable: Id::NONE, .. } = self.parts[part as usize] else {
            return self.parts[part as usize].variable;
        };
        let module = &mut *self.module;
        let pointer = module.pointer_type(StorageClass::Function, ty);
        let variable = module.add(Op::Variable, pointer, (StorageClass::Function, initializer.present()));
        module[variable].marks = marks;
        let element = module.innermost_element(ty);
        if let Type::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } = module.ty(element) {
            module.decorate(variable, Decoration::AliasedPointer, ());
        }
        self.parts[part as usize].variable = variable;
        self.variables.push(variable);
        variable
    }

    fn emit(&mut self, origin: Id, op: Op, ty: TypeId, operands: impl Operands) -> Id {
        let id = self.module.add_at(origin, op, ty, operands);
        self.body.push(id);
        id
    }

    fn rewrite(&mut self, id: Id) {
        if self.module.only_computes(id) {
            return self.body.push(id);
        }
        let access = access(self.module, id);
        let pointer = access.pointer(self.module, id);
        match (access, self.split_part(pointer)) {
            (Access::Other, _) | (_, None) => self.body.push(id),
            (Access::Debug, Some(part)) => self.describe(id, part, &mut Vec::new()),
            (Access::Load, Some(part)) => {
                let value = self.load(id, part);
                substitute(self.module, id, value);
            }
            (Access::Store, Some(part)) => self.store(id, part, self.module.argument(id, 1)),
            (Access::Chain, Some(part)) => self.chain(id, part),
        }
    }

    /// A chain that ends at a split part disappears: its users are rewritten in their turn.
    fn chain(&mut self, id: Id, mut part: u32) {
        let (mut position, length) = (1, self.module.operands(id).len());
        while self.parts[part as usize].is_split {
            let Some(member) = self.step(part, id, position) else { return };
            (part, position) = (member, position + 1);
        }
        let mut operands = Ids::from_slice(self.module.arguments_from(id, position - 1));
        operands[0] = self.variable(part);
        if position == length {
            self.module.replace(id, operands[0]);
        } else {
            self.module.rewrite(id, self.module[id].op, &operands);
            self.body.push(id);
        }
    }

    // These three recurse only as deep as an access chain has indices.

    /// Declares the variable of each member that is used, with the indices that lead to it in `path`.
    fn describe(&mut self, origin: Id, part: u32, path: &mut Vec<Id>) {
        let Part { count, is_split, is_used_whole, .. } = self.parts[part as usize];
        if !is_split {
            let (variable, operands) = (self.variable(part), self.module.operands(origin).to_vec());
            let copy = self.emit(origin, Op::ExtInst, self.module[origin].ty, (operands, &*path));
            if let Some(instruction) = self.module.debug_instruction(copy) {
                self.module.set_debug_subject(copy, instruction, variable);
            }
            return;
        }
        for index in (0..count).take_while(|_| is_used_whole) {
            self.member(part, index);
        }
        let mut member = self.parts[part as usize].latest_member;
        while member != 0 {
            path.push(self.module.word(self.parts[member as usize].index));
            self.describe(origin, member, path);
            path.pop();
            member = self.parts[member as usize].previous_member;
        }
    }

    fn load(&mut self, origin: Id, part: u32) -> Id {
        let Part { ty, count, is_split, .. } = self.parts[part as usize];
        if !is_split {
            let variable = self.variable(part);
            return self.emit(origin, Op::Load, ty, [variable]);
        }
        let mut members = Ids::new();
        for index in 0..count {
            let member = self.member(part, index);
            members.push(self.load(origin, member));
        }
        self.emit(origin, Op::CompositeConstruct, ty, &members)
    }

    fn store(&mut self, origin: Id, part: u32, value: Id) {
        let Part { count, is_split, .. } = self.parts[part as usize];
        if !is_split {
            let variable = self.variable(part);
            self.emit(origin, Op::Store, TypeId::NONE, [variable, value]);
            return;
        }
        for index in 0..count {
            let member = self.member(part, index);
            let extracted = self.emit(origin, Op::CompositeExtract, self.parts[member as usize].ty, (value, index));
            self.store(origin, member, extracted);
        }
    }
}
