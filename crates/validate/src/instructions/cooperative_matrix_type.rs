//! Cooperative matrix types, of both the KHR and the NV kind, and when two are compatible.

use shadewright_spirv::{Capability as C, CooperativeMatrixUse as Use, Decoration, ExecutionMode, Op, Scope};

use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::{Contents, Type};

/// Each is `None` if a specialization constant decides it.
#[derive(Clone, Copy)]
pub struct Shape {
    pub scope: Option<u64>,
    pub rows: Option<u64>,
    pub columns: Option<u64>,
    pub usage: Option<Use>,
}

pub fn shape(at: &Cursor, ty: &Type) -> Shape {
    let [scope, rows, columns, usage] = [3, 4, 5, 6].map(|index| at.constant(at.def(ty.id).word(index)));
    Shape { scope, rows, columns, usage: usage.map(|usage| Use(usage as u32)) }
}

/// What is not yet known may be anything.
pub fn agree<T: PartialEq>(left: Option<T>, right: Option<T>) -> bool {
    left.is_none() || right.is_none() || left == right
}

pub fn declaration(at: &Cursor) -> Result {
    let component = at.ty(at.word(2));
    ensure!(at, component.is(NUMBER), "the component type %{} must be {NUMBER}", at.word(2));
    for (holds, capability) in
        [(Contents::BFLOAT16, C::BFloat16CooperativeMatrixKHR), (Contents::FLOAT8, C::Float8CooperativeMatrixEXT)]
    {
        if component.contents.contains(holds) {
            at.needs(capability, "this component type")?;
        }
    }
    (3..at.len()).try_for_each(|index| at.expect_constant(index, INT).map(drop))?;
    let Some(scope) = at.constant(at.word(3)).map(|scope| Scope(scope as u32)) else { return Ok(()) };
    if at.op() == Op::TypeCooperativeMatrixKHR {
        vulkan!(
            at,
            "Scope-12243",
            matches!(scope, Scope::Workgroup | Scope::Subgroup),
            "the scope must be Workgroup or Subgroup"
        );
    }
    // The size of a workgroup's matrix depends on the workgroup's, which must therefore be known by now.
    for entry in at.entry_points.iter().filter(|_| scope == Scope::Workgroup) {
        let by_id = at.mode(entry.function, ExecutionMode::LocalSizeId);
        ensure!(
            at,
            by_id.is_some() || at.mode(entry.function, ExecutionMode::LocalSize).is_some(),
            "the Workgroup scope needs LocalSize or LocalSizeId"
        );
        for &size in by_id.map_or(&[][..], |mode| mode.words_from(3)) {
            ensure!(
                at,
                (at.defs.get(size).offset as usize) < at.offset,
                "%{size}, the workgroup's size, must be defined before this"
            );
        }
    }
    Ok(())
}

fn compare(at: &Cursor, model: &Type, other: &Type, is_transposed: bool) -> Result<(Shape, Shape)> {
    ensure!(at, model.op == other.op, "either both types are cooperative matrices of one kind, or neither is");
    let (left, right) = (shape(at, model), shape(at, other));
    let (rows, columns) = if is_transposed { (right.columns, right.rows) } else { (right.rows, right.columns) };
    ensure!(at, agree(left.scope, right.scope), "%{} and %{} differ in scope", model.id, other.id);
    ensure!(
        at,
        agree(left.rows, rows) && agree(left.columns, columns),
        "%{} and %{} differ in size",
        model.id,
        other.id
    );
    Ok((left, right))
}

pub fn same_shape(at: &Cursor, model: &Type, other: &Type) -> Result {
    let (left, right) = compare(at, model, other, false)?;
    ensure!(at, agree(left.usage, right.usage), "%{} and %{} differ in use", model.id, other.id);
    Ok(())
}

/// A conversion may also transpose, and turn an accumulator into a factor or back.
pub fn convertible(at: &Cursor, result: &Type, input: &Type) -> Result {
    let is_transposed = at.op() == Op::CooperativeMatrixTransposeNV
        || at.decorations.has(at.word(2), Decoration::CooperativeMatrixTransposeEXT);
    let (to, from) = compare(at, result, input, is_transposed)?;
    if is_transposed {
        let may_be = |shape: Shape, usage| agree(shape.usage, Some(usage));
        let gives_factor =
            may_be(to, Use::MatrixBKHR) || at.op() != Op::CooperativeMatrixTransposeNV && may_be(to, Use::MatrixAKHR);
        ensure!(
            at,
            may_be(from, Use::MatrixAccumulatorKHR) && gives_factor,
            "only an accumulator can be transposed, into a MatrixB or, by a decorated conversion, a MatrixA"
        );
    }
    let is_accumulator = |shape: Shape| shape.usage == Some(Use::MatrixAccumulatorKHR);
    let may_change = is_accumulator(from) && at.has(C::CooperativeMatrixConversionsNV)
        || (is_accumulator(from) || is_accumulator(to)) && at.has(C::CooperativeMatrixConversionsEXT);
    ensure!(at, agree(to.usage, from.usage) || may_change, "%{} and %{} differ in use", result.id, input.id);
    Ok(())
}
