//! Statements.

use shadewright_ir::Id;
use shadewright_spirv::Op;

use super::{Form, Language, Precedence, Printer};
use crate::Body;
use crate::statements::{Case, Condition, Loop, Statement, jumps};

/// Each comparison of integers beside its opposite. Floats have none, because of NaNs.
const OPPOSITES: [(&str, &str); 3] = [("==", "!="), ("<", ">="), (">", "<=")];

impl<L: Language> Printer<'_, L> {
    /// Writes the statements of a function, inside braces that the caller has opened after naming its parameters.
    pub fn body(&mut self, body: &Body) {
        self.statements(&body.statements);
    }

    /// Frees the names of the function that has just been written, so that the next can have them.
    pub fn end_function(&mut self) {
        self.names.leave_function();
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.start_line();
            match statement {
                Statement::If { arms, otherwise } => self.if_statement(arms, otherwise),
                Statement::Loop(shape) => self.loop_statement(shape),
                Statement::Once(body) => {
                    let (before, after, needs_break) = L::once(self);
                    self.push(&before);
                    self.block(body, needs_break);
                    self.push(after);
                }
                Statement::Switch { selector, cases } => self.switch_statement(*selector, cases),
                _ => {
                    self.simple_statement(statement);
                    self.push(";");
                }
            }
            self.push("\n");
        }
    }

    /// Statements in braces, and with `ends_in_break`, a `break` if their end can be reached.
    fn block(&mut self, statements: &[Statement], ends_in_break: bool) {
        self.braces(|this| {
            this.statements(statements);
            if ends_in_break && !jumps(statements) {
                this.line("break;");
            }
        });
    }

    /// One that has no statements inside it, without its semicolon.
    fn simple_statement(&mut self, statement: &Statement) {
        let module = self.module;
        if self.copy_by_function(statement).is_some() {
            return;
        }
        match *statement {
            Statement::Declare(target) => self.declare(target, false),
            Statement::Initialize { target, value } => {
                self.origin = value;
                self.declare(target, true);
                self.push(" = ");
                self.assigned_value(target, value);
            }
            Statement::Assign { target, value } => {
                self.target(target);
                self.assignment(target, value);
            }
            Statement::Evaluate(id) | Statement::Exit(id) => {
                self.origin = id;
                match module[id].op {
                    _ if L::statement(self, id) => {}
                    Op::Store => {
                        self.place(module.argument(id, 0));
                        self.assignment(module.argument(id, 0), module.argument(id, 1));
                    }
                    Op::Return => self.push("return"),
                    Op::ReturnValue => {
                        self.push("return ");
                        self.value(module.argument(id, 0), Precedence::Statement);
                    }
                    _ => self.compute(id, Precedence::Statement),
                }
            }
            Statement::Break => self.push("break"),
            Statement::Continue => self.push("continue"),
            _ => {}
        }
    }

    /// Writes what is assigned to: where a pointer leads, or a value's name.
    fn target(&mut self, target: Id) {
        if self.module[target].op == Op::Variable { self.place(target) } else { self.name(target) }
    }

    /// Writes an assignment as a call, if its type needs that.
    fn copy_by_function(&mut self, statement: &Statement) -> Option<()> {
        let module = self.module;
        let (target, value, is_store) = match *statement {
            Statement::Initialize { target, value } | Statement::Assign { target, value } => (target, value, false),
            // No expression spells a zero of such a type, so the back end writes that store itself.
            Statement::Evaluate(id)
                if module[id].op == Op::Store && module[module.argument(id, 1)].op != Op::ConstantNull =>
            {
                (module.argument(id, 0), module.argument(id, 1), true)
            }
            _ => return None,
        };
        let function = L::copier(self, module[value].ty)?;
        if matches!(statement, Statement::Initialize { .. }) {
            self.declare(target, false);
            self.push(";\n");
            self.start_line();
        }
        self.text.extend([&function, "("]);
        if is_store {
            self.place(target)
        } else {
            self.target(target)
        }
        self.push(", ");
        self.assigned_value(target, value);
        self.push(")");
        Some(())
    }

    fn declare(&mut self, id: Id, is_initialized: bool) {
        self.names.name_local(self.module, id);
        let ty = if self.module[id].op == Op::Variable { self.module.pointee(id) } else { self.module[id].ty };
        L::declaration(self, id, ty, is_initialized);
    }

    fn assigned_value(&mut self, target: Id, value: Id) {
        if target == value {
            self.compute(value, Precedence::Statement)
        } else {
            self.value(value, Precedence::Statement)
        }
    }

    /// What follows the target of an assignment: ` = x`, or where the value starts from the target, ` += x` or `++`.
    fn assignment(&mut self, target: Id, value: Id) {
        let module = self.module;
        let Some(symbol) = self.compound_operator(target, value) else {
            self.push(" = ");
            return self.assigned_value(target, value);
        };
        if matches!(module[value].op, Op::IAdd | Op::ISub) && module.bits(module.argument(value, 1)) == Some(1) {
            return self.text.extend([symbol, symbol]);
        }
        self.text.extend([" ", symbol, "= "]);
        self.right_operand(value, Precedence::Statement);
    }

    fn compound_operator(&mut self, target: Id, value: Id) -> Option<&'static str> {
        let module = self.module;
        let left = (!self.is_named(value) && module[value].operand_count() == 2 && module[value].is_id(0))
            .then(|| module.argument(value, 0))?;
        let is_target = match module[left].op {
            Op::Phi => left == target,
            Op::Load => !self.is_named(left) && self.is_same_place(module.argument(left, 0), target),
            _ => false,
        };
        if !is_target || module[left].ty != module[value].ty || module[value].op.is_constant() {
            return None;
        }
        let row = L::row(self, value)?;
        let Form::Infix(symbol, own) = row.form else { return None };
        let is_arithmetic = matches!(own, Precedence::Sum | Precedence::Product | Precedence::Bitwise);
        (is_arithmetic && self.natural_scalar(value, row) == Some(module.shape(module[value].ty)?.scalar))
            .then_some(symbol)
    }

    fn condition(&mut self, Condition { value, is_negated }: Condition) {
        if !is_negated {
            return self.value(value, Precedence::Statement);
        }
        let compares_integers = !self.is_named(value)
            && self.module[value].op.class() == shadewright_spirv::Class::RelationalLogical
            && super::signedness(self.module, value).is_some();
        if let Some(Form::Infix(symbol, own)) =
            compares_integers.then(|| L::row(self, value)).flatten().map(|row| row.form)
            && let Some(&(one, other)) = OPPOSITES.iter().find(|&&(one, other)| one == symbol || other == symbol)
        {
            return self.by_row(
                value,
                Form::Infix(if symbol == one { other } else { one }, own).row(),
                Precedence::Statement,
            );
        }
        self.push("!");
        self.value(value, Precedence::Postfix);
    }

    /// `keyword (condition)`.
    fn test(&mut self, keyword: &str, condition: Condition) {
        self.text.extend([keyword, " ("]);
        self.condition(condition);
        self.push(")");
    }

    fn if_statement(&mut self, arms: &[(Condition, Vec<Statement>)], otherwise: &[Statement]) {
        for (index, (condition, body)) in arms.iter().enumerate() {
            self.test(if index == 0 { "if" } else { " else if" }, *condition);
            self.block(body, false);
        }
        if !otherwise.is_empty() {
            self.push(" else");
            self.block(otherwise, false);
        }
    }

    fn loop_statement(&mut self, shape: &Loop) {
        let scope = self.names.scope();
        match (&shape.start, shape.condition, &shape.step[..]) {
            (None, None, []) if L::HAS_WGSL_STATEMENTS => self.push("loop"),
            (None, None, []) if shape.again.is_some() => self.push("do"),
            (None, Some(condition), []) => self.test("while", condition),
            (start, condition, step) => {
                self.push("for (");
                start.iter().for_each(|start| self.simple_statement(start));
                self.push(if condition.is_some() { "; " } else { ";" });
                condition.into_iter().for_each(|condition| self.condition(condition));
                self.push(if step.is_empty() { ";" } else { "; " });
                self.list(step, Self::simple_statement);
                self.push(")");
            }
        }
        self.braces(|this| {
            this.statements(&shape.body);
            if let Some(again) = shape.again.filter(|_| L::HAS_WGSL_STATEMENTS) {
                this.start_line();
                this.test("continuing { break if", !again);
                this.push("; }\n");
            }
        });
        if let Some(again) = shape.again.filter(|_| !L::HAS_WGSL_STATEMENTS) {
            self.test(" while", again);
            self.push(";");
        }
        if self.language.frees_loop_counters() {
            self.names.leave_scope(scope);
        }
    }

    fn switch_statement(&mut self, selector: Id, cases: &[Case]) {
        let scalar = self.module.scalar(self.module[selector].ty).unwrap_or(shadewright_eval::Scalar::I32);
        self.push("switch (");
        self.value(selector, Precedence::Statement);
        self.push(")");
        self.braces(|this| {
            // C needs no default that does nothing.
            let is_needed = |case: &&Case| {
                L::HAS_WGSL_STATEMENTS
                    || !(case.is_default && case.labels.is_empty() && matches!(case.body[..], [Statement::Break]))
            };
            let is_fallen_into = |index: usize| index > 0 && cases[index - 1].falls_through;
            for (_, case) in cases.iter().enumerate().filter(|(index, case)| is_needed(case) || is_fallen_into(*index))
            {
                this.start_line();
                let labels = case.labels.iter().copied().map(Some).chain(case.is_default.then_some(None));
                for (index, label) in labels.enumerate() {
                    this.push(match (index, label, L::HAS_WGSL_STATEMENTS) {
                        (0, Some(_), _) => "case ",
                        (0, None, _) => "",
                        (_, _, true) => ", ",
                        (_, Some(_), false) => ": case ",
                        (_, None, false) => ": ",
                    });
                    match label {
                        Some(bits) => L::literal(this, scalar, bits, Precedence::Argument),
                        None => this.push("default"),
                    }
                }
                this.push(":");
                match (&case.body[..], L::HAS_WGSL_STATEMENTS) {
                    ([body @ .., Statement::Break] | body, true) => this.block(body, false),
                    (body, false) => this.block(body, !case.falls_through),
                }
                this.push("\n");
            }
        });
    }
}
