//! Keeps the first report of each kind for each instruction, where first means in the order of workgroups.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use shadewright_ir::Id;

use super::Batch;
use crate::cpu::program::{GROUP_ID, LOCAL_ID, Step};
use crate::{Fault, Location, Report};

/// Each report, after the batch that it was made in.
#[derive(Default)]
pub struct Findings(FxHashMap<(Id, Fault), (u64, Report)>);

impl Findings {
    pub fn merge(&mut self, other: Findings) {
        for (key, found) in other.0 {
            match self.0.entry(key) {
                Entry::Occupied(mut entry) if found.0 < entry.get().0 => drop(entry.insert(found)),
                entry => drop(entry.or_insert(found)),
            }
        }
    }

    /// In the order of the module, with one of each kind for each source line.
    pub fn into_reports(self) -> Vec<Report> {
        let mut found: Vec<_> = self.0.into_iter().collect();
        let line = |report: &Report| if let Location::Line { line, .. } = report.location { line } else { 0 };
        found.sort_by_key(|((id, fault), (batch, report))| (line(report), *fault, *batch, *id));
        let mut reports: Vec<Report> = found.into_iter().map(|(_, (_, report))| report).collect();
        reports.dedup_by(|later, first| (later.fault, &later.location) == (first.fault, &first.location));
        reports
    }
}

impl Batch<'_> {
    /// The global id of the invocation in a lane.
    pub(super) fn invocation(&self, lane: usize) -> [u32; 3] {
        let id = |axis: usize| {
            self.lanes
                .get(GROUP_ID[axis], lane)
                .wrapping_mul(self.plan.launch.group_size[axis])
                .wrapping_add(self.lanes.get(LOCAL_ID[axis], lane))
        };
        [0, 1, 2].map(id)
    }

    /// A helper invocation is past the edge of the picture or discarded, so what it reads is of no account.
    #[cold]
    pub(super) fn report(&mut self, fault: Fault, step: &Step, lane: usize, message: impl FnOnce(&Self) -> String) {
        if !self.findings.0.contains_key(&(step.origin, fault)) && !self.is_helper(lane) {
            let report = Report {
                fault,
                location: Location::of(self.plan.module, step.origin),
                invocation: self.invocation(lane),
                message: message(self),
            };
            self.findings.0.insert((step.origin, fault), (self.index, report));
        }
    }
}
