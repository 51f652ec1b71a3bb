//! Expressions: from syntax to typed nodes.
//!
//! A node is folded as it is made. Whether it is read or written is checked by what uses it, through `read` and
//! `write`.

use shadewright_eval::Scalar;
use shadewright_source::{Idx, Span, limits};

use super::Checker;
use super::scope::Symbol;
use crate::messages;
use crate::options::Stage;
use crate::preprocess::Kind;
use crate::program::{Node, NodeId, NodeKind, Traits, Usage, ValueId, VariableId};
use crate::qualifiers::{Flags, Key, Precision, Storage};
use crate::syntax::{Expr, ExprId, ExprKind, Identifier, Sign};
use crate::tables::Extension;
use crate::types::Type;

#[inline]
fn literal_bits(scalar: Scalar, [low, high]: [u32; 2]) -> u64 {
    if scalar == Scalar::F32 { low.into() } else { u64::from(high) << 32 | u64::from(low) }
}

impl Checker<'_, '_> {
    /// An expression that is read.
    #[inline(always)]
    pub(super) fn value(&mut self, expr: ExprId) -> NodeId {
        let node = self.expression(expr);
        self.read(node)
    }

    /// An expression that may turn out to be read or written.
    pub(super) fn expression(&mut self, id: ExprId) -> NodeId {
        let expr = &self.tree.exprs[id];
        match expr.kind {
            ExprKind::Name(name) => self.name(Identifier { name, span: expr.span }),
            ExprKind::Literal(scalar, words) => self.literal(scalar, words, expr.span),
            ExprKind::Binary(..) => self.binary_chain(id),
            _ => self.compound(expr),
        }
    }

    #[inline(never)]
    fn literal(&mut self, scalar: Scalar, words: [u32; 2], span: Span) -> NodeId {
        let node = self.constant(Type::scalar(scalar), &[literal_bits(scalar, words)], span);
        if scalar == Scalar::F32 {
            self.program.scalars.push(words[1].into());
            self.program.nodes[node].traits = Traits::LITERAL;
        }
        node
    }

    /// A numeric value or an array of `element`s, if each is a literal that `converts`, or the negative of one.
    /// Tables of these are much of real shaders, and need no node for each number.
    #[inline]
    pub(super) fn literals(
        &mut self,
        ty: Type,
        element: Scalar,
        items: &[ExprId],
        span: Span,
        converts: impl Fn(&Self, Scalar) -> bool,
    ) -> Option<NodeId> {
        let (start, mut allowed) = (self.program.scalars.len(), element);
        for &item in items {
            let (literal, is_negated) = match self.tree.exprs[item].kind {
                ExprKind::Prefix(Sign { kind: Kind::Minus, .. }, operand) => (self.tree.exprs[operand].kind, true),
                other => (other, false),
            };
            match literal {
                // A `double` is read again from the literal's text.
                ExprKind::Literal(from, words)
                    if element != Scalar::F64
                        && (!is_negated || matches!(from, Scalar::F32 | Scalar::I32))
                        && (from == allowed || converts(self, from)) =>
                {
                    let bits = match from {
                        _ if !is_negated => literal_bits(from, words),
                        Scalar::F32 => u64::from(words[0]) ^ from.sign_bit(),
                        _ => words[0].wrapping_neg().into(),
                    };
                    let is_same = from == element || (from, element) == (Scalar::I32, Scalar::U32);
                    self.program.scalars.push(if is_same {
                        bits
                    } else {
                        shadewright_eval::convert(bits, from, element).0
                    });
                    allowed = from;
                }
                _ => {
                    self.program.scalars.truncate(start);
                    return None;
                }
            }
        }
        self.session.within(limits::glsl::CONSTANT_SCALARS, self.program.scalars.len(), span);
        let node = self.node(NodeKind::Constant, ty, span);
        self.program.nodes[node].value = Some(ValueId::from_index(start));
        Some(node)
    }

