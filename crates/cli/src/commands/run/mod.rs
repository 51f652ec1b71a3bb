//! `shadewright run`.

mod isolate;
mod job;
mod script;
mod sources;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use shadewright::run::{Cpu, Device, Image, Location, Report, Resource, Vulkan};
use shadewright::spirv::ExecutionModel;

use crate::report::to_stderr;
use crate::source_options::SourceOptions;
use crate::{Outcome, files, status};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum DeviceKind {
    /// No driver is needed, and undefined behaviour is reported
    Cpu,
    /// The system's Vulkan driver
    Vulkan,
}

const EXAMPLES: &str = "\
Examples:
  shadewright run squares.comp --groups 4 --buffer 0:0='[1, 2, 3, 4]' --print 0:0
  shadewright run spheres.frag --size 640x280 -o spheres.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A compute or fragment shader in GLSL, WGSL or SPIR-V, or any number of .amber scripts
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Where to run [default: cpu, or vulkan for a script with a graphics pipeline]
    #[arg(long, value_enum)]
    device: Option<DeviceKind>,
    #[command(flatten)]
    source: SourceOptions,
    /// Give a specialization constant, or a WGSL override, by its id or name
    #[arg(long, value_name = "KEY=VALUE", value_parser = job::pair::<String>)]
    spec_constant: Vec<(String, String)>,
    /// How many workgroups to run
    #[arg(long, value_name = "X,Y,Z", value_parser = sizes::<3>)]
    groups: Option<[u32; 3]>,
    /// The size of a fragment shader's picture [default: 256x256]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = sizes::<2>)]
    size: Option<[u32; 2]>,
    /// The PNG file for a fragment shader's picture
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[command(flatten)]
    job: job::Args,
    /// Also look for data races; this is slow
    #[arg(long, help_heading = "On the CPU")]
    races: bool,
    /// Fail, and write nothing, if anything is reported
    #[arg(long, help_heading = "On the CPU")]
    strict: bool,
    /// The invocations in a subgroup [default: 8]
    #[arg(long, value_name = "N", help_heading = "On the CPU")]
    subgroup_size: Option<u32>,
    /// The operations after which a workgroup is given up as endless [default: 200000000]
    #[arg(long, value_name = "N", help_heading = "On the CPU")]
    max_steps: Option<u64>,
    /// The most threads to use [default: one a core]
    #[arg(long, value_name = "N", help_heading = "On the CPU")]
    threads: Option<usize>,
    /// How long a driver may take over one file
    #[arg(long, value_name = "SECONDS", default_value_t = 60, help_heading = "On Vulkan")]
    timeout: u32,
    /// Run only this one of the files, and in this process even on Vulkan
    #[arg(long, hide = true)]
    isolated: Option<usize>,
}

/// Up to `N` numbers, separated by commas or by `x`. Those left out are one.
fn sizes<const N: usize>(text: &str) -> Result<[u32; N], String> {
    let (mut sizes, mut parts) = ([1; N], text.split([',', 'x']));
    let read =
        sizes.iter_mut().zip(&mut parts).try_for_each(|(size, part)| part.trim().parse().map(|value| *size = value));
    read.ok()
        .filter(|()| parts.next().is_none())
        .map(|()| sizes)
        .ok_or_else(|| format!("expected up to {N} whole numbers"))
}

fn is_script(path: &Path) -> bool {
    files::has_suffix(path, "amber")
}

pub fn run(args: Args) -> Outcome {
    if let [path] = &args.files[..]
        && !is_script(path)
    {
        return args.run_shader(path).map(status);
    }
    ensure!(args.files.iter().all(|path| is_script(path)), "only .amber scripts can be run several at a time");
    let is_for_shader = args.groups.is_some()
        || args.size.is_some()
        || args.output.is_some()
        || args.source.entry_point.is_some()
        || !args.spec_constant.is_empty()
        || args.job.is_used();
    ensure!(!is_for_shader, "a script declares its own entry points, buffers, sizes and constants");
    let chosen = args.files.iter().enumerate().filter(|(index, _)| args.isolated.is_none_or(|only| only == *index));
    let passed = chosen.filter(|(index, path)| script::run(&args, *index, path)).count();
    if args.files.len() > 1 && args.isolated.is_none() {
        files::print(format!("{passed} of {} scripts passed\n", args.files.len()))?;
    }
    Ok(status(passed == args.isolated.map_or(args.files.len(), |_| 1)))
}

impl Args {
    fn cpu(&self) -> Cpu {
        let usual = Cpu::default();
        let (subgroup_size, max_steps) =
            (self.subgroup_size.unwrap_or(usual.subgroup_size), self.max_steps.unwrap_or(usual.max_steps));
        Cpu { subgroup_size, max_steps, races: self.races, threads: self.threads }
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }

    /// Refuses the flags that only the CPU can honour.
    fn check_for_vulkan(&self) -> Result<()> {
        let is_for_cpu =
            self.races || self.subgroup_size.is_some() || self.max_steps.is_some() || self.threads.is_some();
        ensure!(
            !is_for_cpu || self.device.is_none(),
            "--races, --subgroup-size, --max-steps and --threads need --device cpu"
        );
        Ok(())
    }

    /// Prints reports, and says whether the run may still count as a success.
    fn announce(&self, path: &Path, reports: &[Report]) -> bool {
        let severity = if self.strict { "error" } else { "warning" };
        let line = |report: &Report| match &report.location {
            Location::Line { .. } => format!("{}: {severity}: {report}\n", report.location),
            Location::Instruction(text) => format!("{}: {severity}: {report} (at {text})\n", path.display()),
        };
        to_stderr(&reports.iter().map(line).collect::<String>());
        reports.is_empty() || !self.strict
    }

    fn run_shader(&self, path: &Path) -> Result<bool> {
        let is_on_vulkan = self.device == Some(DeviceKind::Vulkan);
        if is_on_vulkan && self.isolated.is_none() {
            self.check_for_vulkan()?;
            return isolate::run(0, self.timeout());
        }
        let shader = sources::from_file(&self.source, path, &self.spec_constant)?;
        let mut job = self.job.build(&shader)?;
        let mut device: Box<dyn Device> =
            if is_on_vulkan { Box::new(Vulkan::new()?.with_timeout(self.timeout())) } else { Box::new(self.cpu()) };
        let (mut outputs, target) = (Vec::new(), job.resources.len());
        let reports = if shader.stage == ExecutionModel::Fragment {
            ensure!(self.groups.is_none(), "a fragment shader takes --size, not --groups");
            let [width, height] = self.size.unwrap_or([256; 2]);
            job.resources.push(Resource::blank(Image::new(shader.color_format(), width, height))?);
            let reports = device.render(&shader, target, &mut job)?;
            outputs.extend(
                self.output.clone().map(|path| job.resources[target].to_png().map(|png| (path, png))).transpose()?,
            );
            reports
        } else {
            ensure!(
                self.size.is_none() && self.output.is_none(),
                "--size and --output are for fragment shaders; use --groups and --save"
            );
            device.dispatch(&shader, self.groups.unwrap_or([1; 3]), &mut job)?
        };
        if !self.announce(path, &reports) {
            return Ok(false);
        }
        outputs.append(&mut self.job.results(&shader, &job)?);
        files::write_all(outputs.into_iter().map(|(path, bytes)| files::Output::new(path, bytes)).collect())
            .map(|()| true)
    }
}
