//! What belongs to the stage as a whole: the header, its layout qualifiers, and the ways that an invocation ends.

use shadewright_ir::{Dimension, Id, Mode};
use shadewright_spirv::{ExecutionMode as M, ExecutionModel as E, Op, StorageClass};

use crate::features::{self, ALWAYS, Feature, NEVER, need};
use crate::language::Printer;

fn stage_feature(stage: E) -> Option<Feature> {
    Some(match stage {
        E::Vertex | E::Fragment => ALWAYS,
        E::Geometry => features::GEOMETRY,
        E::TessellationControl | E::TessellationEvaluation => Feature::since("tessellation shaders", 400, 320)
            .or(150, "GL_ARB_tessellation_shader")
            .or_es(310, "GL_EXT_tessellation_shader"),
        E::GLCompute => Feature::since("compute shaders", 430, 310).or(330, "GL_ARB_compute_shader"),
        E::TaskEXT | E::MeshEXT => features::MESHES,
        E::RayGenerationKHR | E::IntersectionKHR | E::AnyHitKHR | E::ClosestHitKHR | E::MissKHR | E::CallableKHR => {
            features::RAY_TRACING
        }
        _ => return None,
    })
}

/// Writes the version, the extensions and the default precisions. Nothing may need a feature after this.
pub fn header(printer: &mut Printer) {
    let (target, options) = (printer.language.target, printer.language.options);
    writeln!(printer, "#version {}{}", target.version, if target.is_es && target.version > 100 { " es" } else { "" });
    let is_identifier =
        |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    for extension in
        printer.language.extensions.clone().into_iter().chain(options.extensions.iter().map(String::as_str))
    {
        match is_identifier(extension) {
            true => writeln!(printer, "#extension {extension} : require"),
            false => printer.refuse(format_args!("an extension called {extension:?}")),
        }
    }
    // A driver that can say where instances start does; with any other, the host sets a uniform.
    let base = printer.language.uses_base_instance.then(|| printer.language.base_instance.clone());
    if let Some(base) = base.as_ref().filter(|_| !target.is_es) {
        let extension = "GL_ARB_shader_draw_parameters";
        writeln!(printer, "#ifdef {extension}\n#extension {extension} : enable\n#define {base} gl_BaseInstanceARB");
        writeln!(printer, "#else\nuniform int {base};\n#endif");
    }
    if target.is_es {
        printer.push("precision highp float;\nprecision highp int;\n");
        base.into_iter().for_each(|base| writeln!(printer, "uniform int {base};"));
    }
}

/// The qualifier for a mode, what it qualifies, and what it needs. `None` for a mode that GLSL implies or cannot say.
#[rustfmt::skip]
fn qualifier(mode: &Mode, stage: E) -> Option<(String, &'static str, Feature)> {
    let number = |name: &str| format!("{name} = {}", mode.parameters.first().unwrap_or(&0));
    let depth = Feature::since("conservative depth", 420, NEVER).or(130, "GL_ARB_conservative_depth").or_es(300, "GL_EXT_conservative_depth");
    let derivatives = Feature::extension("GL_NV_compute_shader_derivatives");
    let mesh_derivatives = Feature::extension("GL_KHR_compute_shader_derivatives");
    let (text, what, feature) = match (mode.mode, stage) {
        (M::OutputVertices, E::TessellationControl) => return Some((number("vertices"), "out", ALWAYS)),
        (M::OutputVertices, E::Geometry | E::MeshEXT) => return Some((number("max_vertices"), "out", ALWAYS)),
        (M::OutputPrimitivesEXT, _) => return Some((number("max_primitives"), "out", ALWAYS)),
        (M::Invocations, _) if mode.parameters != [1] => return Some((number("invocations"), "in", Feature { es: 310, ..features::BIT_FIELDS })),
        (_, E::TessellationControl) => return None,
        (M::InputPoints, _) => ("points", "in", ALWAYS),
        (M::InputLines, _) => ("lines", "in", ALWAYS),
        (M::InputLinesAdjacency, _) => ("lines_adjacency", "in", ALWAYS),
        (M::Triangles, _) => ("triangles", "in", ALWAYS),
        (M::InputTrianglesAdjacency, _) => ("triangles_adjacency", "in", ALWAYS),
        (M::Quads, _) => ("quads", "in", ALWAYS),
        (M::Isolines, _) => ("isolines", "in", ALWAYS),
        (M::SpacingEqual, _) => ("equal_spacing", "in", ALWAYS),
        (M::SpacingFractionalEven, _) => ("fractional_even_spacing", "in", ALWAYS),
        (M::SpacingFractionalOdd, _) => ("fractional_odd_spacing", "in", ALWAYS),
        (M::VertexOrderCw, _) => ("cw", "in", ALWAYS),
        (M::VertexOrderCcw, _) => ("ccw", "in", ALWAYS),
        (M::PointMode, _) => ("point_mode", "in", ALWAYS),
        (M::OutputPoints, _) => ("points", "out", ALWAYS),
        (M::OutputLineStrip, _) => ("line_strip", "out", ALWAYS),
        (M::OutputTriangleStrip, _) => ("triangle_strip", "out", ALWAYS),
        (M::OutputLinesEXT, _) => ("lines", "out", ALWAYS),
        (M::OutputTrianglesEXT, _) => ("triangles", "out", ALWAYS),
        (M::EarlyFragmentTests, _) => ("early_fragment_tests", "in", features::STORAGE_IMAGES),
        (M::PostDepthCoverage, _) => ("post_depth_coverage", "in", Feature::extension("GL_ARB_post_depth_coverage").or_es(310, "GL_EXT_post_depth_coverage")),
        (M::DepthGreater, _) => ("depth_greater", "out float gl_FragDepth", depth),
        (M::DepthLess, _) => ("depth_less", "out float gl_FragDepth", depth),
        (M::DepthUnchanged, _) => ("depth_unchanged", "out float gl_FragDepth", depth),
        (M::PixelInterlockOrderedEXT, _) => ("pixel_interlock_ordered", "in", features::INTERLOCK),
        (M::PixelInterlockUnorderedEXT, _) => ("pixel_interlock_unordered", "in", features::INTERLOCK),
        (M::SampleInterlockOrderedEXT, _) => ("sample_interlock_ordered", "in", features::INTERLOCK),
        (M::SampleInterlockUnorderedEXT, _) => ("sample_interlock_unordered", "in", features::INTERLOCK),
        (M::DerivativeGroupQuadsKHR, E::TaskEXT | E::MeshEXT) => ("derivative_group_quadsKHR", "in", mesh_derivatives),
        (M::DerivativeGroupLinearKHR, E::TaskEXT | E::MeshEXT) => ("derivative_group_linearKHR", "in", mesh_derivatives),
        (M::DerivativeGroupQuadsKHR, _) => ("derivative_group_quadsNV", "in", derivatives),
        (M::DerivativeGroupLinearKHR, _) => ("derivative_group_linearNV", "in", derivatives),
        (M::QuadDerivativesKHR, _) => ("quad_derivatives", "in", Feature::vulkan("GL_EXT_shader_quad_control")),
        (M::RequireFullQuadsKHR, _) => ("full_quads", "in", Feature::vulkan("GL_EXT_shader_quad_control")),
        _ => return None,
    };
    Some((text.into(), what, feature))
}

