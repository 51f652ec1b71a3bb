//! The operations that are spelt regularly: a row each, with the feature that it needs.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::Form::{Call, Infix, Prefix, Template};
use shadewright_lift::Precedence::{Bitwise, Comparison, Logical, Product, Sum};
use shadewright_lift::Row;
use shadewright_spirv::{AmdGcnShader, AmdShaderBallot, AmdTrinaryMinMax, ExtInstSet, GlslStd450 as G, Op};

use super::{dot_products, image_processing};
use crate::features::{self as has, ALWAYS, Feature};

const MODERN: Feature = Feature::since("this function", 130, 300);
const MATRIX_FUNCTIONS: Feature = Feature::since("this function of matrices", 120, 300);
const DERIVATIVES: Feature = Feature::since("derivatives", 110, 300).or_es(100, "GL_OES_standard_derivatives");
const DERIVATIVE_CONTROL: Feature =
    Feature::since("coarse and fine derivatives", 450, has::NEVER).or(400, "GL_ARB_derivative_control");
const PACKING: Feature = Feature::since("packing", 420, 300).or(130, "GL_ARB_shading_language_packing");
const BYTE_PACKING: Feature = Feature::since("packing into bytes", 400, 310).or(130, "GL_ARB_shading_language_packing");
const STREAMS: Feature = Feature::since("vertex streams", 400, has::NEVER);
const VOTES: Feature = Feature::extension("GL_KHR_shader_subgroup_vote");
const SHUFFLES: Feature = Feature::extension("GL_KHR_shader_subgroup_shuffle");
const RELATIVE: Feature = Feature::extension("GL_KHR_shader_subgroup_shuffle_relative");
const QUADS: Feature = Feature::extension("GL_KHR_shader_subgroup_quad");
const QUAD_CONTROL: Feature = Feature::vulkan("GL_EXT_shader_quad_control GL_KHR_shader_subgroup_vote");
const OLD_VOTES: Feature = Feature::extension("GL_ARB_shader_group_vote");
const OLD_BALLOTS: Feature = Feature::extension("GL_ARB_shader_ballot GL_ARB_gpu_shader_int64");

/// The row of `id`, and what it needs.
pub fn look_up(module: &Module, id: Id) -> Option<(Row, Feature)> {
    match module.extended(id) {
        None => core(module, id),
        Some(extended) if extended.set == ExtInstSet::GlslStd450 => match G(extended.number) {
            G::InterpolateAtOffset => Some((interpolation_at_offset(module, id), has::INTERPOLATION)),
            instruction => standard(instruction),
        },
        Some(extended) => vendor(extended.set, extended.number),
    }
}

/// SPIR-V's offset is of 32 bits, and GLSL's as wide as what is interpolated.
fn interpolation_at_offset(module: &Module, id: Id) -> Row {
    match module.shape(module[id].ty).map(|shape| shape.scalar) {
        Some(Scalar::F16) => Template("interpolateAtOffset({0}, f16vec2({1}))").row(),
        _ => Call("interpolateAtOffset").row(),
    }
}

