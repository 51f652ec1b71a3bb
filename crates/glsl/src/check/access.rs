//! Parts of values: indices, members, swizzles and `.length()`.

use shadewright_builder::Swizzle;
use shadewright_eval::Shape;
use shadewright_source::Span;

use super::Checker;
use crate::analysis::Target;
use crate::messages;
use crate::options::Stage;
use crate::program::{Binary, NodeId, NodeKind, Traits, Usage};
use crate::qualifiers::{Flags, Key, Precision, Storage};
use crate::syntax::{ExprId, Identifier};
use crate::tables::Feature;
use crate::types::{Contents, Family, Length, StructId, Type};

impl Checker<'_, '_> {
    pub(super) fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> NodeId {
        let (base, mut index) = (self.expression(base), self.unchecked_value(index));
        let (ty, index_type, at) = (self.ty(base), self.ty(index), self.program.nodes[index].span);
        if ty == Type::Error {
            return NodeId::ERROR;
        }
        match index_type.as_scalar().filter(|scalar| scalar.is_integer()) {
            Some(scalar) => {
                self.require_if(
                    scalar.width() == 64 && self.program.integer(index).is_none() && !matches!(ty, Type::Reference(_)),
                    Feature::Index64,
                    at,
                );
                self.require_arithmetic(index_type, at);
            }
            None => {
                self.forbid(index_type != Type::Error, at, messages::index_not_integer);
                index = self.constant(Type::INT, &[0], at);
            }
        }
        if let Type::Reference(_) = ty {
            return self
                .reference_arithmetic(Binary::Each(shadewright_builder::Operator::Add), base, index, span)
                .unwrap_or(NodeId::ERROR);
        }
        let Some((part, length)) = self.types().part(ty) else {
            self.report(messages::not_indexable(span, &self.type_name(ty)));
            return NodeId::ERROR;
        };
        if self.session.options.resources.are_configured() && !self.program.nodes[index].is_constant() {
            self.check_limited_index(base, index, at);
        }
        match (self.program.integer(index), length) {
            (Some(value), _) if value < 0 || matches!(length, Length::Known(count) if value >= count.into()) => {
                self.report(messages::index_out_of_range(at, value, &self.type_name(ty)));
                index = self.constant(Type::INT, &[0], at);
            }
            (Some(value), Length::Specialized(length, default))
                if ty.is_array()
                    && value >= default.into()
                    && matches!(self.program.nodes[length].kind, NodeKind::Variable(id) if self.program.variables[id].qualifiers.layout.has(Key::ConstantId)) =>
            {
                self.report(messages::index_beyond_default_length(at, value, default))
            }
            (Some(value), Length::Unsized) => {
                self.grow_implicitly(base, value.saturating_add(1).min(i32::MAX.into()) as u32, at)
            }
            (None, _) if ty.is_array() => self.check_variable_index(base, part, length, at),
            _ => {}
        }
        let node = self.operation(NodeKind::Index(base, index), part, span, &[base, index]);
        self.inherit(node, base)
    }

    /// Gives a part the precision and the guards of its whole.
    #[inline]
    fn inherit(&mut self, part: NodeId, whole: NodeId) -> NodeId {
        let whole = self.program.nodes[whole];
        let node = &mut self.program.nodes[part];
        (node.precision, node.traits) = (whole.precision, node.traits | whole.traits & Traits::GUARDED);
        part
    }

    fn grow_implicitly(&mut self, array: NodeId, length: u32, span: Span) {
        let (name, highest) = match self.program.nodes[array].kind {
            NodeKind::Index(views, _) => return self.grow_implicitly(views, length, span),
            NodeKind::Variable(id) => {
                (self.program.variables[id].name, &mut self.program.variables[id].implicit_length)
            }
            NodeKind::Member(base, index) => {
                let Type::Struct(id) = self.ty(base) else { return };
                let member = &mut self.program.types.structs[id].members[index as usize];
                (member.name, &mut member.implicit_length)
            }
            _ => return,
        };
        *highest = length.max(*highest);
        self.check_built_in_length(name, length, span);
    }

    /// Whether an array is the last member of a buffer, whose length the buffer's size gives.
    pub(super) fn is_runtime_array(&self, array: NodeId) -> bool {
        let NodeKind::Member(base, index) = self.program.nodes[array].kind else { return false };
        let Type::Struct(id) = self.ty(base) else { return false };
        let block = &self.types().structs[id];
        let is_open = |storage: Storage| {
            storage == Storage::Buffer
                || storage.is_heap()
                || storage == Storage::Uniform && self.dialect.has(Feature::UnsizedUniformMember)
        };
        index as usize + 1 == block.members.len() && block.block.as_ref().is_some_and(|it| is_open(it.storage))
    }

