//! Attributes (section 12): where each may stand, and those that describe a stage's inputs and outputs.

use super::*;
use crate::syntax::{Attribute, AttributeArguments, Filter};
use crate::uniformity::Rule;
use crate::words::{AttributeName, BuiltinValue, Interpolation, Sampling, Severity, Word};

pub(super) const IO_ATTRIBUTES: [AttributeName; 6] = [
    AttributeName::Builtin,
    AttributeName::Location,
    AttributeName::Color,
    AttributeName::Interpolate,
    AttributeName::Invariant,
    AttributeName::BlendSrc,
];

/// The filters that one list has set so far.
pub(super) type Filters = FxHashMap<(Option<Name>, Name), (Severity, Span)>;

/// A checked list of attributes, each there at most once.
#[derive(Clone, Copy)]
pub(super) struct Attributes<'a> {
    tree: &'a Tree,
    list: &'a [Attribute],
}

impl<'a> Attributes<'a> {
    pub fn get(self, name: AttributeName) -> Option<&'a Attribute> {
        self.list.iter().find(|attribute| attribute.name == name)
    }

    pub fn arguments(self, name: AttributeName) -> Option<List<ExprId>> {
        if let AttributeArguments::Expressions(list) = self.get(name)?.arguments { Some(list) } else { None }
    }

    pub fn argument(self, name: AttributeName) -> Option<ExprId> {
        self.tree[self.arguments(name)?].first().copied()
    }
}

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn attributes(
        &mut self,
        list: List<Attribute>,
        allowed: &[AttributeName],
        place: &str,
    ) -> Checked<Attributes<'a>> {
        let attributes = Attributes { tree: self.tree, list: &self.tree[list] };
        if list.is_empty() {
            Ok(attributes)
        } else {
            self.each_attribute(attributes.list, allowed, place).map(|()| attributes)
        }
    }

    fn each_attribute(&mut self, list: &[Attribute], allowed: &[AttributeName], place: &str) -> Checked<()> {
        let (mut seen, mut filters) = (0u32, Filters::default());
        for &Attribute { name, arguments, span } in list {
            require!(self, allowed.contains(&name), errors::misplaced_attribute(span, name, place));
            if let AttributeArguments::Diagnostic(filter) = arguments {
                self.filter(filter, span, false, &mut filters);
            } else {
                require!(self, seen >> name as u32 & 1 == 0, errors::repeated_attribute(span, name));
                seen |= 1 << name as u32;
            }
        }
        Ok(())
    }

    /// The attributes of a statement or a block.
    #[inline]
    pub(super) fn filters(&mut self, list: List<Attribute>) {
        let _ = self.attributes(list, &[AttributeName::Diagnostic], "a statement");
    }

    /// Directives may repeat one another; attributes may not.
    pub(super) fn filter(&mut self, filter: Filter, span: Span, may_repeat: bool, seen: &mut Filters) {
        if let Some((severity, earlier)) = seen.insert((filter.category, filter.rule), (filter.severity, span))
            && (severity != filter.severity || !may_repeat)
        {
            self.report(errors::conflicting_filters(span, earlier));
        }
        if filter.category.is_none() && Rule::of(filter, self.tree).is_none() {
            self.report(errors::unknown_rule(span, &self.tree[filter.rule], Rule::names()));
        }
    }

    /// The value of an attribute such as `@binding`.
    pub(super) fn number(&mut self, attributes: Attributes, name: AttributeName, least: i64) -> Checked<Option<u32>> {
        attributes
            .argument(name)
            .map(|argument| self.const_u32(argument, least, "the attribute's argument"))
            .transpose()
    }

    fn color(&mut self, attributes: Attributes, ty: Type, span: Span) -> Checked<u8> {
        const LAST_ATTACHMENT: u32 = 7;
        self.needs(Extension::FramebufferFetch, span, "`@color`")?;
        let is_alone = attributes.get(AttributeName::Location).or(attributes.get(AttributeName::Builtin)).is_none();
        require!(self, is_alone, errors::color_not_alone(span));
        let (fits, wanted) = (ty.is_scalar_or_vector() && ty.is_in(family::NUMBER), "a numeric scalar or vector");
        require!(self, fits, errors::wrong_type(span, "the type of a `@color`", wanted, &self.show(ty)));
        let index = self.number(attributes, AttributeName::Color, 0)?.unwrap_or(0);
        let too_large = || errors::too_large(span, "the attribute's argument", LAST_ATTACHMENT.into(), index.into());
        require!(self, index <= LAST_ATTACHMENT, too_large());
        Ok(index as u8)
    }

    /// The rules for inputs and outputs that hold whatever the stage.
    pub(super) fn io(&mut self, attributes: Attributes, ty: Type) -> Checked<Io> {
        let mut io = Io { location: self.number(attributes, AttributeName::Location, 0)?, ..Io::default() };
        for &Attribute { name, arguments, span } in attributes.list {
            match (name, arguments) {
                (_, AttributeArguments::Builtin(value, mode)) => {
                    self.builtin_value(value, ty, span)?;
                    require!(self, io.location.is_none(), errors::builtin_with_location(span));
                    let takes_mode = value == BuiltinValue::FragDepth;
                    require!(
                        self,
                        mode.is_none() || takes_mode,
                        errors::attribute_arguments(span, name, "one argument here")
                    );
                    io.builtin = Some((value, mode));
                }
                (_, AttributeArguments::Interpolate(interpolation, sampling)) => {
                    let is_flat = interpolation == Interpolation::Flat;
                    require!(self, io.location.is_some(), errors::attribute_needs(span, name, "`@location`"));
                    require!(self, is_flat || ty.is_float(), errors::integer_not_flat(span));
                    if let Some(sampling) = sampling {
                        let suits = is_flat == matches!(sampling, Sampling::First | Sampling::Either);
                        require!(self, suits, errors::bad_sampling(span, interpolation, sampling));
                    }
                    io.interpolation = Some((interpolation, sampling));
                }
                (AttributeName::Location, _) => {
                    let (fits, wanted) =
                        (ty.is_scalar_or_vector() && ty.is_in(family::NUMBER), "a numeric scalar or vector");
                    require!(self, fits, errors::wrong_type(span, "the type at a `@location`", wanted, &self.show(ty)));
                }
                (AttributeName::Color, _) => io.color = Some(self.color(attributes, ty, span)?),
                (AttributeName::BlendSrc, _) => {
                    self.needs(Extension::DualSourceBlending, span, "`@blend_src`")?;
                    let source = self.number(attributes, name, 0)?.unwrap_or(0);
                    require!(self, source <= 1, errors::too_large(span, "the attribute's argument", 1, source.into()));
                    require!(self, io.location == Some(0), errors::attribute_needs(span, name, "`@location(0)`"));
                    io.blend_src = Some(source as u8);
                }
                _ => {}
            }
        }
        if let Some(invariant) = attributes.get(AttributeName::Invariant) {
            let is_position = matches!(io.builtin, Some((BuiltinValue::Position, _)));
            require!(
                self,
                is_position,
                errors::attribute_needs(invariant.span, invariant.name, "`@builtin(position)`")
            );
            io.invariant = true;
        }
        Ok(io)
    }

    fn builtin_value(&mut self, value: BuiltinValue, ty: Type, span: Span) -> Checked<()> {
        let row = value.row();
        if let Some(extension) = row.extension {
            self.needs(extension, span, &format!("`{value}`"))?;
        }
        let fits = match row.ty {
            Some(wanted) => ty == wanted,
            None => matches!(self.types.kind(ty), Kind::Array(Type::F32, Count::Fixed(..=8))),
        };
        if !fits {
            let wanted =
                row.ty.map_or("an `array<f32, N>` with N at most 8".to_owned(), |ty| format!("`{}`", self.show(ty)));
            return Err(self.report(errors::wrong_type(span, &format!("`{value}`"), &wanted, &self.show(ty))));
        }
        Ok(())
    }
}
