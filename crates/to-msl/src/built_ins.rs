//! Built-in variables: those that are attributes in MSL, and those that the entry point works out from others.

use shadewright_eval::{Scalar, Shape};
use shadewright_spirv::{BuiltIn, ExecutionModel};

use crate::Conventions;
use crate::language::Printer;
use crate::versions::{self, Feature, need};

/// How MSL has a built-in.
#[derive(Clone, Copy)]
pub struct Attribute {
    pub name: &'static str,
    /// The type that it must have.
    pub shape: Shape,
    pub feature: Option<Feature>,
}

#[rustfmt::skip]
pub fn attribute(built_in: BuiltIn) -> Option<Attribute> {
    let [float, float2, float3, float4] = [1, 2, 3, 4].map(|count| Shape::vector(Scalar::F32, count));
    let (uint, uint3) = (Shape::scalar(Scalar::U32), Shape::vector(Scalar::U32, 3));
    let (name, shape, feature) = match built_in {
        BuiltIn::Position | BuiltIn::FragCoord => ("position", float4, None),
        BuiltIn::PointSize => ("point_size", float, None),
        BuiltIn::VertexIndex | BuiltIn::VertexId => ("vertex_id", uint, None),
        BuiltIn::InstanceIndex => ("instance_id", uint, None),
        BuiltIn::BaseVertex => ("base_vertex", uint, None),
        BuiltIn::BaseInstance => ("base_instance", uint, None),
        BuiltIn::Layer => ("render_target_array_index", uint, Some(versions::LAYERS)),
        BuiltIn::ViewportIndex => ("viewport_array_index", uint, Some(versions::LAYERS)),
        BuiltIn::FrontFacing => ("front_facing", Shape::scalar(Scalar::Bool), None),
        BuiltIn::PointCoord => ("point_coord", float2, None),
        BuiltIn::SampleId => ("sample_id", uint, None),
        BuiltIn::SampleMask => ("sample_mask", uint, None),
        BuiltIn::PrimitiveId => ("primitive_id", uint, Some(versions::PRIMITIVE_ID)),
        BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => ("barycentric_coord", float3, Some(versions::BARYCENTRICS)),
        BuiltIn::FragDepth => ("depth", float, None),
        BuiltIn::FragStencilRefEXT => ("stencil", uint, Some(versions::STENCIL)),
        BuiltIn::GlobalInvocationId => ("thread_position_in_grid", uint3, None),
        BuiltIn::LocalInvocationId => ("thread_position_in_threadgroup", uint3, None),
        BuiltIn::LocalInvocationIndex => ("thread_index_in_threadgroup", uint, None),
        BuiltIn::WorkgroupId => ("threadgroup_position_in_grid", uint3, None),
        BuiltIn::NumWorkgroups => ("threadgroups_per_grid", uint3, None),
        BuiltIn::WorkgroupSize => ("threads_per_threadgroup", uint3, None),
        BuiltIn::SubgroupLocalInvocationId => ("thread_index_in_simdgroup", uint, Some(versions::SIMD_GROUPS)),
        BuiltIn::SubgroupSize => ("threads_per_simdgroup", uint, Some(versions::SIMD_GROUPS)),
        BuiltIn::SubgroupId => ("simdgroup_index_in_threadgroup", uint, Some(versions::SIMD_GROUPS)),
        BuiltIn::NumSubgroups => ("simdgroups_per_threadgroup", uint, Some(versions::SIMD_GROUPS)),
        _ => return None,
    };
    Some(Attribute { name, shape, feature })
}

/// A name for the variable: SPIR-V's own, in lower case with underscores.
pub fn name(built_in: BuiltIn) -> String {
    let mut name = String::new();
    for letter in built_in.name().trim_end_matches("KHR").trim_end_matches("EXT").chars() {
        name.extend((letter.is_ascii_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// Checks that the stage in hand has `attribute` in this version.
pub fn check(printer: &mut Printer, built_in: BuiltIn, attribute: Attribute) {
    attribute.feature.into_iter().for_each(|feature| need(printer, feature));
    match printer.module.entry_points[0].model {
        _ if !attribute.name.contains("simdgroup") => {}
        ExecutionModel::Vertex => printer.refuse(format_args!("the built-in {built_in} in a vertex shader")),
        ExecutionModel::Fragment => need(printer, versions::FRAGMENT_SIMD_GROUPS),
        _ => {}
    }
}

/// The value of an input that has no attribute.
pub fn derived(printer: &mut Printer, built_in: BuiltIn) -> Option<String> {
    let other = |which| printer.language.facts.code.built_ins.get(&which).map(|&it| printer.names.get(it));
    let [sample, lane, size] = [BuiltIn::SampleId, BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupSize]
        .map(|it| other(it).unwrap_or_default());
    let mask = match built_in {
        BuiltIn::SamplePosition => return Some(format!("get_sample_position({sample})")),
        BuiltIn::HelperInvocation => {
            need(printer, versions::HELPER_THREADS);
            return Some("simd_is_helper_thread()".into());
        }
        BuiltIn::DeviceIndex => return Some("0".into()),
        // SPIRV-Cross's hosts draw one view, unless they give it a flag that is refused here.
        BuiltIn::ViewIndex if printer.language.options.conventions == Conventions::SpirvCross => {
            return Some("0".into());
        }
        BuiltIn::SubgroupEqMask => format!("1ul << {lane}"),
        BuiltIn::SubgroupLtMask => format!("~(~0ul << {lane})"),
        BuiltIn::SubgroupLeMask => format!("~(~1ul << {lane})"),
        BuiltIn::SubgroupGeMask => format!("(~0ul << {lane}) & (~0ul >> (64 - {size}))"),
        BuiltIn::SubgroupGtMask => format!("(~1ul << {lane}) & (~0ul >> (64 - {size}))"),
        _ => return None,
    };
    need(printer, versions::LONG);
    Some(format!("uint4(as_type<uint2>({mask}), 0u, 0u)"))
}
