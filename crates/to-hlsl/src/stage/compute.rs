//! The stages that run in groups of threads.

use shadewright_ir::{Dimension, GlobalVariable};
use shadewright_lift::Body;
use shadewright_spirv::{BuiltIn, ExecutionModel, Op, StorageClass};

use super::signature::Interface;
use crate::language::{Printer, Use};
use crate::{composites, declarations, helpers, types};

/// The entry point of a compute or a mesh shader.
pub fn entry_point(printer: &mut Printer, function: &Body, variables: &[GlobalVariable], name: &str) {
    // What stands before the code depends on what that uses.
    printer.language.mention = Use::InEntryPoint;
    let body = printer.capture(|printer| declarations::body(printer, function));
    let mut interface = Interface::of(printer, variables);
    let zeroing = zero_shared_memory(printer, &mut interface, variables);
    let (mut parameters, lines) = interface.loose_inputs();
    if printer.language.target.stage == ExecutionModel::MeshEXT {
        parameters.extend(super::mesh::declare_outputs(printer, variables));
    }
    thread_counts(printer);
    super::header(printer, "void", name, &parameters);
    helpers::body(printer, &(lines + &zeroing));
    // The code goes on inside the same braces.
    printer.text.pop();
    printer.push(body.trim_start_matches(" {\n"));
}

fn sizes(printer: &mut Printer) -> [String; 3] {
    let module = printer.module;
    let size = printer.language.facts.workgroup_size.unwrap_or([Dimension::Literal(1); 3]);
    size.map(|dimension| match (module.dimension_value(dimension), dimension) {
        (None, Dimension::Constant(id)) => printer.capture(|printer| types::count(printer, id)),
        (count, _) => count.unwrap_or(1).to_string(),
    })
}

pub fn thread_counts(printer: &mut Printer) {
    let sizes = sizes(printer).join(", ");
    writeln!(printer, "[numthreads({sizes})]");
}

fn thread_count(printer: &mut Printer) -> String {
    let factors: Vec<String> = sizes(printer).into_iter().filter(|it| it != "1").collect();
    if factors.is_empty() { "1".into() } else { factors.join(" * ") }
}

/// The statements that zero the shared variables that have an initializer. The threads share out each array.
pub fn zero_shared_memory(printer: &mut Printer, interface: &mut Interface, variables: &[GlobalVariable]) -> String {
    let (module, mut lines) = (printer.module, String::new());
    for variable in
        variables.iter().filter(|it| it.class == StorageClass::Workgroup && module.initializer(it.id).is_some())
    {
        if !printer.language.is_used(variable.id) {
            continue;
        }
        let (index, name) = (interface.ask(printer, BuiltIn::LocalInvocationIndex), printer.names.get(variable.id));
        lines += &printer.capture(|printer| {
            if module[variable.ty].op == Op::TypeArray {
                let (length, threads) =
                    (printer.capture(|it| types::count(it, module.argument(variable.ty, 1))), thread_count(printer));
                let start = format!("for (uint _0 = {index}; _0 < {length}; _0 += {threads}) ");
                composites::zero_place(printer, &format!("{name}[_0]"), module.member_type(variable.ty, 0), &start);
            } else {
                composites::zero_place(printer, &name, variable.ty, &format!("if ({index} == 0) "));
            }
            printer.push(";\n");
        });
    }
    if lines.is_empty() { lines } else { lines + "GroupMemoryBarrierWithGroupSync();\n" }
}

/// The value of `SubgroupId` or `NumSubgroups`, given the thread's index. The waves of a group that is one row follow one
/// another. Otherwise Direct3D does not say which threads make a wave, so each wave takes a number.
pub fn number_waves(printer: &mut Printer, built_in: BuiltIn, index: &str) -> String {
    let [width, height, depth] = sizes(printer);
    if height == "1" && depth == "1" {
        return match built_in {
            BuiltIn::SubgroupId => format!("{index} / WaveGetLaneCount()"),
            _ => format!("({width} + WaveGetLaneCount() - 1u) / WaveGetLaneCount()"),
        };
    }
    let function = printer.language.stage.wave_counter.take().unwrap_or_else(|| {
        let [count, function] = ["wave_count", "number_waves"].map(|it| printer.names.claim(it));
        printer.language.stage.globals += &format!("groupshared uint {count};\n");
        let wait = "GroupMemoryBarrierWithGroupSync();";
        let lines = format!(
            "uint _value = 0;\n{wait}\nif (_i == 0) {count} = 0;\n{wait}\n\
             if (WaveIsFirstLane()) InterlockedAdd({count}, 1u, _value);\n{wait}\n\
             return uint2(WaveReadLaneFirst(_value), {count});"
        );
        super::function(printer, "uint2", &function, &["uint _i".into()], &lines);
        function
    });
    let value = format!("{function}({index}).{}", if built_in == BuiltIn::SubgroupId { 'x' } else { 'y' });
    printer.language.stage.wave_counter = Some(function);
    value
}
