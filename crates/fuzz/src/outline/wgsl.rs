//! The outline of WGSL: where its functions, statements and expressions are in the text, with the checker's types.

use shadewright_source::{Idx, Span};
use shadewright_wgsl::outline::{Analysis, Fact, analyse};
use shadewright_wgsl::syntax::{
    Attribute, BlockId, DeclarationKind, ExprId, ExprKind, GlobalKind, List, StatementId, StatementKind, Tree, UnaryOp,
};

use super::{Form, Function, Kind, Loop, Outline, Role, Variable, definition, simple};
use crate::{Error, Result};

struct Reader<'a> {
    source: &'a str,
    tree: &'a Tree,
    facts: &'a [Fact],
    outline: Outline,
}

pub fn outline(source: &str) -> Result<Outline> {
    let Analysis { tree, exprs, locals, needs_uniformity } = &analyse(source).map_err(|error| {
        let before = error.span().and_then(|span| source.get(..span.start as usize)).unwrap_or("");
        Error::Invalid(format!("line {}: {}", before.matches('\n').count() + 1, error.message))
    })?;
    let mut outline = Outline { needs_uniformity: *needs_uniformity, ..Outline::default() };
    for (local, ty) in tree.locals.values().iter().zip(locals) {
        let name = local.declaration.ident.span;
        outline.variables.push(Variable { name, ty: ty.and_then(simple), is_addressed: false });
        outline.names.push(name);
    }
    let listed = |attributes: List<Attribute>, name: Span, ty: ExprId| {
        let first = tree[attributes].iter().map(|it| it.span).next();
        let rest = &source[tree[ty].span.end as usize..];
        let comma = rest.trim_start().strip_prefix(',').map_or(0, |after| rest.len() - after.len());
        Span::new(first.unwrap_or(name).start, tree[ty].span.end + comma as u32)
    };
    let members = tree.members.values().iter().map(|member| (member.attributes, member.ident.span, member.ty));
    let parameters = tree.locals.values().iter().filter_map(|local| {
        let DeclarationKind::Parameter(attributes) = local.declaration.kind else { return None };
        Some((attributes, local.declaration.ident.span, local.declaration.ty?))
    });
    outline.parts.extend(members.chain(parameters).map(|(attributes, name, ty)| listed(attributes, name, ty)));
    outline.parts.extend(tree.cases.values().iter().filter_map(|case| {
        let start = tree[case.selectors].first()?.span.start as usize;
        let keyword = source[..start].trim_end().strip_suffix("case").map_or(start, str::len);
        Some(Span::new(keyword as u32, tree[case.body].span.end))
    }));
    let mut reader = Reader { source, tree, facts: exprs, outline };
    for global in tree.globals.values() {
        reader.outline.items.push(global.span);
        reader.outline.names.extend(global.ident().map(|ident| ident.span));
        if let GlobalKind::Function(function) = global.kind {
            let body = reader.block(function.body, None);
            let result = function.result.and_then(|ty| exprs[ty.index()].shape).and_then(simple);
            let (name, returns_value) = (function.ident.span, function.result.is_some());
            reader.outline.functions.push(Function { span: global.span, name, body, returns_value, result });
        }
    }
    Ok(reader.outline)
}

