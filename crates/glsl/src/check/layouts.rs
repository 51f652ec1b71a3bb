//! Which layout qualifiers fit which declarations.
//!
//! `tables/layouts.txt` says which kinds of declaration a qualifier is for. The rules here depend on the type or the
//! storage too.

use shadewright_eval::Scalar;
use shadewright_source::Span;
use shadewright_spirv::ImageFormat;

use super::Checker;
use crate::messages;
use crate::options::{Client, Stage};
use crate::program::Variable;
use crate::qualifiers::{Flags, Key, Layout, Qualifiers, Storage};
use crate::tables::{Extension, Feature, Resource, Targets};
use crate::types::{Contents, Image, ImageClass, ImageShape, Type};

/// `size1x8` and its kin, for float, signed and unsigned images.
const SIZED_FORMATS: [[ImageFormat; 3]; 5] = [
    [ImageFormat::Unknown, ImageFormat::R8i, ImageFormat::R8ui],
    [ImageFormat::R16f, ImageFormat::R16i, ImageFormat::R16ui],
    [ImageFormat::R32f, ImageFormat::R32i, ImageFormat::R32ui],
    [ImageFormat::Rg32f, ImageFormat::Rg32i, ImageFormat::Rg32ui],
    [ImageFormat::Rgba32f, ImageFormat::Rgba32i, ImageFormat::Rgba32ui],
];

/// The components that a shader sees in an image of this format.
#[rustfmt::skip]
fn texel_of(format: ImageFormat) -> Scalar {
    use ImageFormat as F;
    match format {
        F::Rgba32i | F::Rgba16i | F::Rgba8i | F::Rg32i | F::Rg16i | F::Rg8i | F::R32i | F::R16i | F::R8i => Scalar::I32,
        F::Rgba32ui | F::Rgba16ui | F::Rgba8ui | F::Rg32ui | F::Rg16ui | F::Rg8ui | F::R32ui | F::R16ui | F::R8ui
        | F::Rgb10a2ui => Scalar::U32,
        F::R64i => Scalar::I64,
        F::R64ui => Scalar::U64,
        _ => Scalar::F32,
    }
}

impl Checker<'_, '_> {
    /// Complains about qualifiers that do not apply to this kind of declaration.
    pub(super) fn check_targets(&mut self, layout: &Layout, target: Targets, span: Span) {
        if let Some((key, value)) = layout.iter().find(|&(key, value)| !crate::tables::applies(key, value, target)) {
            let what = match target {
                _ if target.contains(Targets::VARIABLE) => "a variable",
                Targets::BLOCK => "a block",
                Targets::MEMBER => "a member",
                _ => "a declaration of this kind, without a type",
            };
            self.report(messages::layout_does_not_apply(span, key.name(value), what));
        }
    }

    /// Checks the layout of a variable or a block against its storage and type, and applies the defaults.
    pub(super) fn check_object_layout(&mut self, variable: &mut Variable) {
        let element = self.types().innermost(variable.ty);
        if variable.ty == Type::Error {
            return;
        }
        self.apply_defaults(variable);
        if let Type::Image(image) = element {
            self.check_image(image, &mut variable.qualifiers, variable.span);
        }
        let is_block = self.types().as_block(element).is_some();
        let is_handle = self.types().contains(element, Contents::OPAQUE) || matches!(element, Type::Spirv(_));
        let is_descriptor = variable.qualifiers.storage.is_resource() && (is_block || is_handle);
        let _ = self.check_binding(variable, element, is_descriptor)
            || self.check_keys_for_type(variable, element, is_descriptor)
            || self.check_keys_for_storage(variable);
        self.check_binding_limit(variable, element);
        self.check_location(variable, is_block);
        // Only OpenGL's uniforms have locations. Relaxed rules are for shaders that serve both.
        if variable.qualifiers.storage == Storage::Uniform && is_handle && self.dialect.is_vulkan() {
            let is_stray = variable.qualifiers.layout.has(Key::Location) && !self.dialect.relaxed_rules;
            self.tolerate(is_stray, variable.span, messages::uniform_location_ignored);
            variable.qualifiers.layout.remove(Key::Location);
        }
    }

