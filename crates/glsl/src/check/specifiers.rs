//! From type specifiers to types, and default precisions.
//!
//! Every type that comes out is within the limits on depth and size, so later stages may recurse through one.

use shadewright_eval::Scalar;
use shadewright_source::{List, Span, limits};

use super::Checker;
use super::scope::Symbol;
use crate::messages;
use crate::options::Stage;
use crate::program::{NodeId, NodeKind, Traits};
use crate::qualifiers::{Flags, Key, Precision, Qualifiers, Storage};
use crate::syntax::{Base, DeclId, DeclKind, Dimension, ExprId, Identifier, Specifier, SpecifierId};
use crate::tables::Feature;
use crate::types::{Contents, ImageClass, ImageShape, Length, Member, Struct, Type};

impl Checker<'_, '_> {
    #[inline(always)]
    pub(super) fn specifier(&mut self, id: SpecifierId) -> Type {
        match &self.tree.specifiers[id] {
            &Specifier { base: Base::BuiltIn(ty @ Type::Numeric(_)), dimensions, .. } if dimensions.is_empty() => ty,
            specifier => self.any_specifier(specifier),
        }
    }

    #[inline(never)]
    fn any_specifier(&mut self, specifier: &Specifier) -> Type {
        let base = match specifier.base {
            Base::BuiltIn(ty) => self.with_combined_samplers(ty),
            Base::Named(name) => self.named_type(Identifier { name, span: specifier.span }),
            Base::Struct(name, members) => self.structure(name, members, specifier.span),
            Base::Generic(family, scalar, arguments) => self.generic_type(family, scalar, arguments, specifier.span),
            Base::Spirv(arguments) => self.spirv_type(arguments, specifier.span),
        };
        self.require_if(!specifier.dimensions.is_empty(), Feature::ArrayValues, specifier.span);
        self.with_dimensions(base, specifier.dimensions)
    }

    #[inline(always)]
    pub(super) fn with_dimensions(&mut self, element: Type, dimensions: List<Dimension>) -> Type {
        if dimensions.is_empty() {
            return element;
        }
        self.tree.dimensions[dimensions]
            .iter()
            .rev()
            .fold(element, |element, it| self.array_of(element, it.length, it.span))
    }

    pub(super) fn array_of(&mut self, element: Type, length: Option<ExprId>, span: Span) -> Type {
        self.require_if(element.is_array(), Feature::ArraysOfArrays, span);
        let length = match length.map(|length| self.length(length, "an array's length")) {
            None => Length::Unsized,
            Some(Some(Length::Known(0))) => {
                self.report(messages::array_length_zero(span));
                Length::Known(1)
            }
            Some(length) => length.unwrap_or(Length::Known(1)),
        };
        let array = self.program.types.array(element, length);
        self.checked_size(array, span)
    }

    /// A constant or specialization constant that is not negative.
    pub(super) fn length(&mut self, expr: ExprId, what: &str) -> Option<Length> {
        if let crate::syntax::ExprKind::Literal(Scalar::I32, [count @ 0..0x8000_0000, _]) = self.tree.exprs[expr].kind {
            return Some(Length::Known(count));
        }
        let node = self.value(expr);
        self.length_of(node, what)
    }

    pub(super) fn length_of(&mut self, id: NodeId, what: &str) -> Option<Length> {
        if matches!(self.program.nodes[id].kind, NodeKind::Length(matrix) if self.types().is_cooperative_matrix(self.ty(matrix)))
        {
            // Only the driver knows how much of a matrix an invocation holds.
            let one = self.constant(Type::INT, &[1], Span::default());
            (self.program.nodes[id].value, self.program.nodes[id].traits) =
                (self.program.nodes[one].value, Traits::SPECIALIZED);
        }
        let node = self.program.nodes[id];
        let scalar = node.ty.as_scalar().filter(|scalar| scalar.is_integer() && scalar.width() <= 32);
        let value = scalar.zip(self.program.value(id)).map(|(scalar, bits)| scalar.to_i64(bits[0]));
        match value.map(|value| i32::try_from(value).ok().filter(|value| *value >= 0)) {
            _ if node.ty == Type::Error => {}
            Some(default) if node.traits.contains(Traits::SPECIALIZED) => {
                return Some(self.specialized_length(id, default.unwrap_or(1) as u32));
            }
            Some(Some(count)) => return Some(Length::Known(count as u32)),
            Some(None) => self.report(messages::length_out_of_range(node.span, what, i32::MAX.into())),
            None => self.report(messages::length_not_constant(node.span, what)),
        }
        None
    }

    pub(super) fn specialized_length(&mut self, node: NodeId, default: u32) -> Length {
        let known = self.linkage.lengths.get(&default).into_iter().flatten();
        let same = known.copied().find(|&known| self.is_same_expression(known, node, 0));
        Length::Specialized(
            same.unwrap_or_else(|| *self.linkage.lengths.entry(default).or_default().push_mut(node)),
            default,
        )
    }

