//! Operations of a subgroup, which Direct3D calls a wave.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::Form::{Call, Template};
use shadewright_lift::Row;
use shadewright_spirv::GroupOperation as Way;
use shadewright_spirv::Op;

#[rustfmt::skip]
pub fn row(module: &Module, id: Id) -> Option<Row> {
    let group = module.group_instruction(id);
    // The bitwise reductions take only unsigned integers.
    let bitwise = |call, cast| match module.shape(module[id].ty)?.scalar {
        Scalar::I32 => Some(Template(cast).giving(Scalar::U32)),
        scalar => (!scalar.is_signed()).then_some(Call(call).row()),
    };
    Some(match (module[id].op, group.operation) {
        (Op::GroupNonUniformElect, _) => Call("WaveIsFirstLane"),
        (Op::GroupNonUniformAll | Op::SubgroupAllKHR, _) | (Op::GroupNonUniformLogicalAnd, Some(Way::Reduce)) => Call("WaveActiveAllTrue"),
        (Op::GroupNonUniformAny | Op::SubgroupAnyKHR, _) | (Op::GroupNonUniformLogicalOr, Some(Way::Reduce)) => Call("WaveActiveAnyTrue"),
        (Op::GroupNonUniformLogicalXor, Some(Way::Reduce)) => Template("bool(WaveActiveCountBits({0}) & 1u)"),
        (Op::GroupNonUniformAllEqual | Op::SubgroupAllEqualKHR, _) => Template("all(WaveActiveAllEqual({0}))"),
        (Op::GroupNonUniformBallot | Op::SubgroupBallotKHR, _) => Call("WaveActiveBallot"),
        (Op::GroupNonUniformBroadcastFirst | Op::SubgroupFirstInvocationKHR, _) => Call("WaveReadLaneFirst"),
        (Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle | Op::SubgroupReadInvocationKHR, _) => Template("WaveReadLaneAt({0}, {1u})"),
        (Op::GroupNonUniformShuffleXor, _) => Template("WaveReadLaneAt({0}, WaveGetLaneIndex() ^ {1.})"),
        (Op::GroupNonUniformShuffleUp, _) => Template("WaveReadLaneAt({0}, WaveGetLaneIndex() - {1.})"),
        (Op::GroupNonUniformShuffleDown, _) => Template("WaveReadLaneAt({0}, WaveGetLaneIndex() + {1.})"),
        (Op::GroupNonUniformRotateKHR, _) if group.arguments.len() == 2 => {
            Template("WaveReadLaneAt({0}, (WaveGetLaneIndex() + {1.}) % WaveGetLaneCount())")
        }
        (Op::GroupNonUniformQuadAllKHR, _) => Call("QuadAll"),
        (Op::GroupNonUniformQuadAnyKHR, _) => Call("QuadAny"),
        (Op::GroupNonUniformQuadBroadcast, _) => Template("QuadReadLaneAt({0}, {1u})"),
        (Op::GroupNonUniformQuadSwap, _) => {
            let ways = ["QuadReadAcrossX({0})", "QuadReadAcrossY({0})", "QuadReadAcrossDiagonal({0})"];
            Template(ways.get(module.index(group.arguments[1])? as usize)?)
        }
        (Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd, Some(Way::Reduce)) => Call("WaveActiveSum"),
        (Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd, Some(Way::ExclusiveScan)) => Call("WavePrefixSum"),
        (Op::GroupNonUniformIMul | Op::GroupNonUniformFMul, Some(Way::Reduce)) => Call("WaveActiveProduct"),
        (Op::GroupNonUniformIMul | Op::GroupNonUniformFMul, Some(Way::ExclusiveScan)) => Call("WavePrefixProduct"),
        (Op::GroupNonUniformSMin | Op::GroupNonUniformUMin | Op::GroupNonUniformFMin, Some(Way::Reduce)) => Call("WaveActiveMin"),
        (Op::GroupNonUniformSMax | Op::GroupNonUniformUMax | Op::GroupNonUniformFMax, Some(Way::Reduce)) => Call("WaveActiveMax"),
        (Op::GroupNonUniformBitwiseAnd, Some(Way::Reduce)) => return bitwise("WaveActiveBitAnd", "WaveActiveBitAnd({0u})"),
        (Op::GroupNonUniformBitwiseOr, Some(Way::Reduce)) => return bitwise("WaveActiveBitOr", "WaveActiveBitOr({0u})"),
        (Op::GroupNonUniformBitwiseXor, Some(Way::Reduce)) => return bitwise("WaveActiveBitXor", "WaveActiveBitXor({0u})"),
        _ => return None,
    }.row())
}
