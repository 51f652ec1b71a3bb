//! From words to a [`Module`].
//!
//! The reader checks only what it relies on; whether the module makes sense is the validator's question.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{
    self as spirv, Class, Decoder, ExecutionModel, ExtInstSet, Instruction, Op, ShaderDebugInfo, StorageClass,
    string_words,
};

use crate::{
    Annotation, Block, BlockId, Construct, Edge, EntryPoint, Error, Function, Id, Import, Inst, Module, Place, TypeId,
};

impl Module {
    /// Reads a module. Its ids keep their numbers, unless it has fewer words than ids.
    pub fn read(words: &[u32]) -> Result<Module, Error> {
        let mut module = Module::default();
        module.append(words)?;
        Ok(module)
    }

    /// Reads a further module, under new ids, and adds each of its sections to the end of this one's.
    pub fn append(&mut self, words: &[u32]) -> Result<(), Error> {
        let source = spirv::Module::new(words)?;
        (self.version, self.generator) = (self.version.max(source.version()), source.generator());
        let dense = (source.bound() as usize).min(words.len());
        let base = self.insts.len() - 1;
        self.insts.reserve(dense + words.len() / 4);
        self.insts.resize(base + dense.max(1), Inst::default());
        self.pool.reserve(words.len());
        let mut reader = Reader {
            module: self,
            words: source.words(),
            decoder: Decoder::new(&source),
            base: base as u32,
            dense: dense as u32,
            sparse: FxHashMap::default(),
            function: None,
            block: None,
            body: Vec::new(),
            forward_pointers: FxHashSet::default(),
            has_functions: false,
            place: Place::default(),
            place_index: 0,
            incoming: FxHashMap::default(),
            scratch: Vec::new(),
        };
        // A group is complete only once all decorations have been read.
        let mut groups = Vec::new();
        for instruction in source.instructions() {
            match instruction.op() {
                Op::GroupDecorate | Op::GroupMemberDecorate => groups.push(instruction),
                _ => instruction.specialised(
                    #[inline(always)]
                    |instruction| reader.instruction(instruction),
                )?,
            }
        }
        let targets: FxHashSet<Id> =
            groups.into_iter().flat_map(|instruction| reader.apply_group(instruction)).collect();
        // A group may repeat what another says, or what the target says itself.
        targets.into_iter().for_each(|target| reader.module.remove_repeated_annotations(target));
        if reader.function.is_some() {
            return Err(Error::Invalid { offset: words.len(), reason: "a function has no end" });
        }
        self.detach_non_semantic(Id::from_index(base));
        Ok(())
    }
}

struct Reader<'a> {
    module: &'a mut Module,
    words: &'a [u32],
    decoder: Decoder,
    /// An id below `dense` becomes `base + id`. Any other gets a new one.
    base: u32,
    dense: u32,
    sparse: FxHashMap<u32, Id>,
    /// Until its end, edges and merges hold the ids of labels, and each `OpLabel` holds its block's index.
    function: Option<Function>,
    block: Option<Block>,
    /// The body of the block in hand. Debug instructions between the parameters and the first block move into that.
    body: Vec<Id>,
    forward_pointers: FxHashSet<Id>,
    has_functions: bool,
    place: Place,
    /// Where `place` is among the module's.
    place_index: u32,
    /// The value of an `OpPhi` for a label.
    incoming: FxHashMap<(Id, Id), Id>,
    scratch: Vec<u32>,
}

#[cold]
fn invalid(instruction: Instruction, reason: &'static str) -> Error {
    Error::Invalid { offset: instruction.offset(), reason }
}

