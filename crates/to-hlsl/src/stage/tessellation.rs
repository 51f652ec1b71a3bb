//! Hull and domain shaders.
//!
//! A control shader of SPIR-V runs once for each control point, and any of those invocations may write what belongs to
//! the patch. Direct3D has one function for a control point and another for the patch. So the first runs the module's
//! code as that point's invocation, and the second as each invocation in turn. Compilers drop what a function does not
//! return.
//!
//! With a barrier, both run all invocations twice. The first round stops at the barrier. In the second, each invocation
//! starts again to get its own variables back, and at the barrier the outputs are put back as it found them.

use std::fmt::Write;

use shadewright_ir::{GlobalVariable, Kind};
use shadewright_spirv::{BuiltIn, ExecutionMode};

use super::signature::Interface;
use super::{Names, mode_value, repeated};
use crate::language::Printer;
use crate::{Tessellation, types};

/// The modes, from this stage and from the next. Without a domain, the levels that the code writes tell it.
fn modes(printer: &Printer) -> (Tessellation, u32) {
    let next = printer.language.options.next_stage.as_ref().map(|it| it.tessellation).unwrap_or_default();
    let modes = next.with_modes(printer.module, printer.module.entry_points[0].function);
    let written = Some(printer.language.facts.outer_levels).filter(|&it| it > 0);
    (modes, modes.outer_levels.or(written).unwrap_or(3).clamp(2, 4))
}

/// How many control points the stage is given.
pub fn patch_size(printer: &Printer) -> u32 {
    printer
        .language
        .options
        .patch_size
        .or(mode_value(printer, ExecutionMode::OutputVertices))
        .unwrap_or(modes(printer).1)
}

/// The name of a built-in's variable, if the code uses it.
fn used(printer: &Printer, variables: &[GlobalVariable], built_in: BuiltIn) -> Option<String> {
    let is_meant = |it: &&GlobalVariable| it.decorations.built_in == Some(built_in) && printer.language.is_used(it.id);
    variables.iter().find(is_meant).map(|it| printer.names.get(it.id))
}

/// Declares the structures of the control points that come in and of the patch. Gives the name of the second.
fn declare(printer: &mut Printer, interface: &mut Interface, variables: &[GlobalVariable]) -> String {
    let (_, outer) = modes(printer);
    for (built_in, count) in [(BuiltIn::TessLevelOuter, outer), (BuiltIn::TessLevelInner, outer - 2)] {
        if count > 0 {
            interface.patch.add_levels(printer, built_in, count, used(printer, variables, built_in));
        }
    }
    for signature in [&mut interface.input, &mut interface.output].into_iter().filter(|it| it.elements.is_empty()) {
        signature.add_position(printer);
    }
    if !(1..=32).contains(&patch_size(printer)) {
        printer.refuse(format_args!("a patch of {} control points", patch_size(printer)));
    }
    let patch_type = printer.names.claim("Patch");
    interface.input.declare(printer, &printer.language.stage.input_type.clone());
    interface.patch.declare(printer, &patch_type);
    patch_type
}

fn domain_attribute(printer: &mut Printer) {
    let domain = ["isoline", "tri", "quad"][modes(printer).1 as usize - 2];
    writeln!(printer, "[domain(\"{domain}\")]");
}

pub fn domain(printer: &mut Printer, interface: &mut Interface, variables: &[GlobalVariable], body: &str, name: &str) {
    let (patch_type, size) = (declare(printer, interface, variables), patch_size(printer));
    let [patch, location] = ["patch", "location"].map(|it| printer.names.claim(it));
    let (Names { input_type, input, .. }, is_triangle) = (&printer.language.stage, modes(printer).1 == 3);
    let (mut parameters, mut lines) = interface.loose_inputs();
    parameters.push(format!("{patch_type} {patch}"));
    parameters.push(format!("float{} {location} : SV_DomainLocation", if is_triangle { 3 } else { 2 }));
    parameters.push(format!("const OutputPatch<{input_type}, {size}> {input}"));
    lines += &interface.copy_vertices_in(printer, size);
    interface.patch.copy_in(&mut lines, &format!("{patch}."));
    match used(printer, variables, BuiltIn::TessCoord) {
        Some(coordinate) if is_triangle => _ = writeln!(lines, "{coordinate} = {location};"),
        Some(coordinate) => _ = writeln!(lines, "{coordinate} = float3({location}, 0.0f);"),
        None => {}
    }
    _ = writeln!(lines, "{body}();");
    let result = super::returned_output(printer, interface, &mut lines);
    domain_attribute(printer);
    super::function(printer, &result, name, &parameters, &lines);
}

