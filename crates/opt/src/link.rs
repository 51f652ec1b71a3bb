//! Joins modules into one, resolving each import to the export of the same name.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Id, Module};
use shadewright_spirv::{Capability, Decoration, LinkageType, Op, Version, unpack_string};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    /// Keep exports, so that the result can be linked again.
    pub create_library: bool,
    /// Let imports that nothing exports stay imports.
    pub allow_partial_linkage: bool,
    /// Accept modules of different SPIR-V versions, and give the result the highest.
    pub use_highest_version: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("there is no module to link")]
    NoInput,
    /// `index` counts the modules from zero.
    #[error("module {} is invalid: {error}", index + 1)]
    Invalid { index: usize, error: shadewright_validate::Error },
    #[error(transparent)]
    Module(#[from] shadewright_ir::Error),
    #[error("one module is SPIR-V {0} and another {1}; `--use-highest-version` allows that")]
    Versions(Version, Version),
    #[error("the modules have different addressing or memory models")]
    MemoryModels,
    #[error("the entry point `{0}` is defined twice for one stage")]
    DuplicateEntryPoint(String),
    #[error("`{0}` is exported twice")]
    DuplicateExport(String),
    #[error("`{0}` is imported, but no module exports it")]
    Unresolved(String),
    #[error("`{0}` is imported with one type and exported with another")]
    TypeMismatch(String),
}

/// Links modules. Types and constants that they share appear once in the result.
pub fn link(modules: &[impl AsRef<[u32]>], options: &LinkOptions) -> Result<Vec<u32>, LinkError> {
    let mut module = Module::default();
    let mut versions = Vec::new();
    for (index, words) in modules.iter().enumerate() {
        shadewright_validate::validate(words.as_ref(), &crate::lenient_rules())
            .map_err(|error| LinkError::Invalid { index, error })?;
        module.append(words.as_ref())?;
        versions.push(Version::from_word(words.as_ref()[1]));
    }
    match versions.iter().min() {
        None => return Err(LinkError::NoInput),
        Some(&lowest) if lowest != module.version && !options.use_highest_version => {
            return Err(LinkError::Versions(lowest, module.version));
        }
        Some(_) => {}
    }
    merge_preambles(&mut module)?;
    merge_types(&mut module);
    relax_copies(&mut module);
    resolve_symbols(&mut module, options)?;
    module.complete_interfaces();
    Ok(module.write()?)
}

/// Replaces each instruction of `list` that has the same words as an earlier one.
fn without_repeats(module: &mut Module, mut list: Vec<Id>) -> Vec<Id> {
    let mut seen = FxHashMap::default();
    list.retain(|&id| {
        let first = *seen.entry((module[id].op, module.operands(id).to_vec())).or_insert(id);
        module.replace(id, first);
        first == id
    });
    list
}

fn merge_preambles(module: &mut Module) -> Result<(), LinkError> {
    module.capabilities = without_repeats(module, module.capabilities.clone());
    module.extensions = without_repeats(module, module.extensions.clone());
    module.models = without_repeats(module, module.models.clone());
    let imports = without_repeats(module, module.imports.iter().map(|import| import.id).collect());
    module.imports.retain(|import| imports.contains(&import.id));
    if module.models.iter().filter(|&&id| module[id].op == Op::MemoryModel).count() > 1 {
        return Err(LinkError::MemoryModels);
    }
    let mut seen = FxHashSet::default();
    match module.entry_points.iter().find(|entry_point| !seen.insert((entry_point.model, &entry_point.packed_name))) {
        Some(repeated) => Err(LinkError::DuplicateEntryPoint(repeated.name().into())),
        None => Ok(()),
    }
}

/// Two types or constants are the same if their words and decorations are. A pointer that is declared ahead is known
/// by the shape of what it leads to, since its pointee does not exist yet.
fn merge_types(module: &mut Module) {
    let mut seen = FxHashMap::default();
    let mut ahead = FxHashMap::default();
    for id in module.take_globals() {
        module.resolve_uses(id);
        let op = module[id].op;
        if op == Op::TypeForwardPointer {
            let pointer = module.argument(id, 0);
            let first = *ahead.entry(outline(module, pointer)).or_insert(pointer);
            module.replace(pointer, first);
            module.globals.extend((first == pointer).then_some(id));
            continue;
        }
        let mut first = id;
        if op.is_type() || module.is_constant(id) {
            first = *seen
                .entry((
                    op,
                    module.resolve(module[id].ty.into()),
                    module.operands(id).to_vec(),
                    decorations(module, id),
                ))
                .or_insert(id);
        }
        module.replace(id, first);
        module.globals.extend((first == id && !module.is_replaced(id)).then_some(id));
    }
}

