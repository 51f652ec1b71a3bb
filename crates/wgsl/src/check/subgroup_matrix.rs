//! The types and functions of `chromium_experimental_subgroup_matrix`.

use shadewright_eval::Scalar;

use super::*;
use crate::builtins::Builtin;
use crate::resolve::Generator;
use crate::types::{MatrixUse, SubgroupMatrix};

impl Checker<'_> {
    pub(super) fn subgroup_matrix_type(&mut self, id: ExprId, usage: MatrixUse) -> Checked<Type> {
        self.needs(Extension::SubgroupMatrix, self.span(id), "a subgroup matrix")?;
        let [component, columns, rows] = self.template(id)?;
        let component = self.matrix_component(component)?;
        let (columns, rows) =
            (self.const_u32(columns, 1, "the column count")?, self.const_u32(rows, 1, "the row count")?);
        Ok(self.types.intern(Kind::SubgroupMatrix(SubgroupMatrix { usage, component, columns, rows })))
    }

    fn matrix_component(&mut self, id: ExprId) -> Checked<Scalar> {
        match self.symbol(id) {
            Symbol::Generator(Generator::I8) => self.template(id).map(|[]| Scalar::I8),
            Symbol::Generator(Generator::U8) => self.template(id).map(|[]| Scalar::U8),
            _ => self.scalar_argument(id, family::CONCRETE_NUMBER, "f32, f16, i32, u32, i8 or u8").map(Type::format),
        }
    }

    pub(super) fn fill_subgroup_matrix(
        &mut self,
        id: ExprId,
        callee: ExprId,
        matrix: SubgroupMatrix,
        arguments: &[ExprId],
    ) -> Checked<()> {
        let span = self.span(id);
        let Some(body) = &mut self.body else { return Err(self.report(errors::call_at_module_scope(span))) };
        body.effects.collective[Scope::Subgroup as usize] = true;
        self.has_divergent_expressions = true;
        match *arguments {
            [] => Ok(()),
            [value] => self.coerce(value, matrix.shader_scalar(), "the value of each component"),
            _ => Err(self.no_constructor(id, callee, None, arguments)),
        }
    }

    fn as_subgroup_matrix(&self, ty: Type) -> Option<SubgroupMatrix> {
        if let Kind::SubgroupMatrix(matrix) = self.types.kind(ty) { Some(matrix) } else { None }
    }

    pub(super) fn subgroup_matrix_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        builtin: Builtin,
        arguments: &[ExprId],
    ) -> Checked<Type> {
        let result = match (builtin, arguments) {
            (Builtin::SubgroupMatrixLoad, &[pointer, offset, stride]) => {
                let [ty, majorness] = self.template(callee)?;
                let ty = self.type_specifier(ty)?;
                self.matrix_memory(ty, majorness, [pointer, offset, stride], Access::Read)?.then_some(ty)
            }
            (Builtin::SubgroupMatrixStore, &[pointer, offset, value, stride]) => {
                let [majorness] = self.template(callee)?;
                self.matrix_memory(self.ty(value), majorness, [pointer, offset, stride], Access::Write)?
                    .then_some(Type::VOID)
            }
            (Builtin::SubgroupMatrixMultiply, &[left, right]) => {
                let [component] = self.template(callee)?;
                let component = self.matrix_component(component)?;
                self.matrix_product(left, right, component)
            }
            (Builtin::SubgroupMatrixMultiplyAccumulate, &[left, right, sum]) => {
                let ([], ty) = (self.template(callee)?, self.ty(sum));
                let component = self.as_subgroup_matrix(ty).map(|matrix| matrix.component);
                component
                    .and_then(|component| self.matrix_product(left, right, component))
                    .filter(|&product| product == ty)
            }
            (Builtin::SubgroupMatrixScalarAdd | Builtin::SubgroupMatrixScalarSubtract, &[matrix, value])
            | (Builtin::SubgroupMatrixScalarMultiply, &[matrix, value]) => {
                let ([], ty) = (self.template(callee)?, self.ty(matrix));
                let scalar = self.as_subgroup_matrix(ty).map(SubgroupMatrix::shader_scalar);
                scalar.map(|scalar| self.coerce(value, scalar, "the scalar").map(|()| ty)).transpose()?
            }
            _ => None,
        };
        result.ok_or_else(|| self.no_overload(id, builtin, arguments))
    }

    fn matrix_product(&mut self, left: ExprId, right: ExprId, component: Scalar) -> Option<Type> {
        let (left, right) = (self.as_subgroup_matrix(self.ty(left))?, self.as_subgroup_matrix(self.ty(right))?);
        let fits = (left.usage, right.usage) == (MatrixUse::Left, MatrixUse::Right)
            && (left.columns, left.component) == (right.rows, right.component)
            && left.component.is_float() == component.is_float();
        let product = SubgroupMatrix { usage: MatrixUse::Result, component, columns: right.columns, rows: left.rows };
        fits.then(|| self.types.intern(Kind::SubgroupMatrix(product)))
    }

    /// Whether the types suit a load or a store. Reports a matrix that is known not to fit the array.
    fn matrix_memory(&mut self, ty: Type, majorness: ExprId, operands: [ExprId; 3], access: Access) -> Checked<bool> {
        let [pointer, offset, stride] = operands;
        let Symbol::Majorness(majorness) = self.symbol(majorness) else {
            return Err(self.misused(majorness, "`row_major` or `col_major`"));
        };
        let (Some(matrix), Kind::Pointer(Space::Storage | Space::Workgroup, to, allowed)) =
            (self.as_subgroup_matrix(ty), self.types.kind(self.ty(pointer)))
        else {
            return Ok(false);
        };
        let Kind::Array(element, count) = self.types.kind(to) else { return Ok(false) };
        let element_bytes = self.types.facts(element).stride();
        let is_numeric = element.is_scalar_or_vector() && element.is_in(family::CONCRETE_NUMBER);
        if !is_numeric
            || element_bytes * 8 < matrix.component.width().into()
            || (access, allowed) == (Access::Write, Access::Read)
        {
            return Ok(false);
        }
        let (lines, line) = matrix.lines(majorness, element_bytes);
        let first = self.extent(offset, "the offset")?.unwrap_or(0);
        let step = self.extent(stride, "the stride")?.unwrap_or(line);
        require!(self, step >= line, errors::too_small(self.span(stride), "the stride", line as i64, step as i64));
        if let Some(length) = self.length(count) {
            let [end, size] =
                [first + step * (lines - 1) + line, length as u64].map(|it| it.saturating_mul(element_bytes));
            require!(self, end <= size, errors::past_the_end(self.span(pointer), end, size));
        }
        Ok(true)
    }
}
