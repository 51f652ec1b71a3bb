//! Interface blocks and buffer references.
//!
//! A block that is done has the packing and the other defaults that were in force. Where its members have locations or
//! transform feedback offsets at all, each has its own.

use shadewright_builder::layout::align;
use shadewright_source::{List, Span, limits};

use super::Checker;
use super::scope::Symbol;
use crate::analysis::Target;
use crate::memory::{self, Placement};
use crate::messages;
use crate::options::BlockBacking;
use crate::program::{Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Key, Packing, Precision, Qualifiers, Storage};
use crate::syntax::{DeclId, Declarator, Identifier};
use crate::tables::{Extension, Feature, Targets};
use crate::types::{Contents, Member, Struct, StructId, Type};

impl Checker<'_, '_> {
    pub(super) fn block(
        &mut self,
        mut qualifiers: Qualifiers,
        name: Option<Identifier>,
        members: List<DeclId>,
        instance: List<Declarator>,
        span: Span,
    ) {
        let Some(name) = name else { return self.report(messages::block_without_name(span)) };
        if self.forbid(!self.scopes.is_global(), name.span, messages::local_block) {
            return;
        }
        self.resolve_storage(&mut qualifiers, name.span);
        self.apply_backing(name, &mut qualifiers);
        let precision = std::mem::take(&mut qualifiers.precision);
        self.tolerate(precision != Precision::None, name.span, messages::precision_on_block);
        let instance = self.tree.declarators[instance].first();
        if self.text(name.name).starts_with("gl_") && !self.dialect.is_on(Extension::EXT_spirv_intrinsics) {
            let members = self.members(members, true);
            self.drop_built_in_location(&mut qualifiers.layout, name.span);
            return self.redeclare_built_in_block(&qualifiers, name, members, instance);
        }
        self.check_reserved(name);
        let reference = qualifiers.layout.has(Key::BufferReference).then(|| self.reference_type(name));
        let id = self.define_block(&mut qualifiers, Some(name), members, reference, name.span);
        if qualifiers.layout.has(Key::BufferType) {
            self.declare(name, Symbol::Type(Type::Descriptor(id)));
            return;
        }
        let Some(instance) = instance else {
            if reference.is_none() {
                self.block_variable(name, None, Type::Struct(id), qualifiers);
            }
            return;
        };
        self.check_reserved(instance.name);
        let mut ty = self.with_dimensions(Type::Struct(id), instance.dimensions);
        let is_placed = self.types().structs[id].members.iter().any(|it| it.qualifiers.layout.has(Key::Location));
        let is_repeated = instance.dimensions.len() > super::is_arrayed(self.dialect.stage, &qualifiers).into();
        self.forbid(is_placed && is_repeated, name.span, messages::member_locations_in_block_array);
        if let Some(initializer) = instance.initializer {
            let mut variable = Variable::new(instance.name.name, instance.name.span, ty, qualifiers.clone());
            self.initialize(&mut variable, initializer);
            qualifiers.flags |= Flags::ZEROED;
        }
        // The instance of a reference block is a buffer of that layout.
        if reference.is_some() {
            qualifiers.layout.remove(Key::BufferReference);
            let is_unbound = !qualifiers.layout.has(Key::Binding) && !self.session.options.auto_bindings;
            if self.tolerate(is_unbound, instance.name.span, messages::instance_of_reference_block) {
                qualifiers.layout.set(Key::Binding, 0);
            }
            let definition = Struct { block: Some(qualifiers.clone()), ..self.types().structs[id].clone() };
            let copy = self.program.types.add_struct(definition);
            ty = self.with_dimensions(Type::Struct(copy), instance.dimensions);
        }
        self.block_variable(name, Some(instance.name), ty, qualifiers);
    }

