//! Unary, binary, conditional and assignment operators.
//!
//! An operator's operands come out with one type of component, except those of a shift. A chain of operators is walked
//! in a loop, so its length costs no stack.

use shadewright_builder::Operator;
use shadewright_eval::{Scalar, Shape};
use shadewright_source::Span;

use super::Checker;
use crate::messages;
use crate::preprocess::Kind;
use crate::program::{Binary, NodeId, NodeKind, Traits};
use crate::qualifiers::Precision;
use crate::syntax::{Expr, ExprId, ExprKind, Sign};
use crate::tables::Feature;
use crate::types::{Contents, Family, Type};

/// What an operator does, or what a compound assignment does before it assigns.
#[inline(always)]
fn meaning(kind: Kind) -> Binary {
    Binary::Each(match kind {
        Kind::Plus | Kind::PlusEqual | Kind::PlusPlus => Operator::Add,
        Kind::Minus | Kind::MinusEqual | Kind::MinusMinus => Operator::Subtract,
        Kind::Slash | Kind::SlashEqual => Operator::Divide,
        Kind::Percent | Kind::PercentEqual => Operator::Modulo,
        Kind::ShiftLeft | Kind::ShiftLeftEqual => Operator::ShiftLeft,
        Kind::ShiftRight | Kind::ShiftRightEqual => Operator::ShiftRight,
        Kind::And | Kind::AndEqual => Operator::And,
        Kind::Or | Kind::OrEqual => Operator::Or,
        Kind::Caret | Kind::CaretEqual => Operator::Xor,
        Kind::Less => Operator::Less,
        Kind::LessEqual => Operator::LessEqual,
        Kind::Greater => Operator::Greater,
        Kind::GreaterEqual => Operator::GreaterEqual,
        Kind::Star | Kind::StarEqual => return Binary::Product,
        Kind::EqualEqual => return Binary::Whole(Operator::Equal),
        Kind::BangEqual | Kind::CaretCaret => return Binary::Whole(Operator::NotEqual),
        Kind::AndAnd => return Binary::And,
        Kind::OrOr => return Binary::Or,
        _ => return Binary::Comma,
    })
}

fn is_shift(operator: Binary) -> bool {
    matches!(operator, Binary::Each(Operator::ShiftLeft | Operator::ShiftRight))
}

impl Checker<'_, '_> {
    /// Walks down the left operands in a loop, since a long sum is as deep as it is long.
    #[inline(never)]
    pub(super) fn binary_chain(&mut self, top: ExprId) -> NodeId {
        let (start, mut last) = (self.open_chains.len(), None);
        let mut leftmost = top;
        while let Expr { kind: ExprKind::Binary(sign, left, right), span } = self.tree.exprs[leftmost] {
            if let Some(outer) = last.replace((sign, right, span)) {
                self.open_chains.push(outer);
            }
            leftmost = left;
        }
        let mut left = self.value(leftmost);
        while let Some((sign, right, span)) = last {
            let right = self.value(right);
            left = self.binary(sign, left, right, span);
            last = if self.open_chains.len() > start { self.open_chains.pop() } else { None };
        }
        left
    }

    /// Most operators are on `int`s and `uint`s, which allow every one that is not logical.
    #[inline(always)]
    fn binary(&mut self, sign: Sign, left: NodeId, mut right: NodeId, span: Span) -> NodeId {
        let (operator, ty) = (meaning(sign.kind), self.ty(left));
        let result = match operator {
            Binary::Each(each) if each.is_comparison() => Type::BOOL,
            Binary::Each(_) | Binary::Product => ty,
            _ => return self.any_binary(sign, left, right, span),
        };
        match (ty, self.ty(right)) {
            _ if self.dialect.version < 400 => return self.any_binary(sign, left, right, span),
            (Type::INT, Type::INT) | (Type::UINT, Type::UINT) => {}
            (Type::UINT, Type::INT) if is_shift(operator) => {}
            (Type::UINT, Type::INT) => right = self.convert(right, Type::UINT),
            _ => return self.any_binary(sign, left, right, span),
        }
        self.operation(NodeKind::Binary(operator, left, right), result, span, &[left, right])
    }

