//! Geometry shaders. Their stream cannot be a global, so it is passed to each function that emits.

use shadewright_ir::Id;
use shadewright_lift::{Body, Precedence};
use shadewright_spirv::ExecutionMode as M;

use super::signature::Interface;
use super::{Names, mode_value};
use crate::language::Printer;

/// Each kind of primitive that comes in, with how many vertices it has.
const INPUTS: [(M, &str, u32); 5] = [
    (M::InputPoints, "point", 1),
    (M::InputLines, "line", 2),
    (M::InputLinesAdjacency, "lineadj", 4),
    (M::Triangles, "triangle", 3),
    (M::InputTrianglesAdjacency, "triangleadj", 6),
];

fn stream_declaration(printer: &Printer) -> String {
    let has = |mode| printer.module.modes().any(|it| it.mode == mode);
    let kind = if has(M::OutputPoints) {
        "Point"
    } else if has(M::OutputLineStrip) {
        "Line"
    } else {
        "Triangle"
    };
    format!("inout {kind}Stream<{}> {}", printer.language.stage.output_type, printer.language.stage.stream)
}

/// Adds the stream to the parameters of a function that needs it.
pub fn stream_parameter(printer: &mut Printer, function: &Body) {
    if printer.language.facts.emitters.contains(&function.id) {
        printer.push(if function.parameters.is_empty() { "" } else { ", " });
        printer.push(&stream_declaration(printer));
    }
}

/// Writes a call that passes the stream. False if `id` needs none.
pub fn call(printer: &mut Printer, id: Id) -> bool {
    let Some(call) = printer.module.call(id).filter(|it| printer.language.facts.emitters.contains(&it.function)) else {
        return false;
    };
    printer.name(call.function);
    printer.push("(");
    for &argument in call.arguments {
        printer.value(argument, Precedence::Argument);
        printer.push(", ");
    }
    printer.text.extend([&printer.language.stage.stream, ")"]);
    true
}

pub fn entry_point(printer: &mut Printer, interface: &mut Interface, body: &str, name: &str) {
    let module = printer.module;
    for signature in [&mut interface.input, &mut interface.output].into_iter().filter(|it| it.elements.is_empty()) {
        signature.add_position(printer);
    }
    let Names { input_type, output_type, input, output, stream, emit_vertex, .. } = &printer.language.stage;
    let [input_type, output_type, input, output, stream, emit] =
        [input_type, output_type, input, output, stream, emit_vertex].map(String::clone);
    let stream_declaration = stream_declaration(printer);

    // The functions before this one need these two.
    let emitter = printer.capture(|printer| {
        let mut lines = String::new();
        interface.output.copy_out(printer, &mut lines, &output_type, &output);
        interface.output.declare(printer, &output_type);
        let lines = format!("{lines}{stream}.Append({output});");
        super::function(printer, "void", &emit, std::slice::from_ref(&stream_declaration), &lines);
    });
    printer.language.helpers.text += &emitter;

    let found = INPUTS.into_iter().find(|&(mode, ..)| module.modes().any(|it| it.mode == mode));
    let (_, primitive, count) = found.unwrap_or(INPUTS[0]);
    let (mut parameters, lines) = interface.loose_inputs();
    parameters.insert(0, format!("{primitive} {input_type} {input}[{count}]"));
    parameters.push(stream_declaration);
    let argument =
        if printer.language.facts.emitters.contains(&module.entry_points[0].function) { &stream } else { "" };
    let lines = format!("{}{lines}{body}({argument});", interface.copy_vertices_in(printer, count));
    interface.input.declare(printer, &input_type);
    writeln!(printer, "[maxvertexcount({})]", mode_value(printer, M::OutputVertices).unwrap_or(1).max(1));
    if let Some(instances @ 2..) = mode_value(printer, M::Invocations) {
        writeln!(printer, "[instance({instances})]");
    }
    super::function(printer, "void", name, &parameters, &lines);
}
