//! Expressions in general: literals, the load rule, and when a value must be known.

use super::*;
use crate::syntax::LiteralType;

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
        self.exprs[id] = info;
        Ok(info)
    }

    /// Checks an expression that must give a value, or a reference or pointer to one.
    #[inline(always)]
    pub(super) fn operand(&mut self, id: ExprId) -> Checked<Info> {
        let info = self.expression(id)?;
        require!(self, info.ty != Type::VOID, errors::no_value(self.span(id)));
        Ok(info)
    }

    /// Checks an expression and applies the load rule. The result says nothing more of a reference.
    #[inline(always)]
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
        self.expect_integer(id, what, ty)?;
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
