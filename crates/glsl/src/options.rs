//! What a caller can choose.

use std::sync::Arc;

use shadewright_spirv::{ExecutionModel, Version};

use crate::tables::Resource;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// A stage, its file suffix, its name in messages, its other spelling on command lines, and its execution model.
#[rustfmt::skip]
const STAGES: [(Stage, &str, &str, &str, ExecutionModel); 14] = [
    (Stage::Vertex,         "vert",  "vertex",                  "vertex",       ExecutionModel::Vertex),
    (Stage::TessControl,    "tesc",  "tessellation control",    "tesscontrol",  ExecutionModel::TessellationControl),
    (Stage::TessEvaluation, "tese",  "tessellation evaluation", "tesseval",     ExecutionModel::TessellationEvaluation),
    (Stage::Geometry,       "geom",  "geometry",                "geometry",     ExecutionModel::Geometry),
    (Stage::Fragment,       "frag",  "fragment",                "fragment",     ExecutionModel::Fragment),
    (Stage::Compute,        "comp",  "compute",                 "compute",      ExecutionModel::GLCompute),
    (Stage::Task,           "task",  "task",                    "task",         ExecutionModel::TaskEXT),
    (Stage::Mesh,           "mesh",  "mesh",                    "mesh",         ExecutionModel::MeshEXT),
    (Stage::RayGeneration,  "rgen",  "ray-generation",          "raygen",       ExecutionModel::RayGenerationKHR),
    (Stage::Intersection,   "rint",  "intersection",            "intersection", ExecutionModel::IntersectionKHR),
    (Stage::AnyHit,         "rahit", "any-hit",                 "anyhit",       ExecutionModel::AnyHitKHR),
    (Stage::ClosestHit,     "rchit", "closest-hit",             "closest",      ExecutionModel::ClosestHitKHR),
    (Stage::Miss,           "rmiss", "miss",                    "miss",         ExecutionModel::MissKHR),
    (Stage::Callable,       "rcall", "callable",                "callable",     ExecutionModel::CallableKHR),
];

impl Stage {
    /// Every stage, in pipeline order.
    pub fn all() -> impl Iterator<Item = Self> {
        STAGES.iter().map(|row| row.0)
    }
    /// From a suffix such as `frag`, or a name such as `fragment`.
    pub fn from_name(name: &str) -> Option<Self> {
        STAGES.iter().find(|row| row.1 == name || row.3 == name).map(|row| row.0)
    }

    /// The stage whose entry points have this execution model.
    pub fn from_model(model: ExecutionModel) -> Option<Self> {
        STAGES.iter().find(|row| row.4 == model).map(|row| row.0)
    }

    /// From a name that ends in `.frag` or `.frag.glsl`, and so on.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (_, suffix) = name.strip_suffix(".glsl").unwrap_or(&name).rsplit_once('.')?;
        STAGES.iter().find(|row| row.1 == suffix).map(|row| row.0)
    }

    pub fn suffix(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].2
    }

    pub(crate) fn model(self) -> ExecutionModel {
        STAGES[self as usize].4
    }

    pub(crate) fn is_ray_tracing(self) -> bool {
        self >= Self::RayGeneration
    }

    pub(crate) fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }
}

/// Whose rules apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Client {
    #[default]
    Vulkan,
    /// OpenGL with SPIR-V.
    OpenGl,
    /// Plain OpenGL or OpenGL ES: shaders are checked, and no SPIR-V is made.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Profile {
    Core,
    Compatibility,
    Es,
}

/// What a `#version` directive says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct LanguageVersion {
    pub number: u16,
    pub profile: Profile,
}

impl LanguageVersion {
    /// From its number and the profile's name, which may be empty.
    pub fn new(number: u16, profile: &str) -> Result<Self, &'static str> {
        let is_es = matches!(number, 300 | 310 | 320);
        let profile = match (number, profile) {
            _ if !is_es && !matches!(number, 100..=150 | 330 | 400..=460) || !number.is_multiple_of(10) => {
                return Err("there is no such version");
            }
            (100, "") => Profile::Es,
            (_, "es") if is_es => Profile::Es,
            _ if is_es => return Err("versions 300, 310 and 320 need the `es` profile"),
            (_, "") | (150.., "core") => Profile::Core,
            (150.., "compatibility") => Profile::Compatibility,
            (150.., "es") => return Err("only versions 300, 310 and 320 have the `es` profile"),
            (150.., _) => return Err("the profile must be `core`, `compatibility` or `es`"),
            _ => return Err("versions before 150 have no profile"),
        };
        Ok(Self { number, profile })
    }

    /// From a spelling such as `450`, `450core` or `310es`.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, profile) = text.split_at_checked(3)?;
        let number = number.parse().ok()?;
        Self::new(number, profile).or_else(|_| Self::new(number, if profile.is_empty() { "es" } else { "?" })).ok()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum DebugInfo {
    /// Not even names.
    Stripped,
    #[default]
    Names,
    /// `OpLine` and the source text.
    Lines,
    /// `NonSemantic.Shader.DebugInfo.100`, without the source text.
    NonSemantic,
    NonSemanticWithSource,
}

