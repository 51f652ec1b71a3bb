//! What a host can choose.

use shadewright_lift::Slot;

/// How to write MSL.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Options {
    /// The version without its point, from 20 to 32. `None` is 2.1, or as much later as the shader needs.
    pub version: Option<u32>,
    /// Writes for iOS, which got some features later than macOS did.
    pub ios: bool,
    /// Whose names and indices the host expects.
    pub conventions: Conventions,
    /// Makes each resource's index its binding, in place of counting. Push constants are then at 0.
    pub bindings_as_indices: bool,
    /// Gives the resource at each first slot the index that is the second's `binding`.
    pub bindings: Vec<(Slot, Slot)>,
    /// Gathers the resources of each descriptor set in an argument buffer, whose index is the set's number.
    pub argument_buffers: bool,
    /// The sets whose resources stay out of argument buffers.
    pub discrete_sets: Vec<u32>,
    /// The sets whose argument buffers are in the `device` address space, and not in `constant`.
    pub device_sets: Vec<u32>,
    /// Declares in an argument buffer even the resources that the entry point does not use, so that all entry points
    /// of a module agree on its layout.
    pub whole_argument_buffers: bool,
    /// Reads an input attachment from the colour attachment of its index, and not from a texture.
    pub framebuffer_fetch: bool,
    /// Declares a texel buffer as a `texture2d` that is 4096 texels wide, and not as a `texture_buffer`.
    pub texel_buffers_as_2d: bool,
    /// Gives each colour output four components, so that it suits any attachment.
    pub pad_fragment_outputs: bool,
    /// Leaves the depth out of a fragment function's result, as a pipeline without a depth attachment demands.
    pub no_depth: bool,
    /// Likewise for the stencil reference.
    pub no_stencil: bool,
    /// Starts each variable as zero, if the module gives it no value.
    pub zero_variables: bool,
    /// Changes the position's depth from OpenGL's range, -w to w, to Metal's, 0 to w.
    pub fix_clip_space: bool,
    /// Negates the position's y.
    pub flip_y: bool,
}

/// How resources are counted and named. Buffers, textures and samplers each count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Conventions {
    /// All that the module declares are counted, by set and binding, so its entry points agree. Push constants come last.
    #[default]
    Shadewright,
    /// Those that the entry point uses are counted, in the module's order, and made-up names are SPIRV-Cross's.
    SpirvCross,
    /// They are counted in the same way, and the sizes of buffers are where Tint has them.
    Tint,
}

impl Options {
    /// Whether the text may use what came with `version`, without asking for a later one than it would otherwise.
    pub(crate) fn is_since(&self, version: u32) -> bool {
        self.version.unwrap_or(crate::versions::DEFAULT) >= version
    }

    /// One of two names for a thing that the module does not name.
    pub(crate) fn made_up_name<'a>(&self, ours: &'a str, spirv_cross: &'a str) -> &'a str {
        if self.conventions == Conventions::SpirvCross { spirv_cross } else { ours }
    }
}
