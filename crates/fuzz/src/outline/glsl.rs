//! The outline of GLSL: its syntax tree, with the types of the checked nodes that have the same spans.

use rustc_hash::FxHashMap;
use shadewright_eval::Shape;
use shadewright_glsl::outline::{
    Analysis, Base, Binary, DeclId, DeclKind, ExprId, ExprKind, Node, NodeKind, Operator, Program, QualifierKind,
    StmtId, StmtKind, Storage, Tree, Type, analyse,
};
use shadewright_glsl::{Profile, Stage};
use shadewright_source::Span;

use super::{Form, Function, Kind, Loop, Outline, Role, Variable, contains, definition, simple};
use crate::code::glsl_options;
use crate::words::{first_word, is_harmless, words};
use crate::{Error, Result};

struct Reader<'a> {
    source: &'a str,
    tree: &'a Tree,
    program: &'a Program,
    /// The last node made for each span.
    nodes: FxHashMap<(u32, u32), &'a Node>,
    /// Variables, by where their names start.
    variables: FxHashMap<u32, usize>,
    outline: Outline,
}

fn analysis(source: &str, stage: Stage) -> Result<Analysis> {
    analyse(source, stage, &glsl_options()).map_err(|error| Error::Invalid(error.message.clone()))
}

pub struct LooseUniform {
    pub declaration: Span,
    /// What follows `uniform`, if it is of a type that belongs in a block.
    pub member: Option<Span>,
    pub name: Span,
}

/// The declarations of single uniforms that lack the block or the binding that Vulkan needs.
pub fn loose_uniforms(source: &str, stage: Stage) -> Result<Vec<LooseUniform>> {
    let tree = analysis(source, stage)?.tree;
    let loose = |&item: &DeclId| {
        let decl = &tree.decls[item];
        let DeclKind::Variables(specifier, declarators) = decl.kind else { return None };
        let qualifiers = &tree.qualifiers[decl.qualifiers];
        let uniform = qualifiers.iter().find(|it| matches!(it.kind, QualifierKind::Storage(Storage::Uniform)))?;
        let [only] = &tree.declarators[declarators] else { return None };
        let is_bound = words(&source[decl.span.range()]).any(|word| word == "binding");
        let member = match tree.specifiers[specifier].base {
            Base::BuiltIn(Type::Numeric(_)) => Some(Span::new(uniform.span.end, decl.span.end)),
            Base::BuiltIn(Type::Image(_) | Type::Sampler(_)) if !is_bound => None,
            _ => return None,
        };
        Some(LooseUniform { declaration: decl.span, member, name: only.name.span })
    };
    Ok(tree.items.iter().filter_map(loose).collect())
}

fn shape(ty: Type) -> Option<Shape> {
    if let Type::Numeric(shape) = ty { simple(shape) } else { None }
}

pub fn outline(source: &str, stage: Stage) -> Result<Outline> {
    let Analysis { tree, program, error } = &analysis(source, stage)?;
    if let Some((line, error)) = error {
        return Err(Error::Invalid(format!("line {line}: {}", error.message)));
    }
    let nodes = program.nodes.values().iter().map(|node| ((node.span.start, node.span.end), node)).collect();
    let outline =
        Outline { version: (program.dialect.version, program.dialect.profile == Profile::Es), ..Outline::default() };
    let mut reader = Reader { source, tree, program, nodes, variables: FxHashMap::default(), outline };
    reader.declarations();
    for &item in &tree.items {
        let decl = &tree.decls[item];
        reader.outline.items.push(decl.span);
        if let DeclKind::Function(signature, Some(body)) = decl.kind {
            let (body, specifier) = (reader.statement(body, None, false), &tree.specifiers[signature.result]);
            let ty = if let (Base::BuiltIn(ty), true) = (specifier.base, specifier.dimensions.is_empty()) {
                Some(ty)
            } else {
                None
            };
            let (name, returns_value, result) = (signature.name.span, ty != Some(Type::Void), ty.and_then(shape));
            reader.outline.functions.push(Function { span: decl.span, name, body, returns_value, result });
        }
    }
    Ok(reader.outline)
}

