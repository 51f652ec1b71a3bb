//! The memory that one thread sees, and the checks on each use of it.
//!
//! Memory is words that are read and written with relaxed atomics, which are plain moves, so that threads can share it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::footprint::Footprint;
use super::{Batch, Plan};
use crate::cpu::objects::Backing;
use crate::cpu::program::{Access, Action, Atomic, HELPER, Step};
use crate::{Fault, Location};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Atomic,
}

impl Use {
    fn verb(self) -> &'static str {
        ["reads", "writes", "updates"][self as usize]
    }
}

/// An object as one thread has it.
#[derive(Default)]
pub struct View<'a> {
    /// The object's words in a store; for workgroup memory, `own` has them, for one workgroup after another.
    pub shared: &'a [AtomicU32],
    pub own: Vec<AtomicU32>,
    /// Whether each of `own` has been written.
    pub is_written: Vec<bool>,
    /// At least as many as have not.
    pub unwritten: usize,
}

pub struct Memory<'a> {
    plan: &'a Plan<'a>,
    /// By object.
    pub(super) views: Vec<View<'a>>,
    /// By store.
    pub footprints: Vec<Footprint>,
}

/// Some bytes of an object that an invocation may touch.
#[derive(Clone, Copy)]
pub struct Place {
    object: usize,
    byte: usize,
}

impl<'a> Memory<'a> {
    pub fn new(plan: &'a Plan<'a>, stores: &'a [Vec<AtomicU32>], is_shared: bool) -> Memory<'a> {
        let views = plan.objects.list.iter().map(|object| match (object.backing, object.size.div_ceil(4) as usize) {
            (Backing::Store { store, start }, words) => {
                View { shared: &stores[store][start..start + words], ..View::default() }
            }
            (Backing::Workgroup { .. }, words) => {
                let own = (0..words * plan.groups_per_batch).map(|_| AtomicU32::new(0)).collect();
                View { own, is_written: vec![false; words * plan.groups_per_batch], ..View::default() }
            }
            (Backing::Nothing, _) => View::default(),
        });
        let footprint = |(index, store): (usize, &Vec<_>)| {
            Footprint::new(if is_shared && plan.writes(index) { store.len() } else { 0 })
        };
        Memory { plan, views: views.collect(), footprints: stores.iter().enumerate().map(footprint).collect() }
    }

    pub fn start_workgroups(&mut self) {
        for (view, object) in self.views.iter_mut().zip(&self.plan.objects.list) {
            view.own.iter_mut().for_each(|word| *word.get_mut() = 0);
            let is_zeroed = object.backing == Backing::Workgroup { is_zeroed: true };
            view.is_written.fill(is_zeroed);
            view.unwritten = if is_zeroed { 0 } else { view.own.len() };
        }
    }

    #[inline]
    pub fn word(&self, place: Place) -> &AtomicU32 {
        let view = &self.views[place.object];
        view.shared.get(place.byte / 4).unwrap_or_else(|| &view.own[place.byte / 4])
    }

    /// An object's words, if it is in a store that nothing writes. No read of those can race, or needs noting.
    pub fn fixed_words(&self, object: u32) -> Option<&'a [AtomicU32]> {
        let is_fixed =
            matches!(self.plan.objects.get(object).backing, Backing::Store { store, .. } if !self.plan.writes(store));
        is_fixed.then(|| self.views[object as usize].shared)
    }

    /// Up to four bytes within one word.
    #[inline]
    pub fn read(&self, place: Place, size: usize) -> u32 {
        self.word(place).load(Relaxed) >> (place.byte % 4 * 8) & u32::MAX >> (32 - 8 * size)
    }

    /// Another thread writing the rest of the word at the same time shows in the footprints.
    #[inline]
    pub fn write(&self, place: Place, size: usize, value: u32) {
        let (word, shift) = (self.word(place), place.byte % 4 * 8);
        let mask = u32::MAX >> (32 - 8 * size) << shift;
        word.store(word.load(Relaxed) & !mask | value << shift & mask, Relaxed);
    }
}

impl Place {
    pub fn plus(self, bytes: usize) -> Place {
        Place { byte: self.byte + bytes, ..self }
    }
}

impl Batch<'_> {
    pub(super) fn is_helper(&self, lane: usize) -> bool {
        self.lanes.get(HELPER, lane) != 0
    }

    /// Checks and notes one invocation's use of `size` bytes at an offset in an object. `None` if it must not happen.
    #[inline(always)]
    pub(super) fn touch(
        &mut self,
        step: &Step,
        lane: usize,
        (object, offset): (u32, u64),
        size: usize,
        usage: Use,
    ) -> Option<Place> {
        let (plan, description) = (self.plan, self.plan.objects.get(object));
        if usage != Use::Read && self.is_helper(lane) {
            return None;
        } else if offset + size as u64 > description.size.into()
            || description.image.is_none() && offset % size.min(4) as u64 != 0
        {
            self.report(Fault::OutOfBounds, step, lane, move |_| description.refusal(usage.verb(), offset, size));
            return None;
        }
        let mut place = Place { object: object as usize, byte: offset as usize };
        let key = if let Backing::Store { store, start } = description.backing {
            for word in place.byte / 4..(place.byte + size).div_ceil(4) {
                self.memory.footprints[store].note(start + word, usage);
            }
            (store, 4 * start + place.byte)
        } else {
            place.byte += lane / plan.group_lanes * description.size.next_multiple_of(4) as usize;
            let is_written =
                &mut self.memory.views[place.object].is_written[place.byte / 4..(place.byte + size).div_ceil(4)];
            let was_written = is_written[0];
            is_written.iter_mut().for_each(|is_written| *is_written |= usage != Use::Read);
            if !was_written && usage != Use::Write && !matches!(step.action, Action::Atomic(_, Atomic::Exchange)) {
                self.report(Fault::Uninitialized, step, lane, move |_| {
                    format!("{} {} where nothing has been written", usage.verb(), description.name)
                });
            }
            (place.object, place.byte)
        };
        if self.races.is_some() && !self.is_helper(lane) {
            self.look_for_race(step, lane, object, key, usage);
        }
        Some(place)
    }

    #[cold]
    fn look_for_race(&mut self, step: &Step, lane: usize, object: u32, key: (usize, usize), usage: Use) {
        let (description, invocation, subgroup) =
            (self.plan.objects.get(object), self.invocation(lane), lane / self.plan.launch.subgroup_size as usize);
        let is_workgroup = matches!(description.backing, Backing::Workgroup { .. });
        let Some(other) = self
            .races
            .as_mut()
            .and_then(|races| races.visit(is_workgroup, key, invocation, subgroup, step.origin, usage))
        else {
            return;
        };
        self.report(Fault::Race, step, lane, |this| {
            let ([x, y, z], location) = (other.invocation, Location::of(this.plan.module, other.origin));
            format!(
                "{} {} in a race with invocation ({x}, {y}, {z}), which {} it at {location}",
                usage.verb(),
                description.name,
                other.usage.verb()
            )
        });
    }

    #[inline]
    pub(super) fn touch_word(&mut self, step: &Step, lane: usize, access: Access, usage: Use) -> Option<Place> {
        let offset = u64::from(self.lanes.get(step.inputs[1], lane)) + u64::from(access.offset);
        self.touch(step, lane, (self.lanes.get(step.inputs[0], lane), offset), access.size.into(), usage)
    }
}
