//! Subgroup operations and derivatives, all made of two steps: a shuffle and a scan.
//!
//! Four consecutive invocations are a quad, with x in the lowest bit of their number and y in the next.

use shadewright_eval::{Kernel, Machine, Operation, Scalar, unflagged};
use shadewright_ir::{Id, TypeId};
use shadewright_spirv::{GlslStd450 as Glsl, GroupOperation, Op};

use super::Decoder;
use super::emit::number;
use crate::Result;
use crate::cpu::program::{Action, LOCAL_INDEX, Row, Rows, ZERO};

/// The operation that a reduction combines values with, and the value that changes nothing.
fn reduction(op: Op, scalar: Scalar) -> Option<(Operation, u64)> {
    Some(match op {
        Op::GroupNonUniformIAdd => (Op::IAdd.into(), 0),
        Op::GroupNonUniformFAdd => (Op::FAdd.into(), 0),
        Op::GroupNonUniformIMul => (Op::IMul.into(), 1),
        Op::GroupNonUniformFMul => (Op::FMul.into(), scalar.one()),
        Op::GroupNonUniformSMin => (Glsl::SMin.into(), scalar.mask() >> 1),
        Op::GroupNonUniformUMin => (Glsl::UMin.into(), scalar.mask()),
        Op::GroupNonUniformFMin => (Glsl::NMin.into(), unflagged(scalar.of_f64(f64::INFINITY))),
        Op::GroupNonUniformSMax => (Glsl::SMax.into(), scalar.sign_bit()),
        Op::GroupNonUniformUMax => (Glsl::UMax.into(), 0),
        Op::GroupNonUniformFMax => (Glsl::NMax.into(), unflagged(scalar.of_f64(f64::NEG_INFINITY))),
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => (Op::BitwiseAnd.into(), scalar.mask()),
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => (Op::BitwiseOr.into(), 0),
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => (Op::BitwiseXor.into(), 0),
        _ => return None,
    })
}

