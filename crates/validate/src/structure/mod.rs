//! The first stage: decodes the module, indexes it, and checks what the grammar and the logical layout demand.

mod capabilities;
mod ids;
mod layout;

use shadewright_source::limits::spirv::TYPE_NESTING;
use shadewright_spirv::{
    AddressingModel, BuiltIn, Capability, Category, Class, Decoration, Extension, Instruction, MemoryModel, Module, Op,
    OperandKind, Row, StorageClass, Version,
};

use crate::Options;
use crate::context::{Context, Def, Marks, NOWHERE, Record, Role};
use crate::decorations::Decorations;
use crate::fault::Result;
use crate::types::{Holds, Type};

/// An operand whose value may need a capability, an extension or a version.
struct Enumerant {
    record: usize,
    kind: OperandKind,
    word: u32,
}

pub fn read<'a>(words: &'a [u32], options: &'a Options) -> Result<Context<'a>> {
    let mut context = Context::new(Module::new(words)?, options);
    check_header(&context)?;
    let (mut enumerants, mut annotations) = (Vec::new(), Vec::new());
    for it in context.module.instructions() {
        let row = decode(&mut context, it, &mut enumerants)?;
        if row.has_result() {
            define(&mut context, it, row)?;
        } else {
            declare(&mut context, it);
        }
        if row.class() == Class::Annotation || it.op() == Op::MemberDecorateIdEXT {
            annotations.push(it);
        }
    }
    context.decorations = Decorations::new(&context.module, &annotations)?;
    let mut built_ins = context.decorations.all().iter().filter(|it| it.decoration == Decoration::BuiltIn);
    context.workgroup_size = built_ins.find(|it| BuiltIn(it.value()) == BuiltIn::WorkgroupSize).map(|it| it.target);
    note_blocks(&mut context);

    let mut layout = layout::Layout::default();
    let mut enumerants = enumerants.iter().peekable();
    let mut undefined = None;
    for index in 0..context.records.len() {
        let it = context.module.instruction_at(context.records[index].offset as usize);
        let row = it.op().row().expect("the decoder knew it");
        let marks = ids::check(&context.at(it), index, row, &mut undefined)?;
        context.records[index].marks |= marks;
        capabilities::check_environment(&context.at(it))?;
        layout.advance(&mut context, it, index, row)?;
        let at = context.at(it);
        capabilities::check_opcode(&at, row)?;
        while let Some(enumerant) = enumerants.next_if(|it| it.record == index) {
            capabilities::check_enumerant(&at, enumerant.kind, enumerant.word)?;
        }
    }
    layout.finish(&context)?;
    if let Some((index, id)) = undefined {
        fail!(context.record(index), "%{id} is never defined");
    }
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

/// Records the instruction and the ids that it uses.
#[inline]
fn decode(context: &mut Context, it: Instruction, enumerants: &mut Vec<Enumerant>) -> Result<&'static Row> {
    let (offset, operands) = (it.offset() as u32, it.words_from(1));
    context.decoder.observe_lazily(it, context.module.words())?;
    let row = it.op().row();
    match row {
        Some(row) if row.takes_only_ids(operands.len()) => {
            let first = 1 + u32::from(row.has_result_type()) + u32::from(row.has_result());
            let (start, count) = (offset + first, operands.len() + 1 - first as usize);
            // A fixed four, cut back, is cheaper than a loop whose length keeps changing.
            let end = context.uses.len() + count;
            context.uses.extend_from_slice(&[start, start + 1, start + 2, start + 3]);
            context.uses.extend(start + 4..start + count as u32);
            context.uses.truncate(end);
        }
        _ => context.decoder.walk(it, |operand| match operand.kind {
            OperandKind::IdResult | OperandKind::IdResultType => {}
            kind if kind.is_id() => context.uses.push(offset + operand.start as u32),
            kind if kind.category() == Category::Literal => {}
            kind => enumerants.push(Enumerant { record: context.records.len(), kind, word: it.word(operand.start) }),
        })?,
    }

    context.records.push(Record { offset, uses_end: context.uses.len() as u32, op: it.op(), marks: Marks::empty() });
    Ok(row.expect("the decoder refuses unknown opcodes"))
}

#[inline]
fn define(context: &mut Context, it: Instruction, row: &Row) -> Result {
    let (op, id) = (it.op(), it.word(1 + usize::from(row.has_result_type())));
    ensure!(context.at(it), id != 0, "0 is not an id");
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
        (role, if ty.role == Role::Type { ty.type_index } else { 0 })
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
    if ty.holds.intersects(context.storage_only) {
        marks |= Marks::RESTRICTED;
    }
    if ty.is_logical_pointer() {
        marks |= Marks::LOGICAL_POINTER;
        context.records.last_mut().expect("it has been recorded").marks = Marks::LOGICAL_POINTER;
    }
    context.defs.set(id, Def { offset: it.offset() as u32, op, role, marks, type_index, block: NOWHERE });
    Ok(())
}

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
    context.storage_only = Holds::empty();
    for (holds, capability) in
        [(Holds::INT8, Capability::Int8), (Holds::INT16, Capability::Int16), (Holds::FLOAT16, Capability::Float16)]
    {
        if context.has(Capability::Shader) && !context.has(capability) {
            context.storage_only |= holds;
        }
    }
}

fn note_blocks(context: &mut Context) {
    for index in 1..context.types.len() {
        let ty = &context.types[index];
        let has_block = |&id: &u32| context.ty(id).holds.contains(Holds::BLOCK);
        let is_block = ty.op == Op::TypeStruct && context.decorations.is_block(ty.id);
        if is_block || context.members(ty).iter().any(has_block) || ty.is_array() && has_block(&ty.element) {
            context.types[index].holds |= Holds::BLOCK;
        }
    }
}
