//! Texel formats (section 6.6.1).

use shadewright_spirv::ImageFormat;

use super::Type;

/// One row for each format: its spelling, the type of a channel in the shader, and SPIR-V's name for it.
macro_rules! formats {
    ($($format:ident = $text:literal: $channel:ident, $spirv:ident;)*) => {
        crate::words::words! {
            /// The texel format of a storage texture or texel buffer.
            TexelFormat { $($format = $text),* }
        }

        impl TexelFormat {
            pub(crate) fn channel_type(self) -> Type {
                match self {
                    $(Self::$format => Type::$channel),*
                }
            }

            pub(crate) fn image_format(self) -> ImageFormat {
                match self {
                    $(Self::$format => ImageFormat::$spirv),*
                }
            }
        }
    };
}

formats! {
    Rgba8Unorm = "rgba8unorm": F32, Rgba8;
    Rgba8Snorm = "rgba8snorm": F32, Rgba8Snorm;
    Rgba8Uint = "rgba8uint": U32, Rgba8ui;
    Rgba8Sint = "rgba8sint": I32, Rgba8i;
    Rgba16Unorm = "rgba16unorm": F32, Rgba16;
    Rgba16Snorm = "rgba16snorm": F32, Rgba16Snorm;
    Rgba16Uint = "rgba16uint": U32, Rgba16ui;
    Rgba16Sint = "rgba16sint": I32, Rgba16i;
    Rgba16Float = "rgba16float": F32, Rgba16f;
    Rg8Unorm = "rg8unorm": F32, Rg8;
    Rg8Snorm = "rg8snorm": F32, Rg8Snorm;
    Rg8Uint = "rg8uint": U32, Rg8ui;
    Rg8Sint = "rg8sint": I32, Rg8i;
    Rg16Unorm = "rg16unorm": F32, Rg16;
    Rg16Snorm = "rg16snorm": F32, Rg16Snorm;
    Rg16Uint = "rg16uint": U32, Rg16ui;
    Rg16Sint = "rg16sint": I32, Rg16i;
    Rg16Float = "rg16float": F32, Rg16f;
    R32Uint = "r32uint": U32, R32ui;
    R32Sint = "r32sint": I32, R32i;
    R32Float = "r32float": F32, R32f;
    Rg32Uint = "rg32uint": U32, Rg32ui;
    Rg32Sint = "rg32sint": I32, Rg32i;
    Rg32Float = "rg32float": F32, Rg32f;
    Rgba32Uint = "rgba32uint": U32, Rgba32ui;
    Rgba32Sint = "rgba32sint": I32, Rgba32i;
    Rgba32Float = "rgba32float": F32, Rgba32f;
    // SPIR-V has no such format, so the view's own is used.
    Bgra8Unorm = "bgra8unorm": F32, Unknown;
    R8Unorm = "r8unorm": F32, R8;
    R8Snorm = "r8snorm": F32, R8Snorm;
    R8Uint = "r8uint": U32, R8ui;
    R8Sint = "r8sint": I32, R8i;
    R16Unorm = "r16unorm": F32, R16;
    R16Snorm = "r16snorm": F32, R16Snorm;
    R16Uint = "r16uint": U32, R16ui;
    R16Sint = "r16sint": I32, R16i;
    R16Float = "r16float": F32, R16f;
    Rgb10A2Unorm = "rgb10a2unorm": F32, Rgb10A2;
    Rgb10A2Uint = "rgb10a2uint": U32, Rgb10a2ui;
    Rg11B10Ufloat = "rg11b10ufloat": F32, R11fG11fB10f;
}
