//! What a module declares before its types: capabilities, extensions, imports, entry points and their modes.

use shadewright_spirv::{Capability, ExecutionMode, ExecutionModel, ExtInstSet, Extension, MemoryModel, Op};

use crate::{Id, Module, Operands, TypeId};

/// An `OpEntryPoint`.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// Its stage.
    pub model: ExecutionModel,
    /// The `OpFunction` that it starts at.
    pub function: Id,
    /// Its name as the module packs it, which need not be UTF-8.
    pub packed_name: Vec<u32>,
    /// The global variables that it lists.
    pub interface: Vec<Id>,
}

impl EntryPoint {
    /// The name that a host asks for.
    pub fn name(&self) -> std::borrow::Cow<'_, str> {
        shadewright_spirv::unpack_string(&self.packed_name)
    }
}

/// An `OpExtInstImport`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Import {
    /// The instruction.
    pub id: Id,
    /// What it imports, if the grammar knows that.
    pub set: Option<ExtInstSet>,
}

/// An `OpExecutionMode` or an `OpExecutionModeId`.
#[derive(Clone, Copy, Debug)]
pub struct Mode<'a> {
    /// The instruction.
    pub id: Id,
    /// The function of the entry points that it is for.
    pub function: Id,
    /// Which mode it is.
    pub mode: ExecutionMode,
    /// The mode's parameters. For `OpExecutionModeId`, [`Module::argument`] reads them from position 2 on.
    pub parameters: &'a [u32],
}

impl Module {
    /// The capabilities that are declared, without those that they imply.
    pub fn declared_capabilities(&self) -> impl Iterator<Item = Capability> {
        self.capabilities.iter().map(|&id| Capability(self.literal(id, self[id].operand_count().saturating_sub(1))))
    }

    /// Whether this very capability is declared.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.declared_capabilities().any(|declared| declared == capability)
    }

    /// Declares a capability, with the extension that it needs in the module's version.
    pub fn require(&mut self, capability: Capability) {
        if !self.has_capability(capability) {
            let id = self.add(Op::Capability, TypeId::NONE, capability);
            self.capabilities.push(id);
        }
        let is_core = capability.row().and_then(|row| row.first_version()).is_some_and(|first| first <= self.version);
        let extensions = capability.extensions();
        if let Some(&first) = extensions.first()
            && !is_core
            && !extensions.iter().any(|extension| self.has_extension(*extension))
        {
            self.require_extension(first);
        }
    }

    /// Removes the capabilities that `keep` refuses.
    pub fn retain_capabilities(&mut self, keep: impl Fn(Capability) -> bool) {
        let declared = self.capabilities.iter().zip(self.declared_capabilities());
        self.capabilities = declared.filter(|&(_, capability)| keep(capability)).map(|(&id, _)| id).collect();
    }

    /// Whether an extension is declared.
    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.iter().any(|&id| self.string(id, 0) == extension.name())
    }

    /// Declares an extension.
    pub fn require_extension(&mut self, extension: Extension) {
        if !self.has_extension(extension) {
            let id = self.add(Op::Extension, TypeId::NONE, extension.name());
            self.extensions.push(id);
        }
    }

    /// Removes the extensions whose names `keep` refuses.
    pub fn retain_extensions(&mut self, keep: impl Fn(&str) -> bool) {
        self.extensions = self.extensions.iter().copied().filter(|&id| keep(&self.string(id, 0))).collect();
    }

    /// The `OpExtInstImport` of a set, which is added if there is none.
    pub fn import(&mut self, set: ExtInstSet) -> Id {
        self.imports.iter().find(|import| import.set == Some(set)).map(|import| import.id).unwrap_or_else(|| {
            let id = self.add(Op::ExtInstImport, TypeId::NONE, set.name());
            self.imports.push(Import { id, set: Some(set) });
            id
        })
    }

    /// The set that the `OpExtInstImport` `id` imports, if the grammar knows it.
    #[inline]
    pub(crate) fn imported_set(&self, id: Id) -> Option<ExtInstSet> {
        // While modules are appended, it is among the last.
        self.imports.iter().rfind(|import| import.id == id)?.set
    }

    /// What `OpMemoryModel` says of memory.
    pub fn memory_model(&self) -> MemoryModel {
        MemoryModel(self.models.first().map_or(0, |&id| self.literal(id, 1)))
    }

    /// The execution modes of all entry points.
    pub fn modes(&self) -> impl Iterator<Item = Mode<'_>> {
        self.execution_modes.iter().map(|&id| Mode {
            id,
            function: self.argument(id, 0),
            mode: ExecutionMode(self.literal(id, 1)),
            parameters: self.literals_from(id, 2),
        })
    }

    /// One execution mode of the entry points that start at `function`, if they have it.
    pub fn mode(&self, function: Id, mode: ExecutionMode) -> Option<Mode<'_>> {
        self.modes().find(|known| known.function == function && known.mode == mode)
    }

    /// Gives the entry points that start at `function` an execution mode whose parameters are literals.
    pub fn add_mode(&mut self, function: Id, mode: ExecutionMode, parameters: impl Operands) {
        let id = self.add(Op::ExecutionMode, TypeId::NONE, (function, mode, parameters));
        self.execution_modes.push(id);
    }

    /// Removes the execution modes that `keep` refuses.
    pub fn retain_modes(&mut self, keep: impl Fn(&Mode) -> bool) {
        self.execution_modes = self.modes().filter(keep).map(|mode| mode.id).collect();
    }
}
