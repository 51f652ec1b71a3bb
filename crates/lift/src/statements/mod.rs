//! From blocks to statements. `ir` keeps each construct as a run of blocks, so one walk finds them all.

mod edges;
mod loops;
mod switches;

use shadewright_ir::{Block, BlockId, Construct, Edge, Function, Id, Module};
use shadewright_source::limits::translate::STATEMENT_NESTING;
use shadewright_spirv::Op;

use crate::placement::Placer;
use crate::{Refusal, Syntax};

/// A Boolean value, or its opposite.
#[derive(Clone, Copy)]
pub struct Condition {
    pub value: Id,
    pub is_negated: bool,
}

impl std::ops::Not for Condition {
    type Output = Condition;

    fn not(self) -> Condition {
        Condition { is_negated: !self.is_negated, ..self }
    }
}

pub enum Statement {
    /// An instruction that is there for its effect, or that gives its result through an output argument.
    Evaluate(Id),
    /// A variable, a block's parameter or a named value is given `value`. For the last, `value` is the target itself.
    Assign {
        target: Id,
        value: Id,
    },
    /// The same, as the target's declaration. Only `scopes` makes this and the next.
    Initialize {
        target: Id,
        value: Id,
    },
    Declare(Id),
    /// The first arm that holds is taken. There is more than one where an `else` holds nothing but an `if`.
    If {
        arms: Vec<(Condition, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    Loop(Box<Loop>),
    /// Statements that run once, and that `Break` can leave. No `Continue` passes through it.
    Once(Vec<Statement>),
    Switch {
        selector: Id,
        cases: Vec<Case>,
    },
    Break,
    Continue,
    /// A terminator that leaves the function or ends the invocation.
    Exit(Id),
}

/// `for (start; condition; step) body`, or with `again`, `do body while (again)`.
#[derive(Default)]
pub struct Loop {
    pub start: Option<Statement>,
    pub condition: Option<Condition>,
    pub step: Vec<Statement>,
    pub body: Vec<Statement>,
    pub again: Option<Condition>,
}

pub struct Case {
    pub labels: Vec<u64>,
    pub is_default: bool,
    pub body: Vec<Statement>,
    /// Whether the end of its body leads on into the next case.
    pub falls_through: bool,
}

/// Whether every way through `statements` ends by leaving the function.
pub fn returns(statements: &[Statement]) -> bool {
    match statements.last() {
        Some(Statement::Exit(_)) => true,
        Some(Statement::If { arms, otherwise }) => returns(otherwise) && arms.iter().all(|(_, body)| returns(body)),
        _ => false,
    }
}

/// Whether control goes elsewhere after `statements`, and not to what follows them.
pub fn jumps(statements: &[Statement]) -> bool {
    matches!(statements.last(), Some(Statement::Break | Statement::Continue | Statement::Exit(_)))
}

/// A loop or a switch that the walk is inside of.
struct Enclosing {
    is_loop: bool,
    merge: BlockId,
    /// `NONE` for a switch.
    continue_target: BlockId,
    /// It is not a loop, but no `continue` can pass through it: it is written as one, or the language forbids that.
    catches_continue: bool,
    /// The variables that tell the code after it to go on with a `break`, or with a `continue`.
    break_flag: Id,
    continue_flag: Id,
    has_continue: bool,
}

impl Enclosing {
    fn new(header: &Block, catches_continue: bool) -> Enclosing {
        let (&Block { merge, continue_target, .. }, is_loop) = (header, header.construct == Construct::Loop);
        let (break_flag, continue_flag) = (Id::NONE, Id::NONE);
        Enclosing { is_loop, merge, continue_target, catches_continue, break_flag, continue_flag, has_continue: false }
    }
}

struct Builder<'a> {
    module: &'a mut Module,
    function: &'a Function,
    placer: &'a mut Placer,
    syntax: &'a Syntax,
    enclosing: Vec<Enclosing>,
    is_visited: Vec<bool>,
    depth: usize,
}

pub fn build(
    module: &mut Module,
    function: &Function,
    placer: &mut Placer,
    syntax: &Syntax,
) -> Result<Vec<Statement>, Refusal> {
    let initialize = |&target: &Id| Some(Statement::Assign { target, value: module.initializer(target)? });
    let mut statements: Vec<Statement> = function.variables.iter().filter_map(initialize).collect();
    let is_visited = vec![false; function.blocks.len()];
    let mut builder = Builder { module, function, placer, syntax, enclosing: Vec::new(), is_visited, depth: 0 };
    builder.sequence(BlockId::ENTRY, BlockId::NONE, &mut statements)?;
    statements.pop_if(|last| matches!(*last, Statement::Exit(id) if module[id].op == Op::Return));
    Ok(statements)
}

impl Builder<'_> {
    /// Adds the statements from `first` on, until `end` is reached or control goes elsewhere.
    fn sequence(&mut self, first: BlockId, end: BlockId, out: &mut Vec<Statement>) -> Result<(), Refusal> {
        self.depth += 1;
        if self.depth > STATEMENT_NESTING.most {
            return Err(Refusal::new(format_args!("more than {} {}", STATEMENT_NESTING.most, STATEMENT_NESTING.what)));
        }
        let mut next = Some(first);
        while let Some(block) = next {
            next = match self.function[block].construct {
                Construct::Loop => {
                    self.build_loop(block, out)?;
                    self.go_to(self.function[block].merge, end, out)
                }
                _ => self.block(block, end, out)?,
            };
        }
        self.depth -= 1;
        Ok(())
    }

