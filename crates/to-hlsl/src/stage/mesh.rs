//! Mesh and amplification shaders. Any thread may write any vertex, so a mesh shader's outputs are not copied: the code
//! writes the entry point's parameters itself.

use std::fmt::Write;

use shadewright_ir::{Decorations, GlobalVariable, Id, Kind, Qualifiers, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::{BuiltIn, ExecutionMode, Op, StorageClass};

use super::signature::{self, Interface};
use super::{built_ins, compute, mode_value};
use crate::language::{Printer, next_statement};
use crate::types;

/// An output variable, as members of the structure of a vertex or of a primitive.
pub struct Output {
    /// One for each member of a block, or else just one.
    members: Vec<Member>,
    is_block: bool,
}

struct Member {
    name: String,
    ty: TypeId,
    decorations: Decorations,
    is_per_primitive: bool,
}

fn is_indices(variable: &GlobalVariable) -> bool {
    matches!(
        variable.decorations.built_in,
        Some(BuiltIn::PrimitiveTriangleIndicesEXT | BuiltIn::PrimitiveLineIndicesEXT)
    )
}

fn payload(variables: &[GlobalVariable]) -> Option<&GlobalVariable> {
    variables.iter().find(|it| it.class == StorageClass::TaskPayloadWorkgroupEXT)
}

/// A payload must be a structure, so any other is the member of one.
pub fn name_payload(printer: &mut Printer, variables: &[GlobalVariable]) {
    if let Some(payload) = payload(variables).filter(|it| printer.module[it.ty].op != Op::TypeStruct) {
        printer.names.set(payload.id, &format!("{}.value", printer.names.get(payload.id)));
    }
}

/// The type and the name of the whole payload, which is not declared among the other variables. A task shader has one
/// even if the module does not.
fn whole_payload(printer: &mut Printer, payload: Option<&GlobalVariable>) -> (String, String) {
    printer.language.stage.parameters.extend(payload.map(|it| it.id));
    let (member, name) = match payload {
        Some(it) if printer.module[it.ty].op == Op::TypeStruct => {
            return (types::text(printer, it.ty), printer.names.get(it.id));
        }
        Some(it) => {
            let member = printer.capture(|printer| types::declare(printer, it.ty, |printer| printer.push("value")));
            (member, printer.names.get(it.id).trim_end_matches(".value").into())
        }
        None => ("uint unused".into(), printer.names.claim("no_payload")),
    };
    let ty = printer.names.claim("Payload");
    printer.language.stage.globals += &format!("\nstruct {ty} {{\n    {member};\n}};\n\n");
    (ty, name)
}

pub fn name_outputs(printer: &mut Printer, variables: &[GlobalVariable]) {
    let (module, mut names) = (printer.module, shadewright_lift::Names::new(crate::reserved::is_keyword));
    [printer.language.stage.vertices, printer.language.stage.primitives] =
        ["vertex", "primitive"].map(|it| printer.names.claim(it));
    for variable in variables.iter().filter(|it| it.kind == Kind::Output && !is_indices(it)) {
        let (ty, parts) =
            (module.member_type(variable.ty, 0), signature::parts(module, variable, printer.language.target.stage));
        let is_block = module[ty].op == Op::TypeStruct;
        let mut member = |name: &str, ty, decorations: Decorations| {
            let name = names.claim(&decorations.built_in.map_or(name.into(), built_ins::name));
            Member { name, ty, decorations, is_per_primitive: decorations.has(Qualifiers::PER_PRIMITIVE) }
        };
        let members = match parts.filter(|_| is_block) {
            Some(parts) => (0..)
                .zip(module.members(ty))
                .map(|(index, it)| {
                    member(
                        &it.name,
                        it.ty,
                        parts.iter().find(|it| it.path[0] == index).map_or(it.decorations, |it| it.decorations),
                    )
                })
                .collect(),
            None => vec![member(&printer.names.get(variable.id), ty, variable.decorations)],
        };
        printer.language.stage.mesh_outputs.insert(variable.id, Output { members, is_block });
    }
}

/// Writes the start of a place in an output, and gives how many indices that took. `None` if it is no such output.
pub fn place(printer: &mut Printer, variable: Id, indices: &[Id]) -> Option<usize> {
    let output = printer.language.stage.mesh_outputs.get(&variable)?;
    let written = 1 + usize::from(output.is_block);
    let member = if output.is_block { printer.module.index(*indices.get(1)?)? } else { 0 };
    let member = output.members.get(member as usize)?;
    if member.decorations.built_in == Some(BuiltIn::PointSize) {
        let stage = &mut printer.language.stage;
        let name = stage.point_size.get_or_insert_with(|| {
            let name = printer.names.claim("point_size");
            stage.globals += &format!("static float {name};\n");
            name
        });
        printer.text.push_str(name);
        return Some(written);
    }
    let (name, stage) = (member.name.clone(), &printer.language.stage);
    printer.text.push_str(if member.is_per_primitive { &stage.primitives } else { &stage.vertices });
    printer.index(*indices.first()?);
    printer.text.extend([".", &name]);
    Some(written)
}

/// The line of each member that the structure of a vertex, or of a primitive, needs. They are in a signature's order.
fn member_lines(printer: &mut Printer, variables: &[GlobalVariable], is_per_primitive: bool) -> Vec<String> {
    let (module, outputs, mut lines) =
        (printer.module, std::mem::take(&mut printer.language.stage.mesh_outputs), Vec::new());
    for (variable, output) in variables.iter().filter_map(|it| Some((it.id, outputs.get(&it.id)?))) {
        for (index, member) in (0..).zip(&output.members).filter(|(_, it)| it.is_per_primitive == is_per_primitive) {
            let is_used = if output.is_block {
                super::is_member_used(printer, variable, index)
            } else {
                printer.language.is_used(variable)
            };
            let declaration =
                printer.capture(|printer| types::declare(printer, member.ty, |printer| printer.push(&member.name)));
            let shape = module.shape(module.innermost_element(member.ty));
            match (member.decorations.built_in, member.decorations.location) {
                (Some(BuiltIn::PointSize), _) => {}
                (Some(built_in), _) if !is_used && built_in != BuiltIn::Position => {}
                (Some(built_in), _) => match built_ins::system_value(built_in) {
                    // The code's indices choose components just as well, and a vector takes only one row.
                    Some((place, value)) if module.element(member.ty).is_some() => match module.member_count(member.ty)
                    {
                        Some(count @ 1..=4) => {
                            lines.push(((1, place), format!("float{count} {} : {};", member.name, value.semantic)))
                        }
                        _ => printer.refuse(format_args!("a {built_in} of that length in a mesh shader")),
                    },
                    Some((place, value)) if value.ty == "uint" => {
                        lines.push(((1, place), format!("uint {} : {};", member.name, value.semantic)))
                    }
                    Some((place, value)) => lines.push(((1, place), format!("{declaration} : {};", value.semantic))),
                    None => printer.refuse(format_args!("the built-in {built_in}")),
                },
                (None, Some(location)) if member.decorations.component.unwrap_or(0) == 0 => {
                    let qualifiers = signature::interpolation(
                        member.decorations.qualifiers,
                        shape.is_none_or(|it| it.scalar.is_float()),
                    );
                    let order = if shape.is_some_and(|it| it.columns > 1) { "row_major " } else { "" };
                    lines.push((
                        (0, location as usize),
                        format!("{qualifiers}{order}{declaration} : TEXCOORD{location};"),
                    ));
                }
                _ => printer.refuse("an output of a mesh shader that does not start a location"),
            }
        }
    }
    printer.language.stage.mesh_outputs = outputs;
    lines.sort();
    lines.into_iter().map(|(_, line)| line).collect()
}

/// Declares the structures of the outputs, writes the topology, and gives the entry point's further parameters.
pub fn declare_outputs(printer: &mut Printer, variables: &[GlobalVariable]) -> Vec<String> {
    let (module, mut parameters) = (printer.module, Vec::new());
    if printer.language.options.flip_y || printer.language.options.fix_clip_space {
        printer.refuse("a change to the position in a mesh shader");
    }
    if let payload @ Some(_) = payload(variables) {
        let (ty, name) = whole_payload(printer, payload);
        parameters.push(format!("in payload {ty} {name}"));
    }
    let [vertices, primitives] = [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT]
        .map(|it| mode_value(printer, it).unwrap_or(1));
    for (is_per_primitive, wanted, kind, count) in
        [(false, "Vertex", "vertices", vertices), (true, "Primitive", "primitives", primitives)]
    {
        let lines = member_lines(printer, variables, is_per_primitive);
        if !lines.is_empty() {
            let (ty, stage) = (printer.names.claim(wanted), &printer.language.stage);
            parameters.push(format!(
                "out {kind} {ty} {}[{count}]",
                if is_per_primitive { &stage.primitives } else { &stage.vertices }
            ));
            writeln!(printer, "struct {ty} {{\n    {}\n}};\n", lines.join("\n    "));
        }
    }
    if let Some(indices) = variables.iter().find(|it| is_indices(it)) {
        let ty = types::text(printer, indices.element);
        parameters.push(format!("out indices {ty} {}[{primitives}]", printer.names.get(indices.id)));
        printer.language.stage.parameters.push(indices.id);
    }
    let has_lines = module.modes().any(|it| it.mode == ExecutionMode::OutputLinesEXT);
    writeln!(printer, "[outputtopology(\"{}\")]", if has_lines { "line" } else { "triangle" });
    parameters
}

/// `DispatchMesh` must be called once, outside any branch, so the code only leaves the counts for it.
pub fn emit_tasks(printer: &mut Printer, id: Id) {
    printer.text.extend([&printer.language.stage.mesh_count, " = uint3("]);
    printer.list(0..3, |printer, position| printer.value(printer.module.argument(id, position), Precedence::Argument));
    printer.push(")");
    next_statement(printer);
    printer.push("return");
}

pub fn amplification(
    printer: &mut Printer,
    interface: &mut Interface,
    variables: &[GlobalVariable],
    body: &str,
    name: &str,
) {
    let zeroing = compute::zero_shared_memory(printer, interface, variables);
    let ((parameters, mut lines), counts) = (interface.loose_inputs(), printer.language.stage.mesh_count.clone());
    _ = writeln!(lines, "{zeroing}{body}();");
    printer.language.stage.globals += &format!("static uint3 {counts};\n");
    let (ty, shared) = whole_payload(printer, payload(variables));
    printer.language.stage.globals += &format!("groupshared {ty} {shared};\n");
    _ = writeln!(lines, "DispatchMesh({counts}.x, {counts}.y, {counts}.z, {shared});");
    compute::thread_counts(printer);
    super::function(printer, "void", name, &parameters, &lines);
}
