//! What all threads share: the steps with their compiled kernels, and how workgroups are dealt into batches.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;
use shadewright_ir::Module;
use shadewright_source::limits::run::WORKGROUP_BYTES;

use super::chunk::LANES;
use super::cost::Cost;
use super::kernels::{Compiled, compile};
use crate::Result;
use crate::cpu::objects::{Backing, Objects};
use crate::cpu::print::Message;
use crate::cpu::program::{Action, Atomic, Cause, Program, RowKind, Step, TextureOp, segments};
use crate::cpu::{Cpu, Launch};
use crate::error::within;

/// Small workgroups share a batch of this many lanes: the more, the less it costs to choose each step.
const WANTED_LANES: RangeInclusive<u64> = 128..=768;
/// Within that range, batches are kept small enough for there to be this many to spread over the cores.
const WANTED_BATCHES: u64 = 256;
/// A dispatch of no more workgroups than this runs them one at a time, as a reader of its results would expect.
const FEW_GROUPS: u64 = 64;

pub struct Plan<'a> {
    pub options: &'a Cpu,
    pub(super) module: &'a Module,
    pub(super) launch: &'a Launch,
    pub objects: &'a Objects,
    pub(super) steps: Vec<(Option<Compiled>, Step)>,
    pub(super) segments: Vec<Range<usize>>,
    /// By segment.
    pub(super) costs: Vec<Cost>,
    pub(super) messages: Vec<Message>,
    pub(super) causes: Vec<Cause>,
    pub(super) rows: Vec<RowKind>,
    pub(super) group_invocations: usize,
    /// The invocations of a workgroup, rounded up to whole subgroups where that matters.
    pub(super) group_lanes: usize,
    pub(super) groups_per_batch: usize,
    pub(super) chunks: usize,
    /// By chunk, the place in the batch of its workgroup, unless it has parts of several.
    pub(super) chunk_slots: Vec<Option<usize>>,
    groups: u64,
    pub batches: u64,
    /// Whether batches may run at the same time.
    pub is_parallel: bool,
    effects: Effects,
}

/// What a program does to the stores.
#[derive(Default)]
struct Effects {
    /// The stores that are written, each with the one atomic operation on it if there is any. `None` is any store.
    written: FxHashMap<Option<usize>, Option<Atomic>>,
    /// An atomic's result is used, so workgroups can see which came first.
    observes_order: bool,
    /// Atomics leave a value that depends on their order.
    depends_on_order: bool,
}

impl Effects {
    fn of(program: &Program, objects: &Objects) -> Effects {
        let mut effects = Effects::default();
        for step in &program.steps {
            let atomic = match step.action {
                Action::Atomic(_, atomic) => Some(atomic),
                Action::Store(_) => None,
                Action::Texture(texture) if texture.op == TextureOp::Write => None,
                _ => continue,
            };
            let store = match program.constant_in(step.inputs[0]).map(|object| objects.get(object).backing) {
                Some(Backing::Store { store, .. }) => Some(store),
                Some(_) => continue,
                None => None,
            };
            let earlier = effects.written.entry(store).or_default();
            let Some(atomic) = atomic else { continue };
            let commutes =
                matches!(atomic, Atomic::Update(kernel) if kernel.to.is_integer() && kernel.to.width() == 32);
            effects.observes_order |= !step.outputs.is_empty();
            effects.depends_on_order |= !commutes || *earlier.get_or_insert(atomic) != atomic;
        }
        let with_atomics = effects.written.values().flatten().count();
        effects.depends_on_order |= with_atomics > 1 && effects.written.get(&None).is_some_and(Option::is_some);
        effects
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        options: &'a Cpu,
        module: &'a Module,
        launch: &'a Launch,
        objects: &'a Objects,
        program: Program,
    ) -> Result<Plan<'a>> {
        let effects = Effects::of(&program, objects);
        let groups = launch.groups.iter().fold(1, |all, &count| u64::saturating_mul(all, count.into()));
        let group_invocations = launch.group_size.iter().product::<u32>() as usize;
        let group_lanes =
            group_invocations.next_multiple_of(if program.uses_subgroups { launch.subgroup_size as usize } else { 1 });
        let shared = objects.list.iter().filter(|object| matches!(object.backing, Backing::Workgroup { .. }));
        let group_bytes =
            4 * (program.rows.len() * group_lanes) as u64 + shared.map(|object| u64::from(object.size)).sum::<u64>();
        let is_in_order = options.races || effects.observes_order;
        let wanted = (groups.saturating_mul(group_lanes as u64) / WANTED_BATCHES)
            .clamp(*WANTED_LANES.start(), *WANTED_LANES.end());
        let groups_per_batch = match is_in_order || groups <= FEW_GROUPS {
            true => 1,
            false => (wanted as usize / group_lanes)
                .min(WORKGROUP_BYTES.most / 64 / within(WORKGROUP_BYTES, group_bytes)?)
                .max(1),
        };
        within(WORKGROUP_BYTES, group_bytes.max((4 * program.rows.len() * LANES) as u64))?;
        let mut end = 0;
        let ranges = segments(&program.steps)
            .map(|steps| {
                end += steps.len();
                end - steps.len()..end
            })
            .collect();

        let chunks = (groups_per_batch * group_lanes).div_ceil(LANES);
        let slot = |lane: usize| (lane / group_lanes).min(groups_per_batch - 1);
        Ok(Plan {
            options,
            module,
            launch,
            objects,
            costs: segments(&program.steps).map(|steps| Cost::of(steps, chunks, options.races)).collect(),
            messages: program.messages,
            causes: program.causes,
            steps: program.steps.into_iter().map(|step| (compile(&step), step)).collect(),
            segments: ranges,
            rows: program.rows,
            group_invocations,
            group_lanes,
            groups_per_batch,
            chunks,
            chunk_slots: (0..chunks)
                .map(|chunk| Some(slot(chunk * LANES)).filter(|&first| first == slot(chunk * LANES + LANES - 1)))
                .collect(),
            groups,
            batches: groups.div_ceil(groups_per_batch as u64),
            is_parallel: !is_in_order && !effects.depends_on_order,
            effects,
        })
    }

    /// Whether the program may write to a store.
    pub fn writes(&self, store: usize) -> bool {
        [Some(store), None].iter().any(|key| self.effects.written.contains_key(key))
    }

    pub(super) fn groups_in(&self, batch: u64) -> Range<u64> {
        let first = batch * self.groups_per_batch as u64;
        first..self.groups.min(first + self.groups_per_batch as u64)
    }

    pub(super) fn group_id(&self, group: u64) -> [u32; 3] {
        let group = if self.launch.is_contrary { self.groups - 1 - group } else { group };
        let [width, height, _] = self.launch.groups.map(u64::from);
        [group % width, group / width % height, group / width / height].map(|id| id as u32)
    }

    /// Fragments go quad by quad.
    pub(super) fn local_id(&self, index: u32) -> [u32; 3] {
        let [width, height, _] = self.launch.group_size;
        match self.launch.target {
            Some(_) => [index / 4 % (width / 2) * 2 + index % 2, index / 4 / (width / 2) * 2 + index / 2 % 2, 0],
            None => [index % width, index / width % height, index / width / height],
        }
    }
}
