//! Instructions on cooperative matrices, of both the KHR and the NV kind.

use shadewright_spirv::{
    Capability as C, CooperativeMatrixLayout as Layout, CooperativeMatrixReduce as Reduce, CooperativeMatrixUse as Use,
    Id, MemoryAccess, Op, StorageClass as S, TensorAddressingOperands as Addressing,
};

use super::cooperative_matrix_type::{Shape, agree, convertible, shape};
use super::{memory, memory_operands};
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::Type;

pub fn check(at: &Cursor) -> Result {
    let op = at.op();
    let is_nv = matches!(
        op,
        Op::CooperativeMatrixLoadNV
            | Op::CooperativeMatrixStoreNV
            | Op::CooperativeMatrixMulAddNV
            | Op::CooperativeMatrixLengthNV
    );
    let kind = if is_nv { Op::TypeCooperativeMatrixNV } else { Op::TypeCooperativeMatrixKHR };
    match op {
        Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV => transfer(at, at.result_is_a(kind)?, 3, 4),
        Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV => transfer(at, at.expect_a(2, kind)?, 1, 3),
        Op::CooperativeMatrixLoadTensorNV => {
            at.expect_type(4, at.word(1)).and(tensor_transfer(at, at.result_is_a(kind)?, 3))
        }
        Op::CooperativeMatrixStoreTensorNV => tensor_transfer(at, at.expect_a(2, kind)?, 1),
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => multiply(at, kind),
        Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => {
            at.result_is(U32).and(at.expect_def(3, kind)).map(drop)
        }
        Op::CooperativeMatrixGetCoordinateEXT => {
            at.result_is(I32.vector(2)).and(at.expect_a(3, kind)).and(at.expect(4, I32)).map(drop)
        }
        Op::CooperativeMatrixReduceEXT => reduce(at, at.result_is_a(kind)?, at.expect_a(3, kind)?),
        Op::CooperativeMatrixPerElementOpEXT => per_element(at, at.expect_a(3, kind)?),
        Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => {
            let (result, input) = (at.result_is_a(kind)?, at.expect_a(3, kind)?);
            let is_same_integer =
                [result, input].iter().all(|ty| ty.is(INT.or_cooperative())) && result.width == input.width;
            ensure!(
                at,
                result.scalar == input.scalar || is_same_integer,
                "the component type cannot change, but for its signedness"
            );
            convertible(at, result, input)?;
            let uses = [result, input].map(|ty| shape(at, ty).usage);
            let accumulators = uses.iter().filter(|&&usage| usage == Some(Use::MatrixAccumulatorKHR)).count();
            ensure!(at, accumulators == 1 || uses.contains(&None), "exactly one of the types must be an accumulator");
            Ok(())
        }
        _ => Ok(()),
    }
}

/// The pointer of a cooperative load or store.
pub fn buffer_pointer<'c>(at: &Cursor<'c>, index: usize, vuid: &str) -> Result<&'c Type> {
    let pointer = memory::pointer(at, index)?;
    let is_shared = pointer.points_into(&[S::Workgroup, S::StorageBuffer, S::PhysicalStorageBuffer]);
    ensure_vu!(
        at,
        vuid,
        is_shared || !at.has(C::Shader),
        "%{} must point into Workgroup, StorageBuffer or PhysicalStorageBuffer",
        at.word(index)
    );
    Ok(pointer)
}

pub fn forbidden_access(at: &Cursor) -> MemoryAccess {
    if at.op().has_result() { MemoryAccess::MakePointerAvailable } else { MemoryAccess::MakePointerVisible }
}

