//! A block as one array of 32-bit words, or of vectors of four, which can stand for any layout.

use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id, Kind, Module, Qualifiers, TypeId};
use shadewright_lift::Refusal;
use shadewright_spirv::{Decoration, GlslStd450, MemoryModel, Op, Scope};

use super::accesses::{Buffer, Site, Storage, allow_arithmetic};
use super::addresses::{Address, Layouts};
use super::padding::array_type;
use super::rules::Packing;

pub(super) struct Words {
    old: Layouts,
    old_block: TypeId,
    block: TypeId,
    /// The type of a word.
    scalar: Scalar,
    /// The words in an element of the array: 1 or 4.
    lanes: u32,
}

impl Words {
    /// Integers, which no driver changes on their way. They are in vectors if `packing` would spread them otherwise.
    pub fn of_integers(module: &mut Module, buffer: &Buffer, packing: Packing) -> Result<Words, Refusal> {
        // Shading languages compare as the memory's type says, so that must be the type that the atomics ask for.
        let find = |ops: [Op; 2]| buffer.atomics.iter().copied().find(|&id| ops.contains(&module[id].op));
        let scalar = match (find([Op::AtomicSMin, Op::AtomicSMax]), find([Op::AtomicUMin, Op::AtomicUMax])) {
            (Some(id), Some(_)) => return Err(buffer.refusal(module, id, "signed and unsigned atomic comparisons")),
            (Some(_), None) => Scalar::I32,
            (None, _) => Scalar::U32,
        };
        let lanes = if packing.is_roomy() { 4 } else { 1 };
        Words::declare(module, buffer, Layouts::of(module, buffer.block), scalar, lanes)
    }

    pub fn of_vectors(module: &mut Module, buffer: &Buffer) -> Result<Words, Refusal> {
        let old = Layouts::of(module, buffer.block);
        let scalar = if let [only @ (Scalar::F32 | Scalar::I32)] = old.scalars[..] { only } else { Scalar::U32 };
        Words::declare(module, buffer, old, scalar, 4)
    }

    fn declare(
        module: &mut Module,
        buffer: &Buffer,
        old: Layouts,
        scalar: Scalar,
        lanes: u32,
    ) -> Result<Words, Refusal> {
        let length = match old.structures[&buffer.block].end {
            Some(size) => module.word(size.div_ceil(4 * lanes).max(1)),
            None if module.kind(buffer.variable) == Kind::StorageBuffer => Id::NONE,
            None => return Err(buffer.refusal(module, buffer.variable, "an array whose length is not fixed")),
        };
        let element = module.vector_type(scalar, lanes);
        let array = array_type(module, element, 4 * lanes, length);
        let block = module.intern_type(Op::TypeStruct, array);
        super::inherit(module, buffer.block, block);
        module.name_member(block, 0, "words");
        module.decorate_member(block, 0, Decoration::Offset, 0u32);

        // A promise holds if each member makes it, and a demand if any does. A narrow store reads its word.
        let mut promises = Qualifiers::NON_WRITABLE | Qualifiers::RESTRICT | Qualifiers::NON_READABLE;
        module.members(buffer.block).iter().for_each(|member| promises &= member.decorations.qualifiers);
        if old.scalars.iter().any(|scalar| scalar.width() < 32) {
            promises -= Qualifiers::NON_READABLE;
            module.undecorate(buffer.variable, Decoration::NonReadable);
        }
        let demands = old.qualifiers & (Qualifiers::COHERENT | Qualifiers::VOLATILE | Qualifiers::ALIASED);
        (promises | demands).decorations().for_each(|it| module.decorate_member(block, 0, it, ()));
        Ok(Words { old, old_block: buffer.block, block, scalar, lanes })
    }

    /// The type that indices are worked out in. Old versions of GLSL have flattened blocks, but nothing unsigned.
    fn index_scalar(&self) -> Scalar {
        if self.lanes == 4 { Scalar::I32 } else { Scalar::U32 }
    }

    fn number(&self, module: &mut Module, value: u32) -> Id {
        let ty = module.scalar_type(self.index_scalar());
        module.scalar_constant(ty, value.into())
    }

    /// `left` and a number, by `op`. Nothing is written if the number is `neutral`.
    fn apply(&self, cursor: &mut Cursor, op: Op, left: Id, right: u32, neutral: u32) -> Id {
        if right == neutral {
            return left;
        }
        let right = self.number(cursor, right);
        cursor.binary(op, left, right)
    }

    /// The moving part of `address`, counted in its unit.
    fn moving_offset(&self, cursor: &mut Cursor, site: &mut Site, address: &Address) -> Option<Id> {
        if site.moving_offset.is_none() {
            for &(index, stride) in &address.moving {
                let is_word = cursor.width(cursor.value_type(index)) == Some(32);
                let index = if is_word { index } else { cursor.convert(Op::UConvert, index, Scalar::U32) };
                let index = cursor.convert(Op::Bitcast, index, self.index_scalar());
                let term = self.apply(cursor, Op::IMul, index, stride / address.unit(), 1);
                site.moving_offset = Some(site.moving_offset.map_or(term, |sum| cursor.binary(Op::IAdd, sum, term)));
            }
        }
        site.moving_offset
    }