    #[inline(never)]
    fn compound(&mut self, expr: &Expr) -> NodeId {
        let span = expr.span;
        match expr.kind {
            ExprKind::Name(_) | ExprKind::Literal(..) | ExprKind::Binary(..) => {
                unreachable!("`expression` has taken these")
            }
            ExprKind::Assign(sign, target, value) => self.assignment(sign, target, value, span),
            ExprKind::Prefix(sign, operand) => self.unary(sign, operand, false, span),
            ExprKind::Postfix(sign, operand) => self.unary(sign, operand, true, span),
            ExprKind::Conditional(..) => self.conditional(*expr),
            ExprKind::Index(base, Some(index)) => self.index(base, index, span),
            ExprKind::Field(base, field) => self.field(base, field, span),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::Cast(specifier, operand) => self.cast(specifier, operand, span),
            ExprKind::String(text) => self.node(NodeKind::String(text), Type::String, span),
            ExprKind::Error => NodeId::ERROR,
            ExprKind::Index(_, None) | ExprKind::Type(_) | ExprKind::NonUniform | ExprKind::List(_) => {
                self.report(messages::expected_value(span));
                NodeId::ERROR
            }
        }
    }

    #[inline]
    pub(super) fn ty(&self, node: NodeId) -> Type {
        self.program.nodes[node].ty
    }

    /// A node that is computed at run time and has no precision.
    #[inline]
    pub(super) fn node(&mut self, kind: NodeKind, ty: Type, span: Span) -> NodeId {
        self.program.nodes.push(Node {
            kind,
            ty,
            span,
            value: None,
            traits: Traits::empty(),
            precision: Precision::None,
        })
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: Type, scalars: &[u64], span: Span) -> NodeId {
        let value = Some(ValueId::from_index(self.program.scalars.len()));
        self.program.scalars.extend_from_slice(scalars);
        self.program.nodes.push(Node {
            kind: NodeKind::Constant,
            ty,
            span,
            value,
            traits: Traits::empty(),
            precision: Precision::None,
        })
    }

    /// A node whose value follows from its operands' alone, and so is folded if they are constants.
    #[inline(always)]
    pub(super) fn operation(&mut self, kind: NodeKind, ty: Type, span: Span, operands: &[NodeId]) -> NodeId {
        let mut node = Node { kind, ty, span, value: None, traits: Traits::empty(), precision: Precision::None };
        let (mut is_constant, mut traits) = (true, Traits::empty());
        for operand in operands.iter().map(|&operand| &self.program.nodes[operand]) {
            is_constant &= operand.value.is_some();
            traits |= operand.traits & Traits::SPECIALIZED;
            node.precision = node.precision.max(operand.precision);
        }
        let id = self.program.nodes.push(node);
        if self.has_relaxed_precision {
            self.settle_precision(id);
        }
        if is_constant {
            self.fold_node(id, traits, operands);
        }
        id
    }

    #[inline(never)]
    fn fold_node(&mut self, id: NodeId, traits: Traits, operands: &[NodeId]) {
        let Node { kind, ty, span, .. } = self.program.nodes[id];
        if (traits.is_empty() || self.can_specialize(kind, ty, operands))
            && let Some(value) = self.fold(kind, ty, operands)
        {
            let node = &mut self.program.nodes[id];
            (node.value, node.traits) = (Some(value), traits);
            self.session.within(limits::glsl::CONSTANT_SCALARS, self.program.scalars.len(), span);
        }
    }

    #[inline]
    fn name(&mut self, name: Identifier) -> NodeId {
        match self.scopes.get(name.name) {
            Some(Symbol::Variable(id)) if !self.session.is_analysing => self.variable_node(id, name.span),
            _ => self.any_name(name),
        }
    }

    #[inline(never)]
    fn any_name(&mut self, name: Identifier) -> NodeId {
        match self.lookup(name) {
            Some(Symbol::Variable(id)) => return self.variable_node(id, name.span),
            Some(Symbol::Member(id, index)) => {
                let block = self.variable_node(id, name.span);
                return self.member(block, index, name.span);
            }
            Some(Symbol::Function) => return self.function_name(name),
            Some(Symbol::Type(_) | Symbol::Block) => {
                self.report(messages::type_as_value(name.span, self.text(name.name)))
            }
            Some(Symbol::Unknown) => {}
            None => self.undeclared(name, "variable"),
        }
        NodeId::ERROR
    }

