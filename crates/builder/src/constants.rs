//! Constants, interned by their bits, and specialization constants.

use shadewright_eval::{Scalar, Value};
use shadewright_spirv::{Capability, Decoration, Id, Op};

use crate::section::{Key, push};
use crate::{Builder, IdInfo, Traits, Words};

impl Builder {
    /// The scalar constant with these bits. Asking again gives the same id.
    #[inline(always)]
    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Id {
        match self.small_integer(scalar, bits) {
            Some(&mut known) if known != 0 => known,
            _ => self.intern_scalar(scalar, bits),
        }
    }

    #[inline(always)]
    fn small_integer(&mut self, scalar: Scalar, bits: u64) -> Option<&mut Id> {
        let known = matches!(scalar, Scalar::I32 | Scalar::U32)
            .then(|| &mut self.small_integers[usize::from(scalar == Scalar::U32)])?;
        known.get_mut(usize::try_from(bits).ok()?)
    }

    #[inline(never)]
    fn intern_scalar(&mut self, scalar: Scalar, bits: u64) -> Id {
        let ty = self.scalar(scalar);
        let (op, words, count) = encode(scalar, bits, [Op::ConstantFalse, Op::ConstantTrue, Op::Constant]);
        let fresh = self.ids.len() as Id;
        let key = if scalar == Scalar::Bool { (bits != 0).into() } else { bits & scalar.mask() };
        let id = *self.scalars.entry((ty, key)).or_insert(fresh);
        if id == fresh {
            let at = self.globals.words.len() as u32;
            push(&mut self.globals.words, op, [ty, id], &words[..count]);
            self.add_constant(op, IdInfo { ty, at, traits: Traits::CONSTANT, ..IdInfo::default() });
        }
        if let Some(known) = self.small_integer(scalar, bits) {
            *known = id;
        }
        id
    }

    /// A 32-bit unsigned constant.
    pub fn uint(&mut self, value: u32) -> Id {
        self.constant(Scalar::U32, value.into())
    }

    /// A 32-bit signed constant.
    pub fn int(&mut self, value: i32) -> Id {
        self.constant(Scalar::I32, value.cast_unsigned().into())
    }

    /// A 32-bit floating-point constant. The two zeros are different ones.
    pub fn float(&mut self, value: f32) -> Id {
        self.constant(Scalar::F32, value.to_bits().into())
    }

    /// The constant `true` or `false`.
    pub fn bool(&mut self, value: bool) -> Id {
        self.constant(Scalar::Bool, value.into())
    }

    /// A constant scalar, vector or matrix.
    pub fn value(&mut self, value: &Value) -> Id {
        let shape = value.shape;
        let parts: Words = match (shape.columns, shape.rows) {
            (1, 1) => return self.constant(shape.scalar, value[0]),
            (1, _) => value.components().iter().map(|&bits| self.constant(shape.scalar, bits)).collect(),
            (columns, _) => (0..columns.into()).map(|column| self.value(&value.column(column))).collect(),
        };
        let ty = self.shape(shape);
        self.composite(ty, &parts)
    }

    /// The zero value of any type.
    pub fn null(&mut self, ty: Id) -> Id {
        match self.scalar_of(ty).filter(|_| self.is_scalar(ty)) {
            Some(scalar) => self.constant(scalar, 0),
            None => self.constant_null(ty),
        }
    }

    /// The same as an `OpConstantNull`, even for a scalar.
    pub fn constant_null(&mut self, ty: Id) -> Id {
        self.intern_constant(Op::ConstantNull, ty, &[], Traits::CONSTANT)
    }

    /// A value of which nothing is promised, for where SPIR-V needs one that is never used.
    pub fn undef(&mut self, ty: Id) -> Id {
        self.intern_constant(Op::Undef, ty, &[], Traits::empty())
    }

    /// A composite: a constant or a specialization constant if its parts allow, else code.
    /// A vector's parts may be vectors.
    pub fn composite(&mut self, ty: Id, parts: &[Id]) -> Id {
        self.compose(ty, parts, [Op::ConstantComposite, Op::SpecConstantComposite, Op::CompositeConstruct])
    }

    /// A value of type `ty` whose every component is `scalar`; `scalar` itself if that is its type.
    pub fn splat(&mut self, ty: Id, scalar: Id) -> Id {
        if self.type_of(scalar) == ty {
            return scalar;
        }
        if matches!(self.opcode(ty), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV) {
            return self.composite(ty, &[scalar]);
        }
        let part = self.splat(self.part_type(ty, 0), scalar);
        match self.part_count(ty) {
            Some(count) => self.composite(ty, &Words::from_elem(part, count as usize)),
            None => self.replicate(ty, part),
        }
    }

    /// A composite whose parts are all `part`, through `SPV_EXT_replicated_composites`.
    pub fn replicate(&mut self, ty: Id, part: Id) -> Id {
        self.require(Capability::ReplicatedCompositesEXT);
        let ops = [
            Op::ConstantCompositeReplicateEXT,
            Op::SpecConstantCompositeReplicateEXT,
            Op::CompositeConstructReplicateEXT,
        ];
        self.compose(ty, &[part], ops)
    }

    /// The numeric type `ty` with `number` in every component.
    pub fn filled(&mut self, ty: Id, number: i32) -> Id {
        let scalar = self.scalar_of(ty).expect("a numeric type");
        let component =
            self.constant(scalar, shadewright_eval::convert(number.cast_unsigned().into(), Scalar::I32, scalar).0);
        self.splat(ty, component)
    }

