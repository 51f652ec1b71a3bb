//! How a texture is sampled. Each enumeration is in Vulkan's order.

/// How a value is found between texels, or between mipmap levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// The nearest one.
    #[default]
    Nearest,
    /// The mean of those around it, weighted by nearness.
    Linear,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AddressMode {
    /// The texture again.
    #[default]
    Repeat,
    /// The texture again, with every other copy mirrored.
    MirroredRepeat,
    /// The texel at the edge.
    ClampToEdge,
    /// The [`Border`] colour.
    ClampToBorder,
    /// One mirrored copy, and then its edge.
    MirrorClampToEdge,
}

/// The colour around a texture, for [`AddressMode::ClampToBorder`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Border {
    /// (0, 0, 0, 0)
    #[default]
    TransparentBlack,
    /// (0, 0, 0, 1)
    OpaqueBlack,
    /// (1, 1, 1, 1)
    OpaqueWhite,
}

/// A comparison. Its number has one bit each for less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    /// False.
    Never,
    /// `<`
    Less,
    /// `==`
    Equal,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `!=`
    NotEqual,
    /// `>=`
    GreaterOrEqual,
    /// True.
    Always,
}

impl Compare {
    /// Whether `left` and `right` compare in this way. A NaN is only ever unequal.
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        let is_unordered_truth = matches!(self, Compare::NotEqual | Compare::Always);
        left.partial_cmp(&right).map_or(is_unordered_truth, |order| self as u8 >> (order as i8 + 1) & 1 == 1)
    }
}

/// A `VkSampler`. The default takes the nearest texel and repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    /// The filter where a texel covers more than a pixel.
    pub magnify: Filter,
    /// The filter where it covers less.
    pub minify: Filter,
    /// The filter between mipmap levels.
    pub mipmap: Filter,
    /// For each of the three axes.
    pub address_modes: [AddressMode; 3],
    /// The colour beyond an edge that clamps to a border.
    pub border: Border,
    /// The border is for a texture of integers.
    pub integer_border: bool,
    /// The finest level of detail that may be used.
    pub min_lod: f32,
    /// The coarsest.
    pub max_lod: f32,
    /// Coordinates run from 0 to 1, not over the texels.
    pub normalized: bool,
    /// For a shadow sampler: how the reference is compared with each texel.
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