    fn check_variable_index(&mut self, array: NodeId, element: Type, length: Length, span: Span) {
        let variable = if let NodeKind::Variable(id) = self.program.nodes[array].kind { Some(id) } else { None };
        let storage = variable.map_or(Storage::Local, |id| self.program.variables[id].qualifiers.storage);
        let (is_block, is_opaque) =
            (self.types().as_block(element).is_some(), self.types().contains(element, Contents::OPAQUE));
        if length == Length::Unsized && !self.is_runtime_array(array) {
            let built_in = variable.and_then(|id| self.program.variables[id].built_in);
            match variable.filter(|_| storage.is_resource() && (is_block || is_opaque)) {
                Some(id) => {
                    self.require_if(
                        !self.program.variables[id].qualifiers.layout.has(Key::DescriptorHeap),
                        Feature::IndexUnsized,
                        span,
                    );
                    self.program.variables[id].usage |= Usage::RUNTIME_SIZED;
                }
                None if built_in == Some(shadewright_spirv::BuiltIn::SampleMask) => {}
                None => self.report(messages::variable_index_of_unsized(span)),
            }
        }
        let feature = match storage {
            Storage::Uniform if is_block => Feature::IndexUniformBlocks,
            Storage::Buffer if is_block => Feature::IndexBufferBlocks,
            Storage::Out
                if self.dialect.stage == Stage::Fragment
                    && variable.is_some_and(|id| self.program.variables[id].built_in.is_none()) =>
            {
                Feature::IndexFragmentOutputs
            }
            _ if matches!(self.types().innermost(element), Type::Image(_)) => Feature::IndexSamplers,
            _ => return,
        };
        self.require(feature, span);
    }

    pub(super) fn field(&mut self, base: ExprId, field: Identifier, span: Span) -> NodeId {
        let mut base = self.expression(base);
        if self.session.is_analysing {
            self.record_access(self.ty(base), field);
            if field.name == crate::names::NONE {
                return NodeId::ERROR;
            }
        }
        match self.ty(base) {
            Type::Error => NodeId::ERROR,
            ty @ (Type::Struct(id) | Type::Reference(id) | Type::Descriptor(id)) => {
                if ty != Type::Struct(id) {
                    base = self.read(base);
                    base = self.node(NodeKind::Dereference(base), Type::Struct(id), span);
                    let is_write_only = self.access_flags(base).contains(Flags::WRITE_ONLY);
                    self.program.nodes[base].traits.set(Traits::GUARDED, is_write_only);
                }
                match self.types().find_member(id, field.name) {
                    Some(index) => self.member(base, index, span),
                    None => self.no_member(id, field),
                }
            }
            Type::Numeric(shape @ Shape { columns: 1, .. }) => self.swizzle(base, shape, field, span),
            ty => match self.types().as_generic(ty).filter(|it| it.family == Family::Vector) {
                Some(vector) => self.swizzle(
                    base,
                    Shape::vector(vector.scalar, vector.parameters[0].or_default().min(4) as u8),
                    field,
                    span,
                ),
                None => {
                    self.report(messages::has_no_members(field.span, &self.type_name(ty), self.text(field.name)));
                    NodeId::ERROR
                }
            },
        }
    }

    #[cold]
    fn record_access(&mut self, base: Type, field: Identifier) {
        self.session.records.accesses.push((field.span, base));
        if let Type::Struct(id) | Type::Reference(id) | Type::Descriptor(id) = base
            && let Some(index) = self.types().find_member(id, field.name)
        {
            self.session.mention(field.span, Target::Member(id, index));
        }
    }

    pub(super) fn member(&mut self, base: NodeId, index: u32, span: Span) -> NodeId {
        let Type::Struct(id) = self.ty(base) else { return NodeId::ERROR };
        let member = &mut self.program.types.structs[id].members[index as usize];
        member.is_used = true;
        let (ty, precision, flags) = (member.ty, member.qualifiers.precision, member.qualifiers.flags);
        if ty == Type::Error {
            return NodeId::ERROR;
        }
        let node = self.operation(NodeKind::Member(base, index), ty, span, &[base]);
        self.inherit(node, base);
        self.program.nodes[node].precision = precision;
        if flags.intersects(Flags::WRITE_ONLY | Flags::EXPLICIT) {
            self.program.nodes[node].traits |= Traits::GUARDED;
        }
        node
    }

