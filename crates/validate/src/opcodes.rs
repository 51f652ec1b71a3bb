//! Families of opcodes and enumerants that rules of several topics ask about.

use shadewright_spirv::{Op, OperandKind, Row};

pub(crate) use crate::families::is_from_extension;

#[inline]
pub fn is_extended(op: Op) -> bool {
    matches!(op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
}

/// Whether a decoration or an execution mode has ids among its operands.
pub fn takes_ids(enumerant: Option<&Row>) -> bool {
    enumerant.is_some_and(|row| row.operands().iter().any(|it| it.kind.is_id()))
}

/// How the operands of an access chain are laid out.
#[derive(Clone, Copy)]
pub struct Chain {
    /// Word 3 is a Base Type.
    pub is_untyped: bool,
    /// An Element follows the Base.
    pub has_element: bool,
}

impl Chain {
    #[inline]
    pub fn of(op: Op) -> Option<Chain> {
        let (is_untyped, has_element) = match op {
            Op::AccessChain | Op::InBoundsAccessChain => (false, false),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (false, true),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (true, false),
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => (true, true),
            _ => return None,
        };
        Some(Chain { is_untyped, has_element })
    }

    /// The word that holds the Base.
    #[inline]
    pub fn base(self) -> usize {
        3 + usize::from(self.is_untyped)
    }

    /// The word that holds the first of the Indexes.
    #[inline]
    pub fn indexes(self) -> usize {
        self.base() + 1 + usize::from(self.has_element)
    }
}

/// Whether a logical pointer that `op` gives is a variable one.
#[inline]
pub fn makes_variable_pointers(op: Op) -> bool {
    matches!(
        op,
        Op::Select
            | Op::Phi
            | Op::FunctionCall
            | Op::PtrAccessChain
            | Op::UntypedPtrAccessChainKHR
            | Op::Load
            | Op::ConstantNull
    )
}

/// The index of the first word after the result type and the result.
#[inline]
pub fn first_use(row: &Row) -> usize {
    1 + usize::from(row.has_result_type()) + usize::from(row.has_result())
}

#[inline]
pub fn is_use(kind: OperandKind) -> bool {
    kind.is_id() && !matches!(kind, OperandKind::IdResultType | OperandKind::IdResult)
}
