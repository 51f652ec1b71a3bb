//! Formulas for operations on floats.

use shadewright_ir::{Cursor, Id};
use shadewright_spirv::{GlslStd450 as G, Op};

use super::like;

/// Each comparison that holds for a NaN, beside its opposite, which does not.
const UNORDERED: [(Op, Op); 6] = [
    (Op::FUnordLessThan, Op::FOrdGreaterThanEqual),
    (Op::FUnordGreaterThan, Op::FOrdLessThanEqual),
    (Op::FUnordLessThanEqual, Op::FOrdGreaterThan),
    (Op::FUnordGreaterThanEqual, Op::FOrdLessThan),
    (Op::FUnordEqual, Op::FOrdNotEqual),
    (Op::FUnordNotEqual, Op::FOrdEqual),
];

fn call(cursor: &mut Cursor, function: G, arguments: &[Id]) -> Id {
    cursor.glsl(function, cursor.value_type(arguments[0]), arguments)
}

pub fn formula(cursor: &mut Cursor, id: Id, operands: &[Id]) -> Option<Id> {
    match cursor.glsl_instruction(id) {
        Some((G::ModfStruct, &[x])) => {
            let whole = call(cursor, G::Trunc, &[x]);
            let fraction = cursor.binary(Op::FSub, x, whole);
            return Some(cursor.emit(Op::CompositeConstruct, cursor[id].ty, [fraction, whole]));
        }
        Some((function, _)) => return extended(cursor, function, operands),
        None => {}
    }
    Some(match (cursor[id].op, operands) {
        (op @ (Op::FRem | Op::FMod), &[x, y]) => {
            let quotient = cursor.binary(Op::FDiv, x, y);
            let whole = call(cursor, if op == Op::FRem { G::Trunc } else { G::Floor }, &[quotient]);
            let multiple = cursor.binary(Op::FMul, y, whole);
            cursor.binary(Op::FSub, x, multiple)
        }
        (Op::FOrdNotEqual, &[x, y]) => {
            let [below, above] = [Op::FOrdLessThan, Op::FOrdGreaterThan].map(|op| cursor.compare(op, x, y));
            cursor.binary(Op::LogicalOr, below, above)
        }
        (Op::IsNan, &[x]) => cursor.compare(Op::FUnordNotEqual, x, x),
        // Only zero and the infinities are their own halves.
        (Op::IsInf, &[x]) => {
            let (half, zero) = (like(cursor, x, 0.5), like(cursor, x, 0.0));
            let halved = cursor.binary(Op::FMul, x, half);
            let (is_same, is_large) =
                (cursor.compare(Op::FOrdEqual, halved, x), cursor.compare(Op::FUnordNotEqual, x, zero));
            cursor.binary(Op::LogicalAnd, is_same, is_large)
        }
        (op, &[x, y]) => {
            let &(_, opposite) = UNORDERED.iter().find(|&&(unordered, _)| unordered == op)?;
            let opposite = cursor.compare(opposite, x, y);
            cursor.unary(Op::LogicalNot, opposite)
        }
        _ => return None,
    })
}

