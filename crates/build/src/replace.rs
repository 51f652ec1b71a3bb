//! Writing a file so that no failure leaves half of it, or damages the one that was there.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

/// A file's new contents, in a hidden file beside it. If it is dropped unfinished, nothing has changed.
///
/// A link stays a link, and a file keeps its permissions.
pub struct Replacement {
    file: File,
    partial: Partial,
    path: PathBuf,
}

/// Removes the hidden file, once that is closed. `tempfile` would add a third to the system calls of a small job.
struct Partial(Option<PathBuf>);

impl Drop for Partial {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| _ = fs::remove_file(path));
    }
}

impl Replacement {
    /// `None` for a device or a pipe, which cannot be replaced and holds nothing that could be damaged.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let earlier = fs::symlink_metadata(path).ok();
        match &earlier {
            Some(link) if link.is_symlink() => {
                return match fs::metadata(path) {
                    Ok(target) if !target.is_file() => Ok(None),
                    Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
                    _ => Self::of(&path.with_file_name(fs::read_link(path)?)),
                };
            }
            Some(other) if !other.is_file() => return Ok(None),
            _ => {}
        }
        let (file, partial) = loop {
            let name = format!(".shadewright-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
            let partial = path.with_file_name(name);
            match File::create_new(&partial) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                file => break (file?, Partial(Some(partial))),
            }
        };
        let replacement = Self { file, partial, path: path.to_owned() };
        if let Some(permissions) = earlier.map(|it| it.permissions())
            && replacement.file.metadata()?.permissions() != permissions
        {
            replacement.file.set_permissions(permissions)?;
        }
        Ok(Some(replacement))
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// As [`Self::finish`], for contents that can be made again, and so need not survive a power cut.
    ///
    /// When a rename replaces a file, ext4 first sends it to the disk, which doubles the cost. An exchange is spared that.
    pub fn finish_lazily(self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if let Some(partial) = &self.partial.0 {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, partial, CWD, &self.path, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        self.finish()
    }

    pub fn finish(self) -> io::Result<()> {
        let Self { file, mut partial, path } = self;
        drop(file);
        partial.0.iter().try_for_each(|partial| fs::rename(partial, &path))?;
        partial.0 = None;
        Ok(())
    }
}
