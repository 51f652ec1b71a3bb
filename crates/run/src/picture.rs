//! Images as 8-bit pictures: PNG files, and how a picture becomes the image that a shader takes.

use shadewright_ir::TypeId;
use shadewright_source::limits::run::RESOURCE_BYTES;
use shadewright_spirv::{Dim, StorageClass};

use crate::error::input;
use crate::{Binding, Format, Image, Resource, Result, Shader, Texel};

impl Format {
    /// What an 8-bit sample is divided by in this format: integers keep their values, and the rest run from 0 to 1.
    pub fn byte_scale(self) -> f64 {
        if self.is_integer() { 1.0 } else { 255.0 }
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
        let format = binding
            .format
            .unwrap_or_else(|| self.byte_format(self.image_type(binding).map_or(TypeId::NONE, |image| image.texel)));
        Image { size, is_volume: dim == Dim::Dim3D, ..Image::new(format, 1, 1) }
    }

    /// An image that `binding` takes: one square, or six layers or slices, or a row as long as a side.
    pub fn square_image(&self, binding: &Binding, side: u32) -> Image {
        const LAYERS: u32 = 6;
        let (dim, is_array) = self.dimensions(binding);
        let squares = if is_array || matches!(dim, Dim::Dim3D | Dim::Cube) { LAYERS } else { 1 };
        self.image(binding, [side, if dim == Dim::Dim1D { squares } else { side.saturating_mul(squares) }, 1])
    }

    /// The picture in a PNG file, as [`Shader::image`] arranges it.
    pub fn texture_from_png(&self, binding: &Binding, bytes: &[u8]) -> Result<Resource> {
        let picture = Resource::from_png(bytes, self.image(binding, [1; 3]).format)?;
        Ok(Resource { image: picture.image.map(|image| self.image(binding, image.size)), ..picture })
    }

    /// An 8-bit format for a fragment shader's output.
    pub fn color_format(&self) -> Format {
        let output = self.fragment_variable(StorageClass::Output).ok().flatten().unwrap_or_default();
        self.byte_format(self.module().innermost_element(self.module().pointee(output)))
    }

    fn byte_format(&self, ty: TypeId) -> Format {
        let name = match self.module().shape(ty).map(|shape| shape.scalar) {
            Some(scalar) if scalar.is_signed() => "R8G8B8A8_SINT",
            Some(scalar) if scalar.is_integer() => "R8G8B8A8_UINT",
            _ => "R8G8B8A8_UNORM",
        };
        Format::from_name(name).expect("these are formats of Vulkan")
    }
}

impl Resource {
    /// The picture in a PNG file, in `format`. No colour space is converted.
    pub fn from_png(bytes: &[u8], format: Format) -> Result<Resource> {
        let failed = |error: png::DecodingError| input!("not a readable PNG file: {error}");
        let mut decoder =
            png::Decoder::new_with_limits(std::io::Cursor::new(bytes), png::Limits { bytes: RESOURCE_BYTES.most });
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(failed)?;
        let mut resource = Resource::blank(Image::new(format, reader.info().width, reader.info().height))?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let channels = reader.next_frame(&mut samples).map_err(failed)?.color_type.samples();
        for (pixel, texel) in samples.chunks(channels).zip(resource.bytes.chunks_mut(format.size())) {
            let rgba = match *pixel {
                [red, green, blue, ref alpha @ ..] => [red, green, blue, alpha.first().copied().unwrap_or(255)],
                _ => [pixel[0], pixel[0], pixel[0], pixel.get(1).copied().unwrap_or(255)],
            };
            format.encode(rgba.map(|sample| f64::from(sample) / format.byte_scale()), texel);
        }
        Ok(resource)
    }

    /// The first level of an image as a PNG file, with its slices or layers one below another.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let Image { format, size: [width, height, depth], samples, .. } =
            self.image.ok_or_else(|| input!("only an image can be saved as PNG"))?;
        let texels = self
            .bytes
            .chunks_exact(format.size())
            .step_by(samples as usize)
            .take(width as usize * height as usize * depth as usize);
        let bytes = |texel: Texel| texel.map(|value| (value * format.byte_scale()).round() as u8);
        let pixel = |texel: &[u8]| {
            texel.try_into().ok().filter(|_| format.is_rgba8()).unwrap_or_else(|| bytes(format.decode(texel)))
        };
        let samples = texels.map(pixel).collect::<Vec<[u8; 4]>>().into_flattened();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height * depth);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&samples).and_then(|()| writer.finish()));
        written.map_err(|error| input!("cannot encode a PNG file: {error}"))?;
        Ok(file)
    }
}
