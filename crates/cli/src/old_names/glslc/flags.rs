//! glslc's command line.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shadewright::glsl::{LanguageVersion, ResourceKind, Stage};
use shadewright::spirv::{TargetEnv, Version};
use shadewright::{CompileOptions, Optimization, Warnings};

use crate::files;
use crate::flags::Takes::{Joined, JoinedOrSeparate, Nothing, Separate};
use crate::flags::{Arg, Flags, Row};
use crate::old_names::glsl_tools::{NO_HLSL, binding_shift, definition, number};

/// Of several that are asked for, the last in this order wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    #[default]
    Link,
    Compile,
    Listing,
    Preprocess,
    Dependencies,
    Limits,
    Version,
    Help,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Binary,
    C,
    Numbers,
}

pub struct Input {
    pub path: PathBuf,
    pub stage: Option<Stage>,
}

#[derive(Default)]
pub struct Command {
    pub job: Job,
    pub inputs: Vec<Input>,
    pub folders: Vec<String>,
    pub options: CompileOptions,
    pub output: Option<PathBuf>,
    pub format: Option<Format>,
    pub writes_depfile: bool,
    pub depfile: Option<PathBuf>,
    pub make_target: Option<String>,
    /// For the inputs that follow.
    stage: Option<Stage>,
}

#[derive(Clone, Copy)]
enum Flag {
    Switch(fn(&mut Command)),
    Text(fn(&mut Command, String)),
    Do(Job),
    Define,
    /// It applies to HLSL alone, and so does nothing, as in glslc.
    ForHlsl,
    /// The same, with `[STAGE] NUMBER`.
    BaseForHlsl,
    /// It raises a limit of the optimiser that ours does not have.
    IdBound,
    StageName,
    Target,
    TargetSpirv,
    Standard,
    FormatName,
    LanguageName,
    Limits,
    LimitFile,
    Base(ResourceKind),
    SetBinding,
}
use Flag::*;

#[rustfmt::skip]
const TABLE: &[Row<Flag>] = &[
    ("-o", JoinedOrSeparate, Text(|it, path| it.output = Some(path.into()))),
    ("-D", Joined, Define),
    ("-I", JoinedOrSeparate, Text(|it, folder| it.folders.push(folder))),
    ("-c", Nothing, Do(Job::Compile)),
    ("-S", Nothing, Do(Job::Listing)),
    ("-E", Nothing, Do(Job::Preprocess)),
    ("-M -MM", Nothing, Do(Job::Dependencies)),
    ("--show-limits", Nothing, Do(Job::Limits)),
    ("--version", Nothing, Do(Job::Version)),
    ("-h --help", Nothing, Do(Job::Help)),
    ("-MD", Nothing, Switch(|it| it.writes_depfile = true)),
    ("-MF", JoinedOrSeparate, Text(|it, path| it.depfile = Some(path.into()))),
    ("-MT", JoinedOrSeparate, Text(|it, target| it.make_target = Some(target))),
    ("-O", Nothing, Switch(|it| it.options.optimization = Optimization::Performance)),
    ("-Os", Nothing, Switch(|it| it.options.optimization = Optimization::Size)),
    ("-O0", Nothing, Switch(|it| it.options.optimization = Optimization::None)),
    ("-g", Nothing, Switch(|it| it.options.debug_info = true)),
    ("-w", Nothing, Switch(|it| it.options.warnings = Warnings::Ignore)),
    ("-Werror", Nothing, Switch(|it| it.options.warnings = it.options.warnings.and(Warnings::AsErrors))),
    ("-x", JoinedOrSeparate, LanguageName),
    ("-std=", Joined, Standard),
    ("-mfmt=", Joined, FormatName),
    ("--target-env=", Joined, Target),
    ("--target-spv=", Joined, TargetSpirv),
    ("-fshader-stage=", Joined, StageName),
    ("-fentry-point=", Joined, ForHlsl),
    ("-fmax-id-bound=", Joined, IdBound),
    ("-flimit=", Joined, Limits),
    ("-flimit-file", Separate, LimitFile),
    ("-fauto-bind-uniforms", Nothing, Switch(|it| it.options.glsl.auto_bindings = true)),
    ("-fauto-map-locations", Nothing, Switch(|it| it.options.glsl.auto_locations = true)),
    ("-fauto-combined-image-sampler", Nothing, Switch(|it| it.options.glsl.combine_samplers = true)),
    ("-fhlsl-offsets", Nothing, Switch(|it| it.options.glsl.hlsl_offsets = true)),
    ("-finvert-y", Nothing, Switch(|it| it.options.glsl.invert_y = true)),
    ("-fnan-clamp", Nothing, Switch(|it| it.options.glsl.nan_clamp = true)),
    ("-fpreserve-bindings", Nothing, Switch(|it| it.options.preserve_bindings = true)),
    ("-fimage-binding-base", Nothing, Base(ResourceKind::Image)),
    ("-fsampler-binding-base", Nothing, Base(ResourceKind::Sampler)),
    ("-fssbo-binding-base", Nothing, Base(ResourceKind::StorageBuffer)),
    ("-ftexture-binding-base", Nothing, Base(ResourceKind::Texture)),
    ("-fubo-binding-base -fcbuffer-binding-base", Nothing, Base(ResourceKind::UniformBuffer)),
    ("-fresource-set-binding", Nothing, SetBinding),
    ("-fhlsl-16bit-types -fhlsl_functionality1 -fhlsl-functionality1 -fhlsl-iomap", Nothing, ForHlsl),
    ("-fuav-binding-base", Nothing, BaseForHlsl),
];

