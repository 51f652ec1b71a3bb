//! Directives, other than those that define macros or choose between lines.

use shadewright_source::{Diagnostic, Span, closest, limits};

use super::{Kind, Pragmas, Preprocessor, Token};
use crate::dialect::{Behavior, ExtensionDirective};
use crate::names;
use crate::options::{IncludeRequest, Included, Stage};
use crate::tables::{Extension, Feature};

const PRAGMAS: [(&str, Pragmas); 6] = [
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
                let text = format!("#error {}", self.spell(&line));
                self.session.report(Diagnostic::error("error-directive", text).at(span));
            }
            names::VERSION => error!(self.session, span, "directive", "`#version` must come first in a shader"),
            _ if name.kind == Kind::Newline => {}
            _ => error!(self.session, span, "directive", "there is no directive `#{}`", self.text(name)),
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
        let message = format!("expected the end of the directive, found {}", token.describe(&self.session.names));
        self.session.pedantic(token.span, "directive", message);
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
            return error!(self.session, span, "directive", "expected `#extension NAME : BEHAVIOR`");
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
                return error!(
                    self.session,
                    behavior.span, "directive", "expected `require`, `enable`, `warn` or `disable`"
                );
            }
        };
        match self.session.word(name.name()).and_then(|word| word.extension) {
            Some(extension) => self.known_extension(extension, behavior, name.span),
            None if self.identifier(name) != "all" => self.unknown_extension(name, is_required),
            None if behavior == Behavior::Enable => {
                error!(self.session, span, "directive", "`all` can only have `warn` or `disable`")
            }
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
                let message = format!("{name} needs SPIR-V {needed}, but the target is {target}");
                self.session.report(
                    Diagnostic::error("target-too-old", message).at(span).help("choose a newer `--target-env`"),
                );
            } else if extension == Extension::ARB_bindless_texture && self.dialect.makes_spirv() {
                error!(self.session, span, "not-available", "{name} is not available when making SPIR-V");
            } else if let Some(rival) = rival.filter(|&rival| self.dialect.is_on(rival)) {
                error!(self.session, span, "not-available", "{name} cannot be used together with {}", rival.name());
            }
        }
        self.set_extension(Some(extension), behavior);
    }

    #[cold]
    fn unknown_extension(&mut self, name: Token, is_required: bool) {
        // Build scripts look for these very words.
        let message = format!("extension not supported: {}", self.text(name));
        let make = if is_required { Diagnostic::error } else { Diagnostic::warning };
        let mut complaint = make("unknown-extension", message).at(name.span);
        if let Some(near) = closest(&self.text(name), Extension::ALL.map(Extension::name)) {
            complaint = complaint.help(format!("the nearest name is {near}"));
        }
        self.session.report(complaint);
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
                    error!(self.session, span, "directive", "expected `#pragma {name}(on)` or `#pragma {name}(off)`");
                }
            }
            _ => self.unit.pragmas.extend(PRAGMAS.iter().filter(|known| known.0 == text).map(|known| known.1)),
        }
    }

    /// The stage was chosen before preprocessing, so this only points out a pragma that had no effect.
    fn stage_pragma(&mut self, text: &str, span: Span) {
        let stage = text.strip_prefix("shader_stage(").and_then(|rest| Stage::from_name(rest.strip_suffix(')')?));
        let problem = match stage {
            None => "names no stage, such as `vertex` or `fragment`",
            Some(stage) if *self.stated_stage.get_or_insert(stage) != stage => "contradicts an earlier one",
            Some(_) => return,
        };
        self.session.report(Diagnostic::warning("stage", format!("this `#pragma shader_stage` {problem}")).at(span));
    }

    fn line(&mut self, span: Span) {
        let mut next = self.next_expanded();
        if next.kind == Kind::Newline {
            return error!(self.session, span, "directive", "`#line` needs a number");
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
            error!(self.session, end.span, "directive", "unexpected text after the name of the included file");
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
                error!(self.session, span, "include", "cannot include `{name}`: {reason}");
                None
            }
        }
    }

    /// The name in an `#include` directive, which a macro may give, and whether it is in angle brackets.
    fn header_name(&mut self, span: Span) -> Option<(String, bool)> {
        match self.lexer.header_name() {
            Some((Ok(name), is_system)) => return Some((name, is_system)),
            Some((Err(unclosed), _)) => error!(self.session, unclosed, "directive", "the file's name is not closed"),
            None => match self.next_expanded() {
                name if name.kind == Kind::String => {
                    return Some((self.text(name).trim_matches('"').to_owned(), false));
                }
                _ => error!(self.session, span, "directive", "expected `#include \"FILE\"` or `#include <FILE>`"),
            },
        }
        None
    }
}