    /// A new scalar specialization constant. These are never merged.
    pub fn spec_constant(&mut self, scalar: Scalar, default: u64, spec_id: Option<u32>) -> Id {
        let ty = self.scalar(scalar);
        let (op, words, count) =
            encode(scalar, default, [Op::SpecConstantFalse, Op::SpecConstantTrue, Op::SpecConstant]);
        let id = self.unique_constant(op, ty, &words[..count]);
        if let Some(spec_id) = spec_id {
            self.decorate(id, Decoration::SpecId, &[spec_id]);
        }
        id
    }

    /// A specialization constant from its instruction, which is never merged with another.
    pub fn unique_constant(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let key = Key::new(op, Some(ty), self.fitting(3, operands), 0);
        let at = self.globals.append(key, self.ids.len() as Id);
        self.add_constant(op, IdInfo { ty, at, traits: Traits::SPEC_CONSTANT, ..IdInfo::default() })
    }

    /// A second id for a constant, which nothing else shares, so that it can have a name of its own.
    pub fn copy_of_constant(&mut self, constant: Id) -> Id {
        let (op, operands) = (self.opcode(constant), Words::from_slice(&self.definition(constant)[2..]));
        let copy = self.unique_constant(op, self.type_of(constant), &operands);
        self.ids[copy as usize].traits = self.traits(constant);
        copy
    }

    /// The result of `op` on constants, computed at specialization.
    pub fn spec_op(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let words: Words = [op.into()].into_iter().chain(operands.iter().copied()).collect();
        self.intern_constant(Op::SpecConstantOp, ty, &words, Traits::SPEC_CONSTANT)
    }

    /// The bits of a scalar constant; `None` for anything else, specialization constants included.
    #[inline]
    pub fn constant_bits(&self, id: Id) -> Option<u64> {
        match (self.opcode(id), self.definition(id)) {
            (Op::Constant, &[ty, _, word]) => Some(u64::from(word) & self.scalar_of(ty)?.mask()),
            (Op::Constant, &[_, _, low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            (op @ (Op::ConstantTrue | Op::ConstantFalse), _) => Some((op == Op::ConstantTrue).into()),
            _ => None,
        }
    }

    /// Whether `id` is a constant whose value is known now.
    #[inline]
    pub fn is_constant(&self, id: Id) -> bool {
        self.traits(id).contains(Traits::CONSTANT)
    }

    /// Whether `id` is a constant or a specialization constant.
    #[inline]
    pub fn is_any_constant(&self, id: Id) -> bool {
        self.traits(id).intersects(Traits::CONSTANT | Traits::SPEC_CONSTANT)
    }

    /// The parts of a composite constant or specialization constant.
    pub(crate) fn constant_parts(&self, id: Id) -> Option<&[Id]> {
        matches!(self.opcode(id), Op::ConstantComposite | Op::SpecConstantComposite).then(|| &self.definition(id)[2..])
    }

    /// Any instruction with a result that belongs among the types and constants.
    pub fn global_op(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.intern_constant(op, ty, operands, if op.is_constant() { Traits::SPEC_CONSTANT } else { Traits::empty() })
    }

    fn compose(&mut self, ty: Id, parts: &[Id], [constant, specialized, code]: [Op; 3]) -> Id {
        if !parts.iter().all(|&part| self.is_any_constant(part)) {
            return self.op(code, ty, parts);
        }
        let is_vector = matches!(self.opcode(ty), Op::TypeVector | Op::TypeVectorIdEXT);
        if is_vector && parts.iter().any(|&part| !self.is_scalar(self.type_of(part))) {
            let components: Words = parts.iter().flat_map(|&part| self.components(part)).collect();
            return self.compose(ty, &components, [constant, specialized, code]);
        }
        if parts.iter().all(|&part| self.is_constant(part)) {
            self.intern_constant(constant, ty, parts, Traits::CONSTANT)
        } else {
            self.intern_constant(specialized, ty, parts, Traits::SPEC_CONSTANT)
        }
    }

    fn intern_constant(&mut self, op: Op, ty: Id, operands: &[u32], traits: Traits) -> Id {
        let key = Key::new(op, Some(ty), self.fitting(3, operands), 0);
        if let Some(id) = self.globals.find(key) {
            return id;
        }
        let at = self.globals.insert(key, self.ids.len() as Id);
        self.add_constant(op, IdInfo { ty, at, traits, ..IdInfo::default() })
    }

    #[inline(always)]
    fn add_constant(&mut self, op: Op, info: IdInfo) -> Id {
        self.ids.push(info);
        self.require_op(op);
        self.compute_with(info.ty);
        self.ids.len() as Id - 1
    }
}

/// A scalar's opcode, out of those for false, true and numbers; its words; and how many there are.
#[inline]
fn encode(scalar: Scalar, bits: u64, ops: [Op; 3]) -> (Op, [u32; 2], usize) {
    if scalar == Scalar::Bool {
        return (ops[usize::from(bits != 0)], [0; 2], 0);
    }
    // Narrow signed integers are sign-extended to a word.
    let bits = if scalar.is_integer() && scalar.is_signed() { scalar.sign_extend(bits) as u64 } else { bits };
    (ops[2], [bits as u32, (bits >> 32) as u32], scalar.width().div_ceil(32) as usize)
}
