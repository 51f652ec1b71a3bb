//! The module, indexed: what each id is, and what the module declares.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt::Arguments;
use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_spirv::{
    AddressingModel, Capability, Decoder, ExecutionMode, ExtInstSet, Extension, Id, IdMap, Instruction, MemoryModel,
    Module, Op, OperandKind, Row, StorageClass, TargetEnv, Version,
};

use crate::Options;
use crate::cursor::At;
use crate::decorations::Decorations;
use crate::fault::{Fault, fault};
use crate::stages::Stages;
use crate::types::{Holds, Type};

/// In place of the index of a block or a function.
pub const NOWHERE: u32 = u32::MAX;

/// The definition of an id. That of an undefined id has offset 0 and `OpNop`.
#[derive(Clone, Copy, Default)]
pub struct Def {
    pub offset: u32,
    pub op: Op,
    pub role: Role,
    pub marks: Marks,
    /// In `Context::types`: the type that this is, or that this has.
    pub type_index: u32,
    /// The index in `Context::blocks` of the block that this is, or is in.
    pub block: u32,
}

bitflags::bitflags! {
    /// What about an id calls for a later look at the instructions that use it. Most have no mark, and are skipped.
    #[derive(Clone, Copy, Default)]
    pub struct Marks: u8 {
        /// Only some instructions may use it.
        const RESTRICTED = 1;
        const LOGICAL_POINTER = 1 << 1;
        const GLOBAL_VARIABLE = 1 << 2;
        /// It is a parameter, or is defined in a block that may not dominate its use.
        const DISTANT = 1 << 3;
        /// Of an instruction alone: its result is a logical pointer.
        const GIVES_POINTER = 1 << 4;
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// A label, a string, an import, a decoration group.
    #[default]
    Other,
    Type,
    Constant,
    Value,
    NonSemantic,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub label: Id,
    /// Offsets of instructions; `merge` is 0 if there is none.
    pub merge: u32,
    pub terminator: u32,
}

/// A rule that only some execution models can satisfy.
pub struct Restriction {
    pub offset: usize,
    pub stages: Stages,
    pub vuid: &'static str,
    pub what: String,
}

pub struct Function {
    pub id: Id,
    /// Of `Context::records` and `Context::blocks`.
    pub records: Range<usize>,
    pub blocks: Range<usize>,
    pub callees: Vec<Id>,
    /// Module-scope variables, each with the offset of an instruction here that uses it.
    pub globals: Vec<(Id, u32)>,
    /// The stages that may still run it, and each restriction that narrowed them.
    pub stages: Cell<Stages>,
    pub restrictions: RefCell<Vec<Restriction>>,
    /// Offsets of instructions whose validity depends on execution modes.
    pub mode_dependent: RefCell<Vec<usize>>,
}

pub struct EntryPoint<'a> {
    pub instruction: Instruction<'a>,
    pub stage: Stages,
    pub function: Id,
    pub name: &'a [u8],
    pub interface: &'a [Id],
}

/// An instruction.
#[derive(Clone, Copy)]
pub struct Record {
    pub offset: u32,
    pub op: Op,
    /// Those of all the ids that it uses, and its own.
    pub marks: Marks,
}

/// The index of the first word after the result type and the result.
#[inline]
pub fn first_use(row: &Row) -> usize {
    1 + usize::from(row.has_result_type()) + usize::from(row.has_result())
}

#[inline]
pub fn is_use(kind: OperandKind) -> bool {
    kind.is_id() && !matches!(kind, OperandKind::IdResultType | OperandKind::IdResult)
}

