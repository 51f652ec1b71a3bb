//! Keeps a driver in a process of its own, so that its crash or hang costs one file.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::child;

/// The child reports a command that hangs by itself; this is for a driver that hangs elsewhere, as in its compiler.
const GRACE: Duration = Duration::from_secs(2);

/// Runs this command line again for one of its files, and says whether that succeeded.
pub fn run(file: usize, timeout: Duration) -> Result<bool> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["run", "--isolated", &file.to_string()]).args(crate::arguments().into_iter().skip(2));
    match child::status(&mut command, timeout + GRACE).context("cannot start a process for the Vulkan driver")? {
        Some(status) if matches!(status.code(), Some(0 | 1)) => Ok(status.success()),
        Some(status) => bail!("the Vulkan driver crashed ({status})"),
        None => bail!("the Vulkan driver hung: no result after {timeout:?}; see --timeout"),
    }
}
