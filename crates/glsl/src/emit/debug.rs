//! Debug information: `OpLine` with the source text, or `NonSemantic.Shader.DebugInfo.100`.

use rustc_hash::FxHashMap;
use shadewright_builder::Builder;

use shadewright_source::Span;
use shadewright_spirv::{Id, SourceLanguage, Version};

use super::{Emitter, Slot};
use crate::options::DebugInfo;
use crate::program::{Function, Usage, Variable, VariableId};
use crate::types::{StructId, Type};

// The set's instruction numbers.
const COMPILATION_UNIT: u32 = 1;
const TYPE_FUNCTION: u32 = 8;
const GLOBAL_VARIABLE: u32 = 18;
const FUNCTION: u32 = 20;
const LEXICAL_BLOCK: u32 = 21;
const LOCAL_VARIABLE: u32 = 26;
const DECLARE: u32 = 28;
const EXPRESSION: u32 = 31;
const SOURCE: u32 = 35;
const FUNCTION_DEFINITION: u32 = 101;
const SOURCE_CONTINUED: u32 = 102;
const ENTRY_POINT: u32 = 107;

// Its flags.
pub const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

/// What has been described so far.
#[derive(Default)]
pub struct State {
    /// 0 without non-semantic information.
    pub unit: Id,
    /// The `DebugSource` of each file name's `OpString`.
    sources: FxHashMap<Id, Id>,
    pub types: FxHashMap<Type, Id>,
    /// The blocks behind the references that are being described, the innermost last.
    pub open_references: Vec<StructId>,
    /// How many lines each file has whose text is in the module, by its name's `OpString`.
    line_counts: FxHashMap<Id, u32>,
}

