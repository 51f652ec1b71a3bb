//! Calls to built-in functions.

use shadewright_spirv::Op;
use smallvec::SmallVec;

use super::fold::Folder;
use super::*;
use crate::builtins::formula::Machine;
use crate::builtins::{Builtin, Overload, Properties};

impl Checker<'_> {
    /// The arguments have been checked; `phase` is the latest of theirs.
    #[inline(never)]
    pub(super) fn builtin_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        builtin: Builtin,
        arguments: &[ExprId],
        phase: Phase,
    ) -> Checked<Info> {
        let mut index = builtin.overloads().start;
        let mut info = if Overload::at(index).is(Properties::CUSTOM) {
            self.custom_call(id, callee, builtin, arguments, phase)?
        } else {
            let [] = self.template(callee)?;
            let types: SmallVec<[_; 8]> = arguments.iter().map(|&argument| self.ty(argument)).collect();
            let mut fit =
                |index| Some((index, Overload::at(index).fit(&types, phase == Phase::Const, &mut self.types)?));
            let Some((found, fit)) = builtin.overloads().find_map(&mut fit) else {
                return Err(self.no_overload(id, builtin, arguments));
            };
            index = found;
            arguments.iter().zip(fit.parameters).try_for_each(|(&argument, ty)| self.convert(argument, ty))?;
            self.tabled_call(id, Overload::at(index), arguments, fit.result, phase)?
        };
        info.detail = Detail::Overload(index);
        let overload = Overload::at(index);
        if !overload.is(Properties::CONST) {
            self.note_builtin_call(id, overload, arguments)?;
        }
        Ok(info)
    }

    #[cold]
    pub(super) fn no_overload(&mut self, id: ExprId, builtin: Builtin, arguments: &[ExprId]) -> Reported {
        self.report(errors::no_overload(self.span(id), builtin, &self.show_all(arguments)))
    }

    fn tabled_call(
        &mut self,
        id: ExprId,
        overload: &Overload,
        arguments: &[ExprId],
        result: Type,
        phase: Phase,
    ) -> Checked<Info> {
        self.argument_values(id, overload, arguments)?;
        if overload.is(Properties::CONST) {
            Ok(Info::new(result, phase, self.fold_call(id, overload, arguments, result)?))
        } else {
            Ok(Info::runtime(result))
        }
    }

    fn custom_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        builtin: Builtin,
        arguments: &[ExprId],
        phase: Phase,
    ) -> Checked<Info> {
        let pointee = arguments.first().and_then(|&first| match self.types.kind(self.ty(first)) {
            Kind::Pointer(space, to, _) => Some((space, to, self.types.kind(to))),
            _ => None,
        });
        let result = match (builtin, arguments, pointee) {
            (Builtin::Bitcast, &[operand], _) => return self.bitcast(id, callee, operand, phase),
            (Builtin::BufferView, [_, _], Some((.., Kind::Buffer(size))))
            | (Builtin::BufferArrayView, [_, _, _], Some((.., Kind::Buffer(size)))) => {
                return self.buffer_view(callee, arguments, size);
            }
            (Builtin::ArrayLength, [_], Some((.., Kind::Array(_, Count::Runtime))))
            | (Builtin::BufferLength, [_], Some((.., Kind::Buffer(_)))) => Type::U32,
            (Builtin::WorkgroupUniformLoad, [_], Some((Space::Workgroup, _, Kind::Atomic(inner)))) => inner,
            (Builtin::WorkgroupUniformLoad, [_], Some((Space::Workgroup, to, _)))
                if self.types.is_constructible(to) =>
            {
                to
            }
            _ if Overload::at(builtin.overloads().start).is(Properties::MATRIX) => {
                return self.subgroup_matrix_call(id, callee, builtin, arguments).map(Info::runtime);
            }
            _ => return Err(self.no_overload(id, builtin, arguments)),
        };
        self.template(callee).map(|[]| Info::runtime(result))
    }

    fn bitcast(&mut self, id: ExprId, callee: ExprId, operand: ExprId, phase: Phase) -> Checked<Info> {
        let [to] = self.template(callee)?;
        let (to, from) = (self.type_specifier(to)?, self.ty(operand));
        let is_abstract = from.is_basic() && from.scalar() == Type::ABSTRACT_INT && from.with_scalar(Type::U32) == to;
        // Chrome takes a negative number as `i32`, where the specification has an error.
        if is_abstract && self.known_components(operand).iter().all(|&bits| bits as i64 >= 0) {
            self.convert(operand, to)?;
        }
        let from = self.concretize(operand)?;
        let is_numeric = |ty: Type| ty.is_scalar_or_vector() && ty.is_in(family::CONCRETE_NUMBER);
        let fits = is_numeric(from) && is_numeric(to) && self.types.facts(from).size == self.types.facts(to).size;
        require!(self, fits, errors::bad_bitcast(self.span(id), &self.show(from), &self.show(to)));
        let Some(value) = self.known(operand) else { return Ok(Info::new(to, phase, None)) };
        let value = Folder::default().apply(Op::Bitcast, to, &[value]);
        let is_finite = value.components().iter().all(|&bits| to.format().to_f64(bits).is_finite());
        require!(self, is_finite, errors::not_finite(self.span(id), &self.show(to)));
        Ok(Info::new(to, phase, Some(self.constants.add(value.components()))))
    }
}
