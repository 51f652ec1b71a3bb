//! Reading a list of qualifiers.
//!
//! What comes out has no repeats or rivals, and each layout value is a number within its range. Whether it suits the
//! declaration is checked later.

use shadewright_source::{Idx, List, Span, closest};

use super::Checker;
use crate::dialect::Status;
use crate::messages;
use crate::qualifiers::{Flags, Key, Layout, Precision, Qualifiers, Storage};
use crate::syntax::{Argument, ExprId, ExprKind, Qualifier, QualifierKind};
use crate::tables::{Extension, Feature, Resource, Word, WordId};
use crate::types::Type;

impl Checker<'_, '_> {
    #[inline(always)]
    pub(super) fn qualifiers(&mut self, list: List<Qualifier>) -> Qualifiers {
        if list.is_empty() { Qualifiers::default() } else { self.merge_qualifiers(list) }
    }

    #[inline(never)]
    fn merge_qualifiers(&mut self, list: List<Qualifier>) -> Qualifiers {
        let mut merged = Qualifiers::default();
        let list = &self.tree.qualifiers[list];
        if list.len() > 1 && !self.dialect.has(Feature::AnyQualifierOrder) {
            self.check_order(list);
        }
        for &Qualifier { kind, span } in list {
            match kind {
                QualifierKind::Storage(Storage::Const) => self.merge_flag(&mut merged.flags, Flags::CONST, span),
                QualifierKind::Flag(flag) => self.merge_flag(&mut merged.flags, flag, span),
                QualifierKind::Storage(storage) => match (merged.storage, storage) {
                    (Storage::Local, _) => merged.storage = storage,
                    (Storage::In, Storage::Out) | (Storage::Out, Storage::In) => merged.storage = Storage::InOut,
                    _ => self.report(messages::two_storages(span)),
                },
                QualifierKind::Precision(precision) => {
                    let earlier = std::mem::replace(&mut merged.precision, precision);
                    self.forbid(earlier != Precision::None, span, messages::two_precisions);
                }
                QualifierKind::Layout(items) => {
                    self.tree.arguments[items].iter().for_each(|item| self.layout_item(item, &mut merged.layout))
                }
                QualifierKind::Spirv(kind, arguments) => self.intrinsic(kind, arguments, span, &mut merged),
                QualifierKind::Subroutine => self.report(messages::subroutine(span)),
            }
        }
        self.program.uses_precise |= merged.flags.contains(Flags::PRECISE);
        merged
    }

    #[inline]
    fn merge_flag(&mut self, flags: &mut Flags, flag: Flags, span: Span) {
        let rivals = [Flags::AUXILIARY, Flags::INTERPOLATION, Flags::ANY_COHERENT]
            .into_iter()
            .find(|group| group.contains(flag));
        match *flags & rivals.unwrap_or(flag) {
            clash if clash.is_empty() => {}
            clash if clash == flag => self.report(messages::repeated_qualifier(span, flag.name())),
            clash => self.report(messages::qualifiers_clash(span, flag.name(), clash.name())),
        }
        *flags |= flag;
    }

    /// Before GLSL 4.20 and ESSL 3.10, the kinds of qualifier have a fixed order.
    fn check_order(&mut self, list: &[Qualifier]) {
        let rank = |qualifier: &Qualifier| match qualifier.kind {
            QualifierKind::Flag(Flags::PRECISE) => Some(0),
            QualifierKind::Flag(Flags::INVARIANT) => Some(1),
            QualifierKind::Flag(flag) if Flags::INTERPOLATION.contains(flag) => Some(2),
            QualifierKind::Flag(flag) if Flags::AUXILIARY.contains(flag) => Some(3),
            QualifierKind::Storage(Storage::Const) => Some(4),
            QualifierKind::Storage(_) => Some(5),
            QualifierKind::Precision(_) => Some(6),
            _ => None,
        };
        let span = list[0].span.to(list[list.len() - 1].span);
        let is_precision = |it: &&Qualifier| matches!(it.kind, QualifierKind::Precision(_));
        // glslang drops a precision that means nothing, before it looks at the order.
        let has_precisions = self.dialect.is_es() || self.dialect.is_vulkan();
        let is_wrong = !list.iter().filter(|it| has_precisions || !is_precision(it)).filter_map(rank).is_sorted();
        self.require_if(is_wrong, Feature::AnyQualifierOrder, span);
        if !is_wrong && !list.iter().filter_map(rank).is_sorted() {
            self.expect_feature(Feature::AnyQualifierOrder, span);
        }
    }

