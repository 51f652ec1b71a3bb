//! Gathers the facts in one pass over a module's declarations. The module need not be valid.

use rustc_hash::FxHashMap;
use shadewright_eval::{Scalar, Value, evaluate};
use shadewright_source::limits::Limit;
use shadewright_source::limits::spirv::TYPE_NESTING;
use shadewright_spirv::{
    BuiltIn, Decoration as D, Dim, ExecutionMode, ExecutionModel, FPEncoding, Id, ImageFormat, Instruction, Module, Op,
    ReadError, StorageClass, unpack_string,
};
use smallvec::SmallVec;

use crate::usage::Usage;
use crate::{Constant, EntryPoint, Image, Kind, Member, Reflection, Size, Struct, Type, Variable};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("the limit of {} {} is exceeded", .0.most, .0.what)]
    Limit(Limit),
}

/// An id, or one of its members.
type Target = (Id, Option<u32>);

#[derive(Default)]
struct Reader<'a> {
    result: Reflection,
    /// The words of each name.
    names: FxHashMap<Target, &'a [u32]>,
    decorations: FxHashMap<Target, SmallVec<[(D, u32); 3]>>,
    /// How deeply each type nests.
    depths: FxHashMap<Id, usize>,
    /// The default of each scalar constant, and the parts of each composite one.
    values: FxHashMap<Id, (Scalar, u64)>,
    composites: FxHashMap<Id, &'a [Id]>,
    /// The scalar constants that no specialization can change.
    fixed: FxHashMap<Id, u32>,
    entry_points: Vec<Instruction<'a>>,
    local_sizes: FxHashMap<Id, Instruction<'a>>,
    workgroup_size: Option<Id>,
}

pub fn reflect(words: &[u32]) -> Result<Reflection, Error> {
    let (module, mut reader) = (Module::new(words)?, Reader::default());
    for it in module.instructions().take_while(|it| it.op() != Op::Function) {
        reader.declaration(it)?;
    }
    let usage = Usage::new(&module, &reader.result.variables, |id| reader.fixed.get(&id).copied())?;
    let entry_point = |it: &Instruction| EntryPoint {
        name: it.string(3).into(),
        stage: ExecutionModel(it.word(1)),
        workgroup_size: reader.workgroup_size(it.word(2), ExecutionModel(it.word(1))),
        accesses: usage.reached_from(it.word(2)),
    };
    let entry_points = reader.entry_points.iter().map(entry_point).collect();
    Ok(Reflection { entry_points, ..reader.result })
}

impl<'a> Reader<'a> {
    fn get(&self, target: Target, decoration: D) -> Option<u32> {
        self.decorations.get(&target)?.iter().find(|it| it.0 == decoration).map(|it| it.1)
    }

    fn name(&self, target: Target) -> String {
        self.names.get(&target).map(|words| unpack_string(words).into()).unwrap_or_default()
    }

    fn decorate(&mut self, target: Target, decoration: D, value: u32) {
        // Keeping only the first of each bounds the list, whatever groups do.
        if decoration.row().is_some() && self.get(target, decoration).is_none() {
            self.decorations.entry(target).or_default().push((decoration, value));
        }
        if decoration == D::BuiltIn && BuiltIn(value) == BuiltIn::WorkgroupSize {
            self.workgroup_size = Some(target.0);
        }
    }

