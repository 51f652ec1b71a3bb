//! Decoration groups. Passes see a group's decorations on each of its targets; the writer gathers them again, since
//! validators allow through a group what they refuse on the target itself.

use std::collections::{BTreeMap, BTreeSet};

use shadewright_spirv::Op;

use crate::annotation::MARKS;
use crate::{Annotation, Id, Module};

/// Each way to decorate an id, beside the way to decorate a member.
const FORMS: [(Op, Op); 3] = [
    (Op::Decorate, Op::MemberDecorate),
    (Op::DecorateString, Op::MemberDecorateString),
    (Op::DecorateId, Op::MemberDecorateIdEXT),
];

impl Module {
    /// Gives `target`, or a member of it, the decorations of `group`.
    pub(crate) fn apply_group(&mut self, group: Id, target: Id, member: Option<u32>) {
        let marked = MARKS.iter().filter(|&&(_, mark)| self[group].marks.contains(mark));
        let listed = self.annotations(group).filter(|item| !item.is_name());
        let decorations: Vec<_> = (marked.map(|&(decoration, _)| (Op::Decorate, vec![decoration.into()])))
            .chain(listed.map(|item| (item.op, item.operands.to_vec())))
            .collect();
        for (op, operands) in decorations.into_iter().rev() {
            let op = FORMS.iter().find(|&&(whole, _)| whole == op && member.is_some()).map_or(op, |&(_, part)| part);
            self.add_annotation(target, Annotation { op, operands: &[member.as_slice(), &operands].concat() }, true);
        }
    }

    /// Makes the writer put every decoration directly on its target.
    pub fn flatten_groups(&mut self) {
        self.links.iter_mut().for_each(|link| link.is_grouped = false);
    }
}

/// For each decoration that came through a group, its targets, each with its member if it is for one.
#[derive(Default)]
pub(crate) struct Groups<'a> {
    pub targets: BTreeMap<Annotation<'a>, BTreeSet<(u32, Option<u32>)>>,
}

impl<'a> Groups<'a> {
    pub fn add(&mut self, target: u32, item: Annotation<'a>) {
        let (member, operands) = (item.member(), item.content());
        let op = FORMS.iter().find(|&&(_, part)| part == item.op).map_or(item.op, |&(whole, _)| whole);
        self.targets.entry(Annotation { op, operands }).or_default().insert((target, member));
    }
}
