//! `tint`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use shadewright::spirv::{Version, words_from_bytes};
use shadewright::translate::{GlslOptions, HlslOptions, MslConventions, MslOptions, WgslOptions};
use shadewright::{Code, CompileOptions, Error, Input, Output, Request, Target, messages};

use super::spirv_tools::{print_help, print_version};
use crate::flags::{Arg, Flags, Row, Takes};
use crate::{Outcome, files, heap, report, status};

const HELP: &str = "\
Usage: tint [OPTIONS] FILE

Compiles the WGSL or SPIR-V in FILE to SPIR-V, WGSL, GLSL, HLSL or MSL.

  -f, --format FORMAT        spirv, spvasm, wgsl, glsl, hlsl, hlsl-fxc, msl or none
                             (default: from the output's extension, else spvasm)
  -o, --output-name FILE     Write here (default: standard output)
  -ep, --entry-point NAME    Keep only this entry point
  --overrides NAME=VALUE,... Give `override` declarations their values, by name or id
  --spirv-version VERSION    1.3 (the default), 1.4, 1.5 or 1.6
  --parse-only               Stop after parsing
  --validate                 Validate the module before writing it
  --disable-robustness       Leave out bounds checks and loop bounds
  --disable-workgroup-init   Leave workgroup variables uninitialised
  --depth-range-offset N     Clamp frag_depth to two floats at byte N of the push constants
  --glsl-desktop             Write GLSL 4.6, and not ESSL 3.1
  --msl-version VERSION      2.0 to 3.2 (default: 2.1, or as much later as the shader needs)
  --use-argument-buffers     Writing MSL: gather each group in an argument buffer
  --allow-non-uniform-derivatives
                             Accepted: WGSL is always written with that rule turned off
  --input-format FORMAT      wgsl, spirv or spvasm (default: from FILE's extension)
  -h, --help, --version
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Format,
    InputFormat,
    Output,
    EntryPoint,
    Overrides,
    SpirvVersion,
    DepthRangeOffset,
    MslVersion,

    /// Takes an optional `true` or `false`.
    Switch(fn(&mut Job) -> &mut bool),
    Refused(&'static str),
}

const OTHER_FORMAT: &str = "it belongs to an output format or a setting that is not supported";
const INTERNALS: &str = "it shows or changes Tint's own internals";

const FLAGS: &[Row<Flag>] = &[
    ("-h --help", Takes::Nothing, Flag::Help),
    ("--version", Takes::Nothing, Flag::Version),
    ("-f --format", Takes::EqualsOrSeparate, Flag::Format),
    ("-if --input-format", Takes::EqualsOrSeparate, Flag::InputFormat),
    ("-o --output-name --output-file", Takes::EqualsOrSeparate, Flag::Output),
    ("-ep --entry-point", Takes::EqualsOrSeparate, Flag::EntryPoint),
    ("--overrides", Takes::EqualsOrSeparate, Flag::Overrides),
    ("--spirv-version", Takes::EqualsOrSeparate, Flag::SpirvVersion),
    ("--depth-range-offset", Takes::EqualsOrSeparate, Flag::DepthRangeOffset),
    ("--msl-version", Takes::EqualsOrSeparate, Flag::MslVersion),
    ("--use-argument-buffers", Takes::Joined, Flag::Switch(|job| &mut job.msl.argument_buffers)),
    ("--parse-only", Takes::Joined, Flag::Switch(|job| &mut job.parse_only)),
    ("--validate", Takes::Joined, Flag::Switch(|job| &mut job.options.validate)),
    ("--disable-robustness", Takes::Joined, Flag::Switch(|job| &mut job.options.disable_robustness)),
    ("--disable-workgroup-init", Takes::Joined, Flag::Switch(|job| &mut job.options.disable_workgroup_init)),
    ("--glsl-desktop", Takes::Joined, Flag::Switch(|job| &mut job.is_desktop)),
    ("--allow-non-uniform-derivatives", Takes::Joined, Flag::Switch(|job| &mut job.has_no_effect)),
    ("--dxc --fxc --xcrun --hlsl- --msl- --glsl- --pixel-local", Takes::Joined, Flag::Refused(OTHER_FORMAT)),
    ("--dump- --print-hash --skip-hash --transform --use-ir --ir- --verbose", Takes::Joined, Flag::Refused(INTERNALS)),
    ("--rename-all --minify", Takes::Joined, Flag::Refused("use `spirv-opt --strip-debug` to drop names")),
    ("--sampler-mapping", Takes::Joined, Flag::Refused("use `shadewright translate --bind` to move a sampler")),
    ("--binding-remap --binding-remapping", Takes::Joined, Flag::Refused("groups and bindings are kept as written")),
    ("--use-storage-input-output-16", Takes::Joined, Flag::Refused("`f16` inputs and outputs are always `f32`")),
    ("--color -col", Takes::Joined, Flag::Refused("messages are always plain text")),
];

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Binary,
    Listing,
    Wgsl,
    Glsl,
    Hlsl,
    HlslForFxc,
    Msl,
    None,
}

impl Format {
    fn named(name: &str) -> Result<Self> {
        match name {
            "spirv" | "spv" => Ok(Self::Binary),
            "spvasm" => Ok(Self::Listing),
            "wgsl" => Ok(Self::Wgsl),
            "glsl" => Ok(Self::Glsl),
            "hlsl" => Ok(Self::Hlsl),
            "hlsl-fxc" => Ok(Self::HlslForFxc),
            "msl" | "metal" => Ok(Self::Msl),
            "none" => Ok(Self::None),
            _ => bail!(
                "the output format '{name}' is not supported: choose spirv, spvasm, wgsl, glsl, hlsl, hlsl-fxc, msl or none"
            ),
        }
    }

    fn of_file(output: &Path) -> Result<Self> {
        match files::well_known_suffix(output) {
            Some(known @ ("spv" | "spvasm" | "wgsl" | "metal" | "msl" | "hlsl" | "glsl")) => Self::named(known),
            _ => Ok(Self::Listing),
        }
    }
}

#[derive(Default)]
struct Job {
    options: CompileOptions,
    parse_only: bool,
    is_desktop: bool,
    msl: MslOptions,
    /// Set by the flags that ask for what always holds.
    has_no_effect: bool,
    input_format: Option<Format>,
}

pub fn run(mut flags: Flags) -> Outcome {
    let (mut job, mut inputs, mut output, mut format) = (Job::default(), Vec::new(), PathBuf::from("-"), None);
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Path(path) => inputs.push(path),
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::Format, name) => format = Some(Format::named(&name)?),
            Arg::Flag(Flag::InputFormat, name) => match Format::named(&name) {
                Ok(known @ (Format::Wgsl | Format::Binary | Format::Listing)) => job.input_format = Some(known),
                _ => return Err(flags.refuse("only WGSL and SPIR-V can be read")),
            },
            Arg::Flag(Flag::Output, path) => output = path.into(),
            Arg::Flag(Flag::EntryPoint, name) => job.options.entry_point = Some(name),
            Arg::Flag(Flag::Overrides, list) => {
                for pair in list.split(',') {
                    job.options.overrides.push(override_value(pair).ok_or_else(|| flags.invalid(pair))?);
                }
            }
            Arg::Flag(Flag::SpirvVersion, text) => {
                job.options.spirv_version = Some(Version::parse(&text).ok_or_else(|| flags.invalid(&text))?);
            }
            Arg::Flag(Flag::DepthRangeOffset, text) => {
                job.options.depth_range_offset = Some(text.parse().map_err(|_| flags.invalid(&text))?);
            }
            Arg::Flag(Flag::MslVersion, text) => {
                job.msl.version =
                    Some(shadewright::translate::Settings::parse_version(&text).map_err(|_| flags.invalid(&text))?);
            }
            Arg::Flag(Flag::Switch(field), joined) => {
                *field(&mut job) = match joined.as_str() {
                    "" => flags.optional(|next| next.parse().ok()).unwrap_or(true),
                    _ => {
                        joined.strip_prefix('=').and_then(|it| it.parse().ok()).ok_or_else(|| flags.invalid(&joined))?
                    }
                };
            }
            Arg::Flag(Flag::Refused(reason), _) => return Err(flags.refuse(reason)),
        }
    }
    let [input] = &inputs[..] else { bail!("exactly one input file is needed") };
    job.run(input, &output, format.map_or_else(|| Format::of_file(&output), Ok)?)
}

