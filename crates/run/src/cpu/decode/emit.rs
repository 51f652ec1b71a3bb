//! Adding steps to the program. Kernels on constants are computed at once.

use std::ops::Range;

use shadewright_eval::{Kernel, Machine, Operation, Scalar};
use shadewright_spirv::Op;

use super::Decoder;
use crate::cpu::program::{Action, Arithmetic, Row, RowKind, Rows, ZERO};

/// The low and the high word of a scalar. The high one is `ZERO` unless it has 64 bits.
pub type Number = [Row; 2];

impl Machine for Decoder<'_> {
    type Number = Number;

    fn constant(&mut self, _: Scalar, bits: u64) -> Number {
        [bits as u32, (bits >> 32) as u32].map(|word| self.program.constant(word))
    }

    fn apply(&mut self, kernel: Kernel, operands: &[Number]) -> Option<Number> {
        let known = |&[low, high]: &Number| {
            Some(u64::from(self.program.constant_in(low)?) | u64::from(self.program.constant_in(high)?) << 32)
        };
        let arithmetic = self.arithmetic_for(kernel);
        let bits =
            arithmetic.apply(kernel, std::array::from_fn(|index| operands.get(index).and_then(known).unwrap_or(1)))?;
        if operands.iter().all(|operand| known(operand).is_some()) {
            return Some(self.constant(kernel.to, bits));
        }
        let rows = if arithmetic != Arithmetic::default() {
            self.compute(
                Action::Controlled(kernel, arithmetic),
                operands.as_flattened(),
                kernel.to.width().div_ceil(32),
            )
        } else if kernel.is_narrow() && operands.iter().all(|operand| operand[1] == ZERO) {
            self.compute(Action::Narrow(kernel), &operands.iter().map(|operand| operand[0]).collect::<Rows>(), 1)
        } else {
            self.compute(Action::Wide(kernel), operands.as_flattened(), kernel.to.width().div_ceil(32))
        };
        Some(number(&rows))
    }
}

/// The scalar in one row or two.
pub fn number(rows: &[Row]) -> Number {
    [0, 1].map(|index| rows.get(index).copied().unwrap_or(ZERO))
}

impl Decoder<'_> {
    /// Adds a step with `count` new outputs, and gives them.
    pub(super) fn compute(&mut self, action: Action, inputs: &[Row], count: u32) -> Rows {
        let outputs: Rows = self.program.add_rows(RowKind::Temporary, count).collect();
        self.program.push(action, &outputs, inputs, self.origin);
        outputs
    }

    pub(super) fn effect(&mut self, action: Action, inputs: &[Row]) {
        self.program.push(action, &[], inputs, self.origin);
    }

    fn kernel(&mut self, operation: Operation, scalar: Scalar, operands: &[Row]) -> Row {
        let operands: smallvec::SmallVec<[Number; 3]> = operands.iter().map(|&row| [row, ZERO]).collect();
        self.apply(Kernel { operation, from: scalar, to: scalar }, &operands)
            .expect("the decoder names only kernels that exist")[0]
    }

    /// An operation on 32-bit integers or Booleans.
    pub(super) fn integer(&mut self, operation: impl Into<Operation>, operands: &[Row]) -> Row {
        self.kernel(operation.into(), Scalar::U32, operands)
    }

    pub(super) fn integer_with(&mut self, operation: impl Into<Operation>, row: Row, constant: u32) -> Row {
        let constant = self.program.constant(constant);
        self.integer(operation, &[row, constant])
    }

    pub(super) fn float(&mut self, operation: impl Into<Operation>, operands: &[Row]) -> Row {
        self.kernel(operation.into(), Scalar::F32, operands)
    }

    /// Whether two values have the same bits.
    pub(super) fn same_bits(&mut self, left: &[Row], right: &[Row]) -> Row {
        let equal: Rows =
            left.iter().zip(right).map(|(&left, &right)| self.integer(Op::IEqual, &[left, right])).collect();
        equal.into_iter().reduce(|all, equal| self.integer(Op::LogicalAnd, &[all, equal])).unwrap_or(ZERO)
    }

    /// The present value of variable rows.
    pub(super) fn copy(&mut self, variable: Range<Row>) -> Rows {
        variable.map(|row| self.compute(Action::Copy, &[row], 1)[0]).collect()
    }

    pub(super) fn assign(&mut self, variable: Range<Row>, value: &[Row]) {
        variable.zip(value).for_each(|(row, &value)| self.program.push(Action::Assign, &[row], &[value], self.origin));
    }
}
