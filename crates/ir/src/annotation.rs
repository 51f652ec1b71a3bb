//! Names and decorations, as a list on each instruction.

use shadewright_spirv::{Decoration, Op, unpack_string};

use crate::{Id, Marks, Module, Operands, TypeId};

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
    /// Which of them it is.
    pub op: Op,
    /// The words after the target.
    pub operands: &'a [u32],
}

impl<'a> Annotation<'a> {
    /// Whether it is an `OpName` or an `OpMemberName`.
    #[inline]
    pub fn is_name(self) -> bool {
        matches!(self.op, Op::Name | Op::MemberName)
    }

    /// The member that it is about, unless it is about the whole.
    #[inline]
    pub fn member(self) -> Option<u32> {
        let is_for_member =
            matches!(self.op, Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT);
        self.operands.first().copied().filter(|_| is_for_member)
    }

    /// The operands after the member.
    #[inline]
    pub(crate) fn content(self) -> &'a [u32] {
        &self.operands[usize::from(self.member().is_some())..]
    }

    /// Which decoration it is, unless it is a name.
    #[inline]
    pub fn decoration(self) -> Option<Decoration> {
        if self.is_name() { None } else { self.content().first().map(|&word| Decoration(word)) }
    }

    /// A decoration's parameters, or the words of a name.
    pub fn parameters(self) -> &'a [u32] {
        self.content().get(usize::from(!self.is_name())..).unwrap_or(&[])
    }

    /// The parameters, if they are ids.
    pub fn ids(self) -> &'a [Id] {
        let has_ids = matches!(self.op, Op::DecorateId | Op::MemberDecorateIdEXT);
        bytemuck::cast_slice(if has_ids { self.parameters() } else { &[] })
    }
}

impl Module {
    /// Adds a name or a decoration.
    pub fn annotate(&mut self, target: impl Into<Id>, annotation: Annotation) {
        self.add_annotation(target.into(), annotation, false);
    }

    fn annotate_with(&mut self, target: Id, op: Op, operands: impl Operands) {
        let mut words = Vec::new();
        operands.append_to(&mut words);
        self.annotate(target, Annotation { op, operands: &words });
    }

    /// Gives `target` a decoration whose parameters are literals, in place of any of that kind that it has.
    pub fn decorate(&mut self, target: impl Into<Id>, decoration: Decoration, parameters: impl Operands) {
        let target = target.into();
        self.undecorate(target, decoration);
        self.annotate_with(target, Op::Decorate, (decoration, parameters));
    }

    /// Adds a decoration to a member of a structure.
    pub fn decorate_member(&mut self, ty: TypeId, member: u32, decoration: Decoration, parameters: impl Operands) {
        self.annotate_with(ty.into(), Op::MemberDecorate, (member, decoration, parameters));
    }

    /// Removes a decoration from `target` itself.
    pub fn undecorate(&mut self, target: impl Into<Id>, decoration: Decoration) {
        self.retain_annotations(target, |item| item.member().is_some() || item.decoration() != Some(decoration));
    }

    /// Names `target`, in place of any name that it has.
    pub fn set_name(&mut self, target: impl Into<Id>, name: &str) {
        let target = target.into();
        self.retain_annotations(target, |item| item.op != Op::Name);
        self.annotate_with(target, Op::Name, name);
    }

    /// Names a member of a structure that has no name yet.
    pub fn name_member(&mut self, ty: TypeId, member: u32, name: &str) {
        self.annotate_with(ty.into(), Op::MemberName, (member, name));
    }

    /// Gives `target` the names and decorations of `source`, in place of its own.
    pub fn copy_annotations(&mut self, source: impl Into<Id>, target: impl Into<Id>) {
        let (source, target) = (self[source], &mut self[target]);
        (target.annotations, target.marks) = (source.annotations, source.marks);
    }

