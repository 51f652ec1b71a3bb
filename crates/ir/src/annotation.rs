//! Names and decorations, as a list on each instruction.

use shadewright_spirv::{Decoration, Id, Op, unpack_string};

use crate::{Marks, Module};

/// The decorations that are kept only as marks.
pub(crate) const MARKS: [(Decoration, Marks); 3] = [
    (Decoration::RelaxedPrecision, Marks::RELAXED_PRECISION),
    (Decoration::NoContraction, Marks::NO_CONTRACTION),
    (Decoration::NonUniform, Marks::NON_UNIFORM),
];

/// One item of a list. Items never change once added, so lists can share a tail.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    op: Op,
    len: u16,
    start: u32,
    next: u32,
    /// It came through a decoration group.
    pub is_grouped: bool,
}

/// An `OpName`, `OpDecorate` or one of their kin, without its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Annotation<'a> {
    pub op: Op,
    pub operands: &'a [u32],
}

impl<'a> Annotation<'a> {
    pub fn is_name(self) -> bool {
        matches!(self.op, Op::Name | Op::MemberName)
    }

    /// The member that it is about, and the operands after that.
    pub fn split(self) -> (Option<u32>, &'a [u32]) {
        match (self.op, self.operands) {
            (
                Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT,
                [member, rest @ ..],
            ) => (Some(*member), rest),
            _ => (None, self.operands),
        }
    }

    pub fn decoration(self) -> Option<Decoration> {
        self.split().1.first().filter(|_| !self.is_name()).map(|&word| Decoration(word))
    }

    /// The parameters that are ids. They come last.
    pub fn ids(self) -> &'a [Id] {
        if matches!(self.op, Op::DecorateId | Op::MemberDecorateIdEXT) {
            self.split().1.get(1..).unwrap_or(&[])
        } else {
            &[]
        }
    }
}

impl Module {
    /// Adds a name or a decoration.
    pub fn annotate(&mut self, target: Id, annotation: Annotation) {
        self.add_annotation(target, annotation, false);
    }

    #[inline]
    pub(crate) fn add_annotation(&mut self, target: Id, annotation: Annotation, is_grouped: bool) {
        let Annotation { op, operands } = annotation;
        match MARKS.iter().find(|mark| op == Op::Decorate && operands.first() == Some(&mark.0.0)) {
            Some(mark) => self[target].marks |= mark.1,
            None => {
                let link = Link { op, len: operands.len() as u16, start: self.pool.len() as u32, next: 0, is_grouped };
                self.pool.extend_from_slice(operands);
                self.attach(target, link);
            }
        }
    }

    #[inline]
    fn attach(&mut self, target: Id, link: Link) {
        let marks = match self.annotation(link).decoration() {
            None => Marks::empty(),
            Some(Decoration::Volatile | Decoration::Coherent) => Marks::DECORATED | Marks::SHARED,
            Some(_) => Marks::DECORATED,
        };
        let inst = &mut self.insts[target as usize];
        inst.marks |= marks;
        let next = std::mem::replace(&mut inst.annotations, self.links.len() as u32);
        self.links.push(Link { next, ..link });
    }

    #[inline]
    pub(crate) fn links(&self, id: Id) -> impl Iterator<Item = Link> {
        let link = |index: u32| (index != 0).then(|| self.links[index as usize]);
        std::iter::successors(link(self[id].annotations), move |item| link(item.next))
    }

    #[inline]
    pub(crate) fn annotation(&self, link: Link) -> Annotation<'_> {
        Annotation { op: link.op, operands: &self.pool[link.start as usize..][..link.len.into()] }
    }

    /// The names and decorations of `id`, the latest first. Those that [`Marks`] stand for are not among them.
    pub fn annotations(&self, id: Id) -> impl Iterator<Item = Annotation<'_>> {
        self.links(id).map(|link| self.annotation(link))
    }

    /// Removes the annotations that `keep` refuses.
    pub fn retain_annotations(&mut self, id: Id, keep: impl Fn(Annotation) -> bool) {
        if self.annotations(id).all(&keep) {
            return;
        }
        let kept: Vec<Link> = self.links(id).filter(|&link| keep(self.annotation(link))).collect();
        self[id].annotations = 0;
        self[id].marks -= Marks::DECORATED | Marks::SHARED;
        kept.into_iter().rev().for_each(|link| self.attach(id, link));
    }

    /// The parameters of a decoration of `id` itself.
    pub fn decoration(&self, id: Id, decoration: Decoration) -> Option<&[u32]> {
        if !self[id].marks.contains(Marks::DECORATED) {
            return None;
        }
        let found = self.annotations(id).find(|item| item.split().0.is_none() && item.decoration() == Some(decoration));
        Some(&found?.operands[1..])
    }

    /// The one parameter of a decoration such as `Binding`.
    pub fn decoration_value(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.decoration(id, decoration)?.first().copied()
    }

    /// What `OpName` calls `id`, if that is anything.
    pub fn name(&self, id: Id) -> Option<std::borrow::Cow<'_, str>> {
        let name = unpack_string(self.annotations(id).find(|item| item.op == Op::Name)?.operands);
        (!name.is_empty()).then_some(name)
    }
}
