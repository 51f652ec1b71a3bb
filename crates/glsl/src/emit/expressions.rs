//! Operators, conversions and constructors.
//!
//! Operands are evaluated from left to right, each once. The right one of `&&` or `||` is behind a branch unless it is
//! cheap and has no effect.

use shadewright_builder::{Choice, If, Operator, Words};
use shadewright_eval::{Scalar, Shape};
use shadewright_source::{Span, limits};
use shadewright_spirv::{Decoration, Id, Op};

use super::Emitter;
use crate::check::precision_operands;
use crate::program::{Binary, Node, NodeId, NodeKind, Traits};
use crate::qualifiers::{Precision, Storage};
use crate::types::{Family, Type};

/// A `?:` whose last operand is still to be emitted.
enum OpenChoice {
    /// Both operands are evaluated.
    Select {
        condition: Id,
        if_true: Id,
    },
    Branch(Choice),
    /// The operands are calls that give no value.
    Void(If),
}

impl Emitter<'_> {
    pub(super) fn value(&mut self, id: NodeId) -> Id {
        let node = &self.program.nodes[id];
        match node.value {
            Some(value) if !node.traits.contains(Traits::SPECIALIZED) => match node.ty {
                Type::Numeric(shape) if shape.scalar.width() < 32 => self.narrow_constant(shape, value),
                ty => self.constant(ty, value),
            },
            Some(_) => {
                let outer = std::mem::replace(&mut self.builder.specializing, true);
                let value = self.compute(id, node);
                self.builder.specializing = outer;
                value
            }
            None if self.has_lines => self.located_value(id, node),
            None => match node.kind {
                NodeKind::Variable(variable) if let Some(value) = self.plain_variable(variable) => {
                    self.relax(node, value)
                }
                NodeKind::Binary(..) => self.binary_chain(id),
                _ => self.compute(id, node),
            },
        }
    }

    /// Gives an expression's instructions its own line. Those of the expression around it go on at theirs.
    #[cold]
    fn located_value(&mut self, id: NodeId, node: &Node) -> Id {
        let outer = self.builder.span;
        self.locate(node.span);
        let value = self.compute(id, node);
        self.locate(outer);
        value
    }

    #[inline(never)]
    fn compute(&mut self, id: NodeId, node: &Node) -> Id {
        let value = match node.kind {
            NodeKind::Index(..)
                if matches!(node.ty, Type::Image(_) | Type::Sampler(_)) && self.has_image_processing() =>
            {
                self.load_for_processing(id)
            }
            NodeKind::Variable(_)
            | NodeKind::Member(..)
            | NodeKind::Index(..)
            | NodeKind::Swizzle(..)
            | NodeKind::Dereference(_) => {
                let target = self.place(id);
                self.load(&target)
            }
            NodeKind::Binary(..) => return self.binary_chain(id),
            NodeKind::Assign(target, value) => {
                let (target, value) = (self.place(target), self.value(value));
                self.store(&target, value);
                return value;
            }
            NodeKind::Update { operator, target, value, yields_old } => {
                let (target, right) = (self.place(target), self.value(value));
                let old = self.load(&target);
                let new = self.binary(operator, node, (node.ty, old), right);
                self.store(&target, new);
                return if yields_old { old } else { new };
            }
            NodeKind::Construct(_) | NodeKind::NonUniform(_) if let Some(parts) = self.sampler_parts(id) => {
                self.combine(parts)
            }
            NodeKind::NonUniform(_) if self.is_handle(node.ty) => {
                let target = self.place(id);
                self.load(&target)
            }
            NodeKind::Negate(operand)
            | NodeKind::Not(operand)
            | NodeKind::Convert(operand)
            | NodeKind::NonUniform(operand) => self.unary(node, operand),
            NodeKind::Conditional(..) => return self.conditional(id),
            NodeKind::Construct(arguments) => self.construct(node.ty, &self.program.node_lists[arguments]),
            NodeKind::Call(function, arguments) => self.call(function, &self.program.node_lists[arguments]),
            NodeKind::BuiltIn(overload, arguments) => {
                let value = self.built_in_call(node, overload.row(), &self.program.node_lists[arguments]);
                // A relaxed instruction may cut its operands too, so a `lowp` result is no licence to be one (SPIR-V 2.14).
                let is_high = |&it: &NodeId| self.program.nodes[it].precision == Precision::High;
                if overload.row().precision.is_relaxed() && precision_operands(self.program, id).iter().any(is_high) {
                    return value;
                }
                value
            }
            NodeKind::Length(operand) => self.length_of(operand, node.ty),
            NodeKind::String(text) => self.builder.string(self.text(text)),
            NodeKind::Function(function) => {
                let id = self.instance(function, None);
                self.builder.touch_function(id);
                id
            }
            NodeKind::Null | NodeKind::Constant | NodeKind::Error => {
                let ty = self.ty(node.ty);
                self.builder.null(ty)
            }
        };
        self.relax(node, value)
    }

    #[inline]
    fn relax(&mut self, node: &Node, value: Id) -> Id {
        if node.precision.is_relaxed() && matches!(node.ty, Type::Numeric(shape) if shape.scalar.width() == 32) {
            self.builder.mark(value, Decoration::RelaxedPrecision);
        }
        value
    }

    fn unary(&mut self, node: &Node, operand: NodeId) -> Id {
        let value = self.value(operand);
        let result = match node.kind {
            NodeKind::Negate(_) => {
                let first = self.builder.code_position();
                let negated = self.builder.negate(value);
                self.keep_as_written(node, first);
                negated
            }
            NodeKind::Not(_) => self.builder.not(value),
            NodeKind::Convert(_) => self.convert(value, node.ty),
            _ => self.builder.op(Op::CopyObject, self.builder.type_of(value), &[value]),
        };
        if self.builder.is_non_uniform(value) || matches!(node.kind, NodeKind::NonUniform(_)) {
            self.builder.mark(result, Decoration::NonUniform);
        }
        result
    }

    /// Walks down the left operands in a loop, since a long sum is as deep as it is long.
    #[inline(never)]
    fn binary_chain(&mut self, top: NodeId) -> Id {
        let nodes = &self.program.nodes;
        let (mut chain, mut leftmost) = (smallvec::SmallVec::<[&Node; 8]>::new(), top);
        while let NodeKind::Binary(_, left, _) = nodes[leftmost].kind
            && (leftmost == top
                || !nodes[leftmost].is_constant() && nodes[leftmost].value.is_some() == nodes[top].value.is_some())
        {
            chain.push(&nodes[std::mem::replace(&mut leftmost, left)]);
        }
        let (mut left_type, mut left) = (nodes[leftmost].ty, self.value(leftmost));
        for node in chain.into_iter().rev() {
            let NodeKind::Binary(operator, before, right) = node.kind else { continue };
            if self.has_lines {
                // The operator is where its left operand ends.
                let end = nodes[before].span.end;
                self.locate(Span::new(end, end));
            }
            let value = if matches!(operator, Binary::And | Binary::Or) && !self.is_trivial(right) {
                let choice = self.builder.begin_short_circuit(left, operator == Binary::And);
                let right = self.value(right);
                self.builder.end_choice(choice, right)
            } else {
                let right = self.value(right);
                self.binary(operator, node, (left_type, left), right)
            };
            (left_type, left) = (node.ty, value);
        }
        left
    }

    /// Whether an expression is cheap and harmless enough to evaluate when it is not needed.
    fn is_trivial(&self, id: NodeId) -> bool {
        let is_leaf = |id: NodeId| match self.program.nodes[id] {
            Node { value: Some(_), .. } => true,
            Node { kind: NodeKind::Variable(variable), .. } => {
                !matches!(self.program.variables[variable].qualifiers.storage, Storage::Shared | Storage::Out)
            }
            _ => false,
        };
        match self.program.nodes[id].kind {
            _ if is_leaf(id) => true,
            NodeKind::Not(operand) | NodeKind::Swizzle(operand, _) => is_leaf(operand),
            NodeKind::Binary(Binary::Each(operator) | Binary::Whole(operator), left, right) => {
                operator.is_comparison()
                    && self.program.nodes[left].ty.as_scalar().is_some()
                    && is_leaf(left)
                    && is_leaf(right)
            }
            _ => false,
        }
    }

    #[inline]
    fn binary(&mut self, operator: Binary, node: &Node, (left_type, left): (Type, Id), right: Id) -> Id {
        let first = self.builder.code_position();
        let value = match (operator, left_type) {
            (Binary::Comma, _) => return right,
            (Binary::Each(operator), Type::Reference(block)) => self.reference_arithmetic(operator, block, left, right),
            (Binary::Each(operator), _) => self.builder.binary(operator, left, right),
            (Binary::Product, _) => self.builder.multiply(left, right),
            (Binary::Whole(operator), _) => self.compare(operator, left, right),
            (Binary::And, _) => self.builder.binary(Operator::And, left, right),
            (Binary::Or, _) => self.builder.binary(Operator::Or, left, right),
        };
        self.keep_as_written(node, first);
        if self.builder.is_non_uniform(left) || self.builder.is_non_uniform(right) {
            self.builder.mark(value, Decoration::NonUniform);
        }
        self.relax(node, value)
    }

    /// Forbids fusing the arithmetic from `first` on, if it is that of a `precise` node.
    #[inline]
    fn keep_as_written(&mut self, node: &Node, first: usize) {
        if node.traits.contains(Traits::PRECISE) && self.types.scalar_of(node.ty).is_some_and(Scalar::is_float) {
            for result in self.builder.arithmetic_since(first) {
                self.builder.mark(result, Decoration::NoContraction);
            }
        }
    }

    fn reference_arithmetic(&mut self, operator: Operator, block: crate::types::StructId, left: Id, right: Id) -> Id {
        let size = self.extents.reference_step(self.types, block);
        let (long, size) = (self.builder.scalar(Scalar::U64), self.builder.constant(Scalar::U64, size));
        let address = self.builder.op(Op::ConvertPtrToU, long, &[left]);
        if self.builder.type_of(right) == self.builder.type_of(left) {
            let other = self.builder.op(Op::ConvertPtrToU, long, &[right]);
            let distance = self.builder.binary(Operator::Subtract, address, other);
            let [distance, size] = [distance, size].map(|it| self.builder.convert(it, Scalar::I64));
            return self.builder.binary(Operator::Divide, distance, size);
        }
        let count = self.builder.convert(right, Scalar::U64);
        let distance = self.builder.binary(Operator::Multiply, count, size);
        let moved = self.builder.binary(operator, address, distance);
        self.builder.op(Op::ConvertUToPtr, self.builder.type_of(left), &[moved])
    }

    /// `==` or `!=` on values of any type.
    fn compare(&mut self, operator: Operator, left: Id, right: Id) -> Id {
        let (ty, is_equality) = (self.builder.type_of(left), operator == Operator::Equal);
        if !matches!(self.builder.opcode(ty), Op::TypeStruct | Op::TypeArray | Op::TypeMatrix) {
            let (each, bool) = (self.builder.binary(operator, left, right), self.builder.scalar(Scalar::Bool));
            return if self.builder.is_scalar(ty) {
                each
            } else {
                self.builder.op(if is_equality { Op::All } else { Op::Any }, bool, &[each])
            };
        }
        let count = self.builder.part_count(ty).unwrap_or(0);
        if let Err(error) = limits::glsl::EXPANDED_PARTS.check(count as usize) {
            self.builder.fail(error);
        }
        let mut all = None;
        for index in 0..count {
            if self.builder.has_failed() {
                break;
            }
            let [left, right] = [left, right].map(|whole| self.builder.extract(whole, index));
            let part = self.compare(operator, left, right);
            all = Some(all.map_or(part, |all| {
                self.builder.binary(if is_equality { Operator::And } else { Operator::Or }, all, part)
            }));
        }
        all.unwrap_or_else(|| self.builder.bool(is_equality))
    }

    /// Walks down the last operands in a loop, since a table of `?:` is as deep as it is long.
    fn conditional(&mut self, top: NodeId) -> Id {
        let (nodes, mut next) = (&self.program.nodes, top);
        let mut open = smallvec::SmallVec::<[_; 4]>::new();
        while let Node { kind: NodeKind::Conditional(condition, if_true, if_false), ty, value, .. } = nodes[next]
            && (next == top || !nodes[next].is_constant() && value.is_some() == nodes[top].value.is_some())
        {
            let condition = self.value(condition);
            let is_small = matches!(ty, Type::Numeric(shape) if shape.columns == 1);
            let row = if self.builder.specializing || is_small && self.is_trivial(if_true) && self.is_trivial(if_false)
            {
                OpenChoice::Select { condition, if_true: self.value(if_true) }
            } else if ty == Type::Void {
                let mut selection = self.builder.begin_if(condition, true, Default::default());
                self.value(if_true);
                self.builder.begin_else(&mut selection);
                OpenChoice::Void(selection)
            } else {
                let mut choice = self.builder.begin_choice(condition);
                let first = self.value(if_true);
                self.builder.otherwise(&mut choice, first);
                OpenChoice::Branch(choice)
            };
            open.push((&nodes[next], row));
            next = if_false;
        }
        let last = self.value(next);
        open.into_iter().rfold(last, |if_false, (node, row)| {
            let value = match row {
                OpenChoice::Select { condition, if_true } => self.builder.select(condition, if_true, if_false),
                OpenChoice::Branch(choice) => self.builder.end_choice(choice, if_false),
                OpenChoice::Void(selection) => {
                    self.builder.end_if(selection);
                    if_false
                }
            };
            self.relax(node, value)
        })
    }

    /// Converts to a type of the same shape, or between a handle and its address.
    #[inline]
    pub(super) fn convert(&mut self, value: Id, to: Type) -> Id {
        let from = self.builder.type_of(value);
        if let (Type::Numeric(shape), Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix) =
            (to, self.builder.opcode(from))
        {
            return self.builder.convert(value, shape.scalar);
        }
        let ty = self.ty(to);
        let op = match (to, self.builder.opcode(from)) {
            _ if from == ty => return value,
            (Type::AccelerationStructure, _) => Op::ConvertUToAccelerationStructureKHR,
            (Type::Reference(_), Op::TypeInt) => Op::ConvertUToPtr,
            (Type::Numeric(Shape { rows: 1, .. }), Op::TypePointer) => Op::ConvertPtrToU,
            (Type::Reference(_), _) | (_, Op::TypePointer) => Op::Bitcast,
            _ if self.types.family(to) == Some(Family::Matrix) => return self.convert_matrix(value, ty),
            _ => {
                let scalar = self.types.scalar_of(to).expect("only numbers and handles convert");
                let converted = self.builder.convert(value, scalar);
                return if self.builder.type_of(converted) == ty {
                    converted
                } else {
                    self.builder.op(Op::Bitcast, ty, &[converted])
                };
            }
        };
        self.builder.op(op, ty, &[value])
    }

    fn construct(&mut self, ty: Type, arguments: &[NodeId]) -> Id {
        let (values, id): (Words, _) = (arguments.iter().map(|&argument| self.value(argument)).collect(), self.ty(ty));
        let first = self.program.nodes[arguments[0]].ty;
        let count = match ty {
            Type::Array(_) | Type::Struct(_) => return self.compose(ty, &values),
            Type::Numeric(shape @ Shape { columns: 2.., .. }) => return self.matrix(shape, first, &values),
            _ if values.len() == 1 && first.as_scalar().is_some() => return self.builder.splat(id, values[0]),
            _ => self.types.scalars(ty) as usize,
        };
        let given: u64 = arguments.iter().map(|&argument| self.types.scalars(self.program.nodes[argument].ty)).sum();
        match first {
            Type::Numeric(Shape { columns: 1, .. })
                if values.len() == 1 && matches!(ty, Type::Numeric(Shape { rows: 2.., .. })) =>
            {
                self.builder.shuffle(values[0], &[0, 1, 2, 3][..count])
            }
            _ if given == count as u64
                && matches!(ty, Type::Numeric(_))
                && arguments
                    .iter()
                    .all(|&it| matches!(self.program.nodes[it].ty, Type::Numeric(Shape { columns: 1, .. }))) =>
            {
                self.compose(ty, &values)
            }
            _ => match self.scalars(&values, count)[..] {
                [only] if ty.as_scalar().is_some() => only,
                ref scalars => self.compose(ty, scalars),
            },
        }
    }

    /// The first `count` scalars of some values.
    fn scalars(&mut self, values: &[Id], count: usize) -> Words {
        let mut scalars = Words::new();
        for &value in values {
            let ty = self.builder.type_of(value);
            if self.builder.is_scalar(ty) {
                scalars.push(value);
                continue;
            }
            for index in 0..self.builder.part_count(ty).unwrap_or(1) {
                if scalars.len() < count {
                    let part = self.builder.extract(value, index);
                    scalars.extend(self.scalars(&[part], count - scalars.len()));
                }
            }
        }
        scalars
    }

    fn matrix(&mut self, shape: Shape, first: Type, values: &[Id]) -> Id {
        let (column_type, rows) = (self.builder.vector(shape.scalar, shape.rows.into()), usize::from(shape.rows));
        if values.len() == shape.columns.into()
            && values.iter().all(|&value| self.builder.type_of(value) == column_type)
        {
            return self.compose(Type::Numeric(shape), values);
        }
        let scalars = match first {
            // A scalar or a smaller matrix is completed from a diagonal matrix.
            Type::Numeric(from) if values.len() == 1 && (from.rows == 1 || from.columns > 1) => {
                let (given, zero) = (self.scalars(values, from.count()), self.builder.constant(shape.scalar, 0));
                let diagonal =
                    if from.rows == 1 { given[0] } else { self.builder.constant(shape.scalar, shape.scalar.one()) };
                crate::types::resize_matrix(from, shape, &given, [zero, diagonal]).collect()
            }
            _ => self.scalars(values, shape.count()),
        };
        let columns: Words = scalars.chunks(rows).map(|column| self.builder.composite(column_type, column)).collect();
        self.compose(Type::Numeric(shape), &columns)
    }

    /// SPIR-V's lengths are unsigned, and `result` is an `int` or an `int64_t`.
    fn length_of(&mut self, operand: NodeId, result: Type) -> Id {
        let signed = result.as_scalar().unwrap_or(Scalar::I32);
        if signed == Scalar::I64 {
            self.builder.require(shadewright_spirv::Capability::Shader64BitIndexingEXT);
        }
        let (ty, uint) = (self.program.nodes[operand].ty, self.builder.scalar(signed.with_sign(false)));
        let length = match self.types.family(ty) {
            Some(family) => {
                let matrix = self.ty(ty);
                self.builder.op(
                    if family == Family::Matrix {
                        Op::CooperativeMatrixLengthKHR
                    } else {
                        Op::CooperativeMatrixLengthNV
                    },
                    uint,
                    &[matrix],
                )
            }
            None => {
                let array = self.place(operand);
                self.builder.array_length(&array.place, uint)
            }
        };
        self.builder.convert(length, signed)
    }
}
