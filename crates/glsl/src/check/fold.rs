//! Constant folding. A constant is a run of scalars, so a part of one is a run within it.

use shadewright_builder::Operator;
use shadewright_eval::{Kernel, Operation, Scalar, Shape, Value, convert, evaluate};
use shadewright_source::{Idx, limits};
use shadewright_spirv::Op;
use smallvec::SmallVec;

use super::Checker;
use crate::program::{Binary, NodeId, NodeKind, ValueId};
use crate::tables::{Instruction, Operand, OverloadId, Special};
use crate::types::{Contents, Type};

type Scalars = SmallVec<[u64; 4]>;

/// What an operator does to each component of constants.
#[inline]
fn folded(operator: Binary) -> Operator {
    match operator {
        // The sign of a negative remainder is undefined; in a constant, other compilers give the dividend's.
        Binary::Each(Operator::Modulo) => Operator::Remainder,
        Binary::Each(each) | Binary::Whole(each) => each,
        Binary::Product => Operator::Multiply,
        Binary::And => Operator::And,
        Binary::Or | Binary::Comma => Operator::Or,
    }
}

impl Checker<'_, '_> {
    /// Whether SPIR-V can do this to specialization constants.
    pub(super) fn can_specialize(&self, kind: NodeKind, ty: Type, operands: &[NodeId]) -> bool {
        let is_float = |ty| self.types().scalar_of(ty).is_none_or(Scalar::is_float);
        let is_plain = |ty: Type| matches!(ty, Type::Numeric(_)) && !ty.is_matrix();
        let first = self.ty(operands[0]);
        match kind {
            NodeKind::Member(..) | NodeKind::Swizzle(..) | NodeKind::Construct(_) => true,
            NodeKind::Index(_, index) => self.program.nodes[index].is_constant(),
            NodeKind::Convert(_) => ty == first || is_plain(ty) && is_float(ty) == is_float(first),
            NodeKind::Conditional(..) => is_plain(ty),
            NodeKind::Binary(Binary::Whole(_), ..) => first.as_scalar().is_some() && !is_float(first),
            NodeKind::Negate(_) | NodeKind::Not(_) | NodeKind::Binary(..) => {
                is_plain(first) && is_plain(ty) && !is_float(first)
            }
            _ => false,
        }
    }

    /// The value of an operation whose operands all have one. Most are on two scalars.
    #[inline(always)]
    pub(super) fn fold(&mut self, kind: NodeKind, ty: Type, operands: &[NodeId]) -> Option<ValueId> {
        if let NodeKind::Binary(operator, left, right) = kind
            && let [left, right] = [left, right].map(|node| &self.program.nodes[node])
            && let (Some(from), Some(_), Some(to)) = (left.ty.as_scalar(), right.ty.as_scalar(), ty.as_scalar())
            && !matches!(operator, Binary::Whole(_))
        {
            let [a, b] = [left.value?, right.value?].map(|value| self.program.scalars[value.index()]);
            let kernel = Kernel { operation: folded(operator).opcode(from).into(), from, to };
            self.program.scalars.push(kernel.apply([a, b, 0, 0])?.0);
            return Some(ValueId::from_index(self.program.scalars.len() - 1));
        }
        self.fold_any(kind, ty, operands)
    }

