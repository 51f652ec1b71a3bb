//! Many files on all cores.

use rayon::prelude::*;

/// Does `job` for each input, and returns the results in the inputs' order. One input starts no thread.
pub fn map<I: Sync, O: Send>(inputs: &[I], job: impl Fn(&I) -> O + Sync + Send) -> Vec<O> {
    match inputs {
        [only] => vec![job(only)],
        _ => inputs.par_iter().map(job).collect(),
    }
}
