//! Keeps a driver in a process of its own, so that its crash or hang costs one file.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

/// The child reports a command that hangs by itself; this is for a driver that hangs elsewhere, as in its compiler.
const GRACE: Duration = Duration::from_secs(2);

/// Runs this command line again for one of its files, and says whether that succeeded.
pub fn run(file: usize, timeout: Duration) -> Result<bool> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["run", "--isolated", &file.to_string()]).args(std::env::args_os().skip(2));
    let (mut child, start) = (command.spawn().context("cannot start a process for the Vulkan driver")?, Instant::now());
    loop {
        match child.try_wait()? {
            Some(status) if matches!(status.code(), Some(0 | 1)) => return Ok(status.success()),
            Some(status) => bail!("the Vulkan driver crashed ({status})"),
            None if start.elapsed() > timeout + GRACE => {
                child.kill().and_then(|()| child.wait())?;
                bail!("the Vulkan driver hung: no result after {timeout:?}; see --timeout");
            }
            None => {
                std::thread::sleep((start.elapsed() / 50).clamp(Duration::from_micros(200), Duration::from_millis(20)))
            }
        }
    }
}
