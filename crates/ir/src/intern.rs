//! The list of globals: keeping each type and constant single, and each after what it uses.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use shadewright_spirv::Op;

use crate::{Id, Inst, Module, Operands, TypeId};

fn hash(op: Op, ty: TypeId, operands: &[u32]) -> u64 {
    FxBuildHasher.hash_one((op, ty, operands))
}

fn hash_of(insts: &[Inst], pool: &[u32], id: Id) -> u64 {
    let inst = &insts[id.index()];
    hash(inst.op, inst.ty, pool.get(inst.range()).unwrap_or(&[]))
}

impl Module {
    /// The constant with these words, which is added to the globals if it is new.
    #[inline]
    pub fn intern(&mut self, op: Op, ty: TypeId, operands: impl Operands) -> Id {
        self.unify_constants();
        let start = self.pool.len();
        operands.append_to(&mut self.pool);
        self.intern_pooled(op, ty, start)
    }

    /// The type with these words. A structure or an array is always a new one, since it may get decorations.
    #[inline]
    pub fn intern_type(&mut self, op: Op, operands: impl Operands) -> TypeId {
        self.intern(op, TypeId::NONE, operands).as_type()
    }

    /// [`Module::intern`], for operands that are the end of the pool from `start` on.
    fn intern_pooled(&mut self, op: Op, ty: TypeId, start: usize) -> Id {
        let operands = &self.pool[start..];
        if let Some(known) = self.find(hash(op, ty, operands), op, ty, operands) {
            self.pool.truncate(start);
            return known;
        }
        let id = Id::from_index(self.insts.len());
        self.insts.push(Inst { ty, ..Inst::default() });
        self.adopt_operands(id, op, start);
        self.globals.push(id);
        id
    }

    fn find(&self, hash: u64, op: Op, ty: TypeId, operands: &[u32]) -> Option<Id> {
        let is_alike = |&id: &Id| self[id].op == op && self[id].ty == ty && self.operands(id) == operands;
        self.unique.find(hash, is_alike).copied()
    }

    /// Replaces each constant that repeats an earlier one. Only globals added since the last call are looked at.
    #[inline]
    pub fn unify_constants(&mut self) {
        if self.interned < self.globals.len() {
            self.enter_new_globals();
        }
    }

    fn enter_new_globals(&mut self) {
        let (insts, pool) = (&self.insts, &self.pool);
        self.unique.reserve(self.globals.len() - self.interned, |&id| hash_of(insts, pool, id));
        (self.interned..self.globals.len()).for_each(|index| self.enter(self.globals[index]));
        self.interned = self.globals.len();
    }

    fn enter(&mut self, id: Id) {
        self.resolve_uses(id);
        let Inst { op, ty, marks, .. } = self[id];
        // SPIR-V allows only one of each of these types, whatever its decorations.
        let is_single = matches!(
            op,
            Op::TypeVoid
                | Op::TypeBool
                | Op::TypeInt
                | Op::TypeFloat
                | Op::TypeVector
                | Op::TypeMatrix
                | Op::TypeImage
                | Op::TypeSampler
                | Op::TypeSampledImage
        );
        // These types are single too, and two of them can become alike when the constants in them do.
        let is_parameterised = matches!(
            op,
            Op::TypeCooperativeMatrixKHR
                | Op::TypeCooperativeMatrixNV
                | Op::TypeVectorIdEXT
                | Op::TypeTensorARM
                | Op::TypeTensorLayoutNV
                | Op::TypeTensorViewNV
                | Op::TypeFunction
        );
        let is_value = self.is_constant(id) || op == Op::Undef || is_parameterised;
        if !(is_single || marks.is_empty() && (is_value || op == Op::TypePointer)) {
            return;
        }
        let hash = hash(op, ty, self.operands(id));
        match self.find(hash, op, ty, self.operands(id)) {
            Some(earlier) if is_value => self.replace(id, earlier),
            Some(_) => {}
            None => _ = self.unique.insert_unique(hash, id, |&id| hash_of(&self.insts, &self.pool, id)),
        }
    }

    /// Takes the list of globals, for a pass that puts back those that it wants.
    pub fn take_globals(&mut self) -> Vec<Id> {
        self.unique.clear();
        self.interned = 0;
        std::mem::take(&mut self.globals)
    }

    /// Removes the globals that `keep` refuses, also from the lists of the entry points.
    pub fn retain_globals(&mut self, keep: impl Fn(&Module, Id) -> bool) {
        let (mut globals, mut entry_points) =
            (std::mem::take(&mut self.globals), std::mem::take(&mut self.entry_points));
        entry_points.iter_mut().for_each(|entry_point| entry_point.interface.retain(|&id| keep(self, id)));
        // Mostly only variables go. Those are not in the index, which then need not be made again.
        let mut is_indexed = self.interned == globals.len();
        globals.retain(|&id| {
            let stays = keep(self, id);
            is_indexed &= stays || self.is_variable(id);
            stays
        });
        if !is_indexed {
            self.unique.clear();
        }
        self.interned = if is_indexed { globals.len() } else { 0 };
        (self.globals, self.entry_points) = (globals, entry_points);
    }

    /// Moves each global that an earlier one uses before that one, and drops those that were replaced. A pass calls
    /// this after it has given old globals new types or operands. Otherwise the order stays.
    pub fn sort_globals(&mut self) {
        let globals = self.take_globals();
        self.globals.reserve(globals.len());
        let (mut is_waiting, mut is_declared_ahead) = (vec![false; self.bound()], vec![false; self.bound()]);
        for &id in &globals {
            is_waiting[id] = !self.is_replaced(id);
        }
        // A depth-first walk, with the number of each global's needs that have been looked at.
        let mut stack: Vec<(Id, usize)> = Vec::new();
        for id in globals {
            if self[id].op == Op::TypeForwardPointer {
                is_declared_ahead[self.argument(id, 0)] = true;
            }
            if !std::mem::take(&mut is_waiting[id]) {
                continue;
            }
            // Nearly all are in order already.
            let is_listed = |need: Id| !is_waiting[self.resolve(need)];
            if is_listed(self[id].ty.into()) && self.uses(id).all(is_listed) {
                self.globals.push(id);
                continue;
            }
            stack.push((id, 0));
            while let Some((user, next)) = stack.last_mut() {
                let inst = self[*user];
                let may_look_ahead = matches!(inst.op, Op::TypeForwardPointer | Op::ExtInstWithForwardRefsKHR);
                if *next > inst.operand_count() || may_look_ahead && *next > 0 {
                    self.globals.extend(stack.pop().map(|(id, _)| id));
                    continue;
                }
                let need = match next.checked_sub(1) {
                    None => self.resolve(inst.ty.into()),
                    Some(index) if inst.is_id(index) => self.argument(*user, index),
                    Some(_) => Id::NONE,
                };
                *next += 1;
                // Only another type may name a pointer that is declared ahead.
                if !(is_declared_ahead[need] && inst.op.is_type()) && std::mem::take(&mut is_waiting[need]) {
                    stack.push((need, 0));
                }
            }
        }
    }
}
