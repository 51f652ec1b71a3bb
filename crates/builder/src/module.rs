//! Entry points, execution modes and imports, and the finished module.

use shadewright_source::{Diagnostic, limits};
use shadewright_spirv::{ExecutionMode, ExecutionModel, Id, MAGIC, Op, StorageClass, Version};

use crate::section::{push, push_with_text};
use crate::{Builder, Traits, Words};

/// Khronos has not assigned this tool a number, and 0 is allowed.
const GENERATOR: u32 = 0;

pub(crate) struct EntryPoint {
    model: ExecutionModel,
    function: Id,
    name: String,
    interface: Vec<Id>,
}

impl Builder {
    /// Declares an entry point. Its interface is the variables that its code uses, and `also`.
    pub fn entry_point(&mut self, model: ExecutionModel, function: Id, name: &str, also: &[Id]) {
        self.require_row(model.row());
        self.entry_points.push(EntryPoint { model, function, name: name.to_owned(), interface: also.to_vec() });
    }

    /// The grammar decides whether the operands are literals or ids.
    pub fn execution_mode(&mut self, function: Id, mode: ExecutionMode, operands: &[u32]) {
        let takes_ids = mode.row().and_then(|row| row.operands().first()).is_some_and(|first| first.kind.is_id());
        self.execution_mode_with(
            if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode },
            function,
            mode,
            operands,
        );
    }

    /// Sets a mode with the given instruction, for modes that the grammar may not know.
    pub fn execution_mode_with(&mut self, op: Op, function: Id, mode: ExecutionMode, operands: &[u32]) {
        self.require_op(op);
        self.require_row(mode.row());
        let words: Words = [mode.0].into_iter().chain(self.fitting(3, operands).iter().copied()).collect();
        self.modes.add(op, function, &words);
    }

    /// The id of an extended instruction set.
    pub fn import(&mut self, set: &str) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|(name, _)| name == set) {
            return id;
        }
        if set.starts_with("SPV_") {
            self.require_extension(set);
        } else if set.starts_with("NonSemantic.") && self.version < Version::V1_6 {
            self.require_extension("SPV_KHR_non_semantic_info");
        }
        let id = self.id();
        self.imports.push((set.to_owned(), id));
        id
    }

    /// The module's words, or the first limit that it passed.
    pub fn finish(mut self) -> Result<Vec<u32>, Diagnostic> {
        self.require_row(self.addressing_model.row());
        self.require_row(self.memory_model.row());
        self.within(limits::IDS, self.ids.len());
        let mut head = Vec::with_capacity(128);
        head.extend([MAGIC, self.version.word(), GENERATOR, self.ids.len() as u32, 0]);
        self.write_requirements(&mut head);
        for (set, id) in std::mem::take(&mut self.imports) {
            let length = push_with_text(&mut head, Op::ExtInstImport, &[id], &set, &[]);
            self.within(limits::INSTRUCTION_WORDS, length);
        }
        push(&mut head, Op::MemoryModel, [self.addressing_model.0, self.memory_model.0], &[]);
        for entry in std::mem::take(&mut self.entry_points) {
            let interface = self.interface(&entry);
            let length =
                push_with_text(&mut head, Op::EntryPoint, &[entry.model.0, entry.function], &entry.name, &interface);
            self.within(limits::INSTRUCTION_WORDS, length);
        }
        if let Some(error) = self.error {
            return Err(error);
        }
        let sections = [
            &head[..],
            self.modes.contents(),
            &self.debug.sources,
            &self.debug.names,
            &self.debug.processes,
            self.annotations.contents(),
            self.globals.contents(),
            &self.functions.declarations,
            &self.functions.definitions,
        ];
        Ok(sections.concat())
    }

    fn interface(&self, entry: &EntryPoint) -> Vec<Id> {
        let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(28, Default::default());
        let (mut work, mut variables) = (Vec::with_capacity(64), Vec::with_capacity(16));
        work.extend(entry.interface.iter().chain([&entry.function]));
        while let Some(id) = work.pop() {
            if !seen.insert(id) {
                continue;
            }
            if !self.traits(id).contains(Traits::GLOBAL_VARIABLE) {
                work.extend(self.functions.uses.get(&id).into_iter().flatten());
            } else if self.version >= Version::V1_4
                || matches!(StorageClass(self.definition(id)[2]), StorageClass::Input | StorageClass::Output)
            {
                variables.push(id);
            }
        }
        variables.sort_unstable();
        variables
    }
}
