//! Subgroup operations, which are Metal's functions on SIMD-groups and quad-groups. A group has at most 64 lanes, so a
//! ballot is computed as a `ulong`.

use shadewright_eval::{Scalar, Value};
use shadewright_ir::{Id, Module, TypeId};
use shadewright_lift::Form::Template;
use shadewright_lift::{Precedence, signedness};
use shadewright_spirv::{BuiltIn, ExecutionModel, GroupOperation as Way, Op};

use super::Helpers;
use crate::language::Printer;
use crate::versions::{self, need};

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    match printer.module.entry_points[0].model {
        ExecutionModel::Fragment => need(printer, versions::FRAGMENT_SIMD_GROUPS),
        ExecutionModel::Vertex => need(printer, versions::SIMD_REDUCTIONS),
        _ => {}
    }
    vote(printer, id, context) || ballot(printer, id, context) || exchange(printer, id, context).is_some()
}

#[rustfmt::skip]
fn vote(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let template = match printer.module[id].op {
        Op::GroupNonUniformElect => "simd_is_first()",
        Op::GroupNonUniformAll | Op::SubgroupAllKHR => "simd_all({0})",
        Op::GroupNonUniformAny | Op::SubgroupAnyKHR => "simd_any({0})",
        Op::GroupNonUniformQuadAllKHR => "quad_all({0})",
        Op::GroupNonUniformQuadAnyKHR => "quad_any({0})",
        Op::GroupNonUniformBallot | Op::SubgroupBallotKHR => {
            need(printer, versions::LONG);
            "uint4(as_type<uint2>(ulong(simd_vote::vote_t(simd_ballot({0})))), 0u, 0u)"
        }
        Op::GroupNonUniformAllEqual | Op::SubgroupAllEqualKHR => {
            all_equal(printer, id);
            ""
        }
        _ => return false,
    };
    need(printer, versions::SIMD_REDUCTIONS);
    printer.by_row(id, Template(template).row(), context);
    true
}

fn all_equal(printer: &mut Printer, id: Id) {
    let after = "(T value) {\n    return simd_all(all(value == simd_broadcast_first(value)));\n}";
    let name = Helpers::define(printer, "simd_all_equal", TypeId::NONE, "template <typename T>\nstatic bool ", after);
    write!(printer, "{name}(");
    let value = printer.operands(id)[0];
    let scalar = lane_scalar(printer, id, value);
    printer.converted(value, scalar, Precedence::Argument);
    printer.push(")");
}

/// The operations on the result of a ballot.
fn ballot(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, group) = (printer.module, printer.module.group_instruction(id));
    let built_in = |which| printer.language.facts.code.built_ins.get(&which).map(|&it| printer.names.get(it));
    let [lane, size] =
        [BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupSize].map(|it| built_in(it).unwrap_or_default());
    let (before, after) = match (module[id].op, group.operation) {
        (Op::GroupNonUniformInverseBallot, _) => ("bool((", format!(" >> {lane}) & 1ul)")),
        (Op::GroupNonUniformBallotBitExtract, _) => {
            let index = printer.capture(|printer| printer.value(group.arguments[1], Precedence::Prefix));
            ("bool((", format!(" >> {index}) & 1ul)"))
        }
        (Op::GroupNonUniformBallotFindLSB, _) => ("uint(ctz(", "))".into()),
        (Op::GroupNonUniformBallotFindMSB, _) => ("uint(63ul - clz(", format!(" & (~0ul >> (64 - {size}))))")),
        (Op::GroupNonUniformBallotBitCount, Some(Way::Reduce)) => ("uint(popcount(", format!(" << (64 - {size})))")),
        (Op::GroupNonUniformBallotBitCount, Some(Way::InclusiveScan)) => {
            ("uint(popcount(", format!(" << (63 - {lane})))"))
        }
        (Op::GroupNonUniformBallotBitCount, _) => ("uint(popcount(", format!(" & ~(~0ul << {lane})))")),
        _ => return false,
    };
    need(printer, versions::LONG);
    printer.giving(id, if before.starts_with("bool") { Scalar::Bool } else { Scalar::U32 }, context, |printer, _| {
        write!(printer, "{before}as_type<ulong>(");
        printer.swizzle(group.arguments[0], 0..2, Precedence::Argument);
        write!(printer, "){after}");
    });
    true
}

