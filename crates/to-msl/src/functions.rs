//! Functions and calls. MSL has no global variables, so each function takes those that it or its callees use as further
//! parameters, under the same names.

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, Table, Type};
use shadewright_lift::{Body, Precedence, Program};
use shadewright_spirv::Op;

use crate::entry::{Entry, Shared};
use crate::images::{self, Half};
use crate::language::{Printer, next_statement};
use crate::{places, types};

/// A long line of calls that each add a global would pass a number of them that grows as its square. Past this many in
/// all, and as many again as the module has instructions, one structure of references is passed in their place.
const MOST_PASSED: usize = 4096;

/// For each function but the entry point, the globals that it needs, in the order of `entry`. `None` if they are too many.
fn needs(printer: &Printer, program: &Program, entry: &Entry) -> Option<FxHashMap<Id, Vec<usize>>> {
    let places: FxHashMap<Id, usize> = entry.shared.iter().map(|it| it.id).zip(0..).collect();
    let (mut needs, mut budget) = (FxHashMap::<Id, Vec<usize>>::default(), MOST_PASSED + printer.module.bound());
    let mut last_user = Table::<Id>::default();
    for function in program.functions.iter().filter(|it| it.id != printer.module.entry_points[0].function) {
        let mut own = Vec::new();
        for id in &printer.language.facts.code.mentions[&function.id] {
            let more =
                needs.get(id).map_or_else(|| places.get(id).map_or(&[][..], std::slice::from_ref), Vec::as_slice);
            budget = budget.checked_sub(more.len())?;
            for &place in more {
                own.extend((last_user.get(entry.shared[place].id) != function.id).then_some(place));
                last_user.set(entry.shared[place].id, function.id);
            }
        }
        own.sort_unstable();
        needs.insert(function.id, own);
    }
    Some(needs)
}

fn joined<'a>(shared: impl Iterator<Item = &'a Shared>, part: fn(&Shared) -> &[String], separator: &str) -> String {
    shared.flat_map(part).map(String::as_str).collect::<Vec<_>>().join(separator)
}

pub fn write_all(printer: &mut Printer, program: &Program, entry: &mut Entry) {
    let main = printer.module.entry_points[0].function;
    let needs = needs(printer, program, entry);
    let bundle = needs.is_none().then(|| bundle(printer, entry));
    for function in program.functions.iter().filter(|it| it.id != main) {
        printer.names.name_global(printer.module, function.id, "function");
    }
    let mut passed_by_entry = FxHashMap::default();
    for function in program.functions.iter().filter(|it| it.id != main) {
        let [parameters, arguments, from_entry] = bundle.clone().unwrap_or_else(|| {
            let shared = needs.iter().flat_map(|needs| &needs[&function.id]).map(|&place| &entry.shared[place]);
            let parts: [fn(&Shared) -> &[String]; 3] = [|it| &it.parameters, |it| &it.names, |it| &it.in_entry_point];
            parts.map(|part| joined(shared.clone(), part, ", "))
        });
        signature(printer, function, &parameters);
        let has_result = printer.module.type_of(function.id) != Type::Void;
        printer.language.ending = vec![if has_result { "return {}" } else { "return" }.into()];
        body(printer, function, &[]);
        printer.push("\n");
        printer.language.passed.insert(function.id, arguments);
        passed_by_entry.insert(function.id, from_entry);
    }
    printer.language.passed = passed_by_entry;
    program.functions.iter().filter(|it| it.id == main).for_each(|function| entry.write(printer, function));
}

/// Declares the structure that holds all the globals, and renames them as its members until the entry point is written.
/// Gives the parameter that takes it, and the argument twice.
fn bundle(printer: &mut Printer, entry: &mut Entry) -> [String; 3] {
    let [ty, name] = ["Globals", "globals"].map(|it| printer.names.claim(it));
    let members = joined(entry.shared.iter(), |it| &it.parameters, ";\n    ");
    entry.structures += &format!("struct {ty} {{\n    {members};\n}};\n\n");
    entry.prologue.push(format!("{ty} {name} = {{{}}};", joined(entry.shared.iter(), |it| &it.in_entry_point, ", ")));
    let placeholders = entry.shared.iter().map(|it| it.id).filter(|&id| !printer.module.is_variable(id));
    for id in printer.language.facts.variables.iter().map(|it| it.id).chain(placeholders) {
        let own = printer.names.get(id);
        printer.names.set(id, &format!("{name}.{own}"));
        entry.own_names.entry(id).or_insert(own);
    }
    entry.own_samplers = printer.language.samplers.clone();
    printer.language.samplers.values_mut().for_each(|sampler| *sampler = format!("{name}.{sampler}"));
    [format!("thread {ty}& {name}"), name.clone(), name]
}

