//! The shaders that a file is a part of.

use rustc_hash::FxHashSet;
use shadewright::glsl::Stage;
use shadewright::source::Severity;
use shadewright::{Input, Language};

use crate::{Project, Workspace};

/// How many of the shaders that include a file are tried, to find one that compiles.
const MOST_TRIED: usize = 8;

/// What another file must spell to get at this one: its name, or for WESL its module's.
fn handle(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    if Language::from_file_name(path) == Language::Glsl { name } else { name.rsplit_once('.').map_or(name, |it| it.0) }
}

impl<P: Project> Workspace<P> {
    /// The other shaders whose text suggests that they include or import a file, however indirectly. Open ones are first.
    pub(crate) fn possible_includers(&self, path: &str) -> Vec<String> {
        let (language, mut seen) = (Language::from_file_name(path), FxHashSet::from_iter([path.to_owned()]));
        let all = self.paths().map(str::to_owned).chain(self.project.files_near(path));
        let all = all.filter(|other| Language::from_file_name(other) == language && seen.insert(other.clone()));
        let mut unvisited: Vec<_> = all.filter_map(|other| Some((self.read(&other)?, other))).collect();
        let (mut pending, mut found) = (vec![path.to_owned()], Vec::new());
        while let Some(wanted) = pending.pop() {
            // A package's own module is reached by the package's name, which may be anything.
            let wanted = Some(handle(&wanted)).filter(|&it| it != "package").unwrap_or("::");
            for (text, other) in unvisited.extract_if(.., |(text, _)| text.contains(wanted)) {
                if !Input::new(&*other, text).is_include() {
                    found.push(other.clone());
                }
                pending.push(other);
            }
        }
        found.sort_by_key(|other| !self.documents.contains_key(other));
        found
    }

    /// For GLSL that has no stage of its own, the shader that includes it with the fewest errors.
    pub(crate) fn find_includer(&self, path: &str) -> Option<String> {
        let settings = self.project.settings(path);
        if self.language(path, &settings) != Language::Glsl
            || settings.is_from_build
            || Stage::from_file_name(path).is_some()
        {
            return None;
        }
        let tried = self.possible_includers(path).into_iter().filter_map(|root| {
            let shader = self.check(&root, self.read(&root)?);
            shader.has_read(path).then(|| (shader.output.count(Severity::Error), root))
        });
        tried.take(MOST_TRIED).min_by_key(|&(errors, _)| errors).map(|(_, root)| root)
    }
}
