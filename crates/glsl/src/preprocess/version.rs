//! The `#version` directive, which decides how everything after it is read.

use shadewright_source::Span;

use super::{Kind, Preprocessor};
use crate::dialect::{Behavior, Dialect};
use crate::messages;
use crate::options::{Client, LanguageVersion, Profile, Stage};
use crate::tables::Extension;

impl Preprocessor<'_, '_, '_> {
    pub(super) fn read_version(&mut self) {
        let options = self.session.options;
        let start = self.lexer.position();
        let (stated, span) = self.version_directive().unwrap_or_else(|| {
            self.lexer.rewind();
            (options.default_version, Span::new(start, start))
        });
        let mut version = options.forced_version.unwrap_or(stated);
        // glslang complains of this, and then compiles the shader all the same.
        if version.profile == Profile::Compatibility && options.client == Client::Vulkan {
            self.session.tolerate(messages::compatibility_for_vulkan(span));
            version.profile = Profile::Core;
        }
        if let Some((complaint, least)) = unmet_need(version, self.dialect.stage, options.client) {
            self.session.report(messages::bad_version(span, &complaint));
            version = least;
        }
        self.dialect = Dialect::new(version, self.dialect.stage, options.client, options.relaxed_rules.is_some());
        self.unit.dialect = self.dialect;
        if options.always_include {
            if self.keeps_directives {
                self.keep_directive(super::print::ENABLE_INCLUDES, span);
            }
            self.set_extension(Some(Extension::GOOGLE_include_directive), Behavior::Enable);
        }
    }

    fn version_directive(&mut self) -> Option<(LanguageVersion, Span)> {
        // Until the version is known, nothing is held against the comments before it.
        self.dialect.version = 460;
        let (reported, errors) = (self.session.diagnostics.len(), self.session.errors);
        let hash = self.lexer.next(self.session, &self.dialect);
        self.lexer.in_directive = true;
        let name = self.lexer.next(self.session, &self.dialect);
        if hash.kind != Kind::Hash || self.identifier(name) != "version" {
            self.session.diagnostics.truncate(reported);
            self.session.errors = errors;
            return None;
        }
        let line = self.rest_of_line();
        self.lexer.in_directive = false;
        let span = hash.span.to(line.last().unwrap_or(&name).span);
        self.keep_directive(&format!("#version {}", self.spell(&line)), span);
        let number = line.first().and_then(|&number| self.text(number).parse().ok()).unwrap_or(0);
        let profile = line.get(1).map(|&profile| self.text(profile).into_owned()).unwrap_or_default();
        if let Some(extra) = line.get(2) {
            self.session.report(messages::text_after_version(extra.span));
        }
        let version = LanguageVersion::new(number, &profile).unwrap_or_else(|complaint| {
            self.session.report(messages::bad_version(span, complaint));
            let nearest = LanguageVersion::new(number, "").or_else(|_| LanguageVersion::new(number, "es"));
            nearest.unwrap_or(LanguageVersion { number: 450, profile: Profile::Core })
        });
        let before = self.session.sources.text(Span::new(self.session.sources[self.lexer.file].start, hash.span.start));
        if version.profile == Profile::Es && version.number >= 300 && !before.trim_matches([' ', '\t']).is_empty() {
            self.session.report(messages::essl_version_not_first(span));
        }
        Some((version, span))
    }
}

/// Why a version will not do for a stage or a client, and the least one that would.
fn unmet_need(version: LanguageVersion, stage: Stage, client: Client) -> Option<(String, LanguageVersion)> {
    let (stage_desktop, stage_es) = match stage {
        Stage::Vertex | Stage::Fragment => (110, Some(100)),
        Stage::TessControl | Stage::TessEvaluation | Stage::Geometry => (150, Some(310)),
        Stage::Compute => (420, Some(310)),
        Stage::Task | Stage::Mesh => (450, Some(320)),
        _ => (460, None),
    };
    let (client_desktop, client_es) = match client {
        Client::Vulkan => (140, 310),
        Client::OpenGl => (330, 310),
        Client::None => (110, 100),
    };
    let (desktop, es) = (stage_desktop.max(client_desktop), stage_es.map(|es: u16| es.max(client_es)));
    let least = match (version.profile, es) {
        (Profile::Es, Some(es)) => LanguageVersion { number: es, profile: Profile::Es },
        _ => LanguageVersion { number: desktop, profile: Profile::Core },
    };

    let is_met = version.number >= least.number && (es.is_some() || version.profile != Profile::Es);
    let purpose = if client == Client::None { "" } else { " for SPIR-V" };
    let or_es = es.map_or(String::new(), |es| format!(" or {es} es"));
    (!is_met).then(|| (format!("{} shaders{purpose} need at least version {desktop}{or_es}", stage.name()), least))
}
