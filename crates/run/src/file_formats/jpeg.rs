//! JPEG files. The pixels are taken as they are stored, whatever orientation the camera noted.

use shadewright_eval::Scalar;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Reason;
use crate::Array;

pub fn read(file: &[u8]) -> Result<Array, Reason> {
    // Without strictness, the missing part of a file that was cut short would be grey.
    let options = DecoderOptions::default().set_strict_mode(true).jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().ok_or("it has no frame")?;
    let channels = decoder.output_colorspace().map_or(3, |space| space.num_components());
    let mut array = Array::zeros(vec![height, width, channels], Scalar::U8)?;
    decoder.decode_into(&mut array.bytes)?;
    Ok(array)
}
