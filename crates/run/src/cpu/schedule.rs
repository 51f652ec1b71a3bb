//! Spreads batches over the cores, with the result that running them in order would give.
//!
//! Threads share the buffers, and each notes which words it reads and writes. If one wrote a word that another
//! touched, the shader has a race and timing may have mattered, so the work is done again on one thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::execute::{Batch, Findings, Footprint, Plan, Stop};
use crate::{Job, Report};

/// Threads start once this much work has been done without them: about a millisecond.
const WORK_BEFORE_THREADS: u64 = 1_000_000;
/// How many times each thread comes back for more batches.
const SHARES: u64 = 64;

/// Runs every batch. If it stops early, the job's resources are as they were.
pub fn run(plan: &Plan, job: &mut Job) -> Result<Vec<Report>, Stop> {
    match attempt(plan, job, plan.is_parallel)? {
        Some(reports) => Ok(reports),
        None => Ok(attempt(plan, job, false)?.expect("timing does not matter to one thread")),
    }
}

/// Gives `None`, with the job as it was, if it must be done again on one thread.
fn attempt(plan: &Plan, job: &mut Job, is_parallel: bool) -> Result<Option<Vec<Report>>, Stop> {
    let contents = job.resources.iter().map(|resource| &resource.bytes).chain([&job.push_constants]);
    let is_reached = plan.objects.reached_stores(job.resources.len() + 1);
    let stores: Vec<_> = contents
        .zip(is_reached)
        .map(|(bytes, is_reached)| if is_reached { words(bytes) } else { Vec::new() })
        .collect();

    let mut batch = Batch::new(plan, &stores, false);
    let outcome = run_batches(plan, &stores, &mut batch, is_parallel);
    // What was printed before a failure may explain it.
    if !matches!(outcome, Ok(false) | Err(Stop::Undefined)) {
        job.printed.extend(batch.findings.take_printed());
    }
    if !outcome? {
        return Ok(None);
    }

    for (index, (resource, store)) in job.resources.iter_mut().zip(&stores).enumerate() {
        if plan.writes(index) {
            put_back(store, &mut resource.bytes);
        }
    }
    Ok(Some(batch.findings.into_reports()))
}

/// Leaves what all threads found in `batch`. False if their timing may have mattered.
fn run_batches(plan: &Plan, stores: &[Vec<AtomicU32>], batch: &mut Batch, is_parallel: bool) -> Result<bool, Stop> {
    let mut next = 0;
    while next < plan.batches && (batch.work < WORK_BEFORE_THREADS || !is_parallel) {
        batch.run(next)?;
        next += 1;
    }
    let left = plan.batches - next;
    let threads = if left > 1 { left.min(thread_count(plan)) } else { 1 };
    if threads <= 1 {
        return (next..plan.batches).try_for_each(|index| batch.run(index)).map(|()| true);
    }
    Ok(in_parallel(plan, stores, next, threads)?.map(|findings| batch.findings.merge(findings)).is_some())
}

/// The most threads that are worth starting.
fn thread_count(plan: &Plan) -> u64 {
    /// More than this only wait for each other, and each has its own rows.
    const MOST: usize = 1024;
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    if cfg!(feature = "threads") { plan.options.threads.unwrap_or_else(cores).min(MOST) as u64 } else { 1 }
}

fn words(bytes: &[u8]) -> Vec<AtomicU32> {
    let (whole, rest) = bytes.as_chunks();
    let last = (!rest.is_empty()).then(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
    whole.iter().copied().chain(last).map(|word| AtomicU32::new(u32::from_le_bytes(word))).collect()
}

fn put_back(words: &[AtomicU32], bytes: &mut [u8]) {
    let ((whole, rest), mut words) = (bytes.as_chunks_mut(), words.iter().map(|word| word.load(Relaxed).to_le_bytes()));
    whole.iter_mut().zip(&mut words).for_each(|(old, new)| *old = new);
    rest.iter_mut().zip(words.flatten()).for_each(|(old, new)| *old = new);
}

/// Runs the batches from `first` on. Gives `None` if they are to be run in order.
fn in_parallel(plan: &Plan, stores: &[Vec<AtomicU32>], first: u64, threads: u64) -> Result<Option<Findings>, Stop> {
    let left = plan.batches - first;
    let (next, share) = (AtomicU64::new(first), (left / (threads * SHARES)).max(1));
    let work = || {
        let mut batch = Batch::new(plan, stores, true);
        let shares =
            std::iter::repeat_with(|| next.fetch_add(share, Relaxed)).take_while(|&start| start < plan.batches);
        let result =
            shares.flat_map(|start| start..plan.batches.min(start + share)).try_for_each(|index| batch.run(index));
        result.inspect_err(|_| next.store(plan.batches, Relaxed)).map(|()| (batch.findings, batch.memory.footprints))
    };
    let results: Vec<_> = std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let join = |other: std::thread::ScopedJoinHandle<_>| {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        [work()].into_iter().chain(others.into_iter().map(join)).collect()
    });

    if results.iter().any(|result| matches!(result, Err(Stop::Undefined))) {
        return Err(Stop::Undefined);
    }
    // Any other failure is met again in order, so that it is the same one on every machine.
    let merged = results.into_iter().map(Result::ok).reduce(|all, next| {
        let ((mut findings, mut footprints), (more, others)) = (all?, next?);
        findings.merge(more);
        footprints
            .iter_mut()
            .zip(&others)
            .all(|(all, other): (&mut Footprint, _)| all.absorb(other))
            .then_some((findings, footprints))
    });
    Ok(merged.flatten().map(|(findings, _)| findings))
}