impl Reader<'_> {
    fn block(&mut self, id: BlockId, parent: Option<usize>) -> usize {
        let index = self.outline.open(self.tree[id].span, parent, false);
        self.tree[id].statements.ids().for_each(|statement| self.statement(statement, index, true));
        self.outline.close(index, Kind::Block);
        index
    }

    fn root(&mut self, statement: usize, expr: ExprId) -> usize {
        let root = self.expression(expr);
        self.outline.statements[statement].roots.push(root);
        root
    }

    fn statement(&mut self, id: StatementId, parent: usize, is_listed: bool) {
        let (tree, statement) = (self.tree, self.tree[id]);
        let index = self.outline.open(statement.span, Some(parent), is_listed);
        let kind = match statement.kind {
            StatementKind::Block(block) => {
                tree[block].statements.ids().for_each(|statement| self.statement(statement, index, true));
                Kind::Block
            }
            StatementKind::Declare(local) => {
                let declared = tree[local].declaration;
                let is_plain = matches!(declared.kind, DeclarationKind::Var { .. });
                Kind::Declaration(declared.initializer.and_then(|value| {
                    self.root(index, value);
                    definition(self.source, statement.span, declared.ident.span, local.index(), is_plain)
                }))
            }
            StatementKind::Assign { target, .. } | StatementKind::Step { target, .. } => {
                let target = self.root(index, target);
                self.outline.write(target);
                if let StatementKind::Assign { value, .. } = statement.kind {
                    let value = self.root(index, value);
                    self.outline.free(value);
                }
                Kind::Simple
            }
            StatementKind::Phony(value) => {
                self.root(index, value);
                Kind::Simple
            }
            StatementKind::Call(call) => {
                let call = self.root(index, call);
                self.outline.expressions[call].role = Role::Fixed;
                Kind::Call
            }
            StatementKind::If { clauses, otherwise } => {
                for clause in &tree[clauses] {
                    self.root(index, clause.condition);
                    self.block(clause.body, Some(index));
                }
                otherwise.into_iter().for_each(|block| _ = self.block(block, Some(index)));
                Kind::If
            }
            StatementKind::Switch { selector, cases, .. } => {
                self.root(index, selector);
                tree[cases].iter().for_each(|case| _ = self.block(case.body, Some(index)));
                Kind::Switch
            }
            StatementKind::Loop(id) => {
                let it = tree[id];
                it.initializer.into_iter().for_each(|statement| self.statement(statement, index, false));
                it.condition.into_iter().for_each(|condition| _ = self.root(index, condition));
                it.update.into_iter().for_each(|statement| self.statement(statement, index, false));
                [it.body].into_iter().chain(it.continuing).for_each(|block| _ = self.block(block, Some(index)));
                let span = |statement: Option<StatementId>| statement.map(|statement| tree[statement].span);
                let condition =
                    it.condition.filter(|_| statement.attributes.is_empty() && tree[it.body].attributes.is_empty());
                let header = condition.map(|condition| (span(it.initializer), tree[condition].span, span(it.update)));
                Kind::Loop(Loop { header, body: tree[it.body].span, has_continuing: it.continuing.is_some() })
            }
            StatementKind::Return(value) => {
                value.into_iter().for_each(|value| _ = self.root(index, value));
                Kind::Return
            }
            StatementKind::BreakIf(condition) => {
                self.root(index, condition);
                Kind::Break
            }
            StatementKind::Break => Kind::Break,
            StatementKind::Continue => Kind::Continue,
            StatementKind::Discard => Kind::Return,
            StatementKind::ConstAssert(_) => Kind::Other,
        };
        self.outline.close(index, kind);
    }

    fn expression(&mut self, id: ExprId) -> usize {
        let (expr, fact) = (self.tree[id], self.facts[id.index()]);
        let (form, operands) = match expr.kind {
            _ if !fact.is_runtime => (Form::Constant, Vec::new()),
            ExprKind::Literal(..) => (Form::Constant, Vec::new()),
            ExprKind::Ident(..) => (fact.local.map_or(Form::Foreign, |local| Form::Local(local.index())), Vec::new()),
            ExprKind::Call(callee, arguments) => {
                let form = if self.facts[callee.index()].is_global { Form::Foreign } else { Form::BuiltIn };
                (form, self.tree[arguments].to_vec())
            }
            ExprKind::Unary(UnaryOp::AddressOf | UnaryOp::Indirection, a) => (Form::Foreign, vec![a]),
            ExprKind::Unary(_, a) => (Form::Operator, vec![a]),
            ExprKind::Binary(_, a, b) => (Form::Operator, vec![a, b]),
            ExprKind::Index(base, index) => (Form::Index, vec![base, index]),
            ExprKind::Member(base, _) => (Form::Member, vec![base]),
        };
        let operands: Vec<usize> = operands.into_iter().map(|operand| self.expression(operand)).collect();
        if let (ExprKind::Unary(UnaryOp::AddressOf, _), &[operand]) = (expr.kind, &operands[..])
            && let Some(variable) = self.outline.write(operand)
        {
            self.outline.variables[variable].is_addressed = true;
        }
        self.outline.push(expr.span, fact.shape, form, operands)
    }
}
