//! The functions that the text adds, each once, for what HLSL has no expression for.

use rustc_hash::FxHashMap;
use shadewright_ir::TypeId;

use crate::language::Printer;

/// What tells one helper from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    stem: &'static str,
    ty: TypeId,
    variant: [u32; 3],
}

impl Key {
    pub fn new(stem: &'static str, ty: TypeId) -> Key {
        Key { stem, ty, variant: [0; 3] }
    }

    /// For helpers of one stem and type that differ in something else.
    pub fn with(self, variant: [u32; 3]) -> Key {
        Key { variant, ..self }
    }
}

#[derive(Default)]
pub struct Helpers {
    names: FxHashMap<Key, String>,
    /// Their definitions, each after those that it uses.
    pub text: String,
}

/// Writes the name of a helper. If it is new, `wanted` suggests that name, and `define` writes the definition, without
/// indentation of the printer's. No two helpers have one name, since FXC cannot tell some overloads apart.
pub fn write_name(
    printer: &mut Printer,
    key: Key,
    wanted: impl FnOnce(&mut Printer) -> String,
    define: impl FnOnce(&mut Printer, &str),
) {
    if let Some(name) = printer.language.helpers.names.get(&key) {
        return printer.text.push_str(name);
    }
    let wanted = wanted(printer);
    let name = printer.names.claim(&wanted);
    let definition = printer.capture(|printer| define(printer, &name));
    printer.language.helpers.text.extend([&definition, "\n\n"]);
    printer.push(&name);
    printer.language.helpers.names.insert(key, name);
}

/// Writes the name of a helper that is called `key`'s stem and then its type, as in `load_float4x4`.
pub fn write_typed_name(printer: &mut Printer, key: Key, define: impl FnOnce(&mut Printer, &str)) {
    write_name(printer, key, |printer| format!("{}_{}", key.stem, crate::types::word(printer, key.ty)), define);
}

/// Writes a helper's braces around these lines.
pub fn body(printer: &mut Printer, lines: &str) {
    printer.push(" {\n");
    lines.lines().for_each(|line| printer.text.extend(["    ", line, "\n"]));
    printer.push("}");
}