/// What the components of `value` go between lanes as. Booleans cannot.
fn lane_scalar(printer: &mut Printer, id: Id, value: Id) -> Scalar {
    let module = printer.module;
    match module.shape(module[value].ty).map_or(Scalar::U32, |shape| shape.scalar) {
        Scalar::Bool => Scalar::U16,
        scalar if scalar.width() == 64 => {
            printer.refuse(format_args!("{} on 64 bits", module[id].op));
            scalar
        }
        scalar => signedness(module, id).map_or(scalar, |is_signed| scalar.with_sign(is_signed)),
    }
}

/// What a reduction is called.
fn reduction(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd => "sum",
        Op::GroupNonUniformIMul | Op::GroupNonUniformFMul => "product",
        Op::GroupNonUniformSMin | Op::GroupNonUniformUMin | Op::GroupNonUniformFMin => "min",
        Op::GroupNonUniformSMax | Op::GroupNonUniformUMax | Op::GroupNonUniformFMax => "max",
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => "and",
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => "or",
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => "xor",
        _ => return None,
    })
}

/// The operations that give a lane the value of another, or one that is computed from all.
fn exchange(printer: &mut Printer, id: Id, context: Precedence) -> Option<()> {
    use versions::{QUAD_GROUPS, QUAD_REDUCTIONS, SIMD_GROUPS, SIMD_REDUCTIONS};
    let (module, group) = (printer.module, printer.module.group_instruction(id));
    let (&value, second) = (group.arguments.first()?, group.arguments.get(1).copied());
    let (function, stem, feature) = match module[id].op {
        Op::GroupNonUniformBroadcastFirst | Op::SubgroupFirstInvocationKHR => {
            ("simd_broadcast_first", "", SIMD_REDUCTIONS)
        }
        Op::GroupNonUniformBroadcast | Op::SubgroupReadInvocationKHR => ("simd_broadcast", "", SIMD_GROUPS),
        Op::GroupNonUniformShuffle => ("simd_shuffle", "", SIMD_GROUPS),
        Op::GroupNonUniformShuffleXor => ("simd_shuffle_xor", "", SIMD_GROUPS),
        Op::GroupNonUniformShuffleUp => ("simd_shuffle_up", "", SIMD_GROUPS),
        Op::GroupNonUniformShuffleDown => ("simd_shuffle_down", "", SIMD_GROUPS),
        Op::GroupNonUniformRotateKHR if group.arguments.len() == 2 => ("simd_shuffle_rotate_down", "", SIMD_REDUCTIONS),
        Op::GroupNonUniformQuadBroadcast => ("quad_broadcast", "", QUAD_GROUPS),
        Op::GroupNonUniformQuadSwap => ("quad_shuffle_xor", "", QUAD_GROUPS),
        op => match (reduction(op)?, group.operation?, second.and_then(|size| module.index(size))) {
            (stem, Way::Reduce, _) => ("simd_", stem, SIMD_REDUCTIONS),
            (stem @ ("sum" | "product"), Way::InclusiveScan, _) => ("simd_prefix_inclusive_", stem, SIMD_REDUCTIONS),
            (stem @ ("sum" | "product"), Way::ExclusiveScan, _) => ("simd_prefix_exclusive_", stem, SIMD_REDUCTIONS),
            (stem, Way::ClusteredReduce, Some(4)) => ("quad_", stem, QUAD_REDUCTIONS),
            (_, Way::ClusteredReduce, Some(1)) => ("", "", QUAD_GROUPS),
            (stem, _, _) => return partial_reduction(printer, id, stem, context),
        },
    };
    need(printer, feature);
    // 64 bits go from one lane to another as two halves.
    let long = module.scalar(module[id].ty).filter(|scalar| scalar.width() == 64 && group.operation.is_none());
    let scalar = long.unwrap_or_else(|| lane_scalar(printer, id, value));
    printer.giving(id, scalar, context, |printer, _| {
        if long.is_some() {
            printer.push("as_type<");
            crate::types::name(printer, module[id].ty);
            printer.push(">(");
        }
        printer.text.extend([function, stem, if long.is_some() { "(as_type<uint2>(" } else { "(" }]);
        printer.converted(value, scalar, Precedence::Argument);
        printer.push(if long.is_some() { ")" } else { "" });
        match second.filter(|_| group.operation.is_none()) {
            // The directions are horizontal, vertical and diagonal.
            Some(direction) if module[id].op == Op::GroupNonUniformQuadSwap => {
                write!(printer, ", {}", module.index(direction).unwrap_or(0) + 1)
            }
            Some(lane) => {
                printer.push(", ");
                printer.converted(lane, Scalar::U16, Precedence::Argument);
            }
            None => {}
        }
        printer.push(if long.is_some() { "))" } else { ")" });
    });
    Some(())
}

