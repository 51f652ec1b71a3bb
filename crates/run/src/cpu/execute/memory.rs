//! Loads and stores.
//!
//! Memory is words that are read and written with relaxed atomics, which are plain moves, so that threads can share it.

use std::ops::BitOr;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::lanes::{Chunk, LANES, Lanes, are_equal, set_bits, vectorised};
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

/// The offsets of a chunk. Most are one for all lanes, or one word after another.
#[derive(Clone, Copy)]
enum Pattern {
    Same(u32),
    /// From this offset on.
    Words(u32),
    Other {
        highest: u32,
        any_bits: u32,
    },
}

impl Pattern {
    #[inline(always)]
    fn of(offsets: Chunk) -> Pattern {
        let first = offsets[0];
        if are_equal(offsets, [first; LANES]) {
            Pattern::Same(first)
        } else if are_equal(offsets, std::array::from_fn(|lane| first.wrapping_add(4 * lane as u32))) {
            Pattern::Words(first)
        } else {
            let fold = |combine: fn(u32, u32) -> u32| offsets.into_iter().fold(0, combine);
            Pattern::Other { highest: fold(u32::max), any_bits: fold(u32::bitor) }
        }
    }

    /// Whether all are multiples of `size`, and at most `last`.
    #[inline(always)]
    fn fits(self, last: u32, size: u32) -> bool {
        let (highest, any_bits) = match self {
            Pattern::Same(first) => (first, first),
            Pattern::Words(first) => (first.saturating_add(4 * (LANES as u32 - 1)), first),
            Pattern::Other { highest, any_bits } => (highest, any_bits),
        };
        highest <= last && any_bits & (size - 1) == 0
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
    /// At least as many as have not.
    unwritten: usize,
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
                View { own, is_written: vec![false; words * plan.groups_per_batch], ..View::default() }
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

    /// Loads, or stores a whole word, for each active lane of as many chunks as it can do at once, from `first` on. It
    /// stops at one where any lane, even an inactive one, is out of bounds or would read what was never written.
    #[inline(always)]
    fn transfer(&mut self, lanes: &Lanes, step: &Step, access: Access, first: usize, usage: Use) -> usize {
        let object = access.object.unwrap_or_else(|| lanes.get(step.inputs[0], first * LANES));
        let (description, plan) = (self.plan.objects.get(object), self.plan);
        let size = u32::from(access.size);
        let last = description.size.checked_sub(access.offset.saturating_add(size));
        let last = last.filter(|_| access.offset.is_multiple_of(size));
        let (Some(view), Some(last)) = (self.views.get_mut(object as usize), last) else { return first };
        let (start, mut footprint) = match description.backing {
            Backing::Store { store, start } => {
                (start, Some(&mut self.footprints[store]).filter(|footprint| !footprint.0.is_empty()))
            }
            _ => (0, None),
        };
        // An offset that all share, such as a loop's counter, needs one load for the whole batch.
        if let (Use::Read, None, Some(_), 4) = (usage, &footprint, access.object, size)
            && let Some(offset) = lanes.common(step.inputs[1]).filter(|&offset| Pattern::Same(offset).fits(last, size))
            && let Some(word) = view.shared.get((access.offset + offset) as usize / 4)
        {
            lanes.splat(step.outputs[0], word.load(Relaxed));
            return plan.chunks;
        }
        let [objects, offsets, values] =
            [step.inputs[0], step.inputs[1], *step.outputs.first().unwrap_or_else(|| &step.inputs[2])]
                .map(|row| lanes.row(row));
        for (chunk, &mask) in lanes.masks().iter().enumerate().skip(first).filter(|(_, mask)| **mask != 0) {
            let (pattern, offsets) = (Pattern::of(offsets[chunk].get()), offsets[chunk].as_array_of_cells());
            if !pattern.fits(last, size) || access.object.is_none() && !are_equal(objects[chunk].get(), [object; LANES])
            {
                return chunk;
            }
            let (mut base, mut words) = (access.offset as usize / 4, view.shared);
            let byte = |lane: usize| offsets[lane].get() + access.offset % 4;
            let index = |lane: usize| byte(lane) as usize / 4;
            if let Some(footprint) = &mut footprint {
                set_bits(mask).for_each(|lane| footprint.note(start + base + index(lane), usage));
            } else if words.is_empty() {
                let Some(slot) = plan.chunk_slots[chunk] else { return chunk };
                (base, words) = (base + slot * description.size.div_ceil(4) as usize, &view.own);
                if view.unwritten > 0 && usage == Use::Write {
                    view.unwritten -= set_bits(mask)
                        .filter(|&lane| !std::mem::replace(&mut view.is_written[base + index(lane)], true))
                        .count();
                } else if view.unwritten > 0 && !set_bits(mask).all(|lane| view.is_written[base + index(lane)]) {
                    return chunk;
                }
            }
            let (words, cells) = (&words[base..], values[chunk].as_array_of_cells());
            let read = |lane: usize| words[index(lane)].load(Relaxed) >> (byte(lane) % 4 * 8) & !0 >> (32 - 8 * size);
            match (usage, pattern) {
                (Use::Read, Pattern::Same(_)) => values[chunk].set([read(0); LANES]),
                (Use::Read, _) if size < 4 => (0..LANES).for_each(|lane| cells[lane].set(read(lane))),
                (Use::Read, Pattern::Words(_)) => {
                    cells.iter().zip(&words[index(0)..][..LANES]).for_each(|(cell, word)| cell.set(word.load(Relaxed)))
                }
                (Use::Read, _) => (0..LANES).for_each(|lane| cells[lane].set(words[index(lane)].load(Relaxed))),
                _ => set_bits(mask).for_each(|lane| words[index(lane)].store(cells[lane].get(), Relaxed)),
            }
        }
        plan.chunks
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
                _ if description.backing == Backing::Nothing => {
                    format!("{verb} through a null or wild pointer, or a descriptor beyond its array")
                }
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

    #[inline]
    pub(super) fn touch_word(&mut self, step: &Step, lane: usize, access: Access, usage: Use) -> Option<Place> {
        let offset = u64::from(self.lanes.get(step.inputs[1], lane)) + u64::from(access.offset);
        self.touch(step, lane, (self.lanes.get(step.inputs[0], lane), offset), access.size.into(), usage)
    }

    /// A load or a store. Chunks that cannot be done at once are done lane by lane.
    pub(super) fn transfer(&mut self, step: &Step, access: Access, usage: Use) {
        let has_helpers = usage == Use::Write && self.plan.launch.target.is_some();
        let is_plain = (access.size == 4 || usage == Use::Read) && self.races.is_none() && !has_helpers;
        let (size, mut chunk) = (access.size.into(), 0);
        while chunk < self.plan.chunks {
            if is_plain {
                chunk = vectorised(
                    #[inline(always)]
                    || self.memory.transfer(&self.lanes, step, access, chunk, usage),
                );
            }
            for lane in set_bits(self.lanes.masks().get(chunk).copied().unwrap_or(0)).map(|lane| chunk * LANES + lane) {
                match (self.touch_word(step, lane, access, usage), usage) {
                    (place, Use::Read) => {
                        self.lanes.set(step.outputs[0], lane, place.map_or(0, |place| self.memory.read(place, size)))
                    }
                    (Some(place), _) => self.memory.write(place, size, self.lanes.get(step.inputs[2], lane)),
                    (None, _) => {}
                }
            }
            chunk += 1;
        }
    }
}
