//! Writes one entry point of a SPIR-V module in the Metal Shading Language.
//!
//! `prepare` rewrites the module until MSL can spell it, `lift` makes statements of it, and the other modules here say
//! how each declaration and operation is written. MSL is C++ without global variables: resources, inputs and outputs
//! belong to the entry point (`entry`, `resources`, `stage`), which hands them on to the functions that need them
//! (`functions`). Types, constants and helpers are declared only once the text has named them.
//!
//! ```no_run
//! # fn example(words: &[u32]) -> Result<(), Box<dyn std::error::Error>> {
//! use shadewright_to_msl::{Options, translate};
//!
//! print!("{}", translate(shadewright_ir::Module::read(words)?, 0, &Options::default())?.text);
//! # Ok(()) }
//! ```

#![deny(missing_docs)]

mod built_ins;
mod constants;
mod entry;
mod functions;
mod images;
mod indices;
mod language;
mod layout;
mod operations;
mod options;
mod places;
mod prepare;
mod reserved;
mod resources;
mod stage;
mod types;
mod versions;

use language::{Msl, Printer};
pub use options::{Conventions, Options};
use rustc_hash::FxHashMap;
use shadewright_ir::Module;
use shadewright_lift::{Names, Refusal, Translation};

/// The text for the entry point at that index of a valid module.
pub fn translate(module: Module, entry_point: usize, options: &Options) -> Result<Translation, Refusal> {
    if options.version.is_some_and(|version| !versions::KNOWN.iter().any(|known| known.contains(&version))) {
        let target = versions::describe(options, options.version);
        return Err(Refusal::new("anything: the versions are 2.0 to 2.4 and 3.0 to 3.2").by(target));
    }
    write(module, entry_point, options).map_err(|refusal| refusal.by(versions::describe(options, options.version)))
}

fn write(mut module: Module, entry_point: usize, options: &Options) -> Result<Translation, Refusal> {
    let facts = prepare::prepare(&mut module, entry_point, options)?;
    let program = shadewright_lift::lift(&mut module, &language::SYNTAX)?;

    let mut printer = Printer::new(&module, &program, Msl::new(facts, options), Names::new(reserved::is_reserved));
    printer.names.is_reserved_member = reserved::is_keyword;
    let mut entry = entry::Entry::plan(&mut printer);
    functions::write_all(&mut printer, &program, &mut entry);
    let code = std::mem::take(&mut printer.text);
    // These come first in the text, but depend on what the rest has named.
    let declarations = printer.capture(declarations);
    let target = versions::describe(options, Some(printer.language.version));
    write!(printer, "// {target}\n#include <metal_stdlib>\n\nusing namespace metal;\n\n");
    let Msl { preamble, helpers, .. } = &printer.language;
    printer.text.extend([preamble, &declarations, &entry.structures, &helpers.text, &code].map(String::as_str));

    let renames = std::mem::take(&mut printer.names.renames);
    Ok(Translation::new(printer.finish()?, entry.name, renames, entry.bindings))
}

/// Writes the structures and constants that the text has named, and those that they name, in the module's order.
fn declarations(printer: &mut Printer) {
    let (module, mut texts) = (printer.module, FxHashMap::default());
    while let Some(id) = printer.language.undeclared.pop() {
        let text = printer.capture(|printer| match module[id].op.is_type() {
            true => types::declare_structure(printer, id.as_type()),
            false => constants::declare(printer, id),
        });
        texts.insert(id, text);
    }
    let mut follows_constant = false;
    for (id, text) in module.globals.iter().filter_map(|id| Some((*id, texts.get(id)?))) {
        let is_type = module[id].op.is_type();
        printer.text.extend([if is_type && follows_constant { "\n" } else { "" }, text]);
        follows_constant = !is_type;
    }
    printer.push(if follows_constant { "\n" } else { "" });
}
