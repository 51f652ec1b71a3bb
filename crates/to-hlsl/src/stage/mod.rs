//! The entry point of each stage.
//!
//! Where the stage returns something, the module's own entry point becomes a plain function, and a new one around it
//! copies the inputs and outputs. A compute or a mesh shader needs no second function.

mod built_ins;
mod compute;
mod geometry;
mod mesh;
mod signature;
mod tessellation;

use std::fmt::Write;

pub use geometry::{call, stream_parameter};
pub use mesh::place as mesh_place;
use rustc_hash::FxHashMap;
use shadewright_ir::{GlobalVariable, Id, Kind};
use shadewright_lift::Body;
use shadewright_spirv::{ExecutionMode as M, ExecutionModel as E, Op};
use signature::Interface;
pub use signature::parts;

use crate::declarations::{self, AddedBuffer};
use crate::language::{Printer, require};
use crate::{helpers, types};

/// What the text adds for its stage.
#[derive(Default)]
pub struct Names {
    /// The structures of the inputs and the outputs, and the variables of those types.
    input_type: String,
    output_type: String,
    input: String,
    output: String,
    /// A geometry shader's stream, and the function that appends a vertex to it.
    stream: String,
    emit_vertex: String,
    /// The function that stands for a control shader's barrier.
    barrier: String,
    /// The variable for how many mesh shaders a task shader starts.
    mesh_count: String,
    /// A mesh shader's arrays of outputs, and the variable that takes the point sizes that it writes.
    vertices: String,
    primitives: String,
    point_size: Option<String>,
    first_of_draw: Option<[String; 2]>,
    wave_counter: Option<String>,
    mesh_outputs: FxHashMap<Id, mesh::Output>,
    /// The variables that are the entry point's parameters.
    parameters: Vec<Id>,
    /// One more than the number of the last colour output.
    pub render_targets: u32,
    /// Declarations of further variables and constant buffers.
    pub globals: String,
    pub buffers: Vec<AddedBuffer>,
}

/// The letters of a stage's profile, and the first shader model that has it.
pub fn profile(stage: E) -> Option<(&'static str, u32)> {
    Some(match stage {
        E::Vertex => ("vs", 0),
        E::Fragment => ("ps", 0),
        E::Geometry => ("gs", 0),
        E::GLCompute => ("cs", 0),
        E::TessellationControl => ("hs", 50),
        E::TessellationEvaluation => ("ds", 50),
        E::MeshEXT => ("ms", 65),
        E::TaskEXT => ("as", 65),
        _ => return None,
    })
}

/// Writes the first line, which says how to compile the text.
pub fn heading(printer: &mut Printer, entry_point: &str) {
    let (letters, _) = profile(printer.language.target.stage).unwrap_or_default();
    let (model, compiler) =
        (printer.language.needed_model, if printer.language.target.is_fxc() { "fxc" } else { "dxc" });
    let flags = if printer.language.uses_16_bits { " -enable-16bit-types" } else { "" };
    writeln!(printer, "// {compiler} -T {letters}_{}_{} -E {entry_point}{flags}", model / 10, model % 10);
}

pub fn name_variable(printer: &mut Printer, variable: &GlobalVariable) {
    let module = printer.module;
    let own = module.name(variable.id).filter(|name| !name.starts_with("gl_"));
    let members = module.members(variable.element);
    let member_name =
        |it: &shadewright_ir::Member| it.decorations.built_in.map_or(it.name.to_string(), built_ins::name);
    if printer.language.facts.scattered.contains(&variable.id) {
        let names = members.iter().map(|member| printer.names.claim(&member_name(member))).collect();
        printer.language.member_names.insert(variable.id, names);
        return;
    }
    let has_built_ins = members.iter().any(|it| it.decorations.built_in.is_some());
    let wanted = match (own, variable.decorations.built_in) {
        (Some(own), _) => own.into(),
        (None, Some(built_in)) => built_ins::name(built_in),
        _ if variable.kind == Kind::Input => if has_built_ins { "vertices_in" } else { "stage_in" }.into(),
        _ => if has_built_ins { "vertices_out" } else { "stage_out" }.into(),
    };
    let name = printer.names.claim(&wanted);
    printer.names.set(variable.id, &name);
    if printer.language.target.stage == E::MeshEXT && variable.kind == Kind::Output {
        members.iter().for_each(|member| types::use_type(printer, member.ty));
    } else if has_built_ins && !printer.names.has(variable.element) {
        let (name, mut names) =
            (printer.names.claim("PerVertex"), shadewright_lift::Names::new(crate::reserved::is_keyword));
        printer.names.set(variable.element, &name);
        printer.names.set_members(variable.element, members.iter().map(|it| names.claim(&member_name(it))).collect());
        printer.language.uses[Id::from(variable.element)] = crate::language::Use::Anywhere;
    } else {
        types::use_type(printer, variable.ty);
    }
}

