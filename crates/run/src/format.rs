//! Vulkan's uncompressed texel formats. A format's name spells its layout, so the name is all that is listed.

use shadewright_eval::{Rounding, Scalar, unflagged};
use shadewright_spirv::ImageFormat;

/// Red, green, blue and alpha, or depth and stencil. A double holds any channel of up to 32 bits exactly.
pub type Texel = [f64; 4];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Numeric {
    #[default]
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    Srgb,
    Sfloat,
    Ufloat,
}

const NUMERICS: [(&str, Numeric); 9] = [
    ("UNORM", Numeric::Unorm),
    ("SNORM", Numeric::Snorm),
    ("USCALED", Numeric::Uscaled),
    ("SSCALED", Numeric::Sscaled),
    ("UINT", Numeric::Uint),
    ("SINT", Numeric::Sint),
    ("SRGB", Numeric::Srgb),
    ("SFLOAT", Numeric::Sfloat),
    ("UFLOAT", Numeric::Ufloat),
];

const BYTES: &str = "UNORM SNORM USCALED SSCALED UINT SINT SRGB";
const TENS: &str = "UNORM SNORM USCALED SSCALED UINT SINT";
const HALVES: &str = "UNORM SNORM USCALED SSCALED UINT SINT SFLOAT";
const WORDS: &str = "UINT SINT SFLOAT";

/// Every `VkFormat` from 1 on, in order: each of some channel layouts in each of some numeric types, with a suffix.
const FAMILIES: [(&str, &str, &str); 16] = [
    ("R4G4", "UNORM", "_PACK8"),
    ("R4G4B4A4 B4G4R4A4 R5G6B5 B5G6R5 R5G5B5A1 B5G5R5A1 A1R5G5B5", "UNORM", "_PACK16"),
    ("R8 R8G8 R8G8B8 B8G8R8 R8G8B8A8 B8G8R8A8", BYTES, ""),
    ("A8B8G8R8", BYTES, "_PACK32"),
    ("A2R10G10B10 A2B10G10R10", TENS, "_PACK32"),
    ("R16 R16G16 R16G16B16 R16G16B16A16", HALVES, ""),
    ("R32 R32G32 R32G32B32 R32G32B32A32", WORDS, ""),
    ("R64 R64G64 R64G64B64 R64G64B64A64", WORDS, ""),
    ("B10G11R11 E5B9G9R9", "UFLOAT", "_PACK32"),
    ("D16", "UNORM", ""),
    ("X8_D24", "UNORM", "_PACK32"),
    ("D32", "SFLOAT", ""),
    ("S8", "UINT", ""),
    ("D16", "UNORM", "_S8_UINT"),
    ("D24", "UNORM", "_S8_UINT"),
    ("D32", "SFLOAT", "_S8_UINT"),
];