pub struct Context<'a> {
    pub module: Module<'a>,
    pub options: &'a Options,
    pub env: TargetEnv,
    pub version: Version,
    pub decoder: Decoder,
    pub defs: IdMap<Def>,
    /// The first is no type.
    pub types: Vec<Type>,
    pub records: Vec<Record>,
    pub capabilities: [u64; 128],
    pub extensions: [u64; 8],
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    /// The width of a bindless handle, or 0.
    pub sampler_address_bits: u32,
    /// The types that can only be stored and converted, for want of a capability.
    pub storage_only: Holds,
    /// Each with the offset of its `OpTypeForwardPointer`.
    pub forward_pointers: FxHashMap<Id, usize>,
    pub decorations: Decorations<'a>,
    pub entry_points: Vec<EntryPoint<'a>>,
    /// The stages and the execution modes of each function that is an entry point.
    pub entries: FxHashMap<Id, (Stages, Vec<Instruction<'a>>)>,
    pub globals: Vec<Id>,
    /// What is decorated as the `WorkgroupSize` built-in, which overrides any execution mode.
    pub workgroup_size: Option<Id>,
    pub functions: Vec<Function>,
    pub blocks: Vec<Block>,
}

impl<'a> Context<'a> {
    pub fn new(module: Module<'a>, options: &'a Options) -> Self {
        Context {
            module,
            options,
            env: options.target_env,
            version: module.version(),
            decoder: Decoder::new(&module),
            defs: IdMap::for_module(&module),
            types: vec![Type::default()],
            records: Vec::with_capacity(module.words().len() / 4),
            capabilities: [0; 128],
            extensions: [0; 8],
            addressing: AddressingModel::Logical,
            memory_model: MemoryModel::Simple,
            sampler_address_bits: 0,
            storage_only: Holds::empty(),
            forward_pointers: FxHashMap::default(),
            decorations: Decorations::default(),
            entry_points: Vec::new(),
            entries: FxHashMap::default(),
            globals: Vec::new(),
            workgroup_size: None,
            functions: Vec::new(),
            blocks: Vec::new(),
        }
    }

    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.get(capability.0 as usize / 64).is_some_and(|bits| bits >> (capability.0 % 64) & 1 != 0)
    }

    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions[usize::from(extension.0 / 64)] >> (extension.0 % 64) & 1 != 0
    }

    /// Whether pointers, other than those into physical storage buffers, have no address.
    pub fn is_logical(&self) -> bool {
        matches!(self.addressing, AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
    }

    /// Whether pointers of this class may be selected, stored and offset under logical addressing.
    pub fn has_variable_pointers(&self, storage: Option<StorageClass>) -> bool {
        match storage {
            Some(StorageClass::StorageBuffer) => self.has(Capability::VariablePointersStorageBuffer),
            Some(StorageClass::Workgroup) => self.has(Capability::VariablePointers),
            _ => false,
        }
    }

    #[inline]
    pub fn op_of(&self, id: Id) -> Op {
        self.defs.get(id).op
    }

    /// The instruction that defines `id`; one without words if there is none.
    #[inline]
    pub fn def(&self, id: Id) -> Instruction<'a> {
        match self.defs.get(id).offset {
            0 => Instruction::new(&[]),
            offset => self.module.instruction_at(offset as usize),
        }
    }

    /// The type that `id` is; `types[0]` if it is none.
    #[inline]
    pub fn ty(&self, id: Id) -> &Type {
        let def = self.defs.get(id);
        &self.types[if def.role == Role::Type { def.type_index as usize } else { 0 }]
    }

    /// The type that `id` has; `types[0]` if it has none.
    #[inline]
    pub fn type_of(&self, id: Id) -> &Type {
        let def = self.defs.get(id);
        &self.types[if def.role == Role::Type { 0 } else { def.type_index as usize }]
    }

    /// What the pointer or variable `id` points to.
    pub fn pointee(&self, id: Id) -> &Type {
        match self.type_of(id) {
            _ if self.op_of(id) == Op::UntypedVariableKHR => self.ty(self.def(id).word(4)),
            pointer if pointer.is_pointer() => self.ty(pointer.element),
            _ => &self.types[0],
        }
    }

    pub fn members(&self, ty: &Type) -> &'a [Id] {
        if ty.op == Op::TypeStruct { self.def(ty.id).words_from(2) } else { &[] }
    }

    /// The element, if `ty` is an array.
    pub fn without_array<'t>(&'t self, ty: &'t Type) -> &'t Type {
        if ty.is_array() { self.element(ty) } else { ty }
    }

    pub fn without_arrays<'t>(&'t self, mut ty: &'t Type) -> &'t Type {
        while ty.is_array() {
            ty = self.element(ty);
        }
        ty
    }

    #[inline]
    pub fn element(&self, ty: &Type) -> &Type {
        self.ty(ty.element)
    }

    #[inline]
    pub fn is_constant(&self, id: Id) -> bool {
        self.defs.get(id).role == Role::Constant
    }

    pub fn is_variable(&self, id: Id) -> bool {
        matches!(self.op_of(id), Op::Variable | Op::UntypedVariableKHR)
    }

    /// The bits of a scalar integer constant that cannot be specialized.
    #[inline]
    pub fn constant(&self, id: Id) -> Option<u64> {
        let def = self.def(id);
        match def.op() {
            _ if self.type_of(id).op != Op::TypeInt => None,
            Op::Constant => Some(u64::from(def.word(4)) << 32 | u64::from(def.word(3))),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    pub fn function_index(&self, id: Id) -> Option<u32> {
        let def = self.defs.get(id);
        let index = self.functions.binary_search_by_key(&def.offset, |it| self.records[it.records.start].offset);
        index.ok().map(|index| index as u32)
    }

    /// The return type and parameter types of the function `id`.
    pub fn signature(&self, id: Id) -> Option<(Id, &'a [Id])> {
        let ty = self.def(self.def(id).word(4));
        (self.op_of(id) == Op::Function && ty.op() == Op::TypeFunction).then(|| (ty.word(2), ty.words_from(3)))
    }

    pub fn modes(&self, function: Id) -> &[Instruction<'a>] {
        self.entries.get(&function).map_or(&[], |(_, modes)| modes)
    }

    pub fn mode(&self, function: Id, mode: ExecutionMode) -> Option<Instruction<'a>> {
        self.modes(function).iter().copied().find(|it| it.word(2) == mode.0)
    }

    /// The set and number of an extended instruction.
    pub fn ext_inst(&self, it: Instruction) -> Option<(ExtInstSet, u32)> {
        let is_extended = matches!(it.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        Some((self.decoder.set(it.word(3)).filter(|_| is_extended)?, it.word(4)))
    }

    /// The ids that an instruction uses, its result type aside.
    #[inline]
    pub fn ids_used_by<'i>(&self, it: Instruction<'i>) -> Cow<'i, [Id]> {
        match it.op().row() {
            Some(row) if row.takes_only_ids(it.words().len() - 1) => it.words_from(first_use(row)).into(),
            _ => self.ids_among_literals(it).into(),
        }
    }

    #[inline(never)]
    fn ids_among_literals(&self, it: Instruction) -> Vec<Id> {
        let mut ids = Vec::with_capacity(it.words().len());
        let walked = self.decoder.walk(it, |operand| ids.extend(is_use(operand.kind).then(|| it.word(operand.start))));
        walked.expect("the first stage decoded it");
        ids
    }

    /// A cursor on instruction number `index`.
    #[inline]
    pub fn record(&self, index: usize) -> At<'_> {
        self.at(self.module.instruction_at(self.records[index].offset as usize))
    }

    #[inline]
    pub fn at<'c>(&'c self, it: Instruction<'c>) -> At<'c> {
        At { context: self, it, offset: it.offset(), function: None }
    }

    /// The instructions that have any of these marks, by number.
    pub fn marked(&self, marks: Marks) -> impl Iterator<Item = usize> {
        self.records
            .iter()
            .enumerate()
            .filter(move |(_, record)| record.marks.intersects(marks))
            .map(|(index, _)| index)
    }

    pub fn at_def(&self, id: Id) -> At<'_> {
        self.at(self.def(id))
    }

    /// Blames no instruction in particular.
    #[cold]
    pub fn fault(&self, vuid: &str, message: Arguments) -> Box<Fault> {
        fault(0, if self.env.is_vulkan() { vuid } else { "" }, message)
    }
}
