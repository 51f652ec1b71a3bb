//! Initializers and initializer lists.
//!
//! A list becomes constructors, and gives its lengths to an array that has none.

use shadewright_source::Span;

use super::Checker;
use crate::messages;
use crate::program::{Node, NodeId, NodeKind, Variable};
use crate::qualifiers::{Flags, Storage};
use crate::syntax::{ExprId, ExprKind};
use crate::tables::{Extension, Feature};
use crate::types::{Contents, Length, Type};

impl Checker<'_, '_> {
    /// Checks a variable's initializer, and gives the variable any array lengths that it left out.
    pub(super) fn initialize(&mut self, variable: &mut Variable, expr: ExprId) -> NodeId {
        let (storage, span) = (variable.qualifiers.storage, variable.span);
        let node = self.initializer(variable.ty, expr, span);
        self.consume_at(node, variable.qualifiers.precision);
        let Node { kind, ty, value, .. } = self.program.nodes[node];
        let is_const = variable.qualifiers.flags.contains(Flags::CONST);
        if ty != Type::Error || is_const || self.types().contains(variable.ty, Contents::UNSIZED) {
            variable.ty = ty;
        }
        let (is_null, is_constant) = (matches!(kind, NodeKind::Null), value.is_some());
        match storage {
            _ if ty == Type::Error => return node,
            Storage::Local | Storage::Global if is_constant || is_null => {}
            Storage::Global if is_const && self.depends_on_variables(node) => {
                self.report(messages::global_const_not_constant(span))
            }
            Storage::Local | Storage::Global if is_const => self.require_if(true, Feature::VariableConstInit, span),
            Storage::Local | Storage::Global => {
                self.require_if(storage == Storage::Global, Feature::VariableGlobalInit, span)
            }
            Storage::Uniform if self.program.nodes[node].is_constant() => {
                self.require_if(true, Feature::UniformInitializer, span)
            }
            Storage::Uniform => self.report(messages::uniform_initializer_not_constant(span)),
            Storage::Shared if is_null => {}
            Storage::Shared => self.report(messages::shared_initializer(span)),
            _ => self.report(messages::initializer_not_allowed(span, storage.name())),
        }
        if !is_null {
            self.check_copyable(ty, span);
        }
        node
    }

    /// An initializer as a value of type `ty`, whose unsized dimensions it may fill in.
    #[inline]
    pub(super) fn initializer(&mut self, ty: Type, expr: ExprId, blame: Span) -> NodeId {
        let expression = &self.tree.exprs[expr];
        let ExprKind::List(items) = expression.kind else {
            let node = self.value(expr);
            let ty = self.sized_like(ty, self.program.nodes[node].ty);
            return self.convert_or_report(node, ty, blame);
        };
        self.initializer_list(ty, &self.tree.expr_lists[items], expression.span, blame)
    }

    #[inline(never)]
    fn initializer_list(&mut self, ty: Type, items: &[ExprId], span: Span, blame: Span) -> NodeId {
        if items.is_empty() {
            self.require(Feature::NullInitializer, blame);
            let is_wrong = self.forbid(
                self.types().contains(ty, Contents::UNSIZED | Contents::OPAQUE),
                blame,
                messages::bad_null_initializer,
            );
            return if is_wrong { NodeId::ERROR } else { self.node(NodeKind::Null, ty, span) };
        }
        self.require(Feature::InitializerList, blame);
        let (mut element, count) = match (ty, self.types().part(ty)) {
            (Type::Error, _) => return NodeId::ERROR,
            (Type::Struct(id), _) => (Type::Error, self.types().structs[id].members.len()),
            (Type::Array(_), Some((element, Length::Unsized))) => (element, items.len()),
            (_, Some((element, length))) => (element, length.or_default() as usize),
            _ => (Type::Error, 0),
        };
        if count != items.len() {
            self.report(messages::initializer_count(blame, &self.type_name(ty), items.len()));
            return NodeId::ERROR;
        }
        if let Some(scalar) =
            element.as_scalar().filter(|_| ty.is_array() && !self.types().contains(ty, Contents::SPECIALIZED))
        {
            let ty = self.program.types.resized(ty, count as u32);
            if let Some(node) =
                self.literals(ty, scalar, items, span, |checker, from| checker.scalar_cost(from, scalar).is_some())
            {
                return node;
            }
        }
        let start = self.open_nodes.len();
        for (index, &item) in items.iter().enumerate() {
            let wanted = if let Type::Struct(id) = ty { self.types().structs[id].members[index].ty } else { element };
            let node = self.initializer(wanted, item, blame);
            self.forbid(
                ty.is_array() && wanted.is_array() && matches!(self.program.nodes[node].kind, NodeKind::Null),
                blame,
                messages::null_initializer_for_row,
            );
            element = self.sized_like(wanted, self.program.nodes[node].ty);
            self.open_nodes.push(node);
        }
        let ty = match self.types().as_array(ty) {
            Some((_, length)) => self
                .program
                .types
                .array(element, if length == Length::Unsized { Length::Known(count as u32) } else { length }),
            None => ty,
        };
        self.construct_node(ty, start, span)
    }

    /// `ty`, with the lengths of `model` where it has none.
    #[inline(always)]
    pub(super) fn sized_like(&mut self, ty: Type, model: Type) -> Type {
        if ty.is_array() { self.array_sized_like(ty, model) } else { ty }
    }

    fn array_sized_like(&mut self, ty: Type, model: Type) -> Type {
        let (Some((element, length)), Some((model_element, model_length))) =
            (self.types().as_array(ty), self.types().as_array(model))
        else {
            return ty;
        };
        let element = self.sized_like(element, model_element);
        self.program.types.array(element, if length == Length::Unsized { model_length } else { length })
    }

    /// Complains if values of this type cannot be assigned as a whole.
    #[inline(always)]
    pub(super) fn check_copyable(&mut self, ty: Type, span: Span) {
        if !matches!(ty, Type::Numeric(_)) {
            self.check_compound_copyable(ty, span);
        }
    }

    fn check_compound_copyable(&mut self, ty: Type, span: Span) {
        let contents = self.types().contents(ty);
        let is_bindless = self.dialect.is_on(Extension::ARB_bindless_texture) && !contents.contains(Contents::COUNTER);
        self.forbid_any(
            span,
            &[
                (matches!(ty, Type::Void | Type::String | Type::Function), messages::not_a_value),
                (contents.intersects(Contents::OPAQUE | Contents::RAY_STATE) && !is_bindless, messages::opaque_copied),
                (contents.contains(Contents::UNSIZED), messages::unsized_array_copied),
                (contents.contains(Contents::SPECIALIZED | Contents::ARRAY), messages::specialized_array_copied),
            ],
        );
        self.require_if(contents.contains(Contents::ARRAY), Feature::ArrayValues, span);
        if contents.intersects(Contents::ARRAY | Contents::STRUCT) {
            self.require_arithmetic(ty, span);
        }
    }
}
