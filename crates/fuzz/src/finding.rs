//! From a variant that went wrong to a small shader that shows why.

use rayon::prelude::*;

use crate::compare::Expected;
use crate::reduce::undo_with;
use crate::trial::{attempt, measure, reference};
use crate::{Code, Entry, Failure, Log, ReduceOptions, Setup, Subject, Target, Variant, amber, reduce, undo};

/// A failing variant with only the edits that matter.
pub struct Suspect<'a> {
    /// Equal for failures that probably have one cause.
    pub signature: String,
    subject: &'a Subject,
    log: Log,
    code: Code,
    failure: Failure,
}

/// A reduced fault.
#[non_exhaustive]
pub struct Finding {
    /// The smallest shader that shows it.
    pub reduced: Code,
    /// For the page.
    pub entry: Entry,
    /// The contents of its folder, by name.
    pub files: Vec<(String, Vec<u8>)>,
}

impl<'a> Variant<'a> {
    /// Undoes the edits that a failure does not need.
    pub fn investigate(&self, failure: Failure, target: &dyn Target) -> Suspect<'a> {
        let (subject, kind) = (self.subject, failure.kind.clone());
        let (is_survivable, mut code, mut failure) = (failure.is_survivable(target), self.code.clone(), failure);
        let mut judge = |candidates: &[Code]| {
            failure = subject.attempt(target, &candidates[0]).filter(|it| it.kind == kind)?;
            code = candidates[0].clone();
            Some(0)
        };
        let log =
            if is_survivable { undo(&self.log, 1, &mut judge) } else { undo_with(&self.log, false, 1, &mut judge) };
        let mut names = log.names();
        names.retain(|name| !name.starts_with("opaque-") && *name != "injection-switch");
        names.sort_unstable();
        names.dedup();
        let signature = match (&failure.wrong, &names[..]) {
            (None, _) => kind,
            (_, []) => format!("{kind} of {} itself", subject.name),
            _ => format!("{kind} after {}", names.join(", ")),
        };
        Suspect { signature, subject, log, code, failure }
    }
}

impl Suspect<'_> {
    /// How the target fails on a candidate, if in the same way. Without `fixed`, the reference says what is right.
    fn fails(
        &self,
        target: &dyn Target,
        setup: &Setup,
        code: &Code,
        fixed: Option<&Expected>,
    ) -> Option<(Failure, Expected)> {
        let expected = fixed.cloned().or_else(|| reference(code, setup).ok())?;
        let failure = attempt(target, code, setup, &expected)?;
        (failure.kind == self.failure.kind).then_some((failure, expected))
    }

    /// Reduces it on all cores.
    pub fn reduce(&self, target: &dyn Target) -> Finding {
        if !self.failure.is_survivable(target) {
            return self.finding(self.code.clone(), self.failure.clone(), &self.subject.expected, &self.subject.setup);
        }
        let measured = measure(&self.code, &self.subject.setup, 2);
        let setup = measured.as_ref().map_or(&self.subject.setup, |(_, setup)| setup);
        // If the reference shares the fault, only the original's results can be trusted.
        let fixed = self.fails(target, setup, &self.code, None).is_none().then_some(&self.subject.expected);
        let (preserve_semantics, batch) =
            (fixed.is_some() && self.failure.wrong.is_some(), rayon::current_num_threads());
        let mut best = (self.code.clone(), self.failure.clone(), self.subject.expected.clone());
        let mut judge = |candidates: &[Code]| {
            let tried = candidates.par_iter().enumerate();
            let (first, (failure, expected)) =
                tried.find_map_first(|(at, code)| Some((at, self.fails(target, setup, code, fixed)?)))?;
            best = (candidates[first].clone(), failure, expected);
            Some(first)
        };
        // A shader that our front end refuses, or panics on, stays as it is.
        let work = || reduce(&self.code, &ReduceOptions { preserve_semantics, batch }, &mut judge);
        // So does one whose failure does not come again.
        if fixed.is_none() || self.fails(target, setup, &self.code, fixed).is_some() {
            drop(std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)));
        }
        let (reduced, failure, expected) = best;
        self.finding(reduced, failure, &expected, setup)
    }

    fn finding(&self, reduced: Code, failure: Failure, expected: &Expected, setup: &Setup) -> Finding {
        let extension = reduced.extension();
        let mut files = vec![
            (format!("original.{extension}"), self.subject.code.to_bytes()),
            (format!("variant.{extension}"), self.code.to_bytes()),
            ("variant.edits.json".into(), self.log.to_json().to_string().into()),
            (format!("reduced.{extension}"), reduced.to_bytes()),
            ("reduced.json".into(), setup.to_json().to_string().into()),
            ("message.txt".into(), failure.message.clone().into()),
        ];
        if let Some((difference, actual)) = &failure.wrong {
            let pictures = [("expected.png", &expected.resources), ("actual.png", actual)].into_iter();
            files.extend(
                pictures.filter_map(|(name, all)| Some((name.into(), all[difference.resource].to_png().ok()?))),
            );
        }
        amber::add_script(&mut files, &reduced, setup, &failure, expected);
        let [before, after] = [&self.subject.code, &self.code].map(Code::listing);
        let entry = Entry {
            signature: self.signature.clone(),
            shader: self.subject.name.clone(),
            seed: self.log.seed,
            count: 1,
            message: failure.message,
            difference: similar::TextDiff::from_lines(&before, &after).unified_diff().to_string(),
            reduced: reduced.listing(),
            files: files.iter().map(|(name, _)| name.clone()).collect(),
        };
        Finding { reduced, entry, files }
    }
}
