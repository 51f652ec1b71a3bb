//! From a name to its declaration, and from a declaration to all its names.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use shadewright::source::analysis::{Analysis, DeclarationId, Kind, Visibility};
use shadewright::source::{COMMAND_LINE, Span};
use shadewright_format::Syntax;
use shadewright_format::tokens::{self, tokens};

use crate::cursor::Cursor;
use crate::workspace::Shader;
use crate::{Location, Position, Project, Range, Workspace};

/// One place that names what is being looked for.
#[derive(Clone)]
pub struct Occurrence {
    pub is_declaration: bool,
    /// What is written there. It is not the name if an `import` renames that, or if `##` makes it.
    pub text: String,
}

/// All that goes by one name, in one shader.
pub struct Group<'a> {
    pub cursor: Cursor<'a>,
    pub declarations: FxHashSet<DeclarationId>,
    pub spans: Vec<Span>,
}

impl<P: Project> Workspace<P> {
    /// Where the name at a place is declared; or the start of the file that is included or imported there.
    pub fn definitions(&self, path: &str, position: Position) -> Vec<Location> {
        let Some(cursor) = self.cursor(path, position) else { return Vec::new() };
        let analysis = cursor.analysis;
        let link = analysis.links.iter().find(|(span, _)| (span.start..span.end).contains(&cursor.word().start));
        if let Some(&(_, file)) = link.filter(|_| cursor.mentioned().next().is_none()) {
            let location = Location { path: analysis.sources[file].name.clone(), range: Range::default() };
            return Vec::from_iter(Some(location).filter(|it| it.path != COMMAND_LINE));
        }
        let spans = cursor.declarations().into_iter().filter_map(|id| analysis.declarations[id].span);
        let locations = spans.map(|span| cursor.locate(span)).filter(|it| it.path != COMMAND_LINE);
        BTreeSet::from_iter(locations).into_iter().collect()
    }

    /// Every place that names the same as the name at a place, in all the shaders that share its files.
    pub fn references(&self, path: &str, position: Position, with_declarations: bool) -> Vec<Location> {
        let found = self.cursor(path, position).map(|cursor| self.occurrences(cursor, false, &mut |_| {}));
        let wanted = found
            .into_iter()
            .flatten()
            .filter(|(at, it)| at.path != COMMAND_LINE && (with_declarations || !it.is_declaration));
        wanted.map(|(location, _)| location).collect()
    }

    /// The same within the document.
    pub fn highlights(&self, path: &str, position: Position) -> Vec<Range> {
        let Some(cursor) = self.cursor(path, position) else { return Vec::new() };
        let spans = Group::of(cursor, cursor.declarations(), false).spans.into_iter();
        let ranges = spans.map(|span| cursor.locate(span)).filter(|it| it.path == path).map(|it| it.range);
        BTreeSet::from_iter(ranges).into_iter().collect()
    }

    /// Searches the cursor's shader, then each that reads a file with an occurrence, until none has any more.
    /// `inspect` sees what each of them has.
    pub(crate) fn occurrences(
        &self,
        cursor: Cursor,
        joins_overloads: bool,
        inspect: &mut dyn FnMut(&Group),
    ) -> BTreeMap<Location, Occurrence> {
        let (own, mut found) = (Group::of(cursor, cursor.declarations(), joins_overloads), BTreeMap::new());
        inspect(&own);
        own.add_to(&mut found);
        let declared = || own.declarations.iter().map(|&id| &cursor.analysis.declarations[id]);
        let is_shared = declared().any(|it| it.span.is_some() && it.visibility != Visibility::Scope)
            || found.keys().any(|it| it.path != cursor.file().name);
        let names: FxHashSet<_> = declared().map(|it| it.name.as_str()).collect();
        let (mut searched, mut shaders) = (BTreeSet::new(), BTreeMap::<String, Option<Shader>>::new());
        while is_shared && let Some(path) = found.keys().map(|it| it.path.clone()).find(|it| !searched.contains(it)) {
            // A WESL module that the cursor's shader imports has more in it than that shader uses.
            let itself = Some(path.clone()).filter(|it| cursor.syntax == Syntax::Wgsl && it != COMMAND_LINE);
            for root in self.possible_includers(&path).into_iter().chain(itself) {
                let shader = shaders.entry(root).or_insert_with_key(|root| Some(self.check(root, self.read(root)?)));
                let Some(analysis) = shader.as_ref().and_then(|shader| self.analysis(shader)) else { continue };
                let other = Group::of(
                    Cursor { analysis, at: 0, ..cursor },
                    declarations_at(analysis, &names, &found),
                    joins_overloads,
                );
                inspect(&other);
                other.add_to(&mut found);
            }
            searched.insert(path);
        }
        found
    }
}

