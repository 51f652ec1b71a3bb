//! Attributes (section 12): where each may stand, and their arguments.

use super::*;
use crate::syntax::{Attribute, AttributeArguments, Filter};
use crate::uniformity::Rule;
use crate::words::{AttributeName, Severity, Word};

/// The filters that one list has set so far.
pub(super) type Filters = FxHashMap<(Option<Name>, Name), (Severity, Span)>;

/// A checked list of attributes, each there at most once.
#[derive(Clone, Copy)]
pub(super) struct Attributes<'a> {
    tree: &'a Tree,
    pub list: &'a [Attribute],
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
}
