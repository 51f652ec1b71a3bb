//! Follows names from the shader's own declarations to those of other modules, and reads each file on the way.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::limits::wgsl as limits;
use shadewright_source::{
    COMMAND_LINE, Diagnostic, FileId, IncludeRequest, Included, Includer, Name, Sources, Span, normal_path,
};

use super::Options;
use super::conditions::{Conditions, Tokens};
use super::module::{Binding, Module};
use super::references::{Names, names_in};
use crate::errors;
use crate::syntax::{Ident, Keyword, Words};

/// An item of a module, by their positions. The shader's own module is the first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ItemId {
    pub module: usize,
    pub item: usize,
}

/// An item that goes into the linked text.
pub(super) struct Reached {
    pub id: ItemId,
    /// Each path in it that names an item: all of the path, its last name, and the item.
    pub uses: Vec<(Span, Span, ItemId)>,
    /// The braces that it is written without.
    pub dropped: Vec<Span>,
}

pub(super) struct Linker<'a, 'i> {
    pub sources: &'a mut Sources,
    options: &'a Options,
    includer: &'a mut Includer<'i>,
    pub words: Words,
    enabled: FxHashSet<Name>,
    /// The folder of `package::`, if the shader is in none of the named packages.
    root: String,
    pub modules: Vec<Module>,
    /// The module at each path, or why there is none.
    by_path: FxHashMap<Vec<Name>, Result<usize, String>>,
    pub reached: Vec<Reached>,
    is_reached: FxHashSet<ItemId>,
    /// The modules that have an item in `reached`, in order.
    pub used_modules: Vec<usize>,
    /// The names that some module leaves to WGSL, such as `max`. No item may have one in the linked text.
    pub free_names: FxHashSet<Name>,
    /// The items that a local of the same name would hide, were they to keep their names.
    pub hidden: FxHashSet<ItemId>,
    /// The paths of modules that are written before a `::`, for editors: where the next name is, and in which module.
    pub prefixes: Vec<(usize, Vec<Ident>, Span)>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a, 'i> Linker<'a, 'i> {
    pub fn new(sources: &'a mut Sources, file: FileId, options: &'a Options, includer: &'a mut Includer<'i>) -> Self {
        let (mut words, mut enabled) = (Words::default(), FxHashSet::default());
        for (name, value) in &options.defines {
            let name = words.intern(name);
            _ = if value == "false" { enabled.remove(&name) } else { enabled.insert(name) };
        }
        let name = &sources[file].name;
        let root =
            options.root.clone().unwrap_or_else(|| name[..name.rfind(['/', '\\']).map_or(0, |at| at + 1)].to_owned());
        let path = options.module.clone().filter(|path| !path.is_empty()).unwrap_or_else(|| options.module_of(name));
        let path: Vec<_> = path.iter().map(|segment| words.intern(segment)).collect();
        let (modules, by_path, reached, is_reached, used_modules) = Default::default();
        let (free_names, hidden, prefixes, diagnostics) = Default::default();
        let mut linker = Self {
            sources,
            options,
            includer,
            words,
            enabled,
            root,
            modules,
            by_path,
            reached,
            is_reached,
            used_modules,
            free_names,
            hidden,
            prefixes,
            diagnostics,
        };
        linker.read(file, &path, None);
        linker.by_path.insert(path, Ok(0));
        linker
    }

    pub fn text(&self, name: Name) -> &str {
        &self.words.names[name]
    }

    fn read(&mut self, file: FileId, path: &[Name], reached_from: Option<Span>) -> usize {
        let diagnostics = &mut self.diagnostics;
        let tokens = Tokens::new(self.words.tokens(&self.sources[file].text, self.sources[file].start, diagnostics));
        let chosen = Conditions { names: &self.words.names, enabled: &self.enabled, diagnostics }.choose(tokens);
        self.modules.push(Module {
            path: path.to_vec(),
            reached_from,
            ..Module::read(file, chosen, self.sources, diagnostics)
        });
        self.modules.len() - 1
    }

    /// Gathers all of the shader's own items, what it re-exports, and whatever those use.
    pub fn reach(&mut self) {
        self.used_modules.push(0);
        (0..self.modules[0].items.len()).for_each(|item| self.keep(ItemId { module: 0, item }));
        for import in 0..self.modules[0].imports.len() {
            if self.modules[0].imports[import].is_public {
                let bound = self.modules[0].imports[import].bound;
                self.resolve_and_keep(0, &[bound]);
            }
        }
        self.follow(0);
    }

