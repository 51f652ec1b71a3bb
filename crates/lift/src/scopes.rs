//! Declares each name in the innermost scope that holds all of its uses, just before the first.
//!
//! Statements are numbered in the order of the text, so a scope is a range of numbers, and the scope that holds the
//! first and the last use of a name holds them all. A variable that is declared inside a loop forgets its value in each
//! round. That is harmless only if its first use assigns it whole; any other is declared outside every loop.

use shadewright_ir::{Id, Module, Table};
use shadewright_spirv::{Class, Op};

use crate::statements::{Loop, Statement};

/// Calls `visit` for each local name in the expression for `value`.
#[inline(always)]
pub fn each_name(module: &Module, is_named: &Table<bool>, value: Id, visit: &mut impl FnMut(Id)) {
    match module[value].op {
        Op::Variable if module.is_global_variable(value) => {}
        Op::Variable | Op::Phi => visit(value),
        _ if is_named.get(value) => visit(value),
        Op::Function | Op::FunctionParameter | Op::Constant => {}
        _ => each_name_in_operands(module, is_named, value, visit),
    }
}

fn each_name_in_operands(module: &Module, is_named: &Table<bool>, value: Id, visit: &mut impl FnMut(Id)) {
    if !matches!(module[value].op.class(), Class::ConstantCreation | Class::TypeDeclaration) {
        for used in module.uses(value) {
            each_name(module, is_named, used, visit);
        }
    }
}

/// Where a name is to be declared.
#[derive(Clone, Copy, Default)]
struct Home {
    /// The number of the first statement that uses it; zero until there is one.
    first: u32,
    /// Whether that statement assigns it whole.
    starts_assigned: bool,
    /// The statement that it is declared before, and how many scopes are around that.
    statement: u32,
    depth: usize,
    /// The number of the last statement that uses it.
    last: u32,
}

/// One of the scopes around the statement in hand.
struct Open {
    /// The number of its first statement.
    start: u32,
    /// Where its statements start in [`Scopes::statements`].
    first: usize,
    /// The depth of the scope that holds the outermost loop around it, if there is one.
    outside_loops: Option<usize>,
}

#[derive(Default)]
pub struct Scopes {
    homes: Table<Home>,
    names: Vec<Id>,
    open: Vec<Open>,
    /// The numbers of the statements so far of each open scope. The last of each is, or holds, the statement in hand.
    statements: Vec<u32>,
    number: u32,
    /// Each name with the statement that it is declared before, the last first.
    declarations: Vec<(u32, Id)>,
}

/// What is needed to find the names in an expression.
#[derive(Clone, Copy)]
struct Context<'a> {
    module: &'a Module,
    is_named: &'a Table<bool>,
    aliases: &'a Table<Id>,
}

impl Scopes {
    pub fn new(module: &Module) -> Scopes {
        let mut scopes = Scopes::default();
        scopes.homes.reserve(module);
        scopes
    }

    pub fn declare(
        &mut self,
        module: &Module,
        statements: &mut Vec<Statement>,
        is_named: &Table<bool>,
        aliases: &Table<Id>,
    ) {
        self.number = 0;
        self.scan(Context { module, is_named, aliases }, statements, false);
        self.declarations.extend(self.names.drain(..).rev().map(|name| (self.homes.get(name).statement, name)));
        self.declarations.sort_by_key(|&(statement, _)| std::cmp::Reverse(statement));
        self.number = 0;
        self.insert(module, statements);
    }

    fn note(&mut self, context: Context, name: Id, is_assigned: bool) {
        if context.aliases.get(name).is_some() {
            return;
        }
        let (mut home, innermost) = (self.homes.get(name), self.open.len() - 1);
        if home.first == 0 {
            self.names.push(name);
            let statement = self.statements[self.open[innermost].first..].last().copied().unwrap_or_default();
            home = Home { first: self.number, starts_assigned: is_assigned, statement, depth: innermost, last: 0 };
        }
        let holds_home = |scope: &Open| scope.start <= home.statement;
        let mut depth = match self.open.get(home.depth).is_some_and(holds_home) {
            true => home.depth,
            false => self.open.partition_point(holds_home).saturating_sub(1),
        };
        let is_fresh = home.starts_assigned && home.statement == home.first && depth == home.depth;
        // A value that the text reads before it assigns it comes from the round before.
        if context.module[name].op == Op::Variable && !is_fresh || !home.starts_assigned {
            depth = self.open[depth].outside_loops.unwrap_or(depth);
        }
        if depth != home.depth {
            let end = self.open.get(depth + 1).map_or(self.statements.len(), |inner| inner.first);
            let statements = &self.statements[self.open[depth].first..end];
            let count = statements.partition_point(|&number| number <= home.statement);
            home.statement = statements[count.saturating_sub(1)];
        }
        self.homes.set(name, Home { depth, last: self.number, ..home });
    }

