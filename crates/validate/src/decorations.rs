//! The decorations of each id and member, with groups expanded.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::limits::spirv::GROUP_DECORATIONS;
use shadewright_spirv::{BuiltIn, Decoration, Id, IdMap, Instruction, Module, Op};

use crate::fault::{Result, fault};

/// One decoration on one id or member.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub target: Id,
    pub member: Option<u32>,
    pub decoration: Decoration,
    pub parameters: &'a [u32],
}

impl<'a> Applied<'a> {
    /// What an `OpDecorate` or `OpMemberDecorate` of any form applies.
    pub fn by(it: Instruction<'a>) -> Option<Self> {
        let member = match it.op() {
            Op::Decorate | Op::DecorateId | Op::DecorateString => None,
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => Some(it.word(2)),
            _ => return None,
        };
        let at = 2 + usize::from(member.is_some());
        Some(Applied {
            target: it.word(1),
            member,
            decoration: Decoration(it.word(at)),
            parameters: it.words_from(at + 1),
        })
    }

    pub fn value(&self) -> u32 {
        self.parameters.first().copied().unwrap_or(0)
    }
}

/// Every decoration of the module, in one sorted list, with the range that each id has in it.
#[derive(Default)]
pub struct Decorations<'a> {
    /// Sorted by target, member and decoration.
    all: Vec<Applied<'a>>,
    ranges: IdMap<(u32, u32)>,
    /// Each structure with each of [`SOUGHT_ON_MEMBERS`] that one of its members has.
    on_members: FxHashSet<(Id, Decoration)>,
}

/// Every use of a structure asks about these, which must not cost a look at all of its members.
const SOUGHT_ON_MEMBERS: [Decoration; 3] = [Decoration::BuiltIn, Decoration::Invariant, Decoration::Location];

impl<'a> Decorations<'a> {
    /// Those of the annotation instructions at `offsets`.
    pub fn new(module: &Module<'a>, offsets: &[u32]) -> Result<Self> {
        let annotations = || offsets.iter().map(|&offset| module.instruction_at(offset as usize));
        let mut all = Vec::with_capacity(offsets.len());
        all.extend(annotations().filter_map(Applied::by));
        let mut groups: FxHashMap<Id, Vec<Applied>> =
            annotations().filter(|it| it.op() == Op::DecorationGroup).map(|it| (it.word(1), Vec::new())).collect();
        if !groups.is_empty() {
            all.retain(|applied| groups.get_mut(&applied.target).map(|group| group.push(*applied)).is_none());
        }
        let direct = all.len();
        for it in annotations().filter(|it| matches!(it.op(), Op::GroupDecorate | Op::GroupMemberDecorate)) {
            for target in it.words_from(2).chunks(if it.op() == Op::GroupDecorate { 1 } else { 2 }) {
                let group = groups.get(&it.word(1)).into_iter().flatten();
                all.extend(group.map(|applied| Applied {
                    target: target[0],
                    member: target.get(1).copied(),
                    ..*applied
                }));
                GROUP_DECORATIONS
                    .check(all.len() - direct)
                    .map_err(|error| fault(it.offset(), "", format_args!("{}", error.message)))?;
            }
        }
        if all.len() > direct {
            // A group may say again what its target already has.
            let (mut seen, mut place) = (FxHashSet::default(), 0..);
            all.retain(|it| {
                let is_new = seen.insert((it.target, it.member, it.decoration, it.parameters));
                place.next() < Some(direct) || is_new
            });
        }
        all.sort_by_key(|applied| (applied.target, applied.member, applied.decoration));
        let mut ranges =
            IdMap::with_dense_ids(all.last().map_or(0, |it| it.target as usize + 1).min(module.words().len()));
        let mut start = 0;
        for run in all.chunk_by(|a, b| a.target == b.target) {
            ranges.set(run[0].target, (start, start + run.len() as u32));
            start += run.len() as u32;
        }
        let sought = all.iter().filter(|it| it.member.is_some() && SOUGHT_ON_MEMBERS.contains(&it.decoration));
        let on_members = sought.map(|it| (it.target, it.decoration)).collect();
        Ok(Decorations { all, ranges, on_members })
    }

    pub fn all(&self) -> &[Applied<'a>] {
        &self.all
    }

    /// Those of `id` itself, then those of its members.
    #[inline]
    pub fn of(&self, id: Id) -> &[Applied<'a>] {
        let (start, end) = self.ranges.get(id);
        &self.all[start as usize..end as usize]
    }

    #[inline]
    pub fn find(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        let all = self.of(id);
        let found = all.binary_search_by_key(&(member, decoration), |applied| (applied.member, applied.decoration));
        found.ok().map(|index| all[index].value())
    }

    /// The first parameter of the decoration (0 if it has none), if `id` itself has it.
    pub fn get(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.find(id, None, decoration)
    }

    pub fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.get(id, decoration).is_some()
    }

    pub fn on_any_member(&self, id: Id, decoration: Decoration) -> bool {
        debug_assert!(SOUGHT_ON_MEMBERS.contains(&decoration));
        self.on_members.contains(&(id, decoration))
    }

    pub fn is_block(&self, id: Id) -> bool {
        self.has(id, Decoration::Block) || self.has(id, Decoration::BufferBlock)
    }

    pub fn built_in(&self, id: Id) -> Option<BuiltIn> {
        self.get(id, Decoration::BuiltIn).map(BuiltIn)
    }

    /// The built-ins that a variable is, or has as members of its `block`.
    pub fn built_ins(&self, variable: Id, block: Id) -> impl Iterator<Item = &Applied<'a>> {
        let of_block = if self.on_any_member(block, Decoration::BuiltIn) { self.of(block) } else { &[] };
        self.of(variable).iter().chain(of_block).filter(|it| it.decoration == Decoration::BuiltIn)
    }
}
