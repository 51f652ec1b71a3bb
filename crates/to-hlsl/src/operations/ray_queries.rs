//! Ray queries, whose operations are methods of `RayQuery`.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, TypeId};
use shadewright_lift::Form::Template;
use shadewright_lift::Precedence;
use shadewright_spirv::Op;

use crate::helpers::{self, Key};
use crate::language::Printer;

/// The text of an operation on the candidate intersection, and on the committed one.
macro_rules! of_intersection {
    ($method:literal) => {
        [concat!("{0.}.Candidate", $method, "()"), concat!("{0.}.Committed", $method, "()")]
    };
}

#[rustfmt::skip]
fn templates(op: Op) -> Option<[&'static str; 2]> {
    Some(match op {
        Op::RayQueryTerminateKHR => ["{0.}.Abort()"; 2],
        Op::RayQueryGenerateIntersectionKHR => ["{0.}.CommitProceduralPrimitiveHit({1})"; 2],
        Op::RayQueryConfirmIntersectionKHR => ["{0.}.CommitNonOpaqueTriangleHit()"; 2],
        Op::RayQueryProceedKHR => ["{0.}.Proceed()"; 2],
        Op::RayQueryGetRayTMinKHR => ["{0.}.RayTMin()"; 2],
        Op::RayQueryGetRayFlagsKHR => ["{0.}.RayFlags()"; 2],
        Op::RayQueryGetWorldRayOriginKHR => ["{0.}.WorldRayOrigin()"; 2],
        Op::RayQueryGetWorldRayDirectionKHR => ["{0.}.WorldRayDirection()"; 2],
        Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR => ["(!{0.}.CandidateProceduralPrimitiveNonOpaque())"; 2],
        Op::RayQueryGetIntersectionTypeKHR => ["{0.}.CandidateType()", "{0.}.CommittedStatus()"],
        Op::RayQueryGetIntersectionTKHR => ["{0.}.CandidateTriangleRayT()", "{0.}.CommittedRayT()"],
        Op::RayQueryGetIntersectionInstanceCustomIndexKHR => of_intersection!("InstanceID"),
        Op::RayQueryGetIntersectionInstanceIdKHR => of_intersection!("InstanceIndex"),
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => of_intersection!("InstanceContributionToHitGroupIndex"),
        Op::RayQueryGetIntersectionGeometryIndexKHR => of_intersection!("GeometryIndex"),
        Op::RayQueryGetIntersectionPrimitiveIndexKHR => of_intersection!("PrimitiveIndex"),
        Op::RayQueryGetIntersectionBarycentricsKHR => of_intersection!("TriangleBarycentrics"),
        Op::RayQueryGetIntersectionFrontFaceKHR => of_intersection!("TriangleFrontFace"),
        Op::RayQueryGetIntersectionObjectRayDirectionKHR => of_intersection!("ObjectRayDirection"),
        Op::RayQueryGetIntersectionObjectRayOriginKHR => of_intersection!("ObjectRayOrigin"),
        Op::RayQueryGetIntersectionObjectToWorldKHR => of_intersection!("ObjectToWorld4x3"),
        Op::RayQueryGetIntersectionWorldToObjectKHR => of_intersection!("WorldToObject4x3"),
        _ => return None,
    })
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let module = printer.module;
    if module[id].op == Op::RayQueryInitializeKHR {
        printer.by_row(id, Template("{0.}.TraceRayInline({1}, {2u}, {3u}, ").row(), context);
        helpers::write_name(
            printer,
            Key::new("make_ray", TypeId::NONE),
            |_| "make_ray".into(),
            |printer, name| {
                write!(printer, "RayDesc {name}(float3 origin, float least, float3 direction, float most)");
                helpers::body(printer, "RayDesc ray = {origin, least, direction, most};\nreturn ray;");
            },
        );
        printer.by_row(id, Template("({4}{..}))").row(), context);
        return true;
    }
    let Some(templates) = templates(module[id].op) else { return false };
    let form = Template(templates[usize::from(module.bits(module.argument(id, 1)) == Some(1))]);
    let is_integer = module.scalar(module[id].ty).is_some_and(Scalar::is_integer);
    printer.by_row(id, if is_integer { form.giving(Scalar::U32) } else { form.row() }, context);
    true
}
