//! The [`Analysis`] of WESL: that of the linked text, moved back to the files, and with their imports added.

use rustc_hash::FxHashMap;
use shadewright_source::analysis::{Access, Analysis, Choices, Kind, Mention};
use shadewright_source::{FileId, Includer, Sources, Span};

use super::linker::{ItemId, Linker};
use super::{Linked, Options};
use crate::analysis::Wgsl;
use crate::syntax::{Ident, Keyword};

/// Finds what each name stands for in a shader, and in what it uses of other modules.
pub fn analyse(mut sources: Sources, file: FileId, options: &Options, includer: &mut Includer) -> Analysis {
    let mut linker = Linker::new(&mut sources, file, options, includer);
    linker.reach();
    // An editor also wants what the shader imports and does not use yet.
    let (followed, mut visible) = (linker.reached.len(), Vec::new());
    for name in imported_names(&mut linker) {
        if let Ok(Some(item)) = linker.resolve(0, &[name]) {
            linker.keep(item);
            visible.push((linker.text(name.name).to_owned(), item));
        }
    }
    linker.follow(followed);
    let linked = linker.write();
    let mut analysis = match linked.as_sources(linker.sources, false) {
        Ok((own, file)) => crate::analyse(own, file),
        Err(_) => Analysis::new(Sources::default(), Wgsl),
    };
    move_to_files(&mut analysis, &linked, linker.sources);
    add_imports(&mut analysis, &mut linker, visible);
    add_paths(&mut analysis, &mut linker);
    analysis.inactive = linker.modules.iter().flat_map(|module| module.inactive.clone()).collect();
    analysis.sources = sources;
    analysis
}

/// The names that the shader's imports bind, those of wildcards included.
fn imported_names(linker: &mut Linker) -> Vec<Ident> {
    let mut names: Vec<_> = linker.modules[0].imports.iter().map(|import| import.bound).collect();
    for path in linker.modules[0].wildcards.clone() {
        let Ok(module) = linker.module_at(0, &path).map(|module| &linker.modules[module]) else { continue };
        names.extend((0..module.items.len()).filter_map(|item| module.ident(item)));
    }
    names
}

fn move_to_files(analysis: &mut Analysis, linked: &Linked, sources: &Sources) {
    for declaration in analysis.declarations.values_mut() {
        declaration.span = declaration.span.map(|span| linked.origin(span));
        declaration.end = declaration.end.map(|end| linked.origin(Span::new(end.saturating_sub(1), end)).end);
        let written = declaration.span.map_or("", |span| sources.text(span));
        if written != declaration.name && !written.is_empty() {
            // The linker has given it a longer name, which comes before any parameter.
            let (signature, cut) = (&mut declaration.signature, declaration.name.len().saturating_sub(written.len()));
            if cut > 0 && signature.text.contains(&declaration.name) {
                signature.text = signature.text.replacen(&declaration.name, written, 1);
                signature.parameters.iter_mut().for_each(|range| *range = range.start - cut..range.end - cut);
            }
            declaration.name = written.to_owned();
        }
    }
    let mentions = analysis.mentions.iter_mut().map(|it| &mut it.span);
    let accesses = analysis.accesses.iter_mut().map(|it| &mut it.span);
    mentions.chain(accesses).chain(&mut analysis.scopes).for_each(|span| *span = linked.origin(*span));
}

/// Makes each name in an `import` statement a mention of its item, or a link to its module.
fn add_imports(analysis: &mut Analysis, linker: &mut Linker, visible: Vec<(String, ItemId)>) {
    let declared: FxHashMap<_, _> = analysis.declarations.iter().filter_map(|(id, it)| Some((it.span?, id))).collect();
    let find = |linker: &Linker, id: ItemId| declared.get(&linker.modules[id.module].ident(id.item)?.span).copied();
    analysis.imports = visible.into_iter().filter_map(|(name, id)| Some((name, find(linker, id)?))).collect();
    for index in 0..linker.modules[0].imports.len() {
        let (path, bound) = (linker.modules[0].imports[index].path.clone(), linker.modules[0].imports[index].bound);
        let (last, folders) = (path[path.len() - 1], &path[..path.len() - 1]);
        linker.prefixes.push((0, folders.to_vec(), last.span));
        if let Some(declaration) = linker.resolve(0, &[bound]).ok().flatten().and_then(|id| find(linker, id)) {
            analysis.mentions.extend([last.span, bound.span].map(|span| Mention { span, declaration }));
        } else if let Ok(module) = linker.module_at(0, &path) {
            analysis.links.push((last.span, linker.modules[module].file));
        }
    }
}

/// Lists what may follow each `::` of the shader, and links the name before it to its file.
fn add_paths(analysis: &mut Analysis, linker: &mut Linker) {
    let unfinished = linker.modules[0].unfinished.iter().map(|(path, gap)| (0, path.to_vec(), *gap));
    let prefixes: Vec<_> = unfinished.chain(std::mem::take(&mut linker.prefixes)).collect();
    for (from, path, span) in prefixes {
        let Some(last) = path.last() else { continue };
        let Ok(module) = linker.module_at(from, &linker.expand(from, &path)) else { continue };
        let module = &linker.modules[module];
        let offered =
            module.items.iter().enumerate().filter(|(_, item)| !item.is_private).filter_map(|(index, item)| {
                let kind = match item.keyword? {
                    Keyword::Fn => Kind::Function,
                    Keyword::Struct | Keyword::Alias => Kind::Type,
                    Keyword::Var => Kind::Variable,
                    _ => Kind::Constant,
                };
                Some((linker.text(module.ident(index)?.name).to_owned(), kind))
            });
        analysis.accesses.push(Access { span, choices: Choices::Names(offered.collect()) });
        analysis.links.push((last.span, module.file));
    }
}
