//! Global variables as a host sees them.

use shadewright_spirv::{BuiltIn, Decoration, Dim, ExecutionModel, Op, StorageClass};

use super::{Decorations, Qualifiers};
use crate::{Id, Module, Type, TypeId};

/// What a variable is to the host. For a descriptor, this decides its `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A block that the shader only reads.
    UniformBuffer,
    /// A block that the shader may write.
    StorageBuffer,
    /// A texture with its sampler.
    CombinedImageSampler,
    /// A texture.
    SampledImage,
    /// An image whose texels are read and written one by one.
    StorageImage,
    /// A buffer of texels that is only read.
    UniformTexelBuffer,
    /// A buffer of texels that may be written.
    StorageTexelBuffer,
    /// The state that a texture is sampled with.
    Sampler,
    /// An attachment of the render pass, read at the fragment's own place.
    InputAttachment,
    /// A scene to trace rays through.
    AccelerationStructure,
    /// A tensor of `SPV_ARM_tensors`.
    Tensor,
    /// The block of values that come with a draw or a dispatch.
    PushConstant,
    /// From the stage before, or a built-in.
    Input,
    /// For the stage after, or a built-in.
    Output,
    /// Such as private or workgroup memory, a ray payload, or one of OpenGL's plain uniforms.
    Other(StorageClass),
}

impl Kind {
    /// Whether it is given through a descriptor set.
    pub fn is_descriptor(self) -> bool {
        !matches!(self, Kind::PushConstant | Kind::Input | Kind::Output | Kind::Other(_))
    }

    /// Whether it is a uniform buffer or a storage buffer.
    pub fn is_buffer(self) -> bool {
        matches!(self, Kind::UniformBuffer | Kind::StorageBuffer)
    }

    /// For a descriptor, its `VkDescriptorType` in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Kind::UniformBuffer => "uniform_buffer",
            Kind::StorageBuffer => "storage_buffer",
            Kind::CombinedImageSampler => "combined_image_sampler",
            Kind::SampledImage => "sampled_image",
            Kind::StorageImage => "storage_image",
            Kind::UniformTexelBuffer => "uniform_texel_buffer",
            Kind::StorageTexelBuffer => "storage_texel_buffer",
            Kind::Sampler => "sampler",
            Kind::InputAttachment => "input_attachment",
            Kind::AccelerationStructure => "acceleration_structure",
            Kind::Tensor => "tensor",
            Kind::PushConstant => "push_constant",
            Kind::Input => "input",
            Kind::Output => "output",
            Kind::Other(storage) => storage.name(),
        }
    }
}

/// A variable outside every function.
#[derive(Clone, Copy, Debug)]
pub struct GlobalVariable {
    /// The instruction that declares it.
    pub id: Id,
    /// Its storage class.
    pub class: StorageClass,
    /// What it is to the host.
    pub kind: Kind,
    /// The type of what it holds.
    pub ty: TypeId,
    /// That type without the arrays around it: a descriptor's block, image or sampler.
    pub element: TypeId,
    /// Its own decorations. A memory qualifier counts too if every member of its block has it.
    pub decorations: Decorations,
}

impl GlobalVariable {
    /// Whether the host supplies it: a descriptor, the push constants, or one of OpenGL's plain uniforms.
    pub fn is_resource(&self) -> bool {
        is_resource(self.class)
    }

    /// Whether it is an input or an output of that stage with an element for each vertex or primitive.
    pub fn is_arrayed(&self, stage: ExecutionModel) -> bool {
        let has_vertices = match (stage, self.kind) {
            (ExecutionModel::TessellationControl, Kind::Input | Kind::Output)
            | (ExecutionModel::TessellationEvaluation | ExecutionModel::Geometry, Kind::Input)
            | (ExecutionModel::MeshEXT, Kind::Output) => true,
            _ => self.decorations.has(Qualifiers::PER_VERTEX),
        };
        has_vertices && self.ty != self.element && !self.decorations.has(Qualifiers::PATCH)
    }

    /// Its descriptor set and binding, if it has a binding. OpenGL has no sets, and that reads as set zero.
    pub fn slot(&self) -> Option<(u32, u32)> {
        Some((self.decorations.set.unwrap_or(0), self.decorations.binding?))
    }
}

fn is_resource(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::Uniform
            | StorageClass::UniformConstant
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant
    )
}

const MEMORY_QUALIFIERS: Qualifiers = Qualifiers::NON_WRITABLE
    .union(Qualifiers::NON_READABLE)
    .union(Qualifiers::COHERENT)
    .union(Qualifiers::VOLATILE)
    .union(Qualifiers::RESTRICT);

