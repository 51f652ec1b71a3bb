//! PNG, JPEG, OpenEXR and NumPy files, to and from [`Array`]s. Each is read with all the precision that it has.

mod exr;
mod jpeg;
mod npy;
mod png;

use shadewright_eval::Scalar;

use crate::error::input;
use crate::{Array, Format, Resource, Result};

/// A kind of file that holds an array of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileFormat {
    /// Pictures of 8 or 16 bits.
    Png,
    /// Pictures of 8 bits. They are read, but not written, since that would lose data.
    Jpeg,
    /// Pictures of floats.
    Exr,
    /// NumPy's arrays, of any shape and type.
    Npy,
}

/// Each format with its suffixes and the bytes that its files start with.
const FORMATS: [(FileFormat, &[&str], &[u8]); 4] = [
    (FileFormat::Png, &["png"], b"\x89PNG"),
    (FileFormat::Jpeg, &["jpg", "jpeg"], b"\xff\xd8\xff"),
    (FileFormat::Exr, &["exr"], b"\x76\x2f\x31\x01"),
    (FileFormat::Npy, &["npy"], b"\x93NUMPY"),
];

impl std::fmt::Display for FileFormat {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            FileFormat::Png => "PNG",
            FileFormat::Jpeg => "JPEG",
            FileFormat::Exr => "EXR",
            FileFormat::Npy => "NumPy",
        })
    }
}

impl FileFormat {
    /// The format that a suffix, without its dot and in any letter case, stands for.
    pub fn of_suffix(suffix: &str) -> Option<FileFormat> {
        let is_meant = |suffixes: &[&str]| suffixes.iter().any(|own| own.eq_ignore_ascii_case(suffix));
        FORMATS.iter().find_map(|&(format, suffixes, _)| is_meant(suffixes).then_some(format))
    }

    /// The format that a file's first bytes show.
    pub fn of_contents(file: &[u8]) -> Option<FileFormat> {
        FORMATS.iter().find_map(|&(format, _, start)| file.starts_with(start).then_some(format))
    }

    /// The numbers in a file of this format.
    pub fn read(self, file: &[u8]) -> Result<Array> {
        if let Some(other) = FileFormat::of_contents(file).filter(|&other| other != self) {
            return Err(input!("it is not in the format {self}, but {other}"));
        }
        let array = match self {
            FileFormat::Png => png::read(file),
            FileFormat::Jpeg => jpeg::read(file),
            FileFormat::Exr => exr::read(file),
            FileFormat::Npy => npy::read(file),
        };
        array.map_err(|reason| input!("not a readable {self} file: {reason}"))
    }

    /// The numbers of an image's first level, as this format holds them. In a picture, slices and layers lie one below
    /// another. A PNG file has 16 bits where 8 would lose some, and clamps floats to the range from 0 to 1.
    pub fn array_of(self, image: &Resource) -> Result<Array> {
        let format = image.image.ok_or_else(|| input!("only an image can be saved as {self}"))?.format;
        let mut array = match self {
            FileFormat::Npy => return image.to_array(),
            FileFormat::Exr if format.is_integer() => image.to_array_of(Scalar::U32, 4)?,
            FileFormat::Exr => image.to_array_of(Scalar::F32, 4)?,
            _ if format.is_integer() => {
                image.to_array_of(Scalar::U8, 4).or_else(|_| image.to_array_of(Scalar::U16, 4))?
            }
            _ if format.channels().iter().any(|channel| channel.bits > 8) => image.to_array_of(Scalar::U16, 4)?,
            _ => image.to_array_of(Scalar::U8, 4)?,
        };
        if let [depth, height, width, channels] = array.shape[..] {
            array.shape = vec![depth * height, width, channels];
        }
        Ok(array)
    }

    /// A file of this format. For a picture, `array` must be as [`FileFormat::array_of`] gives it.
    pub fn write(self, array: &Array) -> Result<Vec<u8>> {
        let file = match (self, array.scalar, &array.shape[..]) {
            (FileFormat::Npy, ..) => npy::write(array),
            (FileFormat::Png, Scalar::U8 | Scalar::U16, &[height, width, 4]) => png::write(array, width, height),
            (FileFormat::Exr, Scalar::U32 | Scalar::F32, &[height, width, 4]) => exr::write(array, width, height),
            (FileFormat::Jpeg, ..) => Err("that would lose data; choose .png, .exr or .npy".into()),
            _ => Err("it holds no such array".into()),
        };
        file.map_err(|reason| input!("cannot write the format {self}: {reason}"))
    }
}

/// What a format's library, or a limit of ours, has against a file.
type Reason = Box<dyn std::error::Error>;

impl Resource {
    /// The picture in a PNG file, in `format`. 8-bit samples are rounded to the format, and 16-bit ones must fit it.
    pub fn from_png(file: &[u8], format: Format) -> Result<Resource> {
        let picture = FileFormat::Png.read(file)?;
        Resource::from_array(&picture, format, picture.scalar == Scalar::U8)
    }

    /// The first level of an image as a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        FileFormat::Png.write(&FileFormat::Png.array_of(self)?)
    }
}
