//! Loads, stores and atomics.
//!
//! Memory is words that are read and written with relaxed atomics, which are plain moves, so that threads can share it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::lanes::{Chunk, LANES, Mask, set_bits};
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

/// For each word of a store, a bit for each [`Use`] that one thread has made of it. Empty if it is not kept.
#[derive(Default)]
pub struct Footprint(Vec<[u64; 3]>);

impl Footprint {
    #[inline]
    fn note(&mut self, word: usize, usage: Use) {
        if let Some(bits) = self.0.get_mut(word / 64) {
            bits[usage as usize] |= 1 << (word % 64);
        }
    }

    /// Adds another thread's. False if the order of the two threads may have mattered.
    pub fn absorb(&mut self, other: &Footprint) -> bool {
        let clash = |[read, write, atomic]: [u64; 3], [_, other_write, other_atomic]: [u64; 3]| {
            (read | write | atomic) & other_write | (read | write) & other_atomic
        };
        self.0.iter_mut().zip(&other.0).all(|(mine, &theirs)| {
            let is_clear = clash(*mine, theirs) | clash(theirs, *mine) == 0;
            mine.iter_mut().zip(theirs).for_each(|(mine, theirs)| *mine |= theirs);
            is_clear
        })
    }
}

/// An object as one thread has it.
#[derive(Default)]
struct View<'a> {
    /// The object's words in a store; for workgroup memory, `own` has them, for one workgroup after another.
    shared: &'a [AtomicU32],
    own: Vec<AtomicU32>,
    /// Whether each of `own` has been written.
    is_written: Vec<bool>,
}

