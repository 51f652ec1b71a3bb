//! Running a program on one batch of invocations.

mod atomic;
mod chunk;
mod cost;
mod cube;
mod findings;
mod footprint;
mod kernels;
mod lanes;
mod memory;
mod plan;
mod races;
mod sampling;
mod subgroup;
mod texels;
mod texture;
mod transfer;

use std::sync::atomic::AtomicU32;

use chunk::{LANES, Mask, vectorised};
pub use findings::Findings;
pub use footprint::Footprint;
use lanes::Lanes;
use memory::{Memory, Use};
pub use plan::Plan;
use races::Races;

use super::program::{Action, GROUP_ID, HELPER, LOCAL_ID, LOCAL_INDEX, RowKind, Step};
use crate::{Error, Fault, Location};

/// Why a batch did not run to its end.
pub enum Stop {
    /// An [`Action::Watch`] saw an undefined result.
    Undefined,
    Failed(Box<Error>),
}

/// One thread's state, reused from batch to batch.
pub struct Batch<'a> {
    plan: &'a Plan<'a>,
    lanes: Lanes,
    pub memory: Memory<'a>,
    pub findings: Findings,
    /// What all its runs have [`cost`].
    pub work: u64,
    /// Set by a step, for the end of its segment.
    stop: Option<Stop>,
    races: Option<Races>,
    texels: texels::Cache,
    index: u64,
    /// The lanes that hold an invocation in this batch.
    present: Vec<Mask>,
    /// By segment: the lanes that wait there, and a bit for whether there are any.
    waiting: Vec<Mask>,
    awaited: Vec<u64>,
}

