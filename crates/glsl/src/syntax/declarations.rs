//! Declarations, qualifiers and types.
//!
//! The parser takes any qualifier on any declaration, so that the checker can say what is wrong with one.

use shadewright_source::{List, Span};
use smallvec::SmallVec;

use super::*;
use crate::tables::Feature;

impl Parser<'_, '_> {
    /// Whether a declaration starts here, rather than an expression.
    pub(super) fn is_declaration(&self) -> bool {
        let mut ahead = match self.keyword {
            _ if !self.at(Kind::Identifier) => return false,
            None | Some(Keyword::Type(_)) => 1,
            Some(Keyword::Generic(..)) => self.past_brackets(1, Kind::Less, Kind::Greater),
            Some(Keyword::Flag(_)) => return self.peek(1).kind != Kind::OpenParen,
            Some(Keyword::True | Keyword::False) => return false,
            Some(_) => return true,
        };
        while self.peek(ahead).kind == Kind::OpenBracket {
            ahead = self.past_brackets(ahead, Kind::OpenBracket, Kind::CloseBracket);
        }
        match self.peek(ahead) {
            // Two names on two lines are more likely a missing `;`.
            next if next.kind == Kind::Identifier => {
                self.keyword.is_some() || self.keyword_at(ahead).is_none() || !next.flags.contains(Spacing::STARTS_LINE)
            }
            next => self.keyword.is_some() && next.kind != Kind::OpenParen,
        }
    }

    /// How far ahead the token after the bracket at `ahead` and its partner is.
    fn past_brackets(&self, mut ahead: usize, open: Kind, close: Kind) -> usize {
        let mut depth = 0;
        loop {
            match self.peek(ahead).kind {
                kind if kind == open => depth += 1,
                Kind::End | Kind::Semicolon => return ahead,
                _ if depth == 0 => return ahead,
                kind if kind == close && depth == 1 => return ahead + 1,
                kind if kind == close => depth -= 1,
                _ => {}
            }
            ahead += 1;
        }
    }

    /// A whole declaration, with its `;` or its body.
    pub(super) fn declaration(&mut self, is_global: bool) -> Parsed<DeclId> {
        let (start, position) = (self.token.span, self.position);
        let mut attributes = self.attributes(List::EMPTY)?;
        let qualifiers = self.qualifiers()?;
        let kind = if self.eat_keyword(Keyword::PrecisionStatement) {
            let Some(Keyword::Precision(precision)) = self.keyword else { return Err(self.expected("a precision")) };
            self.advance();
            DeclKind::Precision(precision, self.specifier()?)
        } else if !qualifiers.is_empty() && self.at_block() {
            self.block()?
        } else if !qualifiers.is_empty() && self.at_requalification() {
            DeclKind::Qualifiers(self.declarators(position)?)
        } else {
            let specifier = self.specifier()?;
            if self.at_identifier() && self.peek(1).kind == Kind::OpenParen {
                let (name, parameters) = (self.word(), self.parameters()?);
                attributes = self.attributes(attributes)?;
                let body = (is_global && self.at(Kind::OpenBrace)).then(|| self.statement());
                DeclKind::Function(Signature { result: specifier, name, parameters, attributes }, body)
            } else {
                let declarators = self.declarators(position)?;
                if self.eat(Kind::Semicolon) {
                    return Ok(self.finish_declaration(
                        DeclKind::Variables(specifier, declarators),
                        qualifiers,
                        start,
                        position,
                    ));
                }
                DeclKind::Variables(specifier, declarators)
            }
        };
        let id = self.finish_declaration(kind, qualifiers, start, position);
        // What was declared before an error is kept, so that its uses are not reported too.
        if !matches!(kind, DeclKind::Function(_, Some(_))) && !self.has_recovered(id) && self.end_statement().is_err() {
            self.recover(position);
        }
        self.tree.decls[id].span = self.since(start);
        Ok(id)
    }

