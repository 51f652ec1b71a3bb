//! Overload resolution (section 6.1.3).
//!
//! The overloads of a function differ in the shapes that they take, so at most one fits. Ranking then comes down to
//! choosing `T`: the most preferred scalar of the family that every argument converts to.

use shadewright_source::advice::NearMiss;
use shadewright_source::analysis::Signature;
use smallvec::SmallVec;

use super::{Element, Form, MOST_PARAMETERS, Overload, Pattern, Properties, Role};
use crate::syntax::Tree;
use crate::types::{Dimension, Kind, Origin, Texture, Type, Types, family};
use crate::words::Access;

/// An overload that fits: the type that each argument must be converted to, and the result.
pub(crate) struct Fit {
    pub parameters: SmallVec<[Type; MOST_PARAMETERS]>,
    pub result: Type,
}

#[derive(Clone, Copy)]
struct Bindings {
    /// The scalars that `T` can still be.
    family: u8,
    /// The shape that `N`, `C` and `R` come from.
    shape: Option<Type>,
    texture: Option<Texture>,
}

impl Overload {
    /// The parameters that exist for a texture, the optional `offset` included.
    pub fn parameters(&self, texture: Option<Texture>) -> impl Iterator<Item = (Role, Pattern)> {
        self.parameters[..self.arity.into()].iter().copied().filter(move |&(role, _)| match (role, texture) {
            (Role::ArrayIndex, Some(texture)) => texture.kind.is_arrayed(),
            (Role::Offset, Some(texture)) => texture.kind.dimension() != Dimension::Cube,
            _ => true,
        })
    }

    /// `all_const` says whether every argument is a const-expression, without which nothing stays abstract.
    pub fn fit(&self, arguments: &[Type], all_const: bool, types: &mut Types) -> Option<Fit> {
        let texture = arguments.iter().take(2).find_map(|&ty| match types.kind(ty) {
            Kind::Texture(texture) => Some(texture),
            _ => None,
        });
        let stays_abstract = all_const && self.is(Properties::CONST);
        let family = if stays_abstract { self.family } else { self.family & !family::ABSTRACT };
        let mut bindings = Bindings { family, shape: None, texture };
        let mut parameters = self.parameters(texture);
        for &argument in arguments {
            bindings.bind(parameters.next()?.1, argument, types).then_some(())?;
        }
        let denied = texture.is_some_and(|texture| match texture.access {
            Access::Read => self.is(Properties::WRITES),
            Access::Write => self.is(Properties::READS),
            Access::ReadWrite => false,
        });
        if denied || parameters.any(|(role, _)| role != Role::Offset) {
            return None;
        }
        let t = Type::first_of(bindings.family)?;
        let wanted = self.parameters(texture).zip(arguments).map(|((_, pattern), &argument)| match pattern {
            Pattern::Basic(_, element) => argument.with_scalar(scalar(element, t, argument)),
            _ => argument,
        });
        Some(Fit { parameters: wanted.collect(), result: bindings.result(self.result, t, types) })
    }
}

impl Overload {
    /// How a call differs from this overload, whose row of the table is `written`. What the arguments settle is spelt out.
    #[cold]
    pub fn near_miss(&self, written: &Signature, arguments: &[Type], types: &mut Types, tree: &Tree) -> NearMiss {
        let given = arguments
            .iter()
            .take(2)
            .find_map(|&ty| if let Kind::Texture(it) = types.kind(ty) { Some(it) } else { None });
        let mut bindings = Bindings { family: self.family & !family::ABSTRACT, shape: None, texture: given };
        let rows = self.parameters.iter().zip(0..written.parameters.len());
        let parameters: Vec<_> =
            rows.filter(|&(&(role, _), _)| self.parameters(given).any(|it| it.0 == role)).collect();
        let mut misfits = Vec::new();
        for (index, (&(&(_, pattern), _), &argument)) in parameters.iter().zip(arguments).enumerate() {
            let mut tried = bindings;
            match tried.bind(pattern, argument, types) && tried.family != 0 {
                true => bindings = tried,
                false => misfits.push(index),
            }
        }
        let t = Type::first_of(bindings.family);
        let mut spell = |pattern: Pattern| match pattern {
            Pattern::Basic(Form::Coords | Form::Size, _) if given.is_none() => None,
            Pattern::Basic(Form::Any | Form::VecN | Form::MatNxN | Form::MatCxR | Form::MatRxC, _)
                if bindings.shape.is_none() =>
            {
                None
            }
            Pattern::Basic(form, element) => {
                let element = if element == Element::Int { Element::Is(Type::I32) } else { element };
                let ty = bindings.result(Pattern::Basic(form, element), t?, types);
                Some(types.show(ty, tree))
            }
            _ => None,
        };
        let (head, result) = (written.text.split('(').next().unwrap_or_default(), spell(self.result));
        let mut texts: Vec<_> = parameters.iter().map(|&(&(_, pattern), at)| (spell(pattern), pattern, at)).collect();
        for (index, (text, pattern, _)) in texts.iter_mut().enumerate().take(arguments.len()) {
            if matches!(pattern, Pattern::Texture(..)) && !misfits.contains(&index) {
                *text = Some(types.show(arguments[index], tree));
            }
        }
        let texts = texts.into_iter().filter_map(|(ty, _, at)| {
            let (name, general) = written.parameter(at)?.split_once(": ")?;
            Some(format!("{name}: {}", ty.as_deref().unwrap_or(general)))
        });
        let tail = result.map_or(String::new(), |ty| format!(" -> {ty}"));
        let required = parameters.iter().filter(|&&(&(role, _), _)| role != Role::Offset).count();
        NearMiss { signature: Signature::function(head, texts, &tail), misfits, required }
    }
}

