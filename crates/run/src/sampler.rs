//! How a texture is sampled. Each enumeration is in Vulkan's order.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AddressMode {
    #[default]
    Repeat,
    MirroredRepeat,
    ClampToEdge,
    ClampToBorder,
    MirrorClampToEdge,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Border {
    #[default]
    TransparentBlack,
    OpaqueBlack,
    OpaqueWhite,
}

/// One bit each for less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}

impl Compare {
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        let is_unordered_truth = matches!(self, Compare::NotEqual | Compare::Always);
        left.partial_cmp(&right).map_or(is_unordered_truth, |order| self as u8 >> (order as i8 + 1) & 1 == 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    pub magnify: Filter,
    pub minify: Filter,
    pub mipmap: Filter,
    pub address_modes: [AddressMode; 3],
    pub border: Border,
    /// The border is for a texture of integers.
    pub integer_border: bool,
    pub min_lod: f32,
    pub max_lod: f32,
    /// Coordinates run from 0 to 1, not over the texels.
    pub normalized: bool,
    pub compare: Option<Compare>,
}

impl Sampler {
    /// Integers cannot be filtered, so they take the nearest texel. The border is of the format's kind.
    #[inline]
    pub(crate) fn for_format(self, format: crate::Format) -> Sampler {
        let nearest = Filter::Nearest;
        match format.is_integer() {
            true => Sampler { magnify: nearest, minify: nearest, mipmap: nearest, integer_border: true, ..self },
            false => Sampler { integer_border: false, ..self },
        }
    }
}

impl Default for Sampler {
    fn default() -> Sampler {
        Sampler {
            magnify: Filter::Nearest,
            minify: Filter::Nearest,
            mipmap: Filter::Nearest,
            address_modes: [AddressMode::Repeat; 3],
            border: Border::TransparentBlack,
            integer_border: false,
            min_lod: 0.0,
            max_lod: 1000.0,
            normalized: true,
            compare: None,
        }
    }
}
