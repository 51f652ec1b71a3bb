//! The WGSL text that linking makes, and the way from each position in it back to a file.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::{Diagnostic, FileId, Fix, Sources, Span, words};

use super::linker::{ItemId, Linker};
use super::wgpu;
use crate::errors;
use crate::syntax::Keyword;

/// A stretch of the linked text, from `start` up to the next piece, and where it comes from.
#[derive(Clone, Copy)]
struct Piece {
    start: u32,
    origin: Span,
    /// Whether it is the very text at `origin`, rather than a name that stands for it.
    is_copy: bool,
}

/// One plain WGSL module, made of a WESL shader and what it uses of other modules.
#[derive(Default)]
pub struct Linked {
    text: String,
    pieces: Vec<Piece>,
    /// Where each declaration starts in the text.
    starts: Vec<u32>,
    /// For each file but the shader's own, the name that first led to it.
    reached_from: FxHashMap<FileId, Span>,
    inactive: Vec<Span>,
    overrides: Vec<String>,
}

impl Linker<'_, '_> {
    /// An item keeps its name if that is free. Otherwise its module's name goes in front.
    fn choose_names(&mut self) -> FxHashMap<ItemId, String> {
        let (mut names, mut taken) = (FxHashMap::default(), self.free_names.clone());
        let mut ids: Vec<_> = self.reached.iter().map(|reached| reached.id).collect();
        ids.sort_by_cached_key(|&id| !self.is_named_by_host(id));
        for id in ids {
            let Some(ident) = self.modules[id.module].ident(id.item) else { continue };
            if !self.hidden.contains(&id) && taken.insert(ident.name) {
                names.insert(id, self.text(ident.name).to_owned());
                continue;
            }
            if self.is_named_by_host(id) {
                self.diagnostics.push(errors::interface_name_taken(ident.span, &self.words.names[ident.name]));
            }
            let module = self.modules[id.module].path.last().map_or("", |&name| self.text(name));
            let module: String =
                module.chars().filter(char::is_ascii_alphanumeric).skip_while(char::is_ascii_digit).collect();
            let stem = format!("{module}_{}", self.text(ident.name).trim_start_matches('_'));
            let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            let is_new = |name: &String| self.words.names.get(name).is_none() && !crate::is_taken(name);
            let name = candidates.find(is_new).expect("there are more numbers than names");
            self.words.intern(&name);
            names.insert(id, name);
        }
        names
    }

    pub(super) fn write(&mut self) -> Linked {
        let (names, mut linked, mut directives) = (self.choose_names(), Linked::default(), FxHashSet::default());
        for module in &self.modules {
            linked.reached_from.extend(module.reached_from.map(|span| (module.file, span)));
            linked.inactive.extend(&module.inactive);
        }
        for &span in self.used_modules.iter().flat_map(|&module| &self.modules[module].directives) {
            if directives.insert(self.sources.text(span)) {
                linked.add(self.sources, span, Vec::new());
            }
        }
        let is_stated = directives.iter().any(|text| text.contains("derivative_uniformity"));
        if !is_stated && self.free_names.iter().any(|&name| wgpu::takes_derivatives(self.text(name))) {
            linked.text.push('\n');
            linked.push(Span::default(), false, wgpu::LAX_DERIVATIVES);
        }
        for reached in &self.reached {
            let (module, item) = (&self.modules[reached.id.module], reached.id.item);
            let span = module.tokens.span(module.items[item].tokens.start, module.items[item].tokens.end);
            let removed = &module.removed[module.removed.partition_point(|it| it.start < span.start)..];
            let removed =
                removed.iter().take_while(|it| it.end <= span.end).chain(&reached.dropped).map(|&it| (it, it, ""));
            let own = module.ident(item).map(|ident| (ident.span, ident.span, reached.id));
            let named = reached.uses.iter().copied().chain(own).map(|(all, last, id)| (all, last, names[&id].as_str()));
            let edits = named.filter(|&(all, _, name)| self.sources.text(all) != name).chain(removed);
            linked.add(self.sources, span, edits.collect());
            if module.items[item].keyword == Some(Keyword::Override) {
                linked.overrides.extend(names.get(&reached.id).cloned());
            }
        }
        linked.text.push('\n');
        if self.words.names.get("atomic").is_some_and(|name| self.free_names.contains(&name)) {
            wgpu::atomic_stores(&linked.text).into_iter().rev().for_each(|(span, text)| linked.splice(span, text));
        }
        linked
    }
}

impl Linked {
    /// The module.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names of its `override` declarations.
    pub fn overrides(&self) -> &[String] {
        &self.overrides
    }

    /// Adds a declaration on a new line. An edit is a span to replace, the place to blame for it, and the new text.
    fn add(&mut self, sources: &Sources, span: Span, mut edits: Vec<(Span, Span, &str)>) {
        edits.sort();
        self.text.push('\n');
        self.starts.push(self.text.len() as u32);
        let mut from = span.start;
        for (replaced, origin, text) in edits {
            // A path may have a condition in its midst, which has gone with it.
            if replaced.start < from {
                continue;
            }
            self.push(Span::new(from, replaced.start), true, sources.text(Span::new(from, replaced.start)));
            self.push(origin, false, if text.is_empty() { " " } else { text });
            // The line breaks stay, so that debug information can count lines from the declaration's first.
            let breaks = "\n".repeat(sources.text(replaced).matches('\n').count());
            self.push(Span::new(replaced.end, replaced.end), false, &breaks);
            from = replaced.end;
        }
        self.push(Span::new(from, span.end), true, sources.text(Span::new(from, span.end)));
    }

