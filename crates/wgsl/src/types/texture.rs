//! Texture types (section 6.6).

use super::{TexelFormat, Type};
use crate::words::Access;

crate::words::words! {
    TextureKind {
        D1 = "texture_1d", D2 = "texture_2d", D2Array = "texture_2d_array", D3 = "texture_3d",
        Cube = "texture_cube", CubeArray = "texture_cube_array", Multisampled2d = "texture_multisampled_2d",
        Depth2d = "texture_depth_2d", Depth2dArray = "texture_depth_2d_array", DepthCube = "texture_depth_cube",
        DepthCubeArray = "texture_depth_cube_array", DepthMultisampled2d = "texture_depth_multisampled_2d",
        External = "texture_external",
        Storage1d = "texture_storage_1d", Storage2d = "texture_storage_2d",
        Storage2dArray = "texture_storage_2d_array", Storage3d = "texture_storage_3d", TexelBuffer = "texel_buffer",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
}

impl Dimension {
    /// How many components its coordinates have.
    pub fn coordinates(self) -> u32 {
        match self {
            Self::D1 | Self::Buffer => 1,
            Self::D2 => 2,
            Self::D3 | Self::Cube => 3,
        }
    }

    /// How many components its size has.
    pub fn extents(self) -> u32 {
        if self == Self::Cube { 2 } else { self.coordinates() }
    }
}

impl TextureKind {
    pub(crate) fn dimension(self) -> Dimension {
        match self {
            Self::D1 | Self::Storage1d => Dimension::D1,
            Self::D3 | Self::Storage3d => Dimension::D3,
            Self::Cube | Self::CubeArray | Self::DepthCube | Self::DepthCubeArray => Dimension::Cube,
            Self::TexelBuffer => Dimension::Buffer,
            _ => Dimension::D2,
        }
    }

    pub(crate) fn is_arrayed(self) -> bool {
        matches!(
            self,
            Self::D2Array | Self::CubeArray | Self::Depth2dArray | Self::DepthCubeArray | Self::Storage2dArray
        )
    }

    pub(crate) fn is_multisampled(self) -> bool {
        matches!(self, Self::Multisampled2d | Self::DepthMultisampled2d)
    }

    pub(crate) fn is_depth(self) -> bool {
        matches!(
            self,
            Self::Depth2d | Self::Depth2dArray | Self::DepthCube | Self::DepthCubeArray | Self::DepthMultisampled2d
        )
    }

    /// Whether it is written with a texel format and an access mode.
    pub(crate) fn is_storage(self) -> bool {
        matches!(self, Self::Storage1d | Self::Storage2d | Self::Storage2dArray | Self::Storage3d | Self::TexelBuffer)
    }

    /// Whether it is written with a sampled type.
    pub(crate) fn is_sampled(self) -> bool {
        !self.is_depth() && !self.is_storage() && self != Self::External
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub kind: TextureKind,
    /// The scalar type of a channel, as the shader sees it.
    pub texel: Type,
    pub format: Option<TexelFormat>,
    pub access: Access,
}
