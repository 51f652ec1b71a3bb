//! `shadewright assemble`.

use std::path::{Path, PathBuf};

use shadewright::asm::{AssembleOptions, assemble};
use shadewright::source::{Diagnostic, Sources};
use shadewright::spirv::TargetEnv;

use crate::heap::Work;
use crate::report::{self, Message, MessageFormat};
use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Examples:
  shadewright assemble blur.spvasm
  shadewright assemble --target-env vulkan1.2 - -o blur.spv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The listing, or - for standard input
    input: PathBuf,
    /// Where to write the module [default: the input with the extension .spv]
    #[arg(short, long, required_if_eq("input", "-"))]
    output: Option<PathBuf>,
    /// The environment, which decides the SPIR-V version [default: the listing's `; Version:` comment, or spv1.6]
    #[arg(long, value_name = "ENV")]
    target_env: Option<TargetEnv>,
    /// Keep the values of ids that are numbers
    #[arg(long)]
    preserve_numeric_ids: bool,
    /// How to print errors
    #[arg(long, value_enum, default_value_t)]
    message_format: MessageFormat,
}

pub fn run(args: Args) -> Outcome {
    let options = AssembleOptions { target_env: args.target_env, preserve_numeric_ids: args.preserve_numeric_ids };
    let output = args.output.unwrap_or_else(|| args.input.with_extension("spv"));
    files::check_module_suffix(&output)?;
    assemble_file(&args.input, &output, &options, |error, sources| args.message_format.render(&[error], sources))
}

pub fn assemble_file<M: Message>(
    input: &Path,
    output: &Path,
    options: &AssembleOptions,
    render: impl FnOnce(Diagnostic, &Sources) -> M,
) -> Outcome {
    let bytes = files::read_for(Work::Assemble, input)?;
    let text = shadewright::source::decode(&bytes);
    match assemble(&text, options) {
        Ok(words) => files::write(output, bytemuck::cast_slice(&words)).map(|()| status(true)),
        Err(error) => {
            let mut sources = Sources::default();
            let too_large = sources.add(input.to_string_lossy(), text).err();
            report::to_stderr(&render(too_large.unwrap_or(error), &sources));
            Ok(status(false))
        }
    }
}
