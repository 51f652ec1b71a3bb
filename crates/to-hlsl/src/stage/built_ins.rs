//! Built-in inputs and outputs: the system value for each, or the expression that stands for it.

use shadewright_spirv::{BuiltIn as B, ExecutionModel as E};

use crate::language::{Printer, require};
use crate::{declarations, operations};

/// A built-in that Direct3D has too.
#[derive(Clone, Copy)]
pub struct SystemValue {
    pub built_in: B,
    /// What its variable is called, unless the module has a name that does not start with `gl_`.
    pub name: &'static str,
    pub ty: &'static str,
    pub semantic: &'static str,
    /// The shader model that has it.
    pub model: u32,
}

const fn value(built_in: B, name: &'static str, ty: &'static str, semantic: &'static str, model: u32) -> SystemValue {
    SystemValue { built_in, name, ty, semantic, model }
}

/// In the order of a signature: what one stage passes to the next comes before what only the system gives.
#[rustfmt::skip]
const SYSTEM_VALUES: [SystemValue; 32] = [
    value(B::Position, "position", "float4", "SV_Position", 0),
    value(B::FragCoord, "frag_coord", "float4", "SV_Position", 0),
    value(B::ClipDistance, "clip_distance", "float", "SV_ClipDistance", 0),
    value(B::CullDistance, "cull_distance", "float", "SV_CullDistance", 0),
    value(B::Layer, "layer", "uint", "SV_RenderTargetArrayIndex", 0),
    value(B::ViewportIndex, "viewport_index", "uint", "SV_ViewportArrayIndex", 0),
    value(B::PrimitiveId, "primitive_id", "uint", "SV_PrimitiveID", 0),
    value(B::PrimitiveShadingRateKHR, "primitive_shading_rate", "uint", "SV_ShadingRate", 64),
    value(B::ShadingRateKHR, "shading_rate", "uint", "SV_ShadingRate", 64),
    value(B::CullPrimitiveEXT, "cull_primitive", "bool", "SV_CullPrimitive", 65),
    value(B::VertexIndex, "vertex_index", "uint", "SV_VertexID", 0),
    value(B::VertexId, "vertex_id", "uint", "SV_VertexID", 0),
    value(B::InstanceIndex, "instance_index", "uint", "SV_InstanceID", 0),
    value(B::InstanceId, "instance_id", "uint", "SV_InstanceID", 0),
    value(B::BaseVertex, "base_vertex", "int", "SV_StartVertexLocation", 68),
    value(B::BaseInstance, "base_instance", "uint", "SV_StartInstanceLocation", 68),
    value(B::ViewIndex, "view_index", "uint", "SV_ViewID", 61),
    value(B::FrontFacing, "front_facing", "bool", "SV_IsFrontFace", 0),
    value(B::SampleId, "sample_index", "uint", "SV_SampleIndex", 41),
    value(B::SampleMask, "sample_mask", "uint", "SV_Coverage", 41),
    value(B::FullyCoveredEXT, "fully_covered", "uint", "SV_InnerCoverage", 50),
    value(B::BaryCoordKHR, "barycentrics", "float3", "SV_Barycentrics", 61),
    value(B::BaryCoordNoPerspKHR, "linear_barycentrics", "float3", "SV_Barycentrics", 61),
    value(B::FragDepth, "frag_depth", "float", "SV_Depth", 0),
    value(B::FragStencilRefEXT, "stencil_reference", "uint", "SV_StencilRef", 50),
    value(B::InvocationId, "invocation_id", "uint", "SV_GSInstanceID", 50),
    value(B::TessLevelOuter, "outer_levels", "float", "SV_TessFactor", 50),
    value(B::TessLevelInner, "inner_levels", "float", "SV_InsideTessFactor", 50),
    value(B::GlobalInvocationId, "global_invocation_id", "uint3", "SV_DispatchThreadID", 0),
    value(B::WorkgroupId, "workgroup_id", "uint3", "SV_GroupID", 0),
    value(B::LocalInvocationId, "local_invocation_id", "uint3", "SV_GroupThreadID", 0),
    value(B::LocalInvocationIndex, "local_invocation_index", "uint", "SV_GroupIndex", 0),
];

/// The system value for a built-in, and its place in a signature.
pub fn system_value(built_in: B) -> Option<(usize, SystemValue)> {
    SYSTEM_VALUES.into_iter().enumerate().find(|(_, it)| it.built_in == built_in)
}

