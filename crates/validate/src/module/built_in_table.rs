//! Vulkan's built-in variables, from the chapter "Shader Interfaces".

use shadewright_spirv::BuiltIn as B;

use crate::stages::{Stages, stages};
use crate::want::*;
use Shape::*;

#[derive(Clone, Copy)]
pub enum Shape {
    Plain(Want),
    /// Of this length, or any if it is 0.
    Array(Want, u32),
    /// Four columns of three.
    Transform,
}

/// A rule's number in the VUIDs of its built-in; 0 if Vulkan gives it none.
pub type Vu = u16;

#[derive(Clone, Copy)]
pub struct Row {
    pub stages: (Stages, Vu),
    /// The stages in which it must be an input, and in which an output. In the others it may be either.
    pub input: (Stages, Vu),
    pub output: (Stages, Vu),
    /// For a storage class that is neither.
    pub storage: Vu,
    pub shape: (Shape, Vu),
    /// In a mesh shader: that it is `PerPrimitiveEXT`, and the first of its rules of type, array size and block size.
    pub per_primitive: Option<(Vu, Vu)>,
}

const ALL: Stages = Stages::all();
const NONE: (Stages, Vu) = (Stages::empty(), 0);
const ONE: Shape = Plain(I32);
const POINT: Shape = Plain(F32.vector(3));
const FRAGMENT: Stages = Stages::FRAGMENT;
const GRID: Shape = Plain(I32.vector(3));
const OBJECT: Stages = stages!(INTERSECTION | HIT);
const TRAVERSAL: Stages = stages!(INTERSECTION | HIT | MISS);
const PRE_RASTER: Stages = stages!(VERTEX | TESSELLATION | GEOMETRY | MESH);
const FIRST: Stages = stages!(VERTEX | MESH);
const LAST: Stages = stages!(VERTEX | EVALUATION | GEOMETRY | MESH);

/// Most built-ins have three rules in a row: stages, storage class, type.
const fn input(stages: Stages, shape: Shape, first: Vu) -> Row {
    Row {
        stages: (stages, first),
        input: (ALL, first + 1),
        output: NONE,
        storage: first + 1,
        shape: (shape, first + 2),
        per_primitive: None,
    }
}

const fn output(stages: Stages, shape: Shape, first: Vu) -> Row {
    Row { input: NONE, output: (ALL, first + 1), ..input(stages, shape, first) }
}

/// An input of every stage has only the last two.
const fn anywhere(shape: Shape, first: Vu) -> Row {
    input(ALL, shape, first - 1)
}

const fn varying(
    stages: Stages,
    input: (Stages, Vu),
    output: (Stages, Vu),
    shape: Shape,
    [first, storage, ty]: [Vu; 3],
) -> Row {
    Row { stages: (stages, first), input, output, storage, shape: (shape, ty), per_primitive: None }
}

const fn per_primitive(decoration: Vu, ty: Vu, row: Row) -> Row {
    Row { per_primitive: Some((decoration, ty)), ..row }
}

const fn indices(element: Want, first: Vu) -> Row {
    Row { stages: (Stages::MESH_EXT, first), ..output(ALL, Array(element, 0), first + 1) }
}