impl Reader<'_> {
    fn declarations(&mut self) {
        let (tree, outline) = (self.tree, &mut self.outline);
        let members = |list| tree.decl_lists[list].iter().map(|&member: &DeclId| tree.decls[member].span);
        for specifier in tree.specifiers.values() {
            if let Base::Struct(name, list) = specifier.base {
                outline.parts.extend(members(list));
                outline.names.extend(name.map(|name| name.span));
            }
        }
        for decl in tree.decls.values() {
            let declared = match decl.kind {
                DeclKind::Variables(_, declarators) => declarators,
                DeclKind::Block { members: list, instance, .. } => {
                    outline.parts.extend(members(list));
                    instance
                }
                DeclKind::Function(signature, _) => {
                    outline.names.push(signature.name.span);
                    continue;
                }
                _ => continue,
            };
            outline.names.extend(tree.declarators[declared].iter().map(|it| it.name.span));
        }
        let functions: Vec<Span> = (tree.items.iter().map(|&item| &tree.decls[item]))
            .filter_map(|decl| matches!(decl.kind, DeclKind::Function(_, Some(_))).then_some(decl.span))
            .collect();
        for variable in self.program.variables.values().iter().filter(|it| it.built_in.is_none()) {
            let around = functions.get(functions.partition_point(|function| function.end <= variable.span.start));
            if around.is_some_and(|&function| contains(function, variable.span))
                && variable.qualifiers.storage != Storage::Uniform
            {
                self.variables.insert(variable.span.start, outline.variables.len());
                outline.variables.push(Variable { name: variable.span, ty: shape(variable.ty), is_addressed: false });
            }
        }
    }

    fn statement(&mut self, id: StmtId, parent: Option<usize>, is_listed: bool) -> usize {
        let (tree, stmt) = (self.tree, self.tree.stmts[id]);
        let index = self.outline.open(stmt.span, parent, is_listed && !matches!(stmt.kind, StmtKind::Case(_)));
        let child = |this: &mut Self, child, is_listed| _ = this.statement(child, Some(index), is_listed);

        let kind = match stmt.kind {
            StmtKind::Expr(expr) => {
                self.root(index, expr);
                Kind::Simple
            }
            StmtKind::Decl(decl) => self.declaration(decl, index),
            StmtKind::Block(list) => {
                tree.stmt_lists[list].iter().for_each(|&it| child(self, it, true));
                Kind::Block
            }
            StmtKind::If(arms, otherwise) => {
                for arm in &tree.arms[arms] {
                    self.root(index, arm.condition);
                    child(self, arm.body, false);
                }
                otherwise.into_iter().for_each(|it| child(self, it, false));
                Kind::If
            }
            StmtKind::Loop { init, condition, step, body, .. } => {
                init.into_iter().chain(condition).for_each(|it| child(self, it, false));
                step.into_iter().for_each(|it| self.root(index, it));
                child(self, body, false);
                let condition = condition.map(|it| tree.stmts[it]).filter(|it| matches!(it.kind, StmtKind::Expr(_)));
                let (init, step) = (init.map(|it| tree.stmts[it].span), step.map(|it| tree.exprs[it].span));
                let header = condition.map(|condition| (init, condition.span, step));
                Kind::Loop(Loop { header, body: tree.stmts[body].span, has_continuing: false })
            }
            StmtKind::DoWhile(body, condition) => {
                child(self, body, false);
                self.root(index, condition);
                Kind::Loop(Loop { header: None, body: tree.stmts[body].span, has_continuing: false })
            }
            StmtKind::Switch(selector, list) => {
                self.root(index, selector);
                tree.stmt_lists[list].iter().for_each(|&it| child(self, it, true));
                Kind::Switch
            }
            StmtKind::Attributed(_, inner) => {
                child(self, inner, false);
                Kind::Other
            }
            StmtKind::Return(value) => {
                value.into_iter().for_each(|it| self.root(index, it));
                Kind::Return
            }
            StmtKind::Jump(_) => Kind::Return,
            StmtKind::Break => Kind::Break,
            StmtKind::Continue => Kind::Continue,
            _ => Kind::Other,
        };
        self.outline.close(index, kind);
        index
    }

    fn root(&mut self, statement: usize, expr: ExprId) {
        let root = self.expression(expr);
        self.outline.statements[statement].roots.push(root);
    }

    fn declaration(&mut self, decl: DeclId, statement: usize) -> Kind {
        let (tree, span) = (self.tree, self.outline.statements[statement].span);
        let decl = &tree.decls[decl];
        let declarators = if let DeclKind::Variables(_, list) = decl.kind { &tree.declarators[list] } else { &[] };
        declarators.iter().filter_map(|it| it.initializer).for_each(|value| self.root(statement, value));
        let is_expression = |value: ExprId| !matches!(tree.exprs[value].kind, ExprKind::List(_));
        Kind::Declaration(match declarators {
            [only] if only.initializer.is_some_and(is_expression) => {
                let (name, is_plain) = (only.name.span, decl.qualifiers.is_empty());
                let variable = self.variables.get(&name.start);
                variable.and_then(|&variable| definition(self.source, span, name, variable, is_plain))
            }
            _ => None,
        })
    }

    /// The node for a span, from before any implicit conversion.
    fn node(&self, span: Span) -> Option<&Node> {
        let mut node = *self.nodes.get(&(span.start, span.end))?;
        while let (NodeKind::Convert(_) | NodeKind::Construct(_), &[inner]) =
            (node.kind, &self.program.operands(node.kind)[..])
            && self.program.nodes[inner].span == span
        {
            node = &self.program.nodes[inner];
        }
        Some(node)
    }

    /// Whether some operands would make an operation undefined.
    fn is_partial(&self, node: &Node) -> bool {
        let has = |ty: Type, floats: bool| matches!(ty, Type::Numeric(shape) if shape.scalar.is_float() == floats);
        match node.kind {
            NodeKind::Binary(Binary::Each(operator), ..)
            | NodeKind::Update { operator: Binary::Each(operator), .. } => {
                matches!(operator, Operator::Divide | Operator::Remainder | Operator::ShiftLeft | Operator::ShiftRight)
                    && has(node.ty, false)
            }
            _ => false,
        }
    }

    /// Whether a node may write to its operand at `position`.
    fn may_write(&self, kind: NodeKind, span: Span, position: usize) -> bool {
        match kind {
            NodeKind::Assign(..) | NodeKind::Update { .. } => position == 0,
            NodeKind::Call(function, _) => {
                self.program.functions[function].parameters.get(position).is_none_or(|&it| {
                    matches!(
                        self.program.variables[it].qualifiers.storage,
                        Storage::Result | Storage::Out | Storage::InOut
                    )
                })
            }
            NodeKind::BuiltIn(..) | NodeKind::Error => !is_harmless(first_word(&self.source[span.range()])),
            _ => false,
        }
    }

    fn expression(&mut self, id: ExprId) -> usize {
        let (tree, expr) = (self.tree, self.tree.exprs[id]);
        // A literal in a list of literals has no checked node.
        if let ExprKind::Literal(scalar, _) = expr.kind {
            return self.outline.push(expr.span, Some(Shape::scalar(scalar)), Form::Constant, Vec::new());
        }
        let node = self.node(expr.span).copied();
        let (kind, mut ty) = node.map_or((NodeKind::Error, None), |node| (node.kind, shape(node.ty)));
        if node.is_some_and(|node| node.value.is_some()) {
            return self.outline.push(expr.span, ty, Form::Constant, Vec::new());
        }
        let (mut form, operands) = match expr.kind {
            ExprKind::Name(_) => {
                let declared =
                    if let NodeKind::Variable(it) = kind { Some(self.program.variables[it].span.start) } else { None };
                (
                    declared.and_then(|at| self.variables.get(&at)).map_or(Form::Foreign, |&it| Form::Local(it)),
                    Vec::new(),
                )
            }
            ExprKind::Prefix(_, a) | ExprKind::Postfix(_, a) => (Form::Operator, vec![a]),
            ExprKind::Binary(_, a, b) | ExprKind::Assign(_, a, b) => (Form::Operator, vec![a, b]),
            ExprKind::Conditional(a, b, c) => (Form::Operator, vec![a, b, c]),
            ExprKind::Index(base, Some(index)) => (Form::Index, vec![base, index]),
            ExprKind::Field(base, _) => (Form::Member, vec![base]),
            ExprKind::Call(callee, arguments) => {
                let is_own =
                    matches!(kind, NodeKind::Call(..)) || matches!(tree.exprs[callee].kind, ExprKind::Field(..));
                ty = ty.filter(|_| !matches!(tree.exprs[callee].kind, ExprKind::NonUniform));
                (if is_own { Form::Foreign } else { Form::BuiltIn }, tree.expr_lists[arguments].to_vec())
            }
            ExprKind::List(items) => (Form::Foreign, tree.expr_lists[items].to_vec()),
            _ => (Form::Foreign, Vec::new()),
        };
        let operands: Vec<usize> = operands.into_iter().map(|operand| self.expression(operand)).collect();
        let is_float = |ty: Option<Shape>| ty.is_some_and(|ty| ty.scalar.is_float());
        let truncates = form == Form::BuiltIn
            && ty.is_some_and(|ty| ty.scalar.is_integer())
            && operands.iter().any(|&it| is_float(self.outline.expressions[it].ty));
        if truncates || node.is_some_and(|node| self.is_partial(&node)) {
            form = Form::Foreign;
        }
        for (position, &operand) in operands.iter().enumerate() {
            if self.may_write(kind, expr.span, position) {
                self.outline.write(operand);
            }
        }
        let index = self.outline.push(expr.span, ty, form, operands);
        if node.is_none() {
            self.outline.expressions[index].role = Role::Fixed;
        }
        index
    }
}
