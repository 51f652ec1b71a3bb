//! Group and non-uniform instructions.

use shadewright_spirv::{GroupOperation, Op, Version};

use super::scope;
use super::signature::Rule::*;
use super::signature::{check_from, sig};
use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::type_set::*;

const VALUES: TypeSet = SCALAR.or_vector();
const PLAIN_VALUES: TypeSet = INTS.or(FLOAT).or(BOOL);
const BALLOT: TypeSet = U32.vector(4);

pub fn check(at: &Cursor) -> Result {
    let op = at.op();
    if families::is_scoped_non_uniform(op) {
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

fn cluster_size(at: &Cursor) -> Result {
    ensure!(at, at.expect_constant(6, UINT)?.is_none_or(u64::is_power_of_two), "ClusterSize must be a power of two");
    Ok(())
}

fn reduction(at: &Cursor) -> Result {
    let (op, operation) = (at.op(), GroupOperation(at.word(4)));
    let signature = match op {
        Op::GroupNonUniformBallotBitCount => {
            check_from(at, sig![UINT; OneOf(BALLOT)], 5)?;
            vulkan!(
                at,
                "OpGroupNonUniformBallotBitCount-04685",
                families::is_whole_group(operation),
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
        _ if families::reduces_integers(op) => sig![INTS; SameAsResult],
        _ => return Ok(()),
    };
    check_from(at, signature, 5)?;
    match at.len() > 6 {
        true if families::is_partitioned(operation) => at.expect(6, INT.vector(4)).map(drop),
        true => at.expect_constant(6, UINT).map(drop),
        false if families::is_scoped_non_uniform(op) && !families::is_whole_group(operation) => {
            fail!(at, "{operation} needs a last operand")
        }
        false => Ok(()),
    }
}
