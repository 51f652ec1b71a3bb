//! Constructors and casts.
//!
//! A constructor's arguments come out with the components' type that it makes. One that only changes that type becomes
//! a conversion.

use shadewright_eval::{Scalar, Shape};
use shadewright_source::Span;

use super::Checker;
use crate::messages;
use crate::program::{NodeId, NodeKind};
use crate::qualifiers::Precision;
use crate::syntax::{ExprId, SpecifierId};
use crate::tables::{Extension, Feature};
use crate::types::{Contents, Family, Image, ImageClass, Length, Type};

const ADDRESSES: [Type; 2] = [Type::scalar(Scalar::U64), Type::vector(Scalar::U32, 2)];

impl Checker<'_, '_> {
    /// A constructor whose arguments, already converted, are `open_nodes` from `start` on.
    pub(super) fn construct_node(&mut self, ty: Type, start: usize, span: Span) -> NodeId {
        let open = std::mem::take(&mut self.open_nodes);
        let arguments = &open[start..];
        let is_sound = ty != Type::Error && arguments.iter().all(|&argument| self.ty(argument) != Type::Error);
        let kind = NodeKind::Construct(self.program.node_lists.add(arguments.iter().copied()));
        let node = if is_sound { self.operation(kind, ty, span, arguments) } else { NodeId::ERROR };
        self.open_nodes = open;
        self.open_nodes.truncate(start);
        node
    }

    pub(super) fn cast(&mut self, specifier: SpecifierId, operand: ExprId, span: Span) -> NodeId {
        let ty = self.specifier(specifier);
        let is_wrong =
            self.forbid(!matches!(ty, Type::Numeric(_) | Type::Reference(_) | Type::Error), span, messages::bad_cast);
        self.constructor(if is_wrong { Type::Error } else { ty }, &[operand], span)
    }

