//! Writes the entry points of a SPIR-V module in the Metal Shading Language.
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
use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::Module;
use shadewright_lift::{Names, Refusal, Translation};

/// The text for the entry point at that index of a valid module.
pub fn translate(module: Module, entry_point: usize, options: &Options) -> Result<Translation, Refusal> {
    Library::write(options, false, |library| library.add(module, entry_point))
}

/// The text for all entry points of a valid module. [`Translation::entry_point`] names the first.
///
/// Entry points may disagree on the parameters of a function and on the types of textures. So if there are several,
/// each has a namespace with its own copy of all that it needs, and an attribute gives the host its plain name.
pub fn translate_all(mut module: Module, options: &Options) -> Result<Translation, Refusal> {
    let last = module.entry_points.len().checked_sub(1);
    let last = last.ok_or_else(|| Refusal::new("a module without an entry point").by("MSL"))?;
    // Each copy would do this for itself.
    module.unify_constants();
    module.resolve_all();
    Library::write(options, last > 0, |library| {
        (0..last).try_for_each(|index| library.add(module.clone(), index))?;
        library.add(module, last)
    })
}

/// The entry points that have been written so far, and what they share.
struct Library<'a> {
    options: &'a Options,
    has_namespaces: bool,
    version: u32,
    function_constants: constants::FunctionConstants,
    entry_points: Vec<String>,
    whole: Translation,
}

impl Library<'_> {
    fn write(
        options: &Options,
        has_namespaces: bool,
        fill: impl FnOnce(&mut Library) -> Result<(), Refusal>,
    ) -> Result<Translation, Refusal> {
        let target = || versions::describe(options, options.version);
        let version = options.version.unwrap_or(versions::DEFAULT);
        if !versions::KNOWN.iter().any(|known| known.contains(&version)) {
            return Err(Refusal::new("anything: the versions are 2.0 to 2.4 and 3.0 to 3.2").by(target()));
        }
        let (function_constants, entry_points, whole) = Default::default();
        let mut library = Library { options, has_namespaces, version, function_constants, entry_points, whole };
        fill(&mut library).map_err(|refusal| refusal.by(target()))?;

        let Library { version, function_constants, mut entry_points, mut whole, .. } = library;
        let (target, constants) = (versions::describe(options, Some(version)), function_constants.text);
        let gap = if constants.is_empty() { "" } else { "\n" };
        let start = format!("// {target}\n#include <metal_stdlib>\n\nusing namespace metal;\n\n{constants}{gap}");
        whole.text.insert_str(0, &start);
        whole.entry_point = entry_points.swap_remove(0);
        Ok(whole)
    }

    fn add(&mut self, mut module: Module, entry_point: usize) -> Result<(), Refusal> {
        let facts = prepare::prepare(&mut module, entry_point, self.options)?;
        let program = shadewright_lift::lift(&mut module, &language::SYNTAX)?;

        let mut names = Names::new(reserved::is_reserved);
        names.is_reserved_member = reserved::is_keyword;
        let function_constants = std::mem::take(&mut self.function_constants);
        function_constants.by_id.values().for_each(|(name, _)| _ = names.claim(name));
        let language =
            Msl { facts, options: self.options.clone(), version: self.version, function_constants, ..Msl::default() };
        let mut printer = Printer::new(&module, &program, language, names);
        let mut entry = entry::Entry::plan(&mut printer);
        entry.is_in_namespace = self.has_namespaces;
        if self.entry_points.contains(&entry.name) {
            return Err(Refusal::new(format_args!("two entry points that are both called `{}`", entry.name)));
        }
        functions::write_all(&mut printer, &program, &mut entry);
        // These come first in the text, but depend on what the rest has named.
        let declarations = printer.capture(declarations);

        let (language, renames) = (std::mem::take(&mut printer.language), std::mem::take(&mut printer.names.renames));
        let (code, text) = (printer.finish()?, &mut self.whole.text);
        if self.has_namespaces {
            text.extend([if text.is_empty() { "" } else { "\n" }, "namespace ", &entry.name, "_stage {\n\n"]);
        }
        text.extend(
            [&language.preamble, &declarations, &entry.structures, &language.helpers.text, &code].map(String::as_str),
        );
        text.push_str(if self.has_namespaces { "\n}\n" } else { "" });
        (self.version, self.function_constants) = (language.version, language.function_constants);
        self.entry_points.push(entry.name);
        add_new(&mut self.whole.renames, renames, |it| (it.from.clone(), it.to.clone()));
        add_new(&mut self.whole.bindings, entry.bindings, |it| (it.name.clone(), it.target));
        Ok(())
    }
}

/// Appends those of `more` that an earlier entry point has not given.
fn add_new<T, Key: Eq + std::hash::Hash>(all: &mut Vec<T>, more: Vec<T>, key: impl Fn(&T) -> Key) {
    let known: FxHashSet<Key> = all.iter().map(&key).collect();
    all.extend(more.into_iter().filter(|it| known.is_empty() || !known.contains(&key(it))));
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
