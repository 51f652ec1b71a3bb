//! `shadewright man`.

use crate::Outcome;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Outcome {
    anyhow::bail!("not built")
}
