//! The kinds of textures, samplers and images.

use shadewright_eval::Scalar;
use shadewright_spirv::Dim;

/// A type such as `usampler2DArray`: its `sampler`, its `2DArray` and its `u`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub class: ImageClass,
    pub shape: ImageShape,
    pub texel: Scalar,
}

/// The word in the middle of an image type's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageClass {
    /// A texture combined with a sampler.
    Sampler,
    Texture,
    /// A storage image or an attachment.
    Image,
}

/// The end of an image type's name. `D2` stands for `2D`.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageShape {
    D1, D2, D3, Cube, Rect, TexelBuffer, D1Array, D2Array, CubeArray, D2MS, D2MSArray,
    D1Shadow, D2Shadow, CubeShadow, RectShadow, D1ArrayShadow, D2ArrayShadow, CubeArrayShadow,
    External, Yuv, Subpass, SubpassMS, Attachment,
}

impl ImageShape {
    #[rustfmt::skip]
    pub const ALL: [Self; 23] = {
        use ImageShape::*;
        [
            D1, D2, D3, Cube, Rect, TexelBuffer, D1Array, D2Array, CubeArray, D2MS, D2MSArray,
            D1Shadow, D2Shadow, CubeShadow, RectShadow, D1ArrayShadow, D2ArrayShadow, CubeArrayShadow,
            External, Yuv, Subpass, SubpassMS, Attachment,
        ]
    };

    pub fn dim(self) -> Dim {
        match self.unshadowed() {
            Self::D1 | Self::D1Array => Dim::Dim1D,
            Self::D3 => Dim::Dim3D,
            Self::Cube | Self::CubeArray => Dim::Cube,
            Self::Rect => Dim::Rect,
            Self::TexelBuffer => Dim::Buffer,
            Self::Subpass | Self::SubpassMS => Dim::SubpassData,
            Self::Attachment => Dim::TileImageDataEXT,
            _ => Dim::Dim2D,
        }
    }

    /// The number of coordinates, without the layer.
    pub fn rank(self) -> u8 {
        match self.dim() {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    pub fn unshadowed(self) -> Self {
        match self {
            Self::D1Shadow => Self::D1,
            Self::D2Shadow => Self::D2,
            Self::CubeShadow => Self::Cube,
            Self::RectShadow => Self::Rect,
            Self::D1ArrayShadow => Self::D1Array,
            Self::D2ArrayShadow => Self::D2Array,
            Self::CubeArrayShadow => Self::CubeArray,
            plain => plain,
        }
    }

    /// The shape that compares depths, if there is one.
    pub fn shadowed(self) -> Option<Self> {
        use ImageShape::*;
        let shadows = [D1Shadow, D2Shadow, CubeShadow, RectShadow, D1ArrayShadow, D2ArrayShadow, CubeArrayShadow];
        shadows.into_iter().find(|it| it.unshadowed() == self.unshadowed())
    }

    pub fn is_shadow(self) -> bool {
        self.unshadowed() != self
    }

    pub fn is_arrayed(self) -> bool {
        matches!(self.unshadowed(), Self::D1Array | Self::D2Array | Self::CubeArray | Self::D2MSArray)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::D2MS | Self::D2MSArray | Self::SubpassMS)
    }

    /// Whether it is read at the fragment's own position.
    pub fn is_attachment(self) -> bool {
        matches!(self, Self::Subpass | Self::SubpassMS | Self::Attachment)
    }
}
