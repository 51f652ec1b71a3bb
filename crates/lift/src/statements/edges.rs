//! What an edge comes to: assignments to its target's parameters, and then perhaps a `break` or a `continue`.

use rustc_hash::FxHashMap;
use shadewright_eval::Scalar;
use shadewright_ir::{BlockId, Edge, Id};
use shadewright_spirv::{Op, StorageClass};
use smallvec::SmallVec;

use super::{Builder, Condition, Enclosing, Statement};

/// One assignment of an edge.
struct Copy {
    target: Id,
    value: Id,
    /// The other assignments whose targets `value` reads.
    reads: SmallVec<[usize; 2]>,
    /// How many assignments that are still to come read the target.
    readers: usize,
    is_done: bool,
}

impl Builder<'_> {
    /// Adds what `edge` comes to. Gives its target, if that is simply the next block of the sequence.
    pub(super) fn follow(&mut self, edge: &Edge, end: BlockId, out: &mut Vec<Statement>) -> Option<BlockId> {
        if !edge.arguments.is_empty() {
            self.assign_parameters(edge, out);
        }
        self.go_to(edge.target, end, out)
    }

    pub(super) fn is_jump(&self, target: BlockId) -> bool {
        self.enclosing.iter().any(|construct| construct.merge == target || construct.continue_target == target)
    }

    pub(super) fn go_to(&mut self, target: BlockId, end: BlockId, out: &mut Vec<Statement>) -> Option<BlockId> {
        if target == end || target.is_none() {
            return None;
        }
        let Some(level) = self.enclosing.iter().rposition(|it| it.merge == target || it.continue_target == target)
        else {
            return Some(target);
        };
        let is_break = self.enclosing[level].merge == target;
        self.enclosing[level].has_continue |= !is_break;
        // A `break` leaves only the innermost construct. So a flag tells the code after that one to go on leaving.
        let in_the_way = self.enclosing[level + 1..].iter().any(|construct| is_break || construct.catches_continue);
        if !in_the_way {
            out.push(if is_break { Statement::Break } else { Statement::Continue });
            return None;
        }
        let innermost = self.enclosing.len() - 1;
        let known =
            if is_break { self.enclosing[innermost].break_flag } else { self.enclosing[innermost].continue_flag };
        let flag =
            known.present().unwrap_or_else(|| self.flag(if is_break { "leaves_loop" } else { "continues_loop" }));
        *(if is_break {
            &mut self.enclosing[innermost].break_flag
        } else {
            &mut self.enclosing[innermost].continue_flag
        }) = flag;
        out.extend([Statement::Assign { target: flag, value: self.module.boolean(true) }, Statement::Break]);
        None
    }

    /// A new Boolean variable.
    pub(super) fn flag(&mut self, name: &str) -> Id {
        let ty = self.module.scalar_type(Scalar::Bool);
        let flag = self.module.add_variable(StorageClass::Function, ty);
        self.module.set_name(flag, name);
        flag
    }

    /// The value of a variable that was made here, wherever it is used.
    pub(super) fn read(&mut self, variable: Id) -> Id {
        self.module.add(Op::Load, self.module.pointee(variable), variable)
    }

    /// Adds a construct that has been left, with the code around it that its flags need.
    pub(super) fn push_construct(&mut self, left: Enclosing, construct: Statement, out: &mut Vec<Statement>) {
        let flags = [left.break_flag, left.continue_flag];
        for target in flags.into_iter().filter(|flag| flag.is_some()) {
            out.push(Statement::Assign { target, value: self.module.boolean(false) });
        }
        out.push(construct);
        let around = self.enclosing.iter().rfind(|outer| outer.is_loop);
        let targets = around.map_or([BlockId::NONE; 2], |outer| [outer.merge, outer.continue_target]);
        for (flag, target) in flags.into_iter().zip(targets).filter(|(flag, _)| flag.is_some()) {
            let (condition, mut jump) = (Condition { value: self.read(flag), is_negated: false }, Vec::new());
            self.go_to(target, BlockId::NONE, &mut jump);
            self.push_if(condition, jump, Vec::new(), out);
        }
    }

    /// The parameters all change at once, so one is assigned only when no assignment that is left reads it. Where they
    /// read one another in a circle, one value is saved first.
    fn assign_parameters(&mut self, edge: &Edge, out: &mut Vec<Statement>) {
        let pairs = self.function[edge.target].parameters.iter().zip(&edge.arguments);
        let changes = pairs.filter(|&(&target, &value)| target != value && self.module[value].op != Op::Undef);
        let mut copies: Vec<Copy> = changes
            .map(|(&target, &value)| Copy { target, value, reads: SmallVec::new(), readers: 0, is_done: false })
            .collect();
        if copies.len() > 1 && self.is_visited[edge.target] {
            self.find_reads(&mut copies);
        }
        let mut ready: Vec<usize> = (0..copies.len()).rev().filter(|&index| copies[index].readers == 0).collect();
        let mut unsaved = 0..copies.len();
        while let Some(index) = ready.pop().or_else(|| unsaved.find(|&index| !copies[index].is_done)) {
            let Copy { target, value, readers, .. } = copies[index];
            if readers == 0 {
                out.push(Statement::Assign { target, value });
                copies[index].is_done = true;
            } else {
                let saved = self.module.add(Op::CopyObject, self.module[target].ty, value);
                self.module[saved].marks = self.module[target].marks;
                self.placer.is_named.set(saved, true);
                out.push(Statement::Assign { target: saved, value: saved });
                copies[index].value = saved;
            }
            for read in std::mem::take(&mut copies[index].reads) {
                copies[read].readers -= 1;
                ready.extend((copies[read].readers == 0).then_some(read));
            }
        }
    }

    fn find_reads(&self, copies: &mut [Copy]) {
        let places: FxHashMap<Id, usize> = copies.iter().map(|copy| copy.target).zip(0..).collect();
        for index in 0..copies.len() {
            crate::scopes::each_name(self.module, &self.placer.is_named, copies[index].value, &mut |name| {
                if let Some(&read) = places.get(&name).filter(|&&read| read != index) {
                    copies[index].reads.push(read);
                    copies[read].readers += 1;
                }
            });
        }
    }
}
