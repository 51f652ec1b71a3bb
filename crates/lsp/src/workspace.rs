//! The open documents, and what has been worked out about each since the last edit.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use shadewright::glsl::Client;
use shadewright::source::analysis::Analysis;
use shadewright::source::{IncludeRequest, Included, Severity, Sources, normal_path, words};
use shadewright::spirv::TargetEnv;
use shadewright::{Code, CompileOptions, Error, Input, Language, Output, Request};
use shadewright_format::Syntax;

use crate::{Position, Project, Range, Settings};

/// The documents that are open in an editor, over the project that they belong to.
///
/// A question about a path that is not open has an empty answer.
pub struct Workspace<P> {
    pub(crate) project: P,
    pub(crate) documents: BTreeMap<String, Document>,
}

pub(crate) struct Document {
    pub text: Arc<str>,
    pub language: Option<Language>,
    /// For an include, the shader that it is checked as a part of. It outlasts edits, since finding it takes a search.
    includer: OnceCell<Option<String>>,
    shader: OnceCell<Shader>,
}

/// One compilation that a document is part of.
pub(crate) struct Shader {
    pub settings: Settings,
    pub request: Request,
    pub output: Output,
    analysis: OnceCell<Option<Analysis>>,
}

impl Shader {
    /// Whether the file was read, or was looked for in vain.
    fn depends_on(&self, path: &str) -> bool {
        self.has_read(path) || self.output.diagnostics.iter().any(|it| matches!(it.code, "include" | "import"))
    }

    pub fn has_read(&self, path: &str) -> bool {
        self.output.sources.files().any(|(_, file)| file.name == path)
    }

    pub fn syntax(&self) -> Syntax {
        if matches!(self.request.inputs[0].code, Code::Glsl(_)) { Syntax::Glsl } else { Syntax::Wgsl }
    }
}

impl<P: Project> Workspace<P> {
    /// No document is open yet.
    pub fn new(project: P) -> Self {
        Self { project, documents: BTreeMap::new() }
    }

    /// The project, to change it or to say that its files have changed. Everything is worked out afresh afterwards.
    pub fn project_mut(&mut self) -> &mut P {
        self.documents.values_mut().for_each(|it| (it.includer, it.shader) = Default::default());
        &mut self.project
    }

