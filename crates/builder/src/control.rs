//! Structured control flow. Each construct has `begin_` and `end_` methods, which callers pair.
//!
//! A construct that starts in unreachable code emits nothing.

use shadewright_source::limits;
use shadewright_spirv::{Id, LoopControl, Op, SelectionControl};

use crate::section::push;
use crate::{Builder, Words};

/// A block that branches may lead to.
#[derive(Clone, Copy, Debug)]
struct Target {
    /// 0 in a construct that cannot be reached.
    label: Id,
    is_reached: bool,
}

/// A loop or a switch: what `break` leaves.
pub(crate) struct Construct {
    merge: Target,
    /// For a loop: its header and its continue target.
    repeat: Option<(Id, Target)>,
}

/// An open selection, which [`Builder::end_if`] must close.
#[must_use]
pub struct If {
    otherwise: Target,
    merge: Target,
}

/// A selection that yields a value.
#[must_use]
pub struct Choice {
    selection: If,
    /// The value so far, and the block that it comes from.
    first: (Id, Id),
}

/// An open switch, which [`Builder::end_switch`] must close.
#[must_use]
pub struct Switch {
    clauses: Words,
}

impl Builder {
    /// Starts the code that runs if `condition` holds. With `has_else`, [`Self::begin_else`] must follow it.
    pub fn begin_if(&mut self, condition: Id, has_else: bool, control: SelectionControl) -> If {
        self.begin_selection(condition, true, has_else, control)
    }

    /// Ends the first branch of a selection, and starts the other.
    pub fn begin_else(&mut self, selection: &mut If) {
        self.branch(&mut selection.merge);
        self.enter(selection.otherwise);
    }

    /// Ends a selection. What follows is unreachable if both branches ended with a jump.
    pub fn end_if(&mut self, mut selection: If) {
        self.branch(&mut selection.merge);
        self.merge(selection.merge);
    }

    /// Starts `condition ? a : b`. Emit `a`, call [`Self::otherwise`], emit `b`, call [`Self::end_choice`].
    pub fn begin_choice(&mut self, condition: Id) -> Choice {
        Choice { selection: self.begin_if(condition, true, SelectionControl::NONE), first: (0, 0) }
    }

    /// Ends the first branch of a choice, whose value is `if_true`, and starts the other.
    pub fn otherwise(&mut self, choice: &mut Choice, if_true: Id) {
        choice.first = (if_true, self.function.block);
        self.begin_else(&mut choice.selection);
    }

    /// Starts `left && right` or `left || right`. Emit `right`, then call [`Self::end_choice`].
    pub fn begin_short_circuit(&mut self, left: Id, is_and: bool) -> Choice {
        let first = (left, self.function.block);
        Choice { selection: self.begin_selection(left, is_and, false, SelectionControl::NONE), first }
    }

    /// Ends a choice whose last branch has the value `last`. Returns the value of whichever branch ran.
    pub fn end_choice(&mut self, choice: Choice, last: Id) -> Id {
        let arrivals = [choice.first, (last, self.function.block)];
        self.end_if(choice.selection);
        let operands: Words = arrivals.into_iter().filter(|&(_, block)| block != 0).flat_map(<[Id; 2]>::from).collect();
        self.op(Op::Phi, self.type_of(last), &operands)
    }

    /// Starts a loop's body. `parameters` are those of the bits in `control`.
    pub fn begin_loop(&mut self, control: LoopControl, parameters: &[u32]) {
        let (mut header, mut body, merge, continuing) = (self.target(), self.target(), self.target(), self.target());
        self.deepen();
        self.branch(&mut header);
        self.enter(header);
        control.bits().for_each(|bit| self.require_row(bit.row()));
        let operands: Words = [merge.label, continuing.label, control.0].iter().chain(parameters).copied().collect();
        self.effect(Op::LoopMerge, &operands);
        self.branch(&mut body);
        self.enter(body);
        self.function.constructs.push(Construct { merge, repeat: Some((header.label, continuing)) });
    }

    /// Leaves the loop unless `condition` holds. Only for the top level of a loop's body.
    pub fn break_unless(&mut self, condition: Id) {
        let mut rest = self.target();
        let mut merge = self.innermost().merge;
        (merge.is_reached, rest.is_reached) = (merge.is_reached || self.is_reachable(), self.is_reachable());
        self.innermost().merge = merge;
        self.terminate(Op::BranchConditional, &[condition, rest.label, merge.label]);
        self.enter(rest);
    }

    /// Ends the loop's body, and starts the code that `continue` leads to. Every loop needs this call.
    pub fn begin_continuing(&mut self) {
        self.continue_();
        let (header, continuing) = self.innermost().repeat.expect("a loop");
        self.enter(continuing);
        if !continuing.is_reached && continuing.label != 0 {
            push(&mut self.function.body, Op::Label, [continuing.label], &[]);
            push(&mut self.function.body, Op::Branch, [header], &[]);
        }
    }

