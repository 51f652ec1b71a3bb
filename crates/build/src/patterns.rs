//! A `source` that stands for many files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use glob::Pattern;

use crate::name_of;
use crate::names::real_path;

/// Finds the files that patterns stand for.
pub struct Finder<'a> {
    /// The manifest's folder.
    pub root: &'a Path,
    /// Where the outputs go, which `**` does not enter.
    pub outputs: &'a Path,
    /// The folders that were listed. A new file in one may change the result.
    pub folders: BTreeSet<PathBuf>,
}

/// A shader's file.
pub struct Source {
    /// From the manifest's folder.
    pub path: String,
    /// The end of that path which the shader is named after: what the pattern matched, or else the file's name.
    pub matched: String,
}

fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

impl Finder<'_> {
    fn locate(&self, path: &str) -> PathBuf {
        let path = self.root.join(if path.is_empty() && self.root.as_os_str().is_empty() { "." } else { path });
        real_path(&path).into_owned()
    }

    /// The files of `source`, in the order of their paths. A file whose own name looks like a pattern is just that file.
    pub fn find(&mut self, source: &str) -> Result<Vec<Source>, String> {
        if !is_pattern(source) || self.locate(source).is_file() {
            let matched = source.rsplit('/').next().unwrap_or(source).into();
            return Ok(vec![Source { path: source.into(), matched }]);
        }
        let fixed: String = source.split_inclusive('/').take_while(|part| !is_pattern(part)).collect();
        let parts: Vec<&str> = source[fixed.len()..].split('/').collect();
        let (mut found, mut pending) = (BTreeSet::new(), vec![(fixed.clone(), &parts[..])]);
        while let Some((folder, [part, rest @ ..])) = pending.pop() {
            let pattern = Pattern::new(part).map_err(|error| format!("the pattern is not valid: {}", error.msg))?;
            if *part == "**" && !rest.is_empty() {
                pending.push((folder.clone(), rest));
            }
            for (name, is_link) in self.list(&folder).into_iter().filter(|(name, _)| pattern.matches(name)) {
                let (path, is_hidden) = (format!("{folder}{name}"), name.starts_with('.') && !part.starts_with('.'));
                let place = self.locate(&path);
                match (place.is_dir(), rest.is_empty()) {
                    _ if is_hidden => {}
                    // A link could lead round in a circle.
                    (true, _) if *part == "**" && (is_link || place == self.outputs) => {}
                    (true, _) if *part == "**" => pending.push((path + "/", &parts[parts.len() - rest.len() - 1..])),
                    (true, false) => pending.push((path + "/", rest)),
                    (false, true) => _ = found.insert(path),
                    _ => {}
                }
            }
        }
        if found.is_empty() {
            return Err("no file fits the pattern".into());
        }
        Ok(found.into_iter().map(|path| Source { matched: path[fixed.len()..].into(), path }).collect())
    }

    /// The names in a folder, each with whether it is a link.
    fn list(&mut self, folder: &str) -> Vec<(String, bool)> {
        let place = self.locate(folder.trim_end_matches('/'));
        let Ok(entries) = fs::read_dir(&place) else { return Vec::new() };
        self.folders.insert(place);
        let describe = |entry: fs::DirEntry| {
            (name_of(&entry.file_name()).into_owned(), entry.file_type().is_ok_and(|it| it.is_symlink()))
        };
        entries.flatten().map(describe).collect()
    }
}