    /// Like the next two, it returns whether it has reported an error.
    fn check_binding(&mut self, variable: &Variable, element: Type, is_descriptor: bool) -> bool {
        let (Qualifiers { storage, layout, .. }, span) = (&variable.qualifiers, variable.span);
        let is_block = self.types().as_block(element).is_some();
        let has = |keys: &[Key]| keys.iter().any(|&key| layout.has(key));
        let is_unbound = has(&[
            Key::PushConstant,
            Key::ShaderRecord,
            Key::HitObjectRecord,
            Key::DescriptorHeap,
            Key::BufferReference,
            Key::BufferType,
        ]);
        let needs_binding = is_descriptor
            && !is_unbound
            && !layout.has(Key::Binding)
            && !self.session.options.auto_bindings
            && !self.dialect.is_on(Extension::EXT_descriptor_heap)
            && !self.dialect.relaxed_rules;
        let is_texture = matches!(element, Type::Image(_) | Type::Sampler(_));
        self.forbid_any(
            span,
            &[
                (has(&[Key::Binding, Key::Set]) && !storage.is_resource(), messages::binding_not_on_resource),
                (
                    layout.has(Key::Binding) && !is_descriptor && !self.dialect.relaxed_rules,
                    messages::binding_on_plain_data,
                ),
                (has(&[Key::Binding, Key::Set]) && is_unbound, messages::binding_without_descriptor),
                (
                    element == Type::AtomicUint && self.dialect.is_vulkan() && !self.dialect.relaxed_rules,
                    messages::atomic_counter_for_vulkan,
                ),
                (
                    element == Type::AtomicUint && *storage == Storage::Uniform && needs_binding,
                    messages::counter_without_binding,
                ),
                (
                    needs_binding && (is_block && self.dialect.makes_spirv() || is_texture && self.dialect.is_vulkan()),
                    messages::resource_without_binding,
                ),
            ],
        )
    }

    fn check_keys_for_type(&mut self, variable: &Variable, element: Type, is_descriptor: bool) -> bool {
        let (Qualifiers { layout, flags, .. }, span) = (&variable.qualifiers, variable.span);
        let is_subpass =
            matches!(element, Type::Image(image) if matches!(image.shape, ImageShape::Subpass | ImageShape::SubpassMS));
        self.forbid_any(
            span,
            &[
                (layout.has(Key::Offset) && element != Type::AtomicUint, messages::misplaced_offset),
                (
                    layout.has(Key::Format) && !matches!(element, Type::Image(Image { class: ImageClass::Image, .. })),
                    messages::format_not_on_image,
                ),
                (layout.has(Key::InputAttachmentIndex) && !is_subpass, messages::attachment_index_not_on_subpass),
                (
                    is_subpass
                        && !layout.has(Key::InputAttachmentIndex)
                        && (variable.ty.is_array()
                            || !self.dialect.is_on(Extension::EXT_optional_input_attachment_index)),
                    messages::subpass_without_attachment_index,
                ),
                (is_subpass && self.dialect.is_on(Extension::EXT_shader_tile_image), messages::subpass_with_tile_image),
                (
                    layout.has(Key::ConstantId) && (!flags.contains(Flags::CONST) || variable.ty.as_scalar().is_none()),
                    messages::constant_id_not_on_scalar,
                ),
                (layout.has(Key::DescriptorStride) && !layout.has(Key::DescriptorHeap), messages::stride_without_heap),
                (
                    layout.has(Key::DescriptorHeap) && !(is_descriptor && variable.ty.is_array()),
                    messages::heap_not_on_array,
                ),
                (
                    layout.has(Key::DescriptorHeap)
                        && matches!(element, Type::Image(Image { class: ImageClass::Sampler, .. })),
                    messages::combined_sampler_in_heap,
                ),
            ],
        )
    }

