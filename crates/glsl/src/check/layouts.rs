//! Which layout qualifiers fit which declarations.

use shadewright_eval::Scalar;
use shadewright_source::Span;
use shadewright_spirv::ImageFormat;

use super::Checker;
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
            error!(self, span, "layout", "`{}` cannot be applied to {what}", key.name(value));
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
            self.tolerate(is_stray, variable.span, "for Vulkan a uniform has no location, so this one is ignored");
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
            "layout",
            &[
                (
                    has(&[Key::Binding, Key::Set]) && !storage.is_resource(),
                    "`binding` and `set` are only for uniforms and buffers",
                ),
                (
                    layout.has(Key::Binding) && !is_descriptor && !self.dialect.relaxed_rules,
                    "`binding` is only for blocks and opaque types",
                ),
                (
                    has(&[Key::Binding, Key::Set]) && is_unbound,
                    "this declaration has no descriptor, so it cannot have `binding` or `set`",
                ),
                (
                    element == Type::AtomicUint && self.dialect.is_vulkan() && !self.dialect.relaxed_rules,
                    "atomic counters are not available for Vulkan; use a buffer",
                ),
                (
                    element == Type::AtomicUint && *storage == Storage::Uniform && needs_binding,
                    "an atomic counter needs `layout(binding = N)`",
                ),
                (
                    needs_binding && (is_block && self.dialect.makes_spirv() || is_texture && self.dialect.is_vulkan()),
                    "this resource needs `layout(binding = N)`",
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
            "layout",
            &[
                (
                    layout.has(Key::Offset) && element != Type::AtomicUint,
                    "`offset` is only for members of blocks and for atomic counters",
                ),
                (
                    layout.has(Key::Format) && !matches!(element, Type::Image(Image { class: ImageClass::Image, .. })),
                    "a format is only for images",
                ),
                (
                    layout.has(Key::InputAttachmentIndex) && !is_subpass,
                    "`input_attachment_index` is only for subpass inputs",
                ),
                (
                    is_subpass
                        && !layout.has(Key::InputAttachmentIndex)
                        && (variable.ty.is_array()
                            || !self.dialect.is_on(Extension::EXT_optional_input_attachment_index)),
                    "a subpass input needs `input_attachment_index`",
                ),
                (
                    is_subpass && self.dialect.is_on(Extension::EXT_shader_tile_image),
                    "subpass inputs cannot be used with GL_EXT_shader_tile_image",
                ),
                (
                    layout.has(Key::ConstantId) && (!flags.contains(Flags::CONST) || variable.ty.as_scalar().is_none()),
                    "`constant_id` is only for scalars that are `const`",
                ),
                (
                    layout.has(Key::DescriptorStride) && !layout.has(Key::DescriptorHeap),
                    "`descriptor_stride` needs `descriptor_heap`",
                ),
                (
                    layout.has(Key::DescriptorHeap) && !(is_descriptor && variable.ty.is_array()),
                    "`descriptor_heap` is only for arrays of resources",
                ),
                (
                    layout.has(Key::DescriptorHeap)
                        && matches!(element, Type::Image(Image { class: ImageClass::Sampler, .. })),
                    "a descriptor heap holds no combined samplers",
                ),
            ],
        )
    }

    fn check_keys_for_storage(&mut self, variable: &Variable) -> bool {
        let (Qualifiers { storage, layout, flags, .. }, span) = (&variable.qualifiers, variable.span);
        let has = |keys: &[Key]| keys.iter().any(|&key| layout.has(key));
        self.forbid_any(
            span,
            "layout",
            &[
                (
                    has(&[Key::Packing, Key::RowMajor, Key::Align])
                        && storage.is_varying()
                        && !flags.contains(Flags::PER_TASK),
                    "memory layouts are not for inputs and outputs",
                ),
                (
                    layout.has(Key::PushConstant) && (*storage != Storage::Uniform || variable.ty.is_array()),
                    "`push_constant` is only for one uniform block",
                ),
                (
                    has(&[Key::Bank, Key::MemberOffset]) && !layout.has(Key::PushConstant),
                    "this qualifier is only for push constants",
                ),
                (
                    has(&[Key::ShaderRecord, Key::HitObjectRecord, Key::BufferReference])
                        && *storage != Storage::Buffer,
                    "this qualifier is only for buffer blocks",
                ),
                (
                    has(&[Key::XfbBuffer, Key::XfbOffset, Key::XfbStride, Key::Stream]) && *storage != Storage::Out,
                    "this qualifier is only for outputs",
                ),
                (
                    has(&[
                        Key::OriginUpperLeft,
                        Key::PixelCenterInteger,
                        Key::Depth,
                        Key::Stencil,
                        Key::OverrideCoverage,
                    ]),
                    "this qualifier is only for redeclaring a built-in variable",
                ),
                (
                    layout.has(Key::Index) && (*storage != Storage::Out || !layout.has(Key::Location)),
                    "`index` is only for outputs with a location",
                ),
                (layout.has(Key::Yuv) && *storage != Storage::Out, "`yuv` is only for outputs"),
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
            self.forbid(
                is_needed && !is_free || *storage == Storage::TileImage,
                span,
                "layout",
                "for SPIR-V this needs `layout(location = N)`",
            );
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
                return error!(self, span, "layout", "this declaration cannot have a location");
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
            "layout",
            &[
                (!has_location, "`component` needs a location"),
                (vector.is_none(), "`component` is only for scalars and vectors"),
                (
                    vector.is_some_and(|shape| component + width * u32::from(shape.rows) > 4),
                    "from this component on, the type does not fit in its location",
                ),
                (component % width != 0, "a 64-bit type must start at component 0 or 2"),
            ],
        );
    }

    fn check_image(&mut self, image: Image, qualifiers: &mut Qualifiers, span: Span) {
        if image.class != ImageClass::Image || image.shape.is_attachment() {
            return;
        }
        let kind = if image.texel.is_float() { 0 } else { 2 - usize::from(image.texel.is_signed()) };
        if let Some(size) = qualifiers.layout.get(Key::SizedFormat) {
            qualifiers.layout.set(Key::Format, SIZED_FORMATS[size as usize][kind].0);
        }
        let Some(format) = qualifiers.layout.get(Key::Format).map(ImageFormat) else {
            let is_read = !qualifiers.flags.contains(Flags::WRITE_ONLY) && qualifiers.storage == Storage::Uniform;
            let is_bindless = self.dialect.is_on(Extension::ARB_bindless_texture);
            return self.require_if(is_read && !is_bindless, Feature::UnformattedImage, span);
        };
        let name = format.name();
        let format_kind = usize::from(name.ends_with('i')) + usize::from(name.ends_with("ui"));
        let is_wide = matches!(image.texel, Scalar::I64 | Scalar::U64);
        let is_one_way = qualifiers.flags.intersects(Flags::READ_ONLY | Flags::WRITE_ONLY);
        self.forbid_any(
            span,
            "layout",
            &[
                (
                    format_kind != kind || name.starts_with("R64") != is_wide,
                    "this format does not suit the image's type",
                ),
                (
                    self.dialect.is_es() && !name.starts_with("R32") && !is_one_way,
                    "in ESSL, an image of this format must be `readonly` or `writeonly`",
                ),
            ],
        );
    }
}
