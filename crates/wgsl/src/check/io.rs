//! The attributes that describe a stage's inputs and outputs.

use super::attribute::Attributes;
use super::*;
use crate::syntax::{Attribute, AttributeArguments};
use crate::words::{AttributeName, BuiltinValue, Interpolation, Sampling};

impl Checker<'_> {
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
                (_, AttributeArguments::Interpolate(kind, sampling)) => {
                    require!(self, io.location.is_some(), errors::attribute_needs(span, name, "`@location`"));
                    self.interpolation(kind, sampling, ty, span)?;
                    io.interpolation = Some((kind, sampling));
                }
                (AttributeName::Location, _) => self.expect_numeric(span, "the type at a `@location`", ty)?,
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

    fn expect_numeric(&mut self, span: Span, what: &str, ty: Type) -> Checked<()> {
        let fits = ty.is_scalar_or_vector() && ty.is_in(family::NUMBER);
        self.expect_type(fits, span, what, "a numeric scalar or vector", ty)
    }

    fn interpolation(&mut self, kind: Interpolation, sampling: Option<Sampling>, ty: Type, span: Span) -> Checked<()> {
        let is_flat = kind == Interpolation::Flat;
        require!(self, is_flat || ty.is_float(), errors::integer_not_flat(span));
        if let Some(sampling) = sampling {
            let suits = is_flat == matches!(sampling, Sampling::First | Sampling::Either);
            require!(self, suits, errors::bad_sampling(span, kind, sampling));
        }
        Ok(())
    }

    fn color(&mut self, attributes: Attributes, ty: Type, span: Span) -> Checked<u8> {
        const LAST_ATTACHMENT: u32 = 7;
        self.needs(Extension::FramebufferFetch, span, "`@color`")?;
        let is_alone = attributes.get(AttributeName::Location).or(attributes.get(AttributeName::Builtin)).is_none();
        require!(self, is_alone, errors::color_not_alone(span));
        self.expect_numeric(span, "the type of a `@color`", ty)?;
        let index = self.number(attributes, AttributeName::Color, 0)?.unwrap_or(0);
        let too_large = || errors::too_large(span, "the attribute's argument", LAST_ATTACHMENT.into(), index.into());
        require!(self, index <= LAST_ATTACHMENT, too_large());
        Ok(index as u8)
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
            return Err(self.wrong_type(span, &format!("`{value}`"), &wanted, ty));
        }
        Ok(())
    }
}
