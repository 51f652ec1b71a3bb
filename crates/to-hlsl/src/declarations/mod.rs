//! What stands at global scope: names, constants, structures, variables and functions.

mod registers;
mod resources;

pub use resources::{AddedBuffer, BufferView, added_buffer, resources};
use rustc_hash::FxHashMap;
use shadewright_ir::{GlobalVariable, Id, Kind, Member, Qualifiers, Type, TypeId};
use shadewright_lift::{Body, Precedence, Program, Rename};
use shadewright_spirv::{Op, StorageClass};

use crate::language::{Printer, Use, plain_return};
use crate::{composites, images, stage, types};

/// Names the globals, and gives the entry point's name. What a host looks for by name chooses first.
pub fn name_globals(printer: &mut Printer, program: &Program, variables: &[GlobalVariable]) -> String {
    let (module, main) = (printer.module, printer.module.entry_points[0].function);
    let wanted = if printer.language.options.spirv_cross_names { "main".into() } else { module.entry_points[0].name() };
    let entry_point = printer.names.claim(&wanted);
    printer
        .names
        .renames
        .extend((entry_point != wanted).then(|| Rename { from: wanted.into(), to: entry_point.clone() }));
    resources::name(printer, variables);
    for &id in module.globals.iter().filter(|&&id| module.spec_id(id).is_some() && module[id].op.is_constant()) {
        printer.names.name_global(module, id, "constant");
        printer.language.uses[id] = Use::Anywhere;
    }
    for variable in variables.iter().filter(|it| !it.is_resource()) {
        match variable.kind {
            Kind::Input | Kind::Output => stage::name_variable(printer, variable),
            _ => {
                printer.names.name_global(module, variable.id, "variable");
                types::use_type(printer, variable.ty);
            }
        }
    }
    for body in program.functions.iter().filter(|body| body.id != main) {
        printer.names.name_global(module, body.id, "function");
    }
    stage::name_additions(printer, variables, &entry_point);
    entry_point
}

/// Declares the constants and the structures that the text has used. Each may use earlier ones, so the last comes first.
pub fn types_and_constants(printer: &mut Printer) {
    let module = printer.module;
    let mut sharers = FxHashMap::<u32, u32>::default();
    module
        .globals
        .iter()
        .filter_map(|&id| module.spec_id(id))
        .for_each(|number| *sharers.entry(number).or_default() += 1);
    let mut declarations = Vec::new();
    for &id in module.globals.iter().rev() {
        if printer.language.is_used(id) && !module.is_variable(id) {
            printer.origin = id;
            declarations.push(printer.capture(|printer| match module[id].op {
                Op::TypeStruct => structure(printer, id.as_type()),
                _ => constant(printer, id, module.spec_id(id).map(|number| (number, sharers[&number] > 1))),
            }));
        }
    }
    let mut was_short = true;
    for declaration in declarations.iter().rev() {
        let is_short = declaration.lines().nth(1).is_none();
        printer.push(if printer.text.is_empty() || is_short && was_short { "" } else { "\n" });
        printer.push(declaration);
        was_short = is_short;
    }
}

/// The macro by which a host sets a specialization constant.
pub fn constant_macro(printer: &Printer, number: u32) -> String {
    format!("{}CONSTANT_ID_{number}", if printer.language.options.spirv_cross_names { "SPIRV_CROSS_" } else { "" })
}

/// `spec_id` also says whether another constant has the same, and so perhaps another default.
fn constant(printer: &mut Printer, id: Id, spec_id: Option<(u32, bool)>) {
    let declaration = printer.capture(|printer| {
        printer.push("static const ");
        types::declare(printer, printer.module[id].ty, |printer| printer.name(id));
    });
    let value = printer.capture(|printer| match printer.language.facts.spec_operations.get(&id) {
        Some(&operation) => printer.compute(operation, Precedence::Statement),
        None if printer.module.shape(printer.module[id].ty).is_some() => printer.constant(id, Precedence::Statement),
        None => composites::list(printer, id),
    });
    match spec_id.map(|(number, is_shared)| (constant_macro(printer, number), is_shared)) {
        None => writeln!(printer, "{declaration} = {value};"),
        Some((name, false)) => {
            writeln!(printer, "#ifndef {name}\n#define {name} {value}\n#endif\n{declaration} = {name};")
        }
        Some((name, true)) => {
            writeln!(printer, "#ifdef {name}\n{declaration} = {name};\n#else\n{declaration} = {value};\n#endif")
        }
    }
}