    #[inline(never)]
    fn any_binary(&mut self, sign: Sign, left: NodeId, right: NodeId, span: Span) -> NodeId {
        let (operator, left_type, right_type) = (meaning(sign.kind), self.ty(left), self.ty(right));
        if left_type == Type::Error || right_type == Type::Error {
            return NodeId::ERROR;
        }
        if operator == Binary::Comma {
            self.forbid(self.is_sampler_constructor(right), sign.span(), messages::misplaced_sampler_constructor);
            let node = self.node(NodeKind::Binary(operator, left, right), right_type, span);
            self.program.nodes[node].precision = self.program.nodes[right].precision;
            return node;
        }
        if matches!(left_type, Type::Reference(_)) || matches!(right_type, Type::Reference(_)) {
            return self
                .reference_arithmetic(operator, left, right, span)
                .unwrap_or_else(|| self.bad_operands(sign, left_type, right_type));
        }
        let is_balanced =
            matches!((left_type, right_type), (Type::Numeric(a), Type::Numeric(b)) if a.scalar == b.scalar);
        let operands = if is_balanced || is_shift(operator) { Some((left, right)) } else { self.balance(left, right) };
        let is_logical = sign.kind != Kind::CaretCaret || left_type == Type::BOOL;
        let typed = operands.filter(|_| is_logical).and_then(|(left, right)| {
            self.require_arithmetic(self.ty(left), sign.span());
            Some((left, right, self.result_type(operator, self.ty(left), self.ty(right), sign.span())?))
        });
        match typed {
            Some((left, right, ty)) => {
                self.operation(NodeKind::Binary(operator, left, right), ty, span, &[left, right])
            }
            None => self.bad_operands(sign, left_type, right_type),
        }
    }

    /// The type of `left operator right`, once their components have been balanced.
    fn result_type(&mut self, operator: Binary, left: Type, right: Type, span: Span) -> Option<Type> {
        let each = match operator {
            Binary::And | Binary::Or => return (left == Type::BOOL && right == Type::BOOL).then_some(Type::BOOL),
            Binary::Whole(_)
                if left != right
                    || self.types().contains(left, Contents::REFERENCE | Contents::COOPERATIVE | Contents::ENCODED) =>
            {
                return None;
            }
            Binary::Whole(_) => {
                self.check_copyable(left, span);
                return Some(Type::BOOL);
            }
            Binary::Each(each) => each,
            _ => Operator::Multiply,
        };
        let (scalar, right_scalar) = (self.types().scalar_of(left)?, self.types().scalar_of(right)?);
        let needs_integers = matches!(
            each,
            Operator::Modulo
                | Operator::ShiftLeft
                | Operator::ShiftRight
                | Operator::And
                | Operator::Or
                | Operator::Xor
        );
        self.require_if(needs_integers, Feature::IntegerOperators, span);
        let is_number = |scalar: Scalar| {
            scalar.is_integer() || !needs_integers && matches!(scalar, Scalar::F32 | Scalar::F16 | Scalar::F64)
        };
        let (left_is_scalar, right_is_scalar) = (left.as_scalar().is_some(), right.as_scalar().is_some());
        match (left, right) {
            _ if !is_number(scalar) || !is_number(right_scalar) => None,
            _ if each.is_comparison() => (left_is_scalar && right_is_scalar).then_some(Type::BOOL),
            (Type::Generic(_), _) | (_, Type::Generic(_)) => self.generic_result(operator, left, right),
            _ if right_is_scalar => Some(left),
            _ if left_is_scalar => (!is_shift(operator)).then_some(right),
            (Type::Numeric(a), Type::Numeric(b)) if operator == Binary::Product && a.columns.max(b.columns) > 1 => {
                match (a.columns, b.columns) {
                    (1, _) => (a.rows == b.rows).then_some(Type::vector(scalar, b.columns)),
                    _ => (a.columns == b.rows).then_some(Type::Numeric(Shape::matrix(scalar, b.columns, a.rows))),
                }
            }
            (Type::Numeric(a), Type::Numeric(b)) => ((a.rows, a.columns) == (b.rows, b.columns)).then_some(left),
            _ => None,
        }
    }

