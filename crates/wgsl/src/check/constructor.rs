//! Value constructors and zero values (section 17.1).

use super::*;
use crate::resolve::Generator;

impl Checker<'_> {
    /// The arguments have been checked; `phase` is the latest of theirs.
    pub(super) fn constructor(
        &mut self,
        id: ExprId,
        callee: ExprId,
        arguments: &[ExprId],
        phase: Phase,
    ) -> Checked<Info> {
        let is_bare = self.tree.template_list(callee).is_empty();
        let ty = match self.symbol(callee) {
            Symbol::Shape(shape) if is_bare => self.infer_basic(id, callee, shape, arguments)?,
            Symbol::Generator(Generator::Array) if is_bare => self.infer_array(id, arguments)?,
            _ => self.type_specifier(callee)?,
        };
        let span = self.span(id);
        self.expect_constructible(span, "the type of a constructor", ty)?;
        let phase =
            if !ty.is_basic() && self.types.holds(ty, Contents::SUBGROUP_MATRIX) { Phase::Runtime } else { phase };
        match self.types.kind(ty) {
            Kind::SubgroupMatrix(matrix) => self.fill_subgroup_matrix(id, callee, matrix, arguments)?,
            _ if arguments.is_empty() => {
                return Ok(Info::new(ty, phase, (phase == Phase::Const).then_some(Constant::ZERO)));
            }
            Kind::Basic => return self.basic_constructor(id, callee, ty, arguments, phase),
            Kind::Array(element, Count::Fixed(length)) => {
                self.within(limits::CONSTRUCTOR_ELEMENTS, arguments.len(), span)?;
                self.argument_count(id, callee, length as usize, arguments.len())?;
                arguments.iter().try_for_each(|&argument| self.coerce(argument, element, "an element"))?;
            }
            _ => {
                self.argument_count(id, callee, self.types.members(ty).len(), arguments.len())?;
                for (at, &argument) in arguments.iter().enumerate() {
                    self.coerce(argument, self.types.members(ty)[at].ty, "this member")?;
                }
            }
        }
        if phase == Phase::Runtime || !self.are_known(arguments) {
            return Ok(Info::new(ty, phase, None));
        }
        self.reserve_scalars(ty, span)?;
        Ok(Info::new(ty, phase, Some(self.concatenate(arguments, 1))))
    }

    pub(super) fn argument_count(&mut self, call: ExprId, callee: ExprId, wanted: usize, given: usize) -> Checked<()> {
        require!(
            self,
            wanted == given,
            errors::argument_count(self.span(call), self.tree.spelling(callee), wanted, given)
        );
        Ok(())
    }

    fn are_known(&self, arguments: &[ExprId]) -> bool {
        !self.unevaluated && arguments.iter().all(|&argument| self.info(argument).constant.is_some())
    }

    fn concatenate(&mut self, arguments: &[ExprId], copies: u32) -> Constant {
        let whole = self.constants.next();
        for &argument in (0..copies).flat_map(|_| arguments) {
            let Info { ty, constant, .. } = *self.info(argument);
            let scalars = self.types.facts(ty).scalars;
            self.constants.push_copy(constant.expect("the caller saw a value"), scalars);
        }
        whole
    }

    #[cold]
    pub(super) fn no_constructor(
        &mut self,
        id: ExprId,
        callee: ExprId,
        ty: Option<Type>,
        arguments: &[ExprId],
    ) -> Reported {
        let name = ty.map_or_else(|| self.tree.spelling(callee).to_owned(), |ty| self.show(ty));
        self.report(errors::no_constructor(self.span(id), &name, &self.show_all(arguments)))
    }

    fn infer_basic(&mut self, id: ExprId, callee: ExprId, shape: Type, arguments: &[ExprId]) -> Checked<Type> {
        let allowed = match (shape.is_matrix(), arguments.is_empty()) {
            (true, true) => 0,
            (true, false) => family::FLOAT,
            (false, true) => Type::ABSTRACT_INT.family_bit(),
            (false, false) => family::ANY,
        };
        let common = arguments.iter().fold(allowed, |common, &argument| common & self.ty(argument).conversions());
        let scalar = Type::first_of(common).ok_or_else(|| self.no_constructor(id, callee, None, arguments))?;
        Ok(shape.with_scalar(scalar))
    }

    fn infer_array(&mut self, id: ExprId, arguments: &[ExprId]) -> Checked<Type> {
        let span = self.span(id);
        let Some((&first, rest)) = arguments.split_first() else {
            return Err(self.report(errors::no_constructor(span, "array", "")));
        };
        let mut element = self.ty(first);
        for &argument in rest {
            let ty = self.ty(argument);
            element = self
                .types
                .common(element, ty)
                .ok_or_else(|| self.report(self.mismatch(argument, element, "an element")))?;
        }
        self.array_type(element, Count::Fixed(arguments.len() as u32), span)
    }

    fn basic_constructor(
        &mut self,
        id: ExprId,
        callee: ExprId,
        ty: Type,
        arguments: &[ExprId],
        phase: Phase,
    ) -> Checked<Info> {
        let first = self.ty(arguments[0]);
        if arguments.len() == 1 && first.is_basic() && first.with_scalar(ty) == ty {
            let constant = self.info(arguments[0]).constant.filter(|_| !self.unevaluated);
            let converted =
                constant.map(|constant| self.convert_constant(constant, first, ty, self.span(arguments[0])));
            return Ok(Info::new(ty, phase, converted.transpose()?));
        }
        let is_splat = arguments.len() == 1 && first.is_scalar() && ty.is_vector();
        let mut scalars = 0;
        let parts_fit = arguments.iter().all(|&argument| {
            let part = self.ty(argument);
            scalars += part.rows();
            let is_column_like = part.rows() == first.rows() && (part.is_scalar() || part.rows() == ty.rows());
            part.is_scalar_or_vector() && ty.is_in(part.conversions()) && (is_column_like || !ty.is_matrix())
        });
        if !parts_fit || !(is_splat || scalars == ty.rows() * ty.columns()) {
            return Err(self.no_constructor(id, callee, Some(ty), arguments));
        }
        arguments.iter().try_for_each(|&argument| self.convert(argument, self.ty(argument).with_scalar(ty)))?;
        let copies = if is_splat { ty.rows() } else { 1 };
        Ok(Info::new(ty, phase, self.are_known(arguments).then(|| self.concatenate(arguments, copies))))
    }
}
