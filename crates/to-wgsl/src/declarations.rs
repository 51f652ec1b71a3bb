//! What stands at module scope: directives, overrides, variables and functions.

use rustc_hash::FxHashMap;
use shadewright_ir::{GlobalVariable, Id, Kind, Qualifiers, Type};
use shadewright_lift::{Binding, Body, Precedence, Program, Rename, Slot};
use shadewright_spirv::{ExecutionModel, Op, StorageClass};

use crate::language::Printer;
use crate::{Options, images, stage, types};

/// Names the globals. What a host looks for by name chooses first.
pub fn name_globals(printer: &mut Printer, program: &Program) {
    let module = printer.module;
    for entry_point in &module.entry_points {
        let (name, wanted) = (printer.names.claim(&entry_point.name()), entry_point.name());
        printer.names.set(entry_point.function, &name);
        printer.names.renames.extend((name != wanted).then(|| Rename { from: wanted.into(), to: name }));
    }
    for &id in module.globals.iter().filter(|&&id| is_override(printer.module, id)) {
        printer.names.name_global(module, id, "constant");
    }
    for variable in module.global_variables() {
        let built_in = variable.decorations.built_in.and_then(stage::built_in).map(|(name, ..)| name.to_string());
        let block = module.name(variable.element).filter(|_| module.name(variable.id).is_none_or(|it| it.is_empty()));
        match built_in.or(block.map(|name| name.trim_start_matches("gl_").to_lowercase())) {
            Some(wanted) => {
                let name = printer.names.claim(&wanted);
                printer.names.set(variable.id, &name);
            }
            None => printer.names.name_global(module, variable.id, "variable"),
        }
    }
    for body in &program.functions {
        if !printer.names.has(body.id) {
            printer.names.name_global(module, body.id, "function");
        }
    }
    for variable in module.global_variables().into_iter().filter(|it| module[it.ty].op == Op::TypeStruct) {
        let is_atomic = printer.language.facts.atomics.has_variable(variable.id);
        printer.capture(|printer| types::memory_name(printer, variable.ty, is_atomic));
    }
    // A member of a structure can be written before its type is.
    for &id in &module.globals {
        if module[id].op == Op::TypeStruct && !printer.names.has(id) {
            printer.names.name_global(module, id, "Struct");
            printer.names.name_members(module, id.as_type(), false);
        }
    }
}

/// An override is a scalar. Any other specialization constant is written out where it is used.
fn is_override(module: &shadewright_ir::Module, id: Id) -> bool {
    matches!(module[id].op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstantOp)
        && module.scalar(module[id].ty).is_some()
}

/// SPIR-V allows a derivative or a subgroup operation in any control flow, so WGSL's rules against that are turned off.
pub fn directives(printer: &mut Printer) {
    let extensions = std::mem::take(&mut printer.language.extensions);
    extensions.iter().for_each(|extension| writeln!(printer, "enable {extension};"));
    let rules =
        [(printer.language.facts.has_derivatives, "derivative"), (extensions.contains(&"subgroups"), "subgroup")];
    let has_branches = printer.language.facts.has_branches;
    for (_, rule) in rules.into_iter().filter(|&(applies, _)| applies && has_branches) {
        writeln!(printer, "diagnostic(off, {rule}_uniformity);");
    }
}

/// Several constants can share an id in SPIR-V, but not in WGSL. One of them has it, and the others are copies. If their
/// defaults differ, no one default is right, so the host must give a value.
fn overrides(printer: &mut Printer) {
    let module = printer.module;
    let all: Vec<Id> = module.globals.iter().copied().filter(|&id| is_override(module, id)).collect();
    let mut owners = FxHashMap::<u32, (Id, bool)>::default();
    for (id, number) in all.iter().filter_map(|&id| Some((id, module.spec_id(id)?))) {
        let (owner, has_default) = owners.entry(number).or_insert((id, true));
        *has_default &= module.default_bits(*owner) == module.default_bits(id);
        if module[module[*owner].ty].op == Op::TypeBool {
            *owner = id;
        }
    }
    for id in all {
        let (number, ty) = (module.spec_id(id), printer.capture(|printer| types::name(printer, module[id].ty)));
        let owner = number.map(|number| owners[&number]);
        if let Some(number) = number.filter(|number| owners[number].0 == id) {
            write!(printer, "@id({number}) ");
        }
        let name = printer.names.get(id);
        write!(printer, "override {name}: {ty}{}", if owner == Some((id, false)) { "" } else { " = " });
        match (owner, printer.language.facts.spec_operations.get(&id)) {
            (Some((owner, _)), _) if owner != id => {
                let owner_name = printer.names.get(owner);
                match module[owner].ty == module[id].ty {
                    true => printer.push(&owner_name),
                    false if ty == "bool" => write!(printer, "bool({owner_name})"),
                    false => write!(printer, "bitcast<{ty}>({owner_name})"),
                }
            }
            (Some((_, false)), _) => {}
            (_, Some(&operation)) => printer.compute(operation, Precedence::Statement),
            _ => printer.constant(id, Precedence::Statement),
        }
        printer.push(";\n");
    }
}

