//! What a caller can choose.

use shadewright_lift::Slot;

use crate::NextStage;

/// How to write HLSL.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Options {
    /// The shader model without its point: 40, 41, 50 or 51 for FXC, and 60 to 68 for DXC. `None` is 60, or as much
    /// later as the shader needs.
    pub shader_model: Option<u32>,
    /// Moves the resource at each first slot to the second, whose set is the register's space.
    pub bindings: Vec<(Slot, Slot)>,
    /// The classes of resources that get no register, so that the compiler chooses one.
    pub automatic_registers: Vec<RegisterClass>,
    /// The register of the constant buffer that holds the push constants. Without it the compiler chooses.
    pub push_constants_slot: Option<Slot>,
    /// Likewise for the one that holds the number of workgroups.
    pub num_workgroups_slot: Option<Slot>,
    /// Likewise for the one that holds the draw's first vertex and first instance.
    pub first_vertex_slot: Option<Slot>,
    /// Adds the draw's first vertex and first instance to the indices of the vertex and the instance, as Vulkan and
    /// WebGPU do. Before shader model 6.8 the host supplies them in a constant buffer.
    pub add_first_vertex: bool,
    /// Declares a storage image that is only read as a texture. For WGSL this is always so.
    pub read_only_images_as_textures: bool,
    /// Declares even a storage buffer that is only read as an unordered access view.
    pub read_only_buffers_as_uavs: bool,
    /// Declares each uniform buffer as one plain uniform: an array of vectors of four.
    pub flatten_uniform_blocks: bool,
    /// Leaves out the resources, inputs and outputs that the code does not mention.
    pub remove_unused_variables: bool,
    /// Uses no 16-bit types, as is always so before shader model 6.2. A float is then `min16float`.
    pub minimum_precision: bool,
    /// Negates the position's y.
    pub flip_y: bool,
    /// Changes the position's depth from OpenGL's range, -w to w, to Direct3D's, 0 to w.
    pub fix_clip_space: bool,
    /// The semantic of the vertex input at each location, in place of `TEXCOORD` and the location.
    pub vertex_semantics: Vec<(u32, String)>,
    /// The same, for the vertex input of each name.
    pub named_vertex_semantics: Vec<(String, String)>,
    /// Gives the columns of a matrix among the vertex inputs the semantics `TEXCOORD2_0`, `TEXCOORD2_1` and so on.
    pub number_matrix_columns: bool,
    /// Takes the semantic of an input or an output from its `UserSemantic` decoration, if it has one.
    pub user_semantics: bool,
    /// What the following stage expects of this one.
    pub next_stage: Option<NextStage>,
    /// How many control points a tessellation stage is given. Without it, as many as the control stage writes, or else
    /// as the domain has corners.
    pub patch_size: Option<u32>,
    /// Uses the names that SPIRV-Cross's hosts look for, and calls the entry point `main`. Those hosts get no list of
    /// bindings, so no resource is moved, and the compiler refuses any two that are used in one register.
    pub spirv_cross_names: bool,
}

/// A kind of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum RegisterClass {
    /// `b`: a constant buffer view.
    Cbv,
    /// `t`: a shader resource view.
    Srv,
    /// `u`: an unordered access view.
    Uav,
    /// `s`: a sampler.
    Sampler,
}