    /// A block that is defined as the type of a heap's member.
    pub(super) fn inline_block(
        &mut self,
        mut qualifiers: Qualifiers,
        name: Option<Identifier>,
        members: List<DeclId>,
        span: Span,
    ) -> Type {
        let is_reference = qualifiers.layout.has(Key::BufferReference);
        let is_allowed =
            self.dialect.is_on(Extension::EXT_structured_descriptor_heap) && qualifiers.storage.is_resource();
        self.forbid(!is_allowed, span, messages::nested_block);
        let id = self.define_block(&mut qualifiers, name, members, None, span);
        if is_reference { Type::Reference(id) } else { Type::Descriptor(id) }
    }

    /// The block that a reference type points to. Until it is defined it has no members.
    pub(super) fn reference_type(&mut self, name: Identifier) -> StructId {
        if let Some(Symbol::Type(Type::Reference(id))) = self.scopes.get_here(name.name)
            && self.types().structs[id].members.is_empty()
        {
            self.session.mention(self.types().structs[id].span, Target::Struct(id));
            self.session.mention(name.span, Target::Struct(id));
            return id;
        }
        let definition =
            Struct { name: Some(name.name), span: name.span, members: Vec::new(), block: Some(Qualifiers::default()) };
        let id = self.program.types.add_struct(definition);
        self.declare(name, Symbol::Type(Type::Reference(id)));
        id
    }

    pub(super) fn block_variable(
        &mut self,
        name: Identifier,
        instance: Option<Identifier>,
        ty: Type,
        qualifiers: Qualifiers,
    ) -> VariableId {
        let mut variable = Variable::new(instance.unwrap_or(name).name, name.span, ty, qualifiers);
        variable.usage.set(Usage::ANONYMOUS, instance.is_none());
        if variable.qualifiers.storage.is_varying() {
            self.check_interface(&variable);
        }
        self.check_sized(&variable);
        self.check_object_layout(&mut variable);
        let is_nested = self.types().as_array(ty).is_some_and(|(element, _)| element.is_array());
        self.forbid(is_nested && self.dialect.is_es(), name.span, messages::block_array_of_arrays);
        match self.scopes.get(name.name) {
            Some(Symbol::Type(Type::Reference(_))) => {}
            Some(Symbol::Variable(other)) if self.is_block_of_other_storage(other, &variable) => {
                self.session.tolerate(messages::block_named_like_instance(name.span))
            }
            _ => _ = self.declare(name, Symbol::Block),
        }
        let id = self.add_global(variable, Some(name.name));
        if self.session.is_analysing {
            self.session.records.instances.extend(instance.map(|instance| (id, instance.span)));
        }
        match (instance, self.types().as_block(self.program.variables[id].ty)) {
            (Some(instance), _) => _ = self.declare(Identifier { span: name.span, ..instance }, Symbol::Variable(id)),
            (None, Some(block)) => {
                for index in 0..self.types().structs[block].members.len() {
                    let member = self.types().structs[block].members[index].name;
                    self.declare(Identifier { name: member, span: name.span }, Symbol::Member(id, index as u32));
                }
            }
            (None, None) => {}
        }
        id
    }

    fn apply_backing(&mut self, name: Identifier, qualifiers: &mut Qualifiers) {
        let backings = self.session.options.relaxed_rules.iter().flat_map(|rules| &rules.backings);
        if let Some((_, backing)) = backings.rev().find(|(block, _)| block == self.text(name.name)) {
            set_backing(qualifiers, *backing);
        }
    }

