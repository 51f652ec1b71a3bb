//! Loops. SPIR-V's has a body and a continue construct; the text gets the plainest of `for`, `while` and `do` that fits.

use shadewright_ir::{BlockId, Id};
use shadewright_spirv::{Op, StorageClass};

use super::{Builder, Condition, Enclosing, Loop, Statement, jumps};
use crate::Refusal;

/// The condition of `statement`, if it is `if (condition) break;`.
fn break_condition(statement: &Statement) -> Option<Condition> {
    let Statement::If { arms, otherwise } = statement else { return None };
    match (&arms[..], &otherwise[..]) {
        ([(condition, body)], []) if matches!(body[..], [Statement::Break]) => Some(*condition),
        _ => None,
    }
}

impl Builder<'_> {
    pub(super) fn build_loop(&mut self, header: BlockId, out: &mut Vec<Statement>) -> Result<(), Refusal> {
        let (target, mut body, mut continuing) = (self.function[header].continue_target, Vec::new(), Vec::new());
        self.enclosing.push(Enclosing::new(&self.function[header], false));
        if let Some(next) = self.block(header, target, &mut body)? {
            self.sequence(next, target, &mut body)?;
        }
        if target.is_some() && target != header {
            self.sequence(target, header, &mut continuing)?;
        }
        let left = self.enclosing.pop().expect("it was pushed above");
        let statement = match target.is_some() {
            true => Statement::Loop(Box::new(self.shape_loop(body, continuing, left.has_continue))),
            false => {
                body.pop_if(|last| matches!(last, Statement::Break));
                Statement::Once(body)
            }
        };
        self.push_construct(left, statement, out);
        Ok(())
    }

    /// Whether `statement` can stand in the step of a `for`.
    fn is_step(&self, statement: &Statement) -> bool {
        match *statement {
            Statement::Assign { target, value } => target != value,
            // A language may need a whole statement to store to memory that others see, or to store an array.
            Statement::Evaluate(id) if self.module[id].op == Op::Store => {
                let pointer = self.module.argument(id, 0);
                matches!(self.module.storage_class(pointer), Some(StorageClass::Function | StorageClass::Private))
                    && self.module.element(self.module.pointee(pointer)).is_none()
            }
            Statement::Evaluate(id) => self.module[id].op == Op::FunctionCall && !self.placer.is_named.get(id),
            _ => false,
        }
    }

    fn shape_loop(&mut self, mut body: Vec<Statement>, mut continuing: Vec<Statement>, has_continue: bool) -> Loop {
        let most_steps = if self.syntax.has_comma_operator { 3 } else { 1 };
        let is_short = continuing.len() <= most_steps && continuing.iter().all(|statement| self.is_step(statement));
        let mut shape = Loop::default();
        if let ([only], true) = (&continuing[..], self.syntax.has_do_while)
            && let Some(stop) = break_condition(only)
        {
            return Loop { body, again: Some(!stop), ..shape };
        } else if !is_short && has_continue {
            // Each `continue` must reach the continue construct, so that moves to the top, and skips the first round.
            let (flag, [no, yes]) = (self.flag("is_repeated"), [false, true].map(|truth| self.module.boolean(truth)));
            let arms = vec![(Condition { value: self.read(flag), is_negated: false }, continuing)];
            body.insert(0, Statement::If { arms, otherwise: Vec::new() });
            let (start, step) =
                (Statement::Assign { target: flag, value: no }, Statement::Assign { target: flag, value: yes });
            return Loop { start: Some(start), step: vec![step], body, ..shape };
        }
        if let Some(stop) = body.first().and_then(break_condition) {
            shape.condition = Some(!stop);
            body.remove(0);
        }
        // A loop that does all its work in its continue construct reads better with that as its body.
        let is_all_step = body.is_empty() && continuing.len() > 1;
        if is_short && !is_all_step && (has_continue || shape.condition.is_some()) {
            return Loop { step: continuing, body, ..shape };
        }
        if !jumps(&body) {
            body.append(&mut continuing);
        }
        if let Some(condition) = shape.condition {
            shape.step.extend(body.pop_if(|last| self.is_counting(last, condition.value)));
        } else if let Some(stop) =
            body.last().and_then(break_condition).filter(|_| self.syntax.has_do_while && !has_continue)
            && self.reads_only_variables(stop.value)
        {
            shape.again = Some(!stop);
            body.pop();
        }
        Loop { body, ..shape }
    }

    /// Whether `statement` changes something that `condition` reads, with no help from values of the loop's body.
    fn is_counting(&self, statement: &Statement, condition: Id) -> bool {
        let &Statement::Assign { target, value } = statement else { return false };
        let mut is_tested = false;
        crate::scopes::each_name(self.module, &self.placer.is_named, condition, &mut |name| {
            is_tested |= name == target
        });
        is_tested && target != value && self.reads_only_variables(value)
    }

    fn reads_only_variables(&self, value: Id) -> bool {
        let mut only = true;
        crate::scopes::each_name(self.module, &self.placer.is_named, value, &mut |name| {
            only &= matches!(self.module[name].op, Op::Phi | Op::Variable)
        });
        only
    }
}
