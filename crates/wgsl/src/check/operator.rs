//! Unary and binary operators (sections 8.6 to 8.9).

use shadewright_eval::{Flags, Value};

use super::fold::Folder;
use super::*;
use crate::builtins::formula::Machine;
use crate::builtins::operator;
use crate::syntax::{BinaryOp, UnaryOp};

/// The types that the operands are converted to, and the result's.
#[inline]
fn signature(op: BinaryOp, left: Type, right: Type, right_is_const: bool) -> Option<[Type; 3]> {
    use BinaryOp::*;
    if !left.is_basic() || !right.is_basic() {
        return None;
    }
    let same_shape = left.with_scalar(right) == right;
    if matches!(op, ShiftLeft | ShiftRight) {
        let allowed = if right_is_const { family::INTEGER } else { family::INT32 };
        let shifted = left.with_scalar(Type::first_of(left.conversions() & allowed)?);
        let fits = same_shape && Type::U32.is_in(right.conversions());
        return fits.then_some([shifted, right.with_scalar(Type::U32), shifted]);
    }
    let allowed = match op {
        Equal | NotEqual => family::ANY,
        And | Or => family::INTEGER | family::BOOL,
        Xor => family::INTEGER,
        LogicalAnd | LogicalOr => family::BOOL,
        _ => family::NUMBER,
    };
    let scalar = Type::first_of(left.conversions() & right.conversions() & allowed)?;
    let (left, right) = (left.with_scalar(scalar), right.with_scalar(scalar));
    let result = match op {
        Add | Subtract if same_shape => left,
        Multiply if left.is_matrix() || right.is_matrix() => matrix_product(left, right)?,
        _ if left.is_matrix() || right.is_matrix() => return None,
        Add | Subtract | Multiply | Divide | Remainder if same_shape || right.is_scalar() => left,
        Add | Subtract | Multiply | Divide | Remainder if left.is_scalar() => right,
        _ if !same_shape => return None,
        LogicalAnd | LogicalOr if !left.is_scalar() => return None,
        _ if op.is_comparison() => left.with_scalar(Type::BOOL),
        _ => left,
    };
    Some([left, right, result])
}

fn matrix_product(left: Type, right: Type) -> Option<Type> {
    if left.is_scalar() || right.is_scalar() {
        Some(if left.is_scalar() { right } else { left })
    } else if left.is_vector() {
        (left.rows() == right.rows()).then(|| left.vector(right.columns()))
    } else {
        (left.columns() == right.rows()).then(|| left.matrix(right.columns(), left.rows()))
    }
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId) -> Checked<Info> {
        let allowed = match op {
            UnaryOp::AddressOf => return self.address_of(id, operand),
            UnaryOp::Indirection => return self.indirection(operand),
            UnaryOp::Negate => family::SIGNED,
            UnaryOp::Not => family::BOOL,
            UnaryOp::Complement => family::INTEGER,
        };
        let Info { ty, phase, constant, .. } = self.value(operand)?;
        require!(
            self,
            ty.is_scalar_or_vector() && ty.is_in(allowed),
            errors::bad_operand(self.span(id), op, &self.show(ty))
        );
        Ok(Info::new(ty, phase, constant.and_then(|_| self.fold_unary(op, operand))))
    }

    /// Nothing can go wrong: the most negative integer is its own negation.
    #[inline(never)]
    fn fold_unary(&mut self, op: UnaryOp, operand: ExprId) -> Option<Constant> {
        let ty = self.ty(operand);
        let value = Folder::default().apply(operator::unary(op, ty), ty, &[self.known(operand)?]);
        Some(self.constants.add(value.components()))
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> Checked<Info> {
        let checked = self.value(left);
        let short_circuits = matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr);
        self.has_divergent_expressions |= short_circuits;
        let decides = short_circuits
            && self.ty(left) == Type::BOOL
            && self.known_components(left) == [u64::from(op == BinaryOp::LogicalOr)];
        self.unevaluated |= decides;
        let checked = self.value(right).and(checked);
        self.unevaluated &= !decides;
        checked?;
        let mut info = self.operation(self.span(id), op, left, right)?;
        if decides && info.phase != Phase::Runtime {
            info.constant = self.info(left).constant;
        }
        Ok(info)
    }

    /// Applies an operator to checked operands.
    #[inline(never)]
    pub(super) fn operation(&mut self, span: Span, op: BinaryOp, left: ExprId, right: ExprId) -> Checked<Info> {
        let (a, b) = (self.info(left), self.info(right));
        let (phase, are_known) = (a.phase.max(b.phase), a.constant.is_some() && b.constant.is_some());
        let Some([left_type, right_type, result]) = signature(op, a.ty, b.ty, b.phase == Phase::Const) else {
            return Err(self.report(errors::bad_operands(span, op, &self.show(a.ty), &self.show(b.ty))));
        };
        self.convert(left, left_type)?;
        self.convert(right, right_type)?;
        match op {
            BinaryOp::Divide | BinaryOp::Remainder if !result.is_float() => {
                require!(self, !self.known_components(right).contains(&0), errors::division_by_zero(self.span(right)));
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight if result.scalar() != Type::ABSTRACT_INT => {
                let too_far = self.known_components(right).iter().find(|&&count| count >= 32);
                if let Some(&count) = too_far {
                    return Err(self.report(errors::shift_too_far(self.span(right), count)));
                }
            }
            _ => {}
        }
        let constant = if are_known { self.fold_binary(span, op, left, right, result)? } else { None };
        Ok(Info::new(result, phase, constant))
    }

    #[inline(never)]
    fn fold_binary(
        &mut self,
        span: Span,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        ty: Type,
    ) -> Checked<Option<Constant>> {
        let (Some(a), Some(mut b)) = (self.known(left), self.known(right)) else { return Ok(None) };
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let mut loses_bits = false;
        if is_shift {
            // An abstract integer can be shifted by any amount.
            loses_bits = (0..a.shape.count()).any(|at| op == BinaryOp::ShiftLeft && b[at] > 63 && a[at] != 0);
            b = Value::from_fn(b.shape, |at| b[at].min(63));
        }
        let mut folder = Folder::default();
        let (value, flags) = folder.flagged(operator::binary(op, self.ty(left), self.ty(right)), ty, &[a, b]);
        let may_wrap = !is_shift && !matches!(op, BinaryOp::Divide | BinaryOp::Remainder);
        let overflows = loses_bits || (flags.contains(Flags::OVERFLOW) && !may_wrap);
        require!(self, !overflows, errors::not_finite(span, &self.show(ty)));
        self.keep(&folder, &value, ty, span).map(Some)
    }
}
