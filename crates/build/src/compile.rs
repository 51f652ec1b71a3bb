//! Compiles every job of a manifest, and gathers what went wrong.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadewright::source::{Diagnostic, Sources};
use shadewright::wgsl::is_wesl;
use shadewright::{Code, Compilation, CompileOptions, Input, Language, Optimization, Output, Request, Target};

use crate::files::{Files, Search};
use crate::host::Interface;
use crate::manifest::folder_of;
use crate::matrix::Job;
use crate::{Guard, Manifest, Text, map_in_parallel};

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
    /// The name and words of each shader that compiled and has SPIR-V among its targets, in the manifest's order.
    pub modules: Vec<(String, Vec<u32>)>,
    /// What the shaders are in their other targets.
    pub texts: Vec<Text>,
    /// How many shaders have an error.
    pub failures: usize,
    /// The errors and warnings of all shaders.
    pub problems: Vec<Problem>,
    /// The manifest and every file that was read.
    pub inputs: Vec<PathBuf>,
    /// The folders in which a pattern was looked for. A new file in one may change the result.
    pub folders: Vec<PathBuf>,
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
            let outcome = self.build_one(job, &files);
            progress();
            outcome
        };
        let outcomes = map_in_parallel(&self.jobs, one);
        let (found, missing) = files.into_paths();
        let (mut modules, mut texts, mut interfaces, mut reports) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let has_error = |outcome: &&Outcome| outcome.reports.iter().flat_map(|it| &it.0).any(Diagnostic::is_error);
        let failures = outcomes.iter().filter(has_error).count();
        for (job, outcome) in self.jobs.iter().zip(outcomes) {
            modules.extend(outcome.words.map(|words| (job.name.clone(), words)));
            texts.extend(outcome.texts);
            interfaces.extend(outcome.interface);
            reports.extend(outcome.reports.into_iter().map(|report| (job, report)));
        }
        Build {
            modules,
            texts,
            failures,
            problems: problems(reports.into_iter()),
            inputs: std::iter::once(self.path.clone()).chain(found).collect(),
            folders: self.folders.clone(),
            missing,
            interfaces,
            guard,
        }
    }

    fn build_one(&self, job: &Job, files: &Files) -> Outcome {
        let Compilation { words, mut diagnostics, sources, .. } =
            compile(job, files, Purpose::Module).unwrap_or_else(failure);
        let (texts, refusals) = match words.as_deref().map(|words| job.translate(words, files)).transpose() {
            Ok(translated) => translated.unwrap_or_default(),
            Err(message) => {
                diagnostics.push(Diagnostic::error("manifest", message));
                Default::default()
            }
        };
        let words = words.filter(|_| job.wants_spirv());
        let interface = (self.outputs.structures && words.is_some())
            .then(|| interface(job, files))
            .and_then(|it| it.map_err(|message| diagnostics.push(Diagnostic::error("host-structure", message))).ok());
        let own = (!diagnostics.is_empty()).then(|| (diagnostics, Arc::new(sources)));
        let reports = own.into_iter().chain(refusals.into_iter().map(|it| (it.diagnostics, Arc::new(it.sources))));
        Outcome { words, interface, texts, reports: reports.collect() }
    }
}

/// What became of one permutation.
struct Outcome {
    words: Option<Vec<u32>>,
    interface: Option<Interface>,
    texts: Vec<Text>,
    /// The diagnostics of each compilation that had any.
    reports: Vec<(Vec<Diagnostic>, Arc<Sources>)>,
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
    pub(crate) fn options(&self) -> Result<CompileOptions, String> {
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

    fn compile(&self, options: CompileOptions, files: &Files) -> Result<Compilation, String> {
        let Output { mut artifacts, diagnostics, sources, .. } = self.run(options, Target::Spirv, files)?;
        Ok(Compilation { words: artifacts.pop().map(|it| it.words), diagnostics, sources })
    }

    pub(crate) fn run(&self, mut options: CompileOptions, target: Target, files: &Files) -> Result<Output, String> {
        let source = &self.source;
        let text = files.read(source).map_err(|kind| format!("cannot read '{source}': {kind}"))?;
        if is_wesl(source, &options) {
            files.locate_wesl(source, &mut options.wesl)?;
        }
        options.glsl.lexed_files = Some(files.lexed.clone());
        let input = Input::with_code(source, Code::source(Language::from_file_name(source), text));
        let request = Request::linking([input]).with_target(target).with_options(options);
        let includer = &mut files.includer(&self.entry.include, Search::Beside);
        Ok(request.compile_with_includes(includer).unwrap_or_else(|error| error.into_output()))
    }
}

fn failure(message: String) -> Compilation {
    Compilation { diagnostics: vec![Diagnostic::error("manifest", message)], ..Compilation::default() }
}
