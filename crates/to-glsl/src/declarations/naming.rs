//! Names the globals. What a host or another stage looks for by name chooses first.

use rustc_hash::FxHashMap;
use shadewright_ir::{GlobalVariable, Id, Kind, TypeId};
use shadewright_lift::{Program, Rename};
use shadewright_spirv::{ExecutionModel, Op};

use super::{constants, interface, resources};
use crate::built_ins::BuiltInVariable;
use crate::language::Printer;

pub fn name_globals(printer: &mut Printer, program: &Program) {
    let (module, options) = (printer.module, printer.language.options);
    let main = module.entry_points[0].function;
    let main_name =
        if printer.language.facts.is_interlocked { printer.names.claim("critical_section") } else { "main".into() };
    printer.names.set(main, &main_name);
    printer.language.base_instance = printer.names.claim(if options.spirv_cross_names {
        "SPIRV_Cross_BaseInstance"
    } else {
        "first_instance_of_draw"
    });

    let (visible, internal): (Vec<_>, Vec<_>) =
        module.global_variables().into_iter().partition(|it| !matches!(it.kind, Kind::Other(_)));
    for variable in &visible {
        match BuiltInVariable::of(module, variable, printer.language.stage) {
            Some(built_in) => _ = printer.language.built_ins.insert(variable.id, built_in),
            None => name_variable(printer, variable),
        }
    }
    name_types(printer);
    // A block without an instance name needs its members' names free, but gives way to everything that a host sees.
    visible.iter().for_each(|variable| name_members(printer, variable));
    for variable in &internal {
        name_variable(printer, variable);
        name_members(printer, variable);
    }
    constants::name_all(printer);
    program
        .functions
        .iter()
        .filter(|body| body.id != main)
        .for_each(|body| printer.names.name_global(module, body.id, "function"));
    if printer.language.facts.has_demotion && !printer.language.target.is_vulkan {
        printer.language.demoted = Some(printer.names.claim("is_discarded"));
    }
}

/// Whether a variable is declared as a block, with a name of its own before the braces.
fn is_declared_as_block(printer: &Printer, variable: &GlobalVariable) -> bool {
    printer.language.facts.packings.contains_key(&variable.id)
        || matches!(variable.kind, Kind::Input | Kind::Output)
            && printer.module.is_block(variable.element)
            && !interface::is_flattened(printer, variable)
}

fn name_variable(printer: &mut Printer, variable: &GlobalVariable) {
    let (module, options) = (printer.module, printer.language.options);
    let block_name = module.name(variable.element).unwrap_or_default();
    let is_flat = options.flatten_uniform_blocks && matches!(variable.kind, Kind::UniformBuffer | Kind::PushConstant);
    if is_declared_as_block(printer, variable) || is_flat {
        let fallback = format!("_Block{}", variable.decorations.binding.or(variable.decorations.location).unwrap_or(0));
        let is_repeated = !printer.language.wanted_block_names.insert(block_name.to_string());
        let name = match module.name(variable.id) {
            // spirv-cross names a block after its instance, if its own name is missing or taken.
            Some(instance) if (is_repeated || block_name.is_empty()) && options.spirv_cross_names => {
                printer.names.claim(&instance)
            }
            _ if block_name.is_empty() => printer.names.claim(&fallback),
            _ => printer.names.claim(&block_name),
        };
        printer.names.renames.extend(
            (!block_name.is_empty() && name != block_name)
                .then(|| Rename { from: block_name.to_string(), to: name.clone() }),
        );
        printer.language.members.extend(is_flat.then(|| (variable.id, vec![name.clone()])));
        printer.language.block_names.insert(variable.id, name);
    }
    let chosen = match variable.kind {
        Kind::Input => &options.input_names[..],
        Kind::Output => &options.output_names[..],
        _ => &[],
    };
    let chosen = chosen
        .iter()
        .find(|&&(location, _)| variable.decorations.location == Some(location))
        .map(|(_, name)| name.clone());
    let combined = printer
        .language
        .facts
        .combinations
        .iter()
        .find(|it| it.variable == variable.id)
        .map(|it| resources::combined_name(printer, it));
    // Where stages link by name, one that the module leaves out must come out alike in each.
    let is_between_stages = !matches!(
        (variable.kind, printer.language.stage),
        (Kind::Input, ExecutionModel::Vertex) | (Kind::Output, ExecutionModel::Fragment)
    );
    let made_up = match (variable.decorations.location, variable.kind) {
        _ if module.name(variable.id).is_some() => None,
        (Some(location), Kind::Input | Kind::Output) if is_between_stages && block_name.is_empty() => {
            Some(format!("_varying{location}"))
        }
        _ => Some(format!("_{block_name}")).filter(|_| !block_name.is_empty()),
    };
    if interface::is_fragment_data(printer, variable) {
        return interface::name_colour(printer, variable);
    }
    match chosen.or(combined).or(made_up) {
        Some(wanted) => {
            let name = printer.names.claim(&wanted);
            printer.names.set(variable.id, &name);
        }
        None => printer.names.name_global(module, variable.id, "variable"),
    }
}

/// Gives global names to the members of a block that has no instance name, or that is flattened.
fn name_members(printer: &mut Printer, variable: &GlobalVariable) {
    let module = printer.module;
    if printer.language.built_ins.contains_key(&variable.id) || module[variable.element].op != Op::TypeStruct {
        return;
    }
    if !printer.names.has(variable.element) {
        printer.names.name_members(module, variable.element, false);
    }
    // OpenGL puts a block's name before its members' only if it has an instance name, and hosts of spirv-cross expect one.
    let is_anonymous =
        printer.language.target.is_vulkan && module.name(variable.id).is_none() && variable.ty == variable.element;
    let prefix = match interface::is_flattened(printer, variable) {
        true => printer.names.get(variable.id) + "_",
        false if is_anonymous && is_declared_as_block(printer, variable) => String::new(),
        false => return,
    };
    let count = module.member_count(variable.element).unwrap_or(0);
    let wanted: Vec<String> =
        (0..count).map(|index| format!("{prefix}{}", printer.names.member(variable.element, index))).collect();
    let names = wanted.iter().map(|wanted| printer.names.claim(wanted)).collect();
    printer.language.members.entry(variable.id).or_insert(names);
}

fn name_types(printer: &mut Printer) {
    let module = printer.module;
    for address in resources::address_types(printer) {
        let pointee = module.argument(address, 1).as_type();
        let wanted = module.name(pointee).filter(|_| module.is_block(pointee)).unwrap_or("Pointer".into());
        let name = printer.names.claim(&wanted);
        printer.names.set(address, &name);
        printer.names.name_members(module, pointee, false);
    }
    let mut declared = FxHashMap::<TypeId, TypeId>::default();
    for &id in module.globals.iter().filter(|&&id| module[id].op == Op::TypeStruct) {
        let ty: TypeId = Id::as_type(id);
        if !printer.language.facts.is_used[id] {
            continue;
        }
        let first = *declared.entry(printer.language.facts.structures.get(&ty).copied().unwrap_or(ty)).or_insert(ty);
        if first == ty {
            printer.names.name_global(module, ty, "Struct");
            printer.names.name_members(module, ty, false);
        } else {
            printer.names.alias_type(ty, first);
            printer.language.repeated.insert(ty);
        }
    }
}
