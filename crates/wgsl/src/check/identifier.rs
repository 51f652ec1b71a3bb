//! Identifiers, and what to say of one that names the wrong kind of thing.

use super::*;
use crate::resolve::names_in_scope;
use crate::syntax::DeclarationKind;

impl Checker<'_> {
    #[inline]
    pub(super) fn identifier(&mut self, id: ExprId, template: List<ExprId>) -> Checked<Info> {
        let info = match self.symbol(id) {
            Symbol::Local(local) => self.locals[local].info,
            Symbol::Global(global) => self.global_identifier(id, global)?,
            _ => return Err(self.misused(id, "a value")),
        };
        require!(self, template.is_empty(), self.takes_no_template(id));
        if info.ty == Type::ERROR { Err(Reported) } else { Ok(info) }
    }

    fn global_identifier(&mut self, id: ExprId, global: GlobalId) -> Checked<Info> {
        match self.globals[global] {
            Meaning::Value(info) => {
                if let Root::Variable(variable) = info.root {
                    self.note_use(variable, id)?;
                }
                Ok(info)
            }
            Meaning::Override(it) => Ok(Info::new(self.overrides[it].ty, Phase::Override, self.overrides[it].value)),
            _ => Err(self.misused(id, "a value")),
        }
    }

    #[cold]
    pub(super) fn takes_no_template(&self, ident: ExprId) -> Diagnostic {
        self.with_declaration(errors::template_arity(self.span(ident), self.tree.spelling(ident), "no"), ident)
    }

    /// The declaration that an identifier names, and what kind it is.
    fn declaration_of(&self, ident: ExprId) -> Option<(syntax::Ident, &'static str)> {
        let describe = |declaration: syntax::Declaration| {
            let what = match declaration.kind {
                DeclarationKind::Var { .. } => "a variable",
                DeclarationKind::Let => "a `let`",
                DeclarationKind::Const => "a `const`",
                DeclarationKind::Override => "an `override`",
                DeclarationKind::Parameter(_) => "a parameter",
            };
            (declaration.ident, what)
        };
        match self.symbol(ident) {
            Symbol::Local(local) => Some(describe(self.tree[local].declaration)),
            Symbol::Global(global) => match self.tree[global].kind {
                GlobalKind::Value(declaration) => Some(describe(declaration)),
                GlobalKind::Function(function) => Some((function.ident, "a function")),
                _ => self.tree[global].ident().map(|ident| (ident, "a type")),
            },
            _ => None,
        }
    }

    /// Points at the declaration of the name at the root of an expression too.
    #[cold]
    pub(super) fn with_declaration(&self, diagnostic: Diagnostic, expr: ExprId) -> Diagnostic {
        match self.declaration_of(self.tree.without_accessors(expr)) {
            Some((ident, what)) => diagnostic.secondary(ident.span, format!("`{}` is {what}", &self.tree[ident.name])),
            None => diagnostic,
        }
    }

    /// Reports an expression that is not what its place needs.
    #[cold]
    pub(super) fn misused(&mut self, id: ExprId, wanted: &str) -> Reported {
        let (span, name) = (self.span(id), self.tree.spelling(id));
        let found = match self.symbol(id) {
            _ if self.has_given_up() => return Reported,
            _ if name.is_empty() => return self.report(errors::expected_name(span, wanted)),
            Symbol::None => {
                let names = self.suggestions(names_in_scope(self.tree, id));
                return self.report(errors::unknown_name(span, name, wanted, names));
            }
            Symbol::Global(global) if matches!(self.globals[global], Meaning::Nothing) => return Reported,
            Symbol::Global(_) | Symbol::Local(_) => self.declaration_of(id).map_or("", |(_, what)| what),
            Symbol::Basic(_) | Symbol::Shape(_) | Symbol::Generator(_) | Symbol::Texture(_) => "a type",
            Symbol::Builtin(_) => "a built-in function",
            Symbol::Space(_) => "an address space",
            Symbol::Access(_) => "an access mode",
            Symbol::Format(_) => "a texel format",
            Symbol::Majorness(_) => "a majorness",
        };
        self.report(self.with_declaration(errors::misused_name(span, name, found, wanted), id))
    }
}
