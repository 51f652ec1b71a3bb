//! Arrays of numbers, as pictures and `.npy` files hold them, and how they become images and back.
//!
//! Nothing is lost in silence: a number that an image's format cannot hold is an error, unless rounding is asked for.

use shadewright_eval::{Scalar, unflagged};
use shadewright_source::limits::run::RESOURCE_BYTES;

use crate::error::{input, within};
use crate::format::Numeric;
use crate::{Format, Image, Resource, Result, Texel};

/// Numbers of one type along any number of axes. A picture's shape is its height, width and channels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub(crate) shape: Vec<usize>,
    pub(crate) scalar: Scalar,
    /// Little-endian, with the last axis changing fastest.
    pub(crate) bytes: Vec<u8>,
}

/// The bytes that a number of this type takes in an array.
pub(crate) fn size_of(scalar: Scalar) -> usize {
    scalar.width().div_ceil(8) as usize
}

/// The little-endian number in some bytes.
pub(crate) fn bits_in(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// The types that an array in memory can have, by NumPy's names.
const TYPE_NAMES: [(&str, Scalar); 12] = [
    ("bool", Scalar::Bool),
    ("int8", Scalar::I8),
    ("uint8", Scalar::U8),
    ("int16", Scalar::I16),
    ("uint16", Scalar::U16),
    ("int32", Scalar::I32),
    ("uint32", Scalar::U32),
    ("int64", Scalar::I64),
    ("uint64", Scalar::U64),
    ("float16", Scalar::F16),
    ("float32", Scalar::F32),
    ("float64", Scalar::F64),
];

pub(crate) fn type_name(scalar: Scalar) -> &'static str {
    TYPE_NAMES.iter().find(|&&(_, known)| known == scalar).map_or("numbers that no array has", |&(name, _)| name)
}

impl Array {
    /// An array of a type such as `float32` or `uint8`. Its bytes are little-endian, and the last axis changes fastest.
    pub fn new(type_name: &str, shape: Vec<usize>, bytes: Vec<u8>) -> Result<Array> {
        let known = TYPE_NAMES.iter().find(|&&(name, _)| name == type_name);
        let &(_, scalar) = known.ok_or_else(|| input!("a shader has no numbers of the type {type_name}"))?;
        match shape.iter().fold(size_of(scalar), |size, &length| size.saturating_mul(length)) {
            size if size == bytes.len() => Ok(Array { shape, scalar, bytes }),
            size => Err(input!("the shape {shape:?} needs {size} bytes, but there are {}", bytes.len())),
        }
    }

    /// The name of its type, as [`Array::new`] takes it.
    pub fn type_name(&self) -> &'static str {
        type_name(self.scalar)
    }

    /// Its numbers, as [`Array::new`] takes them.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// An array of zeros, if it is within the limit on buffers.
    pub(crate) fn zeros(shape: Vec<usize>, scalar: Scalar) -> Result<Array> {
        let size = shape.iter().fold(size_of(scalar) as u64, |size, &length| size.saturating_mul(length as u64));
        Ok(Array { shape, scalar, bytes: Resource::zeros(size)?.bytes })
    }

    /// The length of each axis, the outermost first.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The bits of each number.
    pub(crate) fn bits(&self) -> impl ExactSizeIterator<Item = u64> {
        self.bytes.chunks_exact(size_of(self.scalar)).map(bits_in)
    }

    /// Sets the first numbers, given by their bits.
    pub(crate) fn fill(&mut self, numbers: impl IntoIterator<Item = u64>) {
        let size = size_of(self.scalar);
        for (place, bits) in self.bytes.chunks_exact_mut(size).zip(numbers) {
            place.copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }

    /// The width, height and depth that it has as an image, and its channels: a third or fourth axis of at most four.
    pub(crate) fn image_size(&self) -> Result<([u32; 3], usize)> {
        let (lengths, channels) = match self.shape[..] {
            [width] => ([width, 1, 1], 1),
            [height, width] => ([width, height, 1], 1),
            [height, width, channels @ 1..=4] => ([width, height, 1], channels),
            [depth, height, width] => ([width, height, depth], 1),
            [depth, height, width, channels @ 1..=4] => ([width, height, depth], channels),
            _ => return Err(input!("an array of shape {:?} is not an image of up to four channels", self.shape)),
        };
        Ok((lengths.map(|length| u32::try_from(length).unwrap_or(u32::MAX)), channels))
    }

    /// The number that stands for 1.0 in an image of floats. Pictures count 8 and 16 bits as fractions.
    fn full_scale(&self) -> f64 {
        if matches!(self.scalar, Scalar::U8 | Scalar::U16) { self.scalar.mask() as f64 } else { 1.0 }
    }

    /// A format that holds these numbers, for a shader whose texels are of the type `texel`.
    pub(crate) fn fitting_format(&self, texel: Scalar) -> Format {
        let (bits, numeric) = match self.scalar {
            Scalar::U8 if texel.is_signed() => (16, "SINT"),
            _ if texel.is_signed() => (32, "SINT"),
            Scalar::U8 | Scalar::U16 => (self.scalar.width(), if texel.is_integer() { "UINT" } else { "UNORM" }),
            _ => (32, if texel.is_integer() { "UINT" } else { "SFLOAT" }),
        };
        Format::from_name(&format!("R{bits}G{bits}B{bits}A{bits}_{numeric}")).expect("these are formats of Vulkan")
    }

    /// Whether `stored` is `given` again, to this array's own precision. A double need only be the nearest float.
    fn is_kept(&self, given: f64, stored: f64, scale: f64) -> bool {
        match self.scalar {
            _ if given.is_nan() => stored.is_nan(),
            Scalar::F64 => given as f32 == stored as f32 && given.is_finite() == stored.is_finite(),
            scalar if scalar.is_float() => {
                unflagged(scalar.of_f64(given)) == unflagged(scalar.of_f64(stored)) || given == stored
            }
            _ => (stored * scale).round() == given,
        }
    }
}

