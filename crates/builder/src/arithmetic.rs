//! Operators and conversions on scalars, vectors and matrices, and taking composites apart.

use shadewright_eval::Scalar;
use shadewright_spirv::{Id, Op, Version};

use crate::{Builder, Words};

/// A binary operator, before its operands' type picks the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `+`, which wraps for integers.
    Add,
    /// `-`, which wraps for integers.
    Subtract,
    /// Component by component; [`Builder::multiply`] is the linear-algebraic product.
    Multiply,
    /// `/`, which rounds towards zero for integers.
    Divide,
    /// With the sign of the dividend.
    Remainder,
    /// With the sign of the divisor.
    Modulo,
    /// `<<`.
    ShiftLeft,
    /// `>>`, which keeps the sign of a signed integer.
    ShiftRight,
    /// Bitwise for integers. For booleans it is logical, and both operands have been evaluated.
    And,
    /// Bitwise or logical, like [`Self::And`].
    Or,
    /// Bitwise or logical, like [`Self::And`].
    Xor,
    /// `==`. Like the orderings, it is false if an operand is NaN.
    Equal,
    /// `!=`, the one comparison that is true if an operand is NaN.
    NotEqual,
    /// `<`.
    Less,
    /// `<=`.
    LessEqual,
    /// `>`.
    Greater,
    /// `>=`.
    GreaterEqual,
}

impl Operator {
    /// The instruction for operands of type `scalar`; `Nop` if there is none.
    #[inline]
    pub const fn opcode(self, scalar: Scalar) -> Op {
        #[rustfmt::skip]
        let [float, signed, unsigned, bool] = match self {
            Self::Add =>          [Op::FAdd, Op::IAdd, Op::IAdd, Op::Nop],
            Self::Subtract =>     [Op::FSub, Op::ISub, Op::ISub, Op::Nop],
            Self::Multiply =>     [Op::FMul, Op::IMul, Op::IMul, Op::Nop],
            Self::Divide =>       [Op::FDiv, Op::SDiv, Op::UDiv, Op::Nop],
            Self::Remainder =>    [Op::FRem, Op::SRem, Op::UMod, Op::Nop],
            Self::Modulo =>       [Op::FMod, Op::SMod, Op::UMod, Op::Nop],
            Self::ShiftLeft =>    [Op::Nop, Op::ShiftLeftLogical, Op::ShiftLeftLogical, Op::Nop],
            Self::ShiftRight =>   [Op::Nop, Op::ShiftRightArithmetic, Op::ShiftRightLogical, Op::Nop],
            Self::And =>          [Op::Nop, Op::BitwiseAnd, Op::BitwiseAnd, Op::LogicalAnd],
            Self::Or =>           [Op::Nop, Op::BitwiseOr, Op::BitwiseOr, Op::LogicalOr],
            Self::Xor =>          [Op::Nop, Op::BitwiseXor, Op::BitwiseXor, Op::LogicalNotEqual],
            Self::Equal =>        [Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual],
            Self::NotEqual =>     [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual],
            Self::Less =>         [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan, Op::Nop],
            Self::LessEqual =>    [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual, Op::Nop],
            Self::Greater =>      [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan, Op::Nop],
            Self::GreaterEqual => [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual, Op::Nop],
        };
        match scalar {
            Scalar::Bool => bool,
            _ if scalar.is_float() => float,
            _ if scalar.is_signed() => signed,
            _ => unsigned,
        }
    }

    /// Whether the result has boolean components, whatever the operands have.
    #[inline]
    pub const fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual)
    }
}

impl Builder {
    /// The type of a numeric value's components.
    #[inline]
    pub fn component_type(&self, value: Id) -> Scalar {
        self.scalar_of(self.type_of(value)).expect("a numeric value")
    }

