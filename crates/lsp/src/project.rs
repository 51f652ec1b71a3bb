//! What a workspace asks of the world around its open documents.

use std::sync::Arc;

use shadewright::{CompileOptions, Language};
use shadewright_format::Style;

/// The files that are not open, and how each shader is built. Paths have `/` between their parts, and no `.` or `..`.
pub trait Project {
    /// The text of a file, if there is one at this path.
    fn read(&self, _path: &str) -> Option<Arc<str>> {
        None
    }

    /// How a shader is compiled.
    fn settings(&self, _path: &str) -> Settings {
        Settings::default()
    }

    /// The shaders and includes that may have to do with a file. References are looked for in these.
    fn files_near(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// How a file is formatted.
    fn style(&self, _path: &str) -> Style {
        Style::default()
    }
}

/// The project that has nothing but the open documents, which may include and import one another.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoneFiles;

impl Project for LoneFiles {}

/// How one shader is compiled.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Its stage, macros, target and so on.
    pub options: CompileOptions,
    /// Where includes are looked for, after the folder of the file that has the directive.
    pub include_folders: Vec<String>,
    /// Its language, if its name is not to tell that.
    pub language: Option<Language>,
    /// Whether a build is known to use these settings. If not, what they leave open is chosen to suit the text.
    pub is_from_build: bool,
    /// Why these are not the settings that were meant, such as an error in a manifest. It is shown as a warning.
    pub fault: Option<String>,
}