impl Resource {
    /// An image of `format` with the numbers of `array`. One channel is grey, and a missing alpha is full. No colour
    /// space is converted.
    ///
    /// Unless it `may_round`, it fails at the first number that the format cannot hold.
    pub fn from_array(array: &Array, format: Format, may_round: bool) -> Result<Resource> {
        let (size, channels) = array.image_size()?;
        let mut resource = Resource::blank(Image { size, ..Image::new(format, 1, 1) })?;
        if format.is_rgba8() && (array.scalar, channels) == (Scalar::U8, 4) {
            resource.bytes.copy_from_slice(&array.bytes);
            return Ok(resource);
        }
        let scale = if format.is_integer() { 1.0 } else { array.full_scale() };
        // The largest value of a narrow integer format is as opaque as it gets.
        let opaque = array.full_scale().min(if format.is_integer() { format.largest_alpha() } else { f64::MAX });
        let places: Vec<usize> = format.channels().iter().filter_map(|&channel| format.place(channel)).collect();
        let mut numbers = array.bits().map(|bits| array.scalar.to_f64(bits));
        for (index, bytes) in resource.bytes.chunks_mut(format.size()).enumerate() {
            let mut given: Texel = [0.0, 0.0, 0.0, opaque];
            given[..channels].iter_mut().zip(&mut numbers).for_each(|(place, number)| *place = number);
            if channels == 1 {
                given = [given[0], given[0], given[0], opaque];
            }
            format.encode(given.map(|number| number / scale), bytes);
            let stored = format.decode(bytes);
            let is_lost = |&&place: &&usize| !may_round && !array.is_kept(given[place], stored[place], scale);
            if let Some(&place) = places.iter().find(is_lost) {
                let (x, y, bits) = (index % size[0] as usize, index / size[0] as usize, array.scalar.width());
                let number = if array.scalar == Scalar::F32 {
                    (given[place] as f32).to_string()
                } else {
                    given[place].to_string()
                };
                return Err(input!(
                    "{} cannot hold the {bits}-bit number {number} at ({x}, {y}); --allow-rounding stores the nearest",
                    format.name()
                ));
            }
        }
        Ok(resource)
    }

    /// The first level of an image, as its shader sees it: integers, or floats. 8-bit and 16-bit fractions stay the
    /// integers that they are stored as, like those of a picture.
    pub fn to_array(&self) -> Result<Array> {
        let format = self.whole_image()?.format;
        let first = format.channels()[0];
        let is_alike = format.channels().iter().all(|it| (it.bits, it.numeric) == (first.bits, first.numeric));
        let scalar = match first.numeric {
            Numeric::Unorm if is_alike && first.bits == 8 => Scalar::U8,
            Numeric::Unorm if is_alike && first.bits == 16 => Scalar::U16,
            _ if first.bits == 64 => first.scalar().unwrap_or(Scalar::F64),
            Numeric::Uint => first.scalar().unwrap_or(Scalar::U16),
            Numeric::Sint => first.scalar().unwrap_or(Scalar::I16),
            _ => Scalar::F32,
        };
        let channels = format.channels().iter().filter_map(|&channel| format.place(channel)).count();
        self.to_array_of(scalar, channels)
    }

    fn whole_image(&self) -> Result<Image> {
        let image = self.image.filter(|image| image.samples > 0 && image.level_start(1) <= self.bytes.len() as u64);
        image.ok_or_else(|| input!("only an image can be saved as a picture"))
    }

