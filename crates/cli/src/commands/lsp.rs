//! `shadewright lsp`.

use std::io;

use shadewright_lsp::server::Server;

use crate::{Outcome, status};

#[derive(clap::Args)]
pub struct Args {
    /// Use standard streams, as it always does. Some editors pass this
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: Args) -> Outcome {
    Ok(status(Server::default().serve(io::stdin().lock(), io::stdout().lock())?))
}