fn signature(printer: &mut Printer, function: &Body, passed: &str) {
    let module = printer.module;
    printer.origin = function.id;
    function.parameters.iter().for_each(|&parameter| printer.names.name_local(module, parameter));
    printer.push("static ");
    types::name(printer, module[function.id].ty);
    printer.push(" ");
    printer.name(function.id);
    printer.push("(");
    printer.list(&function.parameters, |printer, &parameter| {
        if images::holds_handles(module, module[parameter].ty) {
            if images::is_combined(module, module[parameter].ty) {
                let sampler = printer.names.claim_local(&format!("{}_sampler", printer.names.get(parameter)));
                printer.language.samplers.insert(parameter, sampler);
            }
            let declarations = handle_parameters(printer, parameter);
            return printer.push(&declarations.join(", "));
        } else if module.storage_class(parameter).is_none() || places::is_address(module, parameter) {
            types::name(printer, module[parameter].ty);
        } else {
            let pointee = printer.capture(|printer| types::name(printer, module.pointee(parameter)));
            write!(printer, "{}&", types::in_space(places::address_space(printer, parameter), &pointee));
        }
        printer.push(" ");
        printer.name(parameter);
    });
    printer.text.extend([if passed.is_empty() || function.parameters.is_empty() { "" } else { ", " }, passed, ")"]);
}

/// The type of a variable or parameter that holds textures or samplers, with any array around them.
pub fn handles_type(printer: &mut Printer, id: Id, half: Half) -> String {
    let module = printer.module;
    let element = printer.capture(|printer| images::handle_type(printer, id, half));
    match module.ty(module.pointee(id).present().unwrap_or(module[id].ty)) {
        Type::Array { length, .. } => format!("array<{element}, {}>", printer.capture(|it| types::length(it, length))),
        _ => element,
    }
}

/// The parameters that take the textures or samplers of `id`.
pub fn handle_parameters(printer: &mut Printer, id: Id) -> Vec<String> {
    let names =
        [(Half::Texture, Some(printer.names.get(id))), (Half::Sampler, printer.language.samplers.get(&id).cloned())];
    let declare = |(half, name): (Half, Option<String>)| {
        let (name, ty) = (name?, handles_type(printer, id, half));
        // An array in an argument buffer is in another address space, and can only be copied.
        let is_reference = ty.starts_with("array<") && !printer.language.options.argument_buffers;
        Some(if is_reference { format!("thread const {ty}& {name}") } else { format!("{ty} {name}") })
    };
    names.into_iter().filter_map(declare).collect()
}

/// Writes a function's braces, with the lines of `prologue` first.
pub fn body(printer: &mut Printer, function: &Body, prologue: &[String]) {
    printer.braces(|printer| {
        prologue.iter().for_each(|line| printer.line(line));
        printer.body(function);
        if function.may_fall_off() && printer.language.ending != ["return"] {
            printer.start_line();
            leave(printer, 0);
            printer.push(";\n");
        }
    });
    printer.push("\n");
    printer.end_function();
}

/// Writes the statements that leave the function in hand, from the one at `first`.
pub fn leave(printer: &mut Printer, first: usize) {
    for index in first..printer.language.ending.len() {
        if index > first {
            next_statement(printer);
        }
        printer.text.push_str(&printer.language.ending[index]);
    }
}

pub fn call(printer: &mut Printer, id: Id) -> bool {
    let (module, callee) = (printer.module, printer.module.argument(id, 0));
    let arguments = module.arguments_from(id, 1);
    printer.name(callee);
    printer.push("(");
    printer.list(arguments, |printer, &argument| match module[module[argument].ty].op {
        _ if images::holds_handles(module, module[argument].ty) => {
            images::handle(printer, argument, Half::Texture);
            if images::is_combined(module, module[argument].ty) {
                printer.push(", ");
                images::handle(printer, argument, Half::Sampler);
            }
        }
        Op::TypePointer if !places::is_address(module, argument) => printer.place(argument),
        _ => printer.value(argument, Precedence::Argument),
    });
    let passed = &printer.language.passed[&callee];
    printer.text.extend([if passed.is_empty() || arguments.is_empty() { "" } else { ", " }, passed, ")"]);
    true
}