/// The pointer is word `index`; the layout and the stride start at word `rest`.
fn transfer(at: &Cursor, matrix: &Type, index: usize, rest: usize) -> Result {
    let pointer =
        buffer_pointer(at, index, if matrix.op == Op::TypeCooperativeMatrixKHR { "Pointer-08973" } else { "" })?;
    let pointee = at.element(pointer);
    ensure!(
        at,
        pointer.op != Op::TypePointer || at.without_arrays(pointee).is(NUMBERS),
        "%{} must point to {NUMBERS}",
        at.word(index)
    );
    if matrix.op == Op::TypeCooperativeMatrixNV {
        at.expect(rest, INT)?;
        at.expect_constant(rest + 1, BOOL)?;
    } else {
        let layout = at.expect_constant(rest, I32)?.map(|layout| Layout(layout as u32));
        ensure!(
            at,
            at.len() > rest + 1 || layout.is_none_or(|layout| layout.row().is_none()),
            "this layout needs a stride"
        );
        at.expect_if_present(rest + 1, INT)?;
        if let Some(layout @ (Layout::RowBlockedInterleavedARM | Layout::ColumnBlockedInterleavedARM)) = layout {
            interleaved(at, matrix, layout, at.expect_constant(rest + 1, INT)?)?;
        }
    }
    if at.len() > rest + 2 {
        memory_operands::check(at, rest + 2, &[(pointer, pointee)], forbidden_access(at))?;
    }
    Ok(())
}

fn interleaved(at: &Cursor, matrix: &Type, layout: Layout, stride: Option<u64>) -> Result {
    at.needs(C::CooperativeMatrixLayoutsARM, layout)?;
    ensure!(at, stride.is_none_or(|stride| matches!(stride, 1 | 2 | 4)), "the stride of {layout} must be 1, 2 or 4");
    let Shape { rows, columns, .. } = shape(at, matrix);
    let (size, across) = if layout == Layout::RowBlockedInterleavedARM { (columns, rows) } else { (rows, columns) };
    ensure!(at, across.is_none_or(|across| across % 4 == 0), "{layout} interleaves four rows or columns at a time");
    let block = stride.map_or(1, |stride| (stride * 128 / u64::from(matrix.width)).max(1));
    ensure!(
        at,
        size.is_none_or(|size| size % block == 0),
        "{layout} with this stride needs a size that is a multiple of {block}"
    );
    Ok(())
}

fn tensor_transfer(at: &Cursor, matrix: &Type, index: usize) -> Result {
    let (pointer, layout) =
        (buffer_pointer(at, index, "Pointer-08973")?, at.expect_a(index + 2, Op::TypeTensorLayoutNV)?);
    let mut next = memory_operands::check(at, index + 3, &[(pointer, at.ty(0))], forbidden_access(at))?;
    let addressing = Addressing(at.word(next));
    ensure!(
        at,
        !addressing.contains(Addressing::DecodeVectorFunc) || addressing.contains(Addressing::DecodeFunc),
        "DecodeVectorFunc needs DecodeFunc"
    );
    for bit in addressing.bits() {
        next += 1;
        if bit == Addressing::TensorView {
            at.expect_a(next, Op::TypeTensorViewNV)?;
            continue;
        }
        ensure!(at, at.op().has_result(), "a store has no {bit}");
        decode_function(at, at.word(next), bit, matrix, layout)?;
    }
    Ok(())
}

fn decode_function(at: &Cursor, function: Id, bit: Addressing, matrix: &Type, layout: &Type) -> Result {
    let (returned, parameters) = callback(at, function)?;
    let returned = at.ty(returned);
    let fits = returned.scalar == matrix.scalar
        && if bit == Addressing::DecodeFunc {
            !returned.is_vector()
        } else {
            returned.is_vector() && matches!(returned.count, 0 | 2 | 4 | 8)
        };
    ensure!(
        at,
        fits,
        "%{function} must return the matrix's component type; for DecodeVectorFunc, a vector of 2, 4 or 8"
    );
    let dimensions = at.constant(at.def(layout.id).word(2));
    let is_coordinate = |id: Id| {
        at.ty(id).op == Op::TypeArray
            && at.element(at.ty(id)).is(I32)
            && agree(dimensions, at.constant(at.def(id).word(3)))
    };
    let takes = match *parameters {
        [block, outer, inner] => {
            at.ty(block).points_into(&[S::PhysicalStorageBuffer]) && is_coordinate(outer) && is_coordinate(inner)
        }
        _ => false,
    };
    ensure!(
        at,
        takes,
        "%{function} must take a PhysicalStorageBuffer pointer and two arrays with a 32-bit integer for each dimension"
    );
    Ok(())
}