/// Names what the code of the stage mentions and the module does not have.
pub fn name_additions(printer: &mut Printer, variables: &[GlobalVariable], entry_point: &str) {
    let stage = printer.language.target.stage;
    mesh::name_payload(printer, variables);
    let (names, own) = (&mut printer.names, &mut printer.language.stage);
    match stage {
        E::GLCompute => return,
        E::MeshEXT => return mesh::name_outputs(printer, variables),
        E::Geometry => [own.stream, own.emit_vertex] = ["stream", "emit_vertex"].map(|it| names.claim(it)),
        E::TessellationControl => own.barrier = names.claim("stops_at_barrier"),
        E::TaskEXT => own.mesh_count = names.claim("mesh_count"),
        _ => {}
    }
    [own.input_type, own.output_type, own.input, own.output] =
        ["Input", "Output", "input", "output"].map(|it| names.claim(it));
    let body = names.claim(&format!("{entry_point}_body"));
    names.set(printer.module.entry_points[0].function, &body);
}

pub fn is_member_used(printer: &Printer, variable: Id, member: u32) -> bool {
    [Some(member), None].iter().any(|&it| printer.language.used_members.contains(&(variable, it)))
}

/// Whether a variable needs no declaration at global scope.
pub fn is_parameter(printer: &Printer, variable: &GlobalVariable) -> bool {
    printer.language.stage.parameters.contains(&variable.id)
        || printer.language.stage.mesh_outputs.contains_key(&variable.id)
        || variable.decorations.built_in == Some(shadewright_spirv::BuiltIn::HelperInvocation)
}

/// Notes that the code writes a resource, which a control shader would do more than once.
pub fn note_write(printer: &mut Printer) {
    if printer.language.target.stage == E::TessellationControl {
        printer.refuse("a write to a resource in a tessellation control shader");
    }
}

/// Writes an instruction that belongs to one stage. False if `id` is not one.
pub fn statement(printer: &mut Printer, id: Id) -> bool {
    let Names { stream, emit_vertex, barrier, .. } = &printer.language.stage;
    let text = match printer.module[id].op {
        Op::EmitVertex => format!("{emit_vertex}({stream})"),
        Op::EndPrimitive => format!("{stream}.RestartStrip()"),
        Op::ControlBarrier if printer.language.facts.has_patch_barrier => format!("if ({barrier}()) return"),
        Op::EmitMeshTasksEXT => {
            mesh::emit_tasks(printer, id);
            return true;
        }
        _ => return false,
    };
    printer.push(&text);
    true
}

pub fn entry_point(printer: &mut Printer, function: &Body, variables: &[GlobalVariable], name: &str) {
    let stage = printer.language.target.stage;
    require(printer, profile(stage).map_or(0, |(_, model)| model), format_args!("a {stage} shader"));
    for mode in printer.module.modes().map(|it| it.mode) {
        if matches!(mode, M::PixelCenterInteger | M::PostDepthCoverage)
            || (mode, stage) == (M::OutputPoints, E::MeshEXT)
        {
            printer.refuse(format_args!("the execution mode {mode}"));
        }
    }
    if matches!(stage, E::GLCompute | E::MeshEXT) {
        return compute::entry_point(printer, function, variables, name);
    }
    declarations::plain_function(printer, function);
    let (mut interface, body) = (Interface::of(printer, variables), printer.names.get(function.id));
    match stage {
        E::Geometry => geometry::entry_point(printer, &mut interface, &body, name),
        E::TessellationControl => tessellation::hull(printer, &mut interface, variables, &body, name),
        E::TessellationEvaluation => tessellation::domain(printer, &mut interface, variables, &body, name),
        E::TaskEXT => mesh::amplification(printer, &mut interface, variables, &body, name),
        _ => vertex_or_pixel(printer, &mut interface, &body, name),
    }
}

