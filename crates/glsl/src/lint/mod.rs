//! Lints: warnings about a checked program that is valid, but probably not what was meant.
//!
//! One compilation sees one choice of macros. So a lint keeps quiet wherever another choice could make it wrong: about
//! a name that inactive lines mention, and about code that a directive stands in front of.

mod derivatives;
mod flow;
mod unset;
mod unused;

use shadewright_builder::Operator;
use shadewright_source::{Diagnostic, Span, lints};
use smallvec::SmallVec;

use crate::program::{Binary, Node, NodeId, NodeKind, Program, StatementId, StatementKind, VariableId};
use crate::qualifiers::{Flags, Storage};
use crate::session::Session;
use crate::tables::Mode;
use crate::types::Type;

/// A program without errors, and the lints that it has had so far.
struct Linter<'a> {
    session: &'a Session<'a>,
    program: &'a Program,
    found: Vec<Diagnostic>,
}

/// What an expression does to a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Read,
    /// It assigns to the variable, or to a part of it.
    Assign,
    /// It hands the variable to a function that may set it.
    Lend,
}

/// One mention of a variable.
#[derive(Clone, Copy)]
struct Touch {
    variable: VariableId,
    effect: Effect,
    span: Span,
}

#[cold]
pub fn lint(session: &mut Session, program: &Program) {
    let mut linter = Linter { session, program, found: Vec::new() };
    for (id, function) in program.functions.iter() {
        if let Some(body) = function.body {
            linter.flow(id, body);
            linter.unset_variables(id, body);
        }
    }
    linter.unused();
    linter.derivatives();
    program.nodes.values().iter().for_each(|node| linter.comparison(node));
    linter.found.into_iter().for_each(|lint| session.report(lint));
}

impl Linter<'_> {
    fn text(&self, span: Span) -> &str {
        self.session.sources.text(span)
    }

    /// The arguments of a call that it may set.
    fn lent_arguments(&self, kind: NodeKind) -> SmallVec<[NodeId; 2]> {
        let program = self.program;
        let is_lent = |index: usize| match kind {
            NodeKind::Call(function, _) => {
                let qualifiers = &program.variables[program.functions[function].parameters[index]].qualifiers;
                qualifiers.storage != Storage::Local || qualifiers.flags.contains(Flags::BY_REFERENCE)
            }
            NodeKind::BuiltIn(overload, _) => !matches!(overload.row().parameter(index).mode, Mode::In | Mode::Const),
            _ => false,
        };
        program.operands(kind).into_iter().enumerate().filter(|&(index, _)| is_lent(index)).map(|(_, it)| it).collect()
    }

    /// The variables that an expression mentions, in the order in which it gets to them.
    fn touches(&self, expression: NodeId) -> Vec<Touch> {
        let (mut touches, mut pending) = (Vec::new(), vec![(expression, Effect::Read)]);
        while let Some((node, effect)) = pending.pop() {
            let Node { kind, span, .. } = self.program.nodes[node];
            match kind {
                NodeKind::Variable(variable) => touches.push(Touch { variable, effect, span }),
                NodeKind::Member(base, _) | NodeKind::Swizzle(base, _) => pending.push((base, effect)),
                NodeKind::Index(base, index) => pending.extend([(base, effect), (index, Effect::Read)]),
                NodeKind::Length(base) => pending.push((base, Effect::Lend)),
                NodeKind::Assign(target, value) => pending.extend([(target, Effect::Assign), (value, Effect::Read)]),
                NodeKind::Update { target, value, .. } => {
                    // The old value is read, but the indices on the way to it are not evaluated twice.
                    let root = self.program.root(target);
                    let assigned = self.program.root_variable(target).map(|_| (root, Effect::Assign));
                    pending.extend(assigned.into_iter().chain([(target, Effect::Read), (value, Effect::Read)]));
                }
                _ => {
                    let lent = self.lent_arguments(kind);
                    let effect = |operand| if lent.contains(&operand) { Effect::Lend } else { Effect::Read };
                    pending.extend(self.program.operands(kind).into_iter().rev().map(|it| (it, effect(it))));
                }
            }
        }
        touches
    }

    /// The expressions that a statement evaluates itself, and the statements directly inside it.
    fn parts(&self, statement: StatementId) -> (Vec<NodeId>, Vec<StatementId>) {
        let program = self.program;
        match program.statements[statement].kind {
            StatementKind::Expression(node) => (vec![node], Vec::new()),
            StatementKind::Declare(_, node) | StatementKind::Return(node) => (Vec::from_iter(node), Vec::new()),
            StatementKind::Block(list) => (Vec::new(), program.statement_lists[list].to_vec()),
            StatementKind::If(arms, otherwise, _) => {
                let (conditions, mut bodies): (Vec<_>, Vec<_>) = program.arms[arms].iter().copied().unzip();
                bodies.extend(otherwise);
                (conditions, bodies)
            }
            StatementKind::Loop(it) => (it.condition.into_iter().chain(it.step).collect(), vec![it.body]),
            StatementKind::Switch(selector, clauses, _) => {
                let bodies = program.clauses[clauses].iter().flat_map(|clause| &program.statement_lists[clause.body]);
                (vec![selector], bodies.copied().collect())
            }
            StatementKind::Break | StatementKind::Continue | StatementKind::Jump(_) => Default::default(),
        }
    }

    /// The variables that a statement mentions, however deep inside, in no particular order.
    fn all_touches(&self, statement: StatementId) -> Vec<Touch> {
        let (mut touches, mut pending) = (Vec::new(), vec![statement]);
        while let Some(statement) = pending.pop() {
            let (expressions, inner) = self.parts(statement);
            touches.extend(expressions.into_iter().flat_map(|node| self.touches(node)));
            pending.extend(inner);
        }
        touches
    }

    fn comparison(&mut self, node: &Node) {
        let NodeKind::Binary(Binary::Each(operator) | Binary::Whole(operator), left, right) = node.kind else { return };
        let scalar = self.program.nodes[left].ty.as_scalar().filter(|scalar| !scalar.is_float());
        let Some(scalar) = scalar.filter(|_| node.ty == Type::BOOL && node.value.is_none()) else { return };
        let text = |node: NodeId| self.text(self.program.nodes[node].span);
        // A macro or a constant may be something else in another build, so only a written 0 counts.
        let is_zero = |node| scalar.is_integer() && !scalar.is_signed() && matches!(text(node), "0" | "0u" | "0U");
        let is_same = self.program.root_variable(left).is_some()
            && self.program.nodes[left].span != self.program.nodes[right].span
            && text(left) == text(right)
            && self.touches(left).iter().all(|touch| touch.effect == Effect::Read)
            && !text(left).contains('(');
        self.found.push(match operator {
            Operator::GreaterEqual | Operator::Less if is_zero(right) => {
                lints::unsigned_comparison(node.span, operator == Operator::GreaterEqual)
            }
            Operator::LessEqual | Operator::Greater if is_zero(left) => {
                lints::unsigned_comparison(node.span, operator == Operator::LessEqual)
            }
            Operator::Equal | Operator::LessEqual | Operator::GreaterEqual if is_same => {
                lints::self_comparison(node.span, true)
            }
            Operator::NotEqual | Operator::Less | Operator::Greater if is_same => {
                lints::self_comparison(node.span, false)
            }
            _ => return,
        });
    }
}