fn override_value(pair: &str) -> Option<(String, f64)> {
    let (name, value) = pair.split_once('=')?;
    Some((name.to_owned(), shadewright::override_number(value)?))
}

impl Job {
    fn run(mut self, input: &Path, output: &Path, format: Format) -> Outcome {
        let by_suffix = [("spv", Format::Binary), ("spvasm", Format::Listing)];
        let by_suffix = by_suffix.into_iter().find(|(suffix, _)| files::has_suffix(input, suffix)).map(|row| row.1);
        let input_format = self.input_format.or(by_suffix).unwrap_or(Format::Wgsl);
        let is_translation = !matches!(format, Format::Binary | Format::Listing | Format::None);
        ensure!(
            input_format == Format::Wgsl || is_translation && !self.parse_only,
            "'{}' is SPIR-V, which can only be written as wgsl, glsl, hlsl or msl",
            input.display()
        );
        self.options.plain_wgsl = true;
        self.options.check_only = format == Format::None && !self.options.validate;
        let bytes = files::read_for(if is_translation { heap::Work::Translate } else { heap::Work::Compile }, input)?;
        let (name, text) = (input.to_string_lossy(), || shadewright::source::decode(&bytes));
        let mut result = Output::default();
        if self.parse_only {
            let text = text();
            result.sources.add(name, &*text)?;
            (_, result.diagnostics) = shadewright::wgsl::syntax::parse(&text, 0);
        } else {
            let code = match input_format {
                Format::Binary => Code::Spirv(words_from_bytes(&bytes).with_context(|| name.to_string())?.into_owned()),
                Format::Listing => Code::Assembly(text().into()),
                _ => Code::Wgsl(text().into()),
            };
            let target = match format {
                Format::Listing => Target::Listing,
                Format::Wgsl => Target::Wgsl(WgslOptions::default()),
                Format::Glsl => Target::Glsl(GlslOptions {
                    version: Some(if self.is_desktop { 460 } else { 310 }),
                    es: !self.is_desktop,
                    separate_sets: true,
                    combined_samplers_inherit_bindings: true,
                    ..GlslOptions::default()
                }),
                Format::Hlsl => Target::Hlsl(HlslOptions::default()),
                Format::HlslForFxc => Target::Hlsl(HlslOptions { shader_model: Some(51), ..HlslOptions::default() }),
                Format::Msl => Target::Msl(MslOptions { conventions: MslConventions::Tint, ..self.msl }),
                Format::Binary | Format::None => Target::Spirv,
            };
            let request = Request::linking([Input::with_code(name, code)]).with_options(self.options);
            result = request.with_target(target).compile().unwrap_or_else(Error::into_output);
        }
        report::to_stderr(&messages::tint(&result));
        match (result.artifacts.first(), format) {
            (Some(module), Format::Binary) => files::write(output, bytemuck::cast_slice(&module.words))?,
            (None, _) | (_, Format::None) => {}
            (Some(module), _) => files::write(output, module.text.as_bytes())?,
        }
        Ok(status(result.succeeded()))
    }
}
