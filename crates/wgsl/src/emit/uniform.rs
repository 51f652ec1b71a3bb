//! Uniform buffers that WGSL packs more tightly than Vulkan allows.
//!
//! Without `uniformBufferStandardLayout`, every array, structure and matrix column in a uniform buffer must start at a
//! multiple of 16 bytes, and nothing may follow one before the next such multiple. WGSL asks for less. The host's
//! offsets cannot move, so the declaration changes instead, and only where it must:
//!
//! | What breaks the rule | Is declared as |
//! |---|---|
//! | a matrix with small columns, such as `m: mat2x2f` | one member a column: `m_0`, `m_1` |
//! | a small structure that is misplaced, such as `p: Pair` | its members, in the enclosing structure: `p_a`, `p_b` |
//! | an array that is misplaced or has a small stride | `vec4<u32>` words, with any neighbours that share them |
//!
//! A tree of [`Split`]s records what became of each part, and a view walks down it as it is narrowed. Where it
//! reaches a part that is whole it goes on as an ordinary view, and where it reaches words as a [`Raw`] one.

use std::ops::Range;

use shadewright_builder::{Member, Place};
use shadewright_source::{Arena, define_id, limits};
use shadewright_spirv::Decoration;

use super::raw::{Raw, Unit};
use super::*;

/// The alignment that Vulkan wants, and the size of a word.
const WORD: u64 = 16;

/// A misplaced structure with more scalars is read as words. Nesting could otherwise multiply members without bound.
const MOST_HOISTED_SCALARS: u32 = 64;

/// Keeps these structures apart from those that mirror the source's. The number of a split is added to it.
const SPLIT: u64 = 1 << 33;

define_id! {
    /// A part of a uniform buffer's type, at one place in the structure that declares it.
    pub(super) struct SplitId;
}

/// How a part is declared.
struct Split {
    /// The member of the enclosing SPIR-V structure that holds it. `None` if its parts are members of that themselves,
    /// or if nothing encloses it: then it is all of a block, or of an array's element.
    member: Option<u32>,
    form: Form,
}

#[derive(Clone)]
enum Form {
    /// With the SPIR-V type that it has in any other buffer.
    Whole,
    /// Member by member, or column by column.
    Parts(Vec<SplitId>),
    /// As an array, whose elements are split.
    Elements(SplitId),
    /// As words, this many bytes into them.
    Words(u32),
}

/// The types that have been split.
#[derive(Default)]
pub(super) struct Splits {
    all: Arena<SplitId, Split>,
    /// The SPIR-V type and the split of a WGSL type that has its place to itself.
    types: FxHashMap<Type, (Id, SplitId)>,
    /// The same for the block around a variable of a type.
    blocks: FxHashMap<Type, SplitBlock>,
}

/// Something to be placed in a SPIR-V structure.
struct Part {
    name: String,
    ty: Type,
    offset: u64,
}

/// A part that is not divided further in the structure being declared.
struct Leaf {
    part: Part,
    split: SplitId,
    /// Whether nothing but words can hold it.
    needs_words: bool,
}

/// Consecutive leaves that become one member.
struct Group {
    leaves: Range<usize>,
    bytes: Range<u64>,
    is_words: bool,
}

/// A block whose only member is a tight type.
#[derive(Clone, Copy)]
pub(super) struct SplitBlock {
    pub id: Id,
    /// How that member is declared.
    contents: SplitId,
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn is_split(&self, space: Space, ty: Type) -> bool {
        space == Space::Uniform && self.types.holds(ty, Contents::TIGHT_LAYOUT) && !self.options.for_back_end
    }

    /// The block for a variable whose type is tight.
    #[inline(never)]
    pub(super) fn split_block(&mut self, ty: Type) -> SplitBlock {
        if let Some(&known) = self.splits.blocks.get(&ty) {
            return known;
        }
        let (block, splits) = self.split_structure(vec![Part { name: String::new(), ty, offset: 0 }]);
        self.b.decorate(block, Decoration::Block, &[]);
        let made = SplitBlock { id: block, contents: splits[0] };
        self.splits.blocks.insert(ty, made);
        made
    }

    /// A view of all of such a variable.
    #[inline(never)]
    pub(super) fn split_root(&mut self, block: Place, ty: Type) -> View {
        let (mut view, split) = (View::typed(block), self.split_block(ty).contents);
        self.enter(&mut view, split);
        view
    }