    fn layout_item(&mut self, item: &Argument, layout: &mut Layout) {
        let Some(name) = item.name else { return };
        let as_written = self.session.word(name).filter(|word| !word.layouts().is_empty());
        let word = as_written.or_else(|| WordId::find(&self.text(name).to_ascii_lowercase()).map(WordId::get));
        let rows = word.map_or(&[][..], Word::layouts);
        let Some(row) =
            rows.iter().min_by_key(|row| (!self.dialect.is_for_stage(row.gate), self.dialect.status(row.gate)))
        else {
            return self.unknown_layout(item, name);
        };
        // Relaxed rules let OpenGL's packings through, to be ignored.
        if row.key == Key::Packing
            && self.dialect.relaxed_rules
            && self.dialect.status(row.gate) == Status::WrongSemantics
        {
            return;
        }
        self.session.require_word(&self.dialect, row.gate, name, item.span);
        let value = match (row.value, item.value) {
            _ if !self.dialect.is_for_stage(row.gate) => None,
            (Some(value), None) => Some(value),
            (None, Some(expr)) => self.layout_value(row.key, expr, item.span),
            (fixed, _) => {
                self.report(messages::layout_value_presence(
                    item.span,
                    self.text(name),
                    if fixed.is_some() { "does not take" } else { "needs" },
                ));
                None
            }
        };
        if let Some(value) = value {
            // `points` can be an input or an output. In one list, the last primitive counts.
            if self.dialect.stage == crate::Stage::Geometry && matches!(row.key, Key::Primitive | Key::OutputPrimitive)
            {
                [Key::Primitive, Key::OutputPrimitive].into_iter().for_each(|key| layout.remove(key));
            }
            layout.set(row.key, value);
            self.program.uses_xfb |= matches!(row.key, Key::XfbBuffer | Key::XfbOffset | Key::XfbStride);
        }
    }

    #[cold]
    fn unknown_layout(&mut self, item: &Argument, name: shadewright_source::Name) {
        let error = messages::unknown_layout(item.span, self.text(name));
        let near =
            closest(self.text(name), Word::all().iter().filter(|word| !word.layouts().is_empty()).map(Word::text));
        self.report(messages::suggesting(error, near));
    }

    fn layout_value(&mut self, key: Key, expr: ExprId, span: Span) -> Option<u32> {
        let node = self.value(expr);
        let ty = Some(self.program.nodes[node].ty).filter(|&ty| ty != Type::Error)?;
        if key == Key::HeapOffset && ty.is_integer_scalar() {
            return Some(node.index() as u32);
        }
        let Some(value) = self.program.integer(node).filter(|_| ty.is_integer_scalar()) else {
            self.report(messages::layout_value_not_constant(span));
            return None;
        };
        self.require_if(!matches!(self.tree.exprs[expr].kind, ExprKind::Literal(..)), Feature::LayoutExpression, span);
        let is_relaxed = self.session.options.relax_binding_limits;
        let mesh_range = |nv, ext| match self.dialect.is_on(Extension::EXT_mesh_shader) {
            true => (1, self.resource(ext)),
            false => (0, self.resource(nv)),
        };
        let (least, most) = match key {
            Key::Location => (0, 4094),
            Key::Component => (0, 3),
            Key::Index => (0, 1),
            Key::Set if !is_relaxed => (0, 62),
            Key::Binding if !is_relaxed => (0, 65534),
            Key::InputAttachmentIndex => (0, 254),
            Key::XfbBuffer => (0, self.resource(Resource::MaxTransformFeedbackBuffers) - 1),
            Key::XfbStride => (0, 4 * self.resource(Resource::MaxTransformFeedbackInterleavedComponents)),
            Key::Vertices => match self.dialect.stage {
                crate::Stage::TessControl => (1, self.resource(Resource::MaxPatchVertices)),
                crate::Stage::Geometry => (0, self.resource(Resource::MaxGeometryOutputVertices)),
                _ => mesh_range(Resource::MaxMeshOutputVerticesNV, Resource::MaxMeshOutputVerticesEXT),
            },
            Key::Primitives => mesh_range(Resource::MaxMeshOutputPrimitivesNV, Resource::MaxMeshOutputPrimitivesEXT),
            Key::Invocations | Key::LocalSizeX | Key::LocalSizeY | Key::LocalSizeZ => (1, i32::MAX.into()),
            _ => (0, i32::MAX.into()),
        };
        if !(least..=most).contains(&value) {
            self.report(messages::layout_value_out_of_range(span, key.name(0), least, most, value));
        } else if matches!(key, Key::Align | Key::ReferenceAlign | Key::DescriptorStride)
            && !value.cast_unsigned().is_power_of_two()
        {
            self.report(messages::layout_value_not_power_of_two(span, key.name(0)));
        } else {
            self.forbid(key == Key::Set && value != 0 && !self.dialect.is_vulkan(), span, messages::set_outside_vulkan);
            return Some(value as u32);
        }
        None
    }
}
