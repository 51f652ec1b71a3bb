//! `shadewright translate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shadewright::source::decode;
use shadewright::spirv::words_from_bytes;
use shadewright::translate::{GlslOptions, HlslOptions, MslOptions, Slot, WgslOptions};
use shadewright::{Code, CompileOptions, Input, Optimization, Request, Target};

use super::translate_hlsl::HlslArgs;
use crate::files::Output;
use crate::heap::Work;
use crate::report::{self, MessageFormat};
use crate::source_options::{SourceOptions, is_module};
use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Examples:
  shadewright translate scene.frag --to essl --language-version 300 -o webgl.frag
  shadewright translate blur.wgsl --entry-point main -o blur.glsl
  shadewright translate scene.vert --next-stage scene.frag -o scene.vs.hlsl
  shadewright translate lit.spv --to glsl --bind 1:0=4 --json lit.json -o lit.frag";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Language {
    /// GLSL for OpenGL
    Glsl,
    /// GLSL for OpenGL ES and WebGL
    Essl,
    /// GLSL for Vulkan
    VulkanGlsl,
    /// HLSL, for Direct3D
    Hlsl,
    /// The Metal Shading Language
    Msl,
    /// WGSL, for WebGPU
    Wgsl,
}

/// The language that an output's suffix stands for.
const SUFFIXES: &[(&str, Language)] = &[
    ("glsl", Language::Glsl),
    ("essl", Language::Essl),
    ("hlsl", Language::Hlsl),
    ("metal", Language::Msl),
    ("msl", Language::Msl),
    ("wgsl", Language::Wgsl),
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A SPIR-V module or listing, or GLSL or WGSL source; - for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The language to write [default: from the output's suffix]
    #[arg(long, value_enum, value_name = "LANGUAGE")]
    to: Option<Language>,
    /// Its version, as in 330 for GLSL, 6.0 for HLSL or 2.1 for MSL [default: a common one, or as much later as the shader needs]
    #[arg(long, value_name = "VERSION", value_parser = version)]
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
}

/// A version's point may be left out.
fn version(text: &str) -> Result<u32, std::num::ParseIntError> {
    text.replacen('.', "", 1).parse()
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
    let input = args.read_input(&args.input)?;
    let options = args.source.locate(&input.name, &options)?.into_owned();
    let request = Request::linking([input]).with_target(target).with_options(options);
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
        let by_suffix = SUFFIXES.iter().find(|(suffix, _)| files::has_suffix(&self.output, suffix)).map(|row| row.1);
        let language =
            self.to.or(by_suffix).context("the output's name does not tell the language: give it with --to")?;
        self.check_flags(language)?;
        let Self { language_version: version, flip_y, .. } = *self;
        let bindings = self.bindings.clone();
        match language {
            Language::Wgsl => {
                files::check_suffix(&self.output, "WGSL", &["wgsl"])?;
                Ok(Target::Wgsl(WgslOptions { bindings }))
            }
            Language::Hlsl => {
                files::check_suffix(&self.output, "HLSL", &["hlsl"])?;
                let next_stage =
                    self.hlsl.next_stage.as_deref().map(|path| self.compile_next_stage(path)).transpose()?;
                let own = self.hlsl.options(next_stage.as_deref())?;
                Ok(Target::Hlsl(HlslOptions { shader_model: version, bindings, flip_y, ..own }))
            }
            Language::Msl => {
                files::check_suffix(&self.output, "MSL", &["metal", "msl"])?;
                Ok(Target::Msl(MslOptions { version, bindings, flip_y }))
            }
            Language::Glsl | Language::Essl | Language::VulkanGlsl => {
                files::check_suffix(&self.output, "GLSL", &["glsl"])?;
                Ok(Target::Glsl(GlslOptions {
                    version,
                    es: language == Language::Essl,
                    vulkan: language == Language::VulkanGlsl,
                    bindings,
                    separate_sets: true,
                    combined_samplers_inherit_bindings: true,
                    push_constants_as_block: self.push_constants_as_block,
                    fix_clip_space: self.fix_clip_space,
                    flip_y,
                    ..GlslOptions::default()
                }))
            }
        }
    }

    /// Refuses a flag that would do nothing in `language`.
    fn check_flags(&self, language: Language) -> Result<()> {
        let is_glsl = matches!(language, Language::Glsl | Language::Essl | Language::VulkanGlsl);
        let (glsl, not_wgsl) = ((is_glsl, "GLSL"), (language != Language::Wgsl, "GLSL, HLSL or MSL"));
        let flags = [
            (self.language_version.is_some(), "--language-version", not_wgsl),
            (self.push_constants_as_block, "--push-constants-as-block", glsl),
            (self.fix_clip_space, "--fix-clip-space", glsl),
            (self.flip_y, "--flip-y", not_wgsl),
            (
                self.hlsl != HlslArgs::default(),
                "each flag under \"Writing HLSL\" in --help",
                (language == Language::Hlsl, "HLSL"),
            ),
        ];
        for (is_given, flag, (applies, languages)) in flags {
            ensure!(!is_given || applies, "{flag} is only for writing {languages}");
        }
        Ok(())
    }

    /// It is compiled with the same macros and include folders as the input.
    fn compile_next_stage(&self, path: &Path) -> Result<Vec<u32>> {
        let options =
            CompileOptions { stage: None, entry_point: self.hlsl.next_entry_point.clone(), ..self.source.to_library() };
        let request = Request::linking([self.read_input(path)?]).with_options(options);
        let mut output =
            request.compile_with_includes(&mut self.source.includer()).unwrap_or_else(|it| it.into_output());
        if !output.succeeded() {
            report::to_stderr(&self.message_format.render(&output.diagnostics, &output.sources));
        }
        output.artifacts.pop().map(|it| it.words).context("the next stage does not compile")
    }

    fn read_input(&self, path: &Path) -> Result<Input> {
        let name = if files::is_standard_stream(path) { "<stdin>".into() } else { files::name_of(path) };
        let bytes = files::read_for(Work::Optimize, path)?;
        let code = if is_module(path, &bytes) {
            Code::Spirv(words_from_bytes(&bytes).with_context(|| name.to_string())?.into_owned())
        } else if files::has_suffix(path, "spvasm") {
            Code::Assembly(decode(&bytes).into())
        } else {
            Code::source(self.source.language_of(path), decode(&bytes))
        };
        Ok(Input::with_code(name, code))
    }
}
