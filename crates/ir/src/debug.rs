//! Source positions, and the instructions that only a debugger reads.

use std::borrow::Cow;

use shadewright_spirv::{ExtInstSet, Op, ShaderDebugInfo, SourceLanguage};

use crate::{Id, Module};

/// Where in the source an instruction came from: the instructions in force there, each of which may be `NONE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// An `OpLine`.
    pub line: Id,
    /// A `DebugLine`.
    pub debug_line: Id,
    /// A `DebugScope`.
    pub scope: Id,
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine<'a> {
    /// The file's name, as the compiler was given it.
    pub file: Cow<'a, str>,
    /// Counted from one.
    pub line: u32,
}

/// Where `DebugDeclare` has its variable and `DebugValue` its value.
const SUBJECT: usize = 3;

impl Module {
    /// The language that the module was compiled from, and its version, if an `OpSource` says.
    pub fn source_language(&self) -> Option<(SourceLanguage, u32)> {
        let &source = self.sources.iter().rfind(|&&id| self[id].op == Op::Source)?;
        Some((SourceLanguage(self.literal(source, 0)), self.literal(source, 1)))
    }

    /// The position in force at an instruction.
    #[inline]
    pub fn place_of(&self, id: Id) -> Place {
        self.places[self[id].place as usize]
    }

    /// The line that an instruction came from, by either kind of debug information.
    pub fn source_line(&self, id: Id) -> Option<SourceLine<'_>> {
        let Place { line, debug_line, .. } = self.place_of(id);
        let (file, line) = if debug_line.is_some() {
            // `DebugLine` has a `DebugSource` and then the first line; `DebugSource` starts with the file's name.
            let (source, first_line) = (self.argument(debug_line, 2), self.argument(debug_line, 3));
            (self.argument(source, 2), self.index(first_line)?)
        } else {
            (self.argument(line.present()?, 0), self.literal(line, 1))
        };
        Some(SourceLine { file: self.string(file, 0), line })
    }

    /// Which instruction of the debug information sets `id` is. They number theirs alike.
    #[inline]
    pub fn debug_instruction(&self, id: Id) -> Option<ShaderDebugInfo> {
        let extended = self.extended(id)?;
        matches!(extended.set, ExtInstSet::ShaderDebugInfo | ExtInstSet::OpenClDebugInfo | ExtInstSet::DebugInfo)
            .then_some(ShaderDebugInfo(extended.number))
    }

    /// The variable of a `DebugDeclare`, or the value of a `DebugValue`.
    #[inline]
    pub fn debug_subject(&self, id: Id) -> Id {
        self.argument(id, SUBJECT)
    }

    /// Makes a `DebugDeclare` or a `DebugValue` the given one of the two, about `subject`.
    pub fn set_debug_subject(&mut self, id: Id, instruction: ShaderDebugInfo, subject: Id) {
        self.set_operand(id, 1, instruction);
        self.set_operand(id, SUBJECT, subject);
    }

    /// Whether `id` is, or is an instruction of, an imported set whose name starts with `NonSemantic.`.
    pub fn is_non_semantic(&self, id: Id) -> bool {
        match self[id].op {
            Op::ExtInstImport => match self.imported_set(id) {
                Some(set) => set.is_non_semantic(),
                None => self.string(id, 0).starts_with("NonSemantic."),
            },
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let import = self.argument(id, 0);
                self[import].op == Op::ExtInstImport && self.is_non_semantic(import)
            }
            _ => false,
        }
    }
}
