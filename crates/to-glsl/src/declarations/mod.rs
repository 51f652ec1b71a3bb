//! Everything outside the functions' bodies: names, constants, structures, variables and the functions' headers.

mod constants;
pub mod copiers;
mod interface;
mod naming;
mod resources;

pub use constants::macro_name;
pub use interface::capture_layout;
pub use naming::name_globals;
use shadewright_ir::{Decorations, Id, Kind, Marks, Qualifiers, Type, TypeId};
use shadewright_lift::{Body, Language, Precedence, Program};
use shadewright_spirv::{Op, StorageClass};

use crate::features::{Feature, need};
use crate::language::{Glsl, Printer};
use crate::{stage, types};

/// Writes `layout(a, b) `, unless there is nothing to put in it.
fn layout(printer: &mut Printer, qualifiers: &[String]) {
    if !qualifiers.is_empty() {
        write!(printer, "layout({}) ", qualifiers.join(", "));
    }
}

/// Writes the members of a structure or a block in braces. `qualify` writes what stands before each one's type.
fn members(
    printer: &mut Printer,
    ty: TypeId,
    names: Option<Vec<String>>,
    mut qualify: impl FnMut(&mut Printer, usize, &shadewright_ir::Member),
) {
    let members = printer.module.members(ty);
    printer.braces(|printer| {
        if members.is_empty() {
            printer.line("int _empty;");
        }
        for (index, member) in members.iter().enumerate() {
            printer.start_line();
            qualify(printer, index, member);
            let name = names
                .as_ref()
                .map_or_else(|| printer.names.member(ty, index as u32).into(), |names| names[index].clone());
            types::declarator(printer, member.ty, member.decorations.has(Qualifiers::RELAXED_PRECISION), |printer| {
                printer.push(&name)
            });
            printer.push(";\n");
        }
    });
}

/// Ends a group of declarations with an empty line, unless it is empty or has one.
fn gap(printer: &mut Printer, start: usize) {
    if printer.text.len() > start && !printer.text.ends_with("\n\n") {
        printer.push("\n");
    }
}

pub fn globals(printer: &mut Printer) {
    let (module, start) = (printer.module, printer.text.len());
    let addresses = resources::address_types(printer);
    for &ty in &addresses {
        need(printer, Feature::vulkan("GL_EXT_buffer_reference"));
        writeln!(printer, "layout(buffer_reference) buffer {};", printer.names.get(ty));
    }
    for &id in &module.globals {
        let ty = id.as_type();
        if module[id].op == Op::TypeStruct
            && printer.language.facts.is_used[id]
            && !printer.language.repeated.contains(&ty)
        {
            gap(printer, start);
            printer.push("struct ");
            printer.name(ty);
            members(printer, ty, None, |_, _, _| {});
            printer.push(";\n\n");
        } else if module[id].op.is_constant() {
            constants::declare(printer, id);
        }
    }
    gap(printer, start);
    addresses.into_iter().for_each(|ty| resources::address_block(printer, ty));

    let mut variables = module.global_variables();
    let group = |kind: Kind| match kind {
        Kind::Input => 2,
        Kind::Output => 3,
        Kind::Other(_) => 4,
        _ => usize::from(!kind.is_buffer() && kind != Kind::PushConstant),
    };
    variables.sort_by_key(|variable| (group(variable.kind), variable.decorations.location));
    let mut slots = resources::Slots::new(printer, &variables);
    for run in
        variables.chunk_by(|a, b| group(a.kind) == group(b.kind) || a.kind == Kind::Input && b.kind == Kind::Output)
    {
        for variable in run {
            printer.origin = variable.id;
            match variable.kind {
                Kind::Input | Kind::Output => interface::declare(printer, variable),
                _ if variable.is_resource() || printer.language.facts.packings.contains_key(&variable.id) => {
                    resources::declare(printer, variable, &mut slots)
                }
                _ => other_variable(printer, variable.id, variable.class, variable.ty, variable.decorations),
            }
        }
        gap(printer, start);
    }
    if let Some(demoted) = printer.language.demoted.clone() {
        writeln!(printer, "bool {demoted} = false;");
    }
    printer.text.truncate(printer.text.trim_end().len().max(start));
    printer.push(if printer.text.len() > start { "\n" } else { "" });
}

