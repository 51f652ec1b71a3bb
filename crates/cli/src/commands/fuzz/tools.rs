//! The compiler, the optimiser and the device that a campaign tests.

use std::fs;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use shadewright::run::Resource;
use shadewright::spirv::words_from_bytes;
use shadewright_fuzz::{Code, Own, Setup, Target, Text};

use super::worker;
use crate::child::{self, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum DeviceKind {
    /// The CPU executor
    Cpu,
    /// The system's Vulkan driver
    Vulkan,
}

#[derive(clap::Args)]
#[group(id = "tools")]
#[command(next_help_heading = "What to test")]
pub struct Tools {
    /// A command that compiles {in} to {out} [default: our own]
    #[arg(long, value_name = "COMMAND", value_parser = template)]
    compiler: Option<Template>,
    /// A command that optimises {in} to {out} [default: our own]
    #[arg(long, value_name = "COMMAND", value_parser = template)]
    optimizer: Option<Template>,
    /// Run the modules as the compiler makes them
    #[arg(long, conflicts_with = "optimizer")]
    no_optimize: bool,
    /// Where the variants run [default: cpu]
    #[arg(long, value_enum)]
    device: Option<DeviceKind>,
    /// How long a compiler, an optimiser or a driver may take over one variant [default: 60]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
    /// A fault of the campaign itself, such as a command that cannot be started.
    #[arg(skip)]
    trouble: OnceLock<String>,
    #[arg(skip)]
    workers: worker::Pool,
}

#[derive(Clone, Debug)]
struct Template(Vec<String>);

/// Splits a command into words as a shell would. On Windows a backslash is part of a path, and escapes nothing.
fn split(command: &str, keeps_backslashes: bool) -> Result<Vec<String>> {
    // No argument can hold a zero, so that stands in for the backslash.
    let hidden = if keeps_backslashes { command.replace('\\', "\0") } else { command.into() };
    Ok(shell_words::split(&hidden)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

fn template(text: &str) -> Result<Template> {
    let words = split(text, cfg!(windows))?;
    let has = |placeholder| words.iter().any(|word| word.contains(placeholder));
    ensure!(has("{in}") && has("{out}"), "the command needs {{in}} and {{out}} where its files go");
    Ok(Template(words))
}

impl Tools {
    /// What decides a campaign's findings.
    pub fn identity(&self) -> String {
        format!(
            "{:?} {:?} {} {:?}",
            self.compiler,
            self.optimizer,
            self.no_optimize,
            self.device.unwrap_or(DeviceKind::Cpu)
        )
    }

    /// Fails if results since the start cannot be trusted.
    pub fn check(&self) -> Result<()> {
        self.trouble.get().map_or(Ok(()), |trouble| Err(anyhow::Error::msg(trouble.clone())))
    }

    fn limit(&self) -> Duration {
        Duration::from_secs(self.timeout.unwrap_or(60).into())
    }

    /// Notes a fault of the campaign itself.
    fn trusted<T>(&self, verdict: Result<Verdict<T>>) -> Verdict<T> {
        verdict.unwrap_or_else(|error| Err(self.trouble.get_or_init(|| format!("{error:#}")).clone()))
    }

    fn call(&self, Template(words): &Template, input: &Code) -> Result<Verdict<Vec<u32>>> {
        let _deferral = crate::interrupts::defer();
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let (from, to) = (folder.path().join(format!("in.{}", input.extension())), folder.path().join("out.spv"));
        fs::write(&from, input.to_bytes())?;
        let fill =
            |word: &String| word.replace("{in}", &from.to_string_lossy()).replace("{out}", &to.to_string_lossy());
        let verdict = child::run(Command::new(fill(&words[0])).args(words[1..].iter().map(fill)), self.limit())?;
        let inside = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
        Ok(verdict.map_err(|message| message.replace(&inside, "")).and_then(|()| {
            let bytes = fs::read(&to).map_err(|_| "it wrote no module")?;
            words_from_bytes(&bytes).map(Into::into).map_err(|error| error.to_string())
        }))
    }
}

impl Target for Tools {
    fn compile(&self, text: &Text) -> Verdict<Vec<u32>> {
        self.trusted(match &self.compiler {
            Some(command) => self.call(command, &Code::Text(text.clone())),
            None => self.workers.compile(text, self.limit()),
        })
    }

    fn optimize(&self, words: &[u32]) -> Verdict<Vec<u32>> {
        self.trusted(match &self.optimizer {
            Some(command) => self.call(command, &Code::Spirv(words.into())),
            None if self.no_optimize => return Ok(words.into()),
            None => self.workers.optimize(words, self.limit()),
        })
    }

    fn run(&self, words: &[u32], setup: &Setup) -> Verdict<Vec<Resource>> {
        if self.device != Some(DeviceKind::Vulkan) {
            return Own.run(words, setup);
        }
        let contents = self.trusted(self.workers.run_on_vulkan(words, setup, self.limit()))?;
        Ok(contents.into_iter().zip(&setup.job.resources).map(|(bytes, old)| Resource { bytes, ..*old }).collect())
    }

    fn is_fatal(&self, message: &str) -> bool {
        message.starts_with(worker::LOST)
    }
}

#[test]
fn backslashes_survive_on_windows() {
    let words = split(r#"C:\tools\glslc.exe "-IC:\My Shaders\" {in}"#, true).unwrap();
    assert_eq!(words, [r"C:\tools\glslc.exe", r"-IC:\My Shaders\", "{in}"]);
}
