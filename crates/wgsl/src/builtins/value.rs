//! Built-in inputs and outputs (section 13.3.1.1).

use shadewright_spirv::BuiltIn;

use crate::types::Type;
use crate::words::{BuiltinValue, Extension, Stage};

pub(crate) struct Row {
    /// `None` for `clip_distances`, whose length is the shader's choice.
    pub ty: Option<Type>,
    /// The stages that have it as an input, and as an output.
    stages: [u8; 2],
    pub extension: Option<Extension>,
    /// `None` for a value that is computed from others.
    pub decoration: Option<BuiltIn>,
}

impl Row {
    pub fn exists_in(&self, stage: Stage, is_output: bool) -> bool {
        self.stages[usize::from(is_output)] >> stage as u8 & 1 != 0
    }
}

impl BuiltinValue {
    #[rustfmt::skip]
    pub(crate) fn row(self) -> Row {
        const V: u8 = 1 << Stage::Vertex as u8;
        const F: u8 = 1 << Stage::Fragment as u8;
        const C: u8 = 1 << Stage::Compute as u8;
        let (u32, vec3u, subgroups) = (Some(Type::U32), Some(Type::U32.vector(3)), Some(Extension::Subgroups));
        let (ty, stages, extension, decoration) = match self {
            Self::VertexIndex           => (u32,   [V, 0], None, Some(BuiltIn::VertexIndex)),
            Self::InstanceIndex         => (u32,   [V, 0], None, Some(BuiltIn::InstanceIndex)),
            Self::ClipDistances         => (None,  [0, V], Some(Extension::ClipDistances), Some(BuiltIn::ClipDistance)),
            Self::Position              => (Some(Type::F32.vector(4)), [F, V], None, Some(BuiltIn::Position)),
            Self::FrontFacing           => (Some(Type::BOOL), [F, 0], None, Some(BuiltIn::FrontFacing)),
            Self::FragDepth             => (Some(Type::F32), [0, F], None, Some(BuiltIn::FragDepth)),
            Self::PrimitiveIndex        => (u32,   [F, 0], Some(Extension::PrimitiveIndex), Some(BuiltIn::PrimitiveId)),
            Self::SampleIndex           => (u32,   [F, 0], None, Some(BuiltIn::SampleId)),
            Self::SampleMask            => (u32,   [F, F], None, Some(BuiltIn::SampleMask)),
            Self::LocalInvocationId     => (vec3u, [C, 0], None, Some(BuiltIn::LocalInvocationId)),
            Self::LocalInvocationIndex  => (u32,   [C, 0], None, Some(BuiltIn::LocalInvocationIndex)),
            Self::GlobalInvocationId    => (vec3u, [C, 0], None, Some(BuiltIn::GlobalInvocationId)),
            Self::GlobalInvocationIndex => (u32,   [C, 0], None, None),
            Self::WorkgroupId           => (vec3u, [C, 0], None, Some(BuiltIn::WorkgroupId)),
            Self::WorkgroupIndex        => (u32,   [C, 0], None, None),
            Self::NumWorkgroups         => (vec3u, [C, 0], None, Some(BuiltIn::NumWorkgroups)),
            Self::SubgroupInvocationId  => (u32,   [C | F, 0], subgroups, Some(BuiltIn::SubgroupLocalInvocationId)),
            Self::SubgroupSize          => (u32,   [C | F, 0], subgroups, Some(BuiltIn::SubgroupSize)),
            Self::SubgroupId            => (u32,   [C, 0], subgroups, Some(BuiltIn::SubgroupId)),
            Self::NumSubgroups          => (u32,   [C, 0], subgroups, Some(BuiltIn::NumSubgroups)),
        };
        Row { ty, stages, extension, decoration }
    }
}