pub const fn row(built_in: B) -> Option<Row> {
    Some(match built_in {
        B::Position => varying(PRE_RASTER, NONE, (FIRST, 4319), Plain(F32.vector(4)), [4318, 4320, 4321]),
        B::PointSize => varying(PRE_RASTER, NONE, (FIRST, 4315), Plain(F32), [4314, 4316, 4317]),
        B::ClipDistance => {
            varying(PRE_RASTER.union(FRAGMENT), (FRAGMENT, 4189), (FIRST, 4188), Array(F32, 0), [4187, 4190, 4191])
        }
        B::CullDistance => {
            varying(PRE_RASTER.union(FRAGMENT), (FRAGMENT, 4198), (FIRST, 4197), Array(F32, 0), [4196, 4199, 4200])
        }
        B::TessLevelOuter => varying(
            Stages::TESSELLATION,
            (Stages::EVALUATION, 4392),
            (Stages::CONTROL, 4391),
            Array(F32, 4),
            [4390, 0, 4393],
        ),
        B::TessLevelInner => varying(
            Stages::TESSELLATION,
            (Stages::EVALUATION, 4396),
            (Stages::CONTROL, 4395),
            Array(F32, 2),
            [4394, 0, 4397],
        ),
        B::SampleMask => varying(FRAGMENT, NONE, NONE, Array(I32, 0), [4357, 4358, 4359]),
        B::Layer => per_primitive(
            7039,
            10592,
            varying(LAST.union(FRAGMENT), (FRAGMENT, 4275), (LAST, 4274), ONE, [4272, 0, 4276]),
        ),
        B::ViewportIndex => per_primitive(
            7060,
            10601,
            varying(LAST.union(FRAGMENT), (FRAGMENT, 4407), (LAST, 4406), ONE, [4404, 0, 4408]),
        ),
        B::PrimitiveId => {
            let readers = stages!(TESSELLATION | FRAGMENT | INTERSECTION | HIT);
            per_primitive(
                7040,
                10595,
                varying(
                    readers.union(stages!(GEOMETRY | MESH)),
                    (readers, 4334),
                    (Stages::MESH, 4336),
                    ONE,
                    [4330, 0, 4337],
                ),
            )
        }
        B::PrimitiveShadingRateKHR => per_primitive(7059, 10598, output(stages!(VERTEX | GEOMETRY | MESH), ONE, 4484)),
        B::CullPrimitiveEXT => per_primitive(7038, 7036, output(Stages::MESH_EXT, Plain(BOOL), 7034)),
        B::PrimitivePointIndicesEXT => indices(I32, 7041),
        B::PrimitiveLineIndicesEXT => indices(I32.vector(2), 7047),
        B::PrimitiveTriangleIndicesEXT => indices(I32.vector(3), 7053),

        B::BaseInstance => input(Stages::VERTEX, ONE, 4181),
        B::BaseVertex => input(Stages::VERTEX, ONE, 4184),
        B::DrawIndex => input(stages!(VERTEX | MESH | TASK), ONE, 4207),
        B::InstanceIndex => input(Stages::VERTEX, ONE, 4263),
        B::VertexIndex => input(Stages::VERTEX, ONE, 4398),
        B::ViewIndex => input(Stages::COMPUTE.complement(), ONE, 4401),
        B::InvocationId => input(stages!(CONTROL | GEOMETRY), ONE, 4257),
        B::PatchVertices => input(Stages::TESSELLATION, ONE, 4308),
        B::TessCoord => input(Stages::EVALUATION, POINT, 4387),

        B::BaryCoordKHR => input(FRAGMENT, POINT, 4154),
        B::BaryCoordNoPerspKHR => input(FRAGMENT, POINT, 4160),
        B::FragCoord => input(FRAGMENT, Plain(F32.vector(4)), 4210),
        B::FragDepth => output(FRAGMENT, Plain(F32), 4213),
        B::FragInvocationCountEXT => input(FRAGMENT, ONE, 4217),
        B::FragSizeEXT => input(FRAGMENT, Plain(I32.vector(2)), 4220),
        B::FragStencilRefEXT => output(FRAGMENT, Plain(INT), 4223),
        B::FrontFacing => input(FRAGMENT, Plain(BOOL), 4229),
        B::FullyCoveredEXT => input(FRAGMENT, Plain(BOOL), 4232),
        B::HelperInvocation => input(FRAGMENT, Plain(BOOL), 4239),
        B::PointCoord => input(FRAGMENT, Plain(F32.vector(2)), 4311),
        B::SampleId => input(FRAGMENT, ONE, 4354),
        B::SamplePosition => input(FRAGMENT, Plain(F32.vector(2)), 4360),
        B::ShadingRateKHR => input(FRAGMENT, ONE, 4490),

        B::GlobalInvocationId => input(Stages::WORKGROUP, GRID, 4236),
        B::LocalInvocationId => input(Stages::WORKGROUP, GRID, 4281),
        B::LocalInvocationIndex => input(Stages::WORKGROUP, ONE, 4284),
        B::NumSubgroups => input(Stages::WORKGROUP, ONE, 4293),
        B::NumWorkgroups => input(Stages::WORKGROUP, GRID, 4296),
        B::SubgroupId => input(Stages::WORKGROUP, ONE, 4367),
        B::WorkgroupId => input(Stages::WORKGROUP, GRID, 4422),
        B::WorkgroupSize => input(Stages::WORKGROUP, GRID, 4425),
        B::TileOffsetQCOM => input(stages!(FRAGMENT | COMPUTE), Plain(U32.vector(2)), 10626),
        B::TileDimensionQCOM => input(stages!(FRAGMENT | COMPUTE), Plain(U32.vector(3)), 10629),
        B::TileApronSizeQCOM => input(stages!(FRAGMENT | COMPUTE), Plain(U32.vector(2)), 10632),

        B::DeviceIndex => anywhere(ONE, 4205),
        B::SMCountNV => anywhere(ONE, 4363),
        B::SMIDNV => anywhere(ONE, 4365),
        B::SubgroupEqMask => anywhere(Plain(I32.vector(4)), 4370),
        B::SubgroupGeMask => anywhere(Plain(I32.vector(4)), 4372),
        B::SubgroupGtMask => anywhere(Plain(I32.vector(4)), 4374),
        B::SubgroupLeMask => anywhere(Plain(I32.vector(4)), 4376),
        B::SubgroupLtMask => anywhere(Plain(I32.vector(4)), 4378),
        B::SubgroupLocalInvocationId => anywhere(ONE, 4380),
        B::SubgroupSize => anywhere(ONE, 4382),
        B::WarpsPerSMNV => anywhere(ONE, 4418),
        B::WarpIDNV => anywhere(ONE, 4420),
        B::CoreCountARM => anywhere(ONE, 7595),
        B::CoreMaxIDARM => anywhere(ONE, 7597),
        B::CoreIDARM => anywhere(ONE, 7599),
        B::WarpMaxIDARM => anywhere(ONE, 7601),
        B::WarpIDARM => anywhere(ONE, 7603),

        B::CullMaskKHR => input(TRAVERSAL, ONE, 6735),
        B::CurrentRayTimeNV => input(TRAVERSAL, Plain(F32), 4942),
        B::HitKindKHR => input(Stages::HIT, ONE, 4242),
        B::HitTNV => input(Stages::HIT, Plain(F32), 4245),
        B::HitTriangleVertexPositionsKHR => input(Stages::HIT, Array(F32.vector(3), 3), 8747),
        B::IncomingRayFlagsKHR => input(TRAVERSAL, ONE, 4248),
        B::InstanceCustomIndexKHR => input(OBJECT, ONE, 4251),
        B::InstanceId => input(OBJECT, ONE, 4254),
        B::LaunchIdKHR => input(Stages::RAY, GRID, 4266),
        B::LaunchSizeKHR => input(Stages::RAY, GRID, 4269),
        B::ObjectRayDirectionKHR => input(OBJECT, POINT, 4299),
        B::ObjectRayOriginKHR => input(OBJECT, POINT, 4302),
        B::ObjectToWorldKHR => input(OBJECT, Transform, 4305),
        B::RayGeometryIndexKHR => input(OBJECT, ONE, 4345),
        B::RayTmaxKHR => input(TRAVERSAL, Plain(F32), 4348),
        B::RayTminKHR => input(TRAVERSAL, Plain(F32), 4351),
        B::WorldRayDirectionKHR => input(TRAVERSAL, POINT, 4428),
        B::WorldRayOriginKHR => input(TRAVERSAL, POINT, 4431),
        B::WorldToObjectKHR => input(OBJECT, Transform, 4434),
        _ => return None,
    })
}
