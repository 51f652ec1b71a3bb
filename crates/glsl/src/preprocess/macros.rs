//! Defining and expanding macros, as in C.
//!
//! An expansion is pushed onto the pending tokens and read again, with a mark after it. Until the mark is passed the
//! macro is busy, and its own name is left as it is. The number of tokens that expansions make is limited.

use shadewright_source::{List, Name, Pool, Span, limits};
use smallvec::SmallVec;

use super::bindings::Binding;
use super::lexer::single_token;
use super::{Kind, Preprocessor, Spacing, Token};
use crate::analysis::{MacroRecord, Target};
use crate::messages;
use crate::tables::Feature;

/// One `#define`. In its body, each parameter has been replaced by its position.
#[derive(Clone, Copy)]
pub struct Macro {
    /// Its name.
    pub span: Span,
    /// `None` if it is not function-like.
    parameters: Option<List<Token>>,
    body: List<Token>,
    /// Whether the body has parameters, `#` or `##`.
    needs_substitution: bool,
    /// The parameters that the body names, modulo 64.
    used: u64,
    /// Set while its expansion is being read.
    is_busy: bool,
}

/// Every definition so far. An `#undef` only unbinds the name.
#[derive(Default)]
pub(super) struct Macros {
    pub all: Vec<Macro>,
    tokens: Pool<Token>,
    /// Buffers that are not in use, so that an expansion allocates nothing.
    spare: Vec<Tokens>,
    /// The spelling of `__FILE__`, if `#line` has set it.
    pub file: Option<Name>,
}

impl Macros {
    #[inline]
    pub fn leave(&mut self, index: u32) {
        self.all[index as usize].is_busy = false;
    }

    #[inline]
    fn buffer(&mut self) -> Tokens {
        self.spare.pop().unwrap_or_else(|| Vec::with_capacity(64))
    }

    #[inline]
    fn recycle(&mut self, mut buffer: Tokens) {
        buffer.clear();
        self.spare.push(buffer);
    }
}

type Tokens = Vec<Token>;

/// The arguments of one invocation, end to end.
#[derive(Default)]
struct Arguments {
    tokens: Tokens,
    ends: SmallVec<[usize; 8]>,
}

impl Arguments {
    fn get(&self, index: u32) -> &[Token] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.tokens[start..self.ends[index as usize]]
    }
}

