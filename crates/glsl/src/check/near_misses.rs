//! The overloads that a failed call comes nearest to, spelt with the types that they would have in it.

use shadewright_eval::Scalar;
use shadewright_source::Diagnostic;
use shadewright_source::advice::{NearMiss, add_nearest_overloads};
use shadewright_source::analysis::Signature;

use super::Checker;
use super::overloads::Binding;
use crate::analysis::{function_signature, parameter_text};
use crate::program::{FunctionId, NodeId};
use crate::syntax::Identifier;
use crate::tables::{Form, Overload, Pattern};
use crate::types::{Image, ImageClass, ImageShape, Type};

/// Comparing a call with every overload is slow, so only the first few errors and overloads get it.
const MOST_COMPARED: usize = 64;

impl Checker<'_, '_> {
    #[cold]
    pub(super) fn add_near_misses(&mut self, error: &mut Diagnostic, name: Identifier, arguments: &[NodeId]) {
        if self.session.errors > MOST_COMPARED || arguments.len() > MOST_COMPARED {
            return;
        }
        let declared: Vec<_> = self.overloads(name).take(MOST_COMPARED).collect();
        let mut misses: Vec<_> = declared.into_iter().rev().map(|id| self.compare_function(id, arguments)).collect();
        for overload in self.session.word(name.name).into_iter().flat_map(|word| word.overloads()) {
            if self.dialect.status(overload.row().gate).is_open() {
                misses.extend(self.compare_built_in(name, overload.row(), arguments));
            }
        }
        let typed = |&node: &NodeId| (self.program.nodes[node].span, self.type_name(self.ty(node)));
        add_nearest_overloads(error, &arguments.iter().map(typed).collect::<Vec<_>>(), misses);
    }

    fn misfits(&mut self, parameters: &[Type], arguments: &[NodeId]) -> Vec<usize> {
        let pairs = parameters.iter().zip(arguments).enumerate();
        pairs
            .filter(|&(_, (&wanted, &given))| self.conversion_cost(self.ty(given), wanted).is_none())
            .map(|it| it.0)
            .collect()
    }

    fn compare_function(&mut self, id: FunctionId, arguments: &[NodeId]) -> NearMiss {
        let function = &self.program.functions[id];
        let signature = function_signature(self.program, &self.session.names, id, &mut |ty| self.type_name(ty));
        let types: Vec<_> = function.parameters.iter().map(|&it| self.program.variables[it].ty).collect();
        let required = types.len().saturating_sub(function.defaults.len());
        NearMiss { signature, misfits: self.misfits(&types, arguments), required }
    }

    /// The nearest form of one row. Its size may come from any argument, and `T` may be anything that the row allows.
    fn compare_built_in(&mut self, name: Identifier, row: &Overload, arguments: &[NodeId]) -> Option<NearMiss> {
        let image = nearest_image(row, arguments.first().map(|&first| self.ty(first)));
        let mut forms: Vec<_> = arguments.iter().map(|&it| self.ty(it)).filter(|&ty| suits(row, ty)).collect();
        forms.extend([Type::FLOAT, Type::vector(Scalar::F32, 3), MAT3].into_iter().find(|&ty| suits(row, ty)));
        let mut options = Vec::new();
        for form in forms {
            let own = self.types().scalar_of(form);
            for binding in Self::choices(row, Binding { scalar: Scalar::F32, form, columns: 3, image }, false) {
                let Some(types) = self.spelt_out(row, binding, arguments) else { continue };
                let misfits = self.misfits(&types[1..], arguments);
                options.push(((misfits.len(), Some(binding.scalar) != own), misfits, types));
            }
        }
        let (_, misfits, types) = options.into_iter().min_by_key(|&(rank, ..)| rank)?;
        let (head, name) = (format!("{} {}", self.type_name(types[0]), self.text(name.name)), self.text(name.name));
        let parameter = |(index, &ty)| parameter_text(name, row, index, &self.type_name(ty));
        let signature = Signature::function(&head, types[1..].iter().enumerate().map(parameter), "");
        Some(NearMiss { signature, misfits, required: row.required.into() })
    }

    /// The type of a row's result, then those of its parameters; `None` if they depend on what the call lacks.
    fn spelt_out(&mut self, row: &Overload, binding: Binding, arguments: &[NodeId]) -> Option<Vec<Type>> {
        let patterns = std::iter::once(row.result).chain(row.parameters().iter().map(|it| it.pattern));
        let spell = |(index, pattern): (usize, Pattern)| {
            let given = index.checked_sub(1).and_then(|at| arguments.get(at)).map(|&it| self.ty(it));
            match pattern {
                Pattern::Image(_) => binding.image.map(Type::Image),
                Pattern::Same(other) => arguments.get(usize::from(other)).map(|&it| self.ty(it)),
                Pattern::Generic(_) | Pattern::AnyArray | Pattern::Any => {
                    self.resolve(pattern, binding, given?, arguments)
                }
                _ if arguments.is_empty() && matches!(pattern, Pattern::Role(_)) => None,
                _ => self.resolve(pattern, binding, Type::Void, arguments),
            }
        };
        patterns.enumerate().map(spell).collect()
    }
}

const MAT3: Type = Type::Numeric(shadewright_eval::Shape::matrix(Scalar::F32, 3, 3));

/// Whether a type can give a row its size.
fn suits(row: &Overload, ty: Type) -> bool {
    let Type::Numeric(shape) = ty else { return false };
    row.parameters().iter().all(|parameter| match parameter.pattern {
        Pattern::Numeric(_, Form::Gen) => shape.columns == 1,
        Pattern::Numeric(_, Form::Vec) => shape.columns == 1 && shape.rows > 1,
        Pattern::Numeric(_, Form::Mat) => shape.columns > 1,
        Pattern::Numeric(_, Form::Square) => shape.columns > 1 && shape.columns == shape.rows,
        Pattern::Numeric(_, Form::Long) => false,
        _ => true,
    })
}

/// The image that a row takes, as like the first argument as it can be.
fn nearest_image(row: &Overload, first: Option<Type>) -> Option<Image> {
    let Pattern::Image(class) = row.parameters().first()?.pattern else { return None };
    let given = if let Some(Type::Image(image)) = first { Some(image) } else { None };
    let wanted = given.map(|it| it.shape).into_iter().chain([ImageShape::D2]);
    let shape = wanted.chain(row.image_shapes()).find(|&shape| row.image_shapes().any(|own| own == shape))?;
    let is_combined = given.is_some_and(|it| it.class == ImageClass::Sampler);
    let class = if is_combined && class == ImageClass::Texture { given?.class } else { class };
    Some(Image { class, shape, texel: given.map_or(Scalar::F32, |it| it.texel) })
}
