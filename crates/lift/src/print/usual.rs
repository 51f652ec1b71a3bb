//! The spellings that HLSL, MSL and WGSL agree on. A language's own table lists its differences, and then asks here.

use shadewright_spirv::{GlslStd450 as G, Op};

use super::Form::{self, Call, Infix, Prefix, Template};
use super::Precedence::{Bitwise, Comparison, Logical, Product, Sum};

impl Form {
    /// An operation as C's operators, or as a function that all of those languages have.
    #[inline]
    #[rustfmt::skip]
    pub fn usual(op: Op) -> Option<Form> {
        Some(match op {
            Op::IAdd | Op::FAdd => Infix("+", Sum),
            Op::ISub | Op::FSub => Infix("-", Sum),
            Op::IMul | Op::FMul | Op::VectorTimesScalar => Infix("*", Product),
            Op::SDiv | Op::UDiv | Op::FDiv => Infix("/", Product),
            Op::SRem | Op::UMod => Infix("%", Product),
            Op::SNegate | Op::FNegate => Prefix("-"),
            Op::Not => Prefix("~"),
            Op::LogicalNot => Prefix("!"),
            Op::LogicalAnd => Infix("&&", Logical),
            Op::LogicalOr => Infix("||", Logical),
            Op::BitwiseAnd => Infix("&", Bitwise),
            Op::BitwiseOr => Infix("|", Bitwise),
            Op::BitwiseXor => Infix("^", Bitwise),
            Op::ShiftLeftLogical => Infix("<<", Bitwise),
            Op::ShiftRightLogical | Op::ShiftRightArithmetic => Infix(">>", Bitwise),
            Op::IEqual | Op::FOrdEqual | Op::LogicalEqual => Infix("==", Comparison),
            Op::INotEqual | Op::FUnordNotEqual | Op::LogicalNotEqual => Infix("!=", Comparison),
            Op::SLessThan | Op::ULessThan | Op::FOrdLessThan => Infix("<", Comparison),
            Op::SLessThanEqual | Op::ULessThanEqual | Op::FOrdLessThanEqual => Infix("<=", Comparison),
            Op::SGreaterThan | Op::UGreaterThan | Op::FOrdGreaterThan => Infix(">", Comparison),
            Op::SGreaterThanEqual | Op::UGreaterThanEqual | Op::FOrdGreaterThanEqual => Infix(">=", Comparison),
            Op::ConvertFToS | Op::ConvertFToU | Op::ConvertSToF | Op::ConvertUToF | Op::FConvert | Op::SConvert
            | Op::UConvert => Template("{T}({0})"),
            Op::Dot => Call("dot"),
            Op::Transpose => Call("transpose"),
            Op::Any => Call("any"),
            Op::All => Call("all"),
            _ => return None,
        })
    }

    /// The same for an instruction of `GLSL.std.450`.
    #[rustfmt::skip]
    pub fn usual_function(function: G) -> Option<Form> {
        Some(Call(match function {
            G::Round | G::RoundEven => "round", G::Trunc => "trunc", G::Floor => "floor", G::Ceil => "ceil",
            G::FAbs | G::SAbs => "abs",
            G::Sin => "sin", G::Cos => "cos", G::Tan => "tan",
            G::Asin => "asin", G::Acos => "acos", G::Atan => "atan", G::Atan2 => "atan2",
            G::Sinh => "sinh", G::Cosh => "cosh", G::Tanh => "tanh",
            G::Pow => "pow", G::Exp => "exp", G::Log => "log", G::Exp2 => "exp2", G::Log2 => "log2", G::Sqrt => "sqrt",
            G::Determinant => "determinant",
            // For a NaN, all three languages give the other operand or may do so.
            G::FMin | G::SMin | G::UMin | G::NMin => "min",
            G::FMax | G::SMax | G::UMax | G::NMax => "max",
            G::FClamp | G::SClamp | G::UClamp | G::NClamp => "clamp",
            G::Step => "step", G::SmoothStep => "smoothstep",
            G::Length => "length", G::Distance => "distance", G::Cross => "cross",
            G::Normalize => "normalize", G::Reflect => "reflect", G::Refract => "refract",
            _ => return None,
        }))
    }
}