/// The kinds of resource whose bindings can be shifted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum ResourceKind {
    Sampler,
    Texture,
    CombinedSampler,
    Image,
    UniformBuffer,
    StorageBuffer,
    AccelerationStructure,
}

/// A number that is added to bindings. The last shift that fits a resource counts, one for its set before others.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct BindingShift {
    pub kind: ResourceKind,
    pub stage: Option<Stage>,
    pub set: Option<u32>,
    pub by: u32,
}

/// A block that relaxed rules make for loose declarations.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct DefaultBlock {
    pub name: String,
    pub set: Option<u32>,
    pub binding: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum BlockBacking {
    Uniform,
    Buffer,
    PushConstant,
}

/// `GL_EXT_vulkan_glsl_relaxed`: loose uniforms, atomic counters, `gl_VertexID` and `gl_InstanceID` for Vulkan.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct RelaxedRules {
    pub uniforms: DefaultBlock,
    /// Each binding gets a block, whose name ends in `_BINDING`.
    pub counters: DefaultBlock,
    /// Changes the storage of blocks, by name.
    pub backings: Vec<(String, BlockBacking)>,
}

impl Default for RelaxedRules {
    fn default() -> Self {
        let block = |name: &str| DefaultBlock { name: name.to_owned(), set: None, binding: None };
        Self {
            uniforms: block("gl_DefaultUniformBlock"),
            counters: block("gl_AtomicCounterBlock"),
            backings: Vec::new(),
        }
    }
}

/// The limits behind `gl_MaxDrawBuffers` and its kin. Those that are not set have glslang's defaults.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "String", try_from = "String")
)]
pub struct Resources(Vec<(Resource, i32)>);

impl Resources {
    /// In the order of a `.conf` file.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Resource::ALL.into_iter().map(Resource::name)
    }

    /// Applies the text of a `.conf` file: names, each followed by its value.
    pub fn configure(&mut self, text: &str) -> Result<(), String> {
        let mut words = text.split_whitespace();
        while let Some(name) = words.next() {
            let resource = Resource::ALL.into_iter().find(|resource| resource.name() == name);
            let resource = resource.ok_or_else(|| format!("invalid resource limit: {name}"))?;
            let value = words.next().ok_or_else(|| format!("missing value after limit: {name}"))?;
            self.0.push((resource, value.parse().map_err(|_| format!("invalid value for {name}: '{value}'"))?));
        }
        Ok(())
    }

    pub(crate) fn are_configured(&self) -> bool {
        !self.0.is_empty()
    }

    pub(crate) fn get(&self, resource: Resource) -> i32 {
        self.0.iter().rfind(|set| set.0 == resource).map_or_else(|| resource.default_value(), |set| set.1)
    }
}

/// The limits that are set, as the text of a `.conf` file.
impl From<Resources> for String {
    fn from(Resources(set): Resources) -> String {
        set.iter().map(|(resource, value)| format!("{} {value}\n", resource.name())).collect()
    }
}

/// From the text of a `.conf` file.
impl TryFrom<String> for Resources {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut resources = Self::default();
        resources.configure(&text).map(|()| resources)
    }
}