fn callback<'c>(at: &Cursor<'c>, function: Id) -> Result<(Id, &'c [Id])> {
    at.context.signature(function).map_or_else(|| fail!(at, "%{function} is not a function"), Ok)
}

fn multiply(at: &Cursor, kind: Op) -> Result {
    let types = [at.expect_a(3, kind)?, at.expect_a(4, kind)?, at.expect_a(5, kind)?, at.result_is_a(kind)?];
    let [a, b, c, d] = types.map(|ty| shape(at, ty));
    let all_agree = |values: &[Option<u64>]| values.iter().all(|&left| values.iter().all(|&right| agree(left, right)));
    ensure!(at, all_agree(&[a.scope, b.scope, c.scope, d.scope]), "the matrices differ in scope");
    ensure!(at, all_agree(&[a.rows, c.rows, d.rows]), "A, C and the result must have the same number of rows");
    ensure!(
        at,
        all_agree(&[b.columns, c.columns, d.columns]),
        "B, C and the result must have the same number of columns"
    );
    ensure!(at, agree(a.columns, b.rows), "A must have as many columns as B has rows");
    let uses = [Use::MatrixAKHR, Use::MatrixBKHR, Use::MatrixAccumulatorKHR].map(Some);
    // The NV kind has no use.
    let fits = kind == Op::TypeCooperativeMatrixNV || [a.usage, b.usage, c.usage] == uses && agree(c.usage, d.usage);
    ensure!(at, fits, "the uses must be MatrixA, MatrixB and two accumulators");
    Ok(())
}

fn reduce(at: &Cursor, result: &Type, matrix: &Type) -> Result {
    let (to, from, how) = (shape(at, result), shape(at, matrix), Reduce(at.word(4)));
    ensure!(
        at,
        result.scalar == matrix.scalar && agree(to.scope, from.scope),
        "the component type and the scope cannot change"
    );
    ensure!(
        at,
        [to, from].iter().all(|it| agree(it.usage, Some(Use::MatrixAccumulatorKHR))),
        "both types must be accumulators"
    );
    let twice = |size: Option<u64>| size.map(|size| size.saturating_mul(2));
    let fits = match how {
        Reduce::Row => agree(to.rows, from.rows),
        Reduce::Column => agree(to.columns, from.columns),
        Reduce::CooperativeMatrixReduce2x2 => {
            agree(twice(to.rows), from.rows) && agree(twice(to.columns), from.columns)
        }
        _ if how == Reduce::Row | Reduce::Column => true,
        _ => fail!(at, "Reduce must be Row, Column, both, or 2x2"),
    };
    ensure!(at, fits, "the result's size does not fit a {how} reduction");
    ensure!(
        at,
        callback(at, at.word(5))? == (matrix.scalar, &[matrix.scalar; 2][..]),
        "%{} must take two components and return one",
        at.word(5)
    );
    Ok(())
}

fn per_element(at: &Cursor, matrix: &Type) -> Result {
    ensure!(at, at.word(1) == matrix.id, "the result type must be the matrix's");
    let (function, (returned, parameters)) = (at.word(4), callback(at, at.word(4))?);
    ensure!(at, returned == matrix.scalar, "%{function} must return the component type");
    ensure!(at, parameters.len() == at.len() - 2, "%{function} must have {} parameters", at.len() - 2);
    let starts_well = at.ty(parameters[0]).is(I32) && at.ty(parameters[1]).is(I32) && parameters[2] == matrix.scalar;
    ensure!(at, starts_well, "%{function} must first take a 32-bit row and column, and a component");
    for (index, &parameter) in (5..).zip(&parameters[3..]) {
        let is_matrix = at.operand(index).is_cooperative_matrix();
        at.expect_type(index, if is_matrix { matrix.id } else { parameter })?;
        ensure!(
            at,
            !is_matrix || parameter == matrix.scalar,
            "%{function} must take a component for each further matrix"
        );
    }
    Ok(())
}
