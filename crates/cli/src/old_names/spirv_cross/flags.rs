//! spirv-cross's command line.

use std::path::PathBuf;

use anyhow::Result;
use shadewright::glsl::Stage;
use shadewright::spirv::ExecutionModel;
use shadewright::translate::{GlslOptions, HlslOptions, MslOptions};

use crate::flags::Takes::{Joined, Nothing, Separate};
use crate::flags::{Arg, Flags, Row};

#[derive(Clone, Copy, Default)]
pub enum Action {
    #[default]
    Translate,
    Reflect,
    Help,
    Revision,
}

#[derive(Clone, Copy, Default)]
pub enum Language {
    #[default]
    Glsl,
    Hlsl,
    Msl,
}

#[derive(Default)]
pub struct Args {
    pub action: Action,
    pub language: Language,
    pub inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub entry_point: Option<String>,
    pub stage: Option<ExecutionModel>,
    /// Each entry point's old name, new name and stage.
    pub renames: Vec<(String, String, ExecutionModel)>,
    /// Whether to write ESSL, if a flag says.
    pub es: Option<bool>,
    /// These also hold what all languages share.
    pub glsl: GlslOptions,
    pub hlsl: HlslOptions,
    pub msl: MslOptions,
    /// MSL: texel buffers are texture buffers, and not 2D textures.
    pub has_texture_buffers: bool,
}

