//! Declaring a built-in variable or block again, to size or qualify it.

use shadewright_source::Span;
use shadewright_spirv::BuiltIn;

use super::Checker;
use super::scope::Symbol;
use crate::messages;
use crate::program::{NodeId, Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Key, Qualifiers, Storage};
use crate::syntax::{Declarator, Identifier};
use crate::tables::{Extension, Feature, Resource};
use crate::types::{Contents, Length, Member, StructId, Type};

/// The variables that a shader may declare again.
const REDECLARABLE: &str = "gl_FragCoord gl_FragDepth gl_FragStencilRefARB gl_SampleMask gl_ClipDistance gl_CullDistance gl_TexCoord \
    gl_Color gl_SecondaryColor gl_FrontColor gl_BackColor gl_FrontSecondaryColor gl_BackSecondaryColor gl_Layer gl_PrimitiveIndicesNV \
    gl_PrimitivePointIndicesEXT gl_PrimitiveLineIndicesEXT gl_PrimitiveTriangleIndicesEXT gl_ShadingRateEXT gl_PrimitiveShadingRateEXT \
    gl_EnableOpacityMicromapEXT";
/// More of them, for separate shader objects before there were blocks.
const REDECLARABLE_BEFORE_BLOCKS: [&str; 4] = ["gl_Position", "gl_PointSize", "gl_ClipVertex", "gl_FogFragCoord"];

/// The layout qualifiers that a redeclaration may give.
fn redeclarable_keys(built_in: Option<BuiltIn>) -> &'static [Key] {
    match built_in {
        Some(BuiltIn::FragCoord) => &[Key::OriginUpperLeft, Key::PixelCenterInteger],
        Some(BuiltIn::FragDepth) => &[Key::Depth],
        Some(BuiltIn::FragStencilRefEXT) => &[Key::Stencil],
        Some(BuiltIn::SampleMask) => &[Key::OverrideCoverage],
        Some(BuiltIn::Layer) => &[Key::ViewportRelative, Key::SecondaryViewOffset],
        _ => &[],
    }
}

impl Checker<'_, '_> {
    /// Applies a declaration of a built-in variable. Returns whether this is one.
    pub(super) fn redeclare_built_in(&mut self, new: &mut Variable, declarator: &Declarator) -> bool {
        let name = self.text(new.name);
        let is_before_blocks =
            !self.dialect.at_least(150, 100) && self.dialect.is_on(Extension::ARB_separate_shader_objects);
        let is_listed = name.starts_with("gl_") && REDECLARABLE.split_whitespace().any(|it| it == name)
            || is_before_blocks && REDECLARABLE_BEFORE_BLOCKS.contains(&name);
        if !is_listed || !self.dialect.has(Feature::RedeclareVariable) || !new.qualifiers.intrinsics.is_empty() {
            return false;
        }
        if matches!(name, "gl_FragDepth" | "gl_FragCoord") {
            self.drop_built_in_location(&mut new.qualifiers.layout, new.span);
        }
        let (id, member) = match self.built_in_symbol(declarator.name) {
            Some(Symbol::Variable(id)) => (id, None),
            Some(Symbol::Member(id, index)) => {
                (id, self.types().as_block(self.program.variables[id].ty).map(|block| (block, index as usize)))
            }
            other => return other.is_some(),
        };
        if self.program.variables[id].qualifiers.storage == Storage::Const {
            self.redeclare_constant(id, new, declarator);
        } else if let Some(ty) = self.redeclared_type(id, member, new, is_before_blocks) {
            let (variable, flags) = (&mut self.program.variables[id], new.qualifiers.flags);
            if let Some((block, index)) = member {
                let member = &mut self.program.types.structs[block].members[index];
                (member.ty, member.qualifiers.flags) = (ty, member.qualifiers.flags | flags);
            } else {
                (variable.ty, variable.qualifiers.layout) = (ty, new.qualifiers.layout.clone());
                variable.usage |= Usage::REDECLARED;
                variable.qualifiers.flags |= flags & (Flags::INVARIANT | Flags::PRECISE | Flags::PER_PRIMITIVE);
                variable.qualifiers.precision = new.qualifiers.precision;
            }
        }
        true
    }

    fn redeclare_constant(&mut self, id: VariableId, new: &Variable, declarator: &Declarator) {
        let value = declarator.initializer.map_or(NodeId::ERROR, |it| self.initializer(Type::BOOL, it, new.span));
        let is_plain = new.ty == Type::BOOL && new.qualifiers.flags == Flags::CONST && new.qualifiers.layout.is_empty();
        let is_wrong = !is_plain || !self.program.nodes[value].is_constant();
        if !self.forbid(is_wrong, new.span, messages::bad_redeclared_constant) {
            self.program.variables[id].initializer = Some(value);
        }
    }

