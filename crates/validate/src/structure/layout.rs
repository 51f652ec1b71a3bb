//! The logical layout of section 2.4. Following it also finds the entry points, functions and blocks.

use std::cell::Cell;

use shadewright_spirv::{
    Capability, Class, ExecutionModel, ExtInstSet, IdMap, Instruction, Op, Row, ShaderDebugInfo as Debug, StorageClass,
    string_bytes, string_words,
};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::index::{Block, EntryFunction, EntryPoint, Function, Marks, NOWHERE};
use crate::opcodes::is_extended;
use crate::stages::Stages;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    #[default]
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    SamplerAddressing,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
    FunctionDeclarations,
    FunctionDefinitions,
    Graphs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Module,
    Parameters,
    Block,
    BetweenBlocks,
    Graph,
}

#[derive(Default)]
pub struct Layout {
    section: Section,
    place: Place,
    pub has_memory_model: bool,
    has_sampler_addressing: bool,
    local_variables: u32,
    near_blocks: [u32; 2],
    /// For each module-scope variable, the number of the last function that used it.
    last_user: IdMap<u32>,
}

/// The section of an instruction that cannot be in a function.
#[inline(always)]
fn section_of(op: Op, row: &Row) -> Option<Section> {
    Some(match op {
        Op::Capability | Op::ConditionalCapabilityINTEL => Section::Capabilities,
        Op::Extension | Op::ConditionalExtensionINTEL => Section::Extensions,
        Op::ExtInstImport => Section::Imports,
        Op::MemoryModel => Section::MemoryModel,
        Op::SamplerImageAddressingModeNV => Section::SamplerAddressing,
        Op::EntryPoint | Op::ConditionalEntryPointINTEL => Section::EntryPoints,
        Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
        Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
        Op::Name | Op::MemberName => Section::Names,
        Op::ModuleProcessed => Section::Processes,
        Op::MemberDecorateIdEXT => Section::Annotations,
        Op::GraphConstantARM | Op::AsmTargetINTEL | Op::AsmINTEL => Section::Declarations,
        Op::ConstantPipeStorage => return None,
        Op::GraphEntryPointARM | Op::GraphARM => Section::Graphs,
        _ if row.class() == Class::Annotation => Section::Annotations,
        _ if matches!(row.class(), Class::TypeDeclaration | Class::ConstantCreation) => Section::Declarations,
        _ => return None,
    })
}

/// Whether the instruction is a common one that belongs only in blocks.
#[inline(always)]
fn is_ordinary(op: Op, row: &Row) -> bool {
    use Class::{Arithmetic, Bit, Composite, Conversion, Memory, RelationalLogical};
    op == Op::Branch || matches!(row.class(), Memory | Arithmetic | Composite | RelationalLogical | Bit | Conversion)
}

/// Whether the instruction is of a common class for which the layout asks only that it be in its section.
#[inline(always)]
fn is_listed(row: &Row) -> bool {
    matches!(row.class(), Class::Debug | Class::Annotation | Class::TypeDeclaration | Class::ConstantCreation)
}

/// For a debug instruction, whether it belongs in a function.
fn is_local_debug(at: &Cursor) -> Option<bool> {
    let (set, number) = at.ext_inst(at.instruction)?;
    let is_local = match Debug(number) {
        Debug::DebugScope | Debug::DebugNoScope | Debug::DebugDeclare | Debug::DebugValue => true,
        Debug::DebugLine | Debug::DebugNoLine | Debug::DebugFunctionDefinition => set == ExtInstSet::ShaderDebugInfo,
        _ => false,
    };
    matches!(set, ExtInstSet::DebugInfo | ExtInstSet::OpenClDebugInfo | ExtInstSet::ShaderDebugInfo).then_some(is_local)
}

impl Layout {
    /// The current block and the first of its function, which dominate whatever comes next.
    #[inline(always)]
    pub fn near_blocks(&self) -> [u32; 2] {
        self.near_blocks
    }

