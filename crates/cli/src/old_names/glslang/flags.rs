//! glslang's command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use shadewright::glsl::{
    self, BindingShift, BlockBacking, Client, DebugInfo, DefaultBlock, LanguageVersion, Profile, RelaxedRules,
    ResourceKind, Stage,
};
use shadewright::reflect::GlslangOptions;
use shadewright::spirv::{Api, TargetEnv, Version};
use shadewright::{Optimization, asm};

use crate::files;
use crate::flags::Takes::{Joined, Nothing, Separate};
use crate::flags::{Arg, Flags, Row};
use crate::old_names::glsl_tools::{NO_HLSL, binding_shift, definition, number};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Job {
    #[default]
    Compile,
    Preprocess,
    Help,
    Version,
    BareVersion,
    Configuration,
}

#[derive(Default)]
pub struct Command {
    pub job: Job,
    pub inputs: Vec<PathBuf>,
    pub reads_stdin: bool,
    pub stage: Option<Stage>,
    pub folders: Vec<String>,
    pub options: glsl::Options,
    pub target_env: Option<TargetEnv>,
    pub links: bool,
    pub optimization: Optimization,
    pub validates: bool,
    pub output: Option<PathBuf>,
    pub is_hexadecimal: bool,
    pub variable_name: Option<String>,
    pub depfile: Option<PathBuf>,
    pub listings: Vec<asm::Style>,
    pub reflects: bool,
    pub reflection: GlslangOptions,
    pub is_quiet: bool,
    pub is_silent: bool,
    pub hides_warnings: bool,
    pub shows_columns: bool,
    pub shows_absolute_paths: bool,
    spirv_version: Option<Version>,
    is_relaxed: bool,
    relaxed_rules: RelaxedRules,
}

