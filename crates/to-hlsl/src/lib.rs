//! Writes one entry point of a SPIR-V module as HLSL.
//!
//! `prepare` rewrites the module until HLSL can spell it, `lift` makes statements of it, and the other modules here say
//! how each declaration and operation is written. For shader model 6 the text is HLSL 2021. For the models before, it is
//! what both FXC and DXC take.
//!
//! A column of SPIR-V's matrix is a row of HLSL's, so that `m[i]` means the same in both. The operands of a product
//! therefore change places, and what the module stores by columns is `row_major`.
//!
//! ```no_run
//! # fn example(words: &[u32]) -> Result<(), Box<dyn std::error::Error>> {
//! use shadewright_to_hlsl::{Options, translate};
//!
//! print!("{}", translate(shadewright_ir::Module::read(words)?, 0, &Options::default())?.text);
//! # Ok(()) }
//! ```

#![deny(missing_docs)]

mod buffers;
mod composites;
mod declarations;
mod helpers;
mod images;
mod language;
mod next_stage;
mod operations;
mod options;
mod prepare;
mod reserved;
mod stage;
mod synchronization;
mod types;

use language::{Hlsl, Target};
pub use next_stage::{NextStage, Tessellation, Varying};
pub use options::{Options, RegisterClass};
use shadewright_ir::Module;
use shadewright_lift::{Names, Printer, Refusal, Translation};

/// The text for the entry point at that index of a valid module.
pub fn translate(module: Module, entry_point: usize, options: &Options) -> Result<Translation, Refusal> {
    write(module, entry_point, options).map_err(|refusal| match options.shader_model {
        Some(model @ 40..=68) => refusal.by(format_args!("HLSL for shader model {}.{}", model / 10, model % 10)),
        _ => refusal.by("HLSL"),
    })
}

fn write(mut module: Module, entry_point: usize, options: &Options) -> Result<Translation, Refusal> {
    let target = Target::new(&module, entry_point, options)?;
    let facts = prepare::prepare(&mut module, entry_point, options, target)?;
    let program = shadewright_lift::lift(&mut module, &target.syntax())?;

    let language = Hlsl::new(&module, options, target, facts);
    let mut printer = Printer::new(&module, &program, language, Names::new(reserved::is_reserved));
    printer.names.is_reserved_member = reserved::is_keyword;
    let variables = module.global_variables();
    let entry_point = declarations::name_globals(&mut printer, &program, &variables);
    declarations::functions(&mut printer, &program, &variables, &entry_point);
    // The rest comes first in the text, but depends on what the functions have used.
    let functions = std::mem::take(&mut printer.text);
    let resources = printer.capture(|printer| declarations::resources(printer, &variables));
    let statics = printer.capture(|printer| declarations::statics(printer, &variables));
    let types = printer.capture(declarations::types_and_constants);
    stage::heading(&mut printer, &entry_point);
    let helpers = std::mem::take(&mut printer.language.helpers.text);
    for section in [&types, &resources, &statics, &helpers, &functions].map(|it| it.trim_end()) {
        if !section.is_empty() {
            printer.text.extend(["\n", section, "\n"]);
        }
    }
    let renames = std::mem::take(&mut printer.names.renames);
    let bindings = std::mem::take(&mut printer.language.bindings);
    Ok(Translation::new(printer.finish()?, entry_point, renames, bindings))
}
