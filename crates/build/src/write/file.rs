//! Changing one regular file so that no failure leaves half of it, and changing it back.

use std::borrow::Cow;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use super::Contents;
use super::destination::{Destination, Place};

/// A file's complete new contents. If this is dropped, nothing has changed.
pub(super) struct Ready<'a> {
    place: Place,
    contents: Kept<'a>,
}

enum Kept<'a> {
    /// To be renamed.
    Beside(Hidden),
    /// To be written in place.
    InMemory(Cow<'a, [u8]>),
}

impl<'a> Ready<'a> {
    /// With `is_only_copy`, the contents reach the disk before the old ones are given up.
    pub fn new(place: Place, contents: Contents<'a>, is_only_copy: bool) -> io::Result<Self> {
        let existing = place.existing.as_ref().map(|(_, metadata)| metadata);
        // An empty file has nothing to lose, and whoever made it may be holding it open to read the output.
        let is_held = place.is_descriptor || existing.is_some_and(|metadata| metadata.len() == 0);
        let hidden = match is_held && OpenOptions::new().write(true).open(&place.path).is_ok() {
            true => None,
            false => match Hidden::beside(&place.path) {
                // The folder takes no new file, but the file may still be writable.
                Err(_) if existing.is_some() => None,
                made => Some(made?),
            },
        };
        let Some((mut file, hidden)) = hidden else {
            return Ok(Ready { place, contents: Kept::InMemory(contents.into_bytes()?) });
        };
        if let Some(permissions) = existing.map(fs::Metadata::permissions)
            && file.metadata()?.permissions() != permissions
        {
            file.set_permissions(permissions)?;
        }
        contents.write_to(&mut file)?;
        if is_only_copy {
            file.sync_all()?;
        }
        Ok(Ready { place, contents: Kept::Beside(hidden) })
    }

    /// What is there now.
    pub fn earlier(&self) -> Earlier {
        let path = self.place.path.clone();
        let state = match &self.place.existing {
            None => State::Absent,
            Some((_, metadata)) => match (fs::read(&path), metadata.modified()) {
                (Ok(bytes), Ok(modified)) => State::Present { bytes, modified },
                _ => State::Unreadable,
            },
        };
        Earlier { path, state }
    }

    pub fn commit(self) -> io::Result<()> {
        match self.contents {
            Kept::InMemory(bytes) => overwrite(&self.place.path, &bytes),
            Kept::Beside(mut hidden) => match fs::rename(&hidden.path, &self.place.path) {
                // A bind mount, another user's file in `/tmp`, or on Windows a file that is open.
                Err(_) if self.place.existing.is_some() => {
                    let bytes = fs::read(&hidden.path)?;
                    drop(hidden);
                    overwrite(&self.place.path, &bytes)
                }
                renamed => renamed.map(|()| hidden.is_gone = true),
            },
        }
    }
}

/// Writes a file in place. The bytes past its present end go first: that reserves the space, and if the disk is full,
/// cutting them off again leaves the file as it was.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    let before = file.metadata()?;
    let (start, growth) = bytes.split_at(usize::try_from(before.len()).unwrap_or(usize::MAX).min(bytes.len()));
    if let Err(error) = file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(growth)) {
        // With a fresh date, Make would take the file for up to date.
        _ = file.set_len(before.len()).and_then(|()| file.set_modified(before.modified()?));
        return Err(error);
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)
}

/// A new file beside an output, which is removed unless it has been renamed.
///
/// `tempfile` would add a third to the system calls of a small job.
struct Hidden {
    path: PathBuf,
    is_gone: bool,
}

impl Hidden {
    fn beside(output: &Path) -> io::Result<(File, Hidden)> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        loop {
            let name = format!(".shadewright-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
            let path = output.with_file_name(name);
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                file => return Ok((file?, Hidden { path, is_gone: false })),
            }
        }
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        if !self.is_gone {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// A file as it was before it was changed, for when a later output of the same command fails.
pub(super) struct Earlier {
    path: PathBuf,
    state: State,
}

enum State {
    Absent,
    Present { bytes: Vec<u8>, modified: SystemTime },
    Unreadable,
}

impl Earlier {
    pub fn restore(self) -> io::Result<()> {
        match (self.state, Destination::of(&self.path)?) {
            (State::Absent, _) => fs::remove_file(&self.path),
            (State::Present { bytes, modified }, Destination::File(place)) => {
                // In place if it can be, since that is how a file that is held open was changed.
                overwrite(&self.path, &bytes)
                    .or_else(|_| Ready::new(place, Contents::Whole(bytes.into()), false)?.commit())?;
                OpenOptions::new().write(true).open(&self.path)?.set_modified(modified)
            }
            _ => Ok(()),
        }
    }
}