#[derive(Clone, Copy)]
enum Flag {
    Switch(fn(&mut Command)),
    Text(fn(&mut Command, String)),
    /// The next argument is its value.
    Next(fn(&mut Command, String)),
    /// It is how we always work; or it applies to HLSL alone, and so does nothing to GLSL in glslang either.
    Always,
    /// One that applies to HLSL alone, with the arguments of [`Shift`].
    ShiftForHlsl,
    Refused(&'static str),
    Define,
    Undefine,
    Semantics(Client),
    ClientName,
    Target,
    StageName,
    ForcedVersion,
    Shift(ResourceKind),
    SetBinding,
    UniformBlock,
    CounterBlock,
    Backing,
    UniformBase,
    UniformLocation,
}
use Flag::*;

const INTERNALS: &str = "it shows glslang's own internals";

/// glslang tells most short flags by their first letter, so `-silent` is `-s`. Those are `Joined`, and drop the rest.
#[rustfmt::skip]
const TABLE: &[Row<Flag>] = &[
    ("-V", Joined, Semantics(Client::Vulkan)),
    ("-G", Joined, Semantics(Client::OpenGl)),
    ("-o", Joined, Next(|it, path| it.output = Some(path.into()))),
    ("-D", Joined, Define),
    ("--d --define-macro", Separate, Define),
    ("-U", Joined, Undefine),
    ("--u --undef-macro", Separate, Undefine),
    ("-I", Joined, Text(|it, folder| it.folders.push(folder))),
    ("-P", Joined, Text(Command::add_preamble)),
    ("--p --preamble-text", Separate, Text(Command::add_preamble)),
    ("-S", Separate, StageName),
    ("--client", Separate, ClientName),
    ("--target-env", Separate, Target),
    ("--glsl-version", Separate, ForcedVersion),
    ("-e --entry-point", Separate, Text(|it, name| it.options.entry_point = Some(name))),
    ("--sep --source-entrypoint", Separate, Text(|it, name| it.options.source_entry_point = Some(name))),
    ("--vn --variable-name", Separate, Text(|it, name| (it.is_hexadecimal, it.variable_name) = (true, Some(name)))),
    ("--depfile", Separate, Text(|it, path| it.depfile = Some(path.into()))),
    ("-E", Joined, Switch(|it| it.job = Job::Preprocess)),
    ("-c", Joined, Switch(|it| it.job = Job::Configuration)),
    ("-h --help", Joined, Switch(|it| it.job = Job::Help)),
    ("-v --version", Joined, Switch(|it| it.job = Job::Version)),
    ("-dumpversion -dumpfullversion", Nothing, Switch(|it| it.job = Job::BareVersion)),
    ("-H", Joined, Switch(|it| it.listings.push(asm::Style::Glslang))),
    ("--spirv-dis", Nothing, Switch(|it| it.listings.push(asm::Style::Spirv))),
    ("--spirv-val", Nothing, Switch(|it| it.validates = true)),
    ("-O", Nothing, Switch(|it| it.optimization = Optimization::Performance)),
    ("-Os", Nothing, Switch(|it| it.optimization = Optimization::Size)),
    ("-Od", Nothing, Switch(|it| it.optimization = Optimization::None)),
    ("-g", Nothing, Switch(|it| it.options.debug_info = it.options.debug_info.max(DebugInfo::Lines))),
    ("-g0", Nothing, Switch(|it| it.options.debug_info = DebugInfo::Stripped)),
    ("-gV", Nothing, Switch(|it| it.options.debug_info = DebugInfo::NonSemantic)),
    ("-gVS", Nothing, Switch(|it| it.options.debug_info = DebugInfo::NonSemanticWithSource)),
    ("-R", Joined, Switch(|it| it.is_relaxed = true)),
    ("-d", Joined, Switch(|it| it.options.default_version = glsl::Options::default().default_version)),
    ("-l", Joined, Switch(|it| it.links = true)),
    ("--no-link", Nothing, Switch(|it| it.options.link = false)),
    ("-q", Joined, Switch(|it| it.reflects = true)),
    ("-r --relaxed-errors", Joined, Switch(|it| it.options.relaxed_errors = true)),
    ("-s", Joined, Switch(|it| it.is_silent = true)),
    ("-w --suppress-warnings", Joined, Switch(|it| it.hides_warnings = true)),
    ("-x", Joined, Switch(|it| it.is_hexadecimal = true)),
    ("--stdin", Nothing, Switch(|it| it.reads_stdin = true)),
    ("--quiet", Nothing, Switch(|it| it.is_quiet = true)),
    ("--absolute-path", Nothing, Switch(|it| it.shows_absolute_paths = true)),
    ("--error-column", Nothing, Switch(|it| it.shows_columns = true)),
    ("--amb --auto-map-binding --auto-map-bindings", Nothing, Switch(|it| it.options.auto_bindings = true)),
    ("--aml --auto-map-locations", Nothing, Switch(|it| it.options.auto_locations = true)),
    ("--auto-sampled-textures", Nothing, Switch(|it| it.options.combine_samplers = true)),
    ("--bindings-per-resource-type", Nothing, Switch(|it| it.options.bindings_per_kind = true)),
    ("--discard-is-terminate", Nothing, Switch(|it| it.options.discard_is_terminate = true)),
    ("--hlsl-offsets", Nothing, Switch(|it| it.options.hlsl_offsets = true)),
    ("--iy --invert-y", Nothing, Switch(|it| it.options.invert_y = true)),
    ("--ku --keep-uncalled", Nothing, Switch(|it| it.options.keep_uncalled = true)),
    ("--lto", Nothing, Switch(|it| it.options.trim_interfaces = true)),
    ("--nan-clamp", Nothing, Switch(|it| it.options.nan_clamp = true)),
    ("--nsf --no-storage-format", Nothing, Switch(|it| it.options.no_storage_format = true)),
    ("--relax-set-binding-limits", Nothing, Switch(|it| it.options.relax_binding_limits = true)),
    ("--validate-io", Nothing, Switch(|it| it.options.validate_io = true)),
    ("--reflect-all-block-variables", Nothing, Switch(|it| it.reflection.all_block_variables = true)),
    ("--reflect-basic-array-suffix", Nothing, Switch(|it| it.reflection.basic_array_suffix = true)),
    ("--reflect-intermediate-io", Nothing, Switch(|it| it.reflection.intermediate_io = true)),
    ("--reflect-separate-buffers", Nothing, Switch(|it| it.reflection.separate_buffers = true)),
    ("--reflect-strict-array-suffix", Nothing, Switch(|it| it.reflection.strict_array_suffix = true)),
    ("--reflect-unwrap-io-blocks", Nothing, Switch(|it| it.reflection.unwrap_io_blocks = true)),
    ("--sib --shift-image-binding --shift-image-bindings", Nothing, Shift(ResourceKind::Image)),
    ("--ssb --shift-sampler-binding --shift-sampler-bindings", Nothing, Shift(ResourceKind::Sampler)),
    ("--sbb --shift-ssbo-binding --shift-ssbo-bindings", Nothing, Shift(ResourceKind::StorageBuffer)),
    ("--stb --shift-texture-binding --shift-texture-bindings", Nothing, Shift(ResourceKind::Texture)),
    ("--sub --shift-ubo-binding --shift-ubo-bindings", Nothing, Shift(ResourceKind::UniformBuffer)),
    ("--scb --shift-cbuffer-binding --shift-cbuffer-bindings", Nothing, Shift(ResourceKind::UniformBuffer)),
    ("--scsb --shift-combined-sampler-binding --shift-combined-sampler-bindings", Nothing, Shift(ResourceKind::CombinedSampler)),
    ("--sab --shift-as-binding --shift-as-bindings", Nothing, Shift(ResourceKind::AccelerationStructure)),
    ("--rsb --resource-set-binding --resource-set-bindings", Nothing, SetBinding),
    ("--sdub --set-default-uniform-block", Separate, UniformBlock),
    ("--sacb --set-atomic-counter-block", Separate, CounterBlock),
    ("--sbs --set-block-storage --set-block-backing", Separate, Backing),
    ("--uniform-base", Nothing, UniformBase),
    ("-u", Joined, UniformLocation),
    ("-C -t --enhanced-msgs", Joined, Always),
    ("-i -m --dump-builtin-symbols", Nothing, Refused(INTERNALS)),
    ("-fhlsl_functionality1 --hlsl-dx-position-w --hlsl-dx9-compatible --hlsl-enable-16bit-types", Nothing, Always),
    ("--hlsl-iomap --hlsl-iomapper --hlsl-iomapping", Nothing, Always),
    ("--fua --flatten-uniform-array --flatten-uniform-arrays", Nothing, Always),
    ("--suavb --shift-uav-binding --shift-uav-bindings", Nothing, ShiftForHlsl),
];

impl Command {
    pub fn parse(flags: Flags) -> Result<Self> {
        let options = glsl::Options {
            client: Client::None,
            default_version: LanguageVersion { number: 100, profile: Profile::Es },
            always_include: false,
            beyond_vulkan: true,
            command_line: flags.command_line(),
            ..glsl::Options::default()
        };
        let (mut flags, mut command) = (flags.ignoring_case(), Command { options, ..Command::default() });
        while let Some(arg) = flags.next(TABLE)? {
            match arg {
                Arg::Flag(flag, value) => command.apply(flag, value, &mut flags)?,
                Arg::Path(path) if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("conf")) => {
                    let configured = command.options.resources.configure(&files::read_text(&path)?);
                    configured.map_err(anyhow::Error::msg).with_context(|| path.display().to_string())?;
                }
                Arg::Path(path) => command.inputs.push(path),
            }
        }
        command.settle()?;
        Ok(command)
    }

