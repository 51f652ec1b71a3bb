//! Types and constants.
//!
//! One GLSL type can be several of SPIR-V's, since a layout is part of a type there: see [`Form`].

use shadewright_builder::{ImageType, Member, Words};
use shadewright_eval::{Scalar, Shape};
use shadewright_source::Idx;
use shadewright_spirv::{AddressingModel, Capability, Id, ImageFormat, Op};

use super::Emitter;
use crate::memory::Placement;
use crate::preprocess::Pragmas;
use crate::program::ValueId;
use crate::qualifiers::{Key, Qualifiers};
use crate::tables::{Extension, Feature};
use crate::types::{Family, Generic, Image, ImageClass, Length, StructId, Type};

/// One GLSL type is several SPIR-V types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// As a value. A block is as it was declared.
    Plain,
    /// In a buffer.
    Placed(Placement),
    /// An output block without its decorations, for a copy of it.
    Bare,
    /// In a descriptor heap, where sizes are known only when the pipeline is made.
    Heap(Placement),
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        if let Type::Numeric(shape) = ty {
            self.builder.shape(shape)
        } else {
            self.type_as(ty, Form::Plain, ImageFormat::Unknown)
        }
    }

    /// The type of a variable, a member or a parameter, whose qualifiers may give an image its format.
    pub(super) fn qualified_type(&mut self, ty: Type, qualifiers: &Qualifiers, form: Form) -> Id {
        let format = qualifiers.layout.get(Key::Format).filter(|_| !self.options.no_storage_format);
        self.type_as(ty, form, format.map_or(ImageFormat::Unknown, ImageFormat))
    }

    pub(super) fn type_as(&mut self, ty: Type, form: Form, format: ImageFormat) -> Id {
        let is_stored = matches!(form, Form::Placed(_) | Form::Heap(_));
        match ty {
            Type::Numeric(shape) if is_stored && shape.scalar == Scalar::Bool => {
                self.builder.shape(shape.with_scalar(Scalar::U32))
            }
            Type::Numeric(shape) => self.builder.shape(shape),
            Type::Array(_) => self.array_type(ty, form, format),
            Type::Struct(id) => self.struct_type(id, form),
            Type::Reference(id) => self.reference_type(id),
            Type::Descriptor(id) => self.descriptor_type(id),
            Type::Generic(_) => self.generic_type(self.types.as_generic(ty).expect("a generic type"), is_stored),
            Type::Image(image) => self.image_type(image, format),
            Type::Sampler(_) => self.builder.ty(Op::TypeSampler, &[]),
            Type::AtomicUint | Type::YuvStandard => self.builder.scalar(Scalar::U32),
            Type::AccelerationStructure => {
                if !self.program.dialect.stage.is_ray_tracing() && self.program.dialect.is_on(Extension::EXT_ray_query)
                {
                    self.builder.require(Capability::RayQueryKHR);
                } else if self.program.dialect.is_on(Extension::NV_displacement_micromap) {
                    self.builder.require(Capability::DisplacementMicromapNV);
                } else if !self.program.dialect.is_on(Extension::NV_ray_tracing) {
                    self.builder.require(Capability::RayTracingKHR);
                }
                self.builder.ty(Op::TypeAccelerationStructureKHR, &[])
            }
            Type::RayQuery => self.builder.ty(Op::TypeRayQueryKHR, &[]),
            Type::HitObjectNV => self.builder.ty(Op::TypeHitObjectNV, &[]),
            Type::HitObjectEXT => self.builder.ty(Op::TypeHitObjectEXT, &[]),
            Type::Spirv(id) => self.intrinsic_type(id),
            Type::Void | Type::Error | Type::String | Type::Function => self.builder.void(),
        }
    }

    pub(super) fn length(&mut self, length: Length) -> Option<Id> {
        match length {
            Length::Known(count) => Some(self.builder.uint(count)),
            Length::Specialized(node, _) => Some(self.value(node)),
            Length::Unsized => None,
        }
    }

    fn array_type(&mut self, ty: Type, form: Form, format: ImageFormat) -> Id {
        let (element, length) = self.types.as_array(ty).expect("an array");
        let (element_id, length) = (self.type_as(element, form, format), self.length(length));
        let stride = match form {
            Form::Placed(placement) => Some(self.stride(element, placement)),
            Form::Heap(placement) => return self.heap_array(element, element_id, length, placement),
            _ => None,
        };
        self.builder.array(element_id, length, stride)
    }

    pub(super) fn stride(&mut self, element: Type, placement: Placement) -> u32 {
        placement.rules.stride(self.extents.of(self.types, element, placement)) as u32
    }

    pub(super) fn member_offsets(&mut self, id: StructId, placement: Placement) -> &[u32] {
        self.offsets.entry((id, placement)).or_insert_with(|| {
            let mut offsets = Vec::with_capacity(self.types.structs[id].members.len());
            self.extents.lay_out(self.types, id, placement, |offset| offsets.push(offset as u32));
            offsets
        })
    }

    /// A member's index in SPIR-V, where optional members that are not used are left out.
    #[inline]
    pub(super) fn member_index(&self, id: StructId, index: u32) -> u32 {
        let members = &self.types.structs[id].members;
        if members[0].built_in.is_none() {
            index
        } else {
            members[..index as usize].iter().filter(|it| it.is_used || !it.is_optional).count() as u32
        }
    }

    pub(super) fn struct_type(&mut self, id: StructId, mut form: Form) -> Id {
        let definition = &self.types.structs[id];
        if let Some(block) =
            definition.block.as_ref().filter(|block| form == Form::Plain && block.layout.has(Key::Packing))
        {
            form = Form::Placed(Placement::of_block(&block.layout));
        }
        if let Some(&known) = self.structs.get(&(id, form)) {
            return known;
        }
        let kept = || definition.members.iter().enumerate().filter(|(_, it)| it.is_used || !it.is_optional);
        let member = |(index, member): (usize, &crate::types::Member)| {
            let (form, offset, matrix) = match form {
                Form::Placed(outer) => {
                    let placement = outer.of_member(member);
                    (
                        Form::Placed(placement),
                        Some(self.member_offsets(id, outer)[index]),
                        placement.matrix(self.types, member.ty),
                    )
                }
                Form::Heap(outer) => {
                    (Form::Heap(outer.of_member(member)), None, outer.of_member(member).matrix(self.types, member.ty))
                }
                _ => (Form::Plain, None, None),
            };
            Member { ty: self.qualified_type(member.ty, &member.qualifiers, form), offset, matrix }
        };
        let members: Vec<Member> = kept().map(member).collect();
        let identity =
            (id.index() as u64) << 2 | u64::from(form == Form::Bare) << 1 | u64::from(matches!(form, Form::Heap(_)));
        // Offsets that are ids must be declared before the structure.
        let heap_offsets = match form {
            Form::Heap(placement) => {
                self.heap_layout(&members.iter().map(|it| it.ty).collect::<Words>(), id, placement).0
            }
            _ => Vec::new(),
        };
        let (ty, is_new) = self.builder.structure(identity, &members);
        self.structs.insert((id, form), ty);
        if is_new {
            self.describe_struct(ty, definition, kept().map(|(_, member)| member), form);
            self.place_heap_members(ty, id, heap_offsets);
        }
        ty
    }

    /// Blocks may refer to each other in long chains and in circles, so they are declared from a work list.
    fn reference_type(&mut self, id: StructId) -> Id {
        if let Some(&known) = self.references.get(&id) {
            return known;
        }
        self.builder.addressing_model = AddressingModel::PhysicalStorageBuffer64;
        self.builder.require(Capability::PhysicalStorageBufferAddresses);
        let (pointer, is_outermost) = (self.builder.forward_pointer(), self.undefined_references.is_none());
        self.references.insert(id, pointer);
        self.undefined_references.get_or_insert_default().push(id);
        while let Some(next) = self.undefined_references.as_mut().filter(|_| is_outermost).and_then(Vec::pop) {
            let block = self.struct_type(next, Form::Plain);
            self.builder.define_pointer(self.references[&next], block);
        }
        self.undefined_references.take_if(|_| is_outermost);
        pointer
    }

    fn generic_type(&mut self, generic: &Generic, is_stored: bool) -> Id {
        let scalar = if is_stored && generic.scalar == Scalar::Bool { Scalar::U32 } else { generic.scalar };
        let op = match generic.family {
            Family::Matrix => Op::TypeCooperativeMatrixKHR,
            Family::MatrixNV => Op::TypeCooperativeMatrixNV,
            Family::Tensor => Op::TypeTensorARM,
            Family::TensorLayout => Op::TypeTensorLayoutNV,
            Family::TensorView => Op::TypeTensorViewNV,
            Family::CooperativeVector | Family::Vector => {
                self.builder.require(if generic.family == Family::Vector {
                    Capability::LongVectorEXT
                } else {
                    Capability::CooperativeVectorNV
                });
                if let (Family::Vector, Length::Known(count)) = (generic.family, generic.parameters[0]) {
                    let component = self.builder.scalar(scalar);
                    return self.builder.ty(Op::TypeVector, &[component, count]);
                }
                Op::TypeVectorIdEXT
            }
        };
        let mut operands: Words = generic.parameters.iter().filter_map(|&parameter| self.length(parameter)).collect();
        match generic.family {
            Family::TensorView => operands[1] = self.builder.bool(generic.parameters[1].or_default() != 0),
            Family::TensorLayout => {}
            _ => operands.insert(0, self.builder.scalar(scalar)),
        }
        self.builder.ty(op, &operands)
    }

    fn image_type(&mut self, Image { class, shape, texel }: Image, format: ImageFormat) -> Id {
        let (depth, arrayed, multisampled) = (shape.is_shadow(), shape.is_arrayed(), shape.is_multisampled());
        let image = self.builder.image(ImageType {
            texel,
            dim: shape.dim(),
            depth,
            arrayed,
            multisampled,
            storage: class == ImageClass::Image,
            format,
        });
        // SPIR-V 1.6 has no sampled buffer images.
        let is_bare = shape == crate::types::ImageShape::TexelBuffer
            && self.builder.version() >= shadewright_spirv::Version::V1_6;
        if class == ImageClass::Sampler && !is_bare { self.builder.ty(Op::TypeSampledImage, &[image]) } else { image }
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: Type, value: ValueId) -> Id {
        match ty.as_scalar() {
            Some(scalar) => self.builder.constant(scalar, self.program.scalars[value.index()]),
            None => self.composite_constant(ty, value),
        }
    }

    /// A constant of a type that the shader may only store is converted at run time, since it needs the arithmetic.
    #[inline(never)]
    pub(super) fn narrow_constant(&mut self, shape: Shape, value: ValueId) -> Id {
        let lacks = |feature| shape.columns == 1 && self.function.is_some() && !self.program.dialect.has(feature);
        let (wide, op) = match shape.scalar {
            Scalar::F16 if lacks(Feature::HalfArithmetic) => (Scalar::F32, Op::FConvert),
            Scalar::I16 if lacks(Feature::Int16Arithmetic) => (Scalar::I32, Op::SConvert),
            Scalar::U16 if lacks(Feature::Int16Arithmetic) => (Scalar::U32, Op::UConvert),
            Scalar::I8 if lacks(Feature::Int8Arithmetic) => (Scalar::I32, Op::SConvert),
            Scalar::U8 if lacks(Feature::Int8Arithmetic) => (Scalar::U32, Op::UConvert),
            _ => return self.constant(Type::Numeric(shape), value),
        };
        let widen = |&bits: &u64| match wide {
            Scalar::F32 => (shape.scalar.to_f64(bits) as f32).to_bits().into(),
            _ => shape.scalar.to_i64(bits).cast_unsigned() & wide.mask(),
        };
        let scalars = self.program.scalars[value.index()..][..shape.count()].iter().map(widen);
        let parts: Words = scalars.map(|bits| self.builder.constant(wide, bits)).collect();
        let constant = if let [only] = parts[..] { only } else { self.compose(Type::vector(wide, shape.rows), &parts) };
        let ty = self.builder.shape(shape);
        self.builder.op(op, ty, &[constant])
    }

    fn composite_constant(&mut self, ty: Type, value: ValueId) -> Id {
        let is_large = !matches!(ty, Type::Numeric(_));
        if let Some(&known) = self.aggregates.get(&(value, ty)).filter(|_| is_large) {
            return known;
        }
        let mut next = value.index();
        let mut part = |emitter: &mut Self, ty: Type| {
            let value = ValueId::from_index(next);
            next += emitter.types.scalars(ty) as usize;
            emitter.constant(ty, value)
        };
        let parts: Words = match (ty, self.types.part(ty)) {
            (Type::Struct(id), _) => {
                self.types.structs[id].members.iter().map(|member| part(self, member.ty)).collect()
            }
            (_, Some((element, Length::Known(count @ 1..)))) if let Some(scalar) = element.as_scalar() => {
                self.program.scalars[value.index()..][..count as usize]
                    .iter()
                    .map(|&bits| self.builder.constant(scalar, bits))
                    .collect()
            }
            (_, Some((element, length))) => (0..length.or_default().max(1)).map(|_| part(self, element)).collect(),
            _ => return self.builder.uint(self.program.scalars[next] as u32),
        };
        let constant = self.compose(ty, &parts);
        if is_large {
            self.aggregates.insert((value, ty), constant);
        }
        constant
    }

    pub(super) fn compose(&mut self, ty: Type, parts: &[Id]) -> Id {
        let id = self.ty(ty);
        let is_replicated = self.program.pragmas.contains(Pragmas::REPLICATED_COMPOSITES)
            && parts
                .iter()
                .all(|&part| part == parts[0] && self.builder.type_of(part) == self.builder.part_type(id, 0));
        if is_replicated { self.builder.replicate(id, parts[0]) } else { self.builder.composite(id, parts) }
    }
}
