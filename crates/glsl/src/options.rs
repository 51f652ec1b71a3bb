//! What a caller can choose.
//!
//! Everything here is plain data. [`Options::default`] compiles for Vulkan 1.0, and invents no locations or bindings.

use std::sync::Arc;

pub use shadewright_source::{IncludeRequest, Included, Includer};
use shadewright_spirv::{ExecutionModel, Version};

use crate::tables::Resource;

/// A stage of a pipeline. Those of the classic graphics pipeline compare in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Stage {
    /// Runs for each vertex; `.vert`.
    Vertex,
    /// Chooses how finely a patch is divided; `.tesc`.
    TessControl,
    /// Places the vertices that tessellation makes; `.tese`.
    TessEvaluation,
    /// Turns each primitive into others; `.geom`.
    Geometry,
    /// Colours each fragment; `.frag`.
    Fragment,
    /// Runs in workgroups, outside any graphics pipeline; `.comp`.
    Compute,
    /// Launches mesh shaders; `.task`.
    Task,
    /// Makes vertices and primitives in workgroups; `.mesh`.
    Mesh,
    /// Starts rays; `.rgen`.
    RayGeneration,
    /// Tests a ray against a procedural shape; `.rint`.
    Intersection,
    /// Accepts or ignores each possible hit; `.rahit`.
    AnyHit,
    /// Runs for a ray's nearest hit; `.rchit`.
    ClosestHit,
    /// Runs for a ray that hits nothing; `.rmiss`.
    Miss,
    /// Is called by other ray tracing shaders; `.rcall`.
    Callable,
}

/// What a stage is called, here and there.
struct StageNames {
    stage: Stage,
    suffix: &'static str,
    in_messages: &'static str,
    /// What command lines and `#pragma shader_stage` take besides the suffix.
    in_commands: &'static str,
    model: ExecutionModel,
}

const fn names(
    stage: Stage,
    suffix: &'static str,
    in_messages: &'static str,
    in_commands: &'static str,
    model: ExecutionModel,
) -> StageNames {
    StageNames { stage, suffix, in_messages, in_commands, model }
}

/// In the order of [`Stage`].
#[rustfmt::skip]
const STAGES: [StageNames; 14] = [
    names(Stage::Vertex,         "vert",  "vertex",                  "vertex",       ExecutionModel::Vertex),
    names(Stage::TessControl,    "tesc",  "tessellation control",    "tesscontrol",  ExecutionModel::TessellationControl),
    names(Stage::TessEvaluation, "tese",  "tessellation evaluation", "tesseval",     ExecutionModel::TessellationEvaluation),
    names(Stage::Geometry,       "geom",  "geometry",                "geometry",     ExecutionModel::Geometry),
    names(Stage::Fragment,       "frag",  "fragment",                "fragment",     ExecutionModel::Fragment),
    names(Stage::Compute,        "comp",  "compute",                 "compute",      ExecutionModel::GLCompute),
    names(Stage::Task,           "task",  "task",                    "task",         ExecutionModel::TaskEXT),
    names(Stage::Mesh,           "mesh",  "mesh",                    "mesh",         ExecutionModel::MeshEXT),
    names(Stage::RayGeneration,  "rgen",  "ray-generation",          "raygen",       ExecutionModel::RayGenerationKHR),
    names(Stage::Intersection,   "rint",  "intersection",            "intersection", ExecutionModel::IntersectionKHR),
    names(Stage::AnyHit,         "rahit", "any-hit",                 "anyhit",       ExecutionModel::AnyHitKHR),
    names(Stage::ClosestHit,     "rchit", "closest-hit",             "closest",      ExecutionModel::ClosestHitKHR),
    names(Stage::Miss,           "rmiss", "miss",                    "miss",         ExecutionModel::MissKHR),
    names(Stage::Callable,       "rcall", "callable",                "callable",     ExecutionModel::CallableKHR),
];

impl Stage {
    /// Every stage, in pipeline order.
    pub fn all() -> impl Iterator<Item = Self> {
        STAGES.iter().map(|row| row.stage)
    }
    /// From a suffix such as `frag`, or a name such as `fragment`.
    pub fn from_name(name: &str) -> Option<Self> {
        STAGES.iter().find(|row| row.suffix == name || row.in_commands == name).map(|row| row.stage)
    }

