//! `spirv-val`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shadewright::spirv::words_from_bytes;
use shadewright::validate::{DescriptorLayout, Options, validate};

use super::spirv_tools::{only_input, print_help, print_version};
use crate::flags::{Arg, Flags, Row, Takes};
use crate::{Outcome, files, heap, parallel, report, status};

const HELP: &str = "\
Usage: spirv-val [OPTIONS] [PATH]

Validates the SPIR-V module in PATH or on standard input, or every .spv file under the folder PATH.

  --target-env ENV                   vulkan1.0 to vulkan1.4, spv1.0 to spv1.6 (the default), opengl4.x, opencl1.2 to opencl2.2
  --relax-block-layout               VK_KHR_relaxed_block_layout (always on from Vulkan 1.1)
  --uniform-buffer-standard-layout   VK_KHR_uniform_buffer_standard_layout
  --scalar-block-layout              VK_EXT_scalar_block_layout
  --workgroup-scalar-block-layout    Scalar layout for Workgroup blocks
  --skip-block-layout                Do not check offsets and strides
  --relax-logical-pointer            Allow variables that hold pointers, and functions that return them
  --relax-struct-store               Allow stores between structure types of one layout
  --allow-localsizeid                Allow LocalSizeId before Vulkan 1.3
  --allow-offset-texture-operand     Allow the Offset image operand outside gathers
  --allow-vulkan-32-bit-bitwise      Allow bit-field instructions on other widths than 32
  --before-hlsl-legalization         Allow what legalisation will remove
  --buffer-descriptor-layout SIZE:ALIGNMENT, and the same for --image-, --sampler- and --tensor-
  --max-struct-members N, --max-struct-depth N, --max-local-variables N, --max-global-variables N,
  --max-switch-branches N, --max-function-args N, --max-control-flow-nesting-depth N,
  --max-access-chain-indexes N, --max-id-bound N
  -h, --help, --version
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    TargetEnv,
    Enable(fn(&mut Options) -> &mut bool),
    Limit(fn(&mut Options) -> &mut u32),
    Descriptor(fn(&mut Options) -> &mut Option<DescriptorLayout>),
}

const VALUE: Takes = Takes::EqualsOrSeparate;

const FLAGS: &[Row<Flag>] = &[
    ("-h --help", Takes::Nothing, Flag::Help),
    ("--version", Takes::Nothing, Flag::Version),
    ("--target-env", VALUE, Flag::TargetEnv),
    ("--relax-logical-pointer", Takes::Nothing, Flag::Enable(|it| &mut it.relax_logical_pointer)),
    ("--relax-block-layout", Takes::Nothing, Flag::Enable(|it| &mut it.relax_block_layout)),
    ("--uniform-buffer-standard-layout", Takes::Nothing, Flag::Enable(|it| &mut it.uniform_buffer_standard_layout)),
    ("--scalar-block-layout", Takes::Nothing, Flag::Enable(|it| &mut it.scalar_block_layout)),
    ("--workgroup-scalar-block-layout", Takes::Nothing, Flag::Enable(|it| &mut it.workgroup_scalar_block_layout)),
    ("--skip-block-layout", Takes::Nothing, Flag::Enable(|it| &mut it.skip_block_layout)),
    ("--relax-struct-store", Takes::Nothing, Flag::Enable(|it| &mut it.relax_struct_store)),
    ("--allow-localsizeid", Takes::Nothing, Flag::Enable(|it| &mut it.allow_local_size_id)),
    ("--allow-offset-texture-operand", Takes::Nothing, Flag::Enable(|it| &mut it.allow_offset_texture_operand)),
    ("--allow-vulkan-32-bit-bitwise", Takes::Nothing, Flag::Enable(|it| &mut it.allow_non_32_bit_bitwise)),
    ("--before-hlsl-legalization", Takes::Nothing, Flag::Enable(|it| &mut it.before_hlsl_legalization)),
    ("--max-struct-members", VALUE, Flag::Limit(|it| &mut it.limits.struct_members)),
    ("--max-struct-depth", VALUE, Flag::Limit(|it| &mut it.limits.struct_depth)),
    ("--max-local-variables", VALUE, Flag::Limit(|it| &mut it.limits.local_variables)),
    ("--max-global-variables", VALUE, Flag::Limit(|it| &mut it.limits.global_variables)),
    ("--max-switch-branches", VALUE, Flag::Limit(|it| &mut it.limits.switch_branches)),
    ("--max-function-args", VALUE, Flag::Limit(|it| &mut it.limits.function_arguments)),
    ("--max-control-flow-nesting-depth", VALUE, Flag::Limit(|it| &mut it.limits.control_flow_depth)),
    ("--max-access-chain-indexes", VALUE, Flag::Limit(|it| &mut it.limits.access_chain_indexes)),
    ("--max-id-bound", VALUE, Flag::Limit(|it| &mut it.limits.id_bound)),
    ("--buffer-descriptor-layout", VALUE, Flag::Descriptor(|it| &mut it.buffer_descriptor)),
    ("--image-descriptor-layout", VALUE, Flag::Descriptor(|it| &mut it.image_descriptor)),
    ("--sampler-descriptor-layout", VALUE, Flag::Descriptor(|it| &mut it.sampler_descriptor)),
    ("--tensor-descriptor-layout", VALUE, Flag::Descriptor(|it| &mut it.tensor_descriptor)),
];

pub fn run(mut flags: Flags) -> Outcome {
    let (mut options, mut inputs) = (Options::default(), Vec::new());
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Path(path) => inputs.push(path),
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::TargetEnv, name) => options.target_env = name.parse()?,
            Arg::Flag(Flag::Enable(field), _) => *field(&mut options) = true,
            Arg::Flag(Flag::Limit(field), value) => {
                *field(&mut options) = value.parse().map_err(|_| flags.invalid(&value))?
            }
            Arg::Flag(Flag::Descriptor(field), value) => {
                *field(&mut options) = Some(descriptor(&value).ok_or_else(|| flags.invalid(&value))?)
            }
        }
    }
    let input = only_input(inputs)?;
    let (is_folder, mut paths) = (input.is_dir(), Vec::new());
    if is_folder {
        find_modules(&input, &mut paths).with_context(|| format!("cannot list '{}'", input.display()))?;
        ensure!(!paths.is_empty(), "there is no .spv file under '{}'", input.display());
        paths.sort();
    } else {
        paths.push(input);
    }
    let messages = parallel::map(&paths, |path| {
        let place = if is_folder { format!("{}: ", path.display()) } else { String::new() };
        check(path, &options).err().map(|error| format!("error: {place}{error:#}\n"))
    });
    messages.iter().flatten().for_each(report::to_stderr);
    Ok(status(messages.iter().all(Option::is_none)))
}

fn descriptor(value: &str) -> Option<DescriptorLayout> {
    let (size, alignment) = value.split_once(':')?;
    Some(DescriptorLayout {
        size: size.parse().ok()?,
        alignment: alignment.parse().ok().filter(|&it| u32::is_power_of_two(it))?,
    })
}

fn find_modules(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            find_modules(&entry.path(), found)?;
        } else if files::has_suffix(entry.path(), "spv") {
            found.push(entry.path());
        }
    }
    Ok(())
}

fn check(path: &Path, options: &Options) -> Result<()> {
    let bytes = files::read_for(heap::Work::Inspect, path)?;
    validate(&words_from_bytes(&bytes)?, options)
        .map_err(|error| anyhow::anyhow!("line {}: {error}", error.instruction_number().unwrap_or(0)))
}