/// The text of a `.conf` file.
impl std::fmt::Display for Resources {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Resource::ALL.into_iter().try_for_each(|it| writeln!(formatter, "{} {}", it.name(), self.get(it)))
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Options {
    pub client: Client,
    pub spirv_version: Version,
    /// For a shader without `#version`.
    pub default_version: LanguageVersion,
    /// Overrides `#version`.
    pub forced_version: Option<LanguageVersion>,
    /// Text that is read right after `#version`; see [`Self::define`].
    pub preamble: String,
    /// Allows `#include` without an `#extension` directive.
    pub always_include: bool,
    /// The entry point's name in the module.
    pub entry_point: Option<String>,
    /// The entry point's name in the source, if that is not `main`.
    pub source_entry_point: Option<String>,
    pub debug_info: DebugInfo,
    /// The compiler's arguments, for non-semantic debug information: a debugger compiles an edited shader with them.
    pub command_line: String,
    /// Reports diagnostics, but makes no module.
    pub check_only: bool,
    /// Whether the files of a stage must make a whole program. If not, SPIR-V exports and imports functions.
    pub link: bool,
    /// Whether each stage's inputs must be written by the stage before.
    pub validate_io: bool,
    /// Drops the inputs that a stage never names, and the outputs that the next stage then lacks.
    pub trim_interfaces: bool,
    /// Turns a few errors that drivers tolerate into warnings.
    pub relaxed_errors: bool,
    /// Stands in for glslang. What glslang lets pass against the specification gets no warning. What Vulkan lacks, such
    /// as rectangle images, is accepted too, and the module then fails validation: see [`Module::is_beyond_vulkan`](crate::Module).
    pub beyond_vulkan: bool,
    pub relaxed_rules: Option<RelaxedRules>,
    pub resources: Resources,
    /// Allows sets and bindings beyond 62 and 65534.
    pub relax_binding_limits: bool,
    pub auto_locations: bool,
    pub auto_bindings: bool,
    /// Numbers each kind of resource from 0, as OpenGL does.
    pub bindings_per_kind: bool,
    pub binding_shifts: Vec<BindingShift>,
    /// The set of resources that name none, for one stage or for all.
    pub default_sets: Vec<(Option<Stage>, u32)>,
    /// Sets and bindings for resources, by stage and name.
    pub explicit_bindings: Vec<(Option<Stage>, String, u32, u32)>,
    /// The first automatic location of a uniform.
    pub uniform_base: u32,
    pub uniform_locations: Vec<(String, u32)>,
    /// Emits functions that nothing calls.
    pub keep_uncalled: bool,
    /// `min`, `max` and `clamp` prefer the operand that is not NaN.
    pub nan_clamp: bool,
    /// Negates the `y` of `gl_Position` in each vertex that a vertex, tessellation evaluation or geometry shader puts out.
    pub invert_y: bool,
    /// Starts each variable without an initializer, and each `out` parameter, at zero, as WebGL does.
    pub zero_variables: bool,
    /// Gives every storage image the format `Unknown`.
    pub no_storage_format: bool,
    /// From SPIR-V 1.6 on, `discard` ends the invocation instead of demoting it.
    pub discard_is_terminate: bool,
    /// Lets a vector start at any component that does not make it cross 16 bytes, as in HLSL.
    pub hlsl_offsets: bool,
    /// Makes textures combined samplers, and drops sampler variables.
    pub combine_samplers: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            client: Client::Vulkan,
            spirv_version: Version::V1_0,
            default_version: LanguageVersion { number: 110, profile: Profile::Core },
            forced_version: None,
            preamble: String::new(),
            always_include: true,
            entry_point: None,
            source_entry_point: None,
            debug_info: DebugInfo::Names,
            command_line: String::new(),
            check_only: false,
            link: true,
            validate_io: false,
            trim_interfaces: false,
            relaxed_errors: false,
            beyond_vulkan: false,
            relaxed_rules: None,
            resources: Resources::default(),
            relax_binding_limits: false,
            auto_locations: false,
            auto_bindings: false,
            bindings_per_kind: false,
            binding_shifts: Vec::new(),
            default_sets: Vec::new(),
            explicit_bindings: Vec::new(),
            uniform_base: 0,
            uniform_locations: Vec::new(),
            keep_uncalled: false,
            nan_clamp: false,
            invert_y: false,
            zero_variables: false,
            no_storage_format: false,
            discard_is_terminate: false,
            hlsl_offsets: false,
            combine_samplers: false,
        }
    }
}

impl Options {
    /// Defines a macro. A line break in the value is a space, or nothing after a backslash, so that the value cannot add directives.
    pub fn define(&mut self, name: &str, value: &str) {
        self.directive(&["#define", name, &value.replace("\\\r\n", "").replace("\\\n", "")]);
    }

    /// Like [`Self::define`], but replaces an earlier definition, as glslc's `-D` does. Two different ones are an error.
    pub fn redefine(&mut self, name: &str, value: &str) {
        let bare = name.split('(').next().unwrap_or(name);
        if self.preamble.contains(&format!("#define {bare}")) {
            self.undefine(bare);
        }
        self.define(name, value);
    }

    /// Removes a macro that was defined before.
    pub fn undefine(&mut self, name: &str) {
        self.directive(&["#undef", name]);
    }

    fn directive(&mut self, words: &[&str]) {
        self.preamble.extend(words.iter().flat_map(|word| word.split(['\n', '\r'])).flat_map(|piece| [piece, " "]));
        self.preamble.push('\n');
    }
}

/// One source file.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub text: Arc<str>,
    /// If `None`, a `#pragma shader_stage(...)` or the name's suffix must give it.
    pub stage: Option<Stage>,
}

/// An `#include` directive.
#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    pub name: &'a str,
    /// The name of the file that holds the directive.
    pub includer: &'a str,
    /// Whether the name was in angle brackets.
    pub is_system: bool,
    /// 1 for a directive in an input.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub struct Included {
    /// Tells files apart for `#pragma once`, and is the `includer` of the file's own directives.
    pub name: String,
    pub text: Arc<str>,
}

/// Finds included files. An error is a sentence for the user.
pub type Includer<'a> = dyn FnMut(IncludeRequest) -> Result<Included, String> + 'a;
