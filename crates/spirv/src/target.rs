//! SPIR-V versions, and the environments that consume modules.

use std::fmt;
use std::str::FromStr;

/// A version of SPIR-V or of a client API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version {
    /// The number before the point.
    pub major: u8,
    /// The number after the point.
    pub minor: u8,
}

impl Version {
    /// Version 1.0.
    pub const V1_0: Version = Version::new(1, 0);
    /// Version 1.1.
    pub const V1_1: Version = Version::new(1, 1);
    /// Version 1.2.
    pub const V1_2: Version = Version::new(1, 2);
    /// Version 1.3.
    pub const V1_3: Version = Version::new(1, 3);
    /// Version 1.4.
    pub const V1_4: Version = Version::new(1, 4);
    /// Version 1.5.
    pub const V1_5: Version = Version::new(1, 5);
    /// Version 1.6.
    pub const V1_6: Version = Version::new(1, 6);
    /// The newest version of SPIR-V that the grammar describes.
    pub const LATEST: Version = Version::V1_6;

    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Version { major, minor }
    }

    /// From the second word of a module's header.
    pub const fn from_word(word: u32) -> Self {
        Version::new((word >> 16) as u8, (word >> 8) as u8)
    }

    /// As a module's header holds it.
    pub const fn word(self) -> u32 {
        (self.major as u32) << 16 | (self.minor as u32) << 8
    }

    /// Reads a SPIR-V version such as `1.3` or `spv1.3`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix("spirv").or(text.strip_prefix("spv")).unwrap_or(text);
        let [b'1', b'.', minor @ b'0'..=b'9'] = digits.as_bytes() else { return None };
        Some(Version::new(1, minor - b'0')).filter(|&version| version <= Version::LATEST)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// The client whose rules apply on top of SPIR-V's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    /// None: only SPIR-V's own rules apply.
    Universal,
    /// Vulkan.
    Vulkan,
    /// OpenGL with `GL_ARB_gl_spirv`.
    OpenGl,
    /// OpenCL's full profile.
    OpenCl,
    /// OpenCL's embedded profile.
    OpenClEmbedded,
}

/// A client API at a version, and the SPIR-V version to use with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetEnv {
    api: Api,
    api_version: Version,
    spirv: Version,
}

const fn env(api: Api, major: u8, minor: u8, spirv: Version) -> TargetEnv {
    TargetEnv { api, api_version: Version::new(major, minor), spirv }
}

impl TargetEnv {
    /// Vulkan 1.0, with SPIR-V 1.0.
    pub const VULKAN_1_0: Self = env(Api::Vulkan, 1, 0, Version::V1_0);
    /// Vulkan 1.1, with SPIR-V 1.3.
    pub const VULKAN_1_1: Self = env(Api::Vulkan, 1, 1, Version::V1_3);
    /// Vulkan 1.1 with `VK_KHR_spirv_1_4`.
    pub const VULKAN_1_1_SPIRV_1_4: Self = env(Api::Vulkan, 1, 1, Version::V1_4);
    /// Vulkan 1.2, with SPIR-V 1.5.
    pub const VULKAN_1_2: Self = env(Api::Vulkan, 1, 2, Version::V1_5);
    /// Vulkan 1.3, with SPIR-V 1.6.
    pub const VULKAN_1_3: Self = env(Api::Vulkan, 1, 3, Version::V1_6);
    /// Vulkan 1.4, with SPIR-V 1.6.
    pub const VULKAN_1_4: Self = env(Api::Vulkan, 1, 4, Version::V1_6);
    /// OpenGL 4.5, with SPIR-V 1.0.
    pub const OPENGL_4_5: Self = env(Api::OpenGl, 4, 5, Version::V1_0);
    /// SPIR-V's own rules at its latest version.
    pub const UNIVERSAL: Self = Self::universal(Version::LATEST);

    /// SPIR-V's own rules at a version.
    pub const fn universal(spirv: Version) -> Self {
        TargetEnv { api: Api::Universal, api_version: spirv, spirv }
    }

    /// The same client with another version of SPIR-V, as `--target-spv` asks.
    pub const fn with_spirv_version(self, spirv: Version) -> Self {
        if matches!(self.api, Api::Universal) { Self::universal(spirv) } else { TargetEnv { spirv, ..self } }
    }

    /// The client.
    pub const fn api(self) -> Api {
        self.api
    }

    /// The client's version; without a client, SPIR-V's.
    pub const fn api_version(self) -> Version {
        self.api_version
    }

