//! Trying a range of seeds, with a record from which the campaign can go on later.
//!
//! What is found depends only on the shaders, the tools and the seeds: not on the number of threads, nor on where the
//! campaign was interrupted.

use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{Corpus, Entry, Error, Finding, Result, Subject, Target, page};

/// Seeds are tried in rounds of this many for each thread. Findings are reduced between rounds.
const SEEDS_A_THREAD: u64 = 32;

/// Is told how a campaign goes, and keeps what it finds. An error stops the campaign.
pub trait Keeper: Sync {
    /// Why the campaign cannot go on.
    type Error: From<Error> + Send;

    /// Fails if the target's answers so far cannot be trusted, as when its compiler could not be started.
    fn check(&self) -> std::result::Result<(), Self::Error> {
        Ok(())
    }

    /// One more variant has been tried, on any thread.
    fn tried(&self) {}

    /// The first failure with some signature has been reduced.
    fn found(&self, finding: &Finding) -> std::result::Result<(), Self::Error>;

    /// A round is over, so this is a time to store the campaign.
    fn advanced(&self, campaign: &Campaign) -> std::result::Result<(), Self::Error>;
}

/// How far a campaign has come, and what it has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Campaign {
    /// A hash of all that decides the findings.
    identity: String,
    first_seed: u64,
    /// All seeds before this one have been tried.
    next_seed: u64,
    findings: Vec<Entry>,
}

impl Campaign {
    /// A campaign that has tried nothing. `shaders` are its subjects and then its donors, and `tools` is any text that
    /// tells its target from others.
    pub fn new<'a>(shaders: impl IntoIterator<Item = &'a Subject>, tools: &str, first_seed: u64) -> Campaign {
        let mut hasher = DefaultHasher::new();
        for shader in shaders {
            (shader.code.to_bytes(), shader.setup.to_json().to_string()).hash(&mut hasher);
        }
        tools.hash(&mut hasher);
        Campaign {
            identity: format!("{:016x}", hasher.finish()),
            first_seed,
            next_seed: first_seed,
            findings: Vec::new(),
        }
    }

    /// Goes on from what [`Campaign::to_json`] gave. Fails if that is of another campaign, or damaged.
    pub fn resume(self, stored: &Value) -> Result<Campaign> {
        if stored["identity"] != *self.identity || stored["first"] != self.first_seed {
            return Err(Error::OtherCampaign);
        }
        let findings = stored["findings"].as_array().and_then(|list| list.iter().map(Entry::from_json).collect());
        let next_seed = stored["next"].as_u64().filter(|&next| next >= self.first_seed);
        let (next_seed, findings) = next_seed.zip(findings).ok_or(Error::DamagedCampaign)?;
        Ok(Campaign { next_seed, findings, ..self })
    }

    /// The record to store.
    pub fn to_json(&self) -> Value {
        let findings: Value = self.findings.iter().map(Entry::to_json).collect();
        json!({"identity": self.identity, "first": self.first_seed, "next": self.next_seed, "findings": findings})
    }

    /// How many variants have been tried.
    pub fn tried(&self) -> u64 {
        self.next_seed - self.first_seed
    }

    /// One entry for each signature, in the order of their first seeds.
    pub fn findings(&self) -> &[Entry] {
        &self.findings
    }

    /// An HTML page of the findings, to be put beside their folders.
    pub fn page(&self) -> String {
        page(self.tried(), &self.findings)
    }

    /// Tries each further seed before `end`, on the threads of the current `rayon` pool.
    pub fn run<K: Keeper>(
        &mut self,
        corpus: &Corpus,
        target: &dyn Target,
        end: u64,
        keeper: &K,
    ) -> std::result::Result<(), K::Error> {
        while self.next_seed < end {
            let round = SEEDS_A_THREAD * rayon::current_num_threads() as u64;
            let seeds = self.next_seed..self.next_seed.saturating_add(round).min(end);
            let attempt = |seed| {
                let variant = corpus.variant(seed)?;
                let suspect = variant.attempt(target).map(|failure| variant.investigate(failure, target));
                keeper.tried();
                keeper.check().map(|()| suspect)
            };
            let suspects: Vec<_> = seeds.clone().into_par_iter().map(attempt).collect::<std::result::Result<_, _>>()?;
            for suspect in suspects.into_iter().flatten() {
                if let Some(entry) = self.findings.iter_mut().find(|entry| entry.signature == suspect.signature) {
                    entry.count += 1;
                    continue;
                }
                let finding = suspect.reduce(target);
                keeper.check()?;
                keeper.found(&finding)?;
                self.findings.push(finding.entry);
            }
            self.next_seed = seeds.end;
            keeper.advanced(self)?;
        }
        Ok(())
    }
}
