//! Vulkan's built-in variables, from the chapter "Shader Interfaces".

use shadewright_spirv::BuiltIn as B;

use crate::stages::{Stages, stages};
use crate::type_set::*;
use Shape::*;

#[derive(Clone, Copy)]
pub enum Shape {
    Plain(TypeSet),
    /// Of this length, or any if it is 0.
    Array(TypeSet, u32),
    /// Four columns of three.
    Transform,
}

/// A rule's number in the VUIDs of its built-in: 4318 for `VUID-Position-Position-04318`. 0 if Vulkan gives it none.
pub type RuleNumber = u16;

/// What a rule demands, and its number.
#[derive(Clone, Copy)]
pub struct Rule<T> {
    pub demand: T,
    pub number: RuleNumber,
}

/// The rules for a built-in that a mesh shader writes for each primitive.
#[derive(Clone, Copy)]
pub struct PerPrimitive {
    /// That it is decorated with `PerPrimitiveEXT`.
    pub decoration_rule: RuleNumber,
    /// That it has its type. The rules for the size of an array, and of an array of blocks, come next.
    pub type_rule: RuleNumber,
}

/// What Vulkan demands of one built-in.
#[derive(Clone, Copy)]
pub struct Row {
    /// The stages that may use it.
    pub stages: Rule<Stages>,
    /// The stages in which it must be an input.
    pub input_in: Rule<Stages>,
    /// The stages in which it must be an output. In a stage that neither rule names, it may be either.
    pub output_in: Rule<Stages>,
    /// The rule against a storage class that is neither.
    pub storage_rule: RuleNumber,
    pub shape: Rule<Shape>,
    pub per_primitive: Option<PerPrimitive>,
}

impl Row {
    const fn input_in(self, demand: Stages, number: RuleNumber) -> Row {
        Row { input_in: Rule { demand, number }, ..self }
    }

    const fn output_in(self, demand: Stages, number: RuleNumber) -> Row {
        Row { output_in: Rule { demand, number }, ..self }
    }

    const fn storage_rule(self, storage_rule: RuleNumber) -> Row {
        Row { storage_rule, ..self }
    }

    const fn of_type(self, demand: Shape, number: RuleNumber) -> Row {
        Row { shape: Rule { demand, number }, ..self }
    }

    const fn per_primitive(self, decoration_rule: RuleNumber, type_rule: RuleNumber) -> Row {
        Row { per_primitive: Some(PerPrimitive { decoration_rule, type_rule }), ..self }
    }
}

const ALL: Stages = Stages::all();
const FRAGMENT: Stages = Stages::FRAGMENT;
/// The ray stages that have an object, and those that have a ray.
const WITH_OBJECT: Stages = stages!(INTERSECTION | HIT);
const WITH_RAY: Stages = stages!(INTERSECTION | HIT | MISS);
/// The stages before rasterization, those of them that can come first, and those that can come last.
const PRE_RASTER: Stages = stages!(VERTEX | TESSELLATION | GEOMETRY | MESH);
const FIRST_PRE_RASTER: Stages = stages!(VERTEX | MESH);
const LAST_PRE_RASTER: Stages = stages!(VERTEX | EVALUATION | GEOMETRY | MESH);

const INTEGER: Shape = Plain(I32);
const POINT: Shape = Plain(F32.vector(3));
const GRID: Shape = Plain(I32.vector(3));

/// The start of a row: an integer that these stages may use.
const fn only_for(demand: Stages, number: RuleNumber) -> Row {
    let nowhere = Rule { demand: Stages::empty(), number: 0 };
    let (stages, shape) = (Rule { demand, number }, Rule { demand: INTEGER, number: 0 });
    Row { stages, input_in: nowhere, output_in: nowhere, storage_rule: 0, shape, per_primitive: None }
}

/// Most built-ins have three rules with consecutive numbers: for the stages, the storage class and the type.
const fn input(stages: Stages, shape: Shape, first: RuleNumber) -> Row {
    only_for(stages, first).input_in(ALL, first + 1).storage_rule(first + 1).of_type(shape, first + 2)
}

const fn output(stages: Stages, shape: Shape, first: RuleNumber) -> Row {
    only_for(stages, first).output_in(ALL, first + 1).storage_rule(first + 1).of_type(shape, first + 2)
}

/// An input of every stage has only the last two.
const fn anywhere(shape: Shape, first: RuleNumber) -> Row {
    input(ALL, shape, first - 1)
}

/// A mesh shader's indices have a rule for the topology between those for the stage and the storage class.
const fn indices(element: TypeSet, first: RuleNumber) -> Row {
    Row { stages: Rule { demand: Stages::MESH_EXT, number: first }, ..output(ALL, Array(element, 0), first + 1) }
}