impl<'a> Batch<'a> {
    /// With `is_shared`, it keeps a footprint of each store that is written.
    pub fn new(plan: &'a Plan<'a>, stores: &'a [Vec<AtomicU32>], is_shared: bool) -> Batch<'a> {
        let lanes = Lanes::new(plan.rows.len(), plan.chunks);
        for (row, kind) in (0..).zip(&plan.rows) {
            if let RowKind::Constant(word @ 1..) = *kind {
                lanes.row(row).iter().for_each(|chunk| chunk.set([word; LANES]));
            }
        }
        for lane in 0..plan.chunks * LANES {
            let index = (lane % plan.group_lanes) as u32;
            lanes.set(LOCAL_INDEX, lane, index);
            LOCAL_ID.iter().zip(plan.local_id(index)).for_each(|(&row, id)| lanes.set(row, lane, id));
        }
        Batch {
            plan,
            lanes,
            memory: Memory::new(plan, stores, is_shared),
            findings: Findings::default(),
            work: 0,
            stop: None,
            races: plan.options.races.then(Races::default),
            texels: texels::Cache::default(),
            index: 0,
            present: vec![0; plan.chunks],
            waiting: vec![0; plan.chunks * plan.segments.len()],
            awaited: vec![0; plan.segments.len().div_ceil(64)],
        }
    }

    fn start(&mut self, index: u64) {
        let plan = self.plan;
        self.index = index;
        self.present.fill(0);
        for (slot, group) in plan.groups_in(index).enumerate() {
            let id = plan.group_id(group);
            let lanes = slot * plan.group_lanes..slot * plan.group_lanes + plan.group_invocations;
            for chunk in lanes.start / LANES..lanes.end.div_ceil(LANES) {
                let places = lanes.start.saturating_sub(chunk * LANES)..LANES.min(lanes.end - chunk * LANES);
                for (row, id) in GROUP_ID.into_iter().zip(id) {
                    self.lanes.row(row)[chunk].as_array_of_cells()[places.clone()].iter().for_each(|cell| cell.set(id));
                }
                self.present[chunk] |= Mask::MAX >> (LANES - places.len()) << places.start;
            }
        }
        self.lanes.row(HELPER).iter().for_each(|chunk| chunk.set([0; LANES]));
        self.memory.start_workgroups();
        self.races.iter_mut().for_each(Races::start_workgroup);
        self.waiting[..plan.chunks].copy_from_slice(&self.present);
        self.awaited[0] = 1;
    }

    pub fn run(&mut self, index: u64) -> Result<(), Stop> {
        self.start(index);
        vectorised(
            #[inline(always)]
            || self.run_segments(),
        )
    }

    #[inline(always)]
    fn run_segments(&mut self) -> Result<(), Stop> {
        let (plan, mut work, mut from) = (self.plan, 0, 0);
        let most_work = plan.options.max_steps.saturating_mul(cost::STEP);
        while let Some(word) = (from..self.awaited.len()).find(|&word| self.awaited[word] != 0) {
            let segment = word * 64 + self.awaited[word].trailing_zeros() as usize;
            self.awaited[word] &= self.awaited[word] - 1;
            self.lanes.activate(&mut self.waiting[segment * plan.chunks..][..plan.chunks]);
            let steps = &plan.steps[plan.segments[segment].clone()];
            for (kernel, step) in steps {
                match kernel {
                    Some(kernel) => kernel(&self.lanes),
                    None => self.step(step),
                }
            }
            let (_, last) = &steps[steps.len() - 1];
            from =
                last.action.targets().into_iter().flatten().fold(word, |from, &target| from.min(target as usize / 64));
            work += plan.costs[segment].on(&self.lanes);
            if self.stop.is_some() || work > most_work {
                return Err(self.stop.take().unwrap_or_else(|| self.endless(last)));
            }
        }
        self.work += work;
        Ok(())
    }

    #[cold]
    fn endless(&self, last: &Step) -> Stop {
        let group = self.lanes.active().next().map_or([0; 3], |lane| GROUP_ID.map(|row| self.lanes.get(row, lane)));
        let (steps, location) = (self.plan.options.max_steps, Location::of(self.plan.module, last.origin));
        Stop::Failed(Box::new(Error::Endless { steps, group, location }))
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) {
        let lanes = &self.lanes;
        match step.action {
            Action::Index { stride, count } => lanes.index(step, stride, count),
            Action::Copy => lanes.copy(step.outputs[0], step.inputs[0]),
            Action::Assign => lanes.assign(step.outputs[0], step.inputs[0]),
            Action::Fill(ref rows) => rows.clone().for_each(|row| lanes.assign(row, step.inputs[0])),
            Action::Gather { ref variable, offset } | Action::Scatter { ref variable, offset } => {
                if let Some(lane) = lanes.indexed(step, variable.clone(), offset) {
                    let verb = if step.outputs.is_empty() { "writes" } else { "reads" };
                    self.report(Fault::OutOfBounds, step, lane, |_| {
                        format!("{verb} outside an array or a vector of its own")
                    });
                }
            }
            Action::Load(access) => self.transfer(step, access, Use::Read),
            Action::Store(access) => self.transfer(step, access, Use::Write),
            Action::Atomic(access, atomic) => self.atomic(step, access, atomic),
            Action::Size => lanes.active().for_each(|lane| {
                lanes.set(step.outputs[0], lane, self.plan.objects.get(lanes.get(step.inputs[0], lane)).size)
            }),
            Action::Texture(texture) => self.texture(step, texture),
            Action::Shuffle => subgroup::shuffle(lanes, step, self.plan.launch.subgroup_size as usize),

            Action::Barrier { is_for_workgroup } => self.barrier(step, is_for_workgroup),
            Action::Check(purpose) => self.check(step, purpose),
            Action::Watch => {
                if lanes.first_true(step.inputs[0]).is_some() {
                    self.stop = Some(Stop::Undefined);
                }
            }
            Action::Print(message) => self.print(step, message),
            Action::Jump(target) => self.send(target),
            Action::Branch([chosen, other]) => {
                let first = [chosen, other].map(|target| target as usize * self.plan.chunks);
                let any = self.lanes.split(step.inputs[0], &mut self.waiting, first);
                for (target, any) in [chosen, other].into_iter().zip(any) {
                    self.awaited[target as usize / 64] |= u64::from(any) << (target % 64);
                }
            }
            // These have compiled kernels, or are gone from a finished program.
            Action::Narrow(_) | Action::Wide(_) | Action::Controlled(..) | Action::Scan { .. } => {}
            Action::Declare(_) | Action::Poison(_) | Action::End => {}
        }
    }

    /// Makes active lanes wait at a segment.
    #[inline]
    fn send(&mut self, target: u32) {
        let waiting = &mut self.waiting[target as usize * self.plan.chunks..][..self.plan.chunks];
        waiting.iter_mut().zip(self.lanes.masks()).for_each(|(waiting, active)| *waiting |= active);
        self.awaited[target as usize / 64] |= 1 << (target % 64);
    }

    fn barrier(&mut self, step: &Step, is_for_workgroup: bool) {
        if let Some(races) = &mut self.races {
            races.synchronize(is_for_workgroup);
        }
        if !is_for_workgroup || self.lanes.masks() == self.present {
            return;
        }
        let groups = self.plan.groups_in(self.index).zip(0..).map(|(_, slot)| slot * self.plan.group_lanes);
        let mut arrived = groups
            .map(|first| first..first + self.plan.group_invocations)
            .filter(|group| group.clone().any(|lane| self.lanes.is_active(lane)));
        if let Some(absent) = arrived.find_map(|mut group| group.find(|&lane| !self.lanes.is_active(lane))) {
            self.report(Fault::DivergentBarrier, step, absent, |_| {
                "does not reach a barrier that others of its workgroup wait at".into()
            });
        }
    }
}
