//! The compiler, the optimiser and the device that a campaign tests.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use shadewright::fuzz::{Code, Own, Setup, Target, Text};
use shadewright::run::Resource;
use shadewright::spirv::words_from_bytes;

use super::child;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum DeviceKind {
    /// The CPU executor
    Cpu,
    /// The system's Vulkan driver, in a process for each variant
    Vulkan,
}

#[derive(Debug, clap::Args)]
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
    /// How long a command or a driver may take over one variant [default: 60]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
    /// A fault of the campaign itself, such as a command that cannot be started.
    #[arg(skip)]
    trouble: OnceLock<String>,
}

#[derive(Clone, Debug)]
struct Template(Vec<String>);

fn template(text: &str) -> Result<Template> {
    let words = shell_words::split(text)?;
    let has = |placeholder| words.iter().any(|word| word.contains(placeholder));
    ensure!(has("{in}") && has("{out}"), "the command needs {{in}} and {{out}} where its files go");
    Ok(Template(words))
}

type Verdict<T> = Result<T, String>;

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

    fn in_folder<T>(&self, work: impl FnOnce(&Path) -> Result<Verdict<T>>) -> Verdict<T> {
        let done = tempfile::tempdir().context("cannot make a temporary folder").and_then(|folder| {
            let inside = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
            Ok(work(folder.path())?.map_err(|message| message.replace(&inside, "")))
        });
        done.unwrap_or_else(|error| Err(self.trouble.get_or_init(|| format!("{error:#}")).clone()))
    }

    fn call(&self, Template(words): &Template, input: &Code) -> Verdict<Vec<u32>> {
        self.in_folder(|folder| {
            let (from, to) = (folder.join(format!("in.{}", input.extension())), folder.join("out.spv"));
            fs::write(&from, input.to_bytes())?;
            let fill =
                |word: &String| word.replace("{in}", &from.to_string_lossy()).replace("{out}", &to.to_string_lossy());
            let mut command = Command::new(fill(&words[0]));
            Ok(child::run(command.args(words[1..].iter().map(fill)), self.limit())?.and_then(|()| {
                let bytes = fs::read(&to).map_err(|_| "it wrote no module")?;
                words_from_bytes(&bytes).map(Into::into).map_err(|error| error.to_string())
            }))
        })
    }

    /// Has `shadewright run` do it, so that a driver's crash or hang costs one variant.
    fn run_on_vulkan(&self, folder: &Path, words: &[u32], setup: &Setup) -> Result<Verdict<Vec<Resource>>> {
        let mut command = Command::new(std::env::current_exe()?);
        let give = |name: String, bytes: &[u8]| fs::write(folder.join(&name), bytes).map(|()| folder.join(name));
        command.args(["run", "--device", "vulkan", "--isolated", "0", "--entry-point", &setup.entry_point]);
        command.arg(format!("--timeout={}", self.limit().as_secs() + 1));
        command.arg(give("in.spv".into(), bytemuck::cast_slice(words))?);
        command.arg("--push-constants").arg(give("push".into(), &setup.job.push_constants)?);
        let mut outputs = Vec::new();
        for (slot, _, index) in setup.resources() {
            let resource = &setup.job.resources[index];
            let (flag, given) = match resource.image {
                Some(_) => ("--texture", give(format!("{index}.png"), &resource.to_png()?)?),
                None => ("--buffer", give(format!("{index}.in"), &resource.bytes)?),
            };
            outputs.push((index, folder.join(format!("{index}.out"))));
            for (flag, path) in [(flag, &given), ("--save", &outputs[outputs.len() - 1].1)] {
                let mut pair = OsString::from(format!("{slot}="));
                pair.push(path);
                command.arg(flag).arg(pair);
            }
        }
        let samplers = setup.kinds.iter().filter(|(_, kind)| kind.has_sampler());
        command.args(samplers.map(|(slot, _)| format!("--sampler={slot}=nearest,repeat")));
        let [x, y, z] = setup.groups;
        match setup.size() {
            Some([width, height]) => {
                command.arg(format!("--size={width}x{height}")).arg("-o").arg(folder.join("out.png"))
            }
            None => command.arg(format!("--groups={x},{y},{z}")),
        };
        if let Err(message) = child::run(&mut command, self.limit())? {
            return Ok(Err(message));
        }
        let mut resources = setup.job.resources.clone();
        for (index, path) in outputs {
            resources[index].bytes = fs::read(path)?;
        }
        if let Some((index, image)) = setup.picture.and_then(|index| Some((index, resources[index].image?))) {
            resources[index] = Resource::from_png(&fs::read(folder.join("out.png"))?, image.format)?;
        }
        Ok(Ok(resources))
    }
}

impl Target for Tools {
    fn compile(&self, text: &Text) -> Verdict<Vec<u32>> {
        self.compiler
            .as_ref()
            .map_or_else(|| Own.compile(text), |command| self.call(command, &Code::Text(text.clone())))
    }

    fn optimize(&self, words: &[u32]) -> Verdict<Vec<u32>> {
        match &self.optimizer {
            Some(command) => self.call(command, &Code::Spirv(words.into())),
            None if self.no_optimize => Ok(words.into()),
            None => Own.optimize(words),
        }
    }

    fn run(&self, words: &[u32], setup: &Setup) -> Verdict<Vec<Resource>> {
        match self.device {
            Some(DeviceKind::Vulkan) => self.in_folder(|folder| self.run_on_vulkan(folder, words, setup)),
            _ => Own.run(words, setup),
        }
    }
}
