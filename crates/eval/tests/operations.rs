//! What operations give, and what they report.

use shadewright_eval::Scalar::*;
use shadewright_eval::{Flagged, Flags, Kernel, Operation, Scalar, Shape, Value, Visitor, evaluate};
use shadewright_spirv::{GlslStd450 as Glsl, Op};

fn integer(scalar: Scalar, value: i128) -> Value {
    Value::scalar(scalar, scalar.of_i128(value).0)
}

fn floats(shape: Shape, values: &[f64]) -> Value {
    Value::from_fn(shape, |index| shape.scalar.of_f64(values[index]).0)
}

fn vector(values: &[f64]) -> Value {
    floats(Shape::vector(F32, values.len() as u8), values)
}

#[test]
fn integers_wrap_and_say_so() {
    let (none, undefined) = (Flags::empty(), Flags::UNDEFINED);
    let min = i128::from(i32::MIN);
    for (op, scalar, a, b, result, flags) in [
        (Op::IAdd, I8, 127, 1, -128, Flags::OVERFLOW),
        (Op::IAdd, I8, -1, 1, 0, none),
        (Op::ISub, U32, 0, 1, 0xffff_ffff, Flags::OVERFLOW),
        (Op::IMul, U64, u64::MAX.into(), u64::MAX.into(), 1, Flags::OVERFLOW),
        (Op::SDiv, I32, min, -1, min, Flags::OVERFLOW | undefined),
        (Op::SDiv, I32, 1, 0, 0, Flags::DIVISION_BY_ZERO | undefined),
        (Op::SRem, I32, -7, 3, -1, none),
        (Op::SMod, I32, -7, 3, 2, none),
        (Op::ShiftLeftLogical, I32, 1, 31, min, Flags::OVERFLOW),
        (Op::ShiftLeftLogical, I32, -1, 31, min, none),
        (Op::ShiftRightArithmetic, I16, -8, 2, -2, none),
        (Op::ShiftRightLogical, U32, 8, 33, 4, undefined),
    ] {
        let operands = [integer(scalar, a), integer(scalar, b)];
        assert_eq!(evaluate(op, scalar.into(), &operands), Some((integer(scalar, result), flags)), "{op} {a} {b}");
    }
}

#[test]
fn bit_fields_and_second_results() {
    let word = |value| integer(U32, value);
    let result = |operation: Operation, operands: &[Value]| evaluate(operation, U32.into(), operands).unwrap().0[0];
    assert_eq!(result(Op::BitFieldSExtract.into(), &[word(0xf0), word(4), word(4)]), 0xffff_ffff);
    assert_eq!(result(Op::BitFieldUExtract.into(), &[word(0xf0), word(32), word(0)]), 0);
    assert_eq!(result(Op::BitFieldInsert.into(), &[word(0xffff), word(0x12), word(4), word(4)]), 0xff2f);
    assert_eq!(result(Glsl::FindSMsb.into(), &[word(-2)]), 0);
    assert_eq!(result(Glsl::FindILsb.into(), &[word(0)]), 0xffff_ffff);
    assert_eq!(result(Operation::Core(Op::IAddCarry).second(), &[word(-1), word(1)]), 1);
    assert_eq!(result(Operation::Core(Op::SMulExtended).second(), &[word(-1), word(5)]), 0xffff_ffff);
    assert_eq!(result(Operation::Glsl(Glsl::FrexpStruct).second(), &[vector(&[8.0])]), 4);
    assert_eq!(result(Op::SDot.into(), &[word(0x01ff), word(0x0502)]), 3);
    assert_eq!(result(Op::UDotAccSat.into(), &[word(2), word(3), word(-2)]), 0xffff_ffff);
    assert_eq!(result(Op::SDotAccSat.into(), &[word(0xff), word(3), word(0x8000_0001)]), 0x8000_0000);
    assert_eq!(result(Glsl::PackSnorm4x8.into(), &[vector(&[1.0, -2.0, 0.0, 0.25])]), 0x2000_817f);
    assert_eq!(result(Glsl::PackHalf2x16.into(), &[vector(&[1.0, -2.0])]), 0xc000_3c00);
}

#[test]
fn matrices_are_column_major() {
    let square = Shape::matrix(F32, 2, 2);
    let (m, v) = (floats(square, &[1.0, 2.0, 3.0, 4.0]), vector(&[5.0, 6.0]));
    assert_eq!(evaluate(Op::MatrixTimesVector, v.shape, &[m, v]).unwrap().0, vector(&[23.0, 34.0]));
    assert_eq!(evaluate(Op::VectorTimesMatrix, v.shape, &[v, m]).unwrap().0, vector(&[17.0, 39.0]));
    assert_eq!(evaluate(Glsl::MatrixInverse, square, &[m]).unwrap().0, floats(square, &[-2.0, 1.0, 1.5, -0.5]));
    let tall = Shape::matrix(F32, 2, 3);
    let outer = evaluate(Op::OuterProduct, tall, &[vector(&[1.0, 2.0, 3.0]), v]).unwrap().0;
    assert_eq!(outer, floats(tall, &[5.0, 10.0, 15.0, 6.0, 12.0, 18.0]));
}