impl Command {
    pub fn parse(mut flags: Flags) -> Result<Self> {
        let mut command = Command::default();
        command.options.glsl.beyond_vulkan = true;
        while let Some(arg) = flags.next(TABLE)? {
            match arg {
                Arg::Flag(flag, value) => command.apply(flag, value, &mut flags)?,
                Arg::Path(path) => command.inputs.push(Input { path, stage: command.stage }),
            }
        }
        if command.job < Job::Limits {
            command.refuse_conflicts()?;
        }
        Ok(command)
    }

    fn apply(&mut self, flag: Flag, value: String, flags: &mut Flags) -> Result<()> {
        let (options, invalid) = (&mut self.options, || flags.invalid(&value));
        match flag {
            Switch(set) => set(self),
            Text(set) => set(self, value),
            Do(job) => self.job = self.job.max(job),
            Define => {
                let (name, value) = definition(&value);
                options.glsl.redefine(name, value)
            }
            ForHlsl => {}
            BaseForHlsl => _ = binding_shift(flags, ResourceKind::Image)?,
            IdBound => _ = value.parse::<u32>().map_err(|_| invalid())?,
            StageName => self.stage = Some(Stage::from_name(&value).ok_or_else(invalid)?),
            Target => {
                let env = value.parse().ok().filter(|env: &TargetEnv| env.is_vulkan() || env.is_opengl());
                options.target_env = Some(env.ok_or_else(invalid)?);
            }
            TargetSpirv => options.spirv_version = Some(Version::parse(&value).ok_or_else(invalid)?),
            Standard => options.glsl.forced_version = Some(LanguageVersion::parse(&value).ok_or_else(invalid)?),
            FormatName => {
                let formats = [("bin", Format::Binary), ("c", Format::C), ("num", Format::Numbers)];
                self.format = Some(formats.iter().find(|it| it.0 == value).ok_or_else(invalid)?.1);
            }
            LanguageName if value == "glsl" => {}

            LanguageName if value != "hlsl" => return Err(invalid()),
            LanguageName => return Err(flags.refuse(NO_HLSL)),
            Limits => options.glsl.resources.configure(&value).map_err(anyhow::Error::msg)?,
            LimitFile => return self.apply(Limits, files::read_text(Path::new(&value))?, flags),
            Base(kind) => options.glsl.binding_shifts.push(binding_shift(flags, kind)?),
            SetBinding => {
                let stage = flags.optional(Stage::from_name);
                let mut next = Some(flags.value()?);
                while let Some(name) = next {
                    options.glsl.explicit_bindings.push((stage, name, number(flags)?, number(flags)?));
                    next = flags.optional(|it| (!it.starts_with('-') && !it.contains('.')).then(|| it.to_owned()));
                }
            }
        }
        Ok(())
    }

    fn refuse_conflicts(&self) -> Result<()> {
        let (is_single, makes_rule) = (self.inputs.len() == 1, self.writes_depfile || self.job == Job::Dependencies);
        ensure!(!self.inputs.is_empty(), "no input files");
        ensure!(is_single || self.job != Job::Link, "linking multiple files is not supported: use -c to compile each");
        let is_shareable = |path: &Path| files::is_standard_stream(path) && self.job >= Job::Preprocess;
        ensure!(
            is_single || self.output.as_deref().is_none_or(is_shareable),
            "cannot specify -o when generating multiple output files"
        );
        ensure!(!self.writes_depfile || self.job != Job::Dependencies, "-M and -MD cannot be used together");
        if self.depfile.is_some() || self.make_target.is_some() {
            ensure!(makes_rule, "-MF and -MT need -M or -MD");
            ensure!(is_single, "-MF and -MT need a single input file");
        }
        ensure!(self.format.is_none() || self.job <= Job::Compile, "-mfmt cannot be used with -S, -E or -M");
        Ok(())
    }
}