    #[inline(never)]
    fn fold_any(&mut self, kind: NodeKind, ty: Type, operands: &[NodeId]) -> Option<ValueId> {
        if let NodeKind::Convert(operand) = kind
            && [ty, self.ty(operand)].map(|it| self.types().scalar_of(it)) == [Some(Scalar::F64), Some(Scalar::F32)]
            && let Some(value) = self.fold_as_double(operand)
        {
            return Some(value);
        }
        let (types, first) = (self.types(), self.program.nodes[*operands.first()?]);
        let within = |offset: u64| Some(ValueId::from_index(first.value?.index() + offset as usize));
        let scalars = |node: NodeId| self.program.value(node).unwrap_or_default();
        let (result, from) = (types.scalar_of(ty), types.scalar_of(first.ty));
        let values: Scalars =
            match kind {
                _ if types.contains(ty, Contents::SPECIALIZED | Contents::REFERENCE)
                    || types.scalars(ty) > limits::glsl::CONSTANT_SCALARS.most as u64 =>
                {
                    return None;
                }
                NodeKind::Convert(_) if from == result => return first.value,

                NodeKind::Conditional(_, if_true, if_false) => {
                    return self.program.nodes[if scalars(operands[0])[0] != 0 { if_true } else { if_false }].value;
                }
                NodeKind::Index(_, index) => {
                    let (index, size) = (scalars(index)[0], types.scalars(ty));
                    return within(index.checked_mul(size).filter(|&offset| {
                        offset < types.scalars(first.ty) && !types.is_cooperative_matrix(first.ty)
                    })?);
                }
                NodeKind::Member(_, index) => {
                    let Type::Struct(id) = first.ty else { return None };
                    return within(
                        types.structs[id].members[..index as usize].iter().map(|member| types.scalars(member.ty)).sum(),
                    );
                }
                NodeKind::Swizzle(base, swizzle) => {
                    swizzle.components().iter().map(|&component| scalars(base)[usize::from(component)]).collect()
                }
                NodeKind::Convert(operand) => {
                    let (from, to) = (from?, result?);
                    scalars(operand).iter().map(|&bits| convert(bits, from, to).0).collect()
                }
                NodeKind::Negate(operand) if from?.is_float() => {
                    let sign = from?.sign_bit();
                    scalars(operand).iter().map(|bits| bits ^ sign).collect()
                }
                NodeKind::Negate(_) => self.fold_each(Op::SNegate, ty, operands)?,
                NodeKind::Not(_) => {
                    self.fold_each(if from? == Scalar::Bool { Op::LogicalNot } else { Op::Not }, ty, operands)?
                }
                NodeKind::Binary(operator, left, right) => self.fold_binary(operator, ty, left, right)?,
                NodeKind::Construct(_) => self.fold_constructor(ty, operands),
                NodeKind::BuiltIn(overload, _) => self.fold_built_in(overload, ty, operands)?,
                _ => return None,
            };
        let value = ValueId::from_index(self.program.scalars.len());
        values.iter().for_each(|&bits| self.program.scalars.push(bits));
        Some(value)
    }

    fn numeric_value(&self, node: NodeId) -> Option<Value> {
        if let Type::Numeric(shape) = self.ty(node) { Some(Value::new(shape, self.program.value(node)?)) } else { None }
    }

    /// Applies an instruction component by component. A scalar stands for copies of itself.
    fn fold_each(&self, op: Op, ty: Type, operands: &[NodeId]) -> Option<Scalars> {
        let (first, last) = (self.program.value(operands[0])?, self.program.value(operands[operands.len() - 1])?);
        let (from, to) = (self.types().scalar_of(self.ty(operands[0]))?, self.types().scalar_of(ty)?);
        let (kernel, mut values) = (Kernel { operation: op.into(), from, to }, Scalars::new());
        for index in 0..self.types().scalars(ty) as usize {
            let [a, b] = [first, last].map(|scalars| scalars[index.min(scalars.len() - 1)]);
            values.push(kernel.apply([a, b, 0, 0])?.0);
        }
        Some(values)
    }

    fn fold_binary(&self, operator: Binary, ty: Type, left: NodeId, right: NodeId) -> Option<Scalars> {
        if let Binary::Whole(operator) = operator {
            let is_equal = self.are_equal(self.ty(left), self.program.value(left)?, self.program.value(right)?);
            return Some([u64::from(is_equal == (operator == Operator::Equal))][..].into());
        }
        let product = match [left, right].map(|node| (self.ty(node).is_matrix(), self.ty(node).as_scalar().is_some())) {
            [(true, _), (true, _)] => Some(Op::MatrixTimesMatrix),
            [(true, _), (_, false)] => Some(Op::MatrixTimesVector),
            [(_, false), (true, _)] => Some(Op::VectorTimesMatrix),
            _ => None,
        };
        match product.filter(|_| operator == Binary::Product) {
            Some(op) => self.fold_whole(op.into(), ty, &[self.numeric_value(left)?, self.numeric_value(right)?]),
            None => self.fold_each(folded(operator).opcode(self.types().scalar_of(self.ty(left))?), ty, &[left, right]),
        }
    }

