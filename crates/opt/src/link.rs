//! Joins modules into one, resolving each import to the export of the same name.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Id, Module};
use shadewright_spirv::{Capability, Decoration, LinkageType, Op, Version, unpack_string};

/// What the linker allows. The default makes a whole program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    /// Keep exports, so that the result can be linked again.
    pub create_library: bool,
    /// Let imports that nothing exports stay imports.
    pub allow_partial_linkage: bool,
    /// Accept modules of different SPIR-V versions, and give the result the highest.
    pub use_highest_version: bool,
}

/// Why modules could not be linked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// The list was empty.
    #[error("there is no module to link")]
    NoInput,
    /// One of the modules is invalid.
    #[error("module {} is invalid: {error}", index + 1)]
    Invalid {
        /// Which, counted from zero.
        index: usize,
        /// The rule that it breaks.
        error: shadewright_validate::Error,
    },
    /// A module could not be read, or the result written.
    #[error(transparent)]
    Module(#[from] shadewright_ir::Error),
    /// The lowest and the highest version differ.
    #[error("one module is SPIR-V {0} and another {1}; `--use-highest-version` allows that")]
    Versions(Version, Version),
    /// Their `OpMemoryModel`s differ.
    #[error("the modules have different addressing or memory models")]
    MemoryModels,
    /// Two entry points of one stage have this name.
    #[error("the entry point `{0}` is defined twice for one stage")]
    DuplicateEntryPoint(String),
    /// Two exports have this name.
    #[error("`{0}` is exported twice")]
    DuplicateExport(String),
    /// No export has the name of this import.
    #[error("`{0}` is imported, but no module exports it")]
    Unresolved(String),
    /// The import and the export of this name do not fit.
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
    crate::duplicates::remove(&mut module);
    check_preamble(&module)?;
    resolve_symbols(&mut module, options)?;
    module.complete_interfaces();
    Ok(module.write()?)
}

fn check_preamble(module: &Module) -> Result<(), LinkError> {
    if module.models.iter().filter(|&&id| module[id].op == Op::MemoryModel).count() > 1 {
        return Err(LinkError::MemoryModels);
    }
    let mut seen = FxHashSet::default();
    match module.entry_points.iter().find(|entry_point| !seen.insert((entry_point.model, &entry_point.packed_name))) {
        Some(repeated) => Err(LinkError::DuplicateEntryPoint(repeated.name().into())),
        None => Ok(()),
    }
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
    let mut functions = std::mem::take(&mut module.functions);
    functions.retain(|function| !module.is_replaced(function.id));
    // A module with no entry point is valid only as a library.
    let is_library = is_linkable || module.entry_points.is_empty();
    module.retain_capabilities(|capability| is_library || capability != Capability::Linkage);
    module.functions = functions;
    // An import may have stood before a global that points to it, and its export may stand after.
    module.sort_globals();
    Ok(())
}
