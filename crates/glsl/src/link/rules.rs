//! The rules that a whole stage must keep.
//!
//! They depend on all its files, and on which variables the code names, so they cannot be checked at a declaration.

use shadewright_spirv::{BuiltIn, ExecutionMode};

use crate::messages;
use crate::options::Stage;
use crate::program::{Program, Usage, Variable};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::tables::Extension;

const INDEX_ARRAYS: [(BuiltIn, ExecutionMode); 3] = [
    (BuiltIn::PrimitivePointIndicesEXT, ExecutionMode::OutputPoints),
    (BuiltIn::PrimitiveLineIndicesEXT, ExecutionMode::OutputLinesEXT),
    (BuiltIn::PrimitiveTriangleIndicesEXT, ExecutionMode::OutputTrianglesEXT),
];

pub fn check_stage(session: &mut Session, program: &Program) {
    let (stage, layout, dialect) = (program.dialect.stage, &program.layout, &program.dialect);
    let globals = || program.globals.iter().map(|&id| &program.variables[id]);
    let count = |wanted: &dyn Fn(&Variable) -> bool| globals().filter(|it| wanted(it)).count();
    let is_used = |name: &str| count(&|it| it.usage.contains(Usage::USED) && &session.names[it.name] == name) > 0;
    let is_output = |it: &Variable| it.qualifiers.storage == Storage::Out && !it.usage.contains(Usage::PREDECLARED);
    let is_shared = |it: &Variable, in_block| {
        it.qualifiers.storage == Storage::Shared && program.types.as_block(it.ty).is_some() == in_block
    };
    let is_fragment = stage == Stage::Fragment;
    let (color, data) = (is_fragment && is_used("gl_FragColor"), is_fragment && is_used("gl_FragData"));
    let overflows = |&(buffer, stride): &(u32, u32)| {
        program
            .xfb_extents
            .iter()
            .any(|it| it.buffer == buffer && (it.end > stride.into() || stride % it.alignment != 0))
    };
    let rules: [(bool, messages::StageMessage); _] = [
        (
            count(&|it| it.qualifiers.layout.has(Key::PushConstant)) > 1
                && !dialect.is_on(Extension::NV_push_constant_bank),
            messages::second_push_constant_block,
        ),
        (count(&|it| it.qualifiers.layout.has(Key::ShaderRecord)) > 1, messages::second_shader_record),
        (count(&|it| it.qualifiers.storage == Storage::TaskPayload) > 1, messages::second_task_payload),
        (
            count(&|it| is_shared(it, true)) > 0 && count(&|it| is_shared(it, false)) > 0,
            messages::mixed_shared_variables,
        ),
        (color && data, messages::color_and_data_used),
        (
            (color || data) && count(&|it| is_output(it) && it.usage.contains(Usage::USED)) > 0,
            messages::legacy_and_own_outputs,
        ),
        (
            is_fragment
                && dialect.is_es()
                && count(&is_output) > 1
                && count(&|it| is_output(it) && !it.qualifiers.layout.has(Key::Location)) > 0,
            messages::outputs_without_locations,
        ),
        (stage == Stage::TessControl && !layout.has(Key::Vertices), messages::no_patch_size),
        (
            matches!(stage, Stage::TessEvaluation | Stage::Geometry) && !layout.has(Key::Primitive),
            messages::no_input_primitive,
        ),
        (
            matches!(stage, Stage::Geometry | Stage::Mesh) && !layout.has(Key::OutputPrimitive),
            messages::no_output_primitive,
        ),
        (matches!(stage, Stage::Geometry | Stage::Mesh) && !layout.has(Key::Vertices), messages::no_max_vertices),
        (stage == Stage::Mesh && !layout.has(Key::Primitives), messages::no_max_primitives),
        (
            stage == Stage::Mesh
                && INDEX_ARRAYS.iter().any(|&(built_in, primitive)| {
                    layout.get(Key::OutputPrimitive).is_some_and(|it| it != primitive.0)
                        && count(&|it| it.built_in == Some(built_in)) > 0
                }),
            messages::indices_for_other_primitive,
        ),
        (program.xfb_strides.iter().any(overflows), messages::bad_xfb_stride),
    ];
    rules.into_iter().filter(|&(is_broken, _)| is_broken).for_each(|(_, message)| session.report(message(stage)));
}