    /// A declaration with one initialized variable and no `;`, as the condition of a loop.
    pub(super) fn condition_declaration(&mut self) -> Parsed<DeclId> {
        let (start, position) = (self.token.span, self.position);
        let (qualifiers, specifier, name) = (self.qualifiers()?, self.specifier()?, self.identifier()?);
        self.expect(Kind::Equal)?;
        let declarator = Declarator { name, dimensions: List::EMPTY, initializer: Some(self.initializer()?) };
        let kind = DeclKind::Variables(specifier, self.tree.declarators.one(declarator));
        Ok(self.finish_declaration(kind, qualifiers, start, position))
    }

    /// `[[name, name(value)]]`, added to `earlier`.
    #[inline]
    pub(super) fn attributes(&mut self, earlier: List<Argument>) -> Parsed<List<Argument>> {
        if self.at(Kind::OpenBracket) && self.peek(1).kind == Kind::OpenBracket {
            self.attribute_list(earlier)
        } else {
            Ok(earlier)
        }
    }

    #[inline(never)]
    fn attribute_list(&mut self, earlier: List<Argument>) -> Parsed<List<Argument>> {
        self.pass_directives();
        self.session.require(&self.dialect, Feature::Attributes, self.token.span);
        let mut attributes = SmallVec::<[Argument; 4]>::new();
        attributes.extend(self.tree.arguments[earlier].iter().copied());
        self.advance();
        while self.eat(Kind::OpenBracket) || self.eat(Kind::Comma) {
            if !self.at(Kind::Identifier) {
                return Err(self.expected("the name of an attribute"));
            }
            let name = self.word();
            let value =
                if self.eat(Kind::OpenParen) { self.list(Kind::CloseParen, Self::assignment).map(Some)? } else { None };
            let value = value.and_then(|values| self.tree.expr_lists[values].first().copied());
            attributes.push(Argument { name: Some(name.name), value, span: self.since(name.span) });
        }
        self.expect(Kind::CloseBracket)?;
        self.expect(Kind::CloseBracket)?;
        Ok(self.tree.arguments.add(attributes))
    }

    #[inline(always)]
    pub(super) fn specifier(&mut self) -> Parsed<SpecifierId> {
        let start = self.token.span;
        let base = if let Some(Keyword::Type(ty)) = self.keyword {
            self.advance();
            Base::BuiltIn(ty)
        } else {
            self.base()?
        };
        let dimensions = self.dimensions()?;
        Ok(self.tree.specifiers.push(Specifier { base, dimensions, span: self.since(start) }))
    }

    /// A type that is more than one keyword.
    #[inline(never)]
    fn base(&mut self) -> Parsed<Base> {
        if !self.at(Kind::Identifier)
            || !matches!(self.keyword, None | Some(Keyword::Generic(..) | Keyword::SpirvType | Keyword::Struct))
        {
            return Err(self.expected("a type"));
        }
        let (keyword, name) = (self.keyword, self.advance().name());
        Ok(match keyword {
            Some(Keyword::Struct) => Base::Struct(self.at_identifier().then(|| self.word()), self.members()?),
            Some(Keyword::Generic(family, scalar)) => {
                let argument = |parser: &mut Self| parser.nested(|parser| parser.binary(Kind::ShiftLeft.precedence()));
                let arguments = if self.eat(Kind::Less) { Some(self.list(Kind::Greater, argument)?) } else { None };
                Base::Generic(family, scalar, arguments)
            }
            Some(_) => Base::Spirv(self.arguments(false)?),
            None => Base::Named(name),
        })
    }

    #[inline(always)]
    fn finish_declaration(
        &mut self,
        kind: DeclKind,
        qualifiers: List<Qualifier>,
        start: Span,
        position: usize,
    ) -> DeclId {
        self.tree.decls.push(Decl { kind, qualifiers, position: position as u32, span: self.since(start) })
    }

    /// Whether the declaration's last initializer had an error, after which its `;` was skipped.
    fn has_recovered(&self, id: DeclId) -> bool {
        let DeclKind::Variables(_, declarators) = self.tree.decls[id].kind else { return false };
        let last = self.tree.declarators[declarators].last().and_then(|last| last.initializer);
        last.is_some_and(
            |last| matches!(self.tree.exprs[last], Expr { kind: ExprKind::Error, span } if span.start == span.end),
        )
    }

    fn at_block(&self) -> bool {
        self.at(Kind::OpenBrace) || self.at_identifier() && self.peek(1).kind == Kind::OpenBrace
    }