    fn define_block(
        &mut self,
        qualifiers: &mut Qualifiers,
        name: Option<Identifier>,
        members: List<DeclId>,
        declared: Option<StructId>,
        span: Span,
    ) -> StructId {
        self.check_block_storage(qualifiers, span);
        self.check_targets(&qualifiers.layout, Targets::BLOCK, span);
        let is_record =
            [Key::PushConstant, Key::ShaderRecord, Key::HitObjectRecord].iter().any(|&key| qualifiers.layout.has(key));
        let defaults = match qualifiers.storage {
            _ if is_record || qualifiers.flags.contains(Flags::PER_TASK) => &self.defaults.shared,
            Storage::Uniform => &self.defaults.uniform,
            Storage::Buffer => &self.defaults.buffer,
            Storage::Shared => &self.defaults.shared,
            _ => &self.defaults.output,
        };
        if qualifiers.storage != Storage::In || qualifiers.flags.contains(Flags::PER_TASK) {
            let keys: &[Key] = if qualifiers.storage == Storage::Out {
                &[Key::XfbBuffer, Key::Stream, Key::Packing]
            } else {
                &[Key::Packing, Key::RowMajor]
            };
            qualifiers.layout.inherit(defaults, keys);
        }
        let mut members = self.members(members, true);
        let count = members.len();
        members
            .iter_mut()
            .enumerate()
            .for_each(|(index, member)| self.block_member((qualifiers, span), member, index + 1 == count));
        if qualifiers.storage.is_varying() {
            self.place_members(qualifiers, &mut members, span);
        }
        let definition = Struct { name: name.map(|name| name.name), span, members, block: Some(qualifiers.clone()) };
        let id = match declared {
            Some(id) => {
                self.program.types.structs[id] = definition;
                self.program.types.summarize(id);
                id
            }
            None => self.program.types.add_struct(definition),
        };
        if self.checked_size(Type::Struct(id), span) != Type::Error && qualifiers.layout.has(Key::Packing) {
            self.check_offsets(id, Placement::of_block(&qualifiers.layout), span);
        }
        id
    }

    fn check_block_storage(&mut self, qualifiers: &Qualifiers, span: Span) {
        let (storage, flags) = (qualifiers.storage, qualifiers.flags);
        let feature = match storage {
            Storage::Uniform => Some(Feature::UniformBlock),
            Storage::Buffer => Some(Feature::BufferBlock),
            Storage::In => Some(Feature::InputBlock),
            Storage::Out => Some(Feature::OutputBlock),
            Storage::Shared => Some(Feature::SharedBlock),
            _ => None,
        };
        feature.into_iter().for_each(|feature| self.require_if(true, feature, span));
        let is_packed = storage == Storage::Uniform && qualifiers.layout.packing() == Some(Packing::Std430);
        self.require_if(is_packed && !qualifiers.layout.has(Key::PushConstant), Feature::Std430Uniform, span);
        let is_old_target =
            self.dialect.makes_spirv() && self.session.options.spirv_version < shadewright_spirv::Version::V1_4;
        self.forbid_any(
            span,
            &[
                (
                    matches!(storage, Storage::Global | Storage::TileImage | Storage::TaskPayload),
                    messages::bad_block_storage,
                ),
                (storage == Storage::Shared && is_old_target, messages::shared_block_target),
                (
                    flags.intersects(Flags::INTERPOLATION | Flags::CENTROID | Flags::SAMPLE),
                    messages::interpolation_on_block,
                ),
                (
                    flags.contains(Flags::INVARIANT)
                        && !self.program.pragmas.contains(crate::preprocess::Pragmas::INVARIANT_ALL),
                    messages::invariant_on_block,
                ),
                (
                    qualifiers.layout.has(Key::BufferReference) && storage != Storage::Buffer,
                    messages::reference_not_buffer,
                ),
            ],
        );
    }

