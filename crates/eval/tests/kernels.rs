//! The forms that an executor's loops are compiled from give what the general kernel does.

use shadewright_eval::{Closure, Flagged, Kernel, Operation, Scalar, Visitor};
use shadewright_spirv::{GlslStd450 as Glsl, Op};

/// A seeded stream of bits.
fn random() -> impl Iterator<Item = u64> {
    let next = |state: &u64| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407));
    std::iter::successors(Some(1), next).map(|state| state ^ state >> 32)
}

/// Runs a kernel, or its shortcut if it has one.
#[derive(Clone, Copy)]
struct Run([u64; 2]);

impl Visitor for Run {
    type Output = u64;

    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged) -> u64 {
        kernel(std::array::from_fn(|index| self.0[index])).0
    }

    fn visit_with_shortcut<const N: usize>(
        self,
        _: impl Fn([u64; N]) -> Flagged + Closure,
        shortcut: impl Fn([f32; N]) -> f32 + Closure,
    ) -> u64 {
        shortcut(std::array::from_fn(|index| f32::from_bits(self.0[index] as u32))).to_bits().into()
    }
}

#[test]
fn a_shortcut_is_exact_or_gives_up_and_seldom_gives_up() {
    const COUNT: usize = 10_000;
    let ordinary = || random().map(|bits| (bits % 2_000_003) as f32 / 1e5).take(COUNT);
    let edges = [0.0, 1.0, 2.0, 1e-45, 88.7, 104.0, 128.0, 150.0, 355.0, 999_999.0, f32::MAX, f32::INFINITY, f32::NAN];
    let edges = || edges.into_iter().flat_map(|edge| [edge, -edge]);
    let wild = || random().map(|bits| f32::from_bits(bits as u32)).take(COUNT);
    for name in "Sin Cos Tan Asin Acos Atan Atan2 Tanh Exp Exp2 Log Log2 Pow".split(' ') {
        let function = Glsl::from_name(name).unwrap();
        let kernel = Kernel { operation: function.into(), from: Scalar::F32, to: Scalar::F32 };
        let gives_up = |&(x, y): &(f32, f32)| {
            let [a, b] = [x, y].map(|operand| operand.to_bits().into());
            let (quick, exact) = (kernel.specialise(Run([a, b])).unwrap(), kernel.apply([a, b, 0, 0]).unwrap().0);
            assert!(quick == exact || f32::from_bits(quick as u32).is_nan(), "{function} of {x:e} and {y:e}");
            quick != exact && !f32::from_bits(exact as u32).is_nan()
        };
        assert!(ordinary().zip(ordinary().skip(1)).filter(gives_up).count() < COUNT / 100, "{function}");
        let pairs = edges().flat_map(|x| edges().map(move |y| (x, y))).chain(wild().zip(ordinary()));
        pairs.for_each(|pair| _ = gives_up(&pair));
    }
}

#[test]
fn a_kernel_that_is_compiled_for_other_widths_agrees() {
    use Scalar::*;
    let kernels: [(Operation, _, _); _] = [
        (Op::ConvertSToF.into(), U8, F32),
        (Op::ConvertSToF.into(), I32, F64),
        (Op::ConvertSToF.into(), I64, F32),
        (Op::ConvertFToS.into(), F16, U32),
        (Op::ConvertFToU.into(), F64, I32),
        (Op::ConvertFToS.into(), F32, I8),
        (Op::ConvertFToU.into(), F32, U16),
        (Op::SConvert.into(), I8, I64),
        (Op::SConvert.into(), U32, U16),
        (Op::UConvert.into(), I16, U32),
        (Op::FMul.into(), F16, F16),
        (Op::FOrdLessThan.into(), F16, Bool),
        (Op::FDiv.into(), F64, F64),
        (Glsl::Sin.into(), F64, F64),
        (Op::FConvert.into(), F16, F32),
        (Op::FConvert.into(), F32, F16),
        (Op::FConvert.into(), F64, F16),
        (Op::ConvertUToF.into(), U8, F16),
        (Op::ConvertUToF.into(), U32, F16),
        (Op::IMul.into(), I64, I64),
        (Op::ISub.into(), U64, U64),
        (Op::SDiv.into(), I64, I64),
        (Op::UMod.into(), U64, U64),
        (Op::ShiftLeftLogical.into(), I64, I64),
        (Op::ShiftRightArithmetic.into(), I64, I64),
        (Op::SLessThan.into(), I64, Bool),
        (Op::BitCount.into(), U64, I32),
        (Operation::CoreSecond(Op::SMulExtended), I64, I64),
        (Glsl::SMax.into(), I64, I64),
        (Glsl::FindSMsb.into(), I64, I32),
    ];
    for (operation, from, to) in kernels {
        let kernel = Kernel { operation, from, to };
        for (a, b) in random().zip(random().skip(1)).take(1000).map(|(a, b)| (a & from.mask(), b & from.mask())) {
            let compiled = kernel.specialise_wide(Run([a, b])).unwrap() & to.mask();
            assert_eq!(compiled, kernel.apply([a, b, 0, 0]).unwrap().0, "{kernel:?} of {a:#x} and {b:#x}");
        }
    }
}