    /// The type that a built-in variable, or a `member` of it, has from now on, if `new` may redeclare it.
    fn redeclared_type(
        &mut self,
        id: VariableId,
        member: Option<(StructId, usize)>,
        new: &Variable,
        is_before_blocks: bool,
    ) -> Option<Type> {
        let old @ &Variable { built_in, usage, qualifiers: Qualifiers { storage, ref layout, .. }, .. } =
            &self.program.variables[id];
        let (old_type, highest, is_used) =
            match member.map(|(block, index)| &self.types().structs[block].members[index]) {
                Some(member) => (member.ty, member.implicit_length, member.is_used),
                None => (old.ty, old.implicit_length, usage.contains(Usage::USED)),
            };
        let (allowed, span) = (redeclarable_keys(built_in), new.span);
        let (is_color, is_again) =
            (self.text(new.name).ends_with("Color"), usage.contains(Usage::REDECLARED) && member.is_none());
        let is_changed = allowed.iter().any(|&key| layout.get(key) != new.qualifiers.layout.get(key));
        let fits = self.sized_like(old_type, new.ty) == new.ty
            || self.types().is_unsized(new.ty) && self.types().innermost(new.ty) == self.types().innermost(old_type);
        let length = self.types().as_array(new.ty).map_or(0, |(_, length)| length.or_default());
        let is_joined = self.program.files.len() > 1;
        let rules: [(bool, messages::Message); _] = [
            (!fits, messages::redeclared_type_differs),
            (new.qualifiers.storage != storage, messages::redeclared_storage_differs),
            (new.qualifiers.layout.iter().any(|(key, _)| !allowed.contains(&key)), messages::redeclared_with_layout),
            (
                new.qualifiers.flags.intersects(Flags::MEMORY | Flags::AUXILIARY)
                    || !is_color
                        && new.qualifiers.flags.intersects(Flags::NO_PERSPECTIVE | Flags::FLAT)
                        && storage == Storage::Out,
                messages::redeclared_with_qualifier,
            ),
            (
                is_used
                    && (!is_again || built_in == Some(BuiltIn::FragDepth) && !is_joined)
                    && (is_before_blocks || !allowed.is_empty()),
                messages::redeclared_after_use,
            ),
            (is_again && is_changed, messages::redeclarations_differ),
            (length != 0 && length < highest, messages::resized_below_index),
        ];
        if let Some((_, message)) = rules.into_iter().find(|&(is_broken, _)| is_broken) {
            self.report(messages::linking_if(is_again && is_joined, message(span)));
            return None;
        }
        self.check_built_in_length(new.name, length, span);
        Some(if self.types().is_unsized(new.ty) { old_type } else { new.ty })
    }

    pub(super) fn check_built_in_length(&mut self, name: shadewright_source::Name, length: u32, span: Span) {
        let limit = match self.text(name) {
            "gl_ClipDistance" => Resource::MaxClipDistances,
            "gl_CullDistance" => Resource::MaxCullDistances,
            "gl_TexCoord" => Resource::MaxTextureCoords,
            "gl_SampleMask" | "gl_SampleMaskIn" => {
                return self.at_most(32 * i64::from(length) - 31, Resource::MaxSamples, "this sample mask", span);
            }
            _ => return,
        };
        self.at_most(length.into(), limit, "this array", span);
    }

    pub(super) fn redeclare_built_in_block(
        &mut self,
        qualifiers: &Qualifiers,
        name: Identifier,
        members: Vec<Member>,
        instance: Option<&Declarator>,
    ) {
        let span = name.span;
        self.require(Feature::RedeclareBlock, span);
        if self.text(name.name) == "gl_PerFragment" && !self.dialect.makes_spirv() {
            return;
        }
        let is_nameless_input = instance.is_none()
            && super::is_arrayed(self.dialect.stage, qualifiers)
            && (qualifiers.storage, self.text(name.name)) == (Storage::In, "gl_PerVertex")
            && !qualifiers.layout.has(Key::Passthrough);
        if self.tolerate(is_nameless_input, span, messages::nameless_input_block) {
            return self.narrow_outputs(name, &members);
        }
        let unnamed = if qualifiers.layout.has(Key::Passthrough) { self.session.intern("gl_in") } else { name.name };
        let symbol =
            self.built_in_symbol(Identifier { span, name: instance.map_or(unnamed, |instance| instance.name.name) });
        let found = if let Some(Symbol::Variable(id)) = symbol {
            self.types().as_block(self.program.variables[id].ty).map(|block| (id, block))
        } else {
            None
        };
        let Some((id, block)) = found.filter(|&(id, block)| {
            self.types().structs[block].name == Some(name.name)
                && self.program.variables[id].qualifiers.storage == qualifiers.storage
        }) else {
            return self.report(messages::no_such_built_in_block(span));
        };
        let usage = self.program.variables[id].usage;
        if self.forbid(usage.intersects(Usage::USED | Usage::REDECLARED), span, messages::block_redeclared_late) {
            return;
        }
        let mut qualifiers = qualifiers.clone();
        qualifiers.layout.inherit(
            &self.defaults.output,
            if qualifiers.storage == Storage::Out { &[Key::XfbBuffer, Key::Stream] } else { &[] },
        );
        self.redeclare_members(block, &mut qualifiers, &members, span);
        let (old_type, ty) = (
            self.program.variables[id].ty,
            instance.map_or(Type::Struct(block), |it| self.with_dimensions(Type::Struct(block), it.dimensions)),
        );
        let lengths = [old_type, ty].map(|ty| self.types().as_array(ty).map(|(_, length)| length));
        let ty = match lengths {
            [Some(Length::Unsized), Some(_)] => ty,
            [Some(_), Some(Length::Unsized)] => old_type,
            [_, None] if qualifiers.layout.has(Key::Passthrough) => ty,
            [old, new] => {
                self.forbid(
                    old != new && !qualifiers.layout.has(Key::Passthrough),
                    span,
                    messages::redeclared_block_length_differs,
                );
                if old.is_some() && new.is_some() { ty } else { old_type }
            }
        };
        let variable = &mut self.program.variables[id];
        (variable.ty, variable.span, variable.usage, variable.qualifiers.layout) =
            (ty, span, usage | Usage::REDECLARED, qualifiers.layout);
        self.claim_resources(id);
    }