    /// Applies an operator component by component. A scalar stands for copies of itself.
    pub fn binary(&mut self, operator: Operator, left: Id, right: Id) -> Id {
        let (scalar, left_type, right_type) = (self.component_type(left), self.type_of(left), self.type_of(right));
        let (mut ty, mut operands) = (left_type, [left, right]);
        if left_type != right_type {
            ty = if self.is_scalar(left_type) { self.with_scalar(right_type, scalar) } else { left_type };
            operands = operands.map(|operand| {
                let wide = self.with_scalar(ty, self.component_type(operand));
                if self.is_scalar(self.type_of(operand)) && self.opcode(ty) != Op::TypeMatrix {
                    self.splat(wide, operand)
                } else {
                    operand
                }
            });
        }
        if self.opcode(ty) == Op::TypeMatrix {
            return self.by_column(ty, &operands, |builder, columns| builder.binary(operator, columns[0], columns[1]));
        }
        let result = if operator.is_comparison() { self.with_scalar(ty, Scalar::Bool) } else { ty };
        self.op(operator.opcode(scalar), result, &operands)
    }

    /// The `*` of both languages: linear-algebraic if an operand is a matrix.
    pub fn multiply(&mut self, left: Id, right: Id) -> Id {
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        let scalar = self.component_type(left);
        let (op, ty) = match (self.opcode(left_type), self.opcode(right_type)) {
            _ if self.is_scalar(left_type) && !self.is_scalar(right_type) => return self.multiply(right, left),
            (Op::TypeVector | Op::TypeVectorIdEXT, Op::TypeFloat) => (Op::VectorTimesScalar, left_type),
            (
                Op::TypeMatrix | Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV,
                Op::TypeFloat | Op::TypeInt,
            ) => (Op::MatrixTimesScalar, left_type),
            (Op::TypeVector, Op::TypeMatrix) => {
                (Op::VectorTimesMatrix, self.vector(scalar, self.type_operands(right_type)[1]))
            }
            (Op::TypeMatrix, Op::TypeVector) => (Op::MatrixTimesVector, self.part_type(left_type, 0)),
            (Op::TypeMatrix, Op::TypeMatrix) => {
                let operands = [self.part_type(left_type, 0), self.type_operands(right_type)[1]];
                (Op::MatrixTimesMatrix, self.ty(Op::TypeMatrix, &operands))
            }
            _ => return self.binary(Operator::Multiply, left, right),
        };
        self.op(op, ty, &[left, right])
    }

    /// Unary minus of a scalar, a vector or a matrix.
    pub fn negate(&mut self, value: Id) -> Id {
        let ty = self.type_of(value);
        if self.opcode(ty) == Op::TypeMatrix {
            return self.by_column(ty, &[value], |builder, column| builder.negate(column[0]));
        }
        self.op(if self.component_type(value).is_float() { Op::FNegate } else { Op::SNegate }, ty, &[value])
    }

    /// Logical or bitwise complement.
    pub fn not(&mut self, value: Id) -> Id {
        let op = if self.component_type(value) == Scalar::Bool { Op::LogicalNot } else { Op::Not };
        self.op(op, self.type_of(value), &[value])
    }

    /// `OpSelect`. A scalar condition may choose between vectors in any version.
    pub fn select(&mut self, mut condition: Id, if_true: Id, if_false: Id) -> Id {
        let ty = self.type_of(if_true);
        if self.version < Version::V1_4 && self.opcode(ty) == Op::TypeVector {
            let conditions = self.with_scalar(ty, Scalar::Bool);
            condition = self.splat(conditions, condition);
        }
        self.op(Op::Select, ty, &[condition, if_true, if_false])
    }

    /// Converts each component to `to`, keeping its value where that fits and its low bits otherwise.
    pub fn convert(&mut self, value: Id, to: Scalar) -> Id {
        let (from, from_type) = (self.component_type(value), self.type_of(value));
        if from == to {
            return value;
        }
        if let Some(bits) = self.constant_bits(value) {
            return self.constant(to, shadewright_eval::convert(bits, from, to).0);
        }
        let ty = self.with_scalar(from_type, to);
        if self.opcode(ty) == Op::TypeMatrix {
            return self.by_column(ty, &[value], |builder, column| builder.convert(column[0], to));
        }
        let op = match (from, to) {
            // The encoded floats can only be converted, not compared.
            (_, Scalar::Bool) if from.is_float() && from.width() <= 16 && from != Scalar::F16 => {
                let wide = self.convert(value, Scalar::F32);
                return self.convert(wide, to);
            }
            (_, Scalar::Bool) => {
                let zero = self.filled(from_type, 0);
                return self.binary(Operator::NotEqual, value, zero);
            }
            (Scalar::Bool, _) => {
                let (one, zero) = (self.filled(ty, 1), self.filled(ty, 0));
                return self.select(value, one, zero);
            }
            _ if from.is_float() && to.is_float() => Op::FConvert,
            _ if from.is_float() => [Op::ConvertFToU, Op::ConvertFToS][usize::from(to.is_signed())],
            _ if to.is_float() => [Op::ConvertUToF, Op::ConvertSToF][usize::from(from.is_signed())],
            _ => return self.convert_integer(value, from, to, ty),
        };
        self.op(op, ty, &[value])
    }

