//! Copies `ir`'s account of a module's interface into plain data. The module need not be valid.

use shadewright_eval::Scalar;
use shadewright_ir::{self as ir, Dimension, GlobalVariable, Id, Module, Qualifiers, TypeId};
use shadewright_source::limits::Limit;
use shadewright_source::limits::spirv::TYPE_NESTING;
use shadewright_spirv::{Op, ReadError, StorageClass};

use crate::usage::Usage;
use crate::{Constant, EntryPoint, Image, Member, Reflection, Size, Struct, Type, Variable};

/// Why a module could not be reflected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The words are not SPIR-V.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The module is too broken to be taken apart.
    #[error(transparent)]
    Invalid(ir::Error),
    /// Its types nest too deeply, or a report would be too long.
    #[error("the limit of {} {} is exceeded", .0.most, .0.what)]
    Limit(Limit),
}

pub(crate) fn read(words: &[u32]) -> Result<Module, Error> {
    Module::read(words).map_err(|error| match error {
        ir::Error::Read(error) => Error::Read(error),
        other => Error::Invalid(other),
    })
}

/// What a host sees of the module in `words`.
pub fn reflect(words: &[u32]) -> Result<Reflection, Error> {
    let mut module = read(words)?;
    let mut variables = module.global_variables();
    variables.retain(|variable| variable.class != StorageClass::Private);
    // An index that specialization can change is not a constant, but a length is given as it is by default.
    let usage = Usage::new(&module, variables.iter().map(|variable| variable.id));
    let declared = module.globals.clone();
    module.fix_specialization(|_, _| true);

    let mut reader = Reader { module: &module, result: Reflection::default(), depths: vec![0; module.bound()] };
    for id in declared {
        if module[id].op.is_type() {
            reader.declare_type(id.as_type())?;
        }
        reader.result.constants.extend(reader.constant(id));
    }
    let entry_point = |(it, size): (&ir::EntryPoint, Option<[Dimension; 3]>)| EntryPoint {
        name: it.name().into(),
        stage: it.model,
        workgroup_size: size.map(|size| size.map(|axis| reader.size(axis))),
        accesses: usage.reached_from(it.function),
    };
    let entry_points = module.entry_points.iter().zip(module.workgroup_sizes()).map(entry_point).collect();
    let variables = variables.iter().map(|variable| reader.variable(variable)).collect();
    Ok(Reflection { entry_points, variables, ..reader.result })
}

struct Reader<'a> {
    module: &'a Module,
    result: Reflection,
    /// How deeply each type nests.
    depths: Vec<usize>,
}

impl Reader<'_> {
    fn name(&self, id: impl Into<Id>) -> String {
        self.module.name(id).unwrap_or_default().into()
    }

    fn declare_type(&mut self, ty: TypeId) -> Result<(), Error> {
        if matches!(self.module[ty].op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray) {
            self.depths[ty] = self.module.uses(ty.into()).map(|part| self.depths[part] + 1).max().unwrap_or(0);
        }
        if self.depths[ty] > TYPE_NESTING.most {
            return Err(Error::Limit(TYPE_NESTING));
        }
        let described = self.describe(ty).unwrap_or(Type::Other(self.module[ty].op));
        self.result.types.insert(self.module.number_as_read(ty), described);
        Ok(())
    }

    fn describe(&self, ty: TypeId) -> Option<Type> {
        let (module, numeric) = (self.module, |scalar, rows, columns| Type::Numeric { scalar, rows, columns });
        let array = |element, length| Type::Array {
            element: module.number_as_read(element),
            length,
            stride: module.array_stride(ty),
        };
        Some(match module.ty(ty) {
            ir::Type::Scalar(scalar) => numeric(scalar, 1, 1),
            ir::Type::Vector { component, count } => numeric(module.scalar(component)?, count, 1),
            ir::Type::Matrix { column, count } => {
                numeric(module.scalar(module.member_type(column, 0))?, module.vector_size(column)?, count)
            }
            ir::Type::Other(Op::TypeVectorIdEXT) => {
                numeric(module.scalar(module.member_type(ty, 0))?, module.index(module.argument(ty, 1))?, 1)
            }
            ir::Type::Array { element, length } => array(element, self.size(Dimension::Constant(length))),
            ir::Type::RuntimeArray { element } => array(element, Size::default()),
            ir::Type::Struct { .. } => Type::Struct(self.structure(ty)),
            ir::Type::Pointer { pointee, .. } => Type::Pointer { pointee: module.number_as_read(pointee) },
            ir::Type::Sampler => Type::Sampler,
            declared => module.image_type(ty).map(|image| {
                Type::Image(Image {
                    texel: module.scalar(image.texel).unwrap_or(Scalar::F32),
                    dim: image.dim,
                    is_depth: image.is_depth,
                    is_arrayed: image.is_arrayed,
                    is_multisampled: image.is_multisampled,
                    is_storage: image.is_storage,
                    has_sampler: matches!(declared, ir::Type::SampledImage { .. }),
                    format: image.format,
                })
            })?,
        })
    }

    fn structure(&self, ty: TypeId) -> Struct {
        let member = |declared: ir::Member| {
            let ir::Decorations { offset, matrix_stride, location, built_in, .. } = declared.decorations;
            let (ty, is_row_major) =
                (self.module.number_as_read(declared.ty), declared.decorations.has(Qualifiers::ROW_MAJOR));
            // A pointer may be declared after the structure that holds it.
            let size = match self.module.ty(declared.ty) {
                ir::Type::Pointer { .. } => Some(size_of::<u64>() as u64),
                _ => self.result.size(ty, matrix_stride, is_row_major),
            };
            let (name, size) = (declared.name.into(), offset.and(size));
            Member { name, ty, offset, size, matrix_stride, is_row_major, location, built_in }
        };
        let members: Vec<_> = self.module.members(ty).into_iter().map(member).collect();
        let size =
            members.iter().try_fold(0, |size: u64, it| Some(size.max(it.size?.saturating_add(it.offset?.into()))));
        Struct { name: self.name(ty), members, size }
    }

    fn size(&self, dimension: Dimension) -> Size {
        let spec_id = if let Dimension::Constant(id) = dimension { self.module.spec_id(id) } else { None };
        Size { value: self.module.dimension_value(dimension), spec_id }
    }

    fn constant(&self, id: Id) -> Option<Constant> {
        let (spec_id, scalar) = (self.module.spec_id(id)?, self.module.scalar(self.module[id].ty)?);
        Some(Constant { spec_id, name: self.name(id), scalar, default: self.module.bits(id)? })
    }

    fn variable(&self, variable: &GlobalVariable) -> Variable {
        let decorations = variable.decorations;
        Variable {
            id: self.module.number_as_read(variable.id),
            name: self.name(variable.id),
            kind: variable.kind,
            ty: self.module.number_as_read(variable.ty),
            set: decorations.set,
            binding: decorations.binding,
            location: decorations.location,
            component: decorations.component,
            index: decorations.index.or(decorations.input_attachment),
            built_in: decorations.built_in,
            is_read_only: decorations.has(Qualifiers::NON_WRITABLE),
            is_write_only: decorations.has(Qualifiers::NON_READABLE),
        }
    }
}
