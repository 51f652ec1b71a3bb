//! Writes one entry point of a SPIR-V module as GLSL: for Vulkan, for OpenGL from 1.20 on, or for OpenGL ES and WebGL.
//!
//! `prepare` rewrites the module until this version can spell it, `lift` makes statements of it, and the other modules
//! here say how each declaration and operation is written. Whatever is written asks for its feature, which picks an
//! extension, raises the version, or refuses the shader.
//!
//! ```no_run
//! # fn example(words: &[u32]) -> Result<(), Box<dyn std::error::Error>> {
//! use shadewright_to_glsl::{Options, translate};
//!
//! let webgl = Options { version: Some(300), es: true, ..Options::default() };
//! print!("{}", translate(shadewright_ir::Module::read(words)?, 0, &webgl)?.text);
//! # Ok(()) }
//! ```

#![deny(missing_docs)]

mod built_ins;
mod declarations;
mod features;
mod images;
mod language;
mod operations;
mod options;
mod prepare;
mod reserved;
mod stage;
mod synchronization;
mod types;
mod zeroing;

use features::Target;
use language::Glsl;
pub use options::Options;
use shadewright_ir::Module;
use shadewright_lift::{Language, Names, Printer, Refusal, Translation};

/// The text for the entry point at that index of a valid module.
pub fn translate(module: Module, entry_point: usize, options: &Options) -> Result<Translation, Refusal> {
    let target = Target::new(options)
        .ok_or_else(|| Refusal::new("a shader, since there is no such version").by(Target::describe(options)))?;
    write(module, entry_point, options, target).map_err(|refusal| refusal.by(Target::describe(options)))
}

fn write(mut module: Module, entry_point: usize, options: &Options, target: Target) -> Result<Translation, Refusal> {
    let facts = prepare::prepare(&mut module, entry_point, options, target)?;
    let mut language = Glsl::new(&module, options, target, facts);
    let program = shadewright_lift::lift(&mut module, &language.syntax())?;
    language.facts.is_used.resize(module.bound(), false);

    let mut printer = Printer::new(&module, &program, language, Names::new(reserved::is_reserved));
    declarations::name_globals(&mut printer, &program);
    declarations::copiers::name_all(&mut printer);
    let globals = printer.capture(declarations::globals);
    let functions = printer.capture(|printer| declarations::functions(printer, &program));
    // These come first in the text, but depend on what the rest has used.
    let copiers = printer.capture(declarations::copiers::declare_all);
    let layout = printer.capture(stage::layout);
    let built_ins = printer.capture(built_ins::redeclarations);
    stage::header(&mut printer);
    for section in [std::mem::take(&mut printer.language.macros), layout, built_ins, globals, copiers]
        .iter()
        .filter(|section| !section.is_empty())
    {
        printer.text.extend(["\n", section]);
    }
    printer.push(&functions);
    let (renames, bindings) =
        (std::mem::take(&mut printer.names.renames), std::mem::take(&mut printer.language.bindings));
    Ok(Translation::new(printer.finish()?, "main".into(), renames, bindings))
}