pub fn globals(printer: &mut Printer, options: &Options) {
    let module = printer.module;
    overrides(printer);
    let mut layouts = types::Layouts::default();
    for variable in module.global_variables() {
        printer.origin = variable.id;
        if matches!(variable.kind, Kind::UniformBuffer | Kind::StorageBuffer | Kind::PushConstant)
            && layouts.extent(module, variable.ty, None).is_none()
        {
            printer.refuse(format_args!("the layout of the buffer `{}`", printer.names.get(variable.id)));
        }
        global_variable(printer, &variable, options);
    }
}

fn global_variable(printer: &mut Printer, variable: &GlobalVariable, options: &Options) {
    let (module, facts) = (printer.module, &printer.language.facts);
    let is_atomic = facts.atomics.has_variable(variable.id);
    let is_read_only = || {
        let mut users = module.entry_points.iter().filter(|it| it.model == ExecutionModel::Vertex);
        let is_vertex = users.any(|it| module.entry_points.len() == 1 || it.interface.contains(&variable.id));
        is_vertex && !facts.usage.get(&variable.id).is_some_and(|it| it.is_written)
            || variable.decorations.has(Qualifiers::NON_WRITABLE)
            || module.members(variable.element).iter().all(|it| it.decorations.has(Qualifiers::NON_WRITABLE))
    };
    let space = match variable.kind {
        Kind::Input | Kind::Output if !facts.shared.contains(&variable.id) => return,
        Kind::Input | Kind::Output | Kind::Other(StorageClass::Private) => "<private>",
        Kind::Other(StorageClass::Workgroup)
            if module.has_decoration(variable.element, shadewright_spirv::Decoration::Block) =>
        {
            return printer.refuse("workgroup memory with an explicit layout");
        }
        Kind::Other(StorageClass::Workgroup) => "<workgroup>",
        Kind::UniformBuffer => "<uniform>",
        Kind::StorageBuffer if !is_atomic && is_read_only() => "<storage, read>",
        Kind::StorageBuffer => "<storage, read_write>",
        Kind::PushConstant => "<immediate>",
        Kind::Other(class) => return printer.refuse(format_args!("a {class} variable of that type")),
        _ => "",
    };
    if variable.is_resource() {
        binding(printer, variable, options);
    }
    write!(printer, "var{space} ");
    printer.name(variable.id);
    printer.push(": ");
    match module.is_handle(variable.ty) {
        true => images::handle_type(printer, variable.ty, variable.id),
        false => types::memory_name(printer, variable.ty, is_atomic),
    }
    if let Some(value) = module.initializer(variable.id) {
        printer.push(" = ");
        printer.value(value, Precedence::Statement);
    }
    printer.push(";\n");
}

fn binding(printer: &mut Printer, variable: &GlobalVariable, options: &Options) {
    let own = variable.decorations.binding.map(|binding| Slot { set: variable.decorations.set.unwrap_or(0), binding });
    let target = own.map(|own| options.bindings.iter().find(|&&(from, _)| from == own).map_or(own, |&(_, to)| to));
    match target {
        _ if variable.kind == Kind::PushConstant => {}
        Some(Slot { set, binding }) => write!(printer, "@group({set}) @binding({binding}) "),
        None => printer.refuse("a resource without a binding"),
    }
    let (name, source) =
        (printer.names.get(variable.id), printer.language.facts.source_slots.get(&variable.id).copied());
    printer.language.bindings.push(Binding { name, kind: variable.kind.name(), source, sampler: None, target });
}

pub fn functions(printer: &mut Printer, program: &Program) {
    let entry_points: FxHashMap<Id, usize> =
        printer.module.entry_points.iter().map(|it| it.function).zip(0..).collect();
    for function in &program.functions {
        printer.origin = function.id;
        if let Some(&index) = entry_points.get(&function.id) {
            stage::entry_point(printer, function, index);
        } else {
            signature(printer, function);
            body(printer, function, &[]);
        }
    }
}

fn signature(printer: &mut Printer, function: &Body) {
    let module = printer.module;
    printer.push("fn ");
    printer.name(function.id);
    printer.push("(");
    printer.list(&function.parameters, |printer, &parameter| {
        printer.names.name_local(module, parameter);
        printer.name(parameter);
        printer.push(": ");
        match module.type_of(parameter) {
            Type::Pointer { class: StorageClass::UniformConstant, pointee } => types::name(printer, pointee),
            Type::Pointer { class: StorageClass::Function, pointee } => {
                printer.push("ptr<function, ");
                types::name(printer, pointee);
                printer.push(">");
            }
            _ => types::name(printer, module[parameter].ty),
        }
    });
    printer.push(")");
    printer.language.plain_return = "return".into();
    if module.type_of(function.id) != Type::Void {
        let result = printer.capture(|printer| types::name(printer, module[function.id].ty));
        write!(printer, " -> {result}");
        printer.language.plain_return = format!("return {result}()");
    }
}

/// Writes a function's braces, with the lines of `prologue` first.
pub fn body(printer: &mut Printer, function: &Body, prologue: &[String]) {
    printer.braces(|printer| {
        prologue.iter().for_each(|line| printer.line(line));
        printer.body(function);
        // A path that ends in `discard` goes on, as WGSL sees it.
        let ends_in_return = printer.text.lines().next_back().is_some_and(|line| line.starts_with("    return"));
        let may_fall_off = function.may_fall_off() || printer.language.facts.has_discard;
        if printer.language.plain_return != "return" && may_fall_off && !ends_in_return {
            printer.line(format!("{};", printer.language.plain_return));
        }
    });
    printer.push("\n\n");
    printer.end_function();
}
