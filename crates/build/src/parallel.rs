//! Many jobs on all cores, or on as many threads as the system will start.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Does `job` for each input, and returns the results in the inputs' order. One input starts no thread.
///
/// The calling thread works too, so the jobs get done where no thread can be started. No thread spins: a pool of the
/// usual kind costs as much as compiling a few shaders.
pub fn map_in_parallel<'a, I: Sync, O: Send>(inputs: &'a [I], job: impl Fn(&'a I) -> O + Sync) -> Vec<O> {
    if let [only] = inputs {
        return vec![job(only)];
    }
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, job(inputs.get(index)?)))).collect::<Vec<_>>()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(inputs.len());
    let mut results = thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
