//! What an output's path leads to: a file, or something that can only be sent bytes.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf, Prefix};

use crate::guard::FileId;

pub(super) enum Destination {
    File(Place),
    /// `id` is that of the file that a standard stream has been sent to.
    Stream {
        stream: Stream,
        id: Option<FileId>,
    },
}

pub(super) enum Stream {
    Output,
    Error,
    /// A pipe, a terminal, `/dev/null` or the like, which is opened by its path.
    Device,
}

/// Where a regular file is, or will be.
pub(super) struct Place {
    /// With links followed, so that a link stays a link.
    pub path: PathBuf,
    pub existing: Option<(FileId, Metadata)>,
    /// The path stands for an open descriptor, whose file may have another name or none.
    pub is_descriptor: bool,
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Destination> {
        if path.as_os_str() == "-" {
            return Ok(Destination::Stream { stream: Stream::Output, id: None });
        } else if is_windows_device(path) {
            return Ok(Destination::Stream { stream: Stream::Device, id: None });
        }
        let metadata = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            // A loop of links is among these, so the walk below ends.
            Err(error) => return Err(error),
        };
        let is_device = metadata.as_ref().is_some_and(|metadata| !metadata.is_file());
        let existing = metadata.filter(Metadata::is_file).map(|metadata| (FileId::new(path, &metadata), metadata));
        let mut path = path.to_owned();
        while !is_descriptor(&path)
            && let Ok(target) = fs::read_link(&path)
        {
            path = path.with_file_name(target);
        }
        let is_descriptor = is_descriptor(&path);
        let is_own =
            |number| is_descriptor && ["/dev/fd", "/proc/self/fd"].iter().any(|it| path == Path::new(it).join(number));
        // Opening a standard stream anew would lose its position, and what others have written to it.
        let stream = match is_device {
            _ if is_own("1") => Stream::Output,
            _ if is_own("2") => Stream::Error,
            true => Stream::Device,
            false => return Ok(Destination::File(Place { path, existing, is_descriptor })),
        };
        Ok(Destination::Stream { stream, id: existing.map(|(id, _)| id) })
    }

    /// The regular file that would be changed, if it exists.
    pub fn id(&self) -> Option<&FileId> {
        match self {
            Destination::File(place) => place.existing.as_ref().map(|(id, _)| id),
            Destination::Stream { id, .. } => id.as_ref(),
        }
    }
}

/// `/dev/fd/N`, or `/proc/PROCESS/fd/N`. These look like links, but what they say they lead to is only a description.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || path.starts_with("/proc") && path.parent().is_some_and(|folder| folder.ends_with("fd"))
}

/// `NUL`, `CON` or a named pipe, all of which Windows spells `\\.\NAME` in full.
fn is_windows_device(path: &Path) -> bool {
    let is_device =
        |part: Component| matches!(part, Component::Prefix(prefix) if matches!(prefix.kind(), Prefix::DeviceNS(_)));
    cfg!(windows) && std::path::absolute(path).is_ok_and(|full| full.components().any(is_device))
}