#[rustfmt::skip]
fn core(module: &Module, id: Id) -> Option<(Row, Feature)> {
    let is_vector = module.vector_size(module[id].ty).is_some();
    let compare = |symbol, function| if is_vector { Call(function) } else { Infix(symbol, Comparison) };
    let (form, feature) = match module[id].op {
        Op::FAdd | Op::IAdd => (Infix("+", Sum), ALWAYS),
        Op::FSub | Op::ISub => (Infix("-", Sum), ALWAYS),
        Op::FMul | Op::IMul | Op::VectorTimesScalar | Op::MatrixTimesScalar | Op::VectorTimesMatrix
        | Op::MatrixTimesVector | Op::MatrixTimesMatrix => (Infix("*", Product), ALWAYS),
        Op::FDiv | Op::SDiv | Op::UDiv => (Infix("/", Product), ALWAYS),
        Op::UMod | Op::SMod => (Infix("%", Product), MODERN),
        Op::FMod => (Call("mod"), ALWAYS),
        Op::FNegate | Op::SNegate => (Prefix("-"), ALWAYS),
        Op::Dot => (Call("dot"), ALWAYS),
        Op::OuterProduct => (Call("outerProduct"), MATRIX_FUNCTIONS),
        Op::Transpose => (Call("transpose"), MATRIX_FUNCTIONS),
        Op::FmaKHR => (Call("fma"), has::PRECISE),

        Op::ShiftLeftLogical => (Infix("<<", Bitwise), has::BITS),
        Op::ShiftRightLogical | Op::ShiftRightArithmetic => (Infix(">>", Bitwise), has::BITS),
        Op::BitwiseAnd => (Infix("&", Bitwise), has::BITS),
        Op::BitwiseOr => (Infix("|", Bitwise), has::BITS),
        Op::BitwiseXor => (Infix("^", Bitwise), has::BITS),
        Op::Not => (Prefix("~"), has::BITS),
        Op::BitFieldInsert => (Template("bitfieldInsert({0}, {1}, {2i}, {3i})"), has::BIT_FIELDS),
        Op::BitFieldSExtract | Op::BitFieldUExtract => (Template("bitfieldExtract({0}, {1i}, {2i})"), has::BIT_FIELDS),
        Op::BitReverse => (Call("bitfieldReverse"), has::BIT_FIELDS),
        Op::BitCount => return Some((Call("bitCount").giving(Scalar::I32), has::BIT_FIELDS)),

        Op::IEqual | Op::FOrdEqual | Op::LogicalEqual => (compare("==", "equal"), ALWAYS),
        Op::INotEqual | Op::FUnordNotEqual | Op::LogicalNotEqual => (compare("!=", "notEqual"), ALWAYS),
        Op::SLessThan | Op::ULessThan | Op::FOrdLessThan => (compare("<", "lessThan"), ALWAYS),
        Op::SGreaterThan | Op::UGreaterThan | Op::FOrdGreaterThan => (compare(">", "greaterThan"), ALWAYS),
        Op::SLessThanEqual | Op::ULessThanEqual | Op::FOrdLessThanEqual => (compare("<=", "lessThanEqual"), ALWAYS),
        Op::SGreaterThanEqual | Op::UGreaterThanEqual | Op::FOrdGreaterThanEqual => (compare(">=", "greaterThanEqual"), ALWAYS),
        Op::LogicalAnd if !is_vector => (Infix("&&", Logical), ALWAYS),
        Op::LogicalOr if !is_vector => (Infix("||", Logical), ALWAYS),
        Op::LogicalNot => (if is_vector { Call("not") } else { Prefix("!") }, ALWAYS),
        Op::Any => (Call("any"), ALWAYS),
        Op::All => (Call("all"), ALWAYS),
        Op::IsNan => (Call("isnan"), MODERN),
        Op::IsInf => (Call("isinf"), MODERN),

        Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF | Op::UConvert | Op::SConvert | Op::FConvert
        | Op::ConvertUToPtr | Op::ConvertUToAccelerationStructureKHR => (Template("{T}({0})"), ALWAYS),
        Op::ConvertPtrToU => return Some((Template("{T}({0})").giving(Scalar::U64), ALWAYS)),
        Op::QuantizeToF16 if !is_vector => (Template("unpackHalf2x16(packHalf2x16(vec2({0}))).x"), PACKING),

        Op::DPdx => (Call("dFdx"), DERIVATIVES),
        Op::DPdy => (Call("dFdy"), DERIVATIVES),
        Op::Fwidth => (Call("fwidth"), DERIVATIVES),
        Op::DPdxFine => (Call("dFdxFine"), DERIVATIVE_CONTROL),
        Op::DPdyFine => (Call("dFdyFine"), DERIVATIVE_CONTROL),
        Op::FwidthFine => (Call("fwidthFine"), DERIVATIVE_CONTROL),
        Op::DPdxCoarse => (Call("dFdxCoarse"), DERIVATIVE_CONTROL),
        Op::DPdyCoarse => (Call("dFdyCoarse"), DERIVATIVE_CONTROL),
        Op::FwidthCoarse => (Call("fwidthCoarse"), DERIVATIVE_CONTROL),

        Op::EmitVertex => (Call("EmitVertex"), ALWAYS),
        Op::EndPrimitive => (Call("EndPrimitive"), ALWAYS),
        Op::EmitStreamVertex => (Template("EmitStreamVertex({0i})"), STREAMS),
        Op::EndStreamPrimitive => (Template("EndStreamPrimitive({0i})"), STREAMS),
        Op::SetMeshOutputsEXT => (Template("SetMeshOutputsEXT({0u}, {1u})"), has::MESHES),
        Op::EmitMeshTasksEXT => (Template("EmitMeshTasksEXT({0u}, {1u}, {2u})"), has::MESHES),
        Op::IsHelperInvocationEXT => (Call("helperInvocationEXT"), Feature::extension("GL_EXT_demote_to_helper_invocation")),
        Op::ImageSparseTexelsResident => (Template("sparseTexelsResidentARB({0i})"), Feature::extension("GL_ARB_sparse_texture2")),
        Op::CooperativeMatrixMulAddKHR => (Call("coopMatMulAdd"), ALWAYS),

        Op::GroupNonUniformElect => (Call("subgroupElect"), has::SUBGROUPS),
        Op::GroupNonUniformAll => (Call("subgroupAll"), VOTES),
        Op::GroupNonUniformAny => (Call("subgroupAny"), VOTES),
        Op::GroupNonUniformAllEqual => (Call("subgroupAllEqual"), VOTES),
        Op::GroupNonUniformBroadcast => (Template("subgroupBroadcast({0}, {1u})"), has::BALLOTS),
        Op::GroupNonUniformBroadcastFirst => (Call("subgroupBroadcastFirst"), has::BALLOTS),
        Op::GroupNonUniformBallot => (Call("subgroupBallot"), has::BALLOTS),
        Op::GroupNonUniformInverseBallot => (Call("subgroupInverseBallot"), has::BALLOTS),
        Op::GroupNonUniformBallotBitExtract => (Template("subgroupBallotBitExtract({0}, {1u})"), has::BALLOTS),
        Op::GroupNonUniformBallotFindLSB => (Call("subgroupBallotFindLSB"), has::BALLOTS),
        Op::GroupNonUniformBallotFindMSB => (Call("subgroupBallotFindMSB"), has::BALLOTS),
        Op::GroupNonUniformShuffle => (Template("subgroupShuffle({0}, {1u})"), SHUFFLES),
        Op::GroupNonUniformShuffleXor => (Template("subgroupShuffleXor({0}, {1u})"), SHUFFLES),
        Op::GroupNonUniformShuffleUp => (Template("subgroupShuffleUp({0}, {1u})"), RELATIVE),
        Op::GroupNonUniformShuffleDown => (Template("subgroupShuffleDown({0}, {1u})"), RELATIVE),
        Op::GroupNonUniformRotateKHR => {
            let name = if module[id].operand_count() > 3 { "subgroupClusteredRotate" } else { "subgroupRotate" };
            (Call(name), Feature::extension("GL_KHR_shader_subgroup_rotate"))
        }
        Op::GroupNonUniformQuadBroadcast => (Template("subgroupQuadBroadcast({0}, {1u})"), QUADS),
        Op::GroupNonUniformQuadSwap => {
            let swaps = ["subgroupQuadSwapHorizontal({0})", "subgroupQuadSwapVertical({0})", "subgroupQuadSwapDiagonal({0})"];
            (Template(swaps.get(module.bits(module.argument(id, 2))? as usize)?), QUADS)
        }
        Op::GroupNonUniformQuadAllKHR => (Call("subgroupQuadAll"), QUAD_CONTROL),
        Op::GroupNonUniformQuadAnyKHR => (Call("subgroupQuadAny"), QUAD_CONTROL),
        Op::GroupNonUniformPartitionEXT => (Call("subgroupPartitionNV"), Feature::extension("GL_NV_shader_subgroup_partitioned")),
        Op::SubgroupAllKHR => (Call("allInvocationsARB"), OLD_VOTES),
        Op::SubgroupAnyKHR => (Call("anyInvocationARB"), OLD_VOTES),
        Op::SubgroupAllEqualKHR => (Call("allInvocationsEqualARB"), OLD_VOTES),
        Op::SubgroupBallotKHR => (Template("uvec4(unpackUint2x32(ballotARB({0})), 0u, 0u)"), OLD_BALLOTS),
        Op::SubgroupFirstInvocationKHR => (Call("readFirstInvocationARB"), OLD_BALLOTS),
        Op::SubgroupReadInvocationKHR => (Template("readInvocationARB({0}, {1u})"), OLD_BALLOTS),
        Op::TensorQuerySizeARM => return Some((Template("tensorSizeARM({0}, {1u})").giving(Scalar::U32), ALWAYS)),
        op => return rays(op).or_else(|| image_processing::look_up(op)).or_else(|| dot_products::look_up(op)),
    };
    Some((form.row(), feature))
}