    fn check_keys_for_storage(&mut self, variable: &Variable) -> bool {
        let (Qualifiers { storage, layout, flags, .. }, span) = (&variable.qualifiers, variable.span);
        let has = |keys: &[Key]| keys.iter().any(|&key| layout.has(key));
        self.forbid_any(
            span,
            &[
                (
                    has(&[Key::Packing, Key::RowMajor, Key::Align])
                        && storage.is_varying()
                        && !flags.contains(Flags::PER_TASK),
                    messages::memory_layout_on_varying,
                ),
                (
                    layout.has(Key::PushConstant) && (*storage != Storage::Uniform || variable.ty.is_array()),
                    messages::misplaced_push_constant,
                ),
                (
                    has(&[Key::Bank, Key::MemberOffset]) && !layout.has(Key::PushConstant),
                    messages::only_for_push_constants,
                ),
                (
                    has(&[Key::ShaderRecord, Key::HitObjectRecord, Key::BufferReference])
                        && *storage != Storage::Buffer,
                    messages::only_for_buffer_blocks,
                ),
                (
                    has(&[Key::XfbBuffer, Key::XfbOffset, Key::XfbStride, Key::Stream]) && *storage != Storage::Out,
                    messages::only_for_outputs,
                ),
                (
                    has(&[
                        Key::OriginUpperLeft,
                        Key::PixelCenterInteger,
                        Key::Depth,
                        Key::Stencil,
                        Key::OverrideCoverage,
                    ]),
                    messages::only_for_redeclarations,
                ),
                (
                    layout.has(Key::Index) && (*storage != Storage::Out || !layout.has(Key::Location)),
                    messages::misplaced_output_index,
                ),
                (layout.has(Key::Yuv) && *storage != Storage::Out, messages::yuv_not_on_output),
            ],
        )
    }

    /// OpenGL numbers each kind of resource apart, up to a limit.
    fn check_binding_limit(&mut self, variable: &Variable, element: Type) {
        let Some(binding) = variable.qualifiers.layout.get(Key::Binding).filter(|_| !self.dialect.is_vulkan()) else {
            return;
        };
        let (count, limit) = match element {
            Type::Image(_) => (self.types().element_count(variable.ty), Resource::MaxCombinedTextureImageUnits),
            Type::AtomicUint => (1, Resource::MaxAtomicCounterBindings),
            _ => return,
        };
        self.at_most(i64::from(binding) + i64::from(count), limit, "this binding", variable.span);
    }

    fn apply_defaults(&mut self, variable: &mut Variable) {
        let is_descriptor =
            self.types().as_block(variable.ty).is_some() || self.types().contains(variable.ty, Contents::OPAQUE);

        let layout = &mut variable.qualifiers.layout;
        let is_placed =
            [Key::Binding, Key::Set, Key::PushConstant, Key::ShaderRecord, Key::BufferReference, Key::BufferType]
                .iter()
                .any(|&key| layout.has(key));
        match variable.qualifiers.storage {
            Storage::Out => layout.inherit(&self.defaults.output, &[Key::XfbBuffer, Key::Stream]),

            Storage::Uniform if is_descriptor && !is_placed => {
                layout.inherit(&self.defaults.uniform, &[Key::DescriptorHeap])
            }
            Storage::Buffer if !is_placed => layout.inherit(&self.defaults.buffer, &[Key::DescriptorHeap]),
            _ => {}
        }
    }

