//! Running another program, with a time limit and no shell.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use wait_timeout::ChildExt;

const MOST_OUTPUT: u64 = 16 << 10;

/// The error is how a program under test failed, and what it printed.
pub type Verdict<T> = Result<T, String>;

/// Fails if the program could not be started.
pub fn run(command: &mut Command, limit: Duration) -> Result<Verdict<()>> {
    // A file, since a pipe would keep us waiting for whatever the program leaves running.
    let mut output = tempfile::tempfile().context("cannot make a temporary file")?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot run '{}'", command.get_program().display()))?;
    Ok(match wait(&mut child, limit)? {
        Some(status) if status.success() => Ok(()),
        Some(status) => Err(last_words(&mut output, status)?),
        None => Err(format!("it did not end within {limit:?}")),
    })
}

/// How a program ends, unless it has to be stopped.
pub fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill().and_then(|()| child.wait())?;
    }
    Ok(status)
}

/// What a program printed to a file, and how it ended.
pub fn last_words(output: &mut File, ending: ExitStatus) -> io::Result<String> {
    let mut printed = Vec::new();
    output.rewind().and_then(|()| output.take(MOST_OUTPUT).read_to_end(&mut printed))?;
    Ok(format!("{}\n{ending}", String::from_utf8_lossy(&printed)).trim().into())
}