#[rustfmt::skip]
fn rays(op: Op) -> Option<(Row, Feature)> {
    let (signed, unsigned) = (Some(Scalar::I32), Some(Scalar::U32));
    let (template, result) = match op {
        Op::ReportIntersectionKHR => return Some((Template("reportIntersectionEXT({0}, {1u})").row(), has::RAY_TRACING)),
        Op::RayQueryGetIntersectionClusterIdNV => {
            let row = Template("rayQueryGetIntersectionClusterIdNV({0}, {1b})").giving(Scalar::I32);
            return Some((row, Feature::rays("GL_NV_cluster_acceleration_structure")));
        }
        Op::RayQueryInitializeKHR => ("rayQueryInitializeEXT({0}, {1}, {2u}, {3u}{..})", None),
        Op::RayQueryTerminateKHR => ("rayQueryTerminateEXT({0})", None),
        Op::RayQueryGenerateIntersectionKHR => ("rayQueryGenerateIntersectionEXT({0}, {1})", None),
        Op::RayQueryConfirmIntersectionKHR => ("rayQueryConfirmIntersectionEXT({0})", None),
        Op::RayQueryProceedKHR => ("rayQueryProceedEXT({0})", None),
        Op::RayQueryGetRayTMinKHR => ("rayQueryGetRayTMinEXT({0})", None),
        Op::RayQueryGetRayFlagsKHR => ("rayQueryGetRayFlagsEXT({0})", unsigned),
        Op::RayQueryGetWorldRayOriginKHR => ("rayQueryGetWorldRayOriginEXT({0})", None),
        Op::RayQueryGetWorldRayDirectionKHR => ("rayQueryGetWorldRayDirectionEXT({0})", None),
        Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR => ("rayQueryGetIntersectionCandidateAABBOpaqueEXT({0})", None),
        Op::RayQueryGetIntersectionTypeKHR => ("rayQueryGetIntersectionTypeEXT({0}, {1b})", unsigned),
        Op::RayQueryGetIntersectionTKHR => ("rayQueryGetIntersectionTEXT({0}, {1b})", None),
        Op::RayQueryGetIntersectionInstanceCustomIndexKHR => ("rayQueryGetIntersectionInstanceCustomIndexEXT({0}, {1b})", signed),
        Op::RayQueryGetIntersectionInstanceIdKHR => ("rayQueryGetIntersectionInstanceIdEXT({0}, {1b})", signed),
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => {
            ("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT({0}, {1b})", unsigned)
        }
        Op::RayQueryGetIntersectionGeometryIndexKHR => ("rayQueryGetIntersectionGeometryIndexEXT({0}, {1b})", signed),
        Op::RayQueryGetIntersectionPrimitiveIndexKHR => ("rayQueryGetIntersectionPrimitiveIndexEXT({0}, {1b})", signed),
        Op::RayQueryGetIntersectionBarycentricsKHR => ("rayQueryGetIntersectionBarycentricsEXT({0}, {1b})", None),
        Op::RayQueryGetIntersectionFrontFaceKHR => ("rayQueryGetIntersectionFrontFaceEXT({0}, {1b})", None),
        Op::RayQueryGetIntersectionObjectRayDirectionKHR => ("rayQueryGetIntersectionObjectRayDirectionEXT({0}, {1b})", None),
        Op::RayQueryGetIntersectionObjectRayOriginKHR => ("rayQueryGetIntersectionObjectRayOriginEXT({0}, {1b})", None),
        Op::RayQueryGetIntersectionObjectToWorldKHR => ("rayQueryGetIntersectionObjectToWorldEXT({0}, {1b})", None),
        Op::RayQueryGetIntersectionWorldToObjectKHR => ("rayQueryGetIntersectionWorldToObjectEXT({0}, {1b})", None),
        _ => return None,
    };
    Some((Row { form: Template(template), result }, has::RAY_QUERIES))
}

