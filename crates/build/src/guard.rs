//! The record of which files were read, which keeps outputs off them.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::names::real_path;

/// Which file a path leads to. Links to a file, and every spelling that its file system accepts, give equal ids.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId {
    #[cfg(unix)]
    device_and_inode: (u64, u64),
    #[cfg(not(unix))]
    canonical_path: PathBuf,
}

impl FileId {
    /// The id of the file at `path`, whose metadata the caller has at hand.
    #[cfg(unix)]
    pub fn new(_path: &Path, metadata: &Metadata) -> FileId {
        use std::os::unix::fs::MetadataExt;
        FileId { device_and_inode: (metadata.dev(), metadata.ino()) }
    }

    #[cfg(not(unix))]
    pub fn new(path: &Path, _metadata: &Metadata) -> FileId {
        FileId { canonical_path: path.canonicalize().unwrap_or_else(|_| path.into()) }
    }

    pub fn of(path: &Path) -> Option<FileId> {
        let path = real_path(path);
        Some(FileId::new(&path, &path.metadata().ok()?))
    }
}

/// Reads files and remembers them, so that [`write`](crate::write()) can refuse to replace one.
#[derive(Debug, Default)]
pub struct Guard {
    /// The first path by which each file was read.
    read: Mutex<BTreeMap<FileId, PathBuf>>,
}

impl Guard {
    /// A guard that has read nothing.
    pub const fn new() -> Guard {
        Guard { read: Mutex::new(BTreeMap::new()) }
    }

    /// The contents of a file, which is protected from now on.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_announced(path, |_| {})
    }

    /// As [`Guard::read`], but tells `announce` the file's size before memory is set aside for it.
    pub fn read_announced(&self, path: &Path, announce: impl FnOnce(usize)) -> io::Result<Vec<u8>> {
        self.read_identified(path, announce).map(|(bytes, _)| bytes)
    }

    pub(crate) fn read_identified(&self, path: &Path, announce: impl FnOnce(usize)) -> io::Result<(Vec<u8>, FileId)> {
        let path = real_path(path);
        let file = File::open(&path)?;
        let metadata = file.metadata()?;
        let (id, size) = (FileId::new(&path, &metadata), usize::try_from(metadata.len()).unwrap_or(usize::MAX));
        announce(size);
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size)?;
        // Through `take`, the standard library does not ask the system for the size a second time.
        file.take(u64::MAX).read_to_end(&mut bytes)?;
        self.files().entry(id.clone()).or_insert_with(|| path.into());
        Ok((bytes, id))
    }

    /// Protects a file that is read in some other way, if there is one at `path`.
    pub fn protect(&self, path: &Path) {
        if let Some(id) = FileId::of(path) {
            self.files().entry(id).or_insert_with(|| path.into());
        }
    }

    /// The path by which a file was read, if it was.
    pub(crate) fn source(&self, id: &FileId) -> Option<PathBuf> {
        self.files().get(id).cloned()
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<FileId, PathBuf>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
