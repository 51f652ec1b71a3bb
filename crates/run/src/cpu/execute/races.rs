//! Finds data races: two invocations touch one place, at least one writes, not both atomically, and nothing orders
//! them. Workgroups run one at a time while this is on.
//!
//! A barrier orders what its workgroup or subgroup did before it. An atomic write publishes what its workgroup did
//! before, to any workgroup that later uses the result of an atomic; which atomics they are is not looked at.

use rustc_hash::FxHashMap;
use shadewright_ir::Id;

use super::memory::Use;

#[derive(Clone, Copy)]
pub struct Visit {
    pub invocation: [u32; 3],
    pub origin: Id,
    pub usage: Use,
    group: u32,
    subgroup: usize,
    time: u64,
}

/// The last write to a place, and two reads since by different invocations: any writer differs from one of them.
#[derive(Default)]
struct History {
    write: Option<Visit>,
    reads: [Option<Visit>; 2],
}

#[derive(Default)]
pub struct Races {
    /// By store and byte; workgroup memory is apart, by object and byte.
    places: [FxHashMap<(usize, usize), History>; 2],
    time: u64,
    workgroup_barrier: u64,
    subgroup_barrier: u64,
    /// By workgroup, the time of its last atomic write. The current one is the last.
    published: Vec<u64>,
    has_acquired: bool,
}

impl Races {
    pub fn start_workgroup(&mut self) {
        self.places[1].clear();
        self.published.push(0);
        self.has_acquired = false;
    }

    pub fn synchronize(&mut self, is_for_workgroup: bool) {
        self.time += 1;
        self.subgroup_barrier = self.time;
        if is_for_workgroup {
            self.workgroup_barrier = self.time;
        }
    }

    pub fn atomic(&mut self, writes: bool, is_result_used: bool) {
        self.time += 1;
        self.has_acquired |= is_result_used;
        self.published.last_mut().into_iter().filter(|_| writes).for_each(|published| *published = self.time);
    }

    /// Notes an access to a place, and gives an earlier one that it races with.
    pub fn visit(
        &mut self,
        is_workgroup: bool,
        place: (usize, usize),
        invocation: [u32; 3],
        subgroup: usize,
        origin: Id,
        usage: Use,
    ) -> Option<Visit> {
        let visit =
            Visit { invocation, origin, usage, group: self.published.len() as u32 - 1, subgroup, time: self.time };
        let is_ordered = |earlier: &Visit| {
            let barrier = if earlier.subgroup == subgroup { self.subgroup_barrier } else { self.workgroup_barrier };
            match earlier.group == visit.group {
                true => earlier.invocation == invocation || earlier.time < barrier,
                false => self.has_acquired && earlier.time < self.published[earlier.group as usize],
            }
        };
        let history = self.places[usize::from(is_workgroup)].entry(place).or_default();
        let reads = history.reads.iter().filter(|_| usage != Use::Read);
        let conflicts =
            |earlier: &&Visit| (earlier.usage != Use::Atomic || usage != Use::Atomic) && !is_ordered(earlier);
        let found = [&history.write].into_iter().chain(reads).flatten().find(conflicts).copied();
        match history.reads[0] {
            _ if usage != Use::Read => *history = History { write: Some(visit), ..History::default() },
            Some(first) if !is_ordered(&first) => history.reads[1] = Some(visit),
            _ => history.reads[0] = Some(visit),
        }
        found
    }
}