    /// Finds the uses in `reached` from `next` on, which adds to it.
    pub fn follow(&mut self, mut next: usize) {
        while let Some(&Reached { id, .. }) = self.reached.get(next) {
            let module = &self.modules[id.module];
            let Names { references, locals, dropped_blocks } =
                names_in(module, &module.items[id.item], &self.words.names);
            let braces = dropped_blocks.into_iter().flat_map(|opening| [opening, module.tokens.after(opening) - 1]);
            self.reached[next].dropped = braces.map(|index| module.tokens.get(index).span).collect();
            for reference in references {
                let (path, last) = (&reference.path[..], reference.path[reference.path.len() - 1]);
                if let Some(gap) = reference.gap {
                    self.prefixes.push((id.module, path.to_vec(), gap));
                    self.report(errors::expected_name(gap, "an item or a module"));
                    continue;
                } else if path.len() > 1 && id.module == 0 {
                    self.prefixes.push((id.module, path[..path.len() - 1].to_vec(), last.span));
                }
                let Some(target) = self.resolve_and_keep(id.module, path) else { continue };
                let declared = self.modules[target.module].ident(target.item).map(|ident| ident.name);
                if declared.is_some_and(|name| locals.contains(&name) && (path.len() > 1 || name != last.name)) {
                    self.hidden.insert(target);
                }
                self.reached[next].uses.push((path[0].span.to(last.span), last.span, target));
            }
            next += 1;
        }
    }

    fn report(&mut self, error: Diagnostic) {
        let is_repeated = self.diagnostics.iter().any(|earlier| earlier.primary == error.primary);
        if !is_repeated && self.diagnostics.len() < limits::ERRORS.most {
            self.diagnostics.push(error);
        }
    }

    fn resolve_and_keep(&mut self, module: usize, path: &[Ident]) -> Option<ItemId> {
        let target = self.resolve(module, path).map_err(|error| self.report(error)).ok()?;
        match target {
            Some(target) => self.keep(target),
            None => _ = self.free_names.insert(path[0].name),
        }
        target
    }

    /// The first item that is kept of a module brings the module's assertions with it.
    pub fn keep(&mut self, id: ItemId) {
        if self.is_reached.insert(id) {
            self.reached.push(Reached { id, uses: Vec::new(), dropped: Vec::new() });
        }
        if !self.used_modules.contains(&id.module) {
            self.used_modules.push(id.module);
            for item in 0..self.modules[id.module].items.len() {
                if self.modules[id.module].items[item].name.is_none() {
                    self.keep(ItemId { item, ..id });
                }
            }
        }
    }

    /// The item that a name or a path stands for in a module. A lone name that is not found there is left to WGSL.
    pub fn resolve(&mut self, module: usize, path: &[Ident]) -> Result<Option<ItemId>, Diagnostic> {
        match (path, self.modules[module].scope.get(&path[0].name)) {
            ([_], Some(&Binding::Item(item))) => Ok(Some(ItemId { module, item })),
            (&[name], None) => self.through_wildcards(module, name),
            _ => self.item_at(module, &self.expand(module, path), 0).map(Some),
        }
    }

    /// A path, with an imported first name replaced by the import's own path.
    pub fn expand(&self, module: usize, path: &[Ident]) -> Vec<Ident> {
        match path.first().and_then(|first| self.modules[module].scope.get(&first.name)) {
            Some(&Binding::Import(import)) => [&self.modules[module].imports[import].path, &path[1..]].concat(),
            _ => path.to_vec(),
        }
    }

    /// The item at the end of a path, after this many re-exports.
    fn item_at(&mut self, from: usize, path: &[Ident], hops: usize) -> Result<ItemId, Diagnostic> {
        let (&name, folders) = path.split_last().expect("a path has a name");
        if folders.is_empty() {
            return Err(errors::package_as_item(name.span, self.text(name.name)));
        }
        let module = self.module_at(from, folders)?;
        self.exported(from, module, name, hops)?.ok_or_else(|| {
            let found = &self.modules[module];
            let names = (0..found.items.len()).filter_map(|item| found.ident(item)).map(|it| self.text(it.name));
            let inactive = found.inactive.iter().flat_map(|&span| shadewright_source::words(self.sources.text(span)));
            let is_inactive = inactive.into_iter().any(|(_, word)| word == self.text(name.name));
            errors::no_such_item(name.span, self.text(name.name), &self.sources[found.file].name, is_inactive, names)
        })
    }

