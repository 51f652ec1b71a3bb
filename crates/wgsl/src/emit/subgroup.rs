//! Subgroup and quad functions (sections 17.12 and 17.13).

use shadewright_builder::Words;
use shadewright_spirv::{Capability, GroupOperation, Scope};

use super::*;
use crate::builtins::Builtin;

impl Emitter<'_> {
    #[inline(never)]
    pub(super) fn subgroup(
        &mut self,
        builtin: Builtin,
        op: Op,
        scan: Option<GroupOperation>,
        arguments: &[ExprId],
        result: Type,
    ) -> Id {
        let mut values = self.values(arguments);
        if let Some(lane) = values.get_mut(1) {
            *lane = self.unsigned(*lane);
        }
        let mut operands = Words::from_slice(&[self.b.scope(Scope::Subgroup)]);
        operands.extend(scan.map(|scan| scan.0).into_iter().chain(values.iter().copied()));
        let swaps = [Builtin::QuadSwapX, Builtin::QuadSwapY, Builtin::QuadSwapDiagonal];
        operands.extend(swaps.iter().position(|&swap| swap == builtin).map(|direction| self.b.uint(direction as u32)));
        if scan.is_some() {
            self.b.require(Capability::GroupNonUniformArithmetic);
        }
        let value = self.op(op, result, &operands);
        match values[..] {
            [own, lane] if self.options.robustness && builtin != Builtin::QuadBroadcast => {
                // Any value would do. As in Chrome, a plain shuffle still gives one of the subgroup's.
                let fallback = if builtin == Builtin::SubgroupShuffle { own } else { self.filled(result, 0) };
                let is_active = self.is_active(builtin, lane);
                self.b.select(is_active, value, fallback)
            }
            _ => value,
        }
    }

    /// Whether the invocation that a shuffle reads from takes part. If not, its register holds what another left there.
    fn is_active(&mut self, builtin: Builtin, lane: Id) -> Id {
        let (scope, yes, mask) = (self.b.scope(Scope::Subgroup), self.b.bool(true), Type::U32.vector(4));
        let everyone = self.filled(mask, u32::MAX.into());
        let count = |emitter: &mut Self, which: GroupOperation| {
            emitter.op(Op::GroupNonUniformBallotBitCount, Type::U32, &[scope, which.0, everyone])
        };
        let relative = match builtin {
            Builtin::SubgroupShuffleDown => Some(Op::IAdd),
            Builtin::SubgroupShuffleUp => Some(Op::ISub),
            Builtin::SubgroupShuffleXor => Some(Op::BitwiseXor),
            _ => None,
        };
        let source = relative.map_or(lane, |op| {
            let own = count(self, GroupOperation::ExclusiveScan);
            self.op(op, Type::U32, &[own, lane])
        });
        let (size, active) =
            (count(self, GroupOperation::Reduce), self.op(Op::GroupNonUniformBallot, mask, &[scope, yes]));
        let exists = self.op(Op::ULessThan, Type::BOOL, &[source, size]);
        let takes_part = self.op(Op::GroupNonUniformBallotBitExtract, Type::BOOL, &[scope, active, source]);
        self.op(Op::LogicalAnd, Type::BOOL, &[exists, takes_part])
    }
}
