//! Results that only some instructions may use.

use shadewright_spirv::{Capability, Class, Decoration as D, Id, Op, StorageClass as S};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::index::{Marks, Role};
use crate::opcodes::is_from_extension;
use crate::type_set::FLOAT;
use crate::types::Contents;

pub fn check(context: &Context) -> Result {
    let rounds = context.has(Capability::Shader)
        && context.decorations.all().iter().any(|it| it.decoration == D::FPRoundingMode);
    let processes_images = context.has_any(&[
        Capability::TextureSampleWeightedQCOM,
        Capability::TextureBlockMatchQCOM,
        Capability::TextureBlockMatch2QCOM,
    ]);
    for (index, record) in context.records.iter().enumerate() {
        if !(rounds || processes_images || record.marks.contains(Marks::RESTRICTED)) {
            continue;
        }
        let at = context.record(index);
        if is_non_semantic(&at) {
            continue;
        }
        for &id in &*context.ids_used_by(at.instruction) {
            let op = context.op_of(id);
            if matches!(at.op().class(), Class::Debug | Class::Annotation) && op != Op::DecorationGroup {
                continue;
            }
            special_result(&at, id, op)?;
            if context.type_of(id).contents.intersects(context.storage_only) && op != Op::Function {
                let converts_or_moves =
                    matches!(at.op(), Op::CopyObject | Op::Store | Op::FConvert | Op::UConvert | Op::SConvert);
                ensure!(
                    at,
                    converts_or_moves,
                    "without its arithmetic capability, the 8-bit or 16-bit %{id} can only be stored or converted"
                );
            }
            if rounds && op == Op::FConvert && context.decorations.has(id, D::FPRoundingMode) {
                rounded(&at, id)?;
            }
            if processes_images && families::uses_image_plainly(at.op()) {
                processed_image(&at, id)?;
            }
        }
    }
    Ok(())
}

pub fn is_non_semantic(at: &Cursor) -> bool {
    use shadewright_spirv::ExtInstSet::{DebugInfo, OpenClDebugInfo};
    at.instruction.result().is_some_and(|id| at.defs.get(id).role == Role::NonSemantic)
        || matches!(at.ext_inst(at.instruction), Some((DebugInfo | OpenClDebugInfo, _)))
}

fn takes_functions(op: Op) -> bool {
    matches!(op.class(), Class::ModeSetting | Class::DeviceSideEnqueue)
        || matches!(
            op,
            Op::FunctionCall
                | Op::ConditionalEntryPointINTEL
                | Op::ConstantFunctionPointerINTEL
                | Op::CooperativeMatrixPerElementOpEXT
                | Op::CooperativeMatrixReduceEXT
                | Op::CooperativeMatrixLoadTensorNV
                | Op::TaskSequenceCreateALTERA
        )
}

fn special_result(at: &Cursor, id: Id, op: Op) -> Result {
    let user = at.op();
    match op {
        Op::Function => {
            ensure!(
                at,
                takes_functions(user) && (user != Op::FunctionCall || !at.instruction.words_from(4).contains(&id)),
                "the function %{id} is not a value"
            );
        }
        Op::TypeFunction => {
            let is_allowed = matches!(user, Op::Function | Op::AsmINTEL | Op::TypePointer);
            ensure!(at, is_allowed, "the function type %{id} is only for OpFunction");
        }
        Op::DecorationGroup => {
            let is_allowed = matches!(
                user,
                Op::Name
                    | Op::Decorate
                    | Op::DecorateId
                    | Op::DecorateString
                    | Op::GroupDecorate
                    | Op::GroupMemberDecorate
            );
            ensure!(at, is_allowed, "the group %{id} can only be named, decorated or applied");
        }
        Op::SampledImage => {
            let block = at.blocks.get(at.defs.get(id).block as usize);
            ensure!(
                at,
                block.is_some_and(|block| at.offset <= block.terminator as usize),
                "the sampled image %{id} must be used in the block that makes it"
            );
            let is_allowed = user.class() == Class::Image
                || user == Op::CopyObject
                || is_from_extension(user)
                || user == Op::Store && at.has(Capability::BindlessTextureNV);
            ensure!(at, is_allowed, "the sampled image %{id} is only for image instructions");
        }
        _ => {}
    }
    Ok(())
}

/// A shader can choose a rounding mode only for a half that it stores.
fn rounded(at: &Cursor, id: Id) -> Result {
    let pointer = at.operand(1);
    let is_shared = pointer.points_into(&[
        S::StorageBuffer,
        S::PhysicalStorageBuffer,
        S::Uniform,
        S::PushConstant,
        S::Input,
        S::Output,
    ]);
    let stores_half = at.op() == Op::Store && is_shared && at.element(pointer).is(FLOAT.bits(16).or_vector());
    ensure!(
        at,
        stores_half || at.op() == Op::FConvert || at.type_of(id).contents.contains(Contents::FLOAT8),
        "%{id} has an FPRoundingMode, so it can only be stored as a 16-bit float in a buffer or an output"
    );
    Ok(())
}

fn processed_image(at: &Cursor, id: Id) -> Result {
    let def = at.def(id);
    let loads = if def.op() == Op::SampledImage { def.words_from(3) } else { std::slice::from_ref(&id) };
    for load in loads.iter().map(|&id| at.def(id)).filter(|it| it.op() == Op::Load) {
        let decoration = [D::WeightTextureQCOM, D::BlockMatchTextureQCOM, D::BlockMatchSamplerQCOM]
            .into_iter()
            .find(|&it| at.decorations.has(load.word(3), it));
        decoration
            .map_or(Ok(()), |decoration| fail!(at, "%{id} is a {decoration}, which is only for image processing"))?;
    }
    Ok(())
}
