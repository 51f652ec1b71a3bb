//! From qualifiers to decorations.
//!
//! One function decorates variables and members alike, so that a qualifier means the same on both.

use shadewright_spirv::{BuiltIn, Capability, Decoration, Id, Version};

use super::Emitter;
use super::types::Form;
use crate::options::{DebugInfo, Stage};
use crate::preprocess::Pragmas;
use crate::qualifiers::{Flags, Key, Qualifiers, Storage};
use crate::tables::Extension;
use crate::types::{Contents, Member, Struct, Type};

const FLAGS: [(Flags, Decoration); 14] = [
    (Flags::INVARIANT, Decoration::Invariant),
    (Flags::CENTROID, Decoration::Centroid),
    (Flags::SAMPLE, Decoration::Sample),
    (Flags::PATCH, Decoration::Patch),
    (Flags::FLAT, Decoration::Flat),
    (Flags::NO_PERSPECTIVE, Decoration::NoPerspective),
    (Flags::EXPLICIT, Decoration::ExplicitInterpAMD),
    (Flags::PER_VERTEX, Decoration::PerVertexKHR),
    (Flags::PER_PRIMITIVE, Decoration::PerPrimitiveEXT),
    (Flags::PER_VIEW, Decoration::PerViewNV),
    (Flags::PER_TASK, Decoration::PerTaskNV),
    (Flags::RESTRICT, Decoration::Restrict),
    (Flags::READ_ONLY, Decoration::NonWritable),
    (Flags::WRITE_ONLY, Decoration::NonReadable),
];

/// A variable or a member.
#[derive(Clone, Copy)]
pub struct Target(pub Id, pub Option<u32>);