    /// Narrows a split view to a member, a column or an element whose index is known.
    #[inline(never)]
    pub(super) fn split_part(&mut self, view: &mut View, split: SplitId, index: u32) {
        let part = match &self.splits.all[split].form {
            Form::Parts(parts) => parts[index as usize],
            &Form::Elements(element) => {
                self.b.member(&mut view.place, index);
                element
            }
            Form::Whole | Form::Words(_) => unreachable!("a view leaves the tree when it reaches these"),
        };
        self.enter(view, part);
    }

    /// Narrows a split view by an index that is computed.
    #[inline(never)]
    pub(super) fn split_element(&mut self, view: &mut View, split: SplitId, of: Type, index: Id) {
        if let Form::Elements(element) = self.splits.all[split].form {
            self.b.index(&mut view.place, index);
            return self.enter(view, element);
        }
        // The columns are members, which cannot be indexed. Uniform memory never changes, so read them all now.
        let matrix = self.load(view, of);
        *view = View::typed(self.b.value_place(matrix));
        self.b.index(&mut view.place, index);
    }

    /// Moves a view of what encloses `split` to that part itself.
    fn enter(&mut self, view: &mut View, split: SplitId) {
        let Split { member, ref form } = self.splits.all[split];
        if let Some(member) = member {
            self.b.member(&mut view.place, member);
        }
        view.split = matches!(form, Form::Parts(_) | Form::Elements(_)).then_some(split);
        if let Form::Words(start) = *form {
            // Only a `buffer` or a runtime-sized array looks at the size, and neither is here.
            view.raw = Some(Raw::new(Unit::Vec4U32, self.b.uint(start), self.b.uint(u32::MAX)));
        }
    }

    /// Declares a tight type that starts at a multiple of 16 bytes and has the padding after it to itself.
    fn split_type(&mut self, ty: Type) -> (Id, SplitId) {
        if let Some(&known) = self.splits.types.get(&ty) {
            return known;
        }
        let (id, form) = if let Kind::Array(element, count) = self.types.kind(ty) {
            let ((element_id, split), length) = (self.split_type(element), self.count(count));
            (self.b.array(element_id, length, Some(self.types.facts(element).stride() as u32)), Form::Elements(split))
        } else {
            let (structure, splits) = self.split_structure(self.parts_of(&Part { name: String::new(), ty, offset: 0 }));
            self.b.name(structure, &self.type_as_name(ty));
            (structure, Form::Parts(splits))
        };
        let split = self.splits.all.push(Split { member: None, form });
        self.splits.types.insert(ty, (id, split));
        (id, split)
    }

    /// The members of a structure, or the columns of a matrix.
    fn parts_of(&self, whole: &Part) -> Vec<Part> {
        let part = |name: &str, ty, offset: u32| {
            let name = if whole.name.is_empty() { name.to_owned() } else { format!("{}_{name}", whole.name) };
            Part { name, ty, offset: whole.offset + u64::from(offset) }
        };
        if whole.ty.is_basic() {
            let (column, stride) = (whole.ty.column(), self.types.facts(whole.ty).align);
            let prefix = if whole.name.is_empty() { "column_" } else { "" };
            return (0..whole.ty.columns()).map(|at| part(&format!("{prefix}{at}"), column, at * stride)).collect();
        }
        let members = self.types.members(whole.ty).iter();
        members.map(|member| part(member.name.map_or("", |name| &self.tree[name]), member.ty, member.offset)).collect()
    }

    /// Declares a structure that holds `parts`, and returns it with the split of each.
    fn split_structure(&mut self, parts: Vec<Part>) -> (Id, Vec<SplitId>) {
        let mut leaves = Vec::new();
        let splits = self.divide_parts(parts, u64::MAX, &mut leaves);
        let (mut members, mut names) = (Vec::new(), Vec::new());
        for (member, group) in (0..).zip(self.group(&leaves)) {
            let leaves = &leaves[group.leaves.clone()];
            members.push(if group.is_words {
                self.words_member(member, leaves, group.bytes)
            } else {
                self.typed_member(member, &leaves[0])
            });
            names.push(&leaves.iter().find(|leaf| leaf.needs_words).unwrap_or(&leaves[0]).part.name);
        }
        let (structure, _) = self.b.structure(SPLIT + splits[0].index() as u64, &members);
        for (member, name) in (0..).zip(names).filter(|(_, name)| !name.is_empty()) {
            self.b.member_name(structure, member, name);
        }
        (structure, splits)
    }