fn extended(cursor: &mut Cursor, function: G, operands: &[Id]) -> Option<Id> {
    Some(match (function, operands) {
        (G::NMin | G::NMax, &[x, y]) => {
            let chosen = call(cursor, if function == G::NMin { G::FMin } else { G::FMax }, operands);
            let booleans = cursor.value_type(x);
            let booleans = cursor.with_scalar(booleans, shadewright_eval::Scalar::Bool);
            [(y, x), (x, y)].into_iter().fold(chosen, |otherwise, (tested, other)| {
                if cursor
                    .value(tested)
                    .is_some_and(|it| it.components().iter().all(|&bits| !it.shape.scalar.to_f64(bits).is_nan()))
                {
                    return otherwise;
                }
                let is_nan = cursor.emit(Op::IsNan, booleans, tested);
                cursor.select(is_nan, other, otherwise)
            })
        }
        (G::NClamp, &[x, low, high]) => {
            let raised = call(cursor, G::NMax, &[x, low]);
            call(cursor, G::NMin, &[raised, high])
        }
        (G::Fma, &[a, b, c]) => {
            let product = cursor.binary(Op::FMul, a, b);
            cursor.binary(Op::FAdd, product, c)
        }
        (G::Trunc, &[x]) => {
            let (sign, size) = (call(cursor, G::FSign, &[x]), call(cursor, G::FAbs, &[x]));
            let whole = call(cursor, G::Floor, &[size]);
            cursor.binary(Op::FMul, sign, whole)
        }
        (G::Round, &[x]) => {
            let half = like(cursor, x, 0.5);
            let raised = cursor.binary(Op::FAdd, x, half);
            call(cursor, G::Floor, &[raised])
        }
        // A tie is rounded up, and then down again if that gave an odd number.
        (G::RoundEven, &[x]) => {
            let (up, [half, two]) = (call(cursor, G::Round, &[x]), [0.5, 2.0].map(|number| like(cursor, x, number)));
            let (step, oddness) = (cursor.binary(Op::FSub, up, x), cursor.binary(Op::FMod, up, two));
            let (is_tie, even) = (cursor.compare(Op::FOrdEqual, step, half), cursor.binary(Op::FSub, up, oddness));
            cursor.select(is_tie, even, up)
        }
        (G::Sinh | G::Cosh, &[x]) => {
            let (opposite, half) = (cursor.unary(Op::FNegate, x), like(cursor, x, 0.5));
            let [rising, falling] = [x, opposite].map(|power| call(cursor, G::Exp, &[power]));
            let both = cursor.binary(if function == G::Sinh { Op::FSub } else { Op::FAdd }, rising, falling);
            cursor.binary(Op::FMul, both, half)
        }
        // In this form a large argument gives one, and not infinity over infinity.
        (G::Tanh, &[x]) => {
            let ([one, two], doubled) =
                ([1.0, 2.0].map(|number| like(cursor, x, number)), cursor.binary(Op::FAdd, x, x));
            let power = call(cursor, G::Exp, &[doubled]);
            let divisor = cursor.binary(Op::FAdd, power, one);
            let shortfall = cursor.binary(Op::FDiv, two, divisor);
            cursor.binary(Op::FSub, one, shortfall)
        }
        (G::Asinh | G::Acosh, &[x]) => {
            let (square, one) = (cursor.binary(Op::FMul, x, x), like(cursor, x, 1.0));
            let inner = cursor.binary(if function == G::Asinh { Op::FAdd } else { Op::FSub }, square, one);
            let root = call(cursor, G::Sqrt, &[inner]);
            let sum = cursor.binary(Op::FAdd, x, root);
            call(cursor, G::Log, &[sum])
        }
        (G::Atanh, &[x]) => {
            let [one, half] = [1.0, 0.5].map(|number| like(cursor, x, number));
            let [above, below] = [Op::FAdd, Op::FSub].map(|op| cursor.binary(op, one, x));
            let ratio = cursor.binary(Op::FDiv, above, below);
            let logarithm = call(cursor, G::Log, &[ratio]);
            cursor.binary(Op::FMul, logarithm, half)
        }
        (G::Frexp, &[x, pointer]) => {
            let members = [cursor.value_type(x), cursor.pointee(pointer)];
            let ty = cursor.intern_type(Op::TypeStruct, members);
            let both = cursor.glsl(G::FrexpStruct, ty, x);
            let exponent = cursor.extract(both, &[1]);
            cursor.store(pointer, exponent);
            cursor.extract(both, &[0])
        }
        (G::Modf, &[x, pointer]) => {
            let whole = call(cursor, G::Trunc, &[x]);
            cursor.store(pointer, whole);
            cursor.binary(Op::FSub, x, whole)
        }
        _ => return None,
    })
}