    fn is_same_expression(&self, a: NodeId, b: NodeId, depth: usize) -> bool {
        let (left, right) = (&self.program.nodes[a], &self.program.nodes[b]);
        let is_alike = match (left.kind, right.kind) {
            _ if left.ty != right.ty || depth > limits::glsl::NESTING.most => false,
            _ if left.is_constant() || right.is_constant() => {
                return left.is_constant() == right.is_constant() && self.program.value(a) == self.program.value(b);
            }
            (NodeKind::Variable(a), NodeKind::Variable(b)) => a == b,
            (NodeKind::Binary(a, ..), NodeKind::Binary(b, ..)) => a == b,
            (NodeKind::Member(_, a), NodeKind::Member(_, b)) => a == b,
            (NodeKind::Swizzle(_, a), NodeKind::Swizzle(_, b)) => a == b,
            (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
        };
        let (left, right) = (self.program.operands(left.kind), self.program.operands(right.kind));
        is_alike
            && left.len() == right.len()
            && left.into_iter().zip(right).all(|(a, b)| self.is_same_expression(a, b, depth + 1))
    }

    /// `ty`, unless it is too deep or too large.
    pub(super) fn checked_size(&mut self, ty: Type, span: Span) -> Type {
        let bytes = usize::try_from(self.types().scalars(ty)).unwrap_or(usize::MAX);
        let fits = self.session.within(limits::glsl::NESTING, self.program.types.depth(ty), span)
            && self.session.within(limits::glsl::TYPE_BYTES, bytes, span);
        if fits { ty } else { Type::Error }
    }

    fn with_combined_samplers(&self, ty: Type) -> Type {
        match ty {
            Type::Image(image) if self.session.options.combine_samplers && image.class == ImageClass::Texture => {
                Type::image(ImageClass::Sampler, image.shape, image.texel)
            }
            other => other,
        }
    }

    fn named_type(&mut self, name: Identifier) -> Type {
        match self.lookup(name) {
            Some(Symbol::Type(ty)) => return ty,
            Some(Symbol::Unknown) => {}
            Some(_) => self.report(messages::not_a_type(name.span, self.text(name.name))),
            None => self.undeclared(name, "type"),
        }
        Type::Error
    }

    fn structure(&mut self, name: Option<Identifier>, members: List<DeclId>, span: Span) -> Type {
        let members = self.members(members, false);
        for member in &members {
            let Qualifiers { storage, flags, layout, .. } = &member.qualifiers;
            if *storage == Storage::Local
                && flags.is_empty()
                && layout.is_empty()
                && !self.types().contains(member.ty, Contents::UNSIZED | Contents::RAY_STATE)
            {
                continue;
            }
            let has_format = self.types().contains(member.ty, Contents::OPAQUE) && layout.has(Key::Format);
            self.forbid_any(
                member.span,
                &[
                    (
                        *storage != Storage::Local
                            || !(*flags - Flags::PRECISE - Flags::NON_UNIFORM).is_empty() && !has_format,
                        messages::qualified_structure_member,
                    ),
                    (
                        !layout.is_empty() && !has_format && !layout.has(Key::DescriptorSize),
                        messages::structure_member_layout,
                    ),
                    (self.types().contains(member.ty, Contents::UNSIZED), messages::unsized_structure_member),
                    (matches!(member.ty, Type::HitObjectNV | Type::HitObjectEXT), messages::hit_object_in_structure),
                ],
            );
        }
        let earlier =
            name.filter(|_| self.scopes.is_global()).and_then(|name| self.linkage.structs.get(&name.name).copied());
        let is_same = |&id: &_| {
            self.types().structs[id]
                .members
                .iter()
                .map(|it| (it.name, it.ty))
                .eq(members.iter().map(|it| (it.name, it.ty)))
        };
        let same = earlier.filter(is_same);
        let definition = Struct {
            name: name.map(|name| name.name),
            span: name.map_or(span, |name| name.span),
            members,
            block: None,
        };
        let id = same.unwrap_or_else(|| self.program.types.add_struct(definition));
        let ty = self.checked_size(Type::Struct(id), span);
        if let Some(name) = name {
            self.check_reserved(name);
            self.declare(name, Symbol::Type(ty));
            if self.scopes.is_global() {
                self.linkage.structs.insert(name.name, id);
            }
        }
        ty
    }

    /// The members of a structure or a block, with the checks that both share.
    pub(super) fn members(&mut self, list: List<DeclId>, is_block: bool) -> Vec<Member> {
        let mut members: Vec<Member> = Vec::with_capacity(list.len());
        let list_id = self.scopes.new_member_list();
        for decl in self.tree.decl_lists[list].iter().map(|&id| &self.tree.decls[id]) {
            self.pass_directives(decl.position);
            let mut qualifiers = self.qualifiers(decl.qualifiers);
            let (base, declarators) = match decl.kind {
                DeclKind::Variables(specifier, declarators) if !declarators.is_empty() => {
                    let is_definition = matches!(self.tree.specifiers[specifier].base, Base::Struct(..));
                    if !self.forbid(is_definition && is_block, decl.span, messages::structure_defined_in_block) {
                        self.require_if(is_definition, Feature::NestedStruct, decl.span);
                    }
                    (self.specifier(specifier), declarators)
                }
                DeclKind::Block { name, members, instance } if !instance.is_empty() => {
                    (self.inline_block(std::mem::take(&mut qualifiers), name, members, decl.span), instance)
                }
                _ => {
                    self.report(messages::expected_member(decl.span));
                    continue;
                }
            };
            self.resolve_precision(&mut qualifiers, base, decl.span);
            for declarator in &self.tree.declarators[declarators] {
                let Identifier { name, span } = declarator.name;
                let ty = self.with_dimensions(base, declarator.dimensions);
                self.forbid(ty == Type::Void, span, messages::void_member);
                self.forbid(declarator.initializer.is_some(), span, messages::member_initializer);
                if self.scopes.claim_member(name, list_id) || members.iter().all(|member| member.name != name) {
                    members.push(Member::new(name, span, ty, qualifiers.clone()));
                } else {
                    self.report(messages::member_redefined(span, self.text(name)));
                }
            }
        }
        members
    }

    pub(super) fn default_precision(&mut self, precision: Precision, specifier: SpecifierId) {
        let (ty, span) = (self.specifier(specifier), self.tree.specifiers[specifier].span);
        let is_allowed =
            matches!(ty, Type::FLOAT | Type::INT | Type::Image(_) | Type::Sampler(_) | Type::AtomicUint | Type::Error);
        self.forbid_any(
            span,
            &[
                (!is_allowed, messages::bad_default_precision_type),
                (ty == Type::AtomicUint && precision != Precision::High, messages::counter_precision),
            ],
        );
        self.has_relaxed_precision |= precision.is_relaxed();
        self.scopes.precisions.push((precision_key(ty), precision));
    }

    /// Gives a declaration the default precision of its type, if it states none.
    #[inline(always)]
    pub(super) fn resolve_precision(&mut self, qualifiers: &mut Qualifiers, ty: Type, span: Span) {
        match ty {
            // Most desktop shaders never speak of precision.
            Type::Numeric(shape)
                if qualifiers.precision == Precision::None
                    && self.scopes.precisions.is_empty()
                    && !self.dialect.is_es() =>
            {
                if self.dialect.is_vulkan() && matches!(shape.scalar, Scalar::F32 | Scalar::I32 | Scalar::U32) {
                    qualifiers.precision = Precision::High;
                }
            }
            _ => self.resolve_any_precision(qualifiers, ty, span),
        }
    }

    #[inline(never)]
    fn resolve_any_precision(&mut self, qualifiers: &mut Qualifiers, ty: Type, span: Span) {
        let is_es = self.dialect.is_es();
        let key = match self.types().innermost(ty) {
            _ if !is_es && !self.dialect.is_vulkan() => return qualifiers.precision = Precision::None,
            Type::Error => return,
            opaque @ (Type::Image(_) | Type::Sampler(_) | Type::AtomicUint) => precision_key(opaque),
            other => match self.types().scalar_of(other) {
                Some(Scalar::F32) => Type::FLOAT,
                Some(Scalar::I32 | Scalar::U32) => Type::INT,
                _ => {
                    self.forbid(
                        std::mem::take(&mut qualifiers.precision) != Precision::None,
                        span,
                        messages::precision_not_allowed,
                    );
                    return;
                }
            },
        };
        self.has_relaxed_precision |= qualifiers.precision.is_relaxed();
        if qualifiers.precision != Precision::None {
            self.forbid(
                key == Type::AtomicUint && qualifiers.precision != Precision::High,
                span,
                messages::counter_precision,
            );
            return;
        }
        let is_fragment = self.dialect.stage == Stage::Fragment;
        qualifiers.precision = match (self.scopes.precisions.iter().rfind(|default| default.0 == key), key) {
            (Some(&(_, precision)), _) => precision,
            (None, Type::INT) if is_es && is_fragment => Precision::Medium,
            (None, Type::INT | Type::AtomicUint) => Precision::High,
            (None, _) if !is_es || key == Type::FLOAT && !is_fragment => Precision::High,
            (None, Type::Image(image))
                if (image.class, image.texel) == (ImageClass::Sampler, Scalar::F32)
                    && matches!(
                        image.shape,
                        ImageShape::D2 | ImageShape::Cube | ImageShape::External | ImageShape::Yuv
                    ) =>
            {
                Precision::Low
            }
            (None, _) => {
                self.session.pedantic(messages::no_default_precision(span, &self.type_name(key)));
                self.scopes.precisions.extend(Some((key, Precision::Medium)).filter(|_| key == Type::FLOAT));
                Precision::Medium
            }
        };
    }
}

/// A texture shares its default precision with the sampler of its kind.
fn precision_key(ty: Type) -> Type {
    match ty {
        Type::Image(image) if image.class == ImageClass::Texture => {
            Type::image(ImageClass::Sampler, image.shape, image.texel)
        }
        other => other,
    }
}
