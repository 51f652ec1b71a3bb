//! Writes a SPIR-V module, or one of its entry points, as WGSL.
//!
//! `prepare` rewrites the module until WGSL can spell it, `lift` makes statements of it, and the other modules here say
//! how each declaration and operation is written. WGSL has rules that no single instruction shows, such as where a
//! barrier may stand, so the text is checked at the end, and a shader that breaks one is refused.
//!
//! ```no_run
//! # fn example(words: &[u32]) -> Result<(), Box<dyn std::error::Error>> {
//! use shadewright_to_wgsl::{Options, translate};
//!
//! print!("{}", translate(shadewright_ir::Module::read(words)?, 0, &Options::default())?.text);
//! # Ok(()) }
//! ```

#![deny(missing_docs)]

mod atomics;
mod bindings;
mod constants;
mod declarations;
mod images;
mod immediates;
mod language;
mod operations;
mod prepare;
mod stage;
mod types;

use language::Wgsl;
use shadewright_ir::Module;
use shadewright_legalize::{self as legalize, UnusedResources};
use shadewright_lift::{Names, Printer, Refusal, Slot, Translation};
use shadewright_source::Sources;

/// How to write WGSL.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Options {
    /// Moves the resource at each first slot to the second. A slot is as it stands after combined samplers and arrays are split.
    pub bindings: Vec<(Slot, Slot)>,
}

/// The text for the entry point at that index of a valid module.
pub fn translate(mut module: Module, entry_point: usize, options: &Options) -> Result<Translation, Refusal> {
    module.entry_points = vec![module.entry_points.swap_remove(entry_point)];
    translate_all(module, options)
}

/// The text for all entry points of a valid module. [`Translation::entry_point`] names the first.
pub fn translate_all(module: Module, options: &Options) -> Result<Translation, Refusal> {
    write(module, options).map_err(|refusal| refusal.by("WGSL"))
}

fn write(mut module: Module, options: &Options) -> Result<Translation, Refusal> {
    let main = module.entry_points.first().ok_or_else(|| Refusal::new("a module without an entry point"))?.function;
    legalize::sweep(&mut module, UnusedResources::Removed);
    let facts = prepare::prepare(&mut module)?;
    let program = shadewright_lift::lift(&mut module, &language::SYNTAX)?;

    let names = Names::new(shadewright_wgsl::is_taken);
    let mut printer = Printer::new(&module, &program, Wgsl { facts, ..Wgsl::default() }, names);
    declarations::name_globals(&mut printer, &program);
    let globals = printer.capture(|printer| declarations::globals(printer, options));
    let functions = printer.capture(|printer| declarations::functions(printer, &program));
    // These come first in the text, but depend on what the rest has used.
    let structures = printer.capture(types::structures);
    let directives = printer.capture(declarations::directives);
    let sections = [&directives, &structures, &globals, &printer.language.helper_text, &functions];
    let sections: Vec<&str> = sections.iter().map(|it| it.trim_end()).filter(|it| !it.is_empty()).collect();
    // The printer's buffer is empty again, and large enough for the longest.
    printer.text.extend(sections.iter().flat_map(|&section| [section, "\n\n"]));
    printer.text.pop();

    let (entry_point, renames) = (printer.names.get(main), std::mem::take(&mut printer.names.renames));
    let bindings = std::mem::take(&mut printer.language.bindings);
    let text = printer.finish()?;
    check(&text)?;
    Ok(Translation::new(text, entry_point, renames, bindings))
}

/// Refuses a text that a browser would.
fn check(text: &str) -> Result<(), Refusal> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let file = sources.add("", text).map_err(Refusal::new)?;
    let options = shadewright_wgsl::Options { check_only: true, ..Default::default() };
    shadewright_wgsl::compile(&sources, file, &options, &mut found);
    match found.iter().find(|it| it.is_error()) {
        Some(error) => Err(Refusal::new(format_args!("this shader: {}", error.message))),
        None => Ok(()),
    }
}
