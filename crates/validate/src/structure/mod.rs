//! The first stage: decodes the module, indexes it, and checks what the grammar and the logical layout demand.

mod capabilities;
mod ids;
mod layout;

use shadewright_source::limits::spirv::TYPE_NESTING;
use shadewright_spirv::{
    AddressingModel, BuiltIn, Capability, Category, Class, Decoration, Extension, Instruction, MemoryModel, Module, Op,
    Operand, OperandKind, ReadErrorKind, Row, StorageClass, Version,
};

use crate::Options;
use crate::context::Context;
use crate::decorations::Decorations;
use crate::fault::Result;
use crate::index::{Def, Marks, NOWHERE, Record, Role};
use crate::opcodes::{first_use, is_use};
use crate::types::{Contents, Type};

/// An opcode, or else an operand, that may need a capability, an extension or a version. Those can be declared after it.
struct Conditional {
    offset: u32,
    enumerant: Option<(OperandKind, u32)>,
}

/// What is gathered on the way through the module.
#[derive(Default)]
struct Reader {
    layout: layout::Layout,
    /// Their offsets.
    annotations: Vec<u32>,
    conditionals: Vec<Conditional>,
    forwards: Vec<ids::Forward>,
    /// The words of the current instruction that use ids.
    uses: Vec<u16>,
}

pub fn read<'a>(words: &'a [u32], options: &'a Options) -> Result<Context<'a>> {
    let mut context = Context::new(Module::new(words)?, options);
    check_header(&context)?;
    let mut reader = Reader {
        forwards: Vec::with_capacity(words.len() / 16),
        annotations: Vec::with_capacity(words.len() / 64),
        conditionals: Vec::with_capacity(words.len() / 48),
        ..Reader::default()
    };
    let read = reader.all(&mut context);
    // Before the memory model, not all that is declared is known.
    let read = if reader.layout.has_memory_model { read } else { Ok(read?) };
    let forwards = ids::check_forwards(&mut context, &reader.forwards);
    let undefined = forwards.as_ref().ok().copied().flatten();
    let conditionals = reader.conditionals.iter().try_for_each(|it| it.check(&context));
    let faults = [forwards.err(), read.err(), conditionals.err()].into_iter().flatten();
    if let Some(first) = faults.min_by_key(|fault| fault.offset) {
        return Err(first);
    }
    reader.layout.finish(&context)?;
    if let Some((index, id)) = undefined {
        fail!(context.record(index), "%{id} is never defined");
    }
    context.decorations = Decorations::new(&context.module, &reader.annotations)?;
    let mut built_ins = context.decorations.all().iter().filter(|it| it.decoration == Decoration::BuiltIn);
    context.workgroup_size = built_ins.find(|it| BuiltIn(it.value()) == BuiltIn::WorkgroupSize).map(|it| it.target);
    note_blocks(&mut context);
    context.entries.values_mut().for_each(|entry| entry.modes.sort_by_key(|mode| mode.word(2)));
    Ok(context)
}

fn check_header(context: &Context) -> Result {
    let (version, latest, bound) = (context.version, context.env.spirv_version(), context.module.bound());
    let word = context.module.words()[1];
    ensure!(
        context,
        word == version.word() && (Version::V1_0..=Version::LATEST).contains(&version),
        "{word:#x} is not a version of SPIR-V"
    );
    ensure!(context, version <= latest, "the module is SPIR-V {version}, but {} takes at most {latest}", context.env);
    let limit = context.options.limits.id_bound;
    ensure!(context, bound <= limit, "the header's bound of {bound} is over the limit of {limit}");
    ensure!(context, u32::try_from(context.module.words().len()).is_ok(), "the module has more than 2^32 words");
    Ok(())
}

impl Conditional {
    fn check(&self, context: &Context) -> Result {
        let at = context.at_offset(self.offset as usize);
        match self.enumerant {
            Some((kind, word)) => capabilities::check_enumerant(&at, kind, word),
            None => capabilities::check_opcode(&at),
        }
    }
}

