//! Subgroup matrices, as `SPV_KHR_cooperative_matrix`.

use shadewright_builder::{Operator, Words};
use shadewright_spirv::{
    CooperativeMatrixLayout, CooperativeMatrixOperands, CooperativeMatrixUse, GlslStd450, MemoryAccess, Scope,
};

use super::*;
use crate::builtins::Builtin;
use crate::builtins::formula::{Machine, clamp};
use crate::types::{MatrixUse, SubgroupMatrix};
use crate::words::Majorness;

impl Emitter<'_> {
    pub(super) fn subgroup_matrix_type(&mut self, matrix: SubgroupMatrix) -> Id {
        let usage = match matrix.usage {
            MatrixUse::Left => CooperativeMatrixUse::MatrixAKHR,
            MatrixUse::Right => CooperativeMatrixUse::MatrixBKHR,
            MatrixUse::Result => CooperativeMatrixUse::MatrixAccumulatorKHR,
        };
        let component = self.b.scalar(matrix.component);
        let [scope, rows, columns, usage] =
            [Scope::Subgroup.0, matrix.rows, matrix.columns, usage.0].map(|it| self.b.uint(it));
        self.b.ty(Op::TypeCooperativeMatrixKHR, &[component, scope, rows, columns, usage])
    }

    fn matrix_of(&self, ty: Type) -> SubgroupMatrix {
        if let Kind::SubgroupMatrix(matrix) = self.types.kind(ty) { matrix } else { unreachable!("checked") }
    }

    /// A shader's scalar as a matrix's component, which may be narrower.
    fn matrix_component(&mut self, matrix: SubgroupMatrix, mut value: Id) -> Id {
        if matrix.component.width() == 8 {
            let least = if matrix.component.is_signed() { -128.0 } else { 0.0 };
            value = clamp(self, matrix.shader_scalar(), value, least, least + 255.0);
        }
        self.b.convert(value, matrix.component)
    }

    pub(super) fn fill_subgroup_matrix(&mut self, ty: Type, matrix: SubgroupMatrix, value: Id) -> Id {
        let component = self.matrix_component(matrix, value);
        self.composite(ty, &[component])
    }

    #[inline(never)]
    pub(super) fn subgroup_matrix_call(
        &mut self,
        call: ExprId,
        builtin: Builtin,
        arguments: &[ExprId],
        result: Type,
    ) -> Id {
        if matches!(builtin, Builtin::SubgroupMatrixLoad | Builtin::SubgroupMatrixStore) {
            return self.matrix_access(call, arguments, result);
        }
        let (mut values, matrix) = (self.values(arguments), self.matrix_of(result));
        let operator = match builtin {
            Builtin::SubgroupMatrixScalarAdd => Operator::Add,
            Builtin::SubgroupMatrixScalarSubtract => Operator::Subtract,
            Builtin::SubgroupMatrixScalarMultiply => {
                values[1] = self.matrix_component(matrix, values[1]);
                return self.op(Op::MatrixTimesScalar, result, &values);
            }
            _ => {
                use CooperativeMatrixOperands as Signed;
                if values.len() == 2 {
                    values.push(self.zero(result));
                }
                let mut signs = Signed::NONE;
                if self.matrix_of(self.module.ty(arguments[0])).component.is_signed() {
                    signs |= Signed::MatrixASignedComponentsKHR | Signed::MatrixBSignedComponentsKHR;
                }
                if matrix.component.is_signed() {
                    signs |= Signed::MatrixCSignedComponentsKHR | Signed::MatrixResultSignedComponentsKHR;
                }
                values.push(signs.0);
                return self.op(Op::CooperativeMatrixMulAddKHR, result, &values);
            }
        };
        values[1] = self.fill_subgroup_matrix(result, matrix, values[1]);
        self.op(operator.opcode(matrix.component), result, &values)
    }

    fn matrix_access(&mut self, call: ExprId, arguments: &[ExprId], result: Type) -> Id {
        let (module, tree) = (self.module, self.tree);
        let template = tree.template_list(tree.callee(call));
        let is_row_major = tree[template].iter().any(|&it| module.symbol(it) == Symbol::Majorness(Majorness::Row));
        let (majorness, layout) = match is_row_major {
            true => (Majorness::Row, CooperativeMatrixLayout::RowMajorKHR),
            false => (Majorness::Column, CooperativeMatrixLayout::ColumnMajorKHR),
        };
        let (mut view, array, values) =
            (self.view(arguments[0]), module.store_type(arguments[0]), self.values(&arguments[1..]));
        let stored = (values.len() == 3).then(|| values[1]);
        let matrix = self.matrix_of(if stored.is_some() { module.ty(arguments[2]) } else { result });
        let (element, _) = self.types.elements(array).expect("checked");
        let element_bytes = self.types.facts(element).stride();
        let [mut offset, mut stride] = [values[0], values[values.len() - 1]].map(|value| self.unsigned(value));
        if self.options.robustness {
            let length = self.length(&view, array);
            [offset, stride] = self.within_array(offset, stride, length, matrix.lines(majorness, element_bytes));
        }
        self.element(&mut view, array, offset);
        if let Some(raw) = view.raw {
            let words_in_element = self.b.uint(element_bytes as u32 / raw.unit as u32);
            (view.place, _) = self.word(&view, 0);
            stride = self.arithmetic(Operator::Multiply, stride, words_in_element);
        }
        let mut words = Words::from_slice(&[self.b.address(&view.place)]);
        words.extend(stored.into_iter().chain([self.b.uint(layout.0), stride, MemoryAccess::NonPrivatePointer.0]));
        if stored.is_none() {
            return self.op(Op::CooperativeMatrixLoadKHR, result, &words);
        }
        self.b.effect(Op::CooperativeMatrixStoreKHR, &words);
        0
    }

    /// An offset and a stride with which the matrix stays in the array: the given ones, if they do.
    fn within_array(&mut self, offset: Id, stride: Id, length: Id, (lines, line): (u64, u64)) -> [Id; 2] {
        let [zero, line, gaps, divisor] = [0, line, lines - 1, (lines - 1).max(1)].map(|it| self.b.uint(it as u32));
        let room = self.arithmetic(Operator::Subtract, length, line);
        let widest = self.arithmetic(Operator::Divide, room, divisor);
        let stride = self.min(stride, widest);
        let stride = self.apply(GlslStd450::UMax, Type::U32, &[stride, line]);
        let span = self.arithmetic(Operator::Multiply, stride, gaps);
        let last = self.arithmetic(Operator::Subtract, room, span);
        let fits = self.b.binary(Operator::LessEqual, offset, last);
        [self.b.select(fits, offset, zero), stride]
    }
}