impl Reader<'_> {
    #[inline]
    fn id(&mut self, word: u32) -> Id {
        if word < self.dense { Id(self.base + word) } else { self.sparse_id(word) }
    }

    #[cold]
    fn sparse_id(&mut self, word: u32) -> Id {
        *self.sparse.entry(word).or_insert_with(|| {
            let id = self.module.add(Op::Nop, TypeId::NONE, ());
            self.module.renumbered.insert(id, word);
            id
        })
    }

    /// How a block goes by its label until the function ends.
    fn label(&mut self, word: u32) -> BlockId {
        BlockId(self.id(word).0)
    }

    #[inline(always)]
    fn instruction(&mut self, instruction: Instruction) -> Result<(), Error> {
        match instruction.op() {
            Op::Nop | Op::DecorationGroup => {}
            Op::Name
            | Op::MemberName
            | Op::Decorate
            | Op::MemberDecorate
            | Op::DecorateString
            | Op::MemberDecorateString => {
                let target = self.id(instruction.word(1));
                self.module.annotate(target, Annotation { op: instruction.op(), operands: instruction.words_from(2) });
            }
            Op::DecorateId | Op::MemberDecorateIdEXT => self.decorate_with_ids(instruction),
            Op::EntryPoint => self.entry_point(instruction)?,
            Op::NoLine => self.set_place(Place { line: Id::NONE, ..self.place }),
            Op::FunctionEnd => self.end_function(instruction)?,
            _ => {
                let id = self.define(instruction)?;
                match instruction.op() {
                    Op::Line => self.set_place(Place { line: id, ..self.place }),
                    _ if self.block.is_some() => self.in_block(instruction, id)?,
                    _ => self.outside_blocks(instruction, id)?,
                }
            }
        }
        Ok(())
    }

    fn set_place(&mut self, place: Place) {
        (self.place, self.place_index) = (place, 0);
        if place != Place::default() {
            self.place_index = self.module.places.len() as u32;
            self.module.places.push(place);
        }
    }

    /// Puts an instruction in the arena.
    #[inline(always)]
    fn define(&mut self, instruction: Instruction) -> Result<Id, Error> {
        let (op, words) = (instruction.op(), instruction.words());
        let row = op.row().ok_or_else(|| invalid(instruction, "an opcode is unknown"))?;
        let first = 1 + usize::from(row.has_result_type()) + usize::from(row.has_result());
        self.decoder.observe_lazily(instruction, self.words)?;
        // The commonest instructions need no look at the grammar.
        let literals = match (op, &words[1..]) {
            _ if row.takes_only_ids(words.len() - 1) => 0,
            (Op::Load | Op::BranchConditional, [_, _, _]) | (Op::Store, [_, _]) => 0,
            (Op::Variable, &[_, _, class]) if class == StorageClass::Function.0 => 0b1,
            (Op::CompositeExtract, [_, _, _, _]) | (Op::SelectionMerge, [_, 0]) => 0b10,
            (Op::Line, [_, _, _]) => 0b110,
            (Op::Constant, [_, _, _])
                if self.decoder.literal_type(instruction).is_some_and(|it| it.word_count() == 1) =>
            {
                0b1
            }
            (Op::VectorShuffle, [_, _, _, _, picks @ ..]) if picks.len() <= 4 => ((1 << picks.len()) - 1) << 2,
            _ => self.literals(instruction, first)?,
        };

        let ty = if row.has_result_type() { self.id(words[1]).as_type() } else { TypeId::NONE };
        let (start, len) = (self.module.pool.len() as u32, (words.len() - first) as u16);
        let inst = Inst { op, len, ty, start, literals, place: self.place_index, ..Inst::default() };
        // Mostly, ids keep their numbers and have been defined. A branch's label is not known yet, and need not be.
        let is_known = |(index, &word): (usize, &u32)| {
            let defined = self.module.insts.get(word as usize).filter(|_| word < self.dense);
            defined.is_some_and(|it| it.op != Op::Nop) || !inst.is_id(index)
        };
        let is_branch = op == Op::Branch && words[1] < self.dense;
        if self.base == 0 && (is_branch || words[first..].iter().enumerate().all(is_known)) {
            self.module.pool.extend_from_slice(&words[first..]);
        } else {
            self.renumber_operands(instruction, &inst, first)?;
        }
        if !row.has_result() {
            self.module.insts.push(inst);
            return Ok(Id::from_index(self.module.insts.len() - 1));
        }
        let id = self.id(words[first - 1]);
        let slot = &mut self.module[id];
        if slot.op != Op::Nop || words[first - 1] == 0 {
            return Err(invalid(instruction, "an id is zero, or defined twice"));
        }
        *slot = Inst { marks: slot.marks, annotations: slot.annotations, ..inst };
        Ok(id)
    }

    /// Adds the operands of `inst`, which start at word `first`, to the pool.
    #[inline(never)]
    fn renumber_operands(&mut self, instruction: Instruction, inst: &Inst, first: usize) -> Result<(), Error> {
        for (index, &word) in instruction.words_from(first).iter().enumerate() {
            let word = if inst.is_id(index) { self.id(word).0 } else { word };
            if inst.is_id(index) && self.module[Id(word)].op == Op::Nop && !self.may_look_ahead(inst.op, Id(word)) {
                return Err(invalid(instruction, "an id is used before it is defined"));
            }
            self.module.pool.push(word);
        }
        Ok(())
    }

    /// [`Inst::literals`], for operands that start at word `first`.
    fn literals(&mut self, instruction: Instruction, first: usize) -> Result<u16, Error> {
        let (mut literals, mut ids) = (0u16, 0u16);
        self.decoder.walk(instruction, |operand| {
            if let Some(index) = operand.start.checked_sub(first) {
                let bits = (2u32 << (index + operand.len - 1).min(15)) - (1 << index.min(15));
                *(if operand.kind.is_id() { &mut ids } else { &mut literals }) |= bits as u16;
            }
        })?;
        match instruction.op() {
            // Its labels are taken out at once.
            Op::Switch => Ok(!1),
            _ if literals & ids != 0 => Err(invalid(instruction, "ids and literals alternate beyond the 15th operand")),
            _ => Ok(literals),
        }
    }

    fn decorate_with_ids(&mut self, instruction: Instruction) {
        let (op, target) = (instruction.op(), self.id(instruction.word(1)));
        let mut operands = instruction.words_from(2).to_vec();
        let first = operands.len() - Annotation { op, operands: &operands }.ids().len();
        operands[first..].iter_mut().for_each(|word| *word = self.id(*word).0);
        self.module.annotate(target, Annotation { op, operands: &operands });
    }

    /// Gives the targets.
    fn apply_group(&mut self, instruction: Instruction) -> Vec<Id> {
        let (group, to_members) = (self.id(instruction.word(1)), instruction.op() == Op::GroupMemberDecorate);
        let apply = |target: &[u32]| {
            let id = self.id(target[0]);
            self.module.apply_group(group, id, target.get(1).copied());
            id
        };
        instruction.words_from(2).chunks(1 + usize::from(to_members)).map(apply).collect()
    }

    fn entry_point(&mut self, instruction: Instruction) -> Result<(), Error> {
        let rest = instruction.words_from(3);
        let (name, interface) =
            rest.split_at(string_words(rest).ok_or_else(|| invalid(instruction, "a name has no end"))?);
        let entry_point = EntryPoint {
            model: ExecutionModel(instruction.word(1)),
            function: self.id(instruction.word(2)),
            packed_name: name.to_vec(),
            interface: interface.iter().map(|&word| self.id(word)).collect(),
        };
        self.module.entry_points.push(entry_point);
        Ok(())
    }

    fn outside_blocks(&mut self, instruction: Instruction, id: Id) -> Result<(), Error> {
        if instruction.op() != Op::Label && self.function.is_some() && self.moves_place(id) {
            return Ok(());
        }
        let module = &mut *self.module;
        match (instruction.op(), &mut self.function) {
            (Op::ExtInst, Some(_)) => self.body.push(id),
            (Op::FunctionParameter, Some(function)) => function.parameters.push(id),
            (Op::Label, Some(function)) => {
                module[id].start = function.blocks.len() as u32;
                self.block = Some(Block { label: id, ..Block::default() });
            }
            (_, Some(_)) => return Err(invalid(instruction, "an instruction is in a function but in no block")),
            (Op::Function, function) => {
                *function = Some(Function { id, ..Function::default() });
                self.has_functions = true;
            }
            (Op::Capability | Op::ConditionalCapabilityINTEL, _) => module.capabilities.push(id),
            (Op::Extension | Op::ConditionalExtensionINTEL, _) => module.extensions.push(id),
            (Op::ExtInstImport, _) => {
                module.imports.push(Import { id, set: ExtInstSet::from_name(&instruction.string(2)) })
            }
            (Op::MemoryModel | Op::SamplerImageAddressingModeNV | Op::ConditionalEntryPointINTEL, _) => {
                module.models.push(id)
            }
            (Op::ExecutionMode | Op::ExecutionModeId, _) => module.execution_modes.push(id),
            (Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension, _) => module.sources.push(id),
            (Op::ModuleProcessed, _) => module.processes.push(id),
            (op, _) => {
                self.has_functions |= matches!(op, Op::GraphEntryPointARM | Op::GraphARM);
                self.forward_pointers.extend((op == Op::TypeForwardPointer).then(|| module.argument(id, 0)));
                if !matches!(op, Op::TypePointer | Op::TypeUntypedPointerKHR) && self.forward_pointers.contains(&id) {
                    return Err(invalid(instruction, "what was declared ahead as a pointer is not one"));
                }
                let list = if self.has_functions { &mut self.module.trailer } else { &mut self.module.globals };
                list.push(id);
            }
        }
        Ok(())
    }

    /// Whether `op` may use an id that is not defined yet. Refusing the rest keeps passes from going round in circles.
    #[cold]
    fn may_look_ahead(&self, op: Op, id: Id) -> bool {
        let is_cyclic = matches!(
            op.class(),
            Class::TypeDeclaration
                | Class::ConstantCreation
                | Class::Arithmetic
                | Class::Bit
                | Class::Conversion
                | Class::Composite
        );
        let is_access = matches!(
            op,
            Op::Load
                | Op::Store
                | Op::Variable
                | Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::Select
                | Op::LogicalNot
                | Op::ReturnValue
        );
        !(is_cyclic || is_access)
            || matches!(op, Op::TypeForwardPointer | Op::ConstantFunctionPointerINTEL)
            || self.forward_pointers.contains(&id)
    }

    /// Whether `id` is a debug instruction that only sets the position of what follows, which it then does.
    fn moves_place(&mut self, id: Id) -> bool {
        self.set_place(match self.module.debug_instruction(id) {
            Some(ShaderDebugInfo::DebugScope) => Place { scope: id, ..self.place },
            Some(ShaderDebugInfo::DebugNoScope) => Place { scope: Id::NONE, ..self.place },
            Some(ShaderDebugInfo::DebugLine) => Place { debug_line: id, ..self.place },
            Some(ShaderDebugInfo::DebugNoLine) => Place { debug_line: Id::NONE, ..self.place },
            _ => return false,
        });
        true
    }

    #[inline(always)]
    fn in_block(&mut self, instruction: Instruction, id: Id) -> Result<(), Error> {
        let op = instruction.op();
        if op.is_terminator() {
            return self.end_block(instruction, id);
        } else if op == Op::ExtInst && self.moves_place(id) {
            return Ok(());
        }
        let module = &mut *self.module;
        let (Some(function), Some(block)) = (&mut self.function, &mut self.block) else { return Ok(()) };
        match op {
            Op::Variable | Op::UntypedVariableKHR => function.variables.push(id),
            Op::Undef => module.globals.push(id),
            Op::Phi => {
                self.incoming.extend(module.arguments_from(id, 0).chunks_exact(2).map(|pair| ((id, pair[1]), pair[0])));
                module[id].len = 0;
                block.parameters.push(id);
            }
            Op::SelectionMerge | Op::LoopMerge => {
                let labels = if op == Op::LoopMerge { 2 } else { 1 };
                (block.construct, block.merge) = (Construct::If, BlockId(module.literal(id, 0)));
                if op == Op::LoopMerge {
                    (block.construct, block.continue_target) = (Construct::Loop, BlockId(module.literal(id, 1)));
                }
                let inst = &mut module[id];
                (inst.start, inst.len, inst.literals) = (inst.start + u32::from(labels), inst.len - labels, !0);
                block.control = id;
            }
            Op::Label | Op::Function | Op::FunctionParameter => {
                return Err(invalid(instruction, "a block has no terminator"));
            }
            _ => self.body.push(id),
        }
        Ok(())
    }

    /// Moves a terminator's labels to the block's edges.
    fn end_block(&mut self, instruction: Instruction, id: Id) -> Result<(), Error> {
        let Some(mut block) = self.block.take() else { return Ok(()) };
        (block.body, block.exit) = (self.body.clone(), id);
        self.body.clear();
        let (labels, literals) = match instruction.op() {
            Op::Branch => (1..2, 0),
            Op::BranchConditional => (2..4, 0),
            Op::Switch => (2..3, self.decoder.literal_type(instruction).map_or(1, |ty| ty.word_count())),
            _ => (0..0, 0),
        };
        for index in labels.clone() {
            block.edges.push(Edge::to(self.label(instruction.word(index))));
        }
        if labels.start == 1 || instruction.op() == Op::Switch && instruction.words().len() == 3 {
            block.exit = Id::NONE;
        } else if labels.start == 2 {
            let mut operands = std::mem::take(&mut self.scratch);
            operands.clear();
            operands.push(self.module.literal(id, 0));
            for case in instruction.words_from(labels.end).chunks(literals + 1) {
                if literals > 0 {
                    block.edges.push(Edge::to(self.label(case[case.len() - 1])));
                }
                operands.extend(case.iter().take(literals.max(1)));
            }
            self.module.rewrite(id, instruction.op(), &operands);
            self.scratch = operands;
        }
        if block.construct == Construct::If && instruction.op() != Op::BranchConditional {
            block.construct = Construct::Switch;
        }
        self.set_place(Place::default());
        if let Some(function) = &mut self.function {
            function.blocks.push(block);
        }
        Ok(())
    }

    fn end_function(&mut self, instruction: Instruction) -> Result<(), Error> {
        let (Some(mut function), None) = (self.function.take(), &self.block) else {
            return Err(invalid(instruction, "OpFunctionEnd is out of place"));
        };
        let module = &mut *self.module;
        let labels: Vec<Id> = function.blocks.iter().map(|block| block.label).collect();
        let is_later_block = |label: BlockId| {
            let index = module[Id(label.0)].start as usize;
            index > 0 && labels.get(index) == Some(&Id(label.0))
        };
        for id in function.block_ids() {
            let block = &mut function[id];
            let mut targets = block.edges.iter().map(|edge| edge.target).chain([block.merge, block.continue_target]);
            if !targets.all(|label| label.is_none() || is_later_block(label)) {
                return Err(invalid(instruction, "a branch or merge names no block of its function, or the first"));
            }
            block.map_targets(|label| BlockId(module[Id(label.0)].start));
            for edge in 0..block.edges.len() {
                let parameters = &function[function[id].edges[edge].target].parameters;
                let arguments = parameters.iter().map(|&phi| self.incoming.get(&(phi, labels[id])).copied());
                function[id].edges[edge].arguments = arguments
                    .collect::<Option<_>>()
                    .ok_or_else(|| invalid(instruction, "OpPhi lacks a predecessor"))?;
            }
        }
        self.incoming = FxHashMap::default();
        let mut unreachable = Vec::new();
        function.arrange_dropping(|block| unreachable.extend(&block.body));
        function.unreachable = unreachable;
        module.functions.push(function);
        self.set_place(Place::default());
        Ok(())
    }
}