/// Writes the stage's own `layout(...) in;` and `layout(...) out;`.
pub fn layout(printer: &mut Printer) {
    let (module, stage, target) = (printer.module, printer.language.stage, printer.language.target);
    match stage_feature(stage) {
        Some(feature) => need(printer, feature),
        None => printer.refuse(format_args!("a {stage} shader")),
    }
    let mut qualifiers: Vec<(String, &str)> = workgroup_size(printer).into_iter().map(|text| (text, "in")).collect();
    for mode in module.modes() {
        match qualifier(&mode, stage) {
            // A promise about depth is only a hint.
            Some((_, what, feature)) if what.ends_with("Depth") && !target.can_have(feature) => {}
            Some((text, what, feature)) => {
                need(printer, feature);
                qualifiers.push((text, what));
            }
            None => other_mode(printer, &mode),
        }
    }
    if let Some(count) = printer.language.options.view_count.filter(|_| stage == E::Vertex) {
        need(printer, Feature::extension("GL_OVR_multiview2").or_es(300, "GL_OVR_multiview2"));
        qualifiers.push((format!("num_views = {count}"), "in"));
    }
    qualifiers.sort_by_key(|&(_, what)| what);
    for group in qualifiers.chunk_by(|(_, one), (_, other)| one == other) {
        let (texts, (_, what)): (Vec<&str>, _) = (group.iter().map(|(text, _)| &**text).collect(), &group[0]);
        writeln!(printer, "layout({}) {what};", texts.join(", "));
    }
}

/// Float controls have no qualifier, but Vulkan's GLSL can spell any mode by its number.
fn other_mode(printer: &mut Printer, mode: &Mode) {
    use shadewright_spirv::Capability;
    let controls =
        [M::DenormPreserve, M::DenormFlushToZero, M::SignedZeroInfNanPreserve, M::RoundingModeRTE, M::RoundingModeRTZ];
    if let (true, true, &[width]) = (controls.contains(&mode.mode), printer.language.target.is_vulkan, mode.parameters)
    {
        need(printer, Feature::vulkan("GL_EXT_spirv_intrinsics"));
        let (capability, number) =
            (mode.mode.capabilities().first().copied().unwrap_or(Capability::Shader), u32::from(mode.mode));
        let needs = format!("extensions = [\"SPV_KHR_float_controls\"], capabilities = [{}]", u32::from(capability));
        writeln!(printer, "spirv_execution_mode({needs}, {number}, {width}); // {}", mode.mode);
    }
}

/// The attributes that follow `void main()`.
pub fn attributes(printer: &mut Printer) {
    let attributes = [
        (M::MaximallyReconvergesKHR, "maximally_reconverges", "GL_EXT_maximal_reconvergence"),
        (M::SubgroupUniformControlFlowKHR, "subgroup_uniform_control_flow", "GL_EXT_subgroup_uniform_control_flow"),
    ];
    for (mode, attribute, extension) in attributes {
        if printer.module.modes().any(|known| known.mode == mode) {
            need(printer, Feature::vulkan(extension));
            write!(printer, " [[{attribute}]]");
        }
    }
}