/// `GLSL.std.450`.
#[rustfmt::skip]
fn standard(instruction: G) -> Option<(Row, Feature)> {
    let (name, feature) = match instruction {
        G::Round => ("round", MODERN),
        G::RoundEven => ("roundEven", MODERN),
        G::Trunc => ("trunc", MODERN),
        G::FAbs => ("abs", ALWAYS),
        G::SAbs => ("abs", MODERN),
        G::FSign => ("sign", ALWAYS),
        G::SSign => ("sign", MODERN),
        G::Floor => ("floor", ALWAYS),
        G::Ceil => ("ceil", ALWAYS),
        G::Fract => ("fract", ALWAYS),
        G::Radians => ("radians", ALWAYS),
        G::Degrees => ("degrees", ALWAYS),
        G::Sin => ("sin", ALWAYS),
        G::Cos => ("cos", ALWAYS),
        G::Tan => ("tan", ALWAYS),
        G::Asin => ("asin", ALWAYS),
        G::Acos => ("acos", ALWAYS),
        G::Atan | G::Atan2 => ("atan", ALWAYS),
        G::Sinh => ("sinh", MODERN),
        G::Cosh => ("cosh", MODERN),
        G::Tanh => ("tanh", MODERN),
        G::Asinh => ("asinh", MODERN),
        G::Acosh => ("acosh", MODERN),
        G::Atanh => ("atanh", MODERN),
        G::Pow => ("pow", ALWAYS),
        G::Exp => ("exp", ALWAYS),
        G::Log => ("log", ALWAYS),
        G::Exp2 => ("exp2", ALWAYS),
        G::Log2 => ("log2", ALWAYS),
        G::Sqrt => ("sqrt", ALWAYS),
        G::InverseSqrt => ("inversesqrt", ALWAYS),
        G::Determinant => ("determinant", Feature::since("determinants", 150, 300)),
        G::MatrixInverse => ("inverse", Feature::since("inverses", 140, 300)),
        G::Modf => ("modf", MODERN),
        G::Frexp => ("frexp", has::BIT_FIELDS),
        G::Ldexp => ("ldexp", has::BIT_FIELDS),
        G::FMin => ("min", ALWAYS),
        G::FMax => ("max", ALWAYS),
        G::FClamp => ("clamp", ALWAYS),
        G::UMin | G::SMin => ("min", MODERN),
        G::UMax | G::SMax => ("max", MODERN),
        G::UClamp | G::SClamp => ("clamp", MODERN),
        G::FMix => ("mix", ALWAYS),
        G::Step => ("step", ALWAYS),
        G::SmoothStep => ("smoothstep", ALWAYS),
        G::Fma => ("fma", Feature::since("fused multiplication", 400, 320)),
        G::Length => ("length", ALWAYS),
        G::Distance => ("distance", ALWAYS),
        G::Cross => ("cross", ALWAYS),
        G::Normalize => ("normalize", ALWAYS),
        G::FaceForward => ("faceforward", ALWAYS),
        G::Reflect => ("reflect", ALWAYS),
        G::Refract => ("refract", ALWAYS),
        G::InterpolateAtCentroid => ("interpolateAtCentroid", has::INTERPOLATION),
        _ => return standard_with_casts(instruction),
    };
    Some((Call(name).row(), feature))
}