    fn declaration(&mut self, it: Instruction<'a>) -> Result<(), Error> {
        let id = it.word(1);
        match it.op() {
            Op::EntryPoint => self.entry_points.push(it),
            Op::ExecutionMode | Op::ExecutionModeId
                if matches!(ExecutionMode(it.word(2)), ExecutionMode::LocalSize | ExecutionMode::LocalSizeId) =>
            {
                self.local_sizes.insert(id, it);
            }
            Op::Name => _ = self.names.insert((id, None), it.words_from(2)),
            Op::MemberName => _ = self.names.insert((id, Some(it.word(2))), it.words_from(3)),
            Op::Decorate => self.decorate((id, None), D(it.word(2)), it.word(3)),
            Op::MemberDecorate => self.decorate((id, Some(it.word(2))), D(it.word(3)), it.word(4)),
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                let group = self.decorations.get(&(id, None)).cloned().unwrap_or_default();
                for target in it.words_from(2).chunks(if it.op() == Op::GroupDecorate { 1 } else { 2 }) {
                    group.iter().for_each(|&(decoration, value)| {
                        self.decorate((target[0], target.get(1).copied()), decoration, value)
                    });
                }
            }
            Op::Variable | Op::UntypedVariableKHR if StorageClass(it.word(3)) != StorageClass::Private => {
                self.variable(it)
            }
            Op::TypePointer => _ = self.result.types.insert(id, Type::Pointer { pointee: it.word(3) }),
            op if op.is_type() && !self.result.types.contains_key(&id) => self.declare_type(it)?,
            op if op.is_constant() => self.constant(it),
            _ => {}
        }
        Ok(())
    }

    fn declare_type(&mut self, it: Instruction) -> Result<(), Error> {
        let (id, is_array) = (it.word(1), matches!(it.op(), Op::TypeArray | Op::TypeRuntimeArray));
        let parts = it.words_from(2).iter().take(if it.op() == Op::TypeStruct { usize::MAX } else { is_array.into() });
        let mut depth = 0;
        for &part in parts {
            depth = depth.max(self.depths.get(&part).map_or(1, |depth| depth + 1));
            // What is used before its declaration can only be a pointer. Saying so keeps types from containing themselves.
            self.result.types.entry(part).or_insert(Type::Pointer { pointee: 0 });
        }
        if depth > TYPE_NESTING.most {
            return Err(Error::Limit(TYPE_NESTING));
        }
        self.depths.insert(id, depth);
        let ty = self.describe(it).unwrap_or(Type::Other(it.op()));
        self.result.types.entry(id).or_insert(ty);
        Ok(())
    }

    fn describe(&self, it: Instruction) -> Option<Type> {
        let numeric = |scalar, rows, columns| Type::Numeric { scalar, rows, columns };
        let stride = self.get((it.word(1), None), D::ArrayStride);
        Some(match (it.op(), self.result.ty(it.word(2))) {
            (Op::TypeBool, _) => numeric(Scalar::Bool, 1, 1),
            (Op::TypeInt, _) => numeric(Scalar::integer(it.word(2), it.word(3) != 0)?, 1, 1),
            (Op::TypeFloat, _) => numeric(Scalar::float(it.word(2), it.get(3).map(FPEncoding))?, 1, 1),
            (Op::TypeVector, &Type::Numeric { scalar, .. }) => numeric(scalar, it.word(3), 1),
            (Op::TypeVectorIdEXT, &Type::Numeric { scalar, .. }) => numeric(scalar, self.size(it.word(3)).value?, 1),
            (Op::TypeMatrix, &Type::Numeric { scalar, rows, .. }) => numeric(scalar, rows, it.word(3)),
            (Op::TypeArray | Op::TypeRuntimeArray, _) => {
                Type::Array { element: it.get(2)?, length: self.size(it.word(3)), stride }
            }
            (Op::TypeStruct, _) => Type::Struct(self.structure(it)),
            (Op::TypeUntypedPointerKHR, _) => Type::Pointer { pointee: 0 },
            (Op::TypeSampler, _) => Type::Sampler,
            (Op::TypeSampledImage, &Type::Image(image)) => Type::Image(Image { has_sampler: true, ..image }),
            (Op::TypeImage, texel) => Type::Image(Image {
                texel: if let &Type::Numeric { scalar, .. } = texel { scalar } else { Scalar::F32 },
                dim: Dim(it.word(3)),
                is_depth: it.word(4) == 1,
                is_arrayed: it.word(5) == 1,
                is_multisampled: it.word(6) == 1,
                is_storage: it.word(7) == 2,
                has_sampler: false,
                format: ImageFormat(it.word(8)),
            }),
            _ => return None,
        })
    }

    fn structure(&self, it: Instruction) -> Struct {
        let member = |(index, &ty)| {
            let get = |decoration| self.get((it.word(1), Some(index)), decoration);
            let (offset, matrix_stride, is_row_major) =
                (get(D::Offset), get(D::MatrixStride), get(D::RowMajor).is_some());
            let size = offset.and(self.result.size(ty, matrix_stride, is_row_major));
            let (name, location, built_in) =
                (self.name((it.word(1), Some(index))), get(D::Location), get(D::BuiltIn).map(BuiltIn));
            Member { name, ty, offset, size, matrix_stride, is_row_major, location, built_in }
        };
        let members: Vec<_> = (0..).zip(it.words_from(2)).map(member).collect();
        let size =
            members.iter().try_fold(0, |size: u64, it| Some(size.max(it.size?.saturating_add(it.offset?.into()))));
        Struct { name: self.name((it.word(1), None)), members, size }
    }

    fn size(&self, constant: Id) -> Size {
        Size { value: self.values.get(&constant).map(|it| it.1 as u32), spec_id: self.get((constant, None), D::SpecId) }
    }

    fn constant(&mut self, it: Instruction<'a>) {
        let id = it.word(2);
        let &Type::Numeric { scalar, rows: 1, columns: 1 } = self.result.ty(it.word(1)) else {
            self.composites.insert(id, it.words_from(3));
            return;
        };
        let default = match it.op() {
            Op::ConstantTrue | Op::SpecConstantTrue => 1,
            Op::SpecConstantOp => match self.operation(it, scalar) {
                Some(bits) => bits,
                None => return,
            },
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => 0,
            Op::Constant | Op::SpecConstant => (u64::from(it.word(4)) << 32 | u64::from(it.word(3))) & scalar.mask(),
            // Such as the size of a descriptor, which only the device knows.
            _ => return,
        };
        if !matches!(it.op(), Op::SpecConstant | Op::SpecConstantOp) {
            self.fixed.insert(id, default as u32);
        }
        self.values.insert(id, (scalar, default));
        if let Some(spec_id) = self.get((id, None), D::SpecId) {
            self.result.constants.push(Constant { spec_id, name: self.name((id, None)), scalar, default });
        }
    }

    /// The default of a scalar `OpSpecConstantOp`.
    fn operation(&self, it: Instruction, scalar: Scalar) -> Option<u64> {
        let op = Op(it.word(3) as u16);
        if op == Op::CompositeExtract {
            return Some(self.values.get(self.composites.get(&it.word(4))?.get(it.word(5) as usize)?)?.1);
        }
        let operands =
            it.words_from(4).iter().map(|id| self.values.get(id).map(|&(scalar, bits)| Value::scalar(scalar, bits)));
        evaluate(op, Value::scalar(scalar, 0).shape, &operands.collect::<Option<Vec<_>>>()?).map(|(value, _)| value[0])
    }

    fn variable(&mut self, it: Instruction) {
        let (id, storage) = (it.word(2), StorageClass(it.word(3)));
        let ty = match *self.result.ty(it.word(1)) {
            Type::Pointer { pointee } if it.op() == Op::Variable => pointee,
            _ => it.word(4),
        };
        let (element, get) = (self.result.unwrap_arrays(ty).0, |decoration| self.get((id, None), decoration));
        let members = self.result.block(ty).map_or(0, |block| block.members.len() as u32);
        let all_have = |decoration| {
            get(decoration).is_some()
                || members > 0 && (0..members).all(|member| self.get((element, Some(member)), decoration).is_some())
        };
        self.result.variables.push(Variable {
            id,
            name: self.name((id, None)),
            kind: self.kind(storage, element),
            ty,
            set: get(D::DescriptorSet),
            binding: get(D::Binding),
            location: get(D::Location),
            component: get(D::Component),
            index: get(D::Index).or(get(D::InputAttachmentIndex)),
            built_in: get(D::BuiltIn).map(BuiltIn),
            is_read_only: all_have(D::NonWritable),
            is_write_only: all_have(D::NonReadable),
        });
    }

    fn kind(&self, storage: StorageClass, element: Id) -> Kind {
        match (storage, self.result.ty(element)) {
            (StorageClass::Input, _) => Kind::Input,
            (StorageClass::Output, _) => Kind::Output,
            (StorageClass::PushConstant, _) => Kind::PushConstant,
            (StorageClass::Uniform, _) if self.get((element, None), D::BufferBlock).is_none() => Kind::UniformBuffer,
            (StorageClass::Uniform | StorageClass::StorageBuffer, _) => Kind::StorageBuffer,
            (StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM, Type::Image(image)) => {
                match (image.dim, image.is_storage) {
                    (Dim::SubpassData, _) => Kind::InputAttachment,
                    (Dim::Buffer, true) => Kind::StorageTexelBuffer,
                    (Dim::Buffer, false) => Kind::UniformTexelBuffer,
                    (_, true) => Kind::StorageImage,
                    _ if image.has_sampler => Kind::CombinedImageSampler,
                    _ => Kind::SampledImage,
                }
            }
            (StorageClass::UniformConstant, Type::Sampler) => Kind::Sampler,
            (StorageClass::UniformConstant, Type::Other(Op::TypeAccelerationStructureKHR)) => {
                Kind::AccelerationStructure
            }
            (StorageClass::UniformConstant, Type::Other(Op::TypeTensorARM)) => Kind::Tensor,
            _ => Kind::Other(storage),
        }
    }

    /// The `WorkgroupSize` built-in overrides an execution mode.
    fn workgroup_size(&self, function: Id, stage: ExecutionModel) -> Option<[Size; 3]> {
        use ExecutionModel as E;
        let has_workgroups =
            matches!(stage, E::GLCompute | E::Kernel | E::TaskEXT | E::MeshEXT | E::TaskNV | E::MeshNV);
        if let Some(&&[x, y, z]) =
            self.workgroup_size.and_then(|id| self.composites.get(&id)).filter(|_| has_workgroups)
        {
            return Some([x, y, z].map(|id| self.size(id)));
        }
        let mode = self.local_sizes.get(&function)?;
        let size = |word| {
            if mode.op() == Op::ExecutionModeId { self.size(word) } else { Size { value: Some(word), spec_id: None } }
        };
        Some([3, 4, 5].map(|index| size(mode.word(index))))
    }
}
