//! Directives and declarations.

use super::*;

impl Parser<'_> {
    pub(super) fn translation_unit(&mut self) {
        let mut past_directives = false;
        while !self.at(Kind::End) {
            let start = self.token.span.start;
            let parsed = match self.token.kind {
                Kind::Keyword(keyword @ (Keyword::Enable | Keyword::Requires | Keyword::Diagnostic)) => {
                    if past_directives {
                        self.report(errors::late_directive(self.token.span));
                    }
                    self.directive(keyword)
                }
                _ => {
                    past_directives = true;
                    if self.eat(Kind::Semicolon) { Ok(()) } else { self.global() }
                }
            };
            if parsed.is_err() {
                if self.token.span.start == start && !self.at(Kind::OpenBrace) {
                    self.bump();
                }
                self.recover();
                self.skip_to_global();
            }
        }
    }

    /// What follows a broken declaration is most likely the rest of its body.
    fn skip_to_global(&mut self) {
        use Keyword::{Alias, Const, Fn, Override, Struct, Var};
        while !matches!(
            self.token.kind,
            Kind::End | Kind::At | Kind::Keyword(Fn | Struct | Alias | Override | Var | Const)
        ) {
            self.bump();
        }
    }

    fn directive(&mut self, keyword: Keyword) -> Parsed<()> {
        self.bump();
        loop {
            let start = self.token.span.start;
            let kind = match keyword {
                Keyword::Enable => DirectiveKind::Enable(self.word("an extension")?),
                Keyword::Requires => DirectiveKind::Requires(self.word("a language feature")?),
                _ => DirectiveKind::Diagnostic(self.filter()?),
            };
            self.tree.directives.push(Directive { kind, span: self.since(start) });
            if keyword == Keyword::Diagnostic || !self.eat(Kind::Comma) || self.at(Kind::Semicolon) {
                return self.expect(Kind::Semicolon, "`;`");
            }
        }
    }

    fn global(&mut self) -> Parsed<()> {
        let (start, first) = (self.token.span.start, self.tree.exprs.next_id());
        let attributes = self.attributes()?;
        let kind = match self.token.kind {
            Kind::Keyword(Keyword::Fn) => GlobalKind::Function(self.function()?),
            Kind::Keyword(Keyword::Struct) => self.structure()?,
            Kind::Keyword(Keyword::Var | Keyword::Const | Keyword::Override) => GlobalKind::Value(self.declaration()?),
            Kind::Keyword(Keyword::Let) => return Err(self.report(errors::module_scope_let(self.token.span))),
            Kind::Keyword(Keyword::Alias) => {
                self.bump();
                let ident = self.ident("a name")?;
                self.expect(Kind::Assign, "`=`")?;
                GlobalKind::Alias(ident, self.type_specifier()?)
            }
            Kind::Keyword(Keyword::ConstAssert) => {
                self.bump();
                GlobalKind::ConstAssert(self.expression()?)
            }
            _ => return Err(self.expected("a declaration")),
        };
        if !matches!(kind, GlobalKind::Function(_) | GlobalKind::Struct(..)) {
            self.expect(Kind::Semicolon, "`;`")?;
        }
        self.tree.globals.push(Global {
            kind,
            attributes,
            exprs: self.tree.exprs.since(first),
            span: self.since(start),
        });
        Ok(())
    }

    /// At `var`, `let`, `const` or `override`.
    pub(super) fn declaration(&mut self) -> Parsed<Declaration> {
        let kind = match self.bump().kind {
            Kind::Keyword(Keyword::Let) => DeclarationKind::Let,
            Kind::Keyword(Keyword::Const) => DeclarationKind::Const,
            Kind::Keyword(Keyword::Override) => DeclarationKind::Override,
            _ => {
                let list = self.template_list()?;
                if let Some(&extra) = self.tree[list].get(2) {
                    return Err(self.report(errors::template_arity(self.tree[extra].span, "var", "at most 2")));
                }
                let mut items = self.tree[list].iter().copied();
                DeclarationKind::Var { space: items.next(), access: items.next() }
            }
        };
        let ident = self.ident("a name")?;
        let ty = if self.eat(Kind::Colon) { Some(self.type_specifier()?) } else { None };
        let initializer = if self.eat(Kind::Assign) { Some(self.expression()?) } else { None };
        if initializer.is_none() && matches!(kind, DeclarationKind::Let | DeclarationKind::Const) {
            return Err(self.expected("`=` and an initializer"));
        }
        Ok(Declaration { kind, ident, ty, initializer })
    }

    fn structure(&mut self) -> Parsed<GlobalKind> {
        self.bump();
        let ident = self.ident("a name")?;
        self.expect(Kind::OpenBrace, "`{`")?;
        let start = self.tree.members.next_id();
        loop {
            let attributes = self.attributes()?;
            let ident = self.ident("a member")?;
            self.expect(Kind::Colon, "`:` and a type")?;
            let ty = self.type_specifier()?;
            self.tree.members.push(Member { attributes, ident, ty });
            if !self.eat(Kind::Comma) || self.at(Kind::CloseBrace) {
                break;
            }
        }
        self.expect(Kind::CloseBrace, "`,` or `}`")?;
        Ok(GlobalKind::Struct(ident, self.tree.members.since(start)))
    }

    fn function(&mut self) -> Parsed<Function> {
        self.bump();
        let ident = self.ident("a name")?;
        self.expect(Kind::OpenParen, "`(`")?;
        let first = self.tree.locals.next_id();
        self.open_scope();
        while !self.at(Kind::CloseParen) {
            let kind = DeclarationKind::Parameter(self.attributes()?);
            let ident = self.ident("a parameter or `)`")?;
            self.expect(Kind::Colon, "`:` and a type")?;
            let ty = Some(self.type_specifier()?);
            self.declare(Declaration { kind, ident, ty, initializer: None });
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseParen, "`,` or `)`")?;
        let parameters = self.tree.locals.since(first);
        let (mut result_attributes, mut result) = (List::EMPTY, None);
        if self.eat(Kind::Arrow) {
            result_attributes = self.attributes()?;
            result = Some(self.type_specifier()?);
        }
        // Parameters share the body's scope, and nothing before the body sees them.
        for parameter in &mut self.tree.locals.values_mut()[first.index()..] {
            parameter.visible_from = self.tree.exprs.next_id();
        }
        let attributes = self.attributes()?;
        let body = self.braces(attributes, |_| Ok(()))?;
        self.close_scope(self.scope);
        let locals = self.tree.locals.since(first);
        Ok(Function { ident, parameters, locals, result_attributes, result, body })
    }

    pub(super) fn declare(&mut self, declaration: Declaration) -> LocalId {
        let visible_from = self.tree.exprs.next_id();
        self.tree.locals.push(Local { declaration, scope: self.scope, visible_from })
    }

    /// Returns the enclosing scope, for [`Self::close_scope`].
    pub(super) fn open_scope(&mut self) -> ScopeId {
        let exprs = self.tree.exprs.since(self.tree.exprs.next_id());
        std::mem::replace(&mut self.scope, self.tree.scopes.push(Scope { exprs }))
    }

    pub(super) fn close_scope(&mut self, enclosing: ScopeId) {
        let exprs = self.tree.exprs.since(ExprId::at(self.tree[self.scope].exprs.range().start));
        self.tree.scopes[self.scope].exprs = exprs;
        self.scope = enclosing;
    }
}
