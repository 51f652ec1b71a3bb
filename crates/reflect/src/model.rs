//! The facts about a module.

use std::collections::BTreeMap;

use shadewright_eval::Scalar;
use shadewright_spirv::{BuiltIn, ExecutionModel, Id, StorageClass};

use crate::Type;

/// Names are empty where the module has none. Lists are in the module's order.
#[derive(Clone, Debug, Default)]
pub struct Reflection {
    pub entry_points: Vec<EntryPoint>,
    /// Every module-scope variable but the private ones, used or not.
    pub variables: Vec<Variable>,
    /// The constants that have a `SpecId`.
    pub constants: Vec<Constant>,
    pub types: BTreeMap<Id, Type>,
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    pub stage: ExecutionModel,
    pub workgroup_size: Option<[Size; 3]>,
    /// What it statically uses, each part once, in order of first use.
    pub accesses: Vec<Access>,
}

impl EntryPoint {
    pub fn uses(&self, variable: &Variable) -> bool {
        self.accesses.iter().any(|access| access.variable == variable.id)
    }
}

/// A variable, or the part of it that indexes select.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub variable: Id,
    /// `None` for an index that is not a constant.
    pub indexes: Vec<Option<u32>>,
}

/// The length of an array, or one dimension of a workgroup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Without specialization. `None` for a runtime array.
    pub value: Option<u32>,
    /// The `SpecId` that sets it, if one does so directly.
    pub spec_id: Option<u32>,
}

/// What a variable is to the host. For a descriptor, this decides its `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    UniformBuffer,
    StorageBuffer,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    Sampler,
    InputAttachment,
    AccelerationStructure,
    Tensor,
    PushConstant,
    Input,
    Output,
    /// Such as workgroup memory, a ray payload, or one of OpenGL's plain uniforms.
    Other(StorageClass),
}

impl Kind {
    pub fn is_descriptor(self) -> bool {
        !matches!(self, Kind::PushConstant | Kind::Input | Kind::Output | Kind::Other(_))
    }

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

#[derive(Clone, Debug)]
pub struct Variable {
    pub id: Id,
    pub name: String,
    pub kind: Kind,
    /// A key of [`Reflection::types`].
    pub ty: Id,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub location: Option<u32>,
    pub component: Option<u32>,
    /// A fragment output's blend source, or an input attachment's index.
    pub index: Option<u32>,
    pub built_in: Option<BuiltIn>,
    /// Whether it, or every member of its block, is `NonWritable`; and the same for `NonReadable`.
    pub is_read_only: bool,
    pub is_write_only: bool,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub spec_id: u32,
    pub name: String,
    pub scalar: Scalar,
    /// The bits of its default value.
    pub default: u64,
}
