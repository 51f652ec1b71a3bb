//! Versions, and what each has.

use crate::Options;
use crate::language::Printer;

/// In place of a version: none has it.
pub const NEVER: u32 = u32::MAX;

/// The language that is being written.
#[derive(Clone, Copy)]
pub struct Target {
    pub version: u32,
    pub is_es: bool,
    pub is_vulkan: bool,
    /// Whether the version may rise to one that has a feature.
    may_rise: bool,
}

/// Something that not every GLSL has: the first versions with it, and the extensions that give it to earlier ones.
#[derive(Clone, Copy)]
pub struct Feature {
    /// What to call it in a refusal.
    pub name: &'static str,
    pub desktop: u32,
    pub es: u32,
    /// Extensions are separated by spaces, and all are needed. Each list goes with the first version that can use it.
    pub desktop_extensions: (u32, &'static str),
    pub es_extensions: (u32, &'static str),
    pub is_only_for_vulkan: bool,
}

impl Feature {
    pub const fn since(name: &'static str, desktop: u32, es: u32) -> Feature {
        Feature {
            name,
            desktop,
            es,
            desktop_extensions: (NEVER, ""),
            es_extensions: (NEVER, ""),
            is_only_for_vulkan: false,
        }
    }

    /// One that only these extensions give, to desktop GLSL and to ESSL 310.
    pub const fn extension(extensions: &'static str) -> Feature {
        Feature::since(extensions, NEVER, NEVER).or(140, extensions).or_es(310, extensions)
    }

    /// The same, for one that OpenGL lacks.
    pub const fn vulkan(extensions: &'static str) -> Feature {
        Feature { is_only_for_vulkan: true, ..Feature::extension(extensions) }
    }

    /// The same, for one that needs GLSL 460.
    pub const fn rays(extensions: &'static str) -> Feature {
        Feature { es_extensions: (NEVER, ""), ..Feature::vulkan(extensions).or(460, extensions) }
    }

    pub const fn or(self, version: u32, extensions: &'static str) -> Feature {
        Feature { desktop_extensions: (version, extensions), ..self }
    }

    pub const fn or_es(self, version: u32, extensions: &'static str) -> Feature {
        Feature { es_extensions: (version, extensions), ..self }
    }
}

pub const ALWAYS: Feature = Feature::since("", 0, 0);
pub const UNSIGNED: Feature = Feature::since("unsigned integers", 130, 300).or(120, "GL_EXT_gpu_shader4");
pub const BITS: Feature = Feature::since("operations on bits", 130, 300).or(120, "GL_EXT_gpu_shader4");
pub const BIT_CASTS: Feature = Feature::since("the bits of a float", 330, 300).or(120, "GL_ARB_shader_bit_encoding");
pub const BIT_FIELDS: Feature =
    Feature::since("bit fields, carries and exponents", 400, 310).or(150, "GL_ARB_gpu_shader5");
pub const DOUBLES: Feature = Feature::since("double precision", 400, NEVER).or(150, "GL_ARB_gpu_shader_fp64");
pub const PRECISE: Feature =
    Feature::since("`precise`", 400, 320).or(150, "GL_ARB_gpu_shader5").or_es(310, "GL_EXT_gpu_shader5");
pub const INDEXED_RESOURCES: Feature = Feature { name: "a variable index into an array of resources", ..PRECISE };
pub const NESTED_ARRAYS: Feature = Feature::since("arrays of arrays", 430, 310).or(120, "GL_ARB_arrays_of_arrays");
pub const ARRAY_VALUES: Feature = Feature::since("arrays as values", 120, 300);
pub const STORAGE_BUFFERS: Feature =
    Feature::since("storage buffers", 430, 310).or(400, "GL_ARB_shader_storage_buffer_object");
pub const STORAGE_IMAGES: Feature =
    Feature::since("storage images", 420, 310).or(130, "GL_ARB_shader_image_load_store");
pub const UNIFORM_BLOCKS: Feature = Feature::since("uniform blocks", 140, 300);
pub const IO_BLOCKS: Feature =
    Feature::since("blocks of inputs and outputs", 150, 320).or_es(310, "GL_EXT_shader_io_blocks");
pub const ENHANCED_LAYOUTS: Feature =
    Feature::since("explicit components and offsets", 440, NEVER).or(140, "GL_ARB_enhanced_layouts");
pub const SAMPLES: Feature = Feature::since("shading by sample", 400, 320)
    .or(130, "GL_ARB_sample_shading")
    .or_es(300, "GL_OES_sample_variables");
pub const INTERPOLATION: Feature = Feature::since("interpolation at a sample", 400, 320)
    .or(150, "GL_ARB_gpu_shader5")
    .or_es(300, "GL_OES_shader_multisample_interpolation");
pub const GEOMETRY: Feature = Feature::since("geometry shaders", 150, 320).or_es(310, "GL_EXT_geometry_shader");
pub const RAY_TRACING: Feature = Feature::rays("GL_EXT_ray_tracing");
pub const RAY_QUERIES: Feature = Feature::rays("GL_EXT_ray_query");
pub const MESHES: Feature = Feature::vulkan("GL_EXT_mesh_shader");
pub const SUBGROUPS: Feature = Feature::extension("GL_KHR_shader_subgroup_basic");
pub const BALLOTS: Feature = Feature::extension("GL_KHR_shader_subgroup_ballot");
pub const NON_UNIFORM: Feature = Feature::vulkan("GL_EXT_nonuniform_qualifier");
pub const SCOPES: Feature = Feature::vulkan("GL_KHR_memory_scope_semantics");
pub const SECOND_MATRICES: Feature = Feature::vulkan("GL_KHR_cooperative_matrix GL_NV_cooperative_matrix2");
pub const BARYCENTRICS: Feature = Feature::extension("GL_EXT_fragment_shader_barycentric");
pub const EXPLICIT_INTERPOLATION: Feature = Feature::extension("GL_AMD_shader_explicit_vertex_parameter");
pub const INTERLOCK: Feature =
    Feature::extension("GL_ARB_fragment_shader_interlock").or_es(310, "GL_NV_fragment_shader_interlock");

impl Target {
    /// `None` if there is no such version.
    pub fn new(options: &Options) -> Option<Target> {
        let version = options.version.unwrap_or(if options.es { 310 } else { 450 });
        let known: &[u32] = if options.es {
            &[100, 300, 310, 320]
        } else {
            &[110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460]
        };
        let target =
            Target { version, is_es: options.es, is_vulkan: options.vulkan, may_rise: options.version.is_none() };
        (known.contains(&version) && (!options.vulkan || target.is_since(140, 310))).then_some(target)
    }

    /// The language that `options` ask for, as a message names it.
    pub fn describe(options: &Options) -> String {
        let version = options.version.map(|version| format!(" {version}")).unwrap_or_default();
        format!(
            "{}{version} for {}",
            if options.es { "ESSL" } else { "GLSL" },
            if options.vulkan { "Vulkan" } else { "OpenGL" }
        )
    }

    pub fn is_since(self, desktop: u32, es: u32) -> bool {
        self.version >= if self.is_es { es } else { desktop }
    }

    /// Whether this is a version with `attribute`, `varying` and `texture2D`.
    pub fn is_legacy(self) -> bool {
        !self.is_since(130, 300)
    }

    /// Whether a feature needs no extension.
    pub fn has(self, feature: Feature) -> bool {
        self.is_since(feature.desktop, feature.es)
    }

    /// The version that has a feature, with the extensions that it needs there.
    fn way_to(self, feature: Feature) -> Option<(u32, &'static str)> {
        let (core, extended) = if self.is_es {
            (feature.es, feature.es_extensions)
        } else {
            (feature.desktop, feature.desktop_extensions)
        };
        let is_open = |&(version, _): &(u32, &str)| version <= self.version || self.may_rise && version != NEVER;
        [(core, ""), extended].into_iter().find(is_open).filter(|_| self.is_vulkan || !feature.is_only_for_vulkan)
    }

    /// Whether a feature can be had at all.
    pub fn can_have(self, feature: Feature) -> bool {
        self.has(feature) && !feature.is_only_for_vulkan || self.way_to(feature).is_some()
    }
}

/// Gets a feature for the text, or refuses the shader.
#[inline(always)]
pub fn need(printer: &mut Printer, feature: Feature) {
    if !printer.language.target.has(feature) {
        acquire(printer, feature);
    }
}

fn acquire(printer: &mut Printer, feature: Feature) {
    let language = &mut printer.language;
    let Some((version, extensions)) = language.target.way_to(feature) else {
        let prefix = if feature.name.starts_with("GL_") { "what needs " } else { "" };
        return printer.refuse(format_args!("{prefix}{}", feature.name));
    };
    language.target.version = language.target.version.max(version);
    for extension in extensions.split_ascii_whitespace() {
        if !language.extensions.contains(&extension) {
            language.extensions.push(extension);
        }
    }
}
