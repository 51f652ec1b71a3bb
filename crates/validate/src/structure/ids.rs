//! Ids are defined before they are used, save where section 2.4 allows, and types stand only where types may.

use shadewright_spirv::{Class, DebugInfo, ExtInstSet, Id, Instruction, Op, Row};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::index::{Def, Marks, NOWHERE, Role};
use crate::opcodes::is_extended;

/// A use of an id that has not been defined yet: the number of the instruction, and the index of the word.
#[derive(Clone, Copy)]
pub struct Forward {
    pub record: u32,
    pub word: u16,
}

/// Checks the ids in the given words of the latest instruction, before its own result is defined. Returns their marks.
#[inline(always)]
pub fn check_uses(
    context: &Context,
    (it, row): (Instruction, &Row),
    words: impl Iterator<Item = usize>,
    near_blocks: [u32; 2],
    forwards: &mut Vec<Forward>,
) -> Result<Marks> {
    let mut marks = Marks::empty();
    for word in words {
        let def = context.defs.get(it.word(word));
        if matches!(def.role, Role::Value | Role::Constant) {
            let is_distant = (def.block != near_blocks[0]) & (def.block != near_blocks[1]) & (def.block != NOWHERE);
            marks |= def.marks | if is_distant { Marks::DISTANT } else { Marks::empty() };
        } else if def.offset == 0 {
            forwards.push(Forward { record: context.records.len() as u32, word: word as u16 });
        } else {
            marks |= def.marks | check_unusual(&context.at(it), row, it.word(word), def)?;
        }
    }
    Ok(marks)
}

#[inline(never)]
fn check_unusual(at: &Cursor, row: &Row, id: Id, def: Def) -> Result<Marks> {
    match def.role {
        Role::Type => ensure!(at, takes_types(at, row), "%{id} is a type, where a value is needed"),
        Role::NonSemantic => {
            let is_non_semantic = is_extended(at.op()) && at.decoder.is_non_semantic_set(at.word(3));
            ensure!(at, is_non_semantic, "%{id} is non-semantic, so only non-semantic instructions may use it");
            return Ok(if def.block == NOWHERE { Marks::empty() } else { Marks::DISTANT });
        }
        _ => ensure!(at, takes_untyped(at, row), "%{id} has no type, where a value is needed"),
    }
    Ok(Marks::empty())
}

/// Gives instructions the marks of the ids that they use early. Returns the first id that nothing defines, with the
/// number of its user: what is missing usually breaks a rule that explains it better.
pub fn check_forwards(context: &mut Context, forwards: &[Forward]) -> Result<Option<(usize, Id)>> {
    let mut undefined = None;
    // An instruction that is at fault has no record.
    let records = context.records.len();
    for &Forward { record, word } in forwards.iter().take_while(|it| (it.record as usize) < records) {
        let at = context.record(record as usize);
        let id = at.word(word.into());
        ensure!(at, may_be_forward(&at, word.into(), id), "%{id} is not defined before this use");
        let def = at.defs.get(id);
        if def.offset == 0 {
            undefined.get_or_insert((record as usize, id));
        }
        // A name or a decoration may be given to anything.
        if !matches!(at.op(), Op::Name | Op::Decorate) {
            context.records[record as usize].marks |= def.marks;
        }
    }
    Ok(undefined)
}

fn takes_types(at: &Cursor, row: &Row) -> bool {
    if matches!(row.class(), Class::Debug | Class::Annotation) || at.op().is_type() {
        return true;
    }
    let op = if at.op() == Op::SpecConstantOp { Op(at.word(3) as u16) } else { at.op() };
    match op {
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
            at.decoder.is_non_semantic_set(at.word(3))
                || matches!(at.decoder.set(at.word(3)), Some(ExtInstSet::DebugInfo | ExtInstSet::OpenClDebugInfo))
        }
        Op::Function
        | Op::CooperativeMatrixLengthKHR
        | Op::CooperativeMatrixLengthNV
        | Op::ConstantSizeOfEXT
        | Op::AbortKHR
        | Op::AsmINTEL
        | Op::IsNodePayloadValidAMDX
        | Op::NodePayloadArrayLengthAMDX
        | Op::TypeForwardPointer => true,
        _ => op.is_type() || families::is_untyped(op),
    }
}

fn takes_untyped(at: &Cursor, row: &Row) -> bool {
    matches!(
        at.op(),
        Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::Phi
            | Op::SelectionMerge
            | Op::LoopMerge
            | Op::ExtInst
            | Op::ExtInstWithForwardRefsKHR
            | Op::AliasScopeDeclINTEL
            | Op::AliasScopeListDeclINTEL
            | Op::AliasDomainDeclINTEL
    ) || takes_types(at, row)
        || at.has(shadewright_spirv::Capability::MemoryAccessAliasingINTEL)
}

#[inline(always)]
fn may_be_forward(at: &Cursor, word: usize, id: Id) -> bool {
    match at.op() {
        Op::Branch | Op::SelectionMerge | Op::LoopMerge | Op::Phi => true,
        Op::BranchConditional | Op::Switch | Op::GroupDecorate | Op::GroupMemberDecorate => word > 1,
        Op::FunctionCall
        | Op::GetKernelWorkGroupSize
        | Op::GetKernelPreferredWorkGroupSizeMultiple
        | Op::ConstantFunctionPointerINTEL
        | Op::GetKernelMaxNumSubgroups => word == 3,
        Op::GetKernelNDrangeSubGroupCount
        | Op::GetKernelNDrangeMaxSubGroupSize
        | Op::GetKernelLocalSizeForSubgroupCount
        | Op::CooperativeMatrixPerElementOpEXT => word == 4,
        Op::CooperativeMatrixReduceEXT => word == 5,
        Op::CooperativeMatrixLoadTensorNV => word > 6 && matches!(at.op_of(id), Op::Function | Op::Nop),
        Op::EnqueueKernel => word == 9,
        Op::EntryPoint
        | Op::ExecutionMode
        | Op::ExecutionModeId
        | Op::Name
        | Op::MemberName
        | Op::TypeForwardPointer
        | Op::MemberDecorateIdEXT
        | Op::GraphEntryPointARM
        | Op::ConditionalEntryPointINTEL
        | Op::ConditionalCapabilityINTEL
        | Op::ConditionalExtensionINTEL => true,
        Op::ExtInstWithForwardRefsKHR => word > 4,
        Op::ExtInst => match at.ext_inst(at.instruction).map(|(set, number)| (set, DebugInfo(number))) {
            Some((ExtInstSet::DebugInfo | ExtInstSet::OpenClDebugInfo, DebugInfo::DebugFunction)) => word == 14,
            Some((ExtInstSet::DebugInfo, DebugInfo::DebugTypeComposite)) => word >= 13,
            Some((ExtInstSet::OpenClDebugInfo, DebugInfo::DebugTypeComposite)) => word >= 14,
            _ => false,
        },
        op if op.is_type() => {
            let declared = || at.forward_pointers.get(&id).is_some_and(|&offset| offset < at.offset);
            // Anything but a pointer here could make a type contain itself.
            declared() && (at.op_of(id) == Op::Nop || at.ty(id).is_pointer())
        }
        op => op.class() == Class::Annotation,
    }
}
