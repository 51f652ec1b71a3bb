//! Structure declarations (sections 6.2.10 and 14.4.2).

use super::*;
use crate::syntax::{Ident, Member};
use crate::types::{Facts, Origin, StructLayout, StructMember};
use crate::words::AttributeName::{self, *};

const MEMBER_ATTRIBUTES: [AttributeName; 8] = [Align, Size, Builtin, Location, Color, Interpolate, Invariant, BlendSrc];

impl Checker<'_> {
    pub(super) fn structure(&mut self, global: GlobalId, ident: Ident, list: List<Member>) -> Checked<Type> {
        self.within(limits::MEMBERS, list.len(), ident.span)?;
        let (id, members) = (self.types.structs.next_id(), &self.tree[list]);
        let (mut layout, mut outcome) = (StructLayout::default(), Ok(()));
        for (at, member) in members.iter().enumerate() {
            let Ident { name, span } = member.ident;
            if let Some(earlier) = self.member_indices.insert((id, name), at as u16) {
                let earlier = members[usize::from(earlier)].ident.span;
                outcome = Err(self.report(errors::redeclared(span, &self.tree[name], earlier)));
            }
            match self.struct_member(member, at + 1 == members.len()) {
                Ok((ty, facts, io)) => layout.push(&self.types, Some(name), span, ty, facts, io),
                Err(reported) => outcome = Err(reported),
            }
        }
        // The id is taken either way, since `member_indices` has it.
        let ty = self.types.add_struct(Origin::Declared(global), layout);
        outcome?;
        self.member_locations(id)?;
        self.within_type_limits(ty, ident.span)
    }

    fn struct_member(&mut self, member: &Member, is_last: bool) -> Checked<(Type, Facts, Io)> {
        let (ty, span) = (self.type_specifier(member.ty)?, self.span(member.ty));
        let mut facts = self.types.facts(ty);
        let is_runtime_array = matches!(self.types.kind(ty), Kind::Array(_, Count::Runtime));
        require!(self, is_last || !is_runtime_array, errors::runtime_array_not_last(span));
        let fits = is_runtime_array || !facts.contents.intersects(Contents::NOT_PLAIN | Contents::NOT_CREATION_FIXED);
        let wanted = "a plain type whose size is fixed by const-expressions, or a runtime-sized array";
        self.expect_type(fits, span, "a member", wanted, ty)?;

        let attributes = self.attributes(member.attributes, &MEMBER_ATTRIBUTES, "a member")?;
        if let Some(argument) = attributes.argument(Align) {
            let (align, span) = (self.const_u32(argument, 1, "an alignment")?, self.span(argument));
            require!(self, align.is_power_of_two(), errors::not_a_power_of_two(span, "an alignment", align.into()));
            require!(
                self,
                align >= facts.align,
                errors::not_a_multiple(span, "this type's alignment", facts.align.into())
            );
            facts.align = align;
        }
        if let Some(argument) = attributes.argument(Size) {
            facts.size = self.const_u32(argument, facts.size as i64, "this member's size")?.into();
            require!(
                self,
                !is_runtime_array,
                errors::misplaced_attribute(self.span(argument), Size, "a runtime-sized array")
            );
        }
        Ok((ty, facts, self.io(attributes, ty)?))
    }

    /// Locations are distinct, except that dual-source blending has exactly two members, alike and both at 0.
    fn member_locations(&mut self, id: StructId) -> Checked<()> {
        let located = self.types.structs[id].members.iter().filter(|member| member.io.location.is_some());
        let mut located: Vec<StructMember> = located.copied().collect();
        if let Some(source) = located.iter().find(|member| member.io.blend_src.is_some()) {
            let sources: Vec<_> = located.iter().map(|member| member.io.blend_src).collect();
            let is_pair = matches!(sources[..], [Some(a), Some(b)] if a != b) && located[0].ty == located[1].ty;
            require!(self, is_pair, errors::bad_blend_sources(source.span));
            return Ok(());
        }
        located.sort_by_key(|member| member.io.location);
        match located.windows(2).find(|pair| pair[0].io.location == pair[1].io.location) {
            Some(pair) => Err(self.report(errors::repeated_io(pair[1].span, "location", pair[0].span))),
            None => Ok(()),
        }
    }
}
