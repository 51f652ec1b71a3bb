//! GLSL cannot assign an array that a specialization constant sizes, but it can pass one. So a function does the copying.

use rustc_hash::FxHashMap;
use shadewright_ir::{Module, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::Op;

use crate::language::Printer;
use crate::types;

/// For each such type of array, the name of its function and whether the text has called that.
pub type Copiers = FxHashMap<TypeId, (String, bool)>;

/// The lengths of an array's dimensions, from the outermost.
fn lengths(module: &Module, ty: TypeId) -> impl Iterator<Item = shadewright_ir::Id> {
    let arrays = std::iter::successors(Some(ty), |&ty| module.element(ty));
    arrays.take_while(|&ty| module[ty].op == Op::TypeArray).map(|ty| module.argument(ty, 1))
}

pub fn name_all(printer: &mut Printer) {
    let module = printer.module;
    for &id in module.globals.iter().filter(|_| printer.language.target.is_vulkan) {
        if module[id].op == Op::TypeArray && lengths(module, id.as_type()).any(|length| !module.is_constant(length)) {
            printer.language.copiers.insert(id.as_type(), (printer.names.claim("_copy"), false));
        }
    }
}

/// Writes the functions that the text has called.
pub fn declare_all(printer: &mut Printer) {
    let module = printer.module;
    let called = printer.language.copiers.iter().filter(|(_, (_, is_called))| *is_called);
    let mut called: Vec<_> = called.map(|(&ty, (name, _))| (name.clone(), ty)).collect();
    called.sort_unstable();
    for (name, ty) in called {
        let [target, source] = ["target", "source"].map(|name| printer.names.claim(name));
        write!(printer, "void {name}(out ");
        types::declarator(printer, ty, false, |printer| printer.push(&target));
        printer.push(", ");
        types::declarator(printer, ty, false, |printer| printer.push(&source));
        printer.push(") {\n   ");
        let mut indices = String::new();
        for length in lengths(module, ty) {
            let index = printer.names.claim("i");
            write!(printer, " for (int {index} = 0; {index} < int(");
            printer.value(length, Precedence::Argument);
            write!(printer, "); {index}++)");
            indices += &format!("[{index}]");
        }
        write!(printer, " {target}{indices} = {source}{indices};\n}}\n");
    }
}
