//! Built-in functions that Vulkan has for 32-bit components only, on narrower and wider ones.

use shadewright_builder::{Operator, Words};
use shadewright_eval::Scalar;
use shadewright_spirv::{GlslStd450, Id, Op};

use super::Emitter;
use super::built_ins::Call;
use crate::tables::Instruction;

impl Emitter<'_> {
    /// Narrow operands are extended and the result cut back. 64-bit integers are worked on in halves, or with shifts.
    pub(super) fn widened(&mut self, call: &Call) -> Id {
        let scalar = self.builder.component_type(call.values[0]);
        let result = self.types.scalar_of(call.result).expect("a numeric result");
        let value = match call.op() {
            _ if scalar.width() == 32 => return self.plain(call),
            _ if scalar.width() < 64 || scalar.is_float() => self.in_32_bits(call, scalar),
            Op::BitCount => self.count_bits_64(call.values[0]),
            Op::BitReverse => self.reverse_bits_64(call.values[0]),
            Op::BitFieldInsert => self.insert_field_64(call),
            Op::BitFieldSExtract | Op::BitFieldUExtract => self.extract_field_64(call),
            _ => self.find_bit_64(call, scalar),
        };
        self.builder.convert(value, result)
    }

    fn in_32_bits(&mut self, call: &Call, scalar: Scalar) -> Id {
        let wide = if scalar.is_float() { Scalar::F32 } else { Scalar::U32.with_sign(scalar.is_signed()) };
        // Extending the sign would add bits to count.
        let narrow = if call.op() == Op::BitCount { scalar.with_sign(false) } else { scalar };
        let widen = |&value: &Id| match self.builder.component_type(value) == scalar {
            true => {
                let value = self.builder.convert(value, narrow);
                self.builder.convert(value, wide)
            }
            false => value,
        };
        let operands: Words = call.values.iter().map(widen).collect();
        let value = self.typed_instruction(call, call.instruction, self.builder.type_of(operands[0]), &operands);
        if call.op() == Op::BitReverse { self.shifted(Operator::ShiftRight, value, 32 - scalar.width()) } else { value }
    }

    fn shifted(&mut self, direction: Operator, value: Id, count: u32) -> Id {
        let count = self.builder.uint(count);
        self.builder.binary(direction, value, count)
    }

    /// The low and the high 32 bits, as components of type `half`.
    fn halves(&mut self, value: Id, half: Scalar) -> [Id; 2] {
        let high = self.shifted(Operator::ShiftRight, value, 32);
        [value, high].map(|it| self.builder.convert(it, half))
    }

    /// Applies an instruction to each half.
    fn on_halves(&mut self, op: Op, value: Id) -> [Id; 2] {
        self.halves(value, Scalar::U32).map(|half| self.builder.op(op, self.builder.type_of(half), &[half]))
    }

    fn count_bits_64(&mut self, value: Id) -> Id {
        let [low, high] = self.on_halves(Op::BitCount, value);
        self.builder.binary(Operator::Add, low, high)
    }

    fn reverse_bits_64(&mut self, value: Id) -> Id {
        let [high, low] = self.on_halves(Op::BitReverse, value).map(|it| self.builder.convert(it, Scalar::U64));
        let high = self.shifted(Operator::ShiftLeft, high, 32);
        self.builder.binary(Operator::Or, high, low)
    }

    /// Shifts by up to 64. That is done in two steps, since one shift by the whole width is undefined.
    fn shifted_far(&mut self, direction: Operator, value: Id, count: Id) -> Id {
        let first = self.shifted(Operator::ShiftRight, count, 1);
        let second = self.builder.binary(Operator::Subtract, count, first);
        [first, second].into_iter().fold(value, |value, count| self.builder.binary(direction, value, count))
    }

    /// A 64-bit scalar with the lowest `count` bits set.
    fn low_mask_64(&mut self, scalar: Scalar, count: Id) -> Id {
        let ones = self.builder.constant(scalar, u64::MAX);
        let above = self.shifted_far(Operator::ShiftLeft, ones, count);
        self.builder.not(above)
    }

    fn insert_field_64(&mut self, call: &Call) -> Id {
        let [base, insert, offset, count] = [0, 1, 2, 3].map(|index| call.values[index]);
        let mask = self.low_mask_64(self.builder.component_type(base), count);
        let [mask, insert] = [mask, insert].map(|it| self.shifted_far(Operator::ShiftLeft, it, offset));
        let changes = self.builder.binary(Operator::Xor, base, insert);
        let changes = self.builder.binary(Operator::And, changes, mask);
        self.builder.binary(Operator::Xor, base, changes)
    }

    /// Moves the field to the top, and then to the bottom, which extends its sign if it has one.
    fn extract_field_64(&mut self, call: &Call) -> Id {
        let ([value, offset, count], width) = ([0, 1, 2].map(|index| call.values[index]), self.builder.int(64));
        let spare = self.builder.binary(Operator::Subtract, width, count);
        let value = self.shifted_far(Operator::ShiftRight, value, offset);
        let value = self.shifted_far(Operator::ShiftLeft, value, spare);
        self.shifted_far(Operator::ShiftRight, value, spare)
    }

    /// `findLSB` or `findMSB`, from those of the two halves.
    fn find_bit_64(&mut self, call: &Call, scalar: Scalar) -> Id {
        let (mut bits, is_lowest) = (call.values[0], call.instruction == Instruction::Glsl(GlslStd450::FindILsb));
        if scalar.is_signed() && !is_lowest {
            let sign = self.shifted(Operator::ShiftRight, bits, 63);
            bits = self.builder.binary(Operator::Xor, bits, sign);
        }
        let (find, choose) =
            if is_lowest { (GlslStd450::FindILsb, GlslStd450::UMin) } else { (GlslStd450::FindUMsb, GlslStd450::SMax) };
        let [low, high] =
            self.halves(bits, Scalar::I32).map(|half| self.builder.glsl(find, self.builder.type_of(half), &[half]));
        // Not finding a bit gives -1, which the OR keeps. The least of unsigned numbers skips it, and so does the
        // greatest of signed ones.
        let thirty_two = self.builder.int(32);
        let high = self.builder.binary(Operator::Or, high, thirty_two);
        self.builder.glsl(choose, self.builder.type_of(low), &[low, high])
    }
}