    /// The first `channels` of each texel as numbers of one type. Fractions are rounded and clamped to it, and
    /// integers must fit.
    pub(crate) fn to_array_of(&self, scalar: Scalar, channels: usize) -> Result<Array> {
        let image = self.whole_image()?;
        let (format, [width, height, depth]) = (image.format, image.size.map(|length| length as usize));
        let shape = Some(depth).filter(|&depth| depth > 1).into_iter().chain([height, width, channels]).collect();
        let (mut array, bytes) = (Array::zeros(shape, scalar)?, &self.bytes[image.level_bytes(0)]);
        let is_stored_so = match scalar {
            Scalar::U8 => format.is_rgba8(),
            _ => scalar == Scalar::F32 && Some(format) == Format::from_name("R32G32B32A32_SFLOAT"),
        };
        if is_stored_so && (channels, image.samples) == (4, 1) {
            array.bytes.copy_from_slice(bytes);
            return Ok(array);
        }
        let texels = bytes.chunks_exact(format.size()).step_by(image.samples as usize);
        let (scale, mut misfit) = (if format.is_integer() { 1.0 } else { array.full_scale() }, None);
        array.fill(texels.flat_map(|texel| format.decode(texel).into_iter().take(channels)).map(|value| {
            let (bits, _) = scalar.of_f64(if scalar.is_float() { value } else { (value * scale).round() });
            if format.is_integer() && scalar.to_f64(bits) != value {
                misfit.get_or_insert(value);
            }
            bits
        }));
        match misfit {
            Some(value) => Err(input!("this kind of file cannot hold the image's {value}; a .npy file can")),
            None => Ok(array),
        }
    }

    /// Turns each slice or layer of an image's first level upside down.
    pub fn flip(&mut self) {
        let Ok(image) = self.whole_image() else { return };
        let row = image.size[0] as usize * image.samples as usize * image.format.size();
        for slice in self.bytes[image.level_bytes(0)].chunks_mut((row * image.size[1] as usize).max(1)) {
            // Reversing all the bytes reverses each row too, which is then undone.
            slice.reverse();
            slice.chunks_mut(row).for_each(<[u8]>::reverse);
        }
    }

    /// Gives an image of one level all its mipmap levels. Each texel is the mean of the area that it covers in the
    /// level before; of integers, it is the first texel of that area.
    pub fn add_mipmaps(&mut self) -> Result<()> {
        let mut image = self.whole_image()?;
        let [width, height, depth] = image.size;
        image.levels = (width.max(height).max(if image.is_volume { depth } else { 1 })).max(1).ilog2() + 1;
        self.bytes.resize(within(RESOURCE_BYTES, image.level_start(image.levels))?, 0);
        for level in 1..image.levels {
            let (before, after) = self.bytes.split_at_mut(image.level_bytes(level).start);
            shrink(&image, level, &before[image.level_bytes(level - 1)], after);
        }
        self.image = Some(image);
        Ok(())
    }
}

/// Fills a level from the one before it.
fn shrink(image: &Image, level: u32, larger: &[u8], smaller: &mut [u8]) {
    let (format, from, to) = (image.format, image.level_size(level - 1), image.level_size(level));
    // The texels that texel `at` overlaps along an axis, each with its share. An odd size gives three of them.
    let covered = |axis: usize, at: u32| {
        let (from, to, at) = (u64::from(from[axis]), u64::from(to[axis]), u64::from(at));
        let (start, end) = (at * from, (at + 1) * from);
        let share = move |texel: u64| (end.min((texel + 1) * to) - start.max(texel * to)) as f64 / from as f64;
        let texels = (start / to..end.div_ceil(to)).take(if format.is_integer() { 1 } else { 3 });
        texels.map(move |texel| (texel as usize, if format.is_integer() { 1.0 } else { share(texel) }))
    };
    let positions = (0..to[2]).flat_map(|z| (0..to[1]).flat_map(move |y| (0..to[0]).map(move |x| [x, y, z])));
    for ([x, y, z], bytes) in positions.zip(smaller.chunks_mut(format.size())) {
        let mut mean: Texel = [0.0; 4];
        for (slice, slice_share) in covered(2, z) {
            for (row, row_share) in covered(1, y) {
                for (column, share) in covered(0, x) {
                    let index = (slice * from[1] as usize + row) * from[0] as usize + column;
                    let (texel, share) =
                        (format.decode(&larger[index * format.size()..]), slice_share * row_share * share);
                    mean.iter_mut().zip(texel).for_each(|(sum, value)| *sum += value * share);
                }
            }
        }
        format.encode(mean, bytes);
    }
}
