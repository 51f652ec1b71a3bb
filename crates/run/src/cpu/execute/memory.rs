//! Loads and stores.
//!
//! Memory is words that are read and written with relaxed atomics, which are plain moves, so that threads can share it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::lanes::{LANES, Lanes, set_bits, vectorised};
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
        let [objects, offsets, values] =
            [step.inputs[0], step.inputs[1], *step.outputs.first().unwrap_or_else(|| &step.inputs[2])]
                .map(|row| lanes.row(row));
        for (chunk, &mask) in lanes.masks().iter().enumerate().skip(first).filter(|(_, mask)| **mask != 0) {
            let offsets = offsets[chunk].get();
            let (mut signs, mut low_bits) = (0, 0);
            for offset in offsets {
                (signs, low_bits) = (signs | last.wrapping_sub(offset), low_bits | offset);
            }
            if (signs | low_bits) >> 31 != 0
                || low_bits & (size - 1) != 0
                || access.object.is_none() && objects[chunk].get() != [object; LANES]
            {
                return chunk;
            }
            let (mut base, mut words) = (access.offset as usize / 4, view.shared);
            let byte = |lane: usize| offsets[lane] + access.offset % 4;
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
            // Most loads are of one word for all, or of one word after another.
            let has_stride = |stride: u32| {
                (0..LANES).fold(0, |any, lane| any | offsets[lane] ^ offsets[0].wrapping_add(stride * lane as u32)) == 0
            };
            match usage {
                Use::Read if size < 4 => (0..LANES).for_each(|lane| {
                    cells[lane].set(words[index(lane)].load(Relaxed) >> (byte(lane) % 4 * 8) & !(!0 << (8 * size)))
                }),
                Use::Read if has_stride(0) => values[chunk].set([words[index(0)].load(Relaxed); LANES]),
                Use::Read if has_stride(4) => {
                    cells.iter().zip(&words[index(0)..][..LANES]).for_each(|(cell, word)| cell.set(word.load(Relaxed)))
                }
                Use::Read => (0..LANES).for_each(|lane| cells[lane].set(words[index(lane)].load(Relaxed))),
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
