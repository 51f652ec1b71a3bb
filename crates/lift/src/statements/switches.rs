//! Switches, and the chain of `if`s that stands for one where the language cannot say it.

use std::collections::BTreeMap;

use shadewright_eval::Scalar;
use shadewright_ir::{Block, BlockId, Edge, Id};
use shadewright_spirv::{Op, StorageClass};

use super::{Builder, Case, Condition, Enclosing, Statement, jumps};
use crate::Refusal;

/// The labels that lead to one block.
struct Target<'a> {
    edge: &'a Edge,
    labels: Vec<u64>,
    is_default: bool,
}

impl Builder<'_> {
    pub(super) fn build_switch(&mut self, header: &Block, out: &mut Vec<Statement>) -> Result<(), Refusal> {
        // Blocks are in an order in which a case comes before the one that it falls into.
        let mut targets = BTreeMap::new();
        let labels = std::iter::once(None).chain(self.module.case_values(header.exit).map(Some));
        for (edge, label) in header.edges.iter().zip(labels) {
            let target = targets.entry(edge.target).or_insert(Target { edge, labels: Vec::new(), is_default: false });
            target.labels.extend(label);
            target.is_default |= label.is_none();
        }
        let (targets, selector): (Vec<Target>, Id) =
            (targets.into_values().collect(), self.module.argument(header.exit, 0));
        if let [only] = &targets[..] {
            selector.present().into_iter().for_each(|selector| self.evaluate_alone(selector, out));
            return self.build_once(header, only.edge, out);
        }
        let successors = self.fall_through(header, &targets);
        // A case that is fallen into must not repeat the assignments that the switch itself makes for it.
        let has_assignments = successors.iter().flatten().any(|&next| !targets[next].edge.arguments.is_empty());
        let is_chain =
            !self.syntax.has_switch || !self.syntax.has_fall_through && successors.iter().any(Option::is_some);
        let mut is_fallen_into = vec![false; targets.len()];
        successors.iter().flatten().for_each(|&next| is_fallen_into[next] = true);
        for (target, _) in targets.iter().zip(&is_fallen_into).filter(|&(_, &is_so)| is_so && has_assignments) {
            self.follow(target.edge, target.edge.target, out);
        }

        self.enclosing.push(Enclosing::new(header, is_chain || !self.syntax.has_continue_in_switch));
        let mut cases = Vec::with_capacity(targets.len());
        for first in (0..targets.len()).filter(|&index| !is_fallen_into[index]) {
            for index in std::iter::successors(Some(first), |&index| successors[index]) {
                let Target { edge, ref labels, is_default } = targets[index];
                let end = successors[index].map_or(BlockId::NONE, |next| targets[next].edge.target);
                let body =
                    if is_fallen_into[index] { self.arm(&Edge::to(edge.target), end)? } else { self.arm(edge, end)? };
                cases.push(Case {
                    labels: labels.clone(),
                    is_default,
                    falls_through: end.is_some() && !jumps(&body),
                    body,
                });
            }
        }
        let left = self.enclosing.pop().expect("it was pushed above");
        let statement =
            if is_chain { self.chain_of_ifs(selector, cases, out) } else { Statement::Switch { selector, cases } };
        self.push_construct(left, statement, out);
        Ok(())
    }

    /// A switch with one way is only something to break out of.
    fn build_once(&mut self, header: &Block, edge: &Edge, out: &mut Vec<Statement>) -> Result<(), Refusal> {
        if !header.has_breaks {
            out.extend(self.arm(edge, header.merge)?);
            return Ok(());
        }
        self.enclosing.push(Enclosing::new(header, true));
        let mut body = self.arm(edge, BlockId::NONE)?;
        body.pop_if(|last| matches!(last, Statement::Break));
        let left = self.enclosing.pop().expect("it was pushed above");
        self.push_construct(left, Statement::Once(body), out);
        Ok(())
    }

    /// For each of `targets`, the one that it falls into. A case is the run of blocks up to the next.
    fn fall_through(&self, header: &Block, targets: &[Target]) -> Vec<Option<usize>> {
        let is_case = |target: &Target| target.edge.target != header.merge && !self.is_jump(target.edge.target);
        let place = |block: BlockId| {
            targets.binary_search_by_key(&block, |it| it.edge.target).ok().filter(|&at| is_case(&targets[at]))
        };
        let successor = |(index, target): (usize, &Target)| {
            let (start, depth) =
                (Some(target.edge.target).filter(|_| is_case(target))?, self.function[target.edge.target].depth);
            let end = targets.get(index + 1).map_or(self.function.end(), |next| next.edge.target);
            let blocks = start.until(end).map(|block| &self.function[block]).take_while(|block| block.depth >= depth);
            blocks.flat_map(|block| &block.edges).find_map(|edge| place(edge.target).filter(|&next| next > index))
        };
        targets.iter().enumerate().map(successor).collect()
    }

    /// Tests a copy of the selector against each case in turn. To fall through, a case sets it to the next one's label.
    fn chain_of_ifs(&mut self, selector: Id, mut cases: Vec<Case>, out: &mut Vec<Statement>) -> Statement {
        let (ty, boolean) = (self.module[selector].ty, self.module.scalar_type(Scalar::Bool));
        let copy = self.module.add_variable(StorageClass::Function, ty);
        self.module.set_name(copy, "selector");
        out.push(Statement::Assign { target: copy, value: selector });
        let (current, mut statements) = (self.read(copy), Vec::new());
        for index in 0..cases.len() {
            let (mut body, Case { is_default, falls_through, .. }) =
                (std::mem::take(&mut cases[index].body), &cases[index]);
            if let Some(&label) = cases.get(index + 1).and_then(|next| next.labels.first()).filter(|_| *falls_through) {
                body.push(Statement::Assign { target: copy, value: self.module.scalar_constant(ty, label) });
            }
            // The default is for whatever no later case is for; no earlier one has come this far but to fall into it.
            let tested = if *is_default { &cases[index + 1..] } else { &cases[index..=index] };
            let mut tests: Vec<Id> = Vec::new();
            for &label in tested.iter().flat_map(|case| &case.labels) {
                let label = self.module.scalar_constant(ty, label);
                tests.push(self.module.add(Op::IEqual, boolean, [current, label]));
            }
            // Joining them in pairs keeps the expression shallow.
            while tests.len() > 1 {
                let join = |pair: &[Id]| {
                    if let &[a, b] = pair { self.module.add(Op::LogicalOr, boolean, [a, b]) } else { pair[0] }
                };
                tests = tests.chunks(2).map(join).collect();
            }
            match tests.pop() {
                Some(value) => statements.push(Statement::If {
                    arms: vec![(Condition { value, is_negated: *is_default }, body)],
                    otherwise: Vec::new(),
                }),
                None => statements.append(&mut body),
            }
        }
        statements.pop_if(|last| matches!(last, Statement::Break));
        Statement::Once(statements)
    }
}
