//! What a caller can choose.

use shadewright_ir::{Kind, Module};
use shadewright_lift::Slot;
use shadewright_spirv::ExecutionMode;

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

/// What Direct3D needs one stage to know of the next, and Vulkan does not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct NextStage {
    /// The locations that it declares as inputs. Stages are matched by position, so other outputs are left out.
    pub locations: Vec<u32>,
    /// The modes of an evaluation stage, which Direct3D states in the control stage.
    pub tessellation: Tessellation,
}

impl NextStage {
    /// What the entry point at that index of a valid module expects.
    pub fn of(module: &Module, entry_point: usize) -> NextStage {
        let entry_point = &module.entry_points[entry_point];
        let mut locations = Vec::new();
        for variable in module.global_variables() {
            if variable.kind == Kind::Input && entry_point.interface.contains(&variable.id) {
                let parts = crate::stage::parts(module, &variable, entry_point.model).unwrap_or_default();
                locations.extend(parts.iter().filter_map(|part| part.decorations.location));
            }
        }
        NextStage { locations, tessellation: Tessellation::default().with_modes(module, entry_point.function) }
    }
}

/// How patches are divided. Vulkan lets either tessellation stage say each of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Tessellation {
    /// How many outer levels the domain has: 2 for isolines, 3 for triangles and 4 for quads.
    pub outer_levels: Option<u32>,
    /// Whether the spacing is fractional and odd, or fractional and even. `None` is equal spacing.
    pub fractional_odd: Option<bool>,
    /// Whether triangles are wound clockwise.
    pub clockwise: bool,
    /// Whether points are made, and not lines or triangles.
    pub points: bool,
}

impl Tessellation {
    pub(crate) fn with_modes(mut self, module: &Module, function: shadewright_ir::Id) -> Tessellation {
        for mode in module.modes().filter(|it| it.function == function) {
            match mode.mode {
                ExecutionMode::Isolines => self.outer_levels = Some(2),
                ExecutionMode::Triangles => self.outer_levels = Some(3),
                ExecutionMode::Quads => self.outer_levels = Some(4),
                ExecutionMode::SpacingFractionalOdd => self.fractional_odd = Some(true),
                ExecutionMode::SpacingFractionalEven => self.fractional_odd = Some(false),
                ExecutionMode::VertexOrderCw => self.clockwise = true,
                ExecutionMode::PointMode => self.points = true,
                _ => {}
            }
        }
        self
    }
}
