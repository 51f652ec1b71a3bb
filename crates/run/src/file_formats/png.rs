//! PNG files. Palettes and samples of under 8 bits are expanded; 16 bits are kept.

use shadewright_eval::Scalar;
use shadewright_source::limits::run::RESOURCE_BYTES;

use super::Reason;
use crate::Array;
use crate::array::size_of;

/// PNG's 16-bit samples are big-endian.
fn swap_bytes(scalar: Scalar, bytes: &mut [u8]) {
    bytes.chunks_exact_mut(size_of(scalar)).for_each(<[u8]>::reverse);
}

pub fn read(file: &[u8]) -> Result<Array, Reason> {
    let limits = png::Limits { bytes: RESOURCE_BYTES.most };
    let mut decoder = png::Decoder::new_with_limits(std::io::Cursor::new(file), limits);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let ((color, depth), (width, height)) = (reader.output_color_type(), reader.info().size());
    let scalar = if depth == png::BitDepth::Sixteen { Scalar::U16 } else { Scalar::U8 };
    let mut array = Array::zeros(vec![height as usize, width as usize, color.samples()], scalar)?;
    reader.next_frame(&mut array.bytes)?;
    swap_bytes(scalar, &mut array.bytes);
    if color == png::ColorType::GrayscaleAlpha {
        // In an array, two channels are red and green.
        let pairs = array.bytes.chunks_exact(2 * size_of(scalar)).map(|pair| pair.split_at(size_of(scalar)));
        array.bytes = pairs.flat_map(|(grey, alpha)| [grey, grey, grey, alpha]).flatten().copied().collect();
        array.shape[2] = 4;
    }
    Ok(array)
}

pub fn write(array: &Array, width: usize, height: usize) -> Result<Vec<u8>, Reason> {
    let (mut file, mut samples) = (Vec::new(), array.bytes.clone());
    swap_bytes(array.scalar, &mut samples);
    let mut encoder = png::Encoder::new(&mut file, width.try_into()?, height.try_into()?);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(if array.scalar == Scalar::U16 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(file)
}