    #[inline(always)]
    pub fn advance<'a>(&mut self, context: &mut Context<'a>, it: Instruction<'a>, index: usize, row: &Row) -> Result {
        match self.place {
            Place::Block if is_ordinary(it.op(), row) => self.in_block(context, it, index, row),
            Place::Module if is_listed(row) && section_of(it.op(), row) == Some(self.section) => Ok(()),
            Place::Module => self.in_module(context, it, index, row),
            Place::Graph => self.in_graph(&context.at(it)),
            _ => self.in_function(context, it, index, row),
        }
    }

    fn enter(&mut self, at: &Cursor, section: Section) -> Result {
        ensure!(at, self.section <= section, "this belongs with the {section:?}, before the {:?}", self.section);
        ensure!(at, self.has_memory_model || section <= Section::MemoryModel, "OpMemoryModel must come before this");
        self.section = section;
        Ok(())
    }

    /// Some instructions may stand in several sections, and stay in the current one if they can.
    #[inline]
    fn section_in_module(&self, at: &Cursor, row: &Row) -> Result<Section> {
        Ok(match at.op() {
            Op::Function => self.section.clamp(Section::FunctionDeclarations, Section::FunctionDefinitions),
            Op::Line | Op::NoLine => self.section.max(Section::Declarations),
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                self.section.clamp(Section::Annotations, Section::Declarations)
            }
            Op::Variable
            | Op::UntypedVariableKHR
            | Op::Undef
            | Op::PoisonKHR
            | Op::ConstantPipeStorage
            | Op::ConditionalCopyObjectINTEL => Section::Declarations,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => match is_local_debug(at) {
                Some(false) => Section::Declarations,
                None if at.decoder.is_non_semantic_set(at.word(3)) => self.section.max(Section::Declarations),
                _ => fail!(at, "this must be in a function"),
            },
            op => match section_of(op, row) {
                Some(section) => section,
                None => fail!(at, "this must be in a function or a graph"),
            },
        })
    }

    #[inline(never)]
    fn in_module<'a>(&mut self, context: &mut Context<'a>, it: Instruction<'a>, index: usize, row: &Row) -> Result {
        let at = context.at(it);
        self.enter(&at, self.section_in_module(&at, row)?)?;
        match it.op() {
            Op::MemoryModel => {
                ensure!(at, !std::mem::replace(&mut self.has_memory_model, true), "a module has only one memory model")
            }
            Op::SamplerImageAddressingModeNV => ensure!(
                at,
                !std::mem::replace(&mut self.has_sampler_addressing, true),
                "a module has only one of these"
            ),
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => add_entry_point(context, it),
            Op::ExecutionMode | Op::ExecutionModeId => {
                _ = context.entries.entry(it.word(1)).and_modify(|entry| entry.modes.push(it))
            }
            Op::Variable | Op::UntypedVariableKHR => {
                let limit = at.options.limits.global_variables;
                ensure!(at, at.globals.len() < limit as usize, "the module has more than {limit} global variables");
                context.globals.push(it.word(2));
            }
            Op::GraphARM => self.place = Place::Graph,
            Op::Function => self.begin_function(context, it, index),
            _ => {}
        }
        Ok(())
    }

    fn begin_function(&mut self, context: &mut Context, it: Instruction, index: usize) {
        if context.functions.is_empty() {
            self.last_user = IdMap::with_dense_ids(
                context.globals.iter().max().map_or(0, |&id| id as usize + 1).min(context.module.words().len()),
            );
        }
        (self.place, self.local_variables, self.near_blocks) = (Place::Parameters, 0, [NOWHERE; 2]);
        context.functions.push(Function {
            id: it.word(2),
            records: index..index,
            blocks: context.blocks.len()..context.blocks.len(),
            callees: Vec::new(),
            globals: Vec::new(),
            stages: Cell::new(Stages::all()),
            restrictions: Default::default(),
            mode_dependent: Default::default(),
        });
    }

    #[inline(never)]
    fn in_function(&mut self, context: &mut Context, it: Instruction, index: usize, row: &Row) -> Result {
        let (at, op, function) = (context.at(it), it.op(), context.functions.len() - 1);
        match op {
            Op::Function => fail!(at, "the function before this has no OpFunctionEnd"),
            Op::FunctionParameter => {
                ensure!(at, self.place == Place::Parameters, "parameters must come straight after OpFunction")
            }
            Op::FunctionEnd => {
                ensure!(at, self.place != Place::Block, "the last block has no terminator");
                let is_late = self.place == Place::Parameters && self.section == Section::FunctionDefinitions;
                ensure!(at, !is_late, "functions without a body must come before those with one");
                self.place = Place::Module;
                (context.functions[function].records.end, context.functions[function].blocks.end) =
                    (index + 1, context.blocks.len());
            }
            Op::Label => {
                ensure!(at, self.place != Place::Block, "the block before this has no terminator");
                (self.place, self.section) = (Place::Block, Section::FunctionDefinitions);
                self.near_blocks = [context.blocks.len() as u32, context.functions[function].blocks.start as u32];
                context.defs.get_mut(it.word(1)).block = context.blocks.len() as u32;
                context.blocks.push(Block { label: it.word(1), merge: 0, terminator: 0 });
            }
            Op::Line | Op::NoLine => {}
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR
                if self.place != Place::Block && is_local_debug(&at) == Some(true) => {}
            _ => {
                let is_global_debug = is_extended(op) && is_local_debug(&at) == Some(false);
                ensure!(at, section_of(op, row).is_none() && !is_global_debug, "this cannot be in a function");
                ensure!(at, self.place == Place::Block, "this must be in a block");
                self.in_block(context, it, index, row)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn in_block(&mut self, context: &mut Context, it: Instruction, index: usize, row: &Row) -> Result {
        let (function, block) = (context.functions.len() - 1, context.blocks.len() - 1);
        if row.has_result() {
            context.defs.get_mut(it.word(1 + usize::from(row.has_result_type()))).block = block as u32;
        }
        if context.records[index].marks.contains(Marks::GLOBAL_VARIABLE) {
            self.note_globals(context, it, function);
        }
        match it.op() {
            Op::SelectionMerge | Op::LoopMerge => context.blocks[block].merge = it.offset() as u32,
            Op::FunctionCall => context.functions[function].callees.push(it.word(3)),
            Op::Variable | Op::UntypedVariableKHR if StorageClass(it.word(3)) == StorageClass::Function => {
                self.local_variables += 1;
                let limit = context.options.limits.local_variables;
                ensure!(context.at(it), self.local_variables <= limit, "the function has more than {limit} variables");
            }
            Op::Return if context.type_of(context.functions[function].id).op != Op::TypeVoid => {
                fail!(
                    context.at(it),
                    "the function must return a %{}",
                    context.type_of(context.functions[function].id).id
                );
            }
            op if op.is_terminator() => {
                (context.blocks[block].terminator, self.place) = (it.offset() as u32, Place::BetweenBlocks)
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    fn note_globals(&mut self, context: &mut Context, it: Instruction, function: usize) {
        for &id in &*context.ids_used_by(it) {
            let is_global = context.defs.get(id).marks.contains(Marks::GLOBAL_VARIABLE);
            if is_global && std::mem::replace(self.last_user.get_mut(id), function as u32 + 1) != function as u32 + 1 {
                context.functions[function].globals.push((id, it.offset() as u32));
            }
        }
    }

    fn in_graph(&mut self, at: &Cursor) -> Result {
        match at.op() {
            Op::GraphEndARM => self.place = Place::Module,
            Op::GraphInputARM | Op::GraphSetOutputARM | Op::ExtInst | Op::CompositeExtract | Op::Line | Op::NoLine => {}
            _ => fail!(at, "this cannot be in a graph"),
        }
        Ok(())
    }

    pub fn finish(&self, context: &Context) -> Result {
        ensure!(context, self.has_memory_model, "the module has no OpMemoryModel");
        let end = if self.place == Place::Graph { Op::GraphEndARM } else { Op::FunctionEnd };
        ensure!(context, self.place == Place::Module, "the module ends without {end}");
        let is_bindless = context.has(Capability::BindlessTextureNV);
        ensure!(
            context,
            self.has_sampler_addressing || !is_bindless,
            "BindlessTextureNV needs an OpSamplerImageAddressingModeNV"
        );
        Ok(())
    }
}

fn add_entry_point<'a>(context: &mut Context<'a>, instruction: Instruction<'a>) {
    let words = instruction.words_from(if instruction.op() == Op::EntryPoint { 1 } else { 2 });
    let (stage, function, rest) = (Stages::of(ExecutionModel(words[0])), words[1], &words[2..]);
    let interface = &rest[string_words(rest).expect("the decoder found its end")..];
    context.entries.entry(function).or_insert(EntryFunction { stages: Stages::empty(), modes: Vec::new() }).stages |=
        stage;
    context.entry_points.push(EntryPoint { instruction, stage, function, name: string_bytes(rest), interface });
}