    /// The stage whose entry points have this execution model.
    pub fn from_model(model: ExecutionModel) -> Option<Self> {
        STAGES.iter().find(|row| row.model == model).map(|row| row.stage)
    }

    /// From a name that ends in `.frag` or `.frag.glsl`, and so on.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (_, suffix) = name.strip_suffix(".glsl").unwrap_or(&name).rsplit_once('.')?;
        STAGES.iter().find(|row| row.suffix == suffix).map(|row| row.stage)
    }

    /// The usual end of a file's name, without the dot: `frag`.
    pub fn suffix(self) -> &'static str {
        STAGES[self as usize].suffix
    }

    /// What messages call it: `fragment`, `tessellation control`.
    pub fn name(self) -> &'static str {
        STAGES[self as usize].in_messages
    }

    /// The execution model of its entry points.
    pub fn model(self) -> ExecutionModel {
        STAGES[self as usize].model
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
    /// Vulkan, as `GL_KHR_vulkan_glsl` changes the language for it.
    #[default]
    Vulkan,
    /// OpenGL with SPIR-V.
    OpenGl,
    /// Plain OpenGL or OpenGL ES: shaders are checked, and no SPIR-V is made.
    None,
}

/// The word after the number in `#version`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Profile {
    /// Desktop GLSL. A version before 150, which has no profiles, counts as this.
    Core,
    /// Desktop GLSL that keeps the fixed-function variables and the old functions.
    Compatibility,
    /// ESSL, the language of OpenGL ES.
    Es,
}

/// What a `#version` directive says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct LanguageVersion {
    /// Such as 450, or 310 for ESSL 3.10.
    pub number: u16,
    /// Which language the number is a version of.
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

/// How much a module says about its source. Each level has the names of the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum DebugInfo {
    /// Not even names.
    Stripped,
    /// The names of variables, types and functions, which reflection needs.
    #[default]
    Names,
    /// `OpLine` and the source text.
    Lines,
    /// `NonSemantic.Shader.DebugInfo.100`, without the source text.
    NonSemantic,
    /// The same with the source text, as RenderDoc needs to step through a shader.
    NonSemanticWithSource,
}

/// The kinds of resource whose bindings can be shifted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum ResourceKind {
    /// `sampler` and `samplerShadow`.
    Sampler,
    /// `texture2D` and its kin, and attachments.
    Texture,
    /// `sampler2D` and its kin.
    CombinedSampler,
    /// `image2D` and its kin, and tensors.
    Image,
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// `accelerationStructureEXT`.
    AccelerationStructure,
}

/// A number that is added to bindings. The last shift that fits a resource counts, one for its set before others.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct BindingShift {
    /// The resources that it is for.
    pub kind: ResourceKind,
    /// The stage that it is for; `None` for all.
    pub stage: Option<Stage>,
    /// The descriptor set that it is for; `None` for all.
    pub set: Option<u32>,
    /// What is added to a stated binding, and where automatic ones start.
    pub by: u32,
}

/// A block that relaxed rules make for loose declarations.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct DefaultBlock {
    /// The block's name in the module.
    pub name: String,
    /// Without one, it is in the default set.
    pub set: Option<u32>,
    /// Without one, it is numbered like any other resource that states none.
    pub binding: Option<u32>,
}

/// Where a block is kept, whatever the shader declares it as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum BlockBacking {
    /// In a uniform buffer.
    Uniform,
    /// In a storage buffer.
    Buffer,
    /// In the push constants, so it has no set or binding.
    PushConstant,
}