    /// `address / size % count`, for powers of two. A `count` of zero takes no remainder.
    fn digit(&self, cursor: &mut Cursor, site: &mut Site, address: &Address, size: u32, count: u32) -> Id {
        let (unit, mask) = (address.unit(), count.wrapping_sub(1));
        let is_fixed = count > 0 && unit >= size * count;
        let Some(moving) = (!is_fixed).then(|| self.moving_offset(cursor, site, address)).flatten() else {
            return self.number(cursor, (address.fixed / size) & mask);
        };
        let step = unit.min(size);
        let scaled = self.apply(cursor, Op::IMul, moving, unit / step, 1);
        let sum = self.apply(cursor, Op::IAdd, scaled, address.fixed / step, 0);
        let shift = if self.index_scalar().is_signed() { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
        let quotient = self.apply(cursor, shift, sum, (size / step).ilog2(), 0);
        self.apply(cursor, Op::BitwiseAnd, quotient, mask, u32::MAX)
    }

    /// The indices of the element of the array that has `address` in it.
    fn element(&self, cursor: &mut Cursor, site: &mut Site, address: &Address) -> Vec<Id> {
        vec![cursor.word(0), self.digit(cursor, site, address, 4 * self.lanes, 0)]
    }

    /// The indices of the word that has `address` in it.
    fn word(&self, cursor: &mut Cursor, site: &mut Site, address: &Address) -> Vec<Id> {
        let mut indices = self.element(cursor, site, address);
        indices.extend((self.lanes > 1).then(|| self.digit(cursor, site, address, 4, self.lanes)));
        indices
    }

    /// The indices of the two words of a 64-bit scalar.
    fn two_words(&self, cursor: &mut Cursor, site: &mut Site, low: &Address) -> Option<[Vec<Id>; 2]> {
        let high = Address { fixed: low.fixed.checked_add(4)?, ..low.clone() };
        Some([low, &high].map(|address| self.word(cursor, site, address)))
    }

    /// How many bits of its word come before a narrow scalar.
    fn bit(&self, cursor: &mut Cursor, site: &mut Site, address: &Address) -> Id {
        let byte = self.digit(cursor, site, address, 1, 4);
        match cursor.index(byte) {
            Some(byte) => self.number(cursor, 8 * byte),
            None => self.apply(cursor, Op::IMul, byte, 8, 1),
        }
    }

    /// A vector that lies within one element of the array.
    fn load_vector(&self, cursor: &mut Cursor, site: &mut Site, address: &Address, ty: TypeId) -> Option<Id> {
        let (count, first) = (cursor.vector_size(ty)?, address.fixed % 16 / 4);
        let scalar = cursor.shape(ty)?.scalar;
        let is_packed = scalar.width() == 32 && address.component_stride == 4;
        if !is_packed || address.unit() < 16 || first + count > self.lanes {
            return None;
        }
        let indices = self.element(cursor, site, address);
        let mut vector = site.load(cursor, &indices);
        if count < self.lanes {
            let shorter = cursor.vector_type(self.scalar, count);
            vector = cursor.emit(Op::VectorShuffle, shorter, (vector, vector, Vec::from_iter(first..first + count)));
        }
        Some(cursor.convert(Op::Bitcast, vector, scalar))
    }

    /// Other invocations may be writing the rest of the word, so its bits are cleared and set atomically.
    fn store_narrow(
        &self,
        cursor: &mut Cursor,
        site: &mut Site,
        address: &Address,
        value: Id,
        scalar: Scalar,
    ) -> Option<()> {
        let (bits, word_type) = (widen(cursor, value, scalar)?, cursor.scalar_type(self.scalar));
        let (bits, mask) =
            (cursor.convert(Op::Bitcast, bits, self.scalar), cursor.scalar_constant(word_type, scalar.mask()));
        let bit = self.bit(cursor, site, address);
        let [bits, mask] = [bits, mask].map(|low| cursor.binary(Op::ShiftLeftLogical, low, bit));
        let others = cursor.unary(Op::Not, mask);
        let indices = self.word(cursor, site, address);
        let pointer = site.pointer(cursor, &indices);
        let scope = if cursor.memory_model() == MemoryModel::Vulkan { Scope::QueueFamily } else { Scope::Device };
        let (scope, relaxed) = (cursor.word(scope.0), cursor.word(0));
        cursor.emit(Op::AtomicAnd, word_type, [pointer, scope, relaxed, others]);
        cursor.emit(Op::AtomicOr, word_type, [pointer, scope, relaxed, bits]);
        Some(())
    }
}

/// The narrow scalar in the low bits of an unsigned `word`.
fn narrow(cursor: &mut Cursor, word: Id, scalar: Scalar) -> Option<Id> {
    allow_arithmetic(cursor, scalar);
    if scalar == Scalar::F16 {
        let pair = cursor.vector_type(scalar, 2);
        let pair = cursor.emit(Op::Bitcast, pair, word);
        return Some(cursor.extract(pair, &[0]));
    }
    let op = if scalar.is_signed() { Op::SConvert } else { Op::UConvert };
    scalar.is_integer().then(|| cursor.convert(op, word, scalar))
}

/// An unsigned word with the narrow `value` in its low bits, and zeros above.
fn widen(cursor: &mut Cursor, value: Id, scalar: Scalar) -> Option<Id> {
    allow_arithmetic(cursor, scalar);
    if scalar == Scalar::F16 {
        let (half, pair) = (cursor.scalar_type(scalar), cursor.vector_type(scalar, 2));
        let (zero, word) = (cursor.scalar_constant(half, 0), cursor.scalar_type(Scalar::U32));
        let pair = cursor.emit(Op::CompositeConstruct, pair, [value, zero]);
        return Some(cursor.emit(Op::Bitcast, word, pair));
    }
    let unsigned = scalar.is_integer().then(|| cursor.convert(Op::Bitcast, value, scalar.with_sign(false)))?;
    Some(cursor.convert(Op::UConvert, unsigned, Scalar::U32))
}

impl Storage for Words {
    fn block(&self) -> TypeId {
        self.block
    }

