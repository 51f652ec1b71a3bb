//! Expressions in general: identifiers, the load rule and automatic conversions.

use super::*;
use crate::resolve::names_in_scope;
use crate::syntax::{DeclarationKind, LiteralType};

impl Checker<'_> {
    /// Checks an expression and records what it is. A reference stays a reference.
    pub(super) fn expression(&mut self, id: ExprId) -> Checked<Info> {
        let info = match self.tree[id].kind {
            ExprKind::Literal(ty, [low, high]) => self.literal(id, ty, u64::from(high) << 32 | u64::from(low)),
            ExprKind::Ident(_, template) => self.identifier(id, template),
            ExprKind::Call(callee, arguments) => self.call(id, callee, arguments),
            ExprKind::Unary(op, operand) => self.unary(id, op, operand),
            ExprKind::Binary(op, left, right) => self.binary(id, op, left, right),
            ExprKind::Index(base, index) => self.index(base, index),
            ExprKind::Member(base, name) => self.member(id, base, name),
        }?;
        self.exprs[id.index()] = info;
        Ok(info)
    }

    /// Checks an expression that must give a value, or a reference or pointer to one.
    #[inline]
    pub(super) fn operand(&mut self, id: ExprId) -> Checked<Info> {
        let info = self.expression(id)?;
        require!(self, info.ty != Type::VOID, errors::no_value(self.span(id)));
        Ok(info)
    }

    /// Checks an expression and applies the load rule. The result says nothing more of a reference.
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Checked<Info> {
        let info = self.operand(id)?;
        if info.view.is_some() { self.load(id, info) } else { Ok(info) }
    }

    pub(super) fn load(&mut self, id: ExprId, reference: Info) -> Checked<Info> {
        let Info { ty, root, .. } = reference;
        require!(self, self.types.is_constructible(ty), errors::not_loadable(self.span(id), &self.show(ty)));
        self.note_read(root);
        Ok(Info::runtime(ty))
    }

    /// [`Self::value`] for each of a list. Returns the latest phase among them.
    pub(super) fn values(&mut self, list: List<ExprId>) -> Checked<Phase> {
        let mut phase = Ok(Phase::Const);
        for &id in &self.tree[list] {
            phase = self.value(id).and_then(|info| Ok(phase?.max(info.phase)));
        }
        phase
    }

    /// A value that is needed by the given phase.
    pub(super) fn early_value(&mut self, id: ExprId, by: Phase, what: &str) -> Checked<Info> {
        let info = self.value(id)?;
        require!(self, info.phase <= by, self.too_late(id, by, what));
        Ok(info)
    }

    #[cold]
    pub(super) fn too_late(&self, id: ExprId, by: Phase, what: &str) -> Diagnostic {
        let wanted =
            if by == Phase::Const { "a const-expression" } else { "a const-expression or an override-expression" };
        errors::not_constant(self.span(id), what, wanted)
    }

    /// An integer scalar, made concrete, and its value if that is known. A type can depend on it, so it is
    /// evaluated even inside an operand that is not.
    pub(super) fn early_integer(&mut self, id: ExprId, by: Phase, what: &str) -> Checked<Option<i64>> {
        let unevaluated = std::mem::take(&mut self.unevaluated);
        let ty = self.early_value(id, by, what).and_then(|_| self.concretize(id));
        self.unevaluated = unevaluated;
        let ty = ty?;
        require!(self, ty.is_integer_scalar(), errors::wrong_type(self.span(id), what, "an integer", &self.show(ty)));
        Ok(self.integer(id))
    }

    /// An integer const-expression that is at least `least`.
    pub(super) fn const_u32(&mut self, id: ExprId, least: i64, what: &str) -> Checked<u32> {
        let value = self.early_integer(id, Phase::Const, what)?.ok_or(Reported)?;
        require!(self, value >= least, errors::too_small(self.span(id), what, least, value));
        Ok(value as u32)
    }

    fn literal(&mut self, id: ExprId, ty: LiteralType, bits: u64) -> Checked<Info> {
        let ty = match ty {
            LiteralType::Bool => Type::BOOL,
            LiteralType::AbstractInt => Type::ABSTRACT_INT,
            LiteralType::AbstractFloat => Type::ABSTRACT_FLOAT,
            LiteralType::I32 => Type::I32,
            LiteralType::U32 => Type::U32,
            LiteralType::F32 => Type::F32,
            LiteralType::F16 => self.needs(Extension::F16, self.span(id), "`f16`").map(|()| Type::F16)?,
        };
        Ok(Info::new(ty, Phase::Const, Some(self.constants.push(bits))))
    }

    #[inline]
    fn identifier(&mut self, id: ExprId, template: List<ExprId>) -> Checked<Info> {
        let info = match self.symbol(id) {
            Symbol::Local(local) => self.locals[local.index()].info,
            Symbol::Global(global) => self.global_identifier(id, global)?,
            _ => return Err(self.misused(id, "a value")),
        };
        require!(self, template.is_empty(), self.takes_no_template(id));
        if info.ty == Type::ERROR { Err(Reported) } else { Ok(info) }
    }

    fn global_identifier(&mut self, id: ExprId, global: GlobalId) -> Checked<Info> {
        match self.globals[global.index()] {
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

    /// The name in an identifier expression.
    pub(super) fn spelling(&self, ident: ExprId) -> &str {
        if let ExprKind::Ident(name, _) = self.tree[ident].kind { &self.tree[name] } else { "" }
    }

    #[cold]
    pub(super) fn takes_no_template(&self, ident: ExprId) -> Diagnostic {
        self.with_declaration(errors::template_arity(self.span(ident), self.spelling(ident), "no"), ident)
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
    pub(super) fn with_declaration(&self, diagnostic: Diagnostic, mut expr: ExprId) -> Diagnostic {
        while let ExprKind::Member(base, _) | ExprKind::Index(base, _) = self.tree[expr].kind {
            expr = base;
        }
        match self.declaration_of(expr) {
            Some((ident, what)) => diagnostic.secondary(ident.span, format!("`{}` is {what}", &self.tree[ident.name])),
            None => diagnostic,
        }
    }

    /// Reports an expression that is not what its place needs.
    #[cold]
    pub(super) fn misused(&mut self, id: ExprId, wanted: &str) -> Reported {
        let (span, name) = (self.span(id), self.spelling(id));
        let found = match self.symbol(id) {
            _ if self.has_given_up() => return Reported,
            _ if name.is_empty() => return self.report(errors::expected_name(span, wanted)),
            Symbol::None => {
                return self.report(errors::unknown_name(span, name, wanted, names_in_scope(self.tree, id)));
            }
            Symbol::Global(global) if matches!(self.globals[global.index()], Meaning::Nothing) => return Reported,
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

    /// Applies a feasible automatic conversion to a checked expression.
    #[inline]
    pub(super) fn convert(&mut self, id: ExprId, to: Type) -> Checked<()> {
        if self.ty(id) == to { Ok(()) } else { self.convert_abstract(id, to) }
    }

    fn convert_abstract(&mut self, id: ExprId, to: Type) -> Checked<()> {
        let Info { ty, constant, .. } = *self.info(id);
        // Most are literals.
        if let (Type::ABSTRACT_INT | Type::ABSTRACT_FLOAT, Some(constant), false) = (ty, constant, self.unevaluated)
            && constant != Constant::ZERO
            && let Some(bits) = fold::convert_scalar(self.constants.bits(constant), ty, to)
        {
            let constant = self.constants.push(bits);
            let info = &mut self.exprs[id.index()];
            (info.ty, info.constant) = (to, Some(constant));
        } else if self.types.is_abstract(ty) {
            let constant = constant.filter(|_| !self.unevaluated);
            let constant =
                constant.map(|constant| self.convert_constant(constant, ty, to, self.span(id))).transpose()?;
            let info = &mut self.exprs[id.index()];
            (info.ty, info.constant) = (to, constant);
        }
        Ok(())
    }

    /// Converts a checked expression, or reports that `what` must have the type.
    #[inline]
    pub(super) fn coerce(&mut self, id: ExprId, to: Type, what: &str) -> Checked<()> {
        let from = self.ty(id);
        require!(self, from == to || self.types.converts(from, to), self.mismatch(id, to, what));
        self.convert(id, to)
    }

    #[cold]
    pub(super) fn mismatch(&self, id: ExprId, wanted: Type, what: &str) -> Diagnostic {
        let found = self.ty(id);
        let error = errors::wrong_type(self.span(id), what, &format!("`{}`", self.show(wanted)), &self.show(found));
        if found.is_basic() && wanted.is_basic() && found.with_scalar(wanted) == wanted {
            error.help(format!("convert it with `{}(...)`", self.show(wanted)))
        } else {
            error
        }
    }

    #[inline]
    pub(super) fn concretize(&mut self, id: ExprId) -> Checked<Type> {
        let ty = self.ty(id);
        let ty = self.types.concrete(ty);
        self.convert(id, ty).map(|()| ty)
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Checked<()> {
        self.value(id)?;
        self.coerce(id, Type::BOOL, "a condition")
    }

    pub(super) fn const_assert(&mut self, condition: ExprId) -> Checked<()> {
        self.early_value(condition, Phase::Const, "the condition of `const_assert`")?;
        self.coerce(condition, Type::BOOL, "a condition")?;
        require!(self, self.integer(condition) == Some(1), errors::assertion_failed(self.span(condition)));
        Ok(())
    }

    /// The types of checked expressions, for messages.
    #[cold]
    pub(super) fn show_all(&self, list: &[ExprId]) -> String {
        let shown: Vec<_> = list.iter().take(17).map(|&id| self.show(self.ty(id))).collect();
        shown.join(", ") + if list.len() > shown.len() { ", ..." } else { "" }
    }
}
