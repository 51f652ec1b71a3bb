//! The module, indexed: what each id is, and what the module declares.

use std::borrow::Cow;
use std::fmt::Arguments;
use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_source::limits::spirv::TRACED_CHAINS;
use shadewright_spirv::{
    AddressingModel, Capability, Decoder, ExecutionMode, ExtInstSet, Extension, Id, IdMap, Instruction, MemoryModel,
    Module, Op, StorageClass, TargetEnv, Version,
};

use crate::Options;
use crate::cursor::Cursor;
use crate::decorations::Decorations;
use crate::fault::{Fault, fault};
use crate::index::{Block, Def, EntryFunction, EntryPoint, Function, Marks, Record, Role};
use crate::opcodes::{Chain, first_use, is_extended, is_use};
use crate::types::{Contents, Type};

/// All that the first stage learns of a module. A question about an id that is undefined, or of the wrong kind, gets an
/// answer that fits no rule, so rules need not ask whether it exists.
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
    /// Sets of bits, by the numbers of capabilities and extensions.
    pub capabilities: [u64; 128],
    pub extensions: [u64; 8],
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    /// The width of a bindless handle, or 0.
    pub sampler_address_bits: u32,
    /// The types that can only be stored and converted, for allowed of a capability.
    pub storage_only: Contents,
    /// Each with the offset of its `OpTypeForwardPointer`.
    pub forward_pointers: FxHashMap<Id, usize>,
    pub decorations: Decorations<'a>,
    pub entry_points: Vec<EntryPoint<'a>>,
    /// The functions that are entry points.
    pub entries: FxHashMap<Id, EntryFunction<'a>>,
    pub globals: Vec<Id>,
    /// What is decorated as the `WorkgroupSize` built-in, which overrides any execution mode.
    pub workgroup_size: Option<Id>,
    pub functions: Vec<Function>,
    pub blocks: Vec<Block>,
    /// The offset of each `OpGraphEndARM`.
    pub graph_ends: Vec<usize>,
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
            storage_only: Contents::empty(),
            forward_pointers: FxHashMap::default(),
            decorations: Decorations::default(),
            entry_points: Vec::new(),
            entries: FxHashMap::default(),
            globals: Vec::new(),
            workgroup_size: None,
            functions: Vec::new(),
            blocks: Vec::with_capacity(module.words().len() / 32),
            graph_ends: Vec::new(),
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

    /// The type of a member; `types[0]` if there is no such member.
    pub fn member(&self, ty: &Type, member: u32) -> &Type {
        self.ty(self.members(ty).get(member as usize).copied().unwrap_or(0))
    }

    pub fn ends_with_runtime_array(&self, ty: &Type) -> bool {
        self.members(ty).last().is_some_and(|&last| self.op_of(last) == Op::TypeRuntimeArray)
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

    pub fn storage_of(&self, variable: Id) -> StorageClass {
        StorageClass(self.def(variable).word(3))
    }

    /// The pointer that access chains and copies derived `pointer` from.
    pub fn base_of(&self, mut pointer: Id) -> Id {
        // The limit keeps the cost of each access constant.
        for _ in 0..TRACED_CHAINS.most {
            pointer = match self.op_of(pointer) {
                Op::CopyObject => self.def(pointer).word(3),
                op if let Some(chain) = Chain::of(op) => self.def(pointer).word(chain.base()),
                _ => break,
            };
        }
        pointer
    }

    /// The bits of a scalar integer constant that cannot be specialized.
    #[inline(always)]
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
        self.entries.get(&function).map_or(&[], |entry| &entry.modes)
    }

    pub fn mode(&self, function: Id, mode: ExecutionMode) -> Option<Instruction<'a>> {
        let modes = self.modes(function);
        modes.get(modes.partition_point(|it| it.word(2) < mode.0)).copied().filter(|it| it.word(2) == mode.0)
    }

    /// The set and number of an extended instruction.
    pub fn ext_inst(&self, it: Instruction) -> Option<(ExtInstSet, u32)> {
        Some((self.decoder.set(it.word(3)).filter(|_| is_extended(it.op()))?, it.word(4)))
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
    pub fn record(&self, index: usize) -> Cursor<'_> {
        self.at_offset(self.records[index].offset as usize)
    }

    /// A cursor on each of these instructions in turn.
    pub fn each_record(&self, indexes: Range<usize>) -> impl Iterator<Item = Cursor<'_>> {
        indexes.map(|index| self.record(index))
    }

    #[inline]
    pub fn at_offset(&self, offset: usize) -> Cursor<'_> {
        self.at(self.module.instruction_at(offset))
    }

    #[inline]
    pub fn at<'c>(&'c self, it: Instruction<'c>) -> Cursor<'c> {
        Cursor { context: self, instruction: it, offset: it.offset(), function: None }
    }

    /// The instructions that have any of these marks, by number.
    pub fn marked(&self, marks: Marks) -> impl Iterator<Item = usize> {
        self.records
            .iter()
            .enumerate()
            .filter(move |(_, record)| record.marks.intersects(marks))
            .map(|(index, _)| index)
    }

    pub fn at_def(&self, id: Id) -> Cursor<'_> {
        self.at(self.def(id))
    }

    /// Blames no instruction in particular.
    #[cold]
    pub fn fault(&self, vuid: &str, message: Arguments) -> Box<Fault> {
        fault(0, if self.env.is_vulkan() { vuid } else { "" }, message)
    }
}