    /// One part of a composite value.
    #[inline]
    pub fn extract(&mut self, composite: Id, index: u32) -> Id {
        self.extract_path(composite, &[index])
    }

    /// A scalar itself, or the parts of a composite.
    pub fn components(&mut self, value: Id) -> Words {
        let ty = self.type_of(value);
        if self.is_scalar(ty) {
            return Words::from_slice(&[value]);
        }
        (0..self.part_count(ty).unwrap_or(0)).map(|index| self.extract(value, index)).collect()
    }

    /// Two or more components of a vector.
    pub fn shuffle(&mut self, vector: Id, components: &[u8]) -> Id {
        let ty = self.vector(self.component_type(vector), components.len() as u32);
        if ty == self.type_of(vector) && (0..).zip(components).all(|(index, &component)| index == component) {
            return vector;
        }
        let indices = components.iter().map(|&component| u32::from(component));
        if self.constant_parts(vector).is_some() || self.opcode(self.type_of(vector)) != Op::TypeVector {
            let parts: Words = indices.map(|index| self.extract(vector, index)).collect();
            return self.composite(ty, &parts);
        }
        let operands: Words = [vector, vector].into_iter().chain(indices).collect();
        self.op(Op::VectorShuffle, ty, &operands)
    }

    /// Makes the matrix `ty` from `column` of the operands' columns. A scalar operand is passed as it is.
    pub fn by_column(&mut self, ty: Id, operands: &[Id], mut column: impl FnMut(&mut Self, &[Id]) -> Id) -> Id {
        let count = self.type_operands(ty)[1];
        let each = |index| {
            let part = |&it: &Id| if self.is_scalar(self.type_of(it)) { it } else { self.extract(it, index) };
            let parts: Words = operands.iter().map(part).collect();
            column(self, &parts)
        };
        let columns: Words = (0..count).map(each).collect();
        self.composite(ty, &columns)
    }

    pub(crate) fn extract_path(&mut self, mut value: Id, mut path: &[u32]) -> Id {
        while let Some(&part) = path.first().and_then(|&index| self.constant_parts(value)?.get(index as usize)) {
            (value, path) = (part, &path[1..]);
        }
        if path.is_empty() {
            return value;
        }
        let ty = path.iter().fold(self.type_of(value), |ty, &index| self.part_type(ty, index));
        if self.opcode(value) == Op::ConstantNull {
            return self.null(ty);
        }
        let operands: Words = [value].into_iter().chain(path.iter().copied()).collect();
        if self.is_any_constant(value) && self.opcode(value) == Op::SpecConstantOp {
            return self.spec_op(Op::CompositeExtract, ty, &operands);
        }
        self.op(Op::CompositeExtract, ty, &operands)
    }

    fn convert_integer(&mut self, mut value: Id, from: Scalar, to: Scalar, ty: Id) -> Id {
        if from.width() != to.width() {
            // A specialization constant can use `OpUConvert` only from SPIR-V 1.4 on.
            let lacks_unsigned = self.specializing && self.version < Version::V1_4;
            let is_signed = from.is_signed() || lacks_unsigned;
            let resized = if is_signed { ty } else { self.with_scalar(ty, to.with_sign(false)) };
            value = self.op(if is_signed { Op::SConvert } else { Op::UConvert }, resized, &[value]);
            if !from.is_signed() && lacks_unsigned && from.width() < to.width() {
                let mask = self.constant(to, from.mask());
                value = self.binary(Operator::And, value, mask);
            }
        }
        if self.type_of(value) == ty {
            value
        } else if self.specializing {
            // Nor can it use `OpBitcast`.
            let zero = self.filled(self.type_of(value), 0);
            self.op(Op::IAdd, ty, &[value, zero])
        } else {
            self.op(Op::Bitcast, ty, &[value])
        }
    }
}