    fn load(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], ty: TypeId) -> Option<Id> {
        let address = self.old.address(cursor, self.old_block, path)?;
        let Some(scalar) = cursor.scalar(ty) else { return self.load_vector(cursor, site, &address, ty) };
        if scalar.width() == 64 {
            let words = self.two_words(cursor, site, &address)?.map(|indices| site.load(cursor, &indices));
            let pair = cursor.vector_type(self.scalar, 2);
            let pair = cursor.emit(Op::CompositeConstruct, pair, words);
            return Some(cursor.emit(Op::Bitcast, ty, pair));
        }
        let indices = self.word(cursor, site, &address);
        let word = site.load(cursor, &indices);
        if scalar.width() == 32 {
            return Some(cursor.convert(Op::Bitcast, word, scalar));
        }
        let (word, bit) = (cursor.convert(Op::Bitcast, word, Scalar::U32), self.bit(cursor, site, &address));
        let low = cursor.binary(Op::ShiftRightLogical, word, bit);
        narrow(cursor, low, scalar)
    }

    fn store(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], value: Id) -> Option<()> {
        let (scalar, address) =
            (cursor.scalar(cursor.value_type(value))?, self.old.address(cursor, self.old_block, path)?);
        match scalar.width() {
            64 => {
                let pair = cursor.vector_type(self.scalar, 2);
                let pair = cursor.emit(Op::Bitcast, pair, value);
                for (half, indices) in (0..).zip(self.two_words(cursor, site, &address)?) {
                    let word = cursor.extract(pair, &[half]);
                    site.store(cursor, &indices, word);
                }
            }
            32 => {
                let (indices, word) =
                    (self.word(cursor, site, &address), cursor.convert(Op::Bitcast, value, self.scalar));
                site.store(cursor, &indices, word);
            }
            _ => self.store_narrow(cursor, site, &address, value, scalar)?,
        }
        Some(())
    }

    fn atomic(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], id: Id) -> Option<()> {
        let (op, access) = (cursor[id].op, cursor.atomic_access(id)?);
        let scalar = cursor.scalar(cursor.pointee(access.pointer))?;
        let only_moves_bits = matches!(op, Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange);
        if scalar.width() != 32 || scalar.is_float() && !only_moves_bits {
            return None;
        }
        let address = self.old.address(cursor, self.old_block, path)?;
        let indices = self.word(cursor, site, &address);
        let mut operands = cursor.arguments_from(id, 0).to_vec();
        operands[0] = site.pointer(cursor, &indices);
        // The value and the comparator come last.
        for operand in operands.iter_mut().rev().take(access.value.iter().chain(&access.comparator).count()) {
            *operand = cursor.convert(Op::Bitcast, *operand, self.scalar);
        }
        if op == Op::AtomicStore || scalar == self.scalar {
            cursor.keep_as(id, op, operands);
        } else {
            let word_type = cursor.scalar_type(self.scalar);
            let word = cursor.emit(op, word_type, operands);
            cursor.keep_as(id, Op::Bitcast, word);
        }
        Some(())
    }

    fn array_length(&self, cursor: &mut Cursor, site: &mut Site, id: Id) -> Option<()> {
        let (member, size, ty) = (cursor.literal(id, 1), 4 * self.lanes, cursor[id].ty);
        let (offset, _) = self.old.member(self.old_block, member);
        let stride = cursor.array_stride(cursor.member_type(self.old_block, member))?;
        // The new array's length says nothing of a last element that is not whole.
        if !offset.is_multiple_of(size) || !stride.is_multiple_of(size) {
            return None;
        }
        let [start, stride] = [offset, stride].map(|bytes| cursor.scalar_constant(ty, (bytes / size).into()));
        let block = site.pointer(cursor, &[]);
        let total = cursor.emit(Op::ArrayLength, ty, (block, 0u32));
        let total = cursor.glsl(GlslStd450::UMax, ty, [total, start]);
        let rest = cursor.binary(Op::ISub, total, start);
        cursor.keep_as(id, Op::UDiv, [rest, stride]);
        Some(())
    }
}
