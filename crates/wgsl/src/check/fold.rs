//! Constant evaluation: `eval` computes, and this decides which of its flags are errors in WGSL.

use shadewright_eval::{Flags, Literal, Operation, Value, evaluate};
use shadewright_spirv::GlslStd450;

use super::*;
use crate::builtins::formula::{self, Call, Machine};
use crate::builtins::operator::saturation_bounds;
use crate::builtins::{Lowering, Overload};

/// Runs instructions at once.
#[derive(Default)]
pub(super) struct Folder {
    /// Whether some result, final or not, did not fit its type.
    out_of_range: bool,
}

impl Folder {
    pub fn flagged(&mut self, operation: impl Into<Operation>, result: Type, operands: &[Value]) -> (Value, Flags) {
        let operation = operation.into();
        let (value, flags) = evaluate(operation, result.shape(), operands).expect("the operands were type-checked");
        // Concrete integers wrap, and the most negative integer is its own absolute value.
        let wraps = result.scalar() != Type::ABSTRACT_INT || operation == GlslStd450::SAbs.into();
        self.out_of_range |= flags.contains(Flags::NOT_FINITE) || (flags.contains(Flags::OVERFLOW) && !wraps);
        self.out_of_range |= flags.contains(Flags::UNDEFINED) && operation == GlslStd450::Pow.into();
        (value, flags)
    }
}

impl Machine for Folder {
    type Value = Value;

    fn apply(&mut self, operation: impl Into<Operation>, result: Type, operands: &[Value]) -> Value {
        let (value, _) = self.flagged(operation, result, operands);
        value
    }

    fn number(&mut self, ty: Type, value: f64) -> Value {
        Value::splat(ty.shape(), ty.format().of_f64(value).0)
    }

    fn component(&mut self, vector: Value, ty: Type, index: u32) -> Value {
        Value::scalar(ty.format(), vector[index as usize])
    }

    fn vector(&mut self, ty: Type, components: &[Value]) -> Value {
        Value::from_fn(ty.shape(), |index| components[index][0])
    }
}

/// One scalar as another type, as a value constructor converts it; `None` if it is out of range.
#[inline(always)]
pub(super) fn convert_scalar(bits: u64, from: Type, to: Type) -> Option<u64> {
    let (source, target) = (from.format(), to.format());
    if from.scalar() == Type::ABSTRACT_INT && to.is_in(family::INT32) {
        let value = bits as i64;
        let fits = if to.scalar() == Type::I32 { i32::try_from(value).is_ok() } else { u32::try_from(value).is_ok() };
        return fits.then_some(bits & target.mask());
    }
    if (from.scalar(), to.scalar()) == (Type::ABSTRACT_FLOAT, Type::F32) {
        let value = f64::from_bits(bits);
        return (value.abs() <= f32::MAX.into()).then(|| (value as f32).to_bits().into());
    }
    if to.is_float() {
        let in_range = source.to_f64(bits).abs() <= target.to_f64(target.largest());
        return in_range.then(|| shadewright_eval::convert(bits, source, target).0);
    }
    if from.is_float() && to.is_in(family::INT32) {
        let [least, greatest] = saturation_bounds(from, to).map(|bound| source.to_f64(bound));
        return Some(target.of_f64(source.to_f64(bits).clamp(least, greatest)).0);
    }
    Some(shadewright_eval::convert(bits, source, target).0)
}