    fn at_requalification(&self) -> bool {
        self.at(Kind::Semicolon) || self.at_identifier() && matches!(self.peek(1).kind, Kind::Semicolon | Kind::Comma)
    }

    fn block(&mut self) -> Parsed<DeclKind> {
        let (name, members) = (self.at_identifier().then(|| self.word()), self.members()?);
        let mut instance = None;
        // A name on a later line that a name follows starts the next declaration, after a missing `;`.
        if self.at_identifier() && self.peek(1).kind != Kind::Identifier {
            instance = Some(Declarator { name: self.word(), dimensions: self.dimensions()?, initializer: None });
            if self.eat(Kind::Equal) {
                instance = instance
                    .zip(self.initializer().ok())
                    .map(|(it, value)| Declarator { initializer: Some(value), ..it });
            }
        }
        Ok(DeclKind::Block { name, members, instance: self.tree.declarators.add(instance) })
    }

    fn members(&mut self) -> Parsed<List<DeclId>> {
        self.expect(Kind::OpenBrace)?;
        if self.at(Kind::CloseBrace) {
            self.expected("a member");
        }
        let mut members = SmallVec::<[DeclId; 16]>::new();
        while !self.at(Kind::CloseBrace) && !self.is_done() {
            let start = self.position;
            match self.nested(|parser| parser.declaration(false)) {
                Ok(member) => members.push(member),
                Err(Failed) => self.recover(start),
            }
        }
        self.expect(Kind::CloseBrace)?;
        Ok(self.tree.decl_lists.add(members.iter().copied()))
    }

    fn parameters(&mut self) -> Parsed<List<DeclId>> {
        self.expect(Kind::OpenParen)?;
        let mut parameters = SmallVec::<[DeclId; 16]>::new();
        while !(parameters.is_empty() && self.at(Kind::CloseParen)) {
            let (start, position) = (self.token.span, self.position);
            let (qualifiers, specifier) = (self.qualifiers()?, self.specifier()?);
            let mut declarator = None;
            if self.at_identifier() {
                let (name, dimensions) = (self.word(), self.dimensions()?);
                let initializer = if self.eat(Kind::Equal) { Some(self.initializer()?) } else { None };
                declarator = Some(Declarator { name, dimensions, initializer });
            }
            let kind = DeclKind::Variables(specifier, self.tree.declarators.add(declarator));
            parameters.push(self.finish_declaration(kind, qualifiers, start, position));
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseParen)?;
        Ok(self.tree.decl_lists.add(parameters.iter().copied()))
    }

    /// `start` is the declaration's first token.
    #[inline(always)]
    fn declarators(&mut self, start: usize) -> Parsed<List<Declarator>> {
        if !self.at_identifier() && !self.eat(Kind::Comma) {
            return Ok(List::EMPTY);
        }
        if self.at_identifier() && self.peek(1).kind == Kind::Semicolon {
            let name = self.word();
            return Ok(self.tree.declarators.one(Declarator { name, dimensions: List::EMPTY, initializer: None }));
        }
        let (first, has_more) = self.declarator(start)?;
        if has_more { self.more_declarators(first, start) } else { Ok(self.tree.declarators.one(first)) }
    }

    #[inline(never)]
    fn more_declarators(&mut self, first: Declarator, start: usize) -> Parsed<List<Declarator>> {
        let (mut declarators, mut has_more) = (SmallVec::<[Declarator; 4]>::from_elem(first, 1), true);
        while has_more {
            let next;
            (next, has_more) = self.declarator(start)?;
            declarators.push(next);
        }
        Ok(self.tree.declarators.add(declarators))
    }

    /// A declarator, and whether a comma followed it.
    #[inline(always)]
    fn declarator(&mut self, start: usize) -> Parsed<(Declarator, bool)> {
        let mut declarator = Declarator { name: self.identifier()?, dimensions: self.dimensions()?, initializer: None };
        if self.eat(Kind::Equal) {
            let depth = self.depth;
            declarator.initializer = self.initializer().ok();
            if declarator.initializer.is_none() {
                self.depth = depth;
                self.recover(start);
                let span = Span::new(self.previous.end, self.previous.end);
                return Ok((
                    Declarator {
                        initializer: Some(self.tree.exprs.push(Expr { kind: ExprKind::Error, span })),
                        ..declarator
                    },
                    false,
                ));
            }
        }
        Ok((declarator, self.eat(Kind::Comma)))
    }

