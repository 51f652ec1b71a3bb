//! The one function that writes outputs.
//!
//! It promises that no output lands on a file that was read, that a failure leaves every file as it was, and that an
//! output reaches whatever a plain `open` and `write` would reach. It works in three rounds:
//!
//! 1. Each output's destination is looked at, and its contents are made ready: in a hidden file beside it, or in memory.
//! 2. The files are changed. If one cannot be, those before it are put back.
//! 3. Streams and devices get their bytes. They come last because what they are sent cannot be taken back.

mod destination;
mod file;

use std::borrow::Cow;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use self::destination::{Destination, Stream};
use self::file::{Earlier, Ready};
use crate::guard::FileId;
use crate::names::real_path;
use crate::{Error, Guard, for_terminal};

/// Makes an output by writing its pieces, one after another.
type Produce<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'a>;

enum Contents<'a> {
    Whole(Cow<'a, [u8]>),
    Pieces(Produce<'a>),
}

impl<'a> Contents<'a> {
    fn write_to(self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Contents::Whole(bytes) => out.write_all(&bytes),
            Contents::Pieces(produce) => produce(out),
        }
    }

    fn into_bytes(self) -> io::Result<Cow<'a, [u8]>> {
        let Contents::Whole(bytes) = self else {
            let mut bytes = Vec::new();
            return self.write_to(&mut bytes).map(|()| bytes.into());
        };
        Ok(bytes)
    }
}

/// Something to [`write()`], and where. The path `-` is standard output.
pub struct Output<'a> {
    path: PathBuf,
    contents: Contents<'a>,
    /// The inputs that it may replace.
    edited: Vec<PathBuf>,
    has_colors: bool,
}

impl<'a> Output<'a> {
    /// An output whose bytes are at hand.
    pub fn new(path: impl AsRef<Path>, contents: impl Into<Cow<'a, [u8]>>) -> Self {
        Self::of(path.as_ref(), Contents::Whole(contents.into()))
    }

    /// An output that is made while it is written, so that a long one need not be held in memory.
    pub fn in_pieces(path: &Path, produce: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'a) -> Self {
        Self::of(path, Contents::Pieces(Box::new(produce)))
    }

    fn of(path: &Path, contents: Contents<'a>) -> Self {
        Output { path: real_path(path).into(), contents, edited: Vec::new(), has_colors: false }
    }

    /// Lets the output replace one of these inputs, because it is an edited form of them.
    pub fn editing(self, inputs: &[impl AsRef<Path>]) -> Self {
        Output { edited: inputs.iter().map(|input| input.as_ref().into()).collect(), ..self }
    }

    /// Says whether the text sets colours of its own. No other escape sequence reaches a terminal.
    pub fn colored(self, has_colors: bool) -> Self {
        Output { has_colors, ..self }
    }

    /// Where the output goes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if `destination` is an input that this output may not replace. Otherwise says whether it is an input.
    fn check_against(&self, guard: &Guard, destination: &Destination) -> io::Result<bool> {
        let Some((id, source)) = destination.id().and_then(|id| Some((id, guard.source(id)?))) else {
            return Ok(false);
        };
        if self.edited.iter().any(|input| FileId::of(input).as_ref() == Some(id)) {
            return Ok(true);
        }
        Err(io::Error::other(format!("it is an input, so the output would replace the source '{}'", source.display())))
    }
}

/// Writes all of `outputs`, or none. None may be a file that `guard` has read, unless it is [`Output::editing`] that.
///
/// A file is replaced by a rename, which keeps links to it and its permissions. An empty file, which the caller may be
/// holding open, and a file that cannot be replaced are written in place, once their space has been reserved.
///
/// What `shield` returns is held while files are incomplete. A program can use it to put off Ctrl-C.
pub fn write<S>(outputs: Vec<Output>, guard: &Guard, shield: impl Fn() -> S) -> Result<(), Error> {
    let (is_alone, mut files, mut streams) = (outputs.len() == 1, Vec::new(), Vec::new());
    for output in outputs {
        let destination = Destination::of(&output.path).map_err(cannot_write(&output.path))?;
        let is_edit = output.check_against(guard, &destination).map_err(cannot_write(&output.path))?;
        match destination {
            Destination::File(place) => files.push((output, place, is_edit)),
            Destination::Stream { stream, .. } => streams.push((output, stream)),
        }
    }

    let mut changed = Vec::new();
    if !files.is_empty() {
        let _shield = shield();
        let mut ready = Vec::new();
        for (Output { path, contents, .. }, place, is_edit) in files {
            let file = Ready::new(place, contents, is_edit).map_err(cannot_write(&path))?;
            ready.push((path, file));
        }
        commit(ready, is_alone, &mut changed).inspect_err(|_| put_back(&mut changed))?;
    }

    for (Output { path, contents, has_colors, .. }, stream) in streams {
        if let Err(error) = send(contents, has_colors, stream, &path) {
            // A reader that has seen enough, such as `head`, is no reason to take files back.
            if error.kind() != ErrorKind::BrokenPipe && !changed.is_empty() {
                let _shield = shield();
                put_back(&mut changed);
            }
            return Err(Error::Write(path, error));
        }
    }
    Ok(())
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Write(path.into(), error)
}

/// Changes the files, and notes in `changed` how to undo that. An output that is alone needs no note.
fn commit(files: Vec<(PathBuf, Ready)>, is_alone: bool, changed: &mut Vec<Earlier>) -> Result<(), Error> {
    // Only the file system knows whether two names are one file, and of a new file only once that exists.
    let mut written = FxHashSet::default();
    for (path, ready) in files {
        if is_alone {
            return ready.commit().map_err(cannot_write(&path));
        } else if FileId::of(&path).is_some_and(|id| written.contains(&id)) {
            return Err(Error::Write(path, io::Error::other("two outputs have this name")));
        }
        let earlier = ready.earlier();
        ready.commit().map_err(cannot_write(&path))?;
        changed.push(earlier);
        written.extend(FileId::of(&path));
    }
    Ok(())
}

fn put_back(changed: &mut Vec<Earlier>) {
    // The failure that led here is the one to report.
    changed.drain(..).rev().for_each(|earlier| _ = earlier.restore());
}

fn send(contents: Contents, has_colors: bool, stream: Stream, path: &Path) -> io::Result<()> {
    fn send_to(mut out: impl Write + IsTerminal, contents: Contents, has_colors: bool) -> io::Result<()> {
        if out.is_terminal() {
            out.write_all(for_terminal(&String::from_utf8_lossy(&contents.into_bytes()?), has_colors).as_bytes())?;
        } else {
            contents.write_to(&mut out)?;
        }
        out.flush()
    }
    match stream {
        Stream::Output => send_to(io::stdout().lock(), contents, has_colors),
        Stream::Error => send_to(io::stderr().lock(), contents, has_colors),
        Stream::Device => send_to(std::fs::OpenOptions::new().write(true).open(path)?, contents, has_colors),
    }
}