/// A name for the variable of any built-in.
pub fn name(built_in: B) -> String {
    if let Some((_, value)) = system_value(built_in) {
        return value.name.into();
    }
    let mut name = String::new();
    for letter in built_in.name().trim_end_matches("KHR").trim_end_matches("EXT").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// The draw's first vertex and first instance, from a constant buffer that is added when they are first asked for.
pub fn first_of_draw(printer: &mut Printer) -> [String; 2] {
    if let Some(known) = &printer.language.stage.first_of_draw {
        return known.clone();
    }
    let (buffer, members) = match printer.language.options.spirv_cross_names {
        true => ("SPIRV_Cross_VertexInfo", ["SPIRV_Cross_BaseVertex", "SPIRV_Cross_BaseInstance"]),
        false => ("FirstVertex", ["first_vertex", "first_instance"]),
    };
    let members = members.map(|it| printer.names.claim(it));
    let lines = format!("    int {};\n    int {};\n", members[0], members[1]);
    declarations::added_buffer(printer, buffer, lines, printer.language.options.first_vertex_slot);
    printer.language.stage.first_of_draw.insert(members).clone()
}

fn num_workgroups(printer: &mut Printer) -> String {
    let (buffer, member) = match printer.language.options.spirv_cross_names {
        true => ("SPIRV_Cross_NumWorkgroups", "SPIRV_Cross_NumWorkgroups_1_count"),
        false => ("NumWorkgroups", "workgroup_count"),
    };
    let member = printer.names.claim(member);
    let line = format!("    uint3 {member};\n");
    declarations::added_buffer(printer, buffer, line, printer.language.options.num_workgroups_slot);
    member
}

/// The value of a built-in input that no system value gives as it is. `ask` gives the text of another built-in's
/// system value, which it adds to the signature.
pub fn computed(printer: &mut Printer, built_in: B, mut ask: impl FnMut(&mut Printer, B) -> String) -> Option<String> {
    let (target, adds_first) = (printer.language.target, printer.language.options.add_first_vertex);
    let has_start_locations = printer.language.options.shader_model == Some(68);
    let below = |printer: &mut Printer| printer.capture(operations::write_lanes_below);
    let (lane, lanes) = ("WaveGetLaneIndex()", "WaveGetLaneCount()");
    if built_in.name().contains("Subgroup") {
        require(printer, 60, format_args!("the built-in {built_in}"));
    }
    Some(match built_in {
        B::VertexIndex | B::InstanceIndex if adds_first => {
            let first = if built_in == B::VertexIndex { B::BaseVertex } else { B::BaseInstance };
            let first = match has_start_locations {
                true => ask(printer, first),
                false => first_of_draw(printer)[usize::from(first == B::BaseInstance)].clone(),
            };
            format!("{} + {first}", ask(printer, built_in))
        }
        B::BaseVertex | B::BaseInstance if !has_start_locations => {
            first_of_draw(printer)[usize::from(built_in == B::BaseInstance)].clone()
        }
        B::FragCoord => format!("float4({0}.xyz, 1.0f / {0}.w)", ask(printer, built_in)),
        B::SamplePosition => format!("GetRenderTargetSamplePosition({}) + 0.5f", ask(printer, B::SampleId)),
        // Direct3D's points are one pixel wide.
        B::PointCoord => "float2(0.5f, 0.5f)".into(),
        B::PointSize => "1.0f".into(),
        B::DeviceIndex => "0".into(),
        B::NumWorkgroups => num_workgroups(printer),
        B::PatchVertices => super::tessellation::patch_size(printer).to_string(),
        B::SubgroupSize => lanes.into(),
        B::SubgroupLocalInvocationId => lane.into(),
        B::SubgroupLtMask => format!("{}({lane})", below(printer)),
        B::SubgroupLeMask => format!("{}({lane} + 1u)", below(printer)),
        B::SubgroupEqMask => format!("{0}({lane} + 1u) ^ {0}({lane})", below(printer)),
        B::SubgroupGeMask => format!("{0}({lanes}) ^ {0}({lane})", below(printer)),
        B::SubgroupGtMask => format!("{0}({lanes}) ^ {0}({lane} + 1u)", below(printer)),
        B::SubgroupId | B::NumSubgroups if matches!(target.stage, E::GLCompute | E::MeshEXT | E::TaskEXT) => {
            let index = ask(printer, B::LocalInvocationIndex);
            super::compute::number_waves(printer, built_in, &index)
        }
        _ => return None,
    })
}
