//! Constants that get a name: those that had one, arrays, and everything that specialization can change.
//!
//! OpenGL has no specialization, so there each such constant is a macro that a host may define first.

use rustc_hash::FxHashMap;
use shadewright_eval::Scalar;
use shadewright_ir::{Dimension, Id};
use shadewright_lift::Precedence;
use shadewright_spirv::Op;

use crate::language::Printer;
use crate::{features, operations, types};

/// The macro for the specialization constant with this id.
pub fn macro_name(printer: &Printer, spec_id: u32) -> String {
    format!("{}CONSTANT_ID_{spec_id}", if printer.language.options.spirv_cross_names { "SPIRV_CROSS_" } else { "" })
}

fn is_settable(printer: &Printer, id: Id) -> Option<u32> {
    printer.module.spec_id(id).filter(|_| !printer.module.is_constant(id))
}

pub fn name_all(printer: &mut Printer) {
    let (module, target) = (printer.module, printer.language.target);
    let sizes = printer.language.facts.workgroup_size.into_iter().flatten().zip(["x", "y", "z"]);
    for (dimension, axis) in sizes.filter(|_| target.is_vulkan) {
        // The layout qualifier declares these itself.
        if let Dimension::Constant(id) = dimension
            && is_settable(printer, id).is_some()
            && module.name(id).is_none()
            && module.scalar(module[id].ty) == Some(Scalar::U32)
        {
            printer.names.set(id, &format!("gl_WorkGroupSize.{axis}"));
            printer.language.facts.is_used[id] = false;
        }
    }
    if let Some(size) = module.workgroup_size_constant().filter(|_| printer.language.facts.workgroup_size.is_some())
        && module.shape(module[size].ty).is_some_and(|shape| shape.scalar == Scalar::U32)
    {
        printer.names.set(size, "gl_WorkGroupSize");
        printer.language.facts.is_used[size] = false;
    }
    let mut firsts = FxHashMap::default();
    for &id in module.globals.iter().filter(|&&id| module[id].op.is_constant()) {
        if !printer.language.facts.is_used[id] {
            continue;
        }
        let is_table = module[id].op == Op::ConstantComposite
            && module.shape(module[id].ty).is_none()
            && target.has(features::ARRAY_VALUES);
        let is_array = module.element(module[id].ty).is_some();
        if let Some(first) = is_settable(printer, id)
            .map(|spec_id| *firsts.entry((spec_id, module[id].ty)).or_insert(id))
            .filter(|&first| first != id)
        {
            // GLSL lets only one declaration have an id.
            printer.names.set(id, &printer.names.get(first));
            printer.language.facts.is_used[id] = false;
        } else if !module.is_constant(id) || is_table && is_array || !is_array && module.name(id).is_some() {
            printer.names.name_global(module, id, "constant");
        }
    }
}

pub fn declare(printer: &mut Printer, id: Id) {
    let (module, is_vulkan) = (printer.module, printer.language.target.is_vulkan);
    if !printer.names.has(id) || !printer.language.facts.is_used[id] {
        return;
    }
    let spec_id = is_settable(printer, id);
    if let Some(spec_id) = spec_id.filter(|_| is_vulkan) {
        write!(printer, "layout(constant_id = {spec_id}) ");
    }
    printer.push("const ");
    types::declarator(printer, module[id].ty, false, |printer| printer.name(id));
    printer.push(" = ");
    match (spec_id.filter(|_| !is_vulkan), printer.language.facts.spec_operations.get(&id).copied(), module[id].op) {
        (Some(spec_id), ..) => use_macro(printer, id, spec_id),
        (_, Some(operation), _) => operations::specialization::initializer(printer, operation),
        (.., Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT) => {
            operations::replicate(printer, id)
        }
        _ => printer.constant(id, Precedence::Statement),
    }
    printer.push(";\n");
}

/// Writes the macro that stands for the constant `id`. The first constant with that id defines it, and gives it its type.
fn use_macro(printer: &mut Printer, id: Id, spec_id: u32) {
    let (module, name) = (printer.module, macro_name(printer, spec_id));
    let first = *printer.language.macro_owners.entry(spec_id).or_insert(id);
    if first == id {
        let default = printer.capture(|printer| printer.constant(id, Precedence::Postfix));
        // These come before the layout qualifiers, which may use them.
        printer.language.macros += &format!("#ifndef {name}\n#define {name} {default}\n#endif\n");
    }
    match module.shape(module[id].ty).filter(|_| module[first].ty != module[id].ty) {
        Some(shape) => printer.construct(shape, |printer| printer.push(&name)),
        None => printer.push(&name),
    }
}