impl Emitter<'_> {
    pub(super) fn describe_sources(&mut self) {
        let (dialect, level) = (&self.program.dialect, self.options.debug_info);
        let (language, version) =
            (if dialect.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL }, dialect.version.into());
        if level == DebugInfo::Stripped {
            return;
        }
        if level != DebugInfo::Lines {
            self.builder.source(language, version, None);
        }
        dialect.enabled.iter().for_each(|extension| self.builder.source_extension(extension.name()));
        let mut comments = self.describe_options();
        let is_other_input = |id| self.session.inputs.contains(&id) && !self.program.files.contains(&id);
        for (_, file) in self
            .session
            .sources
            .files()
            .filter(|(id, file)| level >= DebugInfo::Lines && file.name != crate::PREAMBLE && !is_other_input(*id))
        {
            let name = self.builder.string(&file.name);
            if level == DebugInfo::Lines {
                let text = std::mem::take(&mut comments) + &file.text;
                self.builder.source(language, version, Some((name, Some(&text))));
            } else if level == DebugInfo::NonSemanticWithSource {
                self.debug.line_counts.insert(name, file.text.lines().count() as u32);
                self.debug_source(name, Some(&file.text));
            } else {
                self.debug_source(name, None);
            }
        }
        if level > DebugInfo::Lines {
            let start = self.session.sources[self.program.files[0]].start;
            let ([source, ..], [version, dwarf, language]) =
                (self.position(Span::new(start, start)), self.numbers([1, 4, language.0]));
            self.debug.unit = self.builder.debug_global(COMPILATION_UNIT, &[version, dwarf, source, language]);
        }
    }

    /// Records what a tool needs to compile the embedded source again, in glslang's words.
    /// SPIR-V 1.0 has no instruction for that, so there it is returned, as comments to put before the source.
    fn describe_options(&mut self) -> String {
        let options = self.options;
        if options.debug_info < DebugInfo::Lines {
            return String::new();
        }
        let directive = |line: &str| match line.trim_end().splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["#define", name, value] => Some(format!("define-macro {name}={value}")),
            ["#define", name] => Some(format!("define-macro {name}")),
            ["#undef", name] => Some(format!("undef-macro {name}")),
            _ => None,
        };
        let switches = [
            (options.auto_bindings, "auto-map-bindings"),
            (options.auto_locations, "auto-map-locations"),
            (options.invert_y, "invert-y"),
            (options.nan_clamp, "nan-clamp"),
            (options.hlsl_offsets, "hlsl-offsets"),
        ];
        let mut steps: Vec<_> = options.preamble.lines().filter_map(directive).collect();
        steps.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name.to_string()));
        steps.push(format!("client {}100", if self.program.dialect.is_vulkan() { "vulkan" } else { "opengl" }));
        steps.push(format!("target-env spirv{}", options.spirv_version));
        steps.push(format!("entry-point {}", options.entry_point.as_deref().unwrap_or("main")));
        if options.spirv_version == Version::V1_0 {
            let comments =
                steps.iter().map(|step| format!("// OpModuleProcessed {}\n", step.replace(['\n', '\r'], " ")));
            return comments.chain(["#line 1\n".to_owned()]).collect();
        }
        steps.iter().for_each(|step| self.builder.processed(step));
        String::new()
    }

    fn debug_source(&mut self, name: Id, text: Option<&str>) -> Id {
        if let Some(&known) = self.debug.sources.get(&name) {
            return known;
        }
        let pieces: Vec<Id> = text
            .into_iter()
            .flat_map(Builder::pieces)
            .map(|piece| self.builder.string(&piece.replace('\0', " ")))
            .collect();
        let source = self.builder.debug_global(SOURCE, &[&[name], &pieces[..pieces.len().min(1)]].concat());
        pieces.iter().skip(1).for_each(|&piece| _ = self.builder.debug_global(SOURCE_CONTINUED, &[piece]));
        self.debug.sources.insert(name, source);
        source
    }

    /// Notes which source is being emitted.
    #[inline]
    pub(super) fn locate(&mut self, span: Span) {
        self.builder.span = span;
        if self.has_lines {
            self.set_line(span);
        }
    }

    /// A file name's `OpString`, and a line in it.
    fn line_of(&mut self, span: Span) -> (Id, u32) {
        let (name, line) = self.session.sources.line_of(span.start);
        let name = self.builder.string(name);
        if !self.debug.line_counts.contains_key(&name) {
            return (name, if self.debug.unit == 0 { line } else { line.max(1) });
        }
        // A debugger shows the embedded text as it is, so there the numbers that `#line` gives would mislead it.
        let (name, line) = self.session.sources.physical_line_of(span.start);
        let name = self.builder.string(name);
        (name, line.min(self.debug.line_counts.get(&name).map_or(line, |&count| count.max(1))))
    }

    fn set_line(&mut self, span: Span) {
        let (name, line) = self.line_of(span);
        let file = if self.debug.unit == 0 { name } else { self.debug_source(name, None) };
        self.builder.set_line(file, line, 0);
    }

    /// The operands that say where something is: its source, line and column.
    pub(super) fn position(&mut self, span: Span) -> [Id; 3] {
        let (name, line) = self.line_of(span);
        [self.debug_source(name, None), self.builder.uint(line), self.builder.uint(0)]
    }

    pub(super) fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> [Id; N] {
        numbers.map(|number| self.builder.uint(number))
    }

    /// Constants are folded away, so a debugger knows them only from this. Tables are left out, for their size.
    pub(super) fn describe_constant(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        let Some(initializer) = variable.initializer.filter(|_| self.debug.unit != 0) else { return };
        match self.slots[id] {
            Slot::Value(value) => self.describe_global(value, variable),
            _ if matches!(variable.ty, Type::Numeric(_)) => {
                let value = self.value(initializer);
                self.describe_global(value, variable);
            }
            _ => {}
        }
    }

    pub(super) fn describe_global(&mut self, pointer: Id, variable: &Variable) {
        if self.debug.unit != 0 {
            let name = self.builder.string(if variable.usage.contains(Usage::ANONYMOUS) {
                ""
            } else {
                self.text(variable.name)
            });
            let (ty, [source, line, column], [flags]) =
                (self.debug_type(variable.ty), self.position(variable.span), self.numbers([IS_DEFINITION]));
            self.builder.debug_global(
                GLOBAL_VARIABLE,
                &[name, ty, source, line, column, self.debug.unit, name, pointer, flags],
            );
        }
    }

    pub(super) fn describe_function(&mut self, function: &Function, id: Id, is_entry_point: bool) {
        if self.debug.unit == 0 {
            return;
        }
        let types =
            [function.result].into_iter().chain(function.parameters.iter().map(|&id| self.program.variables[id].ty));
        let mut signature: Vec<Id> = types.map(|ty| self.debug_type(ty)).collect();
        signature.insert(0, self.builder.uint(IS_PUBLIC));
        let (name, ty, [source, line, column]) = (
            self.builder.string(self.text(function.name)),
            self.builder.debug_global(TYPE_FUNCTION, &signature),
            self.position(function.span),
        );
        let scope = self
            .builder
            .debug_global(FUNCTION, &[name, ty, source, line, column, self.debug.unit, name, signature[0], line]);
        if is_entry_point {
            let (compiler, arguments) = (
                self.builder.string(concat!("Shadewright ", env!("CARGO_PKG_VERSION"))),
                self.builder.string(&self.options.command_line),
            );
            self.builder.debug_global(ENTRY_POINT, &[scope, self.debug.unit, compiler, arguments]);
        }
        self.builder.set_debug_scope(Some(scope));
        self.set_line(function.span);
        self.builder.debug_local(FUNCTION_DEFINITION, &[scope, id]);
    }

    /// `argument` counts a parameter's position from 1.
    #[inline]
    pub(super) fn describe_local(&mut self, id: VariableId, argument: Option<u32>) {
        let (Some(scope), Slot::Pointer(pointer)) = (self.builder.debug_scope(), self.slots[id]) else { return };
        let variable = &self.program.variables[id];
        let (name, ty, [source, line, column]) =
            (self.builder.string(self.text(variable.name)), self.debug_type(variable.ty), self.position(variable.span));
        let mut operands = vec![name, ty, source, line, column, scope, self.builder.uint(IS_LOCAL)];
        operands.extend(argument.map(|position| self.builder.uint(position)));
        let (local, expression) =
            (self.builder.debug_global(LOCAL_VARIABLE, &operands), self.builder.debug_global(EXPRESSION, &[]));
        self.builder.debug_local(DECLARE, &[local, pointer, expression]);
    }

    /// Opens a lexical block, and returns the scope to go back to.
    #[inline]
    pub(super) fn enter_debug_scope(&mut self, span: Span) -> Option<Id> {
        let (outer, [source, line, column]) = (self.builder.debug_scope()?, self.position(span));
        let scope = self.builder.debug_global(LEXICAL_BLOCK, &[source, line, column, outer]);
        self.builder.set_debug_scope(Some(scope))
    }
}