fn names() -> impl Iterator<Item = String> {
    FAMILIES.iter().flat_map(|(layouts, numerics, suffix)| {
        layouts
            .split(' ')
            .flat_map(move |layout| numerics.split(' ').map(move |numeric| format!("{layout}_{numeric}{suffix}")))
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Channel {
    /// One of `RGBADSX`.
    pub letter: u8,
    /// In bits, from the start of the texel as a little-endian number.
    pub shift: u8,
    pub bits: u8,
    pub numeric: Numeric,
}

const UNORM8: Channel = Channel { letter: b'R', shift: 0, bits: 8, numeric: Numeric::Unorm };
/// `VK_FORMAT_R8G8B8A8_UNORM`.
const RGBA8_NUMBER: u8 = 37;
/// `VK_FORMAT_R32G32B32A32_SFLOAT`, the format of a picture that is kept exactly.
const RGBA32F_NUMBER: u8 = 109;

#[inline(always)]
pub(crate) fn decode_rgba8(bytes: [u8; 4]) -> Texel {
    std::array::from_fn(|index| UNORM8.decode(bytes[index].into()))
}

/// How a texel is stored: one of Vulkan's uncompressed formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The `VkFormat`.
    pub(crate) number: u8,
    channels: [Channel; 4],
    count: u8,
    size: u8,
    pub(crate) is_packed: bool,
}

impl Format {
    /// The format that Vulkan calls `VK_FORMAT_` and then `name`. The one with a shared exponent is not known.
    pub fn from_name(name: &str) -> Option<Format> {
        let number = names().position(|known| known == name).filter(|_| !name.starts_with('E'))? as u8 + 1;
        let mut format =
            Format { number, channels: Default::default(), count: 0, size: 0, is_packed: name.contains("_PACK") };
        let mut typed = 0;
        for word in name.split('_').filter(|word| !word.starts_with("PACK")) {
            if let Some(&(_, numeric)) = NUMERICS.iter().find(|&&(name, _)| name == word) {
                format.channels[typed..].iter_mut().for_each(|channel| channel.numeric = numeric);
                typed = format.count.into();
                continue;
            }
            let widths = word.split(char::is_alphabetic).skip(1).flat_map(str::parse);
            for (letter, bits) in word.bytes().filter(u8::is_ascii_alphabetic).zip(widths) {
                format.channels[usize::from(format.count)] = Channel { letter, bits, ..Channel::default() };
                format.count += 1;
            }
        }
        format.size = (format.channels().iter().map(|channel| usize::from(channel.bits)).sum::<usize>() / 8) as u8;
        // A packed format names its highest bits first.
        let (mut before, total) = (0, format.size() * 8);
        for channel in &mut format.channels[..format.count.into()] {
            channel.shift = if format.is_packed { total - before - usize::from(channel.bits) } else { before } as u8;
            before += usize::from(channel.bits);
        }
        Some(format)
    }

    /// The format that a shader's storage image declares: `Rgba8Snorm` is `R8G8B8A8_SNORM`.
    pub(crate) fn of_image(format: ImageFormat) -> Option<Format> {
        let name = match format {
            ImageFormat::R11fG11fB10f => "B10G11R11_UFLOAT_PACK32".into(),
            ImageFormat::Rgb10A2 => "A2B10G10R10_UNORM_PACK32".into(),
            ImageFormat::Rgb10a2ui => "A2B10G10R10_UINT_PACK32".into(),
            _ => {
                let (letters, rest) = format.name().split_at(format.name().find(|c: char| c.is_ascii_digit())?);
                let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
                let kinds = [("", "UNORM"), ("Snorm", "SNORM"), ("f", "SFLOAT"), ("i", "SINT"), ("ui", "UINT")];
                let channel =
                    |letter: char| format!("{}{}", letter.to_ascii_uppercase(), &rest[..rest.len() - suffix.len()]);
                format!(
                    "{}_{}",
                    letters.chars().map(channel).collect::<String>(),
                    kinds.iter().find_map(|&(ending, numeric)| (ending == suffix).then_some(numeric))?
                )
            }
        };
        Format::from_name(&name)
    }

    /// Vulkan's name for it, without `VK_FORMAT_`.
    pub fn name(self) -> String {
        names().nth(usize::from(self.number) - 1).unwrap_or_default()
    }

    pub(crate) fn channels(&self) -> &[Channel] {
        &self.channels[..self.count.into()]
    }

    pub(crate) fn channel(&self, letter: u8) -> Option<Channel> {
        self.channels().iter().copied().find(|channel| channel.letter == letter)
    }

    /// What an 8-bit sample is divided by in this format: integers keep their values, and the rest run from 0 to 1.
    pub fn byte_scale(self) -> f64 {
        if self.is_integer() { 1.0 } else { 255.0 }
    }

    /// The largest alpha that an integer format holds.
    pub(crate) fn largest_alpha(&self) -> f64 {
        self.channel(b'A').map_or(1.0, |alpha| alpha.decode(alpha.encode(f64::MAX)))
    }

    /// The bytes in a texel.
    #[inline]
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// Whether a shader sees the texels as integers.
    #[inline]
    pub fn is_integer(&self) -> bool {
        matches!(self.channels[0].numeric, Numeric::Uint | Numeric::Sint)
    }

    /// Whether a shader sees floats that can be outside the range from 0 to 1.
    pub fn is_signed_or_float(&self) -> bool {
        matches!(self.channels[0].numeric, Numeric::Snorm | Numeric::Sfloat | Numeric::Ufloat)
    }

    /// Most images are of this format, so it gets loops that are compiled for it.
    #[inline]
    pub(crate) fn is_rgba8(&self) -> bool {
        self.number == RGBA8_NUMBER
    }

    /// The texel at the start of `bytes`, as a shader sees it. Missing colours are 0, and a missing alpha is 1.
    ///
    /// # Panics
    ///
    /// If `bytes` is shorter than a texel.
    #[inline]
    pub fn decode(&self, bytes: &[u8]) -> Texel {
        match bytes.first_chunk() {
            Some(bytes) if self.is_rgba8() => decode_rgba8(*bytes),
            _ => self.decode_channels(bytes),
        }
    }

    /// Stores a texel at the start of `bytes`, rounded and clamped to what the format holds.
    ///
    /// # Panics
    ///
    /// If `bytes` is shorter than a texel.
    #[inline(always)]
    pub fn encode(&self, texel: Texel, bytes: &mut [u8]) {
        match bytes.first_chunk_mut::<4>() {
            Some(bytes) if self.is_rgba8() => {
                for (byte, value) in bytes.iter_mut().zip(texel) {
                    *byte = UNORM8.encode(value) as u8;
                }
            }
            _ if self.number == RGBA32F_NUMBER => {
                bytes[..16].copy_from_slice(texel.map(|value| (value as f32).to_le_bytes()).as_flattened())
            }
            _ => self.encode_channels(texel, bytes),
        }
    }

    fn decode_channels(&self, bytes: &[u8]) -> Texel {
        let mut texel = [0.0, 0.0, 0.0, 1.0];
        for channel in self.channels() {
            self.place(*channel).into_iter().for_each(|place| texel[place] = channel.decode(channel.read(bytes)));
        }
        texel
    }

    fn encode_channels(&self, texel: Texel, bytes: &mut [u8]) {
        for channel in self.channels() {
            channel.write(bytes, self.place(*channel).map_or(0, |place| channel.encode(texel[place])));
        }
    }

    /// Which of a [`Texel`]'s four values a channel holds.
    pub(crate) fn place(&self, channel: Channel) -> Option<usize> {
        match channel.letter {
            b'R' | b'D' => Some(0),
            b'G' => Some(1),
            b'B' => Some(2),
            b'A' => Some(3),
            b'S' => Some(usize::from(self.count) - 1),
            _ => None,
        }
    }
}

impl Channel {
    #[inline]
    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// The bytes of a texel that hold the channel.
    pub fn bytes(self) -> std::ops::Range<usize> {
        usize::from(self.shift) / 8..(usize::from(self.shift) + usize::from(self.bits)).div_ceil(8)
    }

    pub fn read(self, texel: &[u8]) -> u64 {
        texel[self.bytes()].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)) >> (self.shift % 8)
            & self.mask()
    }

    pub fn write(self, texel: &mut [u8], bits: u64) {
        let (bits, mask) = ((bits & self.mask()) << (self.shift % 8), self.mask() << (self.shift % 8));
        for (index, byte) in texel[self.bytes()].iter_mut().enumerate() {
            *byte = *byte & !(mask >> (8 * index)) as u8 | (bits >> (8 * index)) as u8;
        }
    }

    /// The type of a channel that is a whole number or float, as opposed to some bits of a packed texel.
    pub fn scalar(self) -> Option<Scalar> {
        match self.numeric {
            Numeric::Sfloat => Scalar::float(self.bits.into(), None),
            numeric => {
                Scalar::integer(self.bits.into(), matches!(numeric, Numeric::Snorm | Numeric::Sscaled | Numeric::Sint))
            }
        }
    }

    #[inline(always)]
    pub fn decode(self, bits: u64) -> f64 {
        // No normalised channel has 64 bits, and signed numbers convert faster.
        let unit = || bits as i64 as f64 / self.mask() as i64 as f64;
        let signed = ((bits << (64 - self.bits)) as i64 >> (64 - self.bits)) as f64;
        match self.numeric {
            Numeric::Srgb if self.letter != b'A' => match unit() {
                dark @ ..=0.04045 => dark / 12.92,
                light => libm::pow((light + 0.055) / 1.055, 2.4),
            },
            Numeric::Unorm | Numeric::Srgb => unit(),
            Numeric::Snorm => (signed / (self.mask() >> 1) as f64).max(-1.0),
            Numeric::Uscaled | Numeric::Uint => bits as f64,
            Numeric::Sscaled | Numeric::Sint => signed,
            Numeric::Sfloat => self.scalar().map_or(0.0, |scalar| scalar.to_f64(bits)),
            // A half without its sign and its lowest bits.
            Numeric::Ufloat => Scalar::F16.to_f64(bits << (15 - self.bits)),
        }
    }

    #[inline(always)]
    pub fn encode(self, value: f64) -> u64 {
        let (most, half) = (self.mask() as f64, (self.mask() >> 1) as f64);
        let scaled = match self.numeric {
            Numeric::Srgb if self.letter != b'A' => match value.clamp(0.0, 1.0) {
                dark @ ..=0.003_130_8 => dark * 12.92 * most,
                light => (1.055 * libm::pow(light, 1.0 / 2.4) - 0.055) * most,
            },
            Numeric::Unorm | Numeric::Srgb => value.clamp(0.0, 1.0) * most,
            Numeric::Snorm => value.clamp(-1.0, 1.0) * half,
            Numeric::Uscaled | Numeric::Uint => value.clamp(0.0, most),
            Numeric::Sscaled | Numeric::Sint => value.clamp(-half - 1.0, half),
            Numeric::Sfloat => return self.scalar().map_or(0, |scalar| unflagged(scalar.of_f64(value))),
            Numeric::Ufloat => {
                return unflagged(Scalar::F16.of_f64_rounded(value.max(0.0), Rounding::TowardZero)) >> (15 - self.bits);
            }
        };
        scaled.round_ties_even() as i64 as u64
    }
}