fn structure(printer: &mut Printer, ty: TypeId) {
    let members = printer.module.members(ty);
    printer.push("struct ");
    printer.name(ty);
    printer.braces(|printer| {
        if members.is_empty() {
            printer.line("uint unused;");
        }
        for (index, own) in (0..).zip(&members) {
            let name = printer.names.member(ty, index).to_owned();
            member(printer, own, &name);
            printer.push(";\n");
        }
    });
    printer.push(";\n");
}

/// Starts the line of a member of a structure or of a constant buffer.
pub fn member(printer: &mut Printer, member: &Member, name: &str) {
    printer.start_line();
    if printer.module[printer.module.innermost_element(member.ty)].op == Op::TypeMatrix {
        printer.push(if member.decorations.has(Qualifiers::ROW_MAJOR) { "column_major " } else { "row_major " });
    }
    types::declare(printer, member.ty, |printer| printer.push(name));
}

/// Declares the variables of a thread and of a group.
pub fn statics(printer: &mut Printer, variables: &[GlobalVariable]) {
    let module = printer.module;
    for variable in variables.iter().filter(|it| !it.is_resource()) {
        printer.origin = variable.id;
        let storage = match variable.class {
            _ if !printer.language.is_used(variable.id) || stage::is_parameter(printer, variable) => continue,
            StorageClass::Input | StorageClass::Output | StorageClass::Private => "static ",
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => "groupshared ",
            class => return printer.refuse(format_args!("a {class} variable")),
        };
        if let Some(names) = printer.language.member_names.remove(&variable.id) {
            for (index, name) in (0..).zip(names) {
                if stage::is_member_used(printer, variable.id, index) {
                    printer.push(storage);
                    types::declare(printer, module.member_type(variable.ty, index), |printer| printer.push(&name));
                    printer.push(";\n");
                }
            }
            continue;
        }
        printer.push(storage);
        types::declare(printer, variable.ty, |printer| printer.name(variable.id));
        if let Some(value) = module.initializer(variable.id).filter(|_| storage == "static ") {
            printer.push(" = ");
            printer.language.initializer_at = printer.text.len();
            printer.value(value, Precedence::Statement);
        }
        printer.push(";\n");
    }
    let additions = std::mem::take(&mut printer.language.stage.globals);
    printer.push(&additions);
}

pub fn functions(printer: &mut Printer, program: &Program, variables: &[GlobalVariable], entry_point: &str) {
    for function in &program.functions {
        (printer.origin, printer.language.result) = (function.id, printer.module[function.id].ty);
        if function.id == printer.module.entry_points[0].function {
            stage::entry_point(printer, function, variables, entry_point);
        } else {
            plain_function(printer, function);
        }
    }
}

pub fn plain_function(printer: &mut Printer, function: &Body) {
    let module = printer.module;
    types::name(printer, module[function.id].ty);
    printer.push(" ");
    printer.name(function.id);
    printer.push("(");
    printer.list(&function.parameters, |printer, &parameter| {
        printer.names.name_local(module, parameter);
        let ty = match module.type_of(parameter) {
            Type::Pointer { class, pointee } => {
                printer.push(if class == StorageClass::Function { "inout " } else { "" });
                pointee
            }
            _ => module[parameter].ty,
        };
        if module.is_handle(ty) {
            images::handle_type(printer, ty, parameter);
            printer.push(" ");
            printer.name(parameter);
        } else {
            types::declare(printer, ty, |printer| printer.name(parameter));
        }
    });
    stage::stream_parameter(printer, function);
    printer.push(")");
    body(printer, function);
}

/// Writes a function's braces and what is in them.
pub fn body(printer: &mut Printer, function: &Body) {
    printer.braces(|printer| {
        printer.body(function);
        if printer.module[printer.language.result].op == Op::TypeVoid {
            return;
        }
        // A path that ends in `discard` goes on, as HLSL sees it.
        let ends_in_return = printer.text.lines().next_back().is_some_and(|line| line.starts_with("    return"));
        if (function.may_fall_off() || printer.language.facts.has_kill) && !ends_in_return {
            printer.start_line();
            plain_return(printer);
            printer.push(";\n");
        }
    });
    printer.push("\n\n");
    printer.end_function();
}
