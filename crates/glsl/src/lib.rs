//! GLSL and ESSL to SPIR-V: preprocess, parse, check, link, emit.
//!
//! ```
//! use shadewright_glsl::{Input, Options, compile};
//!
//! let input = Input { name: "empty.comp".into(), text: "#version 450\nvoid main() {}".into(), stage: None };
//! let output = compile(&[input], &Options::default(), &mut |_| Err("no includes here".into()));
//! assert_eq!(output.modules.len(), 1);
//! ```

#![deny(missing_docs)]

mod advice;
mod analysis;
mod check;
mod dialect;
mod emit;
#[cfg(feature = "generator")]
pub mod generator;
mod link;
mod lint;
mod memory;
mod messages;
mod names;
mod options;
pub mod outline;
mod preprocess;
mod program;
mod qualifiers;
mod session;
mod stage_pragma;
mod syntax;
mod tables;
mod types;
mod word_hash;

pub use analysis::analyse;
pub use options::*;
pub use preprocess::{LexedFiles, PREAMBLE};
use shadewright_source::{Diagnostic, FileId, Sources, Span};
pub use stage_pragma::stated_stage;
pub use tables::is_taken;

use session::Session;

/// The SPIR-V of one stage.
#[derive(Clone, Debug)]
pub struct Module {
    /// The stage of its one entry point.
    pub stage: Stage,
    /// The module, header first.
    pub words: Vec<u32>,
    /// With `GL_EXT_spirv_intrinsics` a shader spells out instructions of its own, so the module may be invalid.
    pub has_intrinsics: bool,
    /// The module has what Vulkan forbids, as glslang's would. Only [`Options::beyond_vulkan`] lets that through.
    pub is_beyond_vulkan: bool,
}

/// What a compilation or a run of the preprocessor gives, whether or not it succeeded.
#[derive(Clone, Debug, Default)]
pub struct Output {
    /// One for each stage, in pipeline order; none if there is an error.
    pub modules: Vec<Module>,
    /// What [`preprocess()`] made of each input.
    pub texts: Vec<String>,
    /// Errors and warnings: each input's in the order of its text, then those of linking.
    pub diagnostics: Vec<Diagnostic>,
    /// The inputs, then [`PREAMBLE`] and the included files.
    pub sources: Sources,
}

/// Compiles and links shaders. Inputs of one stage become one module.
pub fn compile(inputs: &[Input], options: &Options, includer: &mut Includer) -> Output {
    let mut session = Session::new(options);
    let mut programs: Vec<(program::Program, check::Linkage)> = Vec::new();
    for (file, stage) in add_inputs(&mut session, inputs, includer) {
        let reported = session.diagnostics.len();
        let mut unit = preprocess::preprocess(&mut session, includer, file, stage, false);
        let tree = syntax::parse(&mut session, &unit);
        // The checker needs only the last token, and its nodes can have the memory.
        unit.tokens = unit.tokens.split_off(unit.tokens.len() - 1);
        let index = programs.iter().position(|(program, _)| program.dialect.stage == stage).unwrap_or_else(|| {
            programs.push((program::Program::new(unit.dialect), check::Linkage::default()));
            programs.len() - 1
        });
        let (program, linkage) = &mut programs[index];
        check::check(&mut session, &unit, &tree, program, linkage);
        if cfg!(feature = "lint") && options.lint && inputs.len() == 1 && session.errors == 0 {
            lint::lint(&mut session, program);
        }
        session.sort_diagnostics(reported);
    }
    shadewright_source::sort_by_number(&mut programs, |(program, _)| program.dialect.stage as u64);
    let is_sound = |session: &Session| session.errors == 0;
    let mut stages = Vec::new();
    if is_sound(&session) {
        stages.extend(programs.into_iter().map(|(program, _)| link::link(&mut session, program)));
        link::merge_default_blocks(&mut stages);
        link::match_stages(&mut session, &stages);
        stages.iter_mut().for_each(|stage| link::size_arrays(&session, &mut stage.program));
    } else if session.diagnostics.iter().any(|it| it.is_error() && it.code != "link") {
        // What fails to link may follow from what fails to compile.
        session.diagnostics.retain(|it| it.code != "link");
    }
    let mut modules = Vec::new();
    if is_sound(&session) && options.client != Client::None {
        link::assign(&session, &mut stages);
        for stage in &mut stages {
            let dialect = stage.program.dialect;
            let has_intrinsics = dialect.is_on(tables::Extension::EXT_spirv_intrinsics);
            match emit::emit(&session, stage) {
                Ok(words) => {
                    let is_beyond_vulkan = stage.is_beyond_vulkan;
                    modules.push(Module { stage: dialect.stage, words, has_intrinsics, is_beyond_vulkan })
                }
                Err(error) => session.report(error),
            }
        }
    }
    modules.retain(|_| is_sound(&session) && !options.check_only);
    if !session.diagnostics.is_empty() && !options.beyond_vulkan {
        advice::advise(&mut session);
    }
    Output { modules, texts: Vec::new(), diagnostics: session.diagnostics, sources: session.sources }
}

/// Runs the preprocessor alone.
pub fn preprocess(inputs: &[Input], options: &Options, includer: &mut Includer) -> Output {
    let mut session = Session::new(options);
    let inputs = add_inputs(&mut session, inputs, includer);
    let print = |(file, stage)| {
        let unit = preprocess::preprocess(&mut session, includer, file, stage, true);
        preprocess::print(&mut session, &unit)
    };
    let texts = inputs.into_iter().map(print).collect();
    Output { modules: Vec::new(), texts, diagnostics: session.diagnostics, sources: session.sources }
}

fn add_inputs(session: &mut Session, inputs: &[Input], includer: &mut Includer) -> Vec<(FileId, Stage)> {
    let add = |input: &Input| {
        let file = session.sources.add(&*input.name, input.text.clone()).map_err(|error| session.abort(error)).ok()?;
        session.inputs.push(file);
        let (name, options) = (&*input.name, session.options);
        let stage =
            input.stage.or_else(|| stated_stage((name, &input.text), Stage::from_file_name(name), options, includer));
        if stage.is_none() {
            let start = session.sources[file].start;
            session.report(messages::unknown_stage(Span::new(start, start), name));
        }
        Some((file, stage?))
    };
    inputs.iter().filter_map(add).collect()
}

/// Every extension that is known, with the oldest SPIR-V version that it can be compiled to.
pub fn extensions() -> impl Iterator<Item = (&'static str, shadewright_spirv::Version)> {
    tables::Extension::ALL.into_iter().map(|it| (it.name(), it.row().spirv))
}