/// Those whose integers have one sign in GLSL, whatever the module gives them.
fn standard_with_casts(instruction: G) -> Option<(Row, Feature)> {
    Some(match instruction {
        G::PackSnorm4x8 => (Call("packSnorm4x8").giving(Scalar::U32), BYTE_PACKING),
        G::PackUnorm4x8 => (Call("packUnorm4x8").giving(Scalar::U32), BYTE_PACKING),
        G::PackSnorm2x16 => (Call("packSnorm2x16").giving(Scalar::U32), PACKING),
        G::PackUnorm2x16 => (Call("packUnorm2x16").giving(Scalar::U32), PACKING),
        G::PackHalf2x16 => (Call("packHalf2x16").giving(Scalar::U32), PACKING),
        G::PackDouble2x32 => (Template("packDouble2x32({0u})").row(), has::DOUBLES),
        G::UnpackSnorm4x8 => (Template("unpackSnorm4x8({0u})").row(), BYTE_PACKING),
        G::UnpackUnorm4x8 => (Template("unpackUnorm4x8({0u})").row(), BYTE_PACKING),
        G::UnpackSnorm2x16 => (Template("unpackSnorm2x16({0u})").row(), PACKING),
        G::UnpackUnorm2x16 => (Template("unpackUnorm2x16({0u})").row(), PACKING),
        G::UnpackHalf2x16 => (Template("unpackHalf2x16({0u})").row(), PACKING),
        G::UnpackDouble2x32 => (Call("unpackDouble2x32").giving(Scalar::U32), has::DOUBLES),
        G::FindILsb => (Call("findLSB").giving(Scalar::I32), has::BIT_FIELDS),
        G::FindSMsb | G::FindUMsb => (Call("findMSB").giving(Scalar::I32), has::BIT_FIELDS),
        G::InterpolateAtSample => (Template("interpolateAtSample({0}, {1i})").row(), has::INTERPOLATION),
        _ => return None,
    })
}

