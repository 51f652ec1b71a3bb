//! `llvm-objcopy`.

use crate::Outcome;
use crate::flags::Flags;

pub fn run(_: Flags) -> Outcome {
    anyhow::bail!("not built")
}