/// SPIR-V makes a specialization constant unsigned by adding zero to it.
fn before_sign_change(module: &shadewright_ir::Module, id: Id) -> Id {
    let is_sum = module[id].op == Op::SpecConstantOp && module.literal(id, 0) == u32::from(Op::IAdd.0);
    if is_sum && module.bits(module.argument(id, 2)) == Some(0) { module.argument(id, 1) } else { id }
}

fn workgroup_size(printer: &mut Printer) -> Vec<String> {
    let (module, target) = (printer.module, printer.language.target);
    let mut qualifiers = Vec::new();
    for (axis, dimension) in
        ["x", "y", "z"].into_iter().zip(printer.language.facts.workgroup_size.into_iter().flatten())
    {
        let (size, spec_id) = match dimension {
            Dimension::Literal(size) => (Some(size.into()), None),
            Dimension::Constant(id) => {
                let id = before_sign_change(module, id);
                (module.default_bits(id), module.spec_id(id).filter(|_| !module.is_constant(id)))
            }
        };
        match (size, spec_id) {
            (Some(1), None) if axis != "x" => {}
            (Some(size), Some(id)) if target.is_vulkan => {
                qualifiers.push(format!("local_size_{axis} = {size}, local_size_{axis}_id = {id}"))
            }
            (Some(_), Some(id)) => {
                qualifiers.push(format!("local_size_{axis} = {}", crate::declarations::macro_name(printer, id)))
            }
            (Some(size), None) => qualifiers.push(format!("local_size_{axis} = {size}")),
            (None, _) => printer.refuse("a workgroup size that is computed from specialization constants"),
        }
    }
    qualifiers
}

/// What the entry point does last, as statements without their semicolons.
pub fn epilogue(printer: &Printer) -> Vec<String> {
    let options = printer.language.options;
    let has_position = matches!(printer.language.stage, E::Vertex | E::TessellationEvaluation);
    let adjustments = position_adjustments(options).filter(|_| has_position).map(String::from);
    adjustments.chain(printer.language.demoted.iter().map(|demoted| format!("if ({demoted}) discard"))).collect()
}

fn position_adjustments(options: &crate::Options) -> impl Iterator<Item = &'static str> {
    let depth = options.fix_clip_space.then_some("gl_Position.z = 2.0 * gl_Position.z - gl_Position.w");
    depth.into_iter().chain(options.flip_y.then_some("gl_Position.y = -gl_Position.y"))
}

fn write_before(printer: &mut Printer, statements: impl IntoIterator<Item = String>) {
    for statement in statements {
        writeln!(printer, "{statement};");
        printer.start_line();
    }
}

/// Writes a statement that ends an invocation or demotes it, or what must come before another. True if it is complete.
pub fn statement(printer: &mut Printer, id: Id) -> bool {
    let (module, demoted) = (printer.module, printer.language.demoted.clone());
    let is_visible =
        |pointer| matches!(module.storage_class(pointer), Some(StorageClass::StorageBuffer | StorageClass::Uniform));
    let interlock = |arb, nv| if printer.language.target.is_es { nv } else { arb };
    let (text, feature) = match (module[id].op, demoted) {
        (Op::Kill | Op::TerminateInvocation, _) => ("discard", ALWAYS),
        (Op::DemoteToHelperInvocation, None) => ("demote", Feature::vulkan("GL_EXT_demote_to_helper_invocation")),
        (Op::DemoteToHelperInvocation, Some(demoted)) => {
            printer.push(&demoted);
            (" = true", ALWAYS)
        }
        (Op::IgnoreIntersectionKHR, _) => ("ignoreIntersectionEXT", ALWAYS),
        (Op::TerminateRayKHR, _) => ("terminateRayEXT", ALWAYS),
        (Op::BeginInvocationInterlockEXT, _) => {
            (interlock("beginInvocationInterlockARB()", "beginInvocationInterlockNV()"), features::INTERLOCK)
        }
        (Op::EndInvocationInterlockEXT, _) => {
            (interlock("endInvocationInterlockARB()", "endInvocationInterlockNV()"), features::INTERLOCK)
        }
        // An invocation that has been demoted goes on for its neighbours' derivatives, but writes nothing.
        (op @ (Op::Store | Op::ImageWrite), Some(demoted))
            if op == Op::ImageWrite || is_visible(module.argument(id, 0)) =>
        {
            write!(printer, "if (!{demoted}) ");
            return false;
        }
        (Op::Return, _) if printer.language.is_in_main => {
            write_before(printer, epilogue(printer));
            return false;
        }
        (Op::EmitVertex | Op::EmitStreamVertex, _) => {
            write_before(printer, position_adjustments(printer.language.options).map(String::from));
            return false;
        }
        _ => return false,
    };
    need(printer, feature);
    printer.push(text);
    true
}
