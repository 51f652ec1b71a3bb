//! A project on disk: files, the nearest `shaders.toml`, and the editor's settings.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::SystemTime;

use shadewright::glsl::Stage;
use shadewright::source::{decode, limits, normal_path};
use shadewright_build::{Files, Guard, Manifest, has_suffix};
use shadewright_format::Style;

use crate::{Project, Settings};

const MANIFEST: &str = "shaders.toml";

/// The folders of tools, whose shaders are copies or strangers'.
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];

/// The settings of the first permutation of each shader that a manifest lists; or why it cannot be read.
type Listed = Result<BTreeMap<String, Settings>, String>;

/// What a manifest listed, and when it had last been changed.
type Dated = (Option<SystemTime>, Rc<Listed>);

#[derive(Default)]
pub struct Disk {
    /// The folders that the editor has open.
    pub folders: Vec<String>,
    pub defaults: Settings,
    /// Each manifest is read again when its time changes.
    pub manifests: RefCell<BTreeMap<PathBuf, Dated>>,
}

fn name_of(path: &Path) -> String {
    normal_path(&path.to_string_lossy())
}

fn listed(path: &Path) -> Listed {
    let (manifest, mut listed) = (Manifest::load(path).map_err(|error| error.to_string())?, BTreeMap::new());
    let whole = |name: &mut String| *name = name_of(&path.with_file_name("").join(&name));
    for mut shader in manifest.shaders() {
        let wesl = &mut shader.options.wesl;
        let folders =
            wesl.packages.iter_mut().map(|(_, folder)| folder).chain(&mut wesl.root).chain(&mut shader.include);
        folders.chain([&mut shader.source]).for_each(whole);
        let settings = Settings {
            options: shader.options,
            include_folders: shader.include,
            is_from_build: true,
            ..Settings::default()
        };
        listed.entry(shader.source).or_insert(settings);
    }
    Ok(listed)
}

impl Disk {
    fn manifest_over(&self, path: &str) -> Option<Rc<Listed>> {
        let mut places = Path::new(path).ancestors().skip(1).filter(|it| it.is_absolute()).map(|it| it.join(MANIFEST));
        let (metadata, path) =
            places.find_map(|path| Some((fs::metadata(&path).ok().filter(|it| it.is_file())?, path)))?;
        let (time, mut manifests) = (metadata.modified().ok(), self.manifests.borrow_mut());
        if manifests.get(&path).is_none_or(|(read_at, _)| *read_at != time) {
            manifests.insert(path.clone(), (time, Rc::new(listed(&path))));
        }
        Some(manifests[&path].1.clone())
    }
}

impl Project for Disk {
    /// Only a plain file is read, since a pipe or a device might never end.
    fn read(&self, path: &str) -> Option<Arc<str>> {
        fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= limits::SOURCE_BYTES.most as u64)?;
        Some(decode(&fs::read(path).ok()?).into())
    }

    fn settings(&self, path: &str) -> Settings {
        let mut settings = self.defaults.clone();
        settings.options.stage = settings.options.stage.filter(|_| Stage::from_file_name(path).is_none());
        match self.manifest_over(path).as_deref() {
            Some(Ok(listed)) if let Some(own) = listed.get(path) => {
                let allowed = std::mem::replace(&mut settings, own.clone()).options.allowed_lints;
                settings.options.allowed_lints.extend(allowed);
            }
            // A module that is only imported is read with the packages and features of a shader of its project.
            Some(Ok(listed))
                if let Some((_, other)) =
                    listed.iter().find(|(it, _)| has_suffix(it, "wesl")).filter(|_| has_suffix(path, "wesl")) =>
            {
                (settings.options.wesl, settings.include_folders) =
                    (other.options.wesl.clone(), other.include_folders.clone());
            }
            Some(Err(fault)) => settings.fault = Some(fault.clone()),
            _ => {}
        }
        if has_suffix(path, "wesl") {
            let found = Files::new(Path::new(""), &Guard::new()).locate_wesl(path, &mut settings.options.wesl);
            settings.fault = settings.fault.or(found.err());
        }
        settings
    }

    fn files_near(&self, path: &str) -> Vec<String> {
        let manifest = self.manifest_over(path);
        let mut found: Vec<_> = manifest.iter().flat_map(|it| it.iter()).flat_map(|it| it.keys().cloned()).collect();
        let is_within = |folder: &&String| Path::new(path).starts_with(folder);
        // Outside the editor's folders, only the file's own is looked at.
        let root = self.folders.iter().find(is_within).map(Path::new);
        let mut pending = Vec::from_iter(root.or(Path::new(path).parent()).map(Path::to_owned));
        let mut fuel = limits::editor::SEARCHED_ENTRIES.most;
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(fuel) {
                let name = entry.file_name().to_string_lossy().into_owned();
                fuel -= 1;
                if !entry.file_type().is_ok_and(|it| it.is_dir()) {
                    let is_shader = Stage::from_file_name(&name).is_some()
                        || ["glsl", "wgsl", "wesl"].iter().any(|it| has_suffix(&name, it));
                    found.extend(is_shader.then(|| name_of(&entry.path())));
                } else if root.is_some() && !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&&*name) {
                    pending.push(entry.path());
                }
            }
        }
        found.sort();
        found
    }

    fn style(&self, path: &str) -> Style {
        Style::for_file(Path::new(path)).unwrap_or_default()
    }
}
