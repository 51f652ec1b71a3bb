//! Errors and warnings as data.

use crate::Span;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// It needs no action.
    Info,
    /// The shader compiles, but may not do what was meant.
    Warning,
    /// Nothing is made.
    Error,
}

impl Severity {
    /// The word that messages use, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A place in the source, and what is said of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The text that is marked.
    pub span: Span,
    /// The words beside the mark, which may be none.
    pub message: String,
}

/// A change to the source that an editor can offer for a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// Puts this text in place of the span, which may be empty.
    Replace(Span, String),
    /// Adds this line at the top of the file, after its `#version` if it has one.
    AddDirective(String),
}

/// What is wrong, where, and what to do next. It is boxed, so a `Result` that holds one stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

/// The parts of a [`Diagnostic`], which dereferences to them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    /// How much it matters.
    pub severity: Severity,
    /// A stable name for the kind of fault, in kebab case.
    pub code: &'static str,
    /// What is wrong, in one line without a full stop.
    pub message: String,
    /// The place that is blamed, if the fault has one.
    pub primary: Option<Label>,
    /// Other places that explain it, such as an earlier declaration.
    pub secondary: Vec<Label>,
    /// Further facts, a line each.
    pub notes: Vec<String>,
    /// What to do next.
    pub help: Option<String>,
    /// Changes, any one of which may put it right.
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    /// A diagnostic that has no place yet. `code` names its kind for programs, and `message` is for people.
    #[cold]
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        let (message, secondary, notes) = (message.into(), Vec::new(), Vec::new());
        Self(Box::new(Details {
            severity,
            code,
            message,
            primary: None,
            secondary,
            notes,
            help: None,
            fixes: Vec::new(),
        }))
    }

    /// [`Self::new`] for an error.
    #[cold]
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// [`Self::new`] for a warning.
    #[cold]
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// Sets the place that is blamed, with no words beside it.
    pub fn at(self, span: Span) -> Self {
        self.primary(span, "")
    }

    /// Sets the place that is blamed, and the words beside it.
    pub fn primary(mut self, span: Span, message: impl Into<String>) -> Self {
        self.0.primary = Some(Label { span, message: message.into() });
        self
    }

    /// Adds a place that explains the fault.
    pub fn secondary(mut self, span: Span, message: impl Into<String>) -> Self {
        self.add_secondary(span, message);
        self
    }

    /// The same, for a diagnostic that is already in a list.
    pub fn add_secondary(&mut self, span: Span, message: impl Into<String>) {
        self.0.secondary.push(Label { span, message: message.into() });
    }

    /// Offers a change that may put it right.
    pub fn fix(mut self, fix: Fix) -> Self {
        self.0.fixes.push(fix);
        self
    }

    /// Offers `name` in place of what is blamed.
    pub fn respelt(self, name: &str) -> Self {
        match self.span() {
            Some(span) => self.fix(Fix::Replace(span, name.to_owned())),
            None => self,
        }
    }

    /// Adds a further fact.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Says what to do next.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// The place that is blamed.
    pub fn span(&self) -> Option<Span> {
        self.0.primary.as_ref().map(|label| label.span)
    }

    /// Whether it stops a module from being made.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}
