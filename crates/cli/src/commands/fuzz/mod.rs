//! `shadewright fuzz`.

mod campaign;
mod tools;
mod worker;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use shadewright_build::Search;
use shadewright_fuzz::{Campaign, Code, Corpus, Subject, embed_textures, transformations};

use crate::files::Output;
use crate::report::to_stderr;
use crate::source_options::folder_name;
use crate::{Outcome, files, parallel, status};

const EXAMPLES: &str = "\
Examples:
  shadewright fuzz shaders/*.frag --device vulkan --seeds 0..10000
  shadewright fuzz blur.comp --compiler 'glslc {in} -o {out}' --optimizer 'spirv-opt -O {in} -o {out}'
  shadewright fuzz blur.wgsl --write --seeds 0..100 -o variants";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Compute and fragment shaders in GLSL, WGSL or SPIR-V. A .json file beside one is its job
    #[arg(required_unless_present = "worker")]
    shaders: Vec<PathBuf>,
    /// The folder for the findings, or the variants. A campaign that is in it goes on
    #[arg(short, long, value_name = "FOLDER", default_value = "findings")]
    output: PathBuf,
    /// One variant for each seed from START up to, but not including, END
    #[arg(long, value_name = "START..END", value_parser = range, default_value = "0..1000")]
    seeds: Range<u64>,
    /// Write the variants, each with its job and its log of edits, and test nothing
    #[arg(long, conflicts_with = "tools")]
    write: bool,
    /// A shader to take code from, besides those that are varied
    #[arg(long, value_name = "SHADER")]
    donor: Vec<PathBuf>,
    /// Warn of shaders that cannot be varied, and go on with the others
    #[arg(long)]
    skip_unsuitable: bool,
    /// Work for a campaign, through the standard streams
    #[arg(long, hide = true)]
    worker: bool,
    #[command(flatten)]
    preprocessor: Preprocessor,
    #[command(flatten)]
    tools: tools::Tools,
}

fn range(text: &str) -> Result<Range<u64>> {
    let (start, end) = text.split_once("..").context("expected START..END")?;
    Some(start.parse()?..end.parse()?).filter(|range| !range.is_empty()).context("the range is empty")
}

/// The flags for GLSL's macros and includes, which are expanded before a shader is varied or reduced.
#[derive(clap::Args)]
pub struct Preprocessor {
    /// GLSL: define a macro. WESL: turn a feature on [default value: 1]
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for includes, and for the folders of WESL packages, here too
    #[arg(short = 'I', long = "include", value_name = "FOLDER", value_parser = folder_name())]
    folders: Vec<String>,
}

impl Preprocessor {
    pub fn expand(&self, path: &Path, code: &Code) -> Result<Code> {
        let defines: Vec<_> = self.defines.iter().map(|it| it.split_once('=').unwrap_or((it, "1"))).collect();
        let includes = files::includes();
        let mut includer = includes.includer(&self.folders, Search::Beside);
        code.preprocessed(&files::name_of(path), &defines, &mut includer).with_context(|| path.display().to_string())
    }
}

/// A shader as it is in its file.
pub fn read_code(path: &Path) -> Result<Code> {
    Code::verbatim(&files::name_of(path), &files::read(path)?).with_context(|| path.display().to_string())
}

/// The JSON in a file, if there is the file.
pub fn read_json(path: &Path) -> Result<Option<serde_json::Value>> {
    let parse =
        || serde_json::from_str(&files::read_text(path)?).with_context(|| format!("'{}' is not JSON", path.display()));
    path.exists().then(parse).transpose()
}

impl Args {
    fn subjects(&self, paths: &[PathBuf]) -> Result<Vec<Subject>> {
        let read = |path: &PathBuf| {
            let (name, mut job) = (path.display().to_string(), read_json(&path.with_extension("json"))?);
            if let Some(job) = &mut job {
                embed_textures(job, |file| files::read(&path.with_file_name("").join(file))).context(name.clone())?;
            }
            Subject::new(&name, self.preprocessor.expand(path, &read_code(path)?)?, job.as_ref()).context(name)
        };
        let is_kept = |subject: &Result<Subject>| match subject {
            Err(error) if self.skip_unsuitable => {
                to_stderr(&format!("shadewright: warning: {error:#}\n"));
                false
            }
            _ => true,
        };
        parallel::map(paths, read).into_iter().filter(is_kept).collect()
    }
}

/// Prints in how many variants each transformation occurs.
fn write_variants(corpus: &Corpus, subjects: &[Subject], seeds: Range<u64>, folder: &Path) -> Result<()> {
    let write = |seed| -> Result<Vec<&'static str>> {
        let variant = corpus.variant(seed)?;
        let path = |extension| folder.join(format!("variant-{seed}.{extension}"));
        files::write_all(vec![
            Output::new(path(variant.code.extension()), variant.code.to_bytes()),
            Output::new(path("json"), variant.subject.setup.to_json().to_string().into_bytes()),
            Output::new(path("edits.json"), variant.log.to_json().to_string().into_bytes()),
        ])?;
        let used = variant.log.names();
        Ok(transformations(&variant.code).into_iter().filter(|name| used.contains(name)).collect())
    };
    let counts = std::sync::Mutex::new(HashMap::<&str, u64>::new());
    let count = |names: Vec<_>| {
        let mut counts = counts.lock().expect("counting does not panic");
        names.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
    };
    seeds.clone().into_par_iter().try_for_each(|seed| write(seed).map(count))?;
    let mut counts = counts.into_inner().expect("counting does not panic");
    let names = subjects.iter().flat_map(|subject| transformations(&subject.code));
    let lines: String = names.filter_map(|name| Some(format!("{:>8} with {name}\n", counts.remove(name)?))).collect();
    files::print(format!("{} variants in {}\n{lines}", seeds.end - seeds.start, folder.display()))
}

pub fn run(args: Args) -> Outcome {
    if args.worker {
        return worker::serve();
    }
    parallel::pool(None)?.install(|| fuzz(args))
}

fn fuzz(args: Args) -> Outcome {
    let (subjects, donors) = (args.subjects(&args.shaders)?, args.subjects(&args.donor)?);
    ensure!(!subjects.is_empty(), "none of the shaders can be varied");
    let corpus = Corpus::new(&subjects).with_donors(&donors);
    files::make_folder(&args.output)?;
    if args.write {
        return write_variants(&corpus, &subjects, args.seeds, &args.output).map(|()| status(true));
    }
    for (subject, caveat) in subjects.iter().zip(parallel::map(&subjects, Subject::caveat)) {
        caveat.iter().for_each(|caveat| to_stderr(&format!("shadewright: warning: {}: {caveat}\n", subject.name)));
    }
    let campaign = Campaign::new(subjects.iter().chain(&donors), &args.tools.identity(), args.seeds.start);
    campaign::run(campaign, &corpus, &args.tools, args.seeds, &args.output).map(status)
}