    pub fn makes_spirv(&self) -> bool {
        self.options.client != Client::None
    }

    fn add_preamble(&mut self, text: String) {
        self.options.preamble.extend([&text, "\n"]);
    }

    fn apply(&mut self, flag: Flag, value: String, flags: &mut Flags) -> Result<()> {
        let options = &mut self.options;
        match flag {
            Switch(set) => set(self),
            Text(set) => set(self, value),
            Next(set) => set(self, flags.value()?),
            Always => {}
            ShiftForHlsl => _ = shifts(flags, ResourceKind::Image)?,
            Refused(reason) => return Err(flags.refuse(reason)),
            Define if value.is_empty() => return Err(flags.refuse(NO_HLSL)),
            Define => {
                let (name, value) = definition(&value);
                options.define(name, value)
            }
            Undefine => options.undefine(&value),
            Semantics(client) if matches!(&*value, "" | "100") => options.client = client,
            ClientName if value == "vulkan100" => options.client = Client::Vulkan,
            ClientName if value == "opengl100" => options.client = Client::OpenGl,
            Semantics(_) | ClientName => return Err(flags.invalid(&value)),
            Target => match value.parse().map(|env: TargetEnv| (env.api(), env)) {
                Ok((Api::Universal, env)) => self.spirv_version = Some(env.spirv_version()),
                Ok((api @ (Api::Vulkan | Api::OpenGl), env)) => {
                    options.client = if api == Api::Vulkan { Client::Vulkan } else { Client::OpenGl };
                    self.target_env = Some(env);
                }
                _ => return Err(flags.invalid(&value)),
            },
            StageName => self.stage = Some(Stage::from_name(&value).ok_or_else(|| flags.invalid(&value))?),
            ForcedVersion => {
                options.forced_version = Some(LanguageVersion::parse(&value).ok_or_else(|| flags.invalid(&value))?);
            }
            Shift(kind) => options.binding_shifts.extend(shifts(flags, kind)?),
            SetBinding => {
                let stage = flags.optional(Stage::from_name);
                let is_name = |it: &str| it.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                match flags.optional(|it| it.parse().ok()) {
                    Some(set) => options.default_sets.push((stage, set)),
                    None => {
                        let mut next = Some(flags.value()?);
                        while let Some(name) = next {
                            options.explicit_bindings.push((stage, name, number(flags)?, number(flags)?));
                            next = flags.optional(|it| is_name(it).then(|| it.to_owned()));
                        }
                    }
                }
            }
            UniformBlock => {
                self.relaxed_rules.uniforms =
                    DefaultBlock { name: value, set: Some(number(flags)?), binding: Some(number(flags)?) };
            }
            CounterBlock => {
                self.relaxed_rules.counters = DefaultBlock { name: value, set: Some(number(flags)?), binding: None }
            }
            Backing => {
                let backing = match &*flags.value()? {
                    "uniform" => BlockBacking::Uniform,
                    "buffer" => BlockBacking::Buffer,
                    "push_constant" => BlockBacking::PushConstant,
                    other => return Err(flags.invalid(other)),
                };
                self.relaxed_rules.backings.push((value, backing));
            }
            UniformBase => options.uniform_base = number(flags)?,
            UniformLocation => {
                let pair = value.split_once(':').and_then(|(name, at)| Some((name.to_owned(), at.parse().ok()?)));
                options.uniform_locations.push(pair.ok_or_else(|| flags.invalid(&value))?);
            }
        }
        Ok(())
    }

