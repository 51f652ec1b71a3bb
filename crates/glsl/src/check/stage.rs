//! Qualifiers that stand alone: defaults, and the layout of the whole stage.

use shadewright_source::Span;
use shadewright_spirv::{BuiltIn, ExecutionMode};

use super::Checker;
use crate::dialect::Dialect;
use crate::messages;
use crate::options::Stage;
use crate::preprocess::Unit;
use crate::program::VariableId;
use crate::qualifiers::{Flags, Key, Layout, Packing, Precision, Qualifiers, Storage};
use crate::tables::{Extension, Feature, Resource, Targets};
use crate::types::Length;

/// What later declarations get unless they say otherwise.
#[derive(Default)]
pub struct Defaults {
    pub uniform: Layout,
    pub buffer: Layout,
    pub shared: Layout,
    pub output: Layout,
    /// The keys of the stage's layout that this file has set.
    stated: Vec<Key>,
}

impl Defaults {
    pub fn new(dialect: &Dialect) -> Self {
        let mut defaults = Self::default();
        let [uniform, buffer] =
            if dialect.makes_spirv() { [Packing::Std140, Packing::Std430] } else { [Packing::Shared; 2] };
        defaults.uniform.set(Key::Packing, uniform as u32);
        defaults.buffer.set(Key::Packing, buffer as u32);
        defaults.shared.set(Key::Packing, Packing::Std430 as u32);
        if dialect.stage <= Stage::Geometry {
            defaults.output.set(Key::XfbBuffer, 0);
        }
        if dialect.stage == Stage::Geometry {
            defaults.output.set(Key::Stream, 0);
        }
        defaults
    }
}

/// Whether an input or output is an array with an element for each vertex or primitive.
pub fn is_arrayed(stage: Stage, qualifiers: &Qualifiers) -> bool {
    match (stage, qualifiers.storage) {
        _ if qualifiers.flags.intersects(Flags::PATCH | Flags::PER_TASK) => false,
        (Stage::Geometry | Stage::TessControl | Stage::TessEvaluation, Storage::In) => true,
        (Stage::TessControl | Stage::Mesh, Storage::Out) => true,
        (Stage::Fragment, Storage::In) => qualifiers.flags.contains(Flags::PER_VERTEX),
        _ => false,
    }
}

fn vertices_of(primitive: u32) -> u32 {
    match ExecutionMode(primitive) {
        ExecutionMode::InputPoints | ExecutionMode::OutputPoints => 1,
        ExecutionMode::InputLines | ExecutionMode::OutputLinesEXT => 2,
        ExecutionMode::InputLinesAdjacency => 4,
        ExecutionMode::InputTrianglesAdjacency => 6,
        _ => 3,
    }
}

impl Checker<'_, '_> {
    pub(super) fn stage_qualifiers(&mut self, mut qualifiers: Qualifiers, span: Span) {
        self.drop_ignored_keys(&mut qualifiers.layout, span);
        let storage = qualifiers.storage;
        let targets = match storage {
            Storage::In => Targets::STAGE_IN,
            Storage::Out => Targets::STAGE_OUT | Targets::DEFAULTS,
            Storage::Local if qualifiers.layout.iter().all(|(key, _)| key == Key::PrimitiveCulling) => {
                Targets::DEFAULTS
            }
            Storage::Uniform | Storage::Buffer | Storage::Shared => Targets::DEFAULTS,
            _ => Targets::empty(),
        };
        self.forbid_any(
            span,
            &[
                (!self.scopes.is_global(), messages::local_lone_qualifier),
                (targets.is_empty(), messages::lone_qualifier_without_storage),
                (!qualifiers.flags.is_empty() || qualifiers.precision != Precision::None, messages::bad_lone_qualifier),
            ],
        );
        self.check_targets(&qualifiers.layout, targets, span);
        for (key, value) in qualifiers.layout.iter().filter(|&(key, value)| crate::tables::applies(key, value, targets))
        {
            let is_for_output = matches!(key, Key::XfbBuffer | Key::XfbStride | Key::Stream);
            match (key, storage) {
                _ if !crate::tables::applies(key, value, Targets::DEFAULTS) || key == Key::PrimitiveCulling => {
                    self.stage_layout(key, value, storage, span)
                }
                _ if is_for_output != (storage == Storage::Out) => {
                    self.report(messages::default_not_for_storage(span, key.name(value), storage.name()))
                }
                (Key::XfbStride, _) => {
                    let buffer = qualifiers.layout.get(Key::XfbBuffer).or(self.defaults.output.get(Key::XfbBuffer));
                    self.set_xfb_stride(buffer.unwrap_or(0), value, span);
                }
                (_, Storage::Out) => self.defaults.output.set(key, value),
                (_, Storage::Uniform) => self.defaults.uniform.set(key, value),
                (_, Storage::Buffer) => self.defaults.buffer.set(key, value),
                _ => self.defaults.shared.set(key, value),
            }
        }
    }