    #[cold]
    fn no_member(&mut self, id: StructId, field: Identifier) -> NodeId {
        let (name, owner) = (self.text(field.name), self.type_name(Type::Struct(id)));
        let error = messages::no_such_member(field.span, &owner, name);
        let near = self.suggestion(name, self.types().structs[id].members.iter().map(|member| self.text(member.name)));
        self.report(messages::suggesting(error, near));
        NodeId::ERROR
    }

    fn swizzle(&mut self, base: NodeId, shape: Shape, field: Identifier, span: Span) -> NodeId {
        let letters = self.text(field.name).as_bytes();
        let set = [b"xyzw", b"rgba", b"stpq"].into_iter().find(|set| set.contains(&letters[0])).unwrap_or(b"xyzw");
        let position = |letter: &u8| set.iter().position(|it| it == letter).map_or(u8::MAX, |index| index as u8);
        let components: smallvec::SmallVec<[u8; 8]> = letters.iter().take(5).map(position).collect();
        if self.forbid_any(
            field.span,
            &[
                (components.contains(&u8::MAX), messages::swizzle_mixes_sets),
                (components.len() > 4, messages::swizzle_too_long),
                (components.iter().any(|&component| component >= shape.rows), messages::swizzle_out_of_range),
            ],
        ) {
            return NodeId::ERROR;
        }
        let ty = Type::vector(shape.scalar, components.len() as u8);
        if self.ty(base).as_scalar().is_some() {
            self.require(Feature::ScalarSwizzle, field.span);
            let (start, base) =
                (self.open_nodes.len(), if components.len() == 1 { return base } else { self.read(base) });
            self.open_nodes.push(base);
            return self.construct_node(ty, start, span);
        }
        if components.len() > 1 {
            self.require_arithmetic(ty, field.span);
        }
        let node = self.operation(NodeKind::Swizzle(base, Swizzle::new(&components)), ty, span, &[base]);
        self.inherit(node, base)
    }

    /// `base.length64()`.
    pub(super) fn wide_length_method(&mut self, base: ExprId, span: Span) -> NodeId {
        self.require(Feature::Length64, span);
        let (length, ty) = (self.length_method(base, span), Type::scalar(shadewright_eval::Scalar::I64));
        match self.program.nodes[length].kind {
            NodeKind::Length(array) if self.ty(array).is_array() => self.node(NodeKind::Length(array), ty, span),
            _ => self.convert(length, ty),
        }
    }

    /// `base.length()`.
    pub(super) fn length_method(&mut self, base: ExprId, span: Span) -> NodeId {
        let base = self.expression(base);
        let ty = self.ty(base);
        self.require_if(ty.is_array(), Feature::ArrayValues, span);
        self.require_if(matches!(ty, Type::Numeric(_)), Feature::VectorLength, span);
        match self.types().part(ty) {
            Some((_, Length::Known(count))) => return self.constant(Type::INT, &[count.into()], span),
            Some((_, Length::Specialized(length, _))) => return self.convert(length, Type::INT),
            Some(_)
                if ty.is_array()
                    && matches!(self.program.nodes[self.program.root(base)].kind, NodeKind::Dereference(it) if matches!(self.ty(it), Type::Reference(_))) =>
            {
                self.report(messages::length_behind_reference(span))
            }
            Some(_)
                if ty.is_array()
                    && self
                        .program
                        .root_variable(base)
                        .is_some_and(|id| self.program.variables[id].qualifiers.storage == Storage::Uniform) =>
            {
                self.report(messages::length_of_unsized_uniform(span))
            }
            Some(_) if !ty.is_array() || self.is_runtime_array(base) => {
                let node = self.node(NodeKind::Length(base), Type::INT, span);
                self.program.nodes[node].precision = Precision::High;
                return node;
            }
            Some(_)
                if self.program.root_variable(base).is_some_and(|id| {
                    self.program.variables[id].built_in == Some(shadewright_spirv::BuiltIn::SampleMask)
                }) =>
            {
                return self.constant(
                    Type::INT,
                    &[(self.resource(crate::tables::Resource::MaxSamples) as u64).div_ceil(32)],
                    span,
                );
            }
            Some(_) => self.report(messages::length_not_known_yet(span)),
            None if ty == Type::Error => {}
            None => self.report(messages::no_length_method(span, &self.type_name(ty))),
        }
        NodeId::ERROR
    }
}