/// AMD's sets.
fn vendor(set: ExtInstSet, number: u32) -> Option<(Row, Feature)> {
    use {AmdGcnShader as C, AmdShaderBallot as B, AmdTrinaryMinMax as T};
    let (form, extension) = match set {
        ExtInstSet::AmdTrinaryMinMax => {
            let name = match T(number) {
                T::FMin3AMD | T::UMin3AMD | T::SMin3AMD => "min3",
                T::FMax3AMD | T::UMax3AMD | T::SMax3AMD => "max3",
                _ => "mid3",
            };
            (Call(name), "GL_AMD_shader_trinary_minmax")
        }
        ExtInstSet::AmdShaderBallot => {
            let name = match B(number) {
                B::SwizzleInvocationsAMD => "swizzleInvocationsAMD",
                B::SwizzleInvocationsMaskedAMD => "swizzleInvocationsMaskedAMD",
                B::WriteInvocationAMD => "writeInvocationAMD",
                _ => "mbcntAMD",
            };
            (Call(name), "GL_AMD_shader_ballot")
        }
        ExtInstSet::AmdGcnShader => {
            let name = match C(number) {
                C::CubeFaceIndexAMD => "cubeFaceIndexAMD",
                C::CubeFaceCoordAMD => "cubeFaceCoordAMD",
                _ => "timeAMD",
            };
            (Call(name), "GL_AMD_gcn_shader")
        }
        ExtInstSet::AmdExplicitVertexParameter => {
            (Call("interpolateAtVertexAMD"), "GL_AMD_shader_explicit_vertex_parameter")
        }
        _ => return None,
    };
    Some((form.row(), Feature::extension(extension)))
}
