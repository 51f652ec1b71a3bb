//! What a run has to say: the first report of each kind for each instruction, and all that was printed.
//!
//! First means in the order of workgroups, so neither depends on which thread ran what.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use shadewright_ir::Id;
use shadewright_source::limits::run::PRINTED_BYTES;

use super::chunk::{LANES, agreement, sets};
use super::{Batch, Stop};
use crate::cpu::program::{GROUP_ID, LOCAL_ID, Step};
use crate::cpu::taint::{FIRST_CAUSE, UNINITIALIZED};
use crate::{Error, Fault, Location, Report};

/// Something that was said, with the batch that said it.
struct Said<T> {
    batch: u64,
    what: T,
}

#[derive(Default)]
pub struct Findings {
    reports: FxHashMap<(Id, Fault), Said<Report>>,
    printed: Vec<Said<String>>,
    printed_bytes: usize,
}

impl Findings {
    pub fn merge(&mut self, mut other: Findings) {
        self.printed.append(&mut other.printed);
        for (key, found) in other.reports {
            match self.reports.entry(key) {
                Entry::Occupied(mut entry) if found.batch < entry.get().batch => drop(entry.insert(found)),
                entry => drop(entry.or_insert(found)),
            }
        }
    }

    pub fn take_printed(&mut self) -> impl Iterator<Item = String> {
        self.printed.sort_by_key(|said| said.batch);
        self.printed.drain(..).map(|said| said.what)
    }

    /// In the order of the module, with one of each kind for each source line.
    pub fn into_reports(self) -> Vec<Report> {
        let mut found: Vec<_> = self.reports.into_iter().collect();
        let line = |report: &Report| if let Location::Line { line, .. } = report.location { line } else { 0 };
        found.sort_by_key(|((id, fault), said)| (line(&said.what), *fault, said.batch, *id));
        let mut reports: Vec<Report> = found.into_iter().map(|(_, said)| said.what).collect();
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

    pub(super) fn report(&mut self, fault: Fault, step: &Step, lane: usize, message: impl FnOnce(&Self) -> String) {
        self.report_at(fault, step.origin, lane, message);
    }

    /// A helper invocation is past the edge of the picture or discarded, so what it reads is of no account.
    #[cold]
    fn report_at(&mut self, fault: Fault, origin: Id, lane: usize, message: impl FnOnce(&Self) -> String) {
        if !self.findings.reports.contains_key(&(origin, fault)) && !self.is_helper(lane) {
            let location = Location::of(self.plan.module, origin);
            let what = Report { fault, location, invocation: self.invocation(lane), message: message(self) };
            self.findings.reports.insert((origin, fault), Said { batch: self.index, what });
        }
    }

    /// Reports each thing that has spoilt a shadow. An undefined result is reported where it arose, since that is
    /// the line to change.
    #[inline]
    pub(super) fn check(&mut self, step: &Step, purpose: &str) {
        for chunk in 0..self.plan.chunks {
            let shadows = self.lanes.row(step.inputs[0])[chunk].get();
            for (first, _) in sets(self.lanes.masks()[chunk] & !agreement(shadows, [0; LANES]), [&shadows]) {
                let lane = chunk * LANES + first;
                if shadows[first] == UNINITIALIZED {
                    self.report(Fault::Uninitialized, step, lane, |_| format!("{purpose} an uninitialised value"));
                } else if let Some(cause) = self.plan.causes.get((shadows[first] - FIRST_CAUSE) as usize) {
                    let message = |_: &Self| format!("{}, and {purpose} the undefined result", cause.deed);
                    self.report_at(Fault::UndefinedResult, cause.origin, lane, message);
                }
            }
        }
    }

    #[cold]
    pub(super) fn print(&mut self, step: &Step, message: usize) {
        let (arguments, _) = step.inputs.as_chunks();
        for lane in self.lanes.active().filter(|&lane| !self.is_helper(lane)).collect::<Vec<_>>() {
            let what = self.plan.messages[message].text(arguments.iter().map(|&rows| self.lanes.number(rows, lane)));
            // Each is a line.
            self.findings.printed_bytes += what.len() + 1;
            if self.findings.printed_bytes > PRINTED_BYTES.most {
                self.stop.get_or_insert(Stop::Failed(Box::new(Error::Limit(PRINTED_BYTES))));
                return;
            }
            self.findings.printed.push(Said { batch: self.index, what });
        }
    }
}
