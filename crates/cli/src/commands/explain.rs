//! `shadewright explain`.

use anyhow::bail;
use shadewright::source::{closest, explanations};

use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Examples:
  shadewright explain overload
  shadewright explain";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The code in a message's brackets, as in error[overload] [default: list them all]
    code: Option<String>,
}

pub fn run(args: Args) -> Outcome {
    let Some(code) = args.code else {
        let line = |(code, text): (&str, &str)| format!("{code:24}{}\n", text.lines().next().unwrap_or(""));
        return files::print(explanations().map(line).collect::<String>()).map(|()| status(true));
    };
    match (explanations().find(|&(known, _)| known == code), closest(&code, explanations().map(|(known, _)| known))) {
        (Some((_, text)), _) => files::print(format!("{text}\n")).map(|()| status(true)),
        (None, Some(nearest)) => bail!("there is no code `{code}`; the nearest is `{nearest}`"),
        (None, None) => bail!("there is no code `{code}`; `shadewright explain` lists them"),
    }
}
