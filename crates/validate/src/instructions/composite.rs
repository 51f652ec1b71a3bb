//! Composite instructions, and `OpSelect`.

use rustc_hash::FxHashSet;
use shadewright_spirv::{AddressingModel, Capability, Id, Op, Version};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::Class;

const MOST_INDEXES: usize = 255;

pub fn check(at: &Cursor) -> Result {
    let result = at.result();
    let mut handled = result;
    match at.op() {
        Op::CompositeExtract => {
            let part = part(at, 3)?;
            ensure!(at, part == result.id, "the indexes select a %{part}, not the result type");
        }
        Op::CompositeInsert => {
            at.expect_type(4, result.id)?;
            at.expect_type(3, part(at, 4)?)?;
        }
        Op::CompositeConstruct => construct(at)?,
        Op::CompositeConstructReplicateEXT => replicate(at)?,
        Op::VectorShuffle => shuffle(at)?,
        Op::VectorExtractDynamic => {
            handled = at.expect(3, SCALAR.vector(0))?;
            ensure!(at, handled.element == result.id, "the result type must be the vector's component type");
            at.expect(4, INT)?;
        }
        Op::VectorInsertDynamic => {
            at.result_is(SCALAR.vector(0))?;
            at.expect_type(3, result.id)?;
            at.expect_type(4, result.element)?;
            at.expect(5, INT)?;
        }
        Op::Transpose => transpose(at)?,
        Op::CopyObject => {
            ensure!(at, result.op != Op::TypeVoid, "the result type cannot be void");
            return at.expect_type(3, result.id);
        }
        Op::CopyLogical => {
            ensure!(at, at.operand(3).id != result.id, "the types must differ; OpCopyObject copies within a type");
            ensure!(
                at,
                logically_match(at, at.operand(3).id, result.id),
                "the operand's type does not logically match the result type"
            );
        }
        _ => return Ok(()),
    }
    at.needs_arithmetic(handled)
}

/// The type that the literal indexes after word `index` select in the composite there.
fn part(at: &Cursor, index: usize) -> Result<Id> {
    let (mut ty, indexes) = (at.operand(index), at.instruction.words_from(index + 1));
    ensure!(at, (1..=MOST_INDEXES).contains(&indexes.len()), "there must be 1 to {MOST_INDEXES} indexes");
    for &index in indexes {
        let is_composite = ty.op == Op::TypeStruct || ty.has_elements();
        ensure!(at, is_composite, "index {index} is applied to something that is not a composite");
        let is_unbounded = ty.count == 0 && ty.op != Op::TypeStruct;
        ensure!(
            at,
            is_unbounded || index < ty.count,
            "index {index} is out of bounds: %{} has {} parts",
            ty.id,
            ty.count
        );
        ty = if ty.op == Op::TypeStruct { at.context.member(ty, index) } else { at.context.element(ty) };
    }
    Ok(ty.id)
}

fn construct(at: &Cursor) -> Result {
    let (result, count) = (at.result(), at.len() - 3);
    if !result.is_vector() {
        return constituents(at);
    }
    ensure!(
        at,
        count >= 2 || result.op == Op::TypeVectorIdEXT || at.has(Capability::LongVectorEXT),
        "a vector needs at least two constituents"
    );
    let (mut given, mut is_known) = (0u64, result.count != 0);
    for index in 3..at.len() {
        let part = at.operand(index);
        let fits = part.id == result.element || part.is_vector() && part.element == result.element;
        ensure!(at, fits, "{} must be a scalar or vector of %{}", at.named(index), result.element);
        given += if part.is_vector() { part.count.into() } else { 1 };
        is_known &= !part.is_vector() || part.count != 0;
    }
    ensure!(
        at,
        !is_known || given == result.count.into(),
        "{given} components are given for a vector of {}",
        result.count
    );
    Ok(())
}

/// One operand for each part of the result type.
pub fn constituents(at: &Cursor) -> Result {
    let (result, count) = (at.result(), at.len() as u32 - 3);
    let wanted = match result.op {
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => 1,
        Op::TypeArray | Op::TypeVectorIdEXT if result.count == 0 => count,
        Op::TypeArray | Op::TypeStruct | Op::TypeMatrix | Op::TypeVector | Op::TypeVectorIdEXT => result.count,
        _ => fail!(at, "the result type must be a composite"),
    };
    let is_continued = count < wanted && at.has(Capability::LongCompositesINTEL);
    ensure!(at, count == wanted || is_continued, "%{} takes {wanted} constituents, not {count}", result.id);
    let members = at.members(result);
    (3..at.len()).try_for_each(|index| at.expect_type(index, members.get(index - 3).copied().unwrap_or(result.element)))
}

