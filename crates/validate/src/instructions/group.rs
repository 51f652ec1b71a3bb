//! Group and non-uniform instructions.

use shadewright_spirv::{GroupOperation, Op, Version};

use super::scope;
use super::signature::Rule::*;
use super::signature::{check_from, sig};
use crate::cursor::At;
use crate::fault::Result;
use crate::want::*;

const VALUES: Want = SCALAR.or_vector();
const PLAIN_VALUES: Want = INTS.or(FLOAT).or(BOOL);
const BALLOT: Want = U32.vector(4);

pub fn check(at: &At) -> Result {
    let op = at.op();
    if (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op) || op == Op::GroupNonUniformRotateKHR {
        scope::execution(at, at.word(3))?;
    }
    let signature = match op {
        Op::GroupNonUniformElect | Op::GroupNonUniformAll | Op::GroupNonUniformAny | Op::GroupAll | Op::GroupAny => {
            sig![BOOL; OneOf(BOOL)]
        }
        Op::GroupNonUniformAllEqual => sig![BOOL; OneOf(PLAIN_VALUES)],
        Op::GroupBroadcast => sig![VALUES; SameAsResult],
        Op::GroupNonUniformBroadcast
        | Op::GroupNonUniformBroadcastFirst
        | Op::GroupNonUniformShuffle
        | Op::GroupNonUniformShuffleXor
        | Op::GroupNonUniformShuffleUp
        | Op::GroupNonUniformShuffleDown
        | Op::GroupNonUniformQuadBroadcast
        | Op::GroupNonUniformQuadSwap
        | Op::GroupNonUniformRotateKHR => sig![PLAIN_VALUES; SameAsResult, OneOf(UINT)],
        Op::GroupNonUniformBallot => sig![BALLOT; OneOf(BOOL)],
        Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => {
            sig![BOOL; OneOf(BALLOT), OneOf(UINT)]
        }
        Op::GroupNonUniformBallotFindLSB | Op::GroupNonUniformBallotFindMSB => sig![UINT; OneOf(BALLOT)],
        _ => return reduction(at),
    };
    check_from(at, signature, 4)?;
    let needs_constant = op == Op::GroupNonUniformQuadSwap
        || at.version < Version::V1_5 && matches!(op, Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast);
    if needs_constant {
        at.expect_constant(5, UINT)?;
    }
    if op == Op::GroupNonUniformRotateKHR && at.len() > 6 {
        cluster_size(at)?;
    }
    Ok(())
}

fn cluster_size(at: &At) -> Result {
    ensure!(at, at.expect_constant(6, UINT)?.is_none_or(u64::is_power_of_two), "ClusterSize must be a power of two");
    Ok(())
}

fn reduction(at: &At) -> Result {
    let (op, operation) = (at.op(), GroupOperation(at.word(4)));
    let signature = match op {
        Op::GroupNonUniformBallotBitCount => {
            check_from(at, sig![UINT; OneOf(BALLOT)], 5)?;
            vulkan!(
                at,
                "OpGroupNonUniformBallotBitCount-04685",
                operation <= GroupOperation::ExclusiveScan,
                "the operation cannot be {operation}"
            );
            return Ok(());
        }
        Op::GroupNonUniformFAdd
        | Op::GroupNonUniformFMul
        | Op::GroupNonUniformFMin
        | Op::GroupNonUniformFMax
        | Op::GroupFAdd
        | Op::GroupFMin
        | Op::GroupFMax => sig![FLOATS; SameAsResult],
        Op::GroupNonUniformUMin | Op::GroupNonUniformUMax => sig![UINTS; SameAsResult],
        Op::GroupNonUniformLogicalAnd | Op::GroupNonUniformLogicalOr | Op::GroupNonUniformLogicalXor => {
            sig![BOOLS; SameAsResult]
        }
        _ if (Op::GroupNonUniformIAdd..=Op::GroupNonUniformBitwiseXor).contains(&op)
            || (Op::GroupIAdd..=Op::GroupSMax).contains(&op) =>
        {
            sig![INTS; SameAsResult]
        }
        _ => return Ok(()),
    };
    check_from(at, signature, 5)?;
    let is_partitioned = operation >= GroupOperation::PartitionedReduceEXT;
    match at.len() > 6 {
        true if is_partitioned => at.expect(6, INT.vector(4)).map(drop),
        true => at.expect_constant(6, UINT).map(drop),
        false if op > Op::GroupSMax && operation >= GroupOperation::ClusteredReduce => {
            fail!(at, "{operation} needs a last operand")
        }
        false => Ok(()),
    }
}
