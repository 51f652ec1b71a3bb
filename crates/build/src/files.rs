//! Source files on disk, kept in memory for all the shaders that include them.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use shadewright::glsl::{IncludeRequest, Included};

/// Where a quoted `#include` is looked for before the include folders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// Beside the file that holds it.
    Beside,
    /// Also beside each file that led to that one, as glslang does.
    BesideAncestors,
}

/// Files are named relative to a root, so that no output depends on where the project is.
pub struct Files<'a> {
    root: &'a Path,
    read: Mutex<BTreeMap<String, Result<Arc<str>, ErrorKind>>>,
}

impl<'a> Files<'a> {
    pub fn new(root: &'a Path) -> Self {
        Files { root, read: Mutex::default() }
    }

    pub fn read(&self, name: &str) -> Result<Arc<str>, ErrorKind> {
        let load = || fs::read(self.root.join(name)).map(|bytes| shadewright::source::decode(&bytes).into());
        let read = || self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = read().get(name) {
            return known.clone();
        }
        // No thread waits for another's disk. If two load one file, both go on with the first's text.
        let loaded = load().map_err(|error| error.kind());
        read().entry(name.to_owned()).or_insert(loaded).clone()
    }

    /// Every path that was tried, and whether a file was there.
    pub fn into_paths(self) -> Vec<(PathBuf, bool)> {
        let read = self.read.into_inner().unwrap_or_else(PoisonError::into_inner);
        read.into_iter().map(|(name, contents)| (self.root.join(name), contents.is_ok())).collect()
    }

    /// Finds the includes of one shader: where `search` says, unless in angle brackets, then in `folders`.
    pub fn includer(
        &self,
        folders: &[String],
        search: Search,
    ) -> impl FnMut(IncludeRequest) -> Result<Included, String> {
        let (mut ancestors, mut included) = (Vec::<String>::new(), Vec::<Included>::new());
        move |request| {
            let (depth, here) = if search == Search::Beside { (1, "") } else { (request.depth, ".") };
            ancestors.truncate(depth.saturating_sub(1));
            ancestors.push(request.includer.rfind(['/', '\\']).map_or(here, |at| &request.includer[..=at]).to_owned());
            for folder in ancestors.iter().rev().filter(|_| !request.is_system).chain(folders) {
                // Shaders that were written on Windows name their includes with backslashes.
                let name = join(folder, &request.name.replace('\\', "/"));
                match self.read(&name) {
                    Ok(text) => {
                        // A file keeps the first name that this shader knew it by, for `#pragma once`.
                        let earlier = included.iter().position(|it| it.text == text && self.is_same(&it.name, &name));
                        included.extend(earlier.is_none().then_some(Included { name, text }));
                        return Ok(included[earlier.unwrap_or(included.len() - 1)].clone());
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

    fn is_same(&self, first: &str, second: &str) -> bool {
        let identity = |name| fs::canonicalize(self.root.join(name)).ok();
        first == second || identity(first).is_some_and(|first| Some(first) == identity(second))
    }
}

fn join(folder: &str, name: &str) -> String {
    match folder.chars().next_back() {
        _ if Path::new(name).is_absolute() => name.to_owned(),
        None | Some('/' | '\\') => [folder, name].concat(),
        _ => [folder, name].join("/"),
    }
}
