//! A campaign's folder: its record, its page, and a folder for each finding.

use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use shadewright_fuzz::{Campaign, Corpus, Finding, Keeper};

use super::tools::Tools;
use crate::files::{self, Output};

const RECORD: &str = "campaign.json";
const PAGE: &str = "index.html";
const SAVE_EVERY: Duration = Duration::from_secs(1);

struct Folder<'a> {
    path: &'a Path,
    tools: &'a Tools,
    bar: ProgressBar,
    /// When the record was last written, unless it lacks a finding.
    saved: Mutex<Option<Instant>>,
}

impl Folder<'_> {
    fn save(&self, campaign: &Campaign) -> Result<()> {
        let (record, json) = (self.path.join(RECORD), campaign.to_json().to_string());
        let page = Output::new(self.path.join(PAGE), campaign.page().into_bytes());
        files::write_all(vec![files::edited(&[&record], &record, json.as_bytes()), page])
    }
}

impl Keeper for Folder<'_> {
    type Error = anyhow::Error;

    fn check(&self) -> Result<()> {
        self.tools.check()
    }

    fn tried(&self) {
        self.bar.inc(1);
    }

    fn found(&self, finding: &Finding) -> Result<()> {
        let own = self.path.join(finding.entry.folder());
        files::make_folder(&own)?;
        files::write_all(finding.files.iter().map(|(name, bytes)| Output::new(own.join(name), bytes)).collect())?;
        *self.saved.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.bar.suspend(|| files::print(format!("{}: {}\n", own.display(), finding.entry.signature.escape_debug())))
    }

    fn advanced(&self, campaign: &Campaign) -> Result<()> {
        self.bar.set_message(format!("{} findings", campaign.findings().len()));
        let mut saved = self.saved.lock().unwrap_or_else(PoisonError::into_inner);
        if saved.is_none_or(|time| time.elapsed() >= SAVE_EVERY) {
            self.save(campaign)?;
            *saved = Some(Instant::now());
        }
        Ok(())
    }
}

/// Runs `campaign`, from where the folder says that it stopped. Says whether nothing was found.
pub fn run(mut campaign: Campaign, corpus: &Corpus, tools: &Tools, seeds: Range<u64>, path: &Path) -> Result<bool> {
    if let Some(stored) = super::read_json(&path.join(RECORD))? {
        campaign = campaign.resume(&stored).with_context(|| format!("'{}'", path.display()))?;
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left, {msg}")?;
    let bar = ProgressBar::new(seeds.end - seeds.start).with_style(style).with_position(campaign.tried());
    let folder = Folder { path, tools, bar, saved: Mutex::new(Some(Instant::now())) };
    // A tool's panic is a finding, not something to print.
    std::panic::set_hook(Box::new(|_| {}));
    campaign.run(corpus, tools, seeds.end, &folder)?;
    folder.bar.finish_and_clear();
    folder.save(&campaign)?;
    let (tried, found) = (campaign.tried(), campaign.findings().len());
    let ending = if found == 1 { "" } else { "s" };
    files::print(format!("{tried} variants, {found} finding{ending}: {}\n", path.join(PAGE).display()))?;
    Ok(found == 0)
}
