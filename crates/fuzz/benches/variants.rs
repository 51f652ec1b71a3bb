//! How many variants of a 100-line shader one core makes, compiles, validates, optimises and runs in a second.

use std::time::{Duration, Instant};

use shadewright_fuzz::{Code, Corpus, Own, Subject};

const VARIANTS: u64 = 100;
const ROUNDS: usize = 7;
const GOAL: f64 = 200.0;

fn main() {
    let shaders = [
        ("sort.comp", include_str!("../tests/text/data/sort.comp")),
        ("sort.wgsl", include_str!("../tests/text/data/sort.wgsl")),
    ];
    for (name, source) in shaders {
        let subjects = [Subject::new(name, Code::read(name, source.as_bytes(), None).unwrap(), None).unwrap()];
        let corpus = Corpus::new(&subjects);
        let time = |seed| {
            let start = Instant::now();
            assert!(corpus.variant(seed).unwrap().attempt(&Own).is_none());
            start.elapsed()
        };
        // The least of a few rounds leaves out the time that other processes have the core.
        let total: Duration = (0..VARIANTS).filter_map(|seed| (0..ROUNDS).map(|_| time(seed)).min()).sum();
        let (lines, rate) = (source.lines().count(), VARIANTS as f64 / total.as_secs_f64());
        println!("{name}: {lines} lines; {rate:.0} variants a second on one core (goal {GOAL})");
    }
}