fn scalar(element: Element, t: Type, argument: Type) -> Type {
    match element {
        Element::T => t,
        Element::Is(scalar) => scalar,
        Element::Int if argument.scalar() == Type::U32 => Type::U32,
        Element::Exponent if t == Type::ABSTRACT_FLOAT => Type::ABSTRACT_INT,
        Element::Int | Element::Exponent => Type::I32,
    }
}

impl Bindings {
    fn bind(&mut self, pattern: Pattern, argument: Type, types: &Types) -> bool {
        match (pattern, types.kind(argument)) {
            (Pattern::Basic(form, element), Kind::Basic) => {
                self.form(form, argument) && self.element(element, argument)
            }
            (Pattern::Atomic(form, element), Kind::Pointer(_, to, _)) => {
                matches!(types.kind(to), Kind::Atomic(inner) if self.form(form, inner) && self.element(element, inner))
            }
            (Pattern::Texture(kinds, texel), Kind::Texture(texture)) => {
                kinds >> texture.kind as u32 & 1 != 0 && texel.is_none_or(|texel| self.element(texel, texture.texel))
            }
            (Pattern::Sampler { comparison: wanted }, Kind::Sampler { comparison }) => comparison == wanted,
            _ => false,
        }
    }

    fn form(&mut self, form: Form, argument: Type) -> bool {
        let shape = argument.with_scalar(Type::BOOL);
        let allowed = match form {
            Form::Components(rows) => return shape == Type::BOOL.vector(rows.into()),
            Form::Coords => return self.dimension().is_some_and(|it| shape == Type::BOOL.vector(it.coordinates())),
            Form::Any => shape.is_scalar_or_vector(),
            Form::VecN => shape.is_vector(),
            Form::MatNxN => shape.is_matrix() && shape.rows() == shape.columns(),
            Form::MatCxR | Form::MatRxC | Form::Size => shape.is_matrix(),
        };
        allowed && *self.shape.get_or_insert(shape) == shape
    }

    fn element(&mut self, element: Element, argument: Type) -> bool {
        match element {
            Element::T => self.family &= argument.conversions(),
            Element::Is(scalar) => return scalar.is_in(argument.conversions()),
            Element::Int => return argument.is_in(family::INTEGER),
            Element::Exponent if argument.scalar() == Type::I32 => self.family &= !family::ABSTRACT,
            Element::Exponent => return argument.scalar() == Type::ABSTRACT_INT,
        }
        true
    }

    fn dimension(&self) -> Option<Dimension> {
        self.texture.map(|texture| texture.kind.dimension())
    }

    fn result(&self, pattern: Pattern, t: Type, types: &mut Types) -> Type {
        let shape = self.shape.unwrap_or(Type::BOOL);
        match pattern {
            Pattern::Basic(form, element) => {
                let scalar = scalar(element, t, t);
                match form {
                    Form::Components(rows) => scalar.vector(rows.into()),
                    Form::Size => scalar.vector(self.dimension().map_or(1, Dimension::extents)),
                    Form::Coords => scalar.vector(self.dimension().map_or(1, Dimension::coordinates)),
                    Form::MatRxC => scalar.matrix(shape.rows(), shape.columns()),
                    _ => shape.with_scalar(scalar),
                }
            }
            Pattern::FrexpResult => types.result_struct(Origin::Frexp(shape.with_scalar(t))),
            Pattern::ModfResult => types.result_struct(Origin::Modf(shape.with_scalar(t))),
            Pattern::AtomicCompareExchangeResult => types.result_struct(Origin::CompareExchange(t)),
            _ => Type::VOID,
        }
    }
}
