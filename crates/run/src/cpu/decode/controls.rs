//! Which arithmetic a kernel gets: the entry point's float controls, and the rounding mode of a conversion.

use shadewright_eval::{FloatControls, Kernel, Operation, Rounding, Scalar};
use shadewright_spirv::{Decoration, ExecutionMode, FPRoundingMode, GlslStd450 as Glsl, Op};

use super::Decoder;
use crate::Shader;
use crate::cpu::program::Arithmetic;

/// The widths of floats that an entry point's modes apply to. The other modes ask for what the CPU does anyway.
pub struct Modes {
    toward_zero: Vec<u32>,
    flushed: Vec<u32>,
    /// See [`Cpu::is_contrary`](crate::Cpu::is_contrary).
    is_contrary: bool,
}

impl Modes {
    pub fn of(shader: &Shader, is_contrary: bool) -> Modes {
        let widths = |mode| -> Vec<u32> {
            let own = shader.module().modes().filter(|it| (it.function, it.mode) == (shader.function, mode));
            own.filter_map(|it| it.parameters.first().copied()).collect()
        };
        // A contrary device takes each choice that the shader has not ruled out.
        let chosen = |mode, opposite| match is_contrary {
            true => [16, 32, 64].into_iter().filter(|width| !widths(opposite).contains(width)).collect(),
            false => widths(mode),
        };
        Modes {
            toward_zero: chosen(ExecutionMode::RoundingModeRTZ, ExecutionMode::RoundingModeRTE),
            flushed: chosen(ExecutionMode::DenormFlushToZero, ExecutionMode::DenormPreserve),
            is_contrary,
        }
    }
}

/// Whether Vulkan lets a result be off by some units in the last place.
fn is_approximate(operation: Operation) -> bool {
    matches!(
        operation,
        Operation::Core(Op::FDiv)
            | Operation::Glsl(
                Glsl::Sqrt
                    | Glsl::InverseSqrt
                    | Glsl::Pow
                    | Glsl::Exp
                    | Glsl::Exp2
                    | Glsl::Log
                    | Glsl::Log2
                    | Glsl::Sin
                    | Glsl::Cos
                    | Glsl::Tan
                    | Glsl::Asin
                    | Glsl::Acos
                    | Glsl::Atan
                    | Glsl::Atan2
                    | Glsl::Sinh
                    | Glsl::Cosh
                    | Glsl::Tanh
                    | Glsl::Asinh
                    | Glsl::Acosh
                    | Glsl::Atanh
            )
    )
}

impl Decoder<'_> {
    /// The arithmetic for a kernel of the instruction in hand.
    pub(super) fn arithmetic_for(&self, kernel: Kernel) -> Arithmetic {
        let is_ieee = |scalar| matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64);
        let applies = |widths: &[u32], scalar: Scalar| is_ieee(scalar) && widths.contains(&scalar.width());
        if kernel.operation == Op::Select.into() {
            return Arithmetic::default();
        }
        let is_conversion =
            matches!(kernel.operation, Operation::Core(Op::FConvert | Op::ConvertSToF | Op::ConvertUToF));
        let stated = is_conversion.then(|| self.module.decoration_value(self.origin, Decoration::FPRoundingMode));
        let rounding = match stated.flatten().map(FPRoundingMode) {
            Some(FPRoundingMode::RTZ) => Rounding::TowardZero,
            Some(FPRoundingMode::RTP) => Rounding::TowardPositive,
            Some(FPRoundingMode::RTN) => Rounding::TowardNegative,
            None if applies(&self.modes.toward_zero, kernel.to) => Rounding::TowardZero,
            _ => Rounding::NearestEven,
        };
        let [flushes_operands, flushes_result] =
            [kernel.from, kernel.to].map(|scalar| applies(&self.modes.flushed, scalar));
        let is_inexact = self.modes.is_contrary && is_approximate(kernel.operation);
        Arithmetic { controls: FloatControls { rounding, flushes_operands, flushes_result }, is_inexact }
    }
}
