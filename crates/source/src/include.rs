//! How a front end asks its caller for another file, since it opens none itself.

use std::sync::Arc;

/// An `#include` directive, or the file of a module that WESL imports.
#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    /// What is between the quotes or the angle brackets. For WESL it is a path, which starts with its package's folder.
    pub name: &'a str,
    /// The name of the file that holds the directive. For WESL it is empty, since the path is whole already.
    pub includer: &'a str,
    /// Whether the name was in angle brackets. For WESL, whether the package is to be found in the include folders.
    pub is_system: bool,
    /// 1 for a directive in an input.
    pub depth: usize,
}

/// The file that an [`Includer`] has found.
#[derive(Clone, Debug)]
pub struct Included {
    /// Tells files apart for `#pragma once`, and is the `includer` of the file's own directives.
    pub name: String,
    /// Its contents.
    pub text: Arc<str>,
}

/// Finds included files. An error is a sentence for the user.
pub type Includer<'a> = dyn FnMut(IncludeRequest) -> Result<Included, String> + 'a;

/// A path with `/` between its parts, and without the `.` and `..` that it can do without. No file is looked at.
///
/// ```
/// assert_eq!(shadewright_source::normal_path("./a/b\\../c.glsl"), "a/c.glsl");
/// ```
pub fn normal_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    // A network path starts with two separators.
    let root = path.len() - path.trim_start_matches(['/', '\\']).len();
    "/".repeat(root.min(2)) + &parts.join("/")
}
