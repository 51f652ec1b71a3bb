//! How a picture becomes the image that a shader takes: its format, and its layers or slices.

use shadewright_eval::Scalar;
use shadewright_spirv::{Dim, StorageClass};

use crate::error::input;
use crate::{Array, Binding, BindingKind, Format, Image, Resource, Result, Shader};

fn format_named(name: &str) -> Format {
    Format::from_name(name).expect("it is a format of Vulkan")
}

/// Four channels of 8 or 32 bits, for a shader whose texels are of type `texel`.
fn rgba(bits: u32, texel: Scalar) -> Format {
    let numeric = match bits {
        _ if texel.is_signed() => "SINT",
        _ if texel.is_integer() => "UINT",
        8 => "UNORM",
        _ => "SFLOAT",
    };
    format_named(&format!("R{bits}G{bits}B{bits}A{bits}_{numeric}"))
}

/// How pictures are treated on their way to a shader and back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pictures {
    /// A number that the image's format cannot hold is rounded and clamped to it, and is no error.
    pub may_round: bool,
    /// Each sampled texture gets all its mipmap levels.
    pub has_mipmaps: bool,
    /// The shader counts rows from the bottom, as in WebGL.
    pub is_bottom_up: bool,
}

impl Pictures {
    /// Makes an image of one level, whose first row is its top, ready for `binding`.
    pub fn arrange(self, binding: &Binding, mut image: Resource) -> Result<Resource> {
        if self.is_bottom_up && image.image.is_some_and(|image| image.size[2] == 1) {
            image.flip();
        }
        if self.has_mipmaps && matches!(binding.kind, BindingKind::SampledImage | BindingKind::CombinedImageSampler) {
            image.add_mipmaps()?;
        }
        Ok(image)
    }

    /// What a shader has written to an image, with the top row first.
    pub fn to_array(self, image: &Resource) -> Result<Array> {
        if !self.is_bottom_up {
            return image.to_array();
        }
        let mut upright = image.clone();
        upright.flip();
        upright.to_array()
    }
}

impl Shader {
    /// The dimensions of an image, and whether it is an array of layers.
    pub(crate) fn dimensions(&self, binding: &Binding) -> (Dim, bool) {
        self.image_type(binding).map_or((Dim::Dim2D, false), |image| (image.dim, image.is_arrayed))
    }

    /// An image of this size as `binding` takes it, in the format that it declares or else one of 8 bits. Where it has
    /// layers or slices, a tall picture is squares one below another.
    pub fn image(&self, binding: &Binding, size: [u32; 3]) -> Image {
        let (dim, is_array) = self.dimensions(binding);
        let size = match size {
            [width, height, 1] if dim == Dim::Buffer => [width.saturating_mul(height), 1, 1],
            [width, height, 1] if is_array && dim == Dim::Dim1D => [width, 1, height],
            [width, height, 1]
                if (is_array || matches!(dim, Dim::Dim3D | Dim::Cube)) && height.checked_rem(width) == Some(0) =>
            {
                [width, width, height / width]
            }
            size => size,
        };
        let format = self.required_format(binding).unwrap_or_else(|| rgba(8, self.texel_type(binding)));
        Image { size, is_volume: dim == Dim::Dim3D, ..Image::new(format, 1, 1) }
    }

    /// An image that `binding` takes: one square, or six layers or slices, or a row as long as a side.
    pub fn square_image(&self, binding: &Binding, side: u32) -> Image {
        const LAYERS: u32 = 6;
        let (dim, is_array) = self.dimensions(binding);
        let squares = if is_array || matches!(dim, Dim::Dim3D | Dim::Cube) { LAYERS } else { 1 };
        self.image(binding, [side, if dim == Dim::Dim1D { squares } else { side.saturating_mul(squares) }, 1])
    }

    /// The image for `binding` that holds an array, as [`Shader::image`] arranges it. Where the shader declares no
    /// format, it gets one that is wide enough. Otherwise the numbers must fit, unless it `may_round`.
    pub fn texture(&self, binding: &Binding, array: &Array, may_round: bool) -> Result<Resource> {
        let format = self.required_format(binding).unwrap_or_else(|| array.fitting_format(self.texel_type(binding)));
        let mut resource = Resource::from_array(array, format, may_round)?;
        resource.image = resource.image.map(|image| Image { format, ..self.image(binding, image.size) });
        let (dim, is_array) = self.dimensions(binding);
        match resource.image.map(|image| image.size[2]) {
            Some(depth @ 2..) if !is_array && !matches!(dim, Dim::Dim3D | Dim::Cube) => {
                Err(input!("{binding} is flat, but an array of shape {:?} has {depth} slices", array.shape()))
            }
            _ => Ok(resource),
        }
    }

    /// The format that an image declares. One that is compared with must be of depths.
    fn required_format(&self, binding: &Binding) -> Option<Format> {
        let is_depth = self.image_type(binding).is_some_and(|image| image.is_depth);
        binding.format.or_else(|| is_depth.then(|| format_named("D32_SFLOAT")))
    }

    fn texel_type(&self, binding: &Binding) -> Scalar {
        self.image_type(binding).and_then(|image| self.module().scalar(image.texel)).unwrap_or(Scalar::F32)
    }

    /// A format of four 8-bit channels for a fragment shader's output.
    pub fn color_format(&self) -> Format {
        rgba(8, self.output_type())
    }

    /// A format of four 32-bit channels, which holds a fragment shader's output exactly.
    pub fn wide_color_format(&self) -> Format {
        rgba(32, self.output_type())
    }

    fn output_type(&self) -> Scalar {
        let (module, output) = (self.module(), self.fragment_variable(StorageClass::Output).ok().flatten());
        let shape = output.and_then(|output| module.shape(module.innermost_element(module.pointee(output))));
        shape.map_or(Scalar::F32, |shape| shape.scalar)
    }
}