    /// What another module gets by a name from `module`.
    fn exported(&mut self, from: usize, module: usize, name: Ident, hops: usize) -> Result<Option<ItemId>, Diagnostic> {
        let found = &self.modules[module];
        match found.scope.get(&name.name) {
            Some(&Binding::Item(item)) if found.items[item].is_private && from != module => {
                let declaration = found.ident(item).map_or(name.span, |it| it.span);
                Err(errors::private_item(name.span, self.text(name.name), declaration))
            }
            Some(&Binding::Item(item)) => Ok(Some(ItemId { module, item })),
            Some(&Binding::Import(import)) if found.imports[import].is_public => {
                limits::EXPORT_CHAIN.check(hops).map_err(|error| error.at(name.span))?;
                let path = found.imports[import].path.clone();
                self.item_at(module, &path, hops + 1).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn through_wildcards(&mut self, from: usize, name: Ident) -> Result<Option<ItemId>, Diagnostic> {
        let mut chosen = None;
        for path in self.modules[from].wildcards.clone() {
            let module = self.module_at(from, &path)?;
            let Some(item) = self.exported(from, module, name, 0).ok().flatten() else { continue };
            if *chosen.get_or_insert(item) != item {
                return Err(errors::ambiguous_import(name.span, self.text(name.name)));
            }
        }
        Ok(chosen)
    }

    /// The module that a path names in `from`, which is read if this is the first time.
    pub fn module_at(&mut self, from: usize, written: &[Ident]) -> Result<usize, Diagnostic> {
        let (own, last) = (&self.modules[from].path, written[written.len() - 1].span);
        let supers = written.iter().take_while(|it| self.text(it.name) == "super").count();
        let (mut path, rest) = match self.text(written[0].name) {
            "package" => (vec![own[0]], &written[1..]),
            "super" if supers >= own.len() => return Err(errors::above_package(written[supers - 1].span)),
            "super" => (own[..own.len() - supers].to_vec(), &written[supers..]),
            _ => (Vec::new(), written),
        };
        path.extend(rest.iter().map(|it| it.name));
        let found = match self.by_path.get(&path) {
            Some(known) => known.clone(),
            None => {
                let loaded = self.load(&path, last);
                self.by_path.entry(path.clone()).or_insert(loaded).clone()
            }
        };
        let shown = || path.iter().map(|&name| self.text(name)).collect::<Vec<_>>().join("::");
        found.map_err(|reason| errors::no_such_module(last, &shown(), &reason))
    }

    fn load(&mut self, path: &[Name], reached_from: Span) -> Result<usize, String> {
        limits::MODULES.check(self.modules.len() + 1).map_err(|error| error.message.clone())?;
        let Included { name, text } = self.find(path)?;
        // One file may have two paths, if it is in two packages.
        let same = |module: &Module| normal_path(&self.sources[module.file].name) == normal_path(&name);
        if let Some(known) = self.modules.iter().position(same) {
            return Ok(known);
        }
        let file = self.sources.add(name, text).map_err(|error| error.message.clone())?;
        Ok(self.read(file, path, Some(reached_from)))
    }

    fn find(&mut self, path: &[Name]) -> Result<Included, String> {
        let segments: Vec<_> = path.iter().map(|&name| &self.words.names[name]).collect();
        let named = self.options.packages.iter().rfind(|(name, _)| name == segments[0]).map(|(_, folder)| folder);
        let folder = if segments[0] == "package" { Some(&self.root) } else { named };
        if segments == ["constants"] && folder.is_none() {
            return Ok(Included { name: COMMAND_LINE.to_owned(), text: constants(self.options).into() });
        }
        let within = if segments.len() == 1 { "package".to_owned() } else { segments[1..].join("/") };
        let stem = match folder.map_or(segments[0], |folder| folder) {
            "" => within,
            folder => format!("{}/{within}", folder.trim_end_matches(['/', '\\'])),
        };
        let is_system = folder.is_none();
        let mut ask = |suffix| {
            (self.includer)(IncludeRequest { name: &format!("{stem}.{suffix}"), includer: "", is_system, depth: 1 })
        };
        ask("wesl").or_else(|reason| ask("wgsl").map_err(|_| reason)).map_err(|reason| match is_system {
            true => format!("no package is called `{}`", segments[0]),
            false if reason.contains("include folder") => format!("there is no '{stem}.wesl' or '{stem}.wgsl'"),
            false => format!("'{stem}.wesl': {reason}"),
        })
    }

    /// Whether the host knows an item by its name.
    pub fn is_named_by_host(&self, ItemId { module, item }: ItemId) -> bool {
        let (module, item) = (&self.modules[module], &self.modules[module].items[item]);
        let attributes = &module.tokens.all[item.tokens.start..item.name.unwrap_or(item.tokens.start)];
        let is_stage = |name| matches!(self.text(name), "vertex" | "fragment" | "compute");
        item.keyword == Some(Keyword::Override) || attributes.iter().any(|token| token.name.is_some_and(is_stage))
    }
}

/// The module `constants`. The last value of a name counts, and one that is not a literal is only a feature.
fn constants(options: &Options) -> String {
    let is_literal = |value: &str| {
        value.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '.') || value.parse::<bool>().is_ok()
    };
    let is_plain = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_.+-".contains(c));
    let mut seen = FxHashSet::default();
    let defines = options.defines.iter().rev().filter(|(name, _)| seen.insert(name));
    let constants = defines.filter(|(name, value)| is_plain(name) && is_plain(value) && is_literal(value));
    constants.map(|(name, value)| format!("const {name} = {value};\n")).collect()
}
