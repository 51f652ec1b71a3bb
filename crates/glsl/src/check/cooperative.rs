//! Types with parameters (cooperative matrices and vectors, long vectors, tensors), and their functions.

use shadewright_eval::Scalar;
use shadewright_source::{List, Span};
use shadewright_spirv::Op;
use smallvec::SmallVec;

use super::Checker;
use super::built_in_calls::Call;
use crate::messages;
use crate::preprocess::Pragmas;
use crate::program::{NodeId, NodeKind};
use crate::qualifiers::{Flags, Storage};
use crate::syntax::ExprId;
use crate::tables::{Extension, Mode, Pattern, Special};
use crate::types::{Contents, Family, Generic, Length, Type};

impl Checker<'_, '_> {
    /// `kind` is the kind of component that the type's name gives; its first parameter is then their width.
    pub(super) fn generic_type(
        &mut self,
        family: Family,
        kind: Option<Scalar>,
        arguments: Option<List<ExprId>>,
        span: Span,
    ) -> Type {
        let mut arguments = arguments.map_or(&[][..], |list| &self.tree.expr_lists[list]);
        let mut scalar = Some(Scalar::U32);
        if kind.is_none() && !matches!(family, Family::TensorLayout | Family::TensorView) {
            scalar = arguments.split_off_first().and_then(|&first| self.component_type(first));
        }
        let nodes: SmallVec<[NodeId; 8]> = arguments.iter().map(|&argument| self.value(argument)).collect();
        let Some(mut parameters) = self.type_parameters(&nodes) else { return Type::Error };
        if let Some(kind) = kind.filter(|_| !parameters.is_empty()) {
            let width = parameters.remove(0).or_default();
            scalar =
                if kind.is_float() { Scalar::float(width, None) } else { Scalar::integer(width, kind.is_signed()) };
        }
        let (counts, form) = match family {
            Family::Matrix => (4..=4, "<type, scope, rows, columns, use>"),
            Family::MatrixNV => (3..=3, "<bits, scope, rows, columns>"),
            Family::CooperativeVector | Family::Vector | Family::Tensor => (1..=1, "<type, positive count>"),
            Family::TensorLayout => (1..=2, "<dimensions, clamp mode>"),
            Family::TensorView => (1..=7, "<dimensions, has dimensions, permutation...>"),
        };
        let is_sound = counts.contains(&parameters.len()) && (parameters[0] != Length::Known(0) || *counts.start() > 1);
        let takes_bool = matches!(family, Family::Vector | Family::Tensor);
        let Some(scalar) = scalar.filter(|&scalar| is_sound && (scalar != Scalar::Bool || takes_bool)) else {
            self.report(messages::bad_type_parameters(span, form));
            return Type::Error;
        };
        if matches!(family, Family::Matrix | Family::MatrixNV | Family::CooperativeVector) {
            self.program.pragmas |= Pragmas::VULKAN_MEMORY_MODEL;
        }
        let extension = match scalar {
            Scalar::BF16 => Some(Extension::ARM_tensors_bfloat16),
            Scalar::E4M3 => Some(Extension::ARM_tensors_float_e4m3),
            Scalar::E5M2 => Some(Extension::ARM_tensors_float_e5m2),
            _ => None,
        };
        if let Some(missing) = extension.filter(|&it| family == Family::Tensor && !self.dialect.is_on(it)) {
            self.report(messages::tensor_needs_extension(span, missing.name()));
        }
        self.completed(Generic { family, scalar, parameters })
    }

    /// The type that `createTensorLayoutNV` or `createTensorViewNV` makes.
    pub(super) fn created_type(&mut self, family: Family, arguments: &[NodeId]) -> Type {
        self.type_parameters(arguments)
            .map_or(Type::Error, |parameters| self.completed(Generic { family, scalar: Scalar::U32, parameters }))
    }

    /// A scalar type, which may be spelt as `spirv_type`.
    fn component_type(&mut self, expr: ExprId) -> Option<Scalar> {
        use crate::types::SpirvOperand::Literal;
        let ty = self.as_type(expr)?;
        let Type::Spirv(id) = ty else { return ty.as_scalar() };
        match (Op(self.types().spirv[id].opcode as u16), &self.types().spirv[id].operands[..]) {
            (Op::TypeFloat, &[Literal(width)]) => Scalar::float(width, None),
            (Op::TypeInt, &[Literal(width), Literal(sign)]) => Scalar::integer(width, sign != 0),
            _ => None,
        }
    }

    fn type_parameters(&mut self, nodes: &[NodeId]) -> Option<SmallVec<[Length; 4]>> {
        let parameter = |&node: &NodeId| {
            let node = if self.ty(node) == Type::BOOL { self.convert(node, Type::UINT) } else { node };
            self.length_of(node, "a type's parameter")
        };
        nodes.iter().map(parameter).collect()
    }

