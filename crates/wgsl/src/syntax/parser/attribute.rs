//! Attributes and diagnostic controls.

use super::*;
use crate::words::AttributeName as Name;

impl Parser<'_> {
    #[inline]
    pub(super) fn attributes(&mut self) -> Parsed<List<Attribute>> {
        let start = self.tree.attributes.next_id();
        while self.at(Kind::At) {
            self.attribute()?;
        }
        Ok(self.tree.attributes.since(start))
    }

    fn attribute(&mut self) -> Parsed<()> {
        let start = self.bump().span.start;
        let name = self.word("an attribute")?;
        let arguments = match name {
            Name::Diagnostic => AttributeArguments::Diagnostic(self.filter()?),
            Name::Builtin => {
                let (value, mode) = self.two_words("a built-in value", "a depth mode")?;
                AttributeArguments::Builtin(value, mode)
            }
            Name::Interpolate => {
                let (interpolation, sampling) = self.two_words("an interpolation type", "an interpolation sampling")?;
                AttributeArguments::Interpolate(interpolation, sampling)
            }
            Name::Compute | Name::Fragment | Name::Vertex | Name::Invariant | Name::MustUse => {
                if self.at(Kind::OpenParen) {
                    return Err(self.report(errors::attribute_arguments(self.token.span, name, "no arguments")));
                }
                AttributeArguments::Expressions(List::EMPTY)
            }
            _ => {
                self.expect(Kind::OpenParen, "`(`")?;
                let list = self.arguments(Kind::CloseParen)?;
                let (most, wanted) =
                    if name == Name::WorkgroupSize { (3, "one to three arguments") } else { (1, "one argument") };
                if !(1..=most).contains(&list.len()) {
                    return Err(self.report(errors::attribute_arguments(self.since(start), name, wanted)));
                }
                AttributeArguments::Expressions(list)
            }
        };
        self.tree.attributes.push(Attribute { name, arguments, span: self.since(start) });
        Ok(())
    }

    /// `(first)` or `(first, second)`.
    fn two_words<A: Word, B: Word>(&mut self, first: &str, second: &str) -> Parsed<(A, Option<B>)> {
        self.expect(Kind::OpenParen, "`(`")?;
        let (required, mut optional) = (self.word(first)?, None);
        if self.eat(Kind::Comma) && !self.at(Kind::CloseParen) {
            optional = Some(self.word(second)?);
            self.eat(Kind::Comma);
        }
        self.expect(Kind::CloseParen, "`)`")?;
        Ok((required, optional))
    }

    pub(super) fn filter(&mut self) -> Parsed<Filter> {
        self.expect(Kind::OpenParen, "`(`")?;
        let severity = self.word("a severity")?;
        self.expect(Kind::Comma, "`,`")?;
        let mut filter = Filter { severity, category: None, rule: self.ident("the name of a rule")?.name };
        if self.eat(Kind::Period) {
            filter.category = Some(filter.rule);
            filter.rule = self.ident("the name of a rule")?.name;
        }
        self.eat(Kind::Comma);
        self.expect(Kind::CloseParen, "`)`")?;
        Ok(filter)
    }
}
