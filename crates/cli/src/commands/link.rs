//! `shadewright link`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use shadewright::opt::{self, LinkError, LinkOptions};
use shadewright::spirv::{Module, TargetEnv, words_from_bytes};
use shadewright::validate;

use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Example:
  shadewright link main.spv noise.spv -o whole.spv";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The modules
    #[arg(required = true)]
    pub inputs: Vec<PathBuf>,
    /// Where to write the result
    #[arg(short, long)]
    pub output: PathBuf,
    /// Keep exports, so that the result can be linked again
    #[arg(long)]
    pub create_library: bool,
    /// Let imports that nothing exports stay imports
    #[arg(long)]
    pub allow_partial_linkage: bool,
    /// Accept modules of different SPIR-V versions, and give the result the highest
    #[arg(long)]
    pub use_highest_version: bool,
    /// Refuse modules that are newer than this environment takes
    #[arg(long, value_name = "ENV")]
    pub target_env: Option<TargetEnv>,
    /// Validate the result too
    #[arg(long)]
    pub validate: bool,
}

pub fn run(args: Args) -> Outcome {
    let version = args.target_env.unwrap_or(TargetEnv::UNIVERSAL).spirv_version();
    let check = |bytes: &[u8]| -> Result<Vec<u32>> {
        let words = words_from_bytes(bytes)?;
        let own = Module::new(&words)?.version();
        ensure!(own <= version, "the module is SPIR-V {own}, but the environment takes {version} at most");
        Ok(words.into_owned())
    };
    let read = |path: &PathBuf| check(&files::read(path)?).with_context(|| path.display().to_string());
    let modules = args.inputs.iter().map(read).collect::<Result<Vec<_>>>()?;
    let Args { create_library, allow_partial_linkage, use_highest_version, .. } = args;
    let linked = match opt::link(&modules, &LinkOptions { create_library, allow_partial_linkage, use_highest_version })
    {
        Err(LinkError::Invalid { index, error }) => {
            return Err(error).context(args.inputs[index].display().to_string());
        }
        linked => linked?,
    };
    if args.validate {
        // Vulkan has no linkage, and layouts are a matter for the device, so only the universal rules apply.
        let validation =
            validate::Options { skip_block_layout: true, ..validate::Options::new(TargetEnv::universal(version)) };
        validate::validate(&linked, &validation).context("the linked module is invalid")?;
    }
    files::write_all(vec![files::edited(&args.inputs, &args.output, bytemuck::cast_slice(&linked))])?;
    Ok(status(true))
}
