//! Running another program, with a time limit and no shell. A time-out or Ctrl-C ends all that the program started.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use wait_timeout::ChildExt;

use crate::interrupts;

const MOST_OUTPUT: u64 = 16 << 10;

/// How long Ctrl-C may go unnoticed during a wait.
const ATTENTION_SPAN: Duration = Duration::from_millis(50);

/// The error is how a program under test failed, and what it printed.
pub type Verdict<T> = Result<T, String>;

/// Runs a program under test. Fails if it could not be started.
pub fn run(command: &mut Command, limit: Duration) -> Result<Verdict<()>> {
    // A file, since a pipe would keep us waiting for whatever the program leaves running.
    let mut output = tempfile::tempfile().context("cannot make a temporary file")?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    // Its own group still holds a process whose parent has ended.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let ending = status(command, limit).with_context(|| format!("cannot run '{}'", command.get_program().display()))?;
    Ok(match ending {
        Some(status) if status.success() => Ok(()),
        Some(status) => Err(last_words(&mut output, status)?),
        None => Err(format!("it did not end within {limit:?}")),
    })
}

/// Starts a program and says how it ends, or `None` if it had to be stopped.
pub fn status(command: &mut Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let _deferral = interrupts::defer();
    let mut child = command.spawn()?;
    let ending = wait(limit, |span| child.wait_timeout(span).transpose()).transpose();
    if !matches!(ending, Ok(Some(_))) {
        end_tree(&child);
        _ = child.kill().and_then(|()| child.wait());
    }
    ending
}

/// Calls `poll` with short times to wait, until it has a result, `limit` is over, or we are interrupted.
pub fn wait<T>(limit: Duration, mut poll: impl FnMut(Duration) -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while !interrupts::is_pending() {
        if let Some(result) = poll(limit.checked_sub(start.elapsed())?.min(ATTENTION_SPAN)) {
            return Some(result);
        }
    }
    None
}

/// Kills a child that has not been waited for, its descendants, and the groups that any of them lead.
#[cfg(unix)]
fn end_tree(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    // A descendant may have left the group, as `timeout` does. Each is stopped before its children are looked for, so
    // that it starts no more.
    let (mut tree, mut searched) = (vec![Pid::from_child(child)], 0);
    while let Some(&process) = tree.get(searched) {
        _ = kill_process(process, Signal::STOP);
        tree.extend(children(process.as_raw_pid()).into_iter().filter_map(Pid::from_raw));
        searched += 1;
    }
    for process in tree {
        _ = kill_process_group(process, Signal::KILL);
        _ = kill_process(process, Signal::KILL);
    }
}

/// The children of a process, where there is a `/proc` to tell.
#[cfg(unix)]
fn children(parent: i32) -> Vec<i32> {
    let child = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        // The line starts `ID (NAME) STATE PARENT`, and the name may hold anything.
        let line = std::fs::read(entry.path().join("stat")).ok()?;
        let after_name = str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok()?;
        (after_name.split_whitespace().nth(1)?.parse() == Ok(parent)).then_some(id)
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}

#[cfg(not(unix))]
fn end_tree(child: &Child) {
    _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
}

/// What a program printed to a file, and how it ended.
pub fn last_words(output: &mut File, ending: ExitStatus) -> io::Result<String> {
    let mut printed = Vec::new();
    output.rewind().and_then(|()| output.take(MOST_OUTPUT).read_to_end(&mut printed))?;
    Ok(format!("{}\n{ending}", String::from_utf8_lossy(&printed)).trim().into())
}
