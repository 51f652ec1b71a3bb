//! Compiles every job of a manifest, and gathers what went wrong.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadewright::source::{Diagnostic, Sources};
use shadewright::{Compilation, CompileOptions, Language};

use crate::files::{Files, Search};
use crate::host::Interface;
use crate::manifest::folder_of;
use crate::matrix::Job;
use crate::{Guard, Manifest, map_in_parallel};

/// A diagnostic, once, however many permutations gave it. Its last note names them.
#[non_exhaustive]
pub struct Problem {
    /// The error or warning.
    pub diagnostic: Diagnostic,
    /// The files that its spans are in.
    pub sources: Arc<Sources>,
}

/// The result of compiling a manifest. Nothing has been written yet.
pub struct Build {
    /// The name and words of each shader that compiled, in the manifest's order.
    pub modules: Vec<(String, Vec<u32>)>,
    /// The errors and warnings of all shaders.
    pub problems: Vec<Problem>,
    /// The manifest and every file that was read.
    pub inputs: Vec<PathBuf>,
    /// Paths that were tried in vain. A file that appears at one may change the result.
    pub missing: Vec<PathBuf>,
    /// One for each module, if the manifest asks for structures.
    pub(crate) interfaces: Vec<Interface>,
    pub(crate) guard: Guard,
}

impl Build {
    /// Whether no shader has an error.
    pub fn succeeded(&self) -> bool {
        !self.problems.iter().any(|problem| problem.diagnostic.is_error())
    }
}

impl Manifest {
    /// Compiles all shaders, on all cores, calling `progress` after each.
    pub fn compile(&self, progress: impl Fn() + Sync) -> Build {
        let guard = Guard::new();
        guard.protect(&self.path);
        let files = Files::new(folder_of(&self.path), &guard);
        let one = |job: &Job| {
            let failure = |message| Compilation {
                diagnostics: vec![Diagnostic::error("manifest", message)],
                ..Compilation::default()
            };
            let Compilation { words, mut diagnostics, sources, .. } =
                compile(job, &files, Purpose::Module).unwrap_or_else(failure);
            let interface =
                (self.outputs.structures && words.is_some()).then(|| interface(job, &files)).and_then(|it| {
                    it.map_err(|message| diagnostics.push(Diagnostic::error("host-structure", message))).ok()
                });
            progress();
            ((words, interface), (!diagnostics.is_empty()).then(|| (diagnostics, Arc::new(sources))))
        };
        let (modules, reports): (Vec<_>, Vec<_>) = map_in_parallel(&self.jobs, one).into_iter().unzip();
        let (modules, interfaces): (Vec<_>, Vec<_>) = modules.into_iter().unzip();
        let (found, missing) = files.into_paths();
        let modules = self.jobs.iter().zip(modules).filter_map(|(job, words)| Some((job.name.clone(), words?)));
        Build {
            modules: modules.collect(),
            problems: problems(self.jobs.iter().zip(reports).filter_map(|(job, report)| Some((job, report?)))),
            inputs: std::iter::once(self.path.clone()).chain(found).collect(),
            missing,
            interfaces: interfaces.into_iter().flatten().collect(),
            guard,
        }
    }
}

fn problems<'a>(reports: impl Iterator<Item = (&'a Job, (Vec<Diagnostic>, Arc<Sources>))>) -> Vec<Problem> {
    let (mut problems, mut places) = (Vec::<(Problem, Vec<&str>)>::new(), FxHashMap::default());
    for (job, (diagnostics, sources)) in reports {
        for diagnostic in diagnostics {
            let place = *places.entry(diagnostic.short(&sources)).or_insert(problems.len());
            if place == problems.len() {
                problems.push((Problem { diagnostic, sources: sources.clone() }, Vec::new()));
            }
            let (_, names) = &mut problems[place];
            names.push(&job.name);
        }
    }
    let noted = |(problem, mut names): (Problem, Vec<&str>)| {
        names.dedup();
        let others = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
        Problem { diagnostic: problem.diagnostic.note(format!("in `{}`{others}", names[0])), ..problem }
    };
    problems.into_iter().map(noted).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Module,
    /// The optimiser would drop names, and what is not used.
    Reflection,
}

fn interface(job: &Job, files: &Files) -> Result<Interface, String> {
    let words = compile(job, files, Purpose::Reflection)?.words.unwrap_or_default();
    Interface::of(&shadewright::reflect::reflect(&words).map_err(|error| error.to_string())?)
}

fn compile(job: &Job, files: &Files, purpose: Purpose) -> Result<Compilation, String> {
    let (entry, source) = (&job.entry, &job.source);
    let mut options = CompileOptions {
        target_env: entry.target_env,
        stage: entry.stage,
        entry_point: entry.entry_point.clone(),
        debug_info: entry.debug == Some(true) || purpose == Purpose::Reflection,
        validate: entry.validate == Some(true),
        optimization: entry.optimize.filter(|_| purpose == Purpose::Module).unwrap_or_default(),
        for_back_end: purpose == Purpose::Reflection,
        ..CompileOptions::default()
    };
    let language = Language::from_file_name(source);
    for (name, value) in &job.defines {
        if language == Language::Glsl {
            options.glsl.define(name, value);
        } else {
            let number = value.parse().map_err(|_| format!("the override `{name}` must be a number or a boolean"))?;
            options.overrides.push((name.clone(), number));
        }
    }
    let text = files.read(source).map_err(|kind| format!("cannot read '{source}': {kind}"))?;
    let includer = &mut files.includer(&entry.include, Search::Beside);
    Ok(shadewright::compile_with_includes(language, source, &text, &options, includer))
}