#[derive(Clone, Copy)]
pub enum Flag {
    Action(Action),
    Language(Language),
    Output,
    Entry,
    Stage,
    RenameEntryPoint,
    RenameVariable,
    Version,
    Es(bool),
    Extension,
    FramebufferFetch,
    Enable(fn(&mut GlslOptions) -> &mut bool),
    /// The function takes the value, and any more that the flag has.
    Apply(fn(&mut Args, String, &mut Flags) -> Result<()>),
    /// It asks for what we do anyway.
    Always,
    Refused(&'static str),
}

#[rustfmt::skip]
const FLAGS: &[Row<Flag>] = &[
    ("--help --help-all --help-common --help-glsl --help-hlsl --help-msl --help-obscure", Nothing, Flag::Action(Action::Help)),
    ("--revision", Nothing, Flag::Action(Action::Revision)),
    ("--reflect", Nothing, Flag::Action(Action::Reflect)),
    ("--output", Separate, Flag::Output),
    ("--entry", Separate, Flag::Entry),
    ("--stage", Separate, Flag::Stage),
    ("--rename-entry-point", Separate, Flag::RenameEntryPoint),
    ("--rename-interface-variable", Separate, Flag::RenameVariable),
    ("--version", Separate, Flag::Version),
    ("--es", Nothing, Flag::Es(true)),
    ("--no-es", Nothing, Flag::Es(false)),
    ("--extension", Separate, Flag::Extension),
    ("--glsl-remap-ext-framebuffer-fetch", Separate, Flag::FramebufferFetch),
    ("--glsl-ovr-multiview-view-count", Separate, Flag::Apply(|args, count, flags| {
        args.glsl.view_count = Some(number(count, flags)?);
        Ok(())
    })),
    ("-V --vulkan-semantics", Nothing, Flag::Enable(|it| &mut it.vulkan)),
    ("--combined-samplers-inherit-bindings", Nothing, Flag::Enable(|it| &mut it.combined_samplers_inherit_bindings)),
    ("--no-420pack-extension", Nothing, Flag::Enable(|it| &mut it.no_420pack)),
    ("--glsl-emit-push-constant-as-ubo", Nothing, Flag::Enable(|it| &mut it.push_constants_as_block)),
    ("--glsl-emit-ubo-as-plain-uniforms", Nothing, Flag::Enable(|it| &mut it.blocks_as_plain_uniforms)),
    ("--flatten-ubo", Nothing, Flag::Enable(|it| &mut it.flatten_uniform_blocks)),
    ("--glsl-force-flattened-io-blocks", Nothing, Flag::Enable(|it| &mut it.flatten_io_blocks)),
    ("--separate-shader-objects", Nothing, Flag::Enable(|it| &mut it.separate_shader_objects)),
    ("--remove-unused-variables", Nothing, Flag::Enable(|it| &mut it.remove_unused_variables)),
    ("--force-zero-initialized-variables", Nothing, Flag::Enable(|it| &mut it.zero_variables)),
    ("--no-support-nonzero-baseinstance", Nothing, Flag::Enable(|it| &mut it.no_base_instance)),
    ("--fixup-clipspace", Nothing, Flag::Enable(|it| &mut it.fix_clip_space)),
    ("--flip-vert-y", Nothing, Flag::Enable(|it| &mut it.flip_y)),
    ("--relax-nan-checks", Nothing, Flag::Enable(|it| &mut it.relax_nan_checks)),
    ("--glsl-ext-framebuffer-fetch-noncoherent", Nothing, Flag::Enable(|it| &mut it.noncoherent_framebuffer_fetch)),
    ("--force-recompile-max-debug-iterations", Separate, Flag::Always),
    ("--cpp", Joined, Flag::Refused("C++ is not written")),
    ("--dump-resources", Nothing, Flag::Refused("use --reflect")),
    ("--emit-line-directives", Nothing, Flag::Refused("the text has no #line directives")),
    ("--mask-stage-output-location --mask-stage-output-builtin", Nothing, Flag::Refused("every output is kept")),
    ("--pls-in --pls-out", Nothing, Flag::Refused("pixel local storage is not written")),
    ("--remap --remap-variable-type", Nothing, Flag::Refused("a variable keeps its type")),
    ("--flatten-multidimensional-arrays", Nothing, Flag::Refused("an array keeps its dimensions")),
    ("--glsl-descriptor-heap-set-binding", Nothing, Flag::Refused("descriptor heaps are not remapped")),
    ("--vulkan-glsl-disable-ext-samplerless-texture-functions", Nothing, Flag::Refused("no sampler is made up for Vulkan")),
    ("--force-temporary --iterations --disable-storage-image-qualifier-deduction", Nothing, Flag::Refused("it concerns SPIRV-Cross's internals")),
];

pub fn parse(mut flags: Flags) -> Result<Args> {
    let mut args = Args { hlsl: super::hlsl::defaults(), ..Args::default() };
    args.glsl.spirv_cross_names = true;
    let table = [FLAGS, super::hlsl::FLAGS, super::msl::FLAGS].concat();
    while let Some(arg) = flags.next(&table)? {
        match arg {
            Arg::Path(path) => args.inputs.push(path),
            Arg::Flag(flag, value) => args.apply(flag, value, &mut flags)?,
        }
    }
    Ok(args)
}

pub fn number(text: String, flags: &Flags) -> Result<u32> {
    text.parse().map_err(|_| flags.invalid(&text))
}

impl Args {
    fn apply(&mut self, flag: Flag, value: String, flags: &mut Flags) -> Result<()> {
        let stage =
            |name: String, flags: &Flags| Stage::from_name(&name).map(Stage::model).ok_or_else(|| flags.invalid(&name));
        match flag {
            Flag::Action(action) => {
                // `--reflect` may name its format, of which there is one.
                flags.optional(|format| (format == "json").then_some(()));
                self.action = action;
            }
            Flag::Language(language) => self.language = language,
            Flag::Apply(apply) => apply(self, value, flags)?,
            Flag::Output => self.output = Some(value.into()),
            Flag::Entry => self.entry_point = Some(value),
            Flag::Stage => self.stage = Some(stage(value, flags)?),
            Flag::RenameEntryPoint => self.renames.push((value, flags.value()?, stage(flags.value()?, flags)?)),
            Flag::RenameVariable => {
                let names = match &*value {
                    "in" => &mut self.glsl.input_names,
                    "out" => &mut self.glsl.output_names,
                    other => return Err(flags.invalid(other)),
                };
                names.push((number(flags.value()?, flags)?, flags.value()?));
            }
            Flag::Version => self.glsl.version = Some(number(value, flags)?),
            Flag::Es(es) => self.es = Some(es),
            Flag::Extension if value.is_empty() || value.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_') => {
                return Err(flags.invalid(&value));
            }
            Flag::Extension => self.glsl.extensions.push(value),
            Flag::FramebufferFetch => {
                self.glsl.framebuffer_fetch.push((number(value, flags)?, number(flags.value()?, flags)?));
            }
            Flag::Enable(field) => *field(&mut self.glsl) = true,
            Flag::Always => {}
            Flag::Refused(reason) => return Err(flags.refuse(reason)),
        }
        Ok(())
    }
}