    /// Adds a block's own statements and the choice that it heads. Gives the block that follows in the same sequence.
    fn block(&mut self, id: BlockId, end: BlockId, out: &mut Vec<Statement>) -> Result<Option<BlockId>, Refusal> {
        let block: &Block = &self.function[id];
        if std::mem::replace(&mut self.is_visited[id], true) {
            return Err(Refusal::at(self.module, block.exit, "branches that meet again without a merge"));
        }
        out.extend(block.body.iter().filter(|&&id| self.placer.is_statement.get(id)).map(|&id| self.instruction(id)));
        match (block.construct, &block.edges[..]) {
            (Construct::Switch, _) => self.build_switch(block, out)?,
            (_, []) => {
                out.extend((self.module[block.exit].op != Op::Unreachable).then_some(Statement::Exit(block.exit)));
                return Ok(None);
            }
            (Construct::If, edges) => {
                let (condition, arms) = (self.condition(block), [&edges[0], &edges[edges.len() - 1]]);
                let then = self.arm(arms[0], block.merge)?;
                if arms[0].target == arms[1].target {
                    self.evaluate_alone(condition.value, out);
                    out.extend(then);
                } else {
                    let otherwise = self.arm(arms[1], block.merge)?;
                    self.push_if(condition, then, otherwise, out);
                }
            }
            (_, [first, second]) if first.target != second.target => return self.branch(block, end, out),
            (_, [edge, ..]) => {
                self.module
                    .uses(block.exit)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|value| self.evaluate_alone(value, out));
                return Ok(self.follow(edge, end, out));
            }
        }
        Ok(self.go_to(block.merge, end, out))
    }

    fn instruction(&self, id: Id) -> Statement {
        let (module, pointer) = (&*self.module, self.module.argument(id, 0));
        // No expression spells such a zero, so a back end makes a loop of the store.
        let is_open_zero =
            |value: Id| module[value].op == Op::ConstantNull && module.element_count(module[value].ty).is_none();
        match module[id].op {
            Op::Store if is_open_zero(module.argument(id, 1)) => Statement::Evaluate(id),
            Op::Store if module[pointer].op == Op::Variable && !module.is_global_variable(pointer) => {
                Statement::Assign { target: pointer, value: module.argument(id, 1) }
            }
            _ if self.placer.is_named.get(id) && !(self.syntax.is_statement)(module, id) => {
                Statement::Assign { target: id, value: id }
            }
            _ => Statement::Evaluate(id),
        }
    }

    /// A condition that decides nothing may still hold a call.
    fn evaluate_alone(&mut self, value: Id, out: &mut Vec<Statement>) {
        if !self.placer.is_named.get(value)
            && !self.module[value].op.is_constant()
            && self.module[value].op != Op::FunctionParameter
        {
            self.placer.is_named.set(value, true);
            out.push(Statement::Assign { target: value, value });
        }
    }

    fn condition(&self, block: &Block) -> Condition {
        let mut condition = Condition { value: self.module.argument(block.exit, 0), is_negated: false };
        while self.module[condition.value].op == Op::LogicalNot && !self.placer.is_named.get(condition.value) {
            condition = !Condition { value: self.module.argument(condition.value, 0), ..condition };
        }
        condition
    }

    /// The statements from `edge` up to `end`.
    fn arm(&mut self, edge: &Edge, end: BlockId) -> Result<Vec<Statement>, Refusal> {
        let mut statements = Vec::new();
        if let Some(first) = self.follow(edge, end, &mut statements) {
            self.sequence(first, end, &mut statements)?;
        }
        Ok(statements)
    }

    /// A conditional branch without a merge. If one way is a `break` or a `continue`, the other need not be nested.
    fn branch(&mut self, block: &Block, end: BlockId, out: &mut Vec<Statement>) -> Result<Option<BlockId>, Refusal> {
        let (condition, [first, second]) = (self.condition(block), [&block.edges[0], &block.edges[1]]);
        let leaves = |edge: &Edge| edge.target != end && self.is_jump(edge.target);
        let (condition, away, onward) = match (leaves(first), leaves(second)) {
            (true, _) => (condition, first, second),
            (_, true) => (!condition, second, first),
            _ => {
                let (then, otherwise) = (self.arm(first, end)?, self.arm(second, end)?);
                self.push_if(condition, then, otherwise, out);
                return Ok(None);
            }
        };
        let jump = self.arm(away, end)?;
        self.push_if(condition, jump, Vec::new(), out);
        Ok(self.follow(onward, end, out))
    }

    fn push_if(
        &mut self,
        condition: Condition,
        then: Vec<Statement>,
        mut otherwise: Vec<Statement>,
        out: &mut Vec<Statement>,
    ) {
        if then.is_empty() && !otherwise.is_empty() {
            return self.push_if(!condition, otherwise, then, out);
        }
        // `if (c) { ... } else { break; }` is how WGSL and many compilers spell a loop's test.
        if matches!(otherwise[..], [Statement::Break]) && !jumps(&then) {
            self.push_if(!condition, otherwise, Vec::new(), out);
            return out.extend(then);
        }
        let mut arms = vec![(condition, then)];
        if let [Statement::If { arms: later, otherwise: last }] = &mut otherwise[..] {
            arms.append(later);
            otherwise = std::mem::take(last);
        }
        out.push(Statement::If { arms, otherwise });
    }
}