fn other_variable(printer: &mut Printer, id: Id, class: StorageClass, ty: TypeId, decorations: Decorations) {
    let qualifier = match class {
        StorageClass::Private => "",
        StorageClass::Workgroup => "shared ",
        StorageClass::TaskPayloadWorkgroupEXT => "taskPayloadSharedEXT ",
        StorageClass::RayPayloadKHR => "rayPayloadEXT ",
        StorageClass::IncomingRayPayloadKHR => "rayPayloadInEXT ",
        StorageClass::CallableDataKHR => "callableDataEXT ",
        StorageClass::IncomingCallableDataKHR => "callableDataInEXT ",
        StorageClass::HitAttributeKHR => "hitAttributeEXT ",
        _ => return printer.refuse(format_args!("a variable of the class {class}")),
    };
    if qualifier.starts_with("rayPayload") || qualifier.starts_with("callableData") {
        let location = printer.language.payloads.len();
        printer.language.payloads.insert(id, location);
        write!(printer, "layout(location = {location}) ");
    }
    printer.push(qualifier);
    types::declarator(printer, ty, decorations.has(Qualifiers::RELAXED_PRECISION), |printer| printer.name(id));
    match printer.module.initializer(id).filter(|&value| printer.module[value].op != Op::Undef) {
        Some(_) if class == StorageClass::Workgroup => {
            need(printer, Feature::vulkan("GL_EXT_null_initializer"));
            printer.push(" = {}");
        }
        Some(value) => {
            printer.push(" = ");
            printer.value(value, Precedence::Statement);
        }
        None if class == StorageClass::Private
            && printer.language.options.zero_variables
            && types::has_zero(printer, ty) =>
        {
            printer.push(" = ");
            types::zero(printer, ty);
        }
        None => {}
    }
    printer.push(";\n");
}

pub fn functions(printer: &mut Printer, program: &Program) {
    for body in &program.functions {
        let (module, result) = (printer.module, printer.module[body.id].ty);
        printer.language.is_in_main = body.id == module.entry_points[0].function;
        printer.push("\n");
        header(printer, body);
        printer.braces(|printer| {
            printer.body(body);
            if body.may_fall_off() && printer.language.is_in_main {
                stage::epilogue(printer).into_iter().for_each(|statement| printer.line(format_args!("{statement};")));
            } else if body.may_fall_off() && types::has_zero(printer, result) {
                // This is never reached, but a compiler may not see that.
                let zero = printer.capture(|printer| types::zero(printer, result));
                printer.line(format_args!("return {zero};"));
            }
        });
        printer.push("\n");
        printer.end_function();
    }
    if printer.language.facts.is_interlocked {
        crate::features::need(printer, crate::features::INTERLOCK);
        let vendor = if printer.language.target.is_es { "NV" } else { "ARB" };
        let section = printer.names.get(printer.module.entry_points[0].function);
        printer.push("\nvoid main()");
        stage::attributes(printer);
        printer.braces(|printer| {
            printer.line(format_args!("beginInvocationInterlock{vendor}();"));
            printer.line(format_args!("{section}();"));
            printer.line(format_args!("endInvocationInterlock{vendor}();"));
        });
        printer.push("\n");
    }
}

fn header(printer: &mut Printer, body: &Body) {
    let module = printer.module;
    let is_relaxed = |id: Id| module[id].marks.contains(Marks::RELAXED_PRECISION);
    printer.origin = body.id;
    types::precision(printer, module[body.id].ty, is_relaxed(body.id));
    Glsl::type_name(printer, module[body.id].ty);
    printer.push(" ");
    printer.name(body.id);
    printer.push("(");
    printer.list(body.parameters.iter().copied(), |printer, parameter| {
        let ty = match module.type_of(parameter) {
            Type::Pointer { class: StorageClass::Function, pointee } => {
                // An `out` parameter would lose the parts that the function does not write.
                printer.push(if module[pointee].op == Op::TypeRayQueryKHR { "" } else { "inout " });
                pointee
            }
            Type::Pointer { class: StorageClass::UniformConstant, pointee } => pointee,
            _ => {
                printer.push(if printer.language.facts.callbacks.contains(&body.id) { "const in " } else { "" });
                module[parameter].ty
            }
        };
        printer.names.name_local(module, parameter);
        types::declarator(printer, ty, is_relaxed(parameter), |printer| printer.name(parameter));
    });
    printer.push(")");
    if printer.language.is_in_main && !printer.language.facts.is_interlocked {
        stage::attributes(printer);
    }
}
