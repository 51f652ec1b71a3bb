//! The workspace, and the server in front of it. In a test's text, `‸` marks the cursor.

mod answers;
mod navigation;
mod problems;
mod protocol;

use shadewright_lsp::{Edit, Location, LoneFiles, Position, Workspace};

const CURSOR: &str = "‸";

/// Open documents, and the place of the cursor in one of them.
struct Scene {
    workspace: Workspace<LoneFiles>,
    path: String,
    at: Position,
}

fn scene(files: &[(&str, &str)]) -> Scene {
    let mut scene = Scene { workspace: Workspace::new(LoneFiles), path: files[0].0.into(), at: Position::default() };
    for &(path, text) in files {
        if let Some((before, _)) = text.split_once(CURSOR) {
            (scene.path, scene.at) = (path.into(), end_of(before));
        }
        scene.workspace.set_text(path, &text.replace(CURSOR, ""));
    }
    scene
}

fn end_of(text: &str) -> Position {
    let character = text.rsplit('\n').next().unwrap().encode_utf16().count() as u32;
    Position { line: text.matches('\n').count() as u32, character }
}

/// A fragment shader with these globals, and these statements in `main`.
fn fragment(globals: &str, statements: &str) -> String {
    format!("#version 450\n{globals}\nvoid main() {{\n{statements}\n}}\n")
}

fn shown(location: &Location) -> String {
    format!("{}:{}:{}", location.path, location.range.start.line + 1, location.range.start.character + 1)
}

impl Scene {
    fn apply(&mut self, edits: &[Edit]) {
        edits.iter().rev().for_each(|it| drop(self.workspace.edit(&it.location.path, it.location.range, &it.text)));
    }

    fn text(&self, path: &str) -> &str {
        self.workspace.text(path).unwrap()
    }
}
