//! Where a WESL shader stands among packages on disk, by its project's `wesl.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use shadewright::source::normal_path;
use shadewright::wgsl::wesl::Options;

use crate::Files;

const PROJECT_FILE: &str = "wesl.toml";

/// The keys of a `wesl.toml` that say where modules are. The others are for package managers.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Project {
    root: Option<String>,
    dependencies: BTreeMap<String, Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    path: Option<String>,
}

impl Files<'_> {
    /// Fills in the root and the packages that `options` lack from the nearest `wesl.toml` above a shader, and the
    /// shader's own place among them. The error is a sentence for the user.
    pub fn locate_wesl(&self, shader: &str, options: &mut Options) -> Result<(), String> {
        let real = |name: &str| self.path_of(if name.is_empty() { "." } else { name }).canonicalize().ok();
        let Some(file) = real(shader) else { return Ok(()) };
        let mut folders =
            (1..file.components().count()).map(|levels| normal_path(&format!("{shader}{}", "/..".repeat(levels))));
        if let Some(folder) = folders.find(|folder| self.path_of(&within(folder, PROJECT_FILE)).is_file()) {
            let (root, project) = self.project_at(&folder)?;
            options.root.get_or_insert(root);
            for (name, path) in project.dependencies.into_iter().filter_map(|(name, it)| Some((name, it.path?))) {
                // The last of a name counts, so the caller's own win.
                options.packages.insert(0, (name, self.project_at(&within(&folder, &path))?.0));
            }
        }
        // A folder and a file in it may be spelt in ways that do not show that.
        let shown = |path: PathBuf| path.to_string_lossy().into_owned();
        let packages = options.packages.iter().filter_map(|(name, folder)| Some((name.clone(), shown(real(folder)?))));
        let root = options.root.as_deref().and_then(real).map(shown);
        options.module =
            Some(Options { root, packages: packages.collect(), ..Options::default() }.module_of(&shown(file)));
        Ok(())
    }

    /// The folder of a project's modules, and its `wesl.toml`. Without that file, the folder itself has the modules.
    fn project_at(&self, folder: &str) -> Result<(String, Project), String> {
        let name = within(folder, PROJECT_FILE);
        let Ok(text) = self.read(&name) else { return Ok((folder.to_owned(), Project::default())) };
        let project: Project =
            toml::from_str(&text).map_err(|error| format!("{name}: {}", error.to_string().trim_end()))?;
        Ok((within(folder, project.root.as_deref().unwrap_or("shaders")), project))
    }
}

fn within(folder: &str, name: &str) -> String {
    normal_path(&Path::new(folder).join(name).to_string_lossy())
}
