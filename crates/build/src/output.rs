//! Which files a build writes, and the writing.

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use serde::Deserialize;

use crate::manifest::folder_of;
use crate::{Build, Error, Replacement, text};

/// The `[output]` table. The other paths are relative to `dir`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Outputs {
    pub dir: PathBuf,
    /// Whether to write `NAME.spv` for each shader. By default, only if there is no header or Rust module.
    pub spv: Option<bool>,
    pub header: Option<PathBuf>,
    pub rust: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
}

/// How many files a build changed, and how many it left as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub changed: usize,
    pub unchanged: usize,
}

type File<'a> = (PathBuf, Cow<'a, [u8]>);

/// Replaces the file, unless it has these contents already. Returns whether it did.
fn update(path: &Path, contents: &[u8]) -> io::Result<bool> {
    match fs::metadata(path) {
        Ok(earlier) if earlier.len() == contents.len() as u64 && fs::read(path)? == contents => return Ok(false),
        Ok(_) => {}
        Err(_) => fs::create_dir_all(folder_of(path))?,
    }
    let Some(replacement) = Replacement::of(path)? else { return fs::write(path, contents).map(|()| true) };
    replacement.file().write_all(contents)?;
    replacement.finish_lazily().map(|()| true)
}

impl Build {
    /// Writes the outputs of a build that succeeded; of one that did not, nothing.
    pub fn write(&self, outputs: &Outputs) -> Result<Written, Error> {
        if !self.succeeded() {
            return Ok(Written { changed: 0, unchanged: 0 });
        }
        let files = self.files(outputs);
        self.check_names(outputs, &files)?;
        let write = |(path, contents): &File| update(path, contents).map_err(|error| Error::Write(path.clone(), error));
        let changed = files.par_iter().map(write).collect::<Result<Vec<_>, _>>()?.into_iter().filter(|&it| it).count();
        Ok(Written { changed, unchanged: files.len() - changed })
    }

    fn files(&self, outputs: &Outputs) -> Vec<File<'_>> {
        let file = |name: &PathBuf, text: String| (outputs.dir.join(name), text.into_bytes().into());
        let mut files: Vec<File> = Vec::new();
        files.extend(outputs.header.iter().map(|name| file(name, text::header(&self.modules))));
        files.extend(outputs.rust.iter().map(|name| file(name, text::rust_module(&self.modules))));
        let embedded = files.len();
        for (name, words) in self.modules.iter().filter(|_| outputs.spv.unwrap_or(embedded == 0)) {
            files.push((outputs.dir.join(format!("{name}.spv")), bytemuck::cast_slice(words).into()));
        }
        if let Some(name) = &outputs.depfile {
            let targets = if embedded == 0 { &files[..] } else { &files[..embedded] };
            let targets: Vec<_> = targets.iter().map(|it| it.0.clone()).collect();
            files.push(file(name, text::depfile(&targets, &self.inputs)));
        }
        files
    }

    /// Refuses to write a file that the manifest names over an input, or over another output.
    fn check_names(&self, outputs: &Outputs, files: &[File]) -> Result<(), Error> {
        for name in [&outputs.header, &outputs.rust, &outputs.depfile].into_iter().flatten() {
            let path = outputs.dir.join(name);
            let is_input = |real: PathBuf| self.inputs.iter().any(|it| fs::canonicalize(it).is_ok_and(|it| it == real));
            if fs::canonicalize(&path).is_ok_and(is_input) {
                return Err(Error::Write(path, io::Error::other("it is an input of the build")));
            } else if files.iter().filter(|it| it.0 == path).count() > 1 {
                return Err(Error::Write(path, io::Error::other("two outputs have this name")));
            }
        }
        Ok(())
    }
}