    /// The latest version of SPIR-V that the environment takes.
    pub const fn spirv_version(self) -> Version {
        self.spirv
    }

    /// Whether the client is any version of Vulkan.
    pub const fn is_vulkan(self) -> bool {
        matches!(self.api, Api::Vulkan)
    }

    /// Whether the client is any version of OpenGL.
    pub const fn is_opengl(self) -> bool {
        matches!(self.api, Api::OpenGl)
    }

    /// Whether the client is OpenCL, in either profile.
    pub const fn is_opencl(self) -> bool {
        matches!(self.api, Api::OpenCl | Api::OpenClEmbedded)
    }

    /// The client at this version with its usual SPIR-V version, if there is such a client.
    fn client(api: Api, version: Version) -> Option<Self> {
        let spirv = match (api, version.major, version.minor) {
            (Api::Universal, ..) if (Version::V1_0..=Version::LATEST).contains(&version) => version,
            (Api::Vulkan, 1, 0) | (Api::OpenGl, 4, 0..=3 | 5 | 6) => Version::V1_0,
            (Api::Vulkan, 1, 1) => Version::V1_3,
            (Api::Vulkan, 1, 2) => Version::V1_5,
            (Api::Vulkan, 1, 3 | 4) => Version::V1_6,
            (Api::OpenCl | Api::OpenClEmbedded, 1, 2) | (Api::OpenCl | Api::OpenClEmbedded, 2, 0 | 1) => Version::V1_0,
            (Api::OpenCl | Api::OpenClEmbedded, 2, 2) => Version::V1_2,
            _ => return None,
        };
        Some(TargetEnv { api, api_version: version, spirv })
    }

    fn parse(text: &str) -> Option<Self> {
        match text {
            "vulkan" => return Some(Self::VULKAN_1_0),
            "opengl" => return Some(Self::OPENGL_4_5),
            _ => {}
        }
        let (name, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let (digits, suffix) = rest.split_at_checked(3)?;
        let [major, b'.', minor @ b'0'..=b'9'] = digits.as_bytes() else { return None };
        let version = Version::new(major - b'0', minor - b'0');
        let (suffix, spirv) = suffix.split_at(suffix.find("spv").unwrap_or(suffix.len()));
        let api = match (name, suffix) {
            ("spv" | "spirv", "") if spirv.is_empty() => Api::Universal,
            ("opengl", "") => Api::OpenGl,
            ("opencl", "") => Api::OpenCl,
            ("opencl", "embedded") => Api::OpenClEmbedded,
            ("vulkan", "") => Api::Vulkan,
            _ => return None,
        };
        let usual = Self::client(api, version)?;
        if spirv.is_empty() { Some(usual) } else { Some(usual.with_spirv_version(Version::parse(spirv)?)) }
    }
}

impl Default for TargetEnv {
    fn default() -> Self {
        Self::UNIVERSAL
    }
}

/// The text that was given where a [`TargetEnv`] was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown target environment `{0}`: use vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6, \
     opengl4.0 to opengl4.6, or opencl1.2 to opencl2.2 (with or without `embedded`)"
)]
pub struct UnknownTargetEnv(pub String);

impl FromStr for TargetEnv {
    type Err = UnknownTargetEnv;

    fn from_str(text: &str) -> Result<Self, UnknownTargetEnv> {
        Self::parse(text).ok_or_else(|| UnknownTargetEnv(text.to_owned()))
    }
}

/// As `--target-env` spells it.
impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = self.api_version;
        match self.api {
            Api::Universal => return write!(f, "spv{version}"),
            Api::Vulkan => write!(f, "vulkan{version}"),
            Api::OpenGl => write!(f, "opengl{version}"),
            Api::OpenCl => write!(f, "opencl{version}"),
            Api::OpenClEmbedded => write!(f, "opencl{version}embedded"),
        }?;
        if Self::client(self.api, version) == Some(*self) { Ok(()) } else { write!(f, "spv{}", self.spirv) }
    }
}

#[cfg(feature = "serde")]
mod as_strings {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{TargetEnv, Version};

    impl Serialize for Version {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(self)
        }
    }

    impl<'de> Deserialize<'de> for Version {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let text = String::deserialize(deserializer)?;
            Version::parse(&text).ok_or_else(|| D::Error::custom(format!("`{text}` is not a version of SPIR-V")))
        }
    }

    impl Serialize for TargetEnv {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(self)
        }
    }

    impl<'de> Deserialize<'de> for TargetEnv {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
        }
    }
}
