//! Ray tracing, ray queries and hit objects. These hundred instructions share a few operand and result names,
//! and a name decides the type.

use shadewright_spirv::{Capability, Op, RayFlags, StorageClass as S};

use crate::cursor::At;
use crate::fault::Result;
use crate::stages::{Stages, stages};
use crate::want::*;

const POINT: Want = F32.vector(3);

/// By the end of the opcode's name, without its vendor; the length is that of an array, or 0.
const RESULTS: &[(&[&str], Want, u32)] = &[
    (
        &["Proceed", "FrontFace", "Opaque", "IsEmpty", "IsHit", "IsMiss", "SphereHit", "LSSHit", "ReportIntersection"],
        BOOL,
        0,
    ),
    (&["TMin", "TMax", "IntersectionT", "CurrentTime", "Radius", "HitValue"], F32, 0),
    (&["Origin", "Direction", "SpherePosition"], POINT, 0),
    (&["Barycentrics"], F32.vector(2), 0),
    (&["BufferHandle"], I32.vector(2), 0),
    (&["ToWorld", "ToObject"], F32.matrix(), 0),
    (&["VertexPositions"], POINT, 3),
    (&["LSSPositions"], POINT, 2),
    (&["LSSRadii"], F32, 2),
];

pub fn check(at: &At) -> Result {
    let (op, name) = (at.op(), at.op().name());
    match op {
        Op::ExecuteCallableKHR => at.only_in(stages!(TRACING | CALLABLE), "", op),
        Op::ReportIntersectionKHR => at.only_in(Stages::INTERSECTION, "", op),
        _ if name.contains("Reorder") => at.only_in(Stages::RAY_GENERATION, "", op),
        _ if !name.starts_with("OpRayQuery") => at.only_in(Stages::TRACING, "", op),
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
    if op.has_result() {
        result(at, name.trim_end_matches("KHR").trim_end_matches("EXT").trim_end_matches("NV"))
    } else {
        Ok(())
    }
}

fn result(at: &At, stem: &str) -> Result {
    let row = RESULTS.iter().find(|row| row.0.iter().any(|end| stem.ends_with(end)));
    let ((want, length), result) = (row.map_or((I32, 0), |row| (row.1, row.2)), at.result());
    if length > 0 {
        ensure!(
            at,
            result.op == Op::TypeArray && result.count == length && at.element(result).is(want),
            "the result must be an array of {length}, each {want}"
        );
    } else if at.result_is(want)?.op == Op::TypeMatrix {
        ensure!(at, result.count == 4 && at.element(result).count == 3, "the result must have 4 columns of 3");
    }
    Ok(())
}

fn operand(at: &At, index: usize) -> Result {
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
    let want = match at.operand_name(index) {
        "Accel" | "Acceleration Structure" => return at.expect_a(index, Op::TypeAccelerationStructureKHR).map(drop),
        "RayQuery" | "Ray Query" => return points_to(Op::TypeRayQueryKHR),
        "Hit Object" => {
            return points_to(if at.op().name().ends_with("NV") && at.has(Capability::ShaderInvocationReorderNV) {
                Op::TypeHitObjectNV
            } else {
                Op::TypeHitObjectEXT
            });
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
        "HitKind" | "SBT Index" if at.op().name().ends_with("KHR") => U32,
        _ => I32,
    };
    at.expect(index, want).map(drop)
}

fn flags(at: &At, index: usize) -> Result {
    at.expect(index, I32)?;
    let flags = RayFlags(at.constant(at.word(index)).unwrap_or(0) as u32);
    if flags.contains(RayFlags::ForceOpacityMicromap2StateKHR) && at.op() == Op::RayQueryInitializeKHR {
        at.needs(Capability::RayTracingOpacityMicromapKHR, "ForceOpacityMicromap2StateKHR")?;
    }
    Ok(())
}