    #[inline(never)]
    fn variable_node(&mut self, id: VariableId, span: Span) -> NodeId {
        let variable = &mut self.program.variables[id];

        variable.usage |= Usage::USED;
        let qualifiers = &variable.qualifiers;
        let mut node = Node {
            kind: NodeKind::Variable(id),
            ty: variable.ty,
            span,
            value: None,
            traits: Traits::empty(),
            precision: qualifiers.precision,
        };
        match (qualifiers.storage, variable.initializer) {
            _ if variable.ty == Type::Error => return NodeId::ERROR,
            (Storage::Local, _) => {}
            (Storage::Const, Some(initializer)) => {
                let initializer = &self.program.nodes[initializer];
                let is_sized_by_id =
                    variable.built_in.is_some() && Key::LOCAL_SIZE_ID.iter().any(|&key| self.program.layout.has(key));
                (node.value, node.traits) = (initializer.value, initializer.traits & Traits::SPECIALIZED);
                if qualifiers.layout.has(Key::ConstantId) || is_sized_by_id {
                    node.traits = Traits::SPECIALIZED;
                }
            }
            (storage, _) => {
                if storage.is_resource()
                    && (self.session.options.auto_bindings || matches!(variable.ty, Type::Image(_)))
                {
                    let (function, node) = (self.function.id, self.program.nodes.next_id());
                    self.program.resource_uses.push(crate::program::ResourceUse { function, variable: id, node });
                }
                let is_mesh_output = storage == Storage::Out && self.dialect.stage == Stage::Mesh;
                node.traits.set(
                    Traits::GUARDED,
                    is_mesh_output || qualifiers.flags.intersects(Flags::WRITE_ONLY | Flags::EXPLICIT),
                );
            }
        }
        self.program.nodes.push(node)
    }

    /// Notes that a node's value is read.
    #[inline]
    pub(super) fn read(&mut self, node: NodeId) -> NodeId {
        if self.program.nodes[node].traits.contains(Traits::GUARDED) {
            self.read_guarded(node, false);
        }
        node
    }

    #[cold]
    pub(super) fn read_guarded(&mut self, id: NodeId, is_lenient: bool) {
        let (flags, Node { ty, span, .. }) = (self.access_flags(id), self.program.nodes[id]);
        // A handle or a pointer can be read; it is what lies behind it that cannot.
        let is_handle = self.types().contains(ty, crate::types::Contents::OPAQUE) || matches!(ty, Type::Reference(_));
        let is_write_only = flags.contains(Flags::WRITE_ONLY) && !is_handle;
        self.tolerate(is_write_only && is_lenient, span, messages::write_only_passed_on);
        self.forbid_any(
            span,
            &[
                (is_write_only && !is_lenient, messages::write_only_read),
                (flags.contains(Flags::EXPLICIT), messages::explicit_input_read),
            ],
        );
        self.note_read_back(id);
    }

    /// A mesh shader reads its outputs from a copy.
    pub(super) fn note_read_back(&mut self, id: NodeId) {
        if let Some(variable) =
            self.program.root_variable(id).filter(|_| self.dialect.is_on(Extension::EXT_mesh_shader))
        {
            let variable = &mut self.program.variables[variable];
            variable.usage.set(Usage::READ_BACK, variable.qualifiers.storage == Storage::Out);
        }
    }

    /// The qualifiers of everything on the way from a variable or a reference to this part of it.
    pub(super) fn access_flags(&self, mut node: NodeId) -> Flags {
        let mut flags = Flags::empty();
        loop {
            match (self.program.nodes[node].kind, self.ty(node)) {
                (NodeKind::Member(base, index), _) => {
                    if let Type::Struct(id) = self.ty(base) {
                        flags |= self.types().structs[id].members[index as usize].qualifiers.flags;
                    }
                    node = base;
                }
                (NodeKind::Index(base, _) | NodeKind::Swizzle(base, _) | NodeKind::NonUniform(base), _) => node = base,
                (NodeKind::Variable(id), _) => return flags | self.program.variables[id].qualifiers.flags,
                (NodeKind::Dereference(pointer), Type::Struct(id)) => {
                    flags |= self.types().structs[id].block.as_ref().map_or(Flags::empty(), |block| block.flags);
                    // A descriptor's own qualifiers apply to its buffer; a reference's are about the pointer.
                    let Type::Descriptor(_) = self.ty(pointer) else { return flags };
                    node = pointer;
                }
                _ => return flags,
            }
        }
    }

