//! Locations, offsets and ids that only one declaration may have.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::Span;

use super::{Checker, is_arrayed};
use crate::memory;
use crate::messages;
use crate::options::Stage;
use crate::program::{Variable, VariableId};
use crate::qualifiers::{Flags, Key, Layout, Qualifiers, Storage};
use crate::tables::Resource;
use crate::types::{Contents, Type};

/// What the declarations of a stage have taken so far.
#[derive(Default)]
pub struct Claims {
    locations: Vec<Claim>,
    constant_ids: FxHashSet<u32>,
    /// Byte ranges, by whether they are counters' and by binding or buffer.
    bytes: FxHashMap<(bool, u32), Vec<Range<u64>>>,
    /// Where the next atomic counter of each binding goes.
    counter_offsets: FxHashMap<u32, u32>,
}

/// The locations, and the components of each, that one variable or member takes.
struct Claim {
    storage: Storage,
    index: u32,
    locations: Range<u32>,
    components: Range<u32>,
    kind: ComponentKind,
}

/// What variables that share a location must agree on.
#[derive(PartialEq)]
struct ComponentKind {
    is_float: bool,
    width: u32,
    interpolation: Flags,
}

fn overlap<T: Ord + Copy>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Checker<'_, '_> {
    pub(super) fn claim_resources(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        if variable.qualifiers.layout.is_empty() && self.types().as_block(variable.ty).is_none()
            || variable.ty == Type::Error
        {
            return;
        }
        let Variable { mut ty, span, qualifiers, .. } = variable.clone();
        if let Some(constant_id) =
            qualifiers.layout.get(Key::ConstantId).filter(|&it| !self.linkage.claims.constant_ids.insert(it))
        {
            self.report(messages::constant_id_taken(span, constant_id));
        }
        if self.types().innermost(ty) == Type::AtomicUint {
            return self.place_counter(id);
        }
        if is_arrayed(self.dialect.stage, &qualifiers) {
            ty = self.types().as_array(ty).map_or(ty, |(element, _)| element);
        }
        self.claim_location(ty, &qualifiers, qualifiers.storage, span);
        self.claim_capture(ty, &qualifiers.layout, span);
        if let Some(block) = self.types().as_block(ty).filter(|_| qualifiers.storage.is_varying()) {
            for member in self.types().structs[block].members.clone() {
                self.claim_location(member.ty, &member.qualifiers, qualifiers.storage, member.span);
                self.claim_capture(member.ty, &member.qualifiers.layout, member.span);
            }
        }
    }

    fn claim_location(&mut self, ty: Type, qualifiers: &Qualifiers, storage: Storage, span: Span) {
        let Some(first) = qualifiers.layout.get(Key::Location) else { return };
        let is_attribute = (storage, self.dialect.stage) == (Storage::In, Stage::Vertex);
        let (storage, count) = match storage {
            // OpenGL lets vertex inputs alias.
            _ if is_attribute && !self.dialect.is_es() && !self.dialect.is_vulkan() => return,
            Storage::In | Storage::Out | Storage::TileImage => {
                (storage, memory::locations(self.types(), memory::one_view(self.types(), ty, qualifiers), true))
            }
            Storage::Uniform => (storage, memory::uniform_locations(self.types(), ty)),
            Storage::RayPayloadIn => (Storage::RayPayload, 1),
            Storage::CallableDataIn => (Storage::CallableData, 1),
            _ => (storage, 1),
        };
        let interpolation = qualifiers.flags & (Flags::INTERPOLATION | Flags::AUXILIARY);
        let (mut components, mut kind) = (0..4, ComponentKind { is_float: false, width: 0, interpolation });
        if let Type::Numeric(shape) = self.types().innermost(ty) {
            let start = qualifiers.layout.get(Key::Component).unwrap_or(0);
            components = if storage.is_varying() {
                start..start + u32::from(shape.rows) * shape.scalar.width().div_ceil(32)
            } else {
                0..4
            };
            let (is_float, width) = (shape.scalar.is_float(), shape.scalar.width());
            kind = ComponentKind { is_float, width, interpolation: interpolation - Flags::SMOOTH };
        }
        if let Type::Image(image) = self.types().innermost(ty) {
            kind.is_float = image.texel.is_float();
        }
        let claim = Claim {
            storage,
            index: qualifiers.layout.get(Key::Index).unwrap_or(0),
            locations: first..first.saturating_add(count),
            components,
            kind,
        };
        let sharing = self.linkage.claims.locations.iter().filter(|it| {
            // An attachment that is read is the output at its location.
            let is_alias = matches!(
                (it.storage, storage),
                (Storage::Out, Storage::TileImage) | (Storage::TileImage, Storage::Out)
            );
            ((it.storage, it.index) == (storage, claim.index) || is_alias && it.kind.is_float != claim.kind.is_float)
                && overlap(&it.locations, &claim.locations)
        });
        // A three-component 64-bit vector leaves half of its second location free.
        let clashes = |it: &&Claim| {
            let is_second_half =
                it.components.end == 6 && it.locations.start + 1 == first && claim.components.start >= 2;
            overlap(&it.components, &claim.components) && !is_second_half || it.kind != claim.kind
        };
        match sharing.filter(clashes).map(|other| other.locations.start.max(first)).next() {
            Some(location) => self.report(messages::location_taken(span, location)),
            None => self.linkage.claims.locations.push(claim),
        }
    }

    fn claim_capture(&mut self, ty: Type, layout: &Layout, span: Span) {
        let Some(buffer) = layout.get(Key::XfbBuffer) else { return };
        if let Some(stride) = layout.get(Key::XfbStride) {
            self.set_xfb_stride(buffer, stride, span);
        }
        if let Some(offset) = layout.get(Key::XfbOffset) {
            let extent = memory::captured(self.types(), ty);
            self.forbid_any(
                span,
                &[
                    (self.types().contains(ty, Contents::UNSIZED), messages::unsized_array_captured),
                    (offset % extent.alignment != 0, messages::misaligned_xfb_offset),
                ],
            );
            self.claim_bytes((false, buffer), offset, extent.size, span);
            let end = u64::from(offset) + extent.size;
            self.program.xfb_extents.push(crate::program::Capture { buffer, end, alignment: extent.alignment });
        }
    }

    pub(super) fn set_xfb_stride(&mut self, buffer: u32, stride: u32, span: Span) {
        match self.program.xfb_stride(buffer) {
            Some(known) if known != stride => {
                let error = messages::xfb_stride_differs(span, buffer, known);
                self.report(messages::linking_if(self.program.files.len() > 1, error));
            }
            Some(_) => {}
            None => self.program.xfb_strides.push((buffer, stride)),
        }
    }

    fn claim_bytes(&mut self, key: (bool, u32), offset: u32, size: u64, span: Span) {
        let (claims, new) =
            (self.linkage.claims.bytes.entry(key).or_default(), offset.into()..u64::from(offset).saturating_add(size));
        if claims.iter().any(|claim| overlap(claim, &new)) {
            self.report(messages::offset_taken(span, offset));
        } else {
            claims.push(new);
        }
    }

    /// `layout(binding = B, offset = O) uniform atomic_uint;`
    pub(super) fn default_counter_offset(&mut self, qualifiers: &Qualifiers, span: Span) {
        if let Some(binding) = qualifiers.layout.get(Key::Binding) {
            self.at_most(i64::from(binding) + 1, Resource::MaxAtomicCounterBindings, "this binding", span);
            self.linkage
                .claims
                .counter_offsets
                .extend(qualifiers.layout.get(Key::Offset).map(|offset| (binding, offset)));
        }
    }

    fn place_counter(&mut self, id: VariableId) {
        let Variable { ty, span, ref mut qualifiers, .. } = self.program.variables[id];
        let Some(binding) = qualifiers.layout.get(Key::Binding) else { return };
        let next = self.linkage.claims.counter_offsets.entry(binding).or_default();
        let (offset, size) = (
            qualifiers.layout.get(Key::Offset).unwrap_or(*next),
            self.program.types.element_count(ty).saturating_mul(4),
        );
        *next = offset.saturating_add(size);
        qualifiers.layout.set(Key::Offset, offset);
        self.forbid_any(
            span,
            &[
                (offset % 4 != 0, messages::misaligned_counter),
                (self.types().contains(ty, Contents::UNSIZED), messages::unsized_counters),
            ],
        );
        self.claim_bytes((true, binding), offset, size.into(), span);
    }
}