impl Module {
    /// Every global variable, in the module's order.
    pub fn global_variables(&self) -> Vec<GlobalVariable> {
        // Many variables may share one large block.
        let mut shared_by_members = rustc_hash::FxHashMap::default();
        let describe = |&id: &Id| {
            let ty = self.held_type(id);
            let (element, kind, mut decorations) = (self.innermost_element(ty), self.kind(id), self.decorations(id));
            if kind.is_buffer() || kind == Kind::PushConstant {
                decorations.qualifiers |=
                    *shared_by_members.entry(element).or_insert_with(|| self.shared_memory_qualifiers(element));
            }
            GlobalVariable { id, class: StorageClass(self.literal(id, 0)), kind, ty, element, decorations }
        };
        self.globals.iter().filter(|&&id| self.is_variable(id)).map(describe).collect()
    }

    /// The memory qualifiers that every member of a block has.
    fn shared_memory_qualifiers(&self, block: TypeId) -> Qualifiers {
        // Mostly, the members have only names and a layout.
        let is_common = |decoration| {
            matches!(
                decoration,
                Decoration::Offset | Decoration::ColMajor | Decoration::MatrixStride | Decoration::Block
            )
        };
        if self.annotations(block).filter_map(|item| item.decoration()).all(is_common) {
            return Qualifiers::empty();
        }
        let each = self.members(block).into_iter().map(|member| member.decorations.qualifiers);
        each.reduce(Qualifiers::intersection).unwrap_or_default() & MEMORY_QUALIFIERS
    }

    /// Whether a structure is an interface block, of either decoration.
    pub fn is_block(&self, ty: TypeId) -> bool {
        self.has_decoration(ty, Decoration::Block) || self.has_decoration(ty, Decoration::BufferBlock)
    }

    /// Whether `id` is a variable that the host supplies. See [`GlobalVariable::is_resource`].
    pub fn is_resource(&self, id: Id) -> bool {
        self.is_variable(id) && is_resource(StorageClass(self.literal(id, 0)))
    }

    /// The type of what a variable holds, which an untyped one states as an operand.
    pub fn held_type(&self, variable: Id) -> TypeId {
        if self[variable].op == Op::Variable { self.pointee(variable) } else { self.argument(variable, 1).as_type() }
    }

    /// What a variable is to the host.
    pub fn kind(&self, variable: Id) -> Kind {
        let (class, element) =
            (StorageClass(self.literal(variable, 0)), self.innermost_element(self.held_type(variable)));
        match (class, self.ty(element), self.image_type(element)) {
            (StorageClass::Input, ..) => Kind::Input,
            (StorageClass::Output, ..) => Kind::Output,
            (StorageClass::PushConstant, ..) => Kind::PushConstant,
            (StorageClass::Uniform, ..) if !self.has_decoration(element, Decoration::BufferBlock) => {
                Kind::UniformBuffer
            }
            (StorageClass::Uniform | StorageClass::StorageBuffer, ..) => Kind::StorageBuffer,
            (StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM, ty, Some(image)) => {
                match (image.dim, image.is_storage) {
                    (Dim::SubpassData, _) => Kind::InputAttachment,
                    (Dim::Buffer, true) => Kind::StorageTexelBuffer,
                    (Dim::Buffer, false) => Kind::UniformTexelBuffer,
                    (_, true) => Kind::StorageImage,
                    _ if matches!(ty, Type::SampledImage { .. }) => Kind::CombinedImageSampler,
                    _ => Kind::SampledImage,
                }
            }
            (StorageClass::UniformConstant, Type::Sampler, _) => Kind::Sampler,
            (StorageClass::UniformConstant, Type::Other(Op::TypeAccelerationStructureKHR), _) => {
                Kind::AccelerationStructure
            }
            (StorageClass::UniformConstant, Type::Other(Op::TypeTensorARM), _) => Kind::Tensor,
            _ => Kind::Other(class),
        }
    }

    /// The input variable for a built-in, which is added with the type `ty` if there is none. Entry points list a new one
    /// once [`Module::complete_interfaces`] has been called.
    pub fn built_in_input(&mut self, built_in: BuiltIn, ty: TypeId) -> Id {
        let is_meant = |&id: &Id| self.decorations(id).built_in == Some(built_in) && self.kind(id) == Kind::Input;
        let listed = self.entry_points.iter().flat_map(|entry_point| &entry_point.interface);
        let known = listed.chain(self.globals.iter().rev()).copied().filter(|&id| self.is_variable(id)).find(is_meant);
        known.unwrap_or_else(|| {
            let variable = self.add_variable(StorageClass::Input, ty);
            self.decorate(variable, Decoration::BuiltIn, built_in);
            let is_fragment = self.entry_points.iter().any(|entry_point| entry_point.model == ExecutionModel::Fragment);
            if is_fragment && self.shape(ty).is_some_and(|shape| shape.scalar.is_integer()) {
                self.decorate(variable, Decoration::Flat, ());
            }
            variable
        })
    }

    /// How many elements the arrays of `ty` have in all: one if it is no array, and `None` if a length is open.
    pub fn element_count(&self, mut ty: TypeId) -> Option<u32> {
        let mut count = 1u32;
        while let Some(element) = self.element(ty) {
            (count, ty) = (count.saturating_mul(self.member_count(ty)?), element);
        }
        Some(count)
    }
}