/// Whether `id` is a scan or a clustered reduction that the library lacks. Its text needs the lane's index.
pub fn is_partial_reduction(module: &Module, id: Id) -> bool {
    let group = module.group_instruction(id);
    match (reduction(module[id].op), group.operation) {
        (None, _) | (_, Some(Way::Reduce)) => false,
        (_, Some(Way::ClusteredReduce)) => !matches!(module.index(group.arguments[1]), Some(1 | 4)),
        (stem, _) => !matches!(stem, Some("sum" | "product")),
    }
}

/// Such a reduction visits each active lane, and takes in those of a range.
fn partial_reduction(printer: &mut Printer, id: Id, stem: &str, context: Precedence) -> Option<()> {
    let (module, group) = (printer.module, printer.module.group_instruction(id));
    let lane = printer.names.get(*printer.language.facts.code.built_ins.get(&BuiltIn::SubgroupLocalInvocationId)?);
    let range = match group.operation? {
        Way::InclusiveScan => format!("0, {lane} + 1"),
        Way::ExclusiveScan => format!("0, {lane}"),
        Way::ClusteredReduce => {
            let last = module.index(group.arguments[1])?.saturating_sub(1);
            format!("{lane} & ~{last}u, ({lane} | {last}u) + 1")
        }
        _ => return None,
    };
    let scalar = lane_scalar(printer, id, group.arguments[0]);
    let (least, most) = match scalar {
        _ if scalar.is_float() => (scalar.of_f64(f64::NEG_INFINITY).0, scalar.of_f64(f64::INFINITY).0),
        _ if scalar.is_signed() => (scalar.sign_bit(), scalar.sign_bit() - 1),
        _ => (0, scalar.mask()),
    };
    let (name, combined, identity) = match stem {
        "sum" => ("simd_range_sum", "result + other", 0),
        "product" => ("simd_range_product", "result * other", scalar.one()),
        "min" => ("simd_range_min", "min(result, other)", most),
        "max" => ("simd_range_max", "max(result, other)", least),
        "and" => ("simd_range_and", "result & other", scalar.mask()),
        "or" => ("simd_range_or", "result | other", 0),
        _ => ("simd_range_xor", "result ^ other", 0),
    };
    let after = format!(
        "(T value, T result, uint first, uint end) {{
    for (ulong lanes = simd_vote::vote_t(simd_active_threads_mask()); lanes != 0; lanes &= lanes - 1) {{
        uint lane = uint(ctz(lanes));
        T other = simd_shuffle(value, ushort(lane));
        if (first <= lane && lane < end) {{ result = {combined}; }}
    }}
    return result;
}}"
    );
    let name = Helpers::define(printer, name, TypeId::NONE, "template <typename T>\nstatic T ", &after);
    [versions::SIMD_REDUCTIONS, versions::LONG].into_iter().for_each(|feature| need(printer, feature));
    let identity = Value::splat(module.shape(module[id].ty)?.with_scalar(scalar), identity);
    printer.giving(id, scalar, context, |printer, _| {
        write!(printer, "{name}(");
        printer.converted(group.arguments[0], scalar, Precedence::Argument);
        printer.push(", ");
        printer.constant_value(&identity, Precedence::Argument);
        write!(printer, ", {range})");
    });
    Some(())
}
