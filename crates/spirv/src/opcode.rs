//! Facts about opcodes that every consumer needs.

use crate::generated::families;
use crate::{Class, Op, Row};

impl Op {
    /// The first word of an instruction of `word_count` words, itself included.
    #[inline]
    pub const fn word(self, word_count: usize) -> u32 {
        (word_count as u32) << 16 | self.0 as u32
    }

    /// The grammar's row for a name or an alias, such as `OpLoad`.
    #[inline]
    pub fn row_named(name: &[u8]) -> Option<&'static Row> {
        crate::grammar::row_by_name(crate::generated::tables::OP_TABLE, name)
    }

    /// Whether invocations may be in other subgroups afterwards: Vulkan's "invocation repack instructions".
    pub fn repacks(self) -> bool {
        families::repacks(self)
    }

    /// Whether the instruction defines an id.
    #[inline]
    pub fn has_result(self) -> bool {
        self.row().is_some_and(Row::has_result)
    }

    /// Whether the id that it defines has a type, which is then its first operand.
    #[inline]
    pub fn has_result_type(self) -> bool {
        self.row().is_some_and(Row::has_result_type)
    }

    /// The section of the specification that lists it.
    #[inline]
    pub fn class(self) -> Class {
        self.row().map_or(Class::Other, Row::class)
    }

    /// Whether the result is a type.
    #[inline]
    pub fn is_type(self) -> bool {
        self.class() == Class::TypeDeclaration && self.has_result()
    }

    /// Whether the result is a constant or a specialization constant.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.class() == Class::ConstantCreation && self.has_result()
    }

    /// Whether the result is a specialization constant.
    pub fn is_spec_constant(self) -> bool {
        families::is_spec_constant(self)
    }

    /// Whether `OpSpecConstantOp` can hold this opcode, under any capability.
    pub fn is_spec_constant_operation(self) -> bool {
        families::is_spec_constant_operation(self)
    }

    /// For an access chain of any kind, how many operands after the result come before those that index a composite.
    #[inline]
    pub fn first_chain_index(self) -> Option<usize> {
        match self {
            Op::AccessChain | Op::InBoundsAccessChain => Some(1),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => Some(2),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => Some(2),
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => Some(3),
            _ => None,
        }
    }

    /// Whether the instruction ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Branch
                | Op::BranchConditional
                | Op::Switch
                | Op::Return
                | Op::ReturnValue
                | Op::Kill
                | Op::Unreachable
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
                | Op::AbortKHR
        )
    }
}