pub const fn row(built_in: B) -> Option<Row> {
    Some(match built_in {
        B::Position => only_for(PRE_RASTER, 4318)
            .output_in(FIRST_PRE_RASTER, 4319)
            .storage_rule(4320)
            .of_type(Plain(F32.vector(4)), 4321),
        B::PointSize => {
            only_for(PRE_RASTER, 4314).output_in(FIRST_PRE_RASTER, 4315).storage_rule(4316).of_type(Plain(F32), 4317)
        }
        B::ClipDistance => only_for(PRE_RASTER.union(FRAGMENT), 4187)
            .output_in(FIRST_PRE_RASTER, 4188)
            .input_in(FRAGMENT, 4189)
            .storage_rule(4190)
            .of_type(Array(F32, 0), 4191),
        B::CullDistance => only_for(PRE_RASTER.union(FRAGMENT), 4196)
            .output_in(FIRST_PRE_RASTER, 4197)
            .input_in(FRAGMENT, 4198)
            .storage_rule(4199)
            .of_type(Array(F32, 0), 4200),
        B::TessLevelOuter => only_for(Stages::TESSELLATION, 4390)
            .output_in(Stages::CONTROL, 4391)
            .input_in(Stages::EVALUATION, 4392)
            .of_type(Array(F32, 4), 4393),
        B::TessLevelInner => only_for(Stages::TESSELLATION, 4394)
            .output_in(Stages::CONTROL, 4395)
            .input_in(Stages::EVALUATION, 4396)
            .of_type(Array(F32, 2), 4397),
        B::SampleMask => only_for(FRAGMENT, 4357).storage_rule(4358).of_type(Array(I32, 0), 4359),
        B::Layer => only_for(LAST_PRE_RASTER.union(FRAGMENT), 4272)
            .output_in(LAST_PRE_RASTER, 4274)
            .input_in(FRAGMENT, 4275)
            .of_type(INTEGER, 4276)
            .per_primitive(7039, 10592),
        B::ViewportIndex => only_for(LAST_PRE_RASTER.union(FRAGMENT), 4404)
            .output_in(LAST_PRE_RASTER, 4406)
            .input_in(FRAGMENT, 4407)
            .of_type(INTEGER, 4408)
            .per_primitive(7060, 10601),
        B::PrimitiveId => only_for(stages!(TESSELLATION | GEOMETRY | MESH | FRAGMENT | INTERSECTION | HIT), 4330)
            .input_in(stages!(TESSELLATION | FRAGMENT | INTERSECTION | HIT), 4334)
            .output_in(Stages::MESH, 4336)
            .of_type(INTEGER, 4337)
            .per_primitive(7040, 10595),
        B::PrimitiveShadingRateKHR => {
            output(stages!(VERTEX | GEOMETRY | MESH), INTEGER, 4484).per_primitive(7059, 10598)
        }
        B::CullPrimitiveEXT => output(Stages::MESH_EXT, Plain(BOOL), 7034).per_primitive(7038, 7036),
        B::PrimitivePointIndicesEXT => indices(I32, 7041),
        B::PrimitiveLineIndicesEXT => indices(I32.vector(2), 7047),
        B::PrimitiveTriangleIndicesEXT => indices(I32.vector(3), 7053),

        B::BaseInstance => input(Stages::VERTEX, INTEGER, 4181),
        B::BaseVertex => input(Stages::VERTEX, INTEGER, 4184),
        B::DrawIndex => input(stages!(VERTEX | MESH | TASK), INTEGER, 4207),
        B::InstanceIndex => input(Stages::VERTEX, INTEGER, 4263),
        B::VertexIndex => input(Stages::VERTEX, INTEGER, 4398),
        B::ViewIndex => input(Stages::COMPUTE.complement(), INTEGER, 4401),
        B::InvocationId => input(stages!(CONTROL | GEOMETRY), INTEGER, 4257),
        B::PatchVertices => input(Stages::TESSELLATION, INTEGER, 4308),
        B::TessCoord => input(Stages::EVALUATION, POINT, 4387),

        B::BaryCoordKHR => input(FRAGMENT, POINT, 4154),
        B::BaryCoordNoPerspKHR => input(FRAGMENT, POINT, 4160),
        B::FragCoord => input(FRAGMENT, Plain(F32.vector(4)), 4210),
        B::FragDepth => output(FRAGMENT, Plain(F32), 4213),
        B::FragInvocationCountEXT => input(FRAGMENT, INTEGER, 4217),
        B::FragSizeEXT => input(FRAGMENT, Plain(I32.vector(2)), 4220),
        B::FragStencilRefEXT => output(FRAGMENT, Plain(INT), 4223),
        B::FrontFacing => input(FRAGMENT, Plain(BOOL), 4229),
        B::FullyCoveredEXT => input(FRAGMENT, Plain(BOOL), 4232),
        B::HelperInvocation => input(FRAGMENT, Plain(BOOL), 4239),
        B::PointCoord => input(FRAGMENT, Plain(F32.vector(2)), 4311),
        B::SampleId => input(FRAGMENT, INTEGER, 4354),
        B::SamplePosition => input(FRAGMENT, Plain(F32.vector(2)), 4360),
        B::ShadingRateKHR => input(FRAGMENT, INTEGER, 4490),

        B::GlobalInvocationId => input(Stages::WORKGROUP, GRID, 4236),
        B::LocalInvocationId => input(Stages::WORKGROUP, GRID, 4281),
        B::LocalInvocationIndex => input(Stages::WORKGROUP, INTEGER, 4284),
        B::NumSubgroups => input(Stages::WORKGROUP, INTEGER, 4293),
        B::NumWorkgroups => input(Stages::WORKGROUP, GRID, 4296),
        B::SubgroupId => input(Stages::WORKGROUP, INTEGER, 4367),
        B::WorkgroupId => input(Stages::WORKGROUP, GRID, 4422),
        B::WorkgroupSize => input(Stages::WORKGROUP, GRID, 4425),
        B::TileOffsetQCOM => input(stages!(FRAGMENT | COMPUTE), Plain(U32.vector(2)), 10626),
        B::TileDimensionQCOM => input(stages!(FRAGMENT | COMPUTE), Plain(U32.vector(3)), 10629),
        B::TileApronSizeQCOM => input(stages!(FRAGMENT | COMPUTE), Plain(U32.vector(2)), 10632),

        B::DeviceIndex => anywhere(INTEGER, 4205),
        B::SMCountNV => anywhere(INTEGER, 4363),
        B::SMIDNV => anywhere(INTEGER, 4365),
        B::SubgroupEqMask => anywhere(Plain(I32.vector(4)), 4370),
        B::SubgroupGeMask => anywhere(Plain(I32.vector(4)), 4372),
        B::SubgroupGtMask => anywhere(Plain(I32.vector(4)), 4374),
        B::SubgroupLeMask => anywhere(Plain(I32.vector(4)), 4376),
        B::SubgroupLtMask => anywhere(Plain(I32.vector(4)), 4378),
        B::SubgroupLocalInvocationId => anywhere(INTEGER, 4380),
        B::SubgroupSize => anywhere(INTEGER, 4382),
        B::WarpsPerSMNV => anywhere(INTEGER, 4418),
        B::WarpIDNV => anywhere(INTEGER, 4420),
        B::CoreCountARM => anywhere(INTEGER, 7595),
        B::CoreMaxIDARM => anywhere(INTEGER, 7597),
        B::CoreIDARM => anywhere(INTEGER, 7599),
        B::WarpMaxIDARM => anywhere(INTEGER, 7601),
        B::WarpIDARM => anywhere(INTEGER, 7603),

        B::CullMaskKHR => input(WITH_RAY, INTEGER, 6735),
        B::CurrentRayTimeNV => input(WITH_RAY, Plain(F32), 4942),
        B::HitKindKHR => input(Stages::HIT, INTEGER, 4242),
        B::HitTNV => input(Stages::HIT, Plain(F32), 4245),
        B::HitTriangleVertexPositionsKHR => input(Stages::HIT, Array(F32.vector(3), 3), 8747),
        B::IncomingRayFlagsKHR => input(WITH_RAY, INTEGER, 4248),
        B::InstanceCustomIndexKHR => input(WITH_OBJECT, INTEGER, 4251),
        B::InstanceId => input(WITH_OBJECT, INTEGER, 4254),
        B::LaunchIdKHR => input(Stages::RAY, GRID, 4266),
        B::LaunchSizeKHR => input(Stages::RAY, GRID, 4269),
        B::ObjectRayDirectionKHR => input(WITH_OBJECT, POINT, 4299),
        B::ObjectRayOriginKHR => input(WITH_OBJECT, POINT, 4302),
        B::ObjectToWorldKHR => input(WITH_OBJECT, Transform, 4305),
        B::RayGeometryIndexKHR => input(WITH_OBJECT, INTEGER, 4345),
        B::RayTmaxKHR => input(WITH_RAY, Plain(F32), 4348),
        B::RayTminKHR => input(WITH_RAY, Plain(F32), 4351),
        B::WorldRayDirectionKHR => input(WITH_RAY, POINT, 4428),
        B::WorldRayOriginKHR => input(WITH_RAY, POINT, 4431),
        B::WorldToObjectKHR => input(WITH_OBJECT, Transform, 4434),
        _ => return None,
    })
}
