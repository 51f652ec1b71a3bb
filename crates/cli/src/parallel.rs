//! Many files on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Does `job` for each input, and returns the results in the inputs' order. One input starts no thread.
///
/// The calling thread works too, and no thread spins: a pool costs as much as compiling a few shaders.
pub fn map<I: Sync, O: Send>(inputs: &[I], job: impl Fn(&I) -> O + Sync + Send) -> Vec<O> {
    let next = AtomicUsize::new(0);
    let work = || {
        crate::heap::expect(crate::heap::MUCH);
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, job(inputs.get(index)?)))).collect::<Vec<_>>()
    };
    if let [only] = inputs {
        return vec![job(only)];
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(inputs.len());
    let mut results = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let mut results = work();
        results.extend(others.into_iter().flat_map(|other| other.join().expect("a job does not panic")));
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
