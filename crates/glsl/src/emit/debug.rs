//! Debug information: `OpLine` with the source text, or `NonSemantic.Shader.DebugInfo.100`.

use rustc_hash::FxHashMap;
use shadewright_builder::Builder;
use shadewright_eval::Scalar;
use shadewright_source::Span;
use shadewright_spirv::{Id, SourceLanguage};

use super::{Emitter, Slot};
use crate::options::DebugInfo;
use crate::program::{Function, Usage, Variable, VariableId};
use crate::types::Type;

// The set's instruction numbers.
const COMPILATION_UNIT: u32 = 1;
const TYPE_BASIC: u32 = 2;
const TYPE_ARRAY: u32 = 5;
const TYPE_VECTOR: u32 = 6;
const TYPE_FUNCTION: u32 = 8;
const TYPE_COMPOSITE: u32 = 10;
const TYPE_MEMBER: u32 = 11;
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
const TYPE_MATRIX: u32 = 108;

// Its flags.
const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

#[derive(Default)]
pub struct State {
    /// 0 without non-semantic information.
    unit: Id,
    /// The `DebugSource` of each file name's `OpString`.
    sources: FxHashMap<Id, Id>,
    types: FxHashMap<Type, Id>,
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
        let is_other_input = |id| self.session.inputs.contains(&id) && !self.program.files.contains(&id);
        for (_, file) in self
            .session
            .sources
            .files()
            .filter(|(id, file)| level >= DebugInfo::Lines && file.name != crate::PREAMBLE && !is_other_input(*id))
        {
            let name = self.builder.string(&file.name);
            if level == DebugInfo::Lines {
                self.builder.source(language, version, Some((name, Some(&file.text))));
            } else {
                self.debug_source(name, Some(&*file.text).filter(|_| level == DebugInfo::NonSemanticWithSource));
            }
        }
        if level > DebugInfo::Lines {
            let start = self.session.sources[self.program.files[0]].start;
            let ([source, ..], [version, dwarf, language]) =
                (self.position(Span::new(start, start)), self.numbers([1, 4, language.0]));
            self.debug.unit = self.builder.debug_global(COMPILATION_UNIT, &[version, dwarf, source, language]);
        }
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
        if self.options.debug_info >= DebugInfo::Lines {
            self.set_line(span);
        }
    }

    fn set_line(&mut self, span: Span) {
        let (name, line) = self.session.sources.line_of(span.start);
        let name = self.builder.string(name);
        let file = if self.debug.unit == 0 { name } else { self.debug_source(name, None) };
        self.builder.set_line(file, line, 0);
    }

    /// The operands that say where something is: its source, line and column.
    fn position(&mut self, span: Span) -> [Id; 3] {
        let (name, line) = self.session.sources.line_of(span.start);
        let name = self.builder.string(name);
        [self.debug_source(name, None), self.builder.uint(line), self.builder.uint(0)]
    }

    fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> [Id; N] {
        numbers.map(|number| self.builder.uint(number))
    }

    fn debug_type(&mut self, ty: Type) -> Id {
        if let Some(&known) = self.debug.types.get(&ty) {
            return known;
        }
        let id = match (ty, self.types.part(ty).filter(|_| !self.types.is_cooperative_matrix(ty))) {
            (Type::Void, _) => self.builder.void(),
            (_, Some((part, length))) => {
                let (part, count) = (self.debug_type(part), self.builder.uint(length.or_default()));
                match ty {
                    _ if ty.is_matrix() => {
                        let column_major = self.builder.bool(true);
                        self.builder.debug_global(TYPE_MATRIX, &[part, count, column_major])
                    }
                    Type::Numeric(_) => self.builder.debug_global(TYPE_VECTOR, &[part, count]),
                    _ => self.builder.debug_global(TYPE_ARRAY, &[part, count]),
                }
            }
            _ => self.named_debug_type(ty),
        };
        self.debug.types.insert(ty, id);
        id
    }

    fn named_debug_type(&mut self, ty: Type) -> Id {
        let name = self.builder.string(&self.types.name(ty, &self.session.names));
        if let Some(scalar) = ty.as_scalar().or(matches!(ty, Type::Reference(_)).then_some(Scalar::U64)) {
            let encoding = if scalar == Scalar::Bool {
                2
            } else if scalar.is_float() {
                3
            } else if scalar.is_signed() {
                4
            } else {
                6
            };
            let [size, encoding, flags] =
                self.numbers([if scalar == Scalar::Bool { 32 } else { scalar.width() }, encoding, 0]);
            return self.builder.debug_global(TYPE_BASIC, &[name, size, encoding, flags]);
        }
        let definition = if let Type::Struct(id) = ty { Some(&self.types.structs[id]) } else { None };
        let ([source, line, column], [zero, tag, flags]) = (
            self.position(definition.map_or(self.builder.span, |it| it.span)),
            self.numbers([0, definition.is_some().into(), IS_PUBLIC]),
        );
        let mut operands = vec![name, tag, source, line, column, self.debug.unit, name, zero, flags];
        for member in definition.into_iter().flat_map(|it| &it.members).filter(|it| it.is_used || !it.is_optional) {
            let (name, ty, [source, line, column]) =
                (self.builder.string(self.text(member.name)), self.debug_type(member.ty), self.position(member.span));
            operands.push(self.builder.debug_global(TYPE_MEMBER, &[name, ty, source, line, column, zero, zero, flags]));
        }
        self.builder.debug_global(TYPE_COMPOSITE, &operands)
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
            let (compiler, arguments) =
                (self.builder.string(concat!("Shadewright ", env!("CARGO_PKG_VERSION"))), self.builder.string(""));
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
