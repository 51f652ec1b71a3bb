//! Reading and making constants, and the table that keeps each type and constant single.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use shadewright_eval::{Scalar, Shape, Value};
use shadewright_spirv::{Id, Op};

use crate::{Ids, Inst, Module};

/// Each kind of specialization constant beside the ordinary kind.
const FROZEN: [(Op, Op); 5] = [
    (Op::SpecConstant, Op::Constant),
    (Op::SpecConstantTrue, Op::ConstantTrue),
    (Op::SpecConstantFalse, Op::ConstantFalse),
    (Op::SpecConstantComposite, Op::ConstantComposite),
    (Op::SpecConstantCompositeReplicateEXT, Op::ConstantCompositeReplicateEXT),
];

fn hash(op: Op, ty: Id, operands: &[u32]) -> u64 {
    FxBuildHasher.hash_one((op, ty, operands))
}

fn hash_of(insts: &[Inst], pool: &[u32], id: Id) -> u64 {
    let inst = &insts[id as usize];
    hash(inst.op, inst.ty, pool.get(inst.range()).unwrap_or(&[]))
}

impl Module {
    /// Whether `id` is a constant that specialisation cannot change.
    #[inline]
    pub fn is_constant(&self, id: Id) -> bool {
        matches!(
            self[id].op,
            Op::Constant
                | Op::ConstantTrue
                | Op::ConstantFalse
                | Op::ConstantNull
                | Op::ConstantComposite
                | Op::ConstantCompositeReplicateEXT
        )
    }

    /// The bits of a constant scalar.
    #[inline]
    pub fn bits(&self, id: Id) -> Option<u64> {
        let ty = self[id].ty;
        match self[id].op {
            Op::Constant => {
                let bits = u64::from(self.operand(id, 0)) | u64::from(self.operand(id, 1)) << 32;
                Some(bits & u64::MAX >> (64 - self.operand(ty, 0).clamp(1, 64)))
            }
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse => Some(0),
            Op::ConstantNull => self.scalar(ty).map(|_| 0),
            _ => None,
        }
    }

    /// A constant integer that could be an index. Indices are signed.
    #[inline]
    pub fn index(&self, id: Id) -> Option<u32> {
        let (bits, scalar) = (self.bits(id)?, self.scalar(self[id].ty)?);
        u32::try_from(scalar.sign_extend(bits)).ok()
    }

    /// A constant scalar, vector or matrix.
    pub fn value(&self, id: Id) -> Option<Value> {
        let shape = self.is_constant(id).then(|| self.shape(self[id].ty))??;
        let member = |id: Id, index: usize| match self[id].op {
            Op::ConstantComposite => self.argument(id, index),
            Op::ConstantCompositeReplicateEXT => self.argument(id, 0),
            _ => id,
        };
        let (mut value, rows) = (Value::splat(shape, 0), usize::from(shape.rows));
        for index in 0..shape.count() {
            let column = if shape.columns > 1 { member(id, index / rows) } else { id };
            let component = member(column, index % rows);
            value[index] = if self[component].op == Op::ConstantNull { 0 } else { self.bits(component)? };
        }
        Some(value)
    }

    /// The constant of the scalar type `ty` with these bits.
    pub fn scalar_constant(&mut self, ty: Id, bits: u64) -> Id {
        let (op, words, count) = self.spell_constant(ty, bits);
        self.intern(op, ty, &words[..count])
    }

    /// Changes the default value of a scalar specialization constant.
    pub fn set_default(&mut self, id: Id, bits: u64) {
        let (op, words, count) = self.spell_constant(self[id].ty, bits);
        self.rewrite(id, FROZEN.iter().find(|pair| pair.1 == op).map_or(op, |pair| pair.0), &words[..count]);
    }

    /// Makes a specialization constant an ordinary one, unless it is an operation.
    pub fn freeze(&mut self, id: Id) {
        self[id].op = FROZEN.iter().find(|pair| pair.0 == self[id].op).map_or(self[id].op, |pair| pair.1);
    }

    /// The opcode and the operands, with their number, of such a constant.
    fn spell_constant(&self, ty: Id, bits: u64) -> (Op, [u32; 2], usize) {
        match self.scalar(ty).unwrap_or(Scalar::U32) {
            Scalar::Bool => (if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, [0; 2], 0),
            scalar => {
                let bits = scalar.to_i64(bits & scalar.mask());
                (Op::Constant, [bits as u32, (bits >> 32) as u32], scalar.width().div_ceil(32) as usize)
            }
        }
    }

    /// The constant of the scalar, vector or matrix type `ty` with these components.
    pub fn constant(&mut self, ty: Id, components: &[u64]) -> Id {
        let Some(Shape { rows, columns, .. }) = self.shape(ty).filter(|shape| shape.count() > 1) else {
            return self.scalar_constant(ty, components.first().copied().unwrap_or(0));
        };
        let (member, size) = (self.member_type(ty, 0), if columns > 1 { rows.into() } else { 1 });
        let members: Ids = components.chunks(size).map(|part| self.constant(member, part)).collect();
        self.intern(Op::ConstantComposite, ty, &members)
    }

    pub fn boolean(&mut self, value: bool) -> Id {
        let ty = self.intern(Op::TypeBool, 0, &[]);
        self.scalar_constant(ty, value.into())
    }

    /// A 32-bit unsigned constant.
    pub fn word(&mut self, value: u32) -> Id {
        let ty = self.intern(Op::TypeInt, 0, &[32, 0]);
        self.intern(Op::Constant, ty, &[value])
    }

    pub fn undefined(&mut self, ty: Id) -> Id {
        self.intern(Op::Undef, ty, &[])
    }

    /// The type or constant with these words, which is added to the globals if it is new.
    pub fn intern(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.unify_constants();
        self.find(op, ty, operands).unwrap_or_else(|| {
            let id = self.add(op, ty, operands);
            self.globals.push(id);
            id
        })
    }

    fn find(&self, op: Op, ty: Id, operands: &[u32]) -> Option<Id> {
        let is_alike = |&id: &Id| self[id].op == op && self[id].ty == ty && self.operands(id) == operands;
        self.unique.find(hash(op, ty, operands), is_alike).copied()
    }

    /// Replaces each constant that repeats an earlier one. Only globals added since the last call are looked at.
    #[inline]
    pub fn unify_constants(&mut self) {
        if self.interned < self.globals.len() {
            let (insts, pool) = (&self.insts, &self.pool);
            self.unique.reserve(self.globals.len() - self.interned, |&id| hash_of(insts, pool, id));
            (self.interned..self.globals.len()).for_each(|index| self.enter(self.globals[index]));
            self.interned = self.globals.len();
        }
    }

    /// Takes the list of globals, for a pass that puts back those that it wants.
    pub fn take_globals(&mut self) -> Vec<Id> {
        self.unique.clear();
        self.interned = 0;
        std::mem::take(&mut self.globals)
    }

    fn enter(&mut self, id: Id) {
        self.resolve_uses(id);
        let Inst { op, ty, marks, .. } = self[id];
        // SPIR-V allows only one of each scalar and vector type, whatever its decorations.
        let is_single = matches!(op, Op::TypeBool | Op::TypeInt | Op::TypeVector);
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
        match self.find(op, ty, self.operands(id)) {
            Some(earlier) if is_value => self.replace(id, earlier),
            Some(_) => {}
            None => {
                let (insts, pool) = (&self.insts, &self.pool);
                self.unique.insert_unique(hash_of(insts, pool, id), id, |&id| hash_of(insts, pool, id));
            }
        }
    }
}
