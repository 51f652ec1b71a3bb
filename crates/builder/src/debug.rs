//! Names, source text and source locations.
//!
//! A location is written only before an instruction that is really emitted, and again at the start of each block.

use shadewright_source::limits;
use shadewright_spirv::{Id, Op, SourceLanguage};

use crate::Builder;
use crate::section::{push, push_with_text};

/// The longest text that fits in an instruction beside a few other operands.
const MOST_TEXT: usize = 4 * (limits::INSTRUCTION_WORDS.most - 8);

/// The instruction numbers of `NonSemantic.Shader.DebugInfo.100` that the builder emits itself.
const DEBUG_SCOPE: u32 = 23;
const DEBUG_LINE: u32 = 103;

/// A place in the source. The file is an `OpString`, or in a debug scope a `DebugSource`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Location {
    file: Id,
    line: u32,
    column: u32,
}

/// The module's debug sections, and the location that the next instruction is to have.
#[derive(Default)]
pub(crate) struct Debug {
    pub sources: Vec<u32>,
    pub names: Vec<u32>,
    pub processes: Vec<u32>,

    strings: rustc_hash::FxHashMap<Box<str>, Id>,
    location: Option<Location>,
    /// The location that was last written in the open block.
    written: Option<Location>,
    /// The non-semantic scope. While there is one, locations are `DebugLine`s and name a `DebugSource`.
    scope: Option<Id>,
    scope_is_stale: bool,
    /// Whether the location must be written before the next instruction.
    pub is_stale: bool,
}

impl Debug {
    pub fn new() -> Self {
        Self { names: Vec::with_capacity(512), ..Self::default() }
    }

    /// A location ends with its block.
    #[inline]
    pub fn start_block(&mut self) {
        self.is_stale = self.location.is_some();
        (self.scope_is_stale, self.written) = (true, None);
    }
}

impl Builder {
    /// Gives an id the name that reflection and debuggers show. One too long for an instruction is cut short.
    pub fn name(&mut self, target: Id, name: &str) {
        push_with_text(&mut self.debug.names, Op::Name, &[target], first_piece(name), &[]);
    }

    /// Like [`Self::name`], for the member of a structure type with this index.
    pub fn member_name(&mut self, structure: Id, member: u32, name: &str) {
        push_with_text(&mut self.debug.names, Op::MemberName, &[structure, member], first_piece(name), &[]);
    }

    /// An `OpString`. Text that does not fit in one is an error; see [`Self::pieces`].
    pub fn string(&mut self, text: &str) -> Id {
        let text = text.split_once('\0').map_or(text, |(before, _)| before);
        if let Some(&known) = self.debug.strings.get(text) {
            return known;
        }
        let id = self.id();
        let length = push_with_text(&mut self.debug.sources, Op::String, &[id], text, &[]);
        self.within(limits::INSTRUCTION_WORDS, length);
        self.debug.strings.insert(text.into(), id);
        id
    }

    /// Splits text into at least one piece, each of which fits in an instruction.
    pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
        let mut is_first = true;
        std::iter::from_fn(move || {
            let piece = first_piece(text);
            text = &text[piece.len()..];
            (std::mem::take(&mut is_first) || !piece.is_empty()).then_some(piece)
        })
    }

    /// Records the language and, if given, a file's name (an `OpString`) and its text.
    pub fn source(&mut self, language: SourceLanguage, version: u32, file: Option<(Id, Option<&str>)>) {
        let words = &mut self.debug.sources;
        let Some((file, Some(text))) = file else {
            return push(words, Op::Source, [language.0, version], file.map(|(file, _)| file).as_slice());
        };
        for (index, piece) in Self::pieces(&text.replace('\0', " ")).enumerate() {
            match index {
                0 => push_with_text(words, Op::Source, &[language.0, version, file], piece, &[]),
                _ => push_with_text(words, Op::SourceContinued, &[], piece, &[]),
            };
        }
    }

    /// Records a step or an option of the compilation. It needs SPIR-V 1.1.
    pub fn processed(&mut self, process: &str) {
        push_with_text(
            &mut self.debug.processes,
            Op::ModuleProcessed,
            &[],
            first_piece(&process.replace('\0', " ")),
            &[],
        );
    }

    /// Records an extension of the source language.
    pub fn source_extension(&mut self, name: &str) {
        push_with_text(&mut self.debug.sources, Op::SourceExtension, &[], first_piece(name), &[]);
    }

    /// Gives the code that follows a source location. `file` is an `OpString`, or in a debug scope a `DebugSource`.
    pub fn set_line(&mut self, file: Id, line: u32, column: u32) {
        self.debug.location = Some(Location { file, line, column });
        self.debug.is_stale = self.debug.location != self.debug.written;
    }

    /// Gives the code that follows no source location.
    pub fn clear_line(&mut self) {
        (self.debug.location, self.debug.is_stale) = (None, false);
    }

    /// Puts the code that follows in a scope of `NonSemantic.Shader.DebugInfo.100`. Returns the scope before.
    pub fn set_debug_scope(&mut self, scope: Option<Id>) -> Option<Id> {
        self.debug.start_block();
        std::mem::replace(&mut self.debug.scope, scope)
    }

    /// What [`Self::set_debug_scope`] set last.
    #[inline]
    pub fn debug_scope(&self) -> Option<Id> {
        self.debug.scope
    }

    /// An instruction of `NonSemantic.Shader.DebugInfo.100` that belongs among the types.
    pub fn debug_global(&mut self, instruction: u32, operands: &[Id]) -> Id {
        let (void, set) = (self.void(), self.debug_set());
        self.global_op(Op::ExtInst, void, &[&[set, instruction], operands].concat())
    }

    /// An instruction of `NonSemantic.Shader.DebugInfo.100` in the current block.
    pub fn debug_local(&mut self, instruction: u32, operands: &[Id]) {
        let (void, set) = (self.void(), self.debug_set());
        self.op(Op::ExtInst, void, &[&[set, instruction], operands].concat());
    }

    pub(crate) fn write_function_location(&mut self, head: &mut Vec<u32>) {
        if let Some(Location { file, line, column }) = self.debug.location.filter(|_| self.debug.scope.is_none()) {
            push(head, Op::Line, [file, line, column], &[]);
        }
    }

    /// Writes the location before an instruction, unless that must directly follow the one before it.
    #[cold]
    pub(crate) fn write_location(&mut self, before: Op) {
        let Some(Location { file, line, column }) = self.debug.location.filter(|_| before != Op::Phi) else { return };
        (self.debug.is_stale, self.debug.written) = (false, self.debug.location);
        let Some(scope) = self.debug.scope else {
            return push(&mut self.function.body, Op::Line, [file, line, column], &[]);
        };
        if std::mem::take(&mut self.debug.scope_is_stale) {
            self.debug_local(DEBUG_SCOPE, &[scope]);
        }
        let (line, column) = (self.uint(line), self.uint(column));
        self.debug_local(DEBUG_LINE, &[file, line, line, column, column]);
    }

    fn debug_set(&mut self) -> Id {
        self.import("NonSemantic.Shader.DebugInfo.100")
    }
}

fn first_piece(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_TEXT)]
}