    fn block_member(&mut self, (block, block_span): (&Qualifiers, Span), member: &mut Member, is_last: bool) {
        let (storage, span) = (block.storage, member.span);
        self.check_reserved(Identifier { name: member.name, span });
        if !member.qualifiers.layout.is_empty() {
            self.drop_ignored_keys(&mut member.qualifiers.layout, span);
            self.check_targets(&member.qualifiers.layout, Targets::MEMBER, span);
        }
        member.qualifiers.flags |= block.flags & Flags::PER_VIEW;
        member.ty = self.sized_per_view(member.ty, member.qualifiers.flags, false, span);
        self.check_member(block, member, is_last);
        let own = &member.qualifiers;
        self.require_if(own.layout.has(Key::Location), Feature::MemberLocation, span);
        if own.layout.has(Key::Offset) && self.dialect.is_es() && !self.dialect.makes_spirv() {
            self.expect_feature(Feature::MemberOffset, span);
        } else {
            self.require_if(own.layout.has(Key::Offset) && !self.dialect.makes_spirv(), Feature::MemberOffset, span);
        }
        self.check_component(
            member.ty,
            &own.layout,
            own.layout.has(Key::Location) || block.layout.has(Key::Location),
            span,
        );
        member.qualifiers.layout.inherit(&block.layout, &[Key::Align, Key::XfbBuffer]);
        if storage.is_varying() {
            let flags = member.qualifiers.flags | block.flags;
            self.tolerate(self.lacks_flat(member.ty, flags, storage), span, messages::member_not_flat);
            self.tolerate(flags.intersects(Flags::MEMORY), span, messages::memory_qualifier_on_varying);
            self.check_varying_type(member.ty, flags | Flags::FLAT, storage, block_span);
        }
        self.check_invariant(member.qualifiers.flags, storage, span);
    }

    /// The rules that tie a member to its block.
    fn check_member(&mut self, block: &Qualifiers, member: &Member, is_last: bool) {
        let (storage, span) = (block.storage, member.span);
        let (own, contents) = (&member.qualifiers, self.types().contents(member.ty));
        let is_unsized = self.types().is_unsized(member.ty);
        let differs = |key| own.layout.get(key).is_some_and(|value| Some(value) != block.layout.get(key));
        let is_explicit = matches!(block.layout.packing(), Some(Packing::Std140 | Packing::Std430 | Packing::Scalar))
            || storage.is_heap();
        let inner_is_unsized = self
            .types()
            .as_array(member.ty)
            .is_some_and(|(element, _)| self.types().contains(element, Contents::UNSIZED));
        let is_bindless = self.dialect.is_on(Extension::ARB_bindless_texture) && !contents.contains(Contents::COUNTER);
        self.forbid_any(
            span,
            &[
                (
                    own.storage != Storage::Local && own.storage != storage && !storage.is_heap()
                        || own.flags.contains(Flags::CONST),
                    messages::member_storage_differs,
                ),
                (
                    !storage.is_varying() && own.flags.intersects(Flags::INTERPOLATION | Flags::AUXILIARY),
                    messages::interpolation_not_on_varying,
                ),
                (own.flags.contains(Flags::NON_UNIFORM), messages::non_uniform_member),
                (
                    contents.intersects(Contents::OPAQUE | Contents::RAY_STATE) && !storage.is_heap() && !is_bindless,
                    messages::opaque_in_block,
                ),
                (contents.contains(Contents::COOPERATIVE), messages::cooperative_in_block),
                (inner_is_unsized, messages::inner_dimension_unsized),
                (
                    is_unsized
                        && self.dialect.is_es()
                        && !(is_last && storage.is_resource())
                        && !own.flags.contains(Flags::PER_VIEW),
                    messages::array_needs_length,
                ),
                (differs(Key::XfbBuffer) || differs(Key::Stream), messages::member_stream_differs),
                (
                    (own.layout.has(Key::Offset) || own.layout.has(Key::Align) || block.layout.has(Key::Align))
                        && !is_explicit,
                    messages::offset_needs_explicit_packing,
                ),
                (own.layout.has(Key::Location) && !storage.is_varying(), messages::member_location_not_on_varying),
                (own.layout.has(Key::Format) && !contents.contains(Contents::OPAQUE), messages::format_not_on_image),
                (own.layout.has(Key::XfbOffset) && storage != Storage::Out, messages::xfb_offset_not_on_output),
            ],
        );
        self.require_if(
            is_unsized && is_last && storage == Storage::Uniform && self.dialect.is_es(),
            Feature::UnsizedUniformMember,
            span,
        );
    }

