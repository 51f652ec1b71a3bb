//! WESL: WGSL with `import` and `@if` (`webgpu-tools/wesl-spec`).
//!
//! It is linked to plain WGSL text, which the rest of this crate then compiles, so plain WGSL pays nothing for it.
//! The linker works on tokens: `conditions` drops what `@if` leaves out, `module` parts a file into imports and
//! declarations, `references` finds the names in those that are reached, and `linked` writes them out and leads each
//! position back to its file. A file is read only when a name that is used leads to it.
//!
//! ```
//! use shadewright_source::{Included, Sources};
//! use shadewright_wgsl::wesl::{Options, link};
//!
//! let mut sources = Sources::default();
//! let file = sources.add("main.wesl", "import package::maths::TAU; const HALF = TAU / 2;").unwrap();
//! let maths = Included { name: "maths.wesl".into(), text: "const TAU = 6.28; const E = 2.72;".into() };
//! let linked = link(&mut sources, file, &Options::default(), &mut |_| Ok(maths.clone()), &mut Vec::new()).unwrap();
//! assert_eq!(linked.text(), "\nconst HALF = TAU / 2;\nconst TAU = 6.28;\n");
//! ```

mod conditions;
mod editor;
mod linked;
mod linker;
mod module;
mod references;
mod wgpu;

pub use editor::analyse;
pub use linked::Linked;
use shadewright_source::{Diagnostic, FileId, Includer, Sources, normal_path};

/// Where modules are, and what the features are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Options {
    /// Read the shader as WESL even if its name does not end in `.wesl`.
    pub is_forced: bool,
    /// The folder that `package::` stands for. By default it is that of the package that holds the shader, or else
    /// the shader's own.
    pub root: Option<String>,
    /// The shader's own module, as a package and the path within it. By default it is [`Self::module_of`] its name.
    pub module: Option<Vec<String>>,
    /// The name and the folder of each other package. One that is not here is looked for in the include folders.
    pub packages: Vec<(String, String)>,
    /// Names and their values. A name is a feature, which is on unless its value is `false`. As in Bevy, it is also
    /// the constant `constants::NAME`. A feature that is not here is off.
    pub defines: Vec<(String, String)>,
}

impl Options {
    /// The module that a file is, by the innermost package whose folder its name starts with.
    pub fn module_of(&self, file: &str) -> Vec<String> {
        let file = normal_path(file);
        let within = |folder: &str| match &*normal_path(folder) {
            "" => Some(&*file).filter(|file| !file.starts_with("../") && !file.starts_with('/')),
            folder => file.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/'),
        };
        let named = self.packages.iter().filter_map(|(name, folder)| Some((name.as_str(), within(folder)?)));
        let own = self.root.as_deref().and_then(within).map(|rest| ("package", rest));
        let innermost = named.chain(own).min_by_key(|(_, rest)| rest.len());
        let (package, rest) = innermost.unwrap_or(("package", file.rsplit('/').next().unwrap_or_default()));
        let stem = rest.rsplit_once('.').map_or(rest, |(stem, _)| stem);
        std::iter::once(package).chain(stem.split('/').filter(|_| stem != "package")).map(str::to_owned).collect()
    }
}

/// Joins a shader and what it uses of other modules into one WGSL module. `sources` gets each file that is read.
///
/// There is no result if an error is added to `diagnostics`. Only WESL's own rules have been checked.
pub fn link(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    includer: &mut Includer,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Linked> {
    let mut linker = linker::Linker::new(sources, file, options, includer);
    linker.reach();
    let linked = linker.write();
    let is_sound = linker.diagnostics.is_empty();
    linker.diagnostics.sort_by_key(Diagnostic::span);
    for mut diagnostic in linker.diagnostics {
        linked.show_imports(&mut diagnostic, sources);
        diagnostics.push(diagnostic);
    }
    is_sound.then_some(linked)
}
