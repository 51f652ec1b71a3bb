//! Which files a build writes, and which it can leave alone.

use std::borrow::Cow;
use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Deserialize;

use crate::manifest::folder_of;
use crate::{Build, Error, Output, Text, map_in_parallel, text, with_real_names};

/// The `[output]` table of a manifest. The other paths are relative to `dir`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Outputs {
    /// The folder for everything; it is made if need be.
    pub dir: PathBuf,
    /// Whether to write `NAME.spv` for each shader. By default, only if there is no header or Rust module.
    pub spv: Option<bool>,
    /// A C header with an array for each shader.
    pub header: Option<PathBuf>,
    /// A Rust module with a static for each shader.
    pub rust: Option<PathBuf>,
    /// Whether those two also declare each block as a structure, and constants for bindings and workgroup sizes.
    pub structures: bool,
    /// A Make rule from the inputs to the outputs.
    pub depfile: Option<PathBuf>,
    /// Gives an unchanged output today's date if an input is newer. Make would otherwise run the build for ever;
    /// Ninja and Cargo do better without it. This is not a key of the manifest.
    #[serde(skip)]
    pub renews_dates: bool,
}

/// What [`Build::write`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// How many files it wrote.
    pub changed: usize,
    /// How many had the right contents already.
    pub unchanged: usize,
}

struct File<'a> {
    path: PathBuf,
    contents: Cow<'a, [u8]>,
}

impl File<'_> {
    fn is_up_to_date(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|earlier| earlier.is_file() && earlier.len() == self.contents.len() as u64)
            && fs::read(&self.path).is_ok_and(|earlier| earlier == *self.contents)
    }
}

impl Build {
    /// Writes all the outputs of a build that succeeded; of one that did not, or if one cannot be written, none.
    pub fn write(&self, outputs: &Outputs) -> Result<Written, Error> {
        if !self.succeeded() {
            return Ok(Written::default());
        }
        let files = self.files(outputs);
        for name in [&outputs.header, &outputs.rust, &outputs.depfile].into_iter().flatten() {
            let path = outputs.dir.join(name);
            if files.iter().filter(|file| file.path == path).count() > 1 {
                return Err(Error::Write(path, io::Error::other("two outputs have this name")));
            }
        }
        let (mut changed, mut unchanged) = (Vec::new(), Vec::new());
        for (file, is_up_to_date) in files.iter().zip(map_in_parallel(&files, File::is_up_to_date)) {
            if is_up_to_date { &mut unchanged } else { &mut changed }.push(file);
        }
        let mut folders: Vec<_> = changed.iter().map(|file| folder_of(&file.path)).collect();
        folders.dedup();
        for folder in folders {
            fs::create_dir_all(folder).map_err(|error| Error::Write(folder.into(), error))?;
        }
        crate::write(
            changed.iter().map(|file| Output::new(&file.path, &*file.contents)).collect(),
            &self.guard,
            || (),
        )?;
        if outputs.renews_dates {
            self.renew_dates(&unchanged)?;
        }
        Ok(Written { changed: changed.len(), unchanged: unchanged.len() })
    }

    fn files(&self, outputs: &Outputs) -> Vec<File<'_>> {
        let file = |name: &PathBuf, bytes: Vec<u8>| File { path: outputs.dir.join(name), contents: bytes.into() };
        let mut files = Vec::new();
        files
            .extend(outputs.header.iter().map(|name| file(name, text::header(&self.modules, &self.interfaces).into())));
        files.extend(
            outputs.rust.iter().map(|name| file(name, text::rust_module(&self.modules, &self.interfaces).into())),
        );
        let is_embedded = !files.is_empty();
        for Text { file: name, translation } in &self.texts {
            let map = serde_json::to_string_pretty(translation).expect("its keys are strings") + "\n";
            files.push(File { path: outputs.dir.join(name), contents: translation.text.as_bytes().into() });
            files.push(file(&format!("{name}.json").into(), map.into()));
        }
        let before_modules = files.len();
        for (name, words) in self.modules.iter().filter(|_| outputs.spv.unwrap_or(!is_embedded)) {
            let path = outputs.dir.join(format!("{name}.spv"));
            files.push(File { path, contents: bytemuck::cast_slice(words).into() });
        }
        if let Some(name) = &outputs.depfile {
            let targets = if is_embedded { &files[..before_modules] } else { &files[..] };
            let targets: Vec<_> = targets.iter().map(|target| target.path.clone()).collect();
            files.push(file(
                name,
                with_real_names(&text::depfile(&targets, &[&self.inputs[..], &self.folders].concat())),
            ));
        }
        files
    }

    fn renew_dates(&self, files: &[&File]) -> Result<(), Error> {
        let date = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        let newest_input = self.inputs.iter().chain(&self.folders).filter_map(|input| date(input)).max();
        for File { path, .. } in files.iter().filter(|file| date(&file.path) < newest_input) {
            let renewed = OpenOptions::new().write(true).open(path).and_then(|it| it.set_modified(SystemTime::now()));
            renewed.map_err(|error| Error::Write(path.clone(), error))?;
        }
        Ok(())
    }
}