    /// Ends a loop. With `(condition, value)`, it is left when the condition has that value.
    pub fn end_loop(&mut self, leave_when: Option<(Id, bool)>) {
        let Construct { mut merge, repeat } = self.function.constructs.pop().expect("a loop");
        let (header, _) = repeat.expect("a loop");
        merge.is_reached |= leave_when.is_some() && self.is_reachable();
        match leave_when {
            Some((condition, true)) => self.terminate(Op::BranchConditional, &[condition, merge.label, header]),
            Some((condition, false)) => self.terminate(Op::BranchConditional, &[condition, header, merge.label]),
            None => self.terminate(Op::Branch, &[header]),
        }
        self.merge(merge);
    }

    /// Starts a switch with `clauses` bodies. Each case is the selector's bits and the index of its clause.
    pub fn begin_switch(
        &mut self,
        selector: Id,
        clauses: usize,
        cases: &[(u64, usize)],
        default: Option<usize>,
        control: SelectionControl,
    ) -> Switch {
        self.within(limits::SWITCH_CASES, cases.len());
        let clauses: Words = (0..clauses).map(|_| self.target().label).collect();
        let mut merge = self.target();
        merge.is_reached = default.is_none() && self.is_reachable();
        let scalar = self.scalar_of(self.type_of(selector)).expect("an integer selector");
        let mut operands = vec![selector, default.map_or(merge.label, |clause| clauses[clause])];
        for &(bits, clause) in cases {
            let bits = scalar.to_i64(bits) as u64;
            operands.push(bits as u32);
            operands.extend((scalar.width() == 64).then_some((bits >> 32) as u32));
            operands.push(clauses[clause]);
        }
        self.deepen();
        self.effect(Op::SelectionMerge, &[merge.label, control.0]);
        self.terminate(Op::Switch, &operands);
        self.function.constructs.push(Construct { merge, repeat: None });
        Switch { clauses }
    }

    /// Starts a clause. They come in order, and the one before falls through unless it ended with a jump.
    pub fn begin_clause(&mut self, switch: &Switch, index: usize) {
        let label = switch.clauses[index];
        self.terminate(Op::Branch, &[label]);
        self.enter(Target { label, is_reached: label != 0 });
    }

    /// Ends the last clause, and the switch.
    pub fn end_switch(&mut self, _: Switch) {
        self.break_();
        let construct = self.function.constructs.pop().expect("a switch");
        self.merge(construct.merge);
    }

    /// Leaves the innermost loop or switch.
    pub fn break_(&mut self) {
        let mut merge = self.innermost().merge;
        self.branch(&mut merge);
        self.innermost().merge = merge;
    }

    /// Goes to the innermost loop's continuing code, out of any switches inside that loop.
    pub fn continue_(&mut self) {
        let is_reachable = self.is_reachable();
        let mut loops = self.function.constructs.iter_mut().rev().filter_map(|construct| construct.repeat.as_mut());
        let (_, continuing) = loops.next().expect("a loop");
        continuing.is_reached |= is_reachable;
        let label = continuing.label;
        self.terminate(Op::Branch, &[label]);
    }

    /// Leaves the function, with a value unless its result is `void`.
    pub fn return_(&mut self, value: Option<Id>) {
        self.terminate(if value.is_some() { Op::ReturnValue } else { Op::Return }, value.as_slice());
    }

    /// Ends the block with an instruction such as `OpKill`.
    pub fn terminate(&mut self, op: Op, operands: &[u32]) {
        self.effect(op, operands);
        self.function.block = 0;
    }

    fn begin_selection(&mut self, condition: Id, enter_when: bool, has_else: bool, control: SelectionControl) -> If {
        let reached = |target: Target| Target { is_reached: target.label != 0, ..target };
        let (then, otherwise) = (reached(self.target()), reached(self.target()));
        let merge = if has_else { self.target() } else { otherwise };
        let (if_true, if_false) = if enter_when { (then, otherwise) } else { (otherwise, then) };
        self.deepen();
        self.effect(Op::SelectionMerge, &[merge.label, control.0]);
        self.terminate(Op::BranchConditional, &[condition, if_true.label, if_false.label]);
        self.enter(then);
        If { otherwise, merge }
    }

    fn innermost(&mut self) -> &mut Construct {
        self.function.constructs.last_mut().expect("a loop or a switch")
    }

    fn deepen(&mut self) {
        self.function.depth += 1;
        self.within(limits::CONTROL_FLOW_DEPTH, self.function.depth);
    }

    fn target(&mut self) -> Target {
        Target { label: if self.is_reachable() { self.id() } else { 0 }, is_reached: false }
    }

    fn branch(&mut self, target: &mut Target) {
        target.is_reached |= self.is_reachable();
        self.terminate(Op::Branch, &[target.label]);
    }

    fn enter(&mut self, target: Target) {
        if target.is_reached {
            push(&mut self.function.body, Op::Label, [target.label], &[]);
            self.function.block = target.label;
            self.debug.start_block();
        }
    }

    /// Ends a construct. Its header names the merge block, so that exists even if nothing leads there.
    fn merge(&mut self, merge: Target) {
        self.function.depth -= 1;
        self.enter(merge);
        if !merge.is_reached && merge.label != 0 {
            push(&mut self.function.body, Op::Label, [merge.label], &[]);
            push(&mut self.function.body, Op::Unreachable, [], &[]);
        }
    }
}
