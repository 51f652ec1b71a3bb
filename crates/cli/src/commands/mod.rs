//! The native commands: a file each, with its `Args` and a `run`.

pub mod assemble;
mod build;
mod check;
mod compile;
mod completions;
pub mod container;
pub mod disassemble;
mod explain;
mod format;
mod fuzz;
pub mod link;
mod link_names;
mod lsp;
mod man;
pub mod optimize;
mod reduce;
mod reflect;
mod run;
mod translate;
mod translate_hlsl;
mod translate_msl;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::Outcome;

/// Compile, check, optimise, reflect, translate and run shaders
#[derive(Parser)]
#[command(name = "shadewright", version, defer = true)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    /// Compile GLSL or WGSL to SPIR-V
    Compile(compile::Args),
    /// Report the errors and likely mistakes in GLSL, WGSL or SPIR-V, and write nothing
    Check(check::Args),
    /// Say what a diagnostic's code means
    Explain(explain::Args),
    /// Lay out GLSL and WGSL sources in one style
    Format(format::Args),
    /// Serve an editor, by the Language Server Protocol on standard streams
    Lsp(lsp::Args),
    /// Turn a SPIR-V listing into a module
    Assemble(assemble::Args),
    /// Print a SPIR-V module as a listing
    Disassemble(disassemble::Args),
    /// Make a SPIR-V module smaller and faster
    Optimize(optimize::Args),
    /// Join SPIR-V modules into one
    Link(link::Args),
    /// Print the entry points, descriptors and layouts of a shader
    Reflect(reflect::Args),
    /// Write SPIR-V, GLSL or WGSL in another shading language
    Translate(translate::Args),
    /// Compile every permutation that a manifest lists
    Build(build::Args),
    /// Run a shader or an Amber script
    Run(run::Args),
    /// Find faults in compilers and drivers with equivalent variants of shaders
    Fuzz(fuzz::Args),
    /// Make a shader as small as a test allows
    Reduce(reduce::Args),
    /// Inspect, edit, sign or disassemble a DirectX container
    Container(container::Args),
    /// Make links to this program under the old tools' names
    LinkNames(link_names::Args),
    /// Print a shell completion script
    Completions(completions::Args),
    /// Write the man pages
    Man(man::Args),
}

pub fn run(mut args: Vec<OsString>) -> Outcome {
    // A value that is optional needs `=`, or `-O FILE` would take the file for it.
    if args.get(1).is_some_and(|command| command == "compile") {
        for arg in args.iter_mut().filter(|arg| *arg == "-Os" || *arg == "-O0") {
            *arg = arg.to_string_lossy().replace('O', "O=").into();
        }
    }
    crate::heap::prepare_for_flags();
    // The parser is never freed, which saves about 15,000 machine instructions of a short run.
    let mut parser = std::mem::ManuallyDrop::new(Command::command());
    let mut matches =
        std::mem::ManuallyDrop::new(parser.try_get_matches_from_mut(args).unwrap_or_else(|error| error.exit()));
    match Command::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.format(&mut parser).exit()) {
        Command::Compile(args) => compile::run(args),
        Command::Check(args) => check::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Format(args) => format::run(args),
        Command::Lsp(args) => lsp::run(args),
        Command::Assemble(args) => assemble::run(args),
        Command::Disassemble(args) => disassemble::run(args),
        Command::Optimize(args) => optimize::run(args),
        Command::Link(args) => crate::files::check_module_suffix(&args.output).and_then(|()| link::run(args)),
        Command::Reflect(args) => reflect::run(args),
        Command::Translate(args) => translate::run(args),
        Command::Build(args) => build::run(args),
        Command::Run(args) => run::run(args),
        Command::Fuzz(args) => fuzz::run(args),
        Command::Reduce(args) => reduce::run(args),
        Command::Container(args) => container::run(args),
        Command::LinkNames(args) => link_names::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => man::run(args),
    }
}
