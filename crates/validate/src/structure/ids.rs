//! Ids are defined before they are used, save where section 2.4 allows, and types stand only where types may.

use shadewright_spirv::{Class, DebugInfo, ExtInstSet, Id, Op, Row};

use crate::context::{Marks, NOWHERE, Role};
use crate::cursor::At;
use crate::fault::Result;

/// A forward reference to an id that nothing defines is kept in `undefined`, since what is missing usually
/// breaks a rule that explains it better.
#[inline]
pub fn check(at: &At, index: usize, row: &Row, undefined: &mut Option<(usize, Id)>) -> Result<Marks> {
    let (mut marks, block) = (Marks::empty(), (at.blocks.len() as u32).wrapping_sub(1));
    let is_earlier = |offset: u32| (offset as usize).wrapping_sub(1) < at.offset - 1;
    if row.has_result_type() {
        let ty = at.defs.get(at.word(1));
        ensure!(at, is_earlier(ty.offset), "the result type %{} is not defined before this", at.word(1));
        ensure!(at, ty.role == Role::Type, "the result type %{} is not a type", at.word(1));
    }
    if row.has_result() {
        let (id, bound) = (at.word(1 + usize::from(row.has_result_type())), at.module.bound());
        ensure!(at, id < bound, "%{id} is not below the header's bound of {bound}");
    }
    for &offset in at.uses_of(index) {
        let id = at.module.words()[offset as usize];
        let def = at.defs.get(id);
        marks |= def.marks;
        let is_distant = (def.block != block) & (def.block != NOWHERE) & (def.role != Role::Other);
        marks |= if is_distant { Marks::DISTANT } else { Marks::empty() };
        match def.role {
            _ if !is_earlier(def.offset) => {
                ensure!(
                    at,
                    may_be_forward(at, offset as usize - at.offset, id),
                    "%{id} is not defined before this use"
                );
                if def.offset == 0 {
                    undefined.get_or_insert((index, id));
                }
            }
            Role::Value | Role::Constant => {}
            Role::Type => ensure!(at, takes_types(at, row), "%{id} is a type, where a value is needed"),
            Role::Other => ensure!(at, takes_untyped(at, row), "%{id} has no type, where a value is needed"),
            Role::NonSemantic => {
                let is_non_semantic = row.has_result_type() && at.defs.get(at.word(2)).role == Role::NonSemantic;
                ensure!(at, is_non_semantic, "%{id} is non-semantic, so only non-semantic instructions may use it");
            }
        }
    }
    Ok(marks)
}

fn takes_types(at: &At, row: &Row) -> bool {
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
        _ => {
            op.is_type()
                || op.name().starts_with("OpUntyped")
                || matches!(row.class(), Class::Debug | Class::Annotation)
        }
    }
}

fn takes_untyped(at: &At, row: &Row) -> bool {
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

fn may_be_forward(at: &At, word: usize, id: Id) -> bool {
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
        Op::CooperativeMatrixLoadTensorNV => word > 6,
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
        Op::ExtInst => match at.ext_inst(at.it).map(|(set, number)| (set, DebugInfo(number))) {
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
