//! The preprocessor: from a file and its includes to the tokens that the parser reads.

mod bindings;
mod block;
mod conditional;
mod directives;
mod integer;
mod lexed;
mod lexer;
mod macros;
mod print;
mod scan;
mod token;
mod version;

pub use lexed::LexedFiles;
pub use macros::Macro;
pub use print::print;
use shadewright_source::{FileId, Span, limits};
pub use token::{Kind, Spacing, Token};

use crate::dialect::{Dialect, ExtensionDirective};
use crate::messages;
use crate::options::{Includer, Stage};
use crate::session::Session;
use lexed::Replay;
use lexer::Lexer;

/// The name of the pseudo-file that holds the caller's macros.
pub const PREAMBLE: &str = shadewright_source::COMMAND_LINE;

/// One preprocessed input.
pub struct Unit {
    pub file: FileId,
    /// Ends with [`Kind::End`].
    pub tokens: Vec<Token>,
    /// As it is before any `#extension` directive.
    pub dialect: Dialect,
    pub extensions: Vec<ExtensionDirective>,
    pub pragmas: Pragmas,
}

bitflags::bitflags! {
    /// The `#pragma`s that change the module. Each holds for its whole stage, wherever it is written.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Pragmas: u8 {
        const INVARIANT_ALL = 1;
        const STORAGE_BUFFER = 1 << 1;
        const VULKAN_MEMORY_MODEL = 1 << 2;
        const VARIABLE_POINTERS = 1 << 3;
        const REPLICATED_COMPOSITES = 1 << 4;
        const PROMOTE_INDICES = 1 << 5;
        const WIDE_INDEXING = 1 << 6;
    }
}

/// The state while one input, and all that it includes, is read.
struct Preprocessor<'a, 'o, 'i> {
    session: &'a mut Session<'o>,
    includer: &'a mut Includer<'i>,
    /// Whether directives that the compiler needs stay among the tokens, for printing.
    keeps_directives: bool,
    unit: Unit,
    dialect: Dialect,
    lexer: Lexer,
    /// Set if tokens are shared with other compilations.
    replay: Option<Replay>,
    /// The files whose `#include` is being read, each with the number of conditionals that were open then.
    suspended: Vec<(Lexer, usize)>,
    included_once: rustc_hash::FxHashSet<String>,
    /// How many `#include` directives have been carried out.
    includes: usize,
    /// What a `#pragma shader_stage` has said.
    stated_stage: Option<Stage>,
    conditionals: Vec<conditional::Conditional>,
    macros: macros::Macros,
    bindings: bindings::Bindings,
    /// Tokens to read before the lexer's, the next one last.
    pending: Vec<Token>,
    /// The tokens that expansions have made so far.
    expanded: usize,
    depth: usize,
}

pub fn preprocess(
    session: &mut Session,
    includer: &mut Includer,
    file: FileId,
    stage: Stage,
    keeps_directives: bool,
) -> Unit {
    let options = session.options;
    let dialect = Dialect::new(options.default_version, stage, options.client, options.relaxed_rules.is_some());
    let unit =
        Unit { file, tokens: Vec::with_capacity(1 << 15), dialect, extensions: Vec::new(), pragmas: Pragmas::empty() };
    let mut preprocessor = Preprocessor {
        lexer: Lexer::new(session, file),
        replay: options.lexed_files.as_ref().map(Replay::begin),
        bindings: Default::default(),
        session,
        includer,
        keeps_directives,
        unit,
        dialect,
        suspended: Vec::new(),
        included_once: Default::default(),
        includes: 0,
        stated_stage: None,
        conditionals: Vec::new(),
        macros: Default::default(),
        pending: Vec::with_capacity(256),
        expanded: 0,
        depth: 0,
    };
    preprocessor.read_version();
    let mut own_preambles = preprocessor.session.inputs.iter().zip(&options.input_preambles);
    let preamble = own_preambles.find(|&(&input, _)| input == file).map_or(&options.preamble, |(_, own)| own);
    if !preamble.is_empty() {
        preprocessor.enter_file(PREAMBLE.to_owned(), preamble.as_str().into(), Span::default());
    }
    preprocessor.run();
    if let Some((replay, files)) = preprocessor.replay.zip(options.lexed_files.as_ref()) {
        replay.end(files);
    }
    preprocessor.session.macros = preprocessor.macros.all;
    preprocessor.unit
}