fn vertex_or_pixel(printer: &mut Printer, interface: &mut Interface, body: &str, name: &str) {
    let is_pixel = printer.language.target.stage == E::Fragment;
    if is_pixel {
        adapt_position(printer, interface);
    }
    let Names { input_type, input, .. } = &printer.language.stage;
    let (input_type, mut parameters, mut lines) = (input_type.clone(), Vec::new(), String::new());
    if !interface.input.elements.is_empty() {
        parameters.push(format!("{input_type} {input}"));
        interface.input.copy_in(&mut lines, &format!("{input}."));
        interface.input.declare(printer, &input_type);
    }
    _ = writeln!(lines, "{}{body}();", interface.computed);
    let result = returned_output(printer, interface, &mut lines);
    if printer.module.modes().any(|it| it.mode == M::EarlyFragmentTests) {
        printer.push("[earlydepthstencil]\n");
    }
    function(printer, &result, name, &parameters, &lines);
}

/// A pixel shader must declare the position to be given what follows it, and as its centroid's to promise a depth.
fn adapt_position(printer: &mut Printer, interface: &mut Interface) {
    let follows = ["Distance", "ArrayIndex"];
    if interface.input.elements.iter().any(|it| follows.iter().any(|word| it.ending.contains(word))) {
        interface.input.add_position(printer);
    }
    if interface.output.elements.iter().any(|it| it.ending.ends_with("Equal")) {
        interface.input.qualify(" : SV_Position", "noperspective centroid ");
    }
    let mut barycentrics = interface.input.elements.iter_mut().filter(|it| it.ending == " : SV_Barycentrics");
    barycentrics.nth(1).into_iter().for_each(|second| second.ending += "1");
}

/// Declares the structure of the outputs, adds the lines that return them, and gives the entry point's result.
fn returned_output(printer: &mut Printer, interface: &Interface, lines: &mut String) -> String {
    if interface.output.elements.is_empty() {
        return "void".into();
    }
    let Names { output_type, output, .. } = &printer.language.stage;
    interface.output.copy_out(printer, lines, output_type, output);
    _ = writeln!(lines, "return {output};");
    let result = output_type.clone();
    interface.output.declare(printer, &result);
    result
}

/// The start of a function, up to its closing bracket.
fn header(printer: &mut Printer, result: &str, name: &str, parameters: &[String]) {
    match parameters {
        [] | [_] => write!(printer, "{result} {name}({})", parameters.concat()),
        _ => write!(printer, "{result} {name}(\n    {})", parameters.join(",\n    ")),
    }
}

fn function(printer: &mut Printer, result: &str, name: &str, parameters: &[String], lines: &str) {
    header(printer, result, name, parameters);
    helpers::body(printer, lines);
    printer.push("\n\n");
}

impl Interface {
    /// The declarations of the loose parameters, and the statements that fill the variables from them.
    fn loose_inputs(&self) -> (Vec<String>, String) {
        let mut lines = String::new();
        self.parameters.copy_in(&mut lines, "");
        (self.parameters.elements.iter().map(|it| it.declaration()).collect(), lines + &self.computed)
    }

    /// The loop that fills the variables from the array of `count` vertices.
    fn copy_vertices_in(&self, printer: &Printer, count: u32) -> String {
        let mut copies = String::new();
        self.input.copy_in(&mut copies, &format!("{}[_i].", printer.language.stage.input));
        if copies.is_empty() { copies } else { repeated(count, &copies) }
    }
}

/// A loop in which `_i` counts.
fn repeated(count: u32, lines: &str) -> String {
    format!("for (uint _i = 0; _i < {count}; _i++) {{\n    {}\n}}\n", lines.trim_end().replace('\n', "\n    "))
}

/// The parameter of one of the entry point's modes.
fn mode_value(printer: &Printer, mode: M) -> Option<u32> {
    printer.module.modes().find(|it| it.mode == mode)?.parameters.first().copied()
}