    /// Applies what flags imply, and refuses those that do not go together.
    fn settle(&mut self) -> Result<()> {
        if !matches!(self.job, Job::Compile | Job::Preprocess) {
            return Ok(());
        }
        // Without `--source-entrypoint`, glslang ignores `-e`, and hosts that were built with it ask for `main`.
        self.options.entry_point.take_if(|_| self.options.source_entry_point.is_none());
        ensure!(self.job != Job::Preprocess || !self.links, "cannot use -E with -l");
        if !self.makes_spirv() && self.listings.contains(&asm::Style::Glslang) {
            self.options.client = Client::Vulkan;
        }
        let usual = if self.options.client == Client::OpenGl { TargetEnv::OPENGL_4_5 } else { TargetEnv::VULKAN_1_0 };
        // The last flag that names an API counts.
        let env = self.target_env.filter(|env| env.api() == usual.api()).unwrap_or(usual);
        self.options.spirv_version = self.spirv_version.unwrap_or(env.spirv_version());
        self.target_env = Some(env.with_spirv_version(self.options.spirv_version));
        self.links |= self.makes_spirv();
        self.options.link &= self.links;
        if self.is_relaxed {
            ensure!(self.options.client == Client::Vulkan, "-R needs Vulkan's rules: add -V");
            self.options.relaxed_rules = Some(std::mem::take(&mut self.relaxed_rules));
        }
        ensure!(!self.reflects || self.links, "-q needs -l");
        ensure!(!self.reads_stdin || self.stage.is_some(), "--stdin needs -S");
        let needs_spirv = [
            ("-o", self.output.is_some()),
            ("-x", self.is_hexadecimal),
            ("--depfile", self.depfile.is_some()),
            ("--spirv-dis", !self.listings.is_empty()),
            ("--spirv-val", self.validates),
        ];
        match needs_spirv.iter().find(|it| it.1 && !self.makes_spirv()) {
            Some((flag, _)) => bail!("{flag} needs SPIR-V to be generated: add -V or -G"),
            None => Ok(()),
        }
    }
}

/// Reads `[STAGE] NUMBER`, or `[STAGE] NUMBER SET...` with any number of such pairs.
fn shifts(flags: &mut Flags, kind: ResourceKind) -> Result<Vec<BindingShift>> {
    let first = binding_shift(flags, kind)?;
    let mut shifts = vec![BindingShift { set: flags.optional(|it| it.parse().ok()), ..first }];
    while let Some(by) = flags.optional(|it| it.parse().ok()) {
        shifts.push(BindingShift { by, set: Some(number(flags)?), ..first });
    }
    Ok(shifts)
}