    /// glslang takes a nameless `in gl_PerVertex` for the outputs, which then have only its members. We keep those in use too.
    fn narrow_outputs(&mut self, name: Identifier, members: &[Member]) {
        let Some(Symbol::Variable(id)) = self.built_in_symbol(name) else { return };
        let Some(block) = self.types().as_block(self.program.variables[id].ty) else { return };
        for output in &mut self.program.types.structs[block].members {
            output.is_optional |= members.iter().all(|it| it.name != output.name);
        }
    }

    /// Leaves `block` with only these members, in the order that it had them.
    fn redeclare_members(&mut self, block: StructId, qualifiers: &mut Qualifiers, members: &[Member], span: Span) {
        let old_members = std::mem::take(&mut self.program.types.structs[block].members);
        let position = |member: &Member| old_members.iter().position(|old| old.name == member.name);
        let is_extra = members.iter().any(|member| position(member).is_none());
        self.forbid(is_extra, span, messages::redeclared_block_has_extra_member);
        let redeclare = |new| Some(self.redeclared_member(&old_members[position(new)?], new, qualifiers));
        let mut members: Vec<_> = members.iter().filter_map(redeclare).collect();
        self.place_members(qualifiers, &mut members, span);
        shadewright_source::sort_by_number(&mut members, |member| position(member).unwrap_or(0) as u64);
        self.program.types.structs[block].members = members;
        self.program.types.summarize(block);
    }

    fn redeclared_member(&mut self, old: &Member, new: &Member, block: &Qualifiers) -> Member {
        let (types, own) = (self.types(), &new.qualifiers);
        let is_open = types.contains(old.ty, Contents::UNSIZED) || old.qualifiers.flags.contains(Flags::PER_VIEW);
        let fits = old.ty == new.ty
            || is_open
                && types.innermost(old.ty) == types.innermost(new.ty)
                && types.depth(old.ty) == types.depth(new.ty);
        let differs = |key| own.layout.get(key).is_some_and(|value| Some(value) != block.layout.get(key));
        let mesh_flags = Flags::PER_VIEW | Flags::PER_PRIMITIVE;
        let is_wrong = self.forbid_any(
            new.span,
            &[
                (!fits, messages::redeclared_member_type_differs),
                (own.flags.intersects(Flags::MEMORY | Flags::PATCH), messages::redeclared_member_qualifier),
                (
                    (own.flags | block.flags) & mesh_flags != old.qualifiers.flags & mesh_flags,
                    messages::redeclared_member_mesh_qualifiers,
                ),
                (
                    own.layout.iter().any(|(key, _)| {
                        matches!(key, Key::Location | Key::Component | Key::Offset | Key::Align | Key::RowMajor)
                    }),
                    messages::redeclared_member_layout,
                ),
                (differs(Key::XfbBuffer) || differs(Key::Stream), messages::member_stream_differs),
            ],
        );
        let ty = if is_wrong { old.ty } else { self.sized_like(new.ty, old.ty) };
        self.check_built_in_length(
            new.name,
            self.types().as_array(ty).map_or(0, |(_, length)| length.or_default()),
            new.span,
        );
        let mut qualifiers = Qualifiers { flags: own.flags | old.qualifiers.flags, ..own.clone() };
        qualifiers.layout.inherit(&block.layout, &[Key::XfbBuffer]);
        Member { ty, span: new.span, qualifiers, is_optional: false, ..old.clone() }
    }
}
