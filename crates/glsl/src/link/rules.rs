//! The rules that a whole stage must keep.

use shadewright_spirv::{BuiltIn, ExecutionMode};

use super::fail;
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
            .any(|&(it, end, alignment)| it == buffer && (end > stride.into() || stride % alignment != 0))
    };
    let rules = [
        (
            count(&|it| it.qualifiers.layout.has(Key::PushConstant)) > 1
                && !dialect.is_on(Extension::NV_push_constant_bank),
            "there can be only one `push_constant` block",
        ),
        (count(&|it| it.qualifiers.layout.has(Key::ShaderRecord)) > 1, "there can be only one shader record block"),
        (
            count(&|it| it.qualifiers.storage == Storage::TaskPayload) > 1,
            "there can be only one `taskPayloadSharedEXT` variable",
        ),
        (
            count(&|it| is_shared(it, true)) > 0 && count(&|it| is_shared(it, false)) > 0,
            "shared variables must be all in blocks, or all outside them",
        ),
        (color && data, "`gl_FragColor` and `gl_FragData` cannot both be used"),
        (
            (color || data) && count(&|it| is_output(it) && it.usage.contains(Usage::USED)) > 0,
            "`gl_FragColor` and `gl_FragData` cannot be used with other outputs",
        ),
        (
            is_fragment
                && dialect.is_es()
                && count(&is_output) > 1
                && count(&|it| is_output(it) && !it.qualifiers.layout.has(Key::Location)) > 0,
            "several outputs each need a location",
        ),
        (stage == Stage::TessControl && !layout.has(Key::Vertices), "`layout(vertices = N) out;` is missing"),
        (
            matches!(stage, Stage::TessEvaluation | Stage::Geometry) && !layout.has(Key::Primitive),
            "the input primitive is missing, such as `layout(triangles) in;`",
        ),
        (
            matches!(stage, Stage::Geometry | Stage::Mesh) && !layout.has(Key::OutputPrimitive),
            "the output primitive is missing, such as `layout(points) out;`",
        ),
        (
            matches!(stage, Stage::Geometry | Stage::Mesh) && !layout.has(Key::Vertices),
            "`layout(max_vertices = N) out;` is missing",
        ),
        (stage == Stage::Mesh && !layout.has(Key::Primitives), "`layout(max_primitives = N) out;` is missing"),
        (
            stage == Stage::Mesh
                && INDEX_ARRAYS.iter().any(|&(built_in, primitive)| {
                    layout.get(Key::OutputPrimitive).is_some_and(|it| it != primitive.0)
                        && count(&|it| it.built_in == Some(built_in)) > 0
                }),
            "the array of vertex indices is for another output primitive",
        ),
        (
            program.xfb_strides.iter().any(overflows),
            "an `xfb_stride` is too small for its buffer, or not a multiple of its components' size",
        ),
    ];
    rules.iter().filter(|rule| rule.0).for_each(|rule| fail(session, stage, None, rule.1));
}