impl Emitter<'_> {
    pub(super) fn decorate(&mut self, Target(id, member): Target, decoration: Decoration, operands: &[u32]) {
        match member {
            Some(index) => self.builder.decorate_member(id, index, decoration, operands),
            None => self.builder.decorate(id, decoration, operands),
        }
    }

    pub(super) fn uses_storage_buffers(&self) -> bool {
        let pragmas = Pragmas::STORAGE_BUFFER | Pragmas::VULKAN_MEMORY_MODEL | Pragmas::VARIABLE_POINTERS;
        self.builder.version() >= Version::V1_3 || self.program.pragmas.intersects(pragmas)
    }

    /// Names and decorates a new structure type.
    pub(super) fn describe_struct<'m>(
        &mut self,
        id: Id,
        definition: &Struct,
        members: impl Iterator<Item = &'m Member>,
        form: Form,
    ) {
        self.name(id, definition.name.unwrap_or(crate::names::NONE));
        let block = definition.block.as_ref().filter(|_| matches!(form, Form::Plain | Form::Placed(_)));
        if let Some(block) = block {
            let is_plain_buffer = block.storage == Storage::Buffer && !block.layout.has(Key::BufferReference);
            self.builder.decorate(
                id,
                if is_plain_buffer && !self.uses_storage_buffers() {
                    Decoration::BufferBlock
                } else {
                    Decoration::Block
                },
                &[],
            );
        }
        for (index, member) in (0..).zip(members) {
            if self.options.debug_info != DebugInfo::Stripped {
                self.builder.member_name(id, index, self.text(member.name));
            }
            let target = Target(id, Some(index));
            self.decorate_precision(target, &member.qualifiers);
            if let Some(block) = block {
                let inherited = block.flags - Flags::PER_VERTEX;
                let memory = if block.storage.is_resource() { Flags::empty() } else { Flags::MEMORY };
                self.decorate_flags(target, (member.qualifiers.flags | inherited) - memory);
                self.decorate_layout(target, &member.qualifiers);
                member
                    .built_in
                    .into_iter()
                    .for_each(|built_in| self.decorate_built_in(target, built_in, member.is_used));
            }
        }
    }

    #[inline]
    pub(super) fn decorate_precision(&mut self, target: Target, qualifiers: &Qualifiers) {
        if qualifiers.precision.is_relaxed() {
            self.decorate(target, Decoration::RelaxedPrecision, &[]);
        }
    }

    /// Says whether what a variable or parameter of a reference type points to may be aliased.
    #[inline]
    pub(super) fn decorate_aliasing(&mut self, id: Id, ty: Type, flags: Flags, is_in_memory: bool) {
        if self.types.contains(ty, Contents::REFERENCE) && matches!(self.types.innermost(ty), Type::Reference(_)) {
            let choices = if is_in_memory {
                [Decoration::AliasedPointer, Decoration::RestrictPointer]
            } else {
                [Decoration::Aliased, Decoration::Restrict]
            };
            self.builder.decorate(id, choices[usize::from(flags.contains(Flags::RESTRICT))], &[]);
        }
    }

    pub(super) fn decorate_flags(&mut self, target: Target, flags: Flags) {
        if flags.is_empty() {
            return;
        }
        FLAGS
            .iter()
            .filter(|(flag, _)| flags.contains(*flag))
            .for_each(|&(_, decoration)| self.decorate(target, decoration, &[]));
        if flags.contains(Flags::PER_PRIMITIVE) {
            self.require_mesh_shading();
        }
        // The Vulkan memory model says these on each access instead.
        if !self.has_vulkan_memory_model() && flags.intersects(Flags::ANY_COHERENT | Flags::VOLATILE) {
            self.decorate(target, Decoration::Coherent, &[]);
            if flags.contains(Flags::VOLATILE) {
                self.decorate(target, Decoration::Volatile, &[]);
            }
        }
    }

    pub(super) fn require_mesh_shading(&mut self) {
        let is_nv = self.program.dialect.is_on(Extension::NV_mesh_shader);
        self.builder.require(if is_nv { Capability::MeshShadingNV } else { Capability::MeshShadingEXT });
    }

    pub(super) fn decorate_layout(&mut self, target: Target, qualifiers: &Qualifiers) {
        let is_member = matches!(target, Target(_, Some(_)));
        for (key, value) in qualifiers.layout.iter() {
            let decoration = match key {
                // The newer ray tracing instructions take the variable itself.
                Key::Location
                    if self.program.dialect.stage.is_ray_tracing()
                        && !qualifiers.storage.is_varying()
                        && [Extension::EXT_ray_tracing, Extension::NV_shader_invocation_reorder]
                            .iter()
                            .any(|&it| self.program.dialect.is_on(it)) =>
                {
                    continue;
                }
                // Vulkan's uniforms have none, and relaxed rules ignore OpenGL's.
                Key::Location if qualifiers.storage == Storage::Uniform && self.program.dialect.relaxed_rules => {
                    continue;
                }
                Key::Location => Decoration::Location,
                Key::Component => Decoration::Component,
                Key::Index => Decoration::Index,
                Key::Binding => Decoration::Binding,
                Key::Set => Decoration::DescriptorSet,
                Key::InputAttachmentIndex => Decoration::InputAttachmentIndex,
                Key::Bank => Decoration::BankNV,
                Key::MemberOffset => Decoration::MemberOffsetNV,
                Key::SecondaryViewOffset => Decoration::SecondaryViewportRelativeNV,
                Key::XfbOffset => Decoration::Offset,
                Key::Offset if !is_member => Decoration::Offset,
                Key::Stream if !is_member && self.program.layout.has(Key::Stream) => Decoration::Stream,
                Key::XfbBuffer if !is_member && self.program.uses_xfb => {
                    self.xfb_stride(value)
                        .into_iter()
                        .for_each(|stride| self.decorate(target, Decoration::XfbStride, &[stride]));
                    Decoration::XfbBuffer
                }
                _ => {
                    let flag = match key {
                        Key::Passthrough => Decoration::PassthroughNV,
                        Key::ViewportRelative => Decoration::ViewportRelativeNV,
                        Key::OverrideCoverage => Decoration::OverrideCoverageNV,
                        Key::HitObjectRecord => Decoration(value),
                        _ => continue,
                    };
                    self.decorate(target, flag, &[]);
                    continue;
                }
            };
            self.decorate(target, decoration, &[value]);
        }
        qualifiers.intrinsics.iter().for_each(|intrinsic| self.intrinsic_decoration(target, intrinsic));
    }

    /// The stride that the shader states, or else the least that holds the buffer's outputs.
    fn xfb_stride(&self, buffer: u32) -> Option<u32> {
        let stated = self.program.xfb_stride(buffer);
        let extents = self.program.xfb_extents.iter().filter(|it| it.buffer == buffer);
        let (end, alignment) =
            extents.fold((0, 1), |(end, alignment), it| (it.end.max(end), it.alignment.max(alignment)));
        stated.or(Some(shadewright_builder::layout::align(end, alignment) as u32))
    }

    pub(super) fn decorate_built_in(&mut self, target: Target, built_in: BuiltIn, is_used: bool) {
        let (stage, is_recent) = (self.program.dialect.stage, self.builder.version() >= Version::V1_5);
        let is_before_geometry = stage < Stage::Geometry;
        let capability = match built_in {
            BuiltIn::ClipDistance if is_used => Some(Capability::ClipDistance),
            BuiltIn::CullDistance if is_used => Some(Capability::CullDistance),
            BuiltIn::PointSize if is_used && stage == Stage::Geometry => Some(Capability::GeometryPointSize),
            BuiltIn::PointSize if is_used && is_before_geometry && stage != Stage::Vertex => {
                Some(Capability::TessellationPointSize)
            }
            BuiltIn::Layer | BuiltIn::ViewportIndex if is_before_geometry && !is_recent => {
                Some(Capability::ShaderViewportIndexLayerEXT)
            }
            BuiltIn::Layer if is_before_geometry => Some(Capability::ShaderLayer),
            BuiltIn::ViewportIndex if is_before_geometry => Some(Capability::ShaderViewportIndex),
            BuiltIn::ViewportIndex if stage != Stage::Mesh => Some(Capability::MultiViewport),
            BuiltIn::Layer | BuiltIn::PrimitiveId if stage == Stage::Fragment => Some(Capability::Geometry),
            BuiltIn::DrawIndex => Some(Capability::DrawParameters),
            BuiltIn::SubgroupSize
            | BuiltIn::SubgroupLocalInvocationId
            | BuiltIn::SubgroupEqMask
            | BuiltIn::SubgroupGeMask
            | BuiltIn::SubgroupGtMask
            | BuiltIn::SubgroupLeMask
            | BuiltIn::SubgroupLtMask
                if !self.program.dialect.is_on(Extension::KHR_shader_subgroup_basic)
                    || self.builder.version() < Version::V1_3 =>
            {
                Some(Capability::SubgroupBallotKHR)
            }
            BuiltIn::SubgroupEqMask
            | BuiltIn::SubgroupGeMask
            | BuiltIn::SubgroupGtMask
            | BuiltIn::SubgroupLeMask
            | BuiltIn::SubgroupLtMask => Some(Capability::GroupNonUniformBallot),
            _ => None,
        };
        capability.into_iter().for_each(|capability| self.builder.require(capability));
        self.decorate(target, Decoration::BuiltIn, &[built_in.0]);
    }
}