    /// Gives each name and decoration of a structure's member to the member that `renumber` says, or drops it.
    pub fn renumber_members(&mut self, ty: TypeId, renumber: impl Fn(u32) -> Option<u32>) {
        for mut link in self.detach_annotations(ty.into()) {
            if let Some(member) = self.annotation(link).member() {
                let Some(member) = renumber(member) else { continue };
                // A copy of the structure may share the old words.
                let old = std::mem::replace(&mut link.start, self.pool.len() as u32) as usize;
                self.pool.push(member);
                self.pool.extend_from_within(old + 1..old + usize::from(link.len));
            }
            self.attach(ty.into(), link);
        }
    }

    /// Takes away the list of `id`, and gives its items, the earliest first.
    fn detach_annotations(&mut self, id: Id) -> Vec<Link> {
        let mut links: Vec<Link> = self.links(id).collect();
        links.reverse();
        self[id].annotations = 0;
        self[id].marks -= Marks::DECORATED | Marks::SHARED;
        links
    }

    #[inline]
    pub(crate) fn add_annotation(&mut self, target: Id, annotation: Annotation, is_grouped: bool) {
        let Annotation { op, operands } = annotation;
        match MARKS.iter().find(|&&(marked, _)| op == Op::Decorate && operands.first() == Some(&marked.into())) {
            Some(&(_, mark)) => self[target].marks |= mark,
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
        let inst = &mut self.insts[target];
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
    pub fn annotations(&self, id: impl Into<Id>) -> impl Iterator<Item = Annotation<'_>> {
        self.links(id.into()).map(|link| self.annotation(link))
    }

    /// Removes the annotations that `keep` refuses.
    pub fn retain_annotations(&mut self, id: impl Into<Id>, keep: impl Fn(Annotation) -> bool) {
        let id = id.into();
        if self.annotations(id).all(&keep) {
            return;
        }
        for link in self.detach_annotations(id) {
            if keep(self.annotation(link)) {
                self.attach(id, link);
            }
        }
    }

    /// Removes each annotation of `id` that repeats an earlier one.
    pub fn remove_repeated_annotations(&mut self, id: Id) {
        if self.links(id).nth(1).is_some() {
            let (mut links, mut seen) = (self.detach_annotations(id), rustc_hash::FxHashSet::default());
            links.retain(|&link| seen.insert(self.annotation(link)));
            links.into_iter().for_each(|link| self.attach(id, link));
        }
    }

    /// The parameters of a decoration of `id` itself.
    pub fn decoration(&self, id: impl Into<Id>, decoration: Decoration) -> Option<&[u32]> {
        let id = id.into();
        if !self[id].marks.contains(Marks::DECORATED) {
            return None;
        }
        let found = self.annotations(id).find(|item| item.member().is_none() && item.decoration() == Some(decoration));
        Some(found?.parameters())
    }

    /// Whether `id` itself has a decoration.
    #[inline]
    pub fn has_decoration(&self, id: impl Into<Id>, decoration: Decoration) -> bool {
        self.decoration(id, decoration).is_some()
    }

    /// The one parameter of a decoration such as `Binding`.
    pub fn decoration_value(&self, id: impl Into<Id>, decoration: Decoration) -> Option<u32> {
        self.decoration(id, decoration)?.first().copied()
    }

    /// What `OpName` calls `id`, if that is anything.
    pub fn name(&self, id: impl Into<Id>) -> Option<std::borrow::Cow<'_, str>> {
        self.packed_name(id.into()).map(unpack_string)
    }

    /// Whether [`Module::name`] gives anything.
    #[inline]
    pub fn has_name(&self, id: Id) -> bool {
        self.packed_name(id).is_some()
    }

    #[inline]
    fn packed_name(&self, id: Id) -> Option<&[u32]> {
        let words = self.annotation(self.links(id).find(|link| link.op == Op::Name)?).operands;
        (words.first()? & 0xff != 0).then_some(words)
    }
}
