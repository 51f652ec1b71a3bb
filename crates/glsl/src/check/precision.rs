//! Which operations may be done at `mediump` or `lowp` (ESSL 3.20, 4.7.3).
//!
//! An operation has the highest precision among its operands. One whose operands have none, such as `1 << n`, takes
//! that of what consumes it. Only relaxed precisions change the module, so only those are handed down.

use shadewright_builder::Operator;
use shadewright_eval::Scalar;

use super::Checker;
use crate::program::{Binary, NodeId, NodeKind, Program};
use crate::qualifiers::Precision;
use crate::tables::Special;
use crate::types::Type;

impl Checker<'_, '_> {
    /// Corrects a new node, which has been given the highest precision of all its operands.
    #[inline(never)]
    pub(super) fn settle_precision(&mut self, id: NodeId) {
        let operands = precision_operands(self.program, id);
        let precision = operands.iter().map(|&it| self.program.nodes[it].precision).max().unwrap_or_default();
        self.program.nodes[id].precision = if has_precision(self.ty(id)) { precision } else { Precision::None };
        operands.into_iter().for_each(|operand| self.consume_at(operand, precision));
    }

    /// Notes that a value is used at some precision.
    #[inline]
    pub(super) fn consume_at(&mut self, value: NodeId, precision: Precision) {
        if precision.is_relaxed() {
            self.hand_down(value, precision);
        }
    }

    fn hand_down(&mut self, value: NodeId, precision: Precision) {
        let mut open = smallvec::SmallVec::<[NodeId; 8]>::from_slice(&[value]);
        while let Some(id) = open.pop() {
            let node = &mut self.program.nodes[id];
            let is_operation = matches!(
                node.kind,
                NodeKind::Binary(..)
                    | NodeKind::Negate(_)
                    | NodeKind::Not(_)
                    | NodeKind::Convert(_)
                    | NodeKind::Construct(_)
                    | NodeKind::Conditional(..)
            );
            let is_handle = matches!(node.ty, Type::Image(_));
            if is_operation
                && !is_handle
                && node.precision == Precision::None
                && node.value.is_none()
                && has_precision(node.ty)
            {
                node.precision = precision;
                open.extend(precision_operands(self.program, id));
            }
        }
    }
}

fn has_precision(ty: Type) -> bool {
    !matches!(ty, Type::Numeric(shape) if !matches!(shape.scalar, Scalar::F32 | Scalar::I32 | Scalar::U32))
}

/// The operands that decide an operation's precision. Counts, bit offsets, indices and conditions do not.
pub fn precision_operands(program: &Program, id: NodeId) -> smallvec::SmallVec<[NodeId; 4]> {
    let kind = program.nodes[id].kind;
    let mut operands = program.operands(kind);
    match kind {
        NodeKind::Binary(Binary::Each(Operator::ShiftLeft | Operator::ShiftRight), ..) | NodeKind::Index(..) => {
            operands.truncate(1)
        }
        NodeKind::Conditional(..) => _ = operands.remove(0),
        // The bit field functions end with an offset and a count.
        NodeKind::BuiltIn(overload, _) if overload.row().special == Special::Widened && operands.len() > 2 => {
            operands.truncate(operands.len() - 2)
        }
        _ => {}
    }
    operands
}
