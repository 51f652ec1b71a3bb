//! Decoration groups. Passes see a group's decorations on each of its targets; the writer gathers them again, since
//! validators allow through a group what they refuse on the target itself.

use std::collections::{BTreeMap, BTreeSet};

use shadewright_spirv::{Id, Op};

use crate::annotation::MARKS;
use crate::{Annotation, Module};

/// Each way to decorate an id, beside the way to decorate a member.
const FORMS: [(Op, Op); 3] = [
    (Op::Decorate, Op::MemberDecorate),
    (Op::DecorateString, Op::MemberDecorateString),
    (Op::DecorateId, Op::MemberDecorateIdEXT),
];

impl Module {
    /// Gives `target`, or a member of it, the decorations of `group`.
    pub(crate) fn apply_group(&mut self, group: Id, target: Id, member: Option<u32>) {
        let marked = MARKS.iter().filter(|mark| self[group].marks.contains(mark.1));
        let listed = self.annotations(group).filter(|item| !item.is_name());
        let decorations: Vec<_> = (marked.map(|mark| (Op::Decorate, vec![mark.0.0])))
            .chain(listed.map(|item| (item.op, item.operands.to_vec())))
            .collect();
        for (op, operands) in decorations.into_iter().rev() {
            let op = FORMS.iter().find(|form| form.0 == op && member.is_some()).map_or(op, |form| form.1);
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
pub(crate) struct Groups<'a>(pub BTreeMap<Annotation<'a>, BTreeSet<(u32, Option<u32>)>>);

impl<'a> Groups<'a> {
    pub fn add(&mut self, target: u32, item: Annotation<'a>) {
        let (member, operands) = item.split();
        let op = FORMS.iter().find(|form| form.1 == item.op).map_or(item.op, |form| form.0);
        self.0.entry(Annotation { op, operands }).or_default().insert((target, member));
    }
}
