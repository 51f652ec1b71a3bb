//! Reading and making constants.

use shadewright_eval::{Scalar, Shape, Value};
use shadewright_spirv::Op;

use crate::{Id, Ids, Module, TypeId};

/// Each kind of specialization constant beside the ordinary kind.
const FROZEN: [(Op, Op); 5] = [
    (Op::SpecConstant, Op::Constant),
    (Op::SpecConstantTrue, Op::ConstantTrue),
    (Op::SpecConstantFalse, Op::ConstantFalse),
    (Op::SpecConstantComposite, Op::ConstantComposite),
    (Op::SpecConstantCompositeReplicateEXT, Op::ConstantCompositeReplicateEXT),
];

/// The opcode and the operands of a scalar constant.
struct Spelling {
    op: Op,
    words: [u32; 2],
    count: usize,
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
    #[inline(always)]
    pub fn bits(&self, id: Id) -> Option<u64> {
        match self[id].op {
            Op::Constant => Some(self.number_bits(id)),
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse => Some(0),
            Op::ConstantNull => self.scalar(self[id].ty).map(|_| 0),
            _ => None,
        }
    }

    /// The bits of a constant scalar, or the default of a specialization constant that a host can set.
    pub fn default_bits(&self, id: Id) -> Option<u64> {
        match self[id].op {
            Op::SpecConstant => Some(self.number_bits(id)),
            Op::SpecConstantTrue => Some(1),
            Op::SpecConstantFalse => Some(0),
            _ => self.bits(id),
        }
    }

    #[inline]
    fn number_bits(&self, id: Id) -> u64 {
        let bits = u64::from(self.literal(id, 0)) | u64::from(self.literal(id, 1)) << 32;
        bits & u64::MAX >> (64 - self.literal(self[id].ty, 0).clamp(1, 64))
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

    /// The member of a constant or undefined composite.
    pub fn constant_member(&mut self, composite: Id, index: u32) -> Option<Id> {
        let ty = self.member_type(self[composite].ty, index);
        let member = match self[composite].op {
            Op::ConstantComposite | Op::SpecConstantComposite if self.member_count(self[composite].ty).is_some() => {
                self.argument(composite, index as usize)
            }
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => self.argument(composite, 0),
            Op::ConstantNull => self.zero(ty),
            Op::Undef => self.undefined(ty),
            _ => Id::NONE,
        };
        member.present()
    }

    /// The constant of the scalar type `ty` with these bits.
    pub fn scalar_constant(&mut self, ty: TypeId, bits: u64) -> Id {
        let Spelling { op, words, count } = self.spell_constant(ty, bits);
        self.intern(op, ty, &words[..count])
    }

    /// Changes the default value of a scalar specialization constant.
    pub fn set_default(&mut self, id: Id, bits: u64) {
        let Spelling { op, words, count } = self.spell_constant(self[id].ty, bits);
        let open = FROZEN.iter().find(|&&(_, frozen)| frozen == op).map_or(op, |&(open, _)| open);
        self.rewrite(id, open, &words[..count]);
    }

    /// Makes a specialization constant an ordinary one, unless it is an operation.
    pub fn freeze(&mut self, id: Id) {
        let op = self[id].op;
        self[id].op = FROZEN.iter().find(|&&(open, _)| open == op).map_or(op, |&(_, frozen)| frozen);
    }

    fn spell_constant(&self, ty: TypeId, bits: u64) -> Spelling {
        match self.scalar(ty).unwrap_or(Scalar::U32) {
            Scalar::Bool => {
                Spelling { op: if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, words: [0; 2], count: 0 }
            }
            scalar => {
                let bits = scalar.to_i64(bits & scalar.mask());
                let count = scalar.width().div_ceil(32) as usize;
                Spelling { op: Op::Constant, words: [bits as u32, (bits >> 32) as u32], count }
            }
        }
    }

    /// The constant of the scalar, vector or matrix type `ty` with these components.
    pub fn constant(&mut self, ty: TypeId, components: &[u64]) -> Id {
        let Some(Shape { rows, columns, .. }) = self.shape(ty).filter(|shape| shape.count() > 1) else {
            return self.scalar_constant(ty, components.first().copied().unwrap_or(0));
        };
        let (member, size) = (self.member_type(ty, 0), if columns > 1 { rows.into() } else { 1 });
        let members: Ids = components.chunks(size).map(|part| self.constant(member, part)).collect();
        self.intern(Op::ConstantComposite, ty, &members)
    }

    /// The constant of the scalar, vector or matrix type `ty` that has the value nearest `number` in every component.
    pub fn splat(&mut self, ty: TypeId, number: f64) -> Id {
        let shape = self.shape(ty).unwrap_or(Shape::scalar(Scalar::U32));
        let (bits, _) =
            if shape.scalar.is_float() { shape.scalar.of_f64(number) } else { shape.scalar.of_i128(number as i128) };
        self.constant(ty, Value::splat(shape, bits).components())
    }

    /// `true` or `false`.
    pub fn boolean(&mut self, value: bool) -> Id {
        let ty = self.scalar_type(Scalar::Bool);
        self.scalar_constant(ty, value.into())
    }

    /// A 32-bit unsigned constant.
    pub fn word(&mut self, value: u32) -> Id {
        let ty = self.scalar_type(Scalar::U32);
        self.intern(Op::Constant, ty, value)
    }

    /// The constant whose every bit is zero.
    pub fn zero(&mut self, ty: TypeId) -> Id {
        if self.scalar(ty).is_some() { self.scalar_constant(ty, 0) } else { self.intern(Op::ConstantNull, ty, ()) }
    }

    /// An `OpUndef`.
    pub fn undefined(&mut self, ty: TypeId) -> Id {
        self.intern(Op::Undef, ty, ())
    }
}