#[test]
fn flags_cover_intermediate_steps() {
    let flags = |instruction: Glsl, operands: &[Value]| evaluate(instruction, operands[0].shape, operands).unwrap().1;
    assert!(flags(Glsl::Normalize, &[vector(&[3e38, 3e38])]).contains(Flags::NOT_FINITE));
    assert!(flags(Glsl::FClamp, &[vector(&[0.0]), vector(&[2.0]), vector(&[1.0])]).contains(Flags::UNDEFINED));
    assert!(flags(Glsl::Sqrt, &[vector(&[-1.0])]).contains(Flags::NOT_FINITE | Flags::UNDEFINED));
    assert_eq!(flags(Glsl::Refract, &[vector(&[1.0, 0.0]), vector(&[0.0, 1.0]), vector(&[2.0])]), Flags::empty());
}

#[test]
fn what_is_not_arithmetic_is_declined() {
    assert_eq!(evaluate(Op::DPdx, F32.into(), &[vector(&[1.0])]), None);
    assert_eq!(evaluate(Op::FAdd, Shape::vector(F32, 3), &[vector(&[1.0, 2.0]); 2]), None);
}

struct Run([u64; 4]);

impl Visitor for Run {
    type Output = u64;

    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged) -> u64 {
        kernel(std::array::from_fn(|index| self.0[index])).0 & 0xffff_ffff
    }
}

#[test]
fn specialised_kernels_give_the_same_bits() {
    let edges = [0, 1, 5, 31, 32, 0x3f00_0000, 0x4049_0fdb, 0x7f80_0000, 0x8000_0000, 0xc020_0000, 0xffff_fffe];
    let conversions = Op::ConvertFToU..=Op::FConvert;
    let core = Op::all().filter(|op| !conversions.contains(op)).map(Operation::Core);
    let mut compared = 0;
    for operation in core.chain(Glsl::all().map(Operation::Glsl)) {
        for kernel in [I32, F32].map(|scalar| Kernel { operation, from: scalar, to: scalar }) {
            for operands in edges.iter().flat_map(|&a| edges.map(|b| [a, b, 7, 3])) {
                let Some((general, _)) = kernel.apply(operands) else { break };
                assert_eq!(kernel.specialise(Run(operands)), Some(general), "{kernel:?} {operands:x?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 10_000);
}

#[test]
fn float_controls_direct_rounding_and_flush_subnormals() {
    use shadewright_eval::{FloatControls, Kernel, Rounding};
    let apply = |op: Op, a: f32, b: f32, controls| {
        let kernel = Kernel { operation: op.into(), from: Scalar::F32, to: Scalar::F32 };
        let (bits, _) = kernel.apply_controlled([a.to_bits().into(), b.to_bits().into(), 0, 0], controls).unwrap();
        f32::from_bits(bits as u32)
    };
    let [to_zero, up] = [Rounding::TowardZero, Rounding::TowardPositive]
        .map(|rounding| FloatControls { rounding, ..Default::default() });
    assert_eq!(apply(Op::FSub, 1.0, 1e-30, to_zero), 1f32.next_down());
    assert_eq!(apply(Op::FAdd, -1.0, 1e-30, to_zero), (-1f32).next_up());
    assert_eq!(apply(Op::FAdd, 1.0, 1e-30, to_zero), 1.0);
    assert_eq!(apply(Op::FAdd, 1.0, 1e-30, up), 1f32.next_up());
    assert_eq!(apply(Op::FMul, f32::MAX, 2.0, to_zero), f32::MAX);
    assert_eq!(apply(Op::FMul, f32::INFINITY, 2.0, to_zero), f32::INFINITY);
    assert_eq!(apply(Op::FMul, 1e-30, 1e-30, up), 0f32.next_up());
    assert_eq!(apply(Op::FDiv, 1.0, 3.0, to_zero), (1f32 / 3.0).next_down());
    let flushing = FloatControls { flushes_operands: true, flushes_result: true, ..Default::default() };
    assert_eq!(apply(Op::FMul, 1e-40, 1e20, flushing), 0.0);
    assert_eq!(apply(Op::FMul, -1e-20, 1e-20, flushing).to_bits(), (-0f32).to_bits());
}