/// `GL_EXT_vulkan_glsl_relaxed`: loose uniforms, atomic counters, `gl_VertexID` and `gl_InstanceID` for Vulkan.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct RelaxedRules {
    /// The block for uniforms that are neither opaque nor in a block.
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

    /// The value of each limit, in the order of [`Self::names`].
    pub fn values(&self) -> impl Iterator<Item = i32> {
        Resource::ALL.into_iter().map(|resource| self.get(resource))
    }

    /// The limits with these values, in that order.
    pub fn from_values(values: impl IntoIterator<Item = i32>) -> Self {
        Self(
            Resource::ALL
                .into_iter()
                .zip(values)
                .filter(|&(resource, value)| value != resource.default_value())
                .collect(),
        )
    }

    pub(crate) fn are_configured(&self) -> bool {
        !self.0.is_empty()
    }

    pub(crate) fn get(&self, resource: Resource) -> i32 {
        self.0.iter().rfind(|&&(set, _)| set == resource).map_or_else(|| resource.default_value(), |&(_, value)| value)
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

/// How to compile. One value serves all the inputs of a compilation.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Options {
    /// The API that the shaders are for, which changes what the language has.
    pub client: Client,
    /// The version of the modules. What needs a newer one is an error.
    pub spirv_version: Version,
    /// For a shader without `#version`.
    pub default_version: LanguageVersion,
    /// Overrides `#version`.
    pub forced_version: Option<LanguageVersion>,
    /// Text that is read right after `#version`; see [`Self::define`].
    pub preamble: String,
    /// For each input in turn, text that stands in for `preamble`. An input beyond the last has `preamble`.
    pub input_preambles: Vec<String>,
    /// Allows `#include` without an `#extension` directive.
    pub always_include: bool,
    /// The entry point's name in the module.
    pub entry_point: Option<String>,
    /// The entry point's name in the source, if that is not `main`.
    pub source_entry_point: Option<String>,
    /// How much the modules say about their source.
    pub debug_info: DebugInfo,
    /// The compiler's arguments, for non-semantic debug information: a debugger compiles an edited shader with them.
    pub command_line: String,
    /// Reports diagnostics, but makes no module.
    pub check_only: bool,
    /// Also warn of code that is valid but probably not what was meant. It needs the Cargo feature `lint`.
    pub lint: bool,
    /// Whether the files of a stage must make a whole program. If not, SPIR-V exports and imports functions.
    pub link: bool,
    /// Whether each stage's inputs must be written by the stage before.
    pub validate_io: bool,
    /// Drops the inputs that a stage never names, and the outputs that the next stage then lacks.
    pub trim_interfaces: bool,
    /// Refuses `attribute` and `varying` from GLSL 130 on, which deprecates them.
    pub forward_compatible: bool,
    /// Turns a few errors that drivers tolerate into warnings.
    pub relaxed_errors: bool,
    /// Stands in for glslang. What glslang lets pass against the specification gets no warning. What Vulkan lacks, such
    /// as rectangle images, is accepted too, and the module then fails validation: see [`Module::is_beyond_vulkan`](crate::Module).
    pub beyond_vulkan: bool,
    /// If set, shaders that were written for OpenGL compile for Vulkan.
    pub relaxed_rules: Option<RelaxedRules>,
    /// The values of the `gl_Max` constants, which declarations are also held to.
    pub resources: Resources,
    /// Allows sets and bindings beyond 62 and 65534.
    pub relax_binding_limits: bool,
    /// Numbers the inputs, outputs and OpenGL uniforms that state no location. Without it, those are errors.
    pub auto_locations: bool,
    /// Numbers the resources that are used and state no binding. Without it, those are errors.
    pub auto_bindings: bool,
    /// Numbers each kind of resource from 0, as OpenGL does.
    pub bindings_per_kind: bool,
    /// Moves the bindings of some kinds of resource, as shaders from HLSL's registers need.
    pub binding_shifts: Vec<BindingShift>,
    /// The set of resources that name none, for one stage or for all.
    pub default_sets: Vec<(Option<Stage>, u32)>,
    /// Sets and bindings for resources, by stage and name.
    pub explicit_bindings: Vec<(Option<Stage>, String, u32, u32)>,
    /// The first automatic location of a uniform.
    pub uniform_base: u32,
    /// Locations for uniforms, by name.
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
    /// Compilations that share this lex a file once between them, if they are given the same `Arc` for its text.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub lexed_files: Option<crate::LexedFiles>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            client: Client::Vulkan,
            spirv_version: Version::V1_0,
            default_version: LanguageVersion { number: 110, profile: Profile::Core },
            forced_version: None,
            preamble: String::new(),
            input_preambles: Vec::new(),
            always_include: true,
            entry_point: None,
            source_entry_point: None,
            debug_info: DebugInfo::Names,
            command_line: String::new(),
            check_only: false,
            lint: false,
            link: true,
            validate_io: false,
            trim_interfaces: false,
            forward_compatible: false,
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
            lexed_files: None,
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
    /// What messages call it, and where its includes are looked for. No file of this name is opened.
    pub name: String,
    /// The source.
    pub text: Arc<str>,
    /// If `None`, a `#pragma shader_stage(...)` or the name's suffix must give it.
    pub stage: Option<Stage>,
}
