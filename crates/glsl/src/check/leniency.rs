//! Where glslang is laxer than the specification, and published shaders rely on it.
//!
//! Such a shader is accepted: in silence where we stand in for glslang or shaderc, and with a warning elsewhere.
//! The rules that are relaxed call [`Checker::tolerate`]. This file has those that need more than a condition.

use shadewright_source::{Name, Span};
use shadewright_spirv::BuiltIn;

use super::Checker;
use crate::dialect::Status;
use crate::messages;
use crate::program::{NodeId, NodeKind, Traits, Variable, VariableId};
use crate::qualifiers::{Key, Layout};
use crate::syntax::ExprId;
use crate::tables::{Feature, Gate};
use crate::types::{Contents, Type};

/// Built-in names, by how they start, and where glslang knows them without their extension.
const UNREQUESTED: [(&str, Feature); 10] = [
    ("doubleBitsTo", Feature::UnrequestedDoubleBits),
    ("int64BitsTo", Feature::UnrequestedDoubleBits),
    ("uint64BitsTo", Feature::UnrequestedDoubleBits),
    ("textureQueryLOD", Feature::UnrequestedQueryLod),
    ("subgroup", Feature::UnrequestedInEsCompute),
    ("gl_Scope", Feature::UnrequestedInEsCompute),
    ("gl_Semantics", Feature::UnrequestedInEsCompute),
    ("gl_StorageSemantics", Feature::UnrequestedInEsCompute),
    ("controlBarrier", Feature::UnrequestedInEsCompute),
    ("atomic", Feature::UnrequestedInEsCompute),
];

impl Checker<'_, '_> {
    /// Notes that the shader breaks a rule which glslang does not enforce, if `is_lax`. Returns that.
    #[inline(always)]
    pub(super) fn tolerate(&mut self, is_lax: bool, span: Span, message: messages::Message) -> bool {
        if is_lax {
            self.session.tolerate(message(span));
        }
        is_lax
    }

    /// Like [`Self::require`], for a feature that glslang does not ask for here.
    pub(super) fn expect_feature(&mut self, feature: Feature, span: Span) {
        if !self.dialect.has(feature) {
            self.session.tolerate_closed(&self.dialect, feature.gate(), feature.description(), span);
        }
    }

    /// Reports the use of a built-in function or variable that the dialect lacks.
    #[inline]
    pub(super) fn require_built_in(&mut self, gate: Gate, name: Name, span: Span) {
        if self.dialect.status(gate) != Status::Open {
            self.unavailable_built_in(gate, name, span);
        }
    }

    #[cold]
    fn unavailable_built_in(&mut self, gate: Gate, name: Name, span: Span) {
        let is_known =
            |&(start, place): &(&str, Feature)| self.text(name).starts_with(start) && self.dialect.has(place);
        if self.dialect.status(gate) == Status::Closed && UNREQUESTED.iter().any(is_known) {
            let what = format!("`{}`", self.text(name));
            self.session.tolerate_closed(&self.dialect, gate, &what, span);
        } else {
            self.session.require_word(&self.dialect, gate, name, span);
        }
    }

    /// An expression that is read where glslang does not look for `writeonly`: anywhere but beside an operator.
    #[inline(always)]
    pub(super) fn unchecked_value(&mut self, expr: ExprId) -> NodeId {
        let node = self.expression(expr);
        self.unchecked_read(node)
    }

    #[inline]
    pub(super) fn unchecked_read(&mut self, node: NodeId) -> NodeId {
        if self.program.nodes[node].traits.contains(Traits::GUARDED) {
            self.read_guarded(node, true);
        }
        node
    }

    /// Like [`Self::require_arithmetic`], for results and compound assignments, where glslang does not ask.
    #[inline]
    pub(super) fn expect_arithmetic(&mut self, ty: Type, span: Span) {
        let contents = self.types().contents(ty);
        if contents.intersects(Contents::NARROW) {
            super::conversions::arithmetic_features(contents).for_each(|it| self.expect_feature(it, span));
        }
    }

    /// Whether an assignment copies clip or cull distances that have no length yet. Linking then gives them the same.
    pub(super) fn copies_distances(&mut self, sides: [NodeId; 2], span: Span) -> bool {
        let built_in = |node: NodeId| match self.program.nodes[node].kind {
            NodeKind::Member(base, index) if self.types().is_unsized(self.ty(node)) => {
                self.types().structs[self.types().as_block(self.ty(base))?].members[index as usize].built_in
            }
            _ => None,
        };
        let [target, value] = sides.map(built_in);
        let is_copy = target == value && matches!(target, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance));
        self.program.copies_distances |= is_copy;
        self.tolerate(is_copy, span, messages::unsized_distances_copied)
    }

    /// Whether a variable is the instance of a block with another storage than `new`, whose block may then share its name.
    pub(super) fn is_block_of_other_storage(&self, id: VariableId, new: &Variable) -> bool {
        let old = &self.program.variables[id];
        self.types().as_block(old.ty).is_some() && old.qualifiers.storage != new.qualifiers.storage
    }

    /// Removes the keys that glslang ignores on a member, or on a declaration without a type.
    pub(super) fn drop_ignored_keys(&mut self, layout: &mut Layout, span: Span) {
        for key in [Key::Set, Key::ReferenceAlign] {
            if layout.has(key) {
                self.session.tolerate(messages::layout_ignored(span, key.name(0)));
                layout.remove(key);
            }
        }
    }

    /// Removes the location from the redeclaration of a built-in variable or block.
    pub(super) fn drop_built_in_location(&mut self, layout: &mut Layout, span: Span) {
        if self.tolerate(layout.has(Key::Location), span, messages::built_in_location_ignored) {
            layout.remove(Key::Location);
        }
    }
}
