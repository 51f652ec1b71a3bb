//! Directives, other than those that define macros or choose between lines.

use shadewright_source::{Span, closest, limits};

use super::{Kind, Pragmas, Preprocessor, Token};
use crate::dialect::{Behavior, ExtensionDirective};
use crate::messages;
use crate::names;
use crate::options::{IncludeRequest, Included, Stage};
use crate::tables::{Extension, Feature};

const PRAGMAS: [(&str, Pragmas); 7] = [
    ("shader_64bit_indexing", Pragmas::WIDE_INDEXING),
    ("STDGLinvariant(all)", Pragmas::INVARIANT_ALL),
    ("use_storage_buffer", Pragmas::STORAGE_BUFFER),
    ("use_vulkan_memory_model", Pragmas::VULKAN_MEMORY_MODEL),
    ("use_variable_pointers", Pragmas::VARIABLE_POINTERS),
    ("use_replicated_composites", Pragmas::REPLICATED_COMPOSITES),
    ("promote_uint32_indices", Pragmas::PROMOTE_INDICES),
];

impl Preprocessor<'_, '_, '_> {
    /// Carries out the directive that starts with `hash`.
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Span) {
        self.lexer.in_directive = true;
        let name = self.next_raw();
        let span = hash.to(name.span);
        let mut included = None;
        match name.identifier() {
            names::DEFINE => self.define(),
            names::UNDEF => self.undefine(),
            names::IF | names::IFDEF | names::IFNDEF | names::ELIF | names::ELSE | names::ENDIF => {
                self.conditional(name, span)
            }
            names::INCLUDE => included = self.include(span),
            names::EXTENSION => self.extension(span),
            names::PRAGMA => self.pragma(span),
            names::LINE => self.line(span),
            names::ERROR => {
                let line = self.rest_of_line();
                self.session.report(messages::error_directive(span, &self.spell(&line)));
            }
            names::VERSION => self.session.report(messages::late_version(span)),
            _ if name.kind == Kind::Newline => {}
            _ => self.session.report(messages::unknown_directive(span, &self.text(name))),
        }
        self.end_directive();
        if let Some(Included { name, text }) = included {
            self.enter_file(name, text, span);
        }
    }

    /// Drops what is left of the directive's line.
    pub(super) fn end_directive(&mut self) {
        while !self.pending.is_empty() {
            self.next_raw();
        }
        self.lexer.skip_line(self.session, &self.dialect);
        self.lexer.in_directive = false;
    }

    /// Complains unless `token` ends the directive.
    #[inline(always)]
    pub(super) fn expect_line_end(&mut self, token: Token) {
        if token.kind != Kind::Newline {
            self.trailing_text(token);
        }
    }

    #[cold]
    fn trailing_text(&mut self, token: Token) {
        self.session.pedantic(messages::text_after_directive(token.span, &token.describe(&self.session.names)));
    }

    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        std::iter::repeat_with(|| self.next_raw()).take_while(|token| token.kind != Kind::Newline).collect()
    }

    pub(super) fn keep_directive(&mut self, text: &str, span: Span) {
        if self.keeps_directives {
            self.unit.tokens.push(Token::named(Kind::Directive, self.session.intern(text), span));
        }
    }

    pub(super) fn set_extension(&mut self, extension: Option<Extension>, behavior: Behavior) {
        let directive = ExtensionDirective { position: self.unit.tokens.len() as u32, extension, behavior };
        self.dialect.apply(&directive);
        self.unit.extensions.push(directive);
    }

    fn extension(&mut self, span: Span) {
        let [name, colon, behavior, end] = [(); 4].map(|()| self.next_raw());
        if [name.kind, colon.kind, behavior.kind] != [Kind::Identifier, Kind::Colon, Kind::Identifier]
            || end.kind != Kind::Newline
        {
            return self.session.report(messages::malformed_extension(span));
        }
        if self.keeps_directives {
            self.keep_directive(&format!("#extension {} : {}", self.text(name), self.text(behavior)), span);
        }
        let is_required = self.identifier(behavior) == "require";
        let behavior = match self.identifier(behavior) {
            "require" | "enable" => Behavior::Enable,
            "warn" => Behavior::Warn,
            "disable" => Behavior::Disable,
            _ => {
                return self.session.report(messages::unknown_behavior(behavior.span));
            }
        };
        match self.session.word(name.name()).and_then(|word| word.extension) {
            Some(extension) => self.known_extension(extension, behavior, name.span),
            None if self.identifier(name) != "all" => self.unknown_extension(name, is_required),
            None if behavior == Behavior::Enable => self.session.report(messages::all_extensions_enabled(span)),
            None => self.set_extension(None, behavior),
        }
    }

    fn known_extension(&mut self, extension: Extension, behavior: Behavior, span: Span) {
        let (name, needed, target) = (extension.name(), extension.row().spirv, self.session.options.spirv_version);
        let rival = match extension {
            Extension::NV_mesh_shader => Some(Extension::EXT_mesh_shader),
            Extension::EXT_mesh_shader => Some(Extension::NV_mesh_shader),
            _ => None,
        };
        if behavior != Behavior::Disable {
            if needed > target && !self.keeps_directives {
                self.session.report(messages::extension_needs_newer_target(span, name, needed, target));
            } else if extension == Extension::ARB_bindless_texture && self.dialect.makes_spirv() {
                self.session.report(messages::extension_not_for_spirv(span, name));
            } else if let Some(rival) = rival.filter(|&rival| self.dialect.is_on(rival)) {
                self.session.report(messages::rival_extensions(span, name, rival.name()));
            }
        }
        self.set_extension(Some(extension), behavior);
    }

    #[cold]
    fn unknown_extension(&mut self, name: Token, is_required: bool) {
        let text = self.text(name);
        let complaint = messages::error_if(is_required, messages::unknown_extension(name.span, &text));
        self.session.report(messages::suggesting(complaint, closest(&text, Extension::ALL.map(Extension::name))));
    }

    fn pragma(&mut self, span: Span) {
        let line = self.rest_of_line();
        let text: String = line.iter().map(|&token| self.text(token)).collect();
        // glslang prints a pragma without spaces, and tools read it so. A driver needs them in a standard one.
        let printed = if text.starts_with("STDGL") { self.spell(&line) } else { text.clone() };
        self.keep_directive(&format!("#pragma {printed}"), span);
        match line.first().map_or("", |&first| self.identifier(first)) {
            "once" => drop(self.included_once.insert(self.session.sources[self.lexer.file].name.clone())),
            "shader_stage" => self.stage_pragma(&text, span),
            name @ ("optimize" | "debug") => {
                let kinds: Vec<_> = line[1..].iter().map(|token| token.kind).collect();
                if !matches!(kinds[..], [Kind::OpenParen, _, Kind::CloseParen]) && !self.keeps_directives {
                    self.session.report(messages::malformed_switch_pragma(span, name));
                }
            }
            _ => self.unit.pragmas.extend(PRAGMAS.iter().filter(|&&(known, _)| known == text).map(|&(_, flag)| flag)),
        }
    }

    /// The stage was chosen before preprocessing, so this only points out a pragma that had no effect.
    fn stage_pragma(&mut self, text: &str, span: Span) {
        let stage = text.strip_prefix("shader_stage(").and_then(|rest| Stage::from_name(rest.strip_suffix(')')?));
        self.session.report(match stage {
            None => messages::stage_pragma_without_stage(span),
            Some(stage) if *self.stated_stage.get_or_insert(stage) != stage => messages::stage_pragmas_differ(span),
            Some(_) => return,
        });
    }

    fn line(&mut self, span: Span) {
        let mut next = self.next_expanded();
        if next.kind == Kind::Newline {
            return self.session.report(messages::line_without_number(span));
        }
        let Some(line) = self.evaluate(&mut next) else { return };
        let mut name = None;
        if next.kind == Kind::String {
            self.session.require(&self.dialect, Feature::LineFileName, next.span);
            name = Some(self.text(next).into_owned());
            next = self.next_expanded();
        } else if next.kind != Kind::Newline {
            let Some(number) = self.evaluate(&mut next) else { return };
            name = Some(number.to_string());
        }
        self.expect_line_end(next);
        self.keep_directive(&format!("#line {line} {}", name.as_deref().unwrap_or("")), span);
        // Before GLSL 3.30, the number is that of the directive's own line.
        let line = line.cast_unsigned().wrapping_add((!self.dialect.at_least(330, 100)).into());
        self.session.sources.renumber(self.lexer.position(), line, name.as_deref().map(|name| name.trim_matches('"')));
        if let Some(name) = name {
            self.macros.file = Some(self.session.intern(&name));
        }
    }

    fn include(&mut self, span: Span) -> Option<Included> {
        self.session.require(&self.dialect, Feature::Include, span);
        let (name, is_system) = self.header_name(span)?;
        let span = Span::new(span.start, self.lexer.position());
        let end = self.next_raw();
        if end.kind != Kind::Newline {
            self.session.report(messages::text_after_include(end.span));
            return None;
        }
        let depth = self.suspended.len() + 1;
        self.includes += 1;
        if !self.session.within(limits::glsl::INCLUDE_DEPTH, depth, span)
            || !self.session.within(limits::glsl::INCLUDES, self.includes, span)
            || self.session.is_aborted
        {
            return None;
        }
        let includer = &self.session.sources[self.lexer.file].name;
        match (self.includer)(IncludeRequest { name: &name, includer, is_system, depth }) {
            Ok(included) => Some(included).filter(|included| !self.included_once.contains(&included.name)),
            Err(reason) => {
                self.session.report(messages::cannot_include(span, &name, &reason));
                None
            }
        }
    }

    /// The name in an `#include` directive, which a macro may give, and whether it is in angle brackets.
    fn header_name(&mut self, span: Span) -> Option<(String, bool)> {
        match self.lexer.header_name() {
            Some((Ok(name), is_system)) => return Some((name, is_system)),
            Some((Err(unclosed), _)) => self.session.report(messages::unclosed_file_name(unclosed)),
            None => match self.next_expanded() {
                name if name.kind == Kind::String => {
                    return Some((self.text(name).trim_matches('"').to_owned(), false));
                }
                _ => self.session.report(messages::malformed_include(span)),
            },
        }
        None
    }
}
