//! `spirv-cross`.

mod flags;
mod hlsl;
mod msl;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use flags::{Action, Args, Language};
use shadewright::ir::Module;
use shadewright::source::Diagnostic;
use shadewright::spirv::{SourceLanguage, pack_string, words_from_bytes};
use shadewright::translate::{self, GlslOptions};
use shadewright::{Target, reflect};

use super::spirv_tools::{print_help, print_version};
use crate::flags::Flags;
use crate::heap::Work;
use crate::{Outcome, files, status};

/// Makes the text to write from a module.
type Job = fn(&[u32], &Args) -> Result<String>;

pub fn run(flags: Flags) -> Outcome {
    let args = flags::parse(flags)?;
    let (work, job): (_, Job) = match args.action {
        Action::Help => return print_help(include_str!("help.txt")),
        Action::Revision => return print_version(),
        Action::Reflect => (Work::Inspect, |words, _| Ok(reflect::spirv_cross_json(words)?)),
        Action::Translate => (Work::Translate, translation),
    };
    let [input] = &args.inputs[..] else { bail!("one input file must be given; see --help") };
    let bytes = files::read_for(work, input)?;
    let text = words_from_bytes(&bytes).map_err(Into::into).and_then(|words| job(&words, &args));
    let text = text.with_context(|| input.display().to_string())?;
    files::write(args.output.as_deref().unwrap_or(Path::new("-")), text).map(|()| status(true))
}

fn translation(words: &[u32], args: &Args) -> Result<String> {
    let mut module = translate::read(words).map_err(message)?;
    for (old, new, stage) in &args.renames {
        let index = translate::find_entry_point(&module, Some(old), Some(*stage)).map_err(message)?;
        module.entry_points[index].packed_name.clear();
        pack_string(new, &mut module.entry_points[index].packed_name);
    }
    // Without a name, the first that fits is taken.
    let first = module.entry_points.iter().position(|it| args.stage.is_none_or(|stage| stage == it.model));
    let entry_point = match first.filter(|_| args.entry_point.is_none()) {
        Some(first) => first,
        None => translate::find_entry_point(&module, args.entry_point.as_deref(), args.stage).map_err(message)?,
    };
    let target = match args.language {
        Language::Glsl => Target::Glsl(with_language(&module, args)),
        Language::Hlsl => hlsl::target(args),
        Language::Msl => msl::target(args),
    };
    Ok(translate::write(module, entry_point, &target)?.text)
}

/// The options, with whatever the flags leave open of the language taken from the module's source.
fn with_language(module: &Module, args: &Args) -> GlslOptions {
    let source = match module.source_language() {
        Some((SourceLanguage::ESSL, version)) => Some((true, version)),
        Some((SourceLanguage::GLSL, version)) => Some((false, version)),
        _ => None,
    };
    let by_number = args.glsl.version.map(|version| matches!(version, 100 | 300 | 310 | 320));
    let es = args.es.or(by_number).or(source.map(|(es, _)| es)).unwrap_or(false);
    // The back end's own default may rise as the shader needs, so it is better left unsaid.
    let inherited = source.filter(|&(was_es, version)| was_es == es && version != if es { 310 } else { 450 });
    GlslOptions { es, version: args.glsl.version.or(inherited.map(|(_, version)| version)), ..args.glsl.clone() }
}

fn message(error: Diagnostic) -> anyhow::Error {
    anyhow!("{}", error.message)
}
