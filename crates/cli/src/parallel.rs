//! Many files on all cores. Where no thread can be started, the work is done on the one that there is.

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};
pub use shadewright_build::map_in_parallel as map;

/// More threads than this only wait for each other.
const MOST_THREADS: usize = 1024;

/// A pool for the fuzzer and the reducer, whose work is nested. By default it has a thread for each core.
pub fn pool(threads: Option<usize>) -> Result<ThreadPool> {
    let wanted = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).min(MOST_THREADS));
    Ok(wanted.build().or_else(|_| ThreadPoolBuilder::new().num_threads(1).use_current_thread().build())?)
}
