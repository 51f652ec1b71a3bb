//! What all the stages of one compilation share: files, names and diagnostics.

use rustc_hash::FxHashMap;
use shadewright_source::limits::{self, Limit};
use shadewright_source::{Arena, Diagnostic, FileId, Interner, Name, Sources, Span};

use crate::analysis::{Records, Target};
use crate::dialect::{Dialect, Status};
use crate::messages;
use crate::options::Options;
use crate::preprocess::Macro;
use crate::tables::{Feature, Gate, Word, WordId};

/// Tables by name start with this much room.
pub const USUAL_NAMES: usize = 680;

/// Names that belong to no session, and what the language means by each.
#[derive(Default)]
pub struct Vocabulary {
    pub names: Interner,
    words: Arena<Name, Option<WordId>>,
}

/// One compilation, of any number of inputs.
pub struct Session<'a> {
    pub options: &'a Options,
    pub sources: Sources,
    /// The files that were given, rather than included.
    pub inputs: Vec<FileId>,
    /// For each included file, where its directive starts.
    pub include_sites: FxHashMap<FileId, u32>,
    pub names: Interner,
    words: Arena<Name, Option<WordId>>,
    pub diagnostics: Vec<Diagnostic>,
    pub errors: usize,
    /// Set once a limit is passed. Every stage then winds down, and nothing more is reported.
    pub is_aborted: bool,
    /// The macros of the latest input, for messages.
    pub macros: Vec<Macro>,
    /// Whether this run is for an editor. Its diagnostics are then not those of a compilation, and go unread.
    pub is_analysing: bool,
    pub records: Records,
}

impl<'a> Session<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (names, words) = (Interner::with_capacity(USUAL_NAMES), Arena::with_capacity(USUAL_NAMES));
        let mut session = Self {
            options,
            sources: Sources::default(),
            inputs: Vec::new(),
            include_sites: FxHashMap::default(),
            names,
            words,
            diagnostics: Vec::new(),
            errors: 0,
            is_aborted: false,
            macros: Vec::new(),
            is_analysing: false,
            records: Records::default(),
        };
        crate::names::ALL.iter().for_each(|text| _ = session.intern(text));
        session
    }

    #[inline(never)]
    pub fn intern(&mut self, text: &str) -> Name {
        let name = self.names.intern(text);
        if self.words.len() < self.names.len() {
            self.words.push(WordId::find(text));
        }
        name
    }

    /// Exchanges this session's names with others, for lexing tokens that are to outlive it.
    pub fn swap_vocabulary(&mut self, other: &mut Vocabulary) {
        std::mem::swap(&mut self.names, &mut other.names);
        std::mem::swap(&mut self.words, &mut other.words);
    }

    /// What the language itself means by a name.
    #[inline]
    pub fn word(&self, name: Name) -> Option<&'static Word> {
        self.words[name].map(WordId::get)
    }

    /// Notes for an editor that the name at `span` stands for `target`.
    #[inline(always)]
    pub fn mention(&mut self, span: Span, target: Target) {
        if self.is_analysing {
            self.record_mention(span, target);
        }
    }

    #[cold]
    #[inline(never)]
    fn record_mention(&mut self, span: Span, target: Target) {
        self.records.mentions.push((span, target));
    }

    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.is_aborted || self.diagnostics.last() == Some(&diagnostic) {
            return;
        }
        self.errors += usize::from(diagnostic.is_error());
        if diagnostic.is_error() || self.diagnostics.len() < limits::ERRORS.most {
            self.diagnostics.push(diagnostic);
        }
        if self.errors >= limits::ERRORS.most {
            self.diagnostics.push(limits::ERRORS.exceeded());
            self.is_aborted = true;
        }
    }

    /// Puts the diagnostics from `start` on in the order of the source, since each stage reports its own in turn.
    pub fn sort_diagnostics(&mut self, start: usize) {
        let mut diagnostics = std::mem::take(&mut self.diagnostics);
        diagnostics[start..].sort_by_cached_key(|it| {
            it.span().filter(|_| it.code != "link").map_or(vec![u32::MAX], |span| self.way_to(span.start))
        });
        self.diagnostics = diagnostics;
    }

    /// The `#include` directives that lead to a position, from the input down, and then the position itself.
    /// Ways compare in the order in which their text is read.
    pub fn way_to(&self, position: u32) -> Vec<u32> {
        let including =
            |&at: &u32| self.include_sites.get(&self.sources.file_at(at)).copied().filter(|&site| site < at);
        let mut way: Vec<_> = std::iter::successors(Some(position), including).collect();
        way.reverse();
        way
    }

    /// Reports an error that many drivers tolerate, and that relaxed checking makes a warning.
    #[cold]
    pub fn pedantic(&mut self, mut error: Diagnostic) {
        let is_error = !self.options.relaxed_errors;
        if is_error {
            error.code = "strict";
        }
        self.report(messages::error_if(is_error, error));
    }

    /// Warns of a breach of the specification that glslang lets pass, unless we stand in for glslang.
    #[cold]
    pub fn tolerate(&mut self, warning: Diagnostic) {
        if !self.options.beyond_vulkan {
            self.report(warning);
        }
    }

    /// The same for the use of `what`, whose gate is closed.
    #[cold]
    pub fn tolerate_closed(&mut self, dialect: &Dialect, gate: Gate, what: &str, span: Span) {
        if !self.options.beyond_vulkan {
            let mut complaint = dialect.complaint(gate, what).at(span);
            (complaint.severity, complaint.code) = (shadewright_source::Severity::Warning, "lenient");
            self.report(complaint);
        }
    }

    /// Whether `count` is within `limit`. If not, the compilation is aborted.
    #[inline(always)]
    pub fn within(&mut self, limit: Limit, count: usize, span: Span) -> bool {
        if count > limit.most {
            self.exceed(limit, span);
        }
        count <= limit.most
    }

    #[cold]
    #[inline(never)]
    fn exceed(&mut self, limit: Limit, span: Span) {
        self.abort(limit.exceeded().at(span));
    }

    #[cold]
    pub fn abort(&mut self, error: Diagnostic) {
        self.report(error);
        self.is_aborted = true;
    }

    /// Reports the use of a feature that the dialect lacks. Returns whether it has it.
    #[inline]
    pub fn require(&mut self, dialect: &Dialect, feature: Feature, span: Span) -> bool {
        dialect.status(feature.gate()) == Status::Open
            || self.complain(dialect, feature.gate(), feature.description(), span)
    }

    /// The same for a word of the language.
    #[inline]
    pub fn require_word(&mut self, dialect: &Dialect, gate: Gate, name: Name, span: Span) -> bool {
        dialect.status(gate) == Status::Open || self.complain(dialect, gate, &format!("`{}`", &self.names[name]), span)
    }

    #[cold]
    fn complain(&mut self, dialect: &Dialect, gate: Gate, what: &str, span: Span) -> bool {
        let mut complaint = dialect.complaint(gate, what).at(span);
        let has_extensions = gate.row().extensions().iter().next().is_some();
        if self.options.relaxed_errors && dialect.status(gate) == Status::Closed && has_extensions {
            complaint.severity = shadewright_source::Severity::Warning;
        }
        let is_allowed = !complaint.is_error();
        self.report(complaint);
        is_allowed
    }
}