    fn check_location(&mut self, variable: &Variable, is_block: bool) {
        let (Qualifiers { storage, layout, flags, intrinsics, .. }, span) = (&variable.qualifiers, variable.span);
        self.check_component(variable.ty, layout, layout.has(Key::Location), span);
        if !layout.has(Key::Location) {
            let first_member =
                self.types().as_block(variable.ty).and_then(|id| self.types().structs[id].members.first());
            let is_placed = first_member.is_some_and(|it| {
                it.qualifiers.layout.has(Key::Location) || it.built_in.is_some() || !it.qualifiers.intrinsics.is_empty()
            });
            let is_free = is_placed
                || self.session.options.auto_locations
                || !intrinsics.is_empty()
                || flags.contains(Flags::PER_TASK);
            let is_loose =
                *storage == Storage::Uniform && !is_block && self.types().contains(variable.ty, Contents::DATA);
            let is_needed =
                storage.is_varying() && self.dialect.makes_spirv() || is_loose && self.dialect.client == Client::OpenGl;
            self.forbid(is_needed && !is_free || *storage == Storage::TileImage, span, messages::missing_location);
            return;
        }
        let feature = match (storage, self.dialect.stage) {
            (Storage::In, Stage::Vertex) => Feature::VertexInputLocation,
            (Storage::Out, Stage::Fragment) => Feature::FragmentOutputLocation,
            (Storage::In | Storage::Out, _) => Feature::VaryingLocation,
            (Storage::Uniform, _) if !is_block => Feature::UniformLocation,
            (
                Storage::Local
                | Storage::Global
                | Storage::Shared
                | Storage::Uniform
                | Storage::Buffer
                | Storage::TaskPayload,
                _,
            ) => {
                return self.report(messages::location_not_allowed(span));
            }
            _ => return,
        };
        self.require(feature, span);
        if feature == Feature::FragmentOutputLocation {
            let count = if self.dialect.is_es() { self.types().element_count(variable.ty) } else { 1 };
            let end = layout.get(Key::Location).unwrap_or(0).saturating_add(count);
            self.at_most(end.into(), Resource::MaxDrawBuffers, "this location", span);
        }
    }

    pub(super) fn check_component(&mut self, ty: Type, layout: &Layout, has_location: bool, span: Span) {
        let Some(component) = layout.get(Key::Component) else { return };
        let vector = if let Type::Numeric(shape) = self.types().innermost(ty) {
            Some(shape).filter(|it| it.columns == 1)
        } else {
            None
        };
        let width = vector.map_or(1, |shape| shape.scalar.width().div_ceil(32));
        self.forbid_any(
            span,
            &[
                (!has_location, messages::component_without_location),
                (vector.is_none(), messages::component_not_on_vector),
                (
                    vector.is_some_and(|shape| component + width * u32::from(shape.rows) > 4),
                    messages::components_overflow,
                ),
                (component % width != 0, messages::odd_wide_component),
            ],
        );
    }

    fn check_image(&mut self, image: Image, qualifiers: &mut Qualifiers, span: Span) {
        if image.class != ImageClass::Image || image.shape.is_attachment() {
            return;
        }
        if let Some(size) = qualifiers.layout.get(Key::SizedFormat) {
            let [float, signed, unsigned] = SIZED_FORMATS[size as usize];
            let format = match image.texel {
                texel if texel.is_float() => float,
                texel if texel.is_signed() => signed,
                _ => unsigned,
            };
            qualifiers.layout.set(Key::Format, format.0);
        }
        let Some(format) = qualifiers.layout.get(Key::Format).map(ImageFormat) else {
            let is_read = !qualifiers.flags.contains(Flags::WRITE_ONLY) && qualifiers.storage == Storage::Uniform;
            let is_bindless = self.dialect.is_on(Extension::ARB_bindless_texture);
            return self.require_if(is_read && !is_bindless, Feature::UnformattedImage, span);
        };
        let suits = texel_of(format) == if image.texel.is_float() { Scalar::F32 } else { image.texel };
        let is_one_word = matches!(format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui);
        let is_one_way = qualifiers.flags.intersects(Flags::READ_ONLY | Flags::WRITE_ONLY);
        self.forbid_any(
            span,
            &[
                (!suits, messages::format_does_not_suit),
                (self.dialect.is_es() && !is_one_word && !is_one_way, messages::format_needs_access_qualifier),
            ],
        );
    }
}