impl Preprocessor<'_, '_, '_> {
    fn run(&mut self) {
        loop {
            while let Some(&token) = self.pending.last()
                && self.is_plain(token)
            {
                self.pending.pop();
                self.unit.tokens.push(token);
            }
            if self.pending.is_empty() {
                self.copy_plain_tokens();
            }
            let token = self.next_expanded();
            self.unit.tokens.push(token);
            if token.kind == Kind::End {
                return;
            }
            if !self.session.within(limits::glsl::TOKENS, self.unit.tokens.len(), token.span) || self.session.is_aborted
            {
                return self.unit.tokens.push(Token::new(Kind::End, 0, token.span));
            }
        }
    }

    /// Whether a token goes to the unit as it is.
    #[inline(always)]
    fn is_plain(&mut self, token: Token) -> bool {
        match token.kind {
            Kind::Identifier => !self.bindings.is_macro(token.name(), self.session, &self.dialect),
            kind => !matches!(kind, Kind::Hash | Kind::End | Kind::EndOfMacro),
        }
    }

    /// Most tokens go from the lexer to the unit unchanged. One that was read and does not is left pending.
    #[inline(never)]
    fn copy_plain_tokens(&mut self) {
        let Self { unit, lexer, replay, bindings, dialect, session, .. } = self;
        let is_macro = |name, session: &Session| bindings.is_macro(name, session, dialect);
        let special = match replay {
            // No two compilations have one preamble.
            Some(replay) if session.sources[lexer.file].name != PREAMBLE => {
                replay.copy_plain(lexer, session, &mut unit.tokens, is_macro)
            }
            _ => lexer.copy_plain(session, &mut unit.tokens, is_macro),
        };
        if let Some(token) = special {
            self.pending.push(token);
        }
    }

    /// The next token, with directives carried out and macros left alone.
    #[inline(never)]
    fn next_raw(&mut self) -> Token {
        self.read_raw()
    }

    /// The same, for where the token should stay in registers.
    #[inline(always)]
    fn read_raw(&mut self) -> Token {
        loop {
            let token = match self.pending.pop() {
                Some(token) => token,
                None => self.lexer.next(self.session, &self.dialect),
            };
            match token.kind {
                Kind::EndOfMacro => self.macros.leave(token.value),
                Kind::Hash if token.flags.contains(Spacing::STARTS_LINE) => self.directive(token.span),
                Kind::End if self.leave_file(token.span) => {}
                _ => return token,
            }
        }
    }

    fn enter_file(&mut self, name: String, text: std::sync::Arc<str>, directive: Span) {
        match self.session.sources.add(name, text) {
            Ok(file) => {
                self.session.include_sites.insert(file, directive.start);
                if self.session.is_analysing && directive != Span::default() {
                    let line = self.session.sources.line_around(directive.start);
                    self.session.records.includes.push((Span::new(directive.start, line.end), file));
                }
                let includer = std::mem::replace(&mut self.lexer, Lexer::new(self.session, file));
                self.suspended.push((includer, self.conditionals.len()));
            }
            Err(error) => self.session.abort(error.at(directive)),
        }
    }

    /// Goes back to the including file, if there is one.
    #[cold]
    fn leave_file(&mut self, end: Span) -> bool {
        let Some((includer, open)) = self.suspended.pop() else {
            if let Some(unclosed) = self.conditionals.drain(..).next() {
                self.session.report(messages::missing_endif(end, unclosed.span));
            }
            return false;
        };
        if let Some(unclosed) = self.conditionals.get(open) {
            self.session.tolerate(messages::conditional_leaves_file(unclosed.span));
        }
        self.lexer = includer;
        true
    }

    fn text(&self, token: Token) -> std::borrow::Cow<'_, str> {
        token.text(&self.session.names)
    }

    /// The text of an identifier; empty for any other token.
    fn identifier(&self, token: Token) -> &str {
        if token.kind == Kind::Identifier { &self.session.names[token.name()] } else { "" }
    }

    /// Tokens as text, with a space wherever the source had one.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for &token in tokens {
            if token.flags.contains(Spacing::AFTER_SPACE) && !text.is_empty() {
                text.push(' ');
            }
            text += &self.text(token);
        }
        text
    }
}