/// The declarations with one of these names that a shader mentions at one of the `known` places.
fn declarations_at(
    analysis: &Analysis,
    names: &FxHashSet<&str>,
    known: &BTreeMap<Location, Occurrence>,
) -> Vec<DeclarationId> {
    let named =
        analysis.mentions.iter().filter(|it| names.contains(analysis.declarations[it.declaration].name.as_str()));
    let is_known = |span| {
        Some(Location::of(&analysis.sources, span)).is_some_and(|it| it.path != COMMAND_LINE && known.contains_key(&it))
    };
    named.filter(|mention| is_known(mention.span)).map(|mention| mention.declaration).collect()
}

impl<'a> Group<'a> {
    /// Declarations that one word stands for, as a word in a macro's body can, belong together.
    fn of(cursor: Cursor<'a>, first: Vec<DeclarationId>, joins_overloads: bool) -> Self {
        let (analysis, mut declarations) = (cursor.analysis, FxHashSet::from_iter(first.iter().copied()));
        let Some(sample) = first.first().map(|&id| &analysis.declarations[id]) else {
            return Self { cursor, declarations, spans: Vec::new() };
        };
        let alike = analysis.declarations.iter().filter(|(_, it)| it.name == sample.name && it.kind == sample.kind);
        // A macro may be defined again and again, and each call of a built-in function has a declaration to itself.
        let is_one = sample.kind == Kind::Macro
            || sample.kind == Kind::Function
                && cursor.syntax == Syntax::Glsl
                && (joins_overloads || sample.span.is_none());
        declarations
            .extend(alike.filter(|(_, it)| is_one && it.span.is_some() == sample.span.is_some()).map(|(id, _)| id));
        let named: Vec<_> =
            analysis.mentions.iter().filter(|it| analysis.declarations[it.declaration].name == sample.name).collect();
        let mut places = FxHashSet::default();
        let place = |span: Span| {
            let file = &analysis.sources[analysis.sources.file_at(span.start)];
            (&file.name, span.start - file.start)
        };
        loop {
            let count = declarations.len();
            places.extend(named.iter().filter(|it| declarations.contains(&it.declaration)).map(|it| place(it.span)));
            declarations.extend(named.iter().filter(|it| places.contains(&place(it.span))).map(|it| it.declaration));
            if declarations.len() == count {
                break;
            }
        }
        let mut spans: Vec<_> =
            named.iter().filter(|it| declarations.contains(&it.declaration)).map(|it| it.span).collect();
        let checked: FxHashSet<_> = named.iter().map(|it| place(it.span)).collect();
        let unchecked =
            analysis.inactive.iter().chain(&analysis.unchecked).flat_map(|&span| spelt(cursor, span, &sample.name));
        let is_guessed =
            |span: &Span| Cursor { at: span.start, ..cursor }.guess().is_some_and(|id| declarations.contains(&id));
        spans.extend(unchecked.filter(|&span| !checked.contains(&place(span))).filter(is_guessed));
        Self { cursor, declarations, spans }
    }

    fn add_to(&self, found: &mut BTreeMap<Location, Occurrence>) {
        let declared: FxHashSet<_> =
            self.declarations.iter().filter_map(|&id| self.cursor.analysis.declarations[id].span).collect();
        for span in &self.spans {
            let occurrence =
                Occurrence { is_declaration: declared.contains(span), text: self.cursor.text(*span).to_owned() };
            found.entry(self.cursor.locate(*span)).or_insert(occurrence);
        }
    }
}

/// The words of code in a stretch of text that are spelt `name`, and that `##` leaves whole.
fn spelt(cursor: Cursor, stretch: Span, name: &str) -> Vec<Span> {
    let text = cursor.text(stretch);
    let all = if text.contains(name) { tokens(text, cursor.syntax) } else { Vec::new() };
    let mut found = Vec::new();
    for (index, token) in all.iter().enumerate() {
        let span = Span::new(stretch.start + token.span().start, stretch.start + token.span().end);
        let is_pasted = all[index.saturating_sub(1)..all.len().min(index + 2)].iter().any(|it| it.text == "#");
        let has_names = ["if", "elif", "define", "undef"]
            .iter()
            .any(|it| token.text[token.text.ceil_char_boundary(1)..].trim_start().starts_with(it));
        if token.text == name && !is_pasted {
            found.push(span);
        } else if token.kind == tokens::Kind::Directive && has_names {
            found.extend(spelt(cursor, Span::new(span.start + 1, span.end), name));
        }
    }
    found
}
