//! Source files on disk, kept in memory for all the shaders that include them.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use shadewright::glsl::{IncludeRequest, Included, LexedFiles};

use crate::Guard;
use crate::guard::FileId;

/// Where a quoted `#include` is looked for before the include folders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// Beside the file that holds it.
    Beside,
    /// Also beside each file that led to that one, as glslang does.
    BesideAncestors,
}

#[derive(Clone)]
struct Loaded {
    text: Arc<str>,
    id: FileId,
}

/// Reads each source file once, for any number of shaders and threads.
///
/// Files are named relative to a root, so that no output depends on where the project is.
pub struct Files<'a> {
    root: &'a Path,
    guard: &'a Guard,
    tried: Mutex<BTreeMap<String, Result<Loaded, ErrorKind>>>,
    pub(crate) lexed: LexedFiles,
}

impl<'a> Files<'a> {
    /// Names start at `root`, and `guard` learns of each file that is read.
    pub fn new(root: &'a Path, guard: &'a Guard) -> Self {
        Files { root, guard, tried: Mutex::default(), lexed: LexedFiles::default() }
    }

    /// The text of a file.
    pub fn read(&self, name: &str) -> Result<Arc<str>, ErrorKind> {
        self.load(name).map(|loaded| loaded.text)
    }

    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    fn load(&self, name: &str) -> Result<Loaded, ErrorKind> {
        let tried = || self.tried.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = tried().get(name) {
            return known.clone();
        }
        // No thread waits for another's disk. If two load one file, both go on with the first's text.
        let loaded = match self.guard.read_identified(&self.root.join(name), |_| {}) {
            Ok((bytes, id)) => Ok(Loaded { text: shadewright::source::decode(&bytes).into(), id }),
            Err(error) => Err(error.kind()),
        };
        tried().entry(name.to_owned()).or_insert(loaded).clone()
    }

    /// The paths at which a file was read, and those that were tried in vain.
    pub(crate) fn into_paths(self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for (name, loaded) in self.tried.into_inner().unwrap_or_else(PoisonError::into_inner) {
            if loaded.is_ok() { &mut found } else { &mut missing }.push(self.root.join(name));
        }
        (found, missing)
    }

    /// Finds the includes of one shader: where `search` says, unless in angle brackets, then in `folders`.
    pub fn includer(
        &self,
        folders: &[String],
        search: Search,
    ) -> impl FnMut(IncludeRequest) -> Result<Included, String> {
        let (mut ancestors, mut included) = (Vec::<String>::new(), FxHashMap::<FileId, Included>::default());
        move |request| {
            let (depth, here) = if search == Search::Beside { (1, "") } else { (request.depth, ".") };
            ancestors.truncate(depth.saturating_sub(1));
            ancestors.push(request.includer.rfind(['/', '\\']).map_or(here, |at| &request.includer[..=at]).to_owned());
            // Shaders that were written on Windows name their includes with backslashes.
            let wanted = request.name.replace('\\', "/");
            // OpenGL's named strings start with a slash, so such a name is also looked for in the folders.
            let absolute = Path::new(&wanted).is_absolute().then(|| wanted.clone());
            let folders = ancestors.iter().rev().filter(|_| !request.is_system).chain(folders);
            for name in absolute.into_iter().chain(folders.map(|folder| join(folder, wanted.trim_start_matches('/')))) {
                match self.load(&name) {
                    // A file keeps the first name that this shader knew it by, for `#pragma once`.
                    Ok(Loaded { text, id }) => {
                        return Ok(included.entry(id).or_insert(Included { name, text }).clone());
                    }
                    Err(ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory) => {}
                    Err(kind) => return Err(format!("cannot read '{name}': {kind}")),
                }
            }
            match request.is_system {
                true => Err("it is in no include folder".to_owned()),
                false => Err("it is not beside this file, nor in any include folder".to_owned()),
            }
        }
    }
}

fn join(folder: &str, name: &str) -> String {
    match folder.chars().next_back() {
        None | Some('/' | '\\') => [folder, name].concat(),
        _ => [folder, name].join("/"),
    }
}
