//! `shadewright run`.

mod data;
mod isolate;
mod job;
mod script;
mod sources;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use shadewright::Prepared;
use shadewright::run::{Cpu, Device, FileFormat, Image, Job, Location, Report, Resource, Shader, Vulkan};
use shadewright::shadertoy::Moment;
use shadewright::spirv::ExecutionModel;

use self::data::Form;
use crate::files::Output;
use crate::report::to_stderr;
use crate::source_options::SourceOptions;
use crate::{Outcome, files, heap, status};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum DeviceKind {
    /// No driver is needed, and undefined behaviour is reported
    Cpu,
    /// The system's Vulkan driver
    Vulkan,
}

const EXAMPLES: &str = "\
Examples:
  shadewright run squares.comp --groups 4 --buffer values='[1, 2, 3, 4]' --print values
  shadewright run spheres.frag --size 640x280 -o spheres.png
  shadewright run pasted.glsl --time 2.5 --texture iChannel0=noise.png -o toy.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A compute or fragment shader in GLSL, WGSL or SPIR-V, a Shadertoy shader, or any number of .amber scripts
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Where to run [default: cpu, or vulkan for a script with a graphics pipeline]
    #[arg(long, value_enum)]
    device: Option<DeviceKind>,
    #[command(flatten)]
    source: SourceOptions,
    /// Give a specialization constant, or a WGSL override, by its id or name
    #[arg(long, value_name = "KEY=VALUE", value_parser = job::pair)]
    spec_constant: Vec<(String, String)>,
    /// How many workgroups to run
    #[arg(long, value_name = "X,Y,Z", value_parser = sizes::<3>)]
    groups: Option<[u32; 3]>,
    /// The size of a fragment shader's picture [default: 256x256]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = sizes::<2>)]
    size: Option<[u32; 2]>,
    /// The .png, .exr or .npy file for a fragment shader's picture
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[command(flatten)]
    job: job::Args,
    #[command(flatten)]
    shadertoy: ShadertoyArgs,
    /// Also look for data races; this is slow
    #[arg(long, help_heading = "On the CPU")]
    races: bool,
    /// Fail, and write nothing, if anything is reported
    #[arg(long, help_heading = "On the CPU")]
    strict: bool,
    /// The invocations in a subgroup [default: 8]
    #[arg(long, value_name = "N", help_heading = "On the CPU")]
    subgroup_size: Option<u32>,
    /// The work after which a workgroup is given up as endless [default: 2000000000, some seconds]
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

#[derive(clap::Args)]
#[group(id = "shadertoy")]
#[command(next_help_heading = "For a Shadertoy shader")]
struct ShadertoyArgs {
    /// iTime, and with it iFrame [default: 0]
    #[arg(long, value_name = "SECONDS")]
    time: Option<f64>,
    /// iMouse, in pixels from the bottom left, with the button held [default: no click]
    #[arg(long, value_name = "X,Y", value_parser = sizes::<2>)]
    mouse: Option<[u32; 2]>,
}

impl ShadertoyArgs {
    fn is_used(&self) -> bool {
        self.time.is_some() || self.mouse.is_some()
    }

    fn moment(&self) -> Moment {
        Moment { time: self.time.unwrap_or(0.0), mouse: self.mouse.unwrap_or_default() }
    }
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

/// Shows what `debugPrintfEXT` printed, a line each. It goes to standard error, since results go to standard output.
fn show_printed(messages: &[String]) {
    to_stderr(&messages.iter().flat_map(|text| [text.strip_suffix('\n').unwrap_or(text), "\n"]).collect::<String>());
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
        || args.shadertoy.is_used()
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
        Cpu { subgroup_size, max_steps, races: self.races, threads: self.threads, ..usual }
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
        let Some(Prepared { shader, is_shadertoy, .. }) = sources::from_file(&self.source, path, &self.spec_constant)?
        else {
            return Ok(false);
        };
        ensure!(is_shadertoy || !self.shadertoy.is_used(), "--time and --mouse are for a shader with a `mainImage`");
        let mut job = self.job.build(&shader, is_shadertoy)?;
        if is_shadertoy {
            self.shadertoy.moment().bind(&shader, self.size(), &mut job)?;
        }
        if is_on_vulkan && shader.prints() {
            to_stderr(&format!("{}: warning: debugPrintfEXT prints only with --device cpu\n", path.display()));
        }
        let mut device: Box<dyn Device> =
            if is_on_vulkan { Box::new(Vulkan::new()?.with_timeout(self.timeout())) } else { Box::new(self.cpu()) };
        let outcome = match shader.stage {
            ExecutionModel::Fragment => self.render(&mut *device, &shader, is_shadertoy, &mut job),
            _ => self.dispatch(&mut *device, &shader, &mut job).map(|reports| (reports, None)),
        };
        show_printed(&job.printed);
        let (reports, picture) = outcome?;
        if !self.announce(path, &reports) {
            return Ok(false);
        }
        files::write_all(picture.into_iter().chain(self.job.results(&shader, &job)?).collect()).map(|()| true)
    }

    fn size(&self) -> [u32; 2] {
        self.size.unwrap_or([256; 2])
    }

    fn dispatch(&self, device: &mut dyn Device, shader: &Shader, job: &mut Job) -> Result<Vec<Report>> {
        let is_for_fragments = self.size.is_some() || self.output.is_some();
        ensure!(!is_for_fragments, "--size and --output are for fragment shaders; use --groups and --save");
        Ok(device.dispatch(shader, self.groups.unwrap_or([1; 3]), job)?)
    }

    /// Draws a fragment shader's picture, and gives the file for it if one is wanted.
    fn render(
        &self,
        device: &mut dyn Device,
        shader: &Shader,
        is_bottom_up: bool,
        job: &mut Job,
    ) -> Result<(Vec<Report>, Option<Output<'static>>)> {
        const PNG: Form = Form::Array(FileFormat::Png);
        ensure!(self.groups.is_none(), "a fragment shader takes --size, not --groups");
        let form = self.output.as_ref().map_or(Ok(PNG), |path| Form::of(path, PNG))?;
        // Integers are drawn in full, so that one which PNG cannot hold is noticed.
        let (narrow, wide) = (shader.color_format(), shader.wide_color_format());
        let ([width, height], target) = (self.size(), job.resources.len());
        let format = if form == PNG && !narrow.is_integer() { narrow } else { wide };
        heap::prepare(heap::Work::Draw, (width as usize).saturating_mul(height as usize).saturating_mul(format.size()));
        job.resources.push(Resource::blank(Image::new(format, width, height))?);
        let reports = device.render(shader, target, job)?;
        let Some(path) = &self.output else { return Ok((reports, None)) };
        if is_bottom_up {
            job.resources[target].flip();
        }
        Ok((reports, Some(Output::new(path, form.encode(shader, None, &job.resources[target])?))))
    }
}
