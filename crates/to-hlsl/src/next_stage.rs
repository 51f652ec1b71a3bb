//! What Direct3D needs one stage to know of the next, and Vulkan does not.

use std::collections::BTreeMap;

use shadewright_ir::{GlobalVariable, Kind, Module, Qualifiers};
use shadewright_spirv::ExecutionMode;

/// What a stage expects of the one before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct NextStage {
    /// Its inputs. Stages are matched by how these are packed, so the outputs are declared alike, and others are left out.
    pub inputs: Vec<Varying>,
    /// The modes of an evaluation stage, which Direct3D states in the control stage.
    pub tessellation: Tessellation,
}

impl NextStage {
    /// What the entry point at that index of a valid module expects.
    pub fn of(module: &Module, entry_point: usize) -> NextStage {
        let entry_point = &module.entry_points[entry_point];
        let mut inputs = BTreeMap::<u32, Varying>::new();
        let is_input = |it: &GlobalVariable| it.kind == Kind::Input && entry_point.interface.contains(&it.id);
        for variable in module.global_variables().into_iter().filter(is_input) {
            for part in crate::stage::parts(module, &variable, entry_point.model).unwrap_or_default() {
                let Some((location, shape)) = part.decorations.location.zip(module.shape(part.ty)) else { continue };
                let varying = Varying { location, ..Varying::interpolated(part.decorations.qualifiers) };
                let components = &mut inputs.entry(location).or_insert(varying).components;
                *components = (*components).max(part.decorations.component.unwrap_or(0) as u8 + shape.rows);
            }
        }
        let inputs = inputs.into_values().collect();
        NextStage { inputs, tessellation: Tessellation::default().with_modes(module, entry_point.function) }
    }
}

/// What a stage declares at one location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Varying {
    /// The location.
    pub location: u32,
    /// How many components it has.
    pub components: u8,
    /// It is not interpolated.
    pub flat: bool,
    /// It is interpolated in screen space.
    pub no_perspective: bool,
    /// It is interpolated at a point that the primitive covers.
    pub centroid: bool,
    /// It is interpolated at each sample.
    pub sample: bool,
}

impl Varying {
    pub(crate) fn interpolated(qualifiers: Qualifiers) -> Varying {
        Varying {
            flat: qualifiers.intersects(Qualifiers::FLAT | Qualifiers::PER_VERTEX | Qualifiers::PER_PRIMITIVE),
            no_perspective: qualifiers.contains(Qualifiers::NO_PERSPECTIVE),
            centroid: qualifiers.contains(Qualifiers::CENTROID),
            sample: qualifiers.contains(Qualifiers::SAMPLE),
            ..Varying::default()
        }
    }

    /// The words before its type.
    pub(crate) fn modifiers(self, is_float: bool) -> String {
        let place = match () {
            () if self.flat || !is_float => return "nointerpolation ".into(),
            () if self.sample => "sample ",
            () if self.centroid => "centroid ",
            () => "",
        };
        format!("{}{place}", if self.no_perspective { "noperspective " } else { "" })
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