/// `OpCopyLogical` needs two types, and those may have become one.
fn relax_copies(module: &mut Module) {
    for id in module.ids() {
        if module[id].op == Op::CopyLogical
            && module.resolve(module[id].ty.into()) == module.resolve(module[module.argument(id, 0)].ty.into())
        {
            module[id].op = Op::CopyObject;
        }
    }
}

fn decorations(module: &Module, id: Id) -> Vec<(Op, Vec<u32>)> {
    let mut list: Vec<_> =
        module.annotations(id).filter(|item| !item.is_name()).map(|item| (item.op, item.operands.to_vec())).collect();
    list.sort_unstable();
    list
}

/// The words of everything that `ty` leads to, with each id given as the order in which it was met.
fn outline(module: &Module, ty: Id) -> Vec<u32> {
    let (mut met, mut order, mut words) = (FxHashMap::from_iter([(ty, 0)]), vec![ty], Vec::new());
    let mut next = 0;
    while let Some(&id) = order.get(next) {
        next += 1;
        words.extend([module[id].op.0.into(), module.operands(id).len() as u32]);
        for (index, &word) in module.operands(id).iter().enumerate() {
            words.push(if module[id].is_id(index) {
                *met.entry(module.argument(id, index)).or_insert_with_key(|&used| {
                    order.push(used);
                    order.len() as u32 - 1
                })
            } else {
                word
            });
        }
        words.extend(decorations(module, id).into_iter().flat_map(|(_, operands)| operands));
    }
    words
}

fn resolve_symbols(module: &mut Module, options: &LinkOptions) -> Result<(), LinkError> {
    let declared = module.globals.iter().copied().chain(module.functions.iter().map(|function| function.id));
    let mut symbols: Vec<(Id, String, LinkageType)> = declared
        .filter_map(|id| {
            let (&linkage, name) = module.decoration(id, Decoration::LinkageAttributes)?.split_last()?;
            Some((id, unpack_string(name).into(), LinkageType(linkage)))
        })
        .collect();
    // Exports come first, then definitions that may repeat, then imports.
    symbols.sort_by_key(|&(_, _, linkage)| (linkage == LinkageType::Import, linkage != LinkageType::Export));
    let type_of = |module: &Module, id: Id| {
        if module[id].op == Op::Function { module.argument(id, 1) } else { module.resolve(module[id].ty.into()) }
    };
    let mut definitions = FxHashMap::default();
    for (id, name, linkage) in symbols {
        match definitions.entry(name.clone()) {
            Entry::Occupied(_) if linkage == LinkageType::Export => return Err(LinkError::DuplicateExport(name)),
            Entry::Occupied(entry) if type_of(module, *entry.get()) != type_of(module, id) => {
                return Err(LinkError::TypeMismatch(name));
            }
            Entry::Occupied(entry) => module.replace(id, *entry.get()),
            Entry::Vacant(entry) => {
                let is_built_in = module.has_decoration(id, Decoration::BuiltIn);
                if linkage == LinkageType::Import && !options.allow_partial_linkage && !is_built_in {
                    return Err(LinkError::Unresolved(name));
                } else if linkage != LinkageType::Import && !options.create_library {
                    module.undecorate(id, Decoration::LinkageAttributes);
                }
                entry.insert(id);
            }
        }
    }
    let is_linkable = options.create_library
        || definitions.values().any(|&id| module.has_decoration(id, Decoration::LinkageAttributes));
    let (mut functions, mut capabilities) =
        (std::mem::take(&mut module.functions), std::mem::take(&mut module.capabilities));
    functions.retain(|function| !module.is_replaced(function.id));
    // A module with no entry point is valid only as a library.
    capabilities.retain(|&id| {
        is_linkable || module.entry_points.is_empty() || module.literal(id, 0) != Capability::Linkage.into()
    });
    (module.functions, module.capabilities) = (functions, capabilities);
    // An import may have stood before a global that points to it, and its export may stand after.
    module.sort_globals();
    Ok(())
}
