//! Control-flow instructions, each alone. `module::flow` looks at the graph that they make.

use shadewright_spirv::{AddressingModel, Capability, LoopControl, Op, StorageClass, Version};

use super::composite::logically_match;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::stages::Stages;
use crate::type_set::*;

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::Branch | Op::SelectionMerge => _ = at.expect_def(1, Op::Label)?,
        Op::BranchConditional => {
            ensure!(at, matches!(at.len(), 4 | 6), "there must be two branch weights, or none");
            at.expect(1, BOOL)?;
            at.expect_def(2, Op::Label)?;
            at.expect_def(3, Op::Label)?;
            ensure!(
                at,
                at.version < Version::V1_6 || at.word(2) != at.word(3),
                "from SPIR-V 1.6, the two labels must differ"
            );
        }
        Op::Switch => switch(at)?,
        Op::LoopMerge => loop_merge(at)?,
        Op::Phi => phi(at)?,
        Op::ReturnValue => return_value(at)?,
        Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation => at.only_in(Stages::FRAGMENT, "", at.op()),
        Op::LifetimeStart | Op::LifetimeStop => {
            ensure!(
                at,
                at.operand(1).points_into(&[StorageClass::Function]),
                "%{} must be a pointer into Function",
                at.word(1)
            );
            ensure!(at, at.word(2) == 0 || at.has(Capability::Addresses), "a size needs the Addresses capability");
        }
        Op::AbortKHR => ensure!(
            at,
            logically_match(at, at.operand(2).id, at.word(1)),
            "the message's type does not logically match %{}",
            at.word(1)
        ),
        _ => {}
    }
    Ok(())
}

fn return_value(at: &Cursor) -> Result {
    let value = at.operand(1);
    ensure!(at, value.id != 0 && value.op != Op::TypeVoid, "%{} is not a value", at.word(1));
    let is_logical = at.addressing == AddressingModel::Logical && value.is_pointer() && !at.options.relaxes_pointers();
    ensure!(
        at,
        !is_logical || at.has(Capability::VariablePointersStorageBuffer),
        "returning the pointer %{} needs a variable pointers capability",
        at.word(1)
    );
    at.expect_type(1, at.type_of(at.function.map_or(0, |function| function.id)).id)
}

fn switch(at: &Cursor) -> Result {
    let step = at.expect(1, INT)?.width.div_ceil(32) as usize + 1;
    let (cases, limit) = ((at.len() - 3) / step, at.options.limits.switch_branches);
    ensure!(at, cases <= limit as usize, "{cases} cases are over the limit of {limit}");
    for &label in at.instruction.words_from(2).iter().step_by(step) {
        ensure!(at, at.op_of(label) == Op::Label, "the target %{label} must be a label");
    }
    Ok(())
}

fn loop_merge(at: &Cursor) -> Result {
    at.expect_def(1, Op::Label)?;
    at.expect_def(2, Op::Label)?;
    ensure!(at, at.word(1) != at.word(2), "the merge block and the continue target must differ");
    let merge = at.blocks[at.defs.get(at.word(1)).block as usize];
    ensure!(at, merge.merge as usize != at.offset, "a loop's header cannot be its merge block");
    let control = LoopControl(at.word(3));
    let unrolls = control.intersects(LoopControl::Unroll | LoopControl::PeelCount | LoopControl::PartialCount);
    ensure!(
        at,
        !unrolls || !control.contains(LoopControl::DontUnroll),
        "DontUnroll cannot go with Unroll, PeelCount or PartialCount"
    );
    let earlier = control & (LoopControl::DependencyLength | LoopControl::MinIterations | LoopControl::MaxIterations);
    let multiple = at.word(4 + earlier.0.count_ones() as usize);
    ensure!(
        at,
        !control.contains(LoopControl::IterationMultiple) || multiple > 0,
        "IterationMultiple must be at least 1"
    );
    Ok(())
}

fn phi(at: &Cursor) -> Result {
    let result = at.result();
    ensure!(at, result.op != Op::TypeVoid, "the result type cannot be void");
    if result.is_pointer() && at.addressing == AddressingModel::Logical {
        at.needs(Capability::VariablePointersStorageBuffer, "choosing between pointers")?;
    }
    let is_handle = matches!(result.op, Op::TypeImage | Op::TypeSampler) && at.has(Capability::Shader)
        || result.op == Op::TypeSampledImage;
    ensure!(
        at,
        !is_handle || at.options.before_hlsl_legalization || at.has(Capability::BindlessTextureNV),
        "the result cannot be an image or a sampler"
    );
    for index in (3..at.len()).step_by(2) {
        at.expect_type(index, result.id)?;
        ensure!(at, at.op_of(at.word(index + 1)) == Op::Label, "the parent %{} must be a label", at.word(index + 1));
    }
    Ok(())
}
