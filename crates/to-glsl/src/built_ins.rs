//! Built-in variables. GLSL declares them itself, with its own types, and keeps those of a vertex in blocks.

use std::collections::BTreeMap;

use shadewright_eval::Scalar;
use shadewright_ir::{Decorations, GlobalVariable, Id, Kind, Module, Qualifiers, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::{BuiltIn as B, ExecutionModel as E, Op, StorageClass};

use crate::features::{self, ALWAYS, Feature, NEVER, need};
use crate::language::Printer;
use crate::types;

/// A variable that is a built-in, or a block of them.
pub struct BuiltInVariable {
    is_output: bool,
    /// Whether it has an element for each vertex or primitive, which goes on a block in GLSL.
    is_arrayed: bool,
    is_block: bool,
    members: Vec<Member>,
}

struct Member {
    built_in: B,
    ty: TypeId,
    decorations: Decorations,
    is_used: bool,
}

impl BuiltInVariable {
    pub fn of(module: &Module, variable: &GlobalVariable, stage: E) -> Option<BuiltInVariable> {
        if !matches!(variable.kind, Kind::Input | Kind::Output) {
            return None;
        }
        let member = |ty, decorations: Decorations| {
            Some(Member { built_in: decorations.built_in?, ty, decorations, is_used: false })
        };
        let (is_output, is_block) = (variable.kind == Kind::Output, variable.decorations.built_in.is_none());
        let is_in_block = |built_in| {
            matches!(built_in, B::Position | B::PointSize | B::ClipDistance | B::CullDistance)
                || stage == E::MeshEXT && is_of_primitive(built_in)
        };
        let is_arrayed = variable.is_arrayed(stage) && variable.decorations.built_in.is_none_or(is_in_block);
        let members = match is_block {
            true => module
                .members(variable.element)
                .iter()
                .map(|it| member(it.ty, it.decorations))
                .collect::<Option<Vec<_>>>()?,
            false => {
                vec![member(if is_arrayed { module.element(variable.ty)? } else { variable.ty }, variable.decorations)?]
            }
        };
        (!members.is_empty()).then_some(BuiltInVariable { is_output, is_arrayed, is_block, members })
    }

    /// Which member `indices` select, if they go that far.
    fn selected(&self, module: &Module, indices: &[Id]) -> Option<usize> {
        let within = indices.get(usize::from(self.is_arrayed)..)?;
        if self.is_block { module.index(*within.first()?).map(|index| index as usize) } else { Some(0) }
    }
}

fn is_of_primitive(built_in: B) -> bool {
    matches!(built_in, B::PrimitiveId | B::Layer | B::ViewportIndex | B::CullPrimitiveEXT | B::PrimitiveShadingRateKHR)
}

const DRAW_PARAMETERS: Feature =
    Feature::since("the first vertex and instance", 460, NEVER).or(120, "GL_ARB_shader_draw_parameters");

/// A built-in's name, the sign of its integers, and what it needs.
#[rustfmt::skip]
fn spelling(printer: &Printer, built_in: B, is_output: bool) -> Option<(&'static str, Option<Scalar>, Feature)> {
    let (stage, target) = (printer.language.stage, printer.language.target);
    let (int, uint, rays) = (Some(Scalar::I32), Some(Scalar::U32), features::RAY_TRACING);
    let draw = |core, extended| (if target.has(DRAW_PARAMETERS) { core } else { extended }, int, DRAW_PARAMETERS);
    let distances = |name, desktop| Feature::since(name, desktop, NEVER).or(130, "GL_ARB_cull_distance").or_es(300, "GL_EXT_clip_cull_distance");
    let is_before_geometry = matches!(stage, E::Vertex | E::TessellationEvaluation);
    let rates = Feature::vulkan("GL_EXT_fragment_shading_rate");
    Some(match built_in {
        B::Position => ("gl_Position", None, ALWAYS),
        B::PointSize if target.is_es && stage == E::Geometry => ("gl_PointSize", None, Feature::extension("GL_EXT_geometry_point_size")),
        B::PointSize if target.is_es && stage != E::Vertex => ("gl_PointSize", None, Feature::extension("GL_EXT_tessellation_point_size")),
        B::PointSize => ("gl_PointSize", None, ALWAYS),
        B::ClipDistance => ("gl_ClipDistance", None, distances("clip distances", 130)),
        B::CullDistance => ("gl_CullDistance", None, distances("cull distances", 450)),
        B::VertexIndex | B::VertexId if target.is_vulkan => ("gl_VertexIndex", int, ALWAYS),
        B::VertexIndex | B::VertexId => ("gl_VertexID", int, Feature::since("the vertex's index", 130, 300).or(120, "GL_EXT_gpu_shader4")),
        B::InstanceIndex if target.is_vulkan => ("gl_InstanceIndex", int, ALWAYS),
        B::InstanceIndex | B::InstanceId if !target.is_since(140, 300) => {
            ("gl_InstanceIDARB", int, Feature::since("the instance's index", NEVER, NEVER).or(110, "GL_ARB_draw_instanced"))
        }
        B::InstanceIndex | B::InstanceId => ("gl_InstanceID", int, ALWAYS),
        B::BaseVertex => draw("gl_BaseVertex", "gl_BaseVertexARB"),
        B::BaseInstance => draw("gl_BaseInstance", "gl_BaseInstanceARB"),
        B::DrawIndex => draw("gl_DrawID", "gl_DrawIDARB"),
        B::PrimitiveId if stage == E::Geometry && !is_output => ("gl_PrimitiveIDIn", int, ALWAYS),
        B::PrimitiveId => ("gl_PrimitiveID", int, if stage == E::Fragment { features::GEOMETRY } else { ALWAYS }),
        B::InvocationId => ("gl_InvocationID", int, Feature::since("several invocations of a geometry shader", 400, 310).or(150, "GL_ARB_gpu_shader5")),
        B::Layer if is_before_geometry => ("gl_Layer", int, Feature::extension("GL_ARB_shader_viewport_layer_array")),
        B::ViewportIndex if is_before_geometry => ("gl_ViewportIndex", int, Feature::extension("GL_ARB_shader_viewport_layer_array")),
        B::Layer if stage == E::Fragment => ("gl_Layer", int, Feature { desktop: 430, ..features::GEOMETRY }.or(150, "GL_ARB_fragment_layer_viewport")),
        B::Layer => ("gl_Layer", int, ALWAYS),
        B::ViewportIndex => ("gl_ViewportIndex", int, Feature::since("several viewports", 430, NEVER).or(150, "GL_ARB_viewport_array GL_ARB_fragment_layer_viewport").or_es(320, "GL_OES_viewport_array")),
        B::TessLevelOuter => ("gl_TessLevelOuter", None, ALWAYS),
        B::TessLevelInner => ("gl_TessLevelInner", None, ALWAYS),
        B::TessCoord => ("gl_TessCoord", None, ALWAYS),
        B::PatchVertices => ("gl_PatchVerticesIn", int, ALWAYS),
        B::ViewIndex if target.is_vulkan => ("gl_ViewIndex", int, Feature::vulkan("GL_EXT_multiview")),
        B::ViewIndex => ("gl_ViewID_OVR", uint, Feature::extension("GL_OVR_multiview2").or_es(300, "GL_OVR_multiview2")),
        B::DeviceIndex => ("gl_DeviceIndex", int, Feature::vulkan("GL_EXT_device_group")),

        B::FragCoord => ("gl_FragCoord", None, ALWAYS),
        B::PointCoord => ("gl_PointCoord", None, Feature::since("point sprites", 120, 100)),
        B::FrontFacing => ("gl_FrontFacing", None, ALWAYS),
        B::FragDepth if target.is_es && target.is_legacy() => ("gl_FragDepthEXT", None, Feature::since("writing depth", 110, 300).or_es(100, "GL_EXT_frag_depth")),
        B::FragDepth => ("gl_FragDepth", None, ALWAYS),
        B::HelperInvocation => ("gl_HelperInvocation", None, Feature::since("knowing a helper invocation", 450, 310)),
        B::SampleId => ("gl_SampleID", int, features::SAMPLES),
        B::SamplePosition => ("gl_SamplePosition", None, features::SAMPLES),
        B::SampleMask if is_output => ("gl_SampleMask", int, features::SAMPLES),
        B::SampleMask => ("gl_SampleMaskIn", int, features::SAMPLES.or(150, "GL_ARB_gpu_shader5")),
        B::FragStencilRefEXT => ("gl_FragStencilRefARB", int, Feature::since("writing the stencil", NEVER, NEVER).or(120, "GL_ARB_shader_stencil_export")),
        B::FullyCoveredEXT => ("gl_FragFullyCoveredNV", None, Feature::extension("GL_NV_conservative_raster_underestimation")),
        B::BaryCoordKHR => ("gl_BaryCoordEXT", None, features::BARYCENTRICS),
        B::BaryCoordNoPerspKHR => ("gl_BaryCoordNoPerspEXT", None, features::BARYCENTRICS),
        B::FragSizeEXT => ("gl_FragSizeEXT", int, Feature::vulkan("GL_EXT_fragment_invocation_density")),
        B::FragInvocationCountEXT => ("gl_FragInvocationCountEXT", int, Feature::vulkan("GL_EXT_fragment_invocation_density")),
        B::ShadingRateKHR => ("gl_ShadingRateEXT", int, rates),
        B::PrimitiveShadingRateKHR => ("gl_PrimitiveShadingRateEXT", int, rates),

        B::NumWorkgroups => ("gl_NumWorkGroups", uint, ALWAYS),
        B::WorkgroupSize => ("gl_WorkGroupSize", uint, ALWAYS),
        B::WorkgroupId => ("gl_WorkGroupID", uint, ALWAYS),
        B::LocalInvocationId => ("gl_LocalInvocationID", uint, ALWAYS),
        B::GlobalInvocationId => ("gl_GlobalInvocationID", uint, ALWAYS),
        B::LocalInvocationIndex => ("gl_LocalInvocationIndex", uint, ALWAYS),
        B::SubgroupSize => ("gl_SubgroupSize", uint, features::SUBGROUPS),
        B::SubgroupLocalInvocationId => ("gl_SubgroupInvocationID", uint, features::SUBGROUPS),
        B::NumSubgroups => ("gl_NumSubgroups", uint, features::SUBGROUPS),
        B::SubgroupId => ("gl_SubgroupID", uint, features::SUBGROUPS),
        B::SubgroupEqMask => ("gl_SubgroupEqMask", uint, features::BALLOTS),
        B::SubgroupGeMask => ("gl_SubgroupGeMask", uint, features::BALLOTS),
        B::SubgroupGtMask => ("gl_SubgroupGtMask", uint, features::BALLOTS),
        B::SubgroupLeMask => ("gl_SubgroupLeMask", uint, features::BALLOTS),
        B::SubgroupLtMask => ("gl_SubgroupLtMask", uint, features::BALLOTS),
        B::PrimitivePointIndicesEXT => ("gl_PrimitivePointIndicesEXT", uint, ALWAYS),
        B::PrimitiveLineIndicesEXT => ("gl_PrimitiveLineIndicesEXT", uint, ALWAYS),
        B::PrimitiveTriangleIndicesEXT => ("gl_PrimitiveTriangleIndicesEXT", uint, ALWAYS),
        B::CullPrimitiveEXT => ("gl_CullPrimitiveEXT", None, ALWAYS),

        B::LaunchIdKHR => ("gl_LaunchIDEXT", uint, rays),
        B::LaunchSizeKHR => ("gl_LaunchSizeEXT", uint, rays),
        B::WorldRayOriginKHR => ("gl_WorldRayOriginEXT", None, rays),
        B::WorldRayDirectionKHR => ("gl_WorldRayDirectionEXT", None, rays),
        B::ObjectRayOriginKHR => ("gl_ObjectRayOriginEXT", None, rays),
        B::ObjectRayDirectionKHR => ("gl_ObjectRayDirectionEXT", None, rays),
        B::RayTminKHR => ("gl_RayTminEXT", None, rays),
        B::RayTmaxKHR => ("gl_RayTmaxEXT", None, rays),
        B::InstanceCustomIndexKHR => ("gl_InstanceCustomIndexEXT", int, rays),
        B::RayGeometryIndexKHR => ("gl_GeometryIndexEXT", int, rays),
        B::ObjectToWorldKHR => ("gl_ObjectToWorldEXT", None, rays),
        B::WorldToObjectKHR => ("gl_WorldToObjectEXT", None, rays),
        B::HitKindKHR => ("gl_HitKindEXT", uint, rays),
        B::IncomingRayFlagsKHR => ("gl_IncomingRayFlagsEXT", uint, rays),
        B::CullMaskKHR => ("gl_CullMaskEXT", uint, Feature::rays("GL_EXT_ray_cull_mask")),
        B::HitTriangleVertexPositionsKHR => ("gl_HitTriangleVertexPositionsEXT", None, Feature::rays("GL_EXT_ray_tracing_position_fetch")),
        B::ClusterIDNV => ("gl_ClusterIDNV", int, Feature::rays("GL_NV_cluster_acceleration_structure")),
        _ => return None,
    })
}

/// The array of blocks that holds a built-in of each vertex or primitive, and the block's own name.
fn block_names(stage: E, built_in: B, is_output: bool) -> (&'static str, &'static str) {
    match (stage, is_output) {
        (E::MeshEXT, _) if is_of_primitive(built_in) => ("gl_MeshPrimitivesEXT", "gl_MeshPerPrimitiveEXT"),
        (E::MeshEXT, _) => ("gl_MeshVerticesEXT", "gl_MeshPerVertexEXT"),
        (_, true) => ("gl_out", "gl_PerVertex"),
        (_, false) => ("gl_in", "gl_PerVertex"),
    }
}

/// Writes a built-in, and gives how many of `indices` went into its name.
pub fn root(printer: &mut Printer, root: Id, indices: &[Id]) -> usize {
    let Some(variable) = printer.language.built_ins.get_mut(&root) else { return 0 };
    let (is_output, is_arrayed, count) =
        (variable.is_output, variable.is_arrayed, usize::from(variable.is_arrayed) + usize::from(variable.is_block));
    let Some(member) = variable.selected(printer.module, indices).and_then(|index| variable.members.get_mut(index))
    else {
        printer.refuse("a block of built-ins as a whole");
        return indices.len();
    };
    member.is_used = true;
    let built_in = member.built_in;
    let Some((name, _, feature)) = spelling(printer, built_in, is_output) else {
        printer.refuse(format_args!("the built-in {built_in}"));
        return count;
    };
    need(printer, feature);
    if is_arrayed {
        printer.push(block_names(printer.language.stage, built_in, is_output).0);
        printer.index(indices[0]);
        printer.push(".");
    }
    printer.push(name);
    count
}

/// The built-in that `pointer` points into, with the integers that GLSL gives it.
fn pointed_at(printer: &Printer, pointer: Id) -> Option<(B, Scalar)> {
    matches!(printer.module.storage_class(pointer), Some(StorageClass::Input | StorageClass::Output)).then_some(())?;
    let (root, indices) = printer.path(pointer);
    let variable = printer.language.built_ins.get(&root)?;
    let built_in = variable.members.get(variable.selected(printer.module, &indices)?)?.built_in;
    let (_, scalar, _) = spelling(printer, built_in, variable.is_output)?;
    Some((built_in, scalar?))
}

pub fn load(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let pointer = printer.module.argument(id, 0);
    let Some((built_in, scalar)) = pointed_at(printer, pointer) else { return false };
    // Vulkan counts instances from the draw's first, and OpenGL from zero.
    let adds_base = built_in == B::InstanceIndex
        && !printer.language.target.is_vulkan
        && !printer.language.options.no_base_instance;
    printer.giving(id, scalar, context, |printer, context| {
        printer.bracketed(if adds_base { Precedence::Sum } else { Precedence::Postfix }, context, |printer| {
            printer.place(pointer);
            if adds_base {
                printer.language.uses_base_instance = true;
                printer.text.extend([" + ", &printer.language.base_instance]);
            }
        })
    });
    true
}

pub fn store(printer: &mut Printer, id: Id) -> bool {
    let (module, pointer) = (printer.module, printer.module.argument(id, 0));
    let Some((_, scalar)) = (module[id].op == Op::Store).then(|| pointed_at(printer, pointer)).flatten() else {
        return false;
    };
    printer.place(pointer);
    printer.push(" = ");
    printer.converted(module.argument(id, 1), scalar, Precedence::Statement);
    true
}

/// What the text must say of one built-in that it has used.
struct Redeclared {
    name: &'static str,
    built_in: B,
    ty: TypeId,
    decorations: Decorations,
}

/// Declares again the built-ins that need a length or a qualifier, alone or with the rest of their block.
pub fn redeclarations(printer: &mut Printer) {
    let (stage, options) = (printer.language.stage, printer.language.options);
    let mut blocks: BTreeMap<(bool, bool, bool), Vec<Redeclared>> = BTreeMap::new();
    for variable in printer.language.built_ins.values() {
        for &Member { built_in, ty, decorations, is_used } in &variable.members {
            let is_in_block = variable.is_arrayed
                || stage != E::Fragment
                    && matches!(built_in, B::Position | B::PointSize | B::ClipDistance | B::CullDistance);
            let is_wanted = is_used || options.separate_shader_objects && built_in == B::Position;
            if let Some((name, ..)) = spelling(printer, built_in, variable.is_output).filter(|_| is_wanted) {
                let key = (is_in_block, variable.is_output, variable.is_arrayed && is_of_primitive(built_in));
                blocks.entry(key).or_default().push(Redeclared { name, built_in, ty, decorations });
            }
        }
    }
    for ((is_in_block, is_output, _), mut members) in blocks {
        members.sort_by_key(|member| member.built_in);
        members.dedup_by_key(|member| member.built_in);
        let is_arrayed = stage == E::MeshEXT || stage == E::TessellationControl || !is_output;
        let is_sized = |member: &Redeclared| matches!(member.built_in, B::ClipDistance | B::CullDistance);
        let is_captured = members.iter().any(|member| member.decorations.offset.is_some());
        let is_invariant = |member: &Redeclared| is_output && member.decorations.has(Qualifiers::INVARIANT);
        let needs_block = options.separate_shader_objects && !printer.language.target.is_es
            || is_captured
            || is_arrayed && members.iter().any(|it| is_sized(it) || is_invariant(it));
        if is_in_block && needs_block {
            redeclare_block(printer, &members, is_output, is_arrayed);
            continue;
        }
        for member in &members {
            if is_sized(member) {
                printer.push(if is_output { "out " } else { "in " });
                types::declarator(printer, member.ty, false, |printer| printer.push(member.name));
                printer.push(";\n");
            }
            if is_invariant(member) {
                writeln!(printer, "invariant {};", member.name);
            }
        }
    }
}

fn redeclare_block(printer: &mut Printer, members: &[Redeclared], is_output: bool, is_arrayed: bool) {
    let (instance, block) = block_names(printer.language.stage, members[0].built_in, is_output);
    if let Some(layout) = printer.language.facts.built_in_capture.clone().filter(|_| is_output) {
        need(printer, features::ENHANCED_LAYOUTS);
        write!(printer, "layout({layout}) ");
    }
    printer.text.extend([
        if is_of_primitive(members[0].built_in) { "perprimitiveEXT " } else { "" },
        if is_output { "out " } else { "in " },
        block,
    ]);
    printer.braces(|printer| {
        for member in members {
            printer.start_line();
            member.decorations.offset.into_iter().for_each(|offset| write!(printer, "layout(xfb_offset = {offset}) "));
            printer.push(if is_output && member.decorations.has(Qualifiers::INVARIANT) { "invariant " } else { "" });
            types::declarator(printer, member.ty, false, |printer| printer.push(member.name));
            printer.push(";\n");
        }
    });
    match (is_arrayed, printer.language.stage) {
        (false, _) => printer.push(";\n"),
        (true, E::TessellationControl | E::TessellationEvaluation) if !is_output => {
            writeln!(printer, " {instance}[gl_MaxPatchVertices];")
        }
        (true, _) => writeln!(printer, " {instance}[];"),
    }
}
