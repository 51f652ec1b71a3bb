//! Ray tracing, ray queries and hit objects. These hundred instructions share a few names for their operands, and the
//! name decides the type.

use shadewright_spirv::{Capability, Op, RayFlags, StorageClass as S};

use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::stages::{Stages, stages};
use crate::type_set::*;

const POINT: TypeSet = F32.vector(3);

pub fn check(at: &Cursor) -> Result {
    let op = at.op();
    match op {
        Op::ExecuteCallableKHR => at.only_in(stages!(TRACING | CALLABLE), "", op),
        Op::ReportIntersectionKHR => at.only_in(Stages::INTERSECTION, "", op),
        _ if families::reorders(op) => at.only_in(Stages::RAY_GENERATION, "", op),
        _ if !families::is_on_ray_query(op) => at.only_in(Stages::TRACING, "", op),
        _ => {}
    }
    if op.repacks() {
        at.depends_on_modes();
    }
    if matches!(op, Op::ReorderThreadWithHitObjectNV | Op::ReorderThreadWithHitObjectEXT) {
        ensure!(at, at.len() != 3, "Hint and Bits must both be there, or neither");
    }
    let first = if op.has_result() { 3 } else { 1 };
    (first..at.len()).try_for_each(|index| operand(at, index))?;
    if op.has_result() { result(at) } else { Ok(()) }
}

fn result(at: &Cursor) -> Result {
    let (op, result) = (at.op(), at.result());
    let array_of = |length: u32, allowed: TypeSet| {
        ensure!(
            at,
            result.op == Op::TypeArray && result.count == length && at.element(result).is(allowed),
            "the result must be an array of {length}, each {allowed}"
        );
        Ok(())
    };
    let allowed = match op {
        Op::RayQueryGetIntersectionLSSPositionsNV | Op::HitObjectGetLSSPositionsNV => return array_of(2, POINT),
        Op::RayQueryGetIntersectionLSSRadiiNV | Op::HitObjectGetLSSRadiiNV => return array_of(2, F32),
        Op::RayQueryGetIntersectionBarycentricsKHR => F32.vector(2),
        Op::HitObjectGetShaderRecordBufferHandleNV | Op::HitObjectGetShaderRecordBufferHandleEXT => I32.vector(2),
        _ if families::gives_triangle(op) => return array_of(3, POINT),
        _ if families::gives_boolean(op) => BOOL,
        _ if families::gives_float(op) => F32,
        _ if families::gives_point(op) => POINT,
        _ if families::gives_transform(op) => F32.matrix(),
        _ => I32,
    };
    if at.result_is(allowed)?.op == Op::TypeMatrix {
        ensure!(at, result.count == 4 && at.element(result).count == 3, "the result must have 4 columns of 3");
    }
    Ok(())
}

fn operand(at: &Cursor, index: usize) -> Result {
    let variable_in = |classes: &[S]| {
        ensure!(
            at,
            at.is_variable(at.word(index)) && at.operand(index).points_into(classes),
            "{} must be a variable in one of {classes:?}",
            at.named(index)
        );
        Ok(())
    };
    let points_to = |op: Op| {
        ensure!(
            at,
            at.operand(index).is_pointer() && at.element(at.operand(index)).op == op,
            "{} must point to an {op}",
            at.named(index)
        );
        Ok(())
    };
    let allowed = match at.operand_name(index) {
        "Accel" | "Acceleration Structure" => return at.expect_a(index, Op::TypeAccelerationStructureKHR).map(drop),
        "RayQuery" | "Ray Query" => return points_to(Op::TypeRayQueryKHR),
        "Hit Object" => {
            return points_to(
                if families::is_on_nv_hit_object(at.op()) && at.has(Capability::ShaderInvocationReorderNV) {
                    Op::TypeHitObjectNV
                } else {
                    Op::TypeHitObjectEXT
                },
            );
        }
        "Payload" => return variable_in(&[S::RayPayloadKHR, S::IncomingRayPayloadKHR]),
        "Callable Data" => return variable_in(&[S::CallableDataKHR, S::IncomingCallableDataKHR]),
        "HitObject Attributes" | "Hit Object Attribute" | "Hit Object Attributes" => {
            return variable_in(&[S::HitObjectAttributeNV, S::HitObjectAttributeEXT]);
        }
        "Intersection" => return at.expect_constant(index, I32).map(drop),
        "Ray Flags" | "RayFlags" => return flags(at, index),
        "Ray Origin" | "RayOrigin" | "Origin" | "Ray Direction" | "RayDirection" | "Direction" => POINT,
        "Ray Tmin" | "RayTMin" | "TMin" | "Ray Tmax" | "RayTMax" | "TMax" | "Hit" | "HitT" | "Current Time"
        | "Time" => F32,
        "HitKind" | "SBT Index" if matches!(at.op(), Op::ReportIntersectionKHR | Op::ExecuteCallableKHR) => U32,
        _ => I32,
    };
    at.expect(index, allowed).map(drop)
}

fn flags(at: &Cursor, index: usize) -> Result {
    at.expect(index, I32)?;
    let flags = RayFlags(at.constant(at.word(index)).unwrap_or(0) as u32);
    if flags.contains(RayFlags::ForceOpacityMicromap2StateKHR) && at.op() == Op::RayQueryInitializeKHR {
        at.needs(Capability::RayTracingOpacityMicromapKHR, "ForceOpacityMicromap2StateKHR")?;
    }
    Ok(())
}