    fn stage_layout(&mut self, key: Key, value: u32, storage: Storage, span: Span) {
        let (key, value) = match (key, storage) {
            (Key::Primitive, Storage::Out) if value == ExecutionMode::InputPoints.0 => {
                (Key::OutputPrimitive, ExecutionMode::OutputPoints.0)
            }
            _ => (key, value),
        };
        if key != Key::Mode && self.program.layout.get(key).is_some_and(|earlier| earlier != value) {
            let is_from_other_file = !self.defaults.stated.contains(&key);
            let error = messages::layout_contradicts(span, key.name(value));
            return self.report(messages::linking_if(is_from_other_file, error));
        }
        self.program.layout.set(key, value);
        self.defaults.stated.push(key);
        if let Some(axis) = Key::LOCAL_SIZE.iter().position(|&size| size == key) {
            let first = match (self.dialect.stage, self.dialect.is_on(Extension::EXT_mesh_shader)) {
                (Stage::Mesh, true) => Resource::MaxMeshWorkGroupSizeX_EXT,
                (Stage::Mesh, false) => Resource::MaxMeshWorkGroupSizeX_NV,
                (Stage::Task, true) => Resource::MaxTaskWorkGroupSizeX_EXT,
                (Stage::Task, false) => Resource::MaxTaskWorkGroupSizeX_NV,
                _ => Resource::MaxComputeWorkGroupSizeX,
            };
            self.at_most(value.into(), Resource::ALL[first as usize + axis], "this workgroup size", span);
        }
        if matches!(key, Key::Vertices | Key::Primitives | Key::Primitive | Key::OutputPrimitive) {
            self.arrayed.clone().into_iter().for_each(|id| self.size_arrayed(id, span));
        }
    }

    /// Whether a variable is one of a mesh shader's arrays of vertex indices.
    pub(super) fn is_index_array(&self, id: VariableId) -> bool {
        use BuiltIn as B;
        matches!(
            self.program.variables[id].built_in,
            Some(
                B::PrimitiveIndicesNV
                    | B::PrimitivePointIndicesEXT
                    | B::PrimitiveLineIndicesEXT
                    | B::PrimitiveTriangleIndicesEXT
            )
        )
    }

    /// Gives a per-vertex array its length, or checks the one that it has, once the stage's layout says it.
    pub(super) fn size_arrayed(&mut self, id: VariableId, span: Span) {
        let (variable, layout) = (&self.program.variables[id], &self.program.layout);
        let is_per_primitive = variable.qualifiers.flags.contains(Flags::PER_PRIMITIVE) || self.is_index_array(id);
        let required = match (self.dialect.stage, variable.qualifiers.storage) {
            (Stage::Geometry, _) => layout.get(Key::Primitive).map(vertices_of),
            (Stage::Fragment, _) => Some(3),
            (_, Storage::In) => Some(self.resource(Resource::MaxPatchVertices) as u32),
            _ if variable.built_in == Some(BuiltIn::PrimitiveIndicesNV) => layout
                .get(Key::Primitives)
                .zip(layout.get(Key::OutputPrimitive))
                .map(|(count, kind)| count * vertices_of(kind)),
            _ => layout.get(if is_per_primitive { Key::Primitives } else { Key::Vertices }),
        };
        let (Some(required), Some((_, length))) = (required.map(|it| it.max(1)), self.types().as_array(variable.ty))
        else {
            return;
        };
        let is_wrong = match length {
            Length::Unsized => variable.implicit_length > required,
            _ if self.dialect.stage == Stage::Fragment => length.or_default() > required,
            _ => length.or_default() != required,
        };
        if is_wrong {
            self.report(messages::per_vertex_length(span, self.text(variable.name), required));
        }
        if length == Length::Unsized {
            self.program.variables[id].ty = self.program.types.resized(self.program.variables[id].ty, required);
        }
    }

    /// What can be said of a file only once all of it is read.
    pub(super) fn finish_stage(&mut self, unit: &Unit) {
        let end = unit.tokens[unit.tokens.len() - 1].span;
        let feature = match self.dialect.stage {
            Stage::Geometry => Feature::GeometryStage,
            Stage::TessControl | Stage::TessEvaluation => Feature::TessellationStage,
            Stage::Compute => Feature::ComputeStage,
            Stage::Task | Stage::Mesh => Feature::MeshStage,
            _ => return,
        };
        self.require(feature, end);
        let layout = &mut self.program.layout;
        // A geometry shader that passes its input through emits the same primitive.
        if let Some(input) =
            layout.get(Key::Primitive).filter(|_| self.dialect.is_on(Extension::NV_geometry_shader_passthrough))
        {
            let output =
                [ExecutionMode::OutputPoints, ExecutionMode::OutputLineStrip, ExecutionMode::OutputTriangleStrip];
            let count = vertices_of(input).min(3);
            layout.set(Key::OutputPrimitive, layout.get(Key::OutputPrimitive).unwrap_or(output[count as usize - 1].0));
            layout.set(Key::Vertices, layout.get(Key::Vertices).unwrap_or(count));
        }
        let [x, y, z] = Key::LOCAL_SIZE.map(|key| u64::from(layout.get(key).unwrap_or(1)));
        let is_fixed = Key::LOCAL_SIZE_ID.iter().all(|&key| !layout.has(key));
        let groups = layout.get(Key::Derivatives).map(ExecutionMode);
        self.forbid_any(
            end,
            &[
                (
                    groups.is_none() && self.dialect.is_on(Extension::KHR_compute_shader_derivatives),
                    messages::derivatives_without_group,
                ),
                (
                    is_fixed && groups == Some(ExecutionMode::DerivativeGroupQuadsKHR) && (x | y) % 2 != 0,
                    messages::bad_quad_workgroup,
                ),
                (
                    is_fixed
                        && groups == Some(ExecutionMode::DerivativeGroupLinearKHR)
                        && x.wrapping_mul(y).wrapping_mul(z) % 4 != 0,
                    messages::bad_linear_workgroup,
                ),
            ],
        );
    }
}