    fn fold_whole(&self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Scalars> {
        let Type::Numeric(shape) = ty else { return None };
        Some(evaluate(operation, shape, operands)?.0.components().into())
    }

    /// Floats are compared by value, so that the two zeros are equal.
    fn are_equal(&self, ty: Type, left: &[u64], right: &[u64]) -> bool {
        let types = self.types();
        match (types.innermost(ty), types.scalar_of(types.innermost(ty))) {
            (element @ Type::Struct(id), _) => {
                let (members, mut at) = (types.structs[id].members.iter().cycle(), 0);
                let count = types.structs[id].members.len() * (left.len() / (types.scalars(element) as usize).max(1));
                members.take(count).all(|member| {
                    let range = at..at + types.scalars(member.ty) as usize;
                    at = range.end;
                    self.are_equal(member.ty, &left[range.clone()], &right[range])
                })
            }
            (_, Some(scalar)) if scalar.is_float() => {
                left.iter().zip(right).all(|(&a, &b)| scalar.to_f64(a) == scalar.to_f64(b))
            }
            _ => left == right,
        }
    }

    fn fold_constructor(&self, ty: Type, arguments: &[NodeId]) -> Scalars {
        let (count, first) = (self.types().scalars(ty) as usize, self.program.value(arguments[0]).unwrap_or_default());
        match (ty, self.ty(arguments[0])) {
            // A scalar or a smaller matrix is completed from a diagonal matrix.
            (Type::Numeric(to @ Shape { columns: 2.., .. }), Type::Numeric(from))
                if arguments.len() == 1 && (from.rows == 1 || from.columns > 1) =>
            {
                let diagonal = if from.rows == 1 { first[0] } else { to.scalar.one() };
                crate::types::resize_matrix(from, to, first, [0, diagonal]).collect()
            }
            _ if arguments.len() == 1 && first.len() == 1 => Scalars::from_elem(first[0], count),
            _ => {
                let mut values = Scalars::with_capacity(count);
                for &argument in arguments {
                    self.program.value(argument).unwrap_or_default().iter().for_each(|&bits| values.push(bits));
                }
                values.truncate(count);
                values
            }
        }
    }

    fn fold_built_in(&self, overload: OverloadId, ty: Type, arguments: &[NodeId]) -> Option<Scalars> {
        let row = overload.row();
        let operation = match row.instruction(self.types().scalar_of(self.ty(arguments[0]))) {
            Instruction::Core(op) if row.special == Special::ByColumn => return self.fold_each(op, ty, arguments),
            _ if !matches!(row.special, Special::None | Special::Widened) => return None,
            Instruction::Core(op) if op.class() == shadewright_spirv::Class::Derivative => {
                return Some(Scalars::from_elem(0, self.types().scalars(ty) as usize));
            }
            Instruction::Core(op) => Operation::Core(op),
            Instruction::Glsl(instruction) => Operation::Glsl(instruction),
            Instruction::Vendor(_) => return None,
        };
        let mut values = SmallVec::<[Value; 4]>::new();
        for &operand in row.operands() {
            match (operand, ty) {
                (Operand::Argument(index), _) => values.push(self.numeric_value(arguments[usize::from(index)])?),
                (Operand::Splat(index), Type::Numeric(shape)) => {
                    let value = self.numeric_value(arguments[usize::from(index)])?;
                    values.push(Value::from_fn(shape, |component| value.broadcast(component)));
                }
                (Operand::Rest(0), _) => {
                    values = arguments.iter().map(|&argument| self.numeric_value(argument)).collect::<Option<_>>()?
                }
                _ => return None,
            }
        }
        self.fold_whole(operation, ty, &values)
    }
}
