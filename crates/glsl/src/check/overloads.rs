//! Matching arguments to the patterns of a built-in function.

use shadewright_eval::{Scalar, Shape};
use smallvec::SmallVec;

use super::Checker;
use crate::program::NodeId;
use crate::tables::{Component, Form, Mode, Overload, Pattern, Role, SCALARS};
use crate::types::{Family, Generic, Image, ImageClass, ImageShape, Length, Type};

pub type TypeList = SmallVec<[Type; 8]>;

/// What a row's patterns stand for in one call.
#[derive(Clone, Copy)]
pub struct Binding {
    pub scalar: Scalar,
    /// The argument that gives the row its size.
    pub form: Type,
    /// The size of a `rowT` argument.
    pub columns: u8,
    pub image: Option<Image>,
}

fn takes_image(row: &Overload) -> bool {
    matches!(row.parameters().first(), Some(first) if matches!(first.pattern, Pattern::Image(_)))
}

impl Checker<'_, '_> {
    /// Binds a row to the arguments' shapes, with `T` as the arguments have it.
    #[inline]
    pub(super) fn bind(&self, row: &Overload, arguments: &[NodeId]) -> Option<Binding> {
        if arguments.len() < row.required.into() || arguments.len() > row.parameters().len() && !row.is_variadic {
            return None;
        }
        let (mut scalar, mut binding) =
            (None, Binding { scalar: Scalar::F32, form: Type::Error, columns: 0, image: None });
        for (parameter, &argument) in row.parameters().iter().zip(arguments) {
            let ty = self.ty(argument);
            match (parameter.pattern, ty) {
                (Pattern::Image(class), Type::Image(image)) => {
                    let fits =
                        image.class == class || (class, image.class) == (ImageClass::Texture, ImageClass::Sampler);
                    binding.image = Some(Some(image).filter(|_| fits && row.set & 1 << image.shape as u32 != 0)?);
                }
                (Pattern::Image(_), _) => return None,
                (Pattern::Numeric(component, form), _) => {
                    let is_vector = self.types().vector_length(ty).is_some();
                    match (form, ty) {
                        (Form::Size(_), _) => {}
                        (Form::Row, Type::Numeric(shape)) if is_vector => binding.columns = shape.rows,
                        _ if binding.form != Type::Error => {}
                        (Form::Gen, _) if is_vector || ty.as_scalar().is_some() => binding.form = ty,
                        (Form::Vec, _) if is_vector => binding.form = ty,
                        (Form::Long, Type::Generic(_)) if is_vector => binding.form = ty,
                        (Form::Mat, _) if ty.is_matrix() => binding.form = ty,
                        (Form::Square, Type::Numeric(shape)) if ty.is_matrix() && shape.rows == shape.columns => {
                            binding.form = ty
                        }
                        _ => return None,
                    }
                    scalar = scalar.or(self.types().scalar_of(ty).filter(|_| component == Component::Row));
                }
                _ => {}
            }
        }
        Some(Binding { scalar: scalar.unwrap_or(Scalar::F32), ..binding })
    }

    /// The choices of `T` for a row: only the arguments' own if `is_exact`.
    pub(super) fn choices(row: &Overload, binding: Binding, is_exact: bool) -> impl Iterator<Item = Binding> {
        let set = match row.set {
            _ if takes_image(row) => 1 << Scalar::F16 as u32,
            0 => 1 << Scalar::F32 as u32,
            set => set,
        };
        let is_free = row.parameters().iter().any(|it| matches!(it.pattern, Pattern::Numeric(Component::Row, _)));
        let own = (is_exact && is_free).then_some(binding.scalar);
        let all = SCALARS.into_iter().take(if own.is_some() { 0 } else { SCALARS.len() });
        own.into_iter()
            .chain(all)
            .filter(move |&scalar| set & 1 << scalar as u32 != 0)
            .map(move |scalar| Binding { scalar, ..binding })
    }

    /// The parameters' types and the cost of converting each argument, if all of them convert.
    #[inline]
    pub(super) fn instantiate(
        &mut self,
        row: &Overload,
        binding: Binding,
        arguments: &[NodeId],
        types: &mut TypeList,
        costs: &mut SmallVec<[u8; 8]>,
    ) -> Option<()> {
        types.clear();
        costs.clear();
        for (index, &argument) in arguments.iter().enumerate() {
            let (parameter, given) = (row.parameter(index), self.ty(argument));
            let wanted = self.resolve(parameter.pattern, binding, given, arguments)?;
            costs.push(match parameter.mode {
                Mode::In | Mode::Const => self.conversion_cost(given, wanted)?,
                Mode::Out => self.conversion_cost(wanted, given)?,
                Mode::InOut | Mode::Ref => (given == wanted).then_some(0)?,
            });
            types.push(wanted);
        }
        Some(())
    }

    /// The type that a pattern stands for. `given` is the argument's, for the patterns that take any of a kind.
    #[inline]
    pub(super) fn resolve(
        &mut self,
        pattern: Pattern,
        binding: Binding,
        given: Type,
        arguments: &[NodeId],
    ) -> Option<Type> {
        Some(match pattern {
            Pattern::Exact(ty) => ty,
            Pattern::Numeric(component, form) => {
                let scalar = component.scalar(binding.scalar);
                match (form, binding.form) {
                    (Form::Size(size @ ..=4), _) => Type::vector(scalar, size),
                    (Form::Size(size), _) => self.program.types.generic(Generic {
                        family: Family::Vector,
                        scalar,
                        parameters: [Length::Known(size.into())][..].into(),
                    }),
                    (Form::Row, _) => Type::vector(scalar, binding.columns),
                    (Form::Mat, Type::Numeric(Shape { rows, columns: 1, .. })) => {
                        Type::Numeric(Shape::matrix(scalar, binding.columns, rows))
                    }
                    (Form::Mat, Type::Generic(_)) => return None,
                    (Form::Transposed, Type::Numeric(Shape { rows, columns, .. })) => {
                        Type::Numeric(Shape::matrix(scalar, rows, columns))
                    }
                    (_, form) => self.program.types.with_scalar(form, scalar),
                }
            }
            Pattern::Role(role) => self.role_type(role, binding.image?, arguments)?,
            Pattern::Array(element, length) => self.program.types.array(element, Length::Known(length.into())),
            Pattern::Same(index) => self.ty(arguments[usize::from(index)]),
            Pattern::Generic(family) if given == Type::Void => self.created_type(family, arguments),
            Pattern::Generic(family) => (self.types().family(given) == Some(family)).then_some(given)?,
            Pattern::AnyArray => given.is_array().then_some(given)?,
            Pattern::Image(_) | Pattern::Any => Some(given).filter(|&ty| ty != Type::Void)?,
        })
    }

    fn role_type(&mut self, role: Role, image: Image, arguments: &[NodeId]) -> Option<Type> {
        match role {
            Role::Offsets => Some(self.program.types.array(Type::vector(Scalar::I32, 2), Length::Known(4))),
            Role::Footprint => {
                let name =
                    if image.shape == ImageShape::D3 { "gl_TextureFootprint3DNV" } else { "gl_TextureFootprint2DNV" };
                Some(self.built_in_type(name, self.program.nodes[arguments[0]].span))
            }
            _ => role.numeric_type(image),
        }
    }
}
