//! The form itself: what is read comes out again, views name the right operands, and edits leave valid modules.

mod editing;
mod interface;
mod table;
mod views;

use shadewright_asm::{DisassembleOptions, assemble, disassemble};
use shadewright_ir::{Id, Module};

/// A module from a listing, after the capability and the memory model that all of these have.
fn read(listing: &str) -> Module {
    Module::read(&words(listing)).unwrap()
}

fn words(listing: &str) -> Vec<u32> {
    assemble(&format!("OpCapability Shader\nOpMemoryModel Logical GLSL450\n{listing}"), &Default::default()).unwrap()
}

/// The listing of a module, from the first line that has `first` on.
fn listing_from(module: Module, first: &str) -> String {
    let options = DisassembleOptions { no_indent: true, no_header: true, ..Default::default() };
    let text = disassemble(&module.write().unwrap(), &options).unwrap();
    text.lines().skip_while(|line| !line.contains(first)).collect::<Vec<_>>().join("\n")
}

/// What `OpName` calls `name`.
fn named(module: &Module, name: &str) -> Id {
    module.ids().find(|&id| module.name(id).is_some_and(|known| known == name)).unwrap()
}
