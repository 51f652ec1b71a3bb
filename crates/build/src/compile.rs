//! Compiles every job of a manifest, and gathers what went wrong.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadewright::source::{Diagnostic, Sources};
use shadewright::wgsl::is_wesl;
use shadewright::{Compilation, CompileOptions, Language, Optimization};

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

/// One permutation of a manifest. Its paths start at the manifest's folder.
#[non_exhaustive]
pub struct Shader {
    /// Its source file.
    pub source: String,
    /// How it is compiled.
    pub options: CompileOptions,
    /// Its include folders.
    pub include: Vec<String>,
}

impl Manifest {
    /// Each permutation whose settings can be used, in order.
    pub fn shaders(&self) -> impl Iterator<Item = Shader> {
        let shader = |job: &Job| {
            Some(Shader {
                source: job.source.clone(),
                options: job.options().ok()?,
                include: job.entry.include.clone(),
            })
        };
        self.jobs.iter().filter_map(shader)
    }

    /// The problems of all shaders, when `adjust` has changed the options of each.
    pub fn check(&self, adjust: impl Fn(CompileOptions) -> CompileOptions + Sync) -> Vec<Problem> {
        let guard = Guard::new();
        let files = Files::new(folder_of(&self.path), &guard);
        let one = |job: &Job| {
            let result = job.options().and_then(|options| job.compile(adjust(options), &files)).unwrap_or_else(failure);
            (!result.diagnostics.is_empty()).then(|| (result.diagnostics, Arc::new(result.sources)))
        };
        problems(
            self.jobs.iter().zip(map_in_parallel(&self.jobs, one)).filter_map(|(job, report)| Some((job, report?))),
        )
    }

    /// Compiles all shaders, on all cores, calling `progress` after each.
    pub fn compile(&self, progress: impl Fn() + Sync) -> Build {
        let guard = Guard::new();
        guard.protect(&self.path);
        let files = Files::new(folder_of(&self.path), &guard);
        let one = |job: &Job| {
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
    let mut options = job.options()?;
    if purpose == Purpose::Reflection {
        (options.debug_info, options.optimization, options.for_back_end) = (true, Optimization::None, true);
    }
    job.compile(options, files)
}

impl Job {
    fn options(&self) -> Result<CompileOptions, String> {
        let entry = &self.entry;
        let mut options = CompileOptions {
            target_env: entry.target_env,
            stage: entry.stage,
            entry_point: entry.entry_point.clone(),
            debug_info: entry.debug == Some(true),
            validate: entry.validate == Some(true),
            optimization: entry.optimize.unwrap_or_default(),
            allowed_lints: entry.allow.clone(),
            ..CompileOptions::default()
        };
        (options.wesl.root, options.wesl.packages) =
            (entry.package_root.clone(), Vec::from_iter(entry.packages.clone()));
        for (name, value) in &self.defines {
            if Language::from_file_name(&self.source) == Language::Glsl {
                options.glsl.define(name, value);
            } else if is_wesl(&self.source, &options) {
                options.wesl.defines.push((name.clone(), value.clone()));
            } else {
                let number =
                    value.parse().map_err(|_| format!("the override `{name}` must be a number or a boolean"))?;
                options.overrides.push((name.clone(), number));
            }
        }
        Ok(options)
    }

    fn compile(&self, mut options: CompileOptions, files: &Files) -> Result<Compilation, String> {
        let source = &self.source;
        let text = files.read(source).map_err(|kind| format!("cannot read '{source}': {kind}"))?;
        if is_wesl(source, &options) {
            files.locate_wesl(source, &mut options.wesl)?;
        }
        let includer = &mut files.includer(&self.entry.include, Search::Beside);
        Ok(shadewright::compile_with_includes(Language::from_file_name(source), source, &text, &options, includer))
    }
}

fn failure(message: String) -> Compilation {
    Compilation { diagnostics: vec![Diagnostic::error("manifest", message)], ..Compilation::default() }
}
