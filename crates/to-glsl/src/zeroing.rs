//! Storing zero to a long array is a loop. As a constructor it would be pages of text, which drivers are slow to compile.

use shadewright_ir::Id;
use shadewright_spirv::Op;

use crate::language::Printer;
use crate::types;

/// An array of up to this many elements reads better as a constructor.
const MOST_LISTED: u32 = 16;

pub fn statement(printer: &mut Printer, id: Id) -> bool {
    let (module, value) = (printer.module, printer.module.argument(id, 1));
    let is_long =
        |ty| module[ty].op == Op::TypeArray && module.element_count(ty).is_none_or(|count| count > MOST_LISTED);
    if module[id].op != Op::Store || module[value].op != Op::ConstantNull || !is_long(module[value].ty) {
        return false;
    }
    // Nothing else is named with zeros alone.
    let (mut ty, mut counter, mut indices) = (module[value].ty, String::from("_"), String::new());
    while let Some(element) = module.element(ty) {
        counter.push('0');
        write!(printer, "for (int {counter} = 0; {counter} < int(");
        types::count(printer, module.argument(ty, 1));
        write!(printer, "); {counter}++) ");
        indices += &format!("[{counter}]");
        ty = element;
    }
    printer.place(module.argument(id, 0));
    write!(printer, "{indices} = ");
    types::zero(printer, ty);
    true
}
