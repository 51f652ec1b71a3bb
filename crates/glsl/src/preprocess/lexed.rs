//! Tokens that one compilation keeps for the next, so that the permutations of a shader do not lex its files again.
//!
//! What [`Lexer::copy_plain`] reads from a position depends on the text alone. Such a *run* is lexed when a compilation
//! first comes to it, and later ones copy it. Lines that every permutation skips are never lexed.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use shadewright_source::{Arena, FileId, Name, Span};

use super::lexer::Lexer;
use super::token::{Kind, Token};
use crate::session::{Session, Vocabulary};

/// The tokens of files that many compilations read. Clones share them.
///
/// A file is known by its `Arc`, which is kept alive here. Compilations that run at the same time each use a store of
/// their own, so no thread waits for another.
#[derive(Clone, Default)]
pub struct LexedFiles(Arc<Mutex<Vec<Store>>>);

impl LexedFiles {
    fn idle_stores(&self) -> MutexGuard<'_, Vec<Store>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for LexedFiles {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("LexedFiles")
    }
}

#[derive(Default)]
struct Store {
    /// By the address of a file's text and an offset in it, the part of `tokens` that follows.
    runs: FxHashMap<(usize, u32), Range<usize>>,
    /// By address. Holding a text keeps any other from getting that address.
    texts: FxHashMap<usize, Arc<str>>,
    /// Their spans count from the start of their file, and their names are those of `vocabulary`.
    tokens: Vec<Token>,
    vocabulary: Vocabulary,
}

/// One compilation's use of a store.
pub(super) struct Replay {
    store: Store,
    /// For each name of the store that has been met, the session's.
    names: Arena<Name, Option<Name>>,
    /// What was left of a run when a macro interrupted it, and the file that this was in.
    interrupted: Option<(FileId, Range<usize>)>,
}

impl Replay {
    pub fn begin(files: &LexedFiles) -> Self {
        let store = files.idle_stores().pop().unwrap_or_default();
        Self { names: vec![None; store.vocabulary.names.len()].into(), store, interrupted: None }
    }

    pub fn end(self, files: &LexedFiles) {
        files.idle_stores().push(self.store);
    }

    /// As [`Lexer::copy_plain`].
    #[inline(always)]
    pub fn copy_plain(
        &mut self,
        lexer: &mut Lexer,
        session: &mut Session,
        tokens: &mut Vec<Token>,
        mut is_macro: impl FnMut(Name, &Session) -> bool,
    ) -> Option<Token> {
        let (base, mut run) = (session.sources[lexer.file].start, self.run_at(lexer, session));
        let (first, mut special) = (tokens.len(), None);
        for &stored in &self.store.tokens[run.clone()] {
            let mut token = Token { span: Span::new(base + stored.span.start, base + stored.span.end), ..stored };
            if token.kind == Kind::Identifier || token.kind == Kind::Number && token.integer.is_none() {
                let intern = || session.intern(&self.store.vocabulary.names[stored.name()]);
                token.rename(*self.names.slot(stored.name()).get_or_insert_with(intern));
            }
            if token.kind == Kind::Hash || token.kind == Kind::Identifier && is_macro(token.name(), session) {
                special = Some(token);
                break;
            }
            tokens.push(token);
        }
        if let Some(last) = special.as_ref().or(tokens[first..].last()) {
            lexer.seek(last.span.end);
        }
        run.start += tokens.len() - first;
        self.interrupted = Some((lexer.file, run));
        special
    }

    /// The tokens that follow the lexer's position.
    fn run_at(&mut self, lexer: &mut Lexer, session: &mut Session) -> Range<usize> {
        let (position, source) = (lexer.position(), &session.sources[lexer.file]);
        let (base, address) = (source.start, source.text.as_ptr().addr());
        if let Some((_, mut rest)) = self.interrupted.take().filter(|&(file, _)| file == lexer.file)
            // The macro has taken its name and its arguments.
            && let Some(next) = rest.find(|&index| base + self.store.tokens[index].span.start >= position)
        {
            return next..rest.end;
        }
        let Store { runs, texts, tokens, vocabulary } = &mut self.store;
        let lex = || {
            texts.entry(address).or_insert_with(|| session.sources[lexer.file].text.clone());
            let mut run = Vec::new();
            session.swap_vocabulary(vocabulary);
            let hash = lexer.copy_plain(session, &mut run, |_, _| false);
            session.swap_vocabulary(vocabulary);
            lexer.seek(position);
            let start = tokens.len();
            let in_file =
                |token: Token| Token { span: Span::new(token.span.start - base, token.span.end - base), ..token };
            tokens.extend(run.into_iter().chain(hash).map(in_file));
            start..tokens.len()
        };
        runs.entry((address, position - base)).or_insert_with(lex).clone()
    }
}