impl Reader {
    #[inline(never)]
    fn all(&mut self, context: &mut Context) -> Result {
        for it in context.module.instructions() {
            it.specialised(
                #[inline(always)]
                |it| self.instruction(context, it),
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn instruction<'a>(&mut self, context: &mut Context<'a>, it: Instruction<'a>) -> Result {
        let (op, offset, near) = (it.op(), it.offset() as u32, self.layout.near_blocks());
        let Some(row) = op.row() else { fail!(context.at(it), "{}", ReadErrorKind::UnknownOpcode(op.into())) };
        context.decoder.observe_lazily(it, context.module.words())?;
        if !row.is_unconditional() {
            self.conditionals.push(Conditional { offset, enumerant: None });
        }
        let mut marks = if row.takes_only_ids(it.words().len() - 1) {
            ids::check_uses(context, (it, row), first_use(row)..it.words().len(), near, &mut self.forwards)?
        } else {
            self.decode(context, it, row)?;
            ids::check_uses(context, (it, row), self.uses.iter().map(|&word| word.into()), near, &mut self.forwards)?
        };
        if row.has_result() {
            marks |= define(context, it, row)?;
        } else if !matches!(row.class(), Class::Memory | Class::ControlFlow | Class::Debug | Class::Annotation) {
            declare(context, it);
        }
        if row.class() == Class::Annotation || op == Op::MemberDecorateIdEXT {
            self.annotations.push(offset);
        }
        // Nearly every use of a pointer is one of these, which the rules of logical addressing need not look at.
        match op {
            Op::Store | Op::AccessChain | Op::Variable => marks -= Marks::LOGICAL_POINTER | Marks::GIVES_POINTER,
            Op::Load | Op::FunctionCall => marks -= Marks::LOGICAL_POINTER,
            _ => {}
        }
        context.records.push(Record { offset, op, marks });
        self.layout.advance(context, it, context.records.len() - 1, row)
    }

    /// Finds the uses of ids, and the enumerants that not every module may have.
    #[inline(always)]
    fn decode(&mut self, context: &Context, it: Instruction, row: &Row) -> Result {
        self.uses.clear();
        // `define` looks at the result and its type.
        let first = first_use(row).min(it.words().len());
        Ok(context.decoder.walk_from(
            it,
            first,
            &row.operands()[first - 1..],
            #[inline(always)]
            |Operand { kind, start, .. }| match kind {
                _ if kind.is_id() => self.uses.extend(is_use(kind).then_some(start as u16)),
                _ if kind.category() == Category::Literal => {}
                _ if capabilities::is_free(kind, it.word(start)) => {}
                _ => self
                    .conditionals
                    .push(Conditional { offset: it.offset() as u32, enumerant: Some((kind, it.word(start))) }),
            },
        )?)
    }
}

/// Returns the instruction's own marks.
#[inline(always)]
fn define(context: &mut Context, it: Instruction, row: &Row) -> Result<Marks> {
    let (op, id, bound) = (it.op(), it.word(1 + usize::from(row.has_result_type())), context.module.bound());
    ensure!(context.at(it), id != 0, "0 is not an id");
    ensure!(context.at(it), id < bound, "%{id} is not below the header's bound of {bound}");
    ensure!(context.at(it), context.defs.get(id).offset == 0, "id {id} is defined more than once");
    let (role, type_index) = if row.has_result_type() {
        let role = match op {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR if context.decoder.is_non_semantic_set(it.word(3)) => {
                Role::NonSemantic
            }
            _ if row.class() == Class::ConstantCreation => Role::Constant,
            _ => Role::Value,
        };
        let ty = context.defs.get(it.word(1));
        if ty.role != Role::Type {
            let problem = if ty.offset == 0 { "is not defined before this" } else { "is not a type" };
            fail!(context.at(it), "the result type %{} {problem}", it.word(1));
        }
        ensure!(context.at(it), ty.op != Op::TypeFunction, "the function type %{} is only for OpFunction", it.word(1));
        (role, ty.type_index)
    } else if row.class() == Class::TypeDeclaration {
        let ty = Type::new(it, context);
        ensure!(context.at(it), ty.depth as usize <= TYPE_NESTING.most, "{}", TYPE_NESTING.exceeded().message);
        context.types.push(ty);
        (Role::Type, context.types.len() as u32 - 1)
    } else {
        (Role::Other, 0)
    };
    let ty = &context.types[if role == Role::Type { 0 } else { type_index as usize }];
    let mut marks = match op {
        Op::Function | Op::TypeFunction | Op::DecorationGroup | Op::SampledImage => Marks::RESTRICTED,
        Op::Variable | Op::UntypedVariableKHR if StorageClass(it.word(3)) != StorageClass::Function => {
            Marks::GLOBAL_VARIABLE
        }
        Op::FunctionParameter => Marks::DISTANT,
        _ => Marks::empty(),
    };
    if ty.contents.intersects(context.storage_only) {
        marks |= Marks::RESTRICTED;
    }
    let gives_pointer = ty.is_logical_pointer();
    marks.set(Marks::LOGICAL_POINTER, gives_pointer);
    context.defs.set(id, Def { offset: it.offset() as u32, op, role, marks, type_index, block: NOWHERE });
    Ok(if gives_pointer { Marks::GIVES_POINTER } else { Marks::empty() })
}

#[inline(never)]
fn declare(context: &mut Context, it: Instruction) {
    let last = it.words().len() - 1;
    match it.op() {
        Op::Capability | Op::ConditionalCapabilityINTEL => {
            enable(context, Capability(it.word(last)));
            note_storage_only_types(context);
        }
        Op::Extension | Op::ConditionalExtensionINTEL => {
            if let Some(Extension(index)) =
                Extension::from_name(&it.string(if it.op() == Op::Extension { 1 } else { 2 }))
            {
                context.extensions[usize::from(index / 64)] |= 1 << (index % 64);
            }
        }
        Op::MemoryModel => {
            (context.addressing, context.memory_model) = (AddressingModel(it.word(1)), MemoryModel(it.word(2)))
        }
        Op::GraphEndARM => context.graph_ends.push(it.offset()),
        Op::SamplerImageAddressingModeNV => context.sampler_address_bits = it.word(1),
        Op::TypeForwardPointer => _ = context.forward_pointers.entry(it.word(1)).or_insert(it.offset()),
        _ => {}
    }
}

/// A capability declares those that it depends on.
fn enable(context: &mut Context, capability: Capability) {
    if !context.has(capability) {
        context.capabilities[capability.0 as usize / 64] |= 1 << (capability.0 % 64);
        capability.capabilities().iter().for_each(|&implied| enable(context, implied));
    }
}

fn note_storage_only_types(context: &mut Context) {
    context.storage_only = Contents::empty();
    for (holds, capability) in [
        (Contents::INT8, Capability::Int8),
        (Contents::INT16, Capability::Int16),
        (Contents::FLOAT16, Capability::Float16),
    ] {
        if context.has(Capability::Shader) && !context.has(capability) {
            context.storage_only |= holds;
        }
    }
}

fn note_blocks(context: &mut Context) {
    for index in 1..context.types.len() {
        let ty = &context.types[index];
        let has_block = |&id: &u32| context.ty(id).contents.contains(Contents::BLOCK);
        let is_block = ty.op == Op::TypeStruct && context.decorations.is_block(ty.id);
        if is_block || context.members(ty).iter().any(has_block) || ty.is_array() && has_block(&ty.element) {
            context.types[index].contents |= Contents::BLOCK;
        }
    }
}
