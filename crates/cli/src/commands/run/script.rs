//! Running one AmberScript file.

use std::path::Path;

use anyhow::Result;
use shadewright::run::Error;
use shadewright::run::amber::{Engine, Host, Script, Source};

use super::{Args, DeviceKind, isolate, sources};
use crate::files;
use crate::old_names::spirv_opt;
use crate::report::to_stderr;
use crate::source_options::SourceOptions;

struct Surroundings<'a> {
    script: &'a Path,
    flags: &'a SourceOptions,
}

impl Host for Surroundings<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        files::read(&self.script.with_file_name("").join(path)).map_err(|error| format!("{error:#}"))
    }

    fn compile(&self, source: &Source) -> Result<Vec<u32>, String> {
        sources::from_script(self.flags, self.script, source).map_err(|error| format!("{error:#}"))
    }

    fn optimize(&self, words: &[u32], flags: &[String]) -> Result<Vec<u32>, String> {
        spirv_opt::options(flags)
            .and_then(|options| Ok(shadewright::opt::optimize(words, &options)?))
            .map_err(|error| format!("{error:#}"))
    }
}

/// Says whether the script passed, after printing why not.
pub fn run(args: &Args, index: usize, path: &Path) -> bool {
    try_run(args, index, path).unwrap_or_else(|error| {
        to_stderr(&match error.downcast_ref() {
            Some(Error::Script { line, error }) => format!("{}:{line}: error: {error}\n", path.display()),
            _ => format!("{}: error: {error:#}\n", path.display()),
        });
        false
    })
}

fn try_run(args: &Args, index: usize, path: &Path) -> Result<bool> {
    let (text, name, host) =
        (files::read_text(path)?, path.display().to_string(), Surroundings { script: path, flags: &args.source });
    let script = Script::parse(&name, &text, &host)?;
    let is_on_vulkan = args.device.map_or(script.needs_vulkan(), |device| device == DeviceKind::Vulkan);
    if is_on_vulkan && args.isolated.is_none() {
        args.check_for_vulkan()?;
        return isolate::run(index, args.timeout());
    }
    let outcome =
        script.run(&host, &if is_on_vulkan { Engine::Vulkan(args.timeout()) } else { Engine::Cpu(args.cpu()) })?;
    super::show_printed(&outcome.printed);
    let lines = script.lines();
    for failure in &outcome.failures {
        let source = lines.get(failure.line - 1).map_or("", |line| line.trim());
        to_stderr(&format!("{name}:{}: error: {}\n    {source:.200}\n", failure.line, failure.message));
    }
    files::print(
        outcome.timings.iter().map(|(line, time)| format!("{name}:{line}: ran in {time:.3?}\n")).collect::<String>(),
    )?;
    Ok(args.announce(path, &outcome.reports) && outcome.failures.is_empty())
}
