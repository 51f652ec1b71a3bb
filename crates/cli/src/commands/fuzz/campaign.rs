//! Trying a range of seeds, and keeping what was found in a folder from which the campaign can go on.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::{Value, json};
use shadewright_fuzz::{Corpus, Entry, Subject, page};

use super::tools::Tools;
use crate::files;

const SAVE_EVERY: Duration = Duration::from_secs(1);
const SEEDS_A_THREAD: u64 = 32;

/// All seeds before `next` have been tried.
struct Progress {
    identity: String,
    first: u64,
    next: u64,
    findings: Vec<Entry>,
}

impl Progress {
    fn load(folder: &Path, identity: String, first: u64) -> Result<Progress> {
        let path = folder.join("campaign.json");
        if !path.exists() {
            return Ok(Progress { identity, first, next: first, findings: Vec::new() });
        }
        let damaged = || format!("'{}' is damaged", path.display());
        let json: Value = serde_json::from_slice(&files::read(&path)?).with_context(damaged)?;
        ensure!(
            json["identity"] == *identity && json["first"] == first,
            "'{}' holds a campaign with other shaders, tools or first seed; choose another folder",
            folder.display()
        );
        let findings = json["findings"].as_array().and_then(|list| list.iter().map(Entry::from_json).collect());
        let (next, findings) =
            json["next"].as_u64().filter(|&next| next >= first).zip(findings).with_context(damaged)?;
        Ok(Progress { identity, first, next, findings })
    }

    fn save(&self, folder: &Path) -> Result<()> {
        let findings: Value = self.findings.iter().map(Entry::to_json).collect();
        let json = json!({"identity": self.identity, "first": self.first, "next": self.next, "findings": findings});
        let (record, json) = (folder.join("campaign.json"), json.to_string());
        let page =
            files::Output::new(folder.join("index.html"), page(self.next - self.first, &self.findings).into_bytes());
        files::write_all(vec![files::edited(&[&record], &record, json.as_bytes()), page])
    }
}

pub fn identity<'a>(subjects: impl Iterator<Item = &'a Subject>, tools: &Tools) -> String {
    let mut hasher = DefaultHasher::new();
    subjects.for_each(|subject| (subject.code.to_bytes(), subject.setup.to_json().to_string()).hash(&mut hasher));
    tools.identity().hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Says whether nothing was found.
pub fn run(corpus: &Corpus, tools: &Tools, identity: String, seeds: Range<u64>, folder: &Path) -> Result<bool> {
    let mut progress = Progress::load(folder, identity, seeds.start)?;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left, {msg}")?;
    let bar = ProgressBar::new(seeds.end - seeds.start).with_style(style).with_position(progress.next - seeds.start);
    // A tool's panic is a finding, not something to print.
    std::panic::set_hook(Box::new(|_| {}));
    let mut saved = Instant::now();
    while progress.next < seeds.end {
        bar.set_message(format!("{} findings", progress.findings.len()));
        let end = progress.next.saturating_add(SEEDS_A_THREAD * rayon::current_num_threads() as u64).min(seeds.end);
        let attempt = |seed| {
            let variant = corpus.variant(seed)?;
            let suspect = variant.attempt(tools).map(|failure| variant.investigate(failure, tools));
            bar.inc(1);
            tools.check().map(|()| suspect)
        };
        let suspects: Vec<_> = (progress.next..end).into_par_iter().map(attempt).collect::<Result<_>>()?;
        let known = progress.findings.len();
        for suspect in suspects.into_iter().flatten() {
            if let Some(entry) = progress.findings.iter_mut().find(|entry| entry.signature == suspect.signature) {
                entry.count += 1;
                continue;
            }
            let finding = suspect.reduce(tools);
            tools.check()?;
            let own = super::make_folder(&folder.join(finding.entry.folder()))?;
            finding.files.iter().try_for_each(|(name, bytes)| files::write(&own.join(name), bytes))?;
            bar.suspend(|| files::print(format!("{}: {}\n", own.display(), finding.entry.signature.escape_debug())))?;
            progress.findings.push(finding.entry);
        }
        progress.next = end;
        if saved.elapsed() >= SAVE_EVERY || progress.findings.len() > known {
            progress.save(folder)?;
            saved = Instant::now();
        }
    }
    bar.finish_and_clear();
    progress.save(folder)?;
    let (tried, found, page) = (progress.next - seeds.start, progress.findings.len(), folder.join("index.html"));
    let ending = if found == 1 { "" } else { "s" };
    files::print(format!("{tried} variants, {found} finding{ending}: {}\n", page.display()))?;
    Ok(found == 0)
}