pub struct Memory<'a> {
    plan: &'a Plan<'a>,
    views: Vec<View<'a>>,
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
                View { shared: &[], own, is_written: vec![false; words * plan.groups_per_batch] }
            }
            (Backing::Nothing, _) => View::default(),
        });
        let footprint = |(index, store): (usize, &Vec<_>)| {
            Footprint(vec![[0; 3]; if is_shared && plan.writes(index) { store.len().div_ceil(64) } else { 0 }])
        };
        Memory { plan, views: views.collect(), footprints: stores.iter().enumerate().map(footprint).collect() }
    }

    pub fn start_workgroups(&mut self) {
        for (view, object) in self.views.iter_mut().zip(&self.plan.objects.list) {
            view.own.iter_mut().for_each(|word| *word.get_mut() = 0);
            view.is_written.fill(object.backing == Backing::Workgroup { is_zeroed: true });
        }
    }

    #[inline]
    fn word(&self, place: Place) -> &AtomicU32 {
        let view = &self.views[place.object];
        view.shared.get(place.byte / 4).unwrap_or_else(|| &view.own[place.byte / 4])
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

    /// Loads or stores a whole word for each active lane of a chunk, at once. False, with nothing done, if any lane,
    /// even an inactive one, is out of bounds or would read what was never written.
    #[inline]
    fn transfer(
        &mut self,
        object: usize,
        first_lane: usize,
        mask: Mask,
        offsets: Chunk,
        values: &mut Chunk,
        usage: Use,
    ) -> bool {
        let (Some(view), Some(description)) = (self.views.get_mut(object), self.plan.objects.list.get(object)) else {
            return false;
        };
        // A misaligned offset becomes a huge index.
        let indices = offsets.map(|offset| offset.rotate_right(2));
        if indices.iter().fold(0, |most, &index| most.max(index)) >= description.size / 4 {
            return false;
        }
        let (mut indices, mut words) = (indices.map(|index| index as usize), view.shared);
        if let Backing::Store { store, start } = description.backing {
            let footprint = &mut self.footprints[store];
            if !footprint.0.is_empty() {
                set_bits(mask).for_each(|lane| footprint.note(start + indices[lane], usage));
            }
        } else {
            let slot = first_lane / self.plan.group_lanes;
            let base = slot * description.size.div_ceil(4) as usize;
            (indices, words) = (indices.map(|index| base + index), &view.own);
            if slot != (first_lane + LANES - 1) / self.plan.group_lanes && self.plan.groups_per_batch > 1
                || slot >= self.plan.groups_per_batch
            {
                return false;
            } else if usage == Use::Write {
                set_bits(mask).for_each(|lane| view.is_written[indices[lane]] = true);
            } else if !indices.iter().fold(true, |all, &index| all & view.is_written[index]) {
                return false;
            }
        }
        match usage {
            Use::Read => *values = indices.map(|index| words[index].load(Relaxed)),
            _ => set_bits(mask).for_each(|lane| words[indices[lane]].store(values[lane], Relaxed)),
        }
        true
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
            let (verb, name, length) = (usage.verb(), &description.name, description.size);
            self.report(Fault::OutOfBounds, step, lane, |_| match offset {
                _ if description.backing == Backing::Nothing => format!("{verb} through {name}"),
                0xffff_ffff.. => format!("{verb} outside an array in {name}"),
                _ if offset + size as u64 <= length.into() => {
                    format!("{verb} {name} at byte {offset}, which is misaligned")
                }
                _ => format!("{verb} {name} at byte {offset}, but it has {length} bytes"),
            });
            return None;
        }
        let mut place = Place { object: object as usize, byte: offset as usize };
        let key = if let Backing::Store { store, start } = description.backing {
            (place.byte / 4..(place.byte + size).div_ceil(4))
                .for_each(|word| self.memory.footprints[store].note(start + word, usage));
            (store, 4 * start + place.byte)
        } else {
            place.byte += lane / plan.group_lanes * description.size.next_multiple_of(4) as usize;
            let is_written =
                &mut self.memory.views[place.object].is_written[place.byte / 4..(place.byte + size).div_ceil(4)];
            let was_written = is_written[0];
            is_written.iter_mut().for_each(|is_written| *is_written |= usage != Use::Read);
            if !was_written && usage != Use::Write && !matches!(step.action, Action::Atomic(_, Atomic::Exchange)) {
                self.report(Fault::Uninitialized, step, lane, |_| {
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

    fn touch_word(&mut self, step: &Step, lane: usize, access: Access, usage: Use) -> Option<Place> {
        let offset = u64::from(self.lanes.get(step.inputs[1], lane)) + u64::from(access.offset);
        self.touch(step, lane, (self.lanes.get(step.inputs[0], lane), offset), access.size.into(), usage)
    }

    /// The object and the offsets of a chunk, if it can take the quick way.
    #[inline]
    fn whole_words(&self, step: &Step, access: Access, chunk: usize) -> Option<(usize, Chunk)> {
        let objects =
            || Some(self.lanes.row(step.inputs[0])[chunk].get()).filter(|objects| *objects == [objects[0]; LANES]);
        let object =
            access.object.or_else(|| Some(objects()?[0])).filter(|_| access.size == 4 && self.races.is_none())?;
        Some((
            object as usize,
            self.lanes.row(step.inputs[1])[chunk].get().map(|offset| offset.saturating_add(access.offset)),
        ))
    }

    pub(super) fn load(&mut self, step: &Step, access: Access) {
        for chunk in 0..self.plan.chunks {
            let (mask, mut values) = (self.lanes.masks()[chunk], [0; LANES]);
            if mask == 0 {
                continue;
            }
            let quick = self.whole_words(step, access, chunk);
            if !quick.is_some_and(|(object, offsets)| {
                self.memory.transfer(object, chunk * LANES, mask, offsets, &mut values, Use::Read)
            }) {
                for lane in set_bits(mask) {
                    let place = self.touch_word(step, chunk * LANES + lane, access, Use::Read);
                    values[lane] = place.map_or(0, |place| self.memory.read(place, access.size.into()));
                }
            }
            self.lanes.row(step.outputs[0])[chunk].set(values);
        }
    }

    pub(super) fn store(&mut self, step: &Step, access: Access) {
        for chunk in 0..self.plan.chunks {
            let (mask, mut values) = (self.lanes.masks()[chunk], self.lanes.row(step.inputs[2])[chunk].get());
            let quick =
                self.whole_words(step, access, chunk).filter(|_| mask != 0 && self.plan.launch.target.is_none());
            if !quick.is_some_and(|(object, offsets)| {
                self.memory.transfer(object, chunk * LANES, mask, offsets, &mut values, Use::Write)
            }) {
                for lane in set_bits(mask) {
                    let place = self.touch_word(step, chunk * LANES + lane, access, Use::Write);
                    place.into_iter().for_each(|place| self.memory.write(place, access.size.into(), values[lane]));
                }
            }
        }
    }

    /// Invocations take their turns in order. Only 32-bit atomics ever run on several threads.
    pub(super) fn atomic(&mut self, step: &Step, access: Access, atomic: Atomic) {
        let size = usize::from(access.size);
        for lane in self.lanes.active().collect::<Vec<_>>() {
            let [value, comparator] =
                [2, 4].map(|first| self.lanes.get_wide(step.inputs.get(first..).unwrap_or(&[]), lane));
            let update = |old: u64| match atomic {
                Atomic::Exchange => value,
                Atomic::CompareExchange if old == comparator => value,
                Atomic::Load | Atomic::CompareExchange => old,
                Atomic::Update(kernel) => kernel.apply([old, value, 0, 0]).map_or(old, |result| result.0),
            };
            let old = match self.touch_word(step, lane, access, Use::Atomic) {
                Some(place) if size == 4 => self
                    .memory
                    .word(place)
                    .fetch_update(Relaxed, Relaxed, |old| Some(update(old.into()) as u32))
                    .unwrap_or(0)
                    .into(),
                Some(place) => {
                    let parts = (0..size).step_by(4);
                    let old = parts
                        .clone()
                        .fold(0, |old, at| old | u64::from(self.memory.read(place.plus(at), size.min(4))) << (8 * at));
                    parts.for_each(|at| {
                        self.memory.write(place.plus(at), size.min(4), (update(old) >> (8 * at)) as u32)
                    });
                    old
                }
                None => 0,
            };
            self.lanes.set_wide(&step.outputs, lane, old);
        }
        self.races.iter_mut().for_each(|races| races.atomic(atomic != Atomic::Load, !step.outputs.is_empty()));
    }
}
