//! `shadewright fuzz`.

mod campaign;
mod tools;
mod worker;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use shadewright::glsl::{IncludeRequest, Included};
use shadewright_fuzz::{Code, Corpus, Subject, embed_textures, transformations};

use crate::report::to_stderr;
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
    tools: tools::Tools,
}

fn range(text: &str) -> Result<Range<u64>> {
    let (start, end) = text.split_once("..").context("expected START..END")?;
    Some(start.parse()?..end.parse()?).filter(|range| !range.is_empty()).context("the range is empty")
}

fn make_folder(path: &Path) -> Result<PathBuf> {
    std::fs::create_dir_all(path).map(|()| path.into()).with_context(|| format!("cannot make '{}'", path.display()))
}

/// A shader, with the files that it includes from beside it.
pub fn read_code(path: &Path) -> Result<Code> {
    let mut includer = |request: IncludeRequest| {
        let path = Path::new(request.includer).with_file_name("").join(request.name);
        let text = files::read_text(&path).map_err(|error| format!("{error:#}"))?;
        Ok(Included { name: path.display().to_string(), text: text.into() })
    };
    let name = path.display().to_string();
    Code::read(&name, &files::read(path)?, Some(&mut includer)).context(name)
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
            Subject::new(&name, read_code(path)?, job.as_ref()).context(name)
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
    let write = |seed| -> Result<Vec<&str>> {
        let variant = corpus.variant(seed)?;
        let path = |extension| folder.join(format!("variant-{seed}.{extension}"));
        files::write(&path(variant.code.extension()), variant.code.to_bytes())?;
        files::write(&path("json"), variant.subject.setup.to_json().to_string())?;
        files::write(&path("edits.json"), variant.log.to_json().to_string())?;
        let used = variant.log.names();
        Ok(transformations(&variant.code).into_iter().filter(|name| used.contains(name)).collect())
    };
    let mut counts = HashMap::<&str, u64>::new();
    for name in seeds.clone().into_par_iter().map(write).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        *counts.entry(name).or_default() += 1;
    }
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
    let (corpus, folder) = (Corpus::new(&subjects).with_donors(&donors), make_folder(&args.output)?);
    if args.write {
        return write_variants(&corpus, &subjects, args.seeds, &folder).map(|()| status(true));
    }
    let identity = campaign::identity(subjects.iter().chain(&donors), &args.tools);
    campaign::run(&corpus, &args.tools, identity, args.seeds, &folder).map(status)
}