impl Preprocessor<'_, '_, '_> {
    /// The next token that is not a macro.
    #[inline(never)]
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.read_raw();
            if token.kind != Kind::Identifier {
                return token;
            }
            match self.binding(token.name()) {
                Binding::None => return token,
                binding => match self.expand(token.name(), token.flags, token.span, binding) {
                    Some(token) => return token,
                    None => continue,
                },
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_defined(&mut self, name: Name) -> bool {
        self.binding(name) != Binding::None
    }

    pub(super) fn define(&mut self) {
        let Some(name) = self.macro_name() else { return };
        let mut token = self.next_raw();
        let mut parameters = None;
        if token.kind == Kind::OpenParen && !token.flags.contains(Spacing::AFTER_SPACE) {
            let Some(list) = self.parameters() else { return };
            (parameters, token) = (Some(self.macros.tokens.add(list)), self.next_raw());
        }
        let mut body = self.macros.buffer();
        token.flags = Spacing::empty();
        while token.kind != Kind::Newline {
            let is_named = |parameter: &Token| (parameter.kind, parameter.value) == (token.kind, token.value);
            let position = parameters.and_then(|list| self.macros.tokens[list].iter().position(is_named));
            body.push(position.map_or(token, |position| Token {
                kind: Kind::Parameter,
                value: position as u32,
                ..token
            }));
            token = self.next_raw();
        }
        if let Some(pair) = body.windows(2).find(|pair| (pair[0].kind, pair[1].kind) == (Kind::HashHash, Kind::Hash)) {
            self.session.report(messages::hash_after_paste(pair[0].span));
        }
        let is_stray = |&(at, token): &(usize, &Token)| {
            token.kind == Kind::Hash
                && (at > 0 || parameters.is_some())
                && body.get(at + 1).is_some_and(|next| next.kind != Kind::Parameter)
        };
        if let Some((_, hash)) = body.iter().enumerate().find(is_stray) {
            self.session.report(messages::hash_without_parameter(hash.span));
        }
        if let Some(open) = body.last().filter(|&&it| it.kind == Kind::String && !self.text(it)[1..].ends_with('"')) {
            self.session.report(messages::unclosed_string_in_macro(open.span));
        }
        let used =
            body.iter().filter(|it| it.kind == Kind::Parameter).fold(0, |used, it| used | 1u64.wrapping_shl(it.value));
        let needs_substitution = body.iter().any(|it| matches!(it.kind, Kind::Parameter | Kind::Hash | Kind::HashHash));
        let new = Macro {
            span: name.span,
            parameters,
            body: self.macros.tokens.add(body.iter().copied()),
            needs_substitution,
            used,
            is_busy: false,
        };
        self.macros.recycle(body);
        if let Binding::Macro(old) = self.binding(name.name()) {
            self.check_redefinition(name, self.macros.all[old as usize], new);
        }
        self.bindings.set(name.name(), Binding::Macro(self.macros.all.len() as u32));
        self.macros.all.push(new);
        if self.session.is_analysing {
            self.record_macro(new, token.span.start);
        }
    }

    #[cold]
    fn record_macro(&mut self, definition: Macro, line_end: u32) {
        let (declared, body) = (definition.parameters.unwrap_or_default(), &self.macros.tokens[definition.body]);
        let mut parameters: Vec<_> = self.macros.tokens[declared].iter().map(|token| vec![token.span]).collect();
        for token in body.iter().filter(|token| token.kind == Kind::Parameter) {
            parameters[token.value as usize].push(token.span);
        }
        let end = body.last().map_or(line_end, |last| last.span.end);
        self.session.records.macros.push(MacroRecord { name: definition.span, parameters, end });
    }

    /// Notes for an editor that a directive names a macro.
    #[inline(always)]
    pub(super) fn mention_macro(&mut self, name: Token) {
        if self.session.is_analysing
            && let Binding::Macro(index) = self.binding(name.name())
        {
            self.session.mention(name.span, Target::Macro(index));
        }
    }

    /// A token of a macro's body as its expansion has it: at the invocation, unless an editor wants to know where it is.
    #[inline(always)]
    fn placed(token: Token, invocation: Span, is_analysing: bool) -> Token {
        if is_analysing { token } else { Token { span: invocation, ..token } }
    }

    pub(super) fn undefine(&mut self) {
        let Some(name) = self.macro_name() else { return };
        self.mention_macro(name);
        self.bindings.set(name.name(), Binding::None);
        let end = self.next_raw();
        self.expect_line_end(end);
    }

    #[inline(always)]
    fn binding(&mut self, name: Name) -> Binding {
        self.bindings.get(name, self.session, &self.dialect)
    }

    /// The name in `#define` or `#undef`.
    fn macro_name(&mut self) -> Option<Token> {
        let name = self.next_raw();
        let text = self.identifier(name);
        // A shader that spells an extension out in SPIR-V intrinsics may also define its macro, and so may the caller.
        let is_free = self.dialect.is_on(crate::tables::Extension::EXT_spirv_intrinsics)
            || self.session.sources[self.lexer.file].name == super::PREAMBLE;
        let is_predefined = matches!(text, "__LINE__" | "__FILE__" | "__VERSION__");
        if text.is_empty() {
            return self.expected("the name of a macro", name);
        } else if text.starts_with("GL_") && !is_free || is_predefined && self.dialect.is_es() {
            self.session.report(messages::reserved_macro_name(name.span, text));
        } else if text == "defined" {
            self.session.pedantic(messages::defined_as_macro(name.span));
        } else if text.as_bytes().windows(2).any(|pair| pair == b"__") && !is_free {
            let error = messages::double_underscore(name.span, text);
            if self.dialect.is_es() && self.dialect.version < 300 {
                self.session.pedantic(error)
            } else {
                self.session.report(messages::error_if(false, error))
            }
        }
        Some(name)
    }

    fn parameters(&mut self) -> Option<Tokens> {
        let mut parameters = Tokens::new();
        loop {
            let name = self.next_raw();
            match name.kind {
                Kind::CloseParen if parameters.is_empty() => return Some(parameters),
                Kind::Identifier if parameters.iter().all(|earlier| earlier.value != name.value) => {
                    parameters.push(name)
                }
                _ => return self.expected("a new parameter name", name),
            }
            self.session.within(limits::PARAMETERS, parameters.len(), name.span).then_some(())?;
            match self.next_raw() {
                Token { kind: Kind::CloseParen, .. } => return Some(parameters),
                Token { kind: Kind::Comma, .. } => {}
                other => return self.expected("`,` or `)`", other),
            }
        }
    }

    fn check_redefinition(&mut self, name: Token, old: Macro, new: Macro) {
        let spelling = |list: List<Token>, spaces| {
            self.macros.tokens[list].iter().map(move |it| (it.kind, it.integer, it.value, it.flags & spaces))
        };
        let parameters = |it: Macro| spelling(it.parameters.unwrap_or_default(), Spacing::empty());
        let is_same = old.parameters.is_some() == new.parameters.is_some()
            && parameters(old).eq(parameters(new))
            && spelling(old.body, Spacing::AFTER_SPACE).eq(spelling(new.body, Spacing::AFTER_SPACE));
        if !is_same {
            self.session.report(messages::macro_redefined(name.span, &self.text(name), old.span));
        }
    }

    /// Queues a macro's expansion; or returns the one token to use instead.
    #[inline(never)]
    fn expand(&mut self, name: Name, flags: Spacing, span: Span, binding: Binding) -> Option<Token> {
        let name = Token { flags, ..Token::named(Kind::Identifier, name, span) };
        let text = match binding {
            _ if name.flags.contains(Spacing::PAINTED) || self.session.is_aborted => return Some(name),
            Binding::Macro(index) => return self.expand_macro(name, index),
            Binding::Number(number) => number.to_string(),
            Binding::Line => self.session.sources.line_of(span.end).1.to_string(),
            Binding::File
                if self.macros.file.is_none()
                    && self.keeps_directives
                    && self.session.require(&self.dialect, Feature::LineFileName, name.span) =>
            {
                format!("{:?}", self.session.sources[self.lexer.file].name)
            }
            Binding::File | Binding::None => self.macros.file.map_or("0", |file| &self.session.names[file]).to_owned(),
        };
        single_token(&text, name.span, self.session).map(|token| Token { flags: name.flags, ..token })
    }

    fn expand_macro(&mut self, name: Token, index: u32) -> Option<Token> {
        let definition = self.macros.all[index as usize];
        if definition.is_busy {
            return Some(Token { flags: name.flags | Spacing::PAINTED, ..name });
        }
        let is_analysing = self.session.is_analysing;
        // Most macros are one number or one type, which need not be read again.
        if let (None, &[body @ Token { kind: Kind::Number | Kind::Identifier, .. }]) =
            (definition.parameters, &self.macros.tokens[definition.body])
            && !is_analysing
            && (body.kind == Kind::Number || !self.is_defined(body.name()) && body.name() != crate::names::DEFINED)
        {
            return Some(Token { flags: name.flags, span: name.span, ..body });
        }
        let (mut arguments, mut span) = (Arguments::default(), name.span);
        if let Some(parameters) = definition.parameters {
            let next = self.next_raw();
            if next.kind != Kind::OpenParen {
                self.pending.push(next);
                return Some(name);
            }
            arguments.tokens = self.macros.buffer();
            span = span.to(self.read_arguments(name, parameters.len(), &mut arguments)?);
            // GLSL expands even the arguments that are dropped, so their mistakes count.
            for index in (0..parameters.len() as u32).filter(|&index| definition.used & 1u64.wrapping_shl(index) == 0) {
                self.expand_argument(arguments.get(index), span, &mut Tokens::new());
            }
        }
        if is_analysing {
            self.session.mention(name.span, Target::Macro(index));
            self.session.records.invocations.extend(definition.parameters.map(|_| span));
        }
        let start = self.pending.len();
        if definition.needs_substitution {
            let expansion = self.substitute(definition, &arguments, span);
            self.pending.push(Token::new(Kind::EndOfMacro, index, span));
            self.pending.extend(expansion.iter().rev());
            self.macros.recycle(expansion);
        } else {
            self.pending.push(Token::new(Kind::EndOfMacro, index, span));
            let body = self.macros.tokens[definition.body].iter().rev();
            self.pending.extend(body.map(|&token| Self::placed(token, span, is_analysing)));
        }
        if let Some(first) = self.pending.last_mut().filter(|first| first.kind != Kind::Hash) {
            first.flags = first.flags & Spacing::PAINTED | name.flags;
        }
        if definition.parameters.is_some() {
            self.macros.recycle(arguments.tokens);
        }
        self.macros.all[index as usize].is_busy = true;
        self.spend(self.pending.len().saturating_sub(start), span);
        None
    }

    fn spend(&mut self, tokens: usize, span: Span) -> bool {
        self.expanded += tokens;
        self.session.within(limits::glsl::TOKENS, self.expanded, span)
    }

    /// Reads an invocation's arguments, and returns the span of its `)`.
    fn read_arguments(&mut self, name: Token, count: usize, arguments: &mut Arguments) -> Option<Span> {
        let mut depth = 0usize;
        let close = loop {
            let token = self.read_raw();
            match token.kind {
                Kind::End | Kind::Newline | Kind::EndOfArgument => {
                    self.session.report(messages::unclosed_macro_arguments(name.span, &self.text(name)));
                    self.pending.push(token);
                    return None;
                }
                Kind::CloseParen if depth == 0 => break token.span,
                Kind::Comma if depth == 0 => {
                    arguments.ends.push(arguments.tokens.len());
                    continue;
                }
                Kind::OpenParen | Kind::OpenBrace => depth += 1,
                Kind::CloseParen | Kind::CloseBrace => depth = depth.saturating_sub(1),
                _ => {}
            }
            arguments.tokens.push(token);
        };
        let given = arguments.ends.len() + usize::from(!arguments.tokens.is_empty() || !arguments.ends.is_empty());
        if given != count {
            self.session.report(messages::macro_argument_count(name.span, &self.text(name), count, given));
        }
        arguments.ends.resize(count.max(given), arguments.tokens.len());
        self.spend(arguments.tokens.len(), name.span).then_some(close)
    }

    /// A macro's body with its parameters replaced, and `#` and `##` applied.
    fn substitute(&mut self, definition: Macro, arguments: &Arguments, span: Span) -> Tokens {
        let (mut result, mut position) = (self.macros.buffer(), 0);
        // Where the latest operand starts in `result`, and whether `##` follows it.
        let (mut operand, mut is_pasting) = (0, false);
        while let Some(&token) = self.macros.tokens[definition.body].get(position).filter(|_| !self.session.is_aborted)
        {
            position += 1;
            if !is_pasting && !matches!(token.kind, Kind::Parameter | Kind::Hash | Kind::HashHash) {
                operand = result.len();
                result.push(Self::placed(token, span, self.session.is_analysing));
                continue;
            }
            let next = self.macros.tokens[definition.body].get(position).copied();
            let start = result.len();
            match (token.kind, next) {
                (Kind::HashHash, Some(_)) if position > 1 => {
                    is_pasting = self.session.require(&self.dialect, Feature::TokenPasting, span);
                    continue;
                }
                (Kind::HashHash, _) => self.session.report(messages::paste_without_operand(span)),
                (Kind::Hash, Some(Token { kind: Kind::Parameter, value, .. })) => {
                    let mut expanded = Tokens::new();
                    self.expand_argument(arguments.get(value), span, &mut expanded);
                    let is_string = matches!(expanded[..], [Token { kind: Kind::String, .. }]);
                    let text = if is_string { self.spell(&expanded) } else { format!("{:?}", self.spell(&expanded)) };
                    result.push(Token::named(Kind::String, self.session.intern(&text), span));
                    position += 1;
                }

                (Kind::Hash, None) if definition.parameters.is_some() => {
                    self.session.report(messages::macro_ends_with_hash(span))
                }
                (Kind::Parameter, _) if is_pasting || next.is_some_and(|next| next.kind == Kind::HashHash) => {
                    result.extend_from_slice(arguments.get(token.value));
                }
                (Kind::Parameter, _) => self.expand_argument(arguments.get(token.value), span, &mut result),
                _ => result.push(Self::placed(token, span, self.session.is_analysing)),
            }
            if let Some(first) = result.get_mut(start) {
                first.flags = first.flags & Spacing::PAINTED | token.flags;
            }
            if std::mem::take(&mut is_pasting) {
                if operand < start && start < result.len() {
                    // As in glslang, the words that a macro put at the start of an argument count as one.
                    let (origin, is_word) =
                        (result[start].span, |it: &Token| matches!(it.kind, Kind::Identifier | Kind::Number));
                    let words = result[start..].iter().take_while(|it| it.span == origin && is_word(it)).count();
                    (0..words.max(1)).for_each(|_| self.paste(&mut result, start, span));
                }
            } else {
                operand = start;
            }
            self.session.within(limits::glsl::TOKENS, result.len(), span);
        }
        result
    }

    /// Joins the token at `right` to the one before it.
    fn paste(&mut self, tokens: &mut Tokens, right: usize, span: Span) {
        let text = format!("{}{}", self.text(tokens[right - 1]), self.text(tokens[right]));
        if !self.session.within(limits::glsl::TOKEN_LENGTH, text.len(), span) {
            return;
        }
        match single_token(&text, span, self.session) {
            Some(joined) => {
                tokens[right - 1] = Token { flags: tokens[right - 1].flags - Spacing::PAINTED, ..joined };
                tokens.remove(right);
            }
            None => self.session.report(messages::bad_paste(span, &text)),
        }
    }

    fn expand_argument(&mut self, argument: &[Token], span: Span, result: &mut Tokens) {
        if !argument.iter().any(|token| token.kind == Kind::Identifier && self.is_defined(token.name())) {
            return result.extend_from_slice(argument);
        }
        if !self.session.within(limits::glsl::NESTING, self.depth + 1, span) {
            return;
        }
        self.depth += 1;
        self.pending.push(Token::new(Kind::EndOfArgument, 0, span));
        self.pending.extend(argument.iter().rev());
        result.extend(
            std::iter::repeat_with(|| self.next_expanded()).take_while(|token| token.kind != Kind::EndOfArgument),
        );
        self.depth -= 1;
    }
}
