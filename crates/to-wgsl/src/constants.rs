//! WGSL computes an expression of constants while it compiles, and an overflow or a division by zero is then an error,
//! even in code that never runs. So such an expression is either computed here, or has an operand put in a `let`, which
//! leaves it for run time.

use shadewright_eval::{Flags, Operation, Value, evaluate};
use shadewright_ir::{Cursor, Id, Module, Table};
use shadewright_spirv::{Class, GlslStd450 as G, Op};

pub fn is_finite(value: &Value) -> bool {
    let scalar = value.shape.scalar;
    !scalar.is_float() || value.components().iter().all(|&bits| scalar.to_f64(bits).is_finite())
}

pub fn settle(module: &mut Module) {
    let mut fixed = Table::<bool>::default();
    module.rewrite_code(|cursor, id| {
        cursor.resolve_uses(id);
        let op = cursor[id].op;
        if matches!(op, Op::Load | Op::Store) {
            return cursor.keep(id);
        }
        let first = if op == Op::ExtInst { 2 } else { 0 };
        let is_fixed =
            |module: &Module, id: Id| fixed.get(id) || module[id].op.is_constant() || module[id].op == Op::Undef;
        let computes = matches!(op.class(), Class::Arithmetic | Class::Bit | Class::Conversion) || op == Op::ExtInst;
        let selects = matches!(op.class(), Class::Composite | Class::RelationalLogical);
        let is_constant = (computes || selects) && cursor.uses(id).skip(first / 2).all(|used| is_fixed(cursor, used));
        if is_constant && let Some(constant) = fold(cursor, id, first) {
            return cursor.replace(id, constant);
        }
        if is_constant && computes && first < cursor[id].operand_count() {
            defer(cursor, id, first);
        }
        // No operand of a comparison, a construction or plain float arithmetic is refused by itself.
        let is_harmless = selects && op != Op::VectorExtractDynamic || matches!(op, Op::FAdd | Op::FSub | Op::FMul);
        for position in 0..if is_harmless { 0 } else { cursor[id].operand_count() } {
            if cursor[id].is_id(position)
                && is_fixed(cursor, cursor.argument(id, position))
                && may_be_refused(cursor, id, position, |id| is_fixed(cursor, id))
            {
                defer(cursor, id, position);
            }
        }
        // The text of these has the coordinate twice.
        if cursor.image_access(id).is_some_and(|it| crate::images::repeats_coordinate(cursor, &it)) {
            let coordinate = cursor.argument(id, 1);
            if cursor[coordinate].op != Op::Load || !cursor.is_variable(cursor.argument(coordinate, 0)) {
                defer(cursor, id, 1);
            }
        }
        if is_constant && selects {
            fixed.set(id, true);
        }
        cursor.keep(id);
    });
    module.resolve_all();
}

/// A copy always gets a name.
fn defer(cursor: &mut Cursor, id: Id, position: usize) {
    let copy = cursor.unary(Op::CopyObject, cursor.argument(id, position));
    cursor.set_operand(id, position, copy);
}

fn fold(cursor: &mut Cursor, id: Id, first: usize) -> Option<Id> {
    let (op, ty) = (cursor[id].op, cursor[id].ty);
    if op.class() == Class::Composite {
        return None;
    }
    let operands: Vec<Value> =
        cursor.arguments_from(id, first).iter().map(|&it| cursor.value(it)).collect::<Option<_>>()?;
    let operation = cursor.glsl_instruction(id).map_or(Operation::Core(op), |(function, _)| Operation::Glsl(function));
    let (value, flags) = evaluate(operation, cursor.shape(ty)?, &operands)?;
    (!flags.intersects(Flags::UNDEFINED | Flags::DIVISION_BY_ZERO)).then(|| cursor.constant(ty, value.components()))
}

/// Whether WGSL may find fault with the constant operand at `position`, whatever the other operands are.
fn may_be_refused(module: &Module, id: Id, position: usize, is_fixed: impl Fn(Id) -> bool) -> bool {
    let operand = module.argument(id, position);
    let all = |test: &dyn Fn(u64) -> bool| {
        module.value(operand).is_some_and(|it| it.components().iter().all(|&bits| test(bits)))
    };
    let is_below_next = |op: Op| {
        let next = module.argument(id, position + 1);
        let compared = module
            .value(operand)
            .zip(module.value(next))
            .and_then(|(low, high)| evaluate(op, low.shape.with_scalar(shadewright_eval::Scalar::Bool), &[low, high]));
        !is_fixed(next) || compared.is_some_and(|(truths, _)| truths.components().iter().all(|&truth| truth != 0))
    };
    let is_within = |ty| match module.member_count(ty) {
        _ if module[ty].op == Op::TypeStruct => true,
        count => module.index(operand).is_some_and(|index| count.is_none_or(|count| index < count)),
    };
    !match (module[id].op, module.glsl_instruction(id).map(|(function, _)| function), position) {
        (Op::SDiv | Op::UDiv | Op::SRem | Op::UMod, _, 1) => all(&|bits| bits != 0),
        (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, _, 1) => all(&|bits| bits < 32),
        (Op::BitFieldSExtract | Op::BitFieldUExtract, _, 1) | (Op::BitFieldInsert, _, 2) => {
            let count = module.argument(id, position + 1);
            !is_fixed(count)
                || module.bits(count).is_some_and(|count| all(&|offset| offset.saturating_add(count) <= 32))
        }
        (Op::AccessChain | Op::InBoundsAccessChain, _, 1..) => {
            let before = &module.arguments_from(id, 1)[..position - 1];
            is_within(module.indexed_type(module.pointee(module.argument(id, 0)), before))
        }
        (Op::VectorExtractDynamic, _, 1) => is_within(module[module.argument(id, 0)].ty),
        (_, Some(G::FClamp | G::NClamp), 3) => is_below_next(Op::FOrdLessThanEqual),
        (_, Some(G::SClamp), 3) => is_below_next(Op::SLessThanEqual),
        (_, Some(G::UClamp), 3) => is_below_next(Op::ULessThanEqual),
        (_, Some(G::SmoothStep), 2) => is_below_next(Op::FOrdLessThan),
        (_, Some(G::Ldexp), 3) => all(&|bits| (bits as i32) < 16),
        _ => true,
    }
}
