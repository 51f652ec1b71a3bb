//! What can be said only of whole programs: of one stage once all its files are checked, and of stages together.

mod bindings;
mod default_blocks;
mod locations;
mod opaque_members;
mod stages;

pub use default_blocks::merge_default_blocks;
pub use opaque_members::{has_opaque_members, opaque_members};
use shadewright_source::{Arena, Diagnostic, Span};
use shadewright_spirv::{BuiltIn, ExecutionMode};
pub use stages::match_stages;

use crate::options::Stage;
use crate::program::{FunctionId, Program, Usage, Variable};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::syntax::SpirvQualifier;
use crate::tables::{Extension, Feature, Resource};
use crate::types::{Length, Type, Types};

/// A stage that is ready to be emitted.
pub struct Linked {
    pub program: Program,
    pub entry_point: Option<FunctionId>,
    /// The functions to emit, each after those that it calls.
    pub functions: Vec<FunctionId>,
}

fn fail(session: &mut Session, stage: Stage, span: Option<Span>, message: &str) {
    let error = Diagnostic::error("link", format!("{} stage: {message}", stage.name()));
    session.report(span.into_iter().fold(error, Diagnostic::at));
}

pub fn link(session: &mut Session, mut program: Program) -> Linked {
    let options = session.options;
    if options.relaxed_rules.is_some() {
        opaque_members::detach(session, &mut program);
    }
    let name = options.source_entry_point.as_deref().unwrap_or("main");
    let entry_point = session
        .names
        .get(name)
        .and_then(|name| *program.overloads.get(name)?)
        .filter(|&id| program.functions[id].body.is_some());

    if !options.link {
        let functions = program.functions.ids().collect();
        return Linked { program, entry_point: None, functions };
    }
    if entry_point.is_none() {
        fail(session, program.dialect.stage, None, &format!("there is no entry point: define `void {name}()`"));
    }
    let mut roots = program.initializer_calls.clone();
    roots.extend(entry_point);
    roots.extend(
        program.functions.iter().filter(|(_, it)| options.keep_uncalled && it.body.is_some()).map(|(id, _)| id),
    );
    let functions = call_order(session, &program, &roots);
    check_stage(session, &program);
    Linked { program, entry_point, functions }
}

/// Gives resources, inputs and outputs the numbers that the options ask for. `stages` are in pipeline order.
pub fn assign(session: &Session, stages: &mut [Linked]) {
    bindings::assign(session, stages);
    if session.options.auto_locations {
        locations::assign(session, stages);
    }
}

/// The functions that `roots` reach. Reports those without a body, and recursion anywhere.
fn call_order(session: &mut Session, program: &Program, roots: &[FunctionId]) -> Vec<FunctionId> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        Open,
        Done,
    }
    let mut visits: Arena<FunctionId, Visit> = vec![Visit::New; program.functions.len()].into();
    let (mut order, mut reached) = (Vec::new(), 0);
    for (index, root) in roots.iter().copied().chain(program.functions.ids()).enumerate() {
        let mut path = vec![(root, 0); usize::from(visits[root] == Visit::New)];
        while let Some((id, next)) = path.pop() {
            let Some(&callee) = program.functions[id].calls.get(next) else {
                visits[id] = Visit::Done;
                order.push(id);
                continue;
            };
            visits[id] = Visit::Open;
            path.push((id, next + 1));
            let function = &program.functions[callee];
            match visits[callee] {
                Visit::New => path.push((callee, 0)),
                Visit::Open => fail(
                    session,
                    program.dialect.stage,
                    Some(function.span),
                    &format!("`{}` is recursive, which GLSL does not allow", &session.names[function.name]),
                ),
                Visit::Done => {}
            }
        }
        reached = if index < roots.len() { order.len() } else { reached };
    }
    order.truncate(reached);
    for function in order.iter().map(|&id| &program.functions[id]) {
        if function.body.is_none() && function.qualifiers.intrinsic(SpirvQualifier::Instruction).is_none() {
            fail(
                session,
                program.dialect.stage,
                Some(function.span),
                &format!("`{}` is called, but never defined", &session.names[function.name]),
            );
        }
    }
    order
}

/// Gives each array that still has no length the one that its indices need.
pub fn size_arrays(session: &Session, program: &mut Program) {
    let types = &mut program.types;
    for variable in program.variables.values_mut().iter_mut().filter(|it| it.ty.is_array()) {
        let is_open =
            variable.usage.contains(Usage::RUNTIME_SIZED) || variable.qualifiers.layout.has(Key::DescriptorHeap);
        if types.is_unsized(variable.ty) && !is_open {
            let samples = (session.options.resources.get(Resource::MaxSamples) as u32).div_ceil(32);
            variable.ty = types.resized(
                variable.ty,
                if variable.built_in == Some(BuiltIn::SampleMask) { samples } else { variable.implicit_length }.max(1),
            );
        }
    }
    for id in types.structs.ids() {
        let storage = types.structs[id].block.as_ref().map_or(Storage::Local, |block| block.storage);
        let ends_open = storage == Storage::Buffer
            || storage.is_heap()
            || storage == Storage::Uniform && program.dialect.has(Feature::UnsizedUniformMember);
        for index in 0..types.structs[id].members.len().saturating_sub(ends_open.into()) {
            let member = &types.structs[id].members[index];
            let (ty, length) = (member.ty, member.implicit_length.max(1));
            types.structs[id].members[index].ty = match types.as_array(ty) {
                Some((_, Length::Unsized)) => types.resized(ty, length),
                Some((inner, outer)) if types.is_unsized(inner) => {
                    let inner = types.resized(inner, length);
                    types.array(inner, outer)
                }
                _ => continue,
            };
        }
    }
}

const INDEX_ARRAYS: [(BuiltIn, ExecutionMode); 3] = [
    (BuiltIn::PrimitivePointIndicesEXT, ExecutionMode::OutputPoints),
    (BuiltIn::PrimitiveLineIndicesEXT, ExecutionMode::OutputLinesEXT),
    (BuiltIn::PrimitiveTriangleIndicesEXT, ExecutionMode::OutputTrianglesEXT),
];

fn check_stage(session: &mut Session, program: &Program) {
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

/// Whether two declarations, perhaps of two stages, have the same type. An unsized array matches any length.
pub fn types_match(left: &Types, a: Type, right: &Types, b: Type) -> bool {
    match (a, b, left.as_array(a).zip(right.as_array(b))) {
        (.., Some(((a, m), (b, n)))) => {
            (m.or_default() == n.or_default() || m == Length::Unsized || n == Length::Unsized)
                && types_match(left, a, right, b)
        }
        (Type::Struct(a), Type::Struct(b), _) if !std::ptr::eq(left, right) || a != b => {
            let (a, b) = (&left.structs[a].members, &right.structs[b].members);
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.name == b.name && types_match(left, a.ty, right, b.ty))
        }
        (Type::Reference(a), Type::Reference(b), _) => left.structs[a].name == right.structs[b].name,
        (Type::Generic(_), Type::Generic(_), _) => left.as_generic(a) == right.as_generic(b),
        _ => a == b || a == Type::Error || b == Type::Error,
    }
}