    /// Fills in the parameters that were left out.
    fn completed(&mut self, mut generic: Generic) -> Type {
        let count = match generic.family {
            Family::TensorLayout => 2,
            Family::TensorView => 2 + generic.parameters[0].or_default().min(5),
            _ => 0,
        };
        generic
            .parameters
            .extend((generic.parameters.len() as u32..count).map(|index| Length::Known(index.saturating_sub(2))));
        self.program.types.generic(generic)
    }

    pub(super) fn check_cooperative(&mut self, call: &Call) {
        let &Call { row, op, arguments, span } = call;
        for (parameter, &buffer) in row
            .parameters()
            .iter()
            .zip(arguments)
            .filter(|(parameter, _)| (parameter.mode, parameter.pattern) == (Mode::Ref, Pattern::AnyArray))
        {
            let storage = self.program.root_variable(buffer).map(|id| self.program.variables[id].qualifiers.storage);
            let is_memory = matches!(storage, Some(Storage::Buffer | Storage::Shared))
                || matches!(self.program.nodes[self.program.root(buffer)].kind, NodeKind::Dereference(_));
            self.forbid(!is_memory && parameter.mode == Mode::Ref, span, messages::array_outside_memory);
        }
        let generic = |index: usize| {
            arguments.get(index).and_then(|&argument| self.types().as_generic(self.ty(argument)).cloned())
        };
        match (row.special, generic(0), generic(1), generic(2)) {
            (Special::MatrixMulAdd, Some(a), Some(b), Some(c)) => {
                let differ = |x: Length, y: Length| {
                    x != y
                        && matches!(
                            (x, y),
                            (Length::Known(_), Length::Known(_)) | (Length::Specialized(..), Length::Specialized(..))
                        )
                };
                let ([a, b, c], uses) = ([a, b, c].map(|it| it.parameters), [0, 1, 2].map(Length::Known));
                self.forbid_any(
                    span,
                    &[
                        (differ(a[2], b[1]) || differ(a[1], c[1]) || differ(b[2], c[2]), messages::matrix_sizes_differ),
                        (
                            [a[3], b[3], c[3]].into_iter().zip(uses).any(|(given, wanted)| differ(given, wanted)),
                            messages::bad_matrix_uses,
                        ),
                    ],
                );
            }
            (Special::MatrixTensor, Some(matrix), ..) => self.check_decoders(arguments, matrix.scalar, span),
            (_, Some(tensor), ..) if tensor.family == Family::Tensor => self.check_tensor(call, &tensor),
            (_, Some(a), Some(b), _) if op == Op::CooperativeVectorOuterProductAccumulateNV => {
                self.forbid(a.scalar != b.scalar, span, messages::vector_components_differ);
            }
            _ => {}
        }
    }

    fn check_decoders(&mut self, arguments: &[NodeId], scalar: Scalar, span: Span) {
        let results = arguments.iter().filter_map(|&it| {
            if let NodeKind::Function(id) = self.program.nodes[it].kind {
                Some(self.program.functions[id].result)
            } else {
                None
            }
        });
        let is_wrong = results.enumerate().any(|(index, result)| {
            let lengths: &[u64] = if index == 0 { &[1] } else { &[2, 4, 8] };
            self.types().scalar_of(result) != Some(scalar) || !lengths.contains(&self.types().scalars(result))
        });
        self.forbid(is_wrong, span, messages::bad_decode_function);
    }

    fn check_tensor(&mut self, &Call { op, arguments, span, .. }: &Call, tensor: &Generic) {
        const OUT_OF_BOUNDS_VALUE: i64 = 2;
        let rank = tensor.parameters[0].or_default();
        if op == Op::TensorQuerySizeARM {
            self.forbid(
                self.program.integer(arguments[1]).is_some_and(|dimension| dimension >= rank.into()),
                span,
                messages::no_tensor_dimension,
            );
            return;
        }
        let (element, flags) = (Type::scalar(tensor.scalar), self.access_flags(arguments[0]));
        let has_fallback = arguments
            .get(3)
            .and_then(|&operands| self.program.integer(operands))
            .is_some_and(|bits| bits & OUT_OF_BOUNDS_VALUE != 0);
        let fallback = arguments.get(4).map(|&value| self.program.nodes[value]);
        self.forbid_any(
            span,
            &[
                (
                    flags.contains(if op == Op::TensorReadARM { Flags::WRITE_ONLY } else { Flags::READ_ONLY }),
                    messages::tensor_access_forbidden,
                ),
                (
                    self.types().as_array(self.ty(arguments[1])) != Some((Type::UINT, Length::Known(rank))),
                    messages::bad_tensor_coordinates,
                ),
                (
                    self.types().innermost(self.ty(arguments[2])) != element
                        || self.types().contains(self.ty(arguments[2]), Contents::UNSIZED),
                    messages::bad_tensor_data,
                ),
                (has_fallback && op != Op::TensorReadARM, messages::fallback_for_tensor_write),
                (
                    has_fallback && !fallback.is_some_and(|value| value.ty == element && value.value.is_some()),
                    messages::bad_tensor_fallback,
                ),
            ],
        );
    }
}