    fn read(&mut self, context: Context, value: Id) {
        each_name(context.module, context.is_named, value, &mut |name| self.note(context, name, false));
    }

    fn read_operands(&mut self, context: Context, id: Id) {
        context.module.uses(id).for_each(|used| self.read(context, used));
    }

    fn scan(&mut self, context: Context, statements: &[Statement], is_loop: bool) {
        let outside_loops =
            self.open.last().and_then(|outer| outer.outside_loops.or(is_loop.then(|| self.open.len() - 1)));
        let first = self.statements.len();
        self.open.push(Open { start: self.number + 1, first, outside_loops });
        for statement in statements {
            self.number += 1;
            self.statements.push(self.number);
            self.scan_statement(context, statement);
        }
        self.open.pop();
        self.statements.truncate(first);
    }

    fn scan_statement(&mut self, context: Context, statement: &Statement) {
        match *statement {
            Statement::Evaluate(id) | Statement::Exit(id) => {
                self.read_operands(context, id);
                if context.is_named.get(id) {
                    self.note(context, id, true);
                }
            }
            Statement::Assign { target, value } => {
                if target == value {
                    self.read_operands(context, value)
                } else {
                    self.read(context, value)
                }
                self.note(context, target, true);
            }
            Statement::If { ref arms, ref otherwise } => {
                arms.iter().for_each(|(condition, _)| self.read(context, condition.value));
                arms.iter().map(|(_, body)| body).chain([otherwise]).for_each(|body| self.scan(context, body, false));
            }
            Statement::Loop(ref shape) => {
                shape.start.iter().for_each(|start| self.scan_statement(context, start));
                self.scan(context, &shape.body, true);
                // These count as a statement after the body, outside its scope.
                self.number += 1;
                shape.condition.iter().chain(&shape.again).for_each(|condition| self.read(context, condition.value));
                shape.step.iter().for_each(|step| self.scan_statement(context, step));
            }
            Statement::Once(ref body) => self.scan(context, body, false),
            Statement::Switch { selector, ref cases } => {
                self.read(context, selector);
                cases.iter().for_each(|case| self.scan(context, &case.body, false));
            }
            Statement::Break | Statement::Continue | Statement::Declare(_) | Statement::Initialize { .. } => {}
        }
    }

    /// Numbers the statements again, and puts each declaration in its place.
    fn insert(&mut self, module: &Module, statements: &mut Vec<Statement>) {
        for mut statement in std::mem::replace(statements, Vec::with_capacity(statements.len())) {
            self.number += 1;
            while let Some((_, name)) = self.declarations.pop_if(|&mut (number, _)| number == self.number) {
                let first = if let Statement::Loop(shape) = &mut statement {
                    shape.start.as_mut()
                } else {
                    Some(&mut statement)
                };
                match first {
                    Some(first @ &mut Statement::Assign { target, value })
                        if target == name && self.homes.get(name).starts_assigned =>
                    {
                        *first = Statement::Initialize { target, value }
                    }
                    _ => statements.push(Statement::Declare(name)),
                }
            }
            match &mut statement {
                Statement::If { arms, otherwise } => {
                    arms.iter_mut().map(|(_, body)| body).chain([otherwise]).for_each(|body| self.insert(module, body))
                }
                Statement::Loop(shape) => {
                    self.insert(module, &mut shape.body);
                    self.number += 1;
                    self.take_counter(module, shape, statements);
                }
                Statement::Once(body) => self.insert(module, body),
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| self.insert(module, &mut case.body))
                }
                _ => {}
            }
            statements.push(statement);
        }
    }

    /// Moves the declaration of a loop's counter into its `for`, if nothing after the loop uses it.
    fn take_counter(&self, module: &Module, shape: &mut Loop, before: &mut Vec<Statement>) {
        let (None, Some(&Statement::Assign { target: counter, .. })) = (&shape.start, shape.step.last()) else {
            return;
        };
        // It may pass the declarations of other things that start as constants.
        let is_passed = |statement: &&Statement| match **statement {
            Statement::Initialize { target, value } => target != counter && module[value].op.is_constant(),
            Statement::Declare(target) => target != counter,
            _ => false,
        };
        let place = before.len().checked_sub(before.iter().rev().take(16).take_while(is_passed).count() + 1);
        let is_counter =
            |&place: &usize| matches!(before[place], Statement::Initialize { target, .. } if target == counter);
        if let Some(place) = place.filter(is_counter).filter(|_| self.homes.get(counter).last <= self.number) {
            shape.start = Some(before.remove(place));
        }
    }
}
