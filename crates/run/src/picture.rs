//! Images as PNG files.

use shadewright_source::limits::run::RESOURCE_BYTES;

use crate::error::input;
use crate::{Format, Image, Resource, Result, Texel};

/// What an 8-bit sample is divided by in this format: integers keep their values, and the rest run from 0 to 1.
fn scale(format: Format) -> f64 {
    if format.is_integer() { 1.0 } else { 255.0 }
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
            format.encode(rgba.map(|sample| f64::from(sample) / scale(format)), texel);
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
        let bytes = |texel: Texel| texel.map(|value| (value * scale(format)).round() as u8);
        let samples: Vec<u8> = texels.flat_map(|texel| bytes(format.decode(texel))).collect();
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
