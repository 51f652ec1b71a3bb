//! The entry point and its execution modes.

use shadewright_eval::Scalar;
use shadewright_spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Id, Version};

use super::{Emitter, Slot};
use crate::options::Stage;
use crate::program::Usage;
use crate::qualifiers::{Key, Storage};
use crate::tables::Extension;

impl Emitter<'_> {
    pub(super) fn entry_point(&mut self, function: Id) {
        let dialect = &self.program.dialect;
        let model = match (dialect.stage, dialect.is_on(Extension::NV_mesh_shader)) {
            (Stage::Task, true) => ExecutionModel::TaskNV,
            (Stage::Mesh, true) => ExecutionModel::MeshNV,
            (stage, _) => stage.model(),
        };
        if dialect.stage.is_ray_tracing() {
            let is_nv = dialect.is_on(Extension::NV_ray_tracing) || self.builder.version() < Version::V1_4;
            self.builder.require(if is_nv && !dialect.is_on(Extension::EXT_ray_tracing) {
                Capability::RayTracingNV
            } else {
                Capability::RayTracingKHR
            });
        }
        self.layout_modes(function);
        match dialect.stage {
            Stage::Fragment => self.fragment_modes(function),
            stage if stage.has_workgroups() => self.local_size(function),
            _ => {}
        }
        if self.program.uses_xfb {
            self.builder.execution_mode(function, ExecutionMode::Xfb, &[]);
        }
        if self.program.pragmas.contains(crate::preprocess::Pragmas::WIDE_INDEXING) {
            self.builder.execution_mode(function, ExecutionMode::Shader64BitIndexingEXT, &[]);
        }
        self.micromap_mode(function);
        self.intrinsic_modes(function);
        self.builder.entry_point(
            model,
            function,
            self.options.entry_point.as_deref().unwrap_or("main"),
            &self.interface,
        );
    }

    fn layout_modes(&mut self, function: Id) {
        let (layout, stage) = (&self.program.layout, self.program.dialect.stage);
        for (key, value) in layout.iter() {
            match key {
                Key::Mode
                | Key::Primitive
                | Key::OutputPrimitive
                | Key::Spacing
                | Key::Order
                | Key::Interlock
                | Key::Derivatives => self.builder.execution_mode(function, ExecutionMode(value), &[]),
                Key::Vertices => self.builder.execution_mode(function, ExecutionMode::OutputVertices, &[value]),
                Key::Primitives => self.builder.execution_mode(function, ExecutionMode::OutputPrimitivesEXT, &[value]),
                Key::PrimitiveCulling => self.builder.require(Capability::RayTraversalPrimitiveCullingKHR),
                Key::ShadingRateX => {
                    let rate = [Key::ShadingRateX, Key::ShadingRateY, Key::ShadingRateZ]
                        .map(|key| layout.get(key).unwrap_or(1));
                    self.builder.execution_mode(function, ExecutionMode::TileShadingRateQCOM, &rate);
                }
                _ => {}
            }
            // The ARB extension's coverage implies early tests.
            if (key, value) == (Key::Mode, ExecutionMode::PostDepthCoverage.0)
                && self.program.dialect.is_on(Extension::ARB_post_depth_coverage)
            {
                self.builder.execution_mode(function, ExecutionMode::EarlyFragmentTests, &[]);
            }
        }
        match stage {
            Stage::Geometry => self.builder.execution_mode(
                function,
                ExecutionMode::Invocations,
                &[layout.get(Key::Invocations).unwrap_or(1)],
            ),
            Stage::TessEvaluation => {
                let defaults =
                    [(Key::Spacing, ExecutionMode::SpacingEqual), (Key::Order, ExecutionMode::VertexOrderCcw)];
                defaults
                    .iter()
                    .filter(|(key, _)| !layout.has(*key))
                    .for_each(|&(_, mode)| self.builder.execution_mode(function, mode, &[]));
            }
            Stage::Task | Stage::Mesh => self.require_mesh_shading(),
            _ => {}
        }
    }

    fn fragment_modes(&mut self, function: Id) {
        let mut origin = if self.program.dialect.is_vulkan() {
            ExecutionMode::OriginUpperLeft
        } else {
            ExecutionMode::OriginLowerLeft
        };
        for variable in
            self.program.globals.iter().map(|&id| &self.program.variables[id]).filter(|it| it.built_in.is_some())
        {
            let replacing = match variable.built_in.filter(|_| variable.usage.contains(Usage::USED)) {
                Some(BuiltIn::FragDepth) => Some(ExecutionMode::DepthReplacing),
                Some(BuiltIn::FragStencilRefEXT) => Some(ExecutionMode::StencilRefReplacingEXT),
                _ => None,
            };
            let stated = variable.qualifiers.layout.iter().filter_map(|(key, value)| match key {
                Key::Depth | Key::Stencil if value != ExecutionMode::DepthReplacing.0 => Some(ExecutionMode(value)),
                Key::PixelCenterInteger => Some(ExecutionMode::PixelCenterInteger),
                _ => None,
            });
            stated.chain(replacing).for_each(|mode| self.builder.execution_mode(function, mode, &[]));
            origin = if variable.qualifiers.layout.has(Key::OriginUpperLeft) {
                ExecutionMode::OriginUpperLeft
            } else {
                origin
            };
        }
        self.builder.execution_mode(function, origin, &[]);
    }

    fn local_size(&mut self, function: Id) {
        let layout = &self.program.layout;
        if layout.has(Key::ShadingRateX) {
            // Vulkan forbids the execution mode beside a tile shading rate.
            return Key::LOCAL_SIZE.iter().filter(|&&key| layout.has(key)).for_each(|_| _ = self.workgroup_size());
        }
        let is_specialized = Key::LOCAL_SIZE_ID.iter().any(|&key| layout.has(key));
        if is_specialized && self.builder.version() >= Version::V1_6 {
            let sizes = self.workgroup_size();
            let sizes = self.builder.components(sizes);
            return self.builder.execution_mode(function, ExecutionMode::LocalSizeId, &sizes);
        }

        if self
            .program
            .spirv_modes
            .iter()
            .all(|mode| ![ExecutionMode::LocalSize, ExecutionMode::LocalSizeId].contains(&ExecutionMode(mode.number)))
        {
            self.builder.execution_mode(
                function,
                ExecutionMode::LocalSize,
                &Key::LOCAL_SIZE.map(|key| layout.get(key).unwrap_or(1)),
            );
        }
    }

    /// `gl_WorkGroupSize`, where specialization constants give it.
    pub(super) fn workgroup_size(&mut self) -> Id {
        if let Some(&(.., known)) = self.built_ins.iter().find(|&&(own, ..)| own == BuiltIn::WorkgroupSize) {
            return known;
        }
        let layout = &self.program.layout;
        let sizes = [0, 1, 2].map(|axis| {
            let default = layout.get(Key::LOCAL_SIZE[axis]).unwrap_or(1);
            match layout.get(Key::LOCAL_SIZE_ID[axis]) {
                Some(spec_id) => self.builder.spec_constant(Scalar::U32, default.into(), Some(spec_id)),
                None => self.builder.uint(default),
            }
        });
        let ty = self.builder.vector(Scalar::U32, 3);
        let id = self.builder.composite(ty, &sizes);
        if self.builder.version() < Version::V1_6 {
            self.builder.decorate(id, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.0]);
        }
        self.built_ins.push((BuiltIn::WorkgroupSize, Default::default(), id));
        id
    }

    fn micromap_mode(&mut self, function: Id) {
        let names = || self.program.globals.iter().map(|&id| &self.session.names[self.program.variables[id].name]);
        if self.program.dialect.is_on(Extension::EXT_opacity_micromap)
            && names().any(|name| name == "gl_RayFlagsForceOpacityMicromap2StateEXT")
        {
            self.builder.require(Capability::RayTracingOpacityMicromapEXT);
        }
        if !self.program.dialect.is_on(Extension::EXT_opacity_micromap_ray_query_mode) {
            return;
        }
        let is_switch = |&&id: &&_| matches!(&self.program.variables[id], it if it.qualifiers.storage == Storage::Const && self.text(it.name) == "gl_EnableOpacityMicromapEXT");
        let value = match self.program.globals.iter().find(is_switch).map(|&id| self.slot(id)) {
            Some(Slot::Value(value)) => value,
            _ => self.builder.bool(false),
        };
        self.builder.execution_mode(function, ExecutionMode::OpacityMicromapIdKHR, &[value]);
    }
}