    pub(super) fn constructor(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> NodeId {
        if let Type::Numeric(shape @ Shape { scalar, .. }) = ty
            && shape.count() == arguments.len()
            && let Some(node) =
                self.literals(ty, scalar, arguments, span, |_, from| from != Scalar::Bool && scalar != Scalar::Bool)
        {
            return node;
        }
        let start = self.open_nodes.len();
        for &argument in arguments {
            let node = if arguments.len() == 1 { self.value(argument) } else { self.unchecked_value(argument) };
            self.open_nodes.push(node);
        }
        let is_sound =
            ty != Type::Error && self.open_nodes[start..].iter().all(|&argument| self.ty(argument) != Type::Error);
        let result = match (ty, &self.open_nodes[start..]) {
            _ if !is_sound => Ok(NodeId::ERROR),
            (_, []) => Err("it needs arguments"),
            (_, &[only]) if self.is_reinterpretation(self.ty(only), ty) => Ok(self.convert_handle(only, ty, span)),
            (Type::Array(_) | Type::Struct(_), _) => self.aggregate(ty, start, span),
            (Type::Image(image), _) => self.combined_sampler(image, start, span),
            _ if self.types().scalar_of(ty).is_some() => self.numeric(ty, start, span),
            _ => Err("that type has no such constructor"),
        };
        self.open_nodes.truncate(start);
        result.unwrap_or_else(|reason| {
            self.report(messages::cannot_construct(self.blame_call(span), &self.type_name(ty), reason));
            NodeId::ERROR
        })
    }

    /// Whether one type is the other's address or handle.
    fn is_reinterpretation(&self, from: Type, to: Type) -> bool {
        let is_bindless = self.dialect.is_on(Extension::ARB_bindless_texture);
        match (from, to) {
            (Type::Reference(_), Type::Reference(_)) => true,
            (Type::Reference(_), other) | (other, Type::Reference(_) | Type::AccelerationStructure) => {
                ADDRESSES.contains(&other)
            }
            (Type::Image(_), other) | (other, Type::Image(_)) => {
                is_bindless && matches!(other, Type::Numeric(Shape { rows: 2, columns: 1, .. }))
            }
            _ => false,
        }
    }

    fn convert_handle(&mut self, node: NodeId, to: Type, span: Span) -> NodeId {
        let types = [self.ty(node), to];
        self.require_if(
            types.contains(&ADDRESSES[1]) && types.iter().any(|ty| matches!(ty, Type::Reference(_))),
            Feature::ReferenceFromUvec2,
            span,
        );
        if let Some(address) = self.constant_address(node).filter(|_| to == ADDRESSES[0]) {
            return self.constant(to, &[address], span);
        }
        self.node(NodeKind::Convert(node), to, span)
    }

    /// The value of a reference that is made of constants, as in `uint64_t(Block(0ul) + 1)`, the size of a block.
    fn constant_address(&mut self, mut node: NodeId) -> Option<u64> {
        let mut distance = 0u64;
        while let Type::Reference(block) = self.ty(node) {
            node = match self.program.nodes[node].kind {
                NodeKind::Convert(inner) => inner,
                NodeKind::Binary(crate::program::Binary::Each(shadewright_builder::Operator::Add), base, count) => {
                    let step = self.linkage.extents.reference_step(&self.program.types, block);
                    distance = distance.wrapping_add(step.wrapping_mul(self.program.integer(count)?.cast_unsigned()));
                    base
                }
                _ => return None,
            };
        }
        Some(self.program.integer(node)?.cast_unsigned().wrapping_add(distance))
    }

    fn aggregate(&mut self, mut ty: Type, start: usize, span: Span) -> Result<NodeId, &'static str> {
        let count = self.open_nodes.len() - start;
        let wanted = match (ty, self.types().as_array(ty)) {
            (_, Some((element, length))) => {
                self.require(Feature::ArrayValues, span);
                let element = self.sized_like(element, self.ty(self.open_nodes[start]));
                let length = if length == Length::Unsized { Length::Known(count as u32) } else { length };
                ty = self.program.types.array(element, length);
                length.or_default() as usize
            }
            (Type::Struct(id), _) => self.types().structs[id].members.len(),
            _ => 0,
        };
        if self.types().contains(ty, Contents::OPAQUE | Contents::RAY_STATE)
            && !self.dialect.is_on(Extension::ARB_bindless_texture)
        {
            return Err("it holds an opaque type");
        }
        if wanted != count {
            return Err("it needs one argument for each member or element");
        }
        self.require_arithmetic(ty, span);
        let blame = self.blame_call(span);
        for index in 0..count {
            let part = if let Type::Struct(id) = ty {
                self.types().structs[id].members[index].ty
            } else {
                self.types().part(ty).map_or(Type::Error, |(element, _)| element)
            };
            self.open_nodes[start + index] = self.convert_or_report(self.open_nodes[start + index], part, blame);
        }
        Ok(self.construct_node(ty, start, span))
    }