impl Decoder<'_> {
    pub(super) fn subgroup_lane(&mut self) -> Row {
        self.integer_with(Op::BitwiseAnd, LOCAL_INDEX, self.launch.subgroup_size - 1)
    }

    /// Four words with a bit for each invocation whose number compares so with `lane`.
    fn mask(&mut self, comparison: Op, lane: Row) -> Rows {
        let size = self.launch.subgroup_size;
        let below = |this: &mut Self, limit: Row, word: u32| {
            let limit = this.integer_with(Glsl::UMin, limit, size.min(32 * word + 32));
            let limit = this.integer_with(Glsl::UMax, limit, 32 * word);
            let (count, ones) = (this.integer_with(Op::ISub, limit, 32 * word), this.program.constant(!0));
            this.integer(Op::BitFieldUExtract, &[ones, ZERO, count])
        };
        let (next, end) = (self.integer_with(Op::IAdd, lane, 1), self.program.constant(size));
        let (from, to) = match comparison {
            Op::IEqual => (lane, next),
            Op::UGreaterThanEqual => (lane, end),
            Op::UGreaterThan => (next, end),
            Op::ULessThanEqual => (ZERO, next),
            _ => (ZERO, lane),
        };
        let word = |word: u32| {
            if 32 * word >= size {
                return ZERO;
            }
            let (from, to) = (below(self, from, word), below(self, to, word));
            self.integer(Op::BitwiseXor, &[from, to])
        };
        (0..4).map(word).collect()
    }

    pub(super) fn lane_mask(&mut self, comparison: Op) -> Rows {
        let lane = self.subgroup_lane();
        self.mask(comparison, lane)
    }

    fn shuffle(&mut self, value: &[Row], lane: Row) -> Rows {
        value.iter().map(|&row| self.compute(Action::Shuffle, &[row, lane], 1)[0]).collect()
    }

    fn scan(&mut self, op: Op, scalar: Scalar, operation: GroupOperation, cluster: u32, value: &[Row]) -> Result<Rows> {
        let (combine, identity) = reduction(op, scalar).ok_or_else(|| self.unsupported(op))?;
        let (identity, width) = (self.constant(scalar, identity), scalar.width().div_ceil(32));
        let kernel = Kernel { operation: combine, from: scalar, to: scalar };
        let action = Action::Scan { kernel, operation, cluster, arithmetic: self.arithmetic_for(kernel) };
        Ok(value
            .chunks(width as usize)
            .flat_map(|part| self.compute(action.clone(), [number(part), identity].as_flattened(), width))
            .collect())
    }

    fn reduce(&mut self, op: Op, scalar: Scalar, value: &[Row]) -> Result<Rows> {
        self.scan(op, scalar, GroupOperation::Reduce, self.launch.subgroup_size, value)
    }

    fn first_lane(&mut self) -> Result<Row> {
        let lane = self.subgroup_lane();
        Ok(self.reduce(Op::GroupNonUniformUMin, Scalar::U32, &[lane])?[0])
    }

    pub(super) fn subgroup(&mut self, id: Id) -> Result<Rows> {
        self.program.uses_subgroups = true;
        let (module, op, size) = (self.module, self.module[id].op, self.launch.subgroup_size);
        // The instructions of the older extensions have no scope.
        let first = usize::from(module.group_instruction(id).scope.is_some());
        let ty = module[module.argument(id, first * usize::from(module[id].is_id(first)))].ty;
        match op {
            _ if op.class() == shadewright_spirv::Class::Derivative => {
                self.operand(0).and_then(|value| self.derivative(op, ty, &value))
            }
            Op::GroupNonUniformElect => {
                let lanes = [self.subgroup_lane(), self.first_lane()?];
                Ok(Rows::from_elem(self.integer(Op::IEqual, &lanes), 1))
            }
            Op::GroupNonUniformAll
            | Op::SubgroupAllKHR
            | Op::GroupNonUniformAny
            | Op::SubgroupAnyKHR
            | Op::GroupNonUniformQuadAllKHR
            | Op::GroupNonUniformQuadAnyKHR => {
                let combine =
                    if matches!(op, Op::GroupNonUniformAll | Op::SubgroupAllKHR | Op::GroupNonUniformQuadAllKHR) {
                        Op::GroupNonUniformLogicalAnd
                    } else {
                        Op::GroupNonUniformLogicalOr
                    };
                let is_for_quad = matches!(op, Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR);
                let (value, cluster) = (self.operand(first)?, if is_for_quad { 4 } else { size });
                self.scan(combine, Scalar::Bool, GroupOperation::Reduce, cluster, &value)
            }
            Op::GroupNonUniformAllEqual | Op::SubgroupAllEqualKHR => {
                self.operand(first).and_then(|value| self.all_equal(ty, &value))
            }
            Op::GroupNonUniformBallot | Op::SubgroupBallotKHR => {
                self.operand(first).and_then(|vote| self.ballot(vote[0]))
            }
            Op::GroupNonUniformInverseBallot
            | Op::GroupNonUniformBallotBitExtract
            | Op::GroupNonUniformBallotBitCount
            | Op::GroupNonUniformBallotFindLSB
            | Op::GroupNonUniformBallotFindMSB => Ok(Rows::from_elem(self.ballot_query(id)?, 1)),
            _ if reduction(op, Scalar::F32).is_some() => {
                let (operation, value) = (GroupOperation(module.literal(id, 1)), self.operand(2)?);
                let cluster = match operation {
                    GroupOperation::ClusteredReduce => {
                        module.index(module.argument(id, 3)).unwrap_or(size).clamp(1, size)
                    }
                    GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan => size,
                    _ => return Err(self.unsupported(operation)),
                };
                self.scan(op, self.numbers(module[id].ty, &value)?.shape.scalar, operation, cluster, &value)
            }
            _ => {
                let lane = self.source_lane(id, first + 1)?;
                self.operand(first).map(|value| self.shuffle(&value, lane))
            }
        }
    }

    fn all_equal(&mut self, ty: TypeId, value: &[Row]) -> Result<Rows> {
        let lane = self.first_lane()?;
        let (other, shape) = (self.shuffle(value, lane), self.numbers(ty, value)?.shape);
        let (mine, theirs) = (self.numbers(ty, value)?, self.numbers(ty, &other)?);
        let kernel = Kernel {
            operation: if shape.scalar.is_float() { Op::FOrdEqual } else { Op::IEqual }.into(),
            from: shape.scalar,
            to: Scalar::Bool,
        };
        let equal: Rows = (0..shape.count())
            .map(|index| self.apply(kernel, &[mine[index], theirs[index]]).unwrap_or_default()[0])
            .collect();
        let all = equal.into_iter().reduce(|all, next| self.integer(Op::LogicalAnd, &[all, next])).unwrap_or(ZERO);
        self.reduce(Op::GroupNonUniformLogicalAnd, Scalar::Bool, &[all])
    }

    fn ballot(&mut self, vote: Row) -> Result<Rows> {
        let (size, bits) = (self.launch.subgroup_size, self.lane_mask(Op::IEqual));
        let cast: Rows = bits
            .iter()
            .take(size.div_ceil(32) as usize)
            .map(|&bit| self.integer(Op::Select, &[vote, bit, ZERO]))
            .collect();
        Ok(self
            .reduce(Op::GroupNonUniformBitwiseOr, Scalar::U32, &cast)?
            .into_iter()
            .chain([ZERO; 4])
            .take(4)
            .collect())
    }

    /// The invocation that a broadcast, shuffle or rotation reads from. The operand at `position` says which.
    fn source_lane(&mut self, id: Id, position: usize) -> Result<Row> {
        let (op, lane) = (self.module[id].op, self.subgroup_lane());
        let combine = match op {
            Op::GroupNonUniformBroadcastFirst | Op::SubgroupFirstInvocationKHR => return self.first_lane(),
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle | Op::SubgroupReadInvocationKHR => {
                return Ok(self.operand(position)?[0]);
            }
            Op::GroupNonUniformShuffleXor | Op::GroupNonUniformQuadSwap => Op::BitwiseXor,
            Op::GroupNonUniformShuffleUp => Op::ISub,
            Op::GroupNonUniformShuffleDown | Op::GroupNonUniformRotateKHR | Op::GroupNonUniformQuadBroadcast => {
                Op::IAdd
            }
            _ => return Err(self.unsupported(op)),
        };
        let given = self.operand(position)?[0];
        let (moved, cluster) = match op {
            Op::GroupNonUniformQuadSwap => {
                let flip = self.integer_with(Op::IAdd, given, 1);
                return Ok(self.integer(combine, &[lane, flip]));
            }
            Op::GroupNonUniformQuadBroadcast => (given, 4),
            Op::GroupNonUniformRotateKHR => (
                self.integer(combine, &[lane, given]),
                self.module.index(self.module.argument(id, 3)).unwrap_or(self.launch.subgroup_size).max(1),
            ),
            _ => return Ok(self.integer(combine, &[lane, given])),
        };
        let parts = [
            self.integer_with(Op::BitwiseAnd, lane, !(cluster - 1)),
            self.integer_with(Op::BitwiseAnd, moved, cluster - 1),
        ];
        Ok(self.integer(Op::BitwiseOr, &parts))
    }

    /// The instructions that look at the bits of a ballot.
    fn ballot_query(&mut self, id: Id) -> Result<Row> {
        let (op, lane, end) =
            (self.module[id].op, self.subgroup_lane(), self.program.constant(self.launch.subgroup_size));
        let (ballot, comparison, lane) = match (op, GroupOperation(self.module.literal(id, 1))) {
            (Op::GroupNonUniformInverseBallot, _) => (1, Op::IEqual, lane),
            (Op::GroupNonUniformBallotBitExtract, _) => (1, Op::IEqual, self.operand(2)?[0]),
            (Op::GroupNonUniformBallotBitCount, GroupOperation::InclusiveScan) => (2, Op::ULessThanEqual, lane),
            (Op::GroupNonUniformBallotBitCount, GroupOperation::ExclusiveScan) => (2, Op::ULessThan, lane),
            (Op::GroupNonUniformBallotBitCount, _) => (2, Op::ULessThan, end),
            _ => (1, Op::ULessThan, end),
        };
        let (ballot, mask) = (self.operand(ballot)?, self.mask(comparison, lane));
        let (measure, combine): (Operation, Operation) = match op {
            Op::GroupNonUniformBallotFindLSB => (Glsl::FindILsb.into(), Glsl::UMin.into()),
            Op::GroupNonUniformBallotFindMSB => (Glsl::FindUMsb.into(), Glsl::SMax.into()),
            _ => (Op::BitCount.into(), Op::IAdd.into()),
        };
        let measured: Rows = (0..self.launch.subgroup_size.div_ceil(32))
            .map(|word| {
                let bits = self.integer(Op::BitwiseAnd, &[ballot[word as usize], mask[word as usize]]);
                let measured = self.integer(measure, &[bits]);
                // Finding no bit gives all ones, which this leaves as it is.
                if combine == Op::IAdd.into() {
                    measured
                } else {
                    self.integer_with(Op::BitwiseOr, measured, 32 * word)
                }
            })
            .collect();
        Ok(measured.into_iter().reduce(|all, next| self.integer(combine, &[all, next])).unwrap_or(ZERO))
    }

    /// The values at the far and the near side of the quad, along an axis. A coarse derivative takes the first row or
    /// column for all.
    pub(super) fn across_quad(&mut self, value: &[Row], axis: u32, is_fine: bool) -> [Rows; 2] {
        self.program.uses_subgroups = true;
        let lane = self.subgroup_lane();
        let near = self.integer_with(Op::BitwiseAnd, lane, if is_fine { !(1 << axis) } else { !3 });
        [self.integer_with(Op::BitwiseOr, near, 1 << axis), near].map(|lane| self.shuffle(value, lane))
    }

    fn derivative(&mut self, op: Op, ty: TypeId, value: &[Row]) -> Result<Rows> {
        let is_fine = !matches!(op, Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse);
        let along = |this: &mut Self, axis| {
            let sides = this.across_quad(value, axis, is_fine).map(|side| (ty, side));
            this.evaluate(Op::FSub.into(), ty, &sides)
        };
        match op {
            Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => along(self, 0),
            Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => along(self, 1),
            _ => {
                let [x, y] = [0, 1].map(|axis| {
                    along(self, axis).and_then(|slope| self.evaluate(Glsl::FAbs.into(), ty, &[(ty, slope)]))
                });
                self.evaluate(Op::FAdd.into(), ty, &[(ty, x?), (ty, y?)])
            }
        }
    }
}
