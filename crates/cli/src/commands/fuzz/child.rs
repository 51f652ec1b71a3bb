//! Running another program, with a time limit and no shell.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

const MOST_OUTPUT: u64 = 16 << 10;

/// The inner error is how the program failed, and what it printed. The outer one is that it could not be started.
pub fn run(command: &mut Command, limit: Duration) -> Result<Result<(), String>> {
    // A file, since a pipe would keep us waiting for whatever the program leaves running.
    let mut output = tempfile::tempfile().context("cannot make a temporary file")?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot run '{}'", command.get_program().display()))?;
    let start = Instant::now();
    let ending = loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(Ok(())),
            Some(status) => break status.to_string(),
            None if start.elapsed() > limit => {
                child.kill().and_then(|()| child.wait())?;
                return Ok(Err(format!("it did not end within {limit:?}")));
            }
            None => {
                std::thread::sleep((start.elapsed() / 20).clamp(Duration::from_micros(200), Duration::from_millis(20)))
            }
        }
    };
    let mut printed = Vec::new();
    output.rewind().and_then(|()| output.take(MOST_OUTPUT).read_to_end(&mut printed))?;
    Ok(Err(format!("{}\n{ending}", String::from_utf8_lossy(&printed)).trim().into()))
}