impl Checker<'_> {
    /// The value of a checked basic expression, if there is one to compute with.
    #[inline]
    pub(super) fn known(&self, id: ExprId) -> Option<Value> {
        let info = self.info(id);
        info.constant.filter(|_| !self.unevaluated).map(|constant| self.constants.value(constant, info.ty))
    }

    /// The scalars of a checked basic expression; none if its value is unknown or never computed.
    #[inline]
    pub(super) fn known_components(&self, id: ExprId) -> &[u64] {
        self.components(id).filter(|_| !self.unevaluated).unwrap_or_default()
    }

    /// Keeps what a folder computed, unless it went out of range.
    pub(super) fn keep(&mut self, folder: &Folder, value: &Value, ty: Type, span: Span) -> Checked<Constant> {
        require!(self, !folder.out_of_range, errors::not_finite(span, &self.show(ty)));
        Ok(self.constants.add(value.components()))
    }

    /// Accounts for the scalars of a new composite constant.
    pub(super) fn reserve_scalars(&mut self, ty: Type, span: Span) -> Checked<()> {
        self.composite_scalars += self.types.facts(ty).scalars as usize;
        self.within(limits::CONSTANT_SCALARS, self.composite_scalars, span)
    }

    /// Converts each scalar of a constant to that of a type of the same structure.
    pub(super) fn convert_constant(
        &mut self,
        constant: Constant,
        from: Type,
        to: Type,
        span: Span,
    ) -> Checked<Constant> {
        if constant == Constant::ZERO {
            return Ok(constant);
        }
        let converted = self.constants.next();
        if from.is_basic() {
            return self.push_converted(constant, from, to, span).map(|()| converted);
        }
        if let Some(&earlier) = self.conversions.get(&(constant, to)) {
            return Ok(earlier);
        }
        self.reserve_scalars(to, span)?;
        self.push_converted(constant, from, to, span)?;
        self.conversions.insert((constant, to), converted);
        Ok(converted)
    }

    fn push_converted(&mut self, constant: Constant, from: Type, to: Type, span: Span) -> Checked<()> {
        match (self.types.kind(from), self.types.kind(to)) {
            (Kind::Basic, _) => {
                for at in 0..from.rows() * from.columns() {
                    let bits = self.constants.bits(constant.part(at));
                    let Some(converted) = convert_scalar(bits, from, to) else {
                        let value = Literal(from.format(), bits).to_string();
                        return Err(self.report(errors::out_of_range(span, &value, &self.show(to.scalar()))));
                    };
                    self.constants.push(converted);
                }
            }
            (Kind::Array(from, Count::Fixed(length)), Kind::Array(to, _)) => {
                let scalars = self.types.facts(from).scalars;
                (0..length).try_for_each(|at| self.push_converted(constant.part(at * scalars), from, to, span))?;
            }
            _ => {
                for at in 0..self.types.members(from).len() {
                    let (from, to) = (self.types.members(from)[at], self.types.members(to)[at]);
                    self.push_converted(constant.part(from.first_scalar), from.ty, to.ty, span)?;
                }
            }
        }
        Ok(())
    }

    /// Evaluates a call to a `@const` function, if its arguments have values.
    pub(super) fn fold_call(
        &mut self,
        id: ExprId,
        overload: &Overload,
        arguments: &[ExprId],
        result: Type,
    ) -> Checked<Option<Constant>> {
        if self.unevaluated || arguments.iter().any(|&argument| self.info(argument).constant.is_none()) {
            return Ok(None);
        }
        let values: smallvec::SmallVec<[_; 4]> =
            arguments.iter().filter_map(|&argument| self.known(argument)).collect();
        let (mut folder, span) = (Folder::default(), self.span(id));
        if let (Lowering::Instruction([operation, ..]), &[first, second]) =
            (overload.lowering, self.types.members(result))
        {
            let parts =
                [folder.apply(operation, first.ty, &values), folder.apply(operation.second(), second.ty, &values)];
            let constant = self.keep(&folder, &parts[0], first.ty, span)?;
            self.constants.add(parts[1].components());
            return Ok(Some(constant));
        }
        let (first, last) = (self.ty(arguments[0]), self.ty(arguments[arguments.len() - 1]));
        let call = Call { overload, arguments: &values, first, last, result, range_is_proper: true };
        let value = formula::expand(&mut folder, &call);
        self.keep(&folder, &value, result, span).map(Some)
    }
}
