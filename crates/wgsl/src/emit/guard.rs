//! The guards that give integer division, and conversion from floats to integers, a result for every operand.
//!
//! For Vulkan a guard is written in place, and has only the tests that its operands need. For a back end it is a
//! function, so that translated text reads `div_i32(a, b)` rather than repeating the tests.

use shadewright_builder::Words;
use shadewright_spirv::{FunctionControl, GlslStd450};

use super::*;
use crate::builtins::operator::saturation_bounds;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Guard {
    /// One of the four instructions of integer division and remainder, on a type.
    Division(Op, Type),
    Conversion {
        from: Type,
        to: Type,
    },
}

/// What can go wrong in one division.
#[derive(Clone, Copy)]
struct Hazards {
    by_zero: bool,
    /// The least integer may be divided by -1.
    overflow: bool,
    /// An operand of `OpSRem` may be negative, which Vulkan leaves undefined.
    negative_remainder: bool,
}

const MINUS_ONE: u64 = u32::MAX as u64;
const LEAST_I32: u64 = 1 << 31;

impl Emitter<'_> {
    /// `operands` are the values of `exprs`, and both have the type `ty`.
    #[inline(never)]
    pub(super) fn divide(&mut self, instruction: Op, operands: [Id; 2], exprs: [ExprId; 2], ty: Type) -> Id {
        let divisors = self.module.components(exprs[1]);
        let hazards = Hazards {
            by_zero: divisors.is_none(),
            overflow: ty.scalar() == Type::I32 && divisors.is_none_or(|known| known.contains(&MINUS_ONE)),
            negative_remainder: instruction == Op::SRem && exprs.iter().any(|&expr| self.upper_bound(expr).is_none()),
        };
        if self.calls_guards() && (hazards.by_zero || hazards.overflow || hazards.negative_remainder) {
            return self.call_guard(Guard::Division(instruction, ty), &operands, ty);
        }
        self.guarded_division(instruction, operands, hazards, ty)
    }

    /// Converts floats to integers, saturating.
    pub(super) fn saturate(&mut self, value: Id, from: Type, to: Type) -> Id {
        if self.calls_guards() {
            return self.call_guard(Guard::Conversion { from, to }, &[value], to);
        }
        self.guarded_conversion(value, from, to)
    }

    /// A specialisation constant cannot call a function.
    fn calls_guards(&self) -> bool {
        self.options.for_back_end && !self.b.specializing
    }

    /// Dividing by 1 instead gives what WGSL asks of both `x / 0` and `MIN / -1`, and of their remainders.
    fn guarded_division(
        &mut self,
        instruction: Op,
        [dividend, mut divisor]: [Id; 2],
        hazards: Hazards,
        ty: Type,
    ) -> Id {
        let conditions = ty.with_scalar(Type::BOOL);
        let equals = |emitter: &mut Self, value, bits| {
            let number = emitter.filled(ty, bits);
            emitter.op(Op::IEqual, conditions, &[value, number])
        };
        let mut is_undefined = hazards.by_zero.then(|| equals(self, divisor, 0));
        if hazards.overflow {
            let both = [equals(self, dividend, LEAST_I32), equals(self, divisor, MINUS_ONE)];
            let overflows = self.op(Op::LogicalAnd, conditions, &both);
            is_undefined = Some(
                is_undefined.map_or(overflows, |is_zero| self.op(Op::LogicalOr, conditions, &[is_zero, overflows])),
            );
        }
        if let Some(is_undefined) = is_undefined {
            let one = self.filled(ty, 1);
            divisor = self.op(Op::Select, ty, &[is_undefined, one, divisor]);
        }
        if !hazards.negative_remainder {
            return self.op(instruction, ty, &[dividend, divisor]);
        }
        let quotient = self.op(Op::SDiv, ty, &[dividend, divisor]);
        let multiple = self.op(Op::IMul, ty, &[quotient, divisor]);
        self.op(Op::ISub, ty, &[dividend, multiple])
    }

    /// `NClamp` also turns a NaN into a number that is in range.
    fn guarded_conversion(&mut self, value: Id, from: Type, to: Type) -> Id {
        let [least, greatest] = saturation_bounds(from, to).map(|bound| self.filled(from, bound));
        let clamped = self.b.glsl(GlslStd450::NClamp, self.b.type_of(value), &[value, least, greatest]);
        self.b.convert(clamped, to.format())
    }

    fn call_guard(&mut self, guard: Guard, arguments: &[Id], result: Type) -> Id {
        let result = self.ty(result);
        let function = match self.guards.get(&guard) {
            Some(&function) => function,
            None => self.define_guard(guard, arguments, result),
        };
        self.b.call(result, function, arguments)
    }

    /// The builder sets the current function aside meanwhile.
    fn define_guard(&mut self, guard: Guard, arguments: &[Id], result: Id) -> Id {
        let function = self.b.id();
        self.guards.insert(guard, function);
        let types: Words = arguments.iter().map(|&argument| self.b.type_of(argument)).collect();
        let parameters = self.b.begin_function(function, result, &types, FunctionControl::NONE);
        let (name, parameter_names, value): (_, &[_], _) = match guard {
            Guard::Division(instruction, ty) => {
                let overflow = ty.scalar() == Type::I32;
                let hazards = Hazards { by_zero: true, overflow, negative_remainder: instruction == Op::SRem };
                let operation = if matches!(instruction, Op::SDiv | Op::UDiv) { "div" } else { "rem" };
                let value = self.guarded_division(instruction, [parameters[0], parameters[1]], hazards, ty);
                (format!("{operation}_{}", self.type_as_name(ty)), &["dividend", "divisor"], value)
            }
            Guard::Conversion { from, to } => {
                let name = format!("{}_to_{}", self.type_as_name(from), self.type_as_name(to));
                (name, &["value"], self.guarded_conversion(parameters[0], from, to))
            }
        };
        self.b.return_(Some(value));
        self.b.end_function();
        self.b.name(function, &name);
        parameters.iter().zip(parameter_names).for_each(|(&parameter, name)| self.b.name(parameter, name));
        function
    }
}