    fn generic_result(&mut self, operator: Binary, left: Type, right: Type) -> Option<Type> {
        let wide = if left.as_scalar().is_some() { right } else { left };
        let is_scaled = left.as_scalar().is_some() || right.as_scalar().is_some();
        let is_additive = matches!(operator, Binary::Each(Operator::Add | Operator::Subtract | Operator::Divide));
        let is_allowed = match self.types().family(wide) {
            Some(Family::Matrix | Family::MatrixNV) if is_scaled => operator == Binary::Product,
            Some(Family::Matrix) => is_additive || operator == Binary::Product,
            Some(Family::MatrixNV) => is_additive,
            Some(Family::CooperativeVector) => !is_scaled || operator == Binary::Product,
            _ => !is_shift(operator) || wide == left,
        };
        let right = self.program.types.with_scalar(right, self.types().scalar_of(left)?);
        (is_allowed && (is_scaled || self.conversion_cost(right, left).is_some())).then_some(wide)
    }

    /// A reference plus or minus a number of blocks, or the number of blocks between two references.
    pub(super) fn reference_arithmetic(
        &mut self,
        operator: Binary,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Option<NodeId> {
        let (left, right) = if operator == Binary::Each(Operator::Add) && self.ty(left).is_integer_scalar() {
            (right, left)
        } else {
            (left, right)
        };
        let (Type::Reference(block), Binary::Each(each @ (Operator::Add | Operator::Subtract))) =
            (self.ty(left), operator)
        else {
            return None;
        };
        let ty = match self.ty(right) {
            count if count.is_integer_scalar() => self.ty(left),
            other if other == self.ty(left) && each == Operator::Subtract => Type::scalar(Scalar::I64),
            _ => return None,
        };
        self.require(Feature::ReferenceArithmetic, span);
        self.forbid(
            self.types().contains(Type::Struct(block), Contents::UNSIZED),
            span,
            messages::arithmetic_on_unsized_block,
        );
        Some(self.node(NodeKind::Binary(operator, left, right), ty, span))
    }

    #[cold]
    fn bad_operands(&mut self, sign: Sign, left: Type, right: Type) -> NodeId {
        let mut error =
            messages::bad_operands(sign.span(), sign.kind.text(), &self.type_name(left), &self.type_name(right));
        let has_float = [left, right].iter().any(|&ty| self.types().scalar_of(ty).is_some_and(|it| it.is_float()));
        if has_float && sign.kind.text().starts_with('%') && !self.session.options.beyond_vulkan {
            error = error.help("`%` is for integers; for floats write `mod(x, y)`, whose result has the sign of `y`");
        }
        self.report(error);
        NodeId::ERROR
    }

    pub(super) fn unary(&mut self, sign: Sign, operand: ExprId, is_postfix: bool, span: Span) -> NodeId {
        let operand = self.value(operand);
        let ty = self.ty(operand);
        let scalar = self.types().scalar_of(ty).filter(|_| !self.types().contains(ty, Contents::ENCODED));
        self.require_arithmetic(ty, sign.span());
        let kind = match (sign.kind, scalar) {
            _ if ty == Type::Error => return NodeId::ERROR,
            (Kind::Bang, _) if ty == Type::BOOL => NodeKind::Not(operand),
            (Kind::Tilde, Some(scalar)) if scalar.is_integer() => {
                self.require(Feature::IntegerOperators, sign.span());
                NodeKind::Not(operand)
            }
            (Kind::Plus, Some(scalar)) if scalar != Scalar::Bool => {
                return self.operation(NodeKind::Convert(operand), ty, span, &[operand]);
            }
            (Kind::Minus, Some(scalar)) if scalar != Scalar::Bool => NodeKind::Negate(operand),
            // A negative literal is the one piece of arithmetic that the encoded floats have.
            (Kind::Minus, None) if self.program.nodes[operand].is_constant() && matches!(ty, Type::Numeric(_)) => {
                NodeKind::Negate(operand)
            }
            (Kind::PlusPlus | Kind::MinusMinus, Some(scalar)) if scalar != Scalar::Bool => {
                let one = self.constant(Type::scalar(scalar), &[scalar.one()], sign.span());
                return self.update(meaning(sign.kind), operand, one, is_postfix, sign, span);
            }
            _ => {
                self.report(messages::bad_operand(sign.span(), sign.kind.text(), &self.type_name(ty)));
                return NodeId::ERROR;
            }
        };
        self.operation(kind, ty, span, &[operand])
    }

    fn update(
        &mut self,
        operator: Binary,
        target: NodeId,
        value: NodeId,
        yields_old: bool,
        sign: Sign,
        span: Span,
    ) -> NodeId {
        self.write(target, sign.span());
        if self.program.nodes[target].traits.contains(Traits::GUARDED) {
            self.note_read_back(target);
        }
        let node = self.node(NodeKind::Update { operator, target, value, yields_old }, self.ty(target), span);
        let counted = if is_shift(operator) { Precision::None } else { self.program.nodes[value].precision };
        let precision = self.program.nodes[target].precision.max(counted);
        self.program.nodes[node].precision = precision;
        self.consume_at(value, if is_shift(operator) { Precision::None } else { precision });
        node
    }

    pub(super) fn assignment(&mut self, sign: Sign, target: ExprId, value: ExprId, span: Span) -> NodeId {
        let (target, value) = (self.expression(target), self.value(value));
        let (ty, value_type) = (self.ty(target), self.ty(value));
        if sign.kind == Kind::Equal {
            self.write(target, sign.span());
            if !(ty.is_array() && self.copies_distances([target, value], sign.span())) {
                self.check_copyable(ty, sign.span());
            }
            let value = self.convert_or_report(value, ty, sign.span());
            self.consume_at(value, self.program.nodes[target].precision);
            let node = self.node(NodeKind::Assign(target, value), ty, span);
            self.program.nodes[node].precision = self.program.nodes[target].precision;
            return if ty == Type::Error { NodeId::ERROR } else { node };
        }
        self.expect_arithmetic(ty, sign.span());
        let operator = meaning(sign.kind);
        let converted = match (self.types().scalar_of(ty), self.types().scalar_of(value_type)) {
            _ if ty == Type::Error || value_type == Type::Error => return NodeId::ERROR,
            (Some(to), Some(from)) if to != from && self.types().is_cooperative_matrix(value_type) => None,
            (Some(to), Some(from)) if !is_shift(operator) => {
                self.scalar_cost(from, to).map(|_| self.convert_scalar(value, to))
            }
            _ => Some(value),
        };
        let result = converted.and_then(|value| match ty {
            Type::Reference(_) => self.reference_arithmetic(operator, target, value, span).map(|node| self.ty(node)),
            _ => self.result_type(operator, ty, self.ty(value), sign.span()),
        });
        match converted.filter(|_| result == Some(ty)) {
            Some(value) => self.update(operator, target, value, false, sign, span),
            None => self.bad_operands(sign, ty, value_type),
        }
    }

    pub(super) fn condition(&mut self, expr: ExprId) -> NodeId {
        let node = self.unchecked_value(expr);
        self.as_condition(node, self.tree.exprs[expr].span)
    }

    pub(super) fn as_condition(&mut self, node: NodeId, span: Span) -> NodeId {
        match self.ty(node) {
            Type::BOOL | Type::Error => return node,
            other => self.report(messages::condition_not_bool(span, &self.type_name(other))),
        }
        NodeId::ERROR
    }

    /// Walks down the last operands in a loop, since a table of `?:` is as deep as it is long.
    pub(super) fn conditional(&mut self, mut expr: Expr) -> NodeId {
        let (mut rows, mut last) = (smallvec::SmallVec::<[_; 4]>::new(), None);
        while let ExprKind::Conditional(condition, if_true, if_false) = expr.kind {
            rows.push((self.condition(condition), self.value(if_true), expr.span));
            (expr, last) = (self.tree.exprs[if_false], Some(if_false));
        }
        let last = last.map_or(NodeId::ERROR, |last| self.value(last));
        rows.into_iter()
            .rfold(last, |if_false, (condition, if_true, span)| self.choice(condition, if_true, if_false, span))
    }

    fn choice(&mut self, condition: NodeId, if_true: NodeId, if_false: NodeId, span: Span) -> NodeId {
        if [condition, if_true, if_false].iter().any(|&node| self.ty(node) == Type::Error) {
            return NodeId::ERROR;
        }
        let Some((if_true, if_false)) = self.balance(if_true, if_false).filter(|&(a, b)| self.ty(a) == self.ty(b))
        else {
            self.report(messages::choices_differ(
                span,
                &self.type_name(self.ty(if_true)),
                &self.type_name(self.ty(if_false)),
            ));
            return NodeId::ERROR;
        };
        let ty = self.ty(if_true);
        if ty != Type::Void {
            self.check_copyable(ty, span);
        }
        if let (Type::Reference(_), Some(choice)) = (ty, self.program.integer(condition)) {
            return self.node(NodeKind::Convert(if choice != 0 { if_true } else { if_false }), ty, span);
        }
        self.operation(NodeKind::Conditional(condition, if_true, if_false), ty, span, &[condition, if_true, if_false])
    }
}
