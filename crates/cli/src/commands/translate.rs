//! `shadewright translate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shadewright::translate::{Language, Settings, SettingsError, Slot};
use shadewright::{CompileOptions, Optimization, Target};

use super::translate_hlsl::HlslArgs;
use super::translate_msl::MslArgs;
use crate::files::Output;
use crate::heap::Work;
use crate::report::{self, MessageFormat};
use crate::source_options::SourceOptions;
use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Examples:
  shadewright translate scene.frag --to essl --language-version 300 -o webgl.frag
  shadewright translate blur.wgsl --entry-point main -o blur.glsl
  shadewright translate scene.vert --next-stage scene.frag -o scene.vs.hlsl
  shadewright translate lit.spv --to glsl --bind 1:0=4 --json lit.json -o lit.frag";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A SPIR-V module or listing, or GLSL or WGSL source; - for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The language to write [default: from the output's suffix]
    #[arg(long, value_name = "LANGUAGE", value_parser = languages())]
    to: Option<Language>,
    /// Its version, as in 330 for GLSL, 6.0 for HLSL or 2.1 for MSL [default: a common one, or as much later as the shader needs]
    #[arg(long, value_name = "VERSION", value_parser = Settings::parse_version)]
    language_version: Option<u32>,
    /// Where to write the text
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    /// Also write each renamed thing and each resource's binding, as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Give a resource another slot in the text. A set that is left out is 0
    #[arg(long = "bind", value_name = "SET:BINDING=SET:BINDING", value_parser = binding)]
    bindings: Vec<(Slot, Slot)>,
    /// Optimise first
    #[arg(short = 'O')]
    optimize: bool,
    /// OpenGL: make push constants a uniform block, and not a plain uniform
    #[arg(long)]
    push_constants_as_block: bool,
    /// Writing GLSL: change the position's depth from Vulkan's range, 0 to w, to OpenGL's, -w to w
    #[arg(long)]
    fix_clip_space: bool,
    /// Negate the position's y
    #[arg(long)]
    flip_y: bool,
    /// How to print diagnostics
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    message_format: MessageFormat,
    #[command(flatten)]
    source: SourceOptions,
    #[command(flatten)]
    hlsl: HlslArgs,
    #[command(flatten)]
    msl: MslArgs,
}

fn languages() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(Language::ALL.map(Language::name)).try_map(|name| name.parse::<Language>())
}

/// A set that is left out is 0.
pub fn slot(text: &str) -> Result<Slot, std::num::ParseIntError> {
    let (set, binding) = text.split_once(':').unwrap_or(("0", text));
    Ok(Slot { set: set.parse()?, binding: binding.parse()? })
}

fn binding(text: &str) -> Result<(Slot, Slot), &'static str> {
    let slots = text.split_once('=').and_then(|(from, to)| slot(from).ok().zip(slot(to).ok()));
    slots.ok_or("it must be like 1:0=0:4, or 1:0=4")
}

pub fn run(args: Args) -> Outcome {
    let target = args.target()?;
    args.json.as_deref().map_or(Ok(()), |path| files::check_suffix(path, "JSON", &["json"]))?;
    let optimization = if args.optimize { Optimization::Performance } else { Optimization::None };
    let options = CompileOptions { optimization, preserve_bindings: true, ..args.source.to_library() };
    let request = args.source.request(&args.input, Work::Translate, &options)?.with_target(target);
    let output = request.compile_with_includes(&mut args.source.includer()).unwrap_or_else(|it| it.into_output());
    report::to_stderr(&args.message_format.render(&output.diagnostics, &output.sources));
    let Some(translation) = output.translation() else { return Ok(status(false)) };

    let mut outputs = vec![Output::new(&args.output, translation.text.as_bytes())];
    if let Some(path) = &args.json {
        outputs.push(Output::new(path, (serde_json::to_string_pretty(translation)? + "\n").into_bytes()));
    }
    files::write_all(outputs).map(|()| status(true))
}

impl Args {
    fn target(&self) -> Result<Target> {
        let has_suffix =
            |it: &Language| [it.suffix(), it.name()].iter().any(|suffix| files::has_suffix(&self.output, suffix));
        let language = self.to.or(Language::ALL.into_iter().find(has_suffix));
        let language = language.context("the output's name does not tell the language: give it with --to")?;
        match language {
            Language::Hlsl => files::check_suffix(&self.output, "HLSL", &["hlsl"])?,
            Language::Msl => files::check_suffix(&self.output, "MSL", &["metal", "msl"])?,
            Language::Wgsl => files::check_suffix(&self.output, "WGSL", &["wgsl"])?,
            _ => files::check_suffix(&self.output, "GLSL", &["glsl"])?,
        }
        let Self { language_version, flip_y, fix_clip_space, push_constants_as_block, .. } = *self;
        let bindings = self.bindings.clone();
        let settings = Settings { language_version, bindings, flip_y, fix_clip_space, push_constants_as_block };
        let target = settings.target(language).map_err(|error| match error {
            SettingsError::Idle { setting, languages } => {
                anyhow!("--{} is only for writing {languages}", setting.replace('_', "-"))
            }
            other => other.into(),
        })?;
        let target = match target {
            Target::Msl(options) => Target::Msl(self.msl.add_to(options)),
            other if self.msl == MslArgs::default() => other,
            _ => anyhow::bail!("a flag that --help lists under \"Writing MSL\" is only for that"),
        };
        let Target::Hlsl(options) = target else {
            ensure!(
                self.hlsl == HlslArgs::default(),
                "a flag that --help lists under \"Writing HLSL\" is only for that"
            );
            return Ok(target);
        };
        let next_stage = self.hlsl.next_stage.as_deref().map(|path| self.compile_next_stage(path)).transpose()?;
        self.hlsl.add_to(options, next_stage.as_deref()).map(Target::Hlsl)
    }

    /// It is compiled with the same macros and include folders as the input.
    fn compile_next_stage(&self, path: &Path) -> Result<Vec<u32>> {
        let options =
            CompileOptions { stage: None, entry_point: self.hlsl.next_entry_point.clone(), ..self.source.to_library() };
        let request = self.source.request(path, Work::Translate, &options)?;
        let mut output =
            request.compile_with_includes(&mut self.source.includer()).unwrap_or_else(|it| it.into_output());
        if !output.succeeded() {
            report::to_stderr(&self.message_format.render(&output.diagnostics, &output.sources));
        }
        output.artifacts.pop().map(|it| it.words).context("the next stage does not compile")
    }
}