    fn push(&mut self, origin: Span, is_copy: bool, text: &str) {
        if !text.is_empty() {
            self.pieces.push(Piece { start: self.text.len() as u32, origin, is_copy });
            self.text += text;
        }
    }

    /// Replaces a span of the linked text, which lies within one piece.
    fn splice(&mut self, span: Span, text: &str) {
        let (at, origin) = (self.pieces.partition_point(|piece| piece.start <= span.start), self.origin(span));
        let (around, end) = (self.pieces[at - 1], span.start + text.len() as u32);
        let rest = if around.is_copy { Span::new(origin.end, around.origin.end) } else { around.origin };
        let later = self.pieces[at..].iter_mut().map(|piece| &mut piece.start).chain(&mut self.starts);
        later.filter(|start| **start > span.start).for_each(|start| *start = (*start).max(span.end) - span.end + end);
        let new = [Piece { start: span.start, origin, is_copy: false }, Piece { start: end, origin: rest, ..around }];
        self.pieces.splice(at..at, new);
        self.text.replace_range(span.range(), text);
    }

    /// Where a span of the linked text comes from.
    pub(super) fn origin(&self, span: Span) -> Span {
        let piece_at =
            |position: u32| self.pieces.get(self.pieces.partition_point(|it| it.start <= position).saturating_sub(1));
        let (Some(first), Some(last)) = (piece_at(span.start), piece_at(span.end.max(span.start + 1) - 1)) else {
            return Span::default();
        };
        let place = |piece: &Piece, position: u32, otherwise| match piece.is_copy {
            true => (piece.origin.start + position.saturating_sub(piece.start)).min(piece.origin.end),
            false => otherwise,
        };
        let start = place(first, span.start, first.origin.start);
        Span::new(start, if span.end == span.start { start } else { place(last, span.end, last.origin.end).max(start) })
    }

    /// The linked text as the one file of its own sources. With `has_lines`, its lines go by those of the real files.
    pub(super) fn as_sources(&self, real: &Sources, has_lines: bool) -> Result<(Sources, FileId), Diagnostic> {
        let mut sources = Sources::default();
        let file = sources.add("<linked>", self.text.as_str())?;
        for &start in self.starts.iter().filter(|_| has_lines) {
            let (name, line) = real.line_of(self.origin(Span::new(start, start)).start);
            sources.renumber(start - 1, line, Some(name));
        }
        Ok((sources, file))
    }

    /// Compiles the module as [`compile`](crate::compile) does. The diagnostics point into `sources`, the real files.
    pub fn compile(
        &self,
        sources: &Sources,
        options: &crate::Options,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Vec<u32>> {
        let (own, file) = self.as_sources(sources, options.debug_info).map_err(|error| diagnostics.push(error)).ok()?;
        let mut found = Vec::new();
        let words = crate::compile(&own, file, options, &mut found);
        for mut diagnostic in found {
            let details = &mut *diagnostic;
            details
                .primary
                .iter_mut()
                .chain(&mut details.secondary)
                .for_each(|label| label.span = self.origin(label.span));
            for fix in &mut diagnostic.fixes {
                if let Fix::Replace(span, _) = fix {
                    *span = self.origin(*span);
                }
            }
            if !self.depends_on_features(&diagnostic, sources) {
                self.show_imports(&mut diagnostic, sources);
                diagnostics.push(diagnostic);
            }
        }
        words
    }

    /// Whether a lint might not hold with other features, or for another shader that imports this one.
    fn depends_on_features(&self, lint: &Diagnostic, sources: &Sources) -> bool {
        let Some(span) = lint.span() else { return false };
        match lint.code {
            "unused-function" => true,
            "unused-variable" => {
                let near = self.inactive.iter().filter(|it| sources.file_at(it.start) == sources.file_at(span.start));
                near.flat_map(|&it| words(sources.text(it))).any(|(_, word)| word == sources.text(span))
            }
            "unreachable-code" => lint.secondary.first().is_some_and(|cause| {
                let file = &sources[sources.file_at(cause.span.start)];
                let attributes = sources.text(Span::new(file.start, cause.span.start)).rsplit([';', '{', '}']).next();
                attributes.is_some_and(|text| text.contains('@')) || sources.text(cause.span).contains('@')
            }),
            _ => false,
        }
    }

    /// Adds the way from the shader to the file that a diagnostic is in.
    pub(super) fn show_imports(&self, diagnostic: &mut Diagnostic, sources: &Sources) {
        let from = |span: &Span| self.reached_from.get(&sources.file_at(span.start)).copied();
        for span in std::iter::successors(diagnostic.span(), from).skip(1) {
            diagnostic.add_secondary(span, "imported here");
        }
    }
}