    #[inline(always)]
    fn dimensions(&mut self) -> Parsed<List<Dimension>> {
        if self.at(Kind::OpenBracket) { self.dimension_list() } else { Ok(List::EMPTY) }
    }

    #[inline(never)]
    fn dimension_list(&mut self) -> Parsed<List<Dimension>> {
        let first = self.dimension()?;
        if !self.at(Kind::OpenBracket) {
            return Ok(self.tree.dimensions.one(first));
        }
        let mut dimensions = vec![first];
        while self.at(Kind::OpenBracket) {
            dimensions.push(self.dimension()?);
        }
        Ok(self.tree.dimensions.add(dimensions))
    }

    #[inline(always)]
    fn dimension(&mut self) -> Parsed<Dimension> {
        let start = self.advance().span;
        let length = if self.at(Kind::CloseBracket) { None } else { Some(self.assignment()?) };
        self.expect(Kind::CloseBracket)?;
        Ok(Dimension { length, span: self.since(start) })
    }

    #[inline(always)]
    fn qualifiers(&mut self) -> Parsed<List<Qualifier>> {
        if matches!(self.keyword, None | Some(Keyword::Type(_) | Keyword::Struct)) {
            Ok(List::EMPTY)
        } else {
            self.qualifier_list()
        }
    }

    #[inline(never)]
    fn qualifier_list(&mut self) -> Parsed<List<Qualifier>> {
        let mut qualifiers = SmallVec::<[Qualifier; 6]>::new();
        loop {
            let start = self.token.span;
            let kind = match self.keyword {
                Some(Keyword::Storage(storage)) => QualifierKind::Storage(storage),
                Some(Keyword::Flag(flag)) => QualifierKind::Flag(flag),
                Some(Keyword::Precision(precision)) => QualifierKind::Precision(precision),
                Some(Keyword::Layout) => QualifierKind::Layout(List::EMPTY),
                Some(Keyword::Spirv(which)) => QualifierKind::Spirv(which, List::EMPTY),
                Some(Keyword::Subroutine) => QualifierKind::Subroutine,
                _ => return Ok(self.tree.qualifiers.add(qualifiers.iter().copied())),
            };
            self.advance();
            let kind = match kind {
                QualifierKind::Layout(_) => QualifierKind::Layout(self.arguments(true)?),
                QualifierKind::Spirv(which, _) => QualifierKind::Spirv(which, self.arguments(false)?),
                QualifierKind::Subroutine if self.at(Kind::OpenParen) => self.arguments(true).map(|_| kind)?,
                plain => plain,
            };
            qualifiers.push(Qualifier { kind, span: self.since(start) });
        }
    }

    /// Items in parentheses. In a layout each has a name; elsewhere only one that `=` follows has.
    fn arguments(&mut self, is_layout: bool) -> Parsed<List<Argument>> {
        self.expect(Kind::OpenParen)?;
        let mut arguments = SmallVec::<[Argument; 6]>::new();
        loop {
            let start = self.token.span;
            let is_named = self.at(Kind::Identifier) && (is_layout || self.peek(1).kind == Kind::Equal);
            if is_layout && !is_named {
                return Err(self.expected("a layout qualifier"));
            }
            let name = is_named.then(|| self.word().name);
            let value = match !is_named || self.eat(Kind::Equal) {
                true if !is_layout && self.eat(Kind::OpenBracket) => {
                    let items = self.list(Kind::CloseBracket, Self::assignment)?;
                    Some(self.push(ExprKind::List(items), start))
                }
                true => Some(self.assignment()?),
                false => None,
            };
            arguments.push(Argument { name, value, span: self.since(start) });
            if !self.eat(Kind::Comma) {
                self.expect(Kind::CloseParen)?;
                return Ok(self.tree.arguments.add(arguments.iter().copied()));
            }
        }
    }
}
