//! Which register each resource gets.
//!
//! Binding N of set M is register N of space M. But an array takes a register for each element, shader model 5.0 has no
//! spaces, and Vulkan lets several variables share a binding. So a resource whose own registers are taken moves to the
//! next free ones, after all those that can stay have been placed.

use std::collections::BTreeMap;

use shadewright_lift::Slot;

use crate::RegisterClass;

/// The registers that one resource would like.
#[derive(Clone, Copy)]
pub struct Wish {
    pub class: RegisterClass,
    pub slot: Slot,
    /// `None` for an array without an end.
    pub count: Option<u32>,
}

/// The runs of registers that are taken: where each starts, and one past its end.
#[derive(Default)]
pub struct Registers {
    runs: BTreeMap<(RegisterClass, Slot), u64>,
}

impl Wish {
    fn end(self) -> u64 {
        self.count.map_or(1 << 32, |count| u64::from(self.slot.binding) + u64::from(count.max(1)))
    }
}

impl Registers {
    /// The end of the last run that starts before `end`, in the space of `wish`.
    fn last_end(&self, wish: Wish, end: u64) -> u64 {
        let [first, last] =
            [0, u32::try_from(end - 1).unwrap_or(u32::MAX)].map(|binding| Slot { binding, ..wish.slot });
        self.runs.range((wish.class, first)..=(wish.class, last)).next_back().map_or(0, |(_, &end)| end)
    }

    /// Takes the registers, if all are free.
    pub fn take(&mut self, wish: Wish) -> bool {
        let is_free = self.last_end(wish, wish.end()) <= wish.slot.binding.into();
        self.runs.extend(is_free.then_some(((wish.class, wish.slot), wish.end())));
        is_free
    }

    /// Takes those after the last that are taken in the space, or else the first of a space that is not in use.
    pub fn take_elsewhere(&mut self, wish: Wish) -> Slot {
        let slot = match u32::try_from(self.last_end(wish, 1 << 32)) {
            Ok(binding) => Slot { binding, ..wish.slot },
            Err(_) => {
                let last = self.runs.range(..=(wish.class, Slot { set: u32::MAX, binding: u32::MAX })).next_back();
                Slot { set: last.map_or(0, |((_, slot), _)| slot.set.saturating_add(1)), binding: 0 }
            }
        };
        self.take(Wish { slot, ..wish });
        slot
    }
}