    /// Divides parts until each can be a member, and adds those to `leaves`. What follows the parts starts at `end`.
    fn divide_parts(&mut self, parts: Vec<Part>, end: u64, leaves: &mut Vec<Leaf>) -> Vec<SplitId> {
        let next_offsets: Vec<_> = parts.iter().skip(1).map(|part| part.offset).chain([end]).collect();
        let divide = |(part, next_offset): (Part, u64)| {
            let (kind, facts) = (self.types.kind(part.ty), self.types.facts(part.ty));
            let is_well_placed =
                part.offset.is_multiple_of(WORD) && (part.offset + facts.size).next_multiple_of(WORD) <= next_offset;
            let (is_divided, needs_words) = match kind {
                Kind::Array(..) => (false, !is_well_placed || !self.has_wide_strides(part.ty)),
                Kind::Struct(_) if !is_well_placed => {
                    (facts.scalars <= MOST_HOISTED_SCALARS, facts.scalars > MOST_HOISTED_SCALARS)
                }
                Kind::Basic => (facts.contents.contains(Contents::TIGHT_LAYOUT), false),
                _ => (false, false),
            };
            let split = self.splits.all.push(Split { member: None, form: Form::Whole });
            if is_divided {
                self.splits.all[split].form = Form::Parts(self.divide_parts(self.parts_of(&part), next_offset, leaves));
            } else {
                leaves.push(Leaf { part, split, needs_words });
            }
            split
        };
        parts.into_iter().zip(next_offsets).map(divide).collect()
    }

    /// Whether Vulkan allows the stride of an array, and those of the arrays that are its elements.
    fn has_wide_strides(&self, mut ty: Type) -> bool {
        while let Kind::Array(element, _) = self.types.kind(ty) {
            if !self.types.facts(element).stride().is_multiple_of(WORD) {
                return false;
            }
            ty = element;
        }
        true
    }

    /// Gives each leaf a member, except that words take in every leaf that they overlap. If that would be more members
    /// than SPIR-V allows, all are words.
    fn group(&self, leaves: &[Leaf]) -> Vec<Group> {
        let is_crowded = leaves.len() > limits::STRUCT_MEMBERS.most;
        let mut groups = Vec::<Group>::new();
        for (at, Leaf { part, needs_words, .. }) in leaves.iter().enumerate() {
            let (start, end) = (part.offset, part.offset + self.types.facts(part.ty).size);
            let mut group = Group { leaves: at..at + 1, bytes: start..end, is_words: *needs_words || is_crowded };
            if group.is_words {
                group.bytes = start / WORD * WORD..end.next_multiple_of(WORD);
            }
            while let Some(earlier) = groups.pop_if(|earlier| earlier.bytes.end > group.bytes.start || is_crowded) {
                let start = earlier.bytes.start.min(group.bytes.start);
                let bytes = start / WORD * WORD..group.bytes.end.next_multiple_of(WORD);
                group = Group { leaves: earlier.leaves.start..at + 1, bytes, is_words: true };
            }
            groups.push(group);
        }
        groups
    }

    fn words_member(&mut self, member: u32, leaves: &[Leaf], bytes: Range<u64>) -> Member {
        for leaf in leaves {
            let form = Form::Words((leaf.part.offset - bytes.start) as u32);
            self.splits.all[leaf.split] = Split { member: Some(member), form };
        }
        let (word, length) = (self.ty(Type::U32.vector(4)), self.b.uint(((bytes.end - bytes.start) / WORD) as u32));
        Member {
            ty: self.b.array(word, Some(length), Some(WORD as u32)),
            offset: Some(bytes.start as u32),
            matrix: None,
        }
    }

    fn typed_member(&mut self, member: u32, leaf: &Leaf) -> Member {
        let (ty, offset) = (leaf.part.ty, Some(leaf.part.offset as u32));
        self.splits.all[leaf.split].member = Some(member);
        if !self.types.holds(ty, Contents::TIGHT_LAYOUT) {
            return self.member(ty, offset);
        }
        let (ty, inside) = self.split_type(ty);
        self.splits.all[leaf.split].form = self.splits.all[inside].form.clone();
        Member { ty, offset, matrix: None }
    }
}