    /// The open documents' paths.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.documents.keys().map(String::as_str)
    }

    /// An open document's text.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.documents.get(path).map(|document| &*document.text)
    }

    /// Opens a document, or replaces its text. Returns the documents whose problems may have changed, itself first.
    pub fn set_text(&mut self, path: &str, text: &str) -> Vec<String> {
        let (language, includer, shader) = Default::default();
        let document =
            self.documents.entry(path.to_owned()).or_insert(Document { text: "".into(), language, includer, shader });
        (document.text, document.shader) = (text.into(), OnceCell::new());
        let mut changed = self.forget_dependents(path);
        changed.sort_by_key(|other| other != path);
        changed
    }

    /// Replaces a part of an open document, as [`Self::set_text`] replaces all of it.
    pub fn edit(&mut self, path: &str, range: Range, text: &str) -> Vec<String> {
        let mut sources = Sources::default();
        let Some(file) = self.documents.get(path).and_then(|it| sources.add(path, it.text.clone()).ok()) else {
            return Vec::new();
        };
        let (old, start) = (&sources[file].text, range.start.offset(&sources[file]));
        self.set_text(path, &[&old[..start], text, &old[range.end.offset(&sources[file]).max(start)..]].concat())
    }

    /// Says what language an open document is in, for a name that does not tell.
    pub fn set_language(&mut self, path: &str, language: Language) {
        if let Some(document) = self.documents.get_mut(path) {
            (document.language, document.shader) = (Some(language), OnceCell::new());
        }
    }

    /// Closes a document. Returns the others whose problems may have changed.
    pub fn close(&mut self, path: &str) -> Vec<String> {
        self.documents.remove(path);
        self.forget_dependents(path)
    }

    fn forget_dependents(&mut self, path: &str) -> Vec<String> {
        let is_stale = |document: &Document| document.shader.get().is_none_or(|shader| shader.depends_on(path));
        let stale = self.documents.iter_mut().filter(|(_, document)| is_stale(document));
        let forget = |(path, document): (&String, &mut Document)| {
            document.shader.take();
            path.clone()
        };
        stale.map(forget).collect()
    }

    /// The whole text of an open document as `shadewright format` would leave it, and the range of the present text.
    /// The error says why it cannot be formatted.
    pub fn formatted(&self, path: &str) -> Result<(Range, String), String> {
        let (text, mut sources) = (self.text(path).ok_or("the document is not open")?, Sources::default());
        let syntax = if self.language(path, &self.project.settings(path)) == Language::Glsl {
            Syntax::Glsl
        } else {
            Syntax::Wgsl
        };
        let file = sources.add(path, text).map_err(|error| error.message.clone())?;
        let formatted =
            shadewright_format::format(text, syntax, &self.project.style(path)).map_err(|it| it.short(&sources))?;
        Ok((Range { start: Position::default(), end: Position::of(&sources[file], text.len()) }, formatted))
    }

    pub(crate) fn read(&self, path: &str) -> Option<Arc<str>> {
        self.documents.get(path).map(|document| document.text.clone()).or_else(|| self.project.read(path))
    }

    fn includer<'a>(&'a self, folders: &'a [String]) -> impl FnMut(IncludeRequest) -> Result<Included, String> + 'a {
        move |request| {
            let beside = &request.includer[..request.includer.rfind('/').map_or(0, |at| at + 1)];
            let is_absolute = request.name.starts_with('/') || request.name.get(1..2) == Some(":");
            let first = if is_absolute { request.name.to_owned() } else { format!("{beside}{}", request.name) };
            let in_folders = folders.iter().map(|folder| format!("{folder}/{}", request.name));
            let mut paths = Some(first).filter(|_| is_absolute || !request.is_system).into_iter().chain(in_folders);
            let found = paths.find_map(|path| {
                Some(normal_path(&path)).and_then(|name| Some(Included { text: self.read(&name)?, name }))
            });
            found.ok_or_else(|| "it is not beside this file, nor in any include folder".to_owned())
        }
    }

    pub(crate) fn language(&self, path: &str, settings: &Settings) -> Language {
        let of_document = self.documents.get(path).and_then(|document| document.language);
        settings.language.or(of_document).unwrap_or_else(|| Language::from_file_name(path))
    }

    /// The compilation that an open document is part of.
    pub(crate) fn shader(&self, path: &str) -> Option<&Shader> {
        let document = self.documents.get(path)?;
        Some(document.shader.get_or_init(|| {
            let includer = document.includer.get_or_init(|| self.find_includer(path)).as_deref();
            let whole = includer.and_then(|root| Some(self.check(root, self.read(root)?)));
            whole.filter(|shader| shader.has_read(path)).unwrap_or_else(|| self.check(path, document.text.clone()))
        }))
    }

    pub(crate) fn analysis<'a>(&self, shader: &'a Shader) -> Option<&'a Analysis> {
        shader
            .analysis
            .get_or_init(|| shader.request.analyse(&mut self.includer(&shader.settings.include_folders)))
            .as_ref()
    }

    /// Checks a file as a shader of its own.
    pub(crate) fn check(&self, path: &str, text: Arc<str>) -> Shader {
        let settings = self.project.settings(path);
        let language = self.language(path, &settings);
        let mut options = CompileOptions { check_only: true, lint: true, ..settings.options.clone() };
        if !settings.is_from_build {
            options.target_env = options.target_env.or(Some(TargetEnv::VULKAN_1_3));
        }
        let request =
            Request::linking([Input::with_code(path, Code::source(language, text.clone()))]).with_options(options);
        let (request, output) = {
            let includer = &mut self.includer(&settings.include_folders);
            if settings.is_from_build || language != Language::Glsl {
                let output = request.compile_with_includes(includer).unwrap_or_else(Error::into_output);
                (request, output)
            } else {
                let for_vulkan = request.check_alone(includer);
                let may_be_opengl = settings.options.target_env.is_none() && looks_like_opengl(&text, &for_vulkan.1);
                let for_opengl = may_be_opengl.then(|| for_opengl(request).check_alone(includer));
                let errors = |(_, output): &(Request, Output)| output.count(Severity::Error);
                for_opengl.filter(|other| errors(other) < errors(&for_vulkan)).unwrap_or(for_vulkan)
            }
        };
        Shader { settings, request, output, analysis: OnceCell::new() }
    }
}

/// Whether a shader that fails for Vulkan has a version from before it, or has what only OpenGL allows.
fn looks_like_opengl(text: &str, for_vulkan: &Output) -> bool {
    let version = text.split_once("#version").and_then(|(_, rest)| words(rest).next()?.1.parse::<u32>().ok());
    let is_old = version.is_none_or(|version| version < 420 && !matches!(version, 310 | 320));
    let is_refused = for_vulkan.diagnostics.iter().any(|it| it.is_error() && it.message.contains("Vulkan"));
    !for_vulkan.succeeded() && (is_old || is_refused)
}

/// The same request for an OpenGL driver, which takes the text itself and so needs no locations.
fn for_opengl(mut request: Request) -> Request {
    request.options.glsl.client = Client::None;
    request
}