    /// Checks that a node can be assigned to, and notes that it is.
    pub(super) fn write(&mut self, target: NodeId, span: Span) -> bool {
        let mut node = target;
        while let NodeKind::Member(base, _) | NodeKind::Index(base, _) | NodeKind::Swizzle(base, _) =
            self.program.nodes[node].kind
        {
            if let NodeKind::Swizzle(_, swizzle) = self.program.nodes[node].kind {
                let components = swizzle.components();
                if self.forbid(
                    (1..components.len()).any(|at| components[..at].contains(&components[at])),
                    span,
                    messages::repeated_swizzle_assigned,
                ) {
                    return false;
                }
            }
            if let NodeKind::Index(_, index) = self.program.nodes[node].kind {
                self.check_own_vertex(base, index, span);
            }
            node = base;
        }
        let reason = match self.program.nodes[node].kind {
            NodeKind::Error => return false,
            NodeKind::Variable(id) => self.read_only_reason(id),
            NodeKind::Dereference(_) => None,
            _ => Some("it is not a variable"),
        };
        let is_plain = matches!(self.program.nodes[target].kind, NodeKind::Variable(_));
        let is_read_only = !is_plain && self.access_flags(target).contains(Flags::READ_ONLY);
        let is_behind_reference = is_read_only
            && matches!(self.program.nodes[node].kind, NodeKind::Dereference(it) if matches!(self.ty(it), Type::Reference(_)));
        self.tolerate(is_behind_reference, span, messages::read_only_reference_assigned);
        let Some(reason) = reason.or((is_read_only && !is_behind_reference).then_some("it is `readonly`")) else {
            return true;
        };
        self.report(messages::not_assignable(span, reason));
        false
    }

    fn read_only_reason(&mut self, id: VariableId) -> Option<&'static str> {
        let variable = &mut self.program.variables[id];
        variable.usage |= Usage::WRITTEN;
        let (qualifiers, stage) = (&variable.qualifiers, self.dialect.stage);
        Some(match qualifiers.storage {
            _ if qualifiers.flags.contains(Flags::CONST) => "it is `const`",
            Storage::Local => return None,
            Storage::In => "it is an input",
            Storage::Uniform => "it is a uniform",
            Storage::ResourceHeap | Storage::SamplerHeap => "it is in a descriptor heap",
            Storage::Buffer if qualifiers.layout.has(Key::ShaderRecord) => "it is a shader record",
            Storage::HitAttribute if stage != Stage::Intersection => {
                "only an intersection shader writes hit attributes"
            }
            Storage::TaskPayload if stage == Stage::Mesh => "only a task shader writes the payload",
            Storage::Out
                if self.dialect.is_es() && variable.built_in == Some(shadewright_spirv::BuiltIn::FragDepth) =>
            {
                let early = (Key::Mode, shadewright_spirv::ExecutionMode::EarlyFragmentTests.0);
                return self
                    .program
                    .layout
                    .iter()
                    .any(|it| it == early)
                    .then_some("the depth test has been done early");
            }
            _ => return None,
        })
    }

    /// A tessellation control invocation writes only its own vertex.
    fn check_own_vertex(&mut self, array: NodeId, index: NodeId, span: Span) {
        let variable = |node: NodeId| {
            if let NodeKind::Variable(id) = self.program.nodes[node].kind {
                Some(&self.program.variables[id])
            } else {
                None
            }
        };
        let is_per_vertex = self.dialect.stage == Stage::TessControl
            && variable(array)
                .is_some_and(|it| it.qualifiers.storage == Storage::Out && !it.qualifiers.flags.contains(Flags::PATCH));
        let is_own = || variable(index).is_some_and(|it| it.built_in == Some(shadewright_spirv::BuiltIn::InvocationId));
        self.forbid(is_per_vertex && !is_own(), span, messages::other_vertex_assigned);
    }
}