    /// Hands a block's location and transform feedback offset on to its members, where they need it.
    pub(super) fn place_members(&mut self, block: &mut Qualifiers, members: &mut [Member], span: Span) {
        let located = members.iter().filter(|member| member.qualifiers.layout.has(Key::Location)).count();
        let is_partial = located != 0 && located < members.len() && !block.layout.has(Key::Location);
        if located != 0 && !self.forbid(is_partial, span, messages::some_members_lack_locations) {
            let mut next = block.layout.get(Key::Location).unwrap_or(0);
            block.layout.remove(Key::Location);
            for member in members.iter_mut() {
                next = member.qualifiers.layout.get(Key::Location).unwrap_or(next);
                member.qualifiers.layout.set(Key::Location, next);
                next = next.saturating_add(memory::locations(
                    self.types(),
                    memory::one_view(self.types(), member.ty, &member.qualifiers),
                    true,
                ));
            }
        }
        if let Some(mut next) = block.layout.get(Key::XfbOffset).map(u64::from) {
            block.layout.remove(Key::XfbOffset);
            for member in members {
                let extent = memory::captured(self.types(), member.ty);
                next = member.qualifiers.layout.get(Key::XfbOffset).map_or(align(next, extent.alignment), u64::from);
                member.qualifiers.layout.set(Key::XfbOffset, next as u32);
                next = next.saturating_add(extent.size);
            }
        }
    }

    fn check_offsets(&mut self, id: StructId, placement: Placement, span: Span) {
        let (types, extents) = (&self.program.types, &mut self.linkage.extents);
        let mut offsets = Vec::new();
        let size = extents.lay_out(types, id, placement, |offset| offsets.push(offset)).size;
        self.session.within(limits::glsl::TYPE_BYTES, usize::try_from(size).unwrap_or(usize::MAX), span);
        let members = &types.structs[id].members;
        if members.iter().all(|member| !member.qualifiers.layout.has(Key::Offset)) {
            return;
        }
        let mut spans: Vec<_> = members
            .iter()
            .zip(offsets)
            .map(|(it, offset)| (offset, extents.of(types, it.ty, placement.of_member(it)), it))
            .collect();
        // SPIR-V lets members come in any order, so long as they do not overlap.
        if self.dialect.makes_spirv() {
            shadewright_source::sort_by_number(&mut spans, |&(offset, ..)| offset);
        }
        let mut end = 0;
        for (offset, extent, member) in spans {
            let stated = member.qualifiers.layout.get(Key::Offset);
            // Vulkan 1.1 lets a vector start at any component that keeps it within 16 bytes.
            // glslang lets it start at any component at all, which is valid where the scalar layout is.
            let is_relaxed = self.dialect.is_vulkan()
                && matches!(member.ty, Type::Numeric(shape) if shape.columns == 1)
                && stated == Some(offset as u32)
                && (self.session.options.beyond_vulkan
                    || self.session.options.spirv_version >= shadewright_spirv::Version::V1_3
                        && offset % 16 + extent.size <= 16);
            if stated.is_some_and(|stated| stated % extent.alignment != 0)
                && !is_relaxed
                && !self.session.options.hlsl_offsets
            {
                self.session.report(messages::misaligned_member(member.span, extent.alignment));
            } else if offset < end {
                self.session.report(messages::members_overlap(member.span));
            }
            end = offset.saturating_add(extent.size);
        }
    }
}

pub(super) fn set_backing(qualifiers: &mut Qualifiers, backing: BlockBacking) {
    qualifiers.storage = if backing == BlockBacking::Buffer { Storage::Buffer } else { Storage::Uniform };
    qualifiers.layout.remove(Key::PushConstant);
    if backing == BlockBacking::PushConstant {
        [Key::Binding, Key::Set].into_iter().for_each(|key| qualifiers.layout.remove(key));
        qualifiers.layout.set(Key::PushConstant, 1);
    }
}