pub fn replicate(at: &Cursor) -> Result {
    let result = at.result();
    match result.op {
        Op::TypeStruct => at.members(result).iter().try_for_each(|&member| at.expect_type(3, member)),
        Op::TypeArray | Op::TypeTensorARM => at.expect_type(3, result.element),
        _ if result.class.intersects(Class::VECTOR | Class::MATRIX | Class::COOPERATIVE) => {
            at.expect_type(3, result.element)
        }
        _ => fail!(at, "the result type must be a composite"),
    }
}

fn transpose(at: &Cursor) -> Result {
    let (result, matrix) = (at.result_is(ANY_FLOAT.matrix())?, at.expect(3, ANY_FLOAT.matrix())?);
    let is_flipped = result.count == at.element(matrix).count && matrix.count == at.element(result).count;
    ensure!(
        at,
        is_flipped && result.scalar == matrix.scalar,
        "the result type must be the operand's, with rows and columns swapped"
    );
    Ok(())
}

fn shuffle(at: &Cursor) -> Result {
    let (result, components) = (at.result(), at.instruction.words_from(5));
    ensure!(at, result.is_vector(), "the result type must be a vector");
    ensure!(
        at,
        result.has_count(components.len() as u32) && !components.is_empty(),
        "the result has {} components, but {} are chosen",
        result.count,
        components.len()
    );
    for index in [3, 4] {
        let vector = at.operand(index);
        ensure!(
            at,
            vector.is_vector() && vector.element == result.element,
            "{} must be a vector of %{}",
            at.named(index),
            result.element
        );
    }
    let (left, right) = (at.operand(3).count, at.operand(4).count);
    for &component in components {
        let available = left.saturating_add(right);
        ensure!(
            at,
            component == u32::MAX || component < available || left == 0 || right == 0,
            "component {component} is out of bounds: the vectors have {available}"
        );
    }
    Ok(())
}

pub fn select(at: &Cursor) -> Result {
    let result = at.result();
    match result.op {
        _ if result.is_pointer() => {
            let is_allowed =
                at.addressing != AddressingModel::Logical || at.has(Capability::VariablePointersStorageBuffer);
            ensure!(
                at,
                is_allowed,
                "selecting a pointer needs the VariablePointers or VariablePointersStorageBuffer capability"
            );
        }
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
            at.needs(Capability::BindlessTextureNV, "selecting an image or a sampler")?
        }
        Op::TypeArray | Op::TypeStruct | Op::TypeMatrix => {
            ensure!(at, at.version >= Version::V1_4, "selecting a composite other than a vector needs SPIR-V 1.4")
        }
        _ => ensure!(
            at,
            result.is_vector() || result.is(SCALAR),
            "the result type must be a scalar, a pointer or a composite"
        ),
    }
    let condition = at.expect(3, BOOLS)?;
    let fits = if condition.is_vector() {
        result.is_vector() && condition.has_count(result.count)
    } else {
        !result.is_vector() || at.version >= Version::V1_4
    };
    ensure!(at, fits, "the condition must have as many components as the result");
    at.expect_type(4, result.id)?;
    at.expect_type(5, result.id)
}

/// Whether two types are alike but for their decorations, as `OpCopyLogical` defines it.
pub fn logically_match(context: &Context, left: Id, right: Id) -> bool {
    let (mut pending, mut seen) = (vec![(left, right)], FxHashSet::default());
    while let Some((left, right)) = pending.pop() {
        if left == right || !seen.insert((left, right)) {
            continue;
        }
        let (left, right) = (context.ty(left), context.ty(right));
        match (left.op, right.op) {
            (Op::TypeArray, Op::TypeArray) if context.def(left.id).word(3) == context.def(right.id).word(3) => {
                pending.push((left.element, right.element))
            }
            (Op::TypeStruct, Op::TypeStruct) if left.count == right.count => {
                pending.extend(context.members(left).iter().copied().zip(context.members(right).iter().copied()));
            }
            _ => return false,
        }
    }
    true
}