    fn combined_sampler(&mut self, image: Image, start: usize, span: Span) -> Result<NodeId, &'static str> {
        let (ImageClass::Sampler, &[texture, sampler]) = (image.class, &self.open_nodes[start..]) else {
            return Err("only a combined sampler can be constructed, from a texture and a sampler");
        };
        let class = if self.session.options.combine_samplers { ImageClass::Sampler } else { ImageClass::Texture };
        if self.ty(texture) != Type::image(class, image.shape.unshadowed(), image.texel) {
            return Err("its first argument must be a texture of the same kind");
        }
        if !matches!(self.ty(sampler), Type::Sampler(_)) {
            return Err("its second argument must be a `sampler` or a `samplerShadow`");
        }
        if let Some(shape) = image.shape.shadowed().filter(|_| self.ty(sampler) == Type::Sampler(true)) {
            self.program.comparisons.insert(texture, Type::image(class, shape, image.texel));
        }
        let node = self.construct_node(Type::Image(image), start, span);
        // As in glslang, a relaxed texture does not relax what is sampled through a constructor.
        let precision = self.program.nodes[texture].precision;
        self.program.nodes[node].precision = if precision.is_relaxed() { Precision::None } else { precision };
        Ok(node)
    }

    pub(super) fn is_sampler_constructor(&self, node: NodeId) -> bool {
        matches!(
            self.program.nodes[node],
            crate::program::Node { kind: NodeKind::Construct(_), ty: Type::Image(_), .. }
        )
    }

    fn numeric(&mut self, ty: Type, start: usize, span: Span) -> Result<NodeId, &'static str> {
        let (types, first, count) = (self.types(), self.open_nodes[start], self.open_nodes.len() - start);
        let (scalar, first_type) = (types.scalar_of(ty).unwrap_or(Scalar::F32), self.ty(first));
        let arguments = || self.open_nodes[start..].iter().map(|&argument| self.ty(argument));
        if arguments().any(|argument| types.scalar_of(argument).is_none()) {
            return Err("its arguments must be scalars, vectors or matrices");
        }
        let is_encoded = |ty| types.contains(ty, Contents::ENCODED);
        if arguments()
            .any(|it| scalar == Scalar::Bool && is_encoded(it) || is_encoded(ty) && types.contains(it, Contents::BOOL))
        {
            return Err("this floating-point format does not convert to or from `bool`");
        }
        let is_filled = count == 1 && first_type.as_scalar().is_some();
        if !is_filled && (types.is_cooperative_matrix(ty) || arguments().any(|it| types.is_cooperative_matrix(it))) {
            return self.convert_matrix(first, ty, count, span);
        }
        let is_resized = ty.is_matrix() && arguments().any(Type::is_matrix);
        let is_open = types.contains(ty, Contents::SPECIALIZED)
            || arguments().any(|it| types.contains(it, Contents::SPECIALIZED));
        let (given, last) = (
            arguments().map(|it| types.scalars(it)).sum::<u64>(),
            arguments().next_back().map_or(0, |it| types.scalars(it)),
        );
        let is_conversion = count == 1
            && types.vector_length(ty).is_some()
            && types.vector_length(first_type).is_some()
            && (is_open || given == types.scalars(ty));
        match types.scalars(ty) {
            _ if is_resized && count > 1 => return Err("a matrix argument must be the only one"),
            _ if is_filled || is_resized || is_conversion => {}
            _ if is_open && given == count as u64 && given == types.scalars(ty) => {}
            _ if is_open => return Err("a length that specialization gives takes one scalar or one vector"),
            wanted if given < wanted => return Err("its arguments have too few components"),
            wanted if given - last >= wanted => return Err("it has more arguments than it uses"),
            _ => {}
        }
        let is_same_shape = is_conversion || count == 1 && self.program.types.with_scalar(first_type, scalar) == ty;
        self.require_if(is_resized, Feature::MatrixFromMatrix, span);
        if is_same_shape {
            return Ok(self.operation(NodeKind::Convert(first), ty, span, &[first]));
        }
        for index in start..start + count {
            let argument = self.open_nodes[index];
            if let Type::Numeric(from @ Shape { columns: 2.., .. }) = self.ty(argument)
                && !scalar.is_float()
            {
                // There are no matrices of integers, and a vector needs at most four components.
                let Type::Numeric(_) = ty else { return Err("convert the matrix's columns") };
                self.open_nodes.push(argument);
                self.open_nodes[index] = self.construct_node(Type::vector(from.scalar, 4), start + count, span);
            }
            self.open_nodes[index] = self.convert_scalar(self.open_nodes[index], scalar);
        }
        Ok(self.construct_node(ty, start, span))
    }

    fn convert_matrix(&mut self, from: NodeId, to: Type, count: usize, span: Span) -> Result<NodeId, &'static str> {
        let changes_use = self.matrix_conversion(if count == 1 { self.ty(from) } else { Type::Error }, to)?;
        let kind = NodeKind::Convert(from);
        Ok(if changes_use { self.node(kind, to, span) } else { self.operation(kind, to, span, &[from]) })
    }

    /// Whether converting one cooperative matrix to another changes its use; or why it cannot be done.
    pub(super) fn matrix_conversion(&self, from: Type, to: Type) -> Result<bool, &'static str> {
        const ACCUMULATOR: Length = Length::Known(2);
        let (Some(from), Some(to)) = (self.types().as_generic(from), self.types().as_generic(to)) else {
            return Err("a cooperative matrix is made from one scalar or one cooperative matrix");
        };
        if from.family != to.family || from.parameters.get(..3) != to.parameters.get(..3) {
            return Err("the scopes and sizes differ");
        }
        if from.family != Family::Matrix || from.parameters[3] == to.parameters[3] {
            return Ok(false);
        }
        let has_accumulator = [from.parameters[3], to.parameters[3]].contains(&ACCUMULATOR);
        if has_accumulator && self.dialect.has(Feature::MatrixConversions) { Ok(true) } else { Err("the uses differ") }
    }
}