pub fn hull(printer: &mut Printer, interface: &mut Interface, variables: &[GlobalVariable], body: &str, name: &str) {
    let (patch_type, size) = (declare(printer, interface, variables), patch_size(printer));
    let [patch_function, point] = ["patch_constants", "control_point"].map(|it| printer.names.claim(it));
    let count = mode_value(printer, ExecutionMode::OutputVertices).unwrap_or(size);
    let invocation = used(printer, variables, BuiltIn::InvocationId);
    let run =
        |index: &str| invocation.iter().map(|it| format!("{it} = {index};\n")).collect::<String>() + body + "();\n";
    let has_barrier = printer.language.facts.has_patch_barrier;
    let second_round = if has_barrier { second_round(printer, variables, count, &run("_i")) } else { String::new() };
    let run_all = repeated(count, &run("_i")) + &second_round;

    let Names { input_type, input, output, .. } = &printer.language.stage;
    let (mut parameters, start) = interface.loose_inputs();
    parameters.insert(0, format!("InputPatch<{input_type}, {size}> {input}"));
    let start = start + &interface.copy_vertices_in(printer, size);
    let mut lines = format!("{start}{run_all}");
    interface.patch.copy_out(printer, &mut lines, &patch_type, output);
    _ = writeln!(lines, "return {output};");
    super::function(printer, &patch_type, &patch_function, &parameters, &lines);

    parameters.push(format!("uint {point} : SV_OutputControlPointID"));
    let mut end = String::new();
    let result = super::returned_output(printer, interface, &mut end);
    let lines = format!(
        "{start}{}{}",
        if has_barrier { run_all } else { run(&point) },
        end.replace("[_i]", &format!("[{point}]"))
    );
    hull_attributes(printer, count, &patch_function);
    super::function(printer, &result, name, &parameters, &lines);
}

/// Adds the function that stands for the barrier, and gives the statements of the round that passes it.
fn second_round(printer: &mut Printer, variables: &[GlobalVariable], count: u32, run: &str) -> String {
    let (flag, function) = (printer.names.claim("is_second_round"), printer.language.stage.barrier.clone());
    let (mut globals, mut saving, mut restoring) =
        (format!("static bool {flag} = false;\n"), String::new(), String::new());
    for variable in variables.iter().filter(|it| it.kind == Kind::Output) {
        if printer.language.is_used(variable.id) {
            let name = printer.names.get(variable.id);
            let saved = printer.names.claim(&format!("saved_{name}"));
            let declaration = printer.capture(|printer| types::declare(printer, variable.ty, |it| it.push(&saved)));
            _ = writeln!(globals, "static {declaration};");
            _ = writeln!(saving, "{saved} = {name};");
            _ = writeln!(restoring, "{name} = {saved};");
        }
    }
    let lines = format!("if (!{flag}) return true;\n{restoring}return false;");
    let barrier = printer.capture(|printer| super::function(printer, "bool", &function, &[], &lines));
    printer.language.helpers.text += &barrier;
    printer.language.stage.globals += &globals;
    format!("{flag} = true;\n{}", repeated(count, &(saving + run)))
}

fn hull_attributes(printer: &mut Printer, count: u32, patch_function: &str) {
    let (modes, outer) = modes(printer);
    let partitioning =
        modes.fractional_odd.map_or("integer", |is_odd| if is_odd { "fractional_odd" } else { "fractional_even" });
    let topology = match outer {
        _ if modes.points => "point",
        2 => "line",
        _ if modes.clockwise => "triangle_cw",
        _ => "triangle_ccw",
    };
    domain_attribute(printer);
    writeln!(printer, "[partitioning(\"{partitioning}\")]\n[outputtopology(\"{topology}\")]");
    writeln!(printer, "[outputcontrolpoints({count})]\n[patchconstantfunc(\"{patch_function}\")]");
}
