//! Which GLSL to write, and how.

use shadewright_lift::Slot;

/// The default is OpenGL's GLSL, at 4.5 or as much later as the shader needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Options {
    /// The number after `#version`. `None` is 450, or 310 for ESSL, unless the shader needs a later one.
    pub version: Option<u32>,
    /// Write ESSL, for OpenGL ES and WebGL.
    pub es: bool,
    /// Write for Vulkan: with sets, push constants, specialization constants and separate samplers.
    pub vulkan: bool,
    /// Use spirv-cross's names for what a host must know and the module does not name: `SPIRV_Cross_Combined…`,
    /// `SPIRV_Cross_BaseInstance` and `SPIRV_CROSS_CONSTANT_ID_…`.
    pub spirv_cross_names: bool,
    /// The slot that each resource gets in the text, by its slot in the module. Any other keeps its own. OpenGL has no
    /// sets, so there only the binding counts.
    pub bindings: Vec<(Slot, Slot)>,
    /// In OpenGL, move a resource to the next free binding if one of another set has its own.
    pub separate_sets: bool,
    /// A sampler that is combined from a texture and a sampler gets the texture's binding, and not none.
    pub combined_samplers_inherit_bindings: bool,
    /// Before GLSL 420, leave bindings to the host, and do not ask for `GL_ARB_shading_language_420pack`.
    pub no_420pack: bool,
    /// Push constants become a uniform block, and not a plain uniform structure.
    pub push_constants_as_block: bool,
    /// Uniform blocks become plain uniform structures, as they always do before GLSL 140 and ESSL 300.
    pub blocks_as_plain_uniforms: bool,
    /// Each uniform block becomes an array of `vec4` that has the block's name.
    pub flatten_uniform_blocks: bool,
    /// Each member of an input or output block becomes a variable, as it always does where the language has no such blocks.
    pub flatten_io_blocks: bool,
    /// Redeclare `gl_PerVertex` and give every varying its location, as separable programs need.
    pub separate_shader_objects: bool,
    /// Leave out the resources, inputs and outputs that the entry point does not use.
    pub remove_unused_variables: bool,
    /// Start every variable that has no initializer as zero.
    pub zero_variables: bool,
    /// Take the first instance to be zero, so that the instance's index is `gl_InstanceID` alone.
    pub no_base_instance: bool,
    /// Change the position's depth from Vulkan's range, 0 to w, to OpenGL's, -w to w.
    pub fix_clip_space: bool,
    /// Negate the position's y.
    pub flip_y: bool,
    /// Take it that no minimum, maximum or comparison meets a NaN.
    pub relax_nan_checks: bool,
    /// For each input attachment's index, the location of the output that it is read from by framebuffer fetch.
    pub framebuffer_fetch: Vec<(u32, u32)>,
    /// Fetch through `GL_EXT_shader_framebuffer_fetch_non_coherent`.
    pub noncoherent_framebuffer_fetch: bool,
    /// With `GL_OVR_multiview2`, the number of views.
    pub view_count: Option<u32>,
    /// New names for the inputs at these locations.
    pub input_names: Vec<(u32, String)>,
    /// New names for the outputs at these locations.
    pub output_names: Vec<(u32, String)>,
    /// Further extensions to require. Each must be an identifier.
    pub extensions: Vec<String>,
}
